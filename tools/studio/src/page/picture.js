// One behaviour's picture: folds it, and marks on it what happened.
// The layout is aicc's. Folding only removes bands of it, and moves up what lies below them.

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** A shape for each result, for those who cannot tell the colours apart. @type {Partial<Record<Mark, string>>} */
const SIGNS = {
  success: "M-2.5,0 L-0.5,2 L2.5,-2",
  failure: "M-2,-2 L2,2 M2,-2 L-2,2",
  running: "M-1,-2 L2,0 L-1,2 Z",
  halted: "M-1.5,-2 V2 M1.5,-2 V2",
  closed: "M-2.5,0 H2.5",
};

/** A part as it is drawn. */
class Figure {
  /** @param {SVGElement} group */
  constructor(group) {
    this.group = group;
    this.body = /** @type {SVGElement} */ (group.querySelector(".body"));
    this.rect = /** @type {SVGElement} */ (group.querySelector(".box"));
    const [x, y] = (this.body.getAttribute("transform")?.match(/\d+/g) ?? []).map(Number);
    const [width, height] = ["width", "height"].map((name) => Number(this.rect.getAttribute(name)));
    /** Where it is when nothing is folded. @type {Box} */
    this.laidOut = { x, y, width, height };
    this.box = this.laidOut;
    this.band = group.dataset.band?.split(" ").map(Number);
    this.isNode = group.classList.contains("node");
    /** How many parts folding it hides. */
    this.size = 0;
    this.isFolded = false;
    this.isHidden = false;
  }

  /** Whether it stays in sight when the part around it is folded. */
  get isRow() {
    return this.group.classList.contains("transition");
  }

  drawToggle() {
    const text = this.isFolded ? `+${this.size || ""}` : "−";
    const width = 8 + 6 * text.length;
    const [x, y] = this.isNode ? [this.box.width + 4, 5] : [this.box.width - width - 8, 8];
    const parts = [svg("rect", { width, height: 14, rx: 7 }), svg("text", { x: width / 2, y: 10.5 }, text)];
    this.body.querySelector(".toggle")?.remove();
    this.body.append(svg("g", { class: "toggle", transform: `translate(${x},${y})` }, ...parts));
  }
}

class Picture {
  /** @param {Sheet} sheet */
  constructor(sheet) {
    this.parts = sheet.parts;
    const holder = html("div", "", html("p", "", "A blob has no source to draw."));
    if (sheet.svg !== null) holder.innerHTML = sheet.svg;
    this.element = /** @type {HTMLElement} */ (holder.firstElementChild);
    const all = (/** @type {string} */ query) => /** @type {SVGElement[]} */ ([...holder.querySelectorAll(query)]);
    this.figures = all("[data-part]").map((group) => new Figure(group));
    this.wires = new Map(all(".wire").map((wire) => [Number(wire.dataset.from), wire]));
    this.paths = all("path").map((path) => ({ path, points: path.getAttribute("d") ?? "" }));
    this.width = Number(this.element.getAttribute("width"));
    this.height = this.fullHeight = Number(this.element.getAttribute("height"));
    this.element.removeAttribute("viewBox");
    /** What takes the present marks off again. @type {(() => void)[]} */
    this.erasers = [];

    for (let part = this.parts.length - 1; part > 0; part--) {
      const figure = this.figures[part];
      if (!figure.isRow) this.figures[this.parts[part].parent ?? 0].size += figure.size + 1;
    }
    for (const figure of this.figures) if (figure.band) figure.drawToggle();
  }

  /** The parts around a part, from the inside out. @param {number} part */
  *around(part) {
    for (let outer = this.parts[part].parent; outer !== null; outer = this.parts[outer].parent) yield outer;
  }

  /**
   * Folds the parts for which `choose` is true, and unfolds the rest.
   * @param {(figure: Figure, part: number) => boolean} choose
   */
  fold(choose) {
    const changed = this.figures.filter((figure, part) => figure.band && figure.isFolded !== choose(figure, part));
    for (const figure of changed) {
      figure.isFolded = figure.group.classList.toggle("folded");
      figure.drawToggle();
    }
    if (changed.length > 0) this.#squeeze(this.#hide());
  }

  /** Hides what is folded, and gives the bands that it leaves empty, from the top. */
  #hide() {
    const bands = [];
    for (const [part, figure] of this.figures.entries()) {
      const parent = this.figures[this.parts[part].parent ?? -1];
      figure.isHidden = parent !== undefined && (parent.isHidden || (parent.isFolded && !figure.isRow));
      figure.group.classList.toggle("hidden", figure.isHidden);
      if (figure.band && figure.isFolded && !figure.isHidden) bands.push(figure.band);
    }
    for (const [from, wire] of this.wires) {
      wire.classList.toggle("hidden", this.figures[from].isHidden || this.figures[Number(wire.dataset.to)].isHidden);
    }
    return bands;
  }

  /** @param {number[][]} bands */
  #squeeze(bands) {
    const kept = new Int32Array(this.fullHeight + 1).fill(1, 1);
    for (const [top, bottom] of bands) kept.fill(0, top + 1, bottom + 1);
    let sum = 0;
    const moved = kept.map((pixel) => (sum += pixel));

    for (const figure of this.figures.filter((figure) => !figure.isHidden)) {
      const { x, y, width, height } = figure.laidOut;
      figure.box = { x, y: moved[y], width, height: moved[y + height] - moved[y] };
      figure.body.setAttribute("transform", `translate(${x},${figure.box.y})`);
      figure.rect.setAttribute("height", String(figure.box.height));
    }
    for (const { path, points } of this.paths)
      path.setAttribute(
        "d",
        points.replace(/,(\d+)/g, (_, y) => `,${moved[y]}`),
      );
    this.height = sum;
    this.element.setAttribute("height", String(sum));
  }

  /** @param {Frame} frame */
  mark(frame) {
    for (const erase of this.erasers.splice(0)) erase();
    for (const [part, mark] of frame.marks) {
      const { group, body, box } = this.figures[part];
      const wire = mark === "taken" ? this.wires.get(part) : undefined;
      this.#paint(group, mark);
      // Edges share their trunks and wires their lanes, so those that matter must lie on top.
      if (mark === "running") this.element.append(group);
      if (wire) this.#paint(this.element.appendChild(wire), mark);
      const d = SIGNS[mark];
      const place = { class: "sign", transform: `translate(${box.width - 3},2)` };
      if (d) this.#attach(body, svg("g", place, svg("circle", { r: 6 }), svg("path", { d })));
    }
    for (const [state, time] of frame.times) {
      const { body, box } = this.figures[state];
      this.#attach(body, svg("text", { class: "clock", x: box.width - 44, y: 19 }, seconds(time)));
    }
  }

  /** @param {SVGElement} group @param {Mark} mark */
  #paint(group, mark) {
    group.classList.add(mark);
    group.dataset.mark = mark;
    this.erasers.push(() => {
      group.classList.remove(mark);
      delete group.dataset.mark;
    });
  }

  /** @param {SVGElement} body @param {SVGElement} ornament */
  #attach(body, ornament) {
    body.append(ornament);
    this.erasers.push(() => ornament.remove());
  }
}
