// A body with hundreds of contacts, which the solver splits into copies.
#include "tests/world/rig.h"

enum { SIDE = 14, LOADS = SIDE * SIDE };

#define LOAD_MASS 10.0f
#define DECK_TOP 0.5

typedef struct Barge {
    cairn_world *world;
    cairn_body deck, loads[LOADS];
} Barge;

static cairn_position load_place(int i, double height)
{
    const int column = i % SIDE, row = i / SIDE;
    return (cairn_position){column - (SIDE - 1) / 2.0, height, row - (SIDE - 1) / 2.0};
}

// Cubes of 0.6 m, `gap` above a deck that is `ratio` times as heavy as each.
static Barge barge_of(cairn_world *world, float ratio, double gap, cairn_vec3 load_velocity)
{
    Barge barge = {.world = world};
    cairn_body_def def = def_at(box_shape(world, SIDE + 2, (float)DECK_TOP, SIDE + 2), 0, DECK_TOP / 2, 0);
    def.mass = ratio * LOAD_MASS;
    barge.deck = add(world, def);
    def = def_at(box_shape(world, 0.6f, 0.6f, 0.6f), 0, 0, 0);
    def.mass = LOAD_MASS;
    def.velocity = load_velocity;
    for (int i = 0; i < LOADS; i++) {
        def.position = load_place(i, DECK_TOP + 0.3 + gap);
        barge.loads[i] = add(world, def);
    }
    return barge;
}

static const float ratios[] = {10, 33, 100, 600, 5000};

TEST(cargo_rests_on_a_deck_of_any_mass_within_the_sag_of_one_contact)
{
    for (size_t r = 0; r < sizeof ratios / sizeof *ratios; r++) {
        const Barge barge = barge_of(floored(restless_def()), ratios[r], 0, no_vector);
        run(barge.world, 300); // until its count of substeps has come down
        const double sunk = state_of(barge.world, barge.deck).position.y - DECK_TOP / 2;
        for (int i = 0; i < LOADS; i++) {
            const cairn_body_state load = state_of(barge.world, barge.loads[i]);
            assert_near(distance_between(load.position, load_place(i, DECK_TOP + 0.3 + sunk)), 0, 0.003 * 0.6);
            assert_near(length_of(load.velocity), 0, 1e-3);
        }
        cairn_world_destroy(barge.world);
    }
}

// Each cube bears only itself, and sags half a millimetre at the fewest substeps.
TEST(a_heavy_deck_under_its_cargo_asks_for_no_substeps)
{
    const Barge barge = barge_of(floored(restless_def()), 5000, 0, no_vector);
    run(barge.world, 2);
    cairn_island island;
    OK(cairn_body_get_island(barge.world, barge.deck, &island));
    assert_int_equal(island.substeps, 4);
    cairn_world_destroy(barge.world);
}

TEST(cargo_that_drifts_onto_a_free_deck_shares_its_momentum_and_gains_no_energy)
{
    const cairn_vec3 start = {0.02f, -0.15f, 0};
    for (size_t r = 0; r < sizeof ratios / sizeof *ratios; r++) {
        const Barge barge = barge_of(world_of(weightless_def()), ratios[r], 0.002, start);
        run(barge.world, 30);
        const cairn_vec3 deck = state_of(barge.world, barge.deck).velocity;
        double along = ratios[r] * deck.x, down = ratios[r] * deck.y, energy = ratios[r] * pow(length_of(deck), 2);
        for (int i = 0; i < LOADS; i++) {
            const cairn_vec3 load = state_of(barge.world, barge.loads[i]).velocity;
            along += load.x;
            down += load.y;
            energy += pow(length_of(load), 2);
        }
        assert_true(deck.y < 0.9 * start.y * LOADS / (LOADS + ratios[r]));
        assert_near(along / LOADS, start.x, 1e-5);
        assert_near(down / LOADS, start.y, 1e-5);
        assert_true(energy / LOADS < pow(length_of(start), 2));
        cairn_world_destroy(barge.world);
    }
}

TEST(cargo_that_is_dropped_on_a_heavy_deck_lands_dead)
{
    const Barge barge = barge_of(floored(restless_def()), 600, 0.3, no_vector);
    run(barge.world, 17); // it lands in the 15th step
    for (int step = 0; step < 20; step++) {
        run(barge.world, 1);
        for (int i = 0; i < LOADS; i++)
            assert_near(state_of(barge.world, barge.loads[i]).position.y, DECK_TOP + 0.3, 0.005);
    }
    cairn_world_destroy(barge.world);
}

