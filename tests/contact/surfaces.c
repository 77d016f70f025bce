// Meshes, height fields, planes and compounds: the depth of the solid that they stand for, no ghosts, and sensors.
#include "physics/shapes/compound.h"
#include "physics/shapes/height_field.h"
#include "physics/shapes/hull.h"
#include "physics/shapes/mesh.h"
#include "physics/shapes/plane.h"
#include "physics/shapes/round.h"
#include "tests/contact/reference.h"

#define CELLS 24
#define ROW (CELLS + 1)

static Geometry *mesh_of(Heap *heap, MeshSource source)
{
    Geometry *mesh = NULL;
    assert_int_equal(mesh_create(heap, &source, &mesh), BUILD_OK);
    return mesh;
}

static Geometry *cube_mesh(Heap *heap, Vec3 half, uint32_t triangles)
{
    return mesh_of(heap, (MeshSource){cube_corners, cube_indices, NULL, NULL, 8, triangles, 0, half, false});
}

static Geometry *hull_as_mesh(Heap *heap, const Hull *hull)
{
    uint32_t indices[3 * HULL_MAX_FACES], count = 0;
    for (const HullFace *face = hull_faces(hull); face < hull_faces(hull) + hull->face_count; face++)
        for (uint32_t i = 2; i < face->count; i++)
            for (uint32_t k = 0; k < 3; k++)
                indices[count++] = hull_corners(hull)[face->first + (k ? i + k - 2 : 0)];
    return mesh_of(
        heap,
        (MeshSource){hull_vertices(hull), indices, NULL, NULL, hull->vertex_count, count / 3, 0, {1, 1, 1}, false});
}

// Level at y = 0, from 0 to CELLS * cell along X and Z. Each half has its own material.
static Geometry *grid_mesh(Heap *heap, float cell, bool one_sided)
{
    static const Material materials[2] = {{.id = 1}, {.id = 2}};
    Vec3 vertices[ROW * ROW];
    uint32_t indices[6 * CELLS * CELLS];
    uint16_t triangle_materials[2 * CELLS * CELLS];
    for (uint32_t i = 0; i < ROW; i++)
        for (uint32_t k = 0; k < ROW; k++)
            vertices[i * ROW + k] = (Vec3){(float)i, 0, (float)k};
    for (uint32_t i = 0; i < 6 * CELLS * CELLS; i++) {
        static const uint32_t steps[6] = {0, 1, ROW, 1, ROW + 1, ROW};
        indices[i] = i / 6 / CELLS * ROW + i / 6 % CELLS + steps[i % 6];
        triangle_materials[i / 3] = i >= 3 * CELLS * CELLS;
    }
    return mesh_of(heap, (MeshSource){vertices, indices, materials, triangle_materials, ROW * ROW, 2 * CELLS * CELLS, 2,
                                      vec_splat(cell), one_sided});
}

static Geometry *level_field(Heap *heap, float cell)
{
    static const float heights[ROW * ROW];
    return height_field_create(heap, &(HeightFieldSource){heights, NULL, NULL, ROW, ROW, 0, vec_splat(cell)});
}

// Six by six tiles over the same square as the grid, with their tops at y = 0.
static Geometry *tiled(Heap *heap, const Geometry *tile, float cell)
{
    Part parts[36];
    for (int i = 0; i < 6; i++)
        for (int k = 0; k < 6; k++)
            parts[6 * i + k] =
                (Part){.geometry = tile,
                       .pose = {vec_scale((Vec3){(float)(4 * i + 2), -2, (float)(4 * k + 2)}, cell), QUAT_IDENTITY}};
    return compound_create(heap, parts, 36);
}

// With its top at y = 0, and its centre far off to one side.
static Geometry *slab_under_grid(Heap *heap, const Geometry *slab, float cell)
{
    return compound_create(heap,
                           &(Part){.geometry = slab, .pose = {vec_scale((Vec3){80, -1, -60}, cell), QUAT_IDENTITY}}, 1);
}

