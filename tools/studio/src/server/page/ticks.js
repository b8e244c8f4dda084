// The latest frames of the picked agent.

/** A minute at 60 ticks a second. */
const MOST_FRAMES = 3600;
/** Frames of a very large behaviour fill the memory sooner. This counts their marks, reasons, values and lines. */
const MOST_ENTRIES = 500_000;

class TickHistory {
  /** @type {Frame[]} */
  frames = [];
  /** By the numbers that the frames give them. One that no frame has any more leaves a hole. @type {LiveSheet[]} */
  sheets = [];
  #entries = 0;

  /** @param {Ticks} ticks */
  add({ sheets, frames }) {
    for (const [number, sheet] of sheets) this.sheets[number] = sheet;
    this.#entries -= entriesIn(this.frames.slice(-1)) - entriesIn(frames);
    // A new array, since the viewer keeps the old one while the user looks at an earlier tick.
    const all = this.frames.slice(0, -1).concat(frames);
    let first = 0;
    while (all.length - first > MOST_FRAMES || (this.#entries > MOST_ENTRIES && first < all.length - 1)) {
      this.#entries -= entriesIn([all[first++]]);
    }
    this.frames = all.slice(first);
    this.sheets.forEach((_, number) => number < all[first].sheet && delete this.sheets[number]);
  }

  /** @param {string} title @returns {Run} */
  run(title) {
    return { title, notice: null, sheets: this.sheets.map(({ sheet }) => sheet), frames: this.frames };
  }
}

/** @param {Frame[]} frames */
function entriesIn(frames) {
  const lists = frames.flatMap(({ marks, reasons, variables, trace }) => [marks, reasons, variables, trace]);
  return lists.reduce((sum, list) => sum + list.length, 0);
}
