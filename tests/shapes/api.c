// The public functions of shapes: handles, what can be read back, named errors, and a heap that refuses.
#include "tests/check.h"
#include "tests/miser.h"

#include <cairn/cairn.h>

#include <fenv.h>
#include <string.h>

static const cairn_vec3 wedge[5] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.1f, 0.1f, 0.1f}};
static const uint32_t wedge_indices[15] = {0, 2, 1, 0, 1, 3, 4, 4, 0, 0, 3, 2, 1, 2, 3};
static const float heights[6] = {0, 1, 2, 3, 4, 5};

static cairn_world *new_world(void)
{
    const cairn_world_def def = cairn_world_defaults();
    cairn_world *world;
    assert_int_equal(cairn_world_create(&def, &world), CAIRN_OK);
    return world;
}

static cairn_shape_info info_of(const cairn_world *world, cairn_shape shape)
{
    cairn_shape_info info;
    assert_int_equal(cairn_shape_get_info(world, shape, &info), CAIRN_OK);
    return info;
}

#define assert_refused(world, call, status, words)                                                                     \
    do {                                                                                                               \
        assert_int_equal(call, status);                                                                                \
        assert_non_null(strstr(cairn_world_error(world), words));                                                      \
    } while (0)

TEST(a_shape_tells_its_size_and_counts)
{
    cairn_world *world = new_world();
    cairn_shape shape;
    assert_int_equal(cairn_shape_capsule(world, 1, 0.5f, 0.25f, &shape), CAIRN_OK);
    assert_near(info_of(world, shape).lower.y, -1.5, 0);
    assert_near(info_of(world, shape).upper.y, 1.25, 0);

    cairn_hull_def hull = cairn_hull_defaults(wedge, 5);
    hull.scale = (cairn_vec3){-2, 3, 1};
    assert_int_equal(cairn_shape_hull(world, &hull, &shape), CAIRN_OK);
    assert_int_equal(info_of(world, shape).vertex_count, 4);
    assert_near(info_of(world, shape).unit_mass.mass, 1, 1e-6);
    assert_near(info_of(world, shape).unit_mass.center.x, -0.5, 1e-6);

    const cairn_mesh_def mesh = cairn_mesh_defaults(wedge, 5, wedge_indices, 5);
    assert_int_equal(cairn_shape_mesh(world, &mesh, &shape), CAIRN_OK);
    assert_int_equal(info_of(world, shape).triangle_count, 4);
    assert_int_equal(info_of(world, shape).degenerate_triangles, 1);

    cairn_height_field_def field = cairn_height_field_defaults(heights, 3, 2);
    field.cell_materials = (const uint16_t[]){CAIRN_HOLE, 0};
    assert_int_equal(cairn_shape_height_field(world, &field, &shape), CAIRN_OK);
    cairn_vec3 corners[6];
    uint32_t count;
    assert_int_equal(cairn_shape_get_triangles(world, shape, corners, 5, &count), CAIRN_ERROR_TOO_SMALL);
    assert_int_equal(count, 6);
    assert_int_equal(cairn_shape_get_triangles(world, shape, corners, 6, &count), CAIRN_OK);
    assert_memory_equal(corners, ((cairn_vec3[]){{1, 1, 0}, {1, 4, 1}, {2, 5, 1}}), 3 * sizeof *corners);
    cairn_world_destroy(world);
}

TEST(a_shape_lives_while_it_is_used_and_its_handle_dies_with_it)
{
    cairn_world *world = new_world(), *other = new_world();
    cairn_shape ball, compound, foreign, next;
    cairn_shape_sphere(world, 1, &ball);
    cairn_shape_sphere(other, 1, &foreign);
    assert_int_equal(cairn_shape_destroy(world, foreign), CAIRN_ERROR_BAD_HANDLE);
    assert_int_equal(cairn_shape_destroy(world, (cairn_shape){0, 0}), CAIRN_ERROR_BAD_HANDLE);

    cairn_material ice = cairn_material_defaults();
    ice.id = 7;
    cairn_part part = cairn_part_defaults(ball), read;
    part.material = &ice;
    part.rotation = (cairn_quat){0, 2, 0, 0};
    assert_int_equal(cairn_shape_compound(world, &part, 1, &compound), CAIRN_OK);
    ice.id = 8;
    assert_int_equal(cairn_shape_get_part(world, compound, 0, &read), CAIRN_OK);
    assert_true(read.material->id == 7 && !read.filter && read.rotation.y == 1 && read.shape.stamp == ball.stamp);
    assert_int_equal(cairn_shape_get_part(world, compound, 1, &read), CAIRN_ERROR_OUT_OF_RANGE);
    assert_int_equal(cairn_shape_get_part(world, ball, 0, &read), CAIRN_ERROR_INVALID);
    part.density = -1;
    assert_refused(world, cairn_shape_compound(world, &part, 1, &next), CAIRN_ERROR_OUT_OF_RANGE, "item 0: density");

    const cairn_body_def def = cairn_body_defaults(compound);
    cairn_body body;
    assert_int_equal(cairn_body_create(world, &def, &body), CAIRN_OK);
    assert_int_equal(cairn_shape_destroy(world, compound), CAIRN_ERROR_IN_USE);
    cairn_body_destroy(world, body);
    assert_int_equal(cairn_shape_destroy(world, ball), CAIRN_ERROR_IN_USE);
    assert_int_equal(cairn_shape_destroy(world, compound), CAIRN_OK);
    assert_int_equal(cairn_shape_destroy(world, ball), CAIRN_OK);
    cairn_shape_plane(world, &next);
    assert_int_equal(next.index, ball.index);
    assert_int_equal(cairn_shape_destroy(world, ball), CAIRN_ERROR_BAD_HANDLE);
    cairn_world_destroy(world);
    cairn_world_destroy(other);
}

