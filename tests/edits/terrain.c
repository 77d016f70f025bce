// What the bodies on a height field make of its edits.
#include "tests/edits/kit.h"

#define SIDE 65

static cairn_shape field_of(cairn_world *world, uint32_t side, const float *heights)
{
    cairn_material materials[2] = {cairn_material_defaults(), cairn_material_defaults()};
    materials[1].friction = 0;
    materials[1].friction_combine = CAIRN_COMBINE_MINIMUM;
    cairn_height_field_def def = cairn_height_field_defaults(heights, side, side);
    def.materials = materials;
    def.material_count = 2;
    cairn_shape shape;
    OK(cairn_shape_height_field(world, &def, &shape));
    return shape;
}

static cairn_shape field_at(cairn_world *world, uint32_t side, float height, float corner)
{
    float *heights = malloc((size_t)side * side * sizeof *heights);
    for (uint32_t i = 0; i < side * side; i++)
        heights[i] = i ? height : corner;
    const cairn_shape shape = field_of(world, side, heights);
    free(heights);
    return shape;
}

static void level_off(cairn_world *world, cairn_body ground, cairn_region region, float height)
{
    static float heights[SIDE * SIDE];
    for (uint32_t i = 0; i < region.count_x * region.count_z; i++)
        heights[i] = height;
    OK(cairn_body_set_heights(world, ground, region, heights));
}

static void paint(cairn_world *world, cairn_body ground, cairn_region region, uint16_t material)
{
    static uint16_t cells[SIDE * SIDE];
    for (uint32_t i = 0; i < region.count_x * region.count_z; i++)
        cells[i] = material;
    OK(cairn_body_set_cells(world, ground, region, cells));
}

// A hundred sleeping unit crates, 6 m apart from (5, 5) on.
typedef struct Yard {
    cairn_world *world;
    cairn_body ground, crates[100];
} Yard;

static Yard make_yard(void)
{
    Yard yard = {.world = world_of(cairn_world_defaults())};
    yard.ground = add_static(yard.world, field_at(yard.world, SIDE, 0, 0));
    cairn_body_def def = def_at(box_shape(yard.world, 1, 1, 1), 0, 0, 0);
    def.flags = CAIRN_BODY_CONTACT_EVENTS | CAIRN_BODY_SLEEP_EVENTS;
    for (int row = 0; row < 10; row++)
        for (int column = 0; column < 10; column++) {
            def.position = (cairn_position){5 + 6 * column, 0.5, 5 + 6 * row};
            yard.crates[10 * row + column] = add(yard.world, def);
        }
    assert_int_equal(watch(yard.world, 60).of[CAIRN_EVENT_SLEEP], 100);
    return yard;
}

static const cairn_region under_first = {3, 3, 5, 5};

TEST(a_change_far_from_every_body_wakes_nothing_and_sends_nothing)
{
    const Yard yard = make_yard();
    level_off(yard.world, yard.ground, (cairn_region){0, 0, 2, 2}, 7);
    level_off(yard.world, yard.ground, under_first, 0);
    paint(yard.world, yard.ground, (cairn_region){63, 63, 1, 1}, CAIRN_HOLE);
    assert_int_equal(watch(yard.world, 5).all, 0);
    OK(cairn_body_set_shape(yard.world, yard.ground, field_at(yard.world, SIDE, 0, 0)));
    assert_int_equal(watch(yard.world, 5).of[CAIRN_EVENT_CONTACT_END], 0);
    run(yard.world, 60);
    OK(cairn_body_set_shape(yard.world, yard.ground, field_at(yard.world, SIDE, 0, -1)));
    assert_int_equal(watch(yard.world, 5).all, 0);
    cairn_world_destroy(yard.world);
}

TEST(a_crater_drops_only_the_crate_that_was_over_it)
{
    const Yard yard = make_yard();
    level_off(yard.world, yard.ground, under_first, -1);
    const EventCounts counts = watch(yard.world, 120);
    assert_true(counts.of[CAIRN_EVENT_WAKE] == 1 && counts.of[CAIRN_EVENT_CONTACT_END] == 1 &&
                counts.of[CAIRN_EVENT_CONTACT_BEGIN] == 1);
    assert_near(state_of(yard.world, yard.crates[0]).position.y, -0.5, 0.01);
    paint(yard.world, yard.ground, under_first, CAIRN_HOLE);
    assert_int_equal(watch(yard.world, 60).of[CAIRN_EVENT_WAKE], 1);
    assert_below(state_of(yard.world, yard.crates[0]).position.y, -4);
    cairn_world_destroy(yard.world);
}

