// A face of more corners than an outline holds.
#include "tests/world/rig.h"

#define SIDES 100
#define RADIUS 0.5f

static cairn_shape coin_shape(cairn_world *world, float half_height)
{
    cairn_vec3 points[2 * SIDES];
    for (uint32_t i = 0; i < 2 * SIDES; i++) {
        const float angle = 6.2831853f * (float)(i % SIDES) / SIDES;
        points[i] = (cairn_vec3){RADIUS * cosf(angle), i < SIDES ? -half_height : half_height, RADIUS * sinf(angle)};
    }
    cairn_hull_def def = cairn_hull_defaults(points, 2 * SIDES);
    def.max_vertices = 2 * SIDES;
    cairn_shape coin;
    OK(cairn_shape_hull(world, &def, &coin));
    return coin;
}

TEST(a_tilted_coin_comes_to_lie_flat_as_a_hull_and_as_a_mirrored_instance)
{
    cairn_world *world = floored(cairn_world_defaults());
    cairn_shape shapes[2] = {coin_shape(world, 0.1f)};
    OK(cairn_shape_scaled(world, coin_shape(world, 0.2f), (cairn_vec3){-1, 0.5f, 1}, &shapes[1]));
    for (int i = 0; i < 2; i++) {
        cairn_body_def def = def_at(shapes[i], 3 * i, 0.4, 0);
        def.rotation = turn_about((cairn_vec3){0.6f, 0, 0.8f}, 0.3);
        const cairn_body coin = add(world, def);
        run(world, 180);
        assert_true(state_of(world, coin).asleep);
        assert_near(state_of(world, coin).position.y, 0.1, 1e-3);
    }
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tilted_coin_comes_to_lie_flat_as_a_hull_and_as_a_mirrored_instance)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
