// Stresses against the formulas of beam theory.
#include "tests/structures/model.h"

static const cairn_vec3 down = {0, -1, 0}, left = {-1, 0, 0};

#define assert_within(value, expected, share) assert_near(value, expected, (share)*fabs(expected))

TEST(a_columns_base_bears_rho_g_h)
{
    const struct {
        uint32_t side, layers;
        float size, density, stiffness;
    } cases[] = {
        {1, 1, 1, 2400, 3e10f}, {1, 20, 0.5f, 2400, 3e10f}, {1, 500, 0.02f, 7800, 2e11f}, {5, 40, 2, 500, 1e7f}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cairn_world *world = world_of(cairn_world_defaults());
        const uint32_t side = cases[i].side, layers = cases[i].layers;
        const float size = cases[i].size;
        Model model = model_of(world);
        model.def.density = cases[i].density;
        model.materials[0].stiffness = cases[i].stiffness;
        model_block(&model, no_vector, (cairn_vec3){size, size, size}, side, layers, side);
        const uint32_t anchors = model.bond_count;
        for (uint32_t k = 0; k < side * side; k++)
            model_anchor(&model, k / side * side * layers + k % side, down);
        const cairn_structure column = model_build(&model);
        settle(world, column);
        for (uint32_t k = 0; k < side * side; k++) {
            const cairn_bond_state base = bond_of(world, column, anchors + k);
            assert_within(base.compression, cases[i].density * G * size * layers, 0.01);
            assert_true(base.tension == 0 && base.force.y > 0);
        }
        cairn_world_destroy(world);
    }
}

typedef struct Beam {
    uint32_t chunks;
    float thickness, width, density, tension;
} Beam;

// Its root is the last bond. It is turned and moved, to show that neither matters.
static cairn_structure cantilever(cairn_world *world, Beam beam, double length)
{
    Model model = model_of(world);
    model.def.density = beam.density;
    model.def.position = (cairn_position){1e5, 300, 1e4 * length};
    model.def.rotation = turn_about((cairn_vec3){0, 1, 0}, 0.7);
    model.materials[0] = (cairn_bond_material){beam.tension, 10 * beam.tension, 10 * beam.tension, 1e10f};
    model_block(&model, no_vector, (cairn_vec3){(float)length / (float)beam.chunks, beam.thickness, beam.width},
                beam.chunks, 1, 1);
    model_anchor(&model, 0, left);
    return model_build(&model);
}

TEST(a_cantilever_breaks_at_its_root_at_the_length_that_beam_theory_gives)
{
    const Beam beams[] = {{10, 0.3f, 0.3f, 2400, 3e6f},
                          {1, 0.5f, 2, 2400, 1e6f},
                          {37, 0.05f, 0.4f, 600, 4e7f},
                          {1000, 0.02f, 0.01f, 7800, 4e8f}};
    for (const Beam *beam = beams; beam < beams + sizeof beams / sizeof *beams; beam++) {
        const double longest = sqrt(beam->tension * beam->thickness / (3 * beam->density * G));
        const uint32_t root = beam->chunks - 1;
        cairn_world *world = world_of(cairn_world_defaults());
        const cairn_structure holds = cantilever(world, *beam, 0.99 * longest);
        settle(world, holds);
        assert_within(bond_of(world, holds, root).tension,
                      3 * beam->density * G * pow(0.99 * longest, 2) / beam->thickness, 0.005);
        const cairn_structure breaks = cantilever(world, *beam, 1.01 * longest);
        run(world, 30);
        assert_int_equal(info_of(world, holds).broken_bonds, 0);
        assert_int_equal(info_of(world, breaks).broken_bonds, 1);
        assert_true(bond_of(world, breaks, root).health == 0);
        assert_below(chunk_of(world, breaks, 0).pose.position.y, 299.5);
        cairn_world_destroy(world);
    }
}

