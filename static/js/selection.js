// Selecting a rectangle, to copy it as RLE.

import { byId, copy } from "./dom.js";
import { outline } from "./marks.js";
import { complain, toast } from "./messages.js";
import { showTab } from "./panel.js";

/** @import { Board } from "./board.js" */
/** @import { Dock } from "./dock.js" */
/** @import { Cell } from "./types.js" */
/** @import { World } from "./world.js" */

/**
 * @param {World} world
 * @param {Board} board
 * @param {Dock} dock
 */
export function setUpSelection(world, board, dock) {
  const field = byId("rle", HTMLTextAreaElement);
  /** @type {Cell[]} Where the drag began and where it is, or nothing. */
  let ends = [];

  /** @returns {Cell[]} Top left and bottom right, within the world. */
  function corners() {
    const within = (/** @type {number} */ cell, /** @type {number} */ axis) =>
      Math.max(0, Math.min(cell, board.camera.size[axis] - 1));
    return [Math.min, Math.max].map(
      (pick) => /** @type {Cell} */ ([0, 1].map((axis) => within(pick(ends[0][axis], ends[1][axis]), axis))),
    );
  }

  /** Fetched at once, since a browser lets a page copy only while a key or a button is being pressed. */
  async function fetchText() {
    const [[x, y], [right, bottom]] = corners();
    field.value = await world.get(`grid?format=rle&view=${x},${y},${right - x + 1},${bottom - y + 1}`);
    showTab("inspect");
  }

  /** @param {Cell} cell */
  function drag(cell) {
    ends[1] = cell;
    board.redraw();
  }

  dock.tools.select = { start: (cell) => drag((ends[0] = cell)), drag, end: () => fetchText().catch(complain) };
  board.overlays.push((pen) => {
    if (!ends.length || dock.toolName !== "select") return;
    const [first, last] = corners();
    outline(pen, board.camera, first, last);
  });
  world.on("switch", () => ([ends, field.value] = [[], ""]));
  byId("copy-rle", HTMLButtonElement).onclick = async () => {
    toast((await copy(field)) ? "Copied as RLE." : "Copy the selected text.");
    field.blur();
  };
  addEventListener("copy", (event) => {
    if (dock.toolName !== "select" || !field.value || String(getSelection()) || event.target === field) return;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", field.value);
    toast("Copied as RLE.");
  });
}
