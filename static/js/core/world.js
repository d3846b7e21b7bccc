// This file holds the page's state, on which nearly every other part depends.

import { player, role } from "../sharing/access.js";
import { sleep } from "../ui/dom.js";
import { messageOf, toast } from "../ui/messages.js";
import { bodyOf, isProblem, request, send, worldUrl } from "./api.js";
import { WorldSocket } from "./socket.js";
import { HERE, recall, remember } from "./storage.js";
import { TILE_SIDE, TileCache } from "./tile-cache.js";

/** @import { Curve, Profile } from "./server-types.js" */
/** @import { Heading, Loss, News, Setting, Status, Summary, Value, View } from "./types.js" */

/**
 * @typedef {object} Events
 * @property {string} switch The world that was shown is left, for another or for none.
 * @property {undefined} era What is known of past ticks and of agents' ids is void: after a switch, a restart or a load.
 * @property {undefined} deleted
 * @property {Heading} heading
 * @property {Status} frame
 * @property {Profile[]} people
 * @property {Loss} loss A future was cut, or this page removed a species.
 * @property {boolean} online
 * @property {undefined} refused The socket did not even open.
 */

const NOT_SHOWN = "No world is open now, so nothing was changed.";
const SHARED_WORLD = `shared world ${HERE}`;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;

/**
 * A World is the page's side of the world that it shows. It keeps what the server has said, emits an event when that
 * changes, and sends commands. Other parts listen to it, and so need not know each other.
 */
export class World {
  name = "";
  /** @type {Heading | undefined} There is none until the first frame, and none once the world is gone. */
  heading;
  /** @type {Status | undefined} */
  status;
  /** @type {Curve | undefined} */
  curve;
  tileCache = new TileCache();
  /** Whether the world is rewound, so that playing or editing would cut something off. */
  hasFuture = false;
  /** Whether that future holds edits. */
  hasEditsAhead = false;
  /** @type {() => Promise<boolean>} Asked before a cut that the trash would not keep. It may switch to another world. */
  mayCut = async () => true;
  #events = new EventTarget();
  /** @type {WorldSocket | undefined} */
  #socket;
  #retryMs = FIRST_RETRY_MS;
  #online = false;
  /** @type {number | undefined} The server's count of cuts, as far as they are known. Those before a visit are no news. */
  #cuts;
  /** @type {Map<string, string>} What this socket was last told, by subject. */
  #said = new Map();
  /** How many eras there have been, so that an answer about an earlier one can be told. */
  #eras = 0;
  /** Parameters are set one after another, since requests can overtake each other. */
  #lastSetting = Promise.resolve();
  /** Ends the wait for a first frame. */
  #onSettled = () => {};
  #isPublic;

  /** @param {boolean} isPublic Whether it is watched as the public does, with no key. */
  constructor(isPublic = false) {
    this.#isPublic = isPublic;
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {(detail: Events[Name]) => void} listener
   */
  on(name, listener) {
    this.#events.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail));
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {Events[Name]} detail
   */
  #emit(name, detail) {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }

  /**
   * @param {string} name
   * @returns {Promise<void>} Ends when the world is shown, or when it will not be.
   */
  open(name) {
    if (name !== this.name) this.close(name);
    this.#disconnect();
    const listener = { onFrame: this.#show.bind(this), onClose: this.#onClose.bind(this) };
    this.#socket = new WorldSocket(name, listener, this.#isPublic);
    return new Promise((resolve) => (this.#onSettled = resolve));
  }

  /**
   * Leaves the world that is shown. Nothing can be changed until one is shown again.
   * @param {string} name The one that the page waits for.
   */
  close(name) {
    this.#disconnect();
    [this.name, this.heading, this.hasFuture, this.hasEditsAhead] = [name, undefined, false, false];
    this.#cuts = undefined;
    this.#emit("switch", name);
    this.#beginEra();
  }

  /**
   * @param {boolean} wasOpen
   * @param {boolean} isDeleted
   */
  #onClose(wasOpen, isDeleted) {
    this.#disconnect();
    if (isDeleted) this.close(this.name);
    this.#emit("online", false);
    if (isDeleted) this.#emit("deleted", undefined);
    if (!wasOpen) this.#emit("refused", undefined);
  }

  #disconnect() {
    this.#socket?.abandon();
    this.#said.clear();
    this.#online = false;
    this.#onSettled();
  }

  #beginEra() {
    this.#eras++;
    this.#emit("era", undefined);
  }

  /**
   * Gives the wait before reconnecting. It grows, and is random so that a room of pages does not return at once.
   * @returns {number}
   */
  nextRetryMs() {
    this.#retryMs = Math.min(this.#retryMs * 1.5, LONGEST_RETRY_MS);
    return this.#retryMs * (0.5 + Math.random() / 2);
  }

  /**
   * @param {TileCache} tileCache
   * @param {Status} status
   * @param {News} news
   */
  #show(tileCache, status, { world: heading, curve = this.curve, people }) {
    const isNewEra = heading && this.heading && heading.era !== this.heading.era;
    Object.assign(this, { tileCache, status, curve, heading: heading ?? this.heading });
    if (isNewEra) this.#beginEra();
    if (heading?.description.takes_scripts && !heading.owner) remember("sessionStorage", SHARED_WORLD, this.name);
    this.#noteFuture(status.tick < status.last, Boolean(this.heading?.history.can_redo));
    if (heading) this.#emit("heading", heading);
    if (heading) this.#noteCut(heading.cut);
    if (people) this.#emit("people", people.people);
    this.#emit("frame", status);
    if (!this.#online) {
      this.#online = true;
      this.#retryMs = FIRST_RETRY_MS;
      this.#emit("online", true);
      this.#onSettled();
    }
  }

  /** @param {Heading["cut"]} cut The latest one, whether by this page, another or a script. */
  #noteCut(cut) {
    const isNews = cut && this.#cuts !== undefined && cut.count !== this.#cuts;
    this.#cuts = cut?.count ?? 0;
    if (isNews && this.isInCharge) this.#emit("loss", cut);
  }

