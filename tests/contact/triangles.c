// The wide path for a convex shape on a mesh or a height field, against GJK on every triangle in turn.
#include "physics/collision/contact/gjk.h"
#include "physics/shapes/height_field.h"
#include "physics/shapes/hull.h"
#include "physics/shapes/mesh.h"
#include "physics/simulation/kernels.h"
#include "tests/contact/reference.h"

#include <stdlib.h>

#define CELLS 14
#define ROW (CELLS + 1)

// Cells of `cell` m from the origin along X and Z, with these heights in cells.
static Geometry *surface_of(Heap *heap, const float *heights, uint32_t cells, Vec3 cell, bool as_field)
{
    const uint32_t row = cells + 1, steps[6] = {0, row, row + 1, 0, row + 1, 1};
    if (as_field)
        return height_field_create(heap, &(HeightFieldSource){heights, NULL, NULL, row, row, 0, cell});
    Vec3 *vertices = malloc(sizeof *vertices * row * row);
    uint32_t *indices = malloc(sizeof *indices * 6 * cells * cells);
    for (uint32_t k = 0; k < row; k++)
        for (uint32_t i = 0; i < row; i++)
            vertices[k * row + i] = (Vec3){(float)i, heights[k * row + i], (float)k};
    for (uint32_t i = 0; i < 6 * cells * cells; i++)
        indices[i] = i / 6 / cells * row + i / 6 % cells + steps[i % 6];
    Geometry *mesh = NULL;
    const MeshSource source = {vertices, indices, NULL, NULL, row * row, 2 * cells * cells, 0, cell, false};
    assert_int_equal(mesh_create(heap, &source, &mesh), BUILD_OK);
    free(vertices);
    free(indices);
    return mesh;
}

// Waves, with from no roughness up to slopes of 60 degrees. Some have long, thin cells.
static Geometry *random_surface(Heap *heap, float size, uint32_t round, uint64_t *seed)
{
    const float roughness = round % 3 ? powf(10, random_between(seed, -2, -0.1f)) : 0;
    const Vec3 wave = random_vector(seed, -0.5f, 0.5f);
    float heights[ROW * ROW];
    for (uint32_t k = 0; k < ROW; k++)
        for (uint32_t i = 0; i < ROW; i++)
            heights[k * ROW + i] = 2 * wave.y * sinf(wave.x * (float)i + 1) * cosf(wave.z * (float)k) +
                                   random_between(seed, -roughness, roughness);
    const float cell = size * powf(10, random_between(seed, -0.6f, 0.5f));
    return surface_of(heap, heights, CELLS, (Vec3){round % 5 ? cell : 20 * cell, cell, cell}, round % 2);
}

typedef struct Nearest {
    const Collider *surface;
    Convex convex;
    Separation best;
} Nearest;

static bool measure_triangle(void *context, const Triangle *triangle)
{
    Nearest *nearest = context;
    Convex placed = {.kind = CONVEX_TRIANGLE,
                     .normal = quat_rotate(nearest->surface->pose.rotation, triangle_normal(triangle))};
    for (int i = 0; i < 3; i++)
        placed.corners[i] = transform_point(nearest->surface->pose, triangle->corners[i]);
    const Separation found = convex_separation(&placed, &nearest->convex, placed.normal, nearest->best.gap);
    nearest->best = found.gap < nearest->best.gap ? found : nearest->best;
    return true;
}

static Separation nearest_triangle(const Collider *surface, Convex convex)
{
    Nearest nearest = {surface, convex, {.gap = HUGE_FLOAT}};
    triangles_visit(surface->geometry, surface->geometry->core, measure_triangle, &nearest);
    return nearest.best;
}

static Separation nearest_to_shape(const PairTest *test)
{
    return nearest_triangle(&test->a, convex_of(test->b.geometry, test->b.pose));
}

// Brings the surface up to the shape, at the origin, until they are `gap` apart. It may come by its rim.
static Separation raise_surface(PairTest *test, float gap, uint64_t *seed)
{
    const Bounds bounds = test->a.geometry->core;
    Vec3 under = vec_mul(random_vector(seed, -0.05f, 1.05f), bounds.upper);
    under.y = bounds.upper.y + 1.2f * test->b.geometry->outer_radius + 2 * gap;
    test->a.pose.position = quat_rotate(test->a.pose.rotation, vec_negate(under));
    const Separation far = nearest_to_shape(test);
    test->a.pose.position = vec_add_scaled(test->a.pose.position, far.normal, far.gap - gap);
    return nearest_to_shape(test);
}

