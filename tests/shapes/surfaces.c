// Meshes and height fields of many clusters and tiles: their size, and every search against brute force.
#include "physics/base/precise.h"
#include "physics/shapes/compound.h"
#include "physics/shapes/height_field.h"
#include "physics/shapes/hull.h"
#include "physics/shapes/mesh.h"
#include "physics/shapes/shape_type.h"
#include "tests/shapes/samples.h"

#include <stdlib.h>

enum { MAX_ROW = 301, MAX_TRIANGLES = 2 * (MAX_ROW - 1) * (MAX_ROW - 1), MATERIALS = 300 };

// A grid of samples, and its triangles in some order.
typedef struct Ground {
    uint32_t count_x, count_z, triangle_count;
    Vec3 scale;
    float heights[MAX_ROW * MAX_ROW];
    Vec3 vertices[MAX_ROW * MAX_ROW];
    uint32_t indices[MAX_TRIANGLES][3];
    uint16_t cell_materials[MAX_TRIANGLES / 2], triangle_materials[MAX_TRIANGLES];
} Ground;

static Heap heap;
static Ground ground;
static Material materials[MATERIALS];
static uint8_t visits[MAX_TRIANGLES];

static void lay_ground(uint32_t count_x, uint32_t count_z, Vec3 scale, float roughness, uint64_t *seed)
{
    ground.count_x = count_x, ground.count_z = count_z, ground.scale = scale, ground.triangle_count = 0;
    for (uint32_t v = 0; v < count_x * count_z; v++) {
        const uint32_t i = v % count_x, k = v / count_x, cell = ground.triangle_count / 2;
        ground.heights[v] = sinf(0.06f * (float)i) * cosf(0.06f * (float)k) + random_between(seed, 0, roughness);
        ground.vertices[v] = vec_mul((Vec3){(float)i, ground.heights[v], (float)k}, scale);
        if (i + 1 == count_x || k + 1 == count_z)
            continue;
        const uint32_t halves[2][3] = {{v, v + count_x, v + count_x + 1}, {v, v + count_x + 1, v + 1}};
        memcpy(ground.indices[ground.triangle_count], halves, sizeof halves);
        ground.cell_materials[cell] = (uint16_t)(cell % MATERIALS);
        ground.triangle_materials[ground.triangle_count++] = ground.cell_materials[cell];
        ground.triangle_materials[ground.triangle_count++] = ground.cell_materials[cell];
    }
}

static void shuffle_triangles(uint64_t *seed)
{
    for (uint32_t i = 1; i < ground.triangle_count; i++) {
        uint32_t *other = ground.indices[random_bits(seed) % i], own[3];
        memcpy(own, ground.indices[i], sizeof own);
        memcpy(ground.indices[i], other, sizeof own);
        memcpy(other, own, sizeof own);
    }
}

// Leaves zeros where the block was, so that a pointer into it would show.
static Geometry *moved(Geometry *geometry)
{
    const size_t bytes = (size_t)geometry->bytes;
    Geometry *copy = memcpy(heap_allocate(&heap, bytes), geometry, bytes);
    heap_release(&heap, memset(geometry, 0, bytes), bytes);
    return copy;
}

static Geometry *ground_shape(bool is_mesh, uint32_t material_count)
{
    Geometry *geometry = NULL;
    if (is_mesh)
        mesh_create(&heap,
                    &(MeshSource){ground.vertices,
                                  ground.indices[0],
                                  materials,
                                  material_count ? ground.triangle_materials : NULL,
                                  ground.count_x * ground.count_z,
                                  ground.triangle_count,
                                  material_count,
                                  {1, 1, 1},
                                  false},
                    &geometry);
    else
        geometry = height_field_create(
            &heap, &(HeightFieldSource){ground.heights, materials, material_count ? ground.cell_materials : NULL,
                                        ground.count_x, ground.count_z, material_count, ground.scale});
    assert_non_null(geometry);
    return moved(geometry);
}