// Pits open under the first crate and the last. The ground is turned and far away, so its axes are not the world's.
TEST(changes_that_lie_far_apart_wake_nothing_between_them)
{
    for (int way = 0; way < 3; way++) {
        const Yard yard = make_yard();
        const cairn_quat turn = {0, 0.6f, 0, 0.8f}; // its angle has a cosine of 0.28 and a sine of 0.96
        OK(cairn_body_set_pose(yard.world, yard.ground, (cairn_position){5000, 0, -300}, turn));
        for (int i = 0; i < 100; i++) {
            const cairn_position at = state_of(yard.world, yard.crates[i]).position;
            const cairn_position to = {5000 + 0.28 * at.x + 0.96 * at.z, at.y, -300 - 0.96 * at.x + 0.28 * at.z};
            OK(cairn_body_set_pose(yard.world, yard.crates[i], to, turn));
        }
        assert_int_equal(watch(yard.world, 60).of[CAIRN_EVENT_SLEEP], 100);
        static float heights[SIDE * SIDE];
        static uint16_t cells[SIDE * SIDE];
        for (int k = 0; k < 3; k++)
            for (int i = 0; i < 3; i++)
                for (int start = 4; start <= 58; start += 54) {
                    heights[(start + k) * SIDE + start + i] = -1;
                    cells[(start + k) * (SIDE - 1) + start + i] = CAIRN_HOLE;
                }
        if (way == 0)
            OK(cairn_body_set_heights(yard.world, yard.ground, (cairn_region){0, 0, SIDE, SIDE}, heights));
        else if (way == 1)
            OK(cairn_body_set_cells(yard.world, yard.ground, (cairn_region){0, 0, SIDE - 1, SIDE - 1}, cells));
        else
            OK(cairn_body_set_shape(yard.world, yard.ground, field_of(yard.world, SIDE, heights)));
        assert_int_equal(watch(yard.world, 40).of[CAIRN_EVENT_WAKE], 2);
        for (int i = 0; i < 100; i += 99)
            assert_below(state_of(yard.world, yard.crates[i]).position.y, -0.49);
        cairn_world_destroy(yard.world);
    }
}

TEST(a_new_material_holds_at_once)
{
    const Yard yard = make_yard();
    paint(yard.world, yard.ground, under_first, 1);
    for (int i = 0; i < 2; i++)
        OK(cairn_body_set_velocity(yard.world, yard.crates[i], (cairn_vec3){0, 0, 1}, no_vector));
    assert_int_equal(watch(yard.world, 30).of[CAIRN_EVENT_CONTACT_END], 0);
    assert_near(state_of(yard.world, yard.crates[0]).velocity.z, 1, 0.01);
    assert_near(state_of(yard.world, yard.crates[1]).velocity.z, 0, 0.01);
    cairn_world_destroy(yard.world);
}

static double fastest_in(cairn_world *world, const cairn_body *bodies, int count, int steps)
{
    double fastest = 0;
    while (steps--) {
        assert_int_equal(watch(world, 1).of[CAIRN_EVENT_CONTACT_END], 0);
        for (int i = 0; i < count; i++)
            fastest = fmax(fastest, length_of(state_of(world, bodies[i]).velocity));
    }
    return fastest;
}

TEST(ground_that_rises_by_any_height_lifts_a_stack_whole_and_gives_it_no_speed)
{
    const float rises[] = {0.003f, 0.05f, 0.4f, 0.9f, 7, 900};
    for (int by_shape = 0; by_shape < 2; by_shape++)
        for (size_t r = 0; r < sizeof rises / sizeof *rises; r++) {
            const Yard yard = make_yard();
            cairn_body stack[4] = {yard.crates[0]};
            for (int i = 1; i < 4; i++)
                stack[i] = add_cube(yard.world, 5, 0.5 + i, 5);
            run(yard.world, 60);
            if (by_shape)
                OK(cairn_body_set_shape(yard.world, yard.ground, field_at(yard.world, SIDE, rises[r], rises[r])));
            else
                level_off(yard.world, yard.ground, under_first, rises[r]);
            assert_below(fastest_in(yard.world, stack, 4, 40), 0.25);
            for (int i = 0; i < 4; i++)
                assert_near(state_of(yard.world, stack[i]).position.y, rises[r] + 0.5 + i, 0.01);
            assert_near(state_of(yard.world, yard.crates[1]).position.y, 0.5 + (by_shape ? rises[r] : 0), 0.01);
            cairn_world_destroy(yard.world);
        }
}

TEST(a_hill_lifts_every_kind_of_body_and_what_hovers_but_not_what_is_in_a_cave)
{
    cairn_world *world = world_of(weightless_def());
    const cairn_body ground = add_static(world, field_at(world, SIDE, 0, 0));
    cairn_shape shapes[4] = {ball_shape(world, 0.05f)};
    OK(cairn_shape_capsule(world, 0.5f, 0.2f, 0.2f, &shapes[1]));
    OK(cairn_shape_cylinder(world, 0.3f, 0.5f, 0.5f, &shapes[2]));
    shapes[3] = compound_of(world, (cairn_part[]){part_at(shapes[0], 0, -0.4f, 0), part_at(shapes[2], 1, 0, 0)}, 2);
    const double halves[4] = {0.05, 0.7, 0.3, 0.45};
    cairn_body bodies[4];
    for (int i = 0; i < 4; i++)
        bodies[i] = add(world, def_at(shapes[i], 10 + 4 * i, halves[i] + i, 10));
    const cairn_body bat = add_cube(world, 10, -0.6, 14), bird = add_cube(world, 10, 9, 14),
                     kite = add_cube(world, 10, 0.5, 30);
    cairn_joint_def string;
    OK(cairn_joint_def_distance(world, bodies[0], kite, state_of(world, bodies[0]).position,
                                state_of(world, kite).position, &string));
    OK(cairn_joint_create(world, &string, NULL));
    run(world, 2);
    level_off(world, ground, (cairn_region){5, 5, 25, 15}, 6);
    assert_below(fastest_in(world, bodies, 4, 20), 0.05);
    for (int i = 0; i < 4; i++)
        assert_near(state_of(world, bodies[i]).position.y, 6 + halves[i], 0.01);
    assert_near(state_of(world, kite).position.y, 6.5, 0.01);
    assert_near(state_of(world, bat).position.y, -0.6, 1e-6);
    assert_near(state_of(world, bird).position.y, 9, 1e-6);
    cairn_world_destroy(world);
}

