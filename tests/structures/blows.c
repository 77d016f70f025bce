// Explosions, impulses and impacts: what they break must follow from strengths, and not from the step or the budget.
#include "tests/structures/model.h"

#include <stdlib.h>

#define PLUG_MASS 240.0
#define PLUG_TOLL (2e5 * 0.005) // N s: the strength of its bond, for the impact time

// A slab at x = 0 to 0.1 m, anchored over the face that looks along -X.
static cairn_structure plug_at(cairn_world *world, float z, float density)
{
    Model model = model_of(world);
    model.def.density = density;
    model.materials[0].tension = 2e5f;
    model_box(&model, (cairn_vec3){0.05f, 0, z}, (cairn_vec3){0.1f, 1, 1});
    model_anchor(&model, 0, (cairn_vec3){-1, 0, 0});
    return model_build(&model);
}

static void explode(cairn_world *world, cairn_explosion explosion)
{
    cairn_hit hits[8];
    uint32_t count;
    OK(cairn_world_explode(world, &explosion, hits, 8, &count));
}

static cairn_vec3 momentum_of(const cairn_world *world)
{
    cairn_body bodies[256];
    uint32_t count;
    cairn_vec3 sum = no_vector;
    OK(cairn_world_get_bodies(world, bodies, 256, &count));
    for (uint32_t i = 0; i < count; i++) {
        cairn_body_info info;
        OK(cairn_body_get_info(world, bodies[i], &info));
        const cairn_vec3 v = state_of(world, bodies[i]).velocity;
        sum = (cairn_vec3){sum.x + info.mass.mass * v.x, sum.y + info.mass.mass * v.y, sum.z + info.mass.mass * v.z};
    }
    return sum;
}

TEST(a_plug_flies_off_with_the_impulse_that_its_bond_could_not_take)
{
    const float impulses[] = {900, 1200, 9000}, steps[] = {DT, DT / 4, 2 * DT};
    for (int i = 0; i < 18; i++) {
        cairn_world *world = world_of(weightless_def());
        const cairn_structure plug = plug_at(world, 0, CONCRETE);
        const float impulse = impulses[i % 3];
        if (i < 9) // half of it is left at 2 m
            explode(world, cairn_explosion_defaults((cairn_position){-2, 0, 0}, 4, 2 * impulse));
        else
            OK(cairn_body_apply_impulse_at(world, chunk_of(world, plug, 0).body, (cairn_vec3){impulse, 0, 0},
                                           (cairn_position){0, 0, 0}));
        for (int step = 0; step < 5; step++) {
            OK(cairn_world_validate(world));
            OK(cairn_world_step(world, steps[i / 3 % 3]));
        }
        assert_int_equal(info_of(world, plug).broken_bonds, impulse > PLUG_TOLL);
        assert_near(momentum_of(world).x, fmax(impulse - PLUG_TOLL, 0), 0.02 * PLUG_TOLL);
        cairn_world_destroy(world);
    }
}

TEST(an_explosion_spares_what_is_shielded_filtered_or_out_of_reach_and_keeps_to_its_speed)
{
    for (int i = 0; i < 4; i++) {
        cairn_world *world = world_of(weightless_def());
        const cairn_structure plug = plug_at(world, 0, CONCRETE);
        cairn_body_def shield = def_at(ball_shape(world, 0.3f), -1, i == 0 ? 0 : 2, 0);
        shield.type = CAIRN_BODY_STATIC;
        add(world, shield);
        cairn_explosion blast = cairn_explosion_defaults((cairn_position){-2, 0, 0}, i == 1 ? 1.9f : 4, 1e6f);
        blast.shielded = true;
        blast.falloff = 0;
        blast.max_speed = 20;
        blast.filter.mask = i == 2 ? 0 : blast.filter.mask;
        explode(world, blast);
        run(world, 3);
        assert_int_equal(info_of(world, plug).broken_bonds, i == 3);
        assert_near(momentum_of(world).x, i == 3 ? 20 * PLUG_MASS - PLUG_TOLL : 0, 0.02 * PLUG_TOLL);
        cairn_world_destroy(world);
    }
}

// 3 m square, about the X axis.
static cairn_structure wall_of(cairn_world *world, uint32_t side, float strength, bool anchored)
{
    Model model = model_of(world);
    const float size = 3 / (float)side;
    model.materials[0] = (cairn_bond_material){strength, 10 * strength, strength, 1e10f};
    model_block(&model, (cairn_vec3){0, -1.5f, -1.5f}, (cairn_vec3){0.1f, size, size}, 1, side, side);
    for (uint32_t i = 0; anchored && i < side; i++) {
        model_anchor(&model, i * side, (cairn_vec3){0, -1, 0});
        model_anchor(&model, i * side + side - 1, (cairn_vec3){0, 1, 0});
    }
    return model_build(&model);
}

