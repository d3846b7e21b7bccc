// This file finds out the page's role, which decides what controls it shows. Without a valid key, it asks for one.

import { currentKey, keepKey, keyIn, personalKey, takeKeyFromAddress, useKey } from "../core/access-key.js";
import { isProblem, request, send } from "../core/api.js";
import { classOf, classPage } from "../core/class-pages.js";
import { byId, setText } from "../ui/dom.js";
import { messageOf } from "../ui/messages.js";

/** @import { Role } from "../core/server-types.js" */

const NO_KEY = "Type the code that your host shows, or paste the link that you were given.";
const OLD_KEY = "Your link no longer works. Ask your host for the new code or link.";

let identifiedKey = "";

/**
 * Gives the page's role, which is undefined while it has no valid key.
 * @returns {Role | undefined}
 */
export function role() {
  return /** @type {Role | undefined} */ (document.body.dataset.role);
}

/**
 * Gives the player's name.
 * @returns {string} Empty without a personal key.
 */
export function player() {
  return document.body.dataset.player ?? "";
}

/**
 * Gives the key with which the role was last found out.
 * @returns {string} The page's own key may have changed since, and not be tried yet.
 */
export function playerKey() {
  return identifiedKey;
}

/**
 * Names the open class wherever the page has a place for it.
 * @param {string} name
 * @param {boolean} hasOthers Whether the server has other classes. Without any, most of those places are hidden.
 */
export function showClass(name, hasOthers) {
  document.body.classList.toggle("several-classes", hasOthers);
  for (const place of document.querySelectorAll(".class-name")) setText(place, name);
}

/**
 * Asks who the page's key is. A player is who they were before, if that key still works.
 * @returns {Promise<{role: Role, player: string | null, class_name: string | null}>}
 */
async function askAccess() {
  const [access, brought] = [await request("GET", "api/access"), currentKey()];
  if (access.role !== "player" || access.player || !personalKey()) return access;
  useKey(personalKey());
  return request("GET", "api/access").catch((why) => {
    useKey(brought);
    if (!isProblem(why, "unauthorized")) throw why;
    return access;
  });
}

/**
 * Asks the server for the page's role. It fails only if the server cannot be reached.
 * @returns {Promise<boolean>} False if there is no valid key, and the user is being asked for one.
 */
export async function identify() {
  takeKeyFromAddress();
  const gate = byId("gate", HTMLDialogElement);
  try {
    const access = await askAccess();
    Object.assign(document.body.dataset, { role: access.role, player: access.player ?? "" });
    identifiedKey = currentKey();
    if (role() !== "host") {
      keepKey(Boolean(player()));
      showClass(access.class_name ?? "", access.class_name !== null);
    }
    gate.close();
    return true;
  } catch (error) {
    if (!isProblem(error, "unauthorized")) throw error;
    delete document.body.dataset.role;
    byId("gate-text", HTMLElement).textContent = currentKey() ? OLD_KEY : NO_KEY;
    // Not modal, since there is nothing to go back to.
    gate.show();
    return false;
  }
}

/**
 * Connects the dialog that asks for a join code, a link or a key.
 * @param {(world?: string | null) => void} enter Called when there is a new key to try, with the world that it came for.
 */
export function setUpJoinDialog(enter) {
  const [field, error] = [byId("gate-code", HTMLInputElement), byId("gate-error", HTMLElement)];

  async function join() {
    const { key, world, page = location.pathname } = await redeem(field.value.trim());
    if (page !== location.pathname) {
      return location.replace(
        `${location.origin}${page}${world ? `?${new URLSearchParams({ world })}` : ""}#key=${key}`,
      );
    }
    useKey(key);
    field.value = error.textContent = "";
    enter(world);
  }

  byId("gate-form", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    join().catch((why) => (error.textContent = messageOf(why)));
  };
  // A pasted link may be the host's, and this screen may be on a projector.
  field.oninput = () => (field.type = field.value.length > 12 ? "password" : "text");
}

/**
 * @param {string} typed A link, a key or a join code.
 * @returns {Promise<{key: string, world?: string | null, page?: string}>} With the path of its class's page, where
 *   that may be another.
 */
async function redeem(typed) {
  const key = keyIn(typed);
  if (key !== undefined) {
    const page = typed.startsWith(`${location.origin}/`) ? new URL(typed).pathname : undefined;
    return { key, page, world: new URLSearchParams(/\?[^#]*/.exec(typed)?.[0]).get("world") };
  }
  if (/^[\w.~-]{16,}$/.test(typed)) return { key: typed };
  const response = await send("POST", "api/join", { code: typed });
  const granted = await response.json();
  return { ...granted, page: granted.class && classPage(granted.class, classOf(response)) };
}
