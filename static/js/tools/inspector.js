// The inspect tool shows a cell or an agent in the Inspect tab.

import { drawOutline, drawRing } from "../board/marks.js";
import { swatch } from "../board/sprites.js";
import { throttled } from "../core/throttle.js";
import { fitStandings, openSheet, showTab } from "../panels/tabs.js";
import { byId, formatCount, make, setText } from "../ui/dom.js";
import { messageOf } from "../ui/messages.js";
import { RowList } from "../ui/rows.js";
import { findClicked } from "./picking.js";

/** @import { Board } from "../board/board.js" */
/** @import { Agent, InspectedCell } from "../core/server-types.js" */
/** @import { AgentEvent, Cell } from "../core/types.js" */
/** @import { World } from "../core/world.js" */
/** @import { Toolbar } from "./toolbar.js" */

/** @typedef {{cell: Cell, agent?: Agent, isGone?: boolean}} Subject */

const GAP_MS = 250;
const LISTED_ACTIONS = 6;
const RECALLED_TICKS = 30;

/** An Inspector shows the cell that was clicked, or follows the agent on it and lists what that does. */
export class Inspector {
  /** @type {Subject | undefined} */
  #subject;
  #world;
  #board;
  #others = new RowList(byId("others", HTMLElement), (action) => action());
  #refresh = throttled(() => this.#fetch().catch((why) => this.#showError(why)), GAP_MS);

