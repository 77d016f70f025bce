// The exact solve of trees of joints, and what it must leave to the iterations.
#include "tests/joints/rig.h"

#define MOST_LINKS 1000

typedef struct Chain {
    cairn_world *world;
    cairn_body links[MOST_LINKS];
    cairn_joint joints[MOST_LINKS + 1];
    int link_count, joint_count;
} Chain;

typedef cairn_joint_def JointOf(const cairn_world *, cairn_body, cairn_body, cairn_position, cairn_vec3);

// Links of 1 m and 1 kg, from the world's origin along `way`. The one at `loaded` weighs `load`.
static void lay_chain(Chain *chain, JointOf *joint_of, cairn_vec3 way, int count, int loaded, float load)
{
    *chain = (Chain){.world = make_world(GRAVITY), .link_count = count, .joint_count = count};
    for (int i = 0; i < count; i++) {
        chain->links[i] =
            add_ball(chain->world, AT((i + 0.5) * way.x, (i + 0.5) * way.y, 0), 0.2f, i == loaded ? load : 1);
        chain->joints[i] = join(chain->world, joint_of(chain->world, i ? chain->links[i - 1] : WORLD, chain->links[i],
                                                       AT((double)i * way.x, (double)i * way.y, 0), VEC(0, 0, 1)));
    }
}

static double energy_in(const Chain *chain)
{
    double energy = 0;
    for (int i = 0; i < chain->link_count; i++)
        energy += energy_of(chain->world, chain->links[i], GRAVITY);
    return energy;
}

typedef struct Swing {
    double widest_gap;             // m
    double most_gained, most_lost; // J
} Swing;

static Swing swing(const Chain *chain, int steps)
{
    const double before = energy_in(chain);
    Swing worst = {0};
    for (int step = 0; step < steps; step++) {
        run(chain->world, 1);
        for (int i = 0; i < chain->joint_count; i++)
            worst.widest_gap = fmax(worst.widest_gap, joint_state(chain->world, chain->joints[i]).gap);
        const double gained = energy_in(chain) - before;
        worst.most_gained = fmax(worst.most_gained, gained);
        worst.most_lost = fmax(worst.most_lost, -gained);
    }
    return worst;
}

TEST(each_joint_of_a_thousand_links_bears_what_hangs_below_it_from_the_first_step)
{
    Chain chain;
    lay_chain(&chain, ball_def, VEC(0, -1, 0), 1000, 999, 5000);
    assert_below(swing(&chain, 1).widest_gap, 0.001);
    for (int i = 0; i < 1000; i++)
        assert_near(joint_state(chain.world, chain.joints[i]).force.y / ((5999 - i) * GRAVITY), 1, 0.001);
    cairn_world_destroy(chain.world);
}

TEST(a_heavy_load_swings_on_balls_or_hinges_in_space_or_in_a_flat_world)
{
    for (int variant = 0; variant < 4; variant++) {
        Chain chain;
        lay_chain(&chain, variant & 1 ? hinge_def : ball_def, VEC(1, 0, 0), 12, 11, 3000);
        for (int i = 0; i < 12; i++)
            OK(cairn_body_set_flags(chain.world, chain.links[i],
                                    CAIRN_BODY_LOCK_Z | CAIRN_BODY_LOCK_TURN_X | CAIRN_BODY_LOCK_TURN_Y, variant & 2));
        const Swing worst = swing(&chain, 150);
        const double fall = 3000 * GRAVITY * 11.5;
        assert_below(worst.widest_gap, 0.001);
        assert_below(fmax(worst.most_gained, worst.most_lost) / fall, 0.01);
        assert_below(state_of(chain.world, chain.links[11]).position.x, -5);
        cairn_world_destroy(chain.world);
    }
}

// Its far anchor is `slack` nearer than the chain is long, which closes a loop through the world.
static void lay_bridge(Chain *chain, JointOf *joint_of, double slack, float load)
{
    lay_chain(chain, joint_of, VEC(1, 0, 0), 20, 10, load);
    cairn_joint_def def = joint_of(chain->world, WORLD, chain->links[19], AT(20, 0, 0), VEC(0, 0, 1));
    def.frame_a.position.x -= slack;
    chain->joints[chain->joint_count++] = join(chain->world, def);
}

TEST(a_bridge_holds_a_heavy_load_and_one_that_is_too_short_gains_no_energy)
{
    for (int variant = 0; variant < 8; variant++) {
        Chain chain;
        const double slack = (double[]){0, 0.5, -0.05, -2}[variant / 2];
        lay_bridge(&chain, variant & 1 ? hinge_def : ball_def, slack, 500);
        const Swing worst = swing(&chain, 150);
        assert_below(worst.most_gained / (500 * GRAVITY), 0.005); // m of the load's height
        assert_below(swing(&chain, 30).widest_gap, fmax(-slack, 0) + 0.01);
        cairn_world_destroy(chain.world);
    }
}

