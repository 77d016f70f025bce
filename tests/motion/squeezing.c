// A body that is caught between immovable ones slips out or stays put.
#include "tests/motion/measures.h"

#define MOST_CAUGHT 12

static cairn_body add_wall(cairn_world *world, double x, cairn_body_type type)
{
    cairn_body_def def = def_at(box_shape(world, 1, 6, 12), x, 3, 0);
    def.type = type;
    return add(world, def);
}

// The highest speed that any of them reaches. None may sink into the floor.
static double watch(cairn_world *world, const cairn_body *caught, int count, float dt)
{
    OK(cairn_world_step(world, dt));
    double fastest = 0;
    for (int i = 0; i < count; i++) {
        const cairn_body_state state = state_of(world, caught[i]);
        fastest = fmax(fastest, length_of(state.velocity));
        assert_between(state.center_of_mass.y, 0, 1e9);
    }
    return fastest;
}

// A wall closes on a heap at 1 m/s, until the gap is 0.6 of their size.
static double press(float size, int count, bool round, float dt, uint64_t seed)
{
    cairn_world *world = floored(cairn_world_defaults());
    const cairn_shape shape = round ? cylinder_shape(world, size, size / 2) : box_shape(world, size, size, size);
    cairn_body caught[MOST_CAUGHT];
    for (int i = 0; i < count; i++) {
        const int row = i / 3;
        cairn_body_def def = def_at(shape, size * (0.8 + 1.5 * (i % 3)), size / 2, 1.5 * size * row);
        def.rotation = turn_about((cairn_vec3){0, 1, 0}, random_between(&seed, 0, 3));
        def.mass = 10;
        caught[i] = add(world, def);
    }
    add_wall(world, -0.5, CAIRN_BODY_STATIC);
    const cairn_body wall = add_wall(world, 0.5 + 5 * size, CAIRN_BODY_KINEMATIC);
    double fastest = 0;
    for (int step = 0; (float)step * dt < 4.4f * size + 1; step++) {
        const bool closing = (float)step * dt < 4.4f * size;
        OK(cairn_body_set_velocity(world, wall, (cairn_vec3){closing ? -1 : 0, 0, 0}, no_vector));
        fastest = fmax(fastest, watch(world, caught, count, dt));
    }
    cairn_world_destroy(world);
    return fastest;
}

TEST(closing_wall_fires_nothing)
{
    for (uint64_t seed = 1; seed < 4; seed++) {
        assert_below(press(0.5f, 6, false, DT, seed), 10);
        assert_below(press(0.2f, 9, false, DT, seed), 10);
        assert_below(press(0.8f, 3, true, DT, seed), 10);
    }
    assert_below(press(0.5f, 6, false, DT / 16, 9), 10);
}

TEST(body_teleported_into_a_gap_is_not_fired)
{
    uint64_t seed = 5;
    for (int trial = 0; trial < 12; trial++) {
        cairn_world *world = floored(cairn_world_defaults());
        const float size = random_scale(&seed, 0.2f, 2), gap = size * random_between(&seed, 0.3f, 0.95f);
        add_wall(world, -0.5, CAIRN_BODY_STATIC);
        add_wall(world, 0.5 + gap, CAIRN_BODY_STATIC);
        cairn_body_def def = def_at(box_shape(world, size, size, size), gap / 2, size, 0);
        def.rotation = random_turn(&seed);
        const cairn_body crate = add(world, def);
        for (int step = 0; step < 120; step++)
            assert_below(watch(world, &crate, 1, DT), 10);
        cairn_world_destroy(world);
    }
}

typedef enum Floor { FLOOR_OF_TRIANGLES, FLOOR_OF_BOARDS, FLOOR_OF_A_LIFT, FLOORS } Floor;

static void add_floor(cairn_world *world, Floor floor)
{
    cairn_body_def def = floor == FLOOR_OF_TRIANGLES ? def_at(mesh_box_shape(world, 60, 60, 60), 0.3, 30, 0)
                                                     : def_at(box_shape(world, 60, 0.05f, 60), 0, -0.025, 0);
    def.type = floor == FLOOR_OF_A_LIFT ? CAIRN_BODY_KINEMATIC : CAIRN_BODY_STATIC;
    add(world, def);
}

// A press comes down on two props until it is at `goal` times their size, waits, and rises.
static void flatten(Floor floor, int kind, float speed, float goal, uint64_t *seed)
{
    cairn_world *world = world_of(cairn_world_defaults());
    add_floor(world, floor);
    const float size = random_scale(seed, 0.1f, 1);
    const cairn_shape shapes[] = {box_shape(world, size, size, size), ball_shape(world, size / 2),
                                  cylinder_shape(world, size, size / 2), capsule_shape(world, size, size / 3),
                                  mesh_box_shape(world, size, size, size)};
    cairn_body caught[2];
    for (int i = 0; i < 2; i++) {
        cairn_body_def def = def_at(shapes[kind], 0, size * (1 + 1.8 * i), 0);
        def.rotation = random_turn(seed);
        caught[i] = add(world, def);
    }
    cairn_body_def def = def_at(box_shape(world, 6, 2, 6), 0, 1 + 4 * size, 0);
    def.type = CAIRN_BODY_KINEMATIC;
    const cairn_body ram = add(world, def);
    run(world, 30);
    for (int since = 0; since < 120;) {
        const float left = (float)state_of(world, ram).position.y - 1 - goal * size;
        since += since > 0 || left < 1e-4f;
        const cairn_vec3 velocity = {0, since > 40 ? 2 : -fminf(speed, left / DT), 0};
        OK(cairn_body_set_velocity(world, ram, velocity, no_vector));
        assert_below(watch(world, caught, 2, DT), 10 + speed);
    }
    cairn_world_destroy(world);
}

TEST(press_puts_nothing_through_the_floor)
{
    uint64_t seed = 3;
    for (int floor = 0; floor < FLOORS; floor++)
        for (int kind = 0; kind < 5; kind++)
            for (int way = 0; way < 4; way++)
                flatten((Floor)floor, kind, way % 2 ? 0.5f : 4, way < 2 ? 0.4f : -0.1f, &seed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(closing_wall_fires_nothing),
        cmocka_unit_test(body_teleported_into_a_gap_is_not_fired),
        cmocka_unit_test(press_puts_nothing_through_the_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
