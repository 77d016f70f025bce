// Hits and sensor events name the right part and triangle.
#include "tests/edits/kit.h"

#define BRICKS 10
#define ZONES 100

static cairn_world *weightless(void)
{
    cairn_world_def def = cairn_world_defaults();
    def.settings.gravity = (cairn_vec3){0, 0, 0};
    return world_of(def);
}

// Parts of 0.5 m along X, the first at the origin.
static cairn_shape row_of(cairn_world *world, uint32_t count, bool sensor)
{
    cairn_part parts[ZONES];
    const cairn_shape cube = box_shape(world, 0.5f, 0.5f, 0.5f);
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = part_at(cube, 0.5f * (float)i, 0, 0);
        parts[i].sensor = sensor;
    }
    return compound_of(world, parts, count);
}

static cairn_body launch(cairn_world *world, cairn_body_def def, cairn_vec3 velocity)
{
    def.flags |= CAIRN_BODY_HIT_EVENTS;
    const cairn_body body = add(world, def);
    OK(cairn_body_set_velocity(world, body, velocity, (cairn_vec3){0, 0, 0}));
    return body;
}

static cairn_hit_event first_hit(cairn_world *world)
{
    cairn_events events = {0};
    for (int i = 0; i < 60 && !events.hit_count; i++) {
        run(world, 1);
        OK(cairn_world_get_events(world, &events));
    }
    assert_int_equal(events.hit_count, 1);
    return events.hits[0];
}

TEST(a_beam_that_hits_many_bricks_names_the_one_at_its_middle)
{
    for (uint32_t brick = 2; brick < BRICKS - 2; brick++) {
        cairn_world *world = weightless();
        add_static(world, row_of(world, BRICKS, false));
        launch(world, def_at(box_shape(world, 2.2f, 0.4f, 0.4f), 0.5 * brick, 0, -1), (cairn_vec3){0, 0, 10});
        const cairn_hit_event hit = first_hit(world);
        assert_int_equal(hit.part_a, brick);
        assert_near(hit.point.x, 0.5 * brick, 0.25);
        assert_near(hit.point.z, -0.25, 1e-3);
        assert_true((hit.part_b & hit.triangle_a & hit.triangle_b) == CAIRN_NONE);
        cairn_world_destroy(world);
    }
}

TEST(a_table_lands_on_a_leg_and_not_on_the_air_between_them)
{
    cairn_world *world = floored(cairn_world_defaults());
    cairn_part parts[5] = {part_at(box_shape(world, 2, 0.1f, 2), 0, 0.35f, 0)};
    for (int i = 0; i < 4; i++)
        parts[1 + i] = part_at(box_shape(world, 0.1f, 0.3f, 0.1f), i & 1 ? 0.9f : -0.9f, 0.15f, i & 2 ? 0.9f : -0.9f);
    launch(world, def_at(compound_of(world, parts, 5), 0, 0.5, 0), (cairn_vec3){0, -3, 0});
    const cairn_hit_event hit = first_hit(world);
    assert_in_range(hit.part_b, 1, 4);
    assert_near(hit.point.x, parts[hit.part_b].position.x, 0.051);
    assert_near(hit.point.z, parts[hit.part_b].position.z, 0.051);
    assert_near(hit.point.y, 0, 0.02);
    cairn_world_destroy(world);
}

TEST(a_hit_on_the_ground_gives_the_triangle_under_its_point_and_the_speed_of_sliding)
{
    static const float heights[17 * 17];
    for (int trial = 0; trial < 24; trial++) {
        cairn_world *world = weightless();
        const cairn_height_field_def field = cairn_height_field_defaults(heights, 17, 17);
        cairn_shape ground;
        OK(cairn_shape_height_field(world, &field, &ground));
        cairn_material material = cairn_material_defaults();
        material.surface_velocity.x = trial % 3 ? 0 : -2;
        OK(cairn_body_set_material(world, add_static(world, ground), &material));
        const float speed = 0.7f * (float)trial;
        launch(world,
               def_at(trial % 2 ? ball_shape(world, 0.5f) : box_shape(world, 3, 1, 3), 3.3, 0.9, 4 + 0.37 * trial),
               (cairn_vec3){speed, -4, 0});
        const cairn_hit_event hit = first_hit(world);
        const uint32_t column = hit.triangle_a / 2 % 16, row = hit.triangle_a / 2 / 16;
        const double u = hit.point.x - column, v = hit.point.z - row;
        assert_near(u, 0.5, 0.501);
        assert_near(v, 0.5, 0.501);
        assert_below(hit.triangle_a % 2 ? v - u : u - v, 1e-3);
        assert_near(hit.point.y, 0, 1e-3);
        assert_near(hit.approach_speed, 4, 0.01);
        assert_near(hit.sliding_speed, speed - material.surface_velocity.x, 0.01);
        cairn_world_destroy(world);
    }
}

// What a game knows of one visitor from the events alone.
typedef struct Whereabouts {
    bool inside, in_part[ZONES];
    int enters, part_enters;
} Whereabouts;

