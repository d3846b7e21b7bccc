// These are the gallery's pictures: a film of each preset, and a still of each world.

import { send, worldUrl } from "../core/api.js";
import { make } from "../ui/dom.js";
import { theme } from "../ui/theme.js";

const STILL_PX = 400;
const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

/** The server plays a preset first, and all at once would take up the browser's few connections. */
let lastPreset = Promise.resolve();

/** @type {WeakMap<Element, () => void>} What loads each frame's picture. */
const loaders = new WeakMap();
/** One observer watches all frames, since it then reports them in their order. Several would take turns at random. */
const watcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    watcher.unobserve(target);
    loaders.get(target)?.();
    loaders.delete(target);
  }
});

/**
 * Makes a preset's film, or its still for those who want less motion. They are fetched one after another.
 * @param {string} name
 * @returns {HTMLElement}
 */
export function presetPicture(name) {
  const file = REDUCED_MOTION.matches ? `image.png?size=${STILL_PX}&` : "image.gif?";
  return frameWhenSeen((frame) => {
    lastPreset = lastPreset.then(() => fill(frame, `api/presets/${name}/${file}theme=${theme()}`));
  });
}

/**
 * Makes a world's picture.
 * @param {string} name
 * @returns {HTMLElement}
 */
export function worldPicture(name) {
  return frameWhenSeen((frame) => void fill(frame, worldUrl(name, `image.png?size=${STILL_PX}&theme=${theme()}`)));
}

/**
 * Makes an empty frame for a picture.
 * @param {(frame: HTMLElement) => void} load Called once the frame scrolls into view.
 * @returns {HTMLElement}
 */
function frameWhenSeen(load) {
  const frame = make("i", { className: "picture" });
  loaders.set(frame, () => load(frame));
  watcher.observe(frame);
  return frame;
}

/**
 * Fetches a picture into a frame, unless the gallery has closed. An image element could not send the key.
 * @param {HTMLElement} frame It stays empty if that fails.
 * @param {string} url
 */
async function fill(frame, url) {
  if (!frame.closest("dialog[open]")) return;
  const file = await send("GET", url)
    .then((answer) => answer.blob())
    .catch(() => undefined);
  if (!file) return;
  const src = URL.createObjectURL(file);
  frame.append(make("img", { src, alt: "", onload: () => URL.revokeObjectURL(src) }));
}
