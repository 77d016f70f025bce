// A scaled shape behaves as one that was built from scaled points does, and shares its source's memory.
#include "tests/shapes/pantry.h"

#define MOST_CORNERS 30000
#define SCALES (sizeof scales / sizeof *scales)

static const cairn_vec3 scales[] = {{2, 2, 2}, {0.5f, 3, 1.5f}, {-1, 1, 1}, {2.5f, 0.7f, -0.8f}, {-1.5f, -1, -0.6f}};
static const cairn_vec3 down = {0, -1, 0};
static Kit kit;

static cairn_shape scaled(cairn_world *world, cairn_shape source, cairn_vec3 scale)
{
    cairn_shape shape;
    if (cairn_shape_scaled(world, source, scale, &shape))
        fail_msg("%s", cairn_world_error(world));
    return shape;
}

static cairn_vec3 times(cairn_vec3 a, cairn_vec3 b)
{
    return (cairn_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

// The reference: a hull or a mesh, built from the scaled corners of the source.
static cairn_shape baked(cairn_world *world, cairn_shape source, cairn_vec3 scale, bool convex)
{
    static cairn_vec3 corners[MOST_CORNERS];
    static uint32_t indices[MOST_CORNERS];
    uint32_t count;
    OK(cairn_shape_get_triangles(world, source, corners, MOST_CORNERS, &count));
    for (uint32_t i = 0; i < count; i++)
        indices[i] = i;
    cairn_hull_def hull = cairn_hull_defaults(corners, count);
    cairn_mesh_def mesh = cairn_mesh_defaults(corners, count, indices, count / 3);
    hull.scale = mesh.scale = scale;
    cairn_shape shape;
    OK(convex ? cairn_shape_hull(world, &hull, &shape) : cairn_shape_mesh(world, &mesh, &shape));
    return shape;
}

// The same scene twice: with the instance, and with the reference.
typedef struct Twins {
    cairn_world *worlds[2];
    cairn_shape shapes[2];
} Twins;

static Twins twins_of(int kind, cairn_vec3 scale)
{
    Twins twins;
    for (int i = 0; i < 2; i++) {
        cairn_world *world = twins.worlds[i] = world_of(cairn_world_defaults());
        const cairn_shape source = kit_shape(&kit, world, kind);
        twins.shapes[i] = i ? baked(world, source, scale, kind == CAIRN_SHAPE_HULL) : scaled(world, source, scale);
    }
    assert_int_equal(info_of_shape(twins.worlds[0], twins.shapes[0]).kind, CAIRN_SHAPE_INSTANCE);
    return twins;
}

static void twins_destroy(const Twins *twins)
{
    cairn_world_destroy(twins->worlds[0]);
    cairn_world_destroy(twins->worlds[1]);
}

static double moment_about(const cairn_mass *mass, cairn_vec3 axis)
{
    const cairn_quat q = mass->inertia_axes;
    const cairn_vec3 local = rotated((cairn_quat){-q.x, -q.y, -q.z, q.w}, axis),
                     parts = times(times(local, local), mass->inertia);
    return (double)parts.x + parts.y + parts.z;
}

static void assert_same_vector(cairn_vec3 a, cairn_vec3 b, double tolerance)
{
    assert_below(length_of((cairn_vec3){a.x - b.x, a.y - b.y, a.z - b.z}), tolerance);
}

static void assert_same_solid(cairn_shape_info info, cairn_shape_info expected, double share)
{
    assert_near(info.unit_mass.mass / expected.unit_mass.mass, 1, share);
    assert_same_vector(info.unit_mass.center, expected.unit_mass.center, share);
    static const cairn_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}, {0, 1, 1}, {1, 0, 1}};
    for (int i = 0; i < 6; i++)
        assert_near(moment_about(&info.unit_mass, axes[i]) / moment_about(&expected.unit_mass, axes[i]), 1, share);
}

