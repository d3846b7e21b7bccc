// This file signs players up and out. A player gives their name once, and gets a personal key for it.

import { forgetKeys, useKey } from "../core/access-key.js";
import { isProblem, request } from "../core/api.js";
import { tidyName } from "../core/names.js";
import { byId, sleep } from "../ui/dom.js";
import { ask, messageOf } from "../ui/messages.js";
import { unlessBusy } from "../ui/presses.js";
import { identify, player } from "./access.js";

/** @import { ReturnOutcome, ReturnTicket } from "../core/server-types.js" */

const POLL_MS = 1500;

/**
 * Asks for the player's name, and makes the key that the server gives for it the page's own. Whoever has that name
 * already can ask the host to let them back in.
 * @returns {Promise<"new" | "back" | undefined>} Nothing, if the user cancels.
 */
export function signUp() {
  const [dialog, field] = [byId("sign-up", HTMLDialogElement), byId("own-name", HTMLInputElement)];
  const [error, comeBack] = [byId("sign-up-error", HTMLElement), byId("come-back", HTMLButtonElement)];
  /** @type {"new" | "back" | undefined} */
  let outcome;
  const closed = new AbortController();

  /**
   * @param {string} key
   * @param {"new" | "back"} how
   */
  async function become(key, how) {
    useKey(key);
    await identify();
    outcome = how;
    dialog.close();
  }

  async function asNew() {
    await become((await request("POST", "api/players", { name: tidyName(field.value) })).key, "new");
  }

  async function asBefore() {
    /** @type {ReturnTicket} */
    const { number, ticket } = await request("POST", "api/returns", { name: tidyName(field.value) });
    showNumber(String(number));
    const key = await waitForHost(ticket, closed.signal).finally(() => closed.signal.aborted || showNumber(""));
    if (key) await become(key, "back");
  }

  /** @param {unknown} why */
  function showRefusal(why) {
    error.textContent = messageOf(why);
    comeBack.hidden &&= !isProblem(why, "name_taken");
  }

  const submit = unlessBusy(asNew);
  byId("sign-up-form", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    submit().catch(showRefusal);
  };
  comeBack.onclick = unlessBusy(() => asBefore().catch(showRefusal));
  field.oninput = () => (comeBack.hidden = true);
  comeBack.hidden = true;
  showNumber("");
  dialog.showModal();
  dialog.addEventListener("close", () => closed.abort(), { once: true });
  return new Promise((resolve) => (closed.signal.onabort = () => resolve(outcome)));
}

/** @param {string} number While there is one, it stands in the form's place. */
function showNumber(number) {
  byId("return-number", HTMLElement).textContent = number;
  byId("sign-up-error", HTMLElement).textContent = "";
  byId("waiting", HTMLElement).hidden = !number;
  byId("sign-up-form", HTMLElement).hidden = Boolean(number);
}

/**
 * Waits until the host has decided, and throws if the answer is no.
 * @param {string} ticket
 * @param {AbortSignal} cancelled
 * @returns {Promise<string | undefined>} The player's key. Nothing, if the user cancels.
 */
async function waitForHost(ticket, cancelled) {
  for (await sleep(POLL_MS); !cancelled.aborted; await sleep(POLL_MS)) {
    /** @type {ReturnOutcome} */
    const { key } = await request("POST", "api/returns/claim", { ticket }).catch((why) => {
      if (isProblem(why, "unreachable")) return { key: null };
      throw why;
    });
    if (key && !cancelled.aborted) return key;
  }
  return undefined;
}

/**
 * Forgets the player's key and reloads the page, after asking whether their code should go too.
 * @param {() => void} eraseCode Removes the player's draft and versions from this browser.
 * @param {string} world For the next user, who cannot open this player's practice world. The first, if it is empty.
 */
export async function signOut(eraseCode, world) {
  const [keep, erase] = ["Sign out", "Sign out and erase my code"];
  const text = `This browser forgets the key of ${player()}, and the host can let you back in. The server keeps your draft and its versions, and so does this browser, unless you erase them here.`;
  const answer = await ask("Sign out?", text, [keep, erase]);
  if (!answer) return;
  if (answer === erase) eraseCode();
  forgetKeys();
  location.replace(`?${new URLSearchParams({ world })}`);
}
