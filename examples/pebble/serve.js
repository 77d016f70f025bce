// Serves the demo on loopback: node serve.js PEBBLE_WASM [PORT]. Port 0 takes any free one.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html; charset=utf-8", ".js": "text/javascript", ".wasm": "application/wasm" };
const [wasm, port = "8080"] = process.argv.slice(2);
if (!wasm || !/^\d+$/.test(port) || Number(port) > 65535) {
    console.error("usage: node serve.js PEBBLE_WASM [PORT]");
    process.exit(2);
}

const server = createServer(async (request, response) => {
    const name = (request.url ?? "/").split("?")[0].slice(1) || "index.html";
    const file = name === "pebble.wasm" ? wasm : /^\w+\.(html|js)$/.test(name) && new URL(name, import.meta.url);
    const content = file && await readFile(file).catch(() => undefined);
    if (!content) return void response.writeHead(404).end("Not found\n");
    // An isolated page gets a clock fine enough for the monitor.
    response.writeHead(200, {
        "Content-Type": TYPES[extname(name)],
        "Cache-Control": "no-store",
        "Cross-Origin-Opener-Policy": "same-origin",
        "Cross-Origin-Embedder-Policy": "require-corp",
    }).end(content);
});
server.on("error", (error) => {
    console.error(`Cannot serve on port ${port}: ${error.message}`);
    process.exit(1);
});
server.listen(Number(port), "127.0.0.1", () => {
    const address = /** @type {import("node:net").AddressInfo} */ (server.address());
    console.log(`http://127.0.0.1:${address.port}/`);
});
