// The select tool marks a rectangle, so that it can be copied as RLE.

import { drawOutline } from "../board/marks.js";
import { throttled } from "../core/throttle.js";
import { openSheet, showTab } from "../panels/tabs.js";
import { byId, copy } from "../ui/dom.js";
import { isDialogOpen, isTyping } from "../ui/focus.js";
import { showError, toast } from "../ui/messages.js";

/** @import { Board } from "../board/board.js" */
/** @import { Cell } from "../core/types.js" */
/** @import { World } from "../core/world.js" */
/** @import { Toolbar } from "./toolbar.js" */

const GAP_MS = 300;
/** The text of a larger selection does not follow a running world. It is fetched when it is copied. */
const MOST_FOLLOWED_CELLS = 256 * 256;
/** Only the plane has room for a larger selection. Its text may be huge, so it is fetched only to be copied. */
const MOST_SHOWN_CELLS = 8192 * 8192;

/**
 * Adds the select tool to the toolbar, and keeps the selection's text up to date.
 * @param {World} world
 * @param {Board} board
 * @param {Toolbar} toolbar
 */
export function setUpSelection(world, board, toolbar) {
  const field = byId("rle", HTMLTextAreaElement);
  /** @type {Cell[]} Where the drag began and where it is, or nothing. */
  let ends = [];

  /** @returns {Cell[]} Top left and bottom right, within the world. */
  function corners() {
    return [Math.min, Math.max].map((pick) =>
      board.camera.nearestInWorld([0, 1].map((axis) => pick(ends[0][axis], ends[1][axis]))),
    );
  }

  /** @returns {number[]} Left, top, width and height. */
  function rectangle() {
    const [[x, y], [right, bottom]] = corners();
    return [x, y, right - x + 1, bottom - y + 1];
  }

  /** @returns {number} */
  function area() {
    const [, , width, height] = rectangle();
    return width * height;
  }

  /** @returns {Promise<string>} What the rectangle holds now. */
  function fetchText() {
    return world.get(`grid?format=rle&view=${rectangle()}`);
  }

  const isActive = () => ends.length > 0 && toolbar.toolName === "select";
  const refresh = throttled(async () => {
    const isHuge = isActive() && area() > MOST_SHOWN_CELLS;
    field.placeholder = isHuge ? "Too large to show here." : "Drag over the board.";
    const text = isActive() && !isHuge ? await fetchText().catch(() => "") : "";
    if (isActive() && text !== field.value) field.value = text;
  }, GAP_MS);

  /** @param {Cell} cell */
  function drag(cell) {
    ends[1] = cell;
    board.redraw();
  }

  function end() {
    void refresh();
    showTab("inspect");
    openSheet(true);
    byId("selected", HTMLElement).scrollIntoView({ block: "nearest" });
  }

  /** A browser lets a page copy for some seconds after a press, which is time enough to ask the server. */
  async function copyText() {
    if (!isActive()) return toast("Drag over the board first.");
    field.value = await fetchText();
    if (!(await copy(field))) return toast("Copy the selected text.");
    // Or the next Ctrl+C would be taken for a copy of that text.
    field.blur();
    getSelection()?.removeAllRanges();
    toast("Copied as RLE.");
  }

  toolbar.tools.select = { start: (cell) => drag((ends[0] = cell)), drag, end };
  board.overlays.push((context) => {
    if (!isActive()) return;
    const [first, last] = corners();
    drawOutline(context, board.camera, first, last);
  });
  world.on("switch", () => ([ends, field.value] = [[], ""]));
  world.on("frame", () => {
    if (isActive() && area() <= (world.heading?.running ? MOST_FOLLOWED_CELLS : MOST_SHOWN_CELLS)) void refresh();
  });
  byId("tool-select", HTMLElement).addEventListener("click", refresh);
  byId("copy-rle", HTMLButtonElement).onclick = () => copyText().catch(showError);
  addEventListener("copy", (event) => {
    if (!isActive() || isDialogOpen() || isTyping() || String(getSelection()) || event.target === field) return;
    event.preventDefault();
    copyText().catch(showError);
  });
}