TEST(an_instance_has_the_bounds_and_the_mass_of_the_scaled_solid)
{
    for (size_t i = 0; i < SCALES; i++) {
        cairn_world *world = world_of(restless_def());
        const cairn_shape hull = kit_shape(&kit, world, CAIRN_SHAPE_HULL),
                          mesh = baked(world, hull, (cairn_vec3){1, 1, 1}, false);
        const cairn_shape_info expected = info_of_shape(world, baked(world, hull, scales[i], true));
        const cairn_shape halfway = scaled(world, hull, (cairn_vec3){-2, 1, 4});
        const cairn_shape shapes[] = {scaled(world, hull, scales[i]), scaled(world, mesh, scales[i]),
                                      scaled(world, halfway, times(scales[i], (cairn_vec3){-0.5f, 1, 0.25f}))};
        for (int k = 0; k < 3; k++) {
            const cairn_shape_info info = info_of_shape(world, shapes[k]);
            assert_same_solid(info, expected, 1e-5);
            assert_same_vector(info.lower, expected.lower, 1e-6);
            assert_same_vector(info.upper, expected.upper, 1e-6);
        }
        cairn_world_destroy(world);
    }
}

static cairn_vec3 random_vector(uint64_t *seed, cairn_vec3 lower, cairn_vec3 upper, float margin)
{
    const float x = random_between(seed, lower.x - margin, upper.x + margin);
    const float y = random_between(seed, lower.y - margin, upper.y + margin);
    return (cairn_vec3){x, y, random_between(seed, lower.z - margin, upper.z + margin)};
}

// Returns whether there was a hit. Where a cast starts inside, both must say so, but may choose different ways out.
static bool compare_answers(const Twins *twins, cairn_query query, const cairn_shape probes[2])
{
    cairn_hit hits[2];
    uint32_t counts[2];
    query.mode = CAIRN_QUERY_CLOSEST;
    for (int i = 0; i < 2; i++) {
        query.shape = probes[i];
        OK(cairn_world_query(twins->worlds[i], &query, &hits[i], 1, &counts[i]));
    }
    assert_int_equal(counts[0], counts[1]);
    if (!counts[0])
        return false;
    assert_int_equal(hits[0].started_inside, hits[1].started_inside);
    assert_near(hits[0].distance, hits[1].distance, query.kind == CAIRN_QUERY_RAY ? 1e-4 : 3e-3);
    if (query.kind == CAIRN_QUERY_RAY)
        assert_same_vector(hits[0].normal, hits[1].normal, 1e-4);
    return true;
}

static void compare_queries(const Twins *twins, const cairn_shape probes[2], cairn_shape_info target, uint64_t *seed)
{
    uint32_t hits[4] = {0};
    for (int trial = 0; trial < 120; trial++) {
        const cairn_vec3 from = random_vector(seed, target.lower, target.upper, 1),
                         to = random_vector(seed, target.lower, target.upper, 0);
        const cairn_position start = {from.x, from.y, from.z};
        const cairn_vec3 way = {to.x - from.x, to.y - from.y, to.z - from.z};
        const cairn_quat turn = turn_about((cairn_vec3){0.6f, 0, 0.8f}, trial);
        hits[0] += compare_answers(twins, cairn_query_ray(start, way, 4), probes);
        hits[1] += compare_answers(twins, cairn_query_shape_cast(probes[0], start, turn, way, 2), probes);
        hits[2] += compare_answers(twins, cairn_query_overlap(probes[0], start, turn), probes);
        hits[3] += compare_answers(twins, cairn_query_closest_point(start, 0.8f), probes);
    }
    for (int kind = 0; kind < 4; kind++)
        assert_above(hits[kind], 1);
}

