// Shows a run: ties the picture, the panels and the timeline to each other.

/** Follow leaves idle branches open if they have no more nodes than this. */
const SMALL_BRANCH = 8;

const OUTLINE = "This is drawn from the blob that ran, without its source, so it shows what the agent did but not why.";

class Viewer {
  /** @type {Run} */
  run = { title: "", notice: null, sheets: [], frames: [] };
  /** @type {Picture} */
  picture = new Picture(BLANK);
  /** @type {number | null} */
  selected = null;
  isFollowing = false;
  camera = new Camera(byId("canvas"));
  timeline = new Timeline(() => {
    this.#show();
    this.onMove();
  });
  /** @type {Search} */
  search = new Search(this);
  /** Is called when another picture is shown. */
  onTurn = () => {};
  /** Is called when the user goes to another frame. */
  onMove = () => {};
  /** Is called when a part is selected, or none. */
  onSelect = () => {};
  /** Each is drawn when it is first shown. @type {Picture[]} */
  #pictures = [];

  constructor() {
    bindControls(this);
    let size = "";
    new ResizeObserver(([{ contentRect }]) => {
      const [before, now] = [size, (size = `${contentRect.width} ${contentRect.height}`)];
      if (before && before !== now) this.#refit();
    }).observe(byId("viewer"));
  }

  /** The position of the sheet that the present frame is on. */
  get sheet() {
    return this.timeline.frame?.sheet ?? 0;
  }

  /** Shows a run from its start. @param {Run} run */
  load(run) {
    this.#take(run, false);
    this.selected = null;
    this.picture = this.#pictures[this.sheet] = new Picture(run.sheets[this.sheet]);
    this.search.clear();
    this.#furnish();
    this.follow(run.frames.length > 0 && this.camera.scaleFor(this.picture) < LEGIBLE);
    this.#fit();
    // Only now, so that the browser lays out no more than is unfolded, and at one scale.
    this.camera.canvas.replaceChildren(this.picture.element);
  }

  /** Shows a later version of the run, with the same tick, folds, selection and place. @param {Run} run */
  update(run) {
    this.#take(run, true);
    this.#turn();
    this.#showFrame();
  }

  /** Shows the last frame of a run that has grown. Its sheets have kept their positions. @param {Run} run */
  advance(run) {
    [this.run, this.#pictures] = [run, run.sheets.map((_, sheet) => this.#pictures[sheet])];
    this.timeline.loadAtEnd(run.frames);
    // The user could not pan if every tick brought back what runs.
    this.#show(!this.camera.isPlacedByHand);
    this.timeline.notch(this.sheet, this.selected);
  }

  /** @param {Run} run @param {boolean} stays */
  #take(run, stays) {
    [this.run, this.#pictures] = [run, []];
    byId("viewer").classList.toggle("debugger", run.frames.length > 0);
    byId("title").textContent = run.title;
    if (run.frames.length === 0) fill("variables", []);
    this.timeline.load(run.frames, stays);
  }

  /** Puts the present frame's picture in the place of another version of it. */
  #turn() {
    const earlier = this.picture;
    this.picture = this.#pictures[this.sheet] ??= new Picture(this.run.sheets[this.sheet]);
    const counterparts = this.picture.counterpartsIn(earlier);
    this.picture.fold((_, part) => earlier.figures[counterparts[part] ?? -1]?.isFolded ?? false);
    const selected = counterparts.indexOf(this.selected ?? -1);
    this.selected = selected < 0 ? null : selected;
    this.#furnish();
    this.camera.canvas.replaceChildren(this.picture.element);
  }

