// This file shows a tournament's standings in the Lab.

import { make } from "../ui/dom.js";
import { formatEstimate } from "./means.js";

/** @import { LeftOut, Standing, Standings } from "../core/server-types.js" */

const COLUMNS = ["Rank", "Species", "Score", "Wins", "Alive", "Kills", "Food", "Killed most"];

/**
 * Gives the range of ranks that a species may have, as in "2–4". It is empty if the games leave no doubt.
 * @param {Standing} standing
 */
export function rankRange({ best_rank, worst_rank }) {
  return best_rank < worst_rank ? `${best_rank}–${worst_rank}` : "";
}

/**
 * Makes the table of standings, with a row for each species and for each who was left out.
 * @param {Standings} standings
 * @returns {HTMLElement}
 */
export function standingsTable({ ranking, left_out = [] }) {
  const head = make("thead", {}, make("tr", {}, ...COLUMNS.map((name) => make("th", {}, name))));
  const note = "Means of a game, with 95% intervals. In brackets: ranks that these games cannot tell apart.";
  const table = make(
    "table",
    {},
    make("caption", { className: "muted" }, note),
    head,
    make("tbody", {}, ...ranking.map(row), ...left_out.map(leftOutRow)),
  );
  return make("div", { className: "ranking", tabIndex: 0, role: "group", "aria-label": "Standings" }, table);
}

/** @param {LeftOut} leftOut */
function leftOutRow({ species, why }) {
  const reason = make("td", { colSpan: COLUMNS.length - 2, className: "reason" }, why);
  return make("tr", {}, make("td", {}, "–"), make("td", {}, species), reason);
}

/** @param {Standing} standing */
function row(standing) {
  const { rank, species, score, wins, alive, kills, food, killed } = standing;
  const victims = Object.entries(killed).sort((one, other) => other[1] - one[1]);
  const prey = victims.map(([victim, count]) => `${victim} ${count.toFixed(1)}`);
  const doubt = rankRange(standing) && make("small", { className: "muted" }, ` (${rankRange(standing)})`);
  const numbers = [formatEstimate(score), `${wins}`, ...[alive, kills, food].map((mean) => mean.toFixed(1))];
  const cells = [species, ...numbers].map((words) => make("td", {}, words));
  return make(
    "tr",
    {},
    make("td", {}, `${rank}`, doubt),
    ...cells,
    make("td", { title: prey.join(", ") }, prey[0] ?? ""),
  );
}
