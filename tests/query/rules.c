// What query.h promises: filters, ties, starting inside, watertight meshes, and errors.
#include "tests/world/rig.h"

#include <string.h>

static const cairn_vec3 down = {0, -1, 0}, east = {1, 0, 0};

static cairn_hit only_hit(const cairn_world *world, cairn_query query)
{
    cairn_hit hit;
    uint32_t count;
    OK(cairn_world_query(world, &query, &hit, 1, &count));
    assert_int_equal(count, 1);
    return hit;
}

static uint32_t hit_count(const cairn_world *world, cairn_query query)
{
    cairn_hit hits[16];
    uint32_t count;
    query.mode = CAIRN_QUERY_ALL;
    OK(cairn_world_query(world, &query, hits, 16, &count));
    return count;
}

static cairn_query ray_from(double x, double y, double z, cairn_vec3 direction)
{
    return cairn_query_ray((cairn_position){x, y, z}, direction, 1e30f);
}

enum { CELLS = 12, ROW = CELLS + 1 };

// The same bumpy square as a mesh or as a height field.
static cairn_shape bumpy_square(cairn_world *world, bool as_mesh, cairn_vec3 vertices[ROW * ROW])
{
    uint64_t seed = 5;
    float heights[ROW * ROW];
    uint32_t indices[6 * CELLS * CELLS], count = 0;
    for (uint32_t v = 0; v < ROW * ROW; v++) {
        const uint32_t i = v % ROW, k = v / ROW, cell[6] = {v, v + ROW, v + ROW + 1, v, v + ROW + 1, v + 1};
        heights[v] = k < 4 ? 0 : random_between(&seed, -0.05f, 0.05f);
        vertices[v] = (cairn_vec3){0.3f * (float)i, heights[v], 0.7f * (float)k};
        for (int c = 0; c < 6 && i < CELLS && k < CELLS; c++)
            indices[count++] = cell[c];
    }
    const cairn_mesh_def mesh = cairn_mesh_defaults(vertices, ROW * ROW, indices, count / 3);
    cairn_height_field_def field = cairn_height_field_defaults(heights, ROW, ROW);
    field.scale = (cairn_vec3){0.3f, 1, 0.7f};
    cairn_shape shape;
    OK(as_mesh ? cairn_shape_mesh(world, &mesh, &shape) : cairn_shape_height_field(world, &field, &shape));
    return shape;
}

TEST(rays_through_shared_edges_and_vertices_never_leak)
{
    uint64_t seed = 1;
    for (int variant = 0; variant < 4; variant++) {
        cairn_world *world = world_of(restless_def());
        cairn_vec3 vertices[ROW * ROW];
        cairn_body_def def = def_at(bumpy_square(world, variant % 2, vertices), variant < 2 ? 0 : 5e5, 0, 0);
        def.type = CAIRN_BODY_STATIC;
        def.rotation = turn_about((cairn_vec3){0.6f, 0, 0.8f}, variant < 2 ? 0 : 0.9);
        add(world, def);
        for (int i = 0; i < 40000; i++) {
            const uint32_t row = 2 + (uint32_t)(random_bits(&seed) % (CELLS - 3));
            const uint32_t v = row * ROW + 2 + (uint32_t)(random_bits(&seed) % (CELLS - 3));
            const cairn_vec3 a = vertices[v], b = vertices[v + (i % 3 == 0 ? 1 : ROW + (uint32_t)(i % 3 - 1))];
            const float share = i % 2 ? 0 : random_between(&seed, 0, 1), away = i % 7 ? 3 : 900;
            const cairn_vec3 at =
                rotated(def.rotation,
                        (cairn_vec3){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y), a.z + share * (b.z - a.z)});
            const float slant_x = i % 5 ? random_between(&seed, -1, 1) : 0,
                        slant_z = i % 5 ? random_between(&seed, -1, 1) : 0;
            const cairn_vec3 d = rotated(def.rotation, (cairn_vec3){slant_x, i % 11 ? -1.0f : 1.0f, slant_z});
            const cairn_hit hit = only_hit(world, ray_from(def.position.x + at.x - (double)away * d.x,
                                                           at.y - (double)away * d.y, at.z - (double)away * d.z, d));
            assert_near(hit.distance, away * length_of(d), 1e-5 + 2e-6 * away);
        }
        cairn_world_destroy(world);
    }
}

