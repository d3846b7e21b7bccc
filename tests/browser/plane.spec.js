// The page on the endless plane.

import { expect } from "@playwright/test";

import { button, colorAt, dropFile, expectWorld, holdBack, live, PHONE, saveFile, test } from "./fixtures.js";

const GLIDER = "x = 3, y = 3\nbo$2bo$3o!";

async function createPlane(server) {
  await server.create("w", "life", { density: 0 });
  await server.call("PATCH", "/w", { params: { border: "endless" } });
}

/** Where the middle of a cell is on the screen. */
function pointOf(page, cell) {
  return page.evaluate(async (cell) => {
    const { board } = await import("./js/main.js");
    const [{ left, top }, [x, y]] = [board.canvas.getBoundingClientRect(), board.camera.pixelOf(cell, 0.5)];
    return [left + x / devicePixelRatio, top + y / devicePixelRatio];
  }, cell);
}

function expectPainted(page, cell, isPainted = true) {
  return expect.poll(async () => (await colorAt(page, await pointOf(page, cell)))[3] === 255).toBe(isPainted);
}

test("the tools hit their cells at the far end of the plane", async ({ server, visit }) => {
  const [x, y] = [-(2 ** 53) + 1000, 2 ** 53 - 1000];
  await createPlane(server);
  const page = await live(await visit(`${server.url}/?world=w&at=${x},${y},40`));
  await page.mouse.move(...(await pointOf(page, [x - 1, y + 1])));
  await page.mouse.down();
  await page.mouse.move(...(await pointOf(page, [x + 1, y + 1])));
  await page.mouse.up();
  await expect.poll(() => server.call("GET", `/w/grid?view=${x - 2},${y + 1},5,1`)).toBe("0;1;1;1;0\n");

  await page.keyboard.press("m");
  await page.mouse.down();
  await page.mouse.move(...(await pointOf(page, [x - 1, y])));
  await page.mouse.up();
  await expect(page.locator("#rle")).toHaveValue(/\$3o!/);
  await dropFile(page, "glider.txt", "xq4_153");
  await expect(page.locator("#holding")).toBeVisible();
  await page.mouse.click(...(await pointOf(page, [x + 9, y - 9])));
  await expectWorld(server, "w", { stats: { cells: 8 } });
  await page.keyboard.press("Control+z");
  await expectWorld(server, "w", { stats: { cells: 3 } });

  await page.keyboard.press("i");
  await page.mouse.click(...(await pointOf(page, [x + 1, y + 1])));
  await expect(page.locator("#facts")).toHaveText(`x${x + 1}y${y + 1}value1`);
  await expectPainted(page, [x - 1, y + 1]);
});

test("a loaded glider gets the plane, and is followed until the user pans", async ({ server, open }) => {
  await server.create("w", "life");
  const page = await open("w");
  await expect(page.getByLabel("Leap")).toBeHidden();
  await dropFile(page, "glider.rle", GLIDER);
  await expect(page.getByRole("switch", { name: "Endless plane" })).toBeChecked();
  await expect(page.getByLabel("Width")).toBeHidden();
  const { x, y } = await page.evaluate(async () => (await import("./js/main.js")).world.status.extent);

  await page.getByLabel("Leap").selectOption("×2⁴⁰");
  await expectWorld(server, "w", { leap: 2 ** 40 });
  await button(page, "Step").click();
  await expectPainted(page, [x + 2 ** 38, y + 2 + 2 ** 38]);
  await page.keyboard.press("d");
  await expect(page).toHaveURL(/at=2748779069/);
  await button(page, "Step back").click();
  await expectPainted(page, [x + 2 ** 38, y + 2 + 2 ** 38], false);
  await page.keyboard.press("f");
  await expectPainted(page, [x, y + 2]);
  expect(await saveFile(page, "macrocell")).toBeTruthy();
});

test("on a phone, a far future fits the bar, a long step can be ended, and a tap zooms in", async ({
  server,
  open,
}) => {
  await createPlane(server);
  await server.call("POST", "/w/stamp?x=0&y=0", GLIDER);
  await server.call("POST", "/w/stamp?x=-9&y=0", "2o$2o!");
  await server.call("POST", "/w/step", { ticks: 2 ** 52 + 1 });
  await server.call("PATCH", "/w", { leap: 2 ** 30 });
  const page = await open("w", PHONE);
  await expect(page.locator("#tick")).toHaveText("4,503,599,627,370,497");
  await expect(page.getByLabel("Timeline")).toHaveValue("4503599627370497");
  for (const name of ["Redo", "Populations and settings"])
    await expect(button(page, name)).toBeInViewport({ ratio: 1 });

  const ruler = await page.locator("#ruler").textContent();
  await page.locator("#board").tap();
  await expect(page.locator("#ruler")).not.toHaveText(ruler);
  await expectWorld(server, "w", { stats: { cells: 9 } });

  const release = await holdBack(page, "**/step");
  await button(page, "Step").tap();
  await expect(page.getByLabel("The step so far")).toBeVisible();
  const pause = page.waitForRequest((request) => request.method() === "PATCH");
  await button(page, "Pause").tap();
  expect((await pause).postDataJSON()).toEqual({ running: false });
  release();
  await expect(button(page, "Play")).toBeVisible();
});
