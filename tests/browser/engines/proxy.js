// An HTTP proxy for two things that WebDriver cannot do in every engine: it leads the shared name to loopback, and it
// collects what pages write to their consoles.

import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { text } from "node:stream/consumers";

import { SHARED_NAME } from "../playwright.config.js";

/** Runs in each page before its own scripts. Its requests are synchronous, so that none is lost when the page goes. */
function watchConsole() {
  const report = (...words) => {
    const request = new XMLHttpRequest();
    request.open("POST", "/console", false);
    request.send(words.join(" "));
  };
  for (const level of ["log", "info", "warn", "error"]) console[level] = report;
  addEventListener("error", ({ message }) => report(message));
  addEventListener("unhandledrejection", ({ reason }) => report(reason));
  addEventListener("securitypolicyviolation", ({ violatedDirective }) => report("Blocked by", violatedDirective));
}

/** Starts the proxy, which refuses every other name. It calls `onMessage` with each line of a page's console. */
export async function startProxy(onMessage) {
  const proxy = createServer(async (asked, answer) => {
    const { hostname, pathname } = new URL(asked.url);
    if (hostname !== SHARED_NAME) return answer.writeHead(403).end();
    if (pathname === "/console.js")
      return answer.setHeader("Content-Type", "text/javascript").end(`(${watchConsole})()`);
    if (pathname !== "/console") return forward(asked, answer);
    onMessage(await text(asked));
    answer.end();
  });
  await once(proxy.on("connect", tunnel).on("upgrade", upgrade).listen(0, "127.0.0.1"), "listening");
  return proxy;
}

function forward(asked, answer) {
  const { port, pathname, search } = new URL(asked.url);
  const isPage = pathname === "/";
  const headers = isPage ? { host: asked.headers.host } : asked.headers;
  const passed = request({ host: "127.0.0.1", port, path: pathname + search, method: asked.method, headers });
  passed.on("response", async (answered) => {
    if (isPage) delete answered.headers["content-length"];
    answer.writeHead(answered.statusCode, answered.headers);
    if (isPage) answer.end((await text(answered)).replace("<script", '<script src="/console.js"></script><script'));
    else pipeline(answered, answer, () => {});
  });
  asked.pipe(passed).on("error", () => answer.destroy());
}

/** Firefox asks for a tunnel, and opens its WebSocket inside. */
function tunnel({ url }, near) {
  near.write("HTTP/1.1 200 OK\r\n\r\n");
  join(near, new URL(`ws://${url}`), "");
}

/** WebKit sends a WebSocket's own request. */
function upgrade({ url, headers }, near) {
  const address = new URL(url);
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  join(near, address, `GET ${address.pathname}${address.search} HTTP/1.1\r\n${lines.join("")}\r\n`);
}

/** Connects a browser's socket to the server, which is sent `head` first. */
function join(near, { hostname, port }, head) {
  if (hostname !== SHARED_NAME) return near.destroy();
  const far = connect(Number(port), "127.0.0.1");
  far.write(head);
  pipeline(near, far, near, () => {});
}
