// What breaks, and how the pieces and what struck them go on.
#include "tests/structures/model.h"

static const cairn_vec3 down = {0, -1, 0};

typedef struct Bridge {
    cairn_structure structure;
    cairn_position pier, railing;
    uint32_t middle; // of the deck
} Bridge;

// The deck is strong enough for half of its length, and not for all of it.
static Bridge bridge_in(cairn_world *world, float scale, cairn_bond_material material)
{
    Model model = model_of(world);
    const float thickness = 0.3f * scale, span = 10.5f * scale;
    material.tension = (float)(CONCRETE * G) * span * span / thickness;
    material.compression = material.shear = 20 * material.tension;
    model.materials[0] = material;
    const uint32_t deck =
        model_block(&model, (cairn_vec3){0, 4 * scale, 0}, (cairn_vec3){scale, thickness, scale}, 21, 1, 3);
    for (uint32_t z = 0; z < 3; z++) {
        model_anchor(&model, deck + 21 * z, (cairn_vec3){-1, 0, 0});
        model_anchor(&model, deck + 21 * z + 20, (cairn_vec3){1, 0, 0});
    }
    const uint32_t pier =
        model_block(&model, (cairn_vec3){10 * scale, 0, 0}, (cairn_vec3){scale, scale, scale}, 1, 4, 3);
    for (uint32_t z = 0; z < 3; z++) {
        model_anchor(&model, pier + 4 * z, down);
        model_bond(&model, pier + 4 * z + 3, deck + 21 * z + 10);
    }
    for (uint32_t x = 0; x < 21; x += 2)
        model_bond(&model, deck + x,
                   model_block(&model, (cairn_vec3){((float)x + 0.4f) * scale, 4.3f * scale, 0},
                               (cairn_vec3){0.2f * scale, 0.5f * scale, 0.2f * scale}, 1, 2, 1));
    return (Bridge){
        model_build(&model), {10.5 * scale, 1.5 * scale, 1.5 * scale}, {4.5 * scale, 4.6 * scale, 0.1 * scale}, 31};
}

static void clear_loose_pieces(cairn_world *world, cairn_structure structure)
{
    cairn_body pieces[128];
    uint32_t count;
    OK(cairn_structure_get_pieces(world, structure, pieces, 128, &count));
    for (uint32_t i = 0; i < count; i++) {
        cairn_body_info info;
        OK(cairn_body_get_info(world, pieces[i], &info));
        if (info.type == CAIRN_BODY_DYNAMIC)
            OK(cairn_body_destroy(world, pieces[i]));
    }
}

TEST(a_bridge_falls_with_its_pier_and_stands_without_its_railing)
{
    const float scales[] = {1, 0.2f, 3}, stiffnesses[] = {3e10f, 1e8f, 2e11f};
    for (int i = 0; i < 3; i++) {
        const float scale = scales[i];
        cairn_world *world = floored(cairn_world_defaults());
        Bridge bridge = bridge_in(world, scale, (cairn_bond_material){.stiffness = stiffnesses[i]});
        settle(world, bridge.structure);
        for (int post = 0; post < 11; post++) {
            bridge.railing.x = (2 * post + 0.5) * scale;
            OK(cairn_world_damage(world, bridge.railing, 0.35f * scale, 1, 1));
        }
        assert_int_equal(info_of(world, bridge.structure).broken_bonds, 22);
        run(world, 120);
        assert_int_equal(info_of(world, bridge.structure).broken_bonds, 22);
        assert_near(chunk_of(world, bridge.structure, bridge.middle).pose.position.y, 4.15 * scale, 1e-4);

        OK(cairn_world_damage(world, bridge.pier, 2.2f * scale, 1, 1));
        clear_loose_pieces(world, bridge.structure);
        run(world, 180);
        assert_below(chunk_of(world, bridge.structure, bridge.middle - 2).pose.position.y, 2.5 * scale);
        OK(cairn_world_validate(world));
        cairn_world_destroy(world);
    }
}

typedef struct Momentum {
    double mass, linear[3], angular[3];
} Momentum;