TEST(rough_ground_that_heaves_in_every_frame_loses_nothing_and_fires_nothing)
{
    const Yard yard = make_yard();
    static float heights[SIDE * SIDE];
    for (int frame = 1; frame <= 60; frame++) {
        for (int i = 0; i < SIDE * SIDE; i++)
            heights[i] = (float)(frame * (0.2 + 0.02 * sin(0.3 * (i % SIDE)) * cos(0.004 * i)));
        OK(cairn_body_set_heights(yard.world, yard.ground, (cairn_region){0, 0, SIDE, SIDE}, heights));
        run(yard.world, 1);
        for (int i = 0; i < 100; i++) {
            const cairn_body_state crate = state_of(yard.world, yard.crates[i]);
            assert_above(crate.position.y, heights[lround(crate.position.z) * SIDE + lround(crate.position.x)] + 0.3);
            assert_below(length_of(crate.velocity), 2);
        }
    }
    cairn_world_destroy(yard.world);
}

// Its pair had measured the way to the old ground as clear.
TEST(a_ball_in_flight_meets_a_ridge_that_rose_after_it_was_thrown)
{
    cairn_world_def def = weightless_def();
    def.settings.continuous = false;
    cairn_world *world = world_of(def);
    const cairn_body ground = add_static(world, field_at(world, SIDE, 0, 50));
    level_off(world, ground, (cairn_region){60, 60, 1, 1}, 1);
    cairn_body_def ball = def_at(ball_shape(world, 0.3f), 20, 20, 30);
    ball.velocity.x = 5;
    const cairn_body thrown = add(world, ball);
    run(world, 3);
    level_off(world, ground, (cairn_region){25, 0, 10, SIDE}, 50);
    run(world, 120);
    assert_below(state_of(world, thrown).position.x, 24.5);
    cairn_world_destroy(world);
}

TEST(a_checkpoint_holds_the_edits_and_not_the_field)
{
    cairn_world *world = world_of(cairn_world_defaults());
    const cairn_body ground = add_static(world, field_at(world, 1025, 0, 0));
    for (uint32_t i = 0; i < 100; i++)
        level_off(world, ground, (cairn_region){10 * i + 1, 7 * i + 1, 8, 8}, -1);
    Checkpoint checkpoint = {0};
    take_checkpoint(world, &checkpoint);
    assert_below((double)checkpoint.size, 250e3);
    free(checkpoint.bytes);
    cairn_world_destroy(world);
}

TEST(ground_that_rises_leaves_a_body_that_is_locked_in_height)
{
    const Yard yard = make_yard();
    OK(cairn_body_set_flags(yard.world, yard.crates[0], CAIRN_BODY_LOCK_Y, true));
    OK(cairn_body_set_flags(yard.world, yard.crates[1], CAIRN_BODY_LOCK_X | CAIRN_BODY_LOCK_Z, true));
    const double height = state_of(yard.world, yard.crates[0]).position.y;
    OK(cairn_body_set_shape(yard.world, yard.ground, field_at(yard.world, SIDE, 3, 3)));
    run(yard.world, 10);
    assert_near(state_of(yard.world, yard.crates[0]).position.y, height, 1e-6);
    assert_near(state_of(yard.world, yard.crates[1]).position.y, 3.5, 0.01);
    cairn_world_destroy(yard.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_far_from_every_body_wakes_nothing_and_sends_nothing),
        cmocka_unit_test(a_crater_drops_only_the_crate_that_was_over_it),
        cmocka_unit_test(changes_that_lie_far_apart_wake_nothing_between_them),
        cmocka_unit_test(a_new_material_holds_at_once),
        cmocka_unit_test(ground_that_rises_by_any_height_lifts_a_stack_whole_and_gives_it_no_speed),
        cmocka_unit_test(a_hill_lifts_every_kind_of_body_and_what_hovers_but_not_what_is_in_a_cave),
        cmocka_unit_test(rough_ground_that_heaves_in_every_frame_loses_nothing_and_fires_nothing),
        cmocka_unit_test(a_ball_in_flight_meets_a_ridge_that_rose_after_it_was_thrown),
        cmocka_unit_test(a_checkpoint_holds_the_edits_and_not_the_field),
        cmocka_unit_test(ground_that_rises_leaves_a_body_that_is_locked_in_height),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
