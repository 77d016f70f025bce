// Depths by search over directions, from support functions that share no code with the narrowphase.
#include "tests/contact/reference.h"

#include "physics/collision/contact/axis.h"
#include "physics/collision/contact/gjk.h"
#include "physics/shapes/hull.h"
#include "physics/shapes/round.h"

static Geometry *random_hull(Heap *heap, uint32_t count, float size, uint64_t *seed)
{
    Vec3 points[96];
    for (uint32_t i = 0; i < count; i++)
        points[i] = i < 8 ? vec_add(vec_scale(cube_corners[i], 0.45f), random_vector(seed, -0.2f, 0.2f))
                          : random_direction(seed);
    Geometry *hull = NULL;
    const Cloud cloud = {points, count, vec_scale(random_vector(seed, 0.5f, 1), size)};
    assert_int_equal(hull_create(heap, cloud, count, &hull), BUILD_OK);
    return hull;
}

Geometry *random_geometry(Heap *heap, Sample sample, float size, uint64_t *seed)
{
    const Vec3 s = vec_scale(random_vector(seed, 0.4f, 1), size);
    switch (sample) {
    case SPHERE:
        return sphere_create(heap, s.x);
    case CAPSULE:
        return capsule_create(heap, s.x, 0.6f * s.y, 0.6f * s.y);
    case BOX:
        return box_create(heap, s);
    case ROCK:
        return random_hull(heap, 14, size, seed);
    case BOULDER:
        return random_hull(heap, 96, size, seed);
    case TAPERED_CAPSULE:
        return capsule_create(heap, s.x, 0.7f * s.y, s.z < 0.55f * size ? 0 : 0.3f * s.z);
    case CYLINDER:
        return cylinder_create(heap, s.x, s.y, s.y);
    default:
        return cylinder_create(heap, s.x, s.y, s.z < 0.7f * size ? 0 : 0.4f * s.z);
    }
}

Collider collider_at(const Geometry *geometry, Vec3 position, Quat rotation)
{
    static const Filter everything = {1, UINT64_MAX, 0, 0};
    return (Collider){geometry, &everything, {position, rotation}};
}

void bring_together(PairTest *test, float gap)
{
    const Convex a = convex_of(test->a.geometry, test->a.pose), b = convex_of(test->b.geometry, test->b.pose);
    const Separation now = convex_separation(&a, &b, vec_splat(0), HUGE_FLOAT);
    const Vec3 moved = vec_add_scaled(test->b.pose.position, now.normal, gap - now.gap);
    test->a.pose.position = vec_sub(test->a.pose.position, moved);
    test->b.pose.position = vec_splat(0);
}

static double dot(Vec3 a, Vec3 b)
{
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

static double local_extent(const Geometry *geometry, Vec3 d)
{
    if (geometry->kind == GEOMETRY_BOX || geometry->kind == GEOMETRY_HULL) {
        double extent = -1e300;
        for (uint32_t i = 0; i < as_hull(geometry)->vertex_count; i++) {
            const double reach = dot(hull_vertices(as_hull(geometry))[i], d);
            extent = reach > extent ? reach : extent;
        }
        return extent;
    }
    const Round *round = as_round(geometry);
    const double spread = geometry->kind == GEOMETRY_CYLINDER ? sqrt((double)d.x * d.x + (double)d.z * d.z) : 1;
    return fmax(round->top_radius * spread + (double)round->half_height * d.y,
                round->bottom_radius * spread - (double)round->half_height * d.y);
}

static double extent(const Collider *collider, Vec3 direction)
{
    return dot(collider->pose.position, direction) +
           local_extent(collider->geometry, quat_unrotate(collider->pose.rotation, direction));
}

double reference_gap_along(const Collider *a, const Collider *b, Vec3 direction)
{
    return -extent(b, vec_negate(direction)) - extent(a, direction);
}

double reference_gap(const Collider *a, const Collider *b)
{
    uint64_t seed = 1;
    Vec3 best = {0, 1, 0};
    double best_gap = -1e300;
    float step = 0.3f;
    for (int i = 0; i < 700; i++) {
        const Vec3 offset = random_direction(&seed);
        const Vec3 direction = i < 200 ? offset : vec_normalize_or(vec_add_scaled(best, offset, step), best);
        const double gap = reference_gap_along(a, b, direction);
        if (i >= 200)
            step *= gap > best_gap ? 1.2f : 0.97f;
        if (gap > best_gap) {
            best_gap = gap;
            best = direction;
        }
    }
    return best_gap;
}

double reference_height(const Collider *collider, Vec3 point)
{
    const Geometry *geometry = collider->geometry;
    const Vec3 p = transform_point_back(collider->pose, point);
    double height = -1e300;
    if (geometry->kind == GEOMETRY_BOX || geometry->kind == GEOMETRY_HULL) {
        for (uint32_t i = 0; i < as_hull(geometry)->face_count; i++)
            height =
                fmax(height, dot(hull_faces(as_hull(geometry))[i].normal, p) - hull_faces(as_hull(geometry))[i].offset);
        return height;
    }
    const Round *round = as_round(geometry);
    const double h = round->half_height, bottom = round->bottom_radius, top = round->top_radius, out = hypotf(p.x, p.z);
    if (geometry->kind == GEOMETRY_CYLINDER)
        return fmax(fabsf(p.y) - h, (2 * h * (out - bottom) + (bottom - top) * (p.y + h)) / hypot(2 * h, bottom - top));
    height = 1e300;
    for (int i = 0; i <= 2000; i++)
        height = fmin(height, sqrt(out * out + pow(p.y + h - h * i / 1000, 2)) - (bottom + (top - bottom) * i / 2000));
    return height;
}

float least_separation(const Patch *patches, uint32_t count)
{
    float least = HUGE_FLOAT;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < patches[i].count; k++)
            least = fminf(least, patches[i].separations[k]);
    return least;
}

