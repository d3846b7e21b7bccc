// Students come back as themselves, with their code, when the server has another address.

import { expect } from "@playwright/test";

import { critter, editor, giveName, inClass, student } from "./classroom.js";
import { button, expectNothingSerious, live, test } from "./fixtures.js";

const storedDraft = async (server, key) =>
  (await server.api("GET", "/drafts", undefined, key)).find(({ occasion }) => occasion === null)?.source;
const keyOf = (page) => page.evaluate(() => localStorage.getItem("personal key /"));

/** Opens the class's world under another origin, asks to be this player again, and gives the number that is shown. */
async function askToReturn(server, page, name, opener) {
  await page.goto(`${server.url}/?world=critters#key=${server.keyOf("player")}`);
  await live(page);
  await button(page, "Code").click();
  await expect(editor(page)).toHaveValue(/public class Husky/);
  await button(page, opener).click();
  await giveName(page, name);
  await button(page, "That is me: ask the host").click();
  await expect(page.locator("#return-number")).toHaveText(/^\d{4}$/);
  return page.locator("#return-number").textContent();
}

test("the host lets a class back in at once, and each student finds their draft", async ({ server, visit }) => {
  await server.share();
  const [anna, ben] = [await student(server, visit, "Anna"), await student(server, visit, "Ben")];
  const [key, unfinished] = [await keyOf(anna), critter("return // not tried yet")];
  await editor(anna).fill(unfinished);
  await expect.poll(() => storedDraft(server, key)).toBe(unfinished);
  await server.api("POST", "/players", { name: "Cleo" }, server.keyOf("player"));
  const forged = () => server.api("POST", "/returns", { name: "Cleo" }, server.keyOf("player"));
  await Promise.all([forged(), forged()]);

  const number = await askToReturn(server, anna, "Anna", "Sign in");
  await askToReturn(server, ben, "ben", "Enter");
  const host = await inClass(server, visit, "host");
  await button(host, "4 players ask to come back").click();
  await expect(host.locator("#returning")).toContainText(`Anna · ${number}`);
  await expectNothingSerious(host);
  await button(host, "Let 2 in").click();

  await expect(editor(anna)).toHaveValue(unfinished);
  await expect(anna.locator("#versions option").nth(1)).toContainText("Entered");
  await expect(ben.locator("#author")).toHaveText("Ben");
  await expect(editor(ben)).toHaveValue(/steps = 0/);
  expect(await server.call("GET", "/critters/species/Ben"), "the starter was not entered").toContain("steps = 0");
  await expect(host.locator("#returning li")).toHaveText([/Cleo.*Another browser/, /Cleo/]);

  // At the old address, the newer draft takes the place of the one that was left there.
  const newer = critter("return Direction.WEST;");
  await editor(anna).fill(newer);
  await expect.poll(() => storedDraft(server, key)).toBe(newer);
  await anna.goto(`${server.page}?world=critters`);
  await button(anna, "Code").click();
  await expect(editor(anna)).toHaveValue(newer);
  await anna.locator("#versions").selectOption({ index: 1 });
  await expect(editor(anna)).toHaveValue(unfinished);
});

test("one who is refused is told so, and gets nothing", async ({ server, visit }) => {
  await server.share();
  await server.api("POST", "/players", { name: "Anna" }, server.keyOf("player"));
  const [page, host] = [await visit("about:blank"), await inClass(server, visit, "host")];
  const number = await askToReturn(server, page, "Anna", "Sign in");
  await button(host, "A player asks to come back").click();
  await button(host, `Refuse: Anna · ${number}`).click();
  await expect(page.locator("#sign-up-error")).toContainText("The host has not let you in.");
  await expect(host.locator("#returns")).toBeHidden();
  expect(await keyOf(page)).toBeNull();
});
