// A static host on localhost, as strict as the viewer promises to work under.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";

export const STRICT_POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * @typedef {object} Site
 * @property {Record<string, string>} folders The folder behind each URL prefix; the first match wins.
 * @property {Record<string, string>} [pages] Contents by path, which come before the folders.
 * @property {Record<string, (response: import("node:http").ServerResponse) => void>} [handlers] Answer a path themselves.
 * @property {Record<string, string>} [headers] Added to every response.
 */

/** @param {Site} site */
export async function serve({ folders, pages = {}, handlers = {}, headers = {} }) {
  /** @type {string[]} */
  const requested = [];

  /** @param {string} url */
  async function contents(url) {
    if (url in pages) return pages[url];
    const prefix = Object.keys(folders).find((prefix) => url.startsWith(prefix));
    return prefix && readFile(path.join(folders[prefix], url.slice(prefix.length))).catch(() => undefined);
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url ?? "", "http://localhost").pathname.replace(/\/$/, "/index.html");
    requested.push(url);
    if (url in handlers) return handlers[url](response);
    const body = url === "/favicon.ico" ? "" : await contents(url);
    response.writeHead(body === undefined ? 404 : 200, {
      "content-type": TYPES[path.extname(url)] ?? "application/octet-stream",
      "content-security-policy": STRICT_POLICY,
      ...headers,
    });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    origin: `http://127.0.0.1:${port}`,
    requested,
    close() {
      server.close().closeAllConnections();
    },
  };
}
