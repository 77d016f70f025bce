// What a character can climb and stand on follows from the geometry: not from its pace, the frame rate, or the make of
// the ground.
#include "tests/character/person.h"

// For levels in which nothing moves, so that they need no steps.
static void move_for(cairn_world *world, cairn_character *character, cairn_vec3 wish, double seconds, float rate)
{
    for (int i = 0; i < seconds * rate; i++)
        OK(cairn_character_move(world, character, wish, 0, 1 / rate));
}

static cairn_vec3 heading(double speed, double degrees)
{
    return (cairn_vec3){(float)(speed * cos(degrees * DEGREES)), 0, (float)(speed * sin(degrees * DEGREES))};
}

// Whether a character that starts on the floor before x = 0 gets past it.
static bool gets_past(cairn_world *world, cairn_character character, cairn_vec3 wish, float rate)
{
    const double seconds = 0.1 + (0.1 - character.position.x) / wish.x; // a step does not slow it
    for (int i = 0; i < seconds * rate && character.position.x < 0.1; i++) {
        OK(cairn_character_move(world, &character, wish, 0, 1 / rate));
        assert_int_equal(character.footing, CAIRN_FOOTING_GROUND);
    }
    return character.position.x >= 0.1;
}

TEST(climbs_every_step_up_to_its_limit_and_none_higher)
{
    static const float heights[] = {0.02f, 0.09f, 0.12f, 0.2f, 0.3f, 0.31f, 0.35f, 0.4f, 0.41f, 0.5f};
    static const float speeds[] = {0.1f, 1.4f, 15}, rates[] = {30, 240}, angles[] = {0, 45, 70};
    for (int i = 0; i < 10 * MAKES; i++) {
        const float height = heights[i % 10];
        cairn_world *world = floored(restless_def());
        add_fixed(world, block_shape(world, (cairn_vec3){4, height, 12}, (Make)(i / 10)),
                  (cairn_position){2, height / 2, 2}, no_turn);
        const cairn_character start = standing_at(world, -0.35, 0, 0);
        for (int k = 0; k < 18; k++)
            assert_int_equal(gets_past(world, start, heading(speeds[k % 3], angles[k / 3 % 3]), rates[k / 9]),
                             height <= 0.4f);
        cairn_world_destroy(world);
    }
}

TEST(no_height_of_step_is_missed)
{
    for (int i = 2; i <= 800; i++) {
        const float height = 0.0005f * (float)i;
        cairn_world *world = floored(restless_def());
        add_block(world, (cairn_vec3){4, height, 12}, 2, height / 2, 0);
        cairn_character character = character_at(world, -0.35, 0, 0);
        move_for(world, &character, no_vector, 0.03, 60);
        assert_true(gets_past(world, character, heading(2.4, i % 2 ? 0 : 30), 60));
        cairn_world_destroy(world);
    }
}

TEST(climbs_a_step_under_a_ceiling_only_if_it_has_room)
{
    for (int i = 0; i < 2 * 2 * 2; i++) {
        const float room = i & 1 ? 1.825f : 1.7f, height = i & 2 ? 0.38f : 0.15f, speed = i & 4 ? 10 : 0.3f;
        cairn_world *world = floored(restless_def());
        add_block(world, (cairn_vec3){4, height, 4}, 2, height / 2, 0);
        add_block(world, (cairn_vec3){8, 0.1f, 4}, 0, height + room + 0.05, 0);
        assert_int_equal(gets_past(world, standing_at(world, -0.35, 0, 0), heading(speed, 0), 60), room > 1.8);
        cairn_world_destroy(world);
    }
}

TEST(measures_a_step_from_the_slope_at_its_foot)
{
    for (int i = 0; i < 2 * 2; i++) {
        const float height = i & 1 ? 0.39f : 0.43f, speed = i & 2 ? 10 : 0.3f;
        cairn_world *world = world_of(restless_def());
        add_slope(world, 30 * DEGREES);
        add_block(world, (cairn_vec3){4, 2, 4}, 2, height - 1, 0);
        assert_int_equal(gets_past(world, standing_at(world, -0.6, -0.25, 0), heading(speed, 0), 60), height < 0.4);
        cairn_world_destroy(world);
    }
}

