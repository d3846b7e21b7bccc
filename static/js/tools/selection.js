// The select tool marks a rectangle, so that it can be copied as RLE.

import { drawOutline } from "../board/marks.js";
import { throttled } from "../core/throttle.js";
import { openSheet, showTab } from "../panels/tabs.js";
import { byId, copy } from "../ui/dom.js";
import { isDialogOpen, isTyping } from "../ui/focus.js";
import { messageOf, showError, toast } from "../ui/messages.js";

/** @import { Board } from "../board/board.js" */
/** @import { Cell } from "../core/types.js" */
/** @import { World } from "../core/world.js" */
/** @import { Toolbar } from "./toolbar.js" */

const GAP_MS = 300;
/** The text of a larger selection does not follow a running world. It is fetched when it is copied. */
const MOST_FOLLOWED_CELLS = 256 * 256;

/**
 * Adds the select tool to the toolbar, and keeps the selection's text up to date.
 * @param {World} world
 * @param {Board} board
 * @param {Toolbar} toolbar
 */
export function setUpSelection(world, board, toolbar) {
  const field = byId("rle", HTMLTextAreaElement);
  const hint = field.placeholder;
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

  /** @returns {Promise<string>} What the rectangle holds now. */
  function fetchText() {
    return world.get(`grid?format=rle&view=${rectangle()}`);
  }

  /**
   * @param {unknown} why There is no text, as for a part of the plane that is too large.
   * @returns {string}
   */
  function explain(why) {
    field.placeholder = messageOf(why);
    return "";
  }

  const isActive = () => ends.length > 0 && toolbar.toolName === "select";
  const refresh = throttled(async () => {
    const text = isActive() ? await fetchText().catch(explain) : "";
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
  world.on("switch", () => ([ends, field.value, field.placeholder] = [[], "", hint]));
  world.on("frame", () => {
    if (!isActive()) return;
    const [, , width, height] = rectangle();
    if (!world.heading?.running || width * height <= MOST_FOLLOWED_CELLS) void refresh();
  });
  byId("tool-select", HTMLElement).addEventListener("click", refresh);
  byId("copy-rle", HTMLButtonElement).onclick = () => copyText().catch(showError);
  addEventListener("copy", (event) => {
    if (!isActive() || isDialogOpen() || isTyping() || String(getSelection()) || event.target === field) return;
    event.preventDefault();
    copyText().catch(showError);
  });
}
