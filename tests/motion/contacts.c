// Landing, bouncing, sticking and tipping.
#include "tests/motion/measures.h"

static cairn_shape prism_shape(cairn_world *world, uint32_t sides, float radius, float height)
{
    cairn_vec3 points[32];
    for (uint32_t i = 0; i < 2 * sides; i++) {
        const float angle = 6.2831853f * (float)(i % sides) / (float)sides;
        points[i] = (cairn_vec3){radius * cosf(angle), i < sides ? -height / 2 : height / 2, radius * sinf(angle)};
    }
    return hull_shape(world, points, 2 * sides);
}

static void land_flat(uint32_t sides, float radius, float height, double fall)
{
    cairn_world *world = floored(restless_def());
    const cairn_body prism = add(world, def_at(prism_shape(world, sides, radius, height), 0, fall + height / 2, 0));
    for (int step = 0; step < 120; step++) {
        run(world, 1);
        assert_below(state_of(world, prism).velocity.y, 0.05);
        assert_below(length_of(state_of(world, prism).angular_velocity) * radius, 0.1);
    }
    cairn_world_destroy(world);
}

TEST(faces_with_any_number_of_corners_land_dead)
{
    for (uint32_t sides = 3; sides < 10; sides++) {
        land_flat(sides, 0.5f, 0.3f, 2);
        land_flat(sides, 0.2f, 0.5f, 1.3);
        land_flat(sides, 1.5f, 0.1f, 3.1);
    }
}

static void swing_cradle(int count, float radius, double gap, float speed)
{
    cairn_world *world = world_of(weightless_def());
    cairn_body_def def = def_at(ball_shape(world, radius), -4.3 * radius, 0, 0);
    def.material.friction = 0;
    def.material.restitution = 1;
    cairn_body balls[8];
    for (int i = 0; i < count; i++) {
        def.velocity.x = i ? 0 : speed;
        balls[i] = add(world, def);
        def.position.x = i * (2.0 * radius + gap);
    }
    run(world, 40);
    for (int i = 0; i < count; i++)
        assert_near(state_of(world, balls[i]).velocity.x / speed, i == count - 1, 0.05);
    cairn_world_destroy(world);
}

TEST(bounce_passes_through_a_row_of_balls)
{
    swing_cradle(5, 0.1f, 0.001, 2);
    swing_cradle(5, 0.1f, 0, 2);
    swing_cradle(8, 0.0125f, 0, 1.5f);
    swing_cradle(3, 0.4f, 0.004, 9);
}

// The farthest that any brick moves after the first second.
static double creep_of_round_tower(int courses, int around, double radius, int seconds)
{
    cairn_world *world = floored(restless_def());
    const cairn_shape brick = box_shape(world, 0.5f, 0.25f, 0.25f);
    cairn_body bricks[1000];
    cairn_position settled[1000];
    for (int i = 0; i < courses * around; i++) {
        const int course = i / around;
        const double angle = 4 * acos(0) * (i % around + 0.5 * (course % 2)) / around;
        cairn_body_def def = def_at(brick, radius * sin(angle), 0.125 + 0.25 * course, radius * cos(angle));
        def.rotation = turn_about((cairn_vec3){0, 1, 0}, angle);
        def.mass = 10;
        bricks[i] = add(world, def);
    }
    run(world, 60);
    for (int i = 0; i < courses * around; i++)
        settled[i] = state_of(world, bricks[i]).position;
    run(world, 60 * seconds);
    double most = 0;
    for (int i = 0; i < courses * around; i++)
        most = fmax(most, distance_between(settled[i], state_of(world, bricks[i]).position));
    cairn_world_destroy(world);
    return most;
}

TEST(round_tower_does_not_creep)
{
    assert_below(creep_of_round_tower(70, 14, 1.4, 6), 0.005);
}

