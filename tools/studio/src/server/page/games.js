// The running games, the one that the page is attached to, and the buttons that pause it.

const SILENT = "The game is busy, or does not update its link.";

class GameList {
  /** @type {Games} */
  state = { type: "games", games: [], attached: null, isSilent: false, trouble: "" };

  /** @param {Send} send */
  constructor(send) {
    byId("games").addEventListener("click", (event) => {
      const game = hit(event, "button")?.dataset.game;
      if (game !== undefined) send({ type: "attach", game: game ? Number(game) : null });
    });
  }

  get isAttached() {
    return this.state.attached !== null;
  }

  /** @param {Games} state */
  show(state) {
    const { games, attached, trouble } = (this.state = state);
    const rows = games.map(({ id, name, process }) => {
      const button = html("button", "", id === attached ? "Detach" : "Attach");
      button.dataset.game = id === attached ? "" : String(id);
      const hasTwin = games.some((other) => other.name === name && other.id !== id);
      const title = Object.assign(html("b", "", hasTwin ? `${name} (${process})` : name), { title: `Process ${process}` });
      return html("div", id === attached ? "game attached" : "game", title, button);
    });
    fill("games", rows);
    byId("game-trouble").textContent = trouble;
    byId("attached").hidden = attached === null;
    byId("game-panel").hidden = games.length === 0 && !trouble;
    byId("no-game").hidden = !byId("game-panel").hidden;
  }
}

/**
 * @param {GameList} games
 * @param {boolean} isPaused
 * @param {(Node | string)[]} words What to say of the game, if there is more than whether it runs.
 */
function showPace({ isAttached, state }, isPaused, words) {
  let [kind, pace] = isPaused ? ["halted", "Paused"] : ["success", "Running"];
  if (!isAttached) [kind, pace, words] = ["", "Not attached", words.length > 0 ? words : [state.trouble]];
  if (state.isSilent) [kind, pace, words] = ["", "No answer", [SILENT]];
  const sentence = html("p", "", ...words);
  fill("pace", [html("b", kind, pace), Object.assign(sentence, { title: sentence.textContent })]);
  byId("pause").textContent = isPaused ? "Resume" : "Pause";
  byId("game-bar").classList.toggle("paused", isPaused);
  for (const id of ["pause", "step"]) byId(id).toggleAttribute("disabled", !isAttached);
}
