// The engine, the clutch, the gears and the differentials against their formulas.
#include "tests/gameplay/car.h"

static double overall_ratio(const cairn_vehicle *car)
{
    const cairn_gearbox *box = &car->gearbox;
    return box->final_drive * (box->gear > 0 ? box->ratios[box->gear - 1] : -box->reverse_ratio);
}

static double curve_at(const cairn_engine *engine, double rpm)
{
    const cairn_torque_point *p = engine->points;
    while (p + 2 < engine->points + engine->point_count && p[1].rpm < rpm)
        p++;
    return p->torque + (p[1].torque - p->torque) * (rpm - p->rpm) / (p[1].rpm - p->rpm);
}

// Where the limiter stops it, or else the air.
static double top_speed_of(const cairn_vehicle *car)
{
    const double ratio = fabs(overall_ratio(car));
    double speed = car->engine.max_rpm * RPM * RADIUS / ratio;
    while (curve_at(&car->engine, speed / RADIUS * ratio / RPM) * ratio / RADIUS < car->air_drag * speed * speed)
        speed -= 0.01;
    return speed;
}

TEST(top_speed_in_each_gear_is_the_limiters_or_the_airs)
{
    for (int i = 0; i < 12; i++) {
        cairn_world *world = endless_floor(restless_def());
        cairn_vehicle car = rolling_car(world, 0);
        if (i < 6)
            drive_rear(&car, CAIRN_DIFFERENTIAL_LIMITED_SLIP);
        else
            drive_all(&car, CAIRN_DIFFERENTIAL_OPEN, CAIRN_DIFFERENTIAL_LOCKED);
        car.gearbox.automatic = false;
        car.gearbox.gear = i % 6 ? i % 6 : -1;
        car.air_drag = 0.6f;
        car.throttle = 1;
        play(world, &car, i % 6 < 3 ? 30 : 140, i < 6 ? 60 : 30);
        const double top = top_speed_of(&car);
        assert_near(forward_speed(world, &car), i % 6 ? top : -top, 0.03 * top);
        assert_below(car.engine.rpm, 6500.01);
        assert_int_equal(car.engine.rpm > 6499, i % 6 < 4);
        cairn_world_destroy(world);
    }
}

TEST(accelerates_with_the_engines_inertia_and_slows_with_its_drag)
{
    cairn_world *world = endless_floor(restless_def());
    cairn_vehicle car = rolling_car(world, 15);
    drive_all(&car, CAIRN_DIFFERENTIAL_OPEN, CAIRN_DIFFERENTIAL_OPEN);
    car.gearbox.automatic = false;
    car.gearbox.gear = 2;
    const double lever = overall_ratio(&car) / RADIUS, mass = ROLLING_MASS + 0.25 * lever * lever;
    for (int open = 1; open >= 0; open--) {
        car.throttle = (float)open;
        play(world, &car, 1, 60);
        const double before = forward_speed(world, &car), rpm = car.engine.rpm;
        play(world, &car, 1, 60);
        const double middle = (rpm + car.engine.rpm) / 2;
        const double gain = (open ? curve_at(&car.engine, middle) : -40 * middle / 6500) * lever / mass;
        assert_near(forward_speed(world, &car) - before, gain, 0.02 * fabs(gain));
    }
    cairn_world_destroy(world);
}

TEST(free_engine_revs_by_its_inertia_and_stays_between_idle_and_the_limiter)
{
    cairn_world *world = endless_floor(cairn_world_defaults());
    cairn_vehicle car = rolling_car(world, 0);
    drive_rear(&car, CAIRN_DIFFERENTIAL_OPEN);
    car.engine.point_count = 1;
    car.gearbox.gear = 0;
    car.throttle = 1;
    play(world, &car, 0.5, 60);
    assert_near(car.engine.rpm, 900 + 0.5 * 120 / 0.25 / RPM, 1);
    play(world, &car, 2, 60);
    assert_near(car.engine.rpm, 6500, 0.01);
    car.throttle = 0;
    car.gearbox.gear = 1;
    car.clutch_pedal = 1;
    play(world, &car, 15, 60);
    car.clutch_pedal = 0;
    play(world, &car, 2, 60);
    assert_near(car.engine.rpm, 900, 0.01);
    assert_true(state_of(world, car.body).asleep);
    car.throttle = 0.2f;
    play(world, &car, 1, 60);
    assert_above(forward_speed(world, &car), 0.1);
    cairn_world_destroy(world);
}

