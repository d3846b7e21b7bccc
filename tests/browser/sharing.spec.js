import { expect } from "@playwright/test";

import { button, expectCanvasToMatch, live, liveCells, middleOf, PHONE, saveFile, test, typeCode } from "./fixtures.js";

const SIZE = [40, 40];

test.beforeEach(async ({ server }) => {
  await server.share();
  await server.call("PATCH", "/life", { running: false, params: { width: SIZE[0], height: SIZE[1] } });
  await server.call("POST", "/life/clear");
});

const inLife = (link) => link.replace("#", "?world=life#");

async function cells(server) {
  return (await server.call("GET", "/life")).stats.cells;
}

test("each of the three links gives its own tools, over plain HTTP", async ({ server, visit }) => {
  const host = await live(await visit(inLife(server.links.host)));
  const player = await live(await visit(inLife(server.links.player), PHONE));
  const viewer = await live(await visit(inLife(server.links.viewer)));
  for (const [page, mayPlay, mayDraw] of [
    [host, true, true],
    [player, false, true],
    [viewer, false, false],
  ]) {
    expect(await page.evaluate(() => window.isSecureContext)).toBe(false);
    expect(page.url()).toBe(`${server.page}?world=life`);
    await expect(button(page, "Play")).toBeVisible({ visible: mayPlay });
    await expect(button(page, "Clear")).toBeVisible({ visible: mayPlay });
    await expect(button(page, "green")).toBeVisible({ visible: mayDraw });
  }

  await viewer.mouse.click(...(await middleOf(viewer, [1, 1], SIZE)));
  await player.touchscreen.tap(...(await middleOf(player, [2, 2], SIZE)));
  await host.mouse.click(...(await middleOf(host, [3, 3], SIZE)));
  await expect.poll(() => cells(server)).toBe(2);
  expect((await server.call("GET", "/life/edits")).filter((edit) => edit.author === "player")).toHaveLength(1);
  for (const page of [host, player, viewer]) await expectCanvasToMatch(page, server, "life");

  await saveFile(viewer, "world");
  await player.reload();
  await live(player);
});

test("a page with no key asks for the code", async ({ server, visit }) => {
  const page = await visit(server.page, PHONE);
  await typeCode(page, "000-000");
  await expect(page.getByText("That is not the join code")).toBeVisible();
  await expect(page.getByLabel("Code or link")).toHaveValue("000-000");
  await typeCode(page, server.code.toLowerCase());
  await expect(button(await live(page), "green")).toBeVisible();
});

test("the code and the link that a world shows lead to that world", async ({ server, visit }) => {
  const host = await live(await visit(server.links.host.replace("#", "?world=critters#")));
  await button(host, "Share").click();
  await expect(host.locator("#share-code")).toContainText(server.code);
  const link = await host.getByLabel("Link", { exact: true }).inputValue();
  for (const typed of [await host.locator("#share-code").textContent(), link]) {
    const guest = await visit(server.page, PHONE);
    await typeCode(guest, typed);
    await expect(guest).toHaveTitle("critters · biotope");
  }
});

test("the host's share dialog shows and copies only the guests' links", async ({ server, visit }) => {
  const host = await live(await visit(server.links.host));
  await button(host, "Share").click();
  await expect(host.locator("#share-code")).toHaveText(server.code);
  for (const [title, role] of [
    ["Watch only", "viewer"],
    ["Watch and draw", "player"],
  ]) {
    await button(host, title).click();
    await expect(host.getByLabel("Link", { exact: true })).toHaveValue(
      server.links[role].replace("#", "?world=pasture#"),
    );
  }
  await button(host, "Copy").click();
  await expect(host.getByText("Copied.")).toBeVisible();
  expect(await host.content()).not.toContain(server.key);
  expect(await host.evaluate(() => JSON.stringify(localStorage))).not.toContain(server.key);

  const guest = await visit(server.page);
  await guest.getByLabel("Code or link").focus();
  await guest.keyboard.press("Control+V");
  await guest.keyboard.press("Enter");
  await expect(button(await live(guest), "green")).toBeVisible();
  await expect(button(guest, "Play")).toBeHidden();
});

test("the host locks drawing, and replaces the players' link", async ({ server, visit }) => {
  const [host, player] = [await live(await visit(server.links.host)), await live(await visit(server.links.player))];
  await button(host, "Share").click();
  await host.getByLabel("Lock drawing").check();
  await expect(player.getByText("Drawing is locked")).toBeVisible();
  await expect(button(player, "green")).toBeHidden();
  await host.getByLabel("Lock drawing").uncheck();
  await expect(button(player, "green")).toBeVisible();

  await button(host, "Replace link").click();
  await button(host, "Replace").click();
  await expect(player.getByText("Your link no longer works")).toBeVisible();
  await expect(host.locator("#share-code")).not.toHaveText(server.code);
  await typeCode(player, await host.locator("#share-code").textContent());
  await expect(button(player, "green")).toBeVisible();
});

test("the host takes back a burst of scribbles in one step", async ({ server, visit }) => {
  await server.call("POST", "/life/cells", { brush: "green", at: [[0, 0]] });
  for (let x = 1; x <= 12; x++) {
    await server.api("POST", "/worlds/life/cells", { brush: "green", at: [[x, 5]] }, server.keyOf("player"));
  }
  const host = await live(await visit(inLife(server.links.host)));
  await button(host, "Share").click();
  await button(host, "Take back guests' scribbles").click();
  await expect(host.locator("#toasts p")).toHaveText([/12 edits/]);
  await expect(host.getByRole("row", { name: "green" })).toHaveText(/green\s*1$/);
  expect(await liveCells(server, "life")).toEqual(["0,0"]);
});

test("a world with a name in any alphabet is made, shared, presented and forked", async ({ server, visit }) => {
  const name = "Łucja's 世界 no. 1";
  const host = await live(await visit(server.links.host));
  await button(host, "Gallery").click();
  await host.getByLabel("Name", { exact: true }).fill("Łucja’s 世界 no. 1 ");
  await button(host, "Create").click();
  await expect(host).toHaveTitle(`${name} · biotope`);
  await saveFile(host, "world");
  await button(host, "Share").click();
  await expect(host.getByLabel("Link", { exact: true })).toHaveValue(/#key=/);
  const guest = await live(await visit(await host.getByLabel("Link", { exact: true }).inputValue()));
  await button(guest, "Present").click();
  await expect(guest.locator("#wall-name")).toHaveText(name);
  await expect(guest.locator("#join-code")).toHaveText(`${server.code}-5`);
  await host.keyboard.press("Escape");
  await button(host, "Fork").click();
  await expect(host).toHaveTitle(`${name}-2 · biotope`);
});

test("a stroke that is faster than the rate loses no cell", async ({ server, visit }) => {
  const size = [200, 100];
  await server.call("PATCH", "/life", { params: { width: size[0], height: size[1] } });
  const player = await live(await visit(inLife(server.links.player)));
  for (let row = 0; row < 30; row += 2) {
    await player.mouse.move(...(await middleOf(player, [0, row], size)));
    await player.mouse.down();
    await player.mouse.move(...(await middleOf(player, [199, row], size)));
    await player.mouse.up();
  }
  await expect.poll(() => cells(server)).toBe(15 * 200);
});

test("the API's page works under its own policy", async ({ server, visit }) => {
  const page = await visit(`${server.page}api/docs`);
  await expect(page.getByText("Lists the presets")).toBeVisible();
});
