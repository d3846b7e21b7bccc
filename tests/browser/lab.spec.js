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
  await expectWorld(server, "sweep-2-run-11", { running: false, tick: 50 });
});

test("a sample ranks its parameters, gets more seeds, and gives its files", async ({ server, open }) => {
  await server.create("field", "pasture", { width: 30, height: 30 });
  const page = await open("field");
  await button(page, "Lab").click();
  await page.getByText("Samples and measures over time").click();
  await page.getByLabel("Combinations").selectOption("lhs");
  await vary(page, "Vary", "wolf_hunger", { From: "20", To: "30" });
  await vary(page, "And", "regrowth", { From: "0", To: "0.1" });
  await vary(page, "Third", "sheep", { From: "10", To: "200" });
  const fields = { "Points in": "16", "Seeds for": "1", "Ticks at": "4", "Measure over": "max(sheep)", "per row": "2" };
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label).fill(value);
  await button(page, "Run the sweep").click();
  await expect(page.locator("#job-state")).toHaveText("16 of 16 runs · done");
  await expect(page.locator("#influences button")).toHaveText([/^sheep \d+%/, /%/, /%/]);
  await expect(page.locator(".means .name")).toHaveText(["sheep", "max(sheep)"]);
  await page.locator("#influences").getByText("regrowth").click();
  await expect(page.locator(".means .name")).toHaveText(["regrowth", "max(sheep)"]);

  await button(page, "Twice the seeds").click();
  await expect(page.locator("#job-state")).toHaveText("32 of 32 runs · done");
  for (const [name, file] of [
    ["Study file", "sweep-1.study.json"],
    ["Figure", "sweep-1.svg"],
  ]) {
    const saved = page.waitForEvent("download");
    await button(page, name).click();
    expect((await saved).suggestedFilename()).toBe(file);
  }
});

test("the suggested sweep suits the world, and starts from a board that was drawn", async ({ server, open }) => {
  await server.create("w", "life", { width: 20, height: 20 });
  const page = await open("w");
  const varied = page.getByRole("group", { name: "Vary", exact: true }).getByRole("combobox");
  await button(page, "Lab").click();
  await expect(varied).toHaveValue("density");
  await expect(page.locator("#sweep-start")).toContainText("Its board is not used.");
  await page.keyboard.press("Escape");

  await server.call("POST", "/w/clear");
  await server.call("POST", "/w/stamp?x=5&y=5", "2o$2o!");
  await button(page, "Lab").click();
  await expect(varied).toHaveValue("rule");
  await button(page, "Run the sweep").click();
  await expect(page.getByRole("button", { name: "rule=B3/S23: 4 " })).toBeVisible();
  await page.getByText("Start from this board").click();
  await button(page, "Run the sweep").click();
  await expect(page.locator("#job-notes")).toContainText("without what was drawn");
});

test("the runs of a point that is clicked early go on coming in", async ({ server, open }) => {
  const page = await open("life");
  await server.api("POST", "/jobs", { world: "life", seeds: 6, ticks: 5 });
  await expect.poll(async () => (await server.api("GET", "/jobs/1")).status).toBe("done");
  // The job as it was after two runs.
  await page.route(/api\/jobs/, async (route) => {
    const response = await route.fetch({ url: route.request().url().replace("to=6", "to=2") });
    const body = (await response.text())
      .replace('"done":6', '"done":2')
      .replace('"status":"done"', '"status":"running"');
    await route.fulfill({ response, body });
  });
  await button(page, "Lab").click();
  await page.getByRole("button", { name: "As it is" }).click();
  await expect(page.locator("#runs button")).toHaveCount(2);
  await page.unrouteAll({ behavior: "wait" });
  await expect(page.locator("#runs button")).toHaveCount(6);
});

test("a heat map has a scale, and its labels are whole", async ({ server, open }) => {
  const rules = ["B3/S23", "B36/S23", "B368/S245", "B3678/S34678", "B3/S234", "B1357/S1357", "B35678/S5678", "B2/S"];
  const page = await open("life");
  await button(page, "Lab").click();
  const density = [0.1, 0.5];
  for (const vary of [
    { rule: rules, density },
    { density, rule: rules },
  ]) {
    const { id } = await server.api("POST", "/jobs", { world: "life", vary, ticks: 5 });
    await expect(page.locator("#job .top")).toContainText(new RegExp(`Sweep ${id}.*16 of 16`, "s"));
    await expect(page.locator(".means .scale text")).toHaveText([/\d/, /\d/, /\d/, "cells"]);
    const whole = await page.locator(".means").evaluate((plot) => {
      const outer = plot.getBoundingClientRect();
      const isInside = ({ left, right, bottom }) =>
        left >= outer.left && right <= outer.right && bottom <= outer.bottom;
      const labels = [...plot.querySelectorAll("text")];
      return labels.filter((label) => isInside(label.getBoundingClientRect())).map((label) => label.textContent);
    });
    expect(whole).toEqual(expect.arrayContaining(rules));
  }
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