static void add_momentum(const cairn_world *world, cairn_body body, Momentum *sum)
{
    cairn_body_info info;
    OK(cairn_body_get_info(world, body, &info));
    const cairn_body_state state = state_of(world, body);
    const cairn_quat r = state.rotation, a = info.mass.inertia_axes;
    cairn_vec3 own = rotated((cairn_quat){-a.x, -a.y, -a.z, a.w},
                             rotated((cairn_quat){-r.x, -r.y, -r.z, r.w}, state.angular_velocity));
    own = rotated(r, rotated(a, (cairn_vec3){own.x * info.mass.inertia.x, own.y * info.mass.inertia.y,
                                             own.z * info.mass.inertia.z}));
    const double m = info.mass.mass, spin[3] = {own.x, own.y, own.z};
    const double p[3] = {m * state.velocity.x, m * state.velocity.y, m * state.velocity.z};
    const double at[3] = {state.center_of_mass.x, state.center_of_mass.y, state.center_of_mass.z};
    sum->mass += m;
    for (int i = 0; i < 3; i++) {
        sum->linear[i] += p[i];
        sum->angular[i] += at[(i + 1) % 3] * p[(i + 2) % 3] - at[(i + 2) % 3] * p[(i + 1) % 3] + spin[i];
    }
}

static Momentum momentum_of(const cairn_world *world)
{
    cairn_body bodies[256];
    uint32_t count;
    Momentum sum = {0};
    OK(cairn_world_get_bodies(world, bodies, 256, &count));
    for (uint32_t i = 0; i < count; i++)
        add_momentum(world, bodies[i], &sum);
    return sum;
}

static double share_apart(const double a[3], const double b[3])
{
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]) / hypot(hypot(b[0], b[1]), b[2]);
}

static cairn_vec3 random_vector(uint64_t *seed, float low, float high)
{
    cairn_vec3 v;
    v.x = random_between(seed, low, high);
    v.y = random_between(seed, low, high);
    v.z = random_between(seed, low, high);
    return v;
}

TEST(splitting_keeps_mass_momentum_and_every_chunks_place)
{
    for (uint64_t seed = 1, trial = 0; trial < 30; trial++) {
        cairn_world *world = world_of(weightless_def());
        Model model = model_of(world);
        model_block(&model, random_vector(&seed, -3, 3), random_vector(&seed, 0.2f, 1), 5, 4, 3);
        for (uint32_t i = 0; i < 60; i++) {
            model.parts[i].density = random_between(&seed, 100, 8000);
            model.parts[i].rotation = i % 2 ? no_turn : (cairn_quat){1, 0, 0, 0};
        }
        model.def.rotation = turn_about((cairn_vec3){0.6f, 0, 0.8f}, (double)trial);
        const cairn_structure block = model_build(&model);
        const cairn_vec3 velocity = random_vector(&seed, 1, 9);
        OK(cairn_body_set_velocity(world, chunk_of(world, block, 0).body, velocity, random_vector(&seed, -4, 4)));
        const Momentum before = momentum_of(world);
        cairn_chunk_state places[60];
        OK(cairn_structure_get_chunks(world, block, 0, 60, places));
        while (info_of(world, block).piece_count < 60) {
            uint32_t bonds[40];
            for (int i = 0; i < 40; i++)
                bonds[i] = (uint32_t)(random_bits(&seed) % info_of(world, block).bond_count);
            OK(cairn_structure_damage_bonds(world, block, bonds, 40, 1));
            const Momentum after = momentum_of(world);
            assert_near(after.mass / before.mass, 1, 1e-5);
            assert_below(share_apart(after.linear, before.linear), 1e-4);
            assert_below(share_apart(after.angular, before.angular), 1e-4);
            OK(cairn_world_validate(world));
        }
        for (uint32_t i = 0; i < 60; i++) {
            assert_below(distance_between(chunk_of(world, block, i).pose.position, places[i].pose.position), 1e-4);
            assert_below(angle_between(chunk_of(world, block, i).pose.rotation, places[i].pose.rotation), 1e-4);
        }
        cairn_world_destroy(world);
    }
}

static cairn_body fire(cairn_world *world, cairn_position from, cairn_vec3 velocity, float radius, float mass)
{
    cairn_body_def def = def_at(ball_shape(world, radius), from.x, from.y, from.z);
    def.mass = mass;
    def.velocity = velocity;
    def.flags = CAIRN_BODY_BULLET;
    return add(world, def);
}