static float reach_down(const Geometry *shape, Quat rotation)
{
    return geometry_feature_extent(shape, (Feature){NONE, NONE}, quat_unrotate(rotation, (Vec3){0, -1, 0}));
}

// Puts a shape anywhere near the middle of a level floor, which is turned as a whole.
static void check_level_contact(const Geometry *floor, float cell, const Geometry *shape, const Geometry *solid,
                                int round, uint64_t *seed)
{
    const float size = solid->outer_radius, gap = random_between(seed, -0.02f, 0.02f) * size;
    const Quat any = random_rotation(seed),
               rotation = round % 2 ? any : quat_from_axis_angle((Vec3){0, 1, 0}, round % 4 ? any.w : 0);
    const Quat frame = round % 3 ? QUAT_IDENTITY : random_rotation(seed);
    Vec3 at = vec_scale(random_vector(seed, 10, 14), cell);
    at.y = gap + reach_down(solid, rotation);
    const Collider lower = collider_at(floor, quat_rotate(frame, vec_negate(at)), frame);
    const Collider upper = collider_at(shape, vec_splat(0), quat_mul(frame, rotation));
    const bool swapped = round % 5 == 0 && shape == solid;
    PairTest test = {
        .a = swapped ? upper : lower, .b = swapped ? lower : upper, .margin = (round % 7 ? 0.04f : 0.4f) * size};

    Patch patches[MAX_PATCHES];
    const uint32_t count = collide(&test, patches);
    assert_in_range(count, 1, 2);
    // A mesh's depth is that of the triangles that cut the floor; smaller ones may have sunk right through.
    assert_between(least_separation(patches, count), gap - 0.003f * size,
                   (shape == solid ? gap : fmaxf(gap, gap / 2)) + 0.003f * size);
    for (uint32_t i = 0; i < count; i++)
        assert_below(vec_length(vec_sub(quat_unrotate(frame, patches[i].normal), (Vec3){0, swapped ? -1 : 1, 0})),
                     1e-3);
}

TEST(level_floors_of_many_pieces_push_straight_up)
{
    Heap heap = heap_of_c_library();
    uint64_t seed = 11;
    for (int scale = 0; scale < 5; scale++) {
        const float cell = 0.01f * powf(10, (float)scale);
        Geometry *box = box_create(&heap, vec_splat(2 * cell)), *crate = cube_mesh(&heap, vec_splat(2 * cell), 12);
        Geometry *slab = box_create(&heap, vec_scale((Vec3){100, 1, 100}, cell));
        Geometry *floors[] = {grid_mesh(&heap, cell, false),
                              level_field(&heap, cell),
                              plane_create(&heap),
                              slab_under_grid(&heap, slab, cell),
                              tiled(&heap, box, cell),
                              tiled(&heap, crate, cell),
                              box,
                              crate,
                              slab};
        for (int round = 0; round < 800; round++) {
            const Sample sample = (Sample)(random_bits(&seed) % SAMPLE_COUNT);
            Geometry *shape = random_geometry(&heap, sample, cell * powf(10, random_between(&seed, -1, 0.3f)), &seed);
            for (int i = 0; i < 6; i++)
                check_level_contact(floors[i], cell, shape, shape, round, &seed);
            if (sample == BOX || sample == BOULDER) {
                Geometry *mesh = hull_as_mesh(&heap, as_hull(shape));
                for (int i = 0; i < 4; i++)
                    check_level_contact(floors[i], cell, mesh, shape, round, &seed);
                geometry_free(&heap, mesh);
            }
            geometry_free(&heap, shape);
        }
        for (int i = 0; i < 9; i++)
            geometry_free(&heap, floors[i]);
    }
}

// How well the patches that overlap would part the two solids.
static double best_way_out(const PairTest *solid, const Patch *patches, uint32_t count)
{
    double best = -1e300;
    for (uint32_t i = 0; i < count; i++)
        if (least_separation(&patches[i], 1) < 0)
            best = fmax(best, reference_gap_along(&solid->a, &solid->b, patches[i].normal));
    return best;
}