TEST(steps_over_a_log_and_not_onto_a_skirting_board)
{
    for (int i = 0; i < 2; i++) {
        cairn_world *world = floored(restless_def());
        cairn_shape log;
        OK(cairn_shape_cylinder(world, 2, 0.19f, 0.19f, &log));
        add_fixed(world, log, (cairn_position){0, 0.19, 0}, turn_about(x_axis, 90 * DEGREES));
        add_block(world, (cairn_vec3){1, 0.3f, 4}, 2.46, 0.15, 0);
        add_block(world, (cairn_vec3){1, 3, 4}, 2.5, 1.5, 0);
        cairn_character character = standing_at(world, -1, 0, 0);
        move_for(world, &character, heading(i ? 9 : 0.3, 0), i ? 1 : 11, 60);
        assert_near(character.position.x, 1.65, 1e-3);
        assert_near(character.position.y, STANDING, 1e-3);
        cairn_world_destroy(world);
    }
}

TEST(walks_across_any_gap_that_is_narrower_than_itself)
{
    for (int i = 0; i < 6 * 2; i++) {
        const double gap = 0.1 * (1 + i % 6);
        cairn_world *world = world_of(restless_def());
        add_block(world, (cairn_vec3){4, 4, 4}, -2 - gap, -2, 0);
        add_block(world, (cairn_vec3){4, 4, 4}, 2, -2, 0);
        assert_true(gets_past(world, standing_at(world, -0.8, 0, 0), heading(i < 6 ? 0.2 : 15, 0), 60));
        cairn_world_destroy(world);
    }
}

// It rises along X from the origin. A cell of 0 makes it a box.
static void add_cut_slope(cairn_world *world, double degrees, float cell)
{
    static float heights[48 * 48];
    if (cell == 0) {
        add_slope(world, degrees * DEGREES);
        return;
    }
    for (int i = 0; i < 48 * 48; i++)
        heights[i] = (float)(i % 48) * cell * (float)tan(degrees * DEGREES);
    cairn_height_field_def def = cairn_height_field_defaults(heights, 48, 48);
    def.scale = (cairn_vec3){cell, 1, cell};
    cairn_shape shape;
    OK(cairn_shape_height_field(world, &def, &shape));
    add_fixed(world, shape, (cairn_position){0, 0, -1}, no_turn);
}

TEST(gains_no_height_on_a_steep_slope_and_slides_off_it)
{
    static const float slopes[] = {50.5f, 55, 70, 85}, cells[] = {0, 0.25f, 1};
    uint64_t seed = 1;
    for (int i = 0; i < 4 * 3; i++) {
        const double slope = slopes[i % 4];
        cairn_world *world = floored(restless_def());
        add_cut_slope(world, slope, cells[i / 4]);
        for (int jumps = 0; jumps < 2; jumps++) {
            cairn_character character = standing_at(world, -1, 0, 0.3);
            for (int k = 0; k < 300; k++) {
                OK(cairn_character_move(world, &character, heading(3, 20), jumps ? 5 : 0, DT));
                assert_below(character.position.y - STANDING, jumps ? 25 / (2 * G) + 0.01 : 1e-3);
            }
        }
        for (int k = 0; k < 5; k++) {
            const double y = random_between(&seed, 3, 6), z = random_between(&seed, 0, 8);
            cairn_character character =
                character_at(world, y / tan(slope * DEGREES), y + 0.32 / cos(slope * DEGREES) - 0.31, z);
            move_for(world, &character, no_vector, 3, 60);
            assert_near(character.position.y, STANDING, 5e-3);
        }
        cairn_world_destroy(world);
    }
}

TEST(walks_the_same_path_up_a_slope_however_it_is_cut_and_at_any_rate)
{
    static const float cells[] = {0, 0.1f, 1}, rates[] = {30, 60, 240};
    for (int i = 0; i < 3 * 3; i++) {
        cairn_world *world = floored(restless_def());
        add_cut_slope(world, 49, cells[i % 3]);
        cairn_character character = standing_at(world, -1, 0, 0);
        move_for(world, &character, (cairn_vec3){4, 0, 2}, 1, rates[i / 3]);
        const double y = 3 * tan(49 * DEGREES) + 0.31 / cos(49 * DEGREES) + 0.6;
        assert_below(distance_between(character.position, (cairn_position){3, y, 2}), 1e-3);
        cairn_world_destroy(world);
    }
}

