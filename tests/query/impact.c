// The time of impact against dense sampling of the signed distance, and on floors that must not hold a body back.
#include "physics/collision/impact.h"
#include "physics/collision/cast/pair.h"
#include "physics/collision/cast/sieve.h"
#include "physics/shapes/height_field.h"
#include "physics/shapes/hull.h"
#include "physics/shapes/mesh.h"
#include "physics/shapes/plane.h"
#include "physics/shapes/round.h"
#include "physics/tuning.h"
#include "tests/contact/reference.h"

static Sweep sweep_of(const Geometry *geometry, Vec3 position, Quat rotation, Vec3 move, Vec3 turn)
{
    const Collider start = collider_at(geometry, position, rotation);
    return (Sweep){start, transform_point(start.pose, geometry->unit_mass.center), move, turn};
}

static Sweep still(const Geometry *geometry, Vec3 position)
{
    return sweep_of(geometry, position, QUAT_IDENTITY, vec_splat(0), vec_splat(0));
}

static Convex convex_at(const Sweep *sweep, float time)
{
    const Quat turn = quat_normalize(quat_from_turn(vec_scale(sweep->turn, time)));
    const Vec3 arm = quat_rotate(turn, vec_sub(sweep->start.pose.position, sweep->center));
    const Transform pose = {vec_add(vec_add_scaled(sweep->center, sweep->move, time), arm),
                            quat_mul(turn, sweep->start.pose.rotation)};
    return convex_of(sweep->start.geometry, pose);
}

static float gap_at(const Sweep *a, const Sweep *b, float time)
{
    const Convex one = convex_at(a, time), other = convex_at(b, time);
    return convex_separation(&one, &other, vec_splat(0), HUGE_FLOAT).gap;
}

// How far `other` starts below the plane of a face, where that is little enough for it to be sliding along that face.
static double sunk_below_a_face(const Sweep *hull, const Sweep *other, float depth)
{
    const Geometry *geometry = hull->start.geometry;
    double most = 0;
    for (uint32_t i = 0;
         (geometry->kind == GEOMETRY_BOX || geometry->kind == GEOMETRY_HULL) && i < as_hull(geometry)->face_count;
         i++) {
        const Vec3 normal = quat_rotate(hull->start.pose.rotation, hull_faces(as_hull(geometry))[i].normal);
        const double sunk = -reference_gap_along(&hull->start, &other->start, normal);
        most = sunk <= 3 * depth ? fmax(most, sunk) : most;
    }
    return most;
}

static Sweep random_sweep(const Geometry *geometry, Vec3 position, float size, uint64_t *seed)
{
    const Quat rotation = random_rotation(seed);
    const Vec3 move = vec_add_scaled(random_vector(seed, -2 * size, 2 * size), position, random_between(seed, -3, 0));
    const Vec3 turn = random_vector(seed, -1.7f, 1.7f);
    return sweep_of(geometry, position, rotation, move, random_bits(seed) % 3 ? turn : vec_splat(0));
}

TEST(impact_comes_when_the_overlap_first_reaches_the_depth)
{
    Heap heap = heap_of_c_library();
    uint64_t seed = 1;
    int impacts = 0;
    for (int i = 0; i < 1920; i++) {
        const float size = i % 3 == 0 ? 0.01f : i % 3 == 1 ? 1 : 50;
        Geometry *one = random_geometry(&heap, (Sample)(i % SAMPLE_COUNT), size, &seed);
        Geometry *other = random_geometry(&heap, (Sample)(i / SAMPLE_COUNT % SAMPLE_COUNT), size, &seed);
        const Sweep a = random_sweep(one, vec_splat(0), size, &seed);
        const Sweep b = random_sweep(other, vec_scale(random_direction(&seed), 3.6f * size), size, &seed);
        const float depth = 0.1f * min_float(one->inner_radius, other->inner_radius);
        const float time = time_of_impact(&a, &b, depth, 1);
        const double sunk = fmax(sunk_below_a_face(&a, &b, depth), sunk_below_a_face(&b, &a, depth));
        for (int sample = 0; sample <= 50; sample++)
            assert_above(gap_at(&a, &b, time * (float)sample / 50), -1.05 * depth - sunk);
        if (time < 1)
            assert_below(gap_at(&a, &b, time), -0.7 * depth);
        impacts += time < 1;
        geometry_free(&heap, one);
        geometry_free(&heap, other);
    }
    assert_between(impacts, 500, 1500);
}

static float gap_to_triangle(const Convex *triangle, const Sweep *sweep, float time)
{
    const Convex piece = convex_at(sweep, time);
    return convex_separation(triangle, &piece, vec_splat(0), HUGE_FLOAT).gap;
}

