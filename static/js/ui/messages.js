// These functions tell the user something in a toast, or ask a question in a dialog.

import { byId, make, setText } from "./dom.js";

const MOST_TOASTS = 3;

/**
 * Shows a message until it has been read or clicked.
 * @param {string} text
 * @param {"note" | "problem"} kind
 * @param {string} topic It replaces an earlier message on this topic.
 * @param {[label: string, act: () => void]} [offer] Something to do about it.
 */
export function toast(text, kind = "note", topic = text, offer) {
  const toasts = byId("toasts", HTMLElement);
  keepInReach(toasts);
  const others = [...toasts.querySelectorAll("p")].filter((other) => other.dataset.topic !== topic);
  const message = make("p", { className: kind, onclick: () => message.remove() }, text);
  if (offer) message.append(make("button", { onclick: offer[1] }, offer[0]));
  message.dataset.topic = topic;
  toasts.replaceChildren(...others.slice(1 - MOST_TOASTS), message);
  setTimeout(() => message.remove(), (kind === "problem" || offer ? 6000 : 2500) + 50 * text.length);
}

/**
 * Moves the toasts into the open dialog, and back when it closes. Nothing behind a modal dialog can be clicked.
 * @param {HTMLElement} toasts
 */
function keepInReach(toasts) {
  const dialog = [...document.querySelectorAll("dialog:modal")].at(-1);
  const parent = dialog ?? document.querySelector("main");
  if (parent === toasts.parentElement) return;
  parent?.append(toasts);
  dialog?.addEventListener("close", () => keepInReach(toasts), { once: true });
}

/**
 * Shows an error in a toast.
 * @param {unknown} error
 */
export function showError(error) {
  toast(messageOf(error), "problem");
}

/** Removes a form's error when its cause may be gone: when the form is edited, or its dialog is closed. */
export function expireErrors() {
  const clear = (/** @type {Element | null} */ place) =>
    place?.querySelectorAll(".error[role=alert]").forEach((error) => error.replaceChildren());
  addEventListener("input", ({ target }) => target instanceof Element && clear(target.closest("form, .field")));
  for (const dialog of document.querySelectorAll("dialog")) dialog.addEventListener("close", () => clear(dialog));
}

/**
 * Says why the board does not move. While there is a notice, the last frame is dimmed.
 * @param {string} text
 */
export function showNotice(text) {
  setText(byId("notice", HTMLElement), text);
  document.body.classList.toggle("offline", text !== "");
}

/** Removes all toasts. */
export function clearToasts() {
  byId("toasts", HTMLElement).replaceChildren();
}

/**
 * Gives the words of anything that was thrown.
 * @param {unknown} error
 * @returns {string}
 */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Asks a question. The first answer is the suggested one.
 * @param {string} title
 * @param {string} text
 * @param {string[]} answers
 * @param {string} cancel The label of the button that cancels.
 * @returns {Promise<string | undefined>} Nothing, if the user cancels.
 */
export function ask(title, text, answers, cancel = "Cancel") {
  const dialog = byId("question", HTMLDialogElement);
  byId("question-title", HTMLElement).textContent = title;
  byId("question-text", HTMLElement).textContent = text;
  const buttons = answers.map((value, place) => make("button", { value, className: place ? "" : "primary" }, value));
  byId("answers", HTMLElement).replaceChildren(...buttons, make("button", { value: "" }, cancel));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue || undefined), { once: true });
  });
}
