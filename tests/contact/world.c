// Contacts as users meet them: bodies that slide, roll and rest on meshes, terrain and each other.
#include "runtime/tools/scenes/scene.h"
#include "tests/shapes/samples.h"

#include <stdlib.h>

#define OK(call) assert_int_equal(call, CAIRN_OK)

static const cairn_quat UPRIGHT = {0, 0, 0, 1};

static cairn_world *new_world(void)
{
    cairn_world_def def = cairn_world_defaults();
    def.settings.sleep = false;
    cairn_world *world = NULL;
    OK(cairn_world_create(&def, &world));
    return world;
}

static cairn_body add_body(cairn_world *world, cairn_shape shape, cairn_position at, cairn_quat rotation,
                           cairn_vec3 velocity, float friction)
{
    cairn_body_def def = cairn_body_defaults(shape);
    def.position = at;
    def.rotation = rotation;
    def.velocity = velocity;
    def.material.friction = friction;
    cairn_body body;
    OK(cairn_body_create(world, &def, &body));
    return body;
}

static cairn_body drop(cairn_world *world, cairn_shape shape, cairn_position at, cairn_quat rotation)
{
    return add_body(world, shape, at, rotation, (cairn_vec3){0, 0, 0}, 0.6f);
}

static void add_static(cairn_world *world, cairn_shape shape, cairn_position at, float friction)
{
    cairn_body_def def = cairn_body_defaults(shape);
    def.type = CAIRN_BODY_STATIC;
    def.position = at;
    def.material.friction = friction;
    OK(cairn_body_create(world, &def, NULL));
}

static cairn_body_state step(cairn_world *world, int steps, cairn_body body)
{
    for (int i = 0; i < steps; i++)
        OK(cairn_world_step(world, 1.0f / 60));
    cairn_body_state state;
    OK(cairn_body_get_state(world, body, &state));
    return state;
}

static float length(cairn_vec3 v)
{
    return vec_length((Vec3){v.x, v.y, v.z});
}

static cairn_quat turn_about(Vec3 axis, float angle)
{
    const Quat q = quat_from_axis_angle(axis, angle);
    return (cairn_quat){q.v.x, q.v.y, q.v.z, q.w};
}

// `cells` by `cells` squares around the origin. `place` gives the vertex for each x and z from -1 to 1.
static cairn_shape sheet(cairn_world *world, uint32_t cells, cairn_vec3 (*place)(float x, float z), float scale)
{
    const uint32_t row = cells + 1;
    cairn_vec3 *vertices = malloc(sizeof *vertices * row * row);
    uint32_t *indices = malloc(sizeof *indices * 6 * cells * cells);
    const uint32_t steps[6] = {0, 1, row, 1, row + 1, row};
    for (uint32_t i = 0; i < row; i++)
        for (uint32_t k = 0; k < row; k++)
            vertices[i * row + k] = place(2 * (float)i / (float)cells - 1, 2 * (float)k / (float)cells - 1);
    for (uint32_t i = 0; i < 6 * cells * cells; i++)
        indices[i] = i / 6 / cells * row + i / 6 % cells + steps[i % 6];
    cairn_mesh_def def = cairn_mesh_defaults(vertices, row * row, indices, 2 * cells * cells);
    def.scale = (cairn_vec3){scale, scale, scale};
    cairn_shape shape;
    OK(cairn_shape_mesh(world, &def, &shape));
    free(vertices);
    free(indices);
    return shape;
}

static cairn_vec3 level(float x, float z)
{
    return (cairn_vec3){x, 0, z};
}

static cairn_vec3 bowl(float x, float z)
{
    return (cairn_vec3){x, 0.5f * (x * x + z * z), z};
}

// Closed, since the seam and the poles weld, and wound inside out.
static cairn_vec3 globe(float x, float z)
{
    const SinCos around = sin_cos(z == 1 ? -PI : PI * z), up = sin_cos(PI / 2 * x);
    const float ring = fabsf(x) == 1 ? 0 : up.cos;
    return (cairn_vec3){ring * around.sin, up.sin, -ring * around.cos};
}

