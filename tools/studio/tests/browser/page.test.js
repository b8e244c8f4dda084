// Uses the pages of `aicc view` as a designer would. Run it with test.sh.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const TREES = "../../../../trees";
const folder = mkdtempSync(join(tmpdir(), "aicc-view-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
/** Errors, and requests for anything but the page itself. @type {string[]} */
const mishaps = [];

afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  assert.deepEqual(mishaps.splice(0), []);
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @param {string} file @param {{name?: string, hash?: string, colorScheme?: "light" | "dark"}} options */
async function view(file, { name = "page.html", hash = "", colorScheme = "light" } = {}) {
  const out = join(folder, name);
  execFileSync(process.env.AICC ?? "aicc", ["view", file, "--out", out], { stdio: "pipe" });
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, colorScheme });
  page.on("pageerror", (error) => mishaps.push(error.message));
  page.on("console", (message) => message.type() === "error" && mishaps.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || mishaps.push(request.url()));
  await page.goto(pathToFileURL(out).href + hash);
  return page;
}

/** @param {Page} page @param {string} selector */
const texts = (page, selector) => page.locator(selector).allTextContents();

/** @param {Page} page @param {string} selector */
async function boxOf(page, selector) {
  return (await page.locator(selector).first().boundingBox()) ?? assert.fail(`${selector} is not shown`);
}

/** Fails if a label leaves its box or meets another, or a wire misses one of its ends. @param {Page} page */
async function assertTidy(page) {
  const flaws = await page.evaluate(() => {
    const rect = (/** @type {Element | null | undefined} */ element) =>
      element?.getBoundingClientRect() ?? new DOMRect();
    const shown = (/** @type {string} */ query) =>
      [...document.querySelectorAll(query)].filter((it) => it.checkVisibility() && rect(it).height > 0);
    const labels = shown(".body > text, .hooks text").map((text) => ({ text, at: rect(text) }));
    const meet = (/** @type {DOMRect} */ a, /** @type {DOMRect} */ b) =>
      a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
    const untidy = labels.filter(({ text, at }) => {
      const box = rect(text.closest(".body")?.querySelector(".box"));
      return (
        at.right > box.right || at.bottom > box.bottom + 1 || labels.some((it) => it.text !== text && meet(it.at, at))
      );
    });
    const loose = shown(".wire").filter((wire) =>
      [
        ["data-from", ".plug"],
        ["data-to", ".tip"],
      ].some(([end, piece]) => {
        const [label, at] = [
          rect(document.querySelector(`[data-part="${wire.getAttribute(end)}"] text`)),
          rect(wire.querySelector(piece)),
        ];
        return at.bottom < label.top || label.bottom < at.top;
      }),
    );
    return [...untidy.map(({ text }) => text.textContent), ...loose.map((wire) => wire.outerHTML)];
  });
  assert.deepEqual(flaws, []);
}

test("a tick shows its states, results, variables, trace and reasons", async () => {
  const page = await view(`${TREES}/boss.test.ron`, { hash: "#6" });
  assert.deepEqual(await texts(page, ".state.active .name"), ["Angry"]);
  assert.deepEqual(await texts(page, ".node.success .name"), ["Selector", "Cooldown", "summon"]);
  assert.equal(await page.locator(".wire.taken").count(), 1);
  assert.deepEqual(await texts(page, ".changed :is(dt, del, b)"), ["health", "300.0", "200.0"]);
  assert.deepEqual((await texts(page, "#trace li")).slice(0, 2), ["Set(health, 200)", "exit Proud"]);
  assert.deepEqual(await texts(page, "#why .taken :is(mark, .fact)"), [
    '(when: "health <= 200", to: Angry)',
    "health = 200.0",
  ]);
  assert.match(await page.innerText("#why .taken .place"), /^boss\.ron:\d+$/);
});

test("keys, buttons and the slider move through the ticks", async () => {
  const page = await view(`${TREES}/boss.test.ron`);
  const tick = async () => Number((await page.innerText("#moment")).split(" ")[1]);
  const moves = {
    ArrowLeft: 1,
    ArrowRight: 2,
    "Shift+ArrowRight": 4,
    End: Number(await page.getAttribute("#slider", "max")) + 1,
    Home: 1,
  };
  for (const [key, expected] of Object.entries(moves)) {
    await page.keyboard.press(key);
    assert.equal(await tick(), expected, key);
  }
  await page.locator("#slider").fill("7");
  assert.ok((await texts(page, ".node.halted .name")).includes("wind_up"));
  await page.keyboard.press("ArrowRight");
  await page.click("#forward");
  assert.equal(await tick(), 10);
  await page.click("#play");
  await page.getByText("Tick 11").waitFor();
});

test("a reason leads to its node, and the notches to that node's changes", async () => {
  const page = await view(`${TREES}/boss.test.ron`);
  await page.click("#fold");
  await page.click("#why .failure");
  assert.ok(await page.isVisible(".node.selected"));
  assert.match(await page.innerText("#selection"), /If distance <= radius: false.*radius = 3\.0/s);
  await page.keyboard.press("Shift+ArrowRight");
  assert.match(await page.innerText("#selection"), /: true.*distance = 2\.0/s);
  await page.keyboard.press("Escape");
  assert.ok(await page.isHidden("#selection"));
});