#define PLANKS 12

typedef struct Bridge {
    cairn_world *world;
    cairn_body planks[PLANKS];
    cairn_joint joints[PLANKS + 1][2];
} Bridge;

// Planks of 2 kg along X, with a joint at each side. Every third pair has one that goes the other way.
static Bridge lay_planks(JointOf *joint_of, float load)
{
    Bridge bridge = {.world = make_world(GRAVITY)};
    for (int i = 0; i < PLANKS; i++)
        bridge.planks[i] = add_box(bridge.world, AT(0.5 * i + 0.25, 0, 0), VEC(0.2f, 0.03f, 0.6f), i == 5 ? load : 2);
    for (int i = 0; i <= PLANKS; i++)
        for (int side = 0; side < 2; side++) {
            const cairn_body ends[2] = {i ? bridge.planks[i - 1] : WORLD, i < PLANKS ? bridge.planks[i] : WORLD};
            const bool back = side && i % 3 == 1;
            bridge.joints[i][side] = join(bridge.world, joint_of(bridge.world, ends[back], ends[!back],
                                                                 AT(0.5 * i, 0, side - 0.5), VEC(0, 0, 1)));
        }
    return bridge;
}

// The last pair closes the loop through the world, and is iterated.
TEST(planks_with_a_joint_at_each_side_hold_a_sudden_load)
{
    for (int variant = 0; variant < 4; variant++) {
        const float load = variant & 2 ? 1000 : 80;
        const Bridge bridge = lay_planks(variant & 1 ? hinge_def : ball_def, load);
        OK(cairn_body_set_velocity(bridge.world, bridge.planks[5], VEC(0, -3, 0), VEC(2, 0, 0)));
        const double before = energy_of(bridge.world, bridge.planks[5], GRAVITY);
        for (int step = 0; step < 90; step++) {
            run(bridge.world, 1);
            double energy = 0;
            for (int i = 0; i < PLANKS; i++)
                energy += energy_of(bridge.world, bridge.planks[i], GRAVITY);
            assert_below(energy, 1.01 * before);
            for (int i = 0; i < 2 * (PLANKS + 1); i++)
                assert_below(joint_state(bridge.world, bridge.joints[i / 2][i % 2]).gap, i / 2 < PLANKS ? 1e-4 : 0.02);
        }
        cairn_world_destroy(bridge.world);
    }
}

// A 100 kg beam hangs from two balls, 0.25 m and 0.75 m from its centre of mass. Then it is made too heavy for one.
TEST(two_joints_side_by_side_share_a_load_by_the_law_of_the_lever_and_break_one_by_one)
{
    cairn_world *world = make_world(GRAVITY);
    const cairn_body beam = add_box(world, AT(0, 0, 0), VEC(1, 0.1f, 0.1f), 100);
    cairn_joint joints[2];
    for (int i = 0; i < 2; i++) {
        cairn_joint_def def = ball_def(world, WORLD, beam, AT(i - 0.25, 0.1, 0), VEC(1, 0, 0));
        def.break_force = i ? CAIRN_UNLIMITED : 800;
        joints[i] = join(world, def);
    }
    run(world, 2);
    assert_near(joint_state(world, joints[0]).force.y, 75 * GRAVITY, 0.5);
    assert_near(joint_state(world, joints[1]).force.y, 25 * GRAVITY, 0.5);
    OK(cairn_body_apply_force(world, beam, VEC(0, -200, 0), ZERO));
    run(world, 10);
    cairn_joint_state gone;
    assert_int_not_equal(cairn_joint_get_state(world, joints[0], &gone), CAIRN_OK);
    assert_below(joint_state(world, joints[1]).gap, 1e-4);
    assert_below(state_of(world, beam).position.y, -0.03);
    cairn_world_destroy(world);
}

TEST(a_beam_that_is_welded_to_two_walls_weighs_on_both)
{
    Chain beam = {.world = make_world(GRAVITY), .link_count = 12};
    for (int i = 0; i < 12; i++)
        beam.links[i] = add_cube(beam.world, AT(i + 0.5, 0, 0), 1);
    for (int i = 0; i <= 12; i++)
        beam.joints[i] = join(beam.world, fixed_def(beam.world, i ? beam.links[i - 1] : WORLD,
                                                    i < 12 ? beam.links[i] : WORLD, AT(i, 0, 0)));
    run(beam.world, 120);
    assert_near(joint_state(beam.world, beam.joints[0]).force.y / (6 * GRAVITY), 1, 0.05);
    assert_near(joint_state(beam.world, beam.joints[12]).force.y / (6 * GRAVITY), -1, 0.05);
    cairn_world_destroy(beam.world);
}