TEST(a_beam_on_three_pins_loads_them_three_ten_three)
{
    const struct {
        uint32_t chunks;
        float length, thickness, stiffness;
    } cases[] = {{21, 10, 0.2f, 3e10f}, {41, 8, 0.1f, 1e9f}, {201, 2, 0.01f, 2e11f}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cairn_world *world = world_of(cairn_world_defaults());
        const uint32_t count = cases[i].chunks;
        const float length = cases[i].length, thickness = cases[i].thickness;
        Model model = model_of(world);
        model.materials[0].stiffness = cases[i].stiffness;
        model_block(&model, no_vector, (cairn_vec3){length / (float)count, thickness, thickness}, count, 1, 1);
        for (uint32_t k = 0; k < 3; k++) {
            cairn_bond *pin = model_anchor(&model, k * (count / 2), down);
            pin->position.x = (float)k * length / 2;
            pin->area = thickness * thickness / 200;
        }
        const cairn_structure beam = model_build(&model);
        settle(world, beam);
        const double weight = CONCRETE * G * length * thickness * thickness;
        for (uint32_t k = 0; k < 3; k++)
            assert_within(bond_of(world, beam, count - 1 + k).force.y, weight * (k == 1 ? 10 : 3) / 16, 0.02);
        cairn_world_destroy(world);
    }
}

TEST(the_stiffer_of_two_bonds_bears_more_and_the_denser_chunk_weighs_more)
{
    cairn_world *world = world_of(cairn_world_defaults());
    Model model = model_of(world);
    model_block(&model, no_vector, (cairn_vec3){1, 1, 1}, 1, 2, 1);
    model.parts[1].density = 100;
    model.materials[1].stiffness = 3 * model.materials[0].stiffness;
    model_anchor(&model, 0, down);
    model_anchor(&model, 0, down)->material = 1;
    const cairn_structure post = model_build(&model);
    settle(world, post);
    assert_within(bond_of(world, post, 0).compression, 100 * G, 1e-3);
    assert_within(bond_of(world, post, 1).force.y, (CONCRETE + 100) * G / 4, 1e-3);
    assert_within(bond_of(world, post, 2).force.y, (CONCRETE + 100) * G * 3 / 4, 1e-3);
    cairn_world_destroy(world);
}

// A strip of it bends as a beam does, however many chunks wide it is.
TEST(a_wide_slab_has_a_cantilevers_root_stress)
{
    cairn_world *world = world_of(cairn_world_defaults());
    Model model = model_of(world);
    model_block(&model, no_vector, (cairn_vec3){0.5f, 0.2f, 0.5f}, 40, 1, 30);
    const uint32_t anchors = model.bond_count;
    for (uint32_t z = 0; z < 30; z++)
        model_anchor(&model, 40 * z, left);
    const cairn_structure slab = model_build(&model);
    settle(world, slab);
    for (uint32_t z = 0; z < 30; z++)
        assert_within(bond_of(world, slab, anchors + z).tension, 3 * CONCRETE * G * 20 * 20 / 0.2, 0.02);
    cairn_world_destroy(world);
}

TEST(a_spinning_rod_is_pulled_apart_at_its_middle)
{
    cairn_world *world = world_of(weightless_def());
    Model model = model_of(world);
    model_block(&model, no_vector, (cairn_vec3){0.25f, 0.1f, 0.1f}, 16, 1, 1);
    const cairn_structure rod = model_build(&model);
    OK(cairn_body_set_velocity(world, chunk_of(world, rod, 0).body, (cairn_vec3){3, 0, 0}, (cairn_vec3){0, 10, 0}));
    settle(world, rod);
    assert_within(bond_of(world, rod, 7).tension, CONCRETE * 10 * 10 * 4 * 4 / 8, 0.01);
    cairn_world_destroy(world);
}

TEST(a_falling_piece_bears_nothing)
{
    cairn_world *world = world_of(cairn_world_defaults());
    Model model = model_of(world);
    model_block(&model, no_vector, (cairn_vec3){1, 1, 1}, 9, 2, 1);
    const cairn_structure wall = model_build(&model);
    settle(world, wall);
    for (uint32_t i = 0; i < info_of(world, wall).bond_count; i++)
        assert_below(length_of(bond_of(world, wall, i).force), 1e-3);
    cairn_world_destroy(world);
}