TEST(one_charge_holes_a_weak_wall_and_not_a_strong_one_however_they_are_cut)
{
    for (uint32_t i = 0; i < 4; i++) {
        cairn_world *world = world_of(weightless_def());
        const uint32_t side = i < 2 ? 5 : 13;
        const cairn_structure wall = wall_of(world, side, i % 2 ? 3e5f : 4e8f, true);
        explode(world, cairn_explosion_defaults((cairn_position){-0.5, 0, 0}, 5, 5000));
        run(world, 20);
        if (i % 2) {
            assert_above(chunk_of(world, wall, side * side / 2).pose.position.x, 0.5);
            assert_between(momentum_of(world).x, 1000, 5000);
        } else {
            assert_int_equal(info_of(world, wall).broken_bonds, 0);
            assert_true(info_of(world, wall).settled);
        }
        cairn_world_destroy(world);
    }
}

TEST(an_impulse_on_a_loose_wall_goes_with_the_chunks_that_it_knocks_out_and_rolls_back)
{
    cairn_world *world = world_of(weightless_def());
    const cairn_structure wall = wall_of(world, 7, 1e5f, false);
    OK(cairn_body_apply_impulse_at(world, chunk_of(world, wall, 0).body, (cairn_vec3){2000, 0, 0},
                                   (cairn_position){0, 0, 0}));
    size_t size;
    cairn_world_checkpoint(world, NULL, 0, &size);
    void *checkpoint = malloc(size);
    OK(cairn_world_checkpoint(world, checkpoint, size, &size));
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        OK(cairn_world_restore(world, checkpoint, size));
        run(world, 10);
        assert_near(momentum_of(world).x, 2000, 2);
        assert_above(state_of(world, chunk_of(world, wall, 24).body).velocity.x, 5 * 2000 / (0.9 * CONCRETE));
        OK(cairn_world_get_hash(world, &hashes[i]));
    }
    assert_true(hashes[0] == hashes[1]);
    free(checkpoint);
    cairn_world_destroy(world);
}

TEST(impacts_beyond_the_budget_wait_their_turn)
{
    enum { PLUGS = 12 };
    cairn_world_def def = weightless_def();
    def.settings.stress_budget = 0;
    cairn_world *world = world_of(def);
    cairn_structure plugs[PLUGS];
    for (int i = 0; i < PLUGS; i++) {
        plugs[i] = plug_at(world, 2 * (float)i, 10);
        cairn_body_def ball = def_at(ball_shape(world, 0.2f), -1, 0, 2 * i);
        ball.mass = 100;
        ball.velocity.x = 30;
        if (i % 2)
            add(world, ball);
    }
    run(world, 1);
    for (int i = 0; i < PLUGS; i += 2)
        OK(cairn_body_apply_impulse_at(world, chunk_of(world, plugs[i], 0).body, (cairn_vec3){PLUG_TOLL + 30, 0, 0},
                                       (cairn_position){0, 0, 2 * i}));
    run(world, 3 * PLUGS);
    for (int i = 0; i < PLUGS; i++)
        assert_int_equal(info_of(world, plugs[i]).broken_bonds, 1);
    assert_near(momentum_of(world).x, 0.5 * PLUGS * (100 * 30 - PLUG_TOLL + 30), 0.05 * PLUGS * PLUG_TOLL);
    cairn_world_destroy(world);
}

TEST(a_ram_through_a_flimsy_wall_shares_its_momentum_with_the_rubble)
{
    for (int rate = 30; rate <= 240; rate *= 2) {
        cairn_world *world = world_of(weightless_def());
        wall_of(world, 8, 1e3f, true);
        cairn_shape box;
        OK(cairn_shape_box(world, (cairn_vec3){1, 0.45f, 0.7f}, &box));
        cairn_body_def ram = def_at(box, -1.5, 0.2, 0.2);
        ram.mass = 2000;
        ram.velocity.x = 10;
        add(world, ram);
        for (int step = 0; step < rate / 3; step++)
            OK(cairn_world_step(world, 1 / (float)rate));
        assert_between(momentum_of(world).x, 0.95 * 20000, 1.01 * 20000);
        cairn_world_destroy(world);
    }
}

TEST(a_loose_wall_and_the_ball_that_shatters_it_keep_their_momentum)
{
    for (int i = 0; i < 12; i++) {
        cairn_world *world = world_of(weightless_def());
        wall_of(world, 6, 3e5f, false);
        cairn_body_def ball = def_at(ball_shape(world, 0.4f), -0.5, 0.1, -1);
        ball.mass = 2000;
        ball.velocity = (cairn_vec3){20, 0, 15 * (float)(i % 4)};
        add(world, ball);
        const int rate = 30 << i / 4;
        for (int step = 0; step < rate / 4; step++)
            OK(cairn_world_step(world, 1 / (float)rate));
        assert_near(momentum_of(world).x, 2000 * ball.velocity.x, 40);
        assert_near(momentum_of(world).z, 2000 * ball.velocity.z, 40);
        cairn_world_destroy(world);
    }
}

