// Breakpoints: dots on the picture, buttons for the selected part and for faults, and the list.

/** Where a tab keeps its breakpoints for when it is reloaded. */
const MEMOS = "breakpoints";

class Breakpoints {
  /** @type {Breakpoint[]} */
  #list = [];
  #hasRecalled = false;
  /** The one that has paused the game. @type {number | undefined} */
  hit;
  #live;
  #send;

  /** @param {Live} live @param {Send} send */
  constructor(live, send) {
    this.#live = live;
    this.#send = send;
    byId("selection").after(byId("break-here"));
    const { camera } = live.viewer;
    camera.canvas.addEventListener("pointerover", (event) => this.#offerDot(hit(event, "[data-part]")));
    const clickDot = (/** @type {MouseEvent} */ event) => {
      const spot = hit(event, ".dot") && this.#spotAt(Number(hit(event, "[data-part]")?.dataset.part));
      if (!spot || camera.hasDragged) return;
      event.stopPropagation();
      const present = this.#at(spot);
      if (present.length === 0) this.#toggle(spot, event.shiftKey);
      for (const { id } of present) send({ type: "unbreak", breakpoint: id });
    };
    camera.canvas.addEventListener("click", clickDot, { capture: true });
    addEventListener("click", (event) => {
      const { scope, remove } = hit(event, ".scopes button, #breakpoints button")?.dataset ?? {};
      if (remove) send({ type: "unbreak", breakpoint: Number(remove) });
      if (scope && hit(event, "#faults")) this.#toggle(null, scope === "picked");
      else if (scope) this.toggleSelected(scope === "picked");
    });
  }

  /** The studio's first list is empty, and is answered with what the tab has kept. @param {Breakpoint[]} list */
  take(list) {
    this.#list = list;
    try {
      if (this.#hasRecalled) sessionStorage.setItem(MEMOS, JSON.stringify(list.map(({ memo }) => memo)));
      else for (const memo of JSON.parse(sessionStorage.getItem(MEMOS) ?? "[]")) this.#send({ type: "recall", memo });
    } catch {
      // A browser may forbid storage. Breakpoints then last as long as the page.
    }
    this.#hasRecalled = true;
  }

  /** @param {boolean} isForPicked */
  toggleSelected(isForPicked) {
    const { sheet, viewer } = this.#live;
    const spot = this.#spotAt(viewer.selected);
    if (spot) this.#toggle(spot, isForPicked);
    else if (!sheet?.sheet.isOutline) this.#live.complain("Select a state or a node.");
    else this.#live.complain("Select a state. To break at a node, the studio needs its source.");
  }

  /** The part of the picture that a breakpoint is at. @param {Breakpoint} breakpoint */
  partOf({ behaviour, spots }) {
    const { sheet } = this.#live;
    const spot = spots.find(({ version }) => version === sheet?.version);
    return sheet && spot && behaviour === this.#live.behaviour ? drawnPart(sheet, spot.part) : undefined;
  }

  show() {
    const { sheet, viewer } = this.#live;
    for (const old of viewer.picture.element.querySelectorAll(".dot.set")) old.remove();
    const rows = this.#list.map((breakpoint) => {
      const [{ id, behaviour, agent, words, isMissing }, part] = [breakpoint, this.partOf(breakpoint)];
      const text = `${agent?.label ?? `Any ${behaviour}`} ${words}`;
      const kind = `${id === this.hit ? "hit" : ""} ${isMissing || agent?.id === null ? "missing" : ""}`;
      if (part !== undefined) viewer.picture.figures[part].body.append(dot(`set ${kind}`, `Breaks when: ${text}`));
      const remove = Object.assign(html("button", "", "✕"), { ariaLabel: "Remove this breakpoint" });
      remove.dataset.remove = String(id);
      const note = isMissing ? [html("small", "", " (no longer in the behaviour)")] : [];
      return html("li", kind, about(html("span", "", text, ...note), part ?? null), remove);
    });
    fill("breakpoints", rows);
    byId("breakpoint-panel").hidden = !sheet && rows.length === 0;
    fill("faults", sheet ? [html("span", "", "On a fault"), ...this.#scopeButtons(null)] : []);
    const spot = this.#spotAt(viewer.selected);
    byId("break-here").hidden = !spot;
    const when = html("span", "", `Break when it ${spot && "State" in spot.part ? "is entered" : "starts"}`);
    fill("break-here", spot ? [when, ...this.#scopeButtons(spot)] : []);
  }

  /** Where a breakpoint can be set. An outline cannot tell when a node starts. @param {number | null} part */
  #spotAt(part) {
    const { sheet } = this.#live;
    const spot = sheet && part !== null ? spotOf(sheet, part) : null;
    return spot && "Node" in spot.part && sheet?.sheet.isOutline ? null : spot;
  }

  /** Those at a spot, or else those on faults. @param {Spot | null} spot */
  #at(spot) {
    const isThere = (/** @type {Spot} */ other) => JSON.stringify(other.part) === JSON.stringify(spot?.part);
    const own = this.#list.filter(({ behaviour }) => behaviour === this.#live.behaviour);
    return own.filter((it) => (spot ? it.spots.some((at) => at.version === spot.version && isThere(at)) : it.isFault));
  }

  /** @param {Spot | null} spot @param {boolean} isForPicked */
  #find(spot, isForPicked) {
    return this.#at(spot).find(({ agent }) => (isForPicked ? agent && agent.id === this.#live.agent?.id : !agent));
  }

  /** @param {Spot | null} spot @param {boolean} isForPicked */
  #toggle(spot, isForPicked) {
    const [present, { behaviour, agent }] = [this.#find(spot, isForPicked), this.#live];
    this.#live.complain("");
    if (present) this.#send({ type: "unbreak", breakpoint: present.id });
    else if (isForPicked && !agent) this.#live.complain("Pick an agent first, to break for that one only.");
    else if (behaviour !== null) this.#send({ type: "break", behaviour, spot, isForPicked });
  }

  /** @param {Spot | null} spot */
  #scopeButtons(spot) {
    const { behaviour, agent } = this.#live;
    const scopes = [["any", `Any ${behaviour}`], ...(agent?.id ? [["picked", `Only ${agent.label}`]] : [])];
    return scopes.map(([scope, words]) => {
      const button = html("button", "", words);
      button.dataset.scope = scope;
      return Object.assign(button, { title: words, ariaPressed: String(Boolean(this.#find(spot, scope === "picked"))) });
    });
  }

  /** Gives the part under the pointer a hollow dot to click. @param {HTMLElement | null} group */
  #offerDot(group) {
    const [{ picture }, part] = [this.#live.viewer, group && Number(group.dataset.part)];
    const body = part !== null && this.#spotAt(part) ? picture.figures[part].body : null;
    const old = picture.element.querySelector(".dot.offered");
    if (old?.parentNode === body) return;
    old?.remove();
    const offer = dot("offered", "Break here. With Shift, for the picked agent only.");
    if (body && !body.querySelector(".dot")) body.append(offer);
  }
}

/** @param {string} kind @param {string} title */
function dot(kind, title) {
  const circles = [svg("circle", { class: "reach", r: 10 }), svg("circle", { r: 5.5 })];
  return svg("g", { class: `dot ${kind}`, transform: "translate(1,2)" }, svg("title", {}, title), ...circles);
}
