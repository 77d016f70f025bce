// Bodies that go through walls: what they lose must follow from strengths and masses, and not from the step.
#include "tests/structures/model.h"

#include <stdlib.h>

#define BRICK 1800.0     // kg/m^3
#define MORTAR_SHEAR 5e5 // Pa
#define IMPACT_TIME 0.005
#define THICKNESS 0.2

static const cairn_bond_material mortar = {3e5f, 8e6f, (float)MORTAR_SHEAR, 5e9f};
static const int rates[] = {30, 60, 144};

static void run_for(cairn_world *world, int rate, double seconds)
{
    for (int step = 0; step < seconds * rate; step++)
        OK(cairn_world_step(world, 1 / (float)rate));
}

// Both walls are 3 m high and 4 m long, about the origin, and anchored at the foot. This has bricks of 0.25 by 0.5 m.
static cairn_structure coursed_wall(cairn_world *world, uint32_t layers)
{
    Model model = model_of(world);
    model.def.density = (float)BRICK;
    model.materials[0] = mortar;
    model_block(&model, (cairn_vec3){-0.1f, -1.5f, -2}, (cairn_vec3){(float)THICKNESS, 0.25f, 0.5f}, layers, 12, 8);
    for (uint32_t i = 0; i < 8 * layers; i++)
        model_anchor(&model, i / layers * 12 * layers + i % layers, (cairn_vec3){0, -1, 0});
    return model_build(&model);
}

// Its chunks interlock. None is wider than 0.7 m.
static cairn_structure rubble_wall(cairn_world *world, uint64_t seed)
{
    static cairn_bond bonds[1024];
    const cairn_fracture_def cut = cairn_fracture_defaults(box_shape(world, (float)THICKNESS, 3, 4), 100, seed);
    cairn_fracture *fracture;
    OK(cairn_fracture_create(world, &cut, &fracture));
    const cairn_fracture_contents contents = cairn_fracture_get_contents(fracture);
    cairn_part ground = cairn_part_defaults(box_shape(world, 9, 1, 9));
    ground.position.y = -2;
    cairn_bond_search search = cairn_bond_search_defaults(contents.chunks, contents.chunk_count);
    search.supports = &ground;
    search.support_count = 1;
    cairn_structure_def def = cairn_structure_defaults((cairn_shape){0, 0}, bonds, 0);
    OK(cairn_bonds_find(world, &search, bonds, 1024, &def.bond_count));
    OK(cairn_shape_compound(world, contents.chunks, contents.chunk_count, &def.shape));
    cairn_fracture_destroy(fracture);
    def.density = (float)BRICK;
    def.materials = &mortar;
    def.material_count = 1;
    cairn_structure wall;
    OK(cairn_structure_create(world, &def, &wall));
    return wall;
}

static cairn_body_def car_def(cairn_world *world, float speed)
{
    cairn_body_def car = def_at(box_shape(world, 4, 0.99f, 1.99f), -2.15, 0, 0);
    car.mass = 1200;
    car.velocity.x = speed;
    return car;
}

// After a hole of this size has been sheared out, and the body has shared the rest of its momentum with the plug.
static double slowest_exit(double mass, double speed, double width, double height)
{
    const double toll = MORTAR_SHEAR * 2 * (width + height) * THICKNESS * IMPACT_TIME;
    return (mass * speed - toll) / (mass + BRICK * THICKNESS * width * height);
}

TEST(a_car_shares_its_momentum_with_the_bricks_before_it_at_any_step_rate)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        double first = 0;
        for (int i = 0; i < 3; i++) {
            cairn_world *world = world_of(weightless_def());
            const double rim = seed ? 0.5 : 0;
            if (seed)
                rubble_wall(world, seed);
            else
                coursed_wall(world, 1);
            const cairn_body car = add(world, car_def(world, 8));
            run_for(world, rates[i], 0.3);
            const cairn_body_state after = state_of(world, car);
            assert_between(after.velocity.x, slowest_exit(1200, 8, 2 + rim, 1 + rim),
                           1200 * 8 / (1200 + BRICK * THICKNESS * 2));
            assert_above(after.position.x, -2.1 + (0.3 - 2.0 / rates[i]) * after.velocity.x);
            first = i ? first : after.velocity.x;
            assert_near(after.velocity.x, first, 0.05 * 8);
            cairn_world_destroy(world);
        }
    }
}