static Triangle given_triangle(uint32_t index)
{
    const uint32_t *c = ground.indices[index];
    return (Triangle){{ground.vertices[c[0]], ground.vertices[c[1]], ground.vertices[c[2]]}, index, 0};
}

static void assert_is_as_given(const Triangle *triangle)
{
    assert_in_range(triangle->index, 0, ground.triangle_count - 1);
    const Triangle given = given_triangle(triangle->index);
    for (int i = 0; i < 3; i++)
        assert_true(vec_is_zero(vec_sub(triangle->corners[i], given.corners[i])));
}

TEST(a_large_grid_takes_24_bytes_a_triangle_or_6_a_sample)
{
    uint64_t seed = 1;
    lay_ground(MAX_ROW, MAX_ROW, (Vec3){0.25f, 0.8f, 0.25f}, 0, &seed);
    for (uint32_t cell = 0; cell < ground.triangle_count / 2; cell++)
        ground.cell_materials[cell] = (uint16_t)(cell % 200);
    ground.cell_materials[7] = HOLE;
    Geometry *mesh = ground_shape(true, 0), *field = ground_shape(false, 200);
    assert_below((double)mesh->bytes / ground.triangle_count, 24);
    assert_below((double)field->bytes / (MAX_ROW * MAX_ROW), 6);
    geometry_free(&heap, mesh);
    geometry_free(&heap, field);
}

static void add_up_corners(void *sum, const Vec3 corners[3])
{
    *(float *)sum += vec_length(vec_add(vec_add(corners[0], corners[1]), corners[2]));
}

TEST(hulls_and_compounds_may_be_moved_too)
{
    Geometry *box = moved(box_create(&heap, (Vec3){1, 2, 3}));
    const Part part = {.geometry = box, .pose = {{0, 0, 0}, QUAT_IDENTITY}};
    Geometry *compound = moved(compound_create(&heap, &part, 1)), *unmoved = box_create(&heap, (Vec3){1, 2, 3});
    float sum = 0, expected = 0;
    tessellate(compound, add_up_corners, &sum);
    tessellate(unmoved, add_up_corners, &expected);
    assert_near(sum, expected, 0);
    Vec3 normal;
    assert_near(shape_type(box)->ray_entry(box, &(Ray){{0, 5, 0}, {0, -1, 0}}, &normal), 3, 0);
    geometry_free(&heap, compound);
    geometry_free(&heap, box);
    geometry_free(&heap, unmoved);
}

static void mark_packed(void *context, const PackedTriangle *triangles, uint32_t count)
{
    (void)context;
    assert_in_range(count, 1, PACKED_BATCH);
    for (uint32_t i = 0; i < count; i++) {
        const Triangle triangle = triangle_unpack(&triangles[i]);
        assert_is_as_given(&triangle);
        assert_int_equal(triangles[i].material, ground.triangle_materials[triangle.index]);
        assert_int_equal(visits[triangle.index]++, 0);
    }
}

TEST(triangles_keep_their_numbers_and_materials_in_any_order)
{
    uint64_t seed = 2;
    lay_ground(201, 181, (Vec3){0.3f, 1, 0.2f}, 0.1f, &seed); // more than 16 bits can number
    shuffle_triangles(&seed);
    Geometry *mesh = ground_shape(true, MATERIALS);
    memset(visits, 0, sizeof visits);
    const OrientedBox all = {quat_to_matrix(QUAT_IDENTITY), bounds_center(mesh->core), bounds_half(mesh->core),
                             mesh->core};
    triangles_gather(mesh, &all, mark_packed, NULL);
    for (uint32_t index = 0; index < ground.triangle_count; index++) {
        Triangle triangle;
        assert_true(triangles_find(mesh, index, &triangle) && visits[index]);
        assert_int_equal(triangle.index, index);
        assert_is_as_given(&triangle);
        assert_int_equal(geometry_material(mesh, (Feature){NONE, index}, NULL)->id, ground.triangle_materials[index]);
    }
    geometry_free(&heap, mesh);
}

