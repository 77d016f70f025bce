// Every function on worlds and bodies refuses bad input by name, and the run goes on as if it had never been called.
#include "tests/world/rig.h"

#include <string.h>

static cairn_world *world;
static cairn_body cube, ground, platform;

// The message must name the function, which is how `call` begins.
static void expect_refusal(cairn_status status, cairn_status expected, const char *call)
{
    const char *message = cairn_world_error(world);
    if (status != expected || strncmp(message, call, strcspn(call, "(")) != 0)
        fail_msg("%s gave %s, \"%s\"", call, cairn_status_name(status), message);
}

#define REFUSED(expected, call) expect_refusal((call), (expected), #call)

static cairn_world *hundred_cubes(void)
{
    cairn_world *made = world_of(cairn_world_defaults());
    cairn_body_def def = floor_def(made);
    ground = add(made, def);
    def = def_at(box_shape(made, 1, 1, 1), -9, 3, 0);
    def.type = CAIRN_BODY_KINEMATIC;
    platform = add(made, def);
    for (int i = 0; i < 100; i++) {
        const int column = i / 4;
        cube = add(made, def_at(def.shape, 1.5 * column, 0.5 + 1.02 * (i % 4), 0));
    }
    return made;
}

// Calls `abuse` between steps, awake and asleep, and compares with a world that was left in peace.
static void expect_no_trace(void (*abuse)(void))
{
    cairn_world *untouched = hundred_cubes();
    world = hundred_cubes();
    for (int round = 0; round < 12; round++) {
        abuse();
        run(world, 10);
        run(untouched, 10);
        assert_true(hash_of(world) == hash_of(untouched));
    }
    cairn_world_destroy(world);
    cairn_world_destroy(untouched);
}

static void try_handle(cairn_body bad)
{
    const cairn_status refusal = CAIRN_ERROR_BAD_HANDLE;
    const cairn_position place = {0, 1, 0};
    const cairn_mass mass = {1, {0, 0, 0}, {1, 1, 1}, no_turn};
    const cairn_material material = cairn_material_defaults();
    const cairn_filter filter = cairn_filter_defaults();
    cairn_body_state state;
    cairn_body_info info;
    cairn_island island;
    uint32_t count;
    assert_false(cairn_body_exists(world, bad));
    REFUSED(refusal, cairn_body_destroy(world, bad));
    REFUSED(refusal, cairn_bodies_destroy(world, (cairn_body[]){cube, bad}, 2));
    REFUSED(refusal, cairn_body_get_state(world, bad, &state));
    REFUSED(refusal, cairn_body_get_info(world, bad, &info));
    REFUSED(refusal, cairn_body_get_island(world, bad, &island));
    REFUSED(refusal, cairn_body_get_contacts(world, bad, NULL, 0, &count));
    REFUSED(refusal, cairn_body_set_pose(world, bad, place, no_turn));
    REFUSED(refusal, cairn_body_set_target(world, bad, place, no_turn));
    REFUSED(refusal, cairn_body_set_velocity(world, bad, no_vector, no_vector));
    REFUSED(refusal, cairn_body_set_type(world, bad, CAIRN_BODY_STATIC));
    REFUSED(refusal, cairn_body_set_shape(world, bad, (cairn_shape){0, 0}));
    REFUSED(refusal, cairn_body_set_shape(world, cube, (cairn_shape){bad.index, bad.stamp + 2}));
    REFUSED(refusal, cairn_body_set_mass(world, bad, &mass));
    REFUSED(refusal, cairn_body_set_material(world, bad, &material));
    REFUSED(refusal, cairn_body_set_filter(world, bad, &filter));
    REFUSED(refusal, cairn_body_set_gravity_factor(world, bad, 1));
    REFUSED(refusal, cairn_body_set_damping(world, bad, 0, 0));
    REFUSED(refusal, cairn_body_set_user_data(world, bad, 0));
    REFUSED(refusal, cairn_body_set_flags(world, bad, CAIRN_BODY_BULLET, true));
    REFUSED(refusal, cairn_body_set_asleep(world, bad, false));
    REFUSED(refusal, cairn_body_ignore(world, bad, cube, true));
    REFUSED(refusal, cairn_body_ignore(world, cube, bad, true));
    REFUSED(refusal, cairn_body_apply_force(world, bad, no_vector, no_vector));
    REFUSED(refusal, cairn_body_apply_force_at(world, bad, no_vector, place));
    REFUSED(refusal, cairn_body_apply_impulse(world, bad, no_vector, no_vector));
    REFUSED(refusal, cairn_body_apply_impulse_at(world, bad, no_vector, place));
}

