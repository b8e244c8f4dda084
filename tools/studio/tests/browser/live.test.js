// Uses `aicc studio` on running games, as a designer would. Run it with test.sh.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { AICC, TREES, boxOf, clickAt, isInSight, open, texts } from "./browser.js";
import { Project } from "./project.js";

/** @typedef {import("playwright-core").Page} Page */

const BUILT = dirname(AICC);
const CSHARP_GAME = process.env.CSHARP_GAME ?? "Studio.exe";

/** @param {Project} project */
const startArena = (project) => project.start(join(BUILT, "arena"), ["--headless", "--studio", "--trees", "trees"]);

/** @param {Project} project @param {string[]} words */
const aicc = (project, ...words) => execFileSync(AICC, words, { cwd: project.root, encoding: "utf8", stdio: "pipe" });

/** @param {string} name */
const state = (name) => `.state:has(.name:text-is('${name}'))`;

/** @param {Page} page @param {string} selector @param {string | RegExp} hasText */
const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/** Unlike `clickAt`, this waits for what the game has yet to report. @param {Page} page @param {string} selector */
const click = (page, selector) => page.locator(selector).first().click();

/** @param {Page} page @param {string} behaviour @param {string} [label] */
async function pick(page, behaviour, label = "") {
  await click(page, `#behaviours .behaviour:has(span:text-is('${behaviour}'))`);
  await sees(page, "h1", behaviour);
  await click(page, `#behaviours [data-agent]:has-text('${label}')`);
  await sees(page, "h1", ` · ${behaviour}`);
}

/** Points at the heading of a part, and clicks the dot that appears. @param {Page} page @param {string} part */
async function breakAt(page, part) {
  await page.locator(`${part} > .body > text`).first().hover();
  await clickAt(page, `${part} > .body > .dot`);
  await page.locator(`${part} > .body > .dot.set`).waitFor();
}

/** Replaces the text of the open box, and waits until that is taken. @param {Page} page @param {string} text */
async function enter(page, text) {
  await page.fill("#number", text);
  await page.keyboard.press("Enter");
  await page.locator("#editor").waitFor({ state: "hidden" });
}

/** @param {Page} page @param {string} event @param {string} text */
async function send(page, event, text) {
  await page.selectOption("#events", { label: event });
  await enter(page, text);
}

/** @param {Page} page */
async function moment(page) {
  const [, tick, time] = (await page.innerText("#moment")).match(/(\d+) · ([\d.]+) s/) ?? assert.fail("no tick");
  return { tick: Number(tick), time: Number(time) };
}

/** @param {Page} page */
async function pause(page) {
  await click(page, "#pause");
  await sees(page, "#pace", "Paused");
}

test("a stun is caught in the arena, explained, lengthened and saved as a test", async (context) => {
  const project = new Project(context);
  const { page } = await project.studio();
  startArena(project);
  await pause(page);
  await pick(page, "boss");
  await breakAt(page, state("Stunned"));
  assert.deepEqual(await texts(page, "#breakpoints span"), ["Any boss enters Stunned"]);

  // The bot gets behind the boss by itself.
  await click(page, "#pause");
  await page.locator("#pace", { hasText: /Paused.*boss \d+ enters Stunned/ }).waitFor({ timeout: 120_000 });
  assert.ok(await isInSight(page, `${state("Stunned")} .name`));
  const why = await page.innerText("#why .taken");
  assert.match(why, /transition taken.*on: hit.*hit\.damage = \d+.*heavy_hit = 40/s);
  const stunned = await moment(page);

  await page.keyboard.press("0");
  const place = await boxOf(page, `${state("Stunned")} .name`);
  await clickAt(page, "[data-number]:text-is('1.5')");
  await enter(page, "2.5");
  assert.match(project.read("boss.ron"), /after: 2\.5, to: Previous/);
  await sees(page, "#why .edited", "after 2.5");
  assert.deepEqual(await boxOf(page, `${state("Stunned")} .name`), place);

  await breakAt(page, state("Proud"));
  await click(page, "#pause");
  await sees(page, "#pace", /Paused.*enters Proud/);
  assert.match(await page.locator("#why .taken").first().innerText(), /after: 2\.5/);
  const woken = await moment(page);
  assert.ok(Math.abs(woken.time - stunned.time - 2.5) < 0.02, `it lasted from ${stunned.time} to ${woken.time}`);

  await click(page, "#save");
  await enter(page, "long_stun");
  await sees(page, "#pace", "Saved, and it passes: long_stun.test.ron");
  assert.match(project.read("long_stun.test.ron"), /exit Stunned/);
  aicc(project, "test", "trees/long_stun.test.ron");

  // Back across the reload, the picture is the one that ran then.
  await page.keyboard.press("Home");
  await page.locator("[data-number].outdated:text-is('1.5')").waitFor();
  await click(page, "#to-live");
  await page.locator("[data-number]:text-is('2.5')").first().waitFor();

  const [download] = await Promise.all([page.waitForEvent("download"), click(page, "#download")]);
  await download.saveAs(join(project.root, download.suggestedFilename()));
  assert.match(aicc(project, "run", "boss.air"), /enter Stunned.*the game reloads.*exit Stunned/s);
});

