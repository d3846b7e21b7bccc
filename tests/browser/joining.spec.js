// Joining as a student does: by the QR code on a screen, and over a bad network.

import { expect } from "@playwright/test";

import { button, expectCanvasToMatch, live, liveCells, middleOf, PHONE } from "./fixtures.js";
import { test } from "./link.js";
import { readQr } from "./qr.js";

const SIZE = [20, 20];

test.beforeEach(async ({ server }) => {
  await server.share();
  await server.create("w", "life", { width: SIZE[0], height: SIZE[1], density: 0 });
});

const linkOf = (server, role) => server.links[role].replace("#", "?world=w#");

/** Scans the whole screen until it shows this link, and gives what was read. */
async function scan(page, link) {
  let scanned;
  await expect.poll(async () => (scanned = readQr(await page.screenshot()))).toBe(link);
  return scanned;
}

async function expectToDraw(page, server, cell) {
  await page.touchscreen.tap(...(await middleOf(page, cell, SIZE)));
  await expect.poll(() => liveCells(server, "w")).toContain(cell.join());
  await expectCanvasToMatch(page, server, "w");
}

test("the share dialog's QR codes lead to the world, each in its role", async ({ server, visit }) => {
  const host = await live(await visit(linkOf(server, "host")));
  await button(host, "Share").click();
  await expectToDraw(await live(await visit(await scan(host, linkOf(server, "player")), PHONE)), server, [2, 3]);

  await button(host, "Watch only").click();
  const viewer = await live(await visit(await scan(host, linkOf(server, "viewer")), PHONE));
  await expectCanvasToMatch(viewer, server, "w");
  await expect(button(viewer, "green")).toBeHidden();
});

test("the QR code is read from a small projector, and passed on from a phone", async ({ server, visit }) => {
  const projector = { viewport: { width: 1024, height: 768 }, colorScheme: "light" };
  const wall = await live(await visit(linkOf(server, "host").replace("#", "&present#"), projector));
  const first = await live(await visit(await scan(wall, linkOf(server, "player")), PHONE));
  await button(first, "Share").tap();
  await expectToDraw(await live(await visit(await scan(first, linkOf(server, "player")), PHONE)), server, [2, 3]);
});

test("a guest joins through a link that lags, and catches up each time it drops", async ({ server, visit, link }) => {
  link.lag = 100;
  const page = await live(await visit(link.to(linkOf(server, "player")), PHONE));
  for (const x of [2, 4, 6]) {
    link.drop();
    await server.call("POST", "/w/cells", { brush: "green", at: [[x, 9]] });
    await expect(page.getByText("Reconnecting…")).toBeVisible();
    await expect(page.getByText("Reconnecting…")).toBeHidden();
    await expectCanvasToMatch(page, server, "w");
    await expectToDraw(page, server, [x, 3]);
  }
  await expect(page.locator("#viewers")).toHaveText("1");
});

test("a guest gets in although the link drops at each step of joining", async ({ server, visit, link }) => {
  const page = await visit("about:blank", PHONE);
  // The first request for each of the API's addresses is cut off on its way, and so is the first socket.
  const cutOff = new Set();
  const dropOnce = (url) => {
    if (!url.includes("/api/") || cutOff.has(url)) return;
    cutOff.add(url);
    setTimeout(() => link.drop(), link.lag / 2);
  };
  page.on("request", (request) => dropOnce(request.url()));
  page.on("websocket", (socket) => dropOnce(socket.url()));
  await server.call("POST", "/w/cells", { brush: "green", at: [[5, 5]] });
  link.lag = 100;
  await page.goto(link.to(linkOf(server, "player")));
  await expectCanvasToMatch(await live(page), server, "w");
  expect([...cutOff].join()).toMatch(/api\/access.*ws:.*live/);
});

test("a silent link neither answers nor closes, and takes new connections once it recovers", async ({ link }) => {
  const ask = () => fetch(link.url, { signal: AbortSignal.timeout(500) });
  link.silence();
  await expect(ask()).rejects.toMatchObject({ name: "TimeoutError" });
  link.recover();
  await expect.poll(async () => (await ask()).status).toBe(200);
});
