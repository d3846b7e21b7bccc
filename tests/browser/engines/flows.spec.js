// The page's main flows, in Firefox and in WebKit.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { expect } from "@playwright/test";
import { Key } from "selenium-webdriver";

import { entries } from "../classroom.js";
import { expectCanvasToMatch, expectWorld, liveCells, middleOf } from "../fixtures.js";
import { readQr } from "../qr.js";
import { test } from "./fixtures.js";

const SIZE = [20, 20];

const named = (label) => `[aria-label="${label}"]`;
const linkTo = (server, world, role = "host") => server.links[role].replace("#", `?world=${world}#`);

/** Opens an empty world of Life called "w". */
async function openEmpty(tab, server, role) {
  await server.create("w", "life", { width: SIZE[0], height: SIZE[1], density: 0 });
  await tab.open(linkTo(server, "w", role));
}

async function draw(tab, ...cells) {
  await tab.stroke(...(await Promise.all(cells.map((cell) => middleOf(tab, cell, SIZE)))));
}

async function expectCells(tab, server, cells) {
  await expect.poll(async () => (await liveCells(server, "w")).join(" ")).toBe(cells);
  await expectCanvasToMatch(tab, server, "w");
}

test("the canvas equals the grid at the first frame, and after playing", async ({ tab, server }) => {
  await server.create("w", "life", { width: 150, height: 100 });
  await tab.open(linkTo(server, "w"));
  expect(await tab.evaluate(() => isSecureContext)).toBe(false);
  await expectCanvasToMatch(tab, server, "w");
  await tab.click("#play");
  await tab.expectText("#tick").toMatch(/^([5-9]|\d\d+)$/);
  await tab.press(Key.SPACE);
  await expectWorld(server, "w", { running: false });
  await expectCanvasToMatch(tab, server, "w");
});

test("a stroke is drawn, stepped, undone and redone", async ({ tab, server }) => {
  await openEmpty(tab, server);
  await draw(tab, [4, 5], [6, 5]);
  await expectCells(tab, server, "4,5 5,5 6,5");
  await tab.click("#step");
  await expectCells(tab, server, "5,4 5,5 5,6");
  await draw(tab, [9, 9]);
  await expectCells(tab, server, "5,4 5,5 5,6 9,9");
  await tab.click("#undo");
  await expectCells(tab, server, "5,4 5,5 5,6");
  await tab.click("#redo");
  await expectCells(tab, server, "5,4 5,5 5,6 9,9");
});

test("menus close on Escape, on a click elsewhere, and on a choice", async ({ tab, server }) => {
  await openEmpty(tab, server);
  await tab.click(named("Files"));
  await tab.expectInSight("#files").toBe(true);
  await tab.press(Key.ESCAPE);
  await tab.expectInSight("#files").toBe(false);
  await tab.click(".viewers");
  await tab.expectText("#roster").toContain("you");
  await tab.click("h1");
  await tab.expectInSight("#people").toBe(false);
  await tab.press("t");
  await tab.expectText("#patterns button").toBe("acorn");
  await tab.click("#patterns button");
  await tab.expectInSight("#library").toBe(false);
  await draw(tab, [9, 9]);
  await expect.poll(() => liveCells(server, "w")).toHaveLength(7);
});

test("a world is loaded from a file, and saved to one", async ({ tab, server, engine }) => {
  await openEmpty(tab, server);
  const path = join(engine.home, "corner.csv");
  const grid = Array.from({ length: 20 }, (_, y) => `${y < 2 ? 1 : 0}${";0".repeat(19)}\n`).join("");
  await writeFile(path, grid);
  await tab.click(named("Files"));
  await tab.click(named("Load world"));
  await tab.type("#picker", path);
  await expectCells(tab, server, "0,0 0,1");
  await tab.click(named("Files"));
  await tab.click(named("Save world"));
  await expect.poll(() => readFile(join(engine.home, "w-grid.csv"), "utf8").catch(String)).toBe(grid);
});

test("a guest joins by the code, and passes the link on as a QR code", async ({ tab, server }) => {
  await tab.goto(server.page);
  await tab.type("#gate-code", server.code, Key.ENTER);
  await tab.expectInSight(`#brushes ${named("green")}`).toBe(true);
  await tab.expectInSight("#play").toBe(false);
  await tab.click("#open-share");
  await expect.poll(async () => readQr(await tab.screenshot())).toBe(linkTo(server, "pasture", "player"));
});

test("a student joins by the link, is shown a mistake, and enters a critter", async ({ tab, server }) => {
  await tab.open(linkTo(server, "critters", "player"));
  await tab.click("#tab-code");
  await tab.expectText("#colored").toContain("class Husky");
  await tab.type("#source", Key.chord(Key.CONTROL, "a"));
  await tab.type("#source", "class Husky extends Critter {");
  await tab.click("#enter");
  await tab.type("dialog[open] input", "Anna", Key.ENTER);
  await tab.expectText("#mistakes").toContain("Line 1");
  await tab.type("#source", Key.END, "}");
  await tab.click("#enter");
  await tab.expectText("#verdict").toContain("has entered critters");
  await tab.expectText("#scoreboard").toContain("Anna");
  expect(await entries(server)).toEqual(["Anna"]);
});

test("the gallery makes a world from the chosen card", async ({ tab, server }) => {
  await openEmpty(tab, server);
  await tab.click("#new-world");
  await tab.click("#built-in-cards .card:nth-child(2) input");
  await tab.type("#name", Key.chord(Key.CONTROL, "a"));
  await tab.type("#name", "made", Key.ENTER);
  await expect.poll(() => tab.evaluate(() => document.title)).toBe("made · biotope");
  await expectWorld(server, "made", { running: true, params: { rule: "B36/S23" } });
});

test("the theme's button changes the page's colors", async ({ tab, server }) => {
  await openEmpty(tab, server);
  const background = () => tab.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await background()).toBe("rgb(247, 245, 238)");
  await tab.click("#theme");
  await expect.poll(background).toBe("rgb(14, 20, 18)");
});

test("a narrow window has the phone's layout, with the panel in a sheet", async ({ tab, server }) => {
  // Neither browser makes its window as narrow as a phone.
  await tab.resize({ width: 500, height: 900 });
  await openEmpty(tab, server);
  for (const part of ["#board", "#dock", "#play", named("Manual")]) await tab.expectInSight(part).toBe(true);
  await tab.expectInSight("#tabs").toBe(false);
  await draw(tab, [3, 4]);
  await expectCells(tab, server, "3,4");
  await tab.click("#sheet");
  await tab.expectInSight("#tabs").toBe(true);
  await tab.expectInSight("#dock").toBe(false);
});

test("a page's errors reach these tests", async ({ tab, server, engine }) => {
  await openEmpty(tab, server);
  await tab.evaluate(() => {
    console.error("logged");
    document.getElementById("keys").remove();
  });
  await tab.click("#show-keys");
  await expect.poll(() => engine.messages).toEqual(["logged", expect.stringContaining("#keys is not a")]);
  engine.messages.length = 0;
});
