// Bodies that slide and roll over smooth hills meet no edge that is not there.
#include "tests/shapes/samples.h"

#include <cairn/cairn.h>
#include <stdlib.h>

#define OK(call) assert_int_equal(call, CAIRN_OK)
#define STEP (1.0f / 60)

// y = height sin(wave_x x) cos(wave_z z), over a square around the origin.
typedef struct Hills {
    float height, wave_x, wave_z, cell;
    uint32_t cells;
    bool as_field;
} Hills;

static float height_at(const Hills *hills, double x, double z)
{
    return hills->height * (float)(sin(hills->wave_x * x) * cos(hills->wave_z * z));
}

static float grid_line(const Hills *hills, uint32_t index)
{
    return hills->cell * ((float)index - 0.5f * (float)hills->cells);
}

static cairn_shape hills_shape(cairn_world *world, const Hills *hills)
{
    const uint32_t row = hills->cells + 1, count = 2 * hills->cells * hills->cells,
                   steps[6] = {0, row, 1, 1, row, row + 1};
    float *heights = malloc(sizeof *heights * row * row);
    cairn_vec3 *vertices = malloc(sizeof *vertices * row * row);
    uint32_t *indices = malloc(sizeof *indices * 3 * count);
    for (uint32_t k = 0; k < row; k++) {
        for (uint32_t i = 0; i < row; i++) {
            heights[k * row + i] = height_at(hills, grid_line(hills, i), grid_line(hills, k));
            vertices[k * row + i] = (cairn_vec3){hills->cell * (float)i, heights[k * row + i], hills->cell * (float)k};
        }
    }
    for (uint32_t i = 0; i < 3 * count; i++)
        indices[i] = i / 6 / hills->cells * row + i / 6 % hills->cells + steps[i % 6];
    cairn_height_field_def field = cairn_height_field_defaults(heights, row, row);
    field.scale = (cairn_vec3){hills->cell, 1, hills->cell};
    const cairn_mesh_def mesh = cairn_mesh_defaults(vertices, row * row, indices, count);
    cairn_shape shape;
    OK(hills->as_field ? cairn_shape_height_field(world, &field, &shape) : cairn_shape_mesh(world, &mesh, &shape));
    free(heights);
    free(vertices);
    free(indices);
    return shape;
}

static cairn_world *world_of(const Hills *hills, float friction)
{
    cairn_world_def def = cairn_world_defaults();
    def.settings.sleep = false;
    cairn_world *world = NULL;
    OK(cairn_world_create(&def, &world));
    cairn_body_def ground = cairn_body_defaults(hills_shape(world, hills));
    ground.type = CAIRN_BODY_STATIC;
    ground.position = (cairn_position){grid_line(hills, 0), 0, grid_line(hills, 0)};
    ground.material.friction = friction;
    OK(cairn_body_create(world, &ground, NULL));
    return world;
}

static cairn_body_state step(cairn_world *world, cairn_body body)
{
    cairn_body_state state;
    OK(cairn_world_step(world, STEP));
    OK(cairn_body_get_state(world, body, &state));
    return state;
}

static float speed_of(cairn_vec3 v)
{
    return vec_length((Vec3){v.x, v.y, v.z});
}

// Along ten grid lines, on the mesh and on the height field. No slope there is over 7 degrees.
static void check_keeps_speed(bool is_ball, float speed, float friction, int steps)
{
    for (int as_field = 0; as_field < 2; as_field++) {
        const Hills hills = {0.3f, 0.4f, 0.3f, 1, 160, as_field};
        cairn_world *world = world_of(&hills, friction);
        cairn_shape shape;
        OK(is_ball ? cairn_shape_sphere(world, 0.5f, &shape)
                   : cairn_shape_box(world, (cairn_vec3){1, 0.15f, 0.3f}, &shape));
        for (int line = 0; line < 10; line++) {
            cairn_body_def def = cairn_body_defaults(shape);
            def.position = (cairn_position){-70, height_at(&hills, -70, line) + (is_ball ? 0.51 : 0.28), line};
            def.velocity.x = speed;
            def.material.friction = friction;
            cairn_body body;
            OK(cairn_body_create(world, &def, &body));
            cairn_body_state before = step(world, body);
            for (int i = 0; i < steps && speed_of(before.velocity) > 1.5f; i++) {
                const cairn_body_state now = step(world, body);
                assert_above(speed_of(now.velocity), 0.85f * speed_of(before.velocity));
                assert_above(now.position.x - before.position.x, 0.85f * STEP * before.velocity.x - 0.002f);
                before = now;
            }
            assert_above(before.position.x, -60);
            OK(cairn_body_destroy(world, body));
        }
        cairn_world_destroy(world);
    }
}

TEST(box_slides_over_hills_without_catching)
{
    check_keeps_speed(false, 5, 0.05f, 400);
}

TEST(fast_ball_skims_over_hills_without_catching)
{
    check_keeps_speed(true, 40, 0, 180);
}

#define KINDS 9

