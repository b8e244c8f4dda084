// The slider and its buttons, with a notch wherever something changed. The address names the frame that it is at.

/** Playing keeps the run's own pace, within these milliseconds a frame. */
const [QUICKEST, SLOWEST] = [15, 1000];
/** Browsers refuse to change the address many times a second, so it waits for this many milliseconds of rest. */
const ADDRESS_DELAY = 100;

class Timeline {
  position = 0;
  /** A live agent's ticks are counted anew when it is picked again, so no address can name one. */
  isInAddress = true;
  /** @type {Frame[]} */
  frames = [];
  /** What the address calls each frame: `11` for a tick, and `11.1` for a reload after it. @type {string[]} */
  #anchors = [];
  /** The frames with a failed check or a fault. @type {number[]} */
  #failures = [];
  /** The frames that `skip` stops at. @type {boolean[]} */
  #stops = [];
  /** @type {number | undefined} */
  #playTimer;
  /** @type {number | undefined} */
  #addressTimer;
  #slider = /** @type {HTMLInputElement} */ (byId("slider"));

  /** @param {() => void} onMove */
  constructor(onMove) {
    this.onMove = onMove;
    this.#slider.addEventListener("input", () => this.go(Number(this.#slider.value)));
    addEventListener("hashchange", () => this.go(this.#find(location.hash.slice(1)) ?? this.position));
  }

  /** @returns {Frame | undefined} */
  get frame() {
    return this.frames[this.position];
  }

  /**
   * Takes other frames. It stays at its tick, or else opens at the address's, or else at the first failure.
   * @param {Frame[]} frames
   * @param {boolean} stays
   */
  load(frames, stays) {
    const anchor = stays ? this.#anchors[this.position] : location.hash.slice(1);
    if (!stays) this.halt();
    this.frames = frames;
    let repeats = 0;
    this.#anchors = frames.map(({ tick }, at) => {
      repeats = tick === frames[at - 1]?.tick ? repeats + 1 : 0;
      return repeats > 0 ? `${tick}.${repeats}` : `${tick}`;
    });
    const failures = frames.flatMap(({ remarks }, at) =>
      remarks.flatMap(([topic]) => (topic === "failed" ? [at] : [])),
    );
    this.#failures = failures;
    Object.assign(byId("failures"), { hidden: failures.length === 0, textContent: count(failures.length, "failure") });
    this.#slider.max = String(frames.length - 1);
    byId("notches").setAttribute("viewBox", `0 0 ${Math.max(frames.length - 1, 1)} 12`);
    this.#place(this.#find(anchor) ?? (stays ? this.position : (failures[0] ?? 0)));
  }

  /** Takes other frames, and goes to the last without a word to the address. @param {Frame[]} frames */
  loadAtEnd(frames) {
    this.load(frames, true);
    this.#place(Infinity);
  }

  /** @param {string} anchor */
  #find(anchor) {
    return this.#anchors.includes(anchor) ? this.#anchors.indexOf(anchor) : undefined;
  }

  /** @param {number} position */
  #place(position) {
    this.position = clamp(position, 0, this.frames.length - 1);
    if (!this.frame) return;
    this.#slider.value = String(this.position);
    this.#slider.ariaValueText = byId("moment").textContent = `${this.frame.title} · ${seconds(this.frame.time)}`;
  }

  /** @param {number} position */
  go(position) {
    if (!this.frame) return;
    this.#place(position);
    clearTimeout(this.#addressTimer);
    const address = `#${this.#anchors[this.position]}`;
    if (this.isInAddress) this.#addressTimer = setTimeout(() => history.replaceState(null, "", address), ADDRESS_DELAY);
    this.onMove();
  }

  /** Goes to the nearest notch. @param {1 | -1} direction */
  skip(direction) {
    let position = this.position + direction;
    while (this.#stops[position] === false) position += direction;
    this.go(position);
  }

  goToFailure() {
    this.go(this.#failures.find((at) => at > this.position) ?? this.#failures[0] ?? this.position);
  }

  togglePlay() {
    if (this.#playTimer !== undefined || !this.frame) return this.#pause();
    byId("play").textContent = "Pause";
    if (this.position === this.frames.length - 1) this.go(0);
    this.#playOn();
  }

  /** Stops playing, and leaves the address alone, which is about to be another run's. */
  halt() {
    this.#pause();
    clearTimeout(this.#addressTimer);
  }

  #pause() {
    clearTimeout(this.#playTimer);
    this.#playTimer = undefined;
    byId("play").textContent = "Play";
  }

  #playOn() {
    const [now, next] = this.frames.slice(this.position, this.position + 2);
    if (!next) return this.#pause();
    const advance = () => {
      this.go(this.position + 1);
      this.#playOn();
    };
    this.#playTimer = setTimeout(advance, clamp((next.time - now.time) * 1000, QUICKEST, SLOWEST));
  }

  /**
   * Notches the frames in which a part's mark changed, or without a part those in which what runs did.
   * @param {number} sheet
   * @param {number | null} part
   */
  notch(sheet, part) {
    const gist = (/** @type {Frame} */ frame) =>
      part === null ? whatRuns(frame) : frame.sheet === sheet && frame.marks.find(([marked]) => marked === part)?.[1];
    const gists = this.frames.map(gist);
    const kinds = this.frames.map(({ remarks, marks }, at) => {
      if (part !== null) return gists[at] === gists[at - 1] ? null : gists[at] || "idle";
      if (remarks.some(([topic]) => topic === "failed")) return "failed";
      if (remarks.some(([topic]) => topic === "skipped")) return "skipped";
      if (remarks.some(([topic]) => topic !== "ignored")) return "edited";
      if (marks.some(([, mark]) => mark === "taken")) return "taken";
      return gists[at] === gists[at - 1] ? null : "running";
    });
    this.#stops = kinds.map((kind) => kind !== null);
    const strokes = Map.groupBy(kinds.keys(), (at) => kinds[at]);
    const paths = [...strokes].flatMap(([kind, frames]) =>
      kind && kind !== "failed" ? [svg("path", { class: kind, d: frames.map((at) => `M${at},2V12`).join("") })] : [],
    );
    // Failures are dots, and lie on top whatever is selected.
    const dots = svg("path", { class: "failed", d: this.#failures.map((at) => `M${at},5v0.01`).join("") });
    fill("notches", [...paths, dots]);
  }
}

/** A live run is notched many times a second, so these are kept. @type {WeakMap<Frame, string>} */
const whatRan = new WeakMap();

/** A text that is the same for frames in which the same parts run. @param {Frame} frame */
function whatRuns(frame) {
  const busy = () => `${frame.sheet} ${frame.marks.filter(([, mark]) => mark === "running" || mark === "active")}`;
  return whatRan.get(frame) ?? whatRan.set(frame, busy()).get(frame);
}