TEST(queries_meet_an_instance_where_they_meet_the_scaled_shape)
{
    static const int kinds[] = {CAIRN_SHAPE_HULL, CAIRN_SHAPE_MESH, CAIRN_SHAPE_HEIGHT_FIELD};
    uint64_t seed = 1;
    for (size_t i = 0; i < 3 * SCALES; i++) {
        const Twins twins = twins_of(kinds[i % 3], scales[i / 3]);
        cairn_shape probes[2];
        for (int side = 0; side < 2; side++) {
            add_static(twins.worlds[side], twins.shapes[side], 0, 0, 0);
            probes[side] = kit_shape(&kit, twins.worlds[side], (int)(i % CAIRN_SHAPE_PLANE));
        }
        compare_queries(&twins, probes, info_of_shape(twins.worlds[1], twins.shapes[1]), &seed);
        twins_destroy(&twins);
    }
}

TEST(an_instance_is_cast_as_the_scaled_hull_is)
{
    uint64_t seed = 2;
    for (size_t i = 0; i < SCALES; i++) {
        const Twins twins = twins_of(CAIRN_SHAPE_HULL, scales[i]);
        cairn_shape target = {0, 0};
        for (int side = 0; side < 2; side++) {
            target = kit_shape(&kit, twins.worlds[side], i % 2 ? CAIRN_SHAPE_MESH : CAIRN_SHAPE_BOX);
            add_static(twins.worlds[side], target, 0, 0, 0);
        }
        compare_queries(&twins, twins.shapes, info_of_shape(twins.worlds[1], target), &seed);
        twins_destroy(&twins);
    }
}

TEST(a_mirrored_mesh_keeps_its_front_and_its_triangles_numbers_and_materials)
{
    cairn_world *world = world_of(restless_def());
    cairn_mesh_def def = kit.mesh;
    def.one_sided = true;
    cairn_shape mesh;
    OK(cairn_shape_mesh(world, &def, &mesh));
    add_static(world, scaled(world, mesh, (cairn_vec3){-2, 1, 1}), 0, 0, 0);
    cairn_query ray = cairn_query_ray((cairn_position){-2 * 3.25, 5, 0.75}, down, 10);
    cairn_hit hit;
    uint32_t count;
    OK(cairn_world_query(world, &ray, &hit, 1, &count));
    assert_true(count == 1 && hit.triangle == 6 && hit.material.id == 9 && hit.normal.y > 0.9f);
    ray = cairn_query_ray((cairn_position){-2 * 3.25, -5, 0.75}, (cairn_vec3){0, 1, 0}, 10);
    OK(cairn_world_query(world, &ray, &hit, 1, &count));
    assert_int_equal(count, 0);
    cairn_world_destroy(world);
}

static double height_of_lowest_corner(const cairn_world *world, cairn_body body, cairn_shape shape)
{
    static cairn_vec3 corners[MOST_CORNERS];
    uint32_t count;
    OK(cairn_shape_get_triangles(world, shape, corners, MOST_CORNERS, &count));
    const cairn_body_state state = state_of(world, body);
    double lowest = INFINITY;
    for (uint32_t i = 0; i < count; i++)
        lowest = fmin(lowest, state.position.y + rotated(state.rotation, corners[i]).y);
    return lowest;
}

static cairn_shape flat_mesh(cairn_world *world)
{
    static Kit flat;
    kit_fill(&flat);
    for (int i = 0; i < KIT_SIDE * KIT_SIDE; i++)
        flat.vertices[i] = (cairn_vec3){flat.vertices[i].x - 5.5f, 0, flat.vertices[i].z - 5.5f};
    flat.mesh.material_count = 0;
    flat.mesh.triangle_materials = NULL;
    cairn_shape mesh;
    OK(cairn_shape_mesh(world, &flat.mesh, &mesh));
    return mesh;
}

