// Shows a running game in the viewer: a behaviour with all its agents, or the ticks of one agent.

class Live {
  /** The one that the address names. Without one, the viewer has a file. @type {string | null} */
  behaviour = null;
  /** Of the agent that the address names. @type {string | null} */
  #label = null;
  /** @type {Game} */
  #game = { type: "game", isPaused: false, isSeeking: false, picked: null, breakpoints: [] };
  /** @type {Census | undefined} */
  #census;
  /** @type {Overview | undefined} */
  #overview;
  #ticks = new TickHistory();
  /** What the viewer was last given. @type {TickHistory | Overview | string | undefined} */
  #source;
  /** @type {WeakMap<Sheet, LiveSheet>} */
  #sheets = new WeakMap();
  /** Whether the user is at an earlier tick, so that new ones must wait. */
  #isHeld = false;
  /** The id of the agent to show once the game has reported it. @type {string | undefined} */
  #awaited;
  /** A hit that has yet to be shown. @type {Hit | undefined} */
  #hit;
  /** What stands beside the buttons. @type {(Node | string)[]} */
  #words = [];
  /** Why the last order was not carried out. It stands in the place of the words. */
  #complaint = "";
  /** Whether the last address was of an agent that had to be looked for. */
  #hasSought = false;
  #painter = new Painter(() => this.#paint());
  /** Whether more than the ticks has changed since it painted. */
  #hasNews = true;
  #editor;
  #send;
  #visit;
  #games;
  #agents;
  /** @type {Breakpoints} */
  #breakpoints;
  /** @type {AgentTools} */
  #tools;

