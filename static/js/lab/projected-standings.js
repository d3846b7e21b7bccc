// This file shows a tournament's standings on the projector, in place of the populations.

import { byId, formatCount, make, setText } from "../ui/dom.js";
import { setUpPager } from "../ui/pager.js";
import { rankRange } from "./standings.js";

/** @import { ShownStandings, Standing } from "../core/server-types.js" */
/** @import { World } from "../core/world.js" */

const REFRESH_MS = 1000;
/** This many are shown in two columns. */
const MANY_PLACES = 11;

/**
 * Polls for the world's standings while the projector's view is on, and lists them.
 * @param {World} world
 */
export function setUpProjectedStandings(world) {
  const places = byId("podium-places", HTMLElement);
  const repaginate = setUpPager(places, byId("podium-page", HTMLElement));

  async function refresh() {
    if (!document.body.classList.contains("present") || !world.heading) return;
    /** @type {ShownStandings | null} */
    const shown = world.heading.description.takes_scripts ? await world.get("standings") : null;
    byId("podium", HTMLElement).hidden = !shown;
    if (!shown) return;
    const games = shown.done < shown.total ? `${shown.done} of ${formatCount(shown.total)}` : formatCount(shown.total);
    setText(byId("podium-title", HTMLElement), `Tournament · mean score in ${games} games`);
    places.replaceChildren(...(shown.ranking ?? []).map(place));
    places.classList.toggle("crowded", places.children.length >= MANY_PLACES);
    repaginate();
  }
  setInterval(() => refresh().catch(() => {}), REFRESH_MS);
}

/** @param {Standing} standing */
function place(standing) {
  const rank = make("span", { className: "muted" }, rankRange(standing) || `${standing.rank}`);
  return make("li", {}, rank, make("span", {}, standing.species), make("b", {}, standing.score.mean.toFixed(1)));
}
