// Many joints at once: under heavy loads, and on every thread count and SIMD width.
#include "runtime/tools/scenes/scene.h"
#include "tests/joints/rig.h"

#include <stdlib.h>

typedef struct Run {
    double widest_gap, last_gap;   // m
    double most_gained, most_lost; // of the energy that the scene's fall sets free
} Run;

static Run run_scene(const char *spec, int steps)
{
    Scene scene;
    char error[SCENE_ERROR_SIZE];
    assert_true(scene_build(spec, &scene, error));
    cairn_world *world = make_world(GRAVITY);
    cairn_body *bodies = calloc(scene.body_count, sizeof *bodies);
    cairn_pose *poses = calloc(scene.body_count, sizeof *poses);
    OK(scene_add_to_world(&scene, world, 0, bodies));
    double hanging = 0, start = 0;
    for (uint32_t i = 0; i < scene.body_count; i++) {
        start += energy_of(world, bodies[i], GRAVITY);
        hanging += scene.bodies[i].mass * GRAVITY * fabs(scene.bodies[i].pose.position.x);
    }
    Run result = {0};
    for (int step = 0; step < steps; step++) {
        run(world, 1);
        double energy = -start;
        for (uint32_t i = 0; i < scene.body_count; i++) {
            const cairn_body_state now = state_of(world, bodies[i]);
            poses[i] = (cairn_pose){now.position, now.rotation};
            energy += energy_of(world, bodies[i], GRAVITY);
        }
        result.last_gap = scene_joint_gap(&scene, poses);
        result.widest_gap = fmax(result.widest_gap, result.last_gap);
        result.most_gained = fmax(result.most_gained, energy / hanging);
        result.most_lost = fmax(result.most_lost, -energy / hanging);
    }
    free(bodies);
    free(poses);
    cairn_world_destroy(world);
    scene_free(&scene);
    return result;
}

TEST(heavy_chains_stay_tight_and_keep_swinging)
{
    static const char *const chains[] = {"chain:100", "chain:1000", "chain:10000"};
    for (int i = 0; i < 3; i++) {
        const Run swing = run_scene(chains[i], 600);
        assert_below(swing.widest_gap, 0.001);
        assert_below(swing.most_gained, 0.005);
        assert_below(swing.most_lost, 0.01);
    }
}

TEST(net_and_fallen_ragdolls_hold_together)
{
    assert_below(run_scene("net:12", 300).widest_gap, 0.018);
    const Run few = run_scene("ragdolls:4", 240), heap = run_scene("ragdolls:60", 120);
    assert_below(few.last_gap, 0.005);
    assert_below(fmax(few.widest_gap, heap.widest_gap), 0.02);
}

// Its weight comes on at once, and passes through light chunks with a dozen welds each.
TEST(a_building_of_welded_chunks_holds_together)
{
    const Run settling = run_scene("welded:2", 40);
    assert_below(settling.widest_gap, 0.04);
    assert_below(settling.most_gained, 1e-4);
}

TEST(welded_column_stands_a_sideways_push)
{
    cairn_world *world = make_world(GRAVITY);
    cairn_body top = add_box(world, AT(0, -0.5, 0), VEC(10, 0.5f, 10), 0);
    for (int i = 0; i < 5; i++) {
        const cairn_body cube = add_cube(world, AT(0, i + 0.5, 0), i == 4 ? 100 : 1);
        join(world, fixed_def(world, top, cube, AT(0, i, 0)));
        top = cube;
    }
    for (int step = 0; step < 600; step++) {
        OK(cairn_body_apply_force(world, top, VEC(50, 0, 0), ZERO));
        run(world, 1);
        const cairn_position at = state_of(world, top).position;
        assert_below(hypot(at.x, at.y - 4.5), 0.02);
    }
    cairn_world_destroy(world);
}