// The solver holds it up at four corners, which is not where the ground does.
TEST(a_loose_wall_presses_evenly_on_the_ground)
{
    cairn_world *world = floored(cairn_world_defaults());
    Model model = model_of(world);
    model_block(&model, no_vector, (cairn_vec3){1, 0.5f, 1}, 12, 6, 3);
    const cairn_structure wall = model_build(&model);
    run(world, 90);
    settle(world, wall);
    for (uint32_t i = 0; i < info_of(world, wall).bond_count; i++) {
        const cairn_bond_state bond = bond_of(world, wall, i);
        const double expected = bond.normal.y > 0.5 ? CONCRETE * G * (3 - bond.position.y) : 0;
        assert_near(bond.compression, expected, 0.02 * CONCRETE * G * 3);
    }
    cairn_world_destroy(world);
}

// The two trestles are one body, so they make one contact.
TEST(a_loose_plank_on_two_trestles_sags)
{
    cairn_world *world = world_of(cairn_world_defaults());
    cairn_part trestles[2] = {cairn_part_defaults(box_shape(world, 0.2f, 1, 2))};
    trestles[1] = trestles[0];
    trestles[0].position.x = 0.1f;
    trestles[1].position.x = 7.9f;
    cairn_body_def def = def_at((cairn_shape){0, 0}, 0, -0.5, 0);
    OK(cairn_shape_compound(world, trestles, 2, &def.shape));
    def.type = CAIRN_BODY_STATIC;
    add(world, def);
    Model model = model_of(world);
    model_block(&model, no_vector, (cairn_vec3){0.5f, 0.2f, 0.5f}, 16, 1, 1);
    const cairn_structure plank = model_build(&model);
    run(world, 90);
    settle(world, plank);
    const double weight = CONCRETE * G * 8 * 0.2 * 0.5;
    assert_within(length_of(bond_of(world, plank, 7).torque), weight / 2 * 3.9 - weight / 2 * 2, 0.02);
    cairn_world_destroy(world);
}

// 10 m long, on three small feet that are not anchored. Their bonds are the last three.
static cairn_structure bench_in(cairn_world *world, float density, float load_density)
{
    Model model = model_of(world);
    model.def.density = density;
    model_block(&model, (cairn_vec3){0, 0.05f, 0}, (cairn_vec3){10 / 41.0f, 0.2f, 0.5f}, 41, 1, 1);
    model.parts[10].density = load_density;
    for (uint32_t k = 0; k < 3; k++) {
        const cairn_vec3 center = {0.025f + 4.975f * (float)k, 0.025f, 0.25f};
        model_bond(&model, 20 * k, model_box(&model, center, (cairn_vec3){0.05f, 0.05f, 0.5f}));
    }
    return model_build(&model);
}

TEST(a_loose_beam_on_three_feet_loads_them_three_ten_three)
{
    cairn_world *world = floored(cairn_world_defaults());
    const cairn_structure bench = bench_in(world, CONCRETE, CONCRETE);
    run(world, 90);
    settle(world, bench);
    for (uint32_t k = 0; k < 3; k++)
        assert_within(bond_of(world, bench, 40 + k).force.y, CONCRETE * G * (k == 1 ? 10 : 3) / 16, 0.02);
    cairn_world_destroy(world);
}

// The far foot would have to pull with 3/32 of the load, which is more than the beam's weight puts on it.
TEST(a_foot_that_would_have_to_pull_on_the_ground_lifts)
{
    cairn_world *world = floored(cairn_world_defaults());
    const cairn_structure bench = bench_in(world, 100, 20100);
    run(world, 90);
    settle(world, bench);
    const double load = 20000 * G / 41, share = (10.5 * 10 / 41 - 0.025) / 4.975;
    assert_near(bond_of(world, bench, 40).force.y, load * (1 - share), 0.01 * load);
    assert_near(bond_of(world, bench, 42).force.y, 0, 0.01 * load);
    cairn_world_destroy(world);
}

