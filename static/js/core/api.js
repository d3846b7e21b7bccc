// These functions call the REST API. Their URLs are relative, so the page works under any path.

import { currentKey } from "./access-key.js";

/** A class shares a key and an address, so each page names itself. Over plain HTTP there is no randomUUID. */
const VIEWER = crypto.getRandomValues(new Uint32Array(3)).join("-");

/** An upload of more than this may itself be why the link seems dead. */
const LARGE_UPLOAD_BYTES = 256 * 1024;

/** @type {Set<AbortController>} One for each request that waits for its answer. */
const unanswered = new Set();

/** A Problem is a request that failed. It carries the server's own words, which are written to be shown to the user. */
export class Problem extends Error {
  /**
   * @param {string} detail
   * @param {{code?: string, retry_after?: number, line?: number | null}} answer
   */
  constructor(detail, { code = "", retry_after = 0, line = null } = {}) {
    super(line ? `Line ${line}: ${detail}` : detail);
    this.detail = detail;
    this.line = line;
    this.code = code;
    this.retryMs = 1000 * retry_after;
  }
}

/**
 * Tells whether an error is the server's refusal with this code.
 * @param {unknown} error
 * @param {string} code
 * @returns {error is Problem}
 */
export function isProblem(error, code) {
  return error instanceof Problem && error.code === code;
}

/**
 * Gives the URL of a world, or of one of its routes.
 * @param {string} name
 * @param {string} [route]
 * @returns {string}
 */
export function worldUrl(name, route) {
  return `api/worlds/${encodeURIComponent(name)}${route ? `/${route}` : ""}`;
}

/**
 * Gives a species' route within its world.
 * @param {string} name
 * @returns {string}
 */
export function speciesRoute(name) {
  return `species/${encodeURIComponent(name)}`;
}

/**
 * Sends a request with the page's key, and throws a Problem if it fails.
 * @param {string} method
 * @param {string} url
 * @param {object} [body] A file is sent as it is, and anything else as JSON.
 * @returns {Promise<Response>} Its status is a success.
 */
export async function send(method, url, body) {
  const headers = { "Biotope-Viewer": VIEWER, ...(currentKey() && { Authorization: `Bearer ${currentKey()}` }) };
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const waiting = new AbortController();
  if (!(body instanceof Blob && body.size > LARGE_UPLOAD_BYTES)) unanswered.add(waiting);
  const response = await fetch(url, { method, headers, body: sent, signal: waiting.signal }).catch(() => undefined);
  unanswered.delete(waiting);
  if (!response) throw new Problem("The server cannot be reached.", { code: "unreachable" });
  if (response.ok) return response;
  // A proxy's own refusal is not JSON.
  const answer = await response.json().catch(() => ({}));
  throw new Problem(answer.detail ?? `The server answered ${response.status}.`, answer);
}

/**
 * Makes the requests fail that are still unanswered. On a dead link a browser would wait for minutes, and they would take
 * up its few connections.
 */
export function giveUpWaiting() {
  for (const waiting of unanswered) waiting.abort();
}

/**
 * Sends a request as `send` does, and reads the answer's body.
 * @param {string} method
 * @param {string} url
 * @param {object} [body]
 * @returns {Promise<any>} The answer's JSON, or else its text.
 */
export async function request(method, url, body) {
  return bodyOf(await send(method, url, body));
}

/**
 * Reads an answer's body, as its content type says.
 * @param {Response} response
 * @returns {Promise<any>} Its JSON, or else its text.
 */
export function bodyOf(response) {
  return response.headers.get("content-type")?.includes("json") ? response.json() : response.text();
}