static cairn_shape crate_mesh(cairn_world *world, float half, uint32_t triangles)
{
    cairn_vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = (cairn_vec3){half * cube_corners[i].x, half * cube_corners[i].y, half * cube_corners[i].z};
    const cairn_mesh_def def = cairn_mesh_defaults(corners, 8, cube_indices, triangles);
    cairn_shape shape;
    OK(cairn_shape_mesh(world, &def, &shape));
    return shape;
}

typedef enum Floor { FLOOR_BOX, FLOOR_MESH, FLOOR_QUAD, FLOOR_FIELD, FLOOR_TILES, FLOOR_PLANE, FLOOR_COUNT } Floor;

// At least 40 m square, with its top at y = 0.
static cairn_world *world_with_floor(Floor floor, float friction)
{
    static const float heights[161 * 161];
    cairn_world *world = new_world();
    cairn_shape shape;
    cairn_position at = {0, 0, 0};
    if (floor == FLOOR_BOX) {
        OK(cairn_shape_box(world, (cairn_vec3){400, 0.5f, 400}, &shape));
        at = (cairn_position){150, -0.5, -250};
    } else if (floor == FLOOR_MESH || floor == FLOOR_QUAD) {
        shape = sheet(world, floor == FLOOR_MESH ? 160 : 1, level, 20);
    } else if (floor == FLOOR_FIELD) {
        cairn_height_field_def def = cairn_height_field_defaults(heights, 161, 161);
        def.scale = (cairn_vec3){0.25f, 1, 0.25f};
        OK(cairn_shape_height_field(world, &def, &shape));
        at = (cairn_position){-20, 0, -20};
    } else if (floor == FLOOR_TILES) {
        cairn_part parts[400];
        OK(cairn_shape_box(world, (cairn_vec3){1, 1, 1}, &shape));
        for (int i = 0; i < 400; i++) {
            const int row = i / 20;
            parts[i] = cairn_part_defaults(shape);
            parts[i].position = (cairn_vec3){(float)(2 * row - 19), -1, (float)(2 * (i % 20) - 19)};
        }
        OK(cairn_shape_compound(world, parts, 400, &shape));
    } else {
        OK(cairn_shape_plane(world, &shape));
    }
    add_static(world, shape, at, friction);
    return world;
}

#define SLIDERS 6

// Each reaches 0.5 m down from its origin.
static cairn_shape slider(cairn_world *world, int kind, cairn_quat *rotation)
{
    cairn_shape shape;
    *rotation = kind == 2 || kind == 3 ? turn_about((Vec3){0, 0, 1}, PI / 2) : UPRIGHT;
    if (kind == 5)
        return crate_mesh(world, 0.5f, 12);
    OK(kind == 0   ? cairn_shape_box(world, (cairn_vec3){0.5f, 0.5f, 0.5f}, &shape)
       : kind == 1 ? cairn_shape_sphere(world, 0.5f, &shape)
       : kind == 2 ? cairn_shape_capsule(world, 0.5f, 0.5f, 0.5f, &shape)
                   : cairn_shape_cylinder(world, 0.5f, 0.5f, 0.5f, &shape));
    return shape;
}

TEST(nothing_stumbles_on_a_level_floor_of_many_pieces)
{
    for (Floor floor = FLOOR_MESH; floor <= FLOOR_TILES; floor++) {
        for (int kind = 0; kind < SLIDERS; kind++) {
            cairn_world *world = world_with_floor(floor, 0);
            cairn_quat rotation;
            const cairn_shape shape = slider(world, kind, &rotation);
            const cairn_body body =
                add_body(world, shape, (cairn_position){-15, 0.5, -5}, rotation, (cairn_vec3){5, 0, 1.5f}, 0);
            cairn_body_state now = step(world, 10, body);
            for (int i = 10; i < 300; i++) {
                now = step(world, 1, body);
                assert_near(now.velocity.y, 0, 0.02);
                assert_below(length(now.angular_velocity), 0.05);
            }
            assert_below(hypot(now.position.x - 10, now.position.z - 2.5), 0.1);
            cairn_world_destroy(world);
        }
    }
}

