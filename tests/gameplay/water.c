// Water against Archimedes' principle, and the balance of energy.
#include "tests/gameplay/level.h"

static const cairn_position origin = {0, 0, 0};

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

static void float_at_rate(cairn_world *world, const cairn_water *water, cairn_body body, double seconds, double rate)
{
    for (int i = 0; i < (int)(seconds * rate + 0.5); i++) {
        OK(cairn_body_apply_buoyancy(world, body, water, (float)(1 / rate), NULL));
        OK(cairn_world_step(world, (float)(1 / rate)));
    }
}

static float random_scale(uint64_t *seed, double low, double high)
{
    return (float)(low * pow(high / low, random_between(seed, 0, 1)));
}

// Dropped at a tilt, it never comes back above where it started, and it ends asleep at its draft.
TEST(boards_of_any_density_and_thickness_settle_and_sleep_at_any_step)
{
    uint64_t seed = 1;
    for (int i = 0; i < 150; i++) {
        const float density = random_scale(&seed, 0.5, 950), thickness = random_scale(&seed, 0.002, 0.4);
        const float rate = random_scale(&seed, 10, 240), width = random_between(&seed, 3 * thickness + 0.1f, 2);
        cairn_world *world = world_of(cairn_world_defaults());
        const cairn_water water = cairn_water_defaults((cairn_shape){0, 0}, (cairn_position){0, -0.8, 0});
        const cairn_body board =
            add_with_density(world, box_shape(world, 2, thickness, width), 0, density, 0.3 * (i % 3));
        for (int step = 0; (float)step < 60 * rate && !state_of(world, board).asleep; step++) {
            float_at_rate(world, &water, board, 1 / rate, rate);
            assert_below(state_of(world, board).position.y, 0);
        }
        const cairn_body_state now = state_of(world, board);
        assert_true(now.asleep);
        assert_near(now.position.y + 0.8, thickness * (0.5 - density / 1000), 1e-4 + 0.005 * thickness);
        assert_near(rotated(now.rotation, (cairn_vec3){0, 1, 0}).x, 0, 0.01);
        float_at_rate(world, &water, board, 2, rate);
        assert_true(state_of(world, board).asleep);
        cairn_world_destroy(world);
    }
}

// A rod turns about its length thousands of times more easily than across it.
// It has too many triangles to be cut by the surface one by one.
TEST(finely_meshed_disc_floats_at_the_depth_that_displaces_its_weight)
{
    enum { SIDES = 200, BOTTOM = 2 * SIDES, TOP };
    cairn_vec3 vertices[2 * SIDES + 2] = {[BOTTOM] = {0, -0.2f, 0}, [TOP] = {0, 0.2f, 0}};
    uint32_t indices[SIDES][12];
    for (uint32_t i = 0; i < SIDES; i++) {
        const float angle = 6.2831853f * (float)i / SIDES;
        const uint32_t low = 2 * i, next = 2 * ((i + 1) % SIDES);
        vertices[low] = (cairn_vec3){2 * cosf(angle), -0.2f, 2 * sinf(angle)};
        vertices[low + 1] = (cairn_vec3){vertices[low].x, 0.2f, vertices[low].z};
        const uint32_t wedge[12] = {BOTTOM, low,     next, TOP,  next + 1, low + 1,
                                    low,    low + 1, next, next, low + 1,  next + 1};
        for (int k = 0; k < 12; k++)
            indices[i][k] = wedge[k];
    }
    cairn_world *world = world_of(cairn_world_defaults());
    const cairn_mesh_def mesh = cairn_mesh_defaults(vertices, 2 * SIDES + 2, (const uint32_t *)indices, 4 * SIDES);
    cairn_shape shape;
    OK(cairn_shape_mesh(world, &mesh, &shape));
    const cairn_body disc = add_with_density(world, shape, 0, 250, 0);
    const cairn_water water = cairn_water_defaults((cairn_shape){0, 0}, origin);
    float_at_rate(world, &water, disc, 10, 60);
    assert_near(state_of(world, disc).position.y, 0.1, 2e-3);
    cairn_world_destroy(world);
}

