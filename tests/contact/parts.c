// Compounds against compounds and convex shapes, against GJK on every pair of parts in turn.
#include "physics/collision/contact/gjk.h"
#include "physics/collision/part_lists.h"
#include "physics/shapes/compound.h"
#include "physics/shapes/hull.h"
#include "physics/simulation/kernels.h"
#include "tests/contact/reference.h"

#define MOST_PARTS 40
#define KINDS 6

// Every other one has its parts aligned with its own axes.
static Geometry *random_compound(Heap *heap, Geometry *const kinds[KINDS], uint32_t count, uint64_t *seed)
{
    Part parts[MOST_PARTS];
    const bool aligned = random_bits(seed) % 2;
    for (uint32_t i = 0; i < count; i++) {
        const Vec3 position = vec_scale(random_vector(seed, -1, 1), cbrtf((float)count));
        const Quat rotation = random_rotation(seed);
        parts[i] = (Part){.geometry = kinds[random_bits(seed) % KINDS],
                          .pose = {position, aligned ? QUAT_IDENTITY : rotation}};
    }
    return compound_create(heap, parts, count);
}

static uint32_t count_pieces(const Collider *collider)
{
    return geometry_has_parts(collider->geometry) ? as_compound(collider->geometry)->part_count : 1;
}

static Convex piece_of(const Collider *collider, uint32_t index)
{
    if (!geometry_has_parts(collider->geometry))
        return convex_of(collider->geometry, collider->pose);
    const Part *part = &compound_parts(as_compound(collider->geometry))[index];
    return convex_of(part->geometry, transform_mul(collider->pose, part->pose));
}

static Separation nearest_parts(const PairTest *test)
{
    Separation best = {.gap = HUGE_FLOAT};
    for (uint32_t i = 0; i < count_pieces(&test->a); i++) {
        for (uint32_t k = 0; k < count_pieces(&test->b); k++) {
            const Convex a = piece_of(&test->a, i), b = piece_of(&test->b, k);
            const Separation found = convex_separation(&a, &b, vec_splat(0), max_float(best.gap, 0));
            best = found.gap < best.gap ? found : best;
        }
    }
    return best;
}

static void check_approach(PairTest *test, uint64_t *seed)
{
    const Separation far = nearest_parts(test);
    const float gap = random_between(seed, 0.06f, 1), depth = random_between(seed, 0.002f, 0.01f);
    Patch patches[MAX_PATCHES], wide[MAX_PATCHES];
    test->a.pose.position = vec_add_scaled(test->a.pose.position, far.normal, far.gap - gap);
    const uint32_t too_far = collide(test, patches);
    assert_above(least_separation(patches, too_far), gap - 0.003f);
    assert_below(test->clearance.gap, gap + 1e-4f);

    // No pair has come nearer by more than the move.
    test->a.pose.position = vec_add_scaled(test->a.pose.position, far.normal, gap + depth);
    const uint32_t count = collide(test, patches);
    assert_between(least_separation(patches, count), -depth - 0.004f, nearest_parts(test).gap + 0.004f);
    test->kernels = kernels_fastest()->collide;
    assert_int_equal(collide(test, wide), count);
    for (uint32_t i = 0; i < count; i++)
        check_same_patch(&wide[i], &patches[i]);
}

TEST(compounds_touch_where_their_nearest_parts_do)
{
    Heap heap = heap_of_c_library();
    for (uint32_t round = 0; round < 1500; round++) {
        uint64_t seed = round;
        static const Sample samples[KINDS] = {BOX, BOX, SPHERE, CAPSULE, ROCK, CYLINDER};
        static const uint32_t counts[] = {2, 5, 16, 17, MOST_PARTS};
        Geometry *kinds[KINDS];
        for (int i = 0; i < KINDS; i++)
            kinds[i] = random_geometry(&heap, samples[i], 0.6f, &seed);
        Geometry *a = random_compound(&heap, kinds, counts[round % 5], &seed),
                 *b = random_compound(&heap, kinds, counts[round / 5 % 5], &seed);
        const Quat base = random_rotation(&seed), turn = random_rotation(&seed);
        PairTest test = {
            .a = collider_at(round % 11 ? a : kinds[round % KINDS], vec_scale(random_direction(&seed), 15), base),
            .b = collider_at(round % 11 == 1 ? kinds[round % KINDS] : b, vec_splat(0), round % 4 ? turn : base),
            .margin = 0.05f};
        check_approach(&test, &seed);
        geometry_free(&heap, a);
        geometry_free(&heap, b);
        for (int i = 0; i < KINDS; i++)
            geometry_free(&heap, kinds[i]);
    }
}

