// Pairs of convex shapes against a slow reference, and the patches that let them rest.
#include "physics/shapes/hull.h"
#include "physics/shapes/plane.h"
#include "physics/shapes/round.h"
#include "tests/contact/reference.h"

#define ROUNDS 60

// Besides any turn at all: none, and nearly none, which make faces flush and edges parallel.
static Quat awkward_rotation(Quat base, int round, uint64_t *seed)
{
    const Quat any = random_rotation(seed);
    if (round % 4 == 0)
        return base;
    if (round % 4 == 1)
        return quat_mul(base, quat_from_axis_angle(random_direction(seed), powf(10, any.w * 2 - 4)));
    return any;
}

static void check_random_pair(Sample sample_a, Sample sample_b, int round, uint64_t *seed)
{
    Heap heap = heap_of_c_library();
    const float size = powf(10, random_between(seed, -2, 2)), ratio = round % 5 ? random_between(seed, 1, 2) : 30;
    Geometry *a = random_geometry(&heap, sample_a, size * ratio, seed),
             *b = random_geometry(&heap, sample_b, size, seed);
    const Quat base = random_rotation(seed), turn = awkward_rotation(base, round, seed);
    PairTest test = {.a = collider_at(a, vec_splat(0), base),
                     .b = collider_at(b, vec_scale(random_direction(seed), size * ratio), turn),
                     .margin = 0.1f * size};
    bring_together(&test, size * (round % 7 ? random_between(seed, -0.05f, 0.05f) : random_between(seed, -1, 0.3f)));

    // The later tests start from the cache of the one before.
    for (int step = 0; step < 3; step++) {
        Patch patches[MAX_PATCHES];
        const uint32_t count = collide(&test, patches);
        assert_in_range(count, 0, 1);
        check_convex_contact(&test, patches, count, size, step > 0);
        const Quat nudge = quat_from_axis_angle(random_direction(seed), 0.03f);
        test.b.pose.rotation = quat_normalize(quat_mul(nudge, test.b.pose.rotation));
    }
    geometry_free(&heap, a);
    geometry_free(&heap, b);
}

TEST(every_convex_pair_has_the_reference_depth_and_normal)
{
    for (Sample a = 0; a < SAMPLE_COUNT; a++) {
        for (Sample b = 0; b < SAMPLE_COUNT; b++) {
            for (int round = 0; round < ROUNDS; round++) {
                uint64_t seed = (a * SAMPLE_COUNT + b) * 100000U + (uint32_t)round;
                check_random_pair(a, b, round, &seed);
            }
        }
    }
}

TEST(shapes_at_one_place_get_a_unit_normal)
{
    Heap heap = heap_of_c_library();
    uint64_t seed = 5;
    for (Sample i = 0; i < SAMPLE_COUNT * SAMPLE_COUNT; i++) {
        Geometry *a = random_geometry(&heap, i / SAMPLE_COUNT, 1, &seed);
        Geometry *b = random_geometry(&heap, i % SAMPLE_COUNT, 1, &seed);
        PairTest test = {.a = collider_at(a, vec_splat(0), QUAT_IDENTITY),
                         .b = collider_at(b, vec_splat(0), QUAT_IDENTITY)};
        Patch patches[MAX_PATCHES];
        assert_int_equal(collide(&test, patches), 1);
        check_convex_contact(&test, patches, 1, 1, false);
        geometry_free(&heap, a);
        geometry_free(&heap, b);
    }
}

// Lowers a shape onto each kind of floor, in either order, and checks the patch. Frees the shape.
static void check_rests(Heap *heap, Geometry *shape, Quat rotation, uint32_t points, float span)
{
    Geometry *floors[3] = {box_create(heap, (Vec3){400, 0.5f, 400}), plane_create(heap),
                           cylinder_create(heap, 0.5f, 9, 9)};
    const float radius = shape->outer_radius, depth = 0.002f * radius;
    const float reach =
        geometry_feature_extent(shape, (Feature){NONE, NONE}, quat_unrotate(rotation, (Vec3){0, -1, 0}));
    for (int i = 0; i < 6; i++) {
        const Geometry *floor = floors[i / 2];
        const Vec3 below = {i / 2 == 0 ? 317 : 3, depth - reach - floor->core.upper.y, i / 2 == 0 ? -211 : -2};
        const Collider lower = collider_at(floor, below, QUAT_IDENTITY),
                       upper = collider_at(shape, vec_splat(0), rotation);
        PairTest test = {.a = i % 2 ? upper : lower, .b = i % 2 ? lower : upper, .margin = 0.04f * radius};
        Patch patches[MAX_PATCHES];
        assert_int_equal(collide(&test, patches), 1);
        assert_near(patches[0].normal.x, 0, 1e-6);
        assert_near(patches[0].normal.z, 0, 1e-6);
        assert_near(patches[0].normal.y, i % 2 ? -1 : 1, 1e-6);
        assert_int_equal(patches[0].count, points);
        for (uint32_t k = 0; k < points; k++)
            assert_near(patches[0].separations[k], -depth, 0.02f * depth + 1e-7f);
        assert_near(vec_length(vec_sub(patches[0].points[0], patches[0].points[points / 2])), span, 0.01f * radius);
    }
    for (int i = 0; i < 3; i++)
        geometry_free(heap, floors[i]);
    geometry_free(heap, shape);
}