// Each chunk is stopped by the ground under it, so the bonds have nothing to bear.
TEST(a_beam_that_lies_or_lands_flat_does_not_break)
{
    const float speeds[] = {0, 0.5f, 1.15f, 2.6f, 6.1f};
    for (int i = 0; i < 20; i++) {
        cairn_world *world = floored(cairn_world_defaults());
        Model model = model_of(world);
        model.materials[0] = cairn_bond_material_defaults();
        model_block(&model, no_vector, (cairn_vec3){0.4f, 0.2f, 0.4f}, 10, 1, 1 + (uint32_t)i % 2);
        model.def.position.y = i % 5 ? 0.02 : 0;
        const cairn_structure beam = model_build(&model);
        OK(cairn_body_set_velocity(world, chunk_of(world, beam, 0).body, (cairn_vec3){0, -speeds[i % 5], 0},
                                   no_vector));
        const int rate = 30 << i / 5;
        for (int step = 0; step < rate / 2; step++)
            OK(cairn_world_step(world, 1 / (float)rate));
        assert_int_equal(info_of(world, beam).broken_bonds, 0);
        cairn_world_destroy(world);
    }
}

// The plug bears 200 kN, so stopping 2,000 kg within the impact time breaks it from 0.5 m/s. Four tonnes would
// break it so, but a knock of under 0.4 m/s is no impact.
TEST(a_slow_knock_breaks_no_more_at_a_short_step)
{
    for (int i = 0; i < 10; i++) {
        const int rate = 60 << i / 2;
        cairn_world *world = world_of(weightless_def());
        const cairn_structure plug = plug_at(world, 0, CONCRETE);
        cairn_body_def ball = def_at(ball_shape(world, 0.2f), -0.21, 0, 0);
        ball.mass = i % 2 ? 4000 : 2000;
        ball.velocity.x = 0.35f;
        add(world, ball);
        for (int step = 0; step < rate / 5; step++)
            OK(cairn_world_step(world, 1 / (float)rate));
        assert_int_equal(info_of(world, plug).broken_bonds, 0);
        cairn_world_destroy(world);
    }
}

// At r from the hinge, the tension is density x spin^2 x (length^2 - r^2) / 2.
TEST(an_arm_that_whirls_on_a_hinge_is_pulled_and_not_bent)
{
    for (int rate = 30; rate <= 120; rate *= 2) {
        cairn_world *world = world_of(weightless_def());
        Model model = model_of(world);
        model_block(&model, (cairn_vec3){0, -0.2f, -0.2f}, (cairn_vec3){0.4f, 0.4f, 0.4f}, 10, 1, 1);
        const cairn_structure arm = model_build(&model);
        const cairn_body body = chunk_of(world, arm, 0).body;
        cairn_joint_def hinge;
        OK(cairn_joint_def_hinge(world, (cairn_body){0}, body, (cairn_position){0, 0, 0}, (cairn_vec3){0, 1, 0},
                                 &hinge));
        OK(cairn_joint_create(world, &hinge, NULL));
        OK(cairn_body_set_velocity(world, body, (cairn_vec3){0, 0, -8}, (cairn_vec3){0, 4, 0}));
        for (int step = 0; step < 25; step++)
            OK(cairn_world_step(world, 1 / (float)rate));
        assert_near(bond_of(world, arm, 4).tension / (CONCRETE * 16 * (16 - 4) / 2), 1, 0.05);
        cairn_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plug_flies_off_with_the_impulse_that_its_bond_could_not_take),
        cmocka_unit_test(an_explosion_spares_what_is_shielded_filtered_or_out_of_reach_and_keeps_to_its_speed),
        cmocka_unit_test(one_charge_holes_a_weak_wall_and_not_a_strong_one_however_they_are_cut),
        cmocka_unit_test(an_impulse_on_a_loose_wall_goes_with_the_chunks_that_it_knocks_out_and_rolls_back),
        cmocka_unit_test(impacts_beyond_the_budget_wait_their_turn),
        cmocka_unit_test(a_ram_through_a_flimsy_wall_shares_its_momentum_with_the_rubble),
        cmocka_unit_test(a_loose_wall_and_the_ball_that_shatters_it_keep_their_momentum),
        cmocka_unit_test(a_beam_that_lies_or_lands_flat_does_not_break),
        cmocka_unit_test(a_slow_knock_breaks_no_more_at_a_short_step),
        cmocka_unit_test(an_arm_that_whirls_on_a_hinge_is_pulled_and_not_bent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
