// write_fuzz_seeds NAME FOLDER writes seeds for the fuzz target NAME, if it reads files. They come from random play in
// the sandbox, so they hold all that this version of the library can, with caches that it accepts.
#include "runtime/state/saved/file.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/sandbox.h"
#include "tests/record/game.h"

#include <string.h>

#define SEEDS 12
#define CHANGES 80 // of each seed, of which most are refused

static void write_seed(const char *folder, uint64_t number, const void *bytes, size_t size)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/sandbox-%u", folder, (unsigned)number);
    FILE *file = fopen(path, "wb");
    fuzz_check(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void play(Sandbox *sandbox, uint64_t seed, int changes)
{
    for (int i = 0; i < changes; i++) {
        uint8_t choices[32];
        for (size_t k = 0; k < sizeof choices; k++)
            choices[k] = (uint8_t)(random_bits(&seed) >> 24);
        sandbox->script = (Script){choices, sizeof choices};
        sandbox_change(sandbox);
    }
    sandbox->script = (Script){0};
}

// Every other file gets another revision, so that its caches are rebuilt.
static void write_saved(Sandbox *sandbox, const char *folder, uint64_t seed)
{
    play(sandbox, seed, CHANGES);
    const Bytes file = seed % 3 ? save_world(sandbox->world) : save_without_level(sandbox->world);
    const uint64_t lasting = read_u64(&(Reader){file.data + PREAMBLE_BYTES, sizeof lasting, false});
    file.data[HEADER_BYTES + lasting] ^= seed % 2;
    write_seed(folder, seed, file.data, file.size);
    free(file.data);
}

static void write_recording(Sandbox *sandbox, const char *folder, uint64_t seed)
{
    Tape tape = {0};
    const cairn_record_def def = record_to(&tape, 100);
    play(sandbox, seed, CHANGES / 2);
    assert_ok(sandbox->world, cairn_record_start(sandbox->world, &def));
    play(sandbox, seed + SEEDS, CHANGES / 4);
    assert_ok(sandbox->world, cairn_world_step(sandbox->world, DT));
    write_seed(folder, seed, tape.bytes, tape.size);
    assert_ok(sandbox->world, cairn_record_stop(sandbox->world));
    free(tape.bytes);
}

static void write_cooked(Sandbox *sandbox, const char *folder, uint64_t seed)
{
    char file[1 << 14];
    size_t size;
    const cairn_structure_def beam = sandbox_beam(sandbox);
    if (seed < ASSET_COUNT)
        assert_ok(sandbox->world, cairn_shape_cook(sandbox->world, sandbox->shapes[seed], file, sizeof file, &size));
    else
        assert_ok(sandbox->world, cairn_structure_cook(sandbox->world, &beam, file, sizeof file, &size));
    write_seed(folder, seed, file, size);
}

int main(int count, char **arguments)
{
    if (count != 3)
        return fputs("usage: write_fuzz_seeds NAME FOLDER\n", stderr), 2;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Sandbox sandbox;
        sandbox_open(&sandbox, (Script){0});
        if (strcmp(arguments[1], "saved") == 0)
            write_saved(&sandbox, arguments[2], seed);
        else if (strcmp(arguments[1], "recording") == 0)
            write_recording(&sandbox, arguments[2], seed);
        else if (strcmp(arguments[1], "cooked") == 0)
            write_cooked(&sandbox, arguments[2], seed);
        sandbox_close(&sandbox);
    }
    return 0;
}
