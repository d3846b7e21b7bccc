import { readFileSync } from "node:fs";

import { expect } from "@playwright/test";

import { button, expectCanvasToMatch, expectWorld, loadFile, middleOf, saveFile, test } from "./fixtures.js";

const example = (path) => `../../worlds/${path}`;

test("play, step, speed, size, border and the rule", async ({ server, open }) => {
  await server.create("w", "life");
  const page = await open("w");
  await button(page, "Step").click();
  await page.keyboard.press("ArrowRight");
  await expectWorld(server, "w", { tick: 2 });
  await page.keyboard.press("Space");
  await page.getByLabel("Speed").press("End");
  await expectWorld(server, "w", { running: true, fps: "max" });
  await button(page, "Pause").click();

  await page.getByLabel("Width").fill("30");
  await page.getByLabel("Height").fill("20");
  await button(page, "Set").click();
  await page.getByRole("switch", { name: "Open border" }).click();
  const rule = page.getByRole("textbox", { name: "rule" });
  await rule.fill("b63/s23");
  await rule.press("Enter");
  await expectWorld(server, "w", {
    running: false,
    params: { width: 30, height: 20, border: "open", rule: "B36/S23" },
  });

  await rule.fill("<b>bold</b>");
  await rule.press("Enter");
  await expect(page.getByText('"<b>bold</b>" is not a rule')).toBeVisible();
  await expect(page.locator(".field", { has: rule }).getByRole("alert")).toBeVisible();
  await expect(rule).toHaveValue("<b>bold</b>");

  await button(page, "Clear").click();
  await expect(page.getByRole("row", { name: "green 0" })).toBeVisible();
  await button(page, "Random field").click();
  await expect(page.getByRole("row", { name: /green \d{3}/ })).toBeVisible();
  await button(page, "Restart").click();
  await expect(page.locator("#tick")).toHaveText("0");
});

test("worlds, rules and agents are loaded and saved", async ({ server, open }) => {
  await server.create("w", "life");
  const page = await open("w");
  for (const [what, path] of [
    ["world", "grids/four-pulsars.csv"],
    ["rule", "rules/conway-and-highlife.csv"],
    ["agents", "agents/sheep-and-wolves.csv"],
  ]) {
    await loadFile(page, what, example(path));
    if (what === "agents") await button(page, "Replace").click();
    await expect(page.getByText(`Loaded ${path.split("/")[1]}`)).toBeVisible();
    expect(readFileSync(await saveFile(page, what), "utf8")).toBe(readFileSync(example(path), "utf8"));
  }
  for (const [answer, sheep] of [
    ["Cancel", 8],
    ["Add", 13],
    ["Replace", 5],
  ]) {
    await loadFile(page, "agents", example("agents/course-layout.csv"));
    await button(page, answer).click();
    await expect(page.getByRole("row", { name: `sheep ${sheep}` })).toBeVisible();
  }
  await loadFile(page, "world", { name: "bad.csv", mimeType: "text/csv", buffer: Buffer.from("0;1\n1;x\n") });
  await expect(page.getByText('bad.csv: Line 2: Field 2 is "x"')).toBeVisible();
});

test("the brush cycles through the colors and agents, on a phone too", async ({ server, open }) => {
  await server.create("w", "life", { width: 10, height: 10, density: 0 });
  const page = await open("w", { viewport: { width: 390, height: 844 }, hasTouch: true, deviceScaleFactor: 3 });
  for (let color = 1; color <= 9; color++) await button(page, "Next brush").tap();
  await expect(button(page, "sheep")).toHaveAttribute("aria-pressed", "true");
  await page.touchscreen.tap(...(await middleOf(page, [7, 2], [10, 10])));
  await expect.poll(() => server.call("GET", "/w/agents")).toContain("sheep,7,2");
  await expect(button(page, "erase")).toBeInViewport({ ratio: 1 });
});

test("the scoreboard ranks the species", async ({ server, open }) => {
  await server.create("w", "critters");
  const page = await open("w");
  const { stats } = await server.call("POST", "/w/step", { ticks: 100 });
  const leader = page.getByRole("table", { name: "Scoreboard" }).locator("tbody tr").first().locator("th, td");
  await expect(leader).toHaveText([
    "Husky",
    ...["alive", "kills", "food", "score"].map((stat) => `${stats[`Husky.${stat}`]}`),
  ]);
});

