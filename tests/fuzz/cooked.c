// The loader of cooked shapes. The size and the checksum are put right first, so that damage reaches what lies behind
// them. Whatever loads must then bear all that can be done with a shape.
#include "runtime/cooked/format.h"
#include "tests/fuzz/fuzz.h"

#include <cairn/cairn.h>

#include <string.h>

#define MOST_CORNERS 4096

static void mend(unsigned char *bytes, size_t size)
{
    if (size < COOKED_HEADER_BYTES)
        return;
    memcpy(bytes + COOKED_SIZE_AT, &(uint64_t){size}, sizeof(uint64_t));
    memcpy(bytes + COOKED_SIZE_AT + sizeof(uint64_t), &(uint64_t){cooked_checksum(bytes, size)}, sizeof(uint64_t));
}

static void ask_about(const cairn_world *world, cairn_shape ball, cairn_position above)
{
    const cairn_vec3 down = {0.3f, -1, 0.2f};
    const cairn_quat level = {0, 0, 0, 1};
    const cairn_query queries[] = {cairn_query_ray(above, down, 100),
                                   cairn_query_shape_cast(ball, above, level, down, 100),
                                   cairn_query_overlap(ball, above, level), cairn_query_closest_point(above, 100)};
    for (size_t i = 0; i < sizeof queries / sizeof *queries; i++)
        cairn_world_query(world, &queries[i], &(cairn_hit){0}, 1, &(uint32_t){0});
}

static void exercise(cairn_world *world, cairn_shape shape)
{
    static cairn_vec3 corners[MOST_CORNERS];
    cairn_shape_get_triangles(world, shape, corners, MOST_CORNERS, &(uint32_t){0});
    cairn_shape ball = {0}, box = {0}, scaled = shape;
    fuzz_check(!cairn_shape_sphere(world, 1, &ball) && !cairn_shape_box(world, (cairn_vec3){1, 0.5f, 1}, &box));
    cairn_shape_scaled(world, shape, (cairn_vec3){1, 0.5f, -0.5f}, &scaled);
    const cairn_shape shapes[] = {shape, ball, box, scaled};
    for (int i = 0; i < 4; i++) {
        cairn_body_def def = cairn_body_defaults(shapes[i]);
        def.type = i ? CAIRN_BODY_DYNAMIC : CAIRN_BODY_STATIC;
        def.position = (cairn_position){0.5 * i * i, 0.2 * i, i == 3 ? 1 : 0.5 * i * i};
        cairn_body_create(world, &def, NULL);
    }
    ask_about(world, ball, (cairn_position){0, 0.9, 0});
    ask_about(world, box, (cairn_position){5, 3, 5});
    for (int step = 0; step < 2; step++)
        fuzz_check(cairn_world_step(world, 1.0f / 60) == CAIRN_OK);
    fuzz_check(cairn_world_save(world, NULL, 0, &(size_t){0}) == CAIRN_ERROR_TOO_SMALL);
    fuzz_check(cairn_shape_cook(world, shape, NULL, 0, &(size_t){0}) == CAIRN_ERROR_TOO_SMALL);
}

static void try_as_structure(const unsigned char *file, size_t size)
{
    cairn_asset *asset;
    cairn_structure_def def;
    if (cairn_structure_def_load(NULL, file, size, &def, &asset) != CAIRN_OK)
        return;
    const cairn_world_def world_def = cairn_world_defaults();
    cairn_world *world;
    fuzz_check(!cairn_world_create(&world_def, &world) && !cairn_shape_from_asset(world, asset, &def.shape));
    cairn_structure_create(world, &def, NULL);
    for (int step = 0; step < 2; step++)
        fuzz_check(cairn_world_step(world, 1.0f / 60) == CAIRN_OK);
    cairn_world_destroy(world);
    cairn_asset_release(asset);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    unsigned char *file = malloc(size ? size : 1);
    fuzz_check(file);
    memcpy(file, bytes, size);
    mend(file, size);
    try_as_structure(file, size);
    // A copy of each block has its exact size, so a sanitizer sees any read past its end.
    cairn_asset *asset, *in_place = NULL;
    const cairn_status status = cairn_asset_load(NULL, file, size, &asset);
    fuzz_check(status == CAIRN_OK || status == CAIRN_ERROR_BAD_DATA || status == CAIRN_ERROR_UNSUPPORTED);
    if ((uintptr_t)file % CAIRN_COOKED_ALIGNMENT == 0)
        fuzz_check(cairn_asset_load_in_place(NULL, file, size, NULL, NULL, &in_place) == status);
    if (status == CAIRN_OK) {
        cairn_world_def def = cairn_world_defaults();
        def.settings.simd = CAIRN_SIMD_SCALAR;
        cairn_world *world;
        cairn_shape shape = {0};
        fuzz_check(!cairn_world_create(&def, &world) && !cairn_shape_from_asset(world, asset, &shape));
        exercise(world, shape);
        cairn_world_destroy(world);
    }
    cairn_asset_release(asset);
    cairn_asset_release(in_place);
    free(file);
    return 0;
}
