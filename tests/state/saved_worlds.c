// Saved worlds. With the argument --write-golden this writes the present version's golden file instead.
#include "runtime/state/saved_file.h"
#include "runtime/state/stream.h"
#include "tests/state/playground.h"

#include <stdio.h>
#include <stdlib.h>

#define GOLDEN_PATH GOLDEN_DIR "/version%d.cairn"
#define MARKER 0x0123456789ABCDEFU // user data

static Playground busy_playground(cairn_world_def def, uint32_t population, int steps)
{
    const Playground ground = playground_create(new_world(def), population);
    for (int step = 0; step < steps; step++)
        playground_play(&ground, step, 1);
    return ground;
}

TEST(a_loaded_world_goes_on_as_the_saved_one_does_on_any_instruction_set)
{
    for (cairn_simd simd = CAIRN_SIMD_SCALAR; simd <= CAIRN_SIMD_NEON; simd++) {
        if (!cairn_simd_available(simd))
            continue;
        cairn_world_def def = tagged_defaults();
        def.settings.gravity.x = 0.1f * (float)simd;
        const Playground original = busy_playground(def, 60, 150);
        playground_edit(&original, simd, 10 * (int)(simd % 2));
        const Bytes file = save_world(original.world);

        def = cairn_world_defaults();
        def.settings.simd = simd;
        def.settings.broadphase = simd % 2 ? CAIRN_BROADPHASE_TREE : CAIRN_BROADPHASE_SWEEP;
        Playground copy = original;
        copy.world = busy_playground(def, 5, 2).world;
        assert_ok(copy.world, cairn_world_load(copy.world, file.data, file.size));
        for (int step = 150; step < 300; step++) {
            assert_int_equal(digest_of(copy.world), digest_of(original.world));
            playground_play(&original, step, step % 2);
            playground_play(&copy, step, step % 2);
        }
        const Bytes ours = save_world(original.world), theirs = save_world(copy.world);
        assert_int_equal(ours.size, theirs.size);
        assert_true(memcmp(ours.data, theirs.data, ours.size) == 0);
        free(ours.data);
        free(theirs.data);
        free(file.data);
        cairn_world_destroy(original.world);
        cairn_world_destroy(copy.world);
    }
}

TEST(shapes_keep_their_handles_and_their_free_slots)
{
    cairn_world *world = new_world(tagged_defaults()), *copy = new_world(cairn_world_defaults());
    cairn_shape gone[2], compound, next, copys_next;
    cairn_shape_sphere(world, 1, &gone[0]);
    cairn_shape_sphere(world, 1, &gone[1]);
    const Playground ground = playground_create(world, 0);
    cairn_shape_destroy(world, gone[0]);
    cairn_shape_destroy(world, gone[1]);
    const cairn_part part = cairn_part_defaults(ground.shapes[CAIRN_SHAPE_MESH]);
    assert_ok(world, cairn_shape_compound(world, &part, 1, &compound)); // in a slot before its part's

    const Bytes file = save_world(world);
    assert_ok(copy, cairn_world_load(copy, file.data, file.size));
    for (int kind = 0; kind <= SHAPE_KINDS; kind++) {
        cairn_shape_info ours, theirs;
        assert_ok(world, cairn_shape_get_info(world, kind < SHAPE_KINDS ? ground.shapes[kind] : compound, &ours));
        assert_ok(copy, cairn_shape_get_info(copy, kind < SHAPE_KINDS ? ground.shapes[kind] : compound, &theirs));
        assert_memory_equal(&ours, &theirs, sizeof ours);
    }
    cairn_shape_plane(world, &next);
    cairn_shape_plane(copy, &copys_next);
    assert_memory_equal(&next, &copys_next, sizeof next);
    assert_int_equal(cairn_shape_destroy(copy, ground.shapes[CAIRN_SHAPE_MESH]), CAIRN_ERROR_IN_USE);
    free(file.data);
    cairn_world_destroy(world);
    cairn_world_destroy(copy);
}

static void assert_refused(cairn_world *world, const void *data, size_t size, cairn_status status, const char *words)
{
    const uint64_t digest = digest_of(world);
    assert_int_equal(cairn_world_load(world, data, size), status);
    assert_non_null(strstr(cairn_world_error(world), words));
    assert_int_equal(digest_of(world), digest);
}

TEST(a_truncated_corrupt_or_newer_file_is_refused_by_name)
{
    cairn_world *world = busy_playground(tagged_defaults(), 4, 20).world;
    const Bytes file = save_world(world);
    assert_int_equal(checksum((const unsigned char *)"123456789", 9), 0xCBF43926U);
    assert_refused(world, "{\"asset\": {}}", 13, CAIRN_ERROR_BAD_DATA, "not a saved world");
    for (size_t size = 0; size < file.size; size += 1 + size / 8)
        assert_refused(world, file.data, size, CAIRN_ERROR_BAD_DATA, "truncated");
    for (size_t at = PREAMBLE_BYTES; at < file.size; at += 97) {
        file.data[at] ^= 4;
        assert_refused(world, file.data, file.size, CAIRN_ERROR_BAD_DATA, "checksum");
        file.data[at] ^= 4;
    }
    file.data[MAGIC_BYTES]++;
    assert_refused(world, file.data, file.size, CAIRN_ERROR_UNSUPPORTED, "version");
    free(file.data);
    cairn_world_destroy(world);
}