static void try_handles(void)
{
    cairn_world *other = world_of(restless_def());
    const cairn_body stale = add(world, cairn_body_defaults((cairn_shape){0, 0}));
    OK(cairn_body_destroy(world, stale));
    try_handle(stale);
    try_handle(add_cube(other, 0, 0, 0));
    try_handle((cairn_body){0, 0});
    try_handle((cairn_body){UINT32_MAX, cube.stamp});
    cairn_world_destroy(other);
}

TEST(null_stale_and_foreign_handles_leave_no_trace)
{
    expect_no_trace(try_handles);
}

static void try_in_definitions(float bad, cairn_status refusal)
{
    cairn_body_def def;
    float *const body_fields[] = {&def.rotation.x,
                                  &def.velocity.y,
                                  &def.angular_velocity.z,
                                  &def.density,
                                  &def.mass,
                                  &def.gravity_factor,
                                  &def.linear_damping,
                                  &def.angular_damping,
                                  &def.material.friction,
                                  &def.material.static_friction,
                                  &def.material.restitution,
                                  &def.material.rolling_resistance,
                                  &def.material.surface_velocity.x};
    for (size_t i = 0; i < sizeof body_fields / sizeof *body_fields; i++) {
        def = cairn_body_defaults((cairn_shape){0, 0});
        *body_fields[i] = bad;
        REFUSED(refusal, cairn_body_create(world, &def, NULL));
    }
    cairn_world_def made;
    cairn_settings *settings = &made.settings;
    float *const setting_fields[] = {&settings->gravity.z,      &settings->accuracy,     &settings->contact_slop,
                                     &settings->push_out_speed, &settings->bounce_speed, &settings->hit_event_speed,
                                     &settings->sleep_speed,    &settings->sleep_time};
    for (size_t i = 0; i < sizeof setting_fields / sizeof *setting_fields; i++) {
        cairn_world *never;
        made = cairn_world_defaults();
        *setting_fields[i] = bad;
        REFUSED(refusal, cairn_world_set_settings(world, settings));
        assert_int_equal(cairn_world_create(&made, &never), refusal);
        assert_true(!never && cairn_world_def_error(&made));
    }
}

static void try_number(float bad, cairn_status refusal)
{
    const cairn_vec3 vector = {0, bad, 0};
    const cairn_position place = {0, 1, 0}, nowhere = {0, 0, bad};
    const cairn_quat turn = {bad, 0, 0, 1};
    cairn_material material = cairn_material_defaults();
    material.friction = bad;
    REFUSED(refusal, cairn_world_step(world, bad));
    REFUSED(refusal, cairn_body_set_pose(world, cube, nowhere, no_turn));
    REFUSED(refusal, cairn_body_set_pose(world, cube, place, turn));
    REFUSED(refusal, cairn_body_set_target(world, platform, nowhere, no_turn));
    REFUSED(refusal, cairn_body_set_target(world, platform, place, turn));
    REFUSED(refusal, cairn_body_set_velocity(world, cube, vector, no_vector));
    REFUSED(refusal, cairn_body_set_velocity(world, cube, no_vector, vector));
    REFUSED(refusal, cairn_body_set_mass(world, cube, &(cairn_mass){bad, no_vector, {1, 1, 1}, no_turn}));
    REFUSED(refusal, cairn_body_set_mass(world, cube, &(cairn_mass){1, vector, {1, 1, 1}, no_turn}));
    REFUSED(refusal, cairn_body_set_mass(world, cube, &(cairn_mass){1, no_vector, vector, no_turn}));
    REFUSED(refusal, cairn_body_set_mass(world, cube, &(cairn_mass){1, no_vector, {1, 1, 1}, turn}));
    REFUSED(refusal, cairn_body_set_material(world, cube, &material));
    REFUSED(refusal, cairn_body_set_gravity_factor(world, cube, bad));
    REFUSED(refusal, cairn_body_set_damping(world, cube, 1, bad));
    REFUSED(refusal, cairn_body_apply_force(world, cube, vector, no_vector));
    REFUSED(refusal, cairn_body_apply_force(world, cube, no_vector, vector));
    REFUSED(refusal, cairn_body_apply_force_at(world, cube, no_vector, nowhere));
    REFUSED(refusal, cairn_body_apply_impulse(world, cube, vector, no_vector));
    REFUSED(refusal, cairn_body_apply_impulse(world, cube, no_vector, vector));
    REFUSED(refusal, cairn_body_apply_impulse_at(world, cube, no_vector, nowhere));
    try_in_definitions(bad, refusal);
}