// Of several sizes, among them sides that are no multiple of a tile, at three scales.
static Geometry *sample_ground(int round, uint64_t *seed)
{
    static const uint32_t sides[6][2] = {{2, 2}, {2, 70}, {33, 5}, {38, 43}, {41, 17}, {34, 34}};
    const float size = round % 3 == 0 ? 1 : round % 3 == 1 ? 1e-2f : 300;
    lay_ground(sides[round / 2][0], sides[round / 2][1], (Vec3){0.3f * size, size, 0.5f * size},
               round / 2 % 2 ? 1.0f : 0.01f, seed);
    return ground_shape(round % 2, MATERIALS);
}

static Vec3 random_place(const Geometry *geometry, uint64_t *seed)
{
    const Vec3 half = vec_add(bounds_half(geometry->core), vec_splat(ground.scale.y));
    return vec_add(bounds_center(geometry->core), vec_mul(half, random_vector(seed, -1, 1)));
}

static float distance_to_box(const OrientedBox *box, Vec3 point)
{
    const Vec3 local = mat_apply_transposed(box->axes, vec_sub(point, box->center));
    return vec_length(vec_max(vec_sub(vec_abs(local), box->half), vec_splat(0)));
}

TEST(a_gather_leaves_out_only_what_keeps_its_distance)
{
    uint64_t seed = 3;
    uint32_t found = 0, gaps = 0;
    for (int round = 0; round < 12; round++) {
        Geometry *geometry = sample_ground(round, &seed);
        for (int query = 0; query < 60; query++) {
            const Vec3 half = vec_scale(random_vector(&seed, 0, 1), ground.scale.y),
                       center = random_place(geometry, &seed);
            const Transform pose = {center, random_rotation(&seed)};
            const OrientedBox box = {quat_to_matrix(pose.rotation), center, half,
                                     bounds_transform(bounds_around(vec_splat(0), half), pose)};
            memset(visits, 0, ground.triangle_count);
            const float gap = triangles_gather_and_measure(geometry, &box, query % 4 != 0, mark_packed, NULL, NULL);
            gaps += gap > 0;
            for (uint32_t index = 0; index < ground.triangle_count; index++) {
                const Triangle t = given_triangle(index);
                const Vec3 middle = vec_scale(vec_add(vec_add(t.corners[0], t.corners[1]), t.corners[2]), 1.0f / 3);
                found += visits[index];
                for (int i = 0; i < 4 && !visits[index]; i++)
                    assert_true(distance_to_box(&box, i < 3 ? t.corners[i] : middle) > 0.999f * gap);
            }
        }
        geometry_free(&heap, geometry);
    }
    assert_between(found, 3000, 30000);
    assert_above(gaps, 50);
}

static void mark_hit(void *context, float distance, Vec3 normal, uint32_t triangle)
{
    (void)context, (void)distance, (void)normal;
    assert_int_equal(visits[triangle]++, 0);
}

static void mark_probed(void *context, const PackedTriangle *triangles, uint32_t count)
{
    (void)context;
    for (uint32_t i = 0; i < count; i++)
        visits[triangles[i].index] |= 2;
}

// The least of the crossing's barycentric weights and of its share of the reach from either end: positive for a hit.
static double crossing_margin(const Ray *ray, float reach, const Triangle *triangle)
{
    const Vec3 *c = triangle->corners;
    const Precise normal = precise_area(c[0], c[1], c[2]), d = precise(ray->direction);
    const double rate = precise_dot(normal, d),
                 share = precise_dot(normal, precise_between(ray->origin, c[0])) / rate / reach;
    double least = fmin(share, 1 - share);
    for (int i = 0; i < 3; i++)
        least = fmin(least, precise_dot(precise_area(ray->origin, c[i], c[(i + 1) % 3]), d) / rate);
    return least;
}

