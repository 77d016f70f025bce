// Teleports, changes of shape, filters, touches and bad input.
#include "tests/character/person.h"

#include <string.h>

TEST(a_teleport_disturbs_nothing_on_the_way)
{
    for (int by_call = 0; by_call < 2; by_call++) {
        cairn_world *world = floored(restless_def());
        const cairn_body crate = add_cube(world, 100, 0.5, 0);
        cairn_character character = character_at(world, 0, 0, 0);
        give_body(world, &character);
        walk(world, &character, 5, 0, 10);
        const cairn_position goal = {200, STANDING, 0};
        if (by_call) {
            OK(cairn_character_teleport(world, &character, goal));
            assert_below(distance_between(state_of(world, character.body).position, goal), 1e-6);
        } else {
            character.position = goal;
            character.footing = CAIRN_FOOTING_AIR;
        }
        walk(world, &character, 0, 0, 10);
        assert_below(distance_between(character.position, goal), by_call ? 1e-3 : 0.1);
        assert_int_equal(character.footing, CAIRN_FOOTING_GROUND);
        assert_below(length_of(state_of(world, crate).velocity), 1e-3);
        cairn_world_destroy(world);
    }
}

TEST(stands_up_only_where_there_is_room)
{
    cairn_world *world = floored(restless_def());
    add_block(world, (cairn_vec3){2, 0.1f, 4}, 2, 1.55, 0);
    cairn_character character = standing_at(world, 0, 0, 0);
    give_body(world, &character);
    const cairn_shape tall = character.shape;
    cairn_shape short_one;
    OK(cairn_shape_capsule(world, 0.3f, 0.3f, 0.3f, &short_one));
    bool changed;
    OK(cairn_character_set_shape(world, &character, short_one, &changed));
    assert_true(changed);
    assert_near(character.position.y, 0.61, 1e-4);
    assert_near(state_of(world, character.body).position.y, 0.61, 1e-4);
    cairn_body_info info;
    OK(cairn_body_get_info(world, character.body, &info));
    assert_int_equal(info.shape.index, short_one.index);

    walk(world, &character, 2, 0, 60);
    const cairn_character before = character;
    OK(cairn_character_set_shape(world, &character, tall, &changed));
    assert_false(changed);
    assert_memory_equal(&character, &before, sizeof before);

    walk(world, &character, 2, 0, 60);
    OK(cairn_character_set_shape(world, &character, tall, &changed));
    assert_true(changed);
    assert_near(character.position.y, STANDING, 1e-4);
    cairn_world_destroy(world);
}

TEST(a_wider_shape_edges_away_from_one_wall_but_not_from_two)
{
    for (int walls = 1; walls <= 2; walls++) {
        cairn_world *world = floored(restless_def());
        for (int i = 0; i < walls; i++)
            add_block(world, (cairn_vec3){1, 4, 4}, i ? -0.9 : 0.81, 2, 0);
        cairn_character character = standing_at(world, 0, 0, 0);
        bool changed;
        OK(cairn_character_set_shape(world, &character, ball_shape(world, 0.5f), &changed));
        assert_int_equal(changed, walls == 1);
        assert_near(character.position.x, changed ? -0.2 : 0, 1e-3);
        cairn_world_destroy(world);
    }
}

static bool is_not_marked(void *context, cairn_body body, uint64_t user_data)
{
    (void)body;
    return user_data != *(const uint64_t *)context;
}

TEST(passes_through_what_its_body_ignores_or_its_callback_refuses)
{
    for (int way = 0; way < 3; way++) {
        cairn_world *world = floored(restless_def());
        const cairn_body wall = add_block(world, (cairn_vec3){0.4f, 4, 4}, 2, 2, 0);
        uint64_t mark = 7;
        OK(cairn_body_set_user_data(world, wall, mark));
        cairn_character character = standing_at(world, 0, 0, 0);
        give_body(world, &character);
        OK(cairn_body_ignore(world, character.body, wall, way == 1));
        character.accept = way == 2 ? is_not_marked : NULL;
        character.context = &mark;
        walk(world, &character, 2.5f, 0, 120);
        assert_near(character.position.x, way ? 5 : 1.49, 1e-3);
        cairn_world_destroy(world);
    }
}

static void one_way_belt(void *context, cairn_contact_edit *contact)
{
    (void)context;
    contact->enabled = contact->normal.y > 0.9f && contact->separation > -0.05f && contact->velocity.y < 0.1f;
    contact->surface_velocity.x = 1;
}

