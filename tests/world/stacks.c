// Stacks stand when statics says that they can, and fall when it says that they cannot.
#include "tests/world/rig.h"

#define MOST 1024

typedef struct Stack {
    cairn_world *world;
    cairn_body bodies[MOST];
    cairn_position starts[MOST];
    int count;
    float dt;
} Stack;

static void begin(Stack *stack, cairn_world_def def)
{
    stack->world = floored(def);
    stack->count = 0;
    stack->dt = DT;
}

static void put(Stack *stack, cairn_body_def def)
{
    stack->starts[stack->count] = def.position;
    stack->bodies[stack->count++] = add(stack->world, def);
}

static void put_wall(Stack *stack, int base, cairn_vec3 brick)
{
    const cairn_shape shape = box_shape(stack->world, brick.x, brick.y, brick.z);
    for (int row = 0; row < base; row++)
        for (int i = 0; i < base - row; i++)
            put(stack, def_at(shape, (double)brick.x * (i - (base - row - 1) / 2.0), (double)brick.y * (row + 0.5), 0));
}

static void put_tower(Stack *stack, int height, float edge, float jitter)
{
    uint64_t seed = 3;
    const cairn_shape shape = box_shape(stack->world, edge, edge, edge);
    for (int level = 0; level < height; level++) {
        const float x = random_between(&seed, -jitter, jitter), z = random_between(&seed, -jitter, jitter);
        put(stack, def_at(shape, x * edge, (double)edge * (level + 0.5), z * edge));
    }
}

static double drift_of(const Stack *stack)
{
    double drift = 0;
    for (int i = 0; i < stack->count; i++)
        drift = fmax(drift, distance_between(state_of(stack->world, stack->bodies[i]).position, stack->starts[i]));
    return drift;
}

static double speed_of(const Stack *stack)
{
    double speed = 0;
    for (int i = 0; i < stack->count; i++)
        speed = fmax(speed, length_of(state_of(stack->world, stack->bodies[i]).velocity));
    return speed;
}

static double worst_drift(const Stack *stack, double seconds)
{
    double worst = 0;
    for (int step = 0; step < (int)(seconds / stack->dt); step++) {
        OK(cairn_world_step(stack->world, stack->dt));
        worst = step % 4 == 0 ? fmax(worst, drift_of(stack)) : worst;
    }
    return worst;
}

static double worst_drift_then_end(Stack *stack, double seconds)
{
    const double worst = worst_drift(stack, seconds);
    cairn_world_destroy(stack->world);
    return worst;
}

TEST(pile_at_rest_neither_creeps_nor_shivers)
{
    for (int wall = 0; wall < 2; wall++) {
        Stack stack;
        begin(&stack, restless_def());
        if (wall)
            put_wall(&stack, 20, (cairn_vec3){1, 1, 1});
        else
            put_tower(&stack, 10, 1, 0);
        assert_below(worst_drift(&stack, 5), 0.02);
        for (int second = 5; second < 60; second++) {
            assert_below(speed_of(&stack), 0.01);
            assert_below(worst_drift(&stack, 1), 0.02);
        }
        cairn_world_destroy(stack.world);
    }
}

TEST(tall_tower_stands_for_a_minute)
{
    Stack stack;
    begin(&stack, restless_def());
    put_tower(&stack, 60, 1, 0.01f);
    assert_below(worst_drift_then_end(&stack, 60), 0.05);
}

TEST(walls_stand_at_every_scale_and_rate)
{
    const float edges[] = {0.05f, 0.1f, 10}, rates[] = {30, 60, 240};
    for (int i = 0; i < 9; i++) {
        Stack stack;
        begin(&stack, restless_def());
        stack.dt = 1 / rates[i / 3];
        const float edge = edges[i % 3];
        put_wall(&stack, 12, (cairn_vec3){edge, edge, edge});
        assert_below(worst_drift(&stack, 10), fmin(0.1 * edge, 0.02));
        assert_below(speed_of(&stack), 0.002);
        cairn_world_destroy(stack.world);
    }
}

