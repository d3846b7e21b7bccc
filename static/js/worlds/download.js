// These functions have the browser save a file.

import { make } from "../ui/dom.js";
import { toast } from "../ui/messages.js";

/** Time for the browser to start saving, even if it asks where. */
const DOWNLOAD_MS = 60_000;
/** Those of our files that Chrome saves from a plain-HTTP page without asking. */
const ALWAYS_SAVED = /\.(txt|csv|json|png|gif)$/i;

/**
 * Saves an answer as a file. A plain link would not do, since it cannot carry the key.
 * @param {Response} answer
 * @param {string} name
 */
export async function download(answer, name) {
  offer(new File([await answer.blob()], name, { type: answer.headers.get("Content-Type") ?? "" }));
}

/**
 * Saves a file. Chrome blocks most kinds of file from a plain-HTTP address on the network, and tells the page nothing.
 * There the file gets `.txt` after its name.
 * @param {File} file
 */
export function offer(file) {
  if (isSecureContext || !("chrome" in window) || ALWAYS_SAVED.test(file.name)) return save(file);
  save(new File([file], `${file.name}.txt`, { type: "text/plain" }));
  const text = `Saved as ${file.name}.txt, since this browser blocks its real name on plain HTTP. Other programs may need the .txt taken off.`;
  toast(text, "note", "download", ["Save with its real name, then choose Keep", () => save(file)]);
}

/** @param {File} file */
function save(file) {
  const href = URL.createObjectURL(file);
  make("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
