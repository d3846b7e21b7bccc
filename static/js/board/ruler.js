// The ruler says how large things are on the plane, where no edge does.

import { byId, formatRounded, setText } from "../ui/dom.js";

/** @import { Camera } from "./camera.js" */

const LONGEST_PX = 120;

/**
 * Shows a bar that is a round number of cells long, as a map does.
 * @param {Camera} camera
 */
export function showRuler({ scale }) {
  const [ruler, cellPx] = [byId("ruler", HTMLElement), scale / devicePixelRatio];
  const power = 10 ** Math.floor(Math.log10(LONGEST_PX / cellPx));
  const cells = power * ([5, 2].find((factor) => factor * power * cellPx <= LONGEST_PX) ?? 1);
  ruler.style.width = `${Math.round(cells * cellPx)}px`;
  setText(ruler, cells === 1 ? "1 cell" : `${formatRounded(cells)} cells`);
}
