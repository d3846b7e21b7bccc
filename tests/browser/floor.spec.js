// The lint that holds the floor finds each kind of feature above it, and lets their namesakes below it pass.

import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { expect, test } from "@playwright/test";

const LINT = fileURLToPath(new URL("floor/lint.js", import.meta.url));

/** For each file, its lines with the feature that each is refused for. */
const SAMPLES = {
  "page.css": [
    ["a { color: light-dark(red, blue); }", "css.types.color.light-dark"],
    ["a { --tint: color-mix(in srgb, red, blue); }", "css.types.color.color-mix"],
    ["a { color: rgb(from red r g b); }", "css.types.color.rgb.relative_syntax"],
    ["a { & b { color: red; } }", "css.selectors.nesting"],
    ["a { @media print { color: red; } }", "css.selectors.nesting"],
    ["a:not(:has(b)) {}", "css.selectors.has"],
    [":popover-open {}", "css.selectors.popover-open"],
    ["a { height: 1lh; }", "css.types.length.lh"],
    ["a { field-sizing: content; }", "css.properties.field-sizing"],
    ["a { grid-template-rows: subgrid; }", "css.properties.grid-template-rows.subgrid"],
    ["@starting-style {}", "css.at-rules.starting-style"],
    ["@media (scripting: none) {}", "css.at-rules.media.scripting"],
    ["@media (width < 760px) { a:is(b) { height: max(1px, 100dvh); } }"],
  ],
  "page.html": [
    ["<div popover></div>", "html.global_attributes.popover"],
    ['<button popovertarget="menu"></button>', "html.elements.button.popovertarget"],
    ["<search></search>", "html.elements.search"],
    ['<dialog><input type="range" /></dialog>'],
  ],
  "page.js": [
    ["document.body.checkVisibility();", "api.Element.checkVisibility"],
    ["document.body.showPopover();", "api.HTMLElement.showPopover"],
    ['document.createElement("canvas").getContext("2d")?.reset();', "api.CanvasRenderingContext2D.reset"],
    ["Map.groupBy([], String);", "javascript.builtins.Map.groupBy"],
    ["Object.groupBy([], String);", "javascript.builtins.Object.groupBy"],
    ["[1].toSorted();", "javascript.builtins.Array.toSorted"],
    ["new Uint8Array().toSorted();", "javascript.builtins.TypedArray.toSorted"],
    ["[1].values().map(String);", "javascript.builtins.Iterator.map"],
    ['URL.canParse("");', "api.URL.canParse_static"],
    ["new Highlight();", "api.Highlight"],
    ["requestIdleCallback(String);", "api.Window.requestIdleCallback"],
    ['Object.assign(document.body, { ariaLabel: "" });', "api.Element.ariaLabel"],
    ["const { ariaPressed } = document.body;", "api.Element.ariaPressed"],
    ['/** @type {Partial<HTMLElement>} */ const properties = { popover: "" };', "api.HTMLElement.popover"],
    ['document.querySelector("a:has(b)");', "css.selectors.has"],
    ['addEventListener("scrollend", String);', "api.Document.scrollend_event"],
    ['document.createElement("form").reset(); new Set().add(1); ({ reset() {} }).reset();'],
  ],
};

test("the lint refuses just the lines that are above the floor", () => {
  const folder = test.info().outputPath("samples");
  mkdirSync(folder, { recursive: true });
  for (const [file, lines] of Object.entries(SAMPLES)) {
    writeFileSync(`${folder}/${file}`, lines.map(([line]) => line).join("\n"));
  }
  const { status, stderr } = spawnSync(process.execPath, [LINT, "."], { cwd: folder, encoding: "utf8" });
  for (const [file, lines] of Object.entries(SAMPLES)) {
    lines.forEach(([, feature], place) => {
      if (feature) expect.soft(stderr).toContain(`${file}:${place + 1}: ${feature} is not in `);
      else expect.soft(stderr).not.toContain(`${file}:${place + 1}:`);
    });
  }
  expect(status).toBe(1);
});