void check_same_patch(const Patch *patch, const Patch *expected)
{
    assert_int_equal(patch->count, expected->count);
    assert_memory_equal(&patch->normal, &expected->normal, sizeof patch->normal);
    assert_memory_equal(patch->points, expected->points, patch->count * sizeof *patch->points);
    assert_memory_equal(patch->separations, expected->separations, patch->count * sizeof *patch->separations);
    assert_memory_equal(patch->ids, expected->ids, patch->count * sizeof *patch->ids);
}

static void check_order(const Patch *patch, float size)
{
    float low = 0, high = 0;
    for (uint32_t i = 0; i < patch->count; i++) {
        const Vec3 p = patch->points[i], q = patch->points[(i + 1) % patch->count];
        const Vec3 r = patch->points[(i + 2) % patch->count];
        const float turn = vec_dot(patch->normal, vec_cross(vec_sub(q, p), vec_sub(r, q)));
        low = fminf(low, turn);
        high = fmaxf(high, turn);
        for (uint32_t k = 0; k < i; k++)
            assert_int_not_equal(patch->ids[i], patch->ids[k]);
    }
    assert_below(fminf(-low, high), 0.5f * fmaxf(-low, high) + 1e-4f * size * size);
}

static bool is_polyhedron(const Geometry *geometry)
{
    return geometry->kind == GEOMETRY_BOX || geometry->kind == GEOMETRY_HULL;
}

void check_convex_contact(const PairTest *test, const Patch *patch, uint32_t count, float size, bool from_cache)
{
    const double tolerance = 0.005 * size, best = reference_gap(&test->a, &test->b);
    // Separating axes do not measure how far a corner is from a corner or an edge, until they touch.
    const bool is_exact = best < 0 || !is_polyhedron(test->a.geometry) || !is_polyhedron(test->b.geometry);
    if (!count) {
        assert_below(test->clearance.gap,
                     reference_gap_along(&test->a, &test->b, test->clearance.axis) + 0.1 * tolerance);
        const double limit = is_exact && best > 0 ? test->margin : 0;
        assert_above(fmax(best, reference_gap_along(&test->a, &test->b, test->clearance.axis)), limit - tolerance);
        return;
    }
    const double along = reference_gap_along(&test->a, &test->b, patch->normal);
    assert_near(vec_length(patch->normal), 1, 1e-5);
    assert_between(patch->count, 1, 4);
    assert_above(least_separation(patch, 1), along - tolerance);
    if (is_exact && (along < -tolerance || !is_polyhedron(test->a.geometry) || !is_polyhedron(test->b.geometry))) {
        // A shallow overlap keeps its last normal for as long as its points bear that normal out.
        if (!from_cache || along > 0 || along < -SHALLOW * test->b.geometry->outer_radius)
            assert_above(along, best - tolerance + 0.02 * fmin(best, 0));
        assert_below(least_separation(patch, 1), along + tolerance - 0.5 * fmin(along + 0.1 * size, 0));
    }
    // The points of a rounded line are those that lead along the normal, which between its ends lie under its skin.
    for (uint32_t i = 0; i < patch->count; i++) {
        const Vec3 on_a = vec_add_scaled(patch->points[i], patch->normal, -patch->separations[i]);
        const double skin_a = is_polyhedron(test->a.geometry) ? 2 * tolerance : test->a.geometry->outer_radius;
        const double skin_b = is_polyhedron(test->b.geometry) ? 2 * tolerance : test->b.geometry->outer_radius;
        assert_between(reference_height(&test->a, on_a), -skin_a, 2 * tolerance + 0.02 * size);
        assert_between(reference_height(&test->b, patch->points[i]), -skin_b, 2 * tolerance);
    }
    check_order(patch, size);
}
