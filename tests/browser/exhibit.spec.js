// A public world in another site's frame, and a projector that runs unattended.

import { once } from "node:events";
import { createServer } from "node:http";

import { expect } from "@playwright/test";

import { enrol, inClass } from "./classroom.js";
import { button, expectNothingSerious, expectWorld, test } from "./fixtures.js";

/** Serves one page on an origin of its own. */
async function startBlog(html) {
  const blog = createServer((_, answer) => answer.setHeader("Content-Type", "text/html").end(html));
  await once(blog.listen(0, "127.0.0.1"), "listening");
  return { url: `http://localhost:${blog.address().port}/`, stop: () => blog.close().closeAllConnections() };
}

test("a blog shows a public world, without names, for as long as the host allows", async ({ server, visit }) => {
  await server.share();
  await enrol(server, "Annabel");
  const host = await inClass(server, visit, "host");
  await button(host, "Share").click();
  const isPublic = host.getByLabel("Public: anyone may watch this world");
  await isPublic.check();
  await expect(button(host, "Copy the HTML")).toBeVisible();
  const blog = await startBlog(await host.locator("#embed-code").inputValue());
  try {
    const frame = (await visit(blog.url)).frameLocator("iframe");
    await expect(frame.locator("#legend")).toContainText(/Husky.*Species 1/);
    await expect(frame.locator("body")).not.toContainText("Annabel");
    await server.call("POST", "/critters/restart");
    await server.call("POST", "/critters/step", { ticks: 1 });
    await server.call("POST", "/critters/seek", { tick: 1 });
    await expect(frame.locator("#watch-tick")).toHaveText("Tick 1 · paused");
    await expectNothingSerious(await visit(`${server.url}/watch.html?world=critters`));

    await isPublic.uncheck();
    await expect(frame.locator("#notice")).toContainText("This world is not public");
  } finally {
    blog.stop();
  }
});

test("a projector shows the next round when its world has died", async ({ server, open }) => {
  await server.create("w", "life", { width: 8, height: 8, density: 0 });
  await server.call("PATCH", "/w", { fps: "max" });
  const page = await open("w");
  await page.getByLabel("Restart when it dies or settles").check();
  await expectWorld(server, "w", { auto_restart: true });
  await server.call("PATCH", "/w", { params: { density: 0.5 }, running: true });
  await button(page, "Present").click();
  await expect(page.locator("#populations td").first()).toHaveText("0");
  await expect.poll(async () => (await server.call("GET", "/w")).seed).not.toBe(1);
  await expect(page.locator("#wall-tick")).not.toContainText("paused");
});

test("the gallery's presets move, unless the user wants less motion", async ({ open }) => {
  for (const [reducedMotion, file] of [
    ["no-preference", /life\/image\.gif/],
    ["reduce", /life\/image\.png/],
  ]) {
    const page = await open("life", { reducedMotion });
    const asked = page.waitForResponse((answer) => file.test(answer.url()) && answer.url().includes("presets"));
    await button(page, "Gallery").click();
    await asked;
    const picture = page.locator(".card img").first();
    const first = await picture.screenshot();
    if (reducedMotion !== "reduce") await expect.poll(async () => first.equals(await picture.screenshot())).toBe(false);
    await page.close();
  }
});
