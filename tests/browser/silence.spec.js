// The page notices a link that has gone silent, and comes back by itself.

import { expect } from "@playwright/test";

import { button, expectCanvasToMatch, expectWorld, live } from "./fixtures.js";
import { test } from "./link.js";

test("a gap in the Wi-Fi dims the page, and afterwards it goes on", async ({ server, link, visit }) => {
  await server.create("w", "life", { width: 40, height: 30 });
  const page = await live(await visit(`${link.url}/?world=w`));
  link.silence();
  await button(page, "Play").click();
  await expect(page.locator("#notice")).toHaveText("Reconnecting…");
  await expect(page.locator("#stage")).toHaveCSS("opacity", "0.35");
  await expect(page.locator("#toasts")).toContainText("The server cannot be reached.");

  // Its first try at reconnecting hangs too.
  await page.waitForEvent("requestfailed", (request) => request.url().endsWith("api/access"));
  await server.call("POST", "/w/step", { ticks: 7 });
  link.recover();
  await expect(page.locator("#tick")).toHaveText("7");
  await expect(page.locator("#notice")).toBeEmpty();
  await expectCanvasToMatch(page, server, "w");
  await button(page, "Play").click();
  await expectWorld(server, "w", { running: true });
});

test("a paused world is no silence, but a socket that died during a sleep is", async ({ server, link, visit }) => {
  await server.create("w", "life");
  const page = await visit("about:blank");
  const sockets = [];
  let pongs = 0;
  page.on("websocket", (socket) => {
    sockets.push(socket);
    socket.on("framereceived", ({ payload }) => (pongs += payload === '{"type":"pong"}'));
  });
  await page.clock.install();
  await page.goto(`${link.url}/?world=w`);
  await live(page);
  // A sleep is a jump of the clock, in which each timer fires once.
  while (pongs < 4) {
    await page.clock.fastForward("01:00:00");
    await page.waitForTimeout(100);
  }
  expect(sockets.length).toBe(1);

  link.silence();
  await server.call("POST", "/w/step", { ticks: 3 });
  await page.clock.fastForward("08:00:00");
  await page.clock.runFor(2000);
  link.recover();
  await page.clock.runFor(4000);
  await expect(page.locator("#tick")).toHaveText("3");
  expect(sockets.length).toBeGreaterThan(1);
});
