import { expect } from "@playwright/test";

import { button, colorAt, expectCanvasToMatch, expectWorld, liveCells, middleOf, PHONE, test } from "./fixtures.js";

const SIZE = [20, 20];

test.beforeEach(({ server }) => server.create("w", "life", { width: SIZE[0], height: SIZE[1], density: 0 }));

function expectCells(server, cells) {
  return expect.poll(async () => (await liveCells(server, "w")).join(" ")).toBe(cells);
}

async function click(page, cell) {
  await page.mouse.click(...(await middleOf(page, cell, SIZE)));
}

function drop(page, name, text) {
  return page.evaluate(
    ([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    [name, text],
  );
}

test("a larger brush has a ghost, and painting on running Life offers to pause", async ({ server, open }) => {
  const page = await open("w");
  await button(page, "Brush size 1").click();
  await page.mouse.move(...(await middleOf(page, [0, 5], SIZE)));
  await expect.poll(async () => (await colorAt(page, await middleOf(page, [1, 6], SIZE)))[3]).toBeGreaterThan(99);
  await click(page, [0, 5]);
  await expectCells(server, "0,4 1,4 0,5 1,5 0,6 1,6");
  await button(page, "Play").click();
  await expect(button(page, "Pause")).toBeVisible();
  await click(page, [15, 15]);
  await button(page, "Pause to draw").click();
  await expectWorld(server, "w", { running: false });
});

test("a stamp from the library is turned and flipped", async ({ server, open }) => {
  const page = await open("w");
  await button(page, "Stamp").click();
  await button(page, "glider").click();
  await click(page, [0, 0]);
  await expectCells(server, "1,0 2,1 0,2 1,2 2,2");
  for (const [tool, cells] of [
    ["Rotate", "4,4 4,5 6,5 4,6 5,6"],
    ["Flip", "6,4 4,5 6,5 5,6 6,6"],
  ]) {
    await server.call("POST", "/w/clear");
    await button(page, tool).click();
    await click(page, [5, 5]);
    await expectCells(server, cells);
  }
  await button(page, "Put the stamp away").click();
  await expect(button(page, "green")).toHaveAttribute("aria-pressed", "true");
});

test("a selection is copied as RLE, and pasted as a stamp", async ({ server, open }) => {
  await server.call("POST", "/w/stamp?x=2&y=2", "2A$.B!");
  const page = await open("w");
  await button(page, "Select").click();
  await page.mouse.move(...(await middleOf(page, [4, 3], SIZE)));
  await page.mouse.down();
  await page.mouse.move(...(await middleOf(page, [2, 2], SIZE)));
  await page.mouse.up();
  await expect(page.getByLabel("The selection as RLE")).toHaveValue("x = 3, y = 2, rule = B3/S23\n2A$.B!\n");
  await button(page, "Copy as RLE").click();
  await expect(page.getByText("Copied as RLE")).toBeVisible();
  await page.keyboard.press("Control+V");
  await expect(button(page, "Rotate")).toBeVisible();
  await click(page, [11, 11]);
  await expectCells(server, "2,2 3,2 3,3 10,10 11,10 11,11");
  await expectWorld(server, "w", { stats: { yellow: 2 } });
});

test("a dropped file is loaded as what it is, and pasted text is asked about", async ({ server, open }) => {
  const page = await open("w");
  await drop(page, "forum.rle", "x = 3, y = 1, rule = B36/S23:P67,65\n3o!");
  await expectWorld(server, "w", { params: { rule: "B36/S23", width: 67 }, stats: { cells: 3 } });
  await expectCanvasToMatch(page, server, "w");
  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "bo$2bo$3o!");
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await button(page, "Stamp it").click();
  await expect(button(page, "Rotate")).toBeVisible();
  await expectWorld(server, "w", { stats: { cells: 3 } });
  await drop(page, "rule.txt", "Seeds\n");
  await expectWorld(server, "w", { params: { rule: "B2/S" } });
  await drop(page, "<i>.pdf", "%PDF-1.7\n");
  await expect(page.getByText("<i>.pdf: Line 1: This is PDF")).toBeVisible();
});

test("on a phone, one finger draws and two zoom", async ({ server, open }) => {
  const page = await open("w", PHONE);
  const screen = await page.context().newCDPSession(page);
  const touch = async (type, ...cells) => {
    const points = await Promise.all(cells.map((cell) => middleOf(page, cell, SIZE)));
    return screen.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  };
  expect((await page.locator("#ground").boundingBox()).width).toBe(PHONE.viewport.width);
  await touch("touchStart", [2, 2]);
  await touch("touchMove", [5, 2]);
  await touch("touchEnd");
  await expectCells(server, "2,2 3,2 4,2 5,2");
  await touch("touchStart", [8, 10]);
  await touch("touchStart", [8, 10], [12, 10]);
  await touch("touchMove", [3, 10], [17, 10]);
  await touch("touchEnd");
  await expect(page).toHaveURL(/&at=/);
  await expectCells(server, "2,2 3,2 4,2 5,2");

  const sides = await page
    .getByRole("button")
    .evaluateAll((all) => all.flatMap((one) => [one.offsetWidth, one.offsetHeight]));
  expect(Math.min(...sides)).toBeGreaterThanOrEqual(44);
  await button(page, "Populations and settings").tap();
  await button(page, "green is born at 6").tap();
  await expectWorld(server, "w", { params: { rule: "B36/S23" } });
});

test("the keyboard alone draws, steps and lists its keys", async ({ server, open }) => {
  const page = await open("w");
  const press = async (keys) => {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
  };
  for (let stop = 0; stop < 20 && (await page.evaluate(() => document.activeElement.id)) !== "board"; stop++)
    await press("Tab");
  await press("2 Enter ArrowRight ArrowRight Shift+Enter");
  await expectCells(server, "10,10 11,10 12,10");
  await press("Tab ArrowRight");
  await expectCells(server, "11,9 11,10 11,11");
  await expectWorld(server, "w", { stats: { yellow: 3 } });
  await press("?");
  await expect(page.getByRole("dialog", { name: "Keys" })).toBeVisible();
  await press("Escape Enter");
  await expect(button(page, "Inspect tool")).toHaveAttribute("aria-pressed", "true");
});

test("others are listed by name, and their pointers show as they draw", async ({ open }) => {
  const [one, other] = [await open("w"), await open("w")];
  await one.getByTitle("Who is watching").click();
  await one.locator("#people").getByLabel("Your name").fill("<b>Ada</b>");
  await one.keyboard.press("Enter");
  await one.keyboard.press("Escape");
  await other.getByTitle("Who is watching").click();
  await expect(other.getByRole("listitem")).toHaveText(["<b>Ada</b>host", /you$/]);

  const [x, y] = await middleOf(one, [5, 5], SIZE);
  const label = async () => (await colorAt(other, [x + 45, y + 15]))[3];
  await one.mouse.move(x, y);
  await one.mouse.down();
  await expect.poll(label).toBe(255);
  await one.mouse.up();
  await expect.poll(label).toBeLessThan(99);
});