// The step in which it strikes, and the one that brings it up to the wall, are cut short.
TEST(no_cannonball_stops_or_lingers_in_a_brick_wall)
{
    for (uint64_t random = 1, shot = 0; shot < 30; shot++) {
        cairn_world *world = world_of(weightless_def());
        rubble_wall(world, shot);
        cairn_body_def def = def_at(ball_shape(world, 0.15f), -1, random_between(&random, -1, 1), 0);
        def.position.z = random_between(&random, -1.5f, 1.5f);
        def.mass = 110;
        def.velocity.x = random_between(&random, 60, 250);
        def.flags = shot % 2 ? CAIRN_BODY_BULLET : 0;
        const cairn_body ball = add(world, def);
        const int rate = rates[shot % 3];
        run_for(world, rate, 0.02 + 4.0 / rate);
        const double least = slowest_exit(110, def.velocity.x, 0.7, 0.7);
        assert_between(state_of(world, ball).velocity.x, least, def.velocity.x);
        assert_above(state_of(world, ball).position.x, least / rate);
        OK(cairn_world_validate(world));
        cairn_world_destroy(world);
    }
}

// It meets the wall at y = 0 and z = -1, and would slide off its end within a step.
static cairn_body_def slanting_shot(cairn_world *world, float mass, float speed, bool is_bullet)
{
    cairn_body_def def = def_at(ball_shape(world, 0.15f), -1.25, 0, -2);
    def.mass = mass;
    def.velocity = (cairn_vec3){speed, 0, speed};
    def.flags = is_bullet ? CAIRN_BODY_BULLET : 0;
    return def;
}

TEST(a_slanting_shot_makes_its_hole_where_it_strikes_at_any_step_rate)
{
    for (int shot = 0; shot < 12; shot++) {
        cairn_world *world = world_of(weightless_def());
        const cairn_structure wall = rubble_wall(world, (uint64_t)shot);
        const cairn_body_def def = slanting_shot(world, 300, shot < 6 ? 120 : 300, shot % 2);
        const cairn_body ball = add(world, def);
        const int rate = rates[shot % 3];
        for (int step = 0; step < 5 && !info_of(world, wall).broken_bonds; step++)
            OK(cairn_world_step(world, 1 / (float)rate));
        assert_near(state_of(world, ball).position.z, -1, 0.15);
        const cairn_structure_events breaks = breaks_of(world);
        double hole = 0;
        for (uint32_t i = 0; i < breaks.bond_count; i++)
            hole += breaks.bonds[i].position.z / breaks.bond_count;
        assert_near(hole, -0.75, 0.5);
        run_for(world, rate, 4.0 / rate);
        const cairn_body_state after = state_of(world, ball);
        assert_above(after.position.x, 0.25);
        assert_between(after.velocity.x, slowest_exit(300, def.velocity.x, 1, 1), 0.97 * def.velocity.x);
        OK(cairn_world_validate(world));
        cairn_world_destroy(world);
    }
}

TEST(a_slanting_shot_that_breaks_nothing_slides_on_without_losing_time)
{
    for (int shot = 0; shot < 6; shot++) {
        cairn_world *world = world_of(weightless_def());
        const cairn_structure wall = rubble_wall(world, 1);
        cairn_body_def def = slanting_shot(world, 0.01f, 60, shot % 2);
        def.position = (cairn_position){-0.251, 0, -1.5};
        def.material.friction = 0;
        def.material.friction_combine = CAIRN_COMBINE_MINIMUM;
        const cairn_body ball = add(world, def);
        OK(cairn_world_step(world, 1 / (float)rates[shot % 3]));
        assert_int_equal(info_of(world, wall).broken_bonds, 0);
        assert_near(state_of(world, ball).position.z, -1.5 + 60.0 / rates[shot % 3], 0.01);
        assert_near(state_of(world, ball).position.x, -0.25, 0.02);
        cairn_world_destroy(world);
    }
}