TEST(instances_that_are_thrown_down_come_to_rest_on_every_kind_of_floor)
{
    for (size_t i = 0; i < 4 * SCALES; i++) {
        cairn_world *world = world_of(cairn_world_defaults());
        const cairn_shape hull = kit_shape(&kit, world, CAIRN_SHAPE_HULL), slab = box_shape(world, 200, 2, 200);
        const cairn_shape floors[] = {
            kit_shape(&kit, world, CAIRN_SHAPE_PLANE), slab, scaled(world, flat_mesh(world), (cairn_vec3){-3, 5, 20}),
            scaled(world, baked(world, slab, (cairn_vec3){1, 1, 1}, true), (cairn_vec3){2, 1, -1})};
        add_static(world, floors[i % 4], 0, i % 2 ? -1 : 0, 0);
        const cairn_shape shapes[] = {scaled(world, hull, scales[i / 4]),
                                      scaled(world, baked(world, hull, (cairn_vec3){1, 1, 1}, false), scales[i / 4])};
        cairn_body bodies[2];
        for (int k = 0; k < 2; k++) {
            cairn_body_def def = def_at(shapes[k], 8 * k - 4, 4, 0);
            def.velocity.y = k ? -5 : -30;
            bodies[k] = add(world, def);
        }
        run(world, 420);
        for (int k = 0; k < 2; k++) {
            assert_true(state_of(world, bodies[k]).asleep);
            assert_near(height_of_lowest_corner(world, bodies[k], shapes[k]), 0, 0.006);
        }
        cairn_world_destroy(world);
    }
}

TEST(a_stack_of_instances_stands)
{
    cairn_world *world = floored(cairn_world_defaults());
    const cairn_shape cube = baked(world, box_shape(world, 1, 1, 1), (cairn_vec3){1, 1, 1}, true);
    cairn_body top = {0, 0};
    for (int i = 0; i < 10; i++) {
        cairn_body_def def =
            def_at(scaled(world, cube, (cairn_vec3){i % 2 ? -1.5f : 1.2f, 0.5f, 1}), 0, 0.25 + 0.5 * i, 0);
        def.rotation = turn_about((cairn_vec3){0, 1, 0}, 0.3 * i);
        top = add(world, def);
    }
    run(world, 240);
    assert_true(state_of(world, top).asleep);
    assert_below(distance_between(state_of(world, top).position, (cairn_position){0, 4.75, 0}), 0.02);
    cairn_world_destroy(world);
}

// With no friction, nothing but a bump takes energy.
TEST(bodies_slide_over_the_inner_edges_of_a_stretched_mesh_as_over_those_of_a_built_one)
{
    for (int i = 0; i < 6; i++) {
        const Twins twins = twins_of(i % 2 ? CAIRN_SHAPE_MESH : CAIRN_SHAPE_HEIGHT_FIELD, (cairn_vec3){-3, 0.4f, 2});
        double speeds[2];
        for (int side = 0; side < 2; side++) {
            cairn_world *world = twins.worlds[side];
            add_static(world, twins.shapes[side], 0, 0, 0);
            const cairn_shape cube = baked(world, box_shape(world, 1, 1, 1), (cairn_vec3){1, 1, 1}, true);
            const cairn_shape slab =
                side ? box_shape(world, 1, 0.4f, 0.8f) : scaled(world, cube, (cairn_vec3){1, 0.4f, 0.8f});
            cairn_body_def def = def_at(i < 2   ? ball_shape(world, 0.3f)
                                        : i < 4 ? box_shape(world, 1, 0.4f, 0.8f)
                                                : slab,
                                        -3, 0.42, 9.3);
            def.material.friction = 0;
            def.material.friction_combine = CAIRN_COMBINE_MINIMUM;
            def.velocity.x = -8;
            const cairn_body body = add(world, def);
            run(world, 150);
            speeds[side] = length_of(state_of(world, body).velocity);
        }
        assert_above(speeds[0], speeds[1] - 0.4);
        twins_destroy(&twins);
    }
}

