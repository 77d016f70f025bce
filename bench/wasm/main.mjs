// Steps one scene on Cairn, Havok and Rapier, all as WebAssembly in this process. They take turns, round after round.
import { parseArgs } from "node:util";
import { openCairn } from "./cairn.mjs";
import { openHavok } from "./havok.mjs";
import { openRapier } from "./rapier.mjs";

/** @import { Box, Engine } from "./engine.mjs" */
/** @typedef {{ms: number, drift: number}} Trial The mean time of a step, and the farthest that a body ends from its start. */

const USAGE = "usage: ./dev bench wasm [SCENE] [--steps 100] [--rounds 3] [--scalar]";
const WARM_UP_STEPS = 10; // untimed, since V8 compiles a function when it is first called

/**
 * @param {Engine} engine
 * @param {Box[]} boxes
 * @param {number} steps
 * @returns {Trial}
 */
function runTrial(engine, boxes, steps) {
    const world = engine.create(boxes);
    const start = performance.now();
    for (let step = 0; step < steps; step++) world.step();
    const ms = (performance.now() - start) / steps;
    const distances = boxes.map(({ position }, index) =>
        Math.hypot(...world.position(index).map((now, axis) => now - position[axis])),
    );
    world.destroy();
    return { ms, drift: distances.reduce((a, b) => Math.max(a, b)) };
}

/** @param {number[]} values */
function median(values) {
    const sorted = values.toSorted((a, b) => a - b);
    return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * @param {Engine[]} engines Cairn comes first.
 * @param {Trial[][]} rounds
 */
function report(engines, rounds) {
    const times = engines.map((_, index) => median(rounds.map((round) => round[index].ms)));
    const rows = engines.map(({ name }, index) => [
        name,
        times[index].toFixed(2),
        `${(times[index] / times[0]).toFixed(2)}x`,
        median(rounds.map((round) => round[index].drift)).toFixed(4),
    ]);
    for (const [name, ...figures] of [["engine", "ms/step", "of Cairn's", "drift, m"], ...rows])
        console.log(name.padEnd(12) + figures.map((figure) => figure.padStart(12)).join(""));
}

function readOptions() {
    try {
        const { values, positionals } = parseArgs({
            allowPositionals: true,
            options: { steps: { type: "string" }, rounds: { type: "string" }, scalar: { type: "boolean" } },
        });
        const [modulePath, scene = "village", ...rest] = positionals;
        const [steps, rounds] = [Number(values.steps ?? 100), Number(values.rounds ?? 3)];
        if (!modulePath || rest.length) throw new Error("name one scene");
        if (![steps, rounds].every((count) => Number.isInteger(count) && count > 0))
            throw new Error("--steps and --rounds take whole numbers from 1");
        return { modulePath, scene, steps, rounds, scalar: values.scalar };
    } catch (error) {
        console.error(`${/** @type {Error} */ (error).message}\n${USAGE}`);
        return process.exit(2);
    }
}

const { modulePath, scene, steps, rounds, scalar } = readOptions();
const cairn = (await openCairn(modulePath, scene)) ?? process.exit(2);
const engines = [cairn.simd, ...(scalar ? [cairn.scalar] : []), await openHavok(), await openRapier()];

console.log(`${scene}: ${cairn.boxes.length} bodies, ${steps} steps, median of ${rounds}; Node ${process.version}`);
for (const engine of engines) runTrial(engine, cairn.boxes, WARM_UP_STEPS);
report(
    engines,
    Array.from({ length: rounds }, () => engines.map((engine) => runTrial(engine, cairn.boxes, steps))),
);