// Whether a column of metre cubes falls when it is set turning about its base edge at this multiple of the rate that
// lifts a rigid one's centre over that edge.
static bool column_tips(int count, double multiple)
{
    cairn_world *world = floored(restless_def());
    const cairn_shape cube = box_shape(world, 1, 1, 1);
    cairn_body cubes[30];
    for (int i = 0; i < count; i++)
        cubes[i] = add(world, def_at(cube, 0, 0.5 + i, 0));
    run(world, 120);
    const double diagonal = sqrt(count * count + 1.0);
    const float rate = (float)(multiple * sqrt(3 * G * (diagonal - count)) / diagonal);
    for (int i = 0; i < count; i++)
        OK(cairn_body_set_velocity(world, cubes[i], (cairn_vec3){rate * (0.5f + (float)i), 0.5f * rate, 0},
                                   (cairn_vec3){0, 0, -rate}));
    run(world, 600);
    const bool tipped = state_of(world, cubes[count - 1]).position.y < count - 1;
    cairn_world_destroy(world);
    return tipped;
}

TEST(column_tips_when_a_rigid_one_would)
{
    static const int counts[] = {4, 10, 20, 30};
    for (int i = 0; i < 4; i++) {
        assert_true(column_tips(counts[i], 1.1));
        assert_false(column_tips(counts[i], 0.9));
    }
}

static void stack_under_uneven_step(int count, float size, uint64_t seed)
{
    cairn_world *world = floored(cairn_world_defaults());
    const cairn_shape cube = box_shape(world, size, size, size);
    for (int i = 0; i < count; i++)
        add(world, def_at(cube, 0, size * (0.5 + i), 0));
    for (int step = 0; step < 200; step++)
        OK(cairn_world_step(world, random_between(&seed, 1.0f / 144, 1.0f / 30)));
    assert_int_equal(stats_of(world).awake_bodies, 0);
    cairn_world_destroy(world);
}

TEST(stack_sleeps_under_an_uneven_step)
{
    stack_under_uneven_step(5, 1, 1);
    stack_under_uneven_step(10, 1, 2);
    stack_under_uneven_step(20, 0.5f, 3);
    stack_under_uneven_step(8, 0.1f, 4);
}

// `count` cubes, and on them one of twice their size that weighs `load` of them, meet the floor at `speed`. With `wait`
// the cubes lie there already.
static void ram(int count, float load, float edge, float speed, bool wait)
{
    cairn_world *world = floored(weightless_def());
    const double lead = 2.4 * speed * DT;
    cairn_body_def def = def_at(box_shape(world, edge, edge, edge), 0, 0, 0);
    def.mass = 10;
    def.velocity.y = wait ? 0 : -speed;
    for (int i = 0; i < count; i++) {
        def.position.y = (i + 0.5) * edge + (wait ? 0 : lead);
        add(world, def);
    }
    def = def_at(box_shape(world, 2 * edge, 2 * edge, 2 * edge), 0, (count + 1.0) * edge + lead, 0);
    def.mass = 10 * load;
    def.velocity.y = -speed;
    const cairn_body top = add(world, def);
    for (int step = 0; step < 40; step++) {
        run(world, 1);
        assert_below(state_of(world, top).velocity.y, 0.1 * speed);
        assert_below((count + 1.0) * edge - state_of(world, top).position.y, 0.2 * edge * count);
    }
    cairn_world_destroy(world);
}

TEST(a_blow_through_other_bodies_is_not_thrown_back)
{
    const float loads[] = {2, 4, 15, 100}, speeds[] = {2, 7, 20};
    for (int i = 0; i < 48; i++)
        ram(i / 24 ? 5 : 1, loads[i % 4], 0.4f, speeds[i / 4 % 3], i / 12 % 2);
    ram(2, 3, 0.1f, 20, false);
}

TEST(two_bodies_alone_stop_each_other_with_few_substeps)
{
    cairn_world *world = floored(weightless_def());
    cairn_body_def def = def_at(box_shape(world, 1, 1, 1), 0, 5, 0);
    def.mass = 10;
    const cairn_body light = add(world, def);
    def.position.x = -2.2;
    def.mass = 90;
    def.velocity.x = 20;
    const cairn_body heavy = add(world, def);
    for (int step = 0; step < 10; step++) {
        const bool has_met = state_of(world, light).velocity.x > 0;
        run(world, 1);
        assert_true(has_met || stats_of(world).max_substeps <= 16);
        assert_above(state_of(world, light).position.x - state_of(world, heavy).position.x, 0.98);
    }
    assert_near(state_of(world, light).velocity.x, 18, 1);
    cairn_world_destroy(world);
}

