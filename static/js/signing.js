// A player gives their name once, and gets a key of their own for it.

import { identify, player } from "./access.js";
import { request } from "./api.js";
import { byId } from "./dom.js";
import { forgetKeys, useKey } from "./key.js";
import { ask, messageOf } from "./messages.js";

/** @returns {Promise<boolean>} False if the user cancels. */
export function signUp() {
  const [dialog, field] = [byId("sign-up", HTMLDialogElement), byId("own-name", HTMLInputElement)];
  const error = byId("sign-up-error", HTMLElement);

  async function send() {
    useKey((await request("POST", "api/players", { name: asName(field.value) })).key);
    await identify();
    dialog.close();
  }

  byId("sign-up-form", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    send().catch((why) => (error.textContent = messageOf(why)));
  };
  error.textContent = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(Boolean(player())), { once: true }));
}

/**
 * A name has no spaces or accents, and people's names do.
 * @param {string} typed
 * @returns {string}
 */
function asName(typed) {
  return typed
    .trim()
    .normalize("NFD")
    .replace(/\p{M}|['’.]/gu, "")
    .replace(/\s+/g, "-");
}

export async function signOut() {
  const text = `This browser forgets the key of ${player()}. The host can make a new one.`;
  if (!(await ask("Sign out?", text, ["Sign out"]))) return;
  forgetKeys();
  location.reload();
}
