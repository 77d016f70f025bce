// Reads source paths, and writes BUILD/tidy/compile_commands.json with one command for each. Prints those to check.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";

/** @typedef {{directory: string, file: string, command: string}} Command */

const build = process.argv[2];
/** @type {Command[]} */
const built = JSON.parse(readFileSync(`${build}/compile_commands.json`, "utf8"));
const tracy = resolve("build/tools/tracy-profiler-client/include/tracy");

/**
 * The commands that check one file: none if it is checked elsewhere, or needs a library that is not installed.
 * @param {string} path
 * @returns {Command[]}
 */
function commandsFor(path) {
    const file = resolve(path);
    const own = built.filter((command) => command.file === file);
    if (path === "physics/pebble/pebble.c") return own; // includes the rest of its folder, for both number types
    if (path.startsWith("physics/pebble/")) return [];
    if (own.length > 0) return [own.find(({ command }) => command.includes("ISA_SUFFIX=sse2")) ?? own[0]];
    const needsPeer = path.startsWith("bench/compare/peers/") || /^bench\/.*\/(box3d|jolt)_/.test(path);
    if (needsPeer || (path.startsWith("examples/tracy/") && !existsSync(tracy))) {
        console.error(`Skipping ${path}, whose library is not installed`);
        return [];
    }
    const compiler = path.endsWith(".c") ? "clang -std=c17" : "clang++ -std=c++17";
    const includes = [".", "runtime/include", "physics/pebble/include"].map((folder) => `-I${resolve(folder)}`);
    const flags = `${includes.join(" ")} -isystem ${tracy} -DTRACY_ENABLE`;
    return [{ directory: resolve("."), file, command: `${compiler} ${flags} -c ${file}` }];
}

const paths = readFileSync(0, "utf8").split("\n");
const commands = paths.filter((path) => /\.c(pp)?$/.test(path)).flatMap(commandsFor);
mkdirSync(`${build}/tidy`, { recursive: true });
writeFileSync(`${build}/tidy/compile_commands.json`, JSON.stringify(commands));
for (const file of new Set(commands.map((command) => command.file))) console.log(file);