  /**
   * @param {World} world
   * @param {Board} board
   * @param {Toolbar} toolbar
   */
  constructor(world, board, toolbar) {
    this.#world = world;
    this.#board = board;
    toolbar.tools.inspect = {
      pans: true,
      start: (cell) => this.#pick(cell).catch((why) => this.#showError(why)),
      ghost: (context, cell) => drawOutline(context, board.camera, cell, cell),
    };
    board.overlays.push((context) => this.#mark(context));
    world.on("era", () => this.#take(undefined));
    world.on("frame", ({ followed }) => this.#track(followed ?? []));
    byId("let-go", HTMLButtonElement).onclick = () => this.#take(undefined);
  }

  /** @param {Cell} cell */
  async #pick(cell) {
    if (!this.#board.camera.isInWorld(cell)) return this.#take(undefined);
    this.#take(await findClicked(this.#world, this.#board, cell));
    showTab("inspect");
    openSheet(true);
  }

  /** @param {Subject | undefined} subject */
  #take(subject) {
    this.#subject = subject;
    byId("subject", HTMLElement).hidden = true;
    fitStandings();
    byId("inspect-error", HTMLElement).textContent = "";
    this.#world.say("follow", subject?.agent?.id ?? null);
    this.#board.redraw();
    if (subject) void this.#refresh();
  }

  /** @param {import("../core/types.js").Marker[]} followed The frame has the place, so the ring keeps up with the picture. */
  #track(followed) {
    const subject = this.#subject;
    if (!subject) return;
    this.#world.say("follow", subject.agent?.id ?? null);
    const [, x, y] = followed.find(([id]) => id === subject.agent?.id) ?? [];
    if (x !== undefined && y !== undefined && String([x, y]) !== String(subject.cell)) {
      subject.cell = [x, y];
      if (!this.#board.camera.isFitted) this.#board.move((camera) => camera.reveal(subject.cell));
    }
    // An agent that is gone stays on show, unless a seek brings it back.
    if (!subject.isGone || x !== undefined) void this.#refresh();
  }

  async #fetch() {
    const subject = this.#subject;
    if (!subject) return;
    const route = subject.agent
      ? `events?ticks=${RECALLED_TICKS}&agent=${subject.agent.id}`
      : `cells/${subject.cell.join("/")}`;
    const answer = await this.#world.get(route);
    const place = subject.agent ? await this.#cellUnder(answer.agent) : answer;
    if (subject !== this.#subject) return;
    // After an undo, another creature may be born under the same id.
    if (answer.agent && subject.agent && answer.agent.species !== subject.agent.species) return this.#take(undefined);
    byId("inspect-error", HTMLElement).textContent = "";
    subject.isGone = Boolean(subject.agent && !answer.agent);
    /** @type {AgentEvent[]} */
    const events = answer.events ?? [];
    const actions = events.filter(({ kind }) => kind !== "answer");
    showCode("fields", Object.entries(answer.fields ?? {}));
    showCode("last-answers", lastAnswers(events));
    this.#showOthers(place, subject.agent);
    if (subject.agent) this.#showAgent(subject.agent, answer.agent, actions, place?.layers);
    else this.#showCell(answer);
  }

  /**
   * @param {Agent | null} agent
   * @returns {Promise<InspectedCell | undefined>} Only a user's model has more to say about it.
   */
  async #cellUnder(agent) {
    return agent && this.#world.hasOwnModel ? this.#world.get(`cells/${agent.x}/${agent.y}`) : undefined;
  }

  /**
   * Lists the agents on a cell of a user's model with their fields, each with a button that follows it.
   * @param {InspectedCell | undefined} cell
   * @param {Agent} [followed] It is left out.
   */
  #showOthers(cell, followed) {
    const others = (cell?.agents ?? []).filter(({ id }) => this.#world.hasOwnModel && id !== followed?.id);
    const rowOf = (/** @type {InspectedCell["agents"][number]} */ agent) => ({
      key: agent.id,
      title: `${agent.species} #${agent.id}`,
      details: Object.entries(agent.fields ?? {})
        .map((pair) => pair.join(" "))
        .join(" · "),
      actions: { Follow: () => this.#take({ cell: [agent.x, agent.y], agent }) },
    });
    this.#others.show(others.map(rowOf));
    setText(byId("more-agents", HTMLElement), cell?.left_out ? `And ${formatCount(cell.left_out)} more.` : "");
  }

  /** @param {InspectedCell} cell */
  #showCell({ x, y, value, layers }) {
    const thing = this.#world.heading?.description.legend.find((thing) => thing.value === value);
    if (this.#world.hasOwnModel)
      this.#show(thing?.name, thing?.name ?? "cell", [...Object.entries({ x, y }), ...Object.entries(layers)], []);
    else this.#show(thing?.name, thing?.name ?? (value ? "aging" : "empty"), Object.entries({ x, y, value }), []);
  }

  /**
   * @param {Agent} known
   * @param {Agent | null} now
   * @param {AgentEvent[]} actions
   * @param {InspectedCell["layers"]} layers Those of its cell.
   */
  #showAgent({ id, species }, now, actions, layers = {}) {
    const unlisted = ["id", "species", "color", ...(this.#world.hasOwnModel ? ["glyph", "facing"] : [])];
    const facts = Object.entries(now ?? {}).filter(([name]) => !unlisted.includes(name));
    this.#show(species, `${species} #${id}${now ? "" : " is gone"}`, [...facts, ...Object.entries(layers)], actions);
  }

  /**
   * @param {string | undefined} name In the legend.
   * @param {string} title
   * @param {[name: string, value: unknown][]} facts
   * @param {AgentEvent[]} actions
   */
  #show(name, title, facts, actions) {
    const thing = this.#world.heading?.description.legend.find((thing) => thing.name === name);
    byId("subject-swatch", HTMLElement).replaceChildren(...(thing ? [swatch(thing)] : []));
    setText(byId("subject-title", HTMLElement), title);
    const fact = (/** @type {[string, unknown]} */ [name, value]) =>
      make("div", {}, make("dt", {}, name.replaceAll("_", " ")), make("dd", {}, inWords(value)));
    byId("facts", HTMLElement).replaceChildren(...facts.map(fact));
    const row = (/** @type {AgentEvent} */ { tick, what }) =>
      make("li", {}, make("span", { className: "muted" }, formatCount(tick)), what);
    // Of an action that is repeated, only the latest is listed.
    const told = actions.filter((event, place) => event.what !== actions[place + 1]?.what);
    byId("deeds", HTMLElement).replaceChildren(...told.slice(-LISTED_ACTIONS).reverse().map(row));
    const card = byId("subject", HTMLElement);
    const isNew = card.hidden;
    card.hidden = false;
    fitStandings();
    if (isNew) card.scrollIntoView({ block: "nearest" });
    this.#board.redraw();
  }

  /** @param {unknown} why */
  #showError(why) {
    byId("inspect-error", HTMLElement).textContent = messageOf(why);
  }

  /** @param {CanvasRenderingContext2D} context */
  #mark(context) {
    const { cell, agent, isGone } = this.#subject ?? {};
    if (!cell || isGone) return;
    if (agent) drawRing(context, this.#board.camera, cell);
    else drawOutline(context, this.#board.camera, cell, cell);
  }
}

/**
 * @param {unknown} value
 * @returns {string}
 */
function inWords(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return String(
    typeof value === "number" ? Number(Math.abs(value) < 0.1 ? value.toPrecision(2) : value.toFixed(2)) : value,
  );
}

/**
 * The latest answer of each method, such as `eat() = true`.
 * @param {AgentEvent[]} events
 * @returns {[string, string][]}
 */
function lastAnswers(events) {
  const answers = events.filter(({ kind }) => kind === "answer").map(({ what }) => what);
  const latest = new Map(answers.map((what) => [what.split("(")[0], what]));
  const split = (/** @type {string} */ what, at = what.lastIndexOf(" = ")) =>
    /** @type {[string, string]} */ ([what.slice(0, at), what.slice(at + 3)]);
  return [...latest.values()].sort().map((what) => split(what));
}

/**
 * @param {string} id
 * @param {[name: string, value: string][]} pairs
 */
function showCode(id, pairs) {
  byId(id, HTMLElement).replaceChildren(
    ...pairs.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)]),
  );
}