TEST(cast_that_starts_inside_hits_at_zero_unless_told_not_to)
{
    cairn_world *world = floored(restless_def());
    const cairn_body cube = add_cube(world, 0, 3, 0);
    cairn_query casts[2] = {
        ray_from(0, 3.4, 0, down),
        cairn_query_shape_cast(ball_shape(world, 0.25f), (cairn_position){0, 3.4, 0}, no_turn, down, 10)};
    for (int i = 0; i < 2; i++) {
        const cairn_hit inside = only_hit(world, casts[i]);
        assert_true(inside.started_inside && inside.distance == 0 && inside.body.index == cube.index);
        assert_near(inside.normal.y, 1, 1e-5);
        assert_near(inside.depth, 0.35 * i, 1e-4);
        casts[i].flags = CAIRN_QUERY_SKIP_INSIDE;
        assert_near(only_hit(world, casts[i]).distance, 3.4 - 0.25 * i, 1e-4);
    }
    const cairn_hit nearest = only_hit(world, cairn_query_closest_point((cairn_position){0.4, 3, 0}, 0));
    assert_near(nearest.distance, -0.1, 1e-5);
    assert_near(nearest.point.x, 0.5, 1e-5);
    cairn_world_destroy(world);
}

TEST(cast_from_a_surface_hits_it_only_by_heading_in)
{
    cairn_world *world = floored(restless_def());
    cairn_query cast =
        cairn_query_shape_cast(box_shape(world, 1, 1, 1), (cairn_position){0, 0.5, 0}, no_turn, east, 10);
    assert_int_equal(hit_count(world, cast), 0);
    assert_int_equal(hit_count(world, ray_from(0, 0, 0, (cairn_vec3){0, 1, 0})), 0);
    cast.direction = down;
    assert_false(only_hit(world, cast).started_inside);
    assert_false(only_hit(world, ray_from(0, 0, 0, down)).started_inside);
    cairn_world_destroy(world);
}

TEST(equal_distances_go_to_the_lower_index)
{
    cairn_world *world = world_of(restless_def());
    const cairn_body first = add_cube(world, 0, 0, 0);
    for (int i = 1; i < 30; i++)
        add_cube(world, 0.01 * i, 0, 0);
    assert_int_equal(only_hit(world, ray_from(0.2, 5, 0, down)).body.index, first.index);
    cairn_world_destroy(world);
}

TEST(long_ray_far_from_the_origin_tells_a_millimetre)
{
    cairn_world *world = world_of(restless_def());
    add(world, def_at(ball_shape(world, 0.01f), 9e6, 5e5, -5e5));
    assert_near(only_hit(world, ray_from(9e6 - 2000, 5e5 + 0.006, -5e5, east)).point.x, 9e6 - 0.008, 1e-6);
    assert_int_equal(hit_count(world, ray_from(9e6 - 2000, 5e5 + 0.011, -5e5, east)), 0);
    cairn_world_destroy(world);
}

static bool has_odd_user_data(void *context, cairn_body body, uint64_t user_data)
{
    return user_data % 2 && cairn_body_exists(context, body);
}