TEST(comes_to_rest_in_any_corner_and_walks_out_again)
{
    static const double openings[] = {20, 45, 90, 100, 135, 160, 175}, leans[] = {0, -20, 5};
    for (int i = 0; i < 7 * 3 * 3; i++) {
        const double opening = openings[i % 7] * DEGREES, lean = leans[i / 7 % 3] * DEGREES;
        cairn_world *world = floored(restless_def());
        for (int side = -1; side <= 1; side += 2) { // their inner faces meet at the origin, and open toward -X
            const cairn_quat turn = turn_after(turn_about(y_axis, side * opening / 2), turn_about(x_axis, side * lean));
            add_fixed(world, block_shape(world, (cairn_vec3){24, 12, 1}, (Make)(i / 21)),
                      offset_by((cairn_position){0, 0, 0}, rotated(turn, (cairn_vec3){0, 0, 0.5f * (float)side})),
                      turn);
        }
        const cairn_character start = standing_at(world, i % 7 ? -3 : -6, 0, 0);
        for (int fast = 0; fast < 2; fast++) {
            cairn_character character = start;
            move_for(world, &character, heading(12, 2), 2, 60);
            const cairn_position rest = character.position;
            for (int k = 0; k < 30; k++) {
                OK(cairn_character_move(world, &character, heading(fast ? 12 : 0.1, 2), 0, fast ? DT : DT / 4));
                assert_below(distance_between(character.position, rest), 1e-3);
                assert_below(length_of(character.velocity), 0.05);
            }
            assert_near(rest.y, STANDING, 1e-3);
            move_for(world, &character, heading(-5, 0), 0.2, 60);
            assert_near(character.position.x, rest.x - 1, 0.01);
        }
        cairn_world_destroy(world);
    }
}

TEST(walks_a_floor_of_two_vast_triangles_and_one_of_tiny_ones)
{
    static const float heights[201 * 201];
    for (int tiny = 0; tiny < 2; tiny++) {
        cairn_world *world = world_of(restless_def());
        const uint32_t count = tiny ? 201 : 2;
        cairn_height_field_def def = cairn_height_field_defaults(heights, count, count);
        def.scale = tiny ? (cairn_vec3){0.02f, 1, 0.02f} : (cairn_vec3){2e4f, 1, 2e4f};
        cairn_shape shape;
        OK(cairn_shape_height_field(world, &def, &shape));
        add_fixed(world, shape, tiny ? (cairn_position){-2, 0, -2} : (cairn_position){-1e4, 0, -1e4}, no_turn);
        cairn_character character = standing_at(world, -1, 0, 0.3);
        move_for(world, &character, heading(4, 0), 0.5, 60);
        assert_below(distance_between(character.position, (cairn_position){1, STANDING, 0.3}), 1e-4);
        cairn_world_destroy(world);
    }
}

TEST(a_ball_and_a_tapered_capsule_climb_steps_too)
{
    for (int tapered = 0; tapered < 2; tapered++) {
        cairn_world *world = floored(restless_def());
        add_fixed(world, block_shape(world, (cairn_vec3){4, 0.7f, 4}, MAKE_MESH), (cairn_position){2, 0, 0}, no_turn);
        cairn_shape shape = ball_shape(world, 0.4f);
        if (tapered)
            OK(cairn_shape_capsule(world, 0.2f, 0.2f, 0.35f, &shape));
        cairn_character character = cairn_character_defaults(shape, (cairn_position){-1, 0.41, 0});
        move_for(world, &character, no_vector, 0.1, 60);
        move_for(world, &character, heading(1, 0), 2, 60);
        assert_below(distance_between(character.position, (cairn_position){1, 0.76, 0}), 2e-3);
        cairn_world_destroy(world);
    }
}

TEST(jumps_up_through_a_one_sided_floor_and_stands_on_it)
{
    static const cairn_vec3 corners[] = {{-9, 2, -9}, {-9, 2, 9}, {9, 2, -9}, {9, 2, 9}};
    static const uint32_t indices[] = {0, 1, 2, 2, 1, 3};
    cairn_world *world = floored(restless_def());
    cairn_mesh_def def = cairn_mesh_defaults(corners, 4, indices, 2);
    def.one_sided = true;
    cairn_shape sheet;
    OK(cairn_shape_mesh(world, &def, &sheet));
    add_fixed(world, sheet, (cairn_position){0, 0, 0}, no_turn);
    cairn_character character = standing_at(world, 1, 0, 0);
    OK(cairn_character_move(world, &character, no_vector, 7, DT));
    move_for(world, &character, no_vector, 2, 60);
    assert_near(character.position.y, 2 + STANDING, 1e-3);
    cairn_world_destroy(world);
}