TEST(bad_sizes_are_refused_by_name)
{
    cairn_world *world = new_world();
    cairn_shape shape;
    assert_int_equal(cairn_shape_sphere(NULL, 1, &shape), CAIRN_ERROR_NULL);
    assert_refused(world, cairn_shape_sphere(world, 1, NULL), CAIRN_ERROR_NULL, "shape");
    assert_refused(world, cairn_shape_sphere(world, NAN, &shape), CAIRN_ERROR_NOT_FINITE, "radius");
    assert_refused(world, cairn_shape_box(world, (cairn_vec3){1, -1, 1}, &shape), CAIRN_ERROR_OUT_OF_RANGE,
                   "half_extents.y");
    assert_refused(world, cairn_shape_capsule(world, 1, 0, 0, &shape), CAIRN_ERROR_OUT_OF_RANGE, "radius");
    assert_refused(world, cairn_shape_cylinder(world, 0, 1, 1, &shape), CAIRN_ERROR_OUT_OF_RANGE, "half_height");
    assert_refused(world, cairn_shape_cylinder(world, 1, 1e30f, 1, &shape), CAIRN_ERROR_OUT_OF_RANGE, "bottom_radius");
    cairn_world_destroy(world);
}

TEST(bad_arrays_are_refused_with_the_place)
{
    cairn_world *world = new_world();
    cairn_shape shape;
    cairn_vec3 points[5];
    memcpy(points, wedge, sizeof points);
    cairn_hull_def hull = cairn_hull_defaults(points, 3);
    assert_refused(world, cairn_shape_hull(world, &hull, &shape), CAIRN_ERROR_DEGENERATE, "no volume");
    points[2].z = INFINITY;
    assert_refused(world, cairn_shape_hull(world, &hull, &shape), CAIRN_ERROR_NOT_FINITE, "points[2]");
    points[2].z = 1e30f;
    assert_refused(world, cairn_shape_hull(world, &hull, &shape), CAIRN_ERROR_OUT_OF_RANGE, "points[2]");
    hull.max_vertices = 256;
    assert_refused(world, cairn_shape_hull(world, &hull, &shape), CAIRN_ERROR_OUT_OF_RANGE, "max_vertices");

    cairn_mesh_def mesh = cairn_mesh_defaults(wedge, 4, wedge_indices, 5);
    assert_refused(world, cairn_shape_mesh(world, &mesh, &shape), CAIRN_ERROR_OUT_OF_RANGE, "indices[6]");
    mesh = cairn_mesh_defaults(wedge, 5, wedge_indices + 6, 1);
    assert_refused(world, cairn_shape_mesh(world, &mesh, &shape), CAIRN_ERROR_DEGENERATE, "area");
    mesh.triangle_materials = (const uint16_t[]){1};
    assert_refused(world, cairn_shape_mesh(world, &mesh, &shape), CAIRN_ERROR_OUT_OF_RANGE, "triangle_materials[0]");

    cairn_material material = cairn_material_defaults();
    material.restitution = 2;
    cairn_height_field_def field = cairn_height_field_defaults(heights, 6, 1);
    assert_refused(world, cairn_shape_height_field(world, &field, &shape), CAIRN_ERROR_OUT_OF_RANGE, "count_z");
    field = cairn_height_field_defaults(heights, 3, 2);
    field.materials = &material;
    field.material_count = 1;
    assert_refused(world, cairn_shape_height_field(world, &field, &shape), CAIRN_ERROR_OUT_OF_RANGE,
                   "materials[0].restitution");

    cairn_shape_plane(world, &shape);
    cairn_part parts[2] = {cairn_part_defaults(shape), cairn_part_defaults(shape)};
    parts[1].rotation.w = 0;
    assert_refused(world, cairn_shape_compound(world, parts, 2, &shape), CAIRN_ERROR_OUT_OF_RANGE, "item 1: rotation");
    assert_refused(world, cairn_shape_compound(world, parts, 0, &shape), CAIRN_ERROR_OUT_OF_RANGE, "part_count");
    cairn_world_destroy(world);
}

