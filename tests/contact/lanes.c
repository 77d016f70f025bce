// The kernels that test one pair per lane: right answers, and the same bits at every width and beside any neighbours.
#include "physics/shapes/hull.h"
#include "physics/shapes/round.h"
#include "physics/simulation/kernels.h"
#include "physics/tuning.h"
#include "tests/contact/reference.h"

#define PAIRS 1203

static const Sample classes[][2] = {{SPHERE, SPHERE}, {CAPSULE, CAPSULE}, {SPHERE, CAPSULE}, {CAPSULE, SPHERE},
                                    {BOX, SPHERE},    {SPHERE, BOX},      {BOX, BOX}};

static void run_kernel(const Kernels *kernels, PairTest *tests, Patch *patches, uint32_t count)
{
    kernels->collide->collide[pair_class(tests[0].a.geometry, tests[0].b.geometry)](tests, patches, count);
}

static PairTest random_test(Heap *heap, const Sample samples[2], uint32_t index, float size, uint64_t *seed)
{
    const float ratio = index % 5 ? random_between(seed, 1, 2) : 30;
    const Geometry *a = random_geometry(heap, samples[0], size * ratio, seed);
    const Geometry *b = random_geometry(heap, samples[1], size, seed);
    const Quat base = random_rotation(seed), any = random_rotation(seed);
    const Quat slight = quat_mul(base, quat_from_axis_angle(random_direction(seed), powf(10, 2 * any.w - 3)));
    const Vec3 offset = vec_scale(random_direction(seed), index % 100 ? size * ratio : 0);
    PairTest test = {.a = collider_at(a, vec_splat(0), base),
                     .b = collider_at(b, offset,
                                      index % 4 == 0   ? base
                                      : index % 4 == 1 ? slight
                                                       : any),
                     .margin = 0.1f * size};
    if (index % 100)
        bring_together(&test, size * (index % 7 ? random_between(seed, -0.05f, 0.05f) : random_between(seed, -1, 1)));
    return test;
}

static void check_same_bits(const PairTest *test, const Patch *patch, const PairTest *expected_test,
                            const Patch *expected)
{
    assert_memory_equal(&test->clearance, &expected_test->clearance, sizeof test->clearance);
    assert_int_equal(test->cache, expected_test->cache);
    check_same_patch(patch, expected);
    assert_true(patch->feature_a.part == NONE && patch->feature_b.triangle == NONE);
}

static void check_every_width(const PairTest *given, const PairTest *expected_tests, const Patch *expected)
{
    static PairTest tests[PAIRS];
    static Patch patches[PAIRS];
    for (InstructionSet isa = ISA_SSE2; isa <= ISA_NEON; isa++) {
        for (uint32_t skipped = 0; skipped < 2 && kernels_for(isa); skipped++) {
            for (uint32_t i = 0; i < PAIRS; i++) {
                tests[i] = given[i];
                tests[i].clearance.gap = NAN;
            }
            run_kernel(kernels_for(isa), tests + skipped, patches + skipped, PAIRS - skipped);
            for (uint32_t i = skipped; i < PAIRS; i++)
                check_same_bits(&tests[i], &patches[i], &expected_tests[i], &expected[i]);
        }
    }
}

TEST(kernels_match_the_reference_with_the_same_bits_at_every_width)
{
    static PairTest tests[PAIRS];
    static Patch patches[PAIRS];
    static float sizes[PAIRS];
    Heap heap = heap_of_c_library();
    for (uint32_t c = 0; c < sizeof classes / sizeof *classes; c++) {
        uint64_t seed = c;
        for (uint32_t i = 0; i < PAIRS; i++) {
            sizes[i] = powf(10, random_between(&seed, -2, 2));
            tests[i] = random_test(&heap, classes[c], i, sizes[i], &seed);
        }
        run_kernel(kernels_for(ISA_SCALAR), tests, patches, PAIRS);
        check_every_width(tests, tests, patches);
        for (uint32_t i = 0; i < PAIRS; i++) {
            check_convex_contact(&tests[i], &patches[i], patches[i].count != 0, sizes[i], false);
            geometry_free(&heap, (Geometry *)tests[i].a.geometry);
            geometry_free(&heap, (Geometry *)tests[i].b.geometry);
        }
    }
}

