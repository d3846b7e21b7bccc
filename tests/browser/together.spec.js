import { readFileSync } from "node:fs";

import { expect } from "@playwright/test";

import { button, expectCanvasToMatch, middleOf, test } from "./fixtures.js";

test("two pages watch one world, one of them draws, and a script loads a file", async ({ server, open }) => {
  const [teacher, pupil] = [await open("life"), await open("life")];
  for (const page of [teacher, pupil]) {
    await expect(page.locator("#viewers")).toHaveText("2");
    await expect(page.locator("#tick")).not.toHaveText("0");
  }

  const { tick } = await server.call("PATCH", "/life", { running: false });
  for (const page of [teacher, pupil]) {
    await expect(page.locator("#tick")).toHaveText(String(tick));
    await expect(button(page, "Play")).toBeVisible();
    await expectCanvasToMatch(page, server, "life");
  }

  await server.call("PUT", "/life/grid", readFileSync("../../worlds/grids/glider.csv", "utf8"));
  await expectCanvasToMatch(teacher, server, "life");
  await button(teacher, "yellow").click();
  await teacher.mouse.move(...(await middleOf(teacher, [5, 10], [20, 20])));
  await teacher.mouse.down();
  await teacher.mouse.move(...(await middleOf(teacher, [16, 10], [20, 20])));
  await teacher.mouse.up();

  await expect(pupil.getByRole("row", { name: "yellow 12" })).toBeVisible();
  await expectCanvasToMatch(pupil, server, "life");
  expect((await server.call("GET", "/life/grid")).split("\n")[10]).toBe(`0;0;0;0;0;${"2;".repeat(12)}0;0;0`);
});

test("a world of several tiles is drawn right after a run", async ({ server, open }) => {
  await server.create("wide", "multicolor", { width: 480, height: 300 });
  const page = await open("wide");
  await server.call("PATCH", "/wide", { running: true, fps: "max" });
  await expect(page.locator("#tick")).toHaveText(/,/);
  await button(page, "Pause").click();
  await expect(button(page, "Play")).toBeVisible();
  await expectCanvasToMatch(page, server, "wide");
});

test("the page dims while the server is away, and comes back by itself", async ({ server, open }) => {
  const page = await open("life");
  await server.stop();
  await expect(page.getByText("Reconnecting")).toBeVisible();
  await server.start();
  await server.call("PATCH", "/life", { running: false });
  await expect(page.getByText("Reconnecting")).toBeHidden();
  await expectCanvasToMatch(page, server, "life");
});

test("the manual's JavaScript works in the console of its page", async ({ server, browser }) => {
  const page = await browser.newPage();
  await page.goto(`${server.url}/docs/api.md`);
  const example = await page.locator(".language-js").textContent();
  const said = page.waitForEvent("console");
  await page.evaluate(`(async () => {${example.replaceAll("127.0.0.1:8080", new URL(server.url).host)}})()`);
  expect((await said).text()).toMatch(/^tick \d+: [1-9]\d* cells$/);
  await page.close();
});
