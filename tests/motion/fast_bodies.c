// Bodies that move by their own size, or turn by radians, within one step.
#include "tests/motion/measures.h"

#define PHASES 8

static cairn_body_def slippery_ball(cairn_world *world, float radius, double x, double z)
{
    cairn_body_def def = def_at(ball_shape(world, radius), x, 0, z);
    def.material.friction = 0;
    def.material.friction_combine = CAIRN_COMBINE_MINIMUM;
    return def;
}

static void add_ring(cairn_world *world, float radius, uint32_t sides)
{
    cairn_vec3 corners[256];
    uint32_t indices[768];
    for (uint32_t i = 0; i < sides; i++) {
        const float angle = 6.2831853f * (float)i / (float)sides;
        const uint32_t low = 2 * i, next = 2 * ((i + 1) % sides);
        const uint32_t quad[6] = {low, next, low + 1, next, next + 1, low + 1};
        corners[low] = (cairn_vec3){radius * cosf(angle), -1, radius * sinf(angle)};
        corners[low + 1] = (cairn_vec3){corners[low].x, 1, corners[low].z};
        for (int k = 0; k < 6; k++)
            indices[6 * i + k] = quad[k];
    }
    const cairn_mesh_def mesh = cairn_mesh_defaults(corners, 2 * sides, indices, 2 * sides);
    cairn_body_def def = def_at((cairn_shape){0, 0}, 0, 0, 0);
    OK(cairn_shape_mesh(world, &mesh, &def.shape));
    def.type = CAIRN_BODY_STATIC;
    add(world, def);
}

// The way that it covers, as a share of its speed times the time.
static double run_round_ring(float ball_radius, float ring_radius, uint32_t sides, float speed)
{
    cairn_world *world = world_of(weightless_def());
    add_ring(world, ring_radius, sides);
    cairn_body_def def = slippery_ball(world, ball_radius, 0.99 * ring_radius - ball_radius, 0);
    def.velocity.z = speed;
    const cairn_body ball = add(world, def);
    double covered = 0, due = 0;
    for (int step = 0; step < 120; step++) {
        const cairn_body_state before = state_of(world, ball);
        run(world, 1);
        covered += distance_between(before.position, state_of(world, ball).position);
        due += (length_of(before.velocity) + length_of(state_of(world, ball).velocity)) / 2 * DT;
    }
    cairn_world_destroy(world);
    return covered / due;
}

TEST(ball_keeps_its_travel_round_a_bend)
{
    assert_near(run_round_ring(0.11f, 3, 64, 15), 1, 0.05);
    assert_near(run_round_ring(0.02f, 1, 128, 8), 1, 0.05);
    assert_near(run_round_ring(0.3f, 10, 48, 60), 1, 0.05);
    assert_near(run_round_ring(0.1f, 2, 128, 45), 1, 0.05);
}

static void glance(float radius, float speed, double offset)
{
    for (int phase = 0; phase < PHASES; phase++) {
        cairn_world *world = world_of(weightless_def());
        cairn_body_def def = slippery_ball(world, radius, 0, offset * radius);
        def.material.restitution = 1;
        const cairn_body struck = add(world, def);
        def.position = (cairn_position){-4 * radius - speed * DT * (2 + (double)phase / PHASES), 0, 0};
        def.velocity.x = speed;
        add(world, def);
        run(world, 30);
        const cairn_vec3 leaving = state_of(world, struck).velocity;
        assert_near(atan2f(leaving.z, leaving.x) * 90 / acos(0), asin(offset / 2) * 90 / acos(0), 2);
        cairn_world_destroy(world);
    }
}

TEST(glancing_hit_leaves_at_its_true_angle)
{
    glance(0.0286f, 1, 1);
    glance(0.0286f, 3, 1.4);
    glance(0.11f, 8, 0.6);
    glance(0.5f, 6, 1.5);
}