TEST(wall_of_thirty_small_cubes_stands_within_a_centimetre)
{
    Stack stack;
    begin(&stack, restless_def());
    put_wall(&stack, 30, (cairn_vec3){0.1f, 0.1f, 0.1f});
    assert_below(worst_drift_then_end(&stack, 20), 0.01);
}

TEST(wall_of_real_bricks_stands)
{
    Stack stack;
    begin(&stack, restless_def());
    put_wall(&stack, 25, (cairn_vec3){0.215f, 0.065f, 0.1f});
    assert_below(worst_drift_then_end(&stack, 20), 0.01);
}

TEST(crib_of_planks_of_mixed_masses_stands)
{
    Stack stack;
    uint64_t seed = 9;
    begin(&stack, restless_def());
    const cairn_shape along_x = box_shape(stack.world, 1.2f, 0.08f, 0.24f),
                      along_z = box_shape(stack.world, 0.24f, 0.08f, 1.2f);
    for (int i = 0; i < 80; i++) {
        const int layer = i / 2;
        const double side = i % 2 ? 0.4 : -0.4, y = 0.08 * (layer + 0.5);
        cairn_body_def def = layer % 2 ? def_at(along_x, 0, y, side) : def_at(along_z, side, y, 0);
        def.mass = random_between(&seed, 0.5f, 20);
        put(&stack, def);
    }
    assert_below(worst_drift_then_end(&stack, 20), 0.01);
}

static void put_anvil(Stack *stack, float mass)
{
    put_tower(stack, 3, 1, 0.01f);
    cairn_body_def def = def_at(box_shape(stack->world, 1, 1, 1), 0, 3.5, 0);
    def.mass = mass;
    put(stack, def);
}

TEST(light_cubes_carry_ten_thousand_times_their_mass)
{
    for (int power = 2; power <= 4; power++) {
        Stack stack;
        begin(&stack, restless_def());
        put_anvil(&stack, (float)pow(10, power));
        assert_below(worst_drift(&stack, 20), 0.02);
        assert_false(island_of_body(stack.world, stack.bodies[0]).saturated);
        cairn_world_destroy(stack.world);
    }
}

TEST(load_beyond_the_most_substeps_stays_finite_and_is_reported)
{
    Stack stack;
    cairn_world_def def = restless_def();
    def.settings.max_substeps = 8;
    begin(&stack, def);
    put_anvil(&stack, 1e6f);
    run(stack.world, 2);
    assert_true(island_of_body(stack.world, stack.bodies[0]).saturated);
    assert_int_equal(stats_of(stack.world).saturated_islands, 1);
    assert_int_equal(stats_of(stack.world).max_substeps, 8);
    assert_below(worst_drift_then_end(&stack, 3), 1000);
}

TEST(budget_bounds_the_work_and_light_islands_take_the_least)
{
    cairn_world_def def = restless_def();
    def.settings.substep_budget = 2000;
    cairn_world *world = floored(def);
    const cairn_body lone = add_cube(world, -5, 0.5, 0);
    cairn_body heavy = lone;
    for (int i = 0; i < 50; i++) {
        add_cube(world, 3 * i, 0.5, 0);
        cairn_body_def anvil = def_at(box_shape(world, 1, 1, 1), 3 * i, 1.5, 0);
        anvil.mass = 1000;
        heavy = add(world, anvil);
    }
    run(world, 30);
    assert_int_equal(island_of_body(world, lone).substeps, 4);
    assert_int_equal(island_of_body(world, heavy).substeps, 8 + 2000 / 100);
    cairn_world_destroy(world);
}

TEST(crashed_bodies_that_slide_on_give_their_substeps_back)
{
    cairn_world *world = floored(restless_def());
    cairn_body_def def = def_at(box_shape(world, 1, 1, 1), 0, 0.5, 0);
    def.material.friction = 0;
    def.mass = 1;
    for (int i = 0; i < 2; i++, def.position.x += 1)
        add(world, def);
    def.position.x = -1.5;
    def.mass = 200;
    def.velocity.x = 15;
    const cairn_body ram = add(world, def);
    run(world, 4);
    assert_above(island_of_body(world, ram).substeps, 64);
    run(world, 12);
    assert_below(island_of_body(world, ram).substeps, 32);
    cairn_world_destroy(world);
}