TEST(rods_that_dive_in_at_any_angle_come_to_lie_level_without_spinning_up)
{
    uint64_t seed = 2;
    for (int i = 0; i < 12; i++) {
        cairn_world *world = world_of(cairn_world_defaults());
        const cairn_water water = cairn_water_defaults((cairn_shape){0, 0}, (cairn_position){0, -1.5, 0});
        const float radius = random_scale(&seed, 0.01, 0.05), rate = random_scale(&seed, 15, 60);
        cairn_body_def def = cairn_body_defaults(box_shape(world, radius, 2, 2 * radius));
        if (i % 3 == 0)
            OK(cairn_shape_cylinder(world, 1, radius, radius, &def.shape));
        def.density = random_scale(&seed, 10, 700);
        def.rotation = (cairn_quat){random_between(&seed, -0.5f, 0.5f), 0.3f, random_between(&seed, -0.5f, 0.5f), 0.8f};
        const cairn_body rod = add(world, def);
        for (int step = 0; (float)step < 40 * rate && !state_of(world, rod).asleep; step++) {
            float_at_rate(world, &water, rod, 1 / rate, rate);
            assert_below(length_of(state_of(world, rod).angular_velocity), sqrt(2 * G * 1.5) / radius);
        }
        assert_true(state_of(world, rod).asleep);
        assert_near(rotated(state_of(world, rod).rotation, (cairn_vec3){0, 1, 0}).y, 0, 1e-3);
        cairn_world_destroy(world);
    }
}

// Under water it rises no faster than the speed at which drag balances its lift.
TEST(beach_ball_rises_at_its_terminal_speed_and_comes_to_rest)
{
    for (int rate = 15; rate <= 240; rate *= 2) {
        cairn_world *world = world_of(cairn_world_defaults());
        const cairn_water water = cairn_water_defaults((cairn_shape){0, 0}, (cairn_position){0, 10, 0});
        const cairn_body ball = add_with_density(world, ball_shape(world, 0.25f), 0, 5, 0);
        const double terminal = G * (1 - 5 / 1000.0);
        float_at_rate(world, &water, ball, 0.6, rate);
        assert_near(state_of(world, ball).velocity.y, terminal, 0.01);
        for (int i = 0; i < 60 * rate && !state_of(world, ball).asleep; i++) {
            float_at_rate(world, &water, ball, 1.0 / rate, rate);
            assert_below(state_of(world, ball).position.y, 10.25 + terminal * terminal / (2 * G) + terminal / rate);
        }
        const double depth = 10.25 - state_of(world, ball).position.y;
        assert_true(state_of(world, ball).asleep);
        assert_near(depth * depth * (0.75 - depth) / (4 * 0.25 * 0.25 * 0.25), 5 / 1000.0, 1e-4);
        cairn_world_destroy(world);
    }
}

TEST(bobs_with_the_period_of_a_pendulum_as_long_as_its_draft)
{
    cairn_world *world = world_of(restless_def());
    cairn_water water = cairn_water_defaults((cairn_shape){0, 0}, (cairn_position){0, 0.1, 0});
    water.linear_drag = water.angular_drag = 0;
    const cairn_body raft = add_with_density(world, box_shape(world, 4, 1, 4), 0, 500, 0);
    const double period = 2 * 3.14159265358979 * sqrt(0.5 / G);
    float_at_rate(world, &water, raft, 2.25 * period, 60);
    assert_near(state_of(world, raft).position.y, 0.1, 0.005);
    assert_between(state_of(world, raft).velocity.y, 0.07 * sqrt(G / 0.5), 0.1 * sqrt(G / 0.5));
    cairn_world_destroy(world);
}

TEST(light_raft_sinks_by_the_weight_of_its_cargo_and_sleeps_with_it)
{
    static const float cargoes[] = {2, 20, 150};
    for (int i = 0; i < 6; i++) {
        cairn_world *world = world_of(cairn_world_defaults());
        const cairn_water water = cairn_water_defaults(box_shape(world, 40, 10, 40), (cairn_position){0, -5.1, 0});
        const float density = i < 3 ? 10 : 100;
        const cairn_body raft = add_with_density(world, box_shape(world, 2, 0.2f, 2), 0, density, 0);
        cairn_body_def crate = def_at(box_shape(world, 0.5f, 0.5f, 0.5f), 0, 0.35, 0);
        crate.mass = cargoes[i % 3];
        add(world, crate);
        soak(world, &water, 2400);
        const double draft = (0.8 * density + crate.mass) / 4000;
        assert_near(state_of(world, raft).position.y, -draft, 2e-4 + 0.02 * draft);
        assert_true(state_of(world, raft).asleep);
        cairn_world_destroy(world);
    }
}