static void damage(Bytes file, uint64_t *seed)
{
    static const uint32_t words[] = {0,          1,          2,          7,          255,        0xFFFFFFFF,
                                     0x7FFFFFFF, 0x7F7FFFFF, 0xFF7FFFFF, 0x7FC00000, 0x4B000000, 0xBF800000};
    const size_t at = PREAMBLE_BYTES + random_bits(seed) % (file.size - PREAMBLE_BYTES - CHECKSUM_BYTES);
    const uint64_t choice = random_bits(seed);
    if (choice % 3 == 0)
        memcpy(file.data + at, &words[(choice >> 8) % (sizeof words / sizeof *words)], sizeof *words);
    else
        file.data[at] ^= (unsigned char)(1U << (choice >> 8) % 8);
    const uint32_t crc = checksum(file.data, file.size - CHECKSUM_BYTES);
    memcpy(file.data + file.size - CHECKSUM_BYTES, &crc, sizeof crc);
}

// Whatever loads must also bear being stepped and taken apart.
static void exercise(cairn_world *world)
{
    cairn_settings settings;
    cairn_world_get_settings(world, &settings);
    settings.min_substeps = 1;
    settings.max_substeps = 8;
    assert_ok(world, cairn_world_set_settings(world, &settings));
    cairn_body bodies[MAX_PLAYERS];
    uint32_t count;
    assert_ok(world, cairn_world_get_bodies(world, bodies, MAX_PLAYERS, &count));
    for (int step = 0; step < 3; step++)
        assert_ok(world, cairn_world_step(world, DT));
    assert_ok(world, cairn_bodies_destroy(world, bodies, count));
    assert_ok(world, cairn_world_step(world, DT));
    assert_ok(world, cairn_world_validate(world));
}

TEST(damage_under_a_right_checksum_is_refused_or_harmless)
{
    enum { ROUNDS = 4000 };
    const Playground ground = busy_playground(tagged_defaults(), 12, 40);
    cairn_world *world = ground.world;
    playground_edit(&ground, 1, 12);
    const Bytes file = save_world(world), copy = {malloc(file.size), file.size};
    uint64_t seed = 1;
    int loaded = 0;
    for (int round = 0; round < ROUNDS; round++) {
        memcpy(copy.data, file.data, file.size);
        for (int i = 0; i <= round % 2; i++)
            damage(copy, &seed);
        const cairn_status status = cairn_world_load(world, copy.data, copy.size);
        assert_true(status == CAIRN_OK || status == CAIRN_ERROR_BAD_DATA);
        if (status == CAIRN_OK)
            exercise(world);
        loaded += status == CAIRN_OK;
    }
    assert_in_range(loaded, ROUNDS / 10, ROUNDS * 9 / 10);
    free(file.data);
    free(copy.data);
    cairn_world_destroy(world);
}

// Every kind of shape, and a box that is still sliding on the floor.
static int write_golden(void)
{
    const Playground ground = playground_create(new_world(tagged_defaults()), 0);
    cairn_body_def def = cairn_body_defaults(ground.shapes[CAIRN_SHAPE_BOX]);
    def.position = (cairn_position){-10, 0.25, 0};
    def.velocity.x = -3;
    def.user_data = MARKER;
    assert_ok(ground.world, cairn_body_create(ground.world, &def, NULL));
    for (int step = 0; step < 10; step++)
        playground_play(&ground, 0, 0);
    const Bytes saved = save_world(ground.world);
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, GOLDEN_PATH, CAIRN_SAVE_VERSION);
    FILE *file = fopen(path, "wb");
    const bool written = file && fwrite(saved.data, saved.size, 1, file) == 1;
    free(saved.data);
    cairn_world_destroy(ground.world);
    return file && fclose(file) == 0 && written ? EXIT_SUCCESS : EXIT_FAILURE;
}

TEST(the_golden_file_of_every_version_loads_and_its_box_slides_the_coulomb_distance)
{
    static unsigned char bytes[1 << 16];
    for (int version = 1; version <= CAIRN_SAVE_VERSION; version++) {
        char path[FILENAME_MAX];
        snprintf(path, sizeof path, GOLDEN_PATH, version);
        FILE *file = fopen(path, "rb");
        assert_non_null(file);
        const size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        cairn_world *world = new_world(cairn_world_defaults());
        assert_ok(world, cairn_world_load(world, bytes, size));
        for (int step = 0; step < 60; step++)
            assert_ok(world, cairn_world_step(world, DT));
        cairn_body bodies[3];
        cairn_body_state box;
        cairn_body_info info;
        uint32_t count;
        assert_ok(world, cairn_world_get_bodies(world, bodies, 3, &count));
        assert_ok(world, cairn_body_get_state(world, bodies[2], &box));
        assert_ok(world, cairn_body_get_info(world, bodies[2], &info));
        assert_int_equal(info.user_data, MARKER);
        assert_near(box.position.x, -10 - 9 / (2 * 0.6 * 9.81), 0.03);
        assert_near(box.position.y, 0.25, 0.005);
        cairn_world_destroy(world);
    }
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--write-golden") == 0)
        return write_golden();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loaded_world_goes_on_as_the_saved_one_does_on_any_instruction_set),
        cmocka_unit_test(shapes_keep_their_handles_and_their_free_slots),
        cmocka_unit_test(a_truncated_corrupt_or_newer_file_is_refused_by_name),
        cmocka_unit_test(damage_under_a_right_checksum_is_refused_or_harmless),
        cmocka_unit_test(the_golden_file_of_every_version_loads_and_its_box_slides_the_coulomb_distance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