TEST(a_tower_that_is_made_with_overlaps_stays_upright)
{
    cairn_world *world = floored(restless_def());
    uint64_t seed = 5;
    cairn_body top = {0, 0};
    for (int level = 0; level < 12; level++)
        top = add_cube(world, random_between(&seed, -0.01f, 0.01f), 0.5 + 0.96 * level, 0);
    run(world, 400);
    assert_below(distance_between(state_of(world, top).position, (cairn_position){0, 11.5, 0}), 0.05);
    cairn_world_destroy(world);
}

// Two boxes with their tops at y = 0, `gap` apart around x = 0.
static void add_tiles(cairn_world *world, float gap, bool as_one)
{
    const cairn_shape tile = box_shape(world, 2, 1, 4);
    cairn_part parts[2] = {cairn_part_defaults(tile), cairn_part_defaults(tile)};
    parts[1].position.x = 2 + gap;
    cairn_body_def def = def_at(tile, -1 - gap / 2, -0.5, 0);
    def.type = CAIRN_BODY_STATIC;
    if (as_one)
        OK(cairn_shape_compound(world, parts, 2, &def.shape));
    add(world, def);
    def.position.x = 1 + gap / 2;
    if (!as_one)
        add(world, def);
}

// Throws a flat cone of radius 0.3 m, rim first, at the seam. Returns the height of its lowest point at the end.
static double throw_cone_at_seam(uint64_t *seed, float gap, bool as_one)
{
    cairn_world *world = world_of(cairn_world_defaults());
    add_tiles(world, gap, as_one);
    const float half = random_scale(seed, 0.02f, 0.1f);
    const cairn_quat rotation = turn_about((cairn_vec3){0, 0, 1}, atanf(half / 0.15f) / 2 - acos(0));
    const cairn_vec3 rim = rotated(rotation, (cairn_vec3){0.3f, -half, 0});
    cairn_body_def def = def_at((cairn_shape){0, 0}, -rim.x, random_between(seed, -0.01f, 0.02f) - rim.y, 0);
    OK(cairn_shape_cylinder(world, half, 0.3f, 0, &def.shape));
    def.rotation = rotation;
    def.velocity.y = random_between(seed, -8, -2);
    const cairn_body cone = add(world, def);
    run(world, 120);
    const cairn_body_state end = state_of(world, cone);
    const double up = rotated(end.rotation, (cairn_vec3){0, 1, 0}).y;
    OK(cairn_world_validate(world));
    cairn_world_destroy(world);
    return end.position.y + fmin(half * up, -half * up - 0.3 * sqrt(fmax(1 - up * up, 0)));
}

TEST(sharp_rim_goes_into_a_slot_but_not_between_flush_tiles)
{
    uint64_t seed = 5;
    for (int i = 0; i < 40; i++)
        assert_above(throw_cone_at_seam(&seed, 0, i % 2), -0.002);
    for (int i = 0; i < 4; i++)
        assert_below(throw_cone_at_seam(&seed, 0.04f, i % 2), -0.02);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faces_with_any_number_of_corners_land_dead),
        cmocka_unit_test(bounce_passes_through_a_row_of_balls),
        cmocka_unit_test(round_tower_does_not_creep),
        cmocka_unit_test(column_tips_when_a_rigid_one_would),
        cmocka_unit_test(stack_sleeps_under_an_uneven_step),
        cmocka_unit_test(a_blow_through_other_bodies_is_not_thrown_back),
        cmocka_unit_test(two_bodies_alone_stop_each_other_with_few_substeps),
        cmocka_unit_test(a_tower_that_is_made_with_overlaps_stays_upright),
        cmocka_unit_test(sharp_rim_goes_into_a_slot_but_not_between_flush_tiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