// It is drawn back at 12 m/s, and may swing round the pivot a few times as fast.
TEST(body_teleported_far_from_its_joint_comes_back_without_exploding)
{
    for (int i = 0; i < 16; i++) {
        cairn_world *world = make_world(0);
        const cairn_body a = add_box(world, AT(0, 0, 0), VEC(0.4f, 0.25f, 0.3f), (float)(i % 2));
        const cairn_body b = add_ball(world, AT(1, 0, 0), 0.1f, 0.03f);
        const cairn_position pivot = AT(0.5 * (i / 4 % 2), 0, 0);
        join(world, (i / 2 % 2 ? hinge_def : ball_def)(world, a, b, pivot, VEC(0, 0, 1)));
        OK(cairn_body_set_pose(world, b, i < 8 ? AT(-6, 7, 4) : AT(20, -15, 16), (cairn_quat){0, 0.6f, 0, 0.8f}));
        for (int step = 0; step < 300; step++) {
            run(world, 1);
            assert_below(length_of(state_of(world, b).velocity), 5 * 12);
        }
        const cairn_position p = state_of(world, a).position, q = state_of(world, b).position;
        assert_below(hypot(hypot(p.x - q.x, p.y - q.y), p.z - q.z), 1.1);
        cairn_world_destroy(world);
    }
}

TEST(many_joints_on_one_light_body_gain_no_energy)
{
    for (int variant = 0; variant < 27; variant++) {
        const int kind = variant % 3, count = (int[]){4, 12, 36}[variant / 3 % 3];
        uint64_t seed = 1;
        cairn_world *world = make_world(0);
        cairn_body bodies[37];
        const cairn_body hub = bodies[count] = add_cube(world, AT(-9, 0, 0), (float[]){5000, 100, 1}[variant / 9]);
        double before = 0, after = 0;
        for (int i = 0; i < count; i++) {
            const cairn_position pivot = AT(-0.5, 0, i - 0.5 * count);
            bodies[i] = add_box(world, AT(0, 0, pivot.z), VEC(0.4f, 0.2f, 0.1f), 3);
            join(world, kind == 2 ? fixed_def(world, hub, bodies[i], pivot)
                                  : (kind ? hinge_def : ball_def)(world, hub, bodies[i], pivot, VEC(1, 1, 0)));
            OK(cairn_body_set_velocity(world, bodies[i], VEC(0, random_between(&seed, -1, 1), 0), ZERO));
            before += energy_of(world, bodies[i], 0);
        }
        run(world, 90);
        for (int i = 0; i <= count; i++)
            after += energy_of(world, bodies[i], 0);
        assert_between(after, 1e-3, before);
        cairn_world_destroy(world);
    }
}

static cairn_limit random_limit(uint64_t *seed, uint32_t locked_in_8)
{
    const uint64_t sort = random_bits(seed) % 8;
    if (sort < locked_in_8)
        return (cairn_limit){0};
    if (sort % 3 == 0)
        return (cairn_limit){.min = -CAIRN_UNLIMITED, .max = CAIRN_UNLIMITED};
    const float min = random_between(seed, -0.5f, 0), max = random_between(seed, 0.1f, 0.5f);
    return (cairn_limit){min, max, sort % 3 == 1, random_between(seed, 100, 1e4f), 10};
}

static cairn_motor random_motor(uint64_t *seed)
{
    const cairn_motor_mode mode =
        random_bits(seed) % 4 ? CAIRN_MOTOR_OFF : (cairn_motor_mode)(1 + random_bits(seed) % 2);
    const float position = random_between(seed, -0.3f, 0.3f), stiffness = random_bits(seed) % 2 ? 100 : 0;
    return (cairn_motor){mode, position, position, stiffness, 5, 50};
}