TEST(a_loose_frame_loads_its_columns_as_an_anchored_one_does)
{
    double forces[2][16];
    for (int anchored = 0; anchored < 2; anchored++) {
        cairn_world *world = floored(cairn_world_defaults());
        Model model = model_of(world);
        model_building(&model, 3, 4, anchored);
        const cairn_structure building = model_build(&model);
        run(world, 60);
        settle(world, building);
        for (uint32_t column = 0; column < 16; column++)
            forces[anchored][column] = bond_of(world, building, (2 + (uint32_t)anchored) * column).force.y;
        cairn_world_destroy(world);
    }
    for (int column = 0; column < 16; column++)
        assert_within(forces[0][column], forces[1][column], 0.02);
}

static double root_moment(cairn_world *world, cairn_structure beam)
{
    run(world, 120);
    assert_true(info_of(world, beam).settled);
    return length_of(bond_of(world, beam, 7).torque);
}

TEST(what_lies_or_hangs_on_a_beam_weighs_on_it_asleep_too_until_it_goes)
{
    cairn_world *world = world_of(cairn_world_defaults());
    Model model = model_of(world);
    model_block(&model, (cairn_vec3){0, -0.2f, -0.5f}, (cairn_vec3){1, 0.2f, 1}, 8, 1, 1);
    model_anchor(&model, 0, left);
    const cairn_structure beam = model_build(&model);
    const double own = root_moment(world, beam);

    cairn_body_def def = def_at(box_shape(world, 1.5f, 1, 0.8f), 6, 0.5, 0);
    def.mass = 500;
    const cairn_body crate = add(world, def);
    assert_within(root_moment(world, beam) - own, 500 * G * 6, 0.02);
    assert_true(state_of(world, crate).asleep);

    def.position = (cairn_position){3.5, -2, 0};
    const cairn_body lamp = add(world, def);
    cairn_joint_def chain;
    OK(cairn_joint_def_ball(world, chunk_of(world, beam, 0).body, lamp, (cairn_position){3.5, -0.2, 0}, down, &chain));
    OK(cairn_joint_create(world, &chain, NULL));
    assert_within(root_moment(world, beam) - own, 500 * G * (6 + 3.5), 0.02);

    OK(cairn_body_destroy(world, crate));
    assert_within(root_moment(world, beam) - own, 500 * G * 3.5, 0.02);
    OK(cairn_body_destroy(world, lamp));
    assert_within(root_moment(world, beam), own, 1e-3);

    cairn_settings settings;
    OK(cairn_world_get_settings(world, &settings));
    settings.gravity.y /= 2;
    OK(cairn_world_set_settings(world, &settings));
    assert_within(root_moment(world, beam), own / 2, 1e-3);
    cairn_world_destroy(world);
}

// A cantilever of 8 m along X, whose top is at y = 0. Its root is bond 7, and breaks at this moment.
static cairn_structure deck_in(cairn_world *world, double moment)
{
    Model model = model_of(world);
    model.def.density = 100;
    model.materials[0].tension = (float)(6 * moment / (4 * 0.2 * 0.2));
    model_block(&model, (cairn_vec3){0, -0.2f, -2}, (cairn_vec3){1, 0.2f, 4}, 8, 1, 1);
    model_anchor(&model, 0, left);
    return model_build(&model);
}

#define DECK_MOMENT (100 * G * 8 * 0.2 * 4 * 4)