// Returns whether the sieve has dropped a random triangle near the piece.
static bool check_sieve(const Sweep *sweep, float depth, uint64_t *seed)
{
    const Convex piece = convex_at(sweep, 0);
    const Mat3 upright = quat_to_matrix(QUAT_IDENTITY);
    Flight flight;
    assert_true(flight_begin(&flight, (Mover){&piece, sweep}, sweep->move, depth, &upright, vec_splat(0)));
    const Vec3 middle = random_vector(seed, -1.2f, 1.2f);
    Convex triangle = {.kind = CONVEX_TRIANGLE};
    Vec3 *c = triangle.corners;
    for (int i = 0; i < 3; i++)
        c[i] = vec_add(middle, random_vector(seed, -0.7f, 0.7f));
    triangle.normal = triangle_normal(&(Triangle){.corners = {c[0], c[1], c[2]}});
    PackedTriangle packed = {.a = c[0], .b = c[1], .c = c[2]};
    if (sieve_triangles(&flight, &packed, 1, &packed))
        return false;
    const float sunk = gap_to_triangle(&triangle, sweep, 0) < depth ? GRAZE_DEPTHS * depth : 0;
    for (int i = 0; i <= 20; i++)
        assert_above(gap_to_triangle(&triangle, sweep, (float)i / 20), -sunk - depth);
    return true;
}

TEST(the_sieve_drops_most_triangles_and_none_that_a_piece_runs_into)
{
    Heap heap = heap_of_c_library();
    uint32_t dropped = 0;
    for (uint32_t round = 0; round < 400; round++) {
        uint64_t seed = round;
        Geometry *geometry = random_geometry(&heap, round % SAMPLE_COUNT, 0.7f, &seed);
        const Quat rotation = random_rotation(&seed);
        const Vec3 move = random_vector(&seed, -0.4f, 0.4f), turn = random_vector(&seed, -0.8f, 0.8f);
        Sweep sweep = sweep_of(geometry, vec_splat(0), rotation, move, turn);
        if (round % 3 == 0) // as a part of a compound
            sweep.center = random_vector(&seed, -0.5f, 0.5f);
        for (int i = 0; i < 20; i++)
            dropped += check_sieve(&sweep, 0.01f, &seed);
        geometry_free(&heap, geometry);
    }
    assert_in_range(dropped, 3000, 7500);
}

TEST(closed_forms_agree_with_the_general_search)
{
    Heap heap = heap_of_c_library();
    uint64_t seed = 7;
    for (int i = 0; i < 4000; i++) {
        const bool boxes = i % 3 == 0;
        Geometry *one = random_geometry(&heap, boxes ? BOX : SPHERE, random_between(&seed, 0.1f, 1), &seed);
        Geometry *other = random_geometry(&heap, boxes ? BOX : (Sample)(i / 2 % SAMPLE_COUNT), 1, &seed);
        const Quat turn = random_rotation(&seed), other_turn = i % 5 ? random_rotation(&seed) : turn;
        const Convex pieces[2] = {convex_of(one, (Transform){random_vector(&seed, -1.2f, 1.2f), turn}),
                                  convex_of(other, (Transform){vec_splat(0), other_turn})};
        const Convex *a = &pieces[i % 2], *b = &pieces[1 - i % 2];
        const Separation apart = pair_separation(a, b, HUGE_FLOAT);
        assert_near(apart.gap, convex_separation(a, b, vec_splat(0), HUGE_FLOAT).gap, 2e-3);
        assert_near(gap_along(a, b, apart.normal), apart.gap, 1e-4);
        const Convex on_b = convex_of_ball(apart.point, 0),
                     on_a = convex_of_ball(vec_add_scaled(apart.point, apart.normal, -apart.gap), 0);
        assert_near(convex_separation(&on_b, b, vec_splat(0), HUGE_FLOAT).gap, 0, 2e-3);
        assert_near(convex_separation(&on_a, a, vec_splat(0), HUGE_FLOAT).gap, 0, 2e-3);
        geometry_free(&heap, one);
        geometry_free(&heap, other);
    }
}

enum { FLOORS = 4, ROW = 41 };

// Each has its top at y = 0, and reaches at least from 0 to 20 m along X and Z.
static Geometry *floor_of(Heap *heap, int kind, Vec3 *position)
{
    static const float heights[ROW * ROW];
    static const Vec3 corners[4] = {{0, 0, 0}, {0, 0, 20}, {20, 0, 20}, {20, 0, 0}};
    *position = (Vec3){0, kind == 0 ? -0.025f : 0, 0};
    Geometry *mesh = NULL;
    switch (kind) {
    case 0:
        return box_create(heap, (Vec3){400, 0.025f, 400});
    case 1:
        return plane_create(heap);
    case 2:
        return height_field_create(
            heap, &(HeightFieldSource){heights, .count_x = ROW, .count_z = ROW, .scale = vec_splat(0.5f)});
    default:
        mesh_create(heap,
                    &(MeshSource){corners, (uint32_t[]){0, 1, 2, 0, 2, 3}, .vertex_count = 4, .triangle_count = 2,
                                  .scale = vec_splat(1)},
                    &mesh);
        return mesh;
    }
}

static float lowest_point(const Sweep *sweep, float time)
{
    const Convex convex = convex_at(sweep, time);
    return -convex_extent(&convex, (Vec3){0, -1, 0});
}

