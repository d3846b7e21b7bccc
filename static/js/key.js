// This page's key. A link brings it, and it leaves the address bar at once, since that may be on a wall.

import { recall, remember } from "./storage.js";

/** Servers under different paths of one site have different keys. */
const NAME = `key ${location.pathname.replace(/[^/]*$/, "")}`;

let key = recall("sessionStorage", NAME) || recall("localStorage", NAME);

/** @returns {string} Empty if there is none. */
export function currentKey() {
  return key;
}

/** @param {string} fresh It lasts as long as this tab. */
export function useKey(fresh) {
  key = fresh;
  remember("sessionStorage", NAME, key);
}

/** For later visits too. The host's key must not stay behind on a classroom's computer. */
export function keepKey() {
  remember("localStorage", NAME, key);
}

/**
 * @param {string} link
 * @returns {string | undefined}
 */
export function keyIn(link) {
  return /#key=([\w.~-]*)/.exec(link)?.[1];
}

export function takeKeyFromAddress() {
  const brought = keyIn(location.hash);
  if (brought === undefined) return;
  useKey(brought);
  history.replaceState(null, "", location.pathname + location.search);
}
