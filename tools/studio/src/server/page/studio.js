// Lists the project's files, and gives the viewer the one that the address names, unless that is of a game.

/** @type {Run} */
const NOTHING = { title: "", notice: null, sheets: [BLANK], frames: [] };
/** As in studio.css. */
const NARROW = matchMedia("(width < 1100px)");

class Studio {
  #viewer = new Viewer();
  #editor = new Editor();
  #send = connect((news) => this.#hear(news));
  #live = new Live(this.#viewer, this.#editor, this.#send, (address) => this.#visit(address));
  #agents = /** @type {HTMLSelectElement} */ (byId("agent"));
  /** @type {Entry[]} */
  #files = [];
  /** What was last asked for. @type {{path: string, agent: string | null} | undefined} */
  #choice;
  /** @type {OpenFile | undefined} */
  #file;
  /** Whether the viewer has a version of the chosen file, whose view the next should keep. */
  #isShowing = false;

  constructor() {
    byId("title").before(byId("menu"));
    byId("title").after(this.#agents);
    byId("notice").before(byId("status"));
    byId("canvas").after(byId("problems"));
    this.#viewer.onTurn = () => {
      this.#showProblems();
      this.#live.decorate();
      this.#openSource();
    };

    const fitSidebar = () => (byId("sidebar").hidden = NARROW.matches);
    fitSidebar();
    NARROW.addEventListener("change", fitSidebar);
    byId("menu").addEventListener("click", () => byId("sidebar").toggleAttribute("hidden"));
    addEventListener("pointerdown", (event) => NARROW.matches && !hit(event, "#sidebar, #menu") && fitSidebar());
    addEventListener("click", (event) => {
      const link = hit(event, "#sidebar a, #pace a");
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      // A behaviour's agents are listed under it, and one of them is likely to be clicked next.
      if (!link.matches(".behaviour")) fitSidebar();
      if (link.dataset.agent) this.#live.pick(link.dataset.agent);
      else if (!link.ariaCurrent) this.#visit(link.getAttribute("href") ?? "");
    });
    this.#agents.addEventListener("change", () => {
      this.#agents.blur();
      this.#visit(addressOf({ file: this.#choice?.path ?? "", agent: this.#agents.value }) + location.hash);
    });
    addEventListener("popstate", () => this.#openAddress());
    // Ahead of the viewer, which would select the part around the number.
    byId("viewer").addEventListener("click", (event) => this.#edit(event), { capture: true });
  }

  /** @param {News} news */
  #hear(news) {
    switch (news.type) {
      case "project":
        this.#files = news.files;
        this.#openAddress();
        return this.#list();
      case "opened":
        return news.file.path === this.#choice?.path && this.#show(news.file, news.run);
      case "changed":
        return this.#editor.accept();
      case "saved":
        this.#editor.accept();
        return this.#live.say(html("span", "success", "Saved, and it passes: "), linkToSaved(news.path));
      case "refused":
        return this.#editor.isWaiting ? this.#editor.refuse(news.reason) : this.#live.complain(news.reason);
      case "closed":
        this.#editor.close();
        this.#live.hear({ type: "games", games: [], attached: null, isSilent: false, trouble: "" });
        return this.#report("aicc studio has stopped. Start it again, and open the address that it prints.");
      default:
        return this.#live.hear(news);
    }
  }

  /** @param {string} address */
  #visit(address) {
    if (address !== location.search + location.hash) history.pushState(null, "", address);
    this.#openAddress();
  }

  #openAddress() {
    const query = new URLSearchParams(location.search);
    const wasLive = this.#live.isShown;
    this.#live.open(query.get("behaviour"), query.get("label"));
    if (wasLive !== this.#live.isShown) this.#forgetFile();
    if (this.#live.isShown) return;
    const [path, agent] = [query.get("file") ?? this.#files.at(0)?.path, query.get("agent")];
    if (path === undefined) return this.#report("The project has no behaviours or scenarios yet.");
    if (!query.has("file")) history.replaceState(null, "", addressOf({ file: path }));
    if (path === this.#choice?.path && agent === this.#choice.agent) return;
    [this.#choice, this.#isShowing] = [{ path, agent }, false];
    this.#viewer.timeline.halt();
    this.#editor.close();
    this.#send({ type: "open", path, agent });
    this.#list();
  }

  #forgetFile() {
    [this.#choice, this.#file, this.#agents.hidden] = [undefined, undefined, true];
    this.#viewer.timeline.halt();
    this.#editor.close();
    this.#report("");
    this.#listProblems();
    this.#list();
  }

  /** A game's picture has its problems and its numbers from its file, which is opened behind it. */
  #openSource() {
    const path = this.#live.sheet?.file;
    if (!path || path === this.#choice?.path) return;
    this.#choice = { path, agent: null };
    this.#send({ type: "open", ...this.#choice });
  }

  #list() {
    const folders = Map.groupBy(this.#files, ({ path }) => path.replace(/[\\/]?[^\\/]*$/, ""));
    const link = (/** @type {Entry} */ file) => linkTo(file, !this.#live.isShown && file.path === this.#choice?.path);
    const rows = [...folders].flatMap(([folder, files]) => [html("h2", "", folder), ...files.map(link)]);
    fill("files", rows);
  }

  /** @param {OpenFile} file @param {Run | null} run */
  #show(file, run) {
    this.#file = file;
    if (this.#live.isShown) {
      // They are about the file as it is, which the picture may not be.
      for (const problem of file.problems) problem.parts = [];
      return this.#showProblems();
    }
    document.title = `${fileName(file.path)} · aicc studio`;
    if (run || !this.#isShowing) {
      const options = file.agents.map((name) => new Option(name, name, false, name === this.#choice?.agent));
      fill("agent", options);
      this.#agents.hidden = options.length < 2;
    }
    const trouble = file.exists ? "It has errors" : "The project has no such file";
    this.#report(run ? "" : `${trouble}${this.#isShowing ? ", so this is its last picture" : ""}.`);
    // Before the picture is fitted to the room that is left.
    this.#listProblems();
    if (!this.#isShowing) this.#viewer.load(run ?? { ...NOTHING, title: fileName(file.path) });
    else if (run) this.#viewer.update(run);
    this.#isShowing ||= run !== null;
    this.#showProblems();
  }

  /** Says why the picture is out of date, or with no words that it is not. @param {string} trouble */
  #report(trouble) {
    byId("status").textContent = trouble;
    byId("viewer").classList.toggle("stale", trouble !== "");
  }

  #listProblems() {
    const errorsFirst = this.#file?.problems.toSorted((a, b) => Number(b.isError) - Number(a.isError)) ?? [];
    const rows = errorsFirst.map(({ isError, code, message, help, place, source, parts }) => {
      const words = [heading(message, place), html("code", "", source), html("p", "", `${help} (${code})`)];
      return about(html("li", isError ? "error" : "warning", ...words), parts[this.#viewer.sheet]?.[0] ?? null);
    });
    fill("problems", rows);
  }

  #showProblems() {
    const { picture, sheet } = this.#viewer;
    picture.single("has-problem", this.#file?.problems.flatMap(({ parts }) => parts[sheet] ?? []) ?? []);
    this.#listProblems();
    for (const literal of [picture.element, byId("constants")].flatMap((it) => [...it.querySelectorAll("[data-number]")])) {
      literal.classList.toggle("outdated", !this.#file?.places[literal.getAttribute("data-number") ?? ""]);
    }
  }

  /** @param {MouseEvent} event */
  #edit(event) {
    const literal = hit(event, "#viewer:not(.stale) [data-number]");
    const number = literal?.dataset.number ?? "";
    const place = this.#file?.places[number];
    if (!literal || !place || (hit(event, "#canvas") && this.#viewer.camera.hasDragged)) return;
    event.stopPropagation();
    this.#editor.open(literal, {
      text: literal.textContent ?? "",
      hint: `Enter writes ${place}`,
      refusal: "Not written",
      submit: (text) => this.#send({ type: "change", number, text }),
    });
  }
}

/** @param {string} file */
function linkToSaved(file) {
  return Object.assign(html("a", "", fileName(file)), { href: addressOf({ file }), title: file });
}

/** @param {Entry} file @param {boolean} isOpen */
function linkTo({ path, isScenario, errors, warnings }, isOpen) {
  const link = html("a", isScenario ? "scenario" : "", html("span", "", fileName(path)));
  const [kind, number] = errors > 0 ? ["error", errors] : ["warning", warnings];
  if (number > 0) link.append(Object.assign(html("b", kind, String(number)), { title: count(number, kind) }));
  return Object.assign(link, { href: addressOf({ file: path }), title: path, ariaCurrent: isOpen ? "page" : null });
}

new Studio();