TEST(mesh_of_a_rock_is_touched_as_the_rock_is)
{
    Heap heap = heap_of_c_library();
    for (uint32_t round = 0; round < 3000; round++) {
        uint64_t seed = round;
        const float size = powf(10, random_between(&seed, -2, 2)), gap = -size * random_between(&seed, 0.005f, 0.02f);
        Geometry *rock = random_geometry(&heap, round % 3 ? ROCK : BOX, 2 * size, &seed);
        Geometry *shape = random_geometry(&heap, round / 3 % SAMPLE_COUNT, size, &seed);
        Geometry *mesh = hull_as_mesh(&heap, as_hull(rock));
        Geometry *other = shape->kind == GEOMETRY_HULL && round % 2 ? hull_as_mesh(&heap, as_hull(shape)) : NULL;
        const Quat turn_a = random_rotation(&seed), turn_b = random_rotation(&seed);
        PairTest solid = {.a = collider_at(rock, vec_scale(random_direction(&seed), 2 * size), turn_a),
                          .b = collider_at(shape, vec_splat(0), turn_b),
                          .margin = 0.04f * size};
        bring_together(&solid, gap);
        PairTest test = solid;
        test.a.geometry = mesh;
        test.b.geometry = other ? other : shape;

        Patch patches[MAX_PATCHES];
        const uint32_t count = collide(&test, patches);
        assert_in_range(count, 1, MAX_PATCHES);
        assert_near(least_separation(patches, count), gap, 0.005f * size - 0.5f * gap);
        assert_above(best_way_out(&solid, patches, count), gap - (other ? 0.1f : 0.005f) * size);
        if (other)
            geometry_free(&heap, other);
        geometry_free(&heap, mesh);
        geometry_free(&heap, shape);
        geometry_free(&heap, rock);
    }
}

TEST(clearance_from_a_mesh_is_never_more_than_the_distance)
{
    Heap heap = heap_of_c_library();
    uint64_t seed = 7;
    double claimed = 0, real = 0;
    for (uint32_t round = 0; round < 1000; round++) {
        Geometry *rock = random_geometry(&heap, BOULDER, 4, &seed), *mesh = hull_as_mesh(&heap, as_hull(rock));
        Geometry *shape = random_geometry(&heap, round % SAMPLE_COUNT, 0.5f, &seed);
        const Quat turn_a = random_rotation(&seed), turn_b = random_rotation(&seed);
        PairTest test = {.a = collider_at(rock, vec_scale(random_direction(&seed), 4), turn_a),
                         .b = collider_at(shape, vec_splat(0), turn_b),
                         .margin = 0.02f};
        const float gap = random_between(&seed, 0.03f, 2);
        bring_together(&test, gap);
        test.a.geometry = mesh;
        Patch patches[MAX_PATCHES];
        assert_int_equal(collide(&test, patches), 0);
        assert_below(test.clearance.gap, gap + 1e-4);
        claimed += test.clearance.gap;
        real += gap;
        geometry_free(&heap, shape);
        geometry_free(&heap, mesh);
        geometry_free(&heap, rock);
    }
    assert_above(claimed, 0.1 * real); // the margin alone would be a fiftieth
}

static uint32_t collide_at(const Geometry *a, const Geometry *b, Vec3 position, float margin, Patch *patches)
{
    PairTest test = {.a = collider_at(a, vec_negate(position), QUAT_IDENTITY),
                     .b = collider_at(b, vec_splat(0), QUAT_IDENTITY),
                     .margin = margin};
    return collide(&test, patches);
}

