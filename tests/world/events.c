// Events, contact lists and contact editing.
#include "tests/world/rig.h"

#include <string.h>

typedef struct Log {
    int counts[CAIRN_EVENT_PART_LEAVE + 1], hits;
    cairn_event last;
    cairn_hit_event last_hit;
} Log;

static cairn_events events_of(const cairn_world *world)
{
    cairn_events events;
    OK(cairn_world_get_events(world, &events));
    return events;
}

static void run_logged(cairn_world *world, int steps, Log *log)
{
    for (int step = 0; step < steps; step++) {
        run(world, 1);
        const cairn_events events = events_of(world);
        for (uint32_t i = 0; i < events.event_count; i++)
            log->counts[(log->last = events.events[i]).kind]++;
        for (uint32_t i = 0; i < events.hit_count; i++, log->hits++)
            log->last_hit = events.hits[i];
    }
}

TEST(sleep_is_not_leaving)
{
    cairn_world *world = floored(cairn_world_defaults());
    cairn_body_def zone = def_at(box_shape(world, 4, 2, 4), 0, 1, 0), def = def_at(box_shape(world, 1, 1, 1), 0, 3, 0);
    zone.type = CAIRN_BODY_STATIC;
    zone.flags = CAIRN_BODY_SENSOR;
    def.flags = CAIRN_BODY_CONTACT_EVENTS | CAIRN_BODY_SLEEP_EVENTS;
    def.user_data = 77;
    const cairn_body sensor = add(world, zone), cube = add(world, def);
    Log log = {0};
    run_logged(world, 150, &log);
    assert_near(state_of(world, cube).position.y, 0.5, 0.002);
    OK(cairn_body_set_asleep(world, cube, false));
    run_logged(world, 5, &log);
    const int before[] = {1, 0, 1, 0, 1, 1, 0, 0}, after[] = {1, 1, 1, 1, 1, 1, 0, 0};
    assert_memory_equal(log.counts, before, sizeof before);
    OK(cairn_body_destroy(world, cube));
    run_logged(world, 5, &log);
    assert_memory_equal(log.counts, after, sizeof after);
    assert_int_equal(log.last.user_data_a + log.last.user_data_b, 77);
    assert_true(cairn_body_exists(world, sensor) && !cairn_body_exists(world, cube));
    cairn_world_destroy(world);
}

TEST(sensor_put_over_a_sleeper_sees_it_without_waking_it)
{
    cairn_world *world = floored(cairn_world_defaults());
    const cairn_body cube = add_cube(world, 0, 0.5, 0);
    run(world, 60);
    cairn_body_def zone = def_at(ball_shape(world, 1), 0, 0, 0);
    zone.type = CAIRN_BODY_STATIC;
    zone.flags = CAIRN_BODY_SENSOR;
    const cairn_body sensor = add(world, zone);
    Log log = {0};
    run_logged(world, 3, &log);
    assert_int_equal(log.counts[CAIRN_EVENT_SENSOR_ENTER], 1);
    assert_int_equal(log.last.a.index, sensor.index);
    assert_true(state_of(world, cube).asleep);
    OK(cairn_body_set_pose(world, sensor, (cairn_position){5, 0, 0}, no_turn));
    run_logged(world, 3, &log);
    assert_int_equal(log.counts[CAIRN_EVENT_SENSOR_LEAVE], 1);
    cairn_world_destroy(world);
}

TEST(landing_is_one_hit_with_the_falls_speed_and_momentum)
{
    for (int i = 0; i < 12; i++) {
        const double drop = 1 + 0.017 * i;
        cairn_world *world = floored(restless_def());
        cairn_body_def def = def_at(ball_shape(world, 0.5f), 0, 0.5 + drop, 0);
        def.flags = CAIRN_BODY_HIT_EVENTS;
        def.mass = 2;
        def.material.id = 5;
        add(world, def);
        Log log = {0};
        run_logged(world, 90, &log);
        assert_int_equal(log.hits, 1);
        assert_near(log.last_hit.approach_speed, sqrt(2 * G * drop), 0.05);
        assert_near(log.last_hit.impulse, 2 * sqrt(2 * G * drop), 2 * G * DT + 0.05);
        assert_int_equal(log.last_hit.material_b, 5);
        assert_near(log.last_hit.normal.y, 1, 1e-6);
        cairn_world_destroy(world);
    }
}