// Any two of four samples that make a pair of that class.
static PairTest random_of_class(Heap *heap, PairClass wanted, const Sample choices[4], uint32_t index, float size,
                                uint64_t *seed)
{
    for (uint32_t kinds = index / 4;; kinds += 5) {
        const Sample samples[2] = {choices[kinds % 4], choices[kinds / 4 % 4]};
        const PairTest test = random_test(heap, samples, index + (index % 5 == 0 && kinds != index / 4), size, seed);
        if (pair_class(test.a.geometry, test.b.geometry) == wanted)
            return test;
        geometry_free(heap, (Geometry *)test.a.geometry);
        geometry_free(heap, (Geometry *)test.b.geometry);
    }
}

static void check_kernel_with_cache(PairClass test_class, const Sample choices[4])
{
    static PairTest tests[PAIRS], given[PAIRS];
    static Patch patches[PAIRS];
    static float sizes[PAIRS];
    Heap heap = heap_of_c_library();
    uint64_t seed = 11;
    for (uint32_t i = 0; i < PAIRS; i++) {
        sizes[i] = powf(10, random_between(&seed, -2, 2));
        tests[i] = random_of_class(&heap, test_class, choices, i, sizes[i], &seed);
    }
    // With no cache, then twice with that of a nearby pose, and last with nonsense.
    for (int round = 0; round < 4; round++) {
        memcpy(given, tests, sizeof tests);
        run_kernel(kernels_for(ISA_SCALAR), tests, patches, PAIRS);
        check_every_width(given, tests, patches);
        for (uint32_t i = 0; i < PAIRS; i++) {
            check_convex_contact(&tests[i], &patches[i], patches[i].count != 0, sizes[i], true);
            const Quat nudge = quat_from_axis_angle(random_direction(&seed), 0.03f);
            tests[i].b.pose.rotation = quat_normalize(quat_mul(nudge, tests[i].b.pose.rotation));
            tests[i].cache = round == 2 ? (i + 1) * 0x9E3779B1U : tests[i].cache;
        }
    }
    for (uint32_t i = 0; i < PAIRS; i++) {
        geometry_free(&heap, (Geometry *)tests[i].a.geometry);
        geometry_free(&heap, (Geometry *)tests[i].b.geometry);
    }
}

TEST(polytopes_match_the_reference_from_any_cache_at_every_width)
{
    check_kernel_with_cache(PAIR_POLYTOPES, (Sample[]){SPHERE, CAPSULE, BOX, ROCK});
}

TEST(cylinders_match_the_reference_from_any_cache_at_every_width)
{
    check_kernel_with_cache(PAIR_CYLINDERS, (Sample[]){SPHERE, CAPSULE, CYLINDER, CONE});
}

// m: the patch's least separation after B has tilted about its origin.
static float lowest_after_tilt(const Patch *patch, Vec3 tilt)
{
    float lowest = HUGE_FLOAT;
    for (uint32_t i = 0; i < patch->count; i++)
        lowest = min_float(lowest, patch->separations[i] + vec_dot(patch->normal, vec_cross(tilt, patch->points[i])));
    return lowest;
}

// A patch is kept while its bodies tilt by RECYCLE_ANGLE, so it must have the points that come to touch meanwhile.
TEST(rock_on_a_slab_has_the_points_that_a_slight_tilt_brings_down)
{
    Heap heap = heap_of_c_library();
    uint64_t seed = 12;
    uint32_t with_count[5] = {0};
    Geometry *slab = box_create(&heap, (Vec3){3, 1, 3});
    for (uint32_t i = 0; i < 600; i++) {
        Geometry *rock = random_geometry(&heap, i % 4 ? ROCK : CAPSULE, 1, &seed);
        Vec3 down = {1, 0, 0};
        if (i % 4) { // a face, an edge or any vertex leads
            const Hull *hull = as_hull(rock);
            const HullEdge edge = hull_edges(hull)[i % hull->edge_count];
            down = vec_add_scaled(hull_faces(hull)[edge.left].normal, hull_faces(hull)[edge.right].normal,
                                  (float)(i % 4 != 1));
        }
        down = vec_add_scaled(down, random_direction(&seed), i % 4 == 3 ? 1 : 0.004f);
        down = vec_normalize_or(down, (Vec3){1, 0, 0});
        const Quat rotation = quat_normalize((Quat){vec_cross(down, (Vec3){0, -1, 0}), 1 - down.y});
        PairTest test = {.a = collider_at(slab, (Vec3){0.3f, -4, -0.2f}, QUAT_IDENTITY),
                         .b = collider_at(rock, vec_splat(0), rotation),
                         .margin = 0.02f};
        test.a.pose.position.y += (float)reference_gap_along(&test.a, &test.b, (Vec3){0, 1, 0}) + 0.001f;
        if (pair_class(slab, rock) == PAIR_POLYTOPES) {
            Patch patch;
            run_kernel(kernels_fastest(), &test, &patch, 1);
            assert_near(patch.normal.y, 1, 1e-6);
            with_count[patch.count]++;
            const Vec3 axis = random_direction(&seed);
            test.b.pose.rotation = quat_mul(quat_from_axis_angle(axis, RECYCLE_ANGLE), rotation);
            assert_near(lowest_after_tilt(&patch, vec_scale(axis, RECYCLE_ANGLE)),
                        reference_gap_along(&test.a, &test.b, patch.normal), 3e-4);
        }
        geometry_free(&heap, rock);
    }
    assert_true(!with_count[0] && with_count[1] > 50 && with_count[2] > 50 && with_count[3] > 50);
    geometry_free(&heap, slab);
}

