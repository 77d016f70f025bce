// Debug drawing shows what the rest of the API reports.
#include "runtime/tools/scenes/scene.h"
#include "tests/world/rig.h"

#include <string.h>

enum { ROOM = 20000, EVERY_LAYER = 2 * CAIRN_DEBUG_GRAPH - 1 };

static cairn_debug_shape shapes[ROOM];
static cairn_debug_line lines[ROOM];
static cairn_debug_point points[ROOM];

static cairn_debug_def layers_def(uint32_t layers, cairn_debug_coloring coloring)
{
    cairn_debug_def def = cairn_debug_defaults();
    def.layers = layers;
    def.coloring = coloring;
    return def;
}

static cairn_debug_drawing draw(const cairn_world *world, cairn_debug_def def)
{
    cairn_debug_drawing drawing = {shapes, lines, points, ROOM, ROOM, ROOM, 0, 0, 0};
    OK(cairn_world_debug_draw(world, &def, &drawing));
    return drawing;
}

static cairn_debug_drawing draw_layers(const cairn_world *world, uint32_t layers)
{
    return draw(world, layers_def(layers, CAIRN_DEBUG_BY_BODY));
}

static double miss(cairn_vec3 point, double x, double y, double z)
{
    return distance_between((cairn_position){point.x, point.y, point.z}, (cairn_position){x, y, z});
}

