// The generator on small headers: it keeps comments where they belong, and stops at what it cannot map.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { Clang } from "../../bindings/csharp/generator/clang.mjs";
import { functionLines } from "../../bindings/csharp/generator/functions.mjs";
import { readApi } from "../../bindings/csharp/generator/model.mjs";

/** @param {string} text */
function apiOf(text) {
    const folder = mkdtempSync(join(tmpdir(), "cairn-header-"));
    try {
        mkdirSync(join(folder, "cairn"));
        writeFileSync(join(folder, "cairn/one.h"), `#include <stdint.h>\n${text}\n`);
        return readApi(new Clang(folder));
    } finally {
        rmSync(folder, { recursive: true });
    }
}

test("what has no form in C# is an error with its place", () => {
    for (const text of [
        "struct cairn_a { uint32_t bits : 3; };",
        "struct cairn_a { long size; };",
        "struct cairn_a { _Alignas(16) float x; };",
        "struct cairn_a { union { float x; int y; }; };",
        "struct cairn_a { int count; float rest[]; };",
        "void cairn_print(const char *format, ...);",
        "static inline int cairn_one(void) { return 1; }",
        "extern int cairn_global;",
    ])
        assert.throws(() => apiOf(text), /one\.h:2: the C# binding has no form for/, text);
});

test("a comment goes with the declarations that it stands over or beside", () => {
    const api = apiOf(`/* A pair. */
typedef struct cairn_pair {
    float a, b; /* m */
    /* Above. */
    float c;
    float d;
} cairn_pair;

/* Both. */
void cairn_first(void);
void cairn_second(void);

void cairn_third(void);`);
    assert.equal(api.structs[0].comment, "A pair.");
    assert.deepEqual(
        api.structs[0].fields.map(({ comment }) => comment),
        ["m", "m", "Above.", ""],
    );
    assert.deepEqual(
        api.functions.map(({ comment }) => comment),
        ["Both.", "Both.", ""],
    );
});

test("an array whose length cannot be told stays a pointer", () => {
    const api = apiOf(
        "void cairn_fill(const uint32_t *indices, uint32_t triangle_count, float matrix[16], float *mass);",
    );
    const expected = "Fill(uint* indices, uint triangleCount, float* matrix, out float mass)";
    assert.ok(functionLines(api).some((line) => line.includes(expected)));
});
