// The Debug switch: lists all that happens. While it is off, nothing is asked for.

import { byId, formatCount, make } from "./dom.js";
import { messageOf } from "./messages.js";
import { poller } from "./poller.js";

/** @import { Deed } from "./types.js" */
/** @import { World } from "./world.js" */

const GAP_MS = 400;
/** A list of more would make the page slow. REST has them all. */
const MOST_LINES = 3000;
const MOST_TICKS = 10;

/** @param {World} world */
export function setUpDebug(world) {
  const [toggle, kinds] = [byId("debug", HTMLInputElement), byId("debug-kind", HTMLSelectElement)];
  const [log, status] = [byId("log", HTMLElement), byId("log-status", HTMLElement)];
  /** @type {Deed[]} */
  let deeds = [];
  /** The last tick that was asked for. */
  let asked = NaN;

  async function fetchDeeds() {
    const tick = world.status?.tick ?? 0;
    if (!toggle.checked || tick === asked) return;
    const ticks = tick > asked ? Math.min(tick - asked + 1, MOST_TICKS) : 1;
    asked = tick;
    /** @type {{events: Deed[]}} */
    const { events } = await world.get(`events?ticks=${ticks}`);
    const from = events[0]?.tick ?? tick;
    deeds = [...deeds.filter((deed) => deed.tick < from).slice(-10 * MOST_LINES), ...events];
    show();
  }

  function show() {
    const chosen = deeds.filter((deed) => !kinds.value || deed.kind === kinds.value);
    const shown = chosen.slice(-MOST_LINES);
    const ticks = [...Map.groupBy(shown, (deed) => deed.tick)].reverse();
    const line = (/** @type {Deed} */ { species, id, x, y, what }) => `${species} #${id} (${x}, ${y}) ${what}`;
    log.replaceChildren(
      ...ticks.flatMap(([tick, some]) => [
        make("h3", {}, `Tick ${formatCount(tick)}`),
        make("p", {}, some.map(line).join("\n")),
      ]),
    );
    const isCut = shown.length < chosen.length;
    status.textContent = isCut
      ? `These are the latest ${formatCount(MOST_LINES)}.`
      : shown.length
        ? ""
        : "Nothing has happened yet.";
  }

  const refresh = poller(() => fetchDeeds().catch((why) => void (status.textContent = messageOf(why))), GAP_MS);
  function start() {
    [deeds, asked] = [[], NaN];
    log.replaceChildren();
    byId("debug-output", HTMLElement).hidden = !toggle.checked;
  }
  world.on("frame", () => toggle.checked && refresh());
  world.on("switch", start);
  kinds.onchange = show;
  toggle.onchange = () => {
    start();
    void refresh();
  };
}
