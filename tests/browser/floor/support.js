// The floor: the oldest browsers that the page takes. What they have is looked up in MDN's compatibility data.

import { createRequire } from "node:module";

export const data = createRequire(import.meta.url)("@mdn/browser-compat-data");

const FLOOR = { chrome: "109", chrome_android: "109", firefox: "115", safari: "16.4", safari_ios: "16.4" };

/** The entry of a feature such as "api.Element.checkVisibility", if the data has one. */
export function entryOf(feature) {
  return feature.split(".").reduce((entry, key) => (entry && Object.hasOwn(entry, key) ? entry[key] : undefined), data);
}

/** The browsers of the floor that lack a feature, as in "Safari 16.4". None lacks what the data does not list. */
export function browsersWithout(feature) {
  const support = entryOf(feature)?.__compat?.support ?? {};
  return Object.entries(FLOOR)
    .filter(([browser, version]) => support[browser] && ![support[browser]].flat().some((one) => covers(one, version)))
    .map(([browser, version]) => `${data.browsers[browser].name} ${version}`);
}

/** Whether a statement of support holds for a version, under the standard name and with no flag. */
function covers({ version_added, version_removed, flags, prefix, alternative_name }, version) {
  if (flags || prefix || alternative_name) return false;
  return hasReached(version, version_added) && !hasReached(version, version_removed);
}

/** A release is as in "16.4" or "≤37". The data has `false` or "preview" where there is none. */
function hasReached(version, release) {
  const number = /[\d.]+/.exec(release || "")?.[0];
  return Boolean(number) && version.localeCompare(number, "en", { numeric: true }) >= 0;
}
