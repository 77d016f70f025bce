// A pair with a compound of hundreds of parts, which several workers test in slices.
#include "tests/world/rig.h"

#include <string.h>

enum { SIDE = 20, PARTS = SIDE * SIDE, SAMPLES = 121, EVENTS = 4096 };

typedef enum Ground { ON_FIELD, ON_FLOOR, ON_COMPOUND, GROUNDS } Ground;

// Parts of every convex kind on a lattice of 0.5 m, at uneven heights. A few are sensors.
static cairn_shape mat_shape(cairn_world *world, uint64_t *seed)
{
    cairn_shape shapes[5] = {box_shape(world, 0.5f, 0.3f, 0.5f), box_shape(world, 0.4f, 0.3f, 0.2f),
                             ball_shape(world, 0.15f)};
    OK(cairn_shape_cylinder(world, 0.15f, 0.2f, 0.2f, &shapes[3]));
    OK(cairn_shape_capsule(world, 0.05f, 0.1f, 0.1f, &shapes[4]));
    cairn_part parts[PARTS];
    for (int i = 0; i < PARTS; i++) {
        const int column = i % SIDE - SIDE / 2, row = i / SIDE - SIDE / 2;
        parts[i] = cairn_part_defaults(shapes[random_bits(seed) % 5]);
        parts[i].position = (cairn_vec3){0.5f * (float)column, random_between(seed, 0, 0.01f), 0.5f * (float)row};
        parts[i].sensor = i % 37 == 0;
    }
    cairn_shape shape;
    OK(cairn_shape_compound(world, parts, PARTS, &shape));
    return shape;
}

static cairn_body_def ground_def(cairn_world *world, Ground ground, uint64_t *seed)
{
    cairn_body_def def = floor_def(world);
    if (ground == ON_COMPOUND) {
        def.shape = mat_shape(world, seed);
        def.position.y = -0.15;
    } else if (ground == ON_FIELD) {
        static float heights[SAMPLES * SAMPLES];
        for (int i = 0; i < SAMPLES * SAMPLES; i++)
            heights[i] = random_between(seed, 0, 0.02f);
        cairn_height_field_def field = cairn_height_field_defaults(heights, SAMPLES, SAMPLES);
        field.scale = (cairn_vec3){0.15f, 1, 0.15f};
        OK(cairn_shape_height_field(world, &field, &def.shape));
        def.position = (cairn_position){-9, 0, -9};
    }
    return def;
}

static bool was_sliced(cairn_world *world)
{
    static cairn_trace_event events[EVENTS];
    uint32_t count;
    OK(cairn_trace_get_events(world, events, EVENTS, &count));
    OK(cairn_trace_clear(world));
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(events[i].name, "collide parts") == 0)
            return true;
    return false;
}

// The mat falls, lands, and skids while it turns.
static uint64_t hash_of_skid(Ground ground, uint32_t threads, const cairn_capacity *capacity, uint32_t *sliced_steps)
{
    uint64_t seed = 7 + ground;
    cairn_world_def world_def = restless_def();
    world_def.threads = world_def.scheduler.concurrency = threads;
    cairn_world *world = world_of(world_def);
    add(world, ground_def(world, ground, &seed));
    cairn_body_def def = def_at(mat_shape(world, &seed), 0.1, 0.3, 0.2);
    def.mass = 100;
    def.velocity.x = 2;
    def.angular_velocity = (cairn_vec3){0.05f, 0.8f, 0};
    add(world, def);
    if (capacity)
        OK(cairn_world_reserve(world, capacity));
    cairn_trace_def trace = cairn_trace_defaults();
    trace.max_events = EVENTS;
    OK(cairn_trace_start(world, &trace));
    *sliced_steps = 0;
    for (int step = 0; step < 30; step++) {
        run(world, 1);
        *sliced_steps += was_sliced(world);
    }
    const uint64_t hash = hash_of(world);
    cairn_world_destroy(world);
    return hash;
}

TEST(a_pair_that_is_tested_in_slices_gives_the_bits_of_the_whole_test)
{
    for (Ground ground = 0; ground < GROUNDS; ground++) {
        uint32_t sliced_steps;
        const uint64_t whole = hash_of_skid(ground, 1, NULL, &sliced_steps);
        assert_int_equal(sliced_steps, 0);
        for (uint32_t threads = 2; threads <= 5; threads += 3) {
            assert_int_equal(hash_of_skid(ground, threads, NULL, &sliced_steps), whole);
            assert_true(sliced_steps >= 5);
        }
    }
}

TEST(slices_that_lack_room_change_nothing)
{
    uint32_t sliced_steps;
    const uint64_t whole = hash_of_skid(ON_FIELD, 1, NULL, &sliced_steps);
    const cairn_capacity little = {.bodies = 2, .pairs = 1, .contacts = 1};
    assert_int_equal(hash_of_skid(ON_FIELD, 3, &little, &sliced_steps), whole);
    assert_true(sliced_steps >= 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pair_that_is_tested_in_slices_gives_the_bits_of_the_whole_test),
        cmocka_unit_test(slices_that_lack_room_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