TEST(a_vehicle_weighs_on_a_deck_asleep_too_and_breaks_one_that_is_too_weak)
{
    const double moment = DECK_MOMENT + 1200 * G * 5.3;
    for (int too_weak = 0; too_weak < 2; too_weak++) {
        cairn_world *world = world_of(cairn_world_defaults());
        const cairn_structure deck = deck_in(world, moment * (too_weak ? 0.9 : 3));
        cairn_body_def def = def_at(box_shape(world, 1.6f, 0.4f, 3), 5.3, 0.75, 0);
        def.mass = 1200;
        cairn_vehicle car = cairn_vehicle_defaults(add(world, def));
        const cairn_shape tyre = ball_shape(world, 0.3f);
        for (car.wheel_count = 0; car.wheel_count < 4; car.wheel_count++)
            car.wheels[car.wheel_count] = cairn_wheel_defaults(
                tyre, (cairn_vec3){car.wheel_count % 2 ? 0.8f : -0.8f, -0.1f, car.wheel_count / 2 ? 1.2f : -1.2f});
        car.brake = 1;
        for (int step = 0; step < 400; step++) {
            OK(cairn_vehicle_update(world, &car, DT));
            OK(cairn_world_validate(world));
            run(world, 1);
        }
        assert_int_equal(info_of(world, deck).broken_bonds > 0, too_weak);
        if (!too_weak) {
            assert_true(state_of(world, car.body).asleep);
            assert_within(length_of(bond_of(world, deck, 7).torque), moment, 0.02);
            OK(cairn_body_destroy(world, car.body));
            assert_within(root_moment(world, deck), DECK_MOMENT, 1e-3);
        }
        cairn_world_destroy(world);
    }
}

TEST(a_character_weighs_on_a_deck)
{
    cairn_world *world = world_of(cairn_world_defaults());
    const cairn_structure deck = deck_in(world, 1e6);
    cairn_shape capsule;
    OK(cairn_shape_capsule(world, 0.6f, 0.3f, 0.3f, &capsule));
    cairn_character walker = cairn_character_defaults(capsule, (cairn_position){6.2, 1, 0});
    for (int step = 0; step < 60; step++) {
        OK(cairn_character_move(world, &walker, no_vector, 0, DT));
        run(world, 1);
    }
    assert_within(length_of(bond_of(world, deck, 7).torque) - DECK_MOMENT, walker.mass * G * 6.2, 0.02);
    cairn_world_destroy(world);
}

TEST(a_force_at_a_point_pulls_the_rest_of_a_free_rod_after_it_also_through_a_save)
{
    static char file[1 << 16];
    size_t size;
    cairn_world *world = world_of(weightless_def());
    Model model = model_of(world);
    model_block(&model, (cairn_vec3){0, -0.5f, -0.5f}, (cairn_vec3){1, 1, 1}, 4, 1, 1);
    const cairn_structure rod = model_build(&model);
    OK(cairn_body_apply_force_at(world, chunk_of(world, rod, 0).body, (cairn_vec3){800, 0, 0},
                                 (cairn_position){4, 0, 0}));
    OK(cairn_world_save(world, file, sizeof file, &size));
    OK(cairn_world_load(world, file, size));
    run(world, 1);
    for (uint32_t i = 0; i < 3; i++)
        assert_within(bond_of(world, rod, i).tension, 200.0 * (i + 1), 1e-3);
    run(world, 30);
    assert_below(bond_of(world, rod, 2).tension, 1e-3);
    cairn_world_destroy(world);
}

static cairn_structure frame(cairn_world *world, float strength)
{
    Model model = model_of(world);
    model.materials[0] = (cairn_bond_material){strength, strength, strength, 3e10f};
    model_building(&model, 3, 8, true);
    return model_build(&model);
}

static float peak_load(const cairn_world *world, cairn_structure structure)
{
    float peak = 0;
    for (uint32_t i = 0; i < info_of(world, structure).chunk_count; i++)
        peak = fmaxf(peak, chunk_of(world, structure, i).load);
    return peak;
}