TEST(slipping_clutch_passes_its_torque_times_its_pedal)
{
    cairn_world *world = endless_floor(restless_def());
    cairn_vehicle car = rolling_car(world, 0);
    drive_rear(&car, CAIRN_DIFFERENTIAL_OPEN);
    car.clutch.automatic = false;
    car.clutch_pedal = 0.8f;
    car.throttle = 1;
    play(world, &car, 2, 60);
    const double speed = 2 * 0.2 * 300 * overall_ratio(&car) / RADIUS / ROLLING_MASS;
    assert_near(forward_speed(world, &car), speed, 0.01 * speed);
    assert_near(car.clutch.torque, 0.2 * 300, 0.01);
    cairn_world_destroy(world);
}

TEST(automatic_goes_up_through_the_gears_and_down_again_without_hunting)
{
    cairn_world *world = endless_floor(restless_def());
    cairn_vehicle car = rolling_car(world, 0);
    drive_rear(&car, CAIRN_DIFFERENTIAL_OPEN);
    OK(cairn_body_set_flags(world, car.body, CAIRN_BODY_LOCK_TURN_Y, true)); // or braking from 60 m/s spins it
    for (int way = 1; way >= -1; way -= 2) {
        car.throttle = way > 0 ? 1 : 0;
        car.brake = way > 0 ? 0 : 0.3f;
        for (int i = 0; i < 45 * 60; i++) {
            const int32_t gear = car.gearbox.gear;
            const double rpm = forward_speed(world, &car) / RADIUS * overall_ratio(&car) / RPM;
            play(world, &car, DT, 60);
            if (car.gearbox.gear == gear)
                continue;
            assert_int_equal(car.gearbox.gear, gear + way);
            assert_near(rpm, way > 0 ? 5500 : 2500, 50);
            assert_true(car.clutch.torque == 0);
        }
        assert_int_equal(car.gearbox.gear, way > 0 ? 5 : 1);
    }
    assert_near(forward_speed(world, &car), 0, 1e-3);
    assert_near(car.engine.rpm, 900, 0.01);
    cairn_world_destroy(world);
}

// Pulls away with the left wheels on ice. The chassis is kept straight and level, so each wheel has a quarter of it.
static cairn_vehicle pull_away_on_ice(cairn_differential differential, float ice, float throttle)
{
    cairn_world *world = world_of(restless_def());
    set_friction(world, add_block(world, (cairn_vec3){4, 1, 200}, 2, -0.5, 0), ice);
    add_block(world, (cairn_vec3){4, 1, 200}, -2, -0.5, 0);
    cairn_vehicle car = rolling_car(world, 0);
    OK(cairn_body_set_flags(world, car.body, CAIRN_BODY_LOCK_TURN_X | CAIRN_BODY_LOCK_TURN_Y | CAIRN_BODY_LOCK_TURN_Z,
                            true));
    car.differentials[car.differential_count++] = differential;
    car.gearbox.automatic = false;
    car.throttle = throttle;
    play(world, &car, 3, 60);
    cairn_world_destroy(world);
    return car;
}

