// Perfetto's trace processor, as the web worker that its viewer ships, driven over its protobuf interface.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";

const APPEND = 1;
const FINISH = 2;
const QUERY = 3;

/** @param {number} value */
function varint(value) {
    const bytes = [];
    for (; value >= 128; value = Math.floor(value / 128)) bytes.push((value % 128) + 128);
    return Buffer.from([...bytes, value]);
}

/** @param {number} number @param {number | Buffer} value */
function field(number, value) {
    if (typeof value === "number") return Buffer.concat([varint(number * 8), varint(value)]);
    return Buffer.concat([varint(number * 8 + 2), varint(value.length), value]);
}

/**
 * The length-delimited fields of a message that have this number.
 * @param {Buffer} message
 * @param {number} number
 */
function fields(message, number) {
    let place = 0;
    const readVarint = () => {
        let value = 0;
        for (let scale = 1; ; scale *= 128) {
            const byte = message[place++];
            value += (byte % 128) * scale;
            if (byte < 128) return value;
        }
    };
    const found = [];
    while (place < message.length) {
        const tag = readVarint();
        if (tag % 8 !== 0 && tag % 8 !== 2) throw new Error(`unexpected wire type ${tag % 8}`);
        const value = readVarint();
        if (tag % 8 === 0) continue;
        if (tag >> 3 === number) found.push(message.subarray(place, place + value));
        place += value;
    }
    return found;
}

/**
 * Imports a trace, and returns a function that gives the one value of an SQL query, as text.
 * @param {string} folder that holds engine_bundle.js and trace_processor.wasm
 * @param {Buffer} trace
 */
export async function importIntoPerfetto(folder, trace) {
    // The worker would fetch its WebAssembly, and tests for a TypeError that here comes from another context.
    const source = readFileSync(join(folder, "engine_bundle.js"), "utf8")
        .replace("locateFile: (s) => s,", "locateFile: (s) => s, wasmBinary: self.wasmBinary,")
        .replace("err instanceof TypeError", "err.name === 'TypeError'");
    /** @type {any} */
    const self = { wasmBinary: readFileSync(join(folder, "trace_processor.wasm")), location: { href: "" } };
    const globals = { console, performance, setTimeout, clearTimeout, TextDecoder, TextEncoder, Uint8Array };
    runInNewContext(source, { ...globals, self, importScripts() {} });
    await new Promise((resolve) => setTimeout(resolve));

    /** @type {Buffer[]} */
    let replies = [];
    /** @type {any} */
    const port = { postMessage: (/** @type {Uint8Array} */ data) => replies.push(Buffer.from(data)) };
    self.onmessage({ data: port });

    let sequence = 0;
    /** @param {number} method @param {Buffer[]} parts */
    const call = (method, ...parts) => {
        replies = [];
        port.onmessage({ data: field(1, Buffer.concat([field(1, sequence++), field(2, method), ...parts])) });
        return fields(Buffer.concat(replies), 1)[0];
    };

    const errors = fields(call(APPEND, field(101, trace)), 201).flatMap((result) => fields(result, 2));
    if (errors.length) throw new Error(`Perfetto refused the trace: ${errors}`);
    call(FINISH);

    return (/** @type {string} */ sql) => {
        const query = Buffer.from(`select ifnull(cast((${sql}) as text), '')`);
        const [result] = fields(call(QUERY, field(103, field(1, query))), 203);
        if (fields(result, 2).length) throw new Error(`${sql}: ${fields(result, 2)}`);
        return String(fields(fields(result, 3)[0], 5)[0]).replace(/\0$/, "");
    };
}