TEST(rays_and_probes_find_every_triangle_on_their_way)
{
    uint64_t seed = 4;
    uint32_t hits = 0;
    for (int round = 0; round < 12; round++) {
        Geometry *geometry = sample_ground(round, &seed);
        const TriangleSet *set = shape_type(geometry)->triangles;
        for (int query = 0; query < 100; query++) {
            const Vec3 from = random_place(geometry, &seed), way = vec_sub(random_place(geometry, &seed), from);
            const Ray ray = {from, query % 4 ? vec_normalize_or(way, way) : (Vec3){0, -1, 0}};
            const float reach = vec_length(way);
            memset(visits, 0, ground.triangle_count);
            set->cast_ray(geometry, &ray, &(RayListener){&reach, mark_hit, NULL});
            set->probe(geometry, &(Probe){.origin = from, .direction = ray.direction}, &reach, mark_probed, NULL);
            for (uint32_t index = 0; index < ground.triangle_count; index++) {
                const Triangle triangle = given_triangle(index);
                const double margin = crossing_margin(&ray, reach, &triangle);
                assert_true(margin > 1e-3 ? visits[index] == 3 : margin > -1e-3 || !(visits[index] & 1));
                hits += visits[index] & 1;
            }
        }
        geometry_free(&heap, geometry);
    }
    assert_above(hits, 500);
}

static double angle_of_bend(int bend)
{
    return 4 * atan((double)bend * abs(bend) / (BEND_SCALE * BEND_SCALE));
}

// rad by which the triangle that has the same edge falls away; NAN if there is none.
static double true_bend(uint32_t index, int edge)
{
    const uint32_t tail = ground.indices[index][edge], head = ground.indices[index][(edge + 1) % 3];
    for (uint32_t side = 0; side < 3 * ground.triangle_count; side++) {
        if (ground.indices[side / 3][side % 3] != head || ground.indices[side / 3][(side + 1) % 3] != tail)
            continue;
        const Triangle own = given_triangle(index), other = given_triangle(side / 3);
        const Precise one = precise_area(own.corners[0], own.corners[1], own.corners[2]),
                      two = precise_area(other.corners[0], other.corners[1], other.corners[2]);
        const Precise along = precise_normalize(precise_between(ground.vertices[tail], ground.vertices[head]));
        return atan2(precise_dot(precise_cross(one, two), along), precise_dot(one, two));
    }
    return NAN;
}

TEST(a_bend_is_the_true_angle_rounded_up)
{
    uint64_t seed = 5;
    for (int round = 0; round < 8; round++) {
        lay_ground(11, 10, (Vec3){0.3f, 1, 0.7f}, powf(10, -(float)(round >> 1)), &seed);
        Geometry *geometry = ground_shape(round % 2, 0);
        for (uint32_t side = 0; side < 3 * ground.triangle_count; side++) {
            Triangle triangle;
            assert_true(triangles_find(geometry, side / 3, &triangle));
            const int bend = triangle_bend(&triangle, (int)(side % 3));
            const double angle = true_bend(side / 3, (int)(side % 3));
            if (isnan(angle))
                assert_int_equal(bend, BEND_BOUNDARY);
            else if (bend == 0)
                assert_near(angle, 0, 1.01 * EDGE_FLAT_SINE);
            else
                assert_between(bend > 0 ? angle : -angle, angle_of_bend(abs(bend) - 1) - 1e-5,
                               angle_of_bend(abs(bend)) + 1e-5);
        }
        geometry_free(&heap, geometry);
    }
    assert_int_equal(heap.used, 0);
}

int main(void)
{
    heap = heap_of_c_library();
    for (uint32_t i = 0; i < MATERIALS; i++)
        materials[i].id = i;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_grid_takes_24_bytes_a_triangle_or_6_a_sample),
        cmocka_unit_test(hulls_and_compounds_may_be_moved_too),
        cmocka_unit_test(triangles_keep_their_numbers_and_materials_in_any_order),
        cmocka_unit_test(a_gather_leaves_out_only_what_keeps_its_distance),
        cmocka_unit_test(rays_and_probes_find_every_triangle_on_their_way),
        cmocka_unit_test(a_bend_is_the_true_angle_rounded_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
