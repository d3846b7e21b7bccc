// The menus for files, people and stamps: how they open and close, and where the focus goes.

import { expect } from "@playwright/test";

import { button, PHONE, test } from "./fixtures.js";

test("one menu is open at a time, and its button or a tap elsewhere closes it", async ({ open }) => {
  const page = await open("life", PHONE);
  const opened = page.locator(".menu:visible");
  await button(page, "Files").tap();
  await expect(opened).toHaveId("files");
  await expect(button(page, "Files")).toHaveAttribute("aria-expanded", "true");
  await page.locator("#files").getByText("Stats").tap();
  await expect(opened).toHaveId("files");
  await page.getByTitle("Who is watching").tap();
  await expect(opened).toHaveId("people");
  await expect(button(page, "Files")).toHaveAttribute("aria-expanded", "false");
  await page.locator("h1").tap();
  await expect(opened).toHaveCount(0);

  await button(page, "Files").tap();
  await page.locator("#files").getByText("Stats").tap();
  await button(page, "Files").tap();
  await expect(opened).toHaveCount(0);
});

test("for the keyboard, a menu comes right after its button", async ({ open }) => {
  const page = await open("life");
  const [files, menu] = [button(page, "Files"), page.locator("#files")];
  await files.press("Enter");
  await page.keyboard.press("Tab");
  await expect(button(page, "Load snapshot")).toBeFocused();
  await page.keyboard.press("Shift+Tab");
  await expect(files).toBeFocused();
  await expect(menu).toBeHidden();

  await files.press("Enter");
  await menu.getByRole("link").press("Tab");
  await expect(button(page, "Present")).toBeFocused();
  await expect(menu).toBeHidden();
});

test("Escape closes a menu and does no more, and a dialog closes one too", async ({ open }) => {
  const page = await open("life");
  const [files, menu] = [button(page, "Files"), page.locator("#files")];
  await button(page, "Inspect tool").click();
  await files.press("Enter");
  await button(page, "Save world").press("Escape");
  await expect(menu).toBeHidden();
  await expect(files).toBeFocused();
  await expect(button(page, "Inspect tool")).toHaveAttribute("aria-pressed", "true");

  await files.press("Enter");
  await expect(menu).toBeVisible();
  await page.keyboard.press("?");
  await expect(page.locator("#keys")).toBeVisible();
  await expect(menu).toBeHidden();
});