  /** Sets up all that goes with a picture. */
  #furnish() {
    this.camera.turnTo(this.picture);
    this.search.mark();
    byId("notice").textContent = [this.picture.sheet.isOutline ? OUTLINE : "", this.run.notice].join(" ").trim();
    showConstants(this.picture.sheet);
    this.select(this.selected);
    this.onTurn();
  }

  #show(revealsBusy = true) {
    const [isNewSheet, { height }] = [this.picture !== this.#pictures[this.sheet], this.picture];
    if (isNewSheet) this.#turn();
    this.#showFrame();
    // An edit that only changes numbers must not move them from under the pointer.
    if (isNewSheet && this.picture.height !== height && !this.camera.isPlacedByHand) this.#fit();
    if (revealsBusy) this.#revealBusy();
  }

  #showFrame() {
    const { frame, frames, position } = this.timeline;
    if (!frame) return;
    this.picture.mark(frame);
    showDoing(this.picture, frame);
    showWhy(this.picture.parts, frame);
    showVariables(frame.variables, frames[position - 1]?.variables ?? []);
    showTrace(frame);
    showSelection(this.picture.sheet, this.selected, frame);
    if (this.isFollowing) this.#foldIdle(frame);
  }

  #fit() {
    if (this.isFollowing) this.camera.fitWidth(this.picture);
    else this.camera.fitLegibly(this.picture);
    this.#revealBusy();
  }

  /** For another size of window. A place that the user has chosen is kept. */
  #refit() {
    if (this.camera.isPlacedByHand) this.#revealBusy();
    else this.#fit();
    this.#revealSelected();
  }

  /** @param {boolean} isFollowing */
  follow(isFollowing) {
    this.isFollowing = isFollowing;
    byId("follow").ariaPressed = String(isFollowing);
    this.#show();
  }

  /** @param {Frame} frame */
  #foldIdle(frame) {
    const { picture } = this;
    const busy = new Set(frame.marks.filter(([part]) => !picture.figures[part].isRow).map(([part]) => part));
    for (const part of [...busy, ...editedIn(frame), ...(this.selected === null ? [] : [this.selected])]) {
      for (const outer of picture.around(part)) busy.add(outer);
    }
    // Between two ticks nothing more is folded, which would move a number that has just been changed.
    const isNewTick = frame.tick !== this.timeline.frames[this.timeline.position - 1]?.tick;
    picture.fold(
      ({ isNode, size, isFolded }, part) =>
        part > 0 && !busy.has(part) && (!isNode || size > SMALL_BRANCH) && (isNewTick || isFolded),
    );
  }

  /** Brings the active states into sight, then the running nodes, so that those win if there is no room for all. */
  #revealBusy() {
    const { camera, picture } = this;
    if (!this.isFollowing || picture.parts.length === 0) return;
    if (picture.height * camera.scale <= camera.canvas.clientHeight) {
      camera.reveal({ x: -camera.x / camera.scale + 32, y: 16, width: 0, height: picture.height - 32 });
    }
    for (const wanted of ["active", "running"]) {
      for (const [part, mark] of this.timeline.frame?.marks ?? []) {
        if (mark === wanted) camera.reveal(picture.figures[part].box);
      }
    }
  }

  /** @param {number | null} part */
  select(part) {
    this.selected = part;
    this.picture.select(part);
    showSelection(this.picture.sheet, part, this.timeline.frame);
    this.timeline.notch(this.sheet, part);
    this.onSelect();
  }

  /** Selects a part, and brings it into sight. @param {number} part */
  goTo(part) {
    this.picture.uncover(part);
    this.select(part);
    this.#revealSelected();
  }

  #revealSelected() {
    if (this.selected !== null) this.reveal(this.selected);
  }

  /** Brings a part into sight. Of a card, its heading is enough. @param {number} part */
  reveal(part) {
    const box = this.picture.figures[part]?.box;
    if (box) this.camera.reveal({ ...box, height: Math.min(box.height, 30) });
  }

  /** Folding by hand ends Follow, which would undo it. @param {Parameters<Picture["fold"]>[0]} choose */
  fold(choose) {
    this.follow(false);
    this.picture.fold(choose);
  }

  /** @param {boolean} isFolded */
  foldAll(isFolded) {
    // A root with one child would leave nothing to see, so the first fork stays open.
    const { parts } = this.picture;
    const forks = parts.flatMap(({ parent }, part) => (parent === null || parent === part - 1 ? [] : [parent]));
    const trunk = forks.reduce((first, fork) => Math.min(first, fork), parts.length);
    this.fold((_, part) => isFolded && part > trunk);
    this.#fit();
  }
}