// Returns how many of the tests had a list.
static uint32_t check_lists(const PairTest *tests, uint32_t count)
{
    uint32_t with_lists = 0;
    for (uint32_t first = 0, listed; first < count; first += listed) {
        PartLists lists;
        listed = list_part_pairs(kernels_fastest()->collide, tests + first, count - first, &lists);
        for (uint32_t i = 0; i < listed; i++) {
            PairTest alone = tests[first + i], together = alone;
            Patch expected[MAX_PATCHES], patches[MAX_PATCHES];
            const uint32_t found = collide(&alone, expected);
            assert_int_equal(collide_listed(&together, &lists.of_test[i], patches), found);
            assert_true(together.clearance.gap == alone.clearance.gap);
            for (uint32_t k = 0; k < found; k++)
                check_same_patch(&patches[k], &expected[k]);
            with_lists += lists.of_test[i].pairs != NULL;
        }
    }
    return with_lists;
}

// The compounds lie in each other, so that some lists overflow.
TEST(parts_that_are_listed_ahead_give_the_same_patches)
{
    enum { SHAPES = 6, TESTS = 600 };
    Heap heap = heap_of_c_library();
    uint64_t seed = 3;
    static const Sample samples[KINDS] = {BOX, BOX, BOX, SPHERE, CAPSULE, ROCK};
    static const uint32_t counts[SHAPES] = {2, 3, 5, 16, 16, 17};
    Geometry *kinds[KINDS], *shapes[SHAPES];
    for (int i = 0; i < KINDS; i++)
        kinds[i] = random_geometry(&heap, samples[i], 0.9f, &seed);
    for (int i = 0; i < SHAPES; i++)
        shapes[i] = random_compound(&heap, kinds, counts[i], &seed);
    static PairTest tests[TESTS];
    for (int i = 0; i < TESTS; i++) {
        const Vec3 place = random_vector(&seed, -2, 2);
        const Geometry *a = i % 7 ? shapes[i % SHAPES] : kinds[i % KINDS];
        tests[i].a = collider_at(a, place, random_rotation(&seed));
        tests[i].b = collider_at(shapes[i / SHAPES % SHAPES], vec_splat(0), random_rotation(&seed));
        tests[i].margin = 0.05f;
    }
    assert_in_range(check_lists(tests, TESTS), TESTS / 3, TESTS - 1);
    for (int i = 0; i < SHAPES; i++)
        geometry_free(&heap, shapes[i]);
    for (int i = 0; i < KINDS; i++)
        geometry_free(&heap, kinds[i]);
}

// A beam of ten blocks hangs 0.2 m over a slab, and turns about its near end.
TEST(only_the_parts_that_a_turn_brings_near_are_tested)
{
    Heap heap = heap_of_c_library();
    Geometry *block = box_create(&heap, vec_splat(0.5f)), *slab = box_create(&heap, (Vec3){20, 1, 20});
    Part parts[10];
    for (int i = 0; i < 10; i++)
        parts[i] = (Part){.geometry = block, .pose = {{(float)i, 0, 0}, QUAT_IDENTITY}};
    Geometry *beam = compound_create(&heap, parts, 10);
    for (int way = -1; way <= 1; way += 2) {
        PairTest test = {.a = collider_at(slab, (Vec3){0, -1.7f, 0}, QUAT_IDENTITY),
                         .b = collider_at(beam, vec_splat(0), QUAT_IDENTITY),
                         .margin = 0.32f,
                         .motion = {.turn = {0, 0, 0.03f * (float)way}, .lead = 0.3f}};
        Patch patches[MAX_PATCHES];
        assert_int_equal(collide(&test, patches), way < 0);
        assert_int_equal(test.pieces_tested, way < 0 ? 4 : 0); // from 6 m out, 0.03 rad and the margin make 0.2 m
    }
    geometry_free(&heap, beam);
    geometry_free(&heap, block);
    geometry_free(&heap, slab);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compounds_touch_where_their_nearest_parts_do),
        cmocka_unit_test(parts_that_are_listed_ahead_give_the_same_patches),
        cmocka_unit_test(only_the_parts_that_a_turn_brings_near_are_tested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
