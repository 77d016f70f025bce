// The hull builder on ordinary and awkward clouds. Every hull is held to what hull.h promises.
#include "physics/shapes/hull.h"
#include "tests/shapes/samples.h"

#include <string.h>

#define MAX_POINTS 200000

static Heap heap;
static Vec3 points[MAX_POINTS];

static bool face_has_edge(const Hull *hull, uint32_t f, uint32_t tail, uint32_t head)
{
    const HullFace *face = &hull_faces(hull)[f];
    for (uint32_t i = 0; i < face->count; i++)
        if (hull_corners(hull)[face->first + i] == tail &&
            hull_corners(hull)[face->first + (i + 1) % face->count] == head)
            return true;
    return false;
}

static float blur_of(const Hull *hull)
{
    const Bounds box = hull->geometry.core;
    return 6e-4f * vec_length(bounds_half(box)) + 1e-6f * vec_length(bounds_center(box));
}

static void assert_valid(const Hull *hull)
{
    assert_int_equal(hull->vertex_count + hull->face_count, hull->edge_count + 2);
    for (uint32_t i = 0; i < hull->edge_count; i++) {
        const HullEdge edge = hull_edges(hull)[i];
        assert_true(edge.left != edge.right);
        assert_true(face_has_edge(hull, edge.left, edge.tail, edge.head));
        assert_true(face_has_edge(hull, edge.right, edge.head, edge.tail));
    }
    const float blur = blur_of(hull);
    for (uint32_t f = 0; f < hull->face_count; f++) {
        const HullFace *face = &hull_faces(hull)[f];
        assert_near(vec_length(face->normal), 1, 1e-6);
        assert_true(hull_plane_quads(hull)[f / 4].offset[f % 4] == face->offset);
        for (uint32_t v = 0; v < hull->vertex_count; v++)
            assert_below(vec_dot(face->normal, hull_vertices(hull)[v]) - face->offset, blur / 2);
        for (uint32_t i = 0; i < face->count; i++)
            assert_above(vec_dot(face->normal, hull_vertices(hull)[hull_corners(hull)[face->first + i]]) - face->offset,
                         -blur);
    }
    const MassData mass = hull->geometry.unit_mass;
    assert_between(mass.mass, 1e-30, 1e30);
    assert_between(min_float(mass.inertia.x, min_float(mass.inertia.y, mass.inertia.z)), 1e-36, 3e38);
}

static void assert_rebuilds(const Hull *hull)
{
    Geometry *again;
    assert_int_equal(hull_create(&heap, (Cloud){hull_vertices(hull), hull->vertex_count, {1, 1, 1}}, 255, &again),
                     BUILD_OK);
    assert_int_equal(again->bytes, hull->geometry.bytes);
    assert_memory_equal(as_hull(again) + 1, hull + 1, again->bytes - sizeof *hull);
    assert_memory_equal(&again->unit_mass, &hull->geometry.unit_mass, sizeof(MassData));
    geometry_free(&heap, again);
}

// Null if the cloud is degenerate.
static Hull *wrap(uint32_t count, uint32_t budget)
{
    Geometry *geometry;
    const BuildResult result = hull_create(&heap, (Cloud){points, count, {1, 1, 1}}, budget, &geometry);
    if (result == BUILD_DEGENERATE)
        return NULL;
    assert_int_equal(result, BUILD_OK);
    assert_in_range(as_hull(geometry)->vertex_count, 4, budget);
    assert_valid(as_hull(geometry));
    assert_rebuilds(as_hull(geometry));
    return (Hull *)geometry;
}

static void assert_counts(Hull *hull, uint32_t vertices, uint32_t faces)
{
    assert_non_null(hull);
    assert_int_equal(hull->vertex_count, vertices);
    assert_int_equal(hull->face_count, faces);
    geometry_free(&heap, &hull->geometry);
}

TEST(a_box_is_a_valid_hull)
{
    Geometry *box = box_create(&heap, (Vec3){1, 2, 3});
    const Hull *hull = as_hull(box);
    assert_valid(hull);
    for (uint32_t i = 0; i < hull->edge_count; i++) {
        const HullEdge edge = hull_edges(hull)[i];
        const Vec3 along = vec_cross(hull_faces(hull)[edge.left].normal, hull_faces(hull)[edge.right].normal);
        assert_above(vec_dot(along, vec_sub(hull_vertices(hull)[edge.head], hull_vertices(hull)[edge.tail])), 2);
    }
    assert_near(box->inner_radius, 1, 0);
    geometry_free(&heap, box);
}

TEST(clouds_with_no_volume_are_refused)
{
    uint64_t seed = 1;
    memcpy(points, (Vec3[]){{0, 0, 0}, {1e-23f, 0, 0}, {0, 1e-23f, 0}, {0, 0, 1e-23f}}, 4 * sizeof(Vec3));
    assert_null(wrap(4, 64));
    for (int i = 0; i < 8; i++)
        points[i] = (Vec3){1, 2, 3};
    assert_null(wrap(8, 64));
    for (int i = 0; i < 10; i++)
        points[i] = vec_scale((Vec3){0.1f, 0.2f, 0.3f}, (float)i);
    assert_null(wrap(10, 64));
    for (int round = 0; round < 50; round++) {
        const Transform pose = {{7, 0, (float)round}, random_rotation(&seed)};
        for (int i = 0; i < 100; i++)
            points[i] = transform_point(pose, vec_mul(random_vector(&seed, -1, 1), (Vec3){1, 0, 1}));
        assert_null(wrap(100, 64));
    }
    assert_null(wrap(3, 64));
    assert_int_equal(heap.used, 0);
}

