// What aicc tells the page, and helpers that all the scripts share. They run as one module.

/**
 * @typedef {"visited" | "active" | "refused" | "taken" | "closed" | "halted" | "failure" | "success" | "running"} Mark
 *
 * @typedef {object} Part A state, a transition or a node. Parts go by their positions, which are in pre-order.
 * @property {number | null} parent
 * @property {string} name
 * @property {string} label
 * @property {string} place Its file and line.
 * @property {string} source
 * @property {[when: string, does: string][]} hooks
 * @property {Fact[]} constants Those that it names, and the defaults of the arguments that it leaves out.
 *
 * @typedef {object} Sheet One behaviour.
 * @property {string} svg
 * @property {boolean} isOutline It is of a blob, so a frame marks only what is running or active.
 * @property {Part[]} parts
 * @property {{name: string, value: string, place: string, number: string | null}[]} constants
 *   `number` is the id of the literal, if the value is one. The picture has such ids in `data-number`.
 *
 * @typedef {[name: string, value: string]} Fact
 * @typedef {[part: number, mark: Mark, verdict: string, facts: Fact[]]} Reason
 * @typedef {"failed" | "ignored" | "edited" | "kept" | "lost" | "skipped"} Topic
 * @typedef {[topic: Topic, verdict: string, text: string, part: number | null]} Remark
 *
 * @typedef {object} Frame A tick with its phases, or else a stop, a reload or a restore.
 * @property {string} title
 * @property {number} tick
 * @property {number} time
 * @property {number} sheet
 * @property {[part: number, mark: Mark][]} marks
 * @property {[state: number, seconds: number][]} times
 * @property {Reason[]} reasons
 * @property {Remark[]} remarks
 * @property {[part: number, text: string][]} notes What is left of a cooldown, or where `Previous` leads.
 * @property {Fact[]} variables
 * @property {[kind: "given" | "traced" | "failed", text: string][]} trace
 *
 * @typedef {object} Run All that a viewer shows, wherever its ticks come from.
 * @property {string} title
 * @property {string | null} notice
 * @property {Sheet[]} sheets
 * @property {Frame[]} frames Without any, it is only a picture.
 *
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 */

/** @type {Sheet} */
const BLANK = { svg: "<svg></svg>", isOutline: false, parts: [], constants: [] };

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * A new element. Strings become text, never markup.
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function html(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * The element that an event came from, or one around that.
 * @param {Event} event
 * @param {string} selector
 */
function hit({ target }, selector) {
  return /** @type {HTMLElement | null} */ (target instanceof Element ? target.closest(selector) : null);
}

/** Unlike `replaceChildren`, this takes any number. @param {string} id @param {(Node | string)[]} children */
function fill(id, children) {
  const element = byId(id);
  element.replaceChildren();
  for (const child of children) element.append(child);
}

/** @param {number} value @param {number} least @param {number} most */
function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

/** The last part of a path. @param {string} path */
function fileName(path) {
  return path.replace(/.*[\\/]/, "");
}

/** `1 error` or `2 errors`. @param {number} number @param {string} noun */
function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number} value */
function seconds(value) {
  return `${Number(value.toFixed(3))} s`;
}
