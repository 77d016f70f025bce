// Explosions against their formulas.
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(explosion_pushes_outward_and_fades_with_distance),
        cmocka_unit_test(explosion_holds_a_fast_body_to_the_speed_limit_and_still_pushes_the_rest),
        cmocka_unit_test(wall_shields_and_the_floor_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