// A light plug, held by one bond in tension: breaking it takes the bond's strength for the impact time.
TEST(a_projectile_loses_what_the_breaking_takes_at_any_speed_and_step)
{
    const float speeds[] = {7, 13, 30, 100, 400}, steps[] = {DT, DT / 4, 2 * DT};
    for (int i = 0; i < 15; i++) {
        cairn_world *world = world_of(weightless_def());
        Model model = model_of(world);
        model.def.density = 10;
        model.materials[0].tension = 2e5f;
        model_block(&model, (cairn_vec3){0, -0.5f, -0.5f}, (cairn_vec3){0.1f, 1, 1}, 1, 1, 1);
        model_anchor(&model, 0, (cairn_vec3){-1, 0, 0});
        const cairn_structure plug = model_build(&model);
        const double speed = speeds[i / 3], toll = 2e5 * 0.005;
        const cairn_body ball = fire(world, (cairn_position){-3, 0, 0}, (cairn_vec3){speeds[i / 3], 0, 0}, 0.2f, 100);
        for (int step = 0; step < 200; step++)
            OK(cairn_world_step(world, steps[i % 3]));
        assert_int_equal(info_of(world, plug).broken_bonds, 100 * speed > toll);
        const double expected = fmax(100 * speed - toll, 0) / 101;
        assert_near(state_of(world, ball).velocity.x, expected, 0.05 * toll / 100 + 0.01 * speed);
        cairn_world_destroy(world);
    }
}

static cairn_structure brick_wall(cairn_world *world, uint32_t side, bool anchored)
{
    Model model = model_of(world);
    const float half = 0.2f * (float)side;
    model.materials[0] = (cairn_bond_material){5e5f, 1e7f, 5e5f, 1e10f};
    model_block(&model, (cairn_vec3){0, -half, -half}, (cairn_vec3){0.2f, 0.4f, 0.4f}, 1, side, side);
    for (uint32_t i = 0; anchored && i < side; i++) {
        model_anchor(&model, i * side, down);
        model_anchor(&model, i * side + side - 1, (cairn_vec3){0, 1, 0});
    }
    return model_build(&model);
}

TEST(a_fast_ball_holes_a_wall_and_a_slow_one_does_not)
{
    const uint32_t sides[] = {9, 41};
    for (int i = 0; i < 6; i++) {
        cairn_world *world = world_of(weightless_def());
        const uint32_t side = sides[i % 2];
        const cairn_vec3 velocity = i < 2 ? (cairn_vec3){0.6f, 0, 0} : (cairn_vec3){80, 0, i < 4 ? 0 : 30};
        const cairn_structure wall = brick_wall(world, side, true);
        settle(world, wall);
        const cairn_body ball =
            fire(world, (cairn_position){-0.5, 0, -0.35 * velocity.z / velocity.x}, velocity, 0.15f, i < 2 ? 30 : 300);
        run(world, 60);
        const uint32_t pieces = info_of(world, wall).piece_count;
        const cairn_body_state after = state_of(world, ball);
        if (i < 2) {
            assert_int_equal(info_of(world, wall).broken_bonds, 0);
            assert_below(after.position.x, 0);
        } else {
            assert_between(pieces, 2, 20);
            assert_above(after.position.x, 20);
            assert_between(after.velocity.x, 40, 80);
            assert_below(fabs(chunk_of(world, wall, 0).pose.position.x - 0.1), 1e-5);
        }
        cairn_world_destroy(world);
    }
}

TEST(a_ball_through_a_loose_wall_keeps_the_momentum_of_both)
{
    cairn_world *world = world_of(weightless_def());
    const cairn_structure wall = brick_wall(world, 9, false);
    const cairn_body ball = fire(world, (cairn_position){-2, 0.45, 0.8}, (cairn_vec3){40, 0, 0}, 0.15f, 300);
    const Momentum before = momentum_of(world);
    run(world, 30);
    assert_above(info_of(world, wall).piece_count, 2);
    assert_above(state_of(world, ball).velocity.x, 15);
    assert_below(share_apart(momentum_of(world).linear, before.linear), 1e-3);
    cairn_world_destroy(world);
}

TEST(a_load_that_one_bond_lets_go_of_breaks_the_next)
{
    cairn_world *world = world_of(cairn_world_defaults());
    Model model = model_of(world);
    model.materials[0].tension = (float)(CONCRETE * G * 4 / 3.5);
    model_box(&model, no_vector, (cairn_vec3){1, 4, 1});
    for (int i = 0; i < 4; i++)
        model_anchor(&model, 0, (cairn_vec3){0, 1, 0});
    const cairn_structure weight = model_build(&model);
    settle(world, weight);
    OK(cairn_structure_damage_bonds(world, weight, (const uint32_t[]){2}, 1, 0.1f));
    settle(world, weight);
    assert_near(bond_of(world, weight, 2).load, 3.5 / 4 / 0.9, 1e-3);
    OK(cairn_structure_damage_bonds(world, weight, (const uint32_t[]){2}, 1, 0.1f));
    run(world, 1);
    assert_true(breaks_of(world).bond_count == 1 && breaks_of(world).bonds[0].bond == 2);
    assert_near(breaks_of(world).bonds[0].load, 3.5 / 4 / 0.8, 1e-3);
    run(world, 1);
    assert_int_equal(breaks_of(world).bond_count, 3);
    run(world, 1);
    assert_int_equal(breaks_of(world).piece_count, 1);
    assert_below(state_of(world, breaks_of(world).pieces[0].body).velocity.y, -0.1);
    cairn_world_destroy(world);
}