  /** @param {Viewer} viewer @param {Editor} editor @param {Send} send @param {(address: string) => void} visit */
  constructor(viewer, editor, send, visit) {
    this.viewer = viewer;
    this.#editor = editor;
    this.#send = send;
    this.#visit = visit;
    this.#games = new GameList(send);
    this.#agents = new AgentList(send);
    this.#breakpoints = new Breakpoints(this, send);
    this.#tools = new AgentTools(this, editor, send);
    byId("help").after(byId("game-bar"));
    byId("track").after(byId("to-live"));
    byId("keys").append(byId("game-keys"));
    viewer.onSelect = () => this.#breakpoints.show();
    viewer.onMove = () => {
      this.#hold(viewer.timeline.position < viewer.timeline.frames.length - 1);
      this.#tools.show();
    };
    viewer.camera.canvas.addEventListener("click", (event) => this.#clickCount(event), { capture: true });
    this.#bindControls();
  }

  get isShown() {
    return this.behaviour !== null;
  }

  /** The game's version of what the viewer shows. */
  get sheet() {
    return this.isShown ? this.#sheets.get(this.viewer.picture.sheet) : undefined;
  }

  /** The picked agent, if the address names it. */
  get agent() {
    const { picked } = this.#game;
    return picked?.behaviour === this.behaviour && picked.label === this.#label ? picked : null;
  }

  /** Follows the address. @param {string | null} behaviour @param {string | null} label */
  open(behaviour, label) {
    if (behaviour === this.behaviour && label === this.#label) return;
    [this.behaviour, this.#label, this.#words] = [behaviour, label, this.#game.isPaused ? this.#words : []];
    if (behaviour !== this.#agents.browsing.behaviour) this.#agents.browse({ behaviour, spot: null });
    if (behaviour !== null && label !== null) {
      // Going back to the picked agent must end the search for another.
      if (!this.agent || this.#hasSought) this.#send({ type: "find", behaviour, label });
      this.#hasSought = !this.agent;
    }
    this.#complaint = "";
    this.viewer.timeline.isInAddress = behaviour === null;
    if (behaviour === null) this.#source = undefined;
    this.#update();
  }

  /** @param {string} id */
  pick(id) {
    this.#awaited = id;
    if (id === this.#game.picked?.id) this.#showPicked();
    else this.#send({ type: "pick", agent: id });
  }

  /** @param {(Node | string)[]} words */
  say(...words) {
    this.#words = words;
    this.complain("");
  }

  /** @param {string} complaint */
  complain(complaint) {
    this.#complaint = complaint;
    this.#update();
  }

  /** @param {GameNews} news */
  hear(news) {
    switch (news.type) {
      case "ticks":
        return this.#takeTicks(news);
      case "recording":
        return this.#tools.download(news.file);
      case "games":
        if (news.attached !== this.#games.state.attached) this.#forgetHit();
        this.#games.show(news);
        break;
      case "game":
        this.#takeGame(news);
        break;
      case "census":
        this.#census = news;
        break;
      case "overview":
        this.#overview = news;
        this.#sheets.set(news.sheet.sheet, news.sheet);
        break;
      case "hit":
        this.#showPicked();
        this.#complaint = "";
        [this.#hit, this.#breakpoints.hit, this.#isHeld] = [news, news.breakpoint?.id, false];
        this.#words = [`${this.#game.picked?.label} ${news.breakpoint?.words ?? "hit a breakpoint"}, in tick ${news.tick}`];
    }
    this.#update();
  }

  /** Draws on the picture what is not the viewer's. */
  decorate() {
    const { sheet, viewer, agent } = this;
    const counted = this.#census?.versions.find(({ version }) => version === sheet?.version);
    // The marks of an agent that is alone say all that the counts would.
    if (sheet) drawCounts(viewer.picture, sheet, counted && !(agent && counted.agents === 1) ? counted.parts : []);
    this.#breakpoints.show();
  }

  /** @param {Game} game */
  #takeGame(game) {
    const [shown, { picked }] = [this.agent, (this.#game = game)];
    this.#breakpoints.take(game.breakpoints);
    if (this.#awaited && picked?.id === this.#awaited) this.#showPicked();
    else if (shown?.id && picked?.id === shown.id && !this.agent) {
      // The game has given the agent another label, or another behaviour.
      history.replaceState(null, "", addressOf({ behaviour: picked.behaviour, label: picked.label }));
      this.#showPicked();
    }
  }

  /** @param {Ticks} ticks */
  #takeTicks(ticks) {
    if (ticks.isFirst) {
      if (this.agent) this.#editor.close();
      [this.#ticks, this.#isHeld] = [new TickHistory(), false];
      this.#forgetHit();
    }
    for (const [, sheet] of ticks.sheets) this.#sheets.set(sheet.sheet, sheet);
    if (ticks.controls) this.#tools.offer(ticks.controls);
    this.#ticks.add(ticks);
    this.#painter.request();
  }

  #showPicked() {
    const { behaviour, label } = this.#game.picked ?? {};
    this.#awaited = undefined;
    if (behaviour !== undefined && label !== undefined) this.#visit(addressOf({ behaviour, label }));
  }

  #forgetHit() {
    [this.#words, this.#complaint, this.#breakpoints.hit] = [[], "", undefined];
  }

  /** @param {boolean} isHeld */
  #hold(isHeld) {
    if (isHeld === this.#isHeld) return;
    this.#isHeld = isHeld;
    this.#update();
  }

  #update() {
    this.#hasNews = true;
    this.#painter.request();
  }

  #paint() {
    const { agent, isShown } = this;
    // First, so that a picture is fitted to the room that is left.
    byId("game-bar").hidden = !isShown && !this.#games.isAttached;
    byId("viewer").classList.toggle("live", isShown);
    Object.assign(byId("to-live"), { hidden: !agent, ariaPressed: String(!this.#isHeld) });
    if (isShown) this.#feedViewer();
    if (this.#hit && agent) this.#showHit(this.#hit);
    this.#tools.show();
    if (!this.#hasNews) return;
    this.#hasNews = false;
    const trouble = this.#trouble();
    const words = this.#complaint ? [html("span", "failed", this.#complaint)] : this.#words;
    showPace(this.#games, this.#game.isPaused, trouble ? [`${trouble} `, ...words] : words);
    if (this.#census) this.#agents.show(this.#census, agent && (agent.id ?? "gone"));
    this.decorate();
  }

  /** What is amiss with the agent that the address names. */
  #trouble() {
    const { agent } = this;
    if (!this.#games.isAttached || this.#label === null || agent?.id) return agent?.trouble;
    if (this.#game.isSeeking) return `Looking for ${this.#label || "an agent without a label"}…`;
    return agent && (agent.trouble ?? "This agent has left the game.");
  }

  #feedViewer() {
    const { viewer, agent } = this;
    const overview = this.#overview?.behaviour === this.behaviour ? this.#overview : undefined;
    const [before, name] = [this.#source, this.behaviour ?? ""];
    const source = (this.#source = agent && this.#ticks.frames.length > 0 ? this.#ticks : (overview ?? name));
    const title = agent ? `${agent.label} · ${name}` : name;
    // An agent's first ticks may have been painted before its name came.
    if (source !== before || title !== byId("title").textContent) {
      [byId("title").textContent, document.title] = [title, `${title} · aicc studio`];
    }
    if (source instanceof TickHistory) {
      if (source !== before) viewer.load({ ...source.run(title), frames: source.frames.slice(-1) });
      if (source !== before) this.#isHeld = false;
      if (!this.#isHeld && viewer.run.frames !== source.frames) viewer.advance(source.run(title));
    } else if (source !== before) {
      const notice = overview ? null : "Waiting for a game that has agents of this behaviour.";
      const run = { title, notice, sheets: [overview?.sheet.sheet ?? BLANK], frames: [] };
      const isEdit = overview && typeof before === "object" && "type" in before && before.behaviour === name;
      if (isEdit) viewer.update(run);
      else viewer.load(run);
    }
  }

  /** @param {Hit} hit */
  #showHit({ tick, breakpoint }) {
    const { timeline } = this.viewer;
    const position = timeline.frames.findIndex((frame) => frame.tick === tick);
    this.#hit = undefined;
    if (position >= 0 && position !== timeline.position) timeline.go(position);
    const part = breakpoint ? this.#breakpoints.partOf(breakpoint) : undefined;
    if (part === undefined) return;
    this.viewer.picture.uncover(part);
    this.viewer.reveal(part);
  }

  /** @param {MouseEvent} event */
  #clickCount(event) {
    const [part, { sheet }] = [Number(hit(event, "[data-part]")?.dataset.part), this];
    const spot = sheet && hit(event, ".count") && spotOf(sheet, part);
    if (!spot || this.viewer.camera.hasDragged) return;
    event.stopPropagation();
    this.#agents.narrow(spot, sheet.sheet.parts[part].name);
  }

  #bindControls() {
    const pace = (/** @type {"pause" | "step" | "resume"} */ type) => {
      if (!this.#games.isAttached) return;
      this.#send({ type });
      this.#forgetHit();
      if (type !== "pause") this.#isHeld = false;
      this.#update();
    };
    const togglePause = () => pace(this.#game.isPaused ? "resume" : "pause");
    byId("pause").addEventListener("click", togglePause);
    byId("step").addEventListener("click", () => pace("step"));
    byId("to-live").addEventListener("click", () => this.viewer.timeline.go(Infinity));

    /** @type {Record<string, ((event: KeyboardEvent) => void) | undefined>} */
    const keys = {
      " ": togglePause,
      n: () => pace("step"),
      b: ({ shiftKey }) => this.#breakpoints.toggleSelected(shiftKey),
    };
    const press = (/** @type {KeyboardEvent} */ event) => {
      const act = keys[event.key.toLowerCase()];
      if (!act || !this.isShown || isForBrowser(event)) return;
      event.preventDefault();
      event.stopPropagation();
      act(event);
    };
    // Ahead of the viewer, for which Space plays the frames.
    addEventListener("keydown", press, { capture: true });
  }
}
