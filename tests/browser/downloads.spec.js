// Every Save delivers on plain HTTP. Playwright's own handling of downloads would hide what Chrome blocks, so this uses
// a browser that saves them as it does for a user.

import { execSync } from "node:child_process";
import { mkdir, readdir, readFile } from "node:fs/promises";

import { chromium, expect } from "@playwright/test";

import { button, live, test } from "./fixtures.js";

test("on a plain-HTTP address, each kind of file lands in the Downloads folder", async ({ server, launchOptions }) => {
  const [home, folder] = [test.info().outputPath(), test.info().outputPath("Downloads")];
  await mkdir(folder);
  await server.share();
  await server.create("w", "glider-gun");
  // The headless shell blocks nothing.
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
  const options = { ...launchOptions, executablePath, env: { ...process.env, HOME: home, XDG_CONFIG_HOME: home } };
  const context = await chromium.launchPersistentContext(test.info().outputPath("profile"), options);
  try {
    const page = await context.newPage();
    await (await context.newCDPSession(page)).send("Browser.setDownloadBehavior", { behavior: "default" });
    const saved = () => readdir(folder);
    const save = async (what, name) => {
      await button(page, "Files").click();
      await button(page, `Save ${what}`).click();
      await expect.poll(saved).toContain(name);
    };
    await page.goto(server.links.host.replace("#", "?world=w#"));
    await live(page);
    await save("pattern", "w.rle.txt");
    expect(await readFile(`${folder}/w.rle.txt`, "utf8")).toBe(await server.call("GET", "/w/grid?format=rle"));
    await button(page, "Save with its real name, then choose Keep").click();
    await save("snapshot", "w.json");
    await page.getByLabel("World", { exact: true }).selectOption("critters");
    await button(page, "Class").click();
    await button(page, "Download all sources").click();
    await expect.poll(saved).toContain("sources.zip.txt");
    expect(await saved(), "Chrome holds the real name back").not.toContain("w.rle");

    // The host's printed link is on loopback, where files keep their names.
    await page.goto(`${server.url}/?world=w#key=${server.key}`);
    await live(page);
    await save("macrocell", "w.mc");
  } finally {
    await context.close();
  }
});