TEST(stays_on_a_piece_that_is_left_with_one_chunk)
{
    for (uint32_t anchors = 0; anchors < 2; anchors++) {
        cairn_world *world = floored(restless_def());
        cairn_part chunks[2] = {cairn_part_defaults(box_shape(world, 2, 0.3f, 2)),
                                cairn_part_defaults(box_shape(world, 1, 0.3f, 2))};
        chunks[0].position.x = 0.5f;
        chunks[0].rotation = turn_about(y_axis, 90 * DEGREES);
        chunks[1].position.x = 2;
        cairn_shape slab;
        OK(cairn_shape_compound(world, chunks, 2, &slab));
        const cairn_bond bonds[2] = {
            {.a = 0, .b = 1, .position = {1.5f, 0, 0}, .normal = x_axis, .area = 0.6f},
            {.a = 1, .b = CAIRN_NONE, .position = {2, -0.15f, 0}, .normal = {0, -1, 0}, .area = 2}};
        cairn_structure_def def = cairn_structure_defaults(slab, bonds, 1 + anchors);
        def.position.y = 0.15;
        OK(cairn_structure_create(world, &def, NULL));
        cairn_character character = standing_at(world, 0.2, 0.3, 0.2);
        const cairn_position start = character.position;
        OK(cairn_world_damage(world, start, 9, 2, 2));
        for (int i = 0; i < 20; i++) {
            walk(world, &character, 0, 0, 1);
            assert_below(distance_between(character.position, start), 2e-3);
            assert_near(character.ground_turn, 0, 1e-3);
        }
        cairn_world_destroy(world);
    }
}

// Two fields meet at x = 0. The character stands on one, on their seam, or on a crate.
TEST(rises_with_edited_ground_and_gains_no_speed)
{
    static const struct {
        double x, crate;
        float rise;
    } cases[] = {{5, 0, 0.05f}, {5, 0, 1}, {5, 0, 2}, {5, 0, 30}, {0, 0, 1}, {0, 0, 3}, {5, 1, 0.2f}, {5, 1, 1}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        cairn_world *world = world_of(restless_def());
        add_terrain(world, 0, -10);
        add_terrain(world, -20, -10);
        if (cases[k].crate > 0)
            add(world, def_at(box_shape(world, 1, 1, 1), cases[k].x, 0.5, 0));
        cairn_character character = standing_at(world, cases[k].x, cases[k].crate, 0);
        static float heights[81 * 81];
        for (int i = 0; i < 81 * 81; i++)
            heights[i] = cases[k].rise;
        for (uint32_t i = 0; i < 2; i++) {
            cairn_body field;
            OK(cairn_world_get_body(world, i, &field));
            OK(cairn_body_set_heights(world, field, (cairn_region){0, 0, 81, 81}, heights));
        }
        const cairn_position raised = {cases[k].x, cases[k].rise + cases[k].crate + STANDING, 0};
        for (int i = 0; i < 20; i++) {
            walk(world, &character, 0, 0, 1);
            assert_below(distance_between(character.position, raised), 0.02);
            assert_near(character.velocity.y, 0, 0.5);
        }
        cairn_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(climbs_every_step_up_to_its_limit_and_none_higher),
        cmocka_unit_test(no_height_of_step_is_missed),
        cmocka_unit_test(climbs_a_step_under_a_ceiling_only_if_it_has_room),
        cmocka_unit_test(measures_a_step_from_the_slope_at_its_foot),
        cmocka_unit_test(steps_over_a_log_and_not_onto_a_skirting_board),
        cmocka_unit_test(walks_across_any_gap_that_is_narrower_than_itself),
        cmocka_unit_test(gains_no_height_on_a_steep_slope_and_slides_off_it),
        cmocka_unit_test(walks_the_same_path_up_a_slope_however_it_is_cut_and_at_any_rate),
        cmocka_unit_test(comes_to_rest_in_any_corner_and_walks_out_again),
        cmocka_unit_test(walks_a_floor_of_two_vast_triangles_and_one_of_tiny_ones),
        cmocka_unit_test(a_ball_and_a_tapered_capsule_climb_steps_too),
        cmocka_unit_test(jumps_up_through_a_one_sided_floor_and_stands_on_it),
        cmocka_unit_test(stays_on_a_piece_that_is_left_with_one_chunk),
        cmocka_unit_test(rises_with_edited_ground_and_gains_no_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
