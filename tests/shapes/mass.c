// Mass properties against textbook formulas, and against sums over a fine lattice.
#include "physics/shapes/compound.h"
#include "physics/shapes/hull.h"
#include "physics/shapes/mesh.h"
#include "physics/shapes/round.h"
#include "physics/shapes/shape_type.h"
#include "tests/shapes/samples.h"

#define assert_close(value, expected) assert_near(value, expected, 2e-5 * fabs((double)(expected)))

static Heap heap;

static float moment_about(const MassData *mass, Vec3 axis)
{
    const Vec3 local = quat_unrotate(mass->axes, axis);
    return vec_dot(mass->inertia, vec_mul(local, local));
}

static MassData take_mass(Geometry *geometry)
{
    const MassData mass = geometry->unit_mass;
    geometry_free(&heap, geometry);
    return mass;
}

static void assert_same_mass(MassData actual, MassData expected, Transform pose, float size)
{
    uint64_t seed = 1;
    assert_close(actual.mass, expected.mass);
    assert_below(vec_length(vec_sub(actual.center, transform_point(pose, expected.center))), 1e-5 * size);
    for (int i = 0; i < 12; i++) {
        const Vec3 axis = random_direction(&seed);
        assert_close(moment_about(&actual, quat_rotate(pose.rotation, axis)), moment_about(&expected, axis));
    }
}

TEST(simple_solids_weigh_what_the_textbook_says)
{
    const MassData ball = take_mass(sphere_create(&heap, 2));
    assert_close(ball.mass, 32 * PI / 3);
    assert_close(ball.inertia.x, 1.6 * ball.mass);

    const MassData box = take_mass(box_create(&heap, (Vec3){0.5f, 1, 1.5f}));
    assert_close(box.mass, 6);
    assert_close(box.inertia.x, 6.5);
    assert_close(box.inertia.y, 5);
    assert_close(box.inertia.z, 2.5);

    const MassData drum = take_mass(cylinder_create(&heap, 1.5f, 2, 2));
    assert_close(drum.mass, 12 * PI);
    assert_close(drum.inertia.y, 2 * drum.mass);
    assert_close(drum.inertia.x, 1.75 * drum.mass);

    const MassData cone = take_mass(cylinder_create(&heap, 2, 3, 0));
    assert_close(cone.mass, 12 * PI);
    assert_close(cone.center.y, -1);
    assert_close(cone.inertia.y, 2.7 * cone.mass);
    assert_close(cone.inertia.x, (1.35 + 0.6) * cone.mass);

    const MassData pill = take_mass(capsule_create(&heap, 1, 1, 1));
    assert_close(pill.mass, 10 * PI / 3);
    assert_true(pill.center.y == 0);
    assert_close(pill.inertia.x, 2 * PI * 7 / 12 + 4 * PI / 3 * (0.4 + 1 + 0.75));
}

// The section at a height is the widest of those of all the balls between the two ends.
static double capsule_section(const float size[3], double y)
{
    double widest = 0;
    for (int i = 0; i <= 1000; i++) {
        const double radius = size[1] + (size[2] - size[1]) * (i / 1000.0), rise = y - size[0] * (i / 500.0 - 1);
        widest = fmax(widest, radius * radius - rise * rise);
    }
    return widest;
}

TEST(a_tapered_capsule_weighs_as_its_slices_do)
{
    static const float sizes[][3] = {{1, 0.8f, 0.2f}, {0.5f, 0, 0.7f}, {0.2f, 1, 0.1f}, {0.25f, 0.5f, 1}};
    for (int c = 0; c < 4; c++) {
        double volume = 0, first = 0, second = 0, polar = 0;
        for (int i = 0; i < 2000; i++) {
            const double y = -2 + (i + 0.5) * 0.002, section = capsule_section(sizes[c], y),
                         slice = PI * section * 0.002;
            volume += slice;
            first += slice * y;
            second += slice * y * y;
            polar += slice * section / 2;
        }
        const MassData mass = take_mass(capsule_create(&heap, sizes[c][0], sizes[c][1], sizes[c][2]));
        assert_close(mass.mass, volume);
        assert_close(mass.center.y, first / volume);
        assert_close(mass.inertia.y, polar);
        assert_close(mass.inertia.z, polar / 2 + second - first * first / volume);
    }
}

TEST(a_turned_box_weighs_the_same_as_a_hull_a_mesh_and_two_halves)
{
    uint64_t seed = 2;
    for (int round = 0; round < 100; round++) {
        const Vec3 half = random_vector(&seed, 0.3f, 2), position = random_vector(&seed, -3, 3);
        const Transform pose = {position, random_rotation(&seed)};
        const MassData expected = take_mass(box_create(&heap, half));
        Vec3 corners[8];
        for (int i = 0; i < 8; i++)
            corners[i] = transform_point(pose, vec_mul(cube_corners[i], half));

        Geometry *built;
        assert_int_equal(hull_create(&heap, (Cloud){corners, 8, {1, 1, 1}}, 64, &built), BUILD_OK);
        assert_same_mass(take_mass(built), expected, pose, 2);

        const MeshSource source = {corners, cube_indices, .vertex_count = 8, .triangle_count = 12, .scale = {1, 1, 1}};
        assert_int_equal(mesh_create(&heap, &source, &built), BUILD_OK);
        assert_same_mass(take_mass(built), expected, pose, 2);

        Geometry *piece = box_create(&heap, (Vec3){half.x / 2, half.y, half.z});
        const Part parts[3] = {
            {piece, {transform_point(pose, (Vec3){half.x / 2, 0, 0}), pose.rotation}, .sensor = false},
            {piece, {{50, 0, 0}, QUAT_IDENTITY}, .sensor = true},
            {piece, {transform_point(pose, (Vec3){-half.x / 2, 0, 0}), pose.rotation}, .sensor = false}};
        assert_same_mass(take_mass(compound_create(&heap, parts, 3)), expected, pose, 2);
        geometry_free(&heap, piece);
    }
}

