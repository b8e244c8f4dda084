// The messages between the page and `aicc studio`, each a JSON object on one WebSocket.

/**
 * @typedef {{path: string, isScenario: boolean, errors: number, warnings: number}} Entry A file of the project.
 *
 * @typedef {object} Problem An error or a warning.
 * @property {boolean} isError
 * @property {string} code
 * @property {string} message
 * @property {string} help
 * @property {string} place
 * @property {string} source
 * @property {number[][]} parts For each sheet, the parts that it is about.
 *
 * @typedef {object} OpenFile
 * @property {string} path
 * @property {boolean} exists
 * @property {string[]} agents Those that a scenario names.
 * @property {Problem[]} problems
 * @property {Record<string, string>} places The file and line of each number that can be changed, by its id.
 *
 * @typedef {{type: "project", files: Entry[]}} Listed Comes first, and after every save.
 * @typedef {{type: "opened", file: OpenFile, run: Run | null}} Opened Answers `open`, and comes again when it changes.
 * @typedef {{type: "changed"} | {type: "saved", path: string} | {type: "refused", reason: string}} Answer
 * @typedef {Listed | Opened | Answer | GameNews | {type: "closed"}} News
 */

/**
 * What comes from a running game. Ids of agents and hashes of versions are texts.
 *
 * @typedef {{State: number} | {Node: number}} StateOrNode A state or a node, by its number in the blob.
 * @typedef {{version: string, part: StateOrNode}} Spot
 *
 * @typedef {object} LiveSheet One version of a behaviour.
 * @property {string} behaviour
 * @property {string} version
 * @property {string | null} file Its source, unless it is an outline.
 * @property {number[]} states The part of each, by its number in the blob less one.
 * @property {number[]} nodes
 * @property {Sheet} sheet
 *
 * @typedef {object} Games Comes whenever it changes, as do `Game`, `Census` and `Overview`.
 * @property {"games"} type
 * @property {{id: number, name: string, process: number}[]} games
 * @property {number | null} attached
 * @property {boolean} isSilent The attached game has not answered for a while.
 * @property {string} trouble
 *
 * @typedef {{id: string | null, label: string, behaviour: string, trouble: string | null}} Picked Without an id, it has left.
 *
 * @typedef {object} Breakpoint
 * @property {number} id
 * @property {string} behaviour
 * @property {{label: string, id: string | null} | null} agent The only one that can hit it.
 * @property {string} words Such as `enters Stunned`.
 * @property {boolean} isFault
 * @property {Spot[]} spots Where it is in each version.
 * @property {boolean} isMissing
 * @property {unknown} memo What `recall` needs to set it again.
 *
 * @typedef {object} Game
 * @property {"game"} type
 * @property {boolean} isPaused
 * @property {boolean} isSeeking An agent is to be picked as soon as the game has one with its label.
 * @property {Picked | null} picked
 * @property {Breakpoint[]} breakpoints
 *
 * @typedef {{behaviour: string | null, label: string, spot: Spot | null}} Browsing
 * @typedef {{id: string, label: string, behaviour: string, doing: string}} Agent
 *
 * @typedef {object} Census
 * @property {"census"} type
 * @property {[name: string, agents: number][]} behaviours
 * @property {Browsing} browsing What the rest is about.
 * @property {{version: string, agents: number, parts: [StateOrNode, number][]}[]} versions
 * @property {{agents: Agent[], matches: number} | null} list
 *
 * @typedef {{type: "overview", behaviour: string, sheet: LiveSheet}} Overview The picture of the browsed behaviour.
 * @typedef {{variables: string[], parameters: Fact[], events: [name: string, written: string][]}} Controls
 *
 * @typedef {object} Ticks More of the picked agent's frames.
 * @property {"ticks"} type
 * @property {boolean} isFirst Unless it is, its first frame takes the place of the last one before.
 * @property {Controls | null} controls If they may have changed.
 * @property {[number, LiveSheet][]} sheets Those that are new.
 * @property {Frame[]} frames
 *
 * @typedef {{type: "hit", tick: number, breakpoint: Breakpoint | null}} Hit Comes after the ticks that lead to it.
 * @typedef {Games | Game | Census | Overview | Ticks | Hit | {type: "recording", file: Blob}} GameNews
 */

/**
 * As in messages.rs.
 *
 * @typedef {{type: "open", path: string, agent: string | null}
 *   | {type: "change", number: string, text: string}
 *   | {type: "attach", game: number | null}
 *   | {type: "browse"} & Browsing
 *   | {type: "pick", agent: string}
 *   | {type: "find", behaviour: string, label: string}
 *   | {type: "break", behaviour: string, spot: Spot | null, isForPicked: boolean}
 *   | {type: "recall", memo: unknown}
 *   | {type: "unbreak", breakpoint: number}
 *   | {type: "pause" | "step" | "resume" | "download"}
 *   | {type: "set", variable: string, text: string}
 *   | {type: "tune", parameter: string, text: string}
 *   | {type: "send", text: string}
 *   | {type: "save", tick: number, name: string}} Order
 * @typedef {(order: Order) => void} Send
 */

/**
 * Connects with the token in the page's address, and gives the way to send.
 * @param {(news: News) => void} onNews
 * @returns {Send}
 */
function connect(onNews) {
  const token = new URLSearchParams(location.search).get("token") ?? "";
  const socket = new WebSocket(`ws://${location.host}/socket?${new URLSearchParams({ token })}`);
  socket.addEventListener("message", ({ data }) => {
    onNews(data instanceof Blob ? { type: "recording", file: data } : JSON.parse(data));
  });
  socket.addEventListener("close", () => onNews({ type: "closed" }));
  return (order) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(order));
  };
}

/** The page's address for another file, behaviour or agent. @param {Record<string, string>} fields */
function addressOf(fields) {
  const token = new URLSearchParams(location.search).get("token") ?? "";
  return `?${new URLSearchParams({ token, ...fields })}`;
}