static void follow(cairn_world *world, Whereabouts *known)
{
    cairn_events events;
    run(world, 1);
    OK(cairn_world_validate(world));
    OK(cairn_world_get_events(world, &events));
    for (const cairn_event *event = events.events; event < events.events + events.event_count; event++) {
        assert_in_range(event->part, 0, ZONES - 1);
        const bool of_part = event->kind == CAIRN_EVENT_PART_ENTER || event->kind == CAIRN_EVENT_PART_LEAVE,
                   enters = event->kind == CAIRN_EVENT_PART_ENTER || event->kind == CAIRN_EVENT_SENSOR_ENTER;
        bool *flag = of_part ? &known->in_part[event->part] : &known->inside;
        assert_true(*flag != enters && (known->inside || !of_part));
        *flag = enters;
        *(of_part ? &known->part_enters : &known->enters) += enters;
    }
}

static void assert_spans(const Whereabouts *known, double center, double half)
{
    for (int i = 0; i < ZONES; i++) {
        const double gap = fabs(0.5 * i - center) - half - 0.25;
        assert_true(fabs(gap) < 1e-3 || known->in_part[i] == (gap < 0));
    }
}

static void cross_zones(float length, float direction, bool whole)
{
    cairn_world *world = weightless();
    const cairn_body sensor = add_static(world, row_of(world, ZONES, !whole));
    OK(cairn_body_set_flags(world, sensor, CAIRN_BODY_SENSOR, whole));
    const cairn_shape half = box_shape(world, length / 2, 0.3f, 0.3f);
    const cairn_part halves[] = {part_at(half, -length / 4, 0, 0), part_at(half, length / 4, 0, 0)};
    const cairn_body visitor = launch(world, def_at(compound_of(world, halves, 2), 25 - 50 * direction, 0, 0),
                                      (cairn_vec3){17 * direction, 0, 0});
    Whereabouts known = {0};
    Checkpoint checkpoint = {0};
    for (int step = 0; step < 360; step++) {
        const double x = state_of(world, visitor).position.x;
        if (step % 50 == 0) {
            take_checkpoint(world, &checkpoint);
            run(world, 7);
            OK(cairn_world_restore(world, checkpoint.bytes, checkpoint.size));
        }
        if (step % 70 == 0)
            reload(world);
        follow(world, &known);
        assert_spans(&known, x, length / 2);
    }
    assert_true(known.enters == 1 && known.part_enters == ZONES && !known.inside);
    free(checkpoint.bytes);
    cairn_world_destroy(world);
}

TEST(a_body_is_reported_in_each_part_of_a_sensor_while_it_is_there_also_through_rollbacks_and_loads)
{
    for (int variant = 0; variant < 4; variant++)
        cross_zones(variant & 1 ? 40 : 0.6f, variant & 2 ? -1 : 1, variant == 1 || variant == 2);
}

TEST(a_sleeper_leaves_a_sensor_part_that_goes_and_all_of_them_when_it_goes_itself)
{
    cairn_world *world = weightless();
    const cairn_body sensor = add_static(world, row_of(world, ZONES, true));
    const cairn_body visitor = add(world, def_at(box_shape(world, 1, 0.3f, 0.3f), 2, 0, 0));
    Whereabouts known = {0};
    for (int step = 0; step < 90; step++)
        follow(world, &known);
    assert_spans(&known, 2, 0.5);
    OK(cairn_body_enable_part(world, sensor, 4, false));
    follow(world, &known);
    assert_true(known.in_part[3] && !known.in_part[4] && known.in_part[5]);
    OK(cairn_body_enable_part(world, sensor, 4, true));
    follow(world, &known);
    assert_spans(&known, 2, 0.5);
    OK(cairn_body_destroy(world, visitor));
    follow(world, &known);
    assert_spans(&known, -9, 0);
    assert_true(known.enters == 1 && known.part_enters == 4 && !known.inside);
    cairn_world_destroy(world);
}

TEST(a_shot_through_a_sensor_part_names_it)
{
    cairn_world *world = weightless();
    add_static(world, row_of(world, ZONES, true));
    launch(world, def_at(ball_shape(world, 0.05f), 3.5, 0, -5), (cairn_vec3){0, 0, 200});
    Whereabouts known = {0};
    for (int step = 0; step < 5; step++)
        follow(world, &known);
    assert_true(known.enters == 1 && known.part_enters == 1 && !known.inside);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_beam_that_hits_many_bricks_names_the_one_at_its_middle),
        cmocka_unit_test(a_table_lands_on_a_leg_and_not_on_the_air_between_them),
        cmocka_unit_test(a_hit_on_the_ground_gives_the_triangle_under_its_point_and_the_speed_of_sliding),
        cmocka_unit_test(
            a_body_is_reported_in_each_part_of_a_sensor_while_it_is_there_also_through_rollbacks_and_loads),
        cmocka_unit_test(a_sleeper_leaves_a_sensor_part_that_goes_and_all_of_them_when_it_goes_itself),
        cmocka_unit_test(a_shot_through_a_sensor_part_names_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