static void drop_on_table(float size, float thickness, double height)
{
    for (int phase = 0; phase < PHASES; phase++) {
        cairn_world *world = floored(restless_def());
        cairn_part parts[3] = {cairn_part_defaults(box_shape(world, 1.6f, thickness, 0.8f)),
                               cairn_part_defaults(box_shape(world, 0.05f, 0.7f, 0.8f))};
        parts[2] = parts[1];
        parts[0].position.y = 0.7f + thickness / 2;
        parts[1].position = (cairn_vec3){-0.7f, 0.35f, 0};
        parts[2].position = (cairn_vec3){0.7f, 0.35f, 0};
        cairn_body_def def = def_at((cairn_shape){0, 0}, 0, 0, 0);
        OK(cairn_shape_compound(world, parts, 3, &def.shape));
        def.mass = 20;
        add(world, def);
        def = def_at(box_shape(world, size, size, size), 0.1, 0.7 + height + sqrt(2 * G * height) * DT * phase / PHASES,
                     0);
        def.mass = 0.2f;
        const cairn_body cube = add(world, def);
        run(world, 150);
        assert_near(state_of(world, cube).position.y, 0.7 + thickness + size / 2, 0.005);
        cairn_world_destroy(world);
    }
}

TEST(small_prop_lands_on_a_dynamic_table)
{
    drop_on_table(0.05f, 0.03f, 2);
    drop_on_table(0.02f, 0.01f, 2);
    drop_on_table(0.1f, 0.02f, 12);
}

// A cone that lands on its rim is set turning at once.
TEST(tilted_cones_land_on_a_dynamic_board_at_30_hz)
{
    uint64_t seed = 7;
    for (int trial = 0; trial < 60; trial++) {
        cairn_world *world = world_of(cairn_world_defaults());
        cairn_body_def def = def_at(box_shape(world, 8, 0.02f, 8), 0, -0.01, 0);
        def.gravity_factor = 0;
        def.mass = 1e4f;
        add(world, def);
        const float radius = random_between(&seed, 0.02f, 0.05f);
        def = def_at((cairn_shape){0, 0}, 0, random_between(&seed, 0.5f, 3), 0);
        OK(cairn_shape_cylinder(world, radius, radius, 0, &def.shape));
        def.rotation = random_turn(&seed);
        const cairn_body cone = add(world, def);
        for (int step = 0; step < 36; step++)
            OK(cairn_world_step(world, 2 * DT));
        assert_above(state_of(world, cone).center_of_mass.y, 0);
        cairn_world_destroy(world);
    }
}

static void swing_arm(float rate, float thickness, float ball_size)
{
    for (int phase = 0; phase < PHASES; phase++) {
        cairn_world *world = world_of(weightless_def());
        cairn_body_def def = def_at(box_shape(world, 2, thickness, thickness), 0, 0, 0);
        def.type = CAIRN_BODY_KINEMATIC;
        def.rotation = turn_about((cairn_vec3){0, 1, 0}, -0.3 - fmin(rate * DT, 2.5) * phase / PHASES);
        def.angular_velocity.y = rate;
        add(world, def);
        const cairn_body ball = add(world, slippery_ball(world, ball_size / 2, 0.8, 0));
        run(world, 1 + (int)ceil((0.3 + fmin(rate * DT, 2.5) * phase / PHASES) / (rate * DT)));
        assert_between(length_of(state_of(world, ball).velocity) / (0.8 * rate), 0.95, 1.8);
        cairn_world_destroy(world);
    }
}

TEST(whirling_arm_always_hits_the_ball)
{
    swing_arm(60, 0.05f, 0.06f);
    swing_arm(120, 0.03f, 0.04f);
    swing_arm(25, 0.02f, 0.02f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ball_keeps_its_travel_round_a_bend),
        cmocka_unit_test(glancing_hit_leaves_at_its_true_angle),
        cmocka_unit_test(small_prop_lands_on_a_dynamic_table),
        cmocka_unit_test(tilted_cones_land_on_a_dynamic_board_at_30_hz),
        cmocka_unit_test(whirling_arm_always_hits_the_ball),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
