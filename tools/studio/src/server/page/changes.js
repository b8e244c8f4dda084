// What the user does with the picked agent: sets its variables, tunes it, sends it events, and saves its ticks.

class AgentTools {
  /** @type {Controls} */
  #controls = { variables: [], parameters: [], events: [] };
  #live;

  /** @param {Live} live @param {Editor} editor @param {Send} send */
  constructor(live, editor, send) {
    this.#live = live;
    /** An earlier tick would not show the change. @type {Send} */
    const change = (order) => {
      send(order);
      live.viewer.timeline.go(Infinity);
    };
    byId("variables").addEventListener("click", (event) => {
      const row = hit(event, ".settable");
      const [name, value] = [row?.querySelector("dt")?.textContent, row?.querySelector("b")];
      if (!name || !value) return;
      if (!this.#controls.variables.includes(name)) return tune(value, name);
      const submit = (/** @type {string} */ text) => change({ type: "set", variable: name, text });
      editor.open(value, { text: value.textContent, hint: `Enter sets ${name} in the game`, refusal: "Not set", submit });
    });

    /** @param {Element} anchor @param {string} parameter */
    const tune = (anchor, parameter) => {
      const named = (/** @type {Fact[] | undefined} */ facts) => facts?.findLast(([name]) => name === parameter)?.[1];
      const [tuned, written] = [named(live.viewer.timeline.frame?.variables), named(this.#controls.parameters)];
      editor.open(anchor, {
        text: tuned?.replace(/ \(tuned\)$/, "") ?? written ?? "",
        hint: `Enter tunes ${parameter} for this agent. With nothing here, it is the file's ${written} again.`,
        refusal: "Not tuned",
        submit: (text) => change({ type: "tune", parameter, text }),
      });
    };
    onChoice("parameters", tune);
    onChoice("events", (anchor, text) => {
      const submit = (/** @type {string} */ text) => change({ type: "send", text });
      editor.open(anchor, { text, hint: "Enter sends it to this agent", refusal: "Not sent", submit });
    });

    byId("save").addEventListener("click", () => {
      const tick = live.viewer.timeline.frame?.tick ?? 0;
      editor.open(byId("save"), {
        text: `${this.#stem()}_${tick}`,
        hint: `Enter writes the ticks up to ${tick} as NAME.test.ron, beside the behaviour's file`,
        refusal: "Not saved",
        submit: (name) => send({ type: "save", tick, name }),
      });
    });
    byId("download").addEventListener("click", () => send({ type: "download" }));
  }

  /** @param {Controls} controls */
  offer(controls) {
    this.#controls = controls;
    fillChoices("events", "Send…", controls.events);
    fillChoices("parameters", "Tune…", controls.parameters.map(([name]) => [name, name]));
  }

  /** Marks the values that a click can change. A subtree's variable cannot be set, and comes after any of its name. */
  show() {
    const { agent, viewer } = this.#live;
    const isThere = Boolean(agent?.id);
    byId("agent-tools").hidden = !agent;
    for (const id of ["events", "parameters"]) byId(id).toggleAttribute("disabled", !isThere);
    const names = new Set([...this.#controls.variables, ...this.#controls.parameters.map(([name]) => name)]);
    viewer.timeline.frame?.variables.forEach(([name], at) => {
      byId("variables").children[at]?.classList.toggle("settable", isThere && names.delete(name));
    });
  }

  /** @param {Blob} file */
  download(file) {
    const href = URL.createObjectURL(file);
    Object.assign(html("a", ""), { href, download: `${this.#stem()}.air` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** How the names of the agent's files start. */
  #stem() {
    return fileName(this.#live.behaviour ?? "").replace(/[^\p{L}\p{N}]+/gu, "_").replace(/^_|_$/g, "") || "agent";
  }
}

/** Uses a list of options as a menu. @param {string} id @param {(anchor: Element, value: string) => void} act */
function onChoice(id, act) {
  const select = /** @type {HTMLSelectElement} */ (byId(id));
  select.addEventListener("change", () => {
    const { value } = select;
    select.selectedIndex = 0;
    act(select, value);
  });
}

/** @param {string} id @param {string} title @param {[words: string, value: string][]} choices */
function fillChoices(id, title, choices) {
  const heading = Object.assign(new Option(title, "", true, true), { hidden: true });
  fill(id, [heading, ...choices.map(([words, value]) => new Option(words, value))]);
  byId(id).hidden = choices.length === 0;
}