TEST(cube_slides_off_a_table_without_catching_its_side)
{
    Heap heap = heap_of_c_library();
    Geometry *table = cube_mesh(&heap, vec_splat(2), 12), *cube = box_create(&heap, vec_splat(0.5f));
    for (int step = 0; step < 1200; step++) {
        Patch patches[MAX_PATCHES];
        const Vec3 at = {1.2f + 0.001f * (float)step, 2.497f, 0.3f};
        assert_int_equal(collide_at(table, cube, at, 0.1f, patches), 1);
        assert_near(patches[0].normal.y, 1, 1e-6);
        assert_int_equal(patches[0].count, 4);
    }
    geometry_free(&heap, table);
    geometry_free(&heap, cube);
}

TEST(ball_in_the_corner_of_a_room_touches_three_walls)
{
    Heap heap = heap_of_c_library();
    Geometry *room = cube_mesh(&heap, vec_splat(2), 12), *ball = sphere_create(&heap, 0.5f);
    Geometry *crate = cube_mesh(&heap, vec_splat(0.5f), 12);
    for (int i = 0; i < 2; i++) {
        Patch patches[MAX_PATCHES];
        assert_int_equal(collide_at(room, i ? crate : ball, (Vec3){1.501f, -1.501f, 1.501f}, 0.02f, patches), 3);
        const Vec3 sum = vec_add(vec_add(patches[0].normal, patches[1].normal), patches[2].normal);
        assert_below(vec_length(vec_sub(sum, (Vec3){-1, 1, -1})), 1e-5);
    }
    geometry_free(&heap, room);
    geometry_free(&heap, ball);
    geometry_free(&heap, crate);
}

TEST(open_mesh_that_has_sunk_in_is_only_pushed_out)
{
    Heap heap = heap_of_c_library();
    Geometry *floor = level_field(&heap, 0.1f), *tube = cube_mesh(&heap, vec_splat(0.5f), 10);
    Patch patches[MAX_PATCHES];
    assert_int_equal(collide_at(floor, tube, (Vec3){1.23f, 0.495f, 1.17f}, 0.02f, patches), 1);
    assert_near(patches[0].normal.y, 1, 1e-6);
    assert_near(least_separation(patches, 1), -0.005, 1e-5);
    geometry_free(&heap, floor);
    geometry_free(&heap, tube);
}

TEST(only_a_one_sided_mesh_lets_a_ball_through_from_behind)
{
    Heap heap = heap_of_c_library();
    Geometry *ball = sphere_create(&heap, 0.5f);
    for (int one_sided = 0; one_sided < 2; one_sided++) {
        Geometry *floor = grid_mesh(&heap, 1, one_sided);
        Patch patches[MAX_PATCHES];
        assert_int_equal(collide_at(floor, ball, (Vec3){5.3f, 0.45f, 5.1f}, 0, patches), 1);
        assert_int_equal(collide_at(floor, ball, (Vec3){5.3f, -0.45f, 5.1f}, 0, patches), !one_sided);
        if (!one_sided)
            assert_near(patches[0].normal.y, -1, 0);
        geometry_free(&heap, floor);
    }
    geometry_free(&heap, ball);
}

TEST(slab_on_hundreds_of_triangles_has_one_full_patch_per_material)
{
    Heap heap = heap_of_c_library();
    Geometry *floor = grid_mesh(&heap, 1, false), *slab = box_create(&heap, (Vec3){10, 1, 10});
    Patch patches[MAX_PATCHES];
    assert_int_equal(collide_at(floor, slab, (Vec3){12, 0.99f, 12}, 0.04f, patches), 2);
    assert_int_equal(geometry_material(floor, patches[0].feature_a, NULL)->id +
                         geometry_material(floor, patches[1].feature_a, NULL)->id,
                     3);
    for (int i = 0; i < 2; i++) {
        const Vec3 *p = patches[i].points;
        assert_int_equal(patches[i].count, 4);
        assert_near(vec_length(vec_cross(vec_sub(p[2], p[0]), vec_sub(p[3], p[1]))) / 2, 200, 2);
    }
    geometry_free(&heap, floor);
    geometry_free(&heap, slab);
}

