// Mistakes and limits: each gets its error, and a refused call leaves every byte of the world as it was.
#include <stdlib.h>

#include "tests/pebble/scene.h"

static char before[sizeof block];

#define assert_refused(call, status)                                                                                   \
    do {                                                                                                               \
        memcpy(before, block, sizeof block);                                                                           \
        assert_int_equal(call, status);                                                                                \
        assert_true(!memcmp(before, block, sizeof block));                                                             \
    } while (0)

#ifdef PEBBLE_FIXED
static const pebble_num wild[] = {INT32_MIN, INT32_MAX, -PEBBLE_NUM(20000)};
#else
static const pebble_num wild[] = {NAN, INFINITY, -20000};
#endif

TEST(a_bad_block_is_refused)
{
    pebble_world_def def = roomy();
    const size_t bytes = PEBBLE_WORLD_BYTES(600, 128, 1024, 256);
    assert_refused(pebble_init(NULL, bytes, &def), PEBBLE_BAD_MEMORY);
    assert_refused(pebble_init((pebble_world *)(block + 4), bytes, &def), PEBBLE_BAD_MEMORY);
    assert_refused(pebble_init(world, bytes - 1, &def), PEBBLE_BAD_MEMORY);
    assert_int_equal(pebble_init(world, bytes, &def), PEBBLE_OK);
    assert_refused(pebble_snapshot_publish(world), PEBBLE_BAD_MEMORY);
    assert_null(pebble_snapshot_acquire(world));
    def.rate = 0;
    assert_refused(pebble_init(world, bytes, &def), PEBBLE_OUT_OF_RANGE);
    def = roomy();
    def.min_iterations = 9;
    assert_refused(pebble_init(world, bytes, &def), PEBBLE_OUT_OF_RANGE);
}

TEST(a_full_world_takes_no_more_until_something_leaves)
{
    pebble_world_def def = pebble_world_defaults();
    def.bodies = def.shapes = 2;
    def.points = 4;
    def.joints = 1;
    assert_int_equal(pebble_init(world, sizeof block, &def), PEBBLE_OK);
    const pebble_shape_def crate = box(1, 1), ball = circle(1);
    const pebble_body_def one = {.shape = shape(crate), .mass = N(1)};
    const pebble_joint_def rod = pebble_joint(PEBBLE_ROD, 0, 1);
    assert_refused(pebble_shape_add(world, &crate), PEBBLE_FULL);
    shape(ball);
    assert_refused(pebble_shape_add(world, &ball), PEBBLE_FULL);
    body(1, 1, (State){0});
    body(2, 1, (State){.x = 3});
    joint(rod);
    assert_refused(pebble_body_add(world, &one), PEBBLE_FULL);
    assert_refused(pebble_joint_add(world, &rod), PEBBLE_FULL);
    assert_int_equal(pebble_body_remove(world, 0), PEBBLE_OK);
    assert_refused(pebble_joint_remove(world, 0), PEBBLE_BAD_INDEX);
    assert_int_equal(pebble_body_add(world, &one), 0);
    assert_int_equal(pebble_joint_add(world, &rod), 0);
}

TEST(a_bad_index_is_refused)
{
    start(G);
    const int kept = body(0, 1, (State){0}), gone = body(0, 1, (State){0});
    assert_int_equal(pebble_body_remove(world, gone), PEBBLE_OK);
    const int indices[] = {gone, -1, 2, 600, INT32_MAX, INT32_MIN};
    for (int i = 0; i < 6; i++) {
        pebble_pose pose = {0};
        const pebble_joint_def rod = pebble_joint(PEBBLE_ROD, kept, indices[i]);
        assert_refused(pebble_body_get(world, indices[i], &pose, NULL), PEBBLE_BAD_INDEX);
        assert_refused(pebble_body_set(world, indices[i], &pose, NULL), PEBBLE_BAD_INDEX);
        assert_refused(pebble_body_remove(world, indices[i]), PEBBLE_BAD_INDEX);
        assert_refused(pebble_body_touches(world, indices[i], NULL, 0), PEBBLE_BAD_INDEX);
        assert_refused(pebble_body_add(world, &(pebble_body_def){.shape = indices[i]}), PEBBLE_BAD_INDEX);
        assert_refused(pebble_joint_add(world, &rod), PEBBLE_BAD_INDEX);
        assert_refused(pebble_joint_remove(world, indices[i]), PEBBLE_BAD_INDEX);
    }
    const pebble_joint_def loop = pebble_joint(PEBBLE_ROD, kept, kept);
    assert_refused(pebble_joint_add(world, &loop), PEBBLE_BAD_INDEX);
}