TEST(resting_contact_carries_the_weight_above_it)
{
    cairn_world *world = floored(restless_def());
    const cairn_body lower = add_cube(world, 0, 0.5, 0);
    add_cube(world, 0, 1.5, 0);
    run(world, 60);
    cairn_contact contacts[2];
    uint32_t count;
    assert_int_equal(cairn_body_get_contacts(world, lower, contacts, 1, &count), CAIRN_ERROR_TOO_SMALL);
    assert_int_equal(count, 2);
    OK(cairn_body_get_contacts(world, lower, contacts, 2, &count));
    for (int i = 0; i < 2; i++) {
        const double weight = contacts[i].normal.y < 0 ? 2 * G : G;
        assert_int_equal(contacts[i].a.index, lower.index);
        assert_int_equal(contacts[i].point_count, 4);
        assert_near(contacts[i].impulse, weight * DT, 0.002 * weight * DT);
        assert_near(contacts[i].points[0].y, contacts[i].normal.y < 0 ? 0 : 1, 0.002);
    }
    cairn_world_destroy(world);
}

TEST(every_begin_has_one_end_while_bodies_are_destroyed_from_the_array)
{
    enum { COUNT = 60 };
    cairn_world *world = floored(cairn_world_defaults());
    uint64_t seed = 4;
    cairn_body bodies[COUNT];
    for (int i = 0; i < COUNT; i++) {
        cairn_body_def def = def_at(i % 2 ? ball_shape(world, 0.5f) : box_shape(world, 1, 1, 1),
                                    random_between(&seed, -1, 1), 1 + 1.1 * i, random_between(&seed, -1, 1));
        def.flags = CAIRN_BODY_CONTACT_EVENTS;
        bodies[i] = add(world, def);
    }
    static int open[COUNT + 1][COUNT + 1];
    int begun = 0;
    for (int step = 0; step < 400; step++) {
        for (int i = 0; step == 399 && i < COUNT; i++)
            (void)cairn_body_destroy(world, bodies[i]);
        run(world, 1);
        const cairn_events events = events_of(world);
        for (const cairn_event *event = events.events; event < events.events + events.event_count; event++) {
            int *count = &open[event->a.index][event->b.index];
            *count += event->kind == CAIRN_EVENT_CONTACT_BEGIN ? 1 : -1;
            assert_between(*count, 0, 1);
            if (*count && ++begun % 20 == 0 && cairn_body_exists(world, event->b))
                OK(cairn_body_destroy(world, event->b));
        }
    }
    static const int none[COUNT + 1][COUNT + 1];
    assert_above(begun, 100);
    assert_memory_equal(open, none, sizeof none);
    cairn_world_destroy(world);
}

static void one_way(void *context, cairn_contact_edit *contact)
{
    (void)context;
    contact->enabled = contact->normal.y > 0.9f && contact->separation > -0.05f && contact->velocity.y < 0.1f;
}

TEST(one_way_platform_lets_a_ball_up_and_holds_it_on_top)
{
    cairn_world *world = world_of(restless_def());
    cairn_body_def platform = def_at(box_shape(world, 4, 0.2f, 4), 0, 2, 0),
                   def = def_at(ball_shape(world, 0.1f), 0, 0, 0);
    platform.type = CAIRN_BODY_STATIC;
    platform.flags = CAIRN_BODY_EDIT_CONTACTS;
    add(world, platform);
    def.velocity.y = 12;
    const cairn_body ball = add(world, def);
    OK(cairn_world_set_contact_editor(world, one_way, NULL));
    run(world, 240);
    assert_near(state_of(world, ball).position.y, 2.2, 0.003);
    cairn_world_destroy(world);
}