static void try_numbers(void)
{
    try_number(NAN, CAIRN_ERROR_NOT_FINITE);
    try_number(-INFINITY, CAIRN_ERROR_NOT_FINITE);
    try_number(3e38f, CAIRN_ERROR_OUT_OF_RANGE);
    REFUSED(CAIRN_ERROR_OUT_OF_RANGE,
            cairn_body_set_pose(world, cube, (cairn_position){0, 0, 0}, (cairn_quat){0, 0, 0, 0}));
    REFUSED(CAIRN_ERROR_OUT_OF_RANGE, cairn_body_apply_impulse(world, cube, (cairn_vec3){1e9f, 0, 0}, no_vector));
    REFUSED(CAIRN_ERROR_OUT_OF_RANGE, cairn_world_step(world, -DT));
    REFUSED(CAIRN_ERROR_OUT_OF_RANGE, cairn_body_set_type(world, cube, (cairn_body_type)3));
    REFUSED(CAIRN_ERROR_OUT_OF_RANGE, cairn_body_set_flags(world, cube, 1U << 20, true));
    REFUSED(CAIRN_ERROR_OUT_OF_MEMORY, cairn_world_reserve(world, &(cairn_capacity){.pairs = UINT32_MAX}));
}

TEST(bad_numbers_leave_no_trace)
{
    expect_no_trace(try_numbers);
}

static void try_nonsense(void)
{
    cairn_settings settings = cairn_world_defaults().settings;
    settings.min_substeps = settings.max_substeps + 1;
    cairn_island island;
    uint32_t count;
    REFUSED(CAIRN_ERROR_INVALID, cairn_world_set_settings(world, &settings));
    REFUSED(CAIRN_ERROR_INVALID, cairn_body_set_velocity(world, ground, (cairn_vec3){1, 0, 0}, no_vector));
    REFUSED(CAIRN_ERROR_INVALID, cairn_body_apply_force(world, platform, (cairn_vec3){1, 0, 0}, no_vector));
    REFUSED(CAIRN_ERROR_INVALID, cairn_body_set_target(world, cube, (cairn_position){0, 0, 0}, no_turn));
    REFUSED(CAIRN_ERROR_INVALID, cairn_body_set_asleep(world, ground, true));
    REFUSED(CAIRN_ERROR_INVALID, cairn_body_get_island(world, ground, &island));
    REFUSED(CAIRN_ERROR_INVALID, cairn_body_ignore(world, cube, cube, true));
    REFUSED(CAIRN_ERROR_TOO_SMALL, cairn_world_get_islands(world, &island, 1, &count));
    REFUSED(CAIRN_ERROR_NULL, cairn_world_get_bodies(world, NULL, 1000, &count));
    REFUSED(CAIRN_ERROR_NULL, cairn_world_get_moves(world, NULL, 0, NULL));
    REFUSED(CAIRN_ERROR_NULL, cairn_world_get_contacts(world, NULL, 0, NULL));
    REFUSED(CAIRN_ERROR_NULL, cairn_world_get_events(world, NULL));
    REFUSED(CAIRN_ERROR_NULL, cairn_world_get_hash(world, NULL));
    REFUSED(CAIRN_ERROR_NULL, cairn_world_get_stats(world, NULL));
    REFUSED(CAIRN_ERROR_NULL, cairn_world_get_memory(world, NULL));
    REFUSED(CAIRN_ERROR_NULL, cairn_world_get_settings(world, NULL));
    REFUSED(CAIRN_ERROR_NULL, cairn_world_set_settings(world, NULL));
    REFUSED(CAIRN_ERROR_NULL, cairn_world_reserve(world, NULL));
    REFUSED(CAIRN_ERROR_NULL, cairn_body_create(world, NULL, NULL));
    REFUSED(CAIRN_ERROR_NULL, cairn_bodies_destroy(world, NULL, 1));
    REFUSED(CAIRN_ERROR_NULL, cairn_body_get_state(world, cube, NULL));
    REFUSED(CAIRN_ERROR_NULL, cairn_body_get_info(world, cube, NULL));
    REFUSED(CAIRN_ERROR_NULL, cairn_body_set_mass(world, cube, NULL));
    REFUSED(CAIRN_ERROR_NULL, cairn_body_set_material(world, cube, NULL));
    REFUSED(CAIRN_ERROR_NULL, cairn_body_set_filter(world, cube, NULL));
    assert_int_equal(cairn_world_step(NULL, DT), CAIRN_ERROR_NULL);
    assert_int_equal(cairn_body_destroy(NULL, cube), CAIRN_ERROR_NULL);
    assert_int_equal(cairn_world_create(NULL, &(cairn_world *){NULL}), CAIRN_ERROR_NULL);
}

TEST(null_pointers_and_senseless_calls_leave_no_trace)
{
    expect_no_trace(try_nonsense);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(null_stale_and_foreign_handles_leave_no_trace),
        cmocka_unit_test(bad_numbers_leave_no_trace),
        cmocka_unit_test(null_pointers_and_senseless_calls_leave_no_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