static Quat lying(float lean)
{
    return quat_mul(
        quat_from_axis_angle((Vec3){0, 1, 0}, 0.7f),
        quat_mul(quat_from_axis_angle((Vec3){0, 0, 1}, PI / 2 + lean), quat_from_axis_angle((Vec3){0, 1, 0}, 0.3f)));
}

TEST(shapes_rest_on_their_whole_face_or_side)
{
    Heap heap = heap_of_c_library();
    const Quat upright = quat_from_axis_angle((Vec3){0, 1, 0}, 0.4f);
    for (int scale = 0; scale < 2; scale++) {
        const float s = scale ? 1 : 0.01f;
        check_rests(&heap, box_create(&heap, (Vec3){0.3f * s, s, 0.4f * s}), upright, 4, s);
        check_rests(&heap, cylinder_create(&heap, s, s, s), upright, 4, 2 * s);
        check_rests(&heap, cylinder_create(&heap, s, s, 0), upright, 4, 2 * s);
        check_rests(&heap, cylinder_create(&heap, s, s, s), lying(0), 2, 2 * s);
        check_rests(&heap, cylinder_create(&heap, s, s, 0), lying(atanf(0.5f)), 2, sqrtf(5) * s);
        check_rests(&heap, capsule_create(&heap, s, s, s), lying(0), 2, 2 * s);
        check_rests(&heap, capsule_create(&heap, s, s, 0.5f * s), lying(asinf(0.25f)), 2, sqrtf(3.75f) * s);
        check_rests(&heap, sphere_create(&heap, s), upright, 1, 0);
    }
}

TEST(logs_side_by_side_touch_at_both_ends_of_their_overlap)
{
    Heap heap = heap_of_c_library();
    Geometry *logs[2] = {cylinder_create(&heap, 1, 0.25f, 0.25f), capsule_create(&heap, 1, 0.25f, 0.25f)};
    for (int i = 0; i < 4; i++) {
        PairTest test = {.a = collider_at(logs[i / 2], (Vec3){-0.299f, 0.5f, -0.399f}, QUAT_IDENTITY),
                         .b = collider_at(logs[i % 2], vec_splat(0), QUAT_IDENTITY)};
        Patch patches[MAX_PATCHES];
        assert_int_equal(collide(&test, patches), 1);
        assert_int_equal(patches[0].count, 2);
        assert_near(patches[0].normal.x, 0.6, 0.004);
        assert_near(fabsf(patches[0].points[0].y - patches[0].points[1].y), 1.5, 0.01);
    }
    geometry_free(&heap, logs[0]);
    geometry_free(&heap, logs[1]);
}

TEST(hull_with_a_creased_bottom_stands_on_all_four_corners)
{
    Heap heap = heap_of_c_library();
    Vec3 points[8];
    for (int i = 0; i < 8; i++)
        points[i] = vec_add(cube_corners[i], (Vec3){0, i == 0 ? 0.02f : 0, 0});
    Geometry *hull = NULL, *floor = plane_create(&heap);
    assert_int_equal(hull_create(&heap, (Cloud){points, 8, {1, 1, 1}}, 8, &hull), BUILD_OK);
    PairTest test = {.a = collider_at(floor, (Vec3){0, -1, 0}, QUAT_IDENTITY),
                     .b = collider_at(hull, vec_splat(0), QUAT_IDENTITY),
                     .margin = 0.04f};
    Patch patches[MAX_PATCHES];
    assert_int_equal(collide(&test, patches), 1);
    assert_int_equal(patches[0].count, 4);
    geometry_free(&heap, hull);
    geometry_free(&heap, floor);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_convex_pair_has_the_reference_depth_and_normal),
        cmocka_unit_test(shapes_at_one_place_get_a_unit_normal),
        cmocka_unit_test(shapes_rest_on_their_whole_face_or_side),
        cmocka_unit_test(logs_side_by_side_touch_at_both_ends_of_their_overlap),
        cmocka_unit_test(hull_with_a_creased_bottom_stands_on_all_four_corners),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