static float patch_area(const Patch *patch)
{
    Vec3 twice = {0, 0, 0};
    for (uint32_t i = 0; i < patch->count; i++)
        twice = vec_add(twice, vec_cross(patch->points[i], patch->points[(i + 1) % patch->count]));
    return 0.5f * fabsf(vec_dot(twice, patch->normal));
}

// A 1 m cube that has sunk 1 mm into another.
static Patch stacked_cubes(float x, float z, Quat rotation)
{
    Heap heap = heap_of_c_library();
    Geometry *cube = box_create(&heap, vec_splat(0.5f));
    PairTest test = {.a = collider_at(cube, (Vec3){-x, -0.999f, -z}, QUAT_IDENTITY),
                     .b = collider_at(cube, vec_splat(0), rotation),
                     .margin = 0.02f};
    Patch patch;
    run_kernel(kernels_fastest(), &test, &patch, 1);
    geometry_free(&heap, cube);
    return patch;
}

static void check_stack(float x, float z, float turn, float least_area, float most_area)
{
    const Patch patch = stacked_cubes(x, z, quat_from_axis_angle((Vec3){0, 1, 0}, turn));
    assert_int_equal(patch.count, 4);
    assert_near(patch.normal.y, 1, 0);
    assert_between(patch_area(&patch), least_area - 0.003f, most_area + 0.003f);
    for (uint32_t i = 0; i < 4; i++)
        assert_near(patch.separations[i], -0.001, 1e-6);
}

TEST(stacked_cubes_touch_over_their_whole_overlap)
{
    check_stack(0, 0, 0, 1, 1);
    check_stack(0.5f, 0, 0, 0.5f, 0.5f);
    check_stack(0.55f, -0.55f, 0, 0.2025f, 0.2025f);
    check_stack(0, 0, 0.01f, 0.98f, 1);
    check_stack(0, 0, PI / 4, 0.585f, 0.586f); // the largest square in the regular octagon
    const Patch beside = stacked_cubes(1, 0, QUAT_IDENTITY);
    assert_below(patch_area(&beside), 0.002);
}

TEST(trembling_stack_keeps_its_ids)
{
    uint64_t seed = 3;
    for (int i = 0; i < 200; i++) {
        const float x = i % 2 ? 0.5f : 0;
        const Patch still = stacked_cubes(x, 0, QUAT_IDENTITY);
        const Vec3 shift = random_vector(&seed, -3e-4f, 3e-4f);
        const Patch shaken = stacked_cubes(x + shift.x, shift.z, quat_from_axis_angle(random_direction(&seed), 3e-4f));
        assert_int_equal(shaken.count, 4);
        assert_memory_equal(shaken.ids, still.ids, sizeof still.ids);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_match_the_reference_with_the_same_bits_at_every_width),
        cmocka_unit_test(polytopes_match_the_reference_from_any_cache_at_every_width),
        cmocka_unit_test(cylinders_match_the_reference_from_any_cache_at_every_width),
        cmocka_unit_test(rock_on_a_slab_has_the_points_that_a_slight_tilt_brings_down),
        cmocka_unit_test(stacked_cubes_touch_over_their_whole_overlap),
        cmocka_unit_test(trembling_stack_keeps_its_ids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