static cairn_status make_kind(cairn_world *world, cairn_shape_kind kind, cairn_shape *shapes)
{
    const cairn_material material = cairn_material_defaults();
    const cairn_hull_def hull = cairn_hull_defaults(wedge, 5);
    cairn_mesh_def mesh = cairn_mesh_defaults(wedge, 5, wedge_indices, 5);
    cairn_height_field_def field = cairn_height_field_defaults(heights, 3, 2);
    mesh.materials = field.materials = &material;
    mesh.material_count = field.material_count = 1;
    cairn_part parts[2] = {cairn_part_defaults(shapes[CAIRN_SHAPE_BOX]), cairn_part_defaults(shapes[CAIRN_SHAPE_HULL])};
    parts[1].rotation = (cairn_quat){0.3f, 0.4f, 0.5f, 0.6f};
    switch (kind) {
    case CAIRN_SHAPE_SPHERE:
        return cairn_shape_sphere(world, 0.3f, &shapes[kind]);
    case CAIRN_SHAPE_CAPSULE:
        return cairn_shape_capsule(world, 0.7f, 0.1f, 0.3f, &shapes[kind]);
    case CAIRN_SHAPE_BOX:
        return cairn_shape_box(world, (cairn_vec3){0.1f, 0.2f, 0.3f}, &shapes[kind]);
    case CAIRN_SHAPE_CYLINDER:
        return cairn_shape_cylinder(world, 0.7f, 0.1f, 0.3f, &shapes[kind]);
    case CAIRN_SHAPE_HULL:
        return cairn_shape_hull(world, &hull, &shapes[kind]);
    case CAIRN_SHAPE_PLANE:
        return cairn_shape_plane(world, &shapes[kind]);
    case CAIRN_SHAPE_MESH:
        return cairn_shape_mesh(world, &mesh, &shapes[kind]);
    case CAIRN_SHAPE_HEIGHT_FIELD:
        return cairn_shape_height_field(world, &field, &shapes[kind]);
    default:
        return cairn_shape_compound(world, parts, 2, &shapes[kind]);
    }
}

TEST(each_refused_allocation_gives_an_error_and_leaks_nothing)
{
    Miser miser = {heap_of_c_library(), 0};
    cairn_world_def def = cairn_world_defaults();
    def.allocator = (cairn_allocator){miser_allocate, miser_release, &miser};
    cairn_world *world;
    assert_int_equal(cairn_world_create(&def, &world), CAIRN_OK);
    cairn_shape shapes[CAIRN_SHAPE_COMPOUND + 1] = {{0, 0}};
    for (cairn_shape_kind kind = 0; kind <= CAIRN_SHAPE_COMPOUND; kind++) {
        const size_t before = miser.heap.used;
        for (int victim = 1;; victim++) {
            miser.countdown = victim;
            const cairn_status status = make_kind(world, kind, shapes);
            assert_int_equal(status, miser.countdown > 0 ? CAIRN_OK : CAIRN_ERROR_OUT_OF_MEMORY);
            if (status == CAIRN_OK)
                break;
            assert_true(miser.heap.used == before || kind == 0); // the first shape also makes the table
        }
        assert_int_equal(shapes[kind].index, kind);
        assert_int_equal(info_of(world, shapes[kind]).kind, kind);
    }
    cairn_world_destroy(world);
    assert_int_equal(miser.heap.used, 0);
}

TEST(the_hosts_rounding_mode_does_not_change_a_shape)
{
    cairn_world *world = new_world();
    cairn_shape plain[CAIRN_SHAPE_COMPOUND + 1] = {{0, 0}}, odd[CAIRN_SHAPE_COMPOUND + 1] = {{0, 0}};
    for (cairn_shape_kind kind = 0; kind <= CAIRN_SHAPE_COMPOUND; kind++) {
        assert_int_equal(make_kind(world, kind, plain), CAIRN_OK);
        fesetround(FE_UPWARD);
        const cairn_status status = make_kind(world, kind, odd);
        fesetround(FE_TONEAREST);
        assert_int_equal(status, CAIRN_OK);
        const cairn_shape_info expected = info_of(world, plain[kind]), actual = info_of(world, odd[kind]);
        assert_memory_equal(&actual, &expected, sizeof actual);
    }
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shape_tells_its_size_and_counts),
        cmocka_unit_test(a_shape_lives_while_it_is_used_and_its_handle_dies_with_it),
        cmocka_unit_test(bad_sizes_are_refused_by_name),
        cmocka_unit_test(bad_arrays_are_refused_with_the_place),
        cmocka_unit_test(each_refused_allocation_gives_an_error_and_leaks_nothing),
        cmocka_unit_test(the_hosts_rounding_mode_does_not_change_a_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
