// The Class tab shows the host everyone's species, and the players.

import { send } from "../core/api.js";
import { throttled } from "../core/throttle.js";
import { isShown, onTab } from "../panels/tabs.js";
import { byId } from "../ui/dom.js";
import { showError } from "../ui/messages.js";
import { bindSwitch } from "../ui/switches.js";
import { download } from "../worlds/download.js";
import { Entries } from "./entries.js";
import { Players } from "./players.js";

/** @import { CodeTab } from "../code/code-tab.js" */
/** @import { World } from "../core/world.js" */
/** @import { Trash } from "../worlds/trash.js" */

const REFRESH_MS = 1500;

/**
 * Connects the Class tab, and refreshes its two lists while it is in view.
 * @param {World} world
 * @param {CodeTab} codeTab
 * @param {Trash} trash
 */
export function setUpClassTab(world, codeTab, trash) {
  const refresh = throttled(async () => {
    if (isShown("class") && world.heading) await Promise.allSettled([entries.refresh(), players.refresh()]);
  }, 0);
  const run = (/** @type {() => unknown} */ action) => Promise.resolve().then(action).then(refresh, showError);
  const entries = new Entries(world, codeTab, run);
  const players = new Players(world, trash, run);

  bindSwitch(world, "entries-closed", "entries_closed");
  byId("save-sources", HTMLButtonElement).onclick = () =>
    send("GET", "api/sources.zip").then((answer) => download(answer, "sources.zip"), showError);
  onTab(refresh);
  setInterval(refresh, REFRESH_MS);
}