static double mean_height(const cairn_world *world, cairn_structure structure)
{
    const uint32_t count = info_of(world, structure).chunk_count;
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += chunk_of(world, structure, i).pose.position.y;
    return sum / count;
}

// At 12 m/s its columns would have to bear over 70 times its weight. With no budget, little of its rubble breaks
// further.
TEST(a_building_that_lands_hard_breaks_on_any_budget_and_one_that_is_set_down_does_not)
{
    for (int i = 0; i < 4; i++) {
        const bool hard = i % 2;
        cairn_world_def def = cairn_world_defaults();
        def.settings.stress_budget = i < 2 ? def.settings.stress_budget : 0;
        cairn_world *world = floored(def);
        Model model = model_of(world);
        model.materials[0] = (cairn_bond_material){8e6f, 3e7f, 6e6f, 3e10f};
        model_building(&model, 2, 6, false);
        model.def.position.y = hard ? 0.5 : 0.002;
        const cairn_structure building = model_build(&model);
        const double height = mean_height(world, building);
        OK(cairn_body_set_velocity(world, chunk_of(world, building, 0).body, (cairn_vec3){0, hard ? -12 : 0, 0},
                                   no_vector));
        run(world, 70);
        assert_between(info_of(world, building).piece_count, hard ? 50 : 1, hard ? 648 : 1);
        if (hard && def.settings.stress_budget)
            assert_below(mean_height(world, building), height - 3);
        OK(cairn_world_validate(world));
        cairn_world_destroy(world);
    }
}

// Two light plugs in one wall, each held by one bond, and a ball for each.
TEST(a_weak_spot_does_not_set_the_toll_of_a_strong_one_struck_with_it)
{
    cairn_world *world = world_of(weightless_def());
    Model model = model_of(world);
    model.def.density = 10;
    model.materials[0].tension = 4e5f;
    model.materials[1].tension = 1e3f;
    for (uint32_t i = 0; i < 2; i++) {
        model_box(&model, (cairn_vec3){0.05f, 0, 3.0f * (float)i}, (cairn_vec3){0.1f, 1, 1});
        model_anchor(&model, i, (cairn_vec3){-1, 0, 0})->material = i;
    }
    model_box(&model, (cairn_vec3){0.05f, 0, 1.5f}, (cairn_vec3){0.1f, 1, 2});
    for (uint32_t i = 0; i < 2; i++) {
        cairn_bond *tie = model_bond(&model, i, 2);
        tie->area = 1e-6f;
        tie->material = 1;
    }
    const cairn_structure wall = model_build(&model);
    cairn_body balls[2];
    for (int i = 0; i < 2; i++)
        balls[i] = fire(world, (cairn_position){-3, 0, 3 * i}, (cairn_vec3){50, 0, 0}, 0.2f, 100);
    run(world, 30);
    assert_true(bond_of(world, wall, 0).health == 0 && bond_of(world, wall, 1).health == 0);
    const double toll = (4e5 + 1e3) * 0.005;
    assert_near(state_of(world, balls[0]).velocity.x + state_of(world, balls[1]).velocity.x,
                (2 * 100 * 50 - toll) / 101, 0.1 * toll / 100);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bridge_falls_with_its_pier_and_stands_without_its_railing),
        cmocka_unit_test(splitting_keeps_mass_momentum_and_every_chunks_place),
        cmocka_unit_test(a_projectile_loses_what_the_breaking_takes_at_any_speed_and_step),
        cmocka_unit_test(a_fast_ball_holes_a_wall_and_a_slow_one_does_not),
        cmocka_unit_test(a_ball_through_a_loose_wall_keeps_the_momentum_of_both),
        cmocka_unit_test(a_load_that_one_bond_lets_go_of_breaks_the_next),
        cmocka_unit_test(a_building_that_lands_hard_breaks_on_any_budget_and_one_that_is_set_down_does_not),
        cmocka_unit_test(a_weak_spot_does_not_set_the_toll_of_a_strong_one_struck_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