static bool senses(const Geometry *sensor, bool whole, const Geometry *visitor, Vec3 at, uint32_t *part)
{
    const Collider around = collider_at(sensor, vec_negate(at), QUAT_IDENTITY);
    const Collider inside = collider_at(visitor, vec_splat(0), QUAT_IDENTITY);
    return sensor_overlaps(&around, whole, &inside, part);
}

TEST(sensor_and_filtered_parts_make_no_contact)
{
    Heap heap = heap_of_c_library();
    Geometry *ball = sphere_create(&heap, 0.5f);
    const Part parts[3] = {{.geometry = ball, .pose = {{0, 0, 0}, QUAT_IDENTITY}},
                           {.geometry = ball, .pose = {{3, 0, 0}, QUAT_IDENTITY}, .sensor = true},
                           {.geometry = ball,
                            .pose = {{6, 0, 0}, QUAT_IDENTITY},
                            .has_filter = true,
                            .filter = {.category = 1, .mask = 2}}};
    Geometry *compound = compound_create(&heap, parts, 3);
    for (uint32_t i = 0; i < 3; i++) {
        Patch patches[MAX_PATCHES];
        uint32_t part;
        const Vec3 at = {3 * (float)i, 0.9f, 0};
        assert_int_equal(collide_at(compound, ball, at, 0, patches), i == 0);
        assert_int_equal(collide_at(ball, compound, vec_negate(at), 0, patches), i == 0);
        assert_int_equal(senses(ball, true, compound, vec_negate(at), &part), i == 0);
        assert_int_equal(senses(compound, true, ball, at, &part), i < 2);
        assert_int_equal(senses(compound, false, ball, at, &part), i == 1);
        assert_int_equal(part, i == 1 ? 1 : NONE);
    }
    geometry_free(&heap, compound);
    geometry_free(&heap, ball);
}

TEST(closed_mesh_senses_its_whole_volume)
{
    Heap heap = heap_of_c_library();
    Geometry *closed = cube_mesh(&heap, vec_splat(2), 12), *open = cube_mesh(&heap, vec_splat(2), 10);
    Geometry *ball = sphere_create(&heap, 0.1f), *plane = plane_create(&heap);
    uint32_t part;
    for (int step = -30; step <= 30; step++) {
        const float s = 0.09f * (float)step;
        assert_int_equal(senses(closed, true, ball, (Vec3){s, 0, s}, &part),
                         hypotf(fmaxf(fabsf(s) - 2, 0), fmaxf(fabsf(s) - 2, 0)) < 0.1f);
        assert_int_equal(senses(closed, true, ball, (Vec3){0, s, 0}, &part), fabsf(s) < 2.1f);
        assert_int_equal(senses(open, true, ball, (Vec3){0, s, 0}, &part), fabsf(fabsf(s) - 2) < 0.1f);
        assert_int_equal(senses(plane, true, closed, (Vec3){0, s, 0}, &part), s < 2);
    }
    geometry_free(&heap, closed);
    geometry_free(&heap, open);
    geometry_free(&heap, ball);
    geometry_free(&heap, plane);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(level_floors_of_many_pieces_push_straight_up),
        cmocka_unit_test(mesh_of_a_rock_is_touched_as_the_rock_is),
        cmocka_unit_test(clearance_from_a_mesh_is_never_more_than_the_distance),
        cmocka_unit_test(cube_slides_off_a_table_without_catching_its_side),
        cmocka_unit_test(ball_in_the_corner_of_a_room_touches_three_walls),
        cmocka_unit_test(open_mesh_that_has_sunk_in_is_only_pushed_out),
        cmocka_unit_test(only_a_one_sided_mesh_lets_a_ball_through_from_behind),
        cmocka_unit_test(slab_on_hundreds_of_triangles_has_one_full_patch_per_material),
        cmocka_unit_test(sensor_and_filtered_parts_make_no_contact),
        cmocka_unit_test(closed_mesh_senses_its_whole_volume),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
