// This file finds the agent that a click was meant for. An agent may be a few pixels wide, and moves on while the click
// is sent.

/** @import { Board } from "../board/board.js" */
/** @import { Agent, Events } from "../core/server-types.js" */
/** @import { Cell } from "../core/types.js" */
/** @import { World } from "../core/world.js" */

/** How far a click may miss, in CSS pixels. */
const REACH_PX = { mouse: 12, finger: 22 };
/** In a running world it may miss by this many cells more, since a hand follows the picture late. */
const LAG_CELLS = 1.5;
/** Events are asked for no further back, since a large herd has thousands in each tick. */
const MOST_TICKS = 40;

/**
 * Finds the agent that was nearest to a click in the picture that the user saw.
 * @param {World} world
 * @param {Board} board
 * @param {Cell} clicked
 * @returns {Promise<{cell: Cell, agent?: Agent}>} The clicked cell alone, if no creature is near.
 */
export async function findClicked(world, board, clicked) {
  const [figure, shownTick] = [nearestFigure(world, board, clicked), world.status?.tick ?? 0];
  const cell = figure?.cell ?? clicked;
  const { tick, body } = await world.getWithTick(`cells/${cell.join("/")}`);
  if (!figure || tick <= shownTick) return { cell, agent: body.agent ?? undefined };
  // The world goes on during this request too, about as far as during the last.
  const ticks = Math.min(3 * (tick - shownTick) + 2, MOST_TICKS);
  /** @type {Events} */
  const { events } = await world.get(`events?ticks=${ticks}`);
  const there = events.filter(({ species, x, y }) => species === figure.species && x === cell[0] && y === cell[1]);
  // An event has the place that the creature has reached by then.
  const living = there.filter((event) => event.kind !== "death" || event.tick > shownTick);
  const agent = least(living, (event) => Math.abs(event.tick - shownTick));
  return { cell, agent: agent ?? body.agent ?? undefined };
}

/**
 * The nearest creature in the picture, within reach. While a species is highlighted, only that one counts.
 * @param {World} world
 * @param {Board} board
 * @param {Cell} clicked
 * @returns {{cell: Cell, species: string} | undefined}
 */
function nearestFigure({ tileCache, heading }, { camera, highlighted }, clicked) {
  const reachPx = matchMedia("(pointer: coarse)").matches ? REACH_PX.finger : REACH_PX.mouse;
  const reach = (reachPx * devicePixelRatio) / camera.scale + (heading?.running ? LAG_CELLS : 0);
  const distance = (/** @type {Cell} */ [x, y]) => Math.hypot(x - clicked[0], y - clicked[1]);
  const lit = heading?.description.legend.find(({ name }) => name === highlighted);
  const near = [];
  // A tile of a coarser level has only the blocks that creatures are in.
  for (const { x, y, figures } of tileCache.inView(camera.view).filter(({ level }) => level === 0)) {
    for (const [place, kind] of figures.kinds.entries()) {
      /** @type {Cell} */
      const cell = [x + figures.xs[place], y + figures.ys[place]];
      const species = heading?.description.legend[figures.styles[kind][0]].name ?? "";
      if (distance(cell) <= reach && (!lit || species === lit.name)) near.push({ cell, species });
    }
  }
  return least(near, ({ cell }) => distance(cell));
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} measure
 * @returns {T | undefined}
 */
function least(items, measure) {
  return [...items].sort((one, other) => measure(one) - measure(other))[0];
}
