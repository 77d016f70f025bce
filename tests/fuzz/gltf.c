// Any bytes as a glTF or GLB file. A refusal must leave the world empty; a scene that loads must step and bake.
#include "tests/fuzz/fuzz.h"

#include <cairn/cairn.h>
#include <cairn/gltf.h>
#include <string.h>

typedef struct Input {
    const uint8_t *bytes;
    size_t size;
} Input;

// Every file that the scene names has the input's own bytes, and the disk is never touched.
static bool fetch(void *context, const char *uri, const void **bytes, size_t *size)
{
    const Input *input = context;
    *bytes = input->bytes;
    *size = input->size;
    return strlen(uri) % 4 != 0;
}

static bool discard(void *context, const void *bytes, size_t size)
{
    *(uint8_t *)context ^= ((const uint8_t *)bytes)[size - 1];
    return true;
}

static void step_and_bake(cairn_world *world, const cairn_gltf *source)
{
    cairn_gltf_bake *bake;
    uint8_t checksum = 0;
    const bool baking = cairn_gltf_bake_create(world, source, &bake, NULL) == CAIRN_OK;
    const cairn_status status = cairn_world_step(world, 1.0f / 60);
    fuzz_check(status == CAIRN_OK || status == CAIRN_ERROR_OUT_OF_MEMORY);
    fuzz_check(!baking || cairn_gltf_bake_add_frame(bake, 0, NULL) == CAIRN_OK);
    fuzz_check(!baking || cairn_gltf_bake_write(bake, discard, &checksum, NULL) == CAIRN_OK);
    cairn_gltf_bake_destroy(bake);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    cairn_world_def world_def = cairn_world_defaults();
    world_def.memory_budget = 64 << 20;
    world_def.settings.simd = CAIRN_SIMD_SCALAR;
    world_def.settings.max_substeps = 4;
    cairn_world *world;
    fuzz_check(cairn_world_create(&world_def, &world) == CAIRN_OK);

    Input input = {bytes, size};
    cairn_gltf_def def = cairn_gltf_defaults();
    def.limits.mesh_elements = 20000;
    def.limits.file_bytes = 16 << 20;
    def.mesh_colliders = true;
    def.keep_source = size % 8 != 0;
    def.fetch = fetch;
    def.fetch_context = &input;
    cairn_gltf *gltf;
    cairn_gltf_error error;
    if (cairn_gltf_load_memory(world, bytes, size, NULL, &def, &gltf, &error) == CAIRN_OK) {
        step_and_bake(world, def.keep_source ? gltf : NULL);
    } else {
        cairn_stats stats;
        fuzz_check(cairn_world_get_stats(world, &stats) == CAIRN_OK && stats.bodies == 0 && stats.joints == 0);
        fuzz_check(!gltf && error.message[0] && !strchr(error.message, '\n'));
    }
    cairn_gltf_destroy(gltf);
    cairn_world_destroy(world);
    return 0;
}

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room) __attribute__((weak));
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);

static bool is_among(uint8_t byte, const char *set)
{
    return byte && strchr(set, byte);
}

// Most changes to bytes only break the JSON, so every other mutation swaps one number for another value instead.
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
    static const char *const values[] = {
        "0",   "1",    "2",    "3",     "4",    "5",    "9",          "16",   "-1", "0.5", "1e-4", "1e-20", "1e-200",
        "1e5", "1e20", "3e38", "1e300", "5121", "5125", "4294967294", "null", "[]", "{}",  "\"\"", "true"};
    size_t start = size ? seed / 64 % size + 1 : 0;
    while (start < size && !(is_among(bytes[start], "-0123456789") && is_among(bytes[start - 1], ":,[ ")))
        start++;
    size_t end = start;
    while (end < size && is_among(bytes[end], "-+.e0123456789"))
        end++;
    const char *value = values[seed / 2 % (sizeof values / sizeof *values)];
    const size_t length = strlen(value);
    if (seed % 2 || start == end || size - (end - start) + length > room)
        return LLVMFuzzerMutate(bytes, size, room);
    memmove(bytes + start + length, bytes + end, size - end);
    for (size_t i = 0; i < length; i++)
        bytes[start + i] = (uint8_t)value[i];
    return size - (end - start) + length;
}
