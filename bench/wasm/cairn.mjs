// Cairn's side of the comparison, and the scene that every side builds: both come from module.c.
import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";
import { STEP_SECONDS } from "./engine.mjs";

/** @import { Box, Engine } from "./engine.mjs" */

const BOX_DOUBLES = 8;

/**
 * Gives null, once the module has said why, if the scene cannot be compared.
 * @param {string} modulePath
 * @param {string} scene
 * @returns {Promise<{boxes: Box[], simd: Engine, scalar: Engine} | null>}
 */
export async function openCairn(modulePath, scene) {
    const wasi = new WASI({ version: "preview1" });
    const imports = { wasi_snapshot_preview1: wasi.wasiImport };
    const { instance } = await WebAssembly.instantiate(readFileSync(modulePath), imports);
    wasi.initialize(instance);
    const calls = /** @type {Record<string, (...numbers: number[]) => number>} */ (instance.exports);
    const memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);

    const name = new TextEncoder().encode(`${scene}\0`);
    const scratch = calls.malloc(Math.max(name.length, 8 * BOX_DOUBLES));
    new Uint8Array(memory.buffer).set(name, scratch);
    const bench = calls.bench_open(scratch);
    if (!bench) return null;

    // A view is made for each read, since growing the memory detaches the old ones.
    const readScratch = () => new Float64Array(memory.buffer, scratch, BOX_DOUBLES);

    /** @type {Box[]} */
    const boxes = Array.from({ length: calls.bench_count(bench) }, (_, index) => {
        calls.bench_get_box(bench, index, scratch);
        const [x, y, z, halfX, halfY, halfZ, mass, friction] = readScratch();
        return { position: [x, y, z], half: [halfX, halfY, halfZ], mass, friction };
    });

    /** @type {(name: string, scalar: boolean) => Engine} */
    const engine = (name, scalar) => ({
        name,
        create() {
            if (!calls.bench_create_world(bench, Number(scalar))) throw new Error(`${name} cannot make the world`);
            return {
                step() {
                    if (!calls.bench_step(bench, STEP_SECONDS)) throw new Error(`${name} cannot step`);
                },
                position(index) {
                    calls.bench_get_position(bench, index, scratch);
                    const [x, y, z] = readScratch();
                    return [x, y, z];
                },
                destroy: () => calls.bench_destroy_world(bench),
            };
        },
    });
    return { boxes, simd: engine("cairn", false), scalar: engine("cairn-scalar", true) };
}
