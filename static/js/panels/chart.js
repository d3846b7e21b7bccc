// The chart shows the populations of the latest ticks, and their values under the pointer.

import { swatch } from "../board/sprites.js";
import { throttled } from "../core/throttle.js";
import { byId, formatCount, make, toggle } from "../ui/dom.js";
import { onThemeChange } from "../ui/theme.js";
import { Plot, valueOf } from "./plot.js";
import { formatStat, seriesOf } from "./series.js";

/** @import { Board } from "../board/board.js" */
/** @import { World } from "../core/world.js" */
/** @import { Point } from "./plot.js" */
/** @import { Series } from "./series.js" */

const MOST_POINTS = 400;
/** The lines move slowly, so this is often enough at any frame rate. */
const REDRAW_MS = 100;

/**
 * A Chart collects the points that a Plot draws. It takes them from frames, and asks the server only after a jump in
 * time.
 */
export class Chart {
  /** @type {Point[]} */
  #points = [];
  /** @type {number | undefined} The pointer's x. */
  #pointer;
  /** Which history the points are of. */
  #historyKey = "";
  #canvas = byId("chart", HTMLCanvasElement);
  #isLogarithmic = false;
  #world;
  #board;
  #refill = throttled(() => this.#fetch().catch(() => {}), 300);
  redraw = throttled(async () => this.#draw(), REDRAW_MS);

  /**
   * @param {World} world
   * @param {Board} board
   */
  constructor(world, board) {
    this.#world = world;
    this.#board = board;
    world.on("era", () => ([this.#points, this.#historyKey] = [[], ""]));
    world.on("online", (online) => online || (this.#historyKey = ""));
    world.on("frame", ({ tick, counts }) => this.#add(tick, /** @type {number[]} */ (counts)));
    onThemeChange(this.redraw);
    const logarithmic = byId("logarithmic", HTMLButtonElement);
    logarithmic.onclick = () => {
      this.#isLogarithmic = toggle(logarithmic);
      this.#draw();
    };
    new ResizeObserver(this.redraw).observe(this.#canvas);
    this.#canvas.onpointermove =
      this.#canvas.onpointerdown =
      this.#canvas.onpointerleave =
        (event) => {
          const hasLeft = event.type === "pointerleave" && event.pointerType !== "touch";
          this.#pointer = hasLeft ? undefined : event.clientX - this.#canvas.getBoundingClientRect().left;
          this.#draw();
        };
  }

  /**
   * Frames bring the new points. Those that they skip are fetched, unless the world is running past them anyway.
   * @param {number} tick
   * @param {(number | null)[]} counts
   */
  #add(tick, counts) {
    const { stats = [], journeys, running, leap = 1 } = this.#world.heading ?? {};
    const [historyKey, last] = [`${journeys?.count} ${stats}`, this.#points.at(-1)?.tick ?? tick];
    if (historyKey !== this.#historyKey || tick < last || (tick > last + leap && !running)) void this.#refill();
    this.#historyKey = historyKey;
    this.#points = this.#points.filter((point) => point.tick < tick).slice(1 - MOST_POINTS);
    this.#points.push({ tick, counts: Object.fromEntries(stats.map((stat, place) => [stat, counts[place]])) });
    void this.redraw();
  }

  async #fetch() {
    const { status, isEndless } = this.#world;
    // The plane has a row for each leap, and earlier leaps may have been of any length.
    const since = isEndless ? 0 : Math.max(0, (status?.tick ?? 0) - MOST_POINTS + 1);
    /** @type {string} */
    const text = await this.#world.get(`stats?since=${since}`);
    const [names, ...rows] = text
      .trim()
      .split("\n")
      .map((line) => line.split(","));
    const now = this.#points.at(-1);
    if (!now) return;
    const pointOf = (/** @type {string[]} */ row) => {
      const counts = Object.fromEntries(names.map((stat, place) => [stat, row[place] ? Number(row[place]) : null]));
      // A table leaves out the parts of its total for as long as only the first of them has been seen.
      counts[this.#world.heading?.description.legend[0]?.stats[0] ?? ""] ??= counts[names[1]];
      return { tick: Number(counts.tick), counts };
    };
    const fetched = rows
      .slice(-MOST_POINTS)
      .map(pointOf)
      .filter((point) => point.tick < now.tick);
    const end = fetched.at(-1)?.tick ?? -1;
    this.#points = [...fetched, ...this.#points.filter((point) => point.tick > end)].slice(-MOST_POINTS);
    void this.redraw();
  }

  #draw() {
    const [canvas, points] = [this.#canvas, this.#points];
    if (!canvas.clientWidth || !points.length) return;
    const things = this.#shownSeries();
    const scaled = things.filter((thing) => thing.name === this.#board.highlighted);
    const plot = new Plot(canvas, points, scaled.length ? scaled : things, this.#isLogarithmic);
    plot.drawAxes();
    for (const thing of things) plot.drawLine(thing, scaled.length > 0 && !scaled.includes(thing));
    this.#showValues(plot, things);
  }

  /** @returns {Series[]} A measure is shown alone, since it shares no scale: if it is chosen, or nothing is counted. */
  #shownSeries() {
    const series = seriesOf(this.#world);
    const measures = series.filter(({ isMeasure }) => isMeasure);
    const counts = series.filter(({ isMeasure }) => !isMeasure);
    const chosen = measures.find(({ name }) => name === this.#board.highlighted);
    if (chosen) return [chosen];
    const seen = counts.filter((thing) => this.#points.some((point) => valueOf(thing, point)));
    return seen.length ? seen : measures.slice(0, 1);
  }

  /**
   * @param {Plot} plot
   * @param {Series[]} things
   */
  #showValues(plot, things) {
    const [readout, x] = [byId("readout", HTMLElement), this.#pointer];
    readout.hidden = x === undefined;
    if (x === undefined) return;
    const gap = (/** @type {Point} */ point) => Math.abs(plot.xOf(point.tick) - x);
    const point = this.#points.reduce((nearest, other) => (gap(other) < gap(nearest) ? other : nearest));
    plot.drawCursor(point.tick);
    const row = (/** @type {Series} */ thing) =>
      make(
        "p",
        {},
        swatch(thing),
        make("span", {}, thing.isMeasure ? thing.stats[0] : thing.name),
        formatStat(valueOf(thing, point)),
      );
    readout.replaceChildren(make("p", { className: "muted" }, `Tick ${formatCount(point.tick)}`), ...things.map(row));
    readout.classList.toggle("left", x > this.#canvas.clientWidth / 2);
  }
}
