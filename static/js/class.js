// The host's Class tab: everyone's species, their sources, and the players' keys.

import { request, send } from "./api.js";
import { byId, copy, make } from "./dom.js";
import { download } from "./files.js";
import { ask, complain } from "./messages.js";
import { isShown, onTab } from "./panel.js";

/** @import { Species } from "./types.js" */
/** @import { Workshop } from "./workshop.js" */
/** @import { World } from "./world.js" */

const REFRESH_MS = 1500;

/**
 * @param {World} world
 * @param {Workshop} workshop
 */
export function setUpClass(world, workshop) {
  const closed = byId("entries-closed", HTMLInputElement);
  let shown = "";

  async function refresh() {
    if (!isShown("class") || !world.heading) return;
    /** @type {[Species[], {name: string}[]]} */
    const [all, players] = await Promise.all([world.get("species"), request("GET", "api/players")]);
    const written = all.filter((species) => !species.built_in);
    // Only for news, which would otherwise take the focus away.
    const news = JSON.stringify([world.name, written.map((one) => [one.name, stateOf(one)]), players]);
    if (news === shown) return;
    shown = news;
    byId("entries", HTMLElement).replaceChildren(...written.map(speciesRow));
    const playerRow = (/** @type {{name: string}} */ { name }) => row(name, "", { "New key": () => replaceKey(name) });
    byId("players", HTMLElement).replaceChildren(...players.map(playerRow));
  }

  /** @param {Species} species */
  function speciesRow(species) {
    const { name, benched, playing } = species;
    const route = `species/${name}`;
    const open = async () => (await workshop.open(await world.get(route), name)) && (workshop.draft.name = name);
    const letIn = async () => world.change("PUT", route, new Blob([await world.get(route)]));
    const bench = () => world.change("POST", `${route}/bench`);
    const text = "Its critters, its score and its source leave this world. Undo brings them back.";
    const remove = async () => (await ask(`Remove ${name}?`, text, ["Remove"])) && world.change("DELETE", route);
    const inOrOut = benched || !playing ? { "Let in": letIn } : { Bench: bench };
    return row(name, stateOf(species), { Open: open, ...inOrOut, Remove: remove });
  }

  /**
   * @param {string} name
   * @param {string} state
   * @param {Record<string, (() => Promise<unknown>) | undefined>} actions
   */
  function row(name, state, actions) {
    const buttons = Object.entries(actions).map(([label, act]) => {
      const onclick = () => act?.().then(refresh).catch(complain);
      return make("button", { className: "quiet", ariaLabel: `${label}: ${name}`, onclick }, label);
    });
    return make("li", {}, make("b", {}, name), ...buttons, make("small", { className: "muted" }, state));
  }

  world.on("heading", (heading) => (closed.checked = heading.entries_closed));
  closed.onchange = async () => {
    if (!(await world.command("PATCH", "", { entries_closed: closed.checked }))) closed.checked = !closed.checked;
  };
  byId("save-sources", HTMLButtonElement).onclick = () =>
    send("GET", "api/sources.zip").then((answer) => download(answer, "sources.zip"), complain);
  byId("copy-personal", HTMLButtonElement).onclick = () => copy(byId("personal-link", HTMLInputElement));
  const quietly = () => refresh().catch(() => {});
  onTab(quietly);
  setInterval(quietly, REFRESH_MS);
}

/**
 * @param {Species} species
 * @returns {string}
 */
function stateOf({ owner, playing, why_benched, errors = [] }) {
  const state = !playing ? "not in this game" : why_benched ? `benched: ${why_benched}` : errors[0]?.message;
  return [`by ${owner ?? "the host"}`, state].filter(Boolean).join(" · ");
}

/** @param {string} name */
async function replaceKey(name) {
  if (!(await ask(`Give ${name} a new key?`, "The old one stops working.", ["New key"]))) return;
  const [{ key }, [{ page }]] = await Promise.all([
    request("POST", `api/players/${name}/key`),
    request("GET", "api/invitations"),
  ]);
  byId("personal-title", HTMLElement).textContent = `The link for ${name}`;
  byId("personal-link", HTMLInputElement).value = `${page}#key=${key}`;
  byId("personal", HTMLDialogElement).showModal();
}
