// A series is a row of the populations list and a line of the chart: a legend entry, or another stat of a user's model.

import { formatCount } from "../ui/dom.js";

/** @import { LegendEntry } from "../core/server-types.js" */
/** @import { World } from "../core/world.js" */

/** @typedef {LegendEntry & {isMeasure?: boolean}} Series A measure is a stat that counts nothing on the board. */

const MEASURE_TINT = { dark: "#7cc4ff", light: "#0b63b6" };
const formatFraction = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }).format;

/**
 * Lists the legend's entries, and then the measures.
 * @param {World} world
 * @returns {Series[]}
 */
export function seriesOf({ heading, hasOwnModel }) {
  const legend = heading?.description.legend ?? [];
  const counted = new Set(legend.flatMap((thing) => thing.stats));
  const others = heading && hasOwnModel ? heading.stats.filter((stat) => !counted.has(stat)) : [];
  return [...legend, ...others.map(measureOf)];
}

/**
 * @param {string} stat
 * @returns {Series} Its name is no legend entry's, even where a state is called as the stat is.
 */
function measureOf(stat) {
  const looks = { icon: /** @type {const} */ ("none"), tint: MEASURE_TINT, glyph: "" };
  return {
    ...looks,
    name: `=${stat}`,
    stats: [stat],
    expected: true,
    value: null,
    is_fleeting: false,
    isMeasure: true,
  };
}

/**
 * Tells whether a series is a competing species. Those have stats such as "Ant.alive".
 * @param {Series} thing
 * @returns {boolean}
 */
export function isScored({ name, value, stats }) {
  return value === null && stats[0].startsWith(`${name}.`);
}

/**
 * Gives what a series is called in a list.
 * @param {Series} thing
 * @returns {string}
 */
export function labelOf(thing) {
  // A state's stat has its layer's name in front. That of a rule file's state is only numbered, if it has one.
  const [stat = thing.name] = thing.stats;
  const isNamed = isScored(thing) || stat.endsWith(`.${thing.name}`) || (/^state_\d$/.test(stat) && thing.value);
  return isNamed ? thing.name : stat;
}

/**
 * Writes a stat's value: a whole or large one in full, a fraction with three digits, and a missing one as a dash.
 * @param {number | null} value
 * @returns {string}
 */
export function formatStat(value) {
  if (value === null || Number.isNaN(value)) return "–";
  if (value && (Math.abs(value) >= 1e12 || Math.abs(value) < 1e-4)) return value.toExponential(2);
  return Math.abs(value) >= 100 ? formatCount(Math.round(value)) : formatFraction(value || 0);
}
