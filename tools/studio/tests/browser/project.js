// A copy of the examples, with the studio and the games that a test starts on it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AICC, TREES, folder, open } from "./browser.js";

export class Project {
  root = mkdtempSync(join(folder, "project-"));
  #context;

  /** @param {import("node:test").TestContext} context */
  constructor(context) {
    this.#context = context;
    for (const name of ["trees", "schemas"]) cpSync(join(TREES, "..", name), join(this.root, name), { recursive: true });
  }

  path = (/** @type {string} */ name) => join(this.root, "trees", name);
  read = (/** @type {string} */ name) => readFileSync(this.path(name), "utf8");
  /** @param {string} name @param {string} old @param {string} text */
  edit = (name, old, text) => writeFileSync(this.path(name), this.read(name).replace(old, text));

  /** Starts a program that sees no other test's games. @param {string} program @param {string[]} words */
  start(program, words, cwd = this.root) {
    const env = { ...process.env, AICC_GAMES_DIR: join(this.root, "games") };
    const child = spawn(program, words, { cwd, env, stdio: ["pipe", "pipe", "ignore"] });
    this.#context.after(() => child.kill());
    return child;
  }

  /** Starts the studio, and opens its page. @param {string} query @param {import("./browser.js").Screen} [screen] */
  async studio(query = "", screen = {}) {
    const server = this.start(AICC, ["studio"]);
    const address = String(await once(server.stdout, "data")).match(/http\S+/)?.[0];
    return { server, page: await open(address + query, screen) };
  }
}
