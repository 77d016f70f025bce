// One collapse, which must come out the same on any threads and lanes, across a rollback or a save, and short of
// memory.
#include "runtime/state/saved/file.h"
#include "tests/miser.h"
#include "tests/structures/model.h"

#include <stdlib.h>
#include <string.h>

#define STEPS 110
#define BLAST 5
#define MIDWAY 55

static cairn_world_def tagged_def(void)
{
    cairn_world_def def = cairn_world_defaults();
    def.tag = 5;
    return def;
}

static cairn_world *town(cairn_world_def def)
{
    cairn_world *world = floored(def);
    Model model = model_of(world);
    model.materials[0] = (cairn_bond_material){1.5e6f, 1e7f, 1.5e6f, 3e10f};
    model_building(&model, 2, 3, true);
    model_build(&model);
    return world;
}

static cairn_structure building_of(const cairn_world *world)
{
    cairn_structure structure;
    OK(cairn_world_get_structures(world, &structure, 1, &(uint32_t){0}));
    return structure;
}

static uint64_t mixed(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3U;
    return hash;
}

// Of the bodies, the events and the stresses.
static uint64_t digest(const cairn_world *world)
{
    const cairn_structure_events events = breaks_of(world);
    uint64_t hash = mixed(hash_of(world), events.bonds, events.bond_count * sizeof *events.bonds);
    hash = mixed(hash, events.pieces, events.piece_count * sizeof *events.pieces);
    hash = mixed(hash, events.chunks, events.chunk_count * sizeof *events.chunks);
    for (uint32_t i = 0; i < info_of(world, building_of(world)).chunk_count; i += 7) {
        const float load = chunk_of(world, building_of(world), i).load;
        hash = mixed(hash, &load, sizeof load);
    }
    return hash;
}

static cairn_status act(cairn_world *world, int step)
{
    return step == BLAST    ? cairn_world_damage(world, (cairn_position){2, 1.3, 4.5}, 5.5f, 1.3f, 1)
           : step == MIDWAY ? cairn_world_damage(world, (cairn_position){8, 5, 4}, 2, 2, 0)
                            : CAIRN_OK;
}

static uint64_t expected[STEPS];

static void follow(cairn_world *world, int from, int to)
{
    for (int step = from; step < to; step++) {
        OK(act(world, step));
        run(world, 1);
        assert_int_equal(digest(world), expected[step]);
    }
}

static int record_the_collapse(void **state)
{
    (void)state;
    cairn_world *world = town(tagged_def());
    uint32_t overloaded = 0;
    for (int step = 0; step < STEPS; step++) {
        assert_true(step > BLAST || !info_of(world, building_of(world)).broken_bonds);
        OK(act(world, step));
        run(world, 1);
        OK(cairn_world_validate(world));
        expected[step] = digest(world);
        for (uint32_t i = 0; step > MIDWAY && i < breaks_of(world).bond_count; i++)
            overloaded += breaks_of(world).bonds[i].load > 1;
    }
    assert_above(overloaded, 20);
    cairn_world_destroy(world);
    return 0;
}

TEST(threads_and_lanes_change_nothing)
{
    uint32_t threads = 2;
    for (cairn_simd simd = CAIRN_SIMD_SCALAR; simd <= CAIRN_SIMD_WASM128; simd++) {
        if (!cairn_simd_available(simd))
            continue;
        cairn_world_def def = tagged_def();
        def.threads = def.scheduler.concurrency = threads++;
        def.settings.simd = simd;
        def.settings.serial_below = def.settings.serial_below_pairs = def.settings.serial_below_constraints = 1;
        cairn_world *world = town(def);
        follow(world, 0, STEPS);
        cairn_world_destroy(world);
    }
}

typedef struct Buffer {
    void *bytes;
    size_t size;
} Buffer;

static Buffer checkpoint_of(cairn_world *world)
{
    Buffer buffer;
    cairn_world_checkpoint(world, NULL, 0, &buffer.size);
    buffer.bytes = calloc(1, buffer.size);
    OK(cairn_world_update_checkpoint(world, buffer.bytes, buffer.size, &buffer.size));
    return buffer;
}