static void set_belt(void *context, cairn_contact_edit *contact)
{
    contact->surface_velocity.z = *(const float *)context;
}

TEST(editor_makes_a_belt_and_a_bad_edit_fails_the_step)
{
    cairn_world *world = floored(restless_def());
    cairn_body_def def = def_at(box_shape(world, 1, 1, 1), 0, 0.5, 0);
    def.flags = CAIRN_BODY_EDIT_CONTACTS;
    const cairn_body cube = add(world, def);
    float speed = 2;
    OK(cairn_world_set_contact_editor(world, set_belt, &speed));
    run(world, 60);
    assert_near(state_of(world, cube).velocity.z, 2, 1e-3);
    const uint64_t hash = hash_of(world);
    speed = NAN;
    assert_int_equal(cairn_world_step(world, DT), CAIRN_ERROR_OUT_OF_RANGE);
    assert_true(hash_of(world) == hash && strstr(cairn_world_error(world), "editor"));
    speed = -1;
    run(world, 60);
    assert_near(state_of(world, cube).velocity.z, -1, 1e-3);
    cairn_world_destroy(world);
}

static void meddle(void *context, cairn_contact_edit *contact)
{
    cairn_body_state body;
    assert_int_equal(cairn_body_destroy(context, contact->b), CAIRN_ERROR_BUSY);
    assert_int_equal(cairn_body_get_state(context, contact->b, &body), CAIRN_ERROR_BUSY);
    assert_int_equal(cairn_world_step(context, DT), CAIRN_ERROR_BUSY);
}

TEST(calls_in_the_middle_of_a_step_are_refused)
{
    cairn_world *world = floored(restless_def());
    cairn_body_def def = def_at(box_shape(world, 1, 1, 1), 0, 0.5, 0);
    def.flags = CAIRN_BODY_EDIT_CONTACTS;
    add(world, def);
    OK(cairn_world_set_contact_editor(world, meddle, world));
    run(world, 1);
    assert_non_null(strstr(cairn_world_error(world), "middle of a step"));
    cairn_world_destroy(world);
}

TEST(body_that_leaves_the_range_is_frozen_and_reported)
{
    cairn_world *world = floored(restless_def());
    const cairn_body neighbour = add_cube(world, 0, 5, 0);
    cairn_body_def def = def_at(box_shape(world, 1, 1, 1), 1000, 0, 0);
    const cairn_body faller = add(world, def);
    Log log = {0};
    run_logged(world, 110000, &log);
    assert_int_equal(log.counts[CAIRN_EVENT_FROZEN], 1);
    assert_int_equal(log.last.a.index, faller.index);
    assert_between(state_of(world, faller).position.y, -2 * CAIRN_MAX_POSITION, -0.99 * CAIRN_MAX_POSITION);
    assert_near(state_of(world, neighbour).position.y, 0.5, 0.002);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sleep_is_not_leaving),
        cmocka_unit_test(sensor_put_over_a_sleeper_sees_it_without_waking_it),
        cmocka_unit_test(landing_is_one_hit_with_the_falls_speed_and_momentum),
        cmocka_unit_test(resting_contact_carries_the_weight_above_it),
        cmocka_unit_test(every_begin_has_one_end_while_bodies_are_destroyed_from_the_array),
        cmocka_unit_test(one_way_platform_lets_a_ball_up_and_holds_it_on_top),
        cmocka_unit_test(editor_makes_a_belt_and_a_bad_edit_fails_the_step),
        cmocka_unit_test(calls_in_the_middle_of_a_step_are_refused),
        cmocka_unit_test(body_that_leaves_the_range_is_frozen_and_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
