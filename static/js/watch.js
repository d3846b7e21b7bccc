// This file puts the page of a public world together. It sends no key and no request, only opens the world's socket.

import { Board } from "./board/board.js";
import { Gestures } from "./board/gestures.js";
import { swatch } from "./board/sprites.js";
import { World } from "./core/world.js";
import { formatStat, labelOf } from "./panels/series.js";
import { byId, formatCount, make, setText, syncChildren } from "./ui/dom.js";
import { showNotice } from "./ui/messages.js";
import { followSystemTheme, theme } from "./ui/theme.js";

/** @import { LegendEntry } from "./core/server-types.js" */

const query = new URLSearchParams(location.search);
const name = query.get("world") ?? "";
const world = new World(true);
const board = new Board(world);

function showLegend() {
  const countOf = (/** @type {LegendEntry} */ { stats }) => world.count(stats[0]);
  const entries = world.heading?.description.legend.filter((entry) => entry.expected || countOf(entry)) ?? [];
  const list = byId("legend", HTMLElement);
  const itemOf = (/** @type {LegendEntry} */ entry) => make("li", {}, swatch(entry), labelOf(entry), make("b"));
  syncChildren(list, entries, (entry) => [entry, theme()], itemOf);
  list.querySelectorAll("b").forEach((count, place) => setText(count, formatStat(countOf(entries[place]))));
}

document.title = `${name} · biotope`;
document.body.classList.toggle("framed", window !== top);
followSystemTheme(query.get("theme") ?? "");
new Gestures(board, { tool: { pans: true }, cycle() {} });
byId("fit", HTMLButtonElement).onclick = () => board.fit();

world.on("frame", ({ tick }) => {
  showLegend();
  setText(byId("watch-tick", HTMLElement), `Tick ${formatCount(tick)}${world.heading?.running ? "" : " · paused"}`);
});
world.on("online", (isOnline) => {
  showNotice(isOnline ? "" : "Reconnecting…");
  if (!isOnline) setTimeout(() => world.open(name), world.nextRetryMs());
});
world.on("refused", () => showNotice("This world is not public, or cannot be reached."));
void world.open(name);
