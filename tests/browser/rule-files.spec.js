import { expect } from "@playwright/test";

import { button, expectWorld, test } from "./fixtures.js";

const SPREAD = "@RULE Spread\n@TABLE\nn_states:40\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,2,0,0,0,2\n";

test("a dropped rule file gives each state a brush, and is saved under its name", async ({ server, open }) => {
  await server.create("w", "wireworld");
  const page = await open("w");
  await expect(page.locator("#populations")).toContainText(/head.*tail.*wire/);
  await page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "Spread.rule"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, SPREAD);
  await expectWorld(server, "w", { params: { rule: "Spread" } });
  await expect(page.getByText("This is a rule file.")).toBeVisible();
  await button(page, "state 39").click();
  await button(page, "Files").click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save rule").click()]);
  expect(download.suggestedFilename()).toBe("Spread.rule");
});
