// This file decides which world the page shows.

import { giveUpWaiting, isProblem, request, worldUrl } from "../core/api.js";
import { identify, role, setUpJoinDialog } from "../sharing/access.js";
import { byId, make } from "../ui/dom.js";
import { clearToasts, showNotice, toast } from "../ui/messages.js";

/** @import { Summary } from "../core/types.js" */
/** @import { World } from "../core/world.js" */

const REFRESH_MS = 5000;
/** How long the server may take to answer, before connecting starts over. */
const PATIENCE_MS = 5000;
const RECONNECTING = "Reconnecting…";
const NO_CLASS = "There is no class at this address. It may have been deleted: open the host link.";

/**
 * A Switcher keeps the list of worlds, the address and the socket in step. It also reconnects when the connection
 * drops.
 */
export class Switcher {
  /** @type {string[]} */
  names = [];
  #world;
  #select = byId("worlds", HTMLSelectElement);
  #retry = 0;
  /** The world that was deleted while it was shown, until another is. */
  #deleted = "";

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
    this.#select.onchange = () => this.go(this.#select.value);
    // Scripts make worlds too, and nobody tells the page. Thousands of guests ask only when they reach for the list.
    const refresh = () => document.hidden || this.refresh().catch(() => {});
    this.#select.onpointerenter = this.#select.onfocus = refresh;
    setInterval(() => role() === "host" && refresh(), REFRESH_MS);
    setUpJoinDialog((name) => {
      if (name) history.replaceState(null, "", addressOf(name));
      void this.#connect();
    });
    addEventListener("popstate", () => this.#connect());
    world.on("online", (online) => (online ? this.#arrive() : this.#tryAgain(RECONNECTING)));
    world.on("deleted", () => this.#waitFor((this.#deleted = world.name)));
    world.on("refused", () => this.#askWhy());
    void this.#connect();
  }

  /**
   * @param {string} name
   * @returns {Promise<void>} Ends when the world is shown, or when it will not be.
   */
  go(name) {
    clearToasts();
    history.pushState(null, "", addressOf(name));
    return this.#connect();
  }

  /** @returns {Promise<Summary[]>} */
  async refresh() {
    /** @type {Summary[]} */
    const worlds = await request("GET", "api/worlds");
    const names = worlds.map(({ name }) => name);
    if (names.join() !== this.names.join()) {
      this.names = names;
      this.#list();
    }
    return worlds;
  }

  #list() {
    const { name } = this.#world;
    const isListed = this.names.includes(name);
    const prompt = isListed ? [] : [make("option", { value: "", disabled: true }, "Choose a world")];
    this.#select.replaceChildren(...prompt, ...this.names.map((one) => new Option(one, one)));
    this.#select.value = isListed ? name : "";
  }

  /** Opens the world that the address names, or the first if it names none. No other ever takes a missing one's place. */
  async #connect() {
    clearTimeout(this.#retry);
    const deadline = setTimeout(giveUpWaiting, PATIENCE_MS);
    try {
      if (!(await identify())) return showNotice("");
      await this.refresh();
    } catch (error) {
      return this.#tryAgain(isProblem(error, "not_found") ? NO_CLASS : RECONNECTING);
    } finally {
      clearTimeout(deadline);
    }
    const name = new URLSearchParams(location.search).get("world") || this.names[0] || "";
    if (!this.names.includes(name)) return this.#waitFor(name);
    history.replaceState(null, "", addressOf(name));
    document.title = `${name} · biotope`;
    const isOther = name !== this.#select.value || this.#select.length > this.names.length;
    const shown = this.#world.open(name);
    if (isOther) this.#list();
    await shown;
  }

  #arrive() {
    showNotice("");
    document.body.classList.remove("no-world");
    const { name } = this.#world;
    if (name === this.#deleted) toast(`${name} was deleted. This is the world that has its name now.`);
    this.#deleted = "";
  }

  /**
   * Shows no world, and says why. One of this name may yet come, as from the trash.
   * @param {string} name
   */
  #waitFor(name) {
    if (this.#world.heading || name !== this.#world.name) {
      if (name === this.#world.name) this.#deleted = name;
      this.#world.close(name);
      this.#list();
    }
    document.body.classList.add("no-world");
    const cause = name === this.#deleted ? `${name} was deleted.` : `There is no world called ${name}.`;
    const hostAdvice = role() === "host" ? " Make one with + in the top bar." : "";
    const advice = this.names.some((other) => other !== name) ? " Choose another in the top bar." : hostAdvice;
    this.#tryAgain((name ? cause : "There are no worlds.") + advice);
  }

  /** A browser hides why a socket was refused, but a plain request is told. */
  async #askWhy() {
    const why = await request("GET", worldUrl(this.#world.name, "live")).catch((why) => why);
    if (!isProblem(why, "too_many_viewers")) return;
    this.#tryAgain(
      "The server is full. This page joins as soon as there is room.",
      why.retryMs * (0.5 + Math.random()),
    );
  }

  /**
   * @param {string} notice
   * @param {number} waitMs
   */
  #tryAgain(notice, waitMs = this.#world.nextRetryMs()) {
    showNotice(notice);
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => this.#connect(), waitMs);
  }
}

/**
 * @param {string} name
 * @returns {string}
 */
function addressOf(name) {
  const query = new URLSearchParams(location.search);
  // A place belongs to its world.
  if (query.get("world") !== name) query.delete("at");
  query.set("world", name);
  return `?${String(query).replaceAll("%2C", ",")}`;
}