static void check_stays_put(cairn_world *world, cairn_shape shape, double x, double height, cairn_quat rotation)
{
    const cairn_body body = drop(world, shape, (cairn_position){x, height, 0.1}, rotation);
    const cairn_body_state now = step(world, 180, body);
    assert_below(hypot(now.position.x - x, now.position.z - 0.1), 0.002);
    assert_near(now.position.y, height, 0.002);
    assert_below(length(now.velocity) + length(now.angular_velocity), 0.005);
    OK(cairn_body_destroy(world, body));
}

TEST(round_shapes_stand_and_lie_still)
{
    for (Floor floor = 0; floor < FLOOR_COUNT; floor++) {
        cairn_world *world = world_with_floor(floor, 0.6f);
        cairn_shape cylinder, cone, pin;
        OK(cairn_shape_cylinder(world, 0.5f, 0.3f, 0.3f, &cylinder));
        OK(cairn_shape_cylinder(world, 0.5f, 0.5f, 0, &cone));
        OK(cairn_shape_capsule(world, 0.5f, 0.4f, 0.2f, &pin));
        const Vec3 z = {0, 0, 1};
        check_stays_put(world, cylinder, 0.1, 0.5, UPRIGHT);
        check_stays_put(world, cone, 0.1, 0.5, UPRIGHT);
        check_stays_put(world, cylinder, 0.1, 0.3, turn_about(z, PI / 2));
        check_stays_put(world, cone, 0.1, 0.25 / sqrt(1.25), turn_about(z, PI / 2 + atanf(0.5f)));
        check_stays_put(world, pin, 0.1, 0.3, turn_about(z, PI / 2 + asinf(0.2f)));
        cairn_world_destroy(world);
    }
}

TEST(cylinder_rolls_straight_and_smoothly)
{
    for (Floor floor = 0; floor < FLOOR_COUNT; floor++) {
        cairn_world *world = world_with_floor(floor, 0.6f);
        cairn_shape cylinder;
        OK(cairn_shape_cylinder(world, 0.5f, 0.3f, 0.3f, &cylinder));
        const cairn_body body =
            drop(world, cylinder, (cairn_position){0.1, 0.3, -5}, turn_about((Vec3){0, 0, 1}, PI / 2));
        OK(cairn_body_set_velocity(world, body, (cairn_vec3){0, 0, 2}, (cairn_vec3){2 / 0.3f, 0, 0}));
        cairn_body_state now = step(world, 10, body);
        for (int i = 10; i < 300; i++) {
            now = step(world, 1, body);
            assert_near(now.position.y, 0.3, 0.002);
        }
        assert_near(now.position.x, 0.1, 0.01);
        assert_near(now.position.z, 5, 0.1);
        cairn_world_destroy(world);
    }
}

// Each crosses the diagonal, far from the open edges.
TEST(drums_and_wheels_roll_on_over_a_floor_of_two_triangles)
{
    for (int lane = 0; lane < 12; lane++) {
        cairn_world *world = world_with_floor(FLOOR_QUAD, 0.6f);
        cairn_shape cylinder;
        OK(cairn_shape_cylinder(world, lane % 2 ? 0.2f : 0.04f, 0.2f, 0.2f, &cylinder));
        const cairn_body body =
            drop(world, cylinder, (cairn_position){-10, 0.2, lane - 4.9}, turn_about((Vec3){1, 0, 0}, PI / 2));
        OK(cairn_body_set_velocity(world, body, (cairn_vec3){5, 0, 0}, (cairn_vec3){0, 0, -25}));
        assert_near(step(world, 240, body).velocity.x, 5, 0.01);
        cairn_world_destroy(world);
    }
}

