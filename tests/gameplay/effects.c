// Explosions and water against their formulas.
#include "tests/gameplay/level.h"

static const cairn_position origin = {0, 0, 0};

TEST(explosion_pushes_outward_and_fades_with_distance)
{
    cairn_world *world = world_of(weightless_def());
    const cairn_body near = add_cube(world, 2.5, 0, 0), far = add_cube(world, 0, 0, -8.5),
                     beyond = add_cube(world, 0, 11, 0);
    cairn_body_def def = def_at(ball_shape(world, 0.1f), -1, 0, 0);
    def.mass = 1e-3f;
    const cairn_body feather = add(world, def);
    const cairn_explosion explosion = cairn_explosion_defaults(origin, 10, 20);
    cairn_hit hits[3];
    uint32_t count;
    assert_int_equal(cairn_world_explode(world, &explosion, hits, 2, &count), CAIRN_ERROR_TOO_SMALL);
    assert_true(count == 3 && state_of(world, near).velocity.x == 0);
    OK(cairn_world_explode(world, &explosion, hits, 3, &count));
    assert_near(state_of(world, near).velocity.x, 16, 1e-3);
    assert_near(state_of(world, far).velocity.z, -4, 1e-3);
    assert_near(state_of(world, feather).velocity.x, -100, 1e-2);
    assert_below(length_of(state_of(world, near).angular_velocity), 1e-2);
    assert_true(length_of(state_of(world, beyond).velocity) == 0);
    cairn_world_destroy(world);
}

TEST(explosion_holds_a_fast_body_to_the_speed_limit_and_still_pushes_the_rest)
{
    cairn_world *world = world_of(weightless_def());
    cairn_body_def def = def_at(ball_shape(world, 0.5f), 2, 0, 0);
    def.velocity.x = CAIRN_MAX_SPEED;
    const cairn_body fast = add(world, def), behind = add_cube(world, -5.5, 0, 0);
    const cairn_explosion explosion = cairn_explosion_defaults(origin, 10, 20);
    cairn_hit hits[2];
    uint32_t count;
    OK(cairn_world_explode(world, &explosion, hits, 2, &count));
    assert_near(state_of(world, fast).velocity.x, CAIRN_MAX_SPEED, 0);
    assert_near(state_of(world, behind).velocity.x, -10, 1e-3);
    cairn_world_destroy(world);
}

TEST(wall_shields_and_the_floor_does_not)
{
    cairn_world *world = floored(restless_def());
    add_block(world, (cairn_vec3){0.2f, 4, 4}, 1, 2, 0);
    const cairn_body hidden = add_cube(world, 3, 0.5, 0), open = add_cube(world, -3, 0.5, 0);
    run(world, 10);
    cairn_explosion explosion = cairn_explosion_defaults(origin, 10, 20);
    explosion.shielded = true;
    cairn_hit hits[2];
    uint32_t count;
    OK(cairn_world_explode(world, &explosion, hits, 2, &count));
    assert_true(count == 1 && hits[0].body.index == open.index);
    assert_near(state_of(world, hidden).velocity.x, 0, 1e-3);
    explosion.radius = NAN;
    assert_int_equal(cairn_world_explode(world, &explosion, hits, 2, &count), CAIRN_ERROR_NOT_FINITE);
    cairn_world_destroy(world);
}

static void soak(cairn_world *world, const cairn_water *water, int steps)
{
    for (int i = 0; i < steps; i++) {
        cairn_hit hits[8];
        uint32_t count;
        OK(cairn_world_apply_buoyancy(world, water, DT, hits, 8, &count));
        run(world, 1);
    }
}

static cairn_body add_with_density(cairn_world *world, cairn_shape shape, double x, float density, double tilt)
{
    cairn_body_def def = cairn_body_defaults(shape);
    def.position.x = x;
    def.density = density;
    def.rotation = turn_about((cairn_vec3){1, 0, 0}, tilt);
    return add(world, def);
}

TEST(bodies_float_at_the_depth_that_displaces_their_weight)
{
    cairn_world *world = world_of(restless_def());
    const cairn_water water = cairn_water_defaults(box_shape(world, 40, 100, 40), (cairn_position){0, -50, 0});
    cairn_shape log, raft;
    OK(cairn_shape_cylinder(world, 2, 0.5f, 0.5f, &log));
    cairn_part parts[2] = {cairn_part_defaults(box_shape(world, 1, 1, 4)),
                           cairn_part_defaults(box_shape(world, 1, 1, 4))};
    parts[1].position.x = 2;
    OK(cairn_shape_compound(world, parts, 2, &raft));
    const cairn_body slab = add_with_density(world, box_shape(world, 2, 0.4f, 2), -10, 250, 0.6);
    const cairn_body ball = add_with_density(world, ball_shape(world, 1), -5, 156.25f, 0); // a cap of half its radius
    const cairn_body timber = add_with_density(world, log, 0, 500, 1),
                     pontoon = add_with_density(world, raft, 5, 800, 0.2);
    const cairn_body stone = add_with_density(world, ball_shape(world, 0.2f), 12, 1100, 0);
    const cairn_body ashore = add_with_density(world, ball_shape(world, 0.2f), 30, 100, 0);
    soak(world, &water, 1200);
    assert_near(state_of(world, slab).position.y, 0.1, 2e-3);
    assert_below(angle_between(state_of(world, slab).rotation, no_turn), 0.01);
    assert_near(state_of(world, ball).position.y, 0.5, 2e-3);
    assert_near(state_of(world, timber).position.y, 0, 2e-3);
    assert_near(state_of(world, pontoon).position.y, -0.3, 2e-3);
    assert_near(state_of(world, stone).velocity.y, -0.1 * G, 0.02); // where drag makes up for its excess weight
    assert_near(state_of(world, ashore).velocity.y, -20 * G, 0.1);
    cairn_world_destroy(world);
}

TEST(current_carries_a_body_in_water_without_bounds)
{
    cairn_world *world = world_of(restless_def());
    cairn_water water = cairn_water_defaults((cairn_shape){0, 0}, origin);
    water.flow.z = 2;
    const cairn_body slab = add_with_density(world, box_shape(world, 2, 0.5f, 2), 5e5, 400, 0);
    float volume = 0;
    for (int i = 0; i < 900; i++) {
        OK(cairn_body_apply_buoyancy(world, slab, &water, DT, &volume));
        run(world, 1);
    }
    assert_near(volume, 0.8, 5e-3);
    assert_near(state_of(world, slab).velocity.z, 2, 1e-3);
    water.density = -1;
    assert_int_equal(cairn_body_apply_buoyancy(world, slab, &water, DT, NULL), CAIRN_ERROR_OUT_OF_RANGE);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(explosion_pushes_outward_and_fades_with_distance),
        cmocka_unit_test(explosion_holds_a_fast_body_to_the_speed_limit_and_still_pushes_the_rest),
        cmocka_unit_test(wall_shields_and_the_floor_does_not),
        cmocka_unit_test(bodies_float_at_the_depth_that_displaces_their_weight),
        cmocka_unit_test(current_carries_a_body_in_water_without_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
