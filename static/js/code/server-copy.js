// This file keeps a copy of a player's code on the server. The browser's own is out of reach once the server has another
// address.

import { currentKey } from "../core/access-key.js";
import { isProblem, request } from "../core/api.js";
import { throttled } from "../core/throttle.js";
import { playerKey } from "../sharing/access.js";
import { messageOf, toast } from "../ui/messages.js";
import { Author } from "./authors.js";

/** @import { StoredDraft } from "../core/server-types.js" */
/** @import { Code, Occasion } from "./authors.js" */

const SEND_GAP_MS = 1500;
const RETRY_MS = 5000;
/** Of the versions that the server lacks, so many of the newest are sent. */
const MOST_SENT_VERSIONS = 20;

/** A ServerCopy brings the server's copy into this browser once, and from then on sends each change. */
export class ServerCopy {
  #author;
  #onFetched;
  /** @type {Set<string> | undefined} The sources of the server's versions, once they are known. */
  #versions;
  #hasWarned = false;
  /** Brings both sides up to date. After a failure of the network it tries again by itself. */
  sync = throttled(() => this.#exchange().catch((why) => this.#fail(why)), SEND_GAP_MS);
  /** Ends when the first try to fetch the server's copy has. */
  fetched;

  /**
   * @param {Author} author
   * @param {() => void} onFetched Called when the server's copy has become part of the author's code.
   */
  constructor(author, onFetched) {
    this.#author = author;
    this.#onFetched = onFetched;
    this.fetched = this.#fetch().catch(() => {});
    void this.sync();
  }

  async #exchange() {
    await this.fetched;
    if (!this.#versions) await this.#fetch();
    await this.#sendVersions();
    const { draft } = this.#author;
    if (!draft || this.#author.isDraftSent) return;
    await this.#send(draft);
    this.#author.noteSent(draft);
  }

  /** Of two drafts, the one with changes that the server has not seen stays the draft. The other becomes a version. */
  async #fetch() {
    /** @type {StoredDraft[]} */
    const texts = await this.#request("GET", "api/drafts");
    const [author, own, stored] = [this.#author, this.#author.draft, texts.find(({ occasion }) => occasion === null)];
    const versions = texts.filter((text) => text !== stored);
    this.#versions = new Set(versions.map(({ source }) => source));
    author.mergeVersions(
      versions.map((text) => ({ ...text, occasion: /** @type {Occasion} */ (text.occasion), time: 1000 * text.time })),
    );
    const isOwnNewer = own && !author.isDraftSent;
    const older = isOwnNewer ? stored : own;
    if (stored && older && own?.source !== stored.source && older.source.trim()) author.addVersion(older, "Written");
    if (stored && !isOwnNewer) author.draft = stored;
    author.noteSent(stored);
    this.#onFetched();
  }

  async #sendVersions() {
    const newest = this.#author.versions.slice(0, MOST_SENT_VERSIONS);
    const firstKnown = newest.findIndex(({ source }) => this.#versions?.has(source));
    for (const version of newest.slice(0, firstKnown < 0 ? undefined : firstKnown).reverse()) {
      // One that is refused must not hold up the draft.
      await this.#send(version, version.occasion).catch((why) => isProblem(why, "too_large") || Promise.reject(why));
      this.#versions?.add(version.source);
    }
  }

  /**
   * @param {Code} code
   * @param {Occasion} [occasion]
   */
  async #send({ name, source }, occasion) {
    const query = new URLSearchParams({ name, ...(occasion && { occasion }) });
    await this.#request("POST", `api/drafts?${query}`, new Blob([source]));
  }

  /**
   * Sends a request, unless the page's key has become someone else's.
   * @param {string} method
   * @param {string} url
   * @param {Blob} [body]
   * @returns {Promise<any>}
   */
  async #request(method, url, body) {
    if (Author.current().id !== this.#author.id || currentKey() !== playerKey())
      throw new Error("You have signed out.");
    return request(method, url, body);
  }

  /** @param {unknown} why */
  #fail(why) {
    if (Author.current().id !== this.#author.id) return;
    const isTooLarge = isProblem(why, "too_large");
    if (!isTooLarge) setTimeout(this.sync, RETRY_MS);
    if (this.#hasWarned || !(isTooLarge || isProblem(why, "storage_failed"))) return;
    this.#hasWarned = true;
    toast(`Only this browser has your latest code. ${messageOf(why)}`, "problem");
  }
}