TEST(heavy_cube_dropped_on_a_light_one_does_not_sink_in)
{
    cairn_world *world = floored(restless_def());
    const cairn_body light = add_cube(world, 0, 0.5, 0);
    cairn_body_def def = def_at(box_shape(world, 1, 1, 1), 0, 2, 0);
    def.mass = 100;
    const cairn_body heavy = add(world, def);
    for (int step = 0; step < 300; step++) {
        run(world, 1);
        assert_above(state_of(world, light).position.y, 0.45);
        assert_above(state_of(world, heavy).position.y - state_of(world, light).position.y, 0.95);
    }
    assert_below(distance_between(state_of(world, light).position, (cairn_position){0, 0.5, 0}), 0.02);
    assert_below(distance_between(state_of(world, heavy).position, (cairn_position){0, 1.5, 0}), 0.02);
    cairn_world_destroy(world);
}

TEST(tower_built_by_dropping_one_cube_at_a_time_stands_and_sleeps)
{
    for (int small = 0; small < 2; small++) {
        Stack stack;
        uint64_t seed = 5;
        const float edge = small ? 0.1f : 1;
        begin(&stack, cairn_world_defaults());
        const cairn_shape shape = box_shape(stack.world, edge, edge, edge);
        for (int level = 0; level < 25; level++) {
            put(&stack, def_at(shape, edge * random_between(&seed, -0.02f, 0.02f), edge * (level + 0.7), 0));
            stack.starts[level].y -= 0.2 * edge;
            run(stack.world, 40);
        }
        run(stack.world, 900);
        assert_below(drift_of(&stack), 0.1 * edge);
        assert_int_equal(stats_of(stack.world).awake_bodies, 0);
        cairn_world_destroy(stack.world);
    }
}

TEST(overlap_is_undone_at_a_capped_speed_and_leaves_no_momentum)
{
    cairn_world_def def = weightless_def();
    def.settings.push_out_speed = 1;
    cairn_world *world = world_of(def);
    const cairn_body a = add_cube(world, 0, 0, 0), b = add_cube(world, 0.4, 0, 0);
    double gap = 0.4;
    for (int step = 0; step < 120; step++) {
        run(world, 1);
        const double now = distance_between(state_of(world, a).position, state_of(world, b).position);
        assert_below(now - gap, 1.02 * DT);
        gap = now;
    }
    assert_near(gap, 1, 0.003);
    assert_below(length_of(state_of(world, a).velocity) + length_of(state_of(world, b).angular_velocity), 1e-4);
    cairn_world_destroy(world);
}

TEST(wall_made_with_overlaps_rises_without_throwing_its_top)
{
    cairn_world *world = floored(restless_def());
    cairn_body top = {0, 0};
    for (int row = 0; row < 10; row++)
        for (int i = 0; i < 10 - row; i++)
            top = add_cube(world, i + row / 2.0, 0.95 * (row + 1) - 0.5, 0);
    for (int step = 0; step < 600; step++) {
        run(world, 1);
        assert_below(state_of(world, top).position.y, 9.51);
    }
    assert_near(state_of(world, top).position.y, 9.5, 0.03);
    cairn_world_destroy(world);
}

static double overhang_drift(double share)
{
    Stack stack;
    begin(&stack, restless_def());
    const cairn_shape plank = box_shape(stack.world, 2, 0.3f, 1);
    double x = 0;
    for (int level = 0; level < 8; level++) {
        x += level ? share / (8 - level) : 0;
        put(&stack, def_at(plank, x, 0.3 * (level + 0.5), 0));
    }
    return worst_drift_then_end(&stack, 30);
}

TEST(planks_overhang_as_far_as_statics_allows_and_no_farther)
{
    assert_below(overhang_drift(0.9), 0.02);
    assert_above(overhang_drift(1.1), 0.5);
}