TEST(a_stretched_ball_is_close_to_an_ellipsoid_and_lies_down)
{
    cairn_world *world = floored(cairn_world_defaults());
    const cairn_shape egg = scaled(world, ball_shape(world, 0.5f), (cairn_vec3){2, 0.6f, 1});
    const cairn_shape_info info = info_of_shape(world, egg);
    assert_between(info.unit_mass.mass / (4.18879 * 1 * 0.3 * 0.5), 0.93, 1);
    assert_same_vector(info.upper, (cairn_vec3){1, 0.3f, 0.5f}, 0.01);
    cairn_body_def def = def_at(egg, 0, 2, 0);
    def.rotation = turn_about((cairn_vec3){0.6f, 0, 0.8f}, 0.8);
    const cairn_body body = add(world, def);
    run(world, 1800); // it rocks for 9 to 15 s, by how it lands
    assert_true(state_of(world, body).asleep);
    assert_near(state_of(world, body).position.y, 0.3, 0.01);
    cairn_world_destroy(world);
}

TEST(a_character_walks_over_an_instance_as_over_the_scaled_shape)
{
    for (int i = 0; i < 3; i++) {
        const int kind = i == 0 ? CAIRN_SHAPE_MESH : i == 1 ? CAIRN_SHAPE_HEIGHT_FIELD : CAIRN_SHAPE_HULL;
        const Twins twins = twins_of(kind, i < 2 ? (cairn_vec3){-1.5f, 2, 1} : (cairn_vec3){-24, 1, 16});
        cairn_position ends[2];
        for (int side = 0; side < 2; side++) {
            add_static(twins.worlds[side], twins.shapes[side], i < 2 ? 8 : 0, 0, i < 2 ? -5.3 : 0);
            cairn_shape capsule;
            OK(cairn_shape_capsule(twins.worlds[side], 0.5f, 0.3f, 0.3f, &capsule));
            cairn_character walker = cairn_character_defaults(capsule, (cairn_position){3, 1.7, 0});
            for (int step = 0; step < 150; step++)
                OK(cairn_character_move(twins.worlds[side], &walker, (cairn_vec3){-2, 0, 0}, 0, DT));
            assert_int_equal(walker.footing, CAIRN_FOOTING_GROUND);
            ends[side] = walker.position;
        }
        assert_below(ends[0].x, -1);
        assert_below(distance_between(ends[0], ends[1]), 0.02);
        twins_destroy(&twins);
    }
}

TEST(shapes_that_stay_plain_keep_their_kind)
{
    cairn_world *world = world_of(restless_def());
    const cairn_vec3 even = {2, -2, 2}, uneven = {1, 2, 3};
    assert_near(info_of_shape(world, scaled(world, ball_shape(world, 1), even)).top_radius, 2, 0);
    const cairn_shape capsule = kit_shape(&kit, world, CAIRN_SHAPE_CAPSULE),
                      cylinder = kit_shape(&kit, world, CAIRN_SHAPE_CYLINDER);
    const cairn_shape_info turned = info_of_shape(world, scaled(world, capsule, even));
    assert_true(turned.kind == CAIRN_SHAPE_CAPSULE && turned.half_height == 1 && turned.bottom_radius == 0.75f &&
                turned.top_radius == 0.5f);
    assert_int_equal(info_of_shape(world, scaled(world, cylinder, (cairn_vec3){2, 5, -2})).kind, CAIRN_SHAPE_CYLINDER);
    assert_int_equal(info_of_shape(world, scaled(world, box_shape(world, 1, 1, 1), uneven)).hash,
                     info_of_shape(world, box_shape(world, 1, 2, 3)).hash);
    for (int i = 0; i < 2; i++) {
        const cairn_shape round = i ? capsule : cylinder;
        const cairn_shape_info hull = info_of_shape(world, scaled(world, round, uneven));
        assert_int_equal(hull.kind, CAIRN_SHAPE_HULL);
        assert_near(hull.unit_mass.mass / info_of_shape(world, round).unit_mass.mass, 6, 0.4);
    }
    const cairn_shape plane = kit_shape(&kit, world, CAIRN_SHAPE_PLANE);
    assert_int_equal(info_of_shape(world, scaled(world, plane, uneven)).kind, CAIRN_SHAPE_PLANE);
    assert_int_equal(cairn_shape_scaled(world, plane, even, &(cairn_shape){0}), CAIRN_ERROR_INVALID);
    assert_int_equal(cairn_shape_scaled(world, capsule, (cairn_vec3){1, 0, 1}, &(cairn_shape){0}),
                     CAIRN_ERROR_OUT_OF_RANGE);
    cairn_world_destroy(world);
}

