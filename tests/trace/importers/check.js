// usage: node check.js PERFETTO_FOLDER TRACE.json...
// Imports each trace into Perfetto's trace processor and speedscope, and checks that they see what the file says.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { importIntoPerfetto } from "./perfetto.js";
import { importIntoSpeedscope } from "./speedscope.js";

/** @typedef {{ph: string, name: string, cat?: string, tid: number, dur: number, args?: object}} TraceEvent */

/** @param {string} folder @param {Buffer} bytes @param {TraceEvent[]} events */
async function checkPerfetto(folder, bytes, events) {
    const query = await importIntoPerfetto(folder, bytes);
    const count = (/** @type {string} */ type) => events.filter((event) => event.ph === type).length;
    const problems = "value > 0 and (severity != 'info' or name like 'flow%')";
    assert.equal(query(`select group_concat(name) from stats where ${problems}`), "");
    assert.equal(Number(query("select count(*) from slice")), count("X"));
    assert.equal(Number(query("select count(*) from flow")), count("s"));
    assert.equal(Number(query("select count(*) from counter")), count("C"));

    const nested = "slice child join slice parent on child.parent_id = parent.id";
    assert.equal(query(`select count(*) from ${nested} where child.ts + child.dur > parent.ts + parent.dur`), "0");
    assert.equal(query(`select count(*) from ${nested} where parent.category not in ('step', 'phase')`), "0");
    const arrows = "flow join slice source on slice_out = source.id join slice target on slice_in = target.id";
    const wrong = "source.category != 'job' or target.category != 'job' or source.ts + source.dur > target.ts";
    assert.equal(query(`select count(*) from ${arrows} where ${wrong}`), "0");
    return `${count("X")} slices, ${count("s")} arrows, ${count("C")} counter values`;
}

/** @param {Buffer} bytes @param {TraceEvent[]} events */
async function checkSpeedscope(bytes, events) {
    const { threads, warnings } = await importIntoSpeedscope(String(bytes));
    assert.deepEqual(warnings, []);
    assert.equal(threads.length, events.filter((event) => event.name === "thread_name").length);
    const stepTime = events.reduce((sum, event) => sum + (event.cat === "step" ? event.dur * 1000 : 0), 0);
    const leader = threads.find((thread) => thread.name.includes("worker 0"));
    assert.ok(leader && Math.abs(leader.nanoseconds - stepTime) < 1, "worker 0 is busy for as long as the steps last");
    return `${threads.length} threads`;
}

const [folder, ...paths] = process.argv.slice(2);
assert.ok(paths.length, "usage: node check.js PERFETTO_FOLDER TRACE.json...");
for (const path of paths) {
    const bytes = readFileSync(path);
    const events = JSON.parse(String(bytes)).traceEvents;
    console.log(`${path}: Perfetto read ${await checkPerfetto(folder, bytes, events)}`);
    console.log(`${path}: speedscope read ${await checkSpeedscope(bytes, events)}`);
}
