// This file stores each author's code in the browser: the draft in the editor, and its earlier versions.

import { HERE, recall, recallList, remember } from "../core/storage.js";
import { player, playerKey, role } from "../sharing/access.js";
import { counted, formatTime } from "../ui/dom.js";
import { toast } from "../ui/messages.js";

/** @typedef {{name: string, source: string}} Code A species' name and its source. */
/** @typedef {"Tried" | "Entered" | "Checked" | "Handed in" | "Applied" | "Written"} Occasion */
/** @typedef {Code & {author: string, occasion: Occasion, time: number}} Version */

/** One list for all authors, newest first, so that many students on one computer cannot fill its storage. */
const VERSIONS = `versions ${HERE}`;
const MOST_VERSIONS_EACH = 100;
/** For all authors together. A browser stores about five times as much for a site. */
const MOST_CHARACTERS = 1_000_000;
/** The ids of those who have no personal key. */
const [HOST, GUEST] = ["", "(guest)"];

let hasWarned = false;

/**
 * An Author is one person who writes code in this browser. Students share computers, so each one's code is stored
 * apart.
 */
export class Author {
  /** @param {string} id */
  constructor(id) {
    this.id = id;
  }

  /**
   * Whoever uses the page now. A player is known by name and key, since a freed name can be taken by someone else.
   * @returns {Author}
   */
  static current() {
    if (player()) return new Author(`${player()} #${fingerprint(playerKey())}`);
    return new Author(role() === "host" ? HOST : GUEST);
  }

  /** @returns {Author} Whoever writes here before giving a name. */
  static guest() {
    return new Author(GUEST);
  }

  /**
   * Makes this the latest author of a name in this browser.
   * @param {string} name
   * @returns {Author | undefined} The one before, if that one had another key and left code here.
   */
  claim(name) {
    const entry = `author ${HERE} ${name}`;
    // An older page filed a draft under the bare name.
    const before = new Author(recall("localStorage", entry) || name);
    remember("localStorage", entry, this.id);
    return before.id !== this.id && (before.draft || before.versions.length) ? before : undefined;
  }

  /** @returns {Code | undefined} */
  get draft() {
    const [name, source] = recallList("localStorage", `draft ${HERE} ${this.id}`);
    return typeof source === "string" ? { name, source } : undefined;
  }

  set draft(code) {
    store(`draft ${HERE} ${this.id}`, code && [code.name, code.source]);
  }

  /** Whether the draft is the one that the server was last known to have. */
  get isDraftSent() {
    return recall("localStorage", `sent ${HERE} ${this.id}`) === fingerprintOf(this.draft);
  }

  /** @param {Code | undefined} code The draft that the server has. */
  noteSent(code) {
    remember("localStorage", `sent ${HERE} ${this.id}`, fingerprintOf(code));
  }

  /** @returns {Version[]} Newest first. */
  get versions() {
    return allVersions().filter(({ author }) => author === this.id);
  }

  /**
   * Adds a version. A source is listed once, so one that is there already moves to the top.
   * @param {Code} code
   * @param {Occasion} occasion
   */
  addVersion({ name, source }, occasion) {
    const others = allVersions().filter((other) => other.author !== this.id || other.source !== source);
    storeVersions([{ author: this.id, name, source, occasion, time: Date.now() }, ...others]);
  }

  /**
   * Adds the versions that this browser lacks, each in its place in time.
   * @param {Omit<Version, "author">[]} versions
   */
  mergeVersions(versions) {
    const known = new Set(this.versions.map(({ source }) => source));
    const added = versions.filter(({ source }) => !known.has(source)).map((one) => ({ ...one, author: this.id }));
    if (added.length) storeVersions([...allVersions(), ...added].sort((one, other) => other.time - one.time));
  }

  /**
   * Takes over the versions of another author who is the same person, with that one's draft as the newest.
   * @param {Author} other
   */
  takeOver(other) {
    const { draft } = other;
    if (draft?.source.trim()) other.addVersion(draft, "Written");
    storeVersions(allVersions().map((one) => (one.author === other.id ? { ...one, author: this.id } : one)));
    other.draft = undefined;
  }

  /** Removes the draft and all versions. */
  erase() {
    storeVersions(allVersions().filter(({ author }) => author !== this.id));
    this.draft = undefined;
  }
}

/**
 * Gives a version's entry in a menu.
 * @param {Version} version
 * @returns {string}
 */
export function labelOf({ name, source, occasion, time }) {
  const lines = counted(source.trimEnd().split("\n").length, "line");
  return [`${occasion} ${formatTime(time)}`, name, lines].filter(Boolean).join(" · ");
}

/** @returns {Version[]} They are read each time, since another tab may have added one. */
function allVersions() {
  return recallList("localStorage", VERSIONS).filter((version) => typeof version?.source === "string");
}

/** @param {Version[]} versions Newest first. Those that the limits leave no room for are dropped. */
function storeVersions(versions) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  const kept = [];
  let room = MOST_CHARACTERS;
  for (const version of versions) {
    const [count, size] = [counts.get(version.author) ?? 0, JSON.stringify(version).length];
    if (count >= MOST_VERSIONS_EACH || size > room) continue;
    counts.set(version.author, count + 1);
    room -= size;
    kept.push(version);
  }
  store(VERSIONS, kept);
}

/**
 * @param {string} name
 * @param {unknown[] | undefined} list
 */
function store(name, list) {
  if (remember("localStorage", name, list ? JSON.stringify(list) : "") || hasWarned) return;
  hasWarned = true;
  toast("This browser cannot store your code. Enter it, or copy it somewhere, before you close the page.", "problem");
}

/**
 * @param {Code | undefined} code
 * @returns {string}
 */
function fingerprintOf(code) {
  return code ? fingerprint(JSON.stringify([code.name, code.source])) : "";
}

/**
 * A 32-bit FNV-1a hash. It tells texts apart, and is too short to give a key away after its owner has signed out.
 * @param {string} text
 * @returns {string}
 */
function fingerprint(text) {
  let hash = 0x811c9dc5;
  for (const character of text) hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193);
  return (hash >>> 0).toString(36);
}