static cairn_vec3 upright_wall(float x, float z)
{
    return (cairn_vec3){0, x, z};
}

// At x = 0: a mesh, a mesh in a compound, or two boxes. It reaches below the floor, and is divided at the floor's
// level.
static cairn_shape divided_wall(cairn_world *world, int kind)
{
    cairn_shape shape = sheet(world, 4, upright_wall, 2);
    if (kind == 2)
        OK(cairn_shape_box(world, (cairn_vec3){0.5f, 0.5f, 2}, &shape));
    cairn_part parts[2] = {cairn_part_defaults(shape), cairn_part_defaults(shape)};
    parts[0].position = kind == 2 ? (cairn_vec3){0.5f, -0.5f, 0} : (cairn_vec3){0, 1, 0};
    parts[1].position = (cairn_vec3){0.5f, 0.5f, 0};
    if (kind)
        OK(cairn_shape_compound(world, parts, (uint32_t)kind, &shape));
    return shape;
}

// What is under the floor is a seam, and is not felt. The wall above it is none, even for a cone, which touches a mesh
// only at the floor's level.
TEST(wall_that_goes_on_below_the_floor_stops_what_is_pressed_against_it)
{
    for (int round = 0; round < 54; round++) {
        cairn_world *world = world_with_floor(FLOOR_BOX, 0);
        add_static(world, divided_wall(world, round % 3), (cairn_position){0, 0, 0}, 0);
        cairn_shape shape;
        OK(cairn_shape_cylinder(world, 0.08f, 0.2f, round % 2 || round % 3 == 2 ? 0.2f : 0, &shape));
        const cairn_body body = add_body(world, shape, (cairn_position){-0.25, 0.08, 0.03 * round},
                                         turn_about((Vec3){0, 1, 0}, (float)round), (cairn_vec3){0, 0, 0}, 0);
        for (int i = 0; i < 60; i++) {
            OK(cairn_body_set_velocity(world, body, (cairn_vec3){0.3f, 0, 0}, (cairn_vec3){0, 0, 0}));
            assert_below(step(world, 1, body).position.x, -0.19);
        }
        cairn_world_destroy(world);
    }
}

static cairn_vec3 gutter(float x, float z)
{
    return (cairn_vec3){x, 0.7f * fabsf(z), z};
}

// m: how far the corners of a cube have sunk into that gutter.
static float depth_in_gutter(cairn_body_state state, float half)
{
    const Quat turn = {{state.rotation.x, state.rotation.y, state.rotation.z}, state.rotation.w};
    float depth = 0;
    for (int i = 0; i < 8; i++) {
        const Vec3 corner = quat_rotate(turn, vec_scale(cube_corners[i], half));
        depth = fmaxf(depth, gutter(0, corner.z + (float)state.position.z).y - corner.y - (float)state.position.y);
    }
    return depth / hypotf(1, 0.7f);
}

// With friction it comes to rest on the sides. Without, nothing can change its speed along them.
TEST(crate_rests_in_a_gutter_or_slides_along_it)
{
    for (uint64_t round = 0; round < 24; round++) {
        uint64_t seed = round;
        const float friction = round % 2 ? 0.6f : 0, speed = round % 2 ? 0 : 1;
        cairn_world *world = new_world();
        add_static(world, sheet(world, round % 4 < 2 ? 40 : 10, gutter, 4), (cairn_position){0, 0, 0}, friction);
        cairn_shape crate;
        OK(cairn_shape_box(world, (cairn_vec3){0.15f, 0.15f, 0.15f}, &crate));
        const cairn_body body =
            add_body(world, crate, (cairn_position){-3, 0.4, random_between(&seed, -0.15f, 0.15f)},
                     turn_about((Vec3){1, 0, 0}, random_between(&seed, 0, 6)), (cairn_vec3){speed, 0, 0}, friction);
        cairn_body_state now = step(world, 240, body);
        for (int i = 0; i < 60; i++) {
            now = step(world, 1, body);
            assert_near(now.velocity.x, speed, 0.005);
            if (friction > 0)
                assert_below(depth_in_gutter(now, 0.15f), 0.002);
        }
        if (friction > 0)
            assert_below(length(now.velocity), 0.005);
        cairn_world_destroy(world);
    }
}