TEST(a_scaled_compound_is_the_image_of_its_source_with_turned_parts_sheared)
{
    uint64_t seed = 4;
    for (size_t i = 0; i < SCALES; i++) {
        cairn_world *world = world_of(restless_def());
        cairn_part parts[3];
        for (int k = 0; k < 3; k++) {
            parts[k] = cairn_part_defaults(kit_shape(&kit, world, k == 1 ? CAIRN_SHAPE_HULL : CAIRN_SHAPE_BOX));
            parts[k].position = (cairn_vec3){2.0f * (float)k, 0.5f * (float)k, 1};
            parts[k].rotation =
                k == 2 ? turn_about((cairn_vec3){0, 0, 1}, acos(0)) : turn_about((cairn_vec3){0.6f, 0, 0.8f}, 1);
            parts[k].user_data = 7 + (uint64_t)k;
        }
        cairn_shape source;
        OK(cairn_shape_compound(world, parts, 3, &source));
        const cairn_shape shape = scaled(world, source, scales[i]), expected = baked(world, source, scales[i], false);
        assert_same_solid(info_of_shape(world, shape), info_of_shape(world, expected), 1e-4);
        OK(cairn_shape_get_part(world, shape, 2, &parts[2]));
        assert_true(parts[2].user_data == 9 && info_of_shape(world, parts[2].shape).kind == CAIRN_SHAPE_BOX);

        const cairn_body bodies[] = {add_static(world, shape, 0, 0, 0), add_static(world, expected, 0, 0, 0)};
        for (int trial = 0; trial < 60; trial++) {
            const cairn_vec3 at = times(parts[trial % 2].position, scales[i]),
                             aside = random_vector(&seed, no_vector, no_vector, 0.2f);
            cairn_query ray = cairn_query_ray((cairn_position){at.x + aside.x, 20, at.z + aside.z}, down, 40);
            ray.mode = CAIRN_QUERY_EACH_BODY;
            cairn_hit hits[2];
            uint32_t count;
            OK(cairn_world_query(world, &ray, hits, 2, &count));
            assert_true(count != 1);
            assert_true(!count || fabsf(hits[0].distance - hits[1].distance) < 1e-3f);
        }
        OK(cairn_bodies_destroy(world, bodies, 2));
        OK(cairn_shape_destroy(world, shape));
        assert_false(shape_exists(world, parts[2].shape));
        OK(cairn_world_validate(world));
        cairn_world_destroy(world);
    }
}

TEST(instances_share_their_source_in_memory_and_in_a_save)
{
    cairn_world *world = world_of(restless_def());
    const cairn_shape mesh = kit_shape(&kit, world, CAIRN_SHAPE_MESH), hull = kit_shape(&kit, world, CAIRN_SHAPE_HULL);
    cairn_asset *asset = kit_asset(&kit, NULL, CAIRN_SHAPE_HEIGHT_FIELD);
    cairn_memory before, after;
    OK(cairn_world_get_memory(world, &before));
    for (int i = 1; i <= 900; i++) {
        const cairn_vec3 scale = {1, 1 + 0.01f * (float)i, 1};
        cairn_asset *instance;
        OK(cairn_asset_scaled(NULL, asset, scale, &instance));
        if (i % 3)
            scaled(world, i % 2 ? mesh : hull, scale);
        else
            shape_of_asset(world, instance);
        cairn_asset_release(instance);
    }
    OK(cairn_world_get_memory(world, &after));
    assert_below((double)(after.used_bytes - before.used_bytes), 900 * 400);
    const Bytes saved = saved_bytes(world);
    assert_below((double)saved.size, 900 * 60 + 30000);
    assert_int_equal(cairn_shape_destroy(world, mesh), CAIRN_ERROR_IN_USE);
    free(saved.data);
    cairn_asset_release(asset);
    cairn_world_destroy(world);
}

