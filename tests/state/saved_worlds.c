// Saved worlds within one revision, and bad files.
#include "tests/state/saved_files.h"

#include <stdlib.h>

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

// Each takes another way through the loader.
typedef enum Source { WITH_CACHES, WITHOUT_CACHES, VERSION_1, SOURCES } Source;

static Bytes file_from(Source source, cairn_world *world)
{
    return source == VERSION_1     ? read_fixture("version1-workshop", "cairn")
           : source == WITH_CACHES ? save_world(world)
                                   : save_as_other_revision(world);
}

static void assert_damage_is_named(cairn_world *world, Bytes file)
{
    assert_int_equal(checksum((const unsigned char *)"123456789", 9), 0xCBF43926U);
    assert_refused(world, "{\"asset\": {}}", 13, CAIRN_ERROR_BAD_DATA, "not a saved world");
    assert_refused(world, "\211CAIRN\n\2", 8, CAIRN_ERROR_BAD_DATA, "as text");
    assert_refused(world, "\211CAIRN\r\r\n", 9, CAIRN_ERROR_BAD_DATA, "as text");
    for (size_t size = 0; size < file.size; size += 1 + size / 8)
        assert_refused(world, file.data, size, CAIRN_ERROR_BAD_DATA, "truncated");
    for (size_t at = PREAMBLE_BYTES; at < file.size; at += 97) {
        file.data[at] ^= 4;
        assert_refused(world, file.data, file.size, CAIRN_ERROR_BAD_DATA, "checksum");
        file.data[at] ^= 4;
    }
    file.data[MAGIC_BYTES] = CAIRN_SAVE_VERSION + 1;
    assert_refused(world, file.data, file.size, CAIRN_ERROR_UNSUPPORTED, "version");
    free(file.data);
}

TEST(a_truncated_corrupt_or_newer_file_is_refused_by_name)
{
    cairn_world *world = busy_playground(tagged_defaults(), 4, 20).world;
    assert_damage_is_named(world, file_from(WITH_CACHES, world));
    assert_damage_is_named(world, file_from(VERSION_1, world));
    cairn_world_destroy(world);
}

// Refuses the request that finds the count at zero.
static void *allocate_until(void *context, size_t size, size_t alignment)
{
    int *countdown = context;
    return (*countdown)-- ? aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment) : NULL;
}

static void release(void *context, void *memory, size_t size)
{
    (void)context;
    (void)size;
    free(memory);
}

static cairn_memory memory_of(const cairn_world *world)
{
    cairn_memory memory;
    assert_ok(world, cairn_world_get_memory(world, &memory));
    return memory;
}

TEST(running_out_of_memory_at_any_allocation_leaves_the_world_as_it_was)
{
    cairn_world *saved = world_from(read_fixture("version1-workshop", "cairn"));
    for (Source source = 0; source < SOURCES; source++) {
        int countdown = -1, refusals = 0;
        cairn_world_def def = tagged_defaults();
        def.allocator = (cairn_allocator){allocate_until, release, &countdown};
        cairn_world *world = busy_playground(def, 4, 5).world;
        const Bytes file = file_from(source, saved);
        const uint64_t digest = digest_of(world);
        const size_t used = memory_of(world).used_bytes;
        for (cairn_status status; countdown = refusals, (status = cairn_world_load(world, file.data, file.size));
             refusals++) {
            assert_int_equal(status, CAIRN_ERROR_OUT_OF_MEMORY);
            assert_int_equal(digest_of(world), digest);
            assert_int_equal(memory_of(world).used_bytes, used);
        }
        assert_above(refusals, 20);
        assert_int_equal(hash_of(world), hash_of(saved));
        free(file.data);
        cairn_world_destroy(world);
    }
    cairn_world_destroy(saved);
}

// The bodies all overlap, so finding their pairs would take memory by the square of their number.
TEST(a_load_takes_memory_in_proportion_to_the_file)
{
    const Playground ground = playground_create(new_world(tagged_defaults()), 0);
    const cairn_body_def def = cairn_body_defaults(ground.shapes[CAIRN_SHAPE_BOX]);
    for (int i = 0; i < 2000; i++)
        assert_ok(ground.world, cairn_body_create(ground.world, &def, NULL));
    Bytes file = save_world(ground.world);
    file.size = (size_t)(caches_of(file) - file.data) + CHECKSUM_BYTES;
    reseal(file);
    cairn_world *world = world_from(file);
    assert_below((double)memory_of(world).peak_bytes, 10.0 * (double)file.size);
    cairn_world_destroy(world);
    cairn_world_destroy(ground.world);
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
    reseal(file);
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

static void load_damaged_copies(cairn_world *world, Bytes file)
{
    enum { ROUNDS = 2000 };
    const Bytes copy = {malloc(file.size), file.size};
    uint64_t seed = 1;
    int loaded = 0;
    for (int round = 0; round < ROUNDS; round++) {
        memcpy(copy.data, file.data, file.size);
        for (int i = 0; i <= round % 2; i++)
            damage(copy, &seed);
        const cairn_status status = cairn_world_load(world, copy.data, copy.size);
        assert_true(status == CAIRN_OK || status == CAIRN_ERROR_BAD_DATA || status == CAIRN_ERROR_UNSUPPORTED);
        if (status == CAIRN_OK)
            exercise(world);
        loaded += status == CAIRN_OK;
    }
    assert_in_range(loaded, ROUNDS / 10, ROUNDS * 9 / 10);
    free(file.data);
    free(copy.data);
}

TEST(damage_under_a_right_checksum_is_refused_or_harmless)
{
    const Playground ground = busy_playground(tagged_defaults(), 12, 40);
    playground_edit(&ground, 1, 12);
    const Bytes files[] = {file_from(WITH_CACHES, ground.world), file_from(VERSION_1, ground.world)};
    load_damaged_copies(ground.world, files[0]);
    load_damaged_copies(ground.world, files[1]);
    cairn_world_destroy(ground.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loaded_world_goes_on_as_the_saved_one_does_on_any_instruction_set),
        cmocka_unit_test(shapes_keep_their_handles_and_their_free_slots),
        cmocka_unit_test(a_truncated_corrupt_or_newer_file_is_refused_by_name),
        cmocka_unit_test(damage_under_a_right_checksum_is_refused_or_harmless),
        cmocka_unit_test(running_out_of_memory_at_any_allocation_leaves_the_world_as_it_was),
        cmocka_unit_test(a_load_takes_memory_in_proportion_to_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
