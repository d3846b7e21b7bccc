// What the browser remembers. Where it is set to keep no data, nothing is remembered and nothing fails.

/** @typedef {"localStorage" | "sessionStorage"} Place For good, or for this tab. */

/** Servers under different paths of one site keep their things apart by this. */
export const HERE = location.pathname.replace(/[^/]*$/, "");

/**
 * @param {Place} place
 * @param {string} name
 * @returns {string}
 */
export function recall(place, name) {
  try {
    return window[place].getItem(name) ?? "";
  } catch {
    return "";
  }
}

/**
 * @param {Place} place
 * @param {string} name
 * @param {string} value
 */
export function remember(place, name, value) {
  try {
    window[place].setItem(name, value);
  } catch {
    // It lasts until the page is closed.
  }
}