TEST(each_differential_splits_torque_by_its_rule)
{
    const double on_ice = 1.6 * 0.05 * MASS * G / 4 * RADIUS; // N m
    cairn_differential own = cairn_differential_defaults(CAIRN_DIFFERENTIAL_OPEN, 2, 3);
    cairn_vehicle car = pull_away_on_ice(own, 0.05f, 1);
    assert_near(car.wheels[3].shaft_torque / car.wheels[2].shaft_torque, 1, 1e-3);
    assert_near(car.wheels[3].shaft_torque, on_ice, 0.03 * on_ice);
    own.split = 0.3f;
    car = pull_away_on_ice(own, 0.05f, 1);
    assert_near(car.wheels[3].shaft_torque / car.wheels[2].shaft_torque, 0.7 / 0.3, 1e-3);

    own = cairn_differential_defaults(CAIRN_DIFFERENTIAL_LIMITED_SLIP, 2, 3);
    car = pull_away_on_ice(own, 0.05f, 1);
    assert_near(car.wheels[3].shaft_torque / car.wheels[2].shaft_torque, 3, 0.01);
    assert_near(car.wheels[3].shaft_torque, 3 * on_ice, 0.09 * on_ice);
    car = pull_away_on_ice(own, 0.6f, 0.3f);
    assert_near(car.wheels[2].spin, car.wheels[3].spin, 1e-3);
    own.preload = 150;
    car = pull_away_on_ice(own, 0, 1);
    assert_near(car.wheels[3].shaft_torque - car.wheels[2].shaft_torque, 2 * 150, 3);

    own = cairn_differential_defaults(CAIRN_DIFFERENTIAL_LOCKED, 2, 3);
    car = pull_away_on_ice(own, 0, 0.3f);
    assert_near(car.wheels[2].spin, car.wheels[3].spin, 1e-3);
    const double whole = car.clutch.torque * overall_ratio(&car);
    assert_above(whole, 300);
    assert_near(car.wheels[3].shaft_torque, whole, 0.03 * whole);

    car = pull_away_on_ice(cairn_differential_defaults(CAIRN_DIFFERENTIAL_OPEN, 3, CAIRN_NONE), 0, 0.3f);
    assert_near(car.wheels[3].shaft_torque, car.clutch.torque * overall_ratio(&car), 0.1);
}

TEST(open_tree_shares_torque_among_three_axles_and_lets_them_differ_in_a_turn)
{
    cairn_world *world = endless_floor(restless_def());
    cairn_vehicle car = add_car(world, no_turn, false);
    for (int i = 0; i < 2; i++) {
        car.wheels[car.wheel_count] = car.wheels[i];
        car.wheels[car.wheel_count++].mount.z = 0;
    }
    drive_all(&car, CAIRN_DIFFERENTIAL_OPEN, CAIRN_DIFFERENTIAL_OPEN);
    car.differentials[2].split = 0.4f;
    car.differentials[3] =
        cairn_differential_defaults(CAIRN_DIFFERENTIAL_OPEN, CAIRN_TO_DIFFERENTIAL(4), CAIRN_TO_DIFFERENTIAL(2));
    car.differentials[3].split = 0.25f;
    car.differentials[4] = cairn_differential_defaults(CAIRN_DIFFERENTIAL_OPEN, 4, 5);
    car.differentials[4].ratio = 2;
    car.differential_count = 5;
    car.wheels[0].steer = car.wheels[1].steer = 0.3f;
    car.throttle = 0.3f;
    play(world, &car, 7, 60);
    const double shares[3] = {0.75 * 0.4, 0.75 * 0.6, 0.25 * 2}, whole = car.clutch.torque * overall_ratio(&car);
    double speed = 0;
    for (int i = 0; i < 6; i++) {
        assert_near(car.wheels[i].shaft_torque, whole * shares[i / 2] / 2, 1e-3 * whole);
        speed += shares[i / 2] / 2 * car.wheels[i].spin;
    }
    assert_near(car.engine.rpm * RPM, speed * overall_ratio(&car), 0.1);
    assert_above(car.wheels[3].spin, 1.1 * car.wheels[2].spin);
    cairn_world_destroy(world);
}

