// Uses `aicc studio` as a designer would, on a copy of the examples. Run it with test.sh.

import assert from "node:assert/strict";
import { cpSync, rmSync } from "node:fs";
import { test } from "node:test";
import { boxOf, clickAt, texts } from "./browser.js";
import { Project } from "./project.js";

/** @param {import("node:test").TestContext} context @param {string} file @param {import("./browser.js").Screen} [screen] */
async function start(context, file, screen) {
  const project = new Project(context);
  const { page, server } = await project.studio(file ? `&file=trees/${file}` : "", screen);
  await page.locator(".picture").waitFor();
  return { ...project, page, server };
}

test("a number changed in the picture is written, and the scenario plays again in the same view", async (context) => {
  const { page, read } = await start(context, "boss.test.ron#9");
  const [before, stun] = [read("boss.ron"), "[data-number]:text-is('1.5')"];
  await page.keyboard.press("+");
  await clickAt(page, "#doing span");
  const place = await boxOf(page, ".state.selected .box");

  await clickAt(page, stun);
  assert.equal(await page.innerText("#outcome"), "Enter writes trees/boss.ron:36");
  await page.keyboard.type("soon\n");
  await page.getByText("Not written: write a number").waitFor();
  await page.keyboard.press("Escape");
  assert.equal(read("boss.ron"), before);

  await clickAt(page, stun);
  for (const key of ["ArrowUp", "Enter"]) await page.keyboard.press(key);
  await page.locator("#failures").waitFor();
  assert.equal(read("boss.ron"), before.replace("after: 1.5", "after: 1.6"));
  assert.ok(await page.isHidden("#editor"));
  assert.match(await page.innerText("#moment"), /^Tick 9 /);
  assert.deepEqual(await boxOf(page, ".state.selected .box"), place);

  await clickAt(page, "#constants [data-number]");
  await page.keyboard.type("55\n");
  await page.locator("#constants").getByText("55").waitFor();
  assert.match(read("boss.ron"), /heavy_hit: 55, stun_immunity: 5\.0/);
});

test("saves keep the folds, and show their errors and warnings", async (context) => {
  const { page, read, edit } = await start(context, "boss.ron");
  await clickAt(page, ".state:has(.name:text-is('Proud')) .toggle");
  await clickAt(page, "[data-number]:text-is('12')");

  edit("boss.ron", "Proud: (", "Asleep: (), Proud: (");
  await page.locator("#problems .warning").first().waitFor();
  assert.deepEqual(await texts(page, ".folded .name"), ["Proud"]);
  await page.keyboard.type("13\n");
  await page.getByText("edited meanwhile").waitFor();
  assert.match(read("boss.ron"), /Asleep.*Cooldown\(12,/s);
  await clickAt(page, "#problems .warning");
  assert.equal(await page.locator(".selected.has-problem").count(), 1);

  edit("parts/blow.ron", "Commit(", "Comit(");
  await page.getByText("It has errors, so this is its last picture.").waitFor();
  assert.match(await page.innerText("#problems .error"), /blow\.ron:8.*did you mean `Commit`/s);
  assert.equal(await page.innerText("#files [aria-current] .error"), "1");
  edit("parts/blow.ron", "Comit(", "Commit(");
  await page.locator("#status").waitFor({ state: "hidden" });
  assert.ok((await page.isVisible(".selected")) && (await page.isHidden("#problems .error")));
});

test("the list, the agents and the browser's history lead from file to file", async (context) => {
  const { page, server } = await start(context, "", { width: 683 });
  assert.equal(await page.innerText("h1"), "boss.ron");
  await clickAt(page, "#menu");
  await page.locator("#files").getByText("tokens.test.ron").click();
  await page.locator("#agent").waitFor();
  assert.ok((await page.isHidden("#sidebar")) && (await page.isVisible("#slider")));
  const agent = (await texts(page, "#agent option"))[1];
  await page.selectOption("#agent", agent);
  await page.reload();
  await page.locator("#agent").waitFor();
  assert.equal(await page.inputValue("#agent"), agent);
  await page.evaluate(() => history.go(-2));
  await page.locator("h1", { hasText: "boss.ron" }).waitFor();
  assert.ok(await page.isHidden("#slider"));
  server.kill();
  await page.getByText("aicc studio has stopped").waitFor();
});

test("files come and go, and their names and text stay text", async (context) => {
  const { page, path, edit } = await start(context, "goblin.ron");
  const name = "<img src=x> & #1?.ron";
  cpSync("fixtures/hostile.ron", path(name));
  await page.locator("#files").getByText(name).click();
  await page.locator("h1", { hasText: name }).waitFor();
  assert.ok((await texts(page, ".subtree .detail")).includes("<img src=x onerror='window.injected = 1'> &amp; ]]>"));
  edit(name, '"血量 < 1', '"<img src=x> < 1');
  await page.locator("#problems .error").first().waitFor();
  assert.equal(await page.evaluate(() => "injected" in window || document.querySelector("img")), null);
  rmSync(path(name));
  await page.getByText("The project has no such file").waitFor();
});