test("worlds are switched, and in the gallery made, forked and deleted", async ({ open }) => {
  const page = await open();
  await page.getByRole("combobox", { name: "World" }).selectOption("nature");
  await expect(page.getByRole("row", { name: "herbivores" })).toBeVisible();

  await button(page, "Gallery").click();
  await expect(page.locator(".card img").first()).toHaveJSProperty("naturalWidth", 300);
  await page.getByLabel("Name", { exact: true }).fill("life");
  await page.getByRole("radio", { name: "Glider gun" }).check();
  await button(page, "Create").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("life");
  await page.getByLabel("Name", { exact: true }).fill("gun");
  await button(page, "Create").click();
  await expect(page).toHaveURL(/world=gun$/);
  const other = await open("gun");

  await button(page, "Gallery").click();
  await button(page, "Fork gun").click();
  await button(page, "Delete gun").click();
  await button(page, "Delete").click();
  for (const each of [page, other]) await expect(each.locator("#notice")).toContainText("gun was deleted.");
  await button(page, "Open gun-2").click();
  await expect(page).toHaveURL(/world=gun-2$/);
});

test("forms have sliders, units, help and a reset", async ({ server, open }) => {
  await server.create("w", "critters");
  const page = await open("w");
  const field = page.getByRole("spinbutton", { name: "max sleep" });
  await field.focus();
  await expect(page.getByText("The longest sleep, in ticks.")).toBeVisible();
  await page.getByLabel("max sleep slider").press("End");
  await expectWorld(server, "w", { params: { max_sleep: 500 } });
  await field.fill("7");
  await field.press("Enter");
  await expectWorld(server, "w", { params: { max_sleep: 7 } });
  await expect(button(page, "Undo")).toBeEnabled();
  await field.press("Control+z");
  await expectWorld(server, "w", { params: { max_sleep: 500 } });
  await button(page, "Redo").click();
  await expect(field).toHaveValue("7");
  await field.fill("0");
  await field.press("Enter");
  await expect(page.getByText("max_sleep must be")).toBeVisible();
  await expect(field).toHaveValue("0");
  await button(page, "Reset max sleep").click();
  await expect(field).toHaveValue("20");
  await expect(page.getByText("max_sleep must be")).toBeHidden();
  await page.getByRole("group", { name: "species" }).getByText("Husky").click();
  await expect.poll(async () => (await server.call("GET", "/w")).params.species).not.toContain("Husky");
  await expect(page.getByRole("spinbutton", { name: "per species" })).toHaveAccessibleDescription(/restart/);
});

test("the rule editor has toggles for each color, and names", async ({ server, open }) => {
  await server.create("w", "life", { colors: 2 });
  const page = await open("w");
  await button(page, "yellow is born at 6").click();
  await button(page, "green survives at 2").click();
  await expect(page.getByRole("textbox", { name: "rule" })).toHaveValue("B3/S3;B36/S23");
  await page.getByLabel("Named rule").selectOption("Star Wars");
  await button(page, "green is born at 8").click();
  await expectWorld(server, "w", { params: { rule: "B28/S345/C4", colors: 1 } });
});

test("a pattern is loaded and saved, with its ages and with what was assumed", async ({ server, open }) => {
  await server.create("w", "life");
  const page = await open("w");
  const buffer = Buffer.from("Code: Select all\nx = 3, y = 1, rule = 345/2/4:T9,5\nABC!");
  await loadFile(page, "pattern", { name: "forum.txt", mimeType: "text/plain", buffer });
  await expect(page.getByText("The words above the pattern were skipped")).toBeVisible();
  await expectCanvasToMatch(page, server, "w");
  await expect(button(page, "yellow")).toBeHidden();
  expect(readFileSync(await saveFile(page, "pattern"), "utf8")).toBe("x = 9, y = 5, rule = 345/2/4:T9,5\n2$3.ABC!\n");
});
