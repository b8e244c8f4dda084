// Lists the game's behaviours, and the agents of the one that is shown or else those that the search finds.

class AgentList {
  /** @type {Browsing} */
  browsing = { behaviour: null, label: "", spot: null };
  /** The name of the state or the node that it is narrowed to. */
  #spotName = "";
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    const input = /** @type {HTMLInputElement} */ (byId("label"));
    input.addEventListener("input", () => this.browse({ label: input.value.trim() }));
    input.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") /** @type {HTMLElement | null} */ (byId("behaviours").querySelector("[data-agent]"))?.click();
      if (key === "Enter" || key === "Escape") input.blur();
    });
    byId("behaviours").addEventListener("click", (event) => hit(event, ".narrowed") && this.browse({ spot: null }));
  }

  /** @param {Partial<Browsing>} change */
  browse(change) {
    this.browsing = { ...this.browsing, ...change };
    this.#send({ type: "browse", ...this.browsing });
  }

  /** Lists only the agents in one state or node. @param {Spot} spot @param {string} name */
  narrow(spot, name) {
    this.#spotName = name;
    this.browse({ spot });
    byId("sidebar").hidden = false;
  }

  /** @param {Census} census @param {string | null} shown The id of the agent that is shown. */
  show({ behaviours, browsing, versions, list }, shown) {
    // A reload gives the states and nodes other numbers.
    const { spot } = this.browsing;
    if (spot && list && browsing.spot && !versions.some((it) => it.version === spot.version)) this.browse({ spot: null });

    const agents = Map.groupBy(list?.agents ?? [], ({ behaviour }) => behaviour);
    const rows = behaviours.flatMap(([name, number]) => {
      const isOpen = name === this.browsing.behaviour;
      if (browsing.label && !isOpen && !agents.has(name)) return [];
      const link = html("a", "behaviour", html("span", "", name), html("small", "", number.toLocaleString("en")));
      Object.assign(link, { href: addressOf({ behaviour: name }), ariaCurrent: isOpen && !shown ? "page" : null });
      const narrowed = isOpen && browsing.spot ? [html("button", "narrowed", `In ${this.#spotName} ✕`)] : [];
      const links = agents.get(name)?.map((agent) => linkToAgent(agent, agent.id === shown)) ?? [];
      return [link, ...narrowed, ...(links.length > 0 ? [html("div", "agents", ...links)] : [])];
    });
    const more = list ? list.matches - list.agents.length : 0;
    if (more > 0) rows.push(html("p", "", `${more.toLocaleString("en")} more are not listed. Search, or click a count.`));
    if (list?.matches === 0 && (browsing.label || browsing.spot)) rows.push(html("p", "", "No agent matches."));
    if (list && behaviours.length === 0) rows.push(html("p", "", "The game has added no agents."));
    this.#refill(rows);
  }

  /** Keeps the focus, and how far the agents are scrolled. @param {HTMLElement[]} rows */
  #refill(rows) {
    const all = (/** @type {string} */ query) => [...byId("behaviours").querySelectorAll(query)];
    const keyOf = (/** @type {Element} */ link) => link.getAttribute("data-agent") ?? link.getAttribute("href");
    const [focused] = all("a:focus").map(keyOf);
    const scrolled = all(".agents").map((list) => list.scrollTop);
    fill("behaviours", rows);
    all(".agents").forEach((list, at) => (list.scrollTop = scrolled[at] ?? 0));
    /** @type {HTMLElement | undefined} */ (all("a").find((link) => keyOf(link) === focused))?.focus({ preventScroll: true });
  }
}

/** @param {Agent} agent @param {boolean} isShown */
function linkToAgent({ id, label, behaviour, doing }, isShown) {
  const link = html("a", "", html("span", "", label || "(no label)"), html("small", "", doing));
  link.dataset.agent = id;
  const href = addressOf({ behaviour, label });
  return Object.assign(link, { href, title: `${label}: ${doing}`, ariaCurrent: isShown ? "page" : null });
}