static void join_at_random(cairn_world *world, cairn_body first, cairn_body second, uint64_t *seed)
{
    const bool swap = random_bits(seed) % 2;
    const cairn_position at = state_of(world, second).position;
    cairn_joint_def def = ball_def(world, swap ? second : first, swap ? first : second, AT(at.x - 0.5, at.y, at.z),
                                   VEC(random_between(seed, -1, 1), 1, 0.5f));
    const uint64_t sort = random_bits(seed) % 3;
    for (int i = 0; sort && i < 3; i++) {
        def.linear[i] = random_limit(seed, sort == 1 ? 8 : 3);
        def.angular[i] = random_limit(seed, 2);
        def.linear_motor[i] = random_motor(seed);
        def.angular_motor[i] = random_motor(seed);
    }
    def.swing.max = sort && random_bits(seed) % 3 == 0 ? 0.4f : CAIRN_UNLIMITED;
    def.swing_axes = CAIRN_AXES_XYZ & ~(1U << random_bits(seed) % 4);
    if (sort && def.swing.max == CAIRN_UNLIMITED) { // a twist jumps where its axis points backward
        def.swing.max = 2.5f;
        def.swing_axes = def.angular[0].max == CAIRN_UNLIMITED && def.angular[1].max < 1 && def.angular[2].max < 1
                             ? CAIRN_AXES_YZ
                             : CAIRN_AXES_XYZ;
    }
    def.swing_ratio = random_between(seed, 0.5f, 2);
    def.distance.max = random_bits(seed) % 3 == 0 ? 0.2f : CAIRN_UNLIMITED;
    def.break_force = random_bits(seed) % 8 == 0 ? 100 : CAIRN_UNLIMITED;
    join(world, def);
}

// Chains of every sort of joint from the world, from a turning bar and from one hub that runs out of colours.
static uint64_t hash_of_tangle(uint32_t threads, cairn_simd simd)
{
    cairn_world_def def = cairn_world_defaults();
    def.threads = def.scheduler.concurrency = threads;
    def.settings.simd = simd;
    def.settings.max_substeps = 40;
    def.settings.serial_below = def.settings.serial_below_constraints = 1;
    cairn_world *world;
    OK(cairn_world_create(&def, &world));
    cairn_stats stats;
    OK(cairn_world_get_stats(world, &stats));
    assert_int_equal(stats.workers, threads);
    const cairn_body holders[3] = {WORLD, add_cube(world, AT(-3, 0, 0), 1), add_cube(world, AT(-9, 0, 0), 5000)};
    OK(cairn_body_set_type(world, holders[1], CAIRN_BODY_KINEMATIC));
    OK(cairn_body_set_velocity(world, holders[1], VEC(0, 0.5f, 0), VEC(0, 0, 0.3f)));
    uint64_t seed = 3;
    cairn_body ends[60];
    for (int chain = 0; chain < 60; chain++) {
        ends[chain] = holders[chain < 24 ? chain % 2 : 2];
        for (int i = 0; i < 4; i++) {
            const cairn_body link =
                add_box(world, AT(i, 0, chain - 42), VEC(0.4f, 0.2f, 0.1f), random_between(&seed, 1, 5));
            join_at_random(world, ends[chain], link, &seed);
            ends[chain] = link;
        }
    }
    run(world, 60);
    for (int chain = 0; chain < 60; chain++)
        assert_below(length_of(state_of(world, ends[chain]).velocity), 25);
    const uint64_t hash = hash_of(world);
    cairn_world_destroy(world);
    return hash;
}

TEST(tangle_is_the_same_on_every_thread_count_and_width)
{
    const uint64_t expected = hash_of_tangle(1, CAIRN_SIMD_SCALAR);
    for (int simd = CAIRN_SIMD_SCALAR + 1; simd <= CAIRN_SIMD_NEON; simd++)
        if (cairn_simd_available((cairn_simd)simd))
            assert_int_equal(hash_of_tangle(1, (cairn_simd)simd), expected);
    for (uint32_t threads = 2; threads <= 8; threads = 2 * threads - 1)
        assert_int_equal(hash_of_tangle(threads, CAIRN_SIMD_AUTO), expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heavy_chains_stay_tight_and_keep_swinging),
        cmocka_unit_test(net_and_fallen_ragdolls_hold_together),
        cmocka_unit_test(a_building_of_welded_chunks_holds_together),
        cmocka_unit_test(welded_column_stands_a_sideways_push),
        cmocka_unit_test(body_teleported_far_from_its_joint_comes_back_without_exploding),
        cmocka_unit_test(many_joints_on_one_light_body_gain_no_energy),
        cmocka_unit_test(tangle_is_the_same_on_every_thread_count_and_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