static void assert_refused(cairn_world *world, const cairn_vehicle *bad, cairn_status status, const char *words)
{
    static cairn_vehicle cars[2], before[2];
    cars[0] = cairn_vehicle_defaults(bad->body);
    cars[0].wheels[cars[0].wheel_count++] = bad->wheels[0];
    memcpy(&cars[1], bad, sizeof *bad);
    memcpy(before, cars, sizeof cars);
    assert_int_equal(cairn_vehicle_update(world, &cars[1], DT), status);
    assert_non_null(strstr(cairn_world_error(world), words));
    assert_int_equal(cairn_vehicles_update(world, cars, 2, DT), status);
    assert_non_null(strstr(cairn_world_error(world), "cairn_vehicles_update: vehicle 1: "));
    assert_memory_equal(cars, before, sizeof cars);
    run(world, 1);
    assert_true(length_of(state_of(world, bad->body).velocity) == 0);
}

#define REFUSED(change, status, words)                                                                                 \
    car = good;                                                                                                        \
    (change);                                                                                                          \
    assert_refused(world, &car, CAIRN_ERROR_##status, words)

TEST(bad_drivetrain_is_named_and_changes_nothing)
{
    cairn_world *world = endless_floor(weightless_def());
    cairn_vehicle good = add_car(world, no_turn, false), car;
    drive_all(&good, CAIRN_DIFFERENTIAL_OPEN, CAIRN_DIFFERENTIAL_LOCKED);
    fit_bars(&good, 1, 1);
    REFUSED(car.engine.points[2].rpm = 2500, INVALID, "item 2: the torque curve is out of order");
    REFUSED(car.engine.points[1].torque = INFINITY, NOT_FINITE, "item 1: the torque curve's torque");
    REFUSED(car.engine.idle_rpm = 7000, INVALID, "engine.max_rpm");
    REFUSED(car.engine.max_rpm = 4000, INVALID, "gearbox.shift_up_rpm");
    REFUSED(car.gearbox.ratios[3] = 2, INVALID, "item 3: gearbox.ratios");
    REFUSED(car.gearbox.gear = 6, OUT_OF_RANGE, "gearbox.gear");
    REFUSED(car.throttle = -1, OUT_OF_RANGE, "throttle");
    REFUSED(car.differentials[1].outputs[1] = 4, OUT_OF_RANGE, "item 1: a differential names wheel 4");
    REFUSED(car.differentials[1].outputs[0] = CAIRN_NONE, OUT_OF_RANGE, "item 1: a differential names wheel");
    REFUSED(car.differentials[1].outputs[1] = 0, INVALID, "wheel 0, which is taken");
    REFUSED(car.differentials[2].outputs[0] = CAIRN_TO_DIFFERENTIAL(3), OUT_OF_RANGE, "names differential 3");
    REFUSED(car.differentials[0].outputs[0] = CAIRN_TO_DIFFERENTIAL(2), INVALID, "not one tree");
    REFUSED(car.differential_count = 2, INVALID, "not one tree");
    REFUSED(car.anti_roll_bars[1].wheels[0] = 9, OUT_OF_RANGE, "item 1: an anti-roll bar names wheel 9");
    REFUSED(car.handbrake_wheels = 16, OUT_OF_RANGE, "handbrake_wheels");
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(top_speed_in_each_gear_is_the_limiters_or_the_airs),
        cmocka_unit_test(accelerates_with_the_engines_inertia_and_slows_with_its_drag),
        cmocka_unit_test(free_engine_revs_by_its_inertia_and_stays_between_idle_and_the_limiter),
        cmocka_unit_test(slipping_clutch_passes_its_torque_times_its_pedal),
        cmocka_unit_test(automatic_goes_up_through_the_gears_and_down_again_without_hunting),
        cmocka_unit_test(each_differential_splits_torque_by_its_rule),
        cmocka_unit_test(open_tree_shares_torque_among_three_axles_and_lets_them_differ_in_a_turn),
        cmocka_unit_test(bad_drivetrain_is_named_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