// The blocks are made last, so their contacts with the deck come after all the cargo's.
TEST(four_blocks_carry_a_laden_deck_as_stiffly_as_they_would_its_weight_alone)
{
    double sunk[2];
    for (int laden = 0; laden < 2; laden++) {
        cairn_world *world = world_of(restless_def());
        cairn_body_def def = floor_def(world);
        def.position.y -= 1;
        add(world, def);
        const Barge barge = barge_of(world, laden ? 30 : 30 + LOADS, 0, no_vector);
        if (!laden)
            OK(cairn_bodies_destroy(world, barge.loads, LOADS));
        for (int i = 0; i < 4; i++) {
            def = def_at(box_shape(world, 1, 1, 1), i & 1 ? 5 : -5, -0.5, i & 2 ? 5 : -5);
            def.mass = 10 * LOAD_MASS;
            add(world, def);
        }
        run(world, 180);
        sunk[laden] = DECK_TOP / 2 - state_of(world, barge.deck).position.y;
        cairn_world_destroy(world);
    }
    assert_near(sunk[1], sunk[0], 2 * 0.003); // the sag that two contacts are allowed
}

TEST(cargo_slides_the_coulomb_distance_on_a_deck)
{
    const double speed = 2;
    const Barge barge = barge_of(floored(restless_def()), 5000, 0, (cairn_vec3){(float)speed, 0, 0});
    run(barge.world, 60);
    for (int i = 0; i < LOADS; i++)
        assert_near(state_of(barge.world, barge.loads[i]).position.x - load_place(i, 0).x,
                    speed * speed / (2 * 0.6 * G), 0.01);
    cairn_world_destroy(barge.world);
}

// Its feet are of different materials, so it has two contacts with a deck.
static cairn_shape trestle_shape(cairn_world *world)
{
    const cairn_material rough = {.friction = 0.9f, .id = 1};
    cairn_part parts[2];
    for (int i = 0; i < 2; i++) {
        parts[i] = cairn_part_defaults(box_shape(world, 0.2f, 0.6f, 0.6f));
        parts[i].position.x = i ? 0.2f : -0.2f;
    }
    parts[1].material = &rough;
    cairn_shape shape;
    OK(cairn_shape_compound(world, parts, 2, &shape));
    return shape;
}

// Loads for every kernel, some sunk into the deck and some falling on it, and a lid that comes to touch them all too.
static void add_mixed_barge(cairn_world *world, double x, float deck_mass)
{
    cairn_body_def deck = def_at(box_shape(world, SIDE + 2, (float)DECK_TOP, SIDE + 2), x, DECK_TOP / 2, 0);
    deck.mass = deck_mass;
    add(world, deck);
    deck.position.y += DECK_TOP + 0.75;
    deck.mass = 60;
    add(world, deck);
    const cairn_shape shapes[] = {box_shape(world, 0.6f, 0.6f, 0.6f), ball_shape(world, 0.3f), trestle_shape(world)};
    for (int i = 0; i < LOADS; i++) {
        cairn_body_def def = def_at(shapes[i % 3], 0, 0, 0);
        def.position = load_place(i, DECK_TOP + 0.3 + 0.03 * (i % 5 - 1));
        def.position.x += x;
        def.material.restitution = x > 0 && i % 3 ? 0.5f : 0;
        def.velocity = (cairn_vec3){0.1f * (float)(i % 7 - 3), i % 4 ? 0 : -2, 0};
        add(world, def);
    }
}

static uint64_t hash_of_mixed_barges(cairn_simd simd, uint32_t threads, uint32_t shared_from)
{
    cairn_world_def def = restless_def();
    def.threads = def.scheduler.concurrency = threads;
    def.settings.simd = simd;
    def.settings.max_substeps = 8;
    def.settings.serial_below_constraints = shared_from;
    cairn_world *world = floored(def);
    add_mixed_barge(world, -20, 5000);
    add_mixed_barge(world, 20, 100);
    run(world, 40);
    OK(cairn_world_validate(world));
    const uint64_t hash = hash_of(world);
    cairn_world_destroy(world);
    return hash;
}

TEST(decks_give_the_same_bits_at_every_width_and_thread_count)
{
    const uint64_t reference = hash_of_mixed_barges(CAIRN_SIMD_SCALAR, 1, 100000);
    for (cairn_simd simd = CAIRN_SIMD_SCALAR; cairn_simd_name(simd); simd++) {
        if (!cairn_simd_available(simd))
            continue;
        assert_int_equal(hash_of_mixed_barges(simd, 1, 100000), reference);
        assert_int_equal(hash_of_mixed_barges(simd, 3, 0), reference);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cargo_rests_on_a_deck_of_any_mass_within_the_sag_of_one_contact),
        cmocka_unit_test(a_heavy_deck_under_its_cargo_asks_for_no_substeps),
        cmocka_unit_test(cargo_that_drifts_onto_a_free_deck_shares_its_momentum_and_gains_no_energy),
        cmocka_unit_test(cargo_that_is_dropped_on_a_heavy_deck_lands_dead),
        cmocka_unit_test(four_blocks_carry_a_laden_deck_as_stiffly_as_they_would_its_weight_alone),
        cmocka_unit_test(cargo_slides_the_coulomb_distance_on_a_deck),
        cmocka_unit_test(decks_give_the_same_bits_at_every_width_and_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