TEST(a_noisy_cube_has_eight_corners_and_six_faces)
{
    uint64_t seed = 2;
    for (int round = 0; round < 50; round++) {
        const Quat turn = round ? random_rotation(&seed) : QUAT_IDENTITY;
        for (int i = 0; i < 400; i++)
            points[i] =
                vec_add(quat_rotate(turn, vec_scale(cube_corners[i % 8], 0.5f)), random_vector(&seed, -1e-6f, 1e-6f));
        Hull *hull = wrap(400, 64);
        assert_near(hull->geometry.unit_mass.mass, 1, 1e-4);
        assert_counts(hull, 8, 6);
    }
}

TEST(points_along_edges_and_within_faces_are_no_vertices)
{
    uint64_t seed = 3;
    for (int round = 0; round < 100; round++) {
        const Quat turn = round % 10 ? random_rotation(&seed) : QUAT_IDENTITY;
        const Vec3 size = random_vector(&seed, 0.01f, 1);
        for (int i = 0; i < 343; i++) {
            const int cell = (i + 5 * round) % 343, x = cell % 7, y = cell / 7 % 7, z = cell / 49;
            points[i] = quat_rotate(turn, vec_mul(size, (Vec3){(float)x, (float)y, (float)z}));
        }
        assert_counts(wrap(343, round % 10 ? 64 : 8), 8, 6);
    }
}

TEST(a_prism_has_one_polygon_for_each_cap)
{
    uint64_t seed = 4;
    for (uint32_t sides = 3; sides < 128; sides += 4) {
        const Quat turn = random_rotation(&seed);
        for (uint32_t i = 0; i < 2 * sides; i++) {
            const SinCos angle = sin_cos(2 * PI * (float)(i % sides) / (float)sides);
            points[i] = quat_rotate(turn, (Vec3){angle.cos, i < sides ? -0.1f : 0.1f, angle.sin});
        }
        assert_counts(wrap(2 * sides, 255), 2 * sides, sides + 2);
    }
}

TEST(a_dense_sphere_is_simplified_to_the_budget)
{
    uint64_t seed = 5;
    for (int i = 0; i < MAX_POINTS; i++)
        points[i] = random_direction(&seed);
    Hull *coarse = wrap(10000, 64), *fine = wrap(MAX_POINTS, 255), *least = wrap(10000, 4);
    assert_int_equal(coarse->vertex_count, 64);
    assert_between(coarse->geometry.inner_radius, 0.91, 1);
    assert_between(fine->geometry.inner_radius, 0.975, 1);
    geometry_free(&heap, &coarse->geometry);
    geometry_free(&heap, &fine->geometry);
    assert_counts(least, 4, 4);
}

static Vec3 awkward_point(uint64_t *seed, int kind)
{
    const Vec3 v = random_vector(seed, -1, 1), d = random_direction(seed);
    switch (kind) {
    case 0:
        return v;
    case 1:
        return d;
    case 2: // a lattice, full of ties
        return (Vec3){floorf(2 * v.x), floorf(2 * v.y), floorf(2 * v.z)};
    case 3: // a box whose lid bulges by about the tolerance
        return (Vec3){v.x, d.y < 0 ? -1 : 1 + 1e-3f * (2 - v.x * v.x - v.z * v.z), v.z};
    case 4: // a cube's faces, with noise of about the tolerance
        return vec_add_scaled(vec_max(vec_min(vec_scale(v, 3), vec_splat(1)), vec_splat(-1)), d, 2e-4f);
    default: // a cone
        return v.y > 0.9f ? (Vec3){0, 1, 0} : vec_normalize_or((Vec3){d.x, 0, d.z}, d);
    }
}

TEST(any_cloud_gives_a_valid_hull_that_holds_it_or_is_refused)
{
    uint64_t seed = 6;
    int built = 0;
    for (int round = 0; round < 1500; round++) {
        const uint32_t count = 4 + (uint32_t)(random_bits(&seed) % (round % 8 ? 40 : 250));
        const float size = powf(10, random_between(&seed, -4, 5));
        const Vec3 squash = {size, size * powf(10, round % 5 ? 0 : random_between(&seed, -6, 0)),
                             size * (round % 7 ? 1 : 1e-3f)};
        const Vec3 position = vec_scale(random_direction(&seed), round % 11 ? 0 : 300 * size);
        const Transform pose = {position, round % 13 < 9 ? random_rotation(&seed) : QUAT_IDENTITY};
        for (uint32_t i = 0; i < count; i++)
            points[i] = transform_point(pose, vec_mul(awkward_point(&seed, round % 6), squash));
        Hull *hull = wrap(count, 255);
        if (!hull)
            continue;
        built++;
        for (uint32_t i = 0; i < count * hull->face_count; i++) {
            const HullFace *face = &hull_faces(hull)[i / count];
            assert_below(vec_dot(face->normal, points[i % count]) - face->offset, 0.01 * size);
        }
        geometry_free(&heap, &hull->geometry);
    }
    assert_above(built, 1200);
    assert_int_equal(heap.used, 0);
}

int main(void)
{
    heap = heap_of_c_library();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_is_a_valid_hull),
        cmocka_unit_test(clouds_with_no_volume_are_refused),
        cmocka_unit_test(a_noisy_cube_has_eight_corners_and_six_faces),
        cmocka_unit_test(points_along_edges_and_within_faces_are_no_vertices),
        cmocka_unit_test(a_prism_has_one_polygon_for_each_cap),
        cmocka_unit_test(a_dense_sphere_is_simplified_to_the_budget),
        cmocka_unit_test(any_cloud_gives_a_valid_hull_that_holds_it_or_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
