// Sensors that are crossed within one step.
#include "tests/motion/measures.h"

typedef struct Log {
    cairn_event events[16];
    uint32_t count;
} Log;

static Log watch(cairn_world *world, int steps)
{
    Log log = {0};
    for (int step = 0; step < steps; step++) {
        run(world, 1);
        cairn_events events;
        OK(cairn_world_get_events(world, &events));
        assert_true(log.count + events.event_count <= 16);
        for (uint32_t i = 0; i < events.event_count; i++)
            log.events[log.count++] = events.events[i];
    }
    OK(cairn_world_validate(world));
    return log;
}

static void assert_visit(const Log *log, uint32_t at, cairn_body sensor, cairn_body visitor)
{
    for (uint32_t i = 0; i < 2; i++) {
        assert_int_equal(log->events[at + i].kind, i ? CAIRN_EVENT_SENSOR_LEAVE : CAIRN_EVENT_SENSOR_ENTER);
        assert_int_equal(log->events[at + i].a.index, sensor.index);
        assert_int_equal(log->events[at + i].b.index, visitor.index);
    }
}

static cairn_body add_sensor(cairn_world *world, cairn_shape shape, double x, cairn_body_type type)
{
    cairn_body_def def = def_at(shape, x, 0, 0);
    def.type = type;
    def.flags = CAIRN_BODY_SENSOR;
    return add(world, def);
}

static cairn_body shoot(cairn_world *world, double x, double y, float speed, uint32_t flags)
{
    cairn_body_def def = def_at(ball_shape(world, 0.05f), x, y, 0);
    def.velocity.x = speed;
    def.flags = flags;
    return add(world, def);
}

static cairn_shape sheet_shape(cairn_world *world, float facing)
{
    const cairn_vec3 corners[] = {{0, -2, -2 * facing}, {0, 2, 0}, {0, -2, 2 * facing}};
    const cairn_mesh_def def = cairn_mesh_defaults(corners, 3, (const uint32_t[]){0, 1, 2}, 1);
    cairn_shape shape;
    OK(cairn_shape_mesh(world, &def, &shape));
    return shape;
}

TEST(a_shot_enters_and_leaves_once_at_any_speed_and_a_miss_does_not)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 160; trial++) {
        cairn_world *world = world_of(weightless_def());
        const cairn_shape gates[] = {box_shape(world, 0.05f, 4, 4), mesh_box_shape(world, 0.3f, 4, 4),
                                     sheet_shape(world, 1), sheet_shape(world, -1)};
        const cairn_body gate = add_sensor(world, gates[trial % 4], 0, CAIRN_BODY_STATIC);
        const float speed = random_scale(&seed, 3, 900), lead = 0.3f + speed * DT * random_between(&seed, 0, 3);
        const cairn_body ball = shoot(world, -lead, 0, speed, trial / 4 % 2 ? CAIRN_BODY_BULLET : 0);
        shoot(world, -lead, 2.1, speed, 0);
        const Log log = watch(world, 25);
        assert_int_equal(log.count, 2);
        assert_visit(&log, 0, gate, ball);
        cairn_world_destroy(world);
    }
}

TEST(gates_report_in_the_order_in_which_they_are_passed_and_none_behind_a_wall)
{
    cairn_world *world = world_of(weightless_def());
    const cairn_shape shape = box_shape(world, 0.05f, 4, 4);
    const cairn_body second = add_sensor(world, shape, 2, CAIRN_BODY_STATIC),
                     first = add_sensor(world, shape, 1, CAIRN_BODY_STATIC);
    add_sensor(world, shape, 4, CAIRN_BODY_STATIC);
    add_sensor(world, shape, -1, CAIRN_BODY_STATIC);
    cairn_body_def wall = def_at(shape, 3, 0, 0);
    wall.type = CAIRN_BODY_STATIC;
    add(world, wall);
    const cairn_body ball = shoot(world, 0, 0, 600, 0);
    const Log log = watch(world, 5);
    assert_int_equal(log.count, 4);
    assert_visit(&log, 0, first, ball);
    assert_visit(&log, 2, second, ball);
    cairn_world_destroy(world);
}

TEST(a_whirling_blade_senses_what_it_cuts_and_names_its_part)
{
    cairn_world *world = world_of(weightless_def());
    cairn_part parts[2] = {cairn_part_defaults(box_shape(world, 1, 0.02f, 0.02f))};
    parts[0].sensor = true;
    parts[1] = parts[0];
    parts[0].position.x = 0.5f;
    parts[1].position.x = 1.5f;
    cairn_shape shape;
    OK(cairn_shape_compound(world, parts, 2, &shape));
    cairn_body_def def = def_at(shape, 0, 0, 0);
    def.type = CAIRN_BODY_KINEMATIC;
    def.angular_velocity.z = 50;
    const cairn_body blade = add(world, def);
    const cairn_position pivot = state_of(world, blade).center_of_mass;
    const cairn_body ball = shoot(world, pivot.x + 0.8 * cos(1.2), 0.8 * sin(1.2), 0, 0);
    Log log = watch(world, 4);
    assert_int_equal(log.count, 4);
    assert_true(log.events[1].kind == CAIRN_EVENT_PART_ENTER && log.events[2].kind == CAIRN_EVENT_PART_LEAVE);
    log.events[1] = log.events[3];
    assert_visit(&log, 0, blade, ball);
    assert_int_equal(log.events[0].part, pivot.x + 0.8 > 1);
    cairn_world_destroy(world);
}

TEST(a_fast_sensor_and_a_fast_body_meet_head_on)
{
    cairn_world *world = world_of(weightless_def());
    const cairn_body probe = shoot(world, -13, 0, 300, CAIRN_BODY_SENSOR | CAIRN_BODY_BULLET),
                     ball = shoot(world, 9, 0, -200, CAIRN_BODY_BULLET);
    const Log log = watch(world, 6);
    assert_int_equal(log.count, 2);
    assert_visit(&log, 0, probe, ball);
    cairn_world_destroy(world);
}

TEST(a_teleport_crosses_nothing)
{
    cairn_world *world = world_of(weightless_def());
    add_sensor(world, box_shape(world, 0.05f, 4, 4), 50, CAIRN_BODY_STATIC);
    const cairn_body ball = shoot(world, 0, 0, 300, 0);
    run(world, 1);
    OK(cairn_body_set_pose(world, ball, (cairn_position){52, 0, 0}, no_turn));
    assert_int_equal(watch(world, 3).count, 0);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shot_enters_and_leaves_once_at_any_speed_and_a_miss_does_not),
        cmocka_unit_test(gates_report_in_the_order_in_which_they_are_passed_and_none_behind_a_wall),
        cmocka_unit_test(a_whirling_blade_senses_what_it_cuts_and_names_its_part),
        cmocka_unit_test(a_fast_sensor_and_a_fast_body_meet_head_on),
        cmocka_unit_test(a_teleport_crosses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
