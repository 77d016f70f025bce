// Fast bodies against thin walls and each other, through the public API.
#include "tests/query/ground.h"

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

// Lanes of two bodies each: a bullet, and a second bullet or a resting target. Far static bodies change how the bullets
// find their targets, and must not change what happens.
static cairn_world *shooting_range(int bystanders, cairn_body bodies[][2], int lanes)
{
    uint64_t seed = 2;
    cairn_world *world = world_of(weightless_def());
    const cairn_shape ball = ball_shape(world, 0.1f), plate = box_shape(world, 0.1f, 0.8f, 0.8f);
    for (int i = 0; i < 2 * lanes; i++) {
        const int lane = i / 2, row = lane / 8;
        const bool is_target = i % 2 && lane % 3 == 0;
        cairn_body_def def = def_at(is_target ? plate : ball, (i % 2 ? 1.0f : -1.0f) * random_between(&seed, 1, 6),
                                    3 * (lane % 8), 3 * row);
        def.velocity.x = is_target ? 0 : (i % 2 ? -1.0f : 1.0f) * random_between(&seed, 100, 300);
        def.flags = is_target ? 0 : CAIRN_BODY_BULLET;
        bodies[lane][i % 2] = add(world, def);
    }
    for (int i = 0; i < bystanders; i++) {
        cairn_body_def def = def_at(ball, i, -100, 0);
        def.type = CAIRN_BODY_STATIC;
        add(world, def);
    }
    return world;
}

TEST(no_bullet_of_a_crowd_misses_its_target)
{
    enum { LANE_COUNT = 61 };
    cairn_body bodies[2][LANE_COUNT][2];
    cairn_world *worlds[2] = {shooting_range(0, bodies[0], LANE_COUNT), shooting_range(500, bodies[1], LANE_COUNT)};
    for (int step = 0; step < 12; step++) {
        run(worlds[0], 1);
        run(worlds[1], 1);
        for (int lane = 0; lane < LANE_COUNT; lane++) {
            const cairn_position bullet = state_of(worlds[0], bodies[0][lane][0]).position;
            assert_below(bullet.x, state_of(worlds[0], bodies[0][lane][1]).position.x);
            assert_near(distance_between(bullet, state_of(worlds[1], bodies[1][lane][0]).position), 0, 0);
        }
    }
    cairn_world_destroy(worlds[0]);
    cairn_world_destroy(worlds[1]);
}

// At these speeds contacts are trusted with some steps, and sweeps take the others.
TEST(a_thrown_or_kicked_body_never_sinks_into_the_ground_by_its_thickness)
{
    static const float thicknesses[PROP_KINDS] = {0.5f, 0.5f, 0.1f, 0.1f, 0.3f, 0.15f, 0.1f};
    uint64_t seed = 3;
    for (int i = 0; i < 30 * PROP_KINDS; i++) {
        cairn_world *world = world_of(restless_def());
        add_ground(world, i % 2, 20, 0.3f);
        cairn_body_def def = def_at(prop_shape(world, i % PROP_KINDS), 0, random_between(&seed, 1.5f, 2.5f), 0);
        def.rotation = random_turn(&seed);
        def.velocity.y = random_between(&seed, -30, -3);
        def.angular_velocity = rotated(random_turn(&seed), (cairn_vec3){random_between(&seed, 0, 15), 0, 0});
        const cairn_body body = add(world, def);
        for (int step = 0; step < 40; step++) {
            if (step == 30)
                OK(cairn_body_set_velocity(world, body, def.velocity, def.angular_velocity));
            run(world, 1);
            const cairn_body_state now = state_of(world, body);
            cairn_query query = cairn_query_overlap(def.shape, now.position, now.rotation);
            query.flags = CAIRN_QUERY_SKIP_DYNAMIC;
            cairn_hit hit = {0};
            uint32_t count;
            OK(cairn_world_query(world, &query, &hit, 1, &count));
            if (fmax(fabs(now.position.x), fabs(now.position.z)) > 4)
                break;
            assert_below(hit.depth, thicknesses[i % PROP_KINDS]);
            assert_above(now.position.y, ground_height(now.position.x, now.position.z, 0.3f));
        }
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
        cmocka_unit_test(no_bullet_of_a_crowd_misses_its_target),
        cmocka_unit_test(a_thrown_or_kicked_body_never_sinks_into_the_ground_by_its_thickness),
        cmocka_unit_test(near_miss_deflects_nothing),
        cmocka_unit_test(fast_slide_over_a_floor_loses_no_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
