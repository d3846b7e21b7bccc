// The debug log lists the events of each tick, such as moves, meals and births.

import { groupBy } from "../core/group-by.js";
import { throttled } from "../core/throttle.js";
import { byId, formatCount, make } from "../ui/dom.js";
import { messageOf } from "../ui/messages.js";

/** @import { AgentEvent } from "../core/types.js" */
/** @import { World } from "../core/world.js" */
/** @typedef {{tick: number, events: AgentEvent[]}} Listing All that happened in one tick, which may be nothing. */

const GAP_MS = 400;
/** A list of more would make the page slow. REST has them all. */
const MOST_LINES = 3000;
const MOST_TICKS_ASKED = 10;
const MOST_TICKS_KEPT = 200;

/**
 * Connects the Debug switch and its log. Events are fetched only while it is on, since the server must replay ticks to
 * find them.
 * @param {World} world
 */
export function setUpDebug(world) {
  const [toggle, kinds] = [byId("debug", HTMLInputElement), byId("debug-kind", HTMLSelectElement)];
  const [log, status] = [byId("log", HTMLElement), byId("log-status", HTMLElement)];
  /** @type {Listing[]} Latest first. Ticks that passed too fast are missing. */
  let listings = [];
  let journeys = 0;

  async function fetchEvents() {
    const [shownTick, listedTick] = [world.status?.tick ?? 0, listings[0]?.tick];
    if (!toggle.checked || !world.heading || shownTick <= listedTick) return;
    const missing = world.heading.running ? Infinity : shownTick - (listedTick ?? shownTick - 1);
    const count = Math.min(missing, MOST_TICKS_ASKED);
    const journeysBefore = journeys;
    const { tick, body } = await world.getWithTick(`events?ticks=${count}`);
    if (journeys !== journeysBefore) return;
    const byTick = groupBy(/** @type {AgentEvent[]} */ (body.events), (event) => event.tick);
    const fresh = Array.from({ length: count }, (_, age) => ({
      tick: tick - age,
      events: byTick.get(tick - age) ?? [],
    }));
    listings = [...fresh, ...listings.filter((listing) => listing.tick <= tick - count)].slice(0, MOST_TICKS_KEPT);
    show();
  }

  function show() {
    const parts = [];
    let room = MOST_LINES;
    for (const [place, { tick, events }] of listings.entries()) {
      const later = listings[place - 1]?.tick ?? tick + 1;
      if (later > tick + 1) parts.push(gapMark(tick + 1, later - 1));
      const lines = events.filter(({ kind }) => !kinds.value || kind === kinds.value).map(lineOf);
      if (lines.length)
        parts.push(make("h3", {}, `Tick ${formatCount(tick)}`), make("p", {}, lines.slice(-room).join("\n")));
      room -= lines.length;
      if (room <= 0) break;
    }
    log.replaceChildren(...parts);
    if (room <= 0) status.textContent = `These are the latest ${formatCount(MOST_LINES)}.`;
    else status.textContent = parts.length ? "" : "Nothing has happened yet.";
  }

  const refresh = throttled(() => fetchEvents().catch((why) => void (status.textContent = messageOf(why))), GAP_MS);

  /** @param {number} tick */
  function forgetFrom(tick) {
    listings = listings.filter((listing) => listing.tick < tick);
    show();
  }

  world.on("era", () => forgetFrom(-Infinity));
  // A server that has crashed may come back at an earlier tick.
  world.on("online", (online) => online && forgetFrom((world.status?.tick ?? 0) + 1));
  world.on("frame", ({ tick }) => {
    const count = world.heading?.journeys.count ?? 0;
    // After a seek or an undo, the later ticks may go otherwise.
    if (count !== journeys) forgetFrom(tick + 1);
    journeys = count;
    if (toggle.checked) void refresh();
  });
  kinds.onchange = show;
  toggle.onchange = () => {
    forgetFrom(-Infinity);
    byId("debug-output", HTMLElement).hidden = !toggle.checked;
    if (toggle.checked) byId("debugging", HTMLElement).scrollIntoView({ block: "nearest" });
    void refresh();
  };
}

/**
 * @param {AgentEvent} event
 * @returns {string}
 */
function lineOf({ species, id, x, y, what }) {
  return `${species} #${id} (${x}, ${y}) ${what}`;
}

/**
 * @param {number} first
 * @param {number} last
 * @returns {HTMLElement}
 */
function gapMark(first, last) {
  const ticks =
    first === last ? `Tick ${formatCount(first)} is` : `Ticks ${formatCount(first)} to ${formatCount(last)} are`;
  return make("p", { className: "gap muted" }, `${ticks} not listed. Step, or play more slowly, to see all.`);
}