// A net of 5 x 5 knots whose two sides are pinned `excess` too far apart.
static Swing stretch_net(JointOf *joint_of, double excess, float radius)
{
    Chain net = {.world = make_world(0), .link_count = 25};
    for (int i = 0; i < 25; i++) {
        const int x = i % 5, z = i / 5;
        const cairn_body knot = net.links[i] = add_ball(net.world, AT(x, 0, z), radius, 1);
        const cairn_joint_def defs[3] = {
            joint_of(net.world, x ? net.links[i - 1] : WORLD, knot, AT(x - 0.5, 0, z), VEC(0, 0, 1)),
            joint_of(net.world, z ? net.links[i - 5] : WORLD, knot, AT(x, 0, z - 0.5), VEC(1, 0, 0)),
            joint_of(net.world, WORLD, knot, AT(x + 0.5, 0, z), VEC(0, 0, 1))};
        for (int k = 0; k < (x == 4 ? 3 : 2); k++) {
            cairn_joint_def def = defs[k];
            def.frame_a.position.x += k == 2 ? excess : 0;
            if (k != 1 || z)
                net.joints[net.joint_count++] = join(net.world, def);
        }
        OK(cairn_body_set_velocity(net.world, knot, VEC(0, (float)(i % 3) * 0.01f, 0), ZERO));
    }
    const Swing worst = swing(&net, 60);
    cairn_world_destroy(net.world);
    return worst;
}

TEST(a_net_that_is_too_small_for_its_frame_stays_in_it)
{
    for (int variant = 0; variant < 8; variant++) {
        const double excess = variant & 2 ? 2 : 0.2;
        const Swing worst = stretch_net(variant & 1 ? hinge_def : ball_def, excess, variant & 4 ? 0.1f : 0.4f);
        assert_below(worst.widest_gap, excess);
        assert_below(worst.most_gained, 1);
    }
}

// Slack ropes close loops, so that the spokes are left to the iterations.
static double gain_of_hub(int kind, int spokes, float mass, float reach, uint64_t *seed)
{
    cairn_world *world = make_world(0);
    cairn_body bodies[11];
    const cairn_body hub = bodies[spokes] = add_cube(world, AT(0, 0, 0), mass);
    double before = 0, after = 0;
    for (int i = 0; i < spokes; i++) {
        const double aside = 0.2 * (i - 0.5 * spokes);
        const cairn_position pivot = AT(reach, 0, reach * aside), center = AT(reach + 0.6, 0, (reach + 0.6) * aside);
        bodies[i] = add_box(world, center, VEC(0.3f, 0.2f, 0.1f), 3);
        cairn_joint_def def = kind == 0
                                  ? fixed_def(world, hub, bodies[i], pivot)
                                  : (kind == 1 ? hinge_def : ball_def)(world, hub, bodies[i], pivot, VEC(1, 1, 0));
        for (int axis = 0; kind == 3 && axis < 3; axis++)
            def.angular_motor[axis] = (cairn_motor){CAIRN_MOTOR_FORCE, 0, 0, 1e6f, 1e4f, CAIRN_UNLIMITED};
        join(world, def);
        cairn_joint_def rope = rod_def(world, WORLD, bodies[i], AT(9, 0, 0), center);
        rope.distance = (cairn_limit){.min = 0, .max = 100};
        join(world, rope);
        OK(cairn_body_set_velocity(world, bodies[i], VEC(0, random_between(seed, -0.01f, 0.01f), 0), ZERO));
        before += energy_of(world, bodies[i], 0);
    }
    run(world, 40);
    for (int i = 0; i <= spokes; i++)
        after += energy_of(world, bodies[i], 0);
    cairn_world_destroy(world);
    return after / before;
}

TEST(no_hub_with_its_spokes_on_one_side_rings)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 120; trial++) {
        const float mass = expf(random_between(&seed, 0, 5)), reach = random_between(&seed, 0.8f, 2.8f);
        assert_below(gain_of_hub(trial % 4, (int[]){3, 4, 4, 6, 10}[trial % 5], mass, reach, &seed), 1.01);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_joint_of_a_thousand_links_bears_what_hangs_below_it_from_the_first_step),
        cmocka_unit_test(a_heavy_load_swings_on_balls_or_hinges_in_space_or_in_a_flat_world),
        cmocka_unit_test(a_bridge_holds_a_heavy_load_and_one_that_is_too_short_gains_no_energy),
        cmocka_unit_test(planks_with_a_joint_at_each_side_hold_a_sudden_load),
        cmocka_unit_test(two_joints_side_by_side_share_a_load_by_the_law_of_the_lever_and_break_one_by_one),
        cmocka_unit_test(a_beam_that_is_welded_to_two_walls_weighs_on_both),
        cmocka_unit_test(a_net_that_is_too_small_for_its_frame_stays_in_it),
        cmocka_unit_test(no_hub_with_its_spokes_on_one_side_rings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