TEST(only_convex_counter_clockwise_polygons_are_taken)
{
    start(G);
    pebble_shape_def dart = box(1, 1), clockwise = box(1, -1), star = regular(5, 1), repeated = box(1, 1);
    pebble_shape_def flat = box(1, 0);
    dart.points[2] = V(-0.1, -0.1);
    repeated.points[2] = repeated.points[1];
    for (int i = 0; i < 5; i++)
        star.points[i] = regular(5, 1).points[2 * i % 5];
    assert_refused(pebble_shape_add(world, &dart), PEBBLE_CONCAVE);
    assert_refused(pebble_shape_add(world, &clockwise), PEBBLE_CONCAVE);
    assert_refused(pebble_shape_add(world, &star), PEBBLE_CONCAVE);
    assert_refused(pebble_shape_add(world, &repeated), PEBBLE_CONCAVE);
    assert_refused(pebble_shape_add(world, &flat), PEBBLE_CONCAVE);

    uint64_t seed = 1;
    for (int i = 0; i < 3000; i++) {
        if (i % 100 == 0)
            start(G);
        const double size = 0.015 * pow(6000, random_between(&seed, 0, 1)), angle = random_between(&seed, 0, 7);
        pebble_shape_def def = circle(0);
        def.count = 2 + (uint32_t)i % 7;
        for (uint32_t k = 0; k < def.count; k++)
            def.points[k] = V(size * cos(angle + TURN * k / def.count), size * sin(angle + TURN * k / def.count));
        shape(def);
    }
}

TEST(a_wild_number_is_refused_in_every_field)
{
    start(G);
    body(0, 1, (State){0});
    body(0, 1, (State){.x = 1});
    for (int k = 0; k < 3; k++) {
        for (size_t at = offsetof(pebble_world_def, gravity); at < sizeof(pebble_world_def); at += 4) {
            pebble_world_def def = roomy();
            memcpy((char *)&def + at, &wild[k], 4);
            assert_refused(pebble_init(world, sizeof block, &def), PEBBLE_OUT_OF_RANGE);
        }
        for (size_t at = offsetof(pebble_shape_def, radius); at < sizeof(pebble_shape_def); at += 4) {
            pebble_shape_def def = regular(8, 1);
            memcpy((char *)&def + at, &wild[k], 4);
            assert_refused(pebble_shape_add(world, &def), PEBBLE_OUT_OF_RANGE);
        }
        for (size_t at = offsetof(pebble_body_def, mass); at < sizeof(pebble_body_def); at += 4) {
            pebble_body_def def = {0};
            memcpy((char *)&def + at, &wild[k], 4);
            assert_refused(pebble_body_add(world, &def), PEBBLE_OUT_OF_RANGE);
        }
        for (size_t at = offsetof(pebble_joint_def, anchor_a); at < sizeof(pebble_joint_def); at += 4) {
            pebble_joint_def def = pebble_joint(PEBBLE_SPRING, 0, 1);
            memcpy((char *)&def + at, &wild[k], 4);
            assert_refused(pebble_joint_add(world, &def), PEBBLE_OUT_OF_RANGE);
        }
        assert_refused(pebble_body_set(world, 0, &(pebble_pose){N(1), 0, 0}, &(pebble_pose){0, 0, wild[k]}),
                       PEBBLE_OUT_OF_RANGE);
        assert_refused(pebble_set_gravity(world, &(pebble_vec){0, wild[k]}), PEBBLE_OUT_OF_RANGE);
    }
}

TEST(a_spring_is_refused_from_two_radians_a_step)
{
    start(G);
    pebble_joint_def spring = pebble_joint(PEBBLE_SPRING, body(0, 0, (State){0}), body(0, 1, (State){.x = 1}));
    spring.frequency = N(120);
    assert_refused(pebble_joint_add(world, &spring), PEBBLE_UNSTABLE_SPRING);
    spring.frequency = N(119.99);
    joint(spring);
}

