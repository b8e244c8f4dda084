// What `aicc view` puts into the page, and helpers that all the scripts share. They run as one module.

/**
 * @typedef {"visited" | "active" | "refused" | "taken" | "closed" | "halted" | "failure" | "success" | "running"} Mark
 *
 * @typedef {object} Part A state, a transition or a node. Parts go by their positions, which are in pre-order.
 * @property {number | null} parent
 * @property {string} label
 * @property {string} place Its file and line.
 * @property {[before: string, itself: string, after: string]} line
 *
 * @typedef {object} Sheet One behaviour.
 * @property {string | null} svg Absent for a blob.
 * @property {Part[]} parts
 *
 * @typedef {[part: number, mark: Mark, verdict: string, facts: [name: string, value: string][]]} Reason
 *
 * @typedef {object} Frame A tick with its phases, or else a stop, a reload or a restore.
 * @property {string} title
 * @property {number} time
 * @property {number} sheet
 * @property {[part: number, mark: Mark][]} marks
 * @property {[state: number, seconds: number][]} times
 * @property {Reason[]} reasons
 * @property {[name: string, value: string][]} variables
 * @property {[kind: "given" | "traced" | "failed", text: string][]} trace
 */

/** @type {{notice: string | null, sheets: Sheet[], frames: Frame[]}} */
const data = JSON.parse(byId("data").textContent ?? "");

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

/** @param {number} value */
function seconds(value) {
  return `${Number(value.toFixed(3))} s`;
}
