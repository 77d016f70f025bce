// Fast bodies against thin walls and each other, through the public API.
#include "tests/world/rig.h"

static cairn_shape wall_shape(cairn_world *world, bool triangles)
{
    static const cairn_vec3 corners[4] = {{0, -20, -20}, {0, 20, -20}, {0, 20, 20}, {0, -20, 20}};
    static const uint32_t indices[6] = {0, 1, 2, 0, 2, 3};
    const cairn_mesh_def mesh = cairn_mesh_defaults(corners, 4, indices, 2);
    cairn_shape shape = box_shape(world, 0.05f, 40, 40);
    if (triangles)
        OK(cairn_shape_mesh(world, &mesh, &shape));
    return shape;
}

static cairn_shape missile_shape(cairn_world *world, int kind)
{
    cairn_shape shape = kind == 2 ? ball_shape(world, 0.1f) : box_shape(world, 0.2f, 0.2f, 0.2f);
    cairn_part parts[2] = {cairn_part_defaults(shape), cairn_part_defaults(shape)};
    parts[0].position.y = -0.1f;
    parts[1].position.y = 0.1f;
    if (kind == 1)
        OK(cairn_shape_compound(world, parts, 2, &shape));
    if (kind == 3)
        OK(cairn_shape_capsule(world, 0.4f, 0.02f, 0.02f, &shape));
    return shape;
}

TEST(thin_wall_stops_every_missile_on_its_own_side)
{
    static const float speeds[3] = {50, 200, 500};
    uint64_t seed = 1;
    for (int i = 0; i < 2 * 3 * 4 * 10; i++) {
        cairn_world *world = world_of(weightless_def());
        cairn_body_def wall = def_at(wall_shape(world, i % 2), 0, 0, 0);
        wall.type = CAIRN_BODY_STATIC;
        add(world, wall);
        const bool square_on = i < 48;
        cairn_body_def def = def_at(missile_shape(world, i / 6 % 4), random_between(&seed, -10, -3), 0, 0);
        def.velocity.x = speeds[i / 2 % 3];
        if (!square_on) {
            def.rotation = turn_about((cairn_vec3){0, 0.6f, 0.8f}, random_between(&seed, 0, 3));
            def.angular_velocity.z = random_between(&seed, -30, 30);
        }
        const cairn_body missile = add(world, def);
        cairn_body_state now = state_of(world, missile);
        for (int step = 0; step < 30 && fabs(now.position.y) < 10 && fabs(now.position.z) < 10; step++) {
            assert_below(now.position.x, 0);
            run(world, 1);
            now = state_of(world, missile);
        }
        if (square_on)
            assert_between(now.velocity.x, -3, 0.01);
        cairn_world_destroy(world);
    }
}

TEST(two_fast_bullets_never_swap_sides)
{
    for (int start = 0; start < 10; start++) {
        cairn_world *world = world_of(weightless_def());
        cairn_body balls[2];
        for (int i = 0; i < 2; i++) {
            cairn_body_def def = def_at(ball_shape(world, 0.1f), i ? 4 + 0.33 * start : -4, 0, 0);
            def.velocity.x = i ? -100 : 100;
            def.flags = CAIRN_BODY_BULLET;
            balls[i] = add(world, def);
        }
        for (int step = 0; step < 30; step++) {
            run(world, 1);
            assert_below(state_of(world, balls[0]).position.x, state_of(world, balls[1]).position.x);
        }
        assert_below(length_of(state_of(world, balls[0]).velocity), 1);
        assert_near(state_of(world, balls[0]).velocity.x + state_of(world, balls[1]).velocity.x, 0, 1e-3);
        cairn_world_destroy(world);
    }
}

TEST(near_miss_deflects_nothing)
{
    for (int start = 0; start < 40; start++) {
        cairn_world *world = world_of(weightless_def());
        cairn_body_def post = def_at(box_shape(world, 1, 1, 1), 0, 0, 0);
        post.type = CAIRN_BODY_STATIC;
        add(world, post);
        cairn_body_def def = def_at(missile_shape(world, start % 2 * 2), -3 - 0.021 * start, 0.605, 0);
        def.velocity.x = 50;
        const cairn_body missile = add(world, def);
        run(world, 12);
        assert_near(state_of(world, missile).position.x, def.position.x + 10, 1e-3);
        assert_near(state_of(world, missile).velocity.y, 0, 1e-4);
        cairn_world_destroy(world);
    }
}

TEST(fast_slide_over_a_floor_loses_no_ground)
{
    for (int kind = 0; kind <= 2; kind += 2) {
        cairn_world *world = floored(restless_def());
        cairn_body_def def = def_at(missile_shape(world, kind), -100, 0.1, 0);
        def.velocity.x = 100;
        def.material.friction = 0;
        def.material.friction_combine = CAIRN_COMBINE_MINIMUM;
        const cairn_body missile = add(world, def);
        run(world, 60);
        assert_near(state_of(world, missile).position.x, 0, 0.01);
        cairn_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thin_wall_stops_every_missile_on_its_own_side),
        cmocka_unit_test(two_fast_bullets_never_swap_sides),
        cmocka_unit_test(near_miss_deflects_nothing),
        cmocka_unit_test(fast_slide_over_a_floor_loses_no_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
