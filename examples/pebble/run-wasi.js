// Runs a wasm32-wasi command under Node: node run-wasi.js COMMAND_WASM [ARGUMENTS].
import { readFile } from "node:fs/promises";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
if (!args.length) {
    console.error("usage: node run-wasi.js COMMAND_WASM [ARGUMENTS]");
    process.exit(2);
}
const wasi = new WASI({ version: "preview1", args, returnOnExit: true });
const { instance } = await WebAssembly.instantiate(await readFile(args[0]), { wasi_snapshot_preview1: wasi.wasiImport });
process.exitCode = wasi.start(instance);