TEST(a_world_of_instances_is_drawn_saved_and_recorded)
{
    static cairn_debug_line lines[MOST_CORNERS];
    Bytes tape;
    cairn_world *world = world_of(restless_def());
    start_recording(world, &tape);
    cairn_shape shapes[KIT_KINDS];
    for (int kind = 0; kind < KIT_KINDS; kind++)
        shapes[kind] =
            scaled(world, kit_shape(&kit, world, kind), (cairn_vec3){1.25f, 0.75f, kind == CAIRN_SHAPE_HULL ? -1 : 1});
    kit_populate(world, shapes);
    run(world, 40);
    cairn_world *twin = reloaded(world);
    run(world, 20);
    run(twin, 20);
    assert_int_equal(hash_of(twin), hash_of(world));
    check_recording(world, &tape);
    cairn_world_destroy(twin);
    cairn_world_destroy(world);

    world = world_of(restless_def());
    add_static(world, scaled(world, kit_shape(&kit, world, CAIRN_SHAPE_MESH), (cairn_vec3){-2, 1, 1}), 0, 0, 0);
    cairn_debug_def def = cairn_debug_defaults();
    def.layers = CAIRN_DEBUG_OUTLINES;
    cairn_debug_drawing drawing = {.lines = lines, .line_capacity = MOST_CORNERS};
    OK(cairn_world_debug_draw(world, &def, &drawing));
    float least = 0;
    for (uint32_t i = 0; i < drawing.line_count; i++)
        least = fminf(least, lines[i].from.x);
    assert_near(least, -2 * (KIT_SIDE - 1), 1e-5);
    cairn_world_destroy(world);
}

TEST(scaling_a_compound_with_too_little_memory_changes_nothing)
{
    Miser miser;
    cairn_world_def def = restless_def();
    def.allocator = builder_of(&miser).allocator;
    cairn_world *world = world_of(def);
    const cairn_shape source = kit_shape(&kit, world, CAIRN_SHAPE_COMPOUND);
    cairn_status status = CAIRN_ERROR_OUT_OF_MEMORY;
    for (int64_t refused = 1; status == CAIRN_ERROR_OUT_OF_MEMORY; refused++) {
        miser.countdown = refused;
        status = cairn_shape_scaled(world, source, scales[1], &(cairn_shape){0});
        miser.countdown = -1;
        OK(cairn_world_validate(world));
    }
    OK(status);
    cairn_world_destroy(world);
    assert_int_equal(miser.heap.used, 0);
}

int main(void)
{
    kit_fill(&kit);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_instance_has_the_bounds_and_the_mass_of_the_scaled_solid),
        cmocka_unit_test(queries_meet_an_instance_where_they_meet_the_scaled_shape),
        cmocka_unit_test(an_instance_is_cast_as_the_scaled_hull_is),
        cmocka_unit_test(a_mirrored_mesh_keeps_its_front_and_its_triangles_numbers_and_materials),
        cmocka_unit_test(instances_that_are_thrown_down_come_to_rest_on_every_kind_of_floor),
        cmocka_unit_test(a_stack_of_instances_stands),
        cmocka_unit_test(bodies_slide_over_the_inner_edges_of_a_stretched_mesh_as_over_those_of_a_built_one),
        cmocka_unit_test(a_stretched_ball_is_close_to_an_ellipsoid_and_lies_down),
        cmocka_unit_test(a_character_walks_over_an_instance_as_over_the_scaled_shape),
        cmocka_unit_test(shapes_that_stay_plain_keep_their_kind),
        cmocka_unit_test(a_scaled_compound_is_the_image_of_its_source_with_turned_parts_sheared),
        cmocka_unit_test(instances_share_their_source_in_memory_and_in_a_save),
        cmocka_unit_test(a_world_of_instances_is_drawn_saved_and_recorded),
        cmocka_unit_test(scaling_a_compound_with_too_little_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