TEST(filters_flags_lists_and_callbacks_choose_the_bodies)
{
    cairn_world *world = world_of(restless_def());
    cairn_body bodies[5];
    for (uint32_t i = 0; i < 5; i++) {
        cairn_body_def def = def_at(box_shape(world, 1, 1, 1), 2 + 2 * i, 0, 0);
        def.type = i < 2 ? (cairn_body_type)i : CAIRN_BODY_DYNAMIC;
        def.flags = i == 3 ? CAIRN_BODY_SENSOR : i == 4 ? CAIRN_BODY_DISABLED : 0;
        def.filter.category = 1U << i;
        def.user_data = i;
        bodies[i] = add(world, def);
    }
    const cairn_query ray = ray_from(0, 0, 0, east);
    cairn_query query = ray;
    assert_int_equal(hit_count(world, query), 3);
    query.flags = CAIRN_QUERY_SENSORS;
    assert_int_equal(hit_count(world, query), 4);
    query.flags = CAIRN_QUERY_SKIP_STATIC | CAIRN_QUERY_SKIP_KINEMATIC;
    assert_int_equal(only_hit(world, query).user_data, 2);
    query = ray;
    query.filter.mask = 2;
    assert_int_equal(only_hit(world, query).user_data, 1);
    query = ray;
    query.ignored = bodies;
    query.ignored_count = 2;
    assert_int_equal(only_hit(world, query).user_data, 2);
    query = ray;
    query.accept = has_odd_user_data;
    query.context = world;
    assert_int_equal(only_hit(world, query).user_data, 1);
    cairn_world_destroy(world);
}