TEST(moored_buoy_pulls_with_its_whole_lift_and_a_stone_sleeps_on_the_bottom)
{
    cairn_world *world = world_of(cairn_world_defaults());
    add_block(world, (cairn_vec3){40, 1, 40}, 0, -2.5, 0);
    const cairn_water water = cairn_water_defaults(box_shape(world, 40, 10, 40), (cairn_position){0, -3, 0});
    const cairn_body buoy = add_with_density(world, box_shape(world, 0.5f, 0.5f, 0.5f), 0, 20, 0);
    const cairn_body stone = add_with_density(world, box_shape(world, 0.5f, 0.3f, 0.5f), 3, 2500, 0.1);
    cairn_joint_def def;
    OK(cairn_joint_def_distance(world, (cairn_body){0, 0}, buoy, (cairn_position){0, -2, 0}, origin, &def));
    def.distance.min = 0;
    cairn_joint rope;
    OK(cairn_joint_create(world, &def, &rope));
    soak(world, &water, 600);
    cairn_joint_state held;
    OK(cairn_joint_get_state(world, rope, &held));
    assert_near(-held.force.y, 0.125 * 980 * G, 0.03 * 0.125 * 980 * G);
    assert_true(state_of(world, buoy).asleep && state_of(world, stone).asleep);
    cairn_world_destroy(world);
}

TEST(sleeper_follows_water_that_rises_falls_tilts_or_flows)
{
    cairn_world *world = world_of(cairn_world_defaults());
    cairn_water water = cairn_water_defaults((cairn_shape){0, 0}, origin);
    const cairn_body raft = add_with_density(world, box_shape(world, 2, 0.3f, 2), 0, 500, 0);
    static const double levels[] = {0, 0.01, -0.02, -3};
    for (int i = 0; i < 4; i++) {
        water.position.y = levels[i];
        float_at_rate(world, &water, raft, 20, 60);
        assert_true(state_of(world, raft).asleep);
        assert_near(state_of(world, raft).position.y, levels[i], 1e-3);
    }
    water.flow.x = 0.01f;
    float_at_rate(world, &water, raft, 10, 60);
    assert_near(state_of(world, raft).velocity.x, 0.01, 1e-4);
    water.flow.x = 0;
    float_at_rate(world, &water, raft, 10, 60);
    assert_true(state_of(world, raft).asleep);
    water.rotation = turn_about((cairn_vec3){0, 0, 1}, 0.1);
    float_at_rate(world, &water, raft, 20, 60);
    assert_near(angle_between(state_of(world, raft).rotation, no_turn), 0.1, 0.01);
    cairn_world_destroy(world);
}

static void reload(cairn_world *world)
{
    static unsigned char bytes[1 << 16];
    size_t size;
    OK(cairn_world_save(world, bytes, sizeof bytes, &size));
    OK(cairn_world_load(world, bytes, size));
}

TEST(sleeper_falls_when_its_water_is_drained_or_removed)
{
    for (int i = 0; i < 4; i++) {
        cairn_world *world = world_of(cairn_world_defaults());
        cairn_water water = cairn_water_defaults(box_shape(world, 40, 10, 40), (cairn_position){0, -5, 0});
        const cairn_body raft = add_with_density(world, box_shape(world, 2, 0.3f, 2), 0, 500, 0);
        soak(world, &water, 120);
        assert_true(state_of(world, raft).asleep);
        if (i & 1)
            reload(world);
        water.position.y -= 50;
        if (i & 2)
            soak(world, &water, 61);
        else
            run(world, 61);
        assert_near(state_of(world, raft).velocity.y, -G, 0.01);
        OK(cairn_world_validate(world));
        cairn_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_float_at_the_depth_that_displaces_their_weight),
        cmocka_unit_test(finely_meshed_disc_floats_at_the_depth_that_displaces_its_weight),
        cmocka_unit_test(current_carries_a_body_in_water_without_bounds),
        cmocka_unit_test(boards_of_any_density_and_thickness_settle_and_sleep_at_any_step),
        cmocka_unit_test(rods_that_dive_in_at_any_angle_come_to_lie_level_without_spinning_up),
        cmocka_unit_test(beach_ball_rises_at_its_terminal_speed_and_comes_to_rest),
        cmocka_unit_test(bobs_with_the_period_of_a_pendulum_as_long_as_its_draft),
        cmocka_unit_test(light_raft_sinks_by_the_weight_of_its_cargo_and_sleeps_with_it),
        cmocka_unit_test(moored_buoy_pulls_with_its_whole_lift_and_a_stone_sleeps_on_the_bottom),
        cmocka_unit_test(sleeper_follows_water_that_rises_falls_tilts_or_flows),
        cmocka_unit_test(sleeper_falls_when_its_water_is_drained_or_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