static bool same_color(cairn_debug_color a, cairn_debug_color b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

static cairn_world *scene_world(const char *spec, cairn_world_def def)
{
    Scene scene;
    char error[SCENE_ERROR_SIZE];
    assert_true(scene_build(spec, &scene, error));
    cairn_world *world = world_of(def);
    OK(scene_add_to_world(&scene, world, 0, NULL));
    scene_free(&scene);
    return world;
}

TEST(parts_are_drawn_exactly_in_place_far_from_the_origin)
{
    cairn_world *world = world_of(weightless_def());
    cairn_part parts[2] = {cairn_part_defaults(box_shape(world, 1, 1, 1)), cairn_part_defaults(ball_shape(world, 1))};
    parts[0].position.x = 2;
    parts[1].sensor = true;
    cairn_shape compound;
    OK(cairn_shape_compound(world, parts, 2, &compound));
    cairn_body_def body = def_at(compound, 5e6 + 0.001, 0, 0);
    body.rotation = turn_about((cairn_vec3){0, 0, 1}, acos(0));
    const cairn_body handle = add(world, body);

    cairn_debug_def def = cairn_debug_defaults();
    def.origin.x = 5e6;
    assert_int_equal(draw(world, def).shape_count, 2);
    assert_below(miss(shapes[0].position, 0.001, 2, 0), 1e-6);
    assert_below(angle_between(shapes[0].rotation, body.rotation), 1e-6);
    for (int i = 0; i < 2; i++) {
        assert_memory_equal(&shapes[i].shape, &parts[i].shape, sizeof compound);
        assert_memory_equal(&shapes[i].body, &handle, sizeof handle);
        assert_int_equal(shapes[i].color.a < 255, parts[i].sensor);
    }
    cairn_world_destroy(world);
}

TEST(disabled_destroyed_and_distant_bodies_are_left_out)
{
    cairn_world *world = world_of(weightless_def());
    OK(cairn_body_set_flags(world, add_cube(world, 0, 0, 0), CAIRN_BODY_DISABLED, true));
    const cairn_body reaching_in = add_cube(world, 10.4, 0, 0);
    add_cube(world, 0, -10.6, 0);
    OK(cairn_body_destroy(world, add_cube(world, 3, 0, 0)));
    cairn_debug_def def = cairn_debug_defaults();
    assert_int_equal(draw(world, def).shape_count, 2);
    def.range = 10;
    assert_int_equal(draw(world, def).shape_count, 1);
    assert_int_equal(shapes[0].body.index, reaching_in.index);
    cairn_world_destroy(world);
}

// The signed distance to the hull of two balls, which is the union of all the balls between them.
static double capsule_distance(cairn_vec3 p, double half_height, double bottom, double top)
{
    double nearest = INFINITY;
    for (int i = 0; i <= 500; i++)
        nearest = fmin(nearest, miss(p, 0, half_height * (i / 250.0 - 1), 0) - (bottom + (top - bottom) * i / 500));
    return nearest;
}

TEST(a_capsules_outline_lies_on_it_and_reaches_both_ends)
{
    uint64_t seed = 8;
    for (int trial = 0; trial < 40; trial++) {
        const float h = random_between(&seed, 0.05f, 1), bottom = random_between(&seed, 0.2f, 1);
        const float top = random_between(&seed, 0.2f, 1);
        cairn_world *world = world_of(weightless_def());
        cairn_shape capsule;
        OK(cairn_shape_capsule(world, h, bottom, top, &capsule));
        add(world, def_at(capsule, 0, 0, 0));
        const uint32_t count = draw_layers(world, CAIRN_DEBUG_OUTLINES).line_count;
        float lowest = 0, highest = 0;
        for (uint32_t i = 0; i < count; i++) {
            assert_near(capsule_distance(lines[i].from, h, bottom, top), 0, 1e-4);
            lowest = fminf(lowest, lines[i].from.y);
            highest = fmaxf(highest, lines[i].to.y);
        }
        assert_near(lowest, fminf(-h - bottom, h - top), 1e-5);
        assert_near(highest, fmaxf(h + top, bottom - h), 1e-5);
        cairn_world_destroy(world);
    }
}

TEST(a_box_has_twelve_edges_inside_its_bounds_and_a_plane_has_no_bounds)
{
    cairn_world *world = world_of(weightless_def());
    add(world, def_at(box_shape(world, 2, 4, 4), 0, 9, 0));
    assert_int_equal(draw_layers(world, CAIRN_DEBUG_OUTLINES).line_count, 12);
    for (int i = 0; i < 12; i++)
        assert_near(miss(lines[i].from, 0, 9, 0), 3, 1e-6);
    cairn_body_def ground = floor_def(world);
    OK(cairn_shape_plane(world, &ground.shape));
    add(world, ground);
    assert_int_equal(draw_layers(world, CAIRN_DEBUG_BOUNDS).line_count, 12);
    for (int i = 0; i < 12; i++)
        assert_between(miss(lines[i].to, 0, 9, 0), 3, 4);
    cairn_world_destroy(world);
}

TEST(a_resting_cube_shows_four_corners_and_a_normal_out_of_the_floor)
{
    cairn_world *world = floored(restless_def());
    add_cube(world, 3, 0.5, 0);
    run(world, 10);
    const cairn_debug_drawing drawing = draw_layers(world, CAIRN_DEBUG_CONTACTS);
    assert_int_equal(drawing.point_count, 4);
    for (int i = 0; i < 4; i++)
        assert_near(miss(points[i].position, 3, 0, 0), sqrt(0.5), 1e-3);
    assert_int_equal(drawing.line_count, 1);
    assert_below(miss(lines[0].to, 3, 0.25, 0), 2e-3);
    cairn_world_destroy(world);
}

TEST(a_velocity_line_ends_where_the_body_will_be)
{
    cairn_world *world = floored(weightless_def());
    const cairn_body cube = add_cube(world, 0, 5, 0);
    OK(cairn_body_set_velocity(world, cube, (cairn_vec3){3, 2, -1}, no_vector));
    assert_int_equal(draw_layers(world, CAIRN_DEBUG_VELOCITIES).line_count, 1);
    run(world, 6);
    const cairn_position then = state_of(world, cube).position;
    assert_below(miss(lines[0].to, then.x, then.y, then.z), 1e-5);
    assert_int_equal(draw_layers(world, CAIRN_DEBUG_CENTERS).point_count, 1);
    assert_below(miss(points[0].position, then.x, then.y, then.z), 1e-5);
    cairn_world_destroy(world);
}

TEST(a_rod_shows_both_of_its_ends)
{
    cairn_world *world = world_of(weightless_def());
    const cairn_body cube = add_cube(world, 0, 0, 0);
    cairn_joint_def rod;
    OK(cairn_joint_def_distance(world, (cairn_body){0}, cube, (cairn_position){0, 4, 0}, (cairn_position){0, 0.5, 0},
                                &rod));
    OK(cairn_joint_create(world, &rod, NULL));
    assert_int_equal(draw_layers(world, CAIRN_DEBUG_JOINTS).point_count, 2);
    assert_below(miss(points[0].position, 0, 4, 0) + miss(points[1].position, 0, 0.5, 0), 1e-6);
    assert_int_equal(draw_layers(world, CAIRN_DEBUG_GRAPH).line_count, 1);
    assert_below(miss(lines[0].from, 0, 4, 0) + miss(lines[0].to, 0, 0, 0), 1e-6);
    OK(cairn_body_set_flags(world, cube, CAIRN_BODY_DISABLED, true));
    assert_int_equal(draw_layers(world, EVERY_LAYER).line_count, 0);
    cairn_world_destroy(world);
}

TEST(colours_tell_islands_sleep_and_graph_colours)
{
    cairn_world *world = floored(cairn_world_defaults());
    const cairn_body cubes[3] = {add_cube(world, 0, 0.5, 0), add_cube(world, 0, 1.5, 0), add_cube(world, 5, 0.5, 0)};
    run(world, 2);
    OK(cairn_body_set_asleep(world, cubes[2], true));
    draw(world, layers_def(CAIRN_DEBUG_SHAPES, CAIRN_DEBUG_BY_ISLAND));
    for (int i = 0; i < 3; i++)
        assert_true(same_color(shapes[i + 1].color, cairn_debug_palette(island_of_body(world, cubes[i]).id)));
    draw(world, layers_def(CAIRN_DEBUG_SHAPES, CAIRN_DEBUG_BY_SLEEP));
    assert_true(shapes[1].color.r > shapes[1].color.b && shapes[3].color.b > shapes[3].color.r);

    cairn_contact contacts[3];
    uint32_t count;
    OK(cairn_world_get_contacts(world, contacts, 3, &count));
    const uint32_t layers = CAIRN_DEBUG_SHAPES | CAIRN_DEBUG_CONTACTS;
    assert_int_equal(draw(world, layers_def(layers, CAIRN_DEBUG_BY_GRAPH)).point_count, 12);
    for (int i = 0; i < 12; i++)
        assert_true(same_color(points[i].color, cairn_debug_palette(contacts[i / 4].color)));
    OK(cairn_body_get_contacts(world, cubes[0], contacts, 3, &count));
    const uint32_t highest = contacts[contacts[1].color > contacts[0].color].color;
    assert_true(same_color(shapes[1].color, cairn_debug_palette(highest)));
    cairn_world_destroy(world);

    for (uint32_t i = 0; i < 64; i++)
        for (uint32_t k = i + 1; k < i + 32; k++)
            assert_false(same_color(cairn_debug_palette(i), cairn_debug_palette(k)));
}

static uint32_t count_worker_colors(const cairn_world *world)
{
    const cairn_debug_drawing drawing = draw(world, layers_def(CAIRN_DEBUG_SHAPES, CAIRN_DEBUG_BY_WORKER));
    uint32_t count = 0;
    for (uint32_t i = 0; i < drawing.shape_count; i++)
        for (uint32_t worker = 0; worker < stats_of(world).threads; worker++)
            count += same_color(shapes[i].color, cairn_debug_palette(worker));
    return count;
}

TEST(a_trace_gives_every_moved_body_a_worker)
{
    const char *const specs[] = {"village:4", "pyramid:12"};
    for (uint32_t trial = 0; trial < 4; trial++) {
        cairn_world_def def = restless_def();
        def.threads = 1 + trial / 2;
        def.settings.serial_below = 0;
        cairn_world *world = scene_world(specs[trial % 2], def);
        cairn_body_def lift = def_at(ball_shape(world, 1), 0, 99, 0);
        lift.type = CAIRN_BODY_KINEMATIC;
        add(world, lift);
        run(world, 1);
        assert_int_equal(count_worker_colors(world), 0);
        const cairn_trace_def trace = cairn_trace_defaults();
        OK(cairn_trace_start(world, &trace));
        run(world, 2);
        assert_int_equal(count_worker_colors(world), stats_of(world).bodies - 1);
        cairn_world_destroy(world);
    }
}

TEST(short_arrays_get_the_start_of_the_drawing_and_the_whole_counts)
{
    cairn_world *world = scene_world("shapes:18", cairn_world_defaults());
    run(world, 90);
    const uint64_t hash = hash_of(world);
    const cairn_debug_def def = layers_def(EVERY_LAYER, CAIRN_DEBUG_BY_WORKER);
    const cairn_debug_drawing whole = draw(world, def);
    cairn_debug_line few[5];
    cairn_debug_drawing part = {.lines = few, .line_capacity = 5};
    assert_int_equal(cairn_world_debug_draw(world, &def, &part), CAIRN_ERROR_TOO_SMALL);
    assert_memory_equal(few, lines, sizeof few);
    assert_int_equal(part.shape_count, whole.shape_count);
    assert_int_equal(part.line_count, whole.line_count);
    assert_int_equal(part.point_count, whole.point_count);
    assert_int_equal(hash_of(world), hash);
    cairn_world_destroy(world);
}

static void assert_refused(const cairn_world *world, cairn_debug_def def, cairn_status status, const char *field)
{
    cairn_debug_drawing drawing = {.point_capacity = 1};
    assert_int_equal(cairn_world_debug_draw(world, &def, &drawing), status);
    assert_non_null(strstr(cairn_world_error(world), field));
}

TEST(bad_arguments_are_refused_by_name)
{
    cairn_world *world = world_of(weightless_def());
    assert_refused(world, (cairn_debug_def){.layers = 1U << 20}, CAIRN_ERROR_OUT_OF_RANGE, "layers");
    assert_refused(world, (cairn_debug_def){.coloring = CAIRN_DEBUG_BY_STRESS + 1}, CAIRN_ERROR_OUT_OF_RANGE,
                   "coloring");
    assert_refused(world, (cairn_debug_def){.origin.y = NAN}, CAIRN_ERROR_NOT_FINITE, "origin");
    assert_refused(world, (cairn_debug_def){.range = -1}, CAIRN_ERROR_OUT_OF_RANGE, "range");
    assert_refused(world, (cairn_debug_def){.mark_size = INFINITY}, CAIRN_ERROR_NOT_FINITE, "mark_size");
    assert_refused(world, (cairn_debug_def){.velocity_time = -1}, CAIRN_ERROR_OUT_OF_RANGE, "velocity_time");
    assert_refused(world, cairn_debug_defaults(), CAIRN_ERROR_NULL, "points");
    assert_int_equal(cairn_world_debug_draw(world, NULL, NULL), CAIRN_ERROR_NULL);
    assert_int_equal(cairn_world_debug_draw(NULL, NULL, NULL), CAIRN_ERROR_NULL);
    cairn_world_destroy(world);
}

static double drawn_length(cairn_debug_drawing drawing)
{
    double length = 0;
    for (uint32_t i = 0; i < drawing.line_count; i++)
        length += miss(lines[i].from, lines[i].to.x, lines[i].to.y, lines[i].to.z);
    return length;
}

// Each is drawn at two sizes, so that the axes of its frames cancel.
TEST(ropes_and_paths_are_drawn_at_their_whole_length)
{
    double ropes[2], paths[2];
    for (int i = 0; i < 2; i++) {
        cairn_world *world = world_of(weightless_def());
        const cairn_body load = add(world, cairn_body_defaults(ball_shape(world, 0.5f))), none = {0, 0};
        const float size = 1 + (float)i;
        cairn_coupling_def pulley;
        cairn_joint rope;
        OK(cairn_coupling_def_pulley(world, none, load, (cairn_position){3, 0, 0}, (cairn_position){0, 0, 0},
                                     (cairn_position){3, size, 0}, (cairn_position){0, size, 0}, 1, &pulley));
        OK(cairn_coupling_create(world, &pulley, &rope));
        ropes[i] = drawn_length(draw_layers(world, CAIRN_DEBUG_JOINTS));
        OK(cairn_joint_destroy(world, rope));
        const cairn_vec3 knots[] = {{0, 0, 0}, {size, 0, 0}, {3 * size, 0, 0}};
        const cairn_path_joint_def path = cairn_path_joint_defaults(none, load);
        OK(cairn_path_joint_create(world, &path, &(cairn_spline){.points = knots, .point_count = 3}, NULL));
        paths[i] = drawn_length(draw_layers(world, CAIRN_DEBUG_JOINTS));
        cairn_world_destroy(world);
    }
    assert_near(ropes[1] - ropes[0], 2, 1e-4);
    assert_near(paths[1] - paths[0], 3, 1e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_are_drawn_exactly_in_place_far_from_the_origin),
        cmocka_unit_test(disabled_destroyed_and_distant_bodies_are_left_out),
        cmocka_unit_test(a_capsules_outline_lies_on_it_and_reaches_both_ends),
        cmocka_unit_test(a_box_has_twelve_edges_inside_its_bounds_and_a_plane_has_no_bounds),
        cmocka_unit_test(a_resting_cube_shows_four_corners_and_a_normal_out_of_the_floor),
        cmocka_unit_test(a_velocity_line_ends_where_the_body_will_be),
        cmocka_unit_test(a_rod_shows_both_of_its_ends),
        cmocka_unit_test(colours_tell_islands_sleep_and_graph_colours),
        cmocka_unit_test(a_trace_gives_every_moved_body_a_worker),
        cmocka_unit_test(short_arrays_get_the_start_of_the_drawing_and_the_whole_counts),
        cmocka_unit_test(bad_arguments_are_refused_by_name),
        cmocka_unit_test(ropes_and_paths_are_drawn_at_their_whole_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
