// What Clang says about the public headers: their declarations, their types as trees, and their constants' values.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/**
 * @typedef {{offset?: number, tokLen?: number, file?: string, expansionLoc?: Location}} Location
 * @typedef {object} Node A node of Clang's JSON syntax tree, as far as it is used.
 * @property {string} kind
 * @property {string} name
 * @property {string} id
 * @property {Location} loc
 * @property {{begin: Location, end: Location}} range
 * @property {{qualType: string}} type
 * @property {Node[]} [inner]
 * @property {Node} decl
 * @property {Node} [ownedTagDecl]
 * @property {string} [qualifiers]
 * @property {string} [tagUsed]
 * @property {number} size
 * @property {boolean} [completeDefinition]
 * @property {boolean} [isBitfield]
 * @property {boolean} [variadic]
 * @typedef {{name: string, parameters: string[] | null, body: string, file: string}} Macro
 * @typedef {{type: string, value: string}} Value A C# type, and a literal of it.
 */

/**
 * Clang names a location's file only where it differs from that of the last one printed. This names it everywhere.
 * @param {any} value
 * @param {{file?: string}} last
 */
function fillInFiles(value, last) {
    if (typeof value !== "object" || value === null) return;
    if ("offset" in value) last.file = value.file ??= last.file;
    else for (const member of Object.values(value)) fillInFiles(member, last);
}

// Prints a constant's C# type and value. One of any other type does not compile.
const VALUE_PRINTER = String.raw`
#include <stdio.h>
static void show_int(int value, size_t size) { printf("int %d\n", value); }
static void show_uint(unsigned value, size_t size) { printf("uint %u\n", value); }
static void show_long(long long value, size_t size) { printf("long %lld\n", value); }
static void show_ulong(unsigned long long value, size_t size) { printf("ulong %llu\n", value); }
static void show_float(float value, size_t size) { printf("float %.9gf\n", value); }
static void show_double(double value, size_t size) { printf("double %.17gd\n", value); }
static void show_bytes(const char *value, size_t size)
{
    printf("bytes ");
    for (size_t i = 0; i + 1 < size; i++)
        printf(i ? ", %d" : "%d", (unsigned char)value[i]);
    printf("\n");
}
#define SHOW(x) _Generic((x), int: show_int, unsigned: show_uint, long: show_long, long long: show_long, \
    unsigned long: show_ulong, unsigned long long: show_ulong, float: show_float, double: show_double, \
    char *: show_bytes)((x), sizeof(x));
`;

export class Clang {
    /** @param {string} include The folder that holds cairn/. */
    constructor(include) {
        this.include = include;
        this.headers = readdirSync(join(include, "cairn")).filter((name) => name.endsWith(".h"));
        this.includes = this.headers
            .sort()
            .map((name) => `#include <cairn/${name}>\n`)
            .join("");
    }

    /** @param {string[]} options @param {string} source What follows the headers. */
    run(options, source = "") {
        const input = this.includes + source;
        const all = ["-std=c17", "-w", "-I", this.include, ...options, "-x", "c", "-"];
        return execFileSync(process.env.CLANG ?? "clang", all, { input, encoding: "utf8", maxBuffer: 1 << 30 });
    }

    /** @param {string} source @returns {Node[]} */
    parse(source = "") {
        const tree = JSON.parse(this.run(["-fsyntax-only", "-Xclang", "-ast-dump=json"], source));
        fillInFiles(tree, {});
        return tree.inner;
    }

    /** @param {string | undefined} file */
    isPublic(file) {
        return file?.startsWith(this.include) ?? false;
    }

    declarations() {
        return this.parse().filter((node) => this.isPublic((node.loc.expansionLoc ?? node.loc).file));
    }

    /**
     * A declaration has its type only as text. A typedef has it as a tree, so each text is parsed again as one.
     * @param {string[]} spellings
     * @returns {Map<string, Node>}
     */
    typeTrees(spellings) {
        const probes = spellings.map((spelling, i) => `typedef __typeof__(${spelling}) probe_${i};\n`);
        const nodes = this.parse(probes.join("")).slice(-spellings.length);
        return new Map(spellings.map((spelling, i) => [spelling, nodes[i]]));
    }

    /**
     * The macros that stand for something: not the include guards, nor CAIRN_API.
     * @returns {Macro[]}
     */
    macros() {
        const macros = [];
        let file = "";
        for (const line of this.run(["-E", "-dD"]).split("\n")) {
            file = /^# \d+ "(.*)"/.exec(line)?.[1] ?? file;
            const [, name, parameters, body] = /^#define (\w+)(?:\((.*?)\))? (.+)/.exec(line) ?? [];
            if (name && this.isPublic(file) && name !== "CAIRN_API")
                macros.push({ name, parameters: parameters?.split(",") ?? null, body, file });
        }
        return macros;
    }

    /**
     * Evaluates constants by running a program that prints them.
     * @param {string[]} names
     */
    values(names) {
        const folder = mkdtempSync(join(tmpdir(), "cairn-values-"));
        try {
            const program = join(folder, "values");
            this.run(
                ["-o", program],
                `${VALUE_PRINTER}int main(void) {\n${names.map((name) => `SHOW(${name})\n`).join("")}}\n`,
            );
            const lines = execFileSync(program, { encoding: "utf8" }).split(/\r?\n/);
            /** @type {Map<string, Value>} */
            const values = new Map();
            for (const [i, name] of names.entries()) {
                const [type, ...words] = lines[i].split(" ");
                values.set(name, { type, value: words.join(" ") });
            }
            return values;
        } finally {
            rmSync(folder, { recursive: true });
        }
    }
}
