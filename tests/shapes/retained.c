// A retained checkpoint keeps the shapes that it needs, and no longer than it is retained.
#include "tests/shapes/kit.h"

#define RING 4
#define ACTORS 5
#define CHECKPOINT_BYTES (1U << 20)

static Kit kit;
static char buffers[RING][CHECKPOINT_BYTES];

static void take_and_retain(cairn_world *world, char *buffer)
{
    OK(cairn_world_checkpoint(world, buffer, CHECKPOINT_BYTES, &(size_t){0}));
    OK(cairn_world_retain_checkpoint(world, buffer, CHECKPOINT_BYTES));
}

static cairn_shape shape_of_body(const cairn_world *world, cairn_body body)
{
    cairn_body_info info;
    OK(cairn_body_get_info(world, body, &info));
    return info.shape;
}

static void replace_shape(cairn_world *world, cairn_body body, cairn_shape shape)
{
    const cairn_shape old = shape_of_body(world, body);
    OK(cairn_body_set_shape(world, body, shape));
    OK(cairn_shape_destroy(world, old));
    assert_false(shape_exists(world, old));
}

TEST(a_restore_brings_back_a_shape_that_was_replaced_and_destroyed)
{
    cairn_world *world = floored(restless_def());
    const cairn_shape old = kit_shape(&kit, world, CAIRN_SHAPE_HULL);
    const cairn_body body = add(world, def_at(old, 0, 1, 0));
    take_and_retain(world, buffers[0]);
    run(world, 40);
    const uint64_t expected = hash_of(world);
    replace_shape(world, body, ball_shape(world, 1));
    const cairn_shape later = ball_shape(world, 2);
    OK(cairn_world_restore(world, buffers[0], CHECKPOINT_BYTES));
    assert_int_equal(info_of_shape(world, old).kind, CAIRN_SHAPE_HULL);
    assert_true(shape_exists(world, later));
    run(world, 40);
    assert_int_equal(hash_of(world), expected);

    replace_shape(world, body, later);
    OK(cairn_world_release_checkpoint(world, buffers[0], CHECKPOINT_BYTES));
    assert_int_equal(cairn_world_restore(world, buffers[0], CHECKPOINT_BYTES), CAIRN_ERROR_BAD_HANDLE);
    cairn_world_destroy(world);
}

TEST(only_a_checkpoint_from_a_shapes_lifetime_keeps_it)
{
    Miser miser;
    cairn_builder builder = builder_of(&miser);
    cairn_world *world = floored(restless_def());
    take_and_retain(world, buffers[0]);
    const cairn_shape shape = give_asset(world, kit_asset(&kit, &builder, CAIRN_SHAPE_COMPOUND));
    take_and_retain(world, buffers[1]);
    OK(cairn_shape_destroy(world, shape));
    take_and_retain(world, buffers[2]);
    assert_true(miser.heap.used > 0);
    OK(cairn_world_release_checkpoint(world, buffers[1], CHECKPOINT_BYTES));
    assert_int_equal(miser.heap.used, 0);
    cairn_world_destroy(world);
}

static cairn_shape random_shape(cairn_world *world, cairn_builder *builder, uint64_t *seed)
{
    const uint64_t bits = random_bits(seed);
    const int kind = bits & 1 ? CAIRN_SHAPE_COMPOUND : (int)((bits >> 8) % CAIRN_SHAPE_PLANE);
    return bits & 6 ? give_asset(world, kit_asset(&kit, builder, kind)) : kit_shape(&kit, world, kind);
}

static void play_with_rollback(cairn_world *world, cairn_builder *builder, uint64_t seed)
{
    cairn_body actors[ACTORS];
    uint64_t hashes[RING];
    for (int i = 0; i < ACTORS; i++)
        actors[i] = add(world, def_at(random_shape(world, builder, &seed), 4 * i, 1, 0));
    for (uint32_t frame = 0; frame < 80; frame++) {
        if (frame >= RING)
            OK(cairn_world_release_checkpoint(world, buffers[frame % RING], CHECKPOINT_BYTES));
        take_and_retain(world, buffers[frame % RING]);
        hashes[frame % RING] = hash_of(world);
        const cairn_shape shape = random_shape(world, builder, &seed);
        replace_shape(world, actors[random_bits(&seed) % ACTORS], shape);
        run(world, 1);
        const uint64_t back = random_bits(&seed) % ((uint64_t)4 * RING);
        if (frame >= RING && back < RING) {
            OK(cairn_world_restore(world, buffers[back], CHECKPOINT_BYTES));
            assert_int_equal(hash_of(world), hashes[back]);
        }
        OK(cairn_world_validate(world));
        if (frame % 16 == 0)
            cairn_world_destroy(reloaded(world));
    }
    run(world, 1);
}

TEST(a_ring_of_checkpoints_survives_shapes_that_come_and_go_and_so_does_its_recording)
{
    for (uint64_t seed = 1; seed <= 6; seed++) {
        Miser miser;
        cairn_builder builder = builder_of(&miser);
        Bytes tape;
        cairn_world *world = floored(restless_def());
        start_recording(world, &tape);
        play_with_rollback(world, &builder, seed);
        check_recording(world, &tape);
        cairn_world_destroy(world);
        assert_int_equal(miser.heap.used, 0);
    }
}

int main(void)
{
    kit_fill(&kit);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restore_brings_back_a_shape_that_was_replaced_and_destroyed),
        cmocka_unit_test(only_a_checkpoint_from_a_shapes_lifetime_keeps_it),
        cmocka_unit_test(a_ring_of_checkpoints_survives_shapes_that_come_and_go_and_so_does_its_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
