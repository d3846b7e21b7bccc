// Fails if a file under the folders on the command line uses what a browser of the floor lacks.

import { readdirSync, readFileSync } from "node:fs";
import { relative, resolve } from "node:path";

import { usesInCss } from "./css.js";
import { usesInHtml } from "./html.js";
import { usesInJs } from "./js.js";
import { browsersWithout } from "./support.js";

/** Features that the page may use although a browser lacks them, each with all that the data lists under it. */
const HARMLESS = [
  // Without these, a detail keeps the browser's own look.
  "css.properties.clip-path.fill-box",
  "css.properties.font-family.ui-monospace",
  "css.properties.scrollbar-width",
  "css.selectors.selection",
  "html.elements.link.rel.icon",
  // Each engine has its own names for the parts of a control.
  "css.selectors.-moz-progress-bar",
  "css.selectors.-moz-range-thumb",
  "css.selectors.-webkit-inner-spin-button",
  "css.selectors.-webkit-progress-bar",
  "css.selectors.-webkit-progress-value",
  "css.selectors.-webkit-slider-thumb",
  // These mean something only with a mouse, or only on a phone.
  "api.Element.wheel_event",
  "api.HTMLElement.autocapitalize",
  "css.properties.cursor",
  "css.properties.resize",
  "html.elements.meta.name.viewport",
  "html.global_attributes.autocapitalize",
  "html.global_attributes.autocorrect",
];
/** The same, for one file alone, whose comment says what happens without the feature. */
const HARMLESS_IN = { "static/js/ui/focus.js": ["css.selectors.open"] };

function isHarmless(feature, file) {
  return [...HARMLESS, ...(HARMLESS_IN[file] ?? [])].some((harmless) => `${feature}.`.startsWith(`${harmless}.`));
}

const files = process.argv
  .slice(2)
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => resolve(folder, name)));
const endingIn = (extension) => files.filter((file) => file.endsWith(extension));
const read = (file, usesIn) => usesIn(readFileSync(file, "utf8")).map((use) => ({ file, ...use }));
const uses = [
  ...endingIn(".css").flatMap((file) => read(file, usesInCss)),
  ...endingIn(".html").flatMap((file) => read(file, usesInHtml)),
  ...usesInJs(endingIn(".js")),
];

const faults = new Set();
for (const { file, line, feature } of uses) {
  const path = relative(".", file);
  const browsers = isHarmless(feature, path) ? [] : browsersWithout(feature);
  if (browsers.length) faults.add(`${path}:${line}: ${feature} is not in ${browsers.join(", ")}`);
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.size ? 1 : 0;
