// The sweep puts a fast body back, but must never hold one in the same place for good.
#include "tests/motion/measures.h"

#define SAMPLES 41
#define PROPS 24

static void add_bowl(cairn_world *world)
{
    float heights[SAMPLES * SAMPLES];
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        const int column = i % SAMPLES, row = i / SAMPLES;
        const float x = 0.1f * (float)column - 2, z = 0.1f * (float)row - 2;
        heights[i] = 0.4f * (x * x + z * z) + 0.05f * sinf(3 * x) * cosf(2.5f * z);
    }
    cairn_height_field_def field = cairn_height_field_defaults(heights, SAMPLES, SAMPLES);
    field.scale.x = field.scale.z = 0.1f;
    cairn_body_def def = def_at((cairn_shape){0, 0}, -2, 0, -2);
    OK(cairn_shape_height_field(world, &field, &def.shape));
    def.type = CAIRN_BODY_STATIC;
    add(world, def);
}

static cairn_shape stool_shape(cairn_world *world, float width)
{
    cairn_part parts[5] = {cairn_part_defaults(box_shape(world, width, 0.1f * width, width))};
    parts[0].position.y = 0.5f * width;
    const cairn_shape leg = box_shape(world, 0.08f * width, 0.9f * width, 0.08f * width);
    for (int i = 0; i < 4; i++) {
        parts[i + 1] = cairn_part_defaults(leg);
        parts[i + 1].position = (cairn_vec3){(i & 1 ? 0.45f : -0.45f) * width, 0, (i & 2 ? 0.45f : -0.45f) * width};
    }
    cairn_shape shape;
    OK(cairn_shape_compound(world, parts, 5, &shape));
    return shape;
}

// Crates press light stools into the ground. Returns the most steps in a row for which a body had speed and stood
// still.
static int longest_stall(uint64_t seed)
{
    cairn_world *world = world_of(cairn_world_defaults());
    add_bowl(world);
    cairn_body props[PROPS];
    cairn_position places[PROPS] = {{0, 0, 0}};
    for (int i = 0; i < PROPS; i++) {
        const float size = i < PROPS / 2 ? random_between(&seed, 0.15f, 0.3f) : random_between(&seed, 0.3f, 0.45f);
        const int layer = i / 4;
        cairn_body_def def = def_at(i < PROPS / 2 ? stool_shape(world, size) : box_shape(world, size, size, size),
                                    i & 1 ? 0.4 : -0.4, 1 + 0.8 * layer, i & 2 ? 0.4 : -0.4);
        def.rotation = random_turn(&seed);
        props[i] = add(world, def);
    }
    int stalls[PROPS] = {0}, longest = 0;
    for (int step = 0; step < 120; step++) {
        OK(cairn_world_step(world, 2 * DT));
        for (int i = 0; i < PROPS; i++) {
            const cairn_body_state state = state_of(world, props[i]);
            const bool stalled =
                length_of(state.velocity) > 0.1 && distance_between(state.center_of_mass, places[i]) < 1e-4;
            stalls[i] = stalled ? stalls[i] + 1 : 0;
            longest = stalls[i] > longest ? stalls[i] : longest;
            places[i] = state.center_of_mass;
        }
    }
    cairn_world_destroy(world);
    return longest;
}

TEST(stools_pressed_into_the_ground_are_not_held_fast)
{
    for (uint64_t seed = 1; seed <= 10; seed++)
        assert_below(longest_stall(seed), 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(stools_pressed_into_the_ground_are_not_held_fast)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