TEST(marbles_roll_in_a_thin_bowl_and_stay_in_it)
{
    cairn_world *world = new_world();
    add_static(world, sheet(world, 40, bowl, 0.5f), (cairn_position){0, 0, 0}, 0.6f);
    cairn_shape marble;
    OK(cairn_shape_sphere(world, 0.005f, &marble));
    cairn_body marbles[20];
    for (int i = 0; i < 20; i++)
        marbles[i] = drop(world, marble, (cairn_position){0.3 * cos(i), 0.12 + 0.004 * i, 0.3 * sin(i)}, UPRIGHT);
    float fastest = 0;
    for (int round = 0; round < 60; round++) {
        for (int i = 0; i < 20; i++) {
            const cairn_body_state now = step(world, i ? 0 : 10, marbles[i]);
            const cairn_position p = now.position;
            assert_between(p.y, p.x * p.x + p.z * p.z, 0.2);
            fastest = fmaxf(fastest, length(now.angular_velocity));
        }
    }
    assert_above(fastest, 1 / 0.005); // a ball that rolls down 9 cm reaches 1.1 m/s
    cairn_world_destroy(world);
}

TEST(columns_of_hulls_cylinders_and_meshes_stand)
{
    for (int kind = 0; kind < 4; kind++) {
        cairn_world *world = world_with_floor(kind % 2 ? FLOOR_MESH : FLOOR_BOX, 0.6f);
        cairn_vec3 prism[14];
        for (int i = 0; i < 14; i++)
            prism[i] = (cairn_vec3){0.7f * cosf(2 * PI * (float)(i % 7) / 7), i < 7 ? -0.5f : 0.5f,
                                    0.7f * sinf(2 * PI * (float)(i % 7) / 7)};
        const cairn_hull_def def = cairn_hull_defaults(prism, 14);
        cairn_shape shape = crate_mesh(world, 0.5f, 12);
        if (kind < 3)
            OK(kind < 2 ? cairn_shape_hull(world, &def, &shape)
                        : cairn_shape_cylinder(world, 0.5f, 0.6f, 0.6f, &shape));
        cairn_body top = {0};
        for (int i = 0; i < 6; i++)
            top = drop(world, shape, (cairn_position){0.02 * (i % 2), 0.5 + i, 0},
                       turn_about((Vec3){0, 1, 0}, i < 2 ? 0 : 0.4f * (float)i));
        const cairn_body_state now = step(world, 400, top);
        assert_below(hypot(now.position.x - 0.02, now.position.z), 0.02);
        assert_near(now.position.y, 5.5, 0.02);
        assert_below(length(now.velocity), 0.01);
        cairn_world_destroy(world);
    }
}

TEST(hull_of_ten_thousand_points_on_a_sphere_rests_at_its_radius)
{
    static cairn_vec3 points[10000];
    uint64_t seed = 1;
    for (int i = 0; i < 10000; i++) {
        const Vec3 p = random_direction(&seed);
        points[i] = (cairn_vec3){p.x, p.y, p.z};
    }
    for (uint32_t vertices = 64; vertices < 256; vertices += 191) {
        cairn_world *world = world_with_floor(vertices == 64 ? FLOOR_BOX : FLOOR_FIELD, 0.6f);
        cairn_hull_def def = cairn_hull_defaults(points, 10000);
        def.max_vertices = vertices;
        cairn_shape shape;
        OK(cairn_shape_hull(world, &def, &shape));
        const cairn_body_state now = step(world, 900, drop(world, shape, (cairn_position){0, 1.1, 0}, UPRIGHT));
        assert_between(now.position.y, 0.92, 1);
        assert_below(length(now.velocity), 0.01);
        cairn_world_destroy(world);
    }
}

