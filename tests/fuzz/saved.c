// The loader of saved worlds: the lasting part, the caches, their rebuilding, and the migration of version 1. The size
// and the checksum are put right first, so that damage reaches what lies behind them.
#include "runtime/state/saved/file.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/sandbox.h"

#define BUDGET (64U << 20)
#define TAG_BYTES 12 // the revision and the lasting part's checksum, with which the caches start

// Caches of this revision are made to apply. So are those whose revision is all zeros, so that kept inputs outlast a
// change of the simulation.
static void mend_caches(Writer file)
{
    const unsigned char *bytes = file.bytes;
    Reader reader = {bytes + PREAMBLE_BYTES, file.capacity - PREAMBLE_BYTES - CHECKSUM_BYTES, false};
    const Reader lasting = read_slice(&reader, read_u64(&reader));
    if (bytes[MAGIC_BYTES] == 1 || reader.overrun || reader.left < TAG_BYTES)
        return;
    const uint64_t revision = read_u64(&reader);
    if (revision && revision != simulation_revision())
        return;
    file.size = HEADER_BYTES + lasting.left;
    write_u64(&file, simulation_revision());
    write_u32(&file, checksum(lasting.bytes, lasting.left));
}

static void mend(unsigned char *bytes, size_t size)
{
    if (size < PREAMBLE_BYTES + CHECKSUM_BYTES)
        return;
    mend_caches((Writer){bytes, size, 0});
    write_u64(&(Writer){bytes, size, PREAMBLE_BYTES - sizeof(uint64_t)}, size);
    write_u32(&(Writer){bytes, size, size - CHECKSUM_BYTES}, checksum(bytes, size - CHECKSUM_BYTES));
}

// A structure may break into more pieces than there is room for.
static void step(cairn_world *world)
{
    const cairn_status status = cairn_world_step(world, DT);
    fuzz_check(status == CAIRN_OK || status == CAIRN_ERROR_OUT_OF_MEMORY || status == CAIRN_ERROR_OUT_OF_RANGE);
}

// Whatever loads must also bear being stepped, streamed and taken apart. A file may ask for any amount of work.
static void exercise(cairn_world *world, const cairn_tile *tile)
{
    cairn_settings settings;
    cairn_world_get_settings(world, &settings);
    settings.min_substeps = 1;
    settings.max_substeps = 4;
    settings.stress_budget = 200;
    fuzz_check(cairn_world_set_settings(world, &settings) == CAIRN_OK);
    step(world);
    step(world);
    cairn_world_remove_tile(world, SANDBOX_LEVEL, 3);
    cairn_world_add_tile(world, tile, SANDBOX_LEVEL, NULL);
    for (uint32_t body = 0; body < world->simulation.bodies.slots; body++)
        cairn_body_destroy(world, body_handle(world, body));
    step(world);
    assert_ok(world, cairn_world_validate(world));
}

// The sandbox has a level, for the files that leave theirs out.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Sandbox sandbox;
    sandbox_open(&sandbox, (Script){0});
    cairn_world *world = sandbox.world;
    unsigned char *file = malloc(size ? size : 1);
    fuzz_check(file && cairn_world_set_memory_budget(world, BUDGET) == CAIRN_OK);
    memcpy(file, bytes, size);
    mend(file, size);
    const cairn_status status = cairn_world_load(world, file, size);
    free(file);
    fuzz_check(status == CAIRN_OK || status == CAIRN_ERROR_BAD_DATA || status == CAIRN_ERROR_UNSUPPORTED ||
               status == CAIRN_ERROR_MISSING || status == CAIRN_ERROR_OUT_OF_MEMORY ||
               status == CAIRN_ERROR_OUT_OF_RANGE);
    if (status == CAIRN_OK)
        exercise(world, sandbox.tiles[0]);
    else
        assert_ok(world, cairn_world_validate(world));
    sandbox_close(&sandbox);
    return 0;
}