TEST(a_cube_has_one_moment_and_keeps_its_axes_however_it_is_turned)
{
    uint64_t seed = 3;
    for (int round = 0; round < 50; round++) {
        const Quat turn = random_rotation(&seed);
        Vec3 corners[8];
        for (int i = 0; i < 8; i++)
            corners[i] = quat_rotate(turn, cube_corners[i]);
        Geometry *hull;
        assert_int_equal(hull_create(&heap, (Cloud){corners, 8, {1, 1, 1}}, 8, &hull), BUILD_OK);
        const MassData mass = take_mass(hull);
        assert_true(mass.inertia.x == mass.inertia.y && mass.inertia.y == mass.inertia.z);
        assert_true(mass.axes.w == 1);
    }
}

static MassData mesh_mass(const uint32_t *indices, uint32_t count, Vec3 scale)
{
    const MeshSource source = {cube_corners, indices, .vertex_count = 8, .triangle_count = count, .scale = scale};
    Geometry *mesh;
    assert_int_equal(mesh_create(&heap, &source, &mesh), BUILD_OK);
    return take_mass(mesh);
}

TEST(a_mesh_that_is_mirrored_or_inside_out_keeps_its_mass)
{
    uint32_t reversed[36];
    for (int i = 0; i < 36; i++)
        reversed[i] = cube_indices[35 - i];
    assert_close(mesh_mass(reversed, 12, (Vec3){1, 2, 3}).mass, 48);
    assert_close(mesh_mass(cube_indices, 12, (Vec3){1, -2, 3}).mass, 48);
}

TEST(an_open_mesh_weighs_as_a_shell)
{
    const MassData tube = mesh_mass(cube_indices, 8, (Vec3){1, 1, 1});
    assert_close(tube.mass, 16 * 0.01 * sqrt(12));
    assert_near(tube.inertia.z / tube.mass, 4.0 / 3, 1e-3);

    const MassData sheet = mesh_mass(cube_indices, 2, (Vec3){1, 1, 1});
    assert_close(sheet.center.x, 1);
    assert_close(sheet.inertia.x / sheet.mass, 2.0 / 3);
}

typedef struct Drawing {
    const Geometry *geometry;
    double volume;
    uint64_t count;
} Drawing;

static void check_drawn_triangle(void *context, const Vec3 corners[3])
{
    Drawing *drawing = context;
    const Geometry *geometry = drawing->geometry;
    const Vec3 area = vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
    const Vec3 arm = vec_sub(corners[0], geometry->unit_mass.center);
    assert_above(vec_dot(arm, vec_normalize_or(area, area)), 0.95 * geometry->inner_radius);
    assert_below(vec_length(arm), 1.00001 * geometry->outer_radius);
    assert_true(
        bounds_contain(bounds_grow(geometry->core, geometry->rounding + 1e-5f), (Bounds){corners[0], corners[0]}));
    const Vec3 normal = vec_normalize_or(area, area);
    assert_between(geometry_feature_extent(geometry, (Feature){NONE, NONE}, normal) - vec_dot(normal, corners[0]),
                   -1e-5, 0.05 * geometry->outer_radius);
    drawing->volume += vec_dot(arm, area) / 6;
    drawing->count++;
}

TEST(the_drawn_surface_holds_the_volume_and_lies_between_the_radii)
{
    Geometry *solids[] = {sphere_create(&heap, 2),           capsule_create(&heap, 1, 0.5f, 0.5f),
                          capsule_create(&heap, 1, 0, 0.9f), capsule_create(&heap, 0.1f, 1, 0.2f),
                          cylinder_create(&heap, 1, 2, 0),   cylinder_create(&heap, 3, 1, 2),
                          box_create(&heap, (Vec3){1, 2, 3})};
    for (size_t i = 0; i < sizeof solids / sizeof *solids; i++) {
        Drawing drawing = {solids[i], 0, 0};
        tessellate(solids[i], check_drawn_triangle, &drawing);
        assert_between(drawing.volume / solids[i]->unit_mass.mass, 0.95, 1.00001);
        assert_int_equal(drawing.count, tessellation_size(solids[i]));
        geometry_free(&heap, solids[i]);
    }
    assert_int_equal(heap.used, 0);
}

int main(void)
{
    heap = heap_of_c_library();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simple_solids_weigh_what_the_textbook_says),
        cmocka_unit_test(a_tapered_capsule_weighs_as_its_slices_do),
        cmocka_unit_test(a_turned_box_weighs_the_same_as_a_hull_a_mesh_and_two_halves),
        cmocka_unit_test(a_cube_has_one_moment_and_keeps_its_axes_however_it_is_turned),
        cmocka_unit_test(a_mesh_that_is_mirrored_or_inside_out_keeps_its_mass),
        cmocka_unit_test(an_open_mesh_weighs_as_a_shell),
        cmocka_unit_test(the_drawn_surface_holds_the_volume_and_lies_between_the_radii),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
