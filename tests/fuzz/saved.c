// The loader of saved worlds: the lasting part, the caches, their rebuilding, and the migration of version 1. The size
// and the checksum are put right first, so that damage reaches what lies behind them.
#include "runtime/state/saved/file.h"
#include "tests/fuzz/fuzz.h"

#define TAG_BYTES 12 // the revision and the lasting part's checksum, with which the caches start

// Caches whose revision is all zeros are made to apply, so that inputs outlast a change of the simulation.
static void mend_caches(Writer file)
{
    const unsigned char *bytes = file.bytes;
    Reader reader = {bytes + PREAMBLE_BYTES, file.capacity - PREAMBLE_BYTES - CHECKSUM_BYTES, false};
    const Reader lasting = read_slice(&reader, read_u64(&reader));
    if (bytes[MAGIC_BYTES] == 1 || reader.overrun || reader.left < TAG_BYTES || read_u64(&reader))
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

// Whatever loads must also bear being stepped and taken apart. A file may ask for any number of substeps.
static void exercise(cairn_world *world)
{
    cairn_settings settings;
    cairn_world_get_settings(world, &settings);
    settings.min_substeps = 1;
    settings.max_substeps = 4;
    fuzz_check(cairn_world_set_settings(world, &settings) == CAIRN_OK);
    for (int step = 0; step < 2; step++)
        fuzz_check(cairn_world_step(world, 1.0f / 60) == CAIRN_OK);
    for (uint32_t body = 0; body < world->simulation.bodies.slots; body++)
        cairn_body_destroy(world, body_handle(world, body));
    fuzz_check(cairn_world_step(world, 1.0f / 60) == CAIRN_OK);
    fuzz_check(cairn_world_validate(world) == CAIRN_OK);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    cairn_world_def def = cairn_world_defaults();
    def.settings.simd = CAIRN_SIMD_SCALAR;
    cairn_world *world = NULL;
    unsigned char *file = malloc(size ? size : 1);
    fuzz_check(file && cairn_world_create(&def, &world) == CAIRN_OK);
    memcpy(file, bytes, size);
    mend(file, size);
    const cairn_status status = cairn_world_load(world, file, size);
    fuzz_check(status == CAIRN_OK || status == CAIRN_ERROR_BAD_DATA || status == CAIRN_ERROR_UNSUPPORTED);
    if (status == CAIRN_OK)
        exercise(world);
    cairn_world_destroy(world);
    free(file);
    return 0;
}