TEST(the_contact_editor_makes_a_platform_one_way_and_a_belt)
{
    static const float rates[] = {30, 60, 240};
    for (int i = 0; i < 3 * 2 * 2; i++) {
        const float dt = 1 / rates[i / 4];
        cairn_world *world = floored(restless_def());
        const cairn_body platform = add_fixed(world, block_shape(world, (cairn_vec3){40, 0.1f, 4}, (Make)(i & 1)),
                                              (cairn_position){0, 2.2, 0}, no_turn);
        OK(cairn_body_set_flags(world, platform, CAIRN_BODY_EDIT_CONTACTS, true));
        OK(cairn_world_set_contact_editor(world, one_way_belt, NULL));
        cairn_character character = standing_at(world, 0, 0, 0);
        if (i & 2)
            give_body(world, &character);
        for (int k = 0; k < 4.0 / dt; k++) {
            OK(cairn_world_step(world, dt));
            OK(cairn_character_move(world, &character, no_vector, k ? 0 : 16, dt));
        }
        assert_near(character.position.y, 2.25 + STANDING, 1e-3);
        assert_near(character.velocity.x, 1, 1e-4);
        cairn_world_destroy(world);
    }
}

TEST(reports_the_wall_and_the_floor_that_it_touched)
{
    cairn_world *world = world_of(restless_def());
    const cairn_body floor = add(world, floor_def(world));
    const cairn_body wall = add_fixed(world, block_shape(world, (cairn_vec3){1, 4, 8}, MAKE_FINE_MESH),
                                      (cairn_position){1.5, 2, 0}, no_turn);
    OK(cairn_body_set_user_data(world, wall, 42));
    cairn_character character = standing_at(world, 0, 0, 0);
    assert_int_equal(character.touch_count, 1);
    assert_int_equal(character.touches[0].body.index, floor.index);
    for (int i = 0; i < 10 && character.touch_count == 1; i++)
        walk(world, &character, 12, 3, 1);
    assert_int_equal(character.touch_count, 2);
    const cairn_touch *touch = &character.touches[character.touches[0].body.index == floor.index];
    assert_int_equal(touch->body.stamp, wall.stamp);
    assert_int_equal(touch->user_data, 42);
    assert_int_not_equal(touch->triangle, CAIRN_NONE);
    assert_near(touch->point.x, 1, 1e-5);
    assert_near(touch->normal.x, -1, 1e-5);
    assert_near(touch->approach_speed, 12, 1e-4);

    OK(cairn_character_move(world, &character, (cairn_vec3){-1, 0, 0}, 5, DT));
    assert_int_equal(character.touch_count, 0);
    cairn_world_destroy(world);
}

TEST(its_body_enters_and_leaves_a_sensor_once)
{
    cairn_world *world = floored(cairn_world_defaults());
    cairn_body_def def = def_at(box_shape(world, 2, 2, 2), 4, 1, 0);
    def.type = CAIRN_BODY_STATIC;
    def.flags = CAIRN_BODY_SENSOR;
    add(world, def);
    add_cube(world, 4, 0.5, 0.85);
    cairn_character character = character_at(world, 0, 0, 0);
    give_body(world, &character);
    int enters = 0, leaves = 0;
    for (int i = 0; i < 300; i++) {
        walk(world, &character, i >= 100 && i < 200 ? 0 : 2.5f, 0, 1);
        cairn_events events;
        OK(cairn_world_get_events(world, &events));
        for (uint32_t k = 0; k < events.event_count; k++) {
            const bool ours = events.events[k].b.index == character.body.index;
            enters += ours && events.events[k].kind == CAIRN_EVENT_SENSOR_ENTER;
            leaves += ours && events.events[k].kind == CAIRN_EVENT_SENSOR_LEAVE;
        }
    }
    assert_int_equal(enters, 1);
    assert_int_equal(leaves, 1);
    cairn_world_destroy(world);
}

