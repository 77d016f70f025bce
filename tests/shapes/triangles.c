// Meshes, height fields and compounds: their edges, and their trees against brute force.
#include "physics/shapes/compound.h"
#include "physics/shapes/height_field.h"
#include "physics/shapes/mesh.h"
#include "physics/shapes/round.h"
#include "tests/shapes/samples.h"

#define MAX_ITEMS 3000

static Heap heap;
static Vec3 vertices[3 * MAX_ITEMS];
static uint32_t counting[3 * MAX_ITEMS];

// Every triangle has vertices of its own, so all sharing comes from the weld.
static Geometry *soup(uint32_t count, Vec3 scale)
{
    for (uint32_t i = 0; i < 3 * count; i++)
        counting[i] = i;
    const MeshSource source = {vertices, counting, .vertex_count = 3 * count, .triangle_count = count, .scale = scale};
    Geometry *mesh = NULL;
    mesh_create(&heap, &source, &mesh);
    return mesh;
}

static void set_triangle(uint32_t index, Vec3 a, Vec3 b, Vec3 c)
{
    vertices[3 * index] = a;
    vertices[3 * index + 1] = b;
    vertices[3 * index + 2] = c;
}

static Triangle find(const Geometry *geometry, uint32_t index)
{
    Triangle triangle;
    assert_true(triangles_find(geometry, index, &triangle));
    assert_int_equal(triangle.index, index);
    return triangle;
}

TEST(a_cube_welds_to_convex_edges_and_flat_diagonals_even_when_mirrored)
{
    for (int i = 0; i < 36; i++)
        vertices[i] = cube_corners[cube_indices[i]];
    Geometry *mesh = soup(12, (Vec3){-1, 2, 3});
    assert_int_equal(as_mesh(mesh)->vertex_count, 8);
    assert_true(mesh->traits & SHAPE_CLOSED);
    int kinds[4] = {0};
    for (uint32_t i = 0; i < 36; i++) {
        const Triangle triangle = find(mesh, i / 3);
        const EdgeKind kind = triangle_edge_kind(&triangle, (int)(i % 3));
        const Vec3 onward = triangle_neighbour_direction(&triangle, (int)(i % 3));
        assert_near(vec_dot(onward, triangle_normal(&triangle)), kind == EDGE_FLAT ? 0 : -1, 1e-3);
        kinds[kind]++;
    }
    assert_int_equal(kinds[EDGE_FLAT], 12);
    assert_int_equal(kinds[EDGE_CONVEX], 24);
    geometry_free(&heap, mesh);
}

static EdgeKind first_edge(uint32_t count)
{
    Geometry *mesh = soup(count, (Vec3){1, 1, 1});
    const Triangle triangle = find(mesh, 0);
    geometry_free(&heap, mesh);
    return triangle_edge_kind(&triangle, 0);
}

TEST(an_edge_knows_how_the_surface_goes_on)
{
    const Vec3 a = {0, 0, 0}, b = {0, 0, 1};
    set_triangle(0, a, b, (Vec3){1, 0, 0});
    assert_int_equal(first_edge(1), EDGE_BOUNDARY);
    set_triangle(1, b, a, (Vec3){1, 0, 1}); // the back of a double-sided sheet
    assert_int_equal(first_edge(2), EDGE_BOUNDARY);
    set_triangle(2, b, (Vec3){-0.0f, 0, 0}, (Vec3){-1, -0.1f, 0});
    assert_int_equal(first_edge(3), EDGE_CONVEX);
    set_triangle(3, a, b, (Vec3){-1, 0, 0}); // wound the other way
    assert_int_equal(first_edge(4), EDGE_FLAT);
    set_triangle(4, b, a, (Vec3){0, 1, 0}); // a wall that stands on the seam
    assert_int_equal(first_edge(5), EDGE_CONCAVE);
}

TEST(triangles_with_no_area_are_left_out_and_the_rest_keep_their_numbers)
{
    set_triangle(0, (Vec3){0, 0, 0}, (Vec3){0.1f, 0.2f, 0.3f}, (Vec3){0.3f, 0.6f, 0.9f});
    set_triangle(1, (Vec3){1, 1, 1}, (Vec3){1, 1, 1}, (Vec3){2, 0, 0});
    assert_null(soup(2, (Vec3){1, 1, 1}));
    set_triangle(2, (Vec3){0, 0, 0}, (Vec3){0, 0, 1e-4f}, (Vec3){1e-4f, 0, 0});
    Geometry *mesh = soup(3, (Vec3){1, 1, 1});
    Triangle triangle = find(mesh, 2);
    assert_near(triangle_normal(&triangle).y, 1, 1e-6);
    assert_int_equal(as_mesh(mesh)->triangle_count, 1);
    assert_false(triangles_find(mesh, 1, &triangle));
    assert_false(triangles_find(mesh, 3, &triangle));
    geometry_free(&heap, mesh);
}

static bool mark_triangle(void *context, const Triangle *triangle)
{
    ((uint8_t *)context)[triangle->index]++;
    return true;
}

static void assert_visits_match(const Geometry *geometry, uint32_t count, uint64_t *seed)
{
    for (int round = 0; round < 100; round++) {
        const Vec3 center = random_vector(seed, -1, 10);
        Bounds box = bounds_around(center, random_vector(seed, 0, 3));
        Triangle t;
        if (round % 2 && triangles_find(geometry, (uint32_t)(random_bits(seed) % count), &t))
            box = (Bounds){t.corners[1], t.corners[1]};
        uint8_t visits[MAX_ITEMS] = {0};
        assert_true(triangles_visit(geometry, box, mark_triangle, visits));
        for (uint32_t i = 0; i < count; i++)
            assert_int_equal(visits[i], triangles_find(geometry, i, &t) && bounds_overlap(triangle_bounds(&t), box));
    }
}

