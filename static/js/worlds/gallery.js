// The gallery is the host's dialog of presets and worlds.

import { request, send, worldUrl } from "../core/api.js";
import { forkName, freeName, tidyName } from "../core/names.js";
import { throttled } from "../core/throttle.js";
import { byId, formatCount, icon, make, setText, syncChildren } from "../ui/dom.js";
import { ask, messageOf, showError, toast } from "../ui/messages.js";
import { unlessBusy } from "../ui/presses.js";
import { presetPicture, worldPicture } from "./pictures.js";

/** @import { ModelTab } from "../code/model-tab.js" */
/** @import { PresetInfo } from "../core/server-types.js" */
/** @import { Summary } from "../core/types.js" */
/** @import { Switcher } from "./switcher.js" */
/** @import { Trash } from "./trash.js" */

const REFRESH_MS = 2000;

/**
 * Connects the gallery, which makes a world from a preset or a new model, and opens, forks or deletes those that exist.
 * @param {Switcher} switcher
 * @param {Trash} trash
 * @param {ModelTab} modelTab
 */
export function setUpGallery(switcher, trash, modelTab) {
  const [dialog, name] = [byId("gallery", HTMLDialogElement), byId("name", HTMLInputElement)];
  const error = byId("gallery-error", HTMLElement);
  const cards = byId("world-cards", HTMLElement);
  /** @type {PresetInfo | undefined} */
  let chosen;

  /** @param {PresetInfo} preset A name that the user has typed stays. */
  function choose(preset) {
    if (!chosen || !name.value || name.value === freeName(chosen.name, switcher.names))
      name.value = freeName(preset.name, switcher.names);
    chosen = preset;
    byId("preset-description", HTMLElement).textContent = preset.description;
  }

  /** @param {PresetInfo} preset */
  function presetCard(preset) {
    const choice = make("input", {
      type: "radio",
      name: "preset",
      checked: preset === chosen,
      onchange: () => choose(preset),
    });
    return make("label", { className: "card" }, presetPicture(preset.name), choice, make("span", {}, preset.title));
  }

  /** @param {Summary} world */
  function worldCard({ name }) {
    const tool = (/** @type {string} */ verb, /** @type {() => Promise<unknown>} */ act) =>
      make(
        "button",
        {
          className: "quiet",
          "aria-label": `${verb} ${name}`,
          title: verb,
          onclick: unlessBusy(() => act().catch(showError)),
        },
        icon(verb.toLowerCase()),
      );
    const state = make("small", { className: "muted" });
    const main = make(
      "button",
      { className: "quiet", "aria-label": `Open ${name}`, onclick: () => show(name) },
      worldPicture(name),
      make("span", {}, make("b", {}, name), state),
    );
    return make(
      "li",
      {},
      main,
      tool("Fork", () => fork(name)),
      tool("Delete", () => remove(name)),
    );
  }

  /** @param {string} original */
  async function fork(original) {
    const made = await request("POST", worldUrl(original, "fork"), { name: forkName(original, switcher.names) });
    await listWorlds();
    cards.children[switcher.names.indexOf(made.name)]?.scrollIntoView({ block: "nearest" });
    toast(`${made.name} is a paused copy of ${original}.`, "note", "fork", ["Open it", () => show(made.name)]);
  }

  /** @param {string} world */
  async function show(world) {
    dialog.close();
    await switcher.go(world);
  }

  /** @param {string} world */
  async function remove(world) {
    const text = "It closes for everyone, and goes to the trash with its history and its species.";
    if (!(await ask(`Delete ${world}?`, text, ["Delete"]))) return;
    const answer = await send("DELETE", worldUrl(world));
    trash.announce(`${world} is in the trash.`, Number(answer.headers.get("Biotope-Trash")));
    await listWorlds();
  }

  async function listWorlds() {
    const worlds = await switcher.refresh();
    // A paused world's picture is taken again when it has moved on.
    syncChildren(cards, worlds, ({ name, tick, running }) => [name, running || tick], worldCard);
    const states = worlds.map(({ tick, running }) => `${running ? "running" : "paused"} at ${formatCount(tick)}`);
    cards.querySelectorAll("small").forEach((state, place) => setText(state, states[place]));
  }

  async function open() {
    cards.replaceChildren();
    /** @type {[PresetInfo[], void]} */
    const [presets] = await Promise.all([request("GET", "api/presets"), listWorlds()]);
    chosen = undefined;
    choose(presets[0]);
    const library = presets.filter(({ model }) => model === "custom");
    const builtIn = presets.filter(({ model }) => model !== "custom");
    byId("built-in-cards", HTMLElement).replaceChildren(...builtIn.map(presetCard));
    byId("library-cards", HTMLElement).replaceChildren(...library.map(presetCard));
    dialog.showModal();
  }

  async function create() {
    const made = await request("POST", "api/worlds", {
      name: tidyName(name.value),
      preset: chosen?.name,
      running: true,
    });
    await show(made.name);
  }

  byId("new-world", HTMLButtonElement).onclick = unlessBusy(() => open().catch(showError));
  byId("new-model", HTMLButtonElement).onclick = unlessBusy(() =>
    modelTab.startNew().then(() => dialog.close(), showError),
  );
  const submit = unlessBusy(() => create().catch((why) => (error.textContent = messageOf(why))));
  byId("creation", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    void submit();
  };
  const refresh = throttled(async () => void (dialog.open && (await listWorlds().catch(() => {}))), 0);
  setInterval(refresh, REFRESH_MS);
}