// Each is about a metre across.
static cairn_shape shape_of_kind(cairn_world *world, int kind, uint64_t *seed)
{
    const Vec3 s = random_vector(seed, 0.2f, 0.6f);
    cairn_vec3 points[20];
    for (int i = 0; i < 20; i++) {
        const Vec3 p = vec_mul(random_direction(seed), s);
        points[i] = (cairn_vec3){p.x, p.y, p.z};
    }
    const cairn_hull_def hull = cairn_hull_defaults(points, 20);
    cairn_shape shape;
    if (kind < 3)
        OK(kind ? cairn_shape_capsule(world, s.x, 0.6f * s.y, kind == 1 ? 0.6f * s.y : 0.3f * s.y, &shape)
                : cairn_shape_sphere(world, s.x, &shape));
    else if (kind < 5)
        OK(cairn_shape_cylinder(world, s.x, s.y, kind == 3 ? s.y : 0, &shape));
    else if (kind == 5)
        OK(cairn_shape_hull(world, &hull, &shape));
    else
        OK(cairn_shape_box(world, (cairn_vec3){kind == 7 ? 1.5f : s.x, 0.5f * s.y, s.z}, &shape));
    if (kind == 8) {
        cairn_part parts[2] = {cairn_part_defaults(shape), cairn_part_defaults(shape)};
        parts[1].position = (cairn_vec3){2 * s.x, 0, s.z};
        OK(cairn_shape_compound(world, parts, 2, &shape));
    }
    return shape;
}

// The angle from level of the steepest triangle within `reach` of a place, whichever way the cells are cut.
static float steepest_near(const Hills *hills, cairn_position at, float reach)
{
    const double cell = hills->cell, origin = grid_line(hills, 0);
    const int span = (int)(reach / cell) + 1;
    float steepest = 0;
    for (int i = -span; i <= span; i++) {
        for (int k = -span; k <= span; k++) {
            const double x = origin + cell * (floor((at.x - origin) / cell) + i),
                         z = origin + cell * (floor((at.z - origin) / cell) + k);
            const float a = height_at(hills, x, z), b = height_at(hills, x + cell, z),
                        c = height_at(hills, x, z + cell), d = height_at(hills, x + cell, z + cell);
            steepest = fmaxf(steepest, hypotf(fmaxf(fabsf(b - a), fabsf(d - c)), fmaxf(fabsf(c - a), fabsf(d - b))));
        }
    }
    return atanf(steepest / hills->cell);
}

// A patch has the normal of the nearest triangle under it, which for a plank may lie between the points that it keeps.
static float steepest_under(const Hills *hills, const cairn_contact *contact, float reach)
{
    float steepest = 0;
    for (uint32_t i = 0; i < contact->point_count; i++) {
        const cairn_position from = contact->points[i], to = contact->points[(i + 1) % contact->point_count];
        const int places = 1 + (int)(hypot(to.x - from.x, to.z - from.z) / (2 * hills->cell));
        for (int place = 0; place < places; place++) {
            const double share = (double)place / places;
            const cairn_position at = {from.x + (to.x - from.x) * share, 0, from.z + (to.z - from.z) * share};
            steepest = fmaxf(steepest, steepest_near(hills, at, reach));
        }
    }
    return steepest;
}

// Returns how many contacts bore a load. A contact may be made a step's travel ahead of where it bears it.
static uint32_t check_normals(const cairn_world *world, const Hills *hills, cairn_body body, float speed)
{
    cairn_contact contacts[32];
    uint32_t count, loaded = 0;
    OK(cairn_body_get_contacts(world, body, contacts, 32, &count));
    for (const cairn_contact *contact = contacts; contact < contacts + count; contact++) {
        if (contact->impulse > 0)
            assert_below(acosf(fminf(-contact->normal.y, 1)), steepest_under(hills, contact, speed * STEP) + 0.01f);
        loaded += contact->impulse > 0;
    }
    return loaded;
}

static uint32_t slide_and_roll(cairn_world *world, const Hills *hills, int kind, float friction, uint64_t *seed)
{
    cairn_body_def def = cairn_body_defaults(shape_of_kind(world, kind, seed));
    const Vec3 place = random_vector(seed, -2, 2), way = random_vector(seed, -6, 6);
    const Quat turn = random_rotation(seed);
    const bool on_grid_line = random_bits(seed) % 3 == 0;
    def.position = (cairn_position){place.x, 0, on_grid_line ? 0 : place.z};
    def.position.y = height_at(hills, def.position.x, def.position.z) + 1.7;
    def.rotation = on_grid_line ? def.rotation : (cairn_quat){turn.v.x, turn.v.y, turn.v.z, turn.w};
    def.velocity = (cairn_vec3){way.x, 0, on_grid_line ? 0 : way.z};
    def.material.friction = friction;
    cairn_body body;
    OK(cairn_body_create(world, &def, &body));
    uint32_t loaded = 0;
    for (int i = 0; i < 240; i++) {
        const cairn_body_state now = step(world, body);
        if (fmax(fabs(now.position.x), fabs(now.position.z)) > -grid_line(hills, 0) - 3)
            break;
        assert_above(now.position.y, height_at(hills, now.position.x, now.position.z) - 0.1f);
        loaded += check_normals(world, hills, body, speed_of(now.velocity));
    }
    OK(cairn_body_destroy(world, body));
    return loaded;
}

TEST(no_loaded_normal_is_steeper_than_the_ground_near_it)
{
    uint32_t loaded = 0;
    for (uint64_t round = 0; round < 24; round++) {
        uint64_t seed = round;
        const Vec3 waves = random_vector(&seed, 0.2f, 0.7f);
        const float cell = 0.2f * powf(10, random_between(&seed, 0, 0.9f)), friction = round % 4 < 2 ? 0.02f : 0.6f;
        const Hills hills = {waves.y, waves.x, waves.z, cell, 2 * (uint32_t)(18 / cell), round % 2};
        cairn_world *world = world_of(&hills, friction);
        for (int kind = 0; kind < KINDS; kind++)
            loaded += slide_and_roll(world, &hills, kind, friction, &seed);
        cairn_world_destroy(world);
    }
    assert_above(loaded, 24 * KINDS * 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(box_slides_over_hills_without_catching),
        cmocka_unit_test(fast_ball_skims_over_hills_without_catching),
        cmocka_unit_test(no_loaded_normal_is_steeper_than_the_ground_near_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
