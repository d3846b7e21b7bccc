import { readFileSync } from "node:fs";

import { expect } from "@playwright/test";

import { button, colorAt, live, middleOf, saveFile, test } from "./fixtures.js";

const [GREEN, SHEEP] = [
  [63, 174, 106, 255],
  [245, 239, 220, 255],
];

/** The address's x, y and cells across, once the camera has come to rest somewhere new. */
async function placeAfter(page, gesture) {
  const before = page.url();
  await gesture();
  await page.waitForURL((url) => url.href !== before);
  return new URL(page.url()).searchParams.get("at")?.split(",").map(Number);
}

test("the wheel, a drag, keys and buttons move the camera", async ({ server, open }) => {
  await server.create("w", "life");
  const page = await open("w");
  await page.mouse.move(...(await middleOf(page, [30, 30], [100, 100])));
  const [x, y, cells] = await placeAfter(page, () => page.mouse.wheel(0, -480));
  expect(x < 40 && y < 40 && cells < 35).toBe(true);
  expect((await placeAfter(page, () => page.keyboard.press("d")))[0]).toBeGreaterThan(x);
  const dragged = await placeAfter(page, async () => {
    await page.mouse.down({ button: "middle" });
    await page.mouse.move(400, 100);
    await page.mouse.up({ button: "middle" });
  });
  expect(dragged[1]).toBeGreaterThan(y + 3);
  expect((await placeAfter(page, () => button(page, "Zoom in").click()))[2]).toBeCloseTo(cells / 2, 0);
  expect((await placeAfter(page, () => button(page, "Zoom out").click()))[2]).toBeCloseTo(cells, 0);
  expect(await placeAfter(page, () => button(page, "Fit").click())).toBeUndefined();
  expect(await server.call("GET", "/w/edits")).toEqual([]);
});

test("a link opens the largest world at one sheep, and asks only for what it shows", async ({ server, visit }) => {
  await server.create("w", "life", { width: 8192, height: 8192, density: 0 });
  await server.call("POST", "/w/agents", "sheep,5000,7000\n");
  const page = await live(await visit(`${server.url}/?world=w&at=5000.5,7000.5,20`));
  const box = await page.locator("#board").boundingBox();
  await expect.poll(() => colorAt(page, [box.x + box.width / 2, box.y + box.height / 2])).toEqual(SHEEP);
  const held = () =>
    page.evaluate(async () =>
      [...(await import("./js/main.js")).world.tileCache.tiles.values()].map((tile) => [
        tile.level,
        tile.figures.xs.length,
      ]),
    );
  expect((await held()).length).toBeLessThanOrEqual(2);
  await page.keyboard.press("f");
  await expect
    .poll(async () => (await held()).sort())
    .toEqual([
      [4, 0],
      [4, 0],
      [4, 0],
      [4, 1],
    ]);
});

test("the chart tells the values under the pointer, and a row dims the rest", async ({ server, open }) => {
  const start = await server.create("w", "pasture");
  await server.call("POST", "/w/step", { ticks: 80 });
  await server.call("POST", "/w/cells", { brush: "erase", at: [[50, 50]] });
  await server.call("POST", "/w/cells", { brush: "green", at: [[50, 50]] });
  const page = await open("w");
  await expect(async () => {
    await page.locator("#chart").hover({ position: { x: 2 + Math.random() * 9, y: 40 } });
    await expect(page.locator("#readout")).toHaveText(
      `Tick 0green${start.stats.cells.toLocaleString("en")}sheep150wolf40`,
      { timeout: 300 },
    );
  }).toPass();
  const download = page.waitForEvent("download");
  await button(page, "Download the populations as CSV").click();
  expect(readFileSync(await (await download).path(), "utf8")).toBe(await server.call("GET", "/w/stats"));

  const cell = await middleOf(page, [50, 50], [100, 100]);
  expect(await colorAt(page, cell)).toEqual(GREEN);
  await button(page, "Highlight wolves").click();
  await expect.poll(async () => (await colorAt(page, cell))[3]).toBeLessThan(64);
  expect(readFileSync(await saveFile(page, "picture")).toString("latin1", 1, 4)).toBe("PNG");
});

test("a creature is followed to its end, and Debug lists everything", async ({ server, open }) => {
  await server.create("w", "nature", {
    width: 4,
    height: 1,
    plants: 0,
    herbivores: 0,
    plant_growth: 0,
    move_cost: 20,
    stay_cost: 20,
  });
  await server.call("PUT", "/w/agents", "species,x,y,health\nherbivore,0,0,12\nplant,1,0,0.4\n");
  const page = await open("w");
  await button(page, "Inspect tool").click();
  await page.mouse.click(...(await middleOf(page, [3, 0], [4, 1])));
  await expect(page.getByRole("heading", { name: "empty" })).toBeVisible();
  await page.mouse.click(...(await middleOf(page, [0, 0], [4, 1])));
  await page.getByRole("switch", { name: "Debug" }).check();
  await button(page, "Step").click();
  await expect(page.locator("#deeds")).toContainText("ate the plant to the east, health 12.4");
  await expect(page.locator("#facts")).toContainText("x1");
  await expect(page.locator("#log")).toContainText("plant #2 (1, 0) was eaten");
  await button(page, "Step").click();
  await expect(page.getByRole("heading", { name: "herbivore #1 is gone" })).toBeVisible();
  await page.getByLabel("What to list").selectOption("Deaths");
  await expect(page.locator("#log")).toHaveText(/^Tick 2.*died.*Tick 1plant #2 \(1, 0\) was eaten by a herbivore$/);
  await button(page, "Stop inspecting").click();
  await expect(page.getByText("pick a cell")).toBeVisible();
});

test("the projector shows standings and a way in, and no tools", async ({ server, visit }) => {
  await server.share();
  const page = await visit(server.links.host.replace("#", "?world=critters&present#"));
  await expect(page.locator("#join-code")).toHaveText(`${server.code}-4`);
  await expect(page.getByRole("row", { name: "Husky" })).toBeVisible();
  for (const name of ["Pause", "erase", "Files"]) await expect(button(page, name)).toBeHidden();
  await page.keyboard.press("Space");
  await expect(page.locator("#wall-tick")).toContainText("paused");
  await page.keyboard.press("Escape");
  await button(page, "Present").click();
  await expect(page).toHaveURL(/present/);
});

for (const [version, forget] of Object.entries({
  "Chrome 108": () => delete window.MathMLElement,
  "Firefox 114": () => delete Response.json && delete Array.prototype.with,
  "Safari 16.3": () => delete window.DecompressionStream,
})) {
  test(`a browser that lacks what ${version} does is told that it is too old`, async ({ server, browser }) => {
    const page = await browser.newPage();
    await page.addInitScript(forget);
    await page.goto(server.url);
    await expect(page.locator("body")).toHaveText(
      "This browser is too old for biotope. It takes Chrome or Edge 109, Firefox 115 or Safari 16.4, or later.",
      { useInnerText: true },
    );
    await page.close();
  });
}