TEST(overflow_saturates_and_is_reported)
{
    start(500);
    const int stone = body(shape(box(1, 1)), 1, (State){0});
    double last = 0;
    for (int i = 0; i < 2500; i++) {
        const pebble_status status = pebble_step(world);
        assert_int_equal(status, (i + 1) * STEP * 500 > 480 ? PEBBLE_SATURATED : PEBBLE_OK);
        assert_below(state_of(stone).y, last);
        last = state_of(stone).y;
    }
    assert_near(state_of(stone).y, -16000, 0);
    assert_near(state_of(stone).vy, -480, 0);
}

TEST(contacts_without_room_are_reported_and_still_hold)
{
    const pebble_world_def def = roomy();
    assert_int_equal(pebble_init(world, PEBBLE_WORLD_BYTES(600, 128, 1024, 256) + 200, &def), PEBBLE_OK);
    ground();
    for (int i = 1; i <= 4; i++)
        body(shape(i % 2 ? box(0.3, 0.3) : circle(0.3)), 1, (State){.x = i, .y = 0.3});
    for (int i = 0; i < 120; i++)
        assert_int_equal(pebble_step(world), PEBBLE_CONTACTS_FULL);
    assert_above(pebble_get_stats(world)->contact_bytes, 201);
    for (int i = 1; i <= 4; i++)
        assert_near(state_of(i).y, 0.3, 0.01);
}

static double any_size(uint64_t *seed, double least, double most)
{
    return least * pow(most / least, random_between(seed, 0, 1));
}

// The block is exactly as large as asked for, so that a sanitizer sees any step outside it.
TEST(random_calls_at_the_extremes_keep_every_body_in_range)
{
    for (uint64_t round = 0; round < 40; round++) {
        uint64_t seed = round;
        pebble_world_def def = pebble_world_defaults();
        def.bodies = def.joints = def.shapes = 16;
        def.points = 128;
        def.rate = (uint32_t)any_size(&seed, 10, 1000);
        const size_t bytes = PEBBLE_WORLD_BYTES(16, 16, 128, 16) + random_bits(&seed) % 3000;
        pebble_world *wild_world = malloc(bytes);
        assert_int_equal(pebble_init(wild_world, bytes, &def), PEBBLE_OK);
        for (int i = 0; i < 16; i++) {
            const double size = any_size(&seed, 0.02, 100);
            const pebble_shape_def any = made_of(i % 3 ? regular(2 + i % 7, size) : circle(size), 2, 1, i % 2);
            added(pebble_shape_add(wild_world, &any));
        }
        for (int i = 0; i < 300; i++) {
            const int first = (int)(random_bits(&seed) % 16), second = (int)(random_bits(&seed) % 16);
            const pebble_body_def any = {first,
                                         i % 7 == 0,
                                         i % 5 ? N(any_size(&seed, 0.0011, 1000)) : 0,
                                         {N(i % 3 ? i % 4 : any_size(&seed, 1, 16000)), 0, N(i)},
                                         {N(any_size(&seed, 0.01, 80)), 0, N(any_size(&seed, 0.01, 80))}};
            pebble_joint_def link = pebble_joint((pebble_joint_type)(i % 5), first, second);
            link.anchor_a = V(any_size(&seed, 0.01, 100), 0);
            link.max_angle = N(i % 4);
            pebble_body_add(wild_world, &any);
            pebble_joint_add(wild_world, &link);
            pebble_step(wild_world);
            pebble_pose pose;
            for (int index = -1; (index = pebble_next_moved(wild_world, index, &pose)) >= 0;)
                assert_below(hypot(PEBBLE_REAL(pose.x), PEBBLE_REAL(pose.y)) + PEBBLE_REAL(pose.angle), 23000);
            pebble_body_remove(wild_world, (int)(random_bits(&seed) % 40));
        }
        free(wild_world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_block_is_refused),
        cmocka_unit_test(a_full_world_takes_no_more_until_something_leaves),
        cmocka_unit_test(a_bad_index_is_refused),
        cmocka_unit_test(only_convex_counter_clockwise_polygons_are_taken),
        cmocka_unit_test(a_wild_number_is_refused_in_every_field),
        cmocka_unit_test(a_spring_is_refused_from_two_radians_a_step),
        cmocka_unit_test(overflow_saturates_and_is_reported),
        cmocka_unit_test(contacts_without_room_are_reported_and_still_hold),
        cmocka_unit_test(random_calls_at_the_extremes_keep_every_body_in_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