static int depth_below(const BvhNode *nodes, uint32_t node)
{
    int deepest = 0;
    for (int lane = 0; lane < 4; lane++)
        if (!nodes[node].count[lane] && nodes[node].child[lane] != NONE) {
            const int depth = depth_below(nodes, nodes[node].child[lane]);
            deepest = depth > deepest ? depth : deepest;
        }
    return deepest + 1;
}

TEST(a_mesh_gives_just_the_triangles_in_a_box)
{
    uint64_t seed = 1;
    for (int layout = 0; layout < 3; layout++) {
        for (uint32_t i = 0; i < MAX_ITEMS; i++) {
            // Scattered; all in one place; and in sizes that grow geometrically, which makes a lopsided tree.
            const Vec3 at = layout == 0 ? random_vector(&seed, 0, 10) : vec_splat(1);
            const float size = layout == 2 ? powf(2, (float)(i % 32) - 12) : 1;
            set_triangle(i, vec_scale(at, size), vec_scale(vec_add(at, (Vec3){0.5f, 0, 0}), size),
                         vec_scale(vec_add(at, (Vec3){0, 0.5f, 0.5f}), size));
        }
        Geometry *mesh = soup(MAX_ITEMS, (Vec3){1, 1, 1});
        assert_in_range(depth_below(mesh_nodes(as_mesh(mesh)), 0), 3, BVH_MAX_DEPTH);
        assert_visits_match(mesh, MAX_ITEMS, &seed);
        geometry_free(&heap, mesh);
    }
}

TEST(a_height_field_is_the_mesh_of_its_triangles)
{
    enum { COUNT_X = 23, COUNT_Z = 31, CELLS = (COUNT_X - 1) * (COUNT_Z - 1) };
    uint64_t seed = 2;
    float heights[COUNT_X * COUNT_Z];
    uint16_t cells[CELLS];
    const Material materials[3] = {{.id = 0}, {.id = 1}, {.id = 2}};
    for (int i = 0; i < COUNT_X * COUNT_Z; i++)
        heights[i] = floorf(random_between(&seed, 0, 1.5f));
    for (int i = 0; i < CELLS; i++)
        cells[i] = random_bits(&seed) % 9 ? (uint16_t)(i % 3) : HOLE;
    Geometry *field = height_field_create(
        &heap, &(HeightFieldSource){heights, materials, cells, COUNT_X, COUNT_Z, 3, {0.3f, 2, 0.7f}});
    assert_visits_match(field, 2 * CELLS, &seed);

    for (uint32_t i = 0; i < 2 * CELLS; i++) {
        Triangle t = {0};
        assert_int_equal(triangles_find(field, i, &t), cells[i / 2] != HOLE);
        set_triangle(i, t.corners[0], t.corners[1], t.corners[2]);
    }
    Geometry *mesh = soup(2 * CELLS, (Vec3){1, 1, 1});
    assert_int_equal(as_mesh(mesh)->triangle_count, as_height_field(field)->triangle_count);
    for (uint32_t i = 0; i < 2 * CELLS; i++) {
        if (cells[i / 2] == HOLE)
            continue;
        const Triangle ours = find(field, i), theirs = find(mesh, i);
        assert_above(triangle_normal(&ours).y, 0.1);
        assert_int_equal(ours.bends, theirs.bends);
        assert_int_equal(geometry_material(field, (Feature){NONE, i}, NULL)->id, cells[i / 2]);
    }
    geometry_free(&heap, mesh);
    geometry_free(&heap, field);
}

static bool mark_part(void *context, const Part *part, uint32_t index)
{
    assert_int_equal(part->material.id, index);
    ((uint8_t *)context)[index]++;
    return true;
}

TEST(a_compound_gives_just_the_parts_in_a_box)
{
    static Part parts[300];
    uint64_t seed = 3;
    Geometry *ball = sphere_create(&heap, 0.5f);
    for (uint32_t count = 1; count <= 300; count += count) {
        for (uint32_t i = 0; i < count; i++)
            parts[i] = (Part){ball, {random_vector(&seed, 0, 10), QUAT_IDENTITY}, .material.id = i};
        Geometry *compound = compound_create(&heap, parts, count);
        for (int round = 0; round < 50; round++) {
            const Bounds box = bounds_around(random_vector(&seed, 0, 10), vec_splat(3));
            uint8_t visits[300] = {0};
            parts_visit(as_compound(compound), box, mark_part, visits);
            for (uint32_t i = 0; i < count; i++)
                assert_int_equal(visits[i],
                                 bounds_overlap(box, bounds_around(parts[i].pose.position, vec_splat(0.5f))));
        }
        geometry_free(&heap, compound);
    }
    geometry_free(&heap, ball);
    assert_int_equal(heap.used, 0);
}

int main(void)
{
    heap = heap_of_c_library();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cube_welds_to_convex_edges_and_flat_diagonals_even_when_mirrored),
        cmocka_unit_test(an_edge_knows_how_the_surface_goes_on),
        cmocka_unit_test(triangles_with_no_area_are_left_out_and_the_rest_keep_their_numbers),
        cmocka_unit_test(a_mesh_gives_just_the_triangles_in_a_box),
        cmocka_unit_test(a_height_field_is_the_mesh_of_its_triangles),
        cmocka_unit_test(a_compound_gives_just_the_parts_in_a_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