TEST(dropped_meshes_fall_asleep_on_meshes)
{
    uint64_t seed = 2;
    for (int round = 0; round < 12; round++) {
        const cairn_world_def def = cairn_world_defaults();
        cairn_world *world = NULL;
        OK(cairn_world_create(&def, &world));
        add_static(world, round % 2 ? sheet(world, 40, level, 10) : crate_mesh(world, 4, 12),
                   (cairn_position){0, round % 2 ? 0 : -4, 0}, 0.6f);
        const cairn_shape shape =
            round % 3 == 2 ? sheet(world, 24, globe, 0.5f) : crate_mesh(world, 0.5f, round % 3 ? 10 : 12);
        const Vec3 axis = random_direction(&seed);
        const cairn_body body =
            drop(world, shape, (cairn_position){0.1, 2, 0.2}, turn_about(axis, random_between(&seed, 0, PI)));
        OK(cairn_body_set_damping(world, body, 0, 2));
        const cairn_body_state now = step(world, 600, body);
        assert_near(now.position.y, 0.5, 0.01);
        assert_true(now.asleep);
        cairn_world_destroy(world);
    }
}

TEST(dynamic_bowl_stays_concave)
{
    cairn_world *world = world_with_floor(FLOOR_MESH, 0.6f);
    cairn_body_def def = cairn_body_defaults(sheet(world, 12, bowl, 1));
    def.mass = 50;
    def.position.y = 0.05;
    def.angular_damping = 2;
    OK(cairn_body_create(world, &def, NULL));
    def.shape = crate_mesh(world, 0.1f, 12);
    def.mass = 1;
    def.position.y = 0.6;
    cairn_body crate;
    OK(cairn_body_create(world, &def, &crate));
    assert_between(step(world, 300, crate).position.y, 0.1, 0.13);
    cairn_world_destroy(world);
}

TEST(no_debris_falls_through_the_terrain)
{
    Scene scene;
    char error[SCENE_ERROR_SIZE];
    assert_true(scene_build("debris:400", &scene, error));
    cairn_world *world = new_world();
    cairn_body bodies[401];
    assert_int_equal(scene.body_count, 401);
    OK(scene_add_to_world(&scene, world, 0, bodies));
    for (int i = 1; i < 401; i++) {
        const cairn_position p = step(world, i == 1 ? 400 : 0, bodies[i]).position;
        assert_above(p.y, 0.006 * (p.x * p.x + p.z * p.z) + 0.4 * sin(0.5 * p.x) * cos(0.4 * p.z) + 0.2);
    }
    cairn_world_destroy(world);
    scene_free(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_stumbles_on_a_level_floor_of_many_pieces),
        cmocka_unit_test(round_shapes_stand_and_lie_still),
        cmocka_unit_test(cylinder_rolls_straight_and_smoothly),
        cmocka_unit_test(drums_and_wheels_roll_on_over_a_floor_of_two_triangles),
        cmocka_unit_test(wall_that_goes_on_below_the_floor_stops_what_is_pressed_against_it),
        cmocka_unit_test(crate_rests_in_a_gutter_or_slides_along_it),
        cmocka_unit_test(marbles_roll_in_a_thin_bowl_and_stay_in_it),
        cmocka_unit_test(columns_of_hulls_cylinders_and_meshes_stand),
        cmocka_unit_test(hull_of_ten_thousand_points_on_a_sphere_rests_at_its_radius),
        cmocka_unit_test(dropped_meshes_fall_asleep_on_meshes),
        cmocka_unit_test(dynamic_bowl_stays_concave),
        cmocka_unit_test(no_debris_falls_through_the_terrain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