static void check_every_width(const PairTest *test, const Patch *expected, uint32_t count)
{
    for (InstructionSet isa = ISA_SSE2; isa <= ISA_NEON; isa++) {
        if (!kernels_for(isa))
            continue;
        PairTest again = *test;
        Patch patches[MAX_PATCHES];
        again.kernels = kernels_for(isa)->collide;
        assert_int_equal(collide(&again, patches), count);
        assert_near(again.clearance.gap, test->clearance.gap, 0);
        for (uint32_t i = 0; i < count; i++)
            check_same_patch(&patches[i], &expected[i]);
    }
}

// Each point is on the shape, and stands its separation above the surface.
static void check_points(const PairTest *test, const Patch *patch, float size)
{
    const bool is_round = test->b.geometry->form != CONVEX_HULL;
    for (uint32_t i = 0; i < patch->count; i++) {
        assert_between(reference_height(&test->b, patch->points[i]), is_round ? -size : -0.01f * size, 0.01f * size);
        const Vec3 ground = vec_add_scaled(patch->points[i], patch->normal, -patch->separations[i]);
        assert_below(nearest_triangle(&test->a, convex_of_ball(ground, 0)).gap,
                     0.01f * size + 0.1f * fabsf(patch->separations[i]));
    }
}

// Returns whether it has found no contact where there is one.
static bool check_approach(PairTest *test, float size, uint64_t *seed)
{
    const float tolerance = 0.004f * size;
    const Separation nearest = raise_surface(test, size * random_between(seed, 0.005f, 0.12f), seed);
    Patch patches[MAX_PATCHES];
    uint32_t count = collide(test, patches);
    check_every_width(test, patches, count);
    assert_below(test->clearance.gap, nearest.gap + tolerance);
    assert_above(least_separation(patches, count), nearest.gap - tolerance);
    for (uint32_t i = 0; i < count; i++)
        check_points(test, &patches[i], size);
    const bool is_missed =
        nearest.gap < test->margin - tolerance && least_separation(patches, count) > nearest.gap + tolerance;

    // Nothing has come nearer by more than the move, and the nearest has come nearer by just that.
    const float depth = size * random_between(seed, 0.001f, 0.02f);
    test->a.pose.position = vec_add_scaled(test->a.pose.position, nearest.normal, nearest.gap + depth);
    count = collide(test, patches);
    check_every_width(test, patches, count);
    assert_between(least_separation(patches, count), -2 * depth - tolerance, nearest_to_shape(test).gap + tolerance);
    return is_missed;
}

TEST(shapes_touch_rough_and_smooth_ground_where_the_nearest_triangle_is)
{
    Heap heap = heap_of_c_library();
    uint32_t missed = 0;
    for (uint32_t round = 0; round < 2400; round++) {
        uint64_t seed = round;
        const float size = powf(10, random_between(&seed, -2, 2));
        Geometry *surface = random_surface(&heap, size, round / SAMPLE_COUNT, &seed);
        Geometry *shape = random_geometry(&heap, round % SAMPLE_COUNT, size, &seed);
        const Quat frame = random_rotation(&seed), turn = random_rotation(&seed);
        PairTest test = {.a = collider_at(surface, vec_splat(0), frame),
                         .b = collider_at(shape, vec_splat(0), round % 7 ? turn : frame),
                         .margin = 0.1f * size};
        // Separating axes do not measure how far a hull's corner or edge is from the surface's corner, until they
        // touch.
        if (check_approach(&test, size, &seed)) {
            assert_int_equal(shape->form, CONVEX_HULL);
            missed++;
        }
        geometry_free(&heap, shape);
        geometry_free(&heap, surface);
    }
    assert_below(missed, 240);
}

// Two planes that meet along X, each at `angle` from level, and how far the shape is from them.
typedef struct Gutter {
    float angle, gaps[2], levels[2];
    Vec3 normals[2];
} Gutter;