// `share` is of the rate at which a rigid column would just tip over its edge.
static double shoved_column_drift(double share, float accuracy)
{
    Stack stack;
    cairn_world_def def = restless_def();
    def.settings.accuracy = accuracy;
    begin(&stack, def);
    put_tower(&stack, 10, 1, 0);
    run(stack.world, 60);
    const double inertia = 10 * (1 + 100) / 3.0, rate = share * sqrt(2 * 10 * G * (hypot(5, 0.5) - 5) / inertia);
    for (int i = 0; i < 10; i++)
        OK(cairn_body_set_velocity(stack.world, stack.bodies[i],
                                   (cairn_vec3){(float)(rate * (i + 0.5)), (float)(rate * 0.5), 0},
                                   (cairn_vec3){0, 0, (float)-rate}));
    run(stack.world, 900);
    const double drift = drift_of(&stack);
    cairn_world_destroy(stack.world);
    return drift;
}

TEST(shoved_column_comes_back_or_tips_as_its_energy_decides)
{
    assert_below(shoved_column_drift(0.6, 0), 0.03);
    assert_above(shoved_column_drift(1.5, 0), 2);
    // This close to tipping it rocks hard, and its cubes shift: by 0.13 m at a sixteenth of the step. Twice that is
    // allowed, since the rocking is chaotic.
    assert_below(shoved_column_drift(0.95, 1), 0.25);
    assert_above(shoved_column_drift(1.05, 1), 2);
}

TEST(hundred_dominoes_all_go_down_with_sleep_on)
{
    Stack stack;
    begin(&stack, cairn_world_defaults());
    const cairn_shape domino = box_shape(stack.world, 0.15f, 1, 0.5f);
    for (int i = 0; i < 100; i++)
        put(&stack, def_at(domino, 0.6 * i, 0.5, 0));
    run(stack.world, 60);
    assert_int_equal(stats_of(stack.world).awake_bodies, 0);
    OK(cairn_body_apply_impulse_at(stack.world, stack.bodies[0], (cairn_vec3){0.5f, 0, 0}, (cairn_position){0, 1, 0}));
    run(stack.world, 2400);
    for (int i = 0; i < 100; i++)
        assert_below(state_of(stack.world, stack.bodies[i]).position.y, 0.3);
    assert_int_equal(stats_of(stack.world).awake_bodies, 0);
    cairn_world_destroy(stack.world);
}

TEST(barely_unbalanced_box_does_not_fall_asleep_on_the_edge)
{
    cairn_world *world = floored(cairn_world_defaults());
    cairn_body_def table = def_at(box_shape(world, 2, 2, 2), -1, 1, 0);
    table.type = CAIRN_BODY_STATIC;
    add(world, table);
    const cairn_body box = add_cube(world, 0.002, 2.5, 0);
    run(world, 600);
    assert_below(state_of(world, box).position.y, 1);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pile_at_rest_neither_creeps_nor_shivers),
        cmocka_unit_test(tall_tower_stands_for_a_minute),
        cmocka_unit_test(walls_stand_at_every_scale_and_rate),
        cmocka_unit_test(wall_of_thirty_small_cubes_stands_within_a_centimetre),
        cmocka_unit_test(wall_of_real_bricks_stands),
        cmocka_unit_test(crib_of_planks_of_mixed_masses_stands),
        cmocka_unit_test(light_cubes_carry_ten_thousand_times_their_mass),
        cmocka_unit_test(load_beyond_the_most_substeps_stays_finite_and_is_reported),
        cmocka_unit_test(budget_bounds_the_work_and_light_islands_take_the_least),
        cmocka_unit_test(crashed_bodies_that_slide_on_give_their_substeps_back),
        cmocka_unit_test(heavy_cube_dropped_on_a_light_one_does_not_sink_in),
        cmocka_unit_test(tower_built_by_dropping_one_cube_at_a_time_stands_and_sleeps),
        cmocka_unit_test(overlap_is_undone_at_a_capped_speed_and_leaves_no_momentum),
        cmocka_unit_test(wall_made_with_overlaps_rises_without_throwing_its_top),
        cmocka_unit_test(planks_overhang_as_far_as_statics_allows_and_no_farther),
        cmocka_unit_test(shoved_column_comes_back_or_tips_as_its_energy_decides),
        cmocka_unit_test(hundred_dominoes_all_go_down_with_sleep_on),
        cmocka_unit_test(barely_unbalanced_box_does_not_fall_asleep_on_the_edge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
