// speedscope's importer. Its command only opens a browser, so its bundle is run here without the page.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { runInNewContext } from "node:vm";

// Stands in for whatever part of a browser the bundle touches while it loads.
/** @type {any} */
const anything = new Proxy(function () {}, {
    get: (_, key) => (key === Symbol.toPrimitive ? () => "" : key === "then" ? undefined : anything),
    apply: () => anything,
    construct: () => anything,
});

/**
 * @param {string} trace
 * @returns {Promise<{threads: {name: string, nanoseconds: number}[], warnings: string[]}>}
 */
export async function importIntoSpeedscope(trace) {
    const folder = join(dirname(createRequire(import.meta.url).resolve("speedscope/package.json")), "dist/release");
    const file = readdirSync(folder).find((name) => /^speedscope-.*\.js$/.test(name)) ?? "";
    const bundle = readFileSync(join(folder, file), "utf8");
    const importer = /async function (\w+)\(\w+,\w+\)\{return\(await \w+\)\.importProfileGroupFromText/.exec(bundle);
    if (!importer) throw new Error("this version of speedscope has no importProfileGroupFromText");
    const source = `${bundle.slice(0, bundle.lastIndexOf("console.log(`speedscope v"))}return ${importer[1]}})()`;

    /** @type {string[]} */
    const warnings = [];
    const warn = (/** @type {unknown[]} */ ...words) => warnings.push(words.join(" "));
    const browser = { self: anything, window: anything, document: anything, navigator: anything, matchMedia: anything };
    const globals = { console: { log() {}, warn, error: warn }, setTimeout, clearTimeout, TextDecoder, TextEncoder };
    const importText = runInNewContext(source, { ...browser, ...globals, localStorage: anything, URL });
    warnings.length = 0;

    const group = await importText("trace.json", trace);
    const threads = Array.from(group?.profiles ?? [], (/** @type {any} */ profile) => ({
        name: profile.getName(),
        nanoseconds: profile.getTotalNonIdleWeight() * 1000,
    }));
    return { threads, warnings };
}