// Cells are from a third of the shape's radius to thirty times it, and the open edges are out of its reach.
static Geometry *fit_gutter(Heap *heap, PairTest *test, Gutter *gutter, uint64_t *seed)
{
    const float radius = test->b.geometry->outer_radius, sine = sinf(gutter->angle), cosine = cosf(gutter->angle);
    for (int side = 0; side < 2; side++) {
        gutter->normals[side] = (Vec3){0, cosine, side ? -sine : sine};
        const Vec3 down = quat_unrotate(test->b.pose.rotation, vec_negate(gutter->normals[side]));
        gutter->levels[side] =
            -geometry_feature_extent(test->b.geometry, (Feature){NONE, NONE}, down) - gutter->gaps[side];
    }
    const float cell = radius * powf(10, random_between(seed, -0.4f, 1.5f));
    const uint32_t half = (uint32_t)(5 * radius / cell) + 1, row = 2 * half + 1;
    float heights[27 * 27];
    for (uint32_t k = 0; k < row; k++)
        for (uint32_t i = 0; i < row; i++)
            heights[k * row + i] = fabsf((float)k - (float)half) * sine / cosine;
    Geometry *surface = surface_of(heap, heights, 2 * half, vec_splat(cell), random_bits(seed) & 1);
    Vec3 middle = random_vector(seed, -radius, radius);
    middle.y = (gutter->levels[0] + gutter->levels[1]) / (2 * cosine);
    middle.z = sine > 0 ? (gutter->levels[0] - gutter->levels[1]) / (2 * sine) : middle.z;
    test->a = collider_at(surface, vec_sub(middle, (Vec3){(float)half * cell, 0, (float)half * cell}), QUAT_IDENTITY);
    return surface;
}

// Each patch belongs to one side, and tells the truth about it. Gives the least separation from each.
static void check_sides(const Gutter *gutter, const Patch *patches, uint32_t count, float tolerance, float least[2])
{
    least[0] = least[1] = HUGE_FLOAT;
    for (const Patch *patch = patches; patch < patches + count; patch++) {
        const int side = gutter->angle > 0 && patch->normal.z < 0;
        assert_above(vec_dot(patch->normal, gutter->normals[side]), 0.9999);
        for (uint32_t i = 0; i < patch->count; i++) {
            assert_near(patch->separations[i], vec_dot(patch->points[i], gutter->normals[side]) - gutter->levels[side],
                        tolerance);
            least[side] = fminf(patch->separations[i], least[side]);
        }
    }
}

// Every fourth is a flat floor. Every third is deep enough for the full search, which need not find the deepest point.
TEST(floors_and_gutters_are_touched_as_their_planes_are)
{
    Heap heap = heap_of_c_library();
    for (uint32_t round = 0; round < 12000; round++) {
        uint64_t seed = round;
        Geometry *shape = random_geometry(&heap, round % SAMPLE_COUNT, 1, &seed);
        Gutter gutter = {.angle = random_bits(&seed) % 4 ? random_between(&seed, 0.35f, 1.2f) : 0};
        const Quat flush = quat_from_axis_angle((Vec3){1, 0, 0}, gutter.angle + PI / 2 * (float)(round / 8 % 4));
        const Quat any = random_rotation(&seed);
        PairTest test = {.b = collider_at(shape, vec_splat(0), random_bits(&seed) & 1 ? flush : any)};
        const Convex convex = convex_of(shape, test.b.pose);
        const float size = convex_size(&convex), tolerance = 0.005f * size, deepest = round % 3 ? 0.04f : 0.15f;
        test.margin = 0.04f * size;
        gutter.gaps[0] = size * random_between(&seed, -deepest, 0.02f);
        gutter.gaps[1] = gutter.angle > 0 ? size * random_between(&seed, -deepest, 0.02f) : gutter.gaps[0];
        Geometry *surface = fit_gutter(&heap, &test, &gutter, &seed);
        Patch patches[MAX_PATCHES];
        const uint32_t count = collide(&test, patches);
        check_every_width(&test, patches, count);
        float least[2];
        check_sides(&gutter, patches, count, tolerance, least);
        for (int side = 0; side < 1 + (gutter.angle > 0) && round % 3; side++)
            if (gutter.gaps[side] < 0)
                assert_near(least[side], gutter.gaps[side], tolerance);
        if (fminf(gutter.gaps[0], gutter.gaps[1]) < -tolerance)
            assert_below(least_separation(patches, count), 0);
        geometry_free(&heap, shape);
        geometry_free(&heap, surface);
    }
}

