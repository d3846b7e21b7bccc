// REST calls. URLs are relative, so the page works under any path.

/** A refusal by the server, in its own words. */
export class Problem extends Error {}

/**
 * @param {string} name
 * @param {string} [route]
 * @returns {string}
 */
export function worldUrl(name, route) {
  return `api/worlds/${encodeURIComponent(name)}${route ? `/${route}` : ""}`;
}

/**
 * @param {string} method
 * @param {string} url
 * @param {object} [body] A file is sent as it is, and anything else as JSON.
 * @returns {Promise<any>} The answer's JSON, or else its text.
 */
export async function request(method, url, body) {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(url, { method, body: sent }).catch(() => {
    throw new Problem("The server cannot be reached.");
  });
  const isJson = response.headers.get("content-type")?.includes("json");
  const answer = isJson ? await response.json() : await response.text();
  if (response.ok) return answer;
  const detail = answer.detail ?? `The server answered ${response.status}.`;
  throw new Problem(answer.line ? `Line ${answer.line}: ${detail}` : detail);
}