TEST(every_move_that_is_allowed_leaves_a_state_that_is)
{
    static const float sizes[] = {2e-3f, 0.3f, 40}, speeds[] = {0, 1e-30f, 5, CAIRN_MAX_SPEED},
                       steps[] = {1e-6f, DT, 1};
    uint64_t seed = 5;
    for (int i = 0; i < 3 * 4 * 3; i++) {
        cairn_world *world = floored(restless_def());
        add_block(world, (cairn_vec3){1, 0.5f, 9}, 1, 0, 0);
        add_cube(world, -1, 0.5, 0);
        cairn_character character =
            cairn_character_defaults(ball_shape(world, sizes[i % 3]), (cairn_position){0, 0.3, 0});
        give_body(world, &character);
        character.skin = random_bits(&seed) % 2 ? 1e-3f : 1;
        character.max_slope = random_bits(&seed) % 2 ? 0 : 1.5f;
        character.step_height = character.snap_distance = random_bits(&seed) % 2 ? 0 : 1e3f;
        character.mass = random_bits(&seed) % 2 ? 0 : 1e9f;
        character.air_acceleration = character.push_force = random_bits(&seed) % 2 ? 0 : 1e12f;
        for (int k = 0; k < 6; k++) {
            const float speed = speeds[i / 3 % 4];
            OK(cairn_world_step(world, steps[i / 12]));
            OK(cairn_character_move(world, &character, (cairn_vec3){k % 2 ? speed : -speed, 0, 0}, k == 4 ? speed : 0,
                                    steps[i / 12]));
        }
        OK(cairn_world_validate(world));
        cairn_world_destroy(world);
    }
}

static void expect_refusal(const cairn_world *world, cairn_status got, cairn_status status, const char *words)
{
    assert_int_equal(got, status);
    assert_non_null(strstr(cairn_world_error(world), words));
}

TEST(bad_input_is_named_and_changes_nothing)
{
    cairn_world *world = floored(restless_def());
    cairn_character pair[2] = {character_at(world, 0, 5, 0), character_at(world, 3, 5, 0)}, *first = pair, before[2];
    give_body(world, first);
    cairn_character_input inputs[2] = {{x_axis, 0}, {x_axis, -1}};
    const cairn_shape box = box_shape(world, 1, 1, 1);
    const uint64_t hash = hash_of(world);
    memcpy(before, pair, sizeof pair);
    bool changed;
    expect_refusal(world, cairn_character_move(world, first, (cairn_vec3){NAN, 0, 0}, 0, DT), CAIRN_ERROR_NOT_FINITE,
                   "walk");
    expect_refusal(world, cairn_character_move(world, first, no_vector, 0, -1), CAIRN_ERROR_OUT_OF_RANGE, "dt");
    expect_refusal(world, cairn_character_move(world, NULL, no_vector, 0, DT), CAIRN_ERROR_NULL, "character");
    expect_refusal(world, cairn_characters_move(world, pair, inputs, 2, DT), CAIRN_ERROR_OUT_OF_RANGE, "jump_speed");
    expect_refusal(world, cairn_character_teleport(world, first, (cairn_position){0, INFINITY, 0}),
                   CAIRN_ERROR_NOT_FINITE, "position");
    expect_refusal(world, cairn_character_set_shape(world, first, box, &changed), CAIRN_ERROR_INVALID, "capsule");
    assert_memory_equal(pair, before, sizeof pair);

    inputs[1].jump_speed = 0;
    pair[1].body = first->body;
    expect_refusal(world, cairn_characters_move(world, pair, inputs, 2, DT), CAIRN_ERROR_INVALID, "same body");
    first->skid_deceleration = -1;
    expect_refusal(world, cairn_character_move(world, first, no_vector, 0, DT), CAIRN_ERROR_OUT_OF_RANGE,
                   "skid_deceleration");
    OK(cairn_shape_destroy(world, pair[1].shape));
    expect_refusal(world, cairn_character_move(world, &pair[1], no_vector, 0, DT), CAIRN_ERROR_BAD_HANDLE, "shape");
    assert_true(first->position.y == 5 + STANDING);
    assert_int_equal(hash_of(world), hash);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_teleport_disturbs_nothing_on_the_way),
        cmocka_unit_test(stands_up_only_where_there_is_room),
        cmocka_unit_test(a_wider_shape_edges_away_from_one_wall_but_not_from_two),
        cmocka_unit_test(passes_through_what_its_body_ignores_or_its_callback_refuses),
        cmocka_unit_test(the_contact_editor_makes_a_platform_one_way_and_a_belt),
        cmocka_unit_test(reports_the_wall_and_the_floor_that_it_touched),
        cmocka_unit_test(its_body_enters_and_leaves_a_sensor_once),
        cmocka_unit_test(every_move_that_is_allowed_leaves_a_state_that_is),
        cmocka_unit_test(bad_input_is_named_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