// Upright or lying along it, a shape is level with whole edges of the rim, which reach far beyond it.
TEST(shapes_that_overhang_a_level_rim_are_touched_only_where_they_are)
{
    Heap heap = heap_of_c_library();
    static const float level[3 * 3];
    for (uint32_t round = 0; round < 1600; round++) {
        uint64_t seed = round;
        Geometry *shape = random_geometry(&heap, round % SAMPLE_COUNT, 1, &seed);
        const float cell = random_between(&seed, 2, 10), depth = random_between(&seed, -0.01f, 0.01f);
        Geometry *sheet = surface_of(&heap, level, 2, vec_splat(cell), round / 16 % 2);
        const Quat turn = quat_from_axis_angle((Vec3){1, 0, 0}, round / 8 % 2 ? PI / 2 : 0);
        const float reach =
            geometry_feature_extent(shape, (Feature){NONE, NONE}, quat_unrotate(turn, (Vec3){0, -1, 0}));
        const Vec3 shift = random_vector(&seed, -0.5f, 0.5f);
        PairTest test = {.a = collider_at(sheet, (Vec3){shift.x, depth - reach, shift.z - cell}, QUAT_IDENTITY),
                         .b = collider_at(shape, vec_splat(0), turn),
                         .margin = 0.04f};
        Patch patches[MAX_PATCHES];
        const uint32_t count = collide(&test, patches);
        for (uint32_t i = 0; i < count; i++)
            check_points(&test, &patches[i], 1.5f);
        geometry_free(&heap, shape);
        geometry_free(&heap, sheet);
    }
}

// A margin that is there for a motion is spent only where that motion leads.
TEST(margin_for_a_move_reaches_ahead_and_not_behind)
{
    Heap heap = heap_of_c_library();
    static const float level[ROW * ROW];
    Geometry *floor = surface_of(&heap, level, CELLS, vec_splat(1), false),
             *pole = box_create(&heap, (Vec3){3, 0.1f, 0.1f});
    const PairMotion motions[] = {{{0, -0.3f, 0}, {0, 0, 0}, 0.5f},
                                  {{0, 0, 0}, {0, 0, 0.1f}, 0.5f},
                                  {{0, 0.3f, 0}, {0, 0, 0}, 0.5f},
                                  {{0.3f, 0, 0}, {0.1f, 0, 0}, 0.5f}};
    for (uint32_t i = 0; i < 4; i++) {
        PairTest test = {.a = collider_at(floor, (Vec3){-7, -0.35f, -7}, QUAT_IDENTITY),
                         .b = collider_at(pole, vec_splat(0), QUAT_IDENTITY),
                         .margin = 0.52f,
                         .motion = motions[i]};
        Patch patches[MAX_PATCHES];
        assert_int_equal(collide(&test, patches), i < 2);
        assert_below(test.clearance.gap, 0.25001);
    }
    geometry_free(&heap, floor);
    geometry_free(&heap, pole);
}

// A 4 m slab on level ground with one bump under it, wherever that is. Returns how many triangles were tested.
static uint32_t check_bump_is_felt(uint32_t cells, bool as_field, uint64_t *seed)
{
    Heap heap = heap_of_c_library();
    const float cell = 10 / (float)cells;
    const Vec3 place = random_vector(seed, 0.32f * (float)cells + 1, 0.68f * (float)cells);
    const uint32_t i = (uint32_t)place.x, k = (uint32_t)place.z;
    float *heights = calloc((size_t)(cells + 1) * (cells + 1), sizeof *heights);
    heights[k * (cells + 1) + i] = 0.01f;
    Geometry *ground = surface_of(&heap, heights, cells, (Vec3){cell, 1, cell}, as_field),
             *slab = box_create(&heap, (Vec3){2, 0.5f, 2});
    PairTest test = {.a = collider_at(ground, (Vec3){-5, -0.505f, -5}, QUAT_IDENTITY),
                     .b = collider_at(slab, vec_splat(0), QUAT_IDENTITY),
                     .margin = 0.02f,
                     .kernels = kernels_fastest()->collide};
    Patch patches[MAX_PATCHES];
    assert_int_equal(collide(&test, patches), 1);
    assert_near(patches[0].normal.y, 1, 1e-6);
    assert_near(least_separation(patches, 1), -0.005, 1e-5);
    assert_int_equal(patches[0].count, 4);
    free(heights);
    geometry_free(&heap, ground);
    geometry_free(&heap, slab);
    return test.triangles_tested;
}

