// Far more contacts on one body than any sensible scene has.
#include "tests/world/rig.h"

TEST(slab_rests_on_five_thousand_balls)
{
    cairn_world *world = floored(restless_def());
    const cairn_shape ball = ball_shape(world, 0.1f);
    for (int i = 0; i < 5000; i++) {
        const int row = i / 100;
        add(world, def_at(ball, 0.25 * (i % 100 - 49.5), 0.1, 0.25 * (row - 24.5)));
    }
    cairn_body_def def = def_at(box_shape(world, 26, 1, 14), 0, 0.7, 0);
    def.mass = 5000;
    const cairn_body slab = add(world, def);
    run(world, 30);
    assert_int_equal(stats_of(world).contacts, 10000);
    assert_below(distance_between(state_of(world, slab).position, def.position), 0.005);
    cairn_world_destroy(world);
}

static void add_crowd(cairn_world *world, cairn_body bodies[CROWD])
{
    const cairn_shape shapes[] = {box_shape(world, 1, 1, 1), ball_shape(world, 0.5f)};
    for (int i = 0; i < CROWD; i++)
        bodies[i] = add(world, def_at(shapes[i % 2], 0, 1, 0));
}

TEST(bodies_made_at_one_point_part_about_their_common_centre_and_gain_no_speed)
{
    static cairn_body bodies[CROWD];
    cairn_world *world = world_of(weightless_def());
    add_crowd(world, bodies);
    run(world, 1);
    assert_int_equal(stats_of(world).contacts, CROWD * (CROWD - 1) / 2);
    run(world, 29);
    assert_below(stats_of(world).contacts, CROWD * (CROWD - 1) / 4.0);
    cairn_position centre = {0, 0, 0};
    for (int i = 0; i < CROWD; i++) {
        const cairn_body_state now = state_of(world, bodies[i]);
        assert_below(length_of(now.velocity), 0.01);
        centre = (cairn_position){centre.x + now.position.x / CROWD, centre.y + now.position.y / CROWD,
                                  centre.z + now.position.z / CROWD};
    }
    assert_below(distance_between(centre, (cairn_position){0, 1, 0}), 0.001);
    OK(cairn_world_validate(world));
    cairn_world_destroy(world);
}

TEST(bodies_made_at_one_point_on_a_floor_stay_above_it_and_get_no_faster_than_a_free_fall)
{
    static cairn_body bodies[CROWD];
    cairn_world *world = floored(restless_def());
    add_crowd(world, bodies);
    run(world, 120);
    for (int i = 0; i < CROWD; i++) {
        assert_above(state_of(world, bodies[i]).position.y, 0);
        assert_below(length_of(state_of(world, bodies[i]).velocity), G * 120 * DT);
    }
    OK(cairn_world_validate(world));
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slab_rests_on_five_thousand_balls),
        cmocka_unit_test(bodies_made_at_one_point_part_about_their_common_centre_and_gain_no_speed),
        cmocka_unit_test(bodies_made_at_one_point_on_a_floor_stay_above_it_and_get_no_faster_than_a_free_fall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
