import { expect } from "@playwright/test";

import { enrol } from "./classroom.js";
import { button, expectNothingSerious, live, PHONE, test } from "./fixtures.js";

for (const colorScheme of ["dark", "light"]) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ server, visit }) => {
    test.slow();
    await server.share();
    for (const name of ["pasture", "critters"]) await server.call("POST", `/${name}/step`);
    const at = (query) => server.links.host.replace("#", `?${query}#`);
    const page = await live(await visit(at("world=pasture"), { colorScheme }));
    await expectNothingSerious(page);
    for (const name of ["Gallery", "Share", "Files", "Keys", "Stamp", "Lab"]) {
      await button(page, name).click();
      await expect(page.locator("dialog[open], .menu:not([hidden])")).toBeVisible();
      await expectNothingSerious(page);
      await page.keyboard.press("Escape");
    }
    await server.call("DELETE", "/nature");
    for (const name of ["Gallery", "Trash", "Restore: nature"]) await button(page, name).click();
    for (const dialog of ["#restore", "#trash"]) {
      await expect(page.locator(dialog)).toBeVisible();
      await expectNothingSerious(page);
      await page.locator(dialog).getByRole("button", { name: "Close" }).click();
    }
    await button(page, "Inspect").click();
    await page.getByRole("switch", { name: "Debug" }).check();
    await expectNothingSerious(page);
    await enrol(server, "Anna");
    await page.getByLabel("World", { exact: true }).selectOption("critters");
    for (const [tab, sign] of [
      ["Code", "#colored .string"],
      ["Class", "#entries li"],
    ]) {
      await button(page, tab).click();
      await expect(page.locator(sign)).toBeVisible();
      await expectNothingSerious(page);
    }
    await expectNothingSerious(await live(await visit(at("world=critters"), { ...PHONE, colorScheme })));
    for (const url of [at("world=critters&present"), server.page, `${server.page}docs/api.md`]) {
      await expectNothingSerious(await visit(url, { colorScheme }));
    }
  });
}

test("the theme is switched, and remembered", async ({ open }) => {
  const page = await open();
  await button(page, "Switch between light and dark").click();
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(247, 245, 238)");
});