TEST(a_solve_that_is_starved_of_work_takes_longer_and_breaks_the_same)
{
    cairn_world *world = world_of(cairn_world_defaults());
    const cairn_structure strong = frame(world, 1e9f);
    settle(world, strong);
    const float peak = peak_load(world, strong) * 1e9f;
    cairn_world_destroy(world);
    for (int too_weak = 0; too_weak < 2; too_weak++) {
        cairn_world_def def = cairn_world_defaults();
        def.settings.stress_budget = 0;
        world = world_of(def);
        const cairn_structure building = frame(world, peak * (too_weak ? 0.98f : 1.02f));
        run(world, 1);
        assert_false(info_of(world, building).settled);
        for (int i = 0; i < 100 && !info_of(world, building).broken_bonds; i++)
            run(world, 1);
        assert_int_equal(info_of(world, building).broken_bonds > 0, too_weak);
        assert_int_equal(info_of(world, building).settled, !too_weak);
        cairn_world_destroy(world);
    }
}

// Bonds of any area and of two materials, where the multigrid has the hardest time.
static cairn_structure uneven_bracket(cairn_world *world, uint64_t seed, float strength)
{
    Model model = model_of(world);
    model.materials[0] = (cairn_bond_material){strength, strength, strength, 3e10f};
    model.materials[1] = (cairn_bond_material){strength, strength, strength, 3e8f};
    model_block(&model, no_vector, (cairn_vec3){1, 0.4f, 0.7f}, 20, 4, 6);
    for (uint32_t i = 0; i < model.bond_count; i++) {
        model.bonds[i].area *= powf(10, random_between(&seed, -2, 0));
        model.bonds[i].material = random_bits(&seed) % 4 == 0;
    }
    for (uint32_t row = 0; row < 24; row += 5)
        model_anchor(&model, 20 * row, left);
    return model_build(&model);
}

TEST(a_starved_solve_of_an_uneven_structure_breaks_nothing_that_holds)
{
    for (uint64_t seed = 1; seed <= 12; seed++) {
        cairn_world *world = world_of(cairn_world_defaults());
        const cairn_structure strong = uneven_bracket(world, seed, 1e15f);
        settle(world, strong);
        const float peak = peak_load(world, strong) * 1e15f;
        cairn_world_destroy(world);
        cairn_world_def def = cairn_world_defaults();
        def.settings.stress_budget = 0;
        world = world_of(def);
        const cairn_structure bracket = uneven_bracket(world, seed, 1.03f * peak);
        settle(world, bracket);
        assert_int_equal(info_of(world, bracket).broken_bonds, 0);
        cairn_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_columns_base_bears_rho_g_h),
        cmocka_unit_test(a_cantilever_breaks_at_its_root_at_the_length_that_beam_theory_gives),
        cmocka_unit_test(a_beam_on_three_pins_loads_them_three_ten_three),
        cmocka_unit_test(the_stiffer_of_two_bonds_bears_more_and_the_denser_chunk_weighs_more),
        cmocka_unit_test(a_wide_slab_has_a_cantilevers_root_stress),
        cmocka_unit_test(a_spinning_rod_is_pulled_apart_at_its_middle),
        cmocka_unit_test(a_falling_piece_bears_nothing),
        cmocka_unit_test(a_loose_wall_presses_evenly_on_the_ground),
        cmocka_unit_test(a_loose_plank_on_two_trestles_sags),
        cmocka_unit_test(a_loose_beam_on_three_feet_loads_them_three_ten_three),
        cmocka_unit_test(a_foot_that_would_have_to_pull_on_the_ground_lifts),
        cmocka_unit_test(a_loose_frame_loads_its_columns_as_an_anchored_one_does),
        cmocka_unit_test(what_lies_or_hangs_on_a_beam_weighs_on_it_asleep_too_until_it_goes),
        cmocka_unit_test(a_solve_that_is_starved_of_work_takes_longer_and_breaks_the_same),
        cmocka_unit_test(a_starved_solve_of_an_uneven_structure_breaks_nothing_that_holds),
        cmocka_unit_test(a_vehicle_weighs_on_a_deck_asleep_too_and_breaks_one_that_is_too_weak),
        cmocka_unit_test(a_character_weighs_on_a_deck),
        cmocka_unit_test(a_force_at_a_point_pulls_the_rest_of_a_free_rod_after_it_also_through_a_save),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