test("the examples are tidy, however they are folded", async () => {
  for (const name of ["boss", "hunter", "player", "goblin"]) {
    const page = await view(`${TREES}/${name}.ron`);
    const height = () => page.getAttribute(".picture", "height").then(Number);
    const whole = await height();
    await assertTidy(page);
    for (const toggle of (await page.locator(".toggle").all()).filter((_, index) => index % 3 === 1).reverse()) {
      await toggle.dispatchEvent("click");
      await assertTidy(page);
    }
    assert.ok((await height()) < whole);
    await page.click("#unfold");
    assert.equal(await height(), whole);
    assert.ok(await page.isHidden("#slider"));
  }
});

test("a tree of 300 nodes opens at a legible size, on what runs", async () => {
  const branch = (/** @type {number} */ n) => `Sequence([If("x == ${n}"), Race([${"Timeout(9, act), ".repeat(6)}])])`;
  const root = `Selector([${Array.from({ length: 20 }, (_, n) => branch(n))}])`;
  const tree = `Tree(schema: Schema(blackboard: { x: Int(19) }, actions: { act: () }), root: ${root})`;
  writeFileSync(join(folder, "large.ron"), `Scenario(behaviour: ${tree}, steps: [Tick])`);
  const page = await view(join(folder, "large.ron"));
  assert.equal(await page.locator(".node").count(), 301);
  const [running, stage] = [await boxOf(page, ".action.running .box >> nth=-1"), await boxOf(page, "#stage")];
  assert.ok(running.height >= 18 && running.y > stage.y && running.y + running.height < stage.y + stage.height);
  await assertTidy(page);
});

test("the picture pans, zooms about the pointer, and fits", async () => {
  const page = await view(`${TREES}/boss.ron`);
  const node = () => boxOf(page, ".node .box");
  const start = await node();
  await page.mouse.move(start.x + 5, start.y + 5);
  await page.mouse.down();
  await page.mouse.move(start.x + 55, start.y + 35, { steps: 3 });
  await page.mouse.up();
  const panned = await node();
  assert.deepEqual([panned.x - start.x, panned.y - start.y].map(Math.round), [50, 30]);
  assert.ok(await page.isHidden("#selection"));

  await page.dispatchEvent("#canvas", "wheel", { deltaY: -100, ctrlKey: true, clientX: panned.x, clientY: panned.y });
  const zoomed = await node();
  assert.ok(zoomed.width > 1.2 * panned.width && Math.hypot(zoomed.x - panned.x, zoomed.y - panned.y) < 2);
  await page.keyboard.press("0");
  assert.ok((await boxOf(page, ".picture")).height <= (await boxOf(page, "#stage")).height + 1);
});

test("a reload switches the picture, and a long run says that it is cut", async () => {
  const page = await view("fixtures/reload.test.ron");
  assert.match(await page.innerText("#notice"), /only its first 10000/);
  for (const [key, names] of Object.entries({ End: ["Timeout", "walk"], Home: ["walk"] })) {
    await page.keyboard.press(key);
    assert.deepEqual(await texts(page, ".node.running .name"), names);
  }
});

test("text from files stays text, in the page and in the SVG", async () => {
  const name = "<b>&'x'.ron";
  writeFileSync(join(folder, name), "Graph(schema: Schema(), states: { A: () })");
  assert.equal(await (await view(join(folder, name))).innerText("h1"), name);

  for (const name of ["page.html", "picture.svg"]) {
    const page = await view("fixtures/hostile.test.ron", { name });
    assert.deepEqual(await texts(page, ".subtree .detail").then((labels) => labels.sort()), [
      '"quoted" \\N \\ | {a} [b] --> end',
      "%%{init: {}}%% `**bold**` $$x$$ fa:fa-user #35; direction TB",
      "<img src=x onerror='window.injected = 1'> &amp; ]]>",
      "one\\ntwo\\u{0}\\u{1b}[31m\\u{202e}\\u{ffff} שלום 🙂",
    ]);
    if (name === "page.html") {
      for (const body of await page.locator(".body").all()) await body.dispatchEvent("click");
      assert.match(await page.innerText("#trace"), /<\/script><script>window/);
      await page.keyboard.press("End");
      assert.match(await page.innerText("#trace .failed"), /<\/script><b>bold/);
    }
    assert.equal(await page.evaluate(() => "injected" in window || document.querySelector("img, parsererror")), null);
  }
});

test("the page follows the system's colours", async () => {
  for (const [colorScheme, isLight] of /** @type {const} */ ([
    ["light", true],
    ["dark", false],
  ])) {
    const page = await view(`${TREES}/goblin.ron`, { colorScheme });
    const paper = await page.locator(".paper").evaluate((element) => getComputedStyle(element).fill);
    assert.equal(Number(paper.match(/\d+/)) > 128, isLight);
  }
});
