import { expect } from "@playwright/test";

import { button, expectWorld, live, test } from "./fixtures.js";

async function vary(page, axis, name, range) {
  const group = page.getByRole("group", { name: axis, exact: true });
  await group.getByRole("combobox").selectOption(name);
  for (const [label, value] of Object.entries(range)) await group.getByLabel(label, { exact: true }).fill(value);
}

test("a sweep fills its plot, and one of its runs opens as a world", async ({ server, open }) => {
  await server.create("field", "pasture", { width: 40, height: 40 });
  const page = await open("field");
  await button(page, "Lab").click();
  await vary(page, "Vary", "wolf_hunger", { From: "30", To: "10", Step: "10" });
  await button(page, "Run the sweep").click();
  await expect(page.locator("#sweep-error")).toContainText("does not lead");

  await vary(page, "Vary", "wolf_hunger", { From: "10", To: "30", Step: "10" });
  await page.getByLabel("Seeds for each").fill("3");
  await page.getByLabel("Ticks at most").fill("50");
  await button(page, "Run the sweep").click();
  await expect(page.locator("#job-state")).toHaveText("9 of 9 runs · done");
  await expect(page.locator(".means .dot")).toHaveCount(3);
  await expect(page.getByLabel("The command that repeats it")).toHaveValue(/--set width=40 .*wolf_hunger=10:30:10/);

  await vary(page, "And", "border", {});
  await button(page, "Run the sweep").click();
  await expect(page.locator(".means .cell")).toHaveCount(6);
  await expect(page.locator("#job-state")).toHaveText("18 of 18 runs · done");
  const saved = page.waitForEvent("download");
  await button(page, "Download CSV").click();
  expect((await saved).suggestedFilename()).toBe("sweep-2.csv");

  await page.getByRole("button", { name: "wolf_hunger=20, border=open" }).click();
  await page.getByRole("button", { name: "Seed 2" }).click();
  await expect(page).toHaveURL(/world=sweep-2-run-11/);
  await expectWorld(server, "sweep-2-run-11", { seed: 2, running: true, params: { wolf_hunger: 20, border: "open" } });
});

test("one button holds a tournament, and the projector shows the standings", async ({ server, visit }) => {
  test.slow();
  await server.share();
  await server.create("class", "critters", { per_species: 2, species: ["Stone"] });
  await server.call("PUT", "/class/species/Anna", "class Husky extends Critter {}");
  const host = await live(await visit(server.links.host.replace("#", "?world=class#")));
  const wall = await visit(server.links.viewer.replace("#", "?world=class&present#"));
  await button(host, "Class").click();
  await button(host, "Tournament").click();
  await expect(host.locator("#job-state")).toHaveText("50 of 50 games · done", { timeout: 80_000 });
  await expect(host.getByRole("cell", { name: "Anna", exact: true })).toBeVisible();
  await expect(wall.locator("#podium")).toContainText(/50 games.*Anna/s);

  await host.getByRole("switch", { name: "On the projector" }).uncheck();
  await expect(wall.locator("#scoreboard")).toBeVisible();
  await host.locator("#runs button").nth(4).click();
  await expect(host).toHaveURL(/world=tournament-1-game-5/);
  await expectWorld(server, "tournament-1-game-5", { seed: 5 });
});