TEST(hit_names_the_part_the_triangle_and_their_material)
{
    cairn_world *world = world_of(restless_def());
    cairn_material materials[2] = {cairn_material_defaults(), cairn_material_defaults()};
    materials[1].id = 7;
    cairn_mesh_def mesh = cairn_mesh_defaults((cairn_vec3[]){{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {1, 0, 1}}, 4,
                                              (uint32_t[]){0, 1, 2, 2, 1, 3}, 2);
    mesh.materials = materials;
    mesh.material_count = 2;
    mesh.triangle_materials = (uint16_t[]){0, 1};
    mesh.one_sided = true;
    const cairn_shape ball = ball_shape(world, 0.1f);
    cairn_part parts[3] = {cairn_part_defaults(ball), cairn_part_defaults(ball), cairn_part_defaults(ball)};
    OK(cairn_shape_mesh(world, &mesh, &parts[2].shape));
    parts[0].position = parts[1].position = (cairn_vec3){0.8f, 1, 0.8f};
    parts[0].sensor = true;
    parts[1].filter = &(cairn_filter){2, UINT64_MAX, 0};
    cairn_shape shape;
    OK(cairn_shape_compound(world, parts, 3, &shape));
    add(world, def_at(shape, 0, 0, 0));
    for (int kind = CAIRN_QUERY_RAY; kind <= CAIRN_QUERY_SHAPE_CAST; kind++) {
        cairn_query query = cairn_query_shape_cast(ball, (cairn_position){0.8, 3, 0.8}, no_turn, down, 9);
        query.kind = (cairn_query_kind)kind;
        assert_int_equal(only_hit(world, query).part, 1);
        query.filter.mask = 1;
        const cairn_hit hit = only_hit(world, query);
        assert_true(hit.part == 2 && hit.triangle == 1 && hit.material.id == 7);
        query.position.y = -3;
        query.direction.y = 1;
        assert_int_equal(hit_count(world, query), 0);
        query.flags = CAIRN_QUERY_SENSORS;
        assert_int_equal(only_hit(world, query).part, 0);
    }
    cairn_world_destroy(world);
}

TEST(too_little_room_gives_the_count_and_the_nearest_hits)
{
    cairn_world *world = world_of(restless_def());
    for (int i = 9; i > 0; i--)
        add_cube(world, 2 * i, 0, 0);
    cairn_query query = ray_from(0, 0, 0, east);
    query.mode = CAIRN_QUERY_ALL;
    cairn_hit hits[2];
    uint32_t count;
    assert_int_equal(cairn_world_query(world, &query, hits, 2, &count), CAIRN_ERROR_TOO_SMALL);
    assert_true(count == 9 && hits[0].distance == 1.5f && hits[1].distance == 3.5f);
    assert_int_equal(cairn_world_query_batch(world, &query, 1, NULL, 0, &count), CAIRN_ERROR_TOO_SMALL);
    assert_int_equal(count, 9);
    cairn_world_destroy(world);
}

static void assert_refused(cairn_world *world, cairn_query query, cairn_status status, const char *word)
{
    cairn_hit hits[2];
    uint32_t counts[2] = {77, 77};
    assert_int_equal(cairn_world_query(world, &query, hits, 1, counts), status);
    assert_non_null(strstr(cairn_world_error(world), word));
    assert_int_equal(
        cairn_world_query_batch(world, (cairn_query[]){ray_from(0, 1, 0, down), query}, 2, hits, 1, counts), status);
    assert_non_null(strstr(cairn_world_error(world), "item 1"));
    assert_int_equal(counts[0], 77);
}

TEST(bad_queries_get_named_errors)
{
    cairn_world *world = floored(restless_def());
    const cairn_position here = {0, 1, 0};
    cairn_shape stale = ball_shape(world, 1), plane;
    OK(cairn_shape_plane(world, &plane));
    OK(cairn_shape_destroy(world, stale));
    assert_refused(world, ray_from(0, 1, 0, no_vector), CAIRN_ERROR_OUT_OF_RANGE, "direction");
    assert_refused(world, ray_from(0, NAN, 0, down), CAIRN_ERROR_NOT_FINITE, "position");
    assert_refused(world, ray_from(0, 1, 0, (cairn_vec3){INFINITY, 0, 0}), CAIRN_ERROR_NOT_FINITE, "direction");
    assert_refused(world, cairn_query_closest_point(here, -1), CAIRN_ERROR_OUT_OF_RANGE, "max_distance");
    assert_refused(world, cairn_query_overlap(stale, here, no_turn), CAIRN_ERROR_BAD_HANDLE, "shape");
    assert_refused(world, cairn_query_overlap(plane, here, no_turn), CAIRN_ERROR_INVALID, "plane");
    assert_refused(world, cairn_query_overlap(ball_shape(world, 1), here, (cairn_quat){0}), CAIRN_ERROR_OUT_OF_RANGE,
                   "rotation");
    assert_near(only_hit(world, ray_from(0, 1, 0, (cairn_vec3){0, -1e-40f, 0})).distance, 1, 1e-6);
    cairn_world_destroy(world);
}

typedef struct Intruder {
    const cairn_world *world;
    cairn_status status;
} Intruder;

static void query_from_the_editor(void *context, cairn_contact_edit *contact)
{
    Intruder *intruder = context;
    const cairn_query query = cairn_query_closest_point(contact->point, 1);
    uint32_t count;
    intruder->status = cairn_world_query(intruder->world, &query, NULL, 0, &count);
}

TEST(query_in_the_middle_of_a_step_is_refused)
{
    cairn_world *world = floored(restless_def());
    OK(cairn_body_set_flags(world, add_cube(world, 0, 0.5, 0), CAIRN_BODY_EDIT_CONTACTS, true));
    Intruder intruder = {world, CAIRN_OK};
    OK(cairn_world_set_contact_editor(world, query_from_the_editor, &intruder));
    run(world, 1);
    assert_int_equal(intruder.status, CAIRN_ERROR_BUSY);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_through_shared_edges_and_vertices_never_leak),
        cmocka_unit_test(cast_that_starts_inside_hits_at_zero_unless_told_not_to),
        cmocka_unit_test(cast_from_a_surface_hits_it_only_by_heading_in),
        cmocka_unit_test(equal_distances_go_to_the_lower_index),
        cmocka_unit_test(long_ray_far_from_the_origin_tells_a_millimetre),
        cmocka_unit_test(filters_flags_lists_and_callbacks_choose_the_bodies),
        cmocka_unit_test(hit_names_the_part_the_triangle_and_their_material),
        cmocka_unit_test(too_little_room_gives_the_count_and_the_nearest_hits),
        cmocka_unit_test(bad_queries_get_named_errors),
        cmocka_unit_test(query_in_the_middle_of_a_step_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