// It can break the face of a wall that is 2 m thick, but not shear a plug out of it.
TEST(a_ball_that_a_thick_wall_stops_drives_no_brick_into_it)
{
    cairn_world *world = world_of(weightless_def());
    const cairn_structure wall = coursed_wall(world, 10);
    cairn_body_def def = def_at(ball_shape(world, 0.1f), -1, -0.875, 0.25);
    def.mass = 60;
    def.velocity.x = 40;
    const cairn_body ball = add(world, def);
    run(world, 30);
    assert_below(state_of(world, ball).position.x, 0);
    for (uint32_t i = 0; i < 960; i++)
        assert_below(chunk_of(world, wall, i).pose.position.x, THICKNESS * (i % 10) + 0.05);
    cairn_world_destroy(world);
}

TEST(a_kinematic_ram_drives_out_what_is_in_its_way_at_any_speed)
{
    const float speeds[] = {0.5f, 8, 60};
    for (int i = 0; i < 6; i++) {
        cairn_world *world = world_of(weightless_def());
        const cairn_structure wall = rubble_wall(world, (uint64_t)i);
        cairn_chunk_state before[100];
        OK(cairn_structure_get_chunks(world, wall, 0, 100, before));
        cairn_body_def def = car_def(world, speeds[i % 3]);
        def.type = CAIRN_BODY_KINEMATIC;
        const cairn_body ram = add(world, def);
        run_for(world, i < 3 ? 30 : 144, 0.5 / def.velocity.x + 0.1);
        const double front = state_of(world, ram).position.x + 2, lag = def.velocity.x / (i < 3 ? 30 : 144);
        for (uint32_t k = 0; k < 100; k++) {
            const cairn_position was = before[k].pose.position, now = chunk_of(world, wall, k).pose.position;
            if (fabs(was.y) < 0.35 && fabs(was.z) < 0.85)
                assert_above(now.x, front - lag);
        }
        assert_true(state_of(world, ram).velocity.x == def.velocity.x);
        OK(cairn_world_validate(world));
        cairn_world_destroy(world);
    }
}

TEST(a_kinematic_body_breaks_nothing_that_it_only_touches_or_is_kept_from)
{
    enum { SLIDES, STOPS_FLUSH, IGNORED, FILTERED, SENSOR, CASES };
    for (int i = 0; i < CASES; i++) {
        cairn_world *world = world_of(weightless_def());
        const cairn_structure wall = rubble_wall(world, 1);
        cairn_body_def def = car_def(world, i < IGNORED ? 0 : 8);
        def.type = CAIRN_BODY_KINEMATIC;
        def.position.x = i == SLIDES ? -2.098 : -3;
        def.velocity.z = i == SLIDES ? 5 : 0;
        def.filter.mask = i == FILTERED ? 0 : def.filter.mask;
        def.flags = i == SENSOR ? CAIRN_BODY_SENSOR : 0;
        const cairn_body body = add(world, def);
        OK(cairn_body_ignore(world, body, chunk_of(world, wall, 0).body, i == IGNORED));
        if (i == STOPS_FLUSH)
            OK(cairn_body_set_target(world, body, (cairn_position){-2.1, 0, 0}, no_turn));
        run(world, 30);
        assert_int_equal(info_of(world, wall).broken_bonds, 0);
        cairn_world_destroy(world);
    }
}

TEST(an_immovable_character_climbs_a_step_and_walks_into_a_wall_without_breaking_them)
{
    cairn_world *world = floored(cairn_world_defaults());
    Model model = model_of(world);
    model_anchor(&model, model_box(&model, (cairn_vec3){2, 0.1f, 0}, (cairn_vec3){2, 0.2f, 2}), (cairn_vec3){0, -1, 0});
    model_anchor(&model, model_box(&model, (cairn_vec3){3.5f, 1, 0}, (cairn_vec3){1, 2, 2}), (cairn_vec3){0, -1, 0});
    const cairn_structure porch = model_build(&model);
    cairn_shape capsule;
    OK(cairn_shape_capsule(world, 0.6f, 0.3f, 0.3f, &capsule));
    cairn_character walker = cairn_character_defaults(capsule, (cairn_position){0, 1, 0});
    cairn_body_def def = def_at(capsule, 0, 1, 0);
    def.type = CAIRN_BODY_KINEMATIC;
    walker.body = add(world, def);
    walker.immovable = true;
    for (int step = 0; step < 60; step++) {
        OK(cairn_character_move(world, &walker, (cairn_vec3){6, 0, 0}, 0, DT));
        run(world, 1);
    }
    assert_near(walker.position.x, 2.7, 0.05);
    assert_int_equal(info_of(world, porch).broken_bonds, 0);
    cairn_world_destroy(world);
}