test("a paused agent is stepped, set and sent events, and what does not fit is refused", async (context) => {
  const project = new Project(context);
  startArena(project);
  const { page } = await project.studio();
  await pick(page, "boss");
  await sees(page, "#moment", /Tick \d\d/);
  await pause(page);
  const { tick } = await moment(page);
  await page.keyboard.press("n");
  await sees(page, "#moment", `Tick ${tick + 1} `);

  await click(page, "#variables .settable:has(dt:text-is('since_stun'))");
  await page.keyboard.type("soon\n");
  await sees(page, "#outcome", "Not set: `since_stun` takes a number");
  await enter(page, "9");
  await page.selectOption("#events", { label: "hit" });
  await page.keyboard.type("hit(force: 1)\n");
  await sees(page, "#outcome", "Not sent: `hit` has only `damage`");
  await enter(page, "hit(damage: 50)");
  await click(page, "#step");
  await sees(page, "#doing", "Stunned");
  assert.equal((await moment(page)).tick, tick + 2);

  const before = project.read("boss.test.ron");
  await click(page, "#save");
  for (const [name, refusal] of [["boss", "exists"], ["../boss", "give a name of letters"]]) {
    await page.fill("#number", name);
    await page.keyboard.press("Enter");
    await sees(page, "#outcome", refusal);
  }
  assert.equal(project.read("boss.test.ron"), before);
});

test("an agent is tuned, and a node's breakpoint outlives an edit", async (context) => {
  const project = new Project(context);
  project.edit("goblin.ron", "root:", "params: { fear: Float(20) }, root:");
  project.edit("goblin.ron", "health < 20", "health < fear");
  startArena(project);
  const { page } = await project.studio();
  await pick(page, "goblin");
  await pause(page);
  const label = (await page.innerText("h1")).split(" · ")[0];
  await clickAt(page, ".node:has(> .body :text-is('flee')) > .body");
  await page.keyboard.press("Shift+B");
  await sees(page, "#breakpoints", `${label} starts flee`);

  project.edit("goblin.ron", "Selector([", 'Selector([Sequence([If("health > 1000"), taunt]),');
  await sees(page, "#why .edited", "health > 1000");
  await page.selectOption("#parameters", "fear");
  await enter(page, "999");
  await click(page, "#pause");
  await sees(page, "#pace", `${label} starts flee`);
  assert.match(await page.innerText("#why"), /fear = 999/);
});

test("either side starts first and restarts, and a page that goes resumes the game", async (context) => {
  const project = new Project(context);
  const { page, server } = await project.studio("", { width: 683, colorScheme: "dark" });
  await click(page, "#menu");
  await page.locator("#no-game").waitFor();
  const first = startArena(project);
  await click(page, "#behaviours .behaviour:has-text('hunter')");
  await click(page, "#menu");
  await click(page, "#behaviours [data-agent]");
  await sees(page, "#moment", /Tick \d\d/);
  const title = await page.innerText("h1");

  first.kill();
  await sees(page, "#pace", "The game has stopped.");
  assert.match(await page.innerText("#moment"), /Tick \d\d/);
  startArena(project);
  await sees(page, "#pace", "Running");
  await page.locator("#events:enabled, #parameters:enabled").first().waitFor({ state: "attached" });
  assert.equal(await page.innerText("h1"), title);

  const other = await open(page.url());
  await sees(page, "#pace", "Another page has attached to the game.");
  await sees(other, "h1", title);
  await pause(other);
  server.kill();
  await once(server, "exit");
  const again = (await project.studio("&behaviour=boss")).page;
  await sees(again, "#pace", "Running");
});

test("a crowd of 100,000 is counted, searched and stopped at one member", async (context) => {
  const project = new Project(context);
  project.start(join(BUILT, "examples", "horde"), ["trees"]);
  const { page } = await project.studio("&behaviour=goblin");
  await sees(page, "#behaviours .behaviour", "100,000");
  await pause(page);
  const leaf = (/** @type {string} */ name) => `.node:has(> .body :text-is('${name}'))`;
  await click(page, `${leaf("flee")} .count`);
  await sees(page, ".narrowed", "In flee");
  await page.locator("[data-agent]").first().waitFor();
  assert.deepEqual([...new Set(await texts(page, "[data-agent] small"))], ["flee"]);
  await click(page, ".narrowed");

  await page.fill("#label", "goblin 99999");
  await click(page, "[data-agent]:has-text('goblin 99999')");
  await sees(page, "h1", "goblin 99999 · goblin");
  await breakAt(page, leaf("flee"));
  await click(page, "#pause");
  await sees(page, "#pace", /Paused.*goblin \d+ starts flee/);
  assert.match(await page.innerText("#why"), /health < 20.*health = /s);
});

test("a C# game's agents and crowds are listed, stopped and changed", async (context) => {
  const project = new Project(context);
  cpSync(join(TREES, "../tests/games/fixtures"), project.path("knights"), { recursive: true });
  const game = project.start("mono", [CSHARP_GAME], dirname(CSHARP_GAME));
  game.stdout.on("data", () => setTimeout(() => game.stdin.write("frame\n"), 16));
  game.stdin.on("error", () => {}).write("frame\n");
  const { page } = await project.studio();
  await sees(page, ".game.attached", "Tourney");
  await pick(page, "duel", "Captain");
  assert.ok((await texts(page, "[data-agent] span")).includes("Gawain"));
  await breakAt(page, state("Hurt"));
  await send(page, "hit", "hit(damage: 30, how: Prone)");
  await sees(page, "#pace", "Captain enters Combat.Hurt");
  assert.match(await page.innerText("#trace"), /report\(.*30.*Prone/);
  assert.equal(await page.getAttribute("#to-live", "aria-pressed"), "true");
  await click(page, "#save");
  await enter(page, "hurt");
  aicc(project, "test", "trees/knights/hurt.test.ron");
});
