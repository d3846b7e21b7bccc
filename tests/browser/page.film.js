// Takes the README's film, static/docs/page.gif: `cargo build`, then `npm run film` in this folder. It needs ffmpeg.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

import { expect } from "@playwright/test";

import { test } from "./fixtures.js";

const FILM = fileURLToPath(new URL("../../static/docs/page.gif", import.meta.url));
const SCENES = [
  { world: "pasture", from: 560, frames: 30, zoomAt: 15 },
  { world: "nature", from: 190, frames: 12 },
  { world: "critters", from: 30, frames: 12 },
];
const AS_GIF = "split[a][b];[a]palettegen=max_colors=64[p];[b][p]paletteuse=dither=none";

test("the page, a tick to a frame", async ({ server, open }, info) => {
  test.setTimeout(300_000);
  let taken = 0;
  for (const { world, from, frames, zoomAt } of SCENES) {
    await server.call("DELETE", `/${world}`);
    await server.create(world, world);
    await server.call("POST", `/${world}/step`, { ticks: from });
    const page = await open(world, { viewport: { width: 1200, height: 750 } });
    await page.mouse.move(470, 130);
    for (let frame = 0; frame < frames; frame++) {
      if (frame >= zoomAt && frame < zoomAt + 3) await page.mouse.wheel(0, -100);
      const { tick } = await server.call("POST", `/${world}/step`, { ticks: 1 });
      await expect(page.locator("#tick")).toHaveText(String(tick));
      await page.screenshot({ path: info.outputPath(`${taken++}.png`) });
    }
  }
  execFileSync("ffmpeg", ["-y", "-r", "8", "-i", info.outputPath("%d.png"), "-filter_complex", AS_GIF, FILM]);
});
