// The slider and its buttons, with a notch wherever something changed.

/** Playing keeps the run's own pace, within these milliseconds a frame. */
const [QUICKEST, SLOWEST] = [15, 1000];

class Timeline {
  position = 0;
  /** The frames that `skip` stops at. @type {boolean[]} */
  #stops = [];
  /** @type {number | undefined} */
  #timer;

  /** @param {Frame[]} frames @param {() => void} onMove */
  constructor(frames, onMove) {
    this.frames = frames;
    this.onMove = onMove;
    this.slider = /** @type {HTMLInputElement} */ (byId("slider"));
    this.slider.max = String(frames.length - 1);
    this.slider.addEventListener("input", () => this.go(Number(this.slider.value)));
    byId("notches").setAttribute("viewBox", `0 0 ${Math.max(frames.length - 1, 1)} 12`);
  }

  /** @param {number} position */
  go(position) {
    this.position = Math.min(Math.max(position, 0), this.frames.length - 1);
    const { title, time } = this.frames[this.position];
    this.slider.value = String(this.position);
    this.slider.ariaValueText = byId("moment").textContent = `${title} · ${seconds(time)}`;
    this.onMove();
  }

  /** Goes to the nearest notch. @param {1 | -1} direction */
  skip(direction) {
    let position = this.position + direction;
    while (this.#stops[position] === false) position += direction;
    this.go(position);
  }

  togglePlay() {
    const isPlaying = this.#timer !== undefined;
    byId("play").textContent = isPlaying ? "Play" : "Pause";
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (isPlaying) return;
    if (this.position === this.frames.length - 1) this.go(0);
    this.#playOn();
  }

  #playOn() {
    const [now, next] = this.frames.slice(this.position, this.position + 2);
    const wait = next ? Math.min(Math.max((next.time - now.time) * 1000, QUICKEST), SLOWEST) : 0;
    this.#timer = setTimeout(() => {
      this.go(this.position + 1);
      if (this.position < this.frames.length - 1) this.#playOn();
      else this.togglePlay();
    }, wait);
  }

  /**
   * Notches the frames in which a part's mark changed, or without a part those in which the agent turned to something else.
   * @param {number} sheet
   * @param {number | null} part
   */
  notch(sheet, part) {
    const gist = (/** @type {Frame} */ frame) =>
      part === null
        ? `${frame.sheet} ${frame.marks.filter(([, mark]) => mark === "running" || mark === "active")}`
        : frame.sheet === sheet && frame.marks.find(([marked]) => marked === part)?.[1];
    const gists = this.frames.map(gist);
    const kinds = this.frames.map((frame, at) => {
      if (part !== null) return gists[at] === gists[at - 1] ? null : gists[at] || "idle";
      if (frame.trace.some(([kind]) => kind === "failed")) return "failure";
      if (frame.marks.some(([, mark]) => mark === "taken")) return "taken";
      return gists[at] === gists[at - 1] ? null : "running";
    });
    this.#stops = kinds.map((kind) => kind !== null);
    const strokes = Map.groupBy(kinds.keys(), (at) => kinds[at]);
    const paths = [...strokes].flatMap(([kind, frames]) =>
      kind === null ? [] : [svg("path", { class: kind, d: frames.map((at) => `M${at},2V12`).join("") })],
    );
    // A failed check must not be lost under its neighbours.
    byId("notches").replaceChildren(...paths, ...paths.filter((path) => path.classList.contains("failure")));
  }
}
