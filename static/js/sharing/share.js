// The share dialog shows the links for guests. It is safe to show to a room, since the server never sends it the host's
// key.

import { request } from "../core/api.js";
import { byId, contextOf, copy, counted, make } from "../ui/dom.js";
import { ask, messageOf, showError } from "../ui/messages.js";
import { unlessBusy } from "../ui/presses.js";
import { bindSwitch } from "../ui/switches.js";
import { player } from "./access.js";

/** @import { Invitation, Role } from "../core/server-types.js" */
/** @import { Player } from "../core/types.js" */
/** @import { World } from "../core/world.js" */
/** @import { TimeTravel } from "../history/time-travel.js" */

/** @type {Record<string, string>} */
const TITLES = { player: "Watch and draw", viewer: "Watch only" };
/** The light squares around a QR code. */
const MARGIN = 4;

/**
 * Connects the share dialog: its links, replacing one, locking the world, and undoing guests' edits.
 * @param {World} world
 * @param {TimeTravel} timeTravel
 */
export function setUpShare(world, timeTravel) {
  const dialog = byId("share", HTMLDialogElement);
  const status = byId("share-status", HTMLElement);
  /** @type {Invitation[]} */
  let invitations = [];
  let chosen = 0;

  /** @param {number} place */
  function choose(place) {
    chosen = place;
    status.textContent = "";
    const tab = (/** @type {Invitation} */ { role }, /** @type {number} */ other) =>
      make("button", { "aria-pressed": String(other === place), onclick: () => choose(other) }, TITLES[role]);
    const tabs = byId("share-roles", HTMLElement);
    const hadFocus = tabs.contains(document.activeElement);
    tabs.replaceChildren(...invitations.map(tab));
    if (hadFocus) tabs.querySelectorAll("button")[place].focus();
    show(invitations[place]);
  }

  async function open() {
    const at = new URLSearchParams(location.search).get("at");
    const place = new URLSearchParams({ ...(world.name && { world: world.name }), ...(at && { at }) });
    invitations = await request("GET", `api/invitations?${place}`);
    if (invitations.length) showEmbedding(world.name, `${invitations[0].page}watch.html?${place}`);
    choose(Math.max(0, Math.min(chosen, invitations.length - 1)));
    if (!dialog.open) dialog.showModal();
  }

  async function replace() {
    const { role } = invitations[chosen];
    const options = await askAboutReplacing(role);
    if (!options) return;
    await request("POST", `api/keys/${role}`, options);
    await open();
    status.textContent = "This is the new link.";
  }

  byId("open-share", HTMLButtonElement).onclick = () => open().catch(showError);
  byId("replace-key", HTMLButtonElement).onclick = unlessBusy(() =>
    replace().catch((why) => (status.textContent = messageOf(why))),
  );
  const copyFrom = (/** @type {string} */ id) => async () => {
    status.textContent = (await copy(byId(id, HTMLInputElement))) ? "Copied." : "Copy the selected text.";
  };
  byId("copy-link", HTMLButtonElement).onclick = copyFrom("share-link");
  byId("copy-embed", HTMLButtonElement).onclick = copyFrom("embed-code");
  byId("undo-burst", HTMLButtonElement).onclick = () => {
    dialog.close();
    timeTravel.undoBurst();
  };
  bindSwitch(world, "lock", "locked");
  bindSwitch(world, "public", "public");
  world.on("heading", (heading) => (byId("embedding", HTMLElement).hidden = !heading.public));
}

/**
 * Fills in the address of a world's public page, and the HTML that frames it.
 * @param {string} name
 * @param {string} address
 */
function showEmbedding(name, address) {
  byId("public-page", HTMLAnchorElement).href = address;
  // A name has neither quotes nor brackets.
  const attributes = `src="${address.replaceAll("&", "&amp;")}" title="${name}" width="640" height="480"`;
  byId("embed-code", HTMLInputElement).value = `<iframe ${attributes}></iframe>`;
}

/**
 * Asks whether to replace a link, and whether the players who have keys of their own go with it.
 * @param {Role} role
 * @returns {Promise<{remove_players?: boolean} | undefined>} Nothing, if the host cancels.
 */
async function askAboutReplacing(role) {
  const [title, text] = [
    "Replace this link?",
    "Everyone who came by this link is shut out until they have the new one.",
  ];
  /** @type {Player[]} */
  const players = role === "player" ? await request("GET", "api/players") : [];
  if (!players.length) return (await ask(title, text, ["Replace"])) ? {} : undefined;
  const [keep, remove] = ["Replace, and keep them", "Replace, and remove them"];
  const named = `Those who gave their name have keys of their own: ${counted(players.length, "player")}. Their species stay either way.`;
  const answer = await ask(title, `${text} ${named}`, [keep, remove]);
  return answer ? { remove_players: answer === remove } : undefined;
}

/** @param {Invitation | undefined} invitation There is none on a server without keys, or for a personal key. */
function show(invitation) {
  byId("unshared", HTMLElement).hidden = Boolean(invitation || player());
  byId("personal-share", HTMLElement).hidden = Boolean(invitation || !player());
  byId("invitation", HTMLElement).hidden = !invitation;
  byId("share", HTMLElement).classList.toggle("inviting", Boolean(invitation));
  if (!invitation) return;
  const { page, link, code, qr } = invitation;
  byId("share-typing", HTMLElement).hidden = !code;
  // A long address breaks before a slash, and not inside a word.
  const parts = addressToType(page).split(/(?=\/)/);
  byId("share-page", HTMLElement).replaceChildren(...parts.flatMap((part) => [part, make("wbr")]));
  byId("share-code", HTMLElement).textContent = code;
  byId("share-link", HTMLInputElement).value = link;
  drawQr(byId("qr", HTMLCanvasElement), qr);
}

/**
 * Shortens an address to what a guest must type. Browsers assume HTTPS for a bare name, but not beside a port.
 * @param {string} page
 * @returns {string}
 */
export function addressToType(page) {
  return page.replace(/^https:\/\/|^http:\/\/(?=.*:)|\/$/g, "");
}

/**
 * Draws a QR code with a pixel for each square. It is black on white in either theme, which is what cameras expect.
 * @param {HTMLCanvasElement} canvas
 * @param {string[]} rows
 */
export function drawQr(canvas, rows) {
  canvas.width = canvas.height = rows.length + 2 * MARGIN;
  const context = contextOf(canvas);
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.fillStyle = "#000";
  rows.forEach((row, y) =>
    [...row].forEach((square, x) => square === "1" && context.fillRect(MARGIN + x, MARGIN + y, 1, 1)),
  );
}
