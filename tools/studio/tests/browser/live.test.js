// Uses `aicc studio` on running games, as a designer would. Run it with test.sh.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, renameSync } from "node:fs";
import { basename, dirname, join } from "node:path";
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

/** The boss, picked and paused. @param {Project} project */
async function pausedBoss(project) {
  const { page, server } = await project.studio();
  const game = startArena(project);
  await pause(page);
  await pick(page, "boss");
  return { game, page, server };
}

/** Reloads a page, and alters each message to it. @param {Page} page @param {(text: string) => string} alter */
async function intercept(page, alter) {
  await page.routeWebSocket(/socket/, (socket) => {
    socket.connectToServer().onMessage((message) => socket.send(alter(String(message))));
  });
  await page.reload();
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
  assert.ok((await boxOf(page, "#editor")).y > place.y + place.height, "the box covers the state's name");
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

  await page.keyboard.press("Home");
  await click(page, "#variables .settable:has(dt:text-is('since_stun'))");
  await page.keyboard.type("soon\n");
  await sees(page, "#outcome", "Not set: `since_stun` takes a number");
  await enter(page, "9");
  await sees(page, "#trace", "Set(since_stun, 9)");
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
  const { page } = await project.studio();
  startArena(project);
  await pause(page);
  await pick(page, "goblin");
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
  await click(page, "#behaviours .behaviour:has-text('player')");
  await click(page, "#behaviours [data-agent]");
  await click(page, "#menu");
  await click(page, "#moment");
  assert.ok(await page.isHidden("#sidebar"));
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

test("an edit that the game loads before the studio has compiled it is not drawn in outline", async (context) => {
  const [project, games] = [new Project(context), new Project(context)];
  project.start(join(BUILT, "arena"), ["--headless", "--studio", "--trees", games.path("")]);
  const { page } = await project.studio();
  await pause(page);
  await pick(page, "boss");
  games.edit("boss.ron", "after: 1.5", "after: 2.5");
  // About as long as the game takes to load the edit.
  aicc(games, "check", "trees/boss.ron");
  project.edit("boss.ron", "after: 1.5", "after: 2.5");
  await sees(page, "#why .edited", "after 2.5");

  // A source that never comes is not waited for.
  games.edit("boss.ron", "after: 2.5", "after: 3.5");
  await sees(page, "#notice", "without its source");
  await page.keyboard.press("b");
  await sees(page, "#pace", "Select a state. To break at a node, the studio needs its source.");
  await click(page, "#step");
  await sees(page, "#moment", "Tick 1 ");
  await click(page, "#save");
  await page.keyboard.press("Enter");
  await sees(page, "#outcome", "Not saved: no file of the project compiles to");
});

test("breakpoints outlive a reload of the page and a restart of the game, and a fault hits one", async (context) => {
  const project = new Project(context);
  const circle = (/** @type {string} */ to) => `(transitions: [(on: Immediately, when: "health > 0", to: ${to})])`;
  project.edit("boss.ron", "Dead: (", `Ping: ${circle("Pong")}, Pong: ${circle("Ping")}, Dead: (`);
  project.edit("boss.ron", "interrupts: [", 'interrupts: [(on: hit, when: "hit.damage == 777", to: Ping),');
  project.edit("goblin.ron", "Selector([", 'Selector([Sequence([If("health > 1000"), taunt]),');
  const { page, game } = await pausedBoss(project);
  await page.keyboard.press("0");
  await breakAt(page, state("Ping"));
  await click(page, "#faults [data-scope=picked]");
  await pick(page, "goblin");
  await breakAt(page, ".node:has(> .body :text-is('taunt'))");
  const listed = await texts(page, "#breakpoints span");
  assert.deepEqual(listed, ["Any boss enters Ping", "boss 1 has a fault", "Any goblin starts taunt"]);

  await page.reload();
  await page.locator(".dot.set").waitFor();
  assert.deepEqual(await texts(page, "#breakpoints span"), listed);
  await pause(page);
  project.edit("goblin.ron", "health > 1000", "health > 0");
  await page.locator("[data-number]:text-is('0')").waitFor();
  await click(page, "#pause");
  await sees(page, "#pace", /Paused.*starts taunt/);
  await click(page, "#breakpoints li:has-text('taunt') button");
  await click(page, "#breakpoints li:has-text('Ping') button");

  await pick(page, "boss");
  game.kill();
  await sees(page, "#pace", "The game has stopped.");
  startArena(project);
  await page.locator("#breakpoints li:not(.missing)").waitFor();
  await page.locator("#events:enabled").waitFor();
  await send(page, "hit", "hit(damage: 777)");
  await sees(page, "#pace", /Paused.*boss 1 has a fault/);
  await sees(page, "#why .failed", "after 256 steps");
});

test("the back button returns to an agent, and one that is not there is looked for", async (context) => {
  const { page } = await pausedBoss(new Project(context));
  await click(page, "#step");
  await sees(page, "#moment", "Tick 1 ");
  const address = page.url();
  await page.keyboard.press("ArrowLeft");
  await page.locator("#to-live[aria-pressed=false]").waitFor();
  await click(page, "#step");
  await sees(page, "#moment", "Tick 2 ");
  await click(page, ".behaviour:has-text('player')");
  await sees(page, "h1", "player");
  await click(page, "#faults button");
  await sees(page, "#breakpoints", "Any player");
  await clickAt(page, `${state("Idle")} .name`);
  await page.keyboard.press("Shift+B");
  await sees(page, "#pace", "Pick an agent first");
  await page.goBack();
  await sees(page, "h1", "boss 1 · boss");
  assert.equal(page.url(), address);

  await page.goto(address.replace("boss+1", "nobody"));
  await sees(page, "#pace", "Looking for nobody…");
});

test("a paused agent's file is broken, mended and renamed", async (context) => {
  const project = new Project(context);
  const { page } = await pausedBoss(project);
  project.edit("boss.ron", "after: 1.5", "after: 1.5x");
  await sees(page, "#problems", "`1.5x` is not a number");
  project.edit("boss.ron", "1.5x", "1.7");
  await sees(page, "#why .edited", "after 1.7");
  renameSync(project.path("boss.ron"), project.path("<b>&#%.ron"));
  await sees(page, ".picture", "<b>&#%.ron");
  await page.keyboard.press("0");
  await click(page, "[data-number]:text-is('1.7'):not(.outdated)");
  await enter(page, "1.8");
  assert.match(project.read("<b>&#%.ron"), /after: 1\.8/);
});

test("a label is only text, and the agent stays picked when the game changes it", async (context) => {
  const { page } = await pausedBoss(new Project(context));
  const markup = "<img src=x onerror=alert(1)> &amp; #1";
  let label = "boss 1";
  await intercept(page, (text) => text.replaceAll('"label":"boss 1"', `"label":"${label}"`));
  await sees(page, "h1", "boss 1 · boss");
  label = markup;
  await click(page, "#faults [data-scope=picked]");
  await sees(page, "h1", `${markup} · boss`);
  await sees(page, "#breakpoints", `${markup} has a fault`);
  assert.equal(new URL(page.url()).searchParams.get("label"), markup);
  assert.equal(await page.locator("img").count(), 0);
});

test("a stopped game is said not to answer, and a stopped studio holds up no game", async (context) => {
  const project = new Project(context);
  const { page, game, server } = await pausedBoss(project);
  context.after(() => [game, server].forEach((child) => child.kill("SIGKILL")));
  game.kill("SIGSTOP");
  await sees(page, "#pace", "No answer");
  await click(page, "#variables .settable");
  await page.keyboard.type("250\n");
  await sees(page, "#outcome", "Working…");
  await page.keyboard.press("Escape");
  await click(page, "#save");
  game.kill("SIGCONT");
  await sees(page, "#trace", "Set(health, 250)");
  assert.ok(await page.isVisible("#editor"), "the late answer has closed another box");

  // This game prints a line for each frame that it is told to run.
  const lockstep = new Project(context);
  const tourney = lockstep.start("mono", [CSHARP_GAME], dirname(CSHARP_GAME));
  const pace = setInterval(() => tourney.stdin.write("frame\n"), 16);
  context.after(() => clearInterval(pace));
  tourney.stdin.on("error", () => {});
  const other = await lockstep.studio("&behaviour=duel&label=Gawain");
  context.after(() => other.server.kill("SIGKILL"));
  await sees(other.page, "#moment", /Tick \d/);
  other.server.kill("SIGSTOP");
  clearInterval(pace);
  tourney.stdin.end("frame\n".repeat(20_000));
  tourney.stdout.resume();
  assert.deepEqual(await once(tourney, "exit"), [0, null]);
});

test("an agent with phases, or with a group and tokens, is saved as a scenario", async (context) => {
  const project = new Project(context);
  startArena(project);
  const { page } = await project.studio();
  for (const behaviour of ["hunter", "player", "squad/shooter"]) {
    await pick(page, behaviour);
    const ticked = page.locator("#moment", { hasText: /Tick ([2-9]\d|\d{3})/ });
    await ticked.or(page.getByText("has left the game")).first().waitFor();
    await click(page, "#save");
    await enter(page, `${basename(behaviour)}_seen`);
    aicc(project, "test", `trees/${behaviour}_seen.test.ron`);
  }
});

test("a second game is offered, and the one that is left runs on", async (context) => {
  const project = new Project(context);
  const { page, game } = await pausedBoss(project);
  const second = startArena(project);
  await click(page, `.game:has-text('Arena (${second.pid})') button`);
  await sees(page, ".game.attached", String(second.pid));
  await sees(page, "#pace", "Running");
  await pause(page);
  await click(page, `.game:has-text('Arena (${game.pid})') button`);
  await sees(page, ".game.attached", String(game.pid));
  await sees(page, "#pace", "Running");
  await click(page, ".game.attached button");
  await sees(page, "#pace", "Not attached");
});
