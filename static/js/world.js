// The world that the page shows: what is known of it, who wants to hear, and how to change it.

import { role } from "./access.js";
import { isProblem, request, worldUrl } from "./api.js";
import { pause } from "./dom.js";
import { Link } from "./link.js";
import { messageOf, toast } from "./messages.js";
import { Mirror } from "./mirror.js";

/** @import { Curve, Heading, News, Status, Summary } from "./types.js" */

/**
 * @typedef {object} Events
 * @property {string} switch Another world was opened.
 * @property {Heading} heading
 * @property {Status} frame
 * @property {boolean} online
 * @property {undefined} refused The socket did not even open.
 */

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;

export class World {
  name = "";
  /** @type {Heading | undefined} */
  heading;
  /** @type {Status | undefined} */
  status;
  /** @type {Curve | undefined} */
  curve;
  mirror = new Mirror();
  /** It stands in its past, so playing or editing would cut something off. */
  hasFuture = false;
  /** @type {() => Promise<boolean>} Asked before a future is cut. It may switch to another world. */
  mayCut = async () => true;
  #events = new EventTarget();
  /** @type {Link | undefined} */
  #link;
  #retryMs = FIRST_RETRY_MS;
  #online = false;
  #view = "";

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

  /** @param {string} name */
  open(name) {
    if (name !== this.name) {
      [this.name, this.hasFuture] = [name, false];
      this.#emit("switch", name);
    }
    this.#link?.abandon();
    this.#view = "";
    this.#link = new Link(name, {
      onFrame: (mirror, status, news) => this.#show(mirror, status, news),
      onClose: (wasOpen) => {
        this.#online = false;
        this.#emit("online", false);
        if (!wasOpen) this.#emit("refused", undefined);
      },
    });
  }

  /**
   * Longer after each failure, and uneven, so that a room full of pages does not come back all at once.
   * @returns {number}
   */
  nextRetryMs() {
    this.#retryMs = Math.min(this.#retryMs * 1.5, LONGEST_RETRY_MS);
    return this.#retryMs * (0.5 + Math.random() / 2);
  }

  /**
   * @param {Mirror} mirror
   * @param {Status} status
   * @param {News} news
   */
  #show(mirror, status, { world: heading, curve = this.curve }) {
    Object.assign(this, { mirror, status, curve, heading: heading ?? this.heading });
    this.hasFuture = status.tick < status.last || Boolean(this.heading?.history.can_redo);
    if (heading) this.#emit("heading", heading);
    this.#emit("frame", status);
    if (!this.#online) {
      this.#online = true;
      this.#retryMs = FIRST_RETRY_MS;
      this.#emit("online", true);
    }
  }

  /** @param {{x: number, y: number, width: number, height: number, level: number}} view */
  watch(view) {
    if (JSON.stringify(view) !== this.#view) this.#link?.send({ view });
    this.#view = JSON.stringify(view);
  }

  /** @returns {string} Why a player cannot draw now, or nothing. */
  get obstacle() {
    if (role() !== "player") return "";
    return this.heading?.locked ? "Drawing is locked" : this.hasFuture ? "The host has rewound this world" : "";
  }

  get mayDraw() {
    return role() === "host" || (role() === "player" && !this.obstacle);
  }

  /**
   * The latest value of a stat.
   * @param {string} stat
   * @returns {number}
   */
  count(stat) {
    return this.status?.counts[this.heading?.stats.indexOf(stat) ?? -1] ?? 0;
  }

  /**
   * A command that plays or edits the world, and so cuts any future that it has.
   * @param {string} method
   * @param {string} route
   * @param {object} [body]
   * @returns {Promise<Summary | undefined>}
   */
  async change(method, route, body) {
    if (this.hasFuture && role() === "host" && !(await this.mayCut())) return undefined;
    return this.command(method, route, body);
  }

  /**
   * Sends a request, and shows its notes or its refusal.
   * @param {string} method
   * @param {string} route
   * @param {object} [body]
   * @returns {Promise<Summary | undefined>} Nothing, if it was refused.
   */
  async command(method, route, body) {
    try {
      const summary = (await patiently(method, worldUrl(this.name, route), body)) || {};
      for (const note of summary.notes ?? []) toast(note);
      // The frame that says so may come later than the user's next move.
      if (summary.name === this.name) this.hasFuture = summary.tick < summary.history.last || summary.history.can_redo;
      return summary;
    } catch (error) {
      toast(body instanceof File ? `${body.name}: ${messageOf(error)}` : messageOf(error), "problem");
      return undefined;
    }
  }
}

/**
 * A request that came too soon is sent again when the server says, so that a fast stroke loses no cell.
 * @param {string} method
 * @param {string} url
 * @param {object} [body]
 * @returns {Promise<any>}
 */
async function patiently(method, url, body) {
  for (;;) {
    try {
      return await request(method, url, body);
    } catch (error) {
      if (!isProblem(error, "rate_limited")) throw error;
      await pause(error.retryMs);
    }
  }
}
