// The share dialog. It is made to be shown to a room: the server never sends it the host's key.

import { request } from "./api.js";
import { byId, copy, make, penOf } from "./dom.js";
import { ask, complain, messageOf } from "./messages.js";

/** @import { Invitation } from "./types.js" */
/** @import { World } from "./world.js" */

/** @type {Record<string, string>} */
const TITLES = { player: "Watch and draw", viewer: "Watch only" };
/** The light squares around a QR code. */
const MARGIN = 4;

/** @param {World} world */
export function setUpShare(world) {
  const dialog = byId("share", HTMLDialogElement);
  const status = byId("share-status", HTMLElement);
  const lock = byId("lock", HTMLInputElement);
  /** @type {Invitation[]} */
  let invitations = [];
  let chosen = 0;

  /** @param {number} place */
  function choose(place) {
    chosen = place;
    status.textContent = "";
    const tab = (/** @type {Invitation} */ { role }, /** @type {number} */ other) =>
      make("button", { ariaPressed: String(other === place), onclick: () => choose(other) }, TITLES[role]);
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
    choose(Math.max(0, Math.min(chosen, invitations.length - 1)));
    if (!dialog.open) dialog.showModal();
  }

  async function replace() {
    const text = "Everyone who came by this link is shut out until they have the new one.";
    if (!(await ask("Replace this link?", text, ["Replace"]))) return;
    await request("POST", `api/keys/${invitations[chosen].role}`);
    await open();
    status.textContent = "This is the new link.";
  }

  byId("open-share", HTMLButtonElement).onclick = () => open().catch(complain);
  byId("replace-key", HTMLButtonElement).onclick = () =>
    replace().catch((why) => (status.textContent = messageOf(why)));
  byId("copy-link", HTMLButtonElement).onclick = async () => {
    status.textContent = (await copy(byId("share-link", HTMLInputElement))) ? "Copied." : "Copy the selected link.";
  };
  world.on("heading", ({ locked }) => (lock.checked = locked));
  lock.onchange = async () => {
    if (!(await world.command("PATCH", "", { locked: lock.checked }))) lock.checked = !lock.checked;
  };
}

/** @param {Invitation | undefined} invitation There is none on a server without keys. */
function show(invitation) {
  byId("unshared", HTMLElement).hidden = Boolean(invitation);
  byId("invitation", HTMLElement).hidden = !invitation;
  if (!invitation) return;
  const { page, link, code, qr } = invitation;
  byId("share-typing", HTMLElement).hidden = !code;
  byId("share-page", HTMLElement).textContent = toType(page);
  byId("share-code", HTMLElement).textContent = code;
  byId("share-link", HTMLInputElement).value = link;
  drawQr(byId("qr", HTMLCanvasElement), qr);
}

/**
 * Browsers assume HTTPS for a bare name, but not beside a port.
 * @param {string} page
 * @returns {string}
 */
export function toType(page) {
  return page.replace(/^https:\/\/|^http:\/\/(?=.*:)|\/$/g, "");
}

/**
 * A pixel to a square, and black on white in either theme, which is what cameras expect.
 * @param {HTMLCanvasElement} canvas
 * @param {string[]} rows
 */
export function drawQr(canvas, rows) {
  canvas.width = canvas.height = rows.length + 2 * MARGIN;
  const pen = penOf(canvas);
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = "#000";
  rows.forEach((row, y) =>
    [...row].forEach((square, x) => square === "1" && pen.fillRect(MARGIN + x, MARGIN + y, 1, 1)),
  );
}
