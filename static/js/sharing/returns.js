// This file shows the host who asks to come back as a player, and lets the host decide.

import { request } from "../core/api.js";
import { throttled } from "../core/throttle.js";
import { byId, formatCount, setText } from "../ui/dom.js";
import { showError } from "../ui/messages.js";
import { unlessBusy } from "../ui/presses.js";
import { RowList } from "../ui/rows.js";
import { playerKey, role } from "./access.js";

/** @import { ListedReturn, ReturnDecision } from "../core/server-types.js" */
/** @import { Row } from "../ui/rows.js" */

const REFRESH_MS = 2000;

/** Connects the button that shows while someone waits, on the projector too, and the dialog that it opens. */
export function setUpReturns() {
  const [button, dialog] = [byId("open-returns", HTMLButtonElement), byId("returns", HTMLDialogElement)];
  const letAllIn = byId("let-all-in", HTMLButtonElement);
  const list = new RowList(byId("returning", HTMLElement), (action) => action());
  /** @type {ListedReturn[]} */
  let waiting = [];

  /** Whether another request has its name. One of the two is then not who they say. */
  const isDisputed = (/** @type {ListedReturn} */ one) =>
    waiting.some((other) => other !== one && other.name === one.name);
  const undisputed = () => waiting.filter((one) => !isDisputed(one)).map(({ number }) => number);

  /**
   * @param {ListedReturn} one
   * @returns {Row}
   */
  function rowOf(one) {
    const { number, name, address } = one;
    return {
      key: number,
      title: `${name} · ${number}`,
      details: `from ${address}${isDisputed(one) ? ". Another browser gives this name too: ask for the number." : ""}`,
      actions: { "Let in": () => decide({ approve: [number] }), Refuse: () => decide({ refuse: [number] }) },
    };
  }

  const refresh = throttled(async () => {
    // Without a key, the server has no players.
    const isAsked = role() === "host" && playerKey() && !document.hidden;
    waiting = isAsked ? await request("GET", "api/returns").catch(() => waiting) : [];
    list.show(waiting.map(rowOf));
    button.hidden = !waiting.length;
    setText(button, waiting.length === 1 ? "A player asks to come back" : `${waiting.length} players ask to come back`);
    letAllIn.hidden = undisputed().length < 2;
    setText(letAllIn, `Let ${formatCount(undisputed().length)} in`);
    if (!waiting.length) dialog.close();
  }, 0);

  /** @param {ReturnDecision} decision */
  async function decide(decision) {
    await request("PATCH", "api/returns", decision).catch(showError);
    await refresh();
  }

  button.onclick = () => dialog.showModal();
  letAllIn.onclick = unlessBusy(() => decide({ approve: undisputed() }));
  setInterval(refresh, REFRESH_MS);
}