TEST(a_rollback_goes_back_and_forward_through_the_collapse)
{
    const int stops[] = {0, BLAST + 2, MIDWAY, MIDWAY + 20, STEPS - 10};
    Buffer checkpoints[5];
    cairn_world *world = town(tagged_def());
    for (int i = 0; i < 5; i++) {
        follow(world, i ? stops[i - 1] : 0, stops[i]);
        checkpoints[i] = checkpoint_of(world);
    }
    const int order[] = {2, 0, 4, 1, 3};
    for (int i = 0; i < 5; i++) {
        cairn_memory before, after;
        if (i % 2)
            OK(cairn_structure_destroy(world, building_of(world)));
        OK(cairn_world_get_memory(world, &before));
        OK(cairn_world_restore(world, checkpoints[order[i]].bytes, checkpoints[order[i]].size));
        OK(cairn_world_get_memory(world, &after));
        assert_int_equal(before.allocations, after.allocations);
        OK(cairn_world_validate(world));
        follow(world, stops[order[i]], stops[order[i]] + 10);
    }
    const cairn_shape shape = info_of(world, building_of(world)).shape;
    OK(cairn_structure_destroy(world, building_of(world)));
    OK(cairn_shape_destroy(world, shape));
    assert_int_equal(cairn_world_restore(world, checkpoints[3].bytes, checkpoints[3].size), CAIRN_ERROR_BAD_HANDLE);
    for (int i = 0; i < 5; i++)
        free(checkpoints[i].bytes);
    cairn_world_destroy(world);
}

static Buffer file_of(const cairn_world *world)
{
    Buffer buffer;
    cairn_world_save(world, NULL, 0, &buffer.size);
    buffer.bytes = malloc(buffer.size);
    OK(cairn_world_save(world, buffer.bytes, buffer.size, &buffer.size));
    return buffer;
}

// It is saved between a call that breaks bonds and the step that tells of them.
TEST(a_world_that_is_saved_and_loaded_goes_on_the_same)
{
    cairn_world *world = town(tagged_def());
    for (int step = 0; step < STEPS; step++) {
        OK(act(world, step));
        if (step % 5 == 0) {
            const Buffer file = file_of(world);
            cairn_world_destroy(world);
            world = world_of(cairn_world_defaults());
            if (cairn_world_load(world, file.bytes, file.size) != CAIRN_OK)
                fail_msg("%s", cairn_world_error(world));
            free(file.bytes);
        }
        run(world, 1);
        assert_int_equal(digest(world), expected[step]);
    }
    cairn_world_destroy(world);
}

// As if another revision had written them.
static void drop_caches(Buffer file)
{
    unsigned char *bytes = file.bytes;
    const uint64_t lasting = read_u64(&(Reader){bytes + HEADER_BYTES - 8, 8, false});
    bytes[HEADER_BYTES + lasting] ^= 1;
    const size_t end = file.size - CHECKSUM_BYTES;
    write_u32(&(Writer){bytes + end, CHECKSUM_BYTES, 0}, checksum(bytes, end));
}

TEST(a_file_without_its_caches_has_every_piece_and_bond)
{
    cairn_world *world = town(tagged_def()), *other = world_of(cairn_world_defaults());
    follow(world, 0, MIDWAY + 5);
    const Buffer file = file_of(world);
    drop_caches(file);
    OK(cairn_world_load(other, file.bytes, file.size));
    assert_int_equal(digest(other), digest(world));
    const cairn_structure_info info = info_of(world, building_of(world)), loaded = info_of(other, building_of(other));
    assert_true(info.piece_count == loaded.piece_count && info.broken_bonds == loaded.broken_bonds);
    run(other, 20);
    OK(cairn_world_validate(other));
    free(file.bytes);
    cairn_world_destroy(world);
    cairn_world_destroy(other);
}

// Every allocation of the collapse is refused once.
TEST(running_out_of_memory_loses_nothing)
{
    Miser miser = {.heap = heap_of_c_library(), .countdown = -1};
    cairn_world_def def = tagged_def();
    def.allocator = (cairn_allocator){miser_allocate, miser_release, &miser};
    cairn_world *world = town(def);
    uint32_t refusals = 0;
    for (int step = 0; step < STEPS; step++) {
        for (int stepping = 0; stepping < 2; stepping++)
            for (int64_t allowed = 1;; allowed++, refusals++) {
                miser.countdown = allowed;
                const cairn_status status = stepping ? cairn_world_step(world, DT) : act(world, step);
                miser.countdown = -1;
                if (status == CAIRN_OK)
                    break;
                assert_int_equal(status, CAIRN_ERROR_OUT_OF_MEMORY);
                OK(cairn_world_validate(world));
            }
        assert_int_equal(digest(world), expected[step]);
    }
    assert_above(refusals, 30);
    cairn_world_destroy(world);
    assert_int_equal(miser.heap.used, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_lanes_change_nothing),
        cmocka_unit_test(a_rollback_goes_back_and_forward_through_the_collapse),
        cmocka_unit_test(a_world_that_is_saved_and_loaded_goes_on_the_same),
        cmocka_unit_test(a_file_without_its_caches_has_every_piece_and_bond),
        cmocka_unit_test(running_out_of_memory_loses_nothing),
    };
    return cmocka_run_group_tests(tests, record_the_collapse, NULL);
}
