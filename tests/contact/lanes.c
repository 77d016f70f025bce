// The kernels that test one pair per lane: right answers, and the same bits at every width and beside any neighbours.
#include "physics/shapes/hull.h"
#include "physics/shapes/round.h"
#include "physics/simulation/kernels.h"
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
    check_same_patch(patch, expected);
    assert_true(patch->feature_a.part == NONE && patch->feature_b.triangle == NONE);
}

static void check_every_width(const PairTest *expected_tests, const Patch *expected)
{
    static PairTest tests[PAIRS];
    static Patch patches[PAIRS];
    for (InstructionSet isa = ISA_SSE2; isa <= ISA_NEON; isa++) {
        for (uint32_t skipped = 0; skipped < 2 && kernels_for(isa); skipped++) {
            for (uint32_t i = 0; i < PAIRS; i++) {
                tests[i] = expected_tests[i];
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
        check_every_width(tests, patches);
        for (uint32_t i = 0; i < PAIRS; i++) {
            check_convex_contact(&tests[i], &patches[i], patches[i].count != 0, sizes[i], false);
            geometry_free(&heap, (Geometry *)tests[i].a.geometry);
            geometry_free(&heap, (Geometry *)tests[i].b.geometry);
        }
    }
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
        cmocka_unit_test(stacked_cubes_touch_over_their_whole_overlap),
        cmocka_unit_test(trembling_stack_keeps_its_ids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
