// A pour that needs more room than was reserved for it.
#include "tests/world/rig.h"

#include <stdio.h>
#include <string.h>

#define SIDE 20
#define POURED (SIDE * SIDE * 25)

static void add_pit(cairn_world *world)
{
    for (int i = 0; i < 4; i++) {
        const double offset = i % 2 ? 7.5 : -7.5;
        cairn_body_def def = i < 2 ? def_at(box_shape(world, 1, 40, 16), offset, 20, 0)
                                   : def_at(box_shape(world, 16, 40, 1), 0, 20, offset);
        def.type = CAIRN_BODY_STATIC;
        add(world, def);
    }
}

// Half-metre boxes and balls above a pit of 14 x 14 m, with room for as many contacts as bodies.
static cairn_world *pour(uint32_t threads, cairn_body bodies[POURED])
{
    cairn_world_def def = restless_def();
    def.threads = threads;
    def.capacity = (cairn_capacity){.bodies = POURED + 5, .pairs = POURED, .contacts = POURED};
    cairn_world *world = floored(def);
    add_pit(world);
    const cairn_shape shapes[2] = {box_shape(world, 0.5f, 0.5f, 0.5f), ball_shape(world, 0.25f)};
    for (int i = 0; i < POURED; i++) {
        const int x = i % SIDE, z = i / SIDE % SIDE, y = i / (SIDE * SIDE);
        const double shift = 0.01 * (i * 7 % 11);
        cairn_body_def body =
            def_at(shapes[(x + y + z) % 2], 0.68 * x - 6.5 + shift, 0.5 + 0.6 * y, 0.68 * z - 6.4 - shift);
        body.velocity.y = -3;
        bodies[i] = add(world, body);
    }
    return world;
}

// Forbids growth, and steps until that is refused. Returns the steps taken.
static uint64_t step_until_refused(cairn_world *world, char *message, size_t size)
{
    cairn_memory memory;
    OK(cairn_world_get_memory(world, &memory));
    OK(cairn_world_set_memory_budget(world, memory.used_bytes));
    cairn_status status = CAIRN_OK;
    for (int i = 0; i < 60 && status == CAIRN_OK; i++)
        status = cairn_world_step(world, DT);
    assert_int_equal(status, CAIRN_ERROR_OUT_OF_MEMORY);
    OK(cairn_world_get_memory(world, &memory));
    assert_true(memory.needed_bytes > memory.budget_bytes);
    char needed[32];
    (void)snprintf(needed, sizeof needed, "%zu", memory.needed_bytes);
    (void)snprintf(message, size, "%s", cairn_world_error(world));
    assert_non_null(strstr(message, needed));
    return stats_of(world).steps;
}

TEST(pour_with_too_little_room_is_refused_alike_each_time_and_then_grows)
{
    static cairn_body bodies[POURED];
    char first[256], second[256];
    cairn_world *world = pour(2, bodies);
    const uint64_t steps = step_until_refused(world, first, sizeof first), hash = hash_of(world);
    cairn_world_destroy(world);

    world = pour(2, bodies);
    assert_int_equal(step_until_refused(world, second, sizeof second), steps);
    assert_string_equal(first, second);
    assert_int_equal(hash_of(world), hash);

    OK(cairn_world_set_memory_budget(world, 0));
    for (int round = 0; round < 9; round++) {
        run(world, 10);
        for (int i = 0; i < POURED; i++)
            assert_above(state_of(world, bodies[i]).position.y, 0.2);
    }
    assert_true(stats_of(world).contacts > 3 * POURED / 2);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pour_with_too_little_room_is_refused_alike_each_time_and_then_grows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