TEST(pieces_ignore_what_their_parent_did)
{
    cairn_world *world = world_of(weightless_def());
    const cairn_structure walls[] = {coursed_wall(world, 1), coursed_wall(world, 1)};
    OK(cairn_body_ignore(world, chunk_of(world, walls[0], 0).body, chunk_of(world, walls[1], 0).body, true));
    OK(cairn_world_damage(world, (cairn_position){0, 0, 0}, 0.7f, 1, 1));
    assert_above(info_of(world, walls[1]).piece_count, 4);
    run(world, 10);
    for (uint32_t i = 0; i < 2 * 96; i++)
        assert_near(chunk_of(world, walls[i % 2], i / 2).pose.position.x, 0, 1e-4);
    OK(cairn_world_validate(world));
    cairn_world_destroy(world);
}

// A ball knocks the middle brick out of each row of three.
TEST(small_loose_pieces_are_not_proof_against_shot_when_the_budget_runs_out)
{
    enum { ROWS = 6 };
    cairn_world_def def = weightless_def();
    def.settings.stress_budget = 0;
    cairn_world *world = world_of(def);
    cairn_structure rows[ROWS];
    for (int i = 0; i < ROWS; i++) {
        Model model = model_of(world);
        model.materials[0] = mortar;
        model_block(&model, (cairn_vec3){0, 0, 3 * (float)i}, (cairn_vec3){0.3f, 0.3f, 0.3f}, 1, 3, 1);
        rows[i] = model_build(&model);
        cairn_body_def ball = def_at(ball_shape(world, 0.1f), -0.5, 0.45, 3 * i + 0.15);
        ball.mass = 100;
        ball.velocity.x = 50;
        add(world, ball);
    }
    run(world, 3 * ROWS);
    for (int i = 0; i < ROWS; i++)
        assert_int_equal(info_of(world, rows[i]).broken_bonds, 2);
    cairn_world_destroy(world);
}

TEST(a_world_that_is_saved_while_bricks_are_driven_out_goes_on_bit_for_bit)
{
    for (int i = 0; i < 6; i++) {
        cairn_world *world = world_of(cairn_world_defaults());
        rubble_wall(world, 2);
        cairn_body_def def = car_def(world, 6);
        def.type = i % 2 ? CAIRN_BODY_KINEMATIC : CAIRN_BODY_DYNAMIC;
        add(world, def);
        run(world, 1 + i / 2);
        size_t size;
        cairn_world_save(world, NULL, 0, &size);
        void *file = malloc(size);
        OK(cairn_world_save(world, file, size, &size));
        uint64_t hashes[2];
        for (int pass = 0; pass < 2; pass++) {
            for (int step = 0; step < 20; step++) {
                run(world, 1);
                OK(cairn_world_validate(world));
            }
            hashes[pass] = hash_of(world);
            OK(cairn_world_load(world, file, size));
        }
        assert_true(hashes[0] == hashes[1]);
        free(file);
        cairn_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_car_shares_its_momentum_with_the_bricks_before_it_at_any_step_rate),
        cmocka_unit_test(no_cannonball_stops_or_lingers_in_a_brick_wall),
        cmocka_unit_test(a_slanting_shot_makes_its_hole_where_it_strikes_at_any_step_rate),
        cmocka_unit_test(a_slanting_shot_that_breaks_nothing_slides_on_without_losing_time),
        cmocka_unit_test(a_ball_that_a_thick_wall_stops_drives_no_brick_into_it),
        cmocka_unit_test(a_kinematic_ram_drives_out_what_is_in_its_way_at_any_speed),
        cmocka_unit_test(a_kinematic_body_breaks_nothing_that_it_only_touches_or_is_kept_from),
        cmocka_unit_test(an_immovable_character_climbs_a_step_and_walks_into_a_wall_without_breaking_them),
        cmocka_unit_test(pieces_ignore_what_their_parent_did),
        cmocka_unit_test(small_loose_pieces_are_not_proof_against_shot_when_the_budget_runs_out),
        cmocka_unit_test(a_world_that_is_saved_while_bricks_are_driven_out_goes_on_bit_for_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