  /**
   * Leaves out those of an answer's notes that the heading has too: the standing ones, and the one about a cut.
   * @param {string[]} notes
   * @returns {string[]}
   */
  newsAmong(notes) {
    return notes.filter((note) => note !== this.heading?.cut?.note && !this.heading?.notes.includes(note));
  }

  /**
   * @param {boolean} hasTicks
   * @param {boolean} hasEdits
   */
  #noteFuture(hasTicks, hasEdits) {
    [this.hasFuture, this.hasEditsAhead] = [hasTicks || hasEdits, hasEdits];
  }

  /**
   * Sends a message, unless it repeats this socket's last on the subject. Callers send it again after a reconnect.
   * @param {string} subject
   * @param {unknown} value
   */
  say(subject, value) {
    const text = JSON.stringify(value);
    if (text !== this.#said.get(subject) && this.#socket?.send({ [subject]: value })) this.#said.set(subject, text);
  }

  /** @param {View} view It is widened to whole tiles, so that most steps of a drag need no message. */
  watch({ x, y, width, height, level }) {
    const span = (/** @type {number} */ start, /** @type {number} */ length) => {
      const first = Math.floor(start / TILE_SIDE) * TILE_SIDE;
      return [first, Math.ceil((start - first + length) / TILE_SIDE) * TILE_SIDE];
    };
    const [[left, across], [top, down]] = [span(x, width), span(y, height)];
    this.say("view", { x: left, y: top, width: across, height: down, level });
  }

  /**
   * @param {string} route
   * @returns {Promise<any>}
   */
  async get(route) {
    return (await this.getWithTick(route)).body;
  }

  /**
   * Asks about the world that is shown. If that is replaced before the answer comes, it asks again.
   * @param {string} route
   * @returns {Promise<{tick: number, body: any}>}
   */
  async getWithTick(route) {
    const eras = this.#eras;
    const response = await send("GET", worldUrl(this.name, route));
    const answer = { tick: Number(response.headers.get("Biotope-Tick")), body: await bodyOf(response) };
    return eras === this.#eras ? answer : this.getWithTick(route);
  }

  /** @returns {string} The class's world: the latest of Critters that this tab has shown, and that is not for practice. */
  get sharedName() {
    return recall("sessionStorage", SHARED_WORLD);
  }

  /** Whether the world has a rule of Life, which patterns and stamps need. */
  get hasRule() {
    return "rule" in (this.heading?.params ?? {});
  }

  get isEndless() {
    return this.heading?.params.border === "endless";
  }

  /** Whether its model is a file that a user has written. Only such a model has a title. */
  get hasOwnModel() {
    return Boolean(this.heading?.description.title);
  }

  /** The host, and a player in their own practice world, may play, rewind and set the rules. */
  get isInCharge() {
    return role() === "host" || this.heading?.owner === player();
  }

  /** @returns {string} Why a player cannot draw now, or nothing. */
  get obstacle() {
    if (role() !== "player" || this.isInCharge) return "";
    return this.heading?.locked ? "Drawing is locked" : this.hasFuture ? "The host has rewound this world" : "";
  }

  get mayDraw() {
    return role() === "host" || (role() === "player" && !this.obstacle);
  }

  /**
   * The latest value of a stat.
   * @param {string} stat
   * @returns {number | null} Null if a model's own stat is no number now.
   */
  count(stat) {
    const value = this.status?.counts[this.heading?.stats.indexOf(stat) ?? -1];
    return value === undefined ? 0 : value;
  }

  /**
   * Sends a command that plays or edits the world, and so cuts any future that it has. A future with edits goes to the
   * trash, so the host is asked only about one without.
   * @param {string} method
   * @param {string} route
   * @param {object} [body]
   * @param {(why: string) => void} [showError] Where a refusal is shown, if not in a toast.
   * @returns {Promise<Summary | undefined>}
   */
  async change(method, route, body, showError) {
    if (this.hasFuture && !this.hasEditsAhead && role() === "host" && !(await this.mayCut())) return undefined;
    return this.command(method, route, body, showError);
  }

  /**
   * Sets parameters, after those that were set before. It is dropped if the page has left the world by its turn.
   * @param {Record<string, Setting>} settings
   * @param {(why: string) => void} [showError]
   * @returns {Promise<Summary | undefined>}
   */
  setParams(settings, showError = (why) => toast(why, "problem")) {
    const { name } = this;
    const set = async () => {
      const params = await this.#valuesOf(settings);
      return name === this.name ? this.#patchParams(params, showError) : undefined;
    };
    const summary = this.#lastSetting.then(set).catch((why) => void showError(messageOf(why)));
    this.#lastSetting = summary.then(() => {});
    return summary;
  }

  /**
   * A value that builds on the present one is made from the server's, since the page's own may be late.
   * @param {Record<string, Setting>} settings
   * @returns {Promise<Record<string, Value>>}
   */
  async #valuesOf(settings) {
    /** @type {Record<string, Value>} */
    const values = {};
    for (const [name, setting] of Object.entries(settings)) {
      values[name] = typeof setting === "function" ? setting((await this.get("")).params) : setting;
    }
    return values;
  }

  /**
   * Values that the world has already cut nothing, and so need no question.
   * @param {Record<string, Value>} params
   * @param {(why: string) => void} showError
   * @returns {Promise<Summary | undefined>}
   */
  #patchParams(params, showError) {
    const isSame = Object.keys(params).every((name) => String(params[name]) === String(this.heading?.params[name]));
    return isSame ? this.command("PATCH", "", { params }, showError) : this.change("PATCH", "", { params }, showError);
  }

  /**
   * Sends a request to the world that is shown, and shows its notes or its refusal.
   * @param {string} method
   * @param {string} route
   * @param {object} [body]
   * @param {(why: string) => void} showError
   * @returns {Promise<Summary | undefined>} Nothing, if it was refused.
   */
  async command(method, route, body, showError = (why) => toast(why, "problem")) {
    try {
      if (!this.heading) throw new Error(NOT_SHOWN);
      const summary = (await requestWithRetry(method, worldUrl(this.name, route), body)) || {};
      this.#showNotes(summary);
      // The frame that says so may come later than the user's next move.
      if (summary.name === this.name) this.#noteFuture(summary.tick < summary.history.last, summary.history.can_redo);
      return summary;
    } catch (error) {
      showError(body instanceof File ? `${body.name}: ${messageOf(error)}` : messageOf(error));
      return undefined;
    }
  }

  /** @param {Summary} summary If it has put something into the trash, its last note is about that. */
  #showNotes({ notes = [], trash }) {
    const news = this.newsAmong(notes);
    for (const note of news) toast(note);
    const note = news.at(-1);
    if (note && trash !== undefined && trash !== this.heading?.cut?.trash) this.#emit("loss", { note, trash });
  }
}

/**
 * A request that came too soon is sent again when the server says, so that a fast stroke loses no cell.
 * @param {string} method
 * @param {string} url
 * @param {object} [body]
 * @returns {Promise<any>}
 */
async function requestWithRetry(method, url, body) {
  for (;;) {
    try {
      return await request(method, url, body);
    } catch (error) {
      if (!isProblem(error, "rate_limited")) throw error;
      await sleep(error.retryMs);
    }
  }
}