TEST(every_floor_stops_a_tumbling_fall_and_no_number_of_steps_gets_through)
{
    Heap heap = heap_of_c_library();
    uint64_t seed = 2;
    for (int i = 0; i < 6 * FLOORS * SAMPLE_COUNT; i++) {
        Vec3 position;
        Geometry *floor = floor_of(&heap, i % FLOORS, &position);
        Geometry *body = random_geometry(&heap, (Sample)(i / FLOORS % SAMPLE_COUNT), 0.2f, &seed);
        const Sweep ground = still(floor, position);
        const Quat rotation = random_rotation(&seed);
        Sweep fall = sweep_of(body, (Vec3){9, 2, 9}, rotation, (Vec3){3, -8, 2}, random_vector(&seed, -1, 1));
        const float depth = 0.1f * body->inner_radius;
        assert_between(lowest_point(&fall, time_of_impact(&ground, &fall, depth, 1)), -1.3 * depth, -0.7 * depth);
        for (int step = 0; step < 100; step++) {
            const Vec3 stop =
                vec_add_scaled(fall.start.pose.position, fall.move, time_of_impact(&fall, &ground, depth, 1));
            fall = sweep_of(body, stop, rotation, (Vec3){0, -8, 0}, vec_splat(0));
        }
        assert_above(fall.center.y, -0.025);
        geometry_free(&heap, floor);
        geometry_free(&heap, body);
    }
}

TEST(sliding_and_rolling_are_not_held_back_even_when_sunk_in)
{
    Heap heap = heap_of_c_library();
    Geometry *bodies[3] = {box_create(&heap, vec_splat(0.1f)), sphere_create(&heap, 0.1f),
                           cylinder_create(&heap, 0.1f, 0.1f, 0.1f)};
    Geometry *tile = box_create(&heap, vec_splat(1));
    for (int i = 0; i < 3 * FLOORS * 3; i++) {
        Vec3 position;
        Geometry *floor = floor_of(&heap, i / 3 % FLOORS, &position);
        const int sunk = i / (3 * FLOORS);
        const Sweep ground = still(floor, position), next_tile = still(tile, (Vec3){7, -1, 7});
        const Sweep run =
            sweep_of(bodies[i % 3], (Vec3){4, 0.1f - 0.012f * (float)sunk, 7},
                     quat_from_axis_angle((Vec3){1, 0, 0}, PI / 2), (Vec3){8, 0, 0}, (Vec3){0, 0, i % 3 ? -3.0f : 0});
        assert_true(time_of_impact(&ground, &run, 0.01f, 1) == 1);
        assert_true(time_of_impact(&next_tile, &run, 0.01f, 1) == 1);
        geometry_free(&heap, floor);
    }
    for (int i = 0; i < 3; i++)
        geometry_free(&heap, bodies[i]);
    geometry_free(&heap, tile);
}

TEST(flat_mesh_stops_on_a_flat_mesh_and_slides_over_it)
{
    Heap heap = heap_of_c_library();
    Vec3 position;
    Geometry *plate = floor_of(&heap, 3, &position), *terrain = floor_of(&heap, 2, &position);
    const Sweep ground = still(terrain, position);
    const Sweep fall = sweep_of(plate, (Vec3){12, 1, 12}, QUAT_IDENTITY, (Vec3){0, -4, 0}, vec_splat(0));
    const Sweep slide = sweep_of(plate, (Vec3){16, 0, 16}, QUAT_IDENTITY, (Vec3){-3, 0, 0}, vec_splat(0));
    assert_near(1 - 4 * time_of_impact(&ground, &fall, 0.01f, 1), -0.01, 0.003);
    assert_true(time_of_impact(&ground, &slide, 0.01f, 1) == 1);
    geometry_free(&heap, plate);
    geometry_free(&heap, terrain);
}

// A body that a blow sends toward a solid may have no contact with it for many short steps.
TEST(body_that_is_deep_in_a_solid_sinks_no_faster_for_that)
{
    Heap heap = heap_of_c_library();
    Geometry *slab = box_create(&heap, (Vec3){5, 1, 5}), *cube = box_create(&heap, vec_splat(0.1f));
    const Sweep ground = still(slab, (Vec3){0, -1, 0});
    const Sweep fall = sweep_of(cube, (Vec3){0, 0.02f, 0}, QUAT_IDENTITY, (Vec3){0, -1, 0}, vec_splat(0));
    assert_near(time_of_impact(&ground, &fall, 0.01f, 1), 0.01, 0.003);
    geometry_free(&heap, slab);
    geometry_free(&heap, cube);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(impact_comes_when_the_overlap_first_reaches_the_depth),
        cmocka_unit_test(the_sieve_drops_most_triangles_and_none_that_a_piece_runs_into),
        cmocka_unit_test(closed_forms_agree_with_the_general_search),
        cmocka_unit_test(every_floor_stops_a_tumbling_fall_and_no_number_of_steps_gets_through),
        cmocka_unit_test(sliding_and_rolling_are_not_held_back_even_when_sunk_in),
        cmocka_unit_test(flat_mesh_stops_on_a_flat_mesh_and_slides_over_it),
        cmocka_unit_test(body_that_is_deep_in_a_solid_sinks_no_faster_for_that),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