TEST(cells_ten_times_finer_drop_no_triangle_and_test_no_more_than_those_near)
{
    uint64_t seed = 3;
    for (int round = 0; round < 8; round++) {
        assert_between(check_bump_is_felt(25, round % 2, &seed), 200, 450); // 200 lie under the slab
        assert_between(check_bump_is_felt(250, round % 2, &seed), 20000, 23000);
    }
}

// The tip is far behind the sheet's plane, but it has gone round the rim and not through.
TEST(plank_that_reaches_under_a_sheet_does_not_touch_it)
{
    Heap heap = heap_of_c_library();
    static const float level[ROW * ROW];
    Geometry *sheet = surface_of(&heap, level, CELLS, vec_splat(0.5f), false),
             *plank = box_create(&heap, (Vec3){2, 0.05f, 0.3f});
    for (int degrees = 10; degrees < 80; degrees += 5) {
        const float angle = (float)degrees * PI / 180, along = 0.5f, above = 0.08f;
        const Vec3 rim = {along * cosf(angle) + above * sinf(angle), above * cosf(angle) - along * sinf(angle), -3.4f};
        PairTest test = {.a = collider_at(sheet, rim, QUAT_IDENTITY),
                         .margin = 0.1f,
                         .b = collider_at(plank, vec_splat(0), quat_from_axis_angle((Vec3){0, 0, 1}, -angle))};
        Patch patches[MAX_PATCHES];
        const uint32_t count = collide(&test, patches);
        assert_near(least_separation(patches, count), 0.03, 1e-3);
    }
    geometry_free(&heap, sheet);
    geometry_free(&heap, plank);
}

// A leaning needle's tip stands under a triangle that the needle does not pass through.
TEST(shapes_that_have_sunk_deep_are_pushed_up)
{
    Heap heap = heap_of_c_library();
    static const float level[41 * 41];
    Geometry *floor = surface_of(&heap, level, 40, vec_splat(0.1f), false);
    uint64_t seed = 9;
    for (uint32_t round = 0; round < 400; round++) {
        Geometry *shape = round % 3 ? random_geometry(&heap, round % SAMPLE_COUNT, 0.7f, &seed)
                                    : box_create(&heap, (Vec3){0.02f, 1, 0.02f});
        const Quat turn = random_rotation(&seed);
        const float reach =
            geometry_feature_extent(shape, (Feature){NONE, NONE}, quat_unrotate(turn, (Vec3){0, -1, 0}));
        const float depth = (reach + quat_rotate(turn, shape->unit_mass.center).y) * random_between(&seed, 0.1f, 0.8f);
        PairTest test = {.a = collider_at(floor, (Vec3){-2.03f, depth - reach, -1.98f}, QUAT_IDENTITY),
                         .b = collider_at(shape, vec_splat(0), turn),
                         .margin = 0.01f};
        Patch patches[MAX_PATCHES];
        assert_int_equal(collide(&test, patches), 1);
        assert_near(patches[0].normal.y, 1, 1e-6);
        assert_between(least_separation(patches, 1), -depth - 1e-3f, -1e-3f);
        geometry_free(&heap, shape);
    }
    geometry_free(&heap, floor);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_touch_rough_and_smooth_ground_where_the_nearest_triangle_is),
        cmocka_unit_test(floors_and_gutters_are_touched_as_their_planes_are),
        cmocka_unit_test(shapes_that_overhang_a_level_rim_are_touched_only_where_they_are),
        cmocka_unit_test(margin_for_a_move_reaches_ahead_and_not_behind),
        cmocka_unit_test(cells_ten_times_finer_drop_no_triangle_and_test_no_more_than_those_near),
        cmocka_unit_test(plank_that_reaches_under_a_sheet_does_not_touch_it),
        cmocka_unit_test(shapes_that_have_sunk_deep_are_pushed_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
