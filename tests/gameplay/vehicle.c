// The car against the formulas for springs, anti-roll bars, tyres, brakes and steering.
#include "tests/gameplay/car.h"

TEST(ride_height_is_the_rest_length_less_weight_over_stiffness)
{
    static const float stiffnesses[4] = {15e3f, 30e3f, 1e7f, 2e3f};
    for (int i = 0; i < 8; i++) {
        cairn_world *world = floored(restless_def());
        cairn_vehicle car = add_car(world, no_turn, i % 2);
        for (int k = 0; k < 4; k++)
            car.wheels[k].stiffness = stiffnesses[i / 2];
        drive(world, &car, 0, 0, 300);
        const double length = fmax(0.3 - MASS * G / 4 / stiffnesses[i / 2], 0); // the softest rests on its bump stops
        assert_near(state_of(world, car.body).position.y, RADIUS + length, 1e-3);
        assert_near(car.wheels[0].load + car.wheels[1].load + car.wheels[2].load + car.wheels[3].load, MASS * G, 5);
        cairn_pose pose;
        OK(cairn_vehicle_get_wheel_pose(world, &car, 1, &pose));
        assert_below(distance_between(pose.position, (cairn_position){-0.8, RADIUS, 1.3}), 5e-3);
        cairn_world_destroy(world);
    }
}

TEST(braking_distance_follows_the_brakes_or_else_the_grip)
{
    for (int locked = 0; locked < 2; locked++) {
        cairn_world *world = floored(restless_def());
        cairn_vehicle car = rolling_car(world, 25);
        const double start = state_of(world, car.body).position.z;
        drive(world, &car, 0, locked ? 1e4f : 400, 30);
        assert_int_equal(car.wheels[0].skidding, locked);
        drive(world, &car, 0, locked ? 1e4f : 400, 500);
        const double slowing = locked ? GRIP * G : 4 * 400 / RADIUS / ROLLING_MASS, distance = 25 * 25 / (2 * slowing);
        assert_near(state_of(world, car.body).position.z - start, distance, 0.01 * distance);
        assert_near(state_of(world, car.body).position.x, 0, 0.05);
        cairn_world_destroy(world);
    }
}

TEST(drive_torque_accelerates_it_until_the_tyres_spin)
{
    for (int spinning = 0; spinning < 2; spinning++) {
        cairn_world *world = floored(restless_def());
        cairn_vehicle car = rolling_car(world, 0);
        drive(world, &car, spinning ? 2000 : 300, 0, 180);
        const double speed = 3 * (spinning ? GRIP * G : 4 * 300 / RADIUS / ROLLING_MASS);
        assert_near(state_of(world, car.body).velocity.z, speed, 0.015 * speed);
        const cairn_wheel *wheel = &car.wheels[3];
        assert_near(wheel->slip_ratio, spinning ? 1 : 300 / RADIUS / wheel->load / 20, spinning ? 0.1 : 1e-3);
        cairn_world_destroy(world);
    }
}

TEST(slow_turn_has_the_radius_of_its_geometry)
{
    cairn_world *world = floored(restless_def());
    cairn_vehicle car = rolling_car(world, 3);
    const double radius = 15;
    car.wheels[0].steer = (float)atan(WHEELBASE / (radius - 0.8));
    car.wheels[1].steer = (float)atan(WHEELBASE / (radius + 0.8));
    drive(world, &car, 0, 0, 240);
    const cairn_body_state now = state_of(world, car.body);
    assert_near(length_of(now.velocity) / now.angular_velocity.y, hypot(radius, WHEELBASE / 2), 0.3);
    assert_above(now.position.x, 1);
    cairn_world_destroy(world);
}

TEST(stays_parked_on_a_slope_at_any_heading_and_rolls_once_released)
{
    for (int i = 0; i < 6; i++) {
        cairn_world *world = world_of(i < 3 ? restless_def() : cairn_world_defaults());
        const double slope = 20 * DEGREES, heading = (90 - 45 * (i % 3)) * DEGREES;
        add_slope(world, slope);
        const float sz = (float)sin(slope / 2), cz = (float)cos(slope / 2), sy = (float)sin(heading / 2),
                    cy = (float)cos(heading / 2);
        cairn_vehicle car = add_car(world, (cairn_quat){-sz * sy, cz * sy, sz * cy, cz * cy}, false);
        drive(world, &car, 0, 1500, 300);
        const cairn_position parked = state_of(world, car.body).position;
        drive(world, &car, 0, 1500, 3600);
        assert_below(distance_between(state_of(world, car.body).position, parked), 2e-3);
        assert_int_equal(state_of(world, car.body).asleep, i >= 3);
        drive(world, &car, 0, 0, 60);
        assert_near(length_of(state_of(world, car.body).velocity), G * sin(slope) * sin(heading) * MASS / ROLLING_MASS,
                    0.1);
        cairn_world_destroy(world);
    }
}

// Sets the controls for a steady left turn, and returns the roll over the formula's.
static double roll_over_formula(float bar, double rate)
{
    cairn_world *world = endless_floor(restless_def());
    cairn_vehicle car = rolling_car(world, 12);
    fit_bars(&car, bar, 0.5f * bar);
    car.wheels[0].steer = car.wheels[1].steer = 0.06f;
    for (int i = 0; i < 6 * rate; i++) {
        car.wheels[2].drive_torque = car.wheels[3].drive_torque = (float)(200 * (12 - forward_speed(world, &car)));
        play(world, &car, 1 / rate, rate);
    }
    const cairn_body_state now = state_of(world, car.body);
    const double sideways = length_of(now.velocity) * now.angular_velocity.y, height = now.position.y;
    const double stiffness = (2 * 30000 + 2 * 1.5 * bar) * TRACK * TRACK / 2;
    const double roll = asin((double)rotated(now.rotation, (cairn_vec3){1, 0, 0}).y);
    assert_above(sideways, 3);
    cairn_world_destroy(world);
    return roll / (MASS * sideways * height / (stiffness - MASS * G * height));
}

TEST(rolls_in_a_steady_turn_by_its_moment_over_its_roll_stiffness)
{
    static const float bars[] = {0, 10e3f, 40e3f, 300e3f};
    for (int i = 0; i < 12; i++)
        assert_near(roll_over_formula(bars[i % 4], 30 << i / 4), 1, 0.03);
}

// With one wheel over a pit, the bar hangs that wheel's spring in series on the other side.
TEST(bar_lifts_a_hanging_wheel_and_leaves_the_ride_height_alone)
{
    static const float bars[] = {15e3f, 1e12f};
    for (int i = 0; i < 2; i++) {
        cairn_world *world = world_of(restless_def());
        const cairn_body pad = add_block(world, (cairn_vec3){1, 1, 1}, 0.8, -0.5, 1.3);
        add_block(world, (cairn_vec3){1, 1, 1}, -0.8, -0.5, 1.3);
        add_block(world, (cairn_vec3){4, 1, 1}, 0, -0.5, -1.3);
        cairn_vehicle car = add_car(world, no_turn, true);
        fit_bars(&car, bars[i], bars[i]);
        OK(cairn_body_set_flags(world, car.body, CAIRN_BODY_LOCK_TURN_X | CAIRN_BODY_LOCK_TURN_Z, true));
        drive(world, &car, 0, 1500, 240);
        assert_near(state_of(world, car.body).position.y, RADIUS + 0.3 - MASS * G / 4 / 30000, 1e-3);
        OK(cairn_body_destroy(world, pad));
        drive(world, &car, 0, 1500, 240);
        const double pressed = 0.3 - car.wheels[1].length, share = bars[i] / (bars[i] + 30000.0);
        assert_near(0.3 - car.wheels[0].length, share * pressed, 1e-3);
        assert_near(car.wheels[1].load, 30000 * (1 + share) * pressed, 20);
        cairn_world_destroy(world);
    }
}

// The most deceleration that any steady brake torque gives is the peak's, and a locked wheel gives the slide's.
TEST(tyre_grips_most_at_its_peak_and_less_in_a_slide)
{
    for (int locked = 0; locked < 2; locked++) {
        cairn_world *world = endless_floor(restless_def());
        cairn_vehicle car = rolling_car(world, 40);
        OK(cairn_body_set_flags(world, car.body, CAIRN_BODY_LOCK_TURN_X, true));
        for (int i = 0; i < 4; i++)
            car.wheels[i].sliding_grip = 0.7f;
        const double slowing = (locked ? 0.7 : 0.98) * GRIP * G;
        const float torque = locked ? 2000 : (float)(slowing * ROLLING_MASS * RADIUS / 4);
        drive(world, &car, 0, torque, 60);
        const double before = forward_speed(world, &car);
        drive(world, &car, 0, torque, 60);
        assert_near(before - forward_speed(world, &car), slowing, 0.01 * slowing);
        assert_int_equal(car.wheels[0].skidding, locked);
        cairn_world_destroy(world);
    }
}

TEST(pedal_brakes_every_wheel_and_the_handbrake_its_own)
{
    cairn_world *world = endless_floor(restless_def());
    cairn_vehicle car = rolling_car(world, 30);
    car.brake = 0.5f;
    play(world, &car, 1, 60);
    assert_near(30 - forward_speed(world, &car), 4 * 450 / RADIUS / ROLLING_MASS, 0.05);
    car.brake = 0;
    car.handbrake = 1;
    for (uint32_t mask = 0; mask < 4; mask += 3) {
        car.handbrake_wheels = mask;
        play(world, &car, 0.7, 60);
        for (int i = 0; i < 4; i++)
            assert_int_equal(car.wheels[i].spin == 0, mask ? i < 2 : i >= 2);
    }
    cairn_world_destroy(world);
}

typedef enum Pusher { PUSH_BEFORE_UPDATE, PUSH_AFTER_UPDATE, PUSH_BY_CONTACT, PUSHERS } Pusher;

// How far a braked car goes in 4 s, once it has leant into a push of this share of its grip.
static double creep_under(Pusher pusher, double share, double heading, double rate)
{
    cairn_world *world = endless_floor(cairn_world_defaults());
    cairn_vehicle car = add_car(world, no_turn, false);
    drive(world, &car, 0, 3000, 200);
    const cairn_vec3 way = {(float)sin(heading), 0, (float)cos(heading)};
    cairn_body pushed = car.body;
    if (pusher == PUSH_BY_CONTACT) {
        const double gap = heading == 0 ? 2.2 : 1.1;
        cairn_body_def def = def_at(ball_shape(world, 0.2f), -gap * way.x, 0.55, -gap * way.z);
        def.mass = 200;
        def.flags = CAIRN_BODY_LOCK_Y | (heading == 0 ? CAIRN_BODY_LOCK_X : CAIRN_BODY_LOCK_Z);
        def.material.friction = def.material.static_friction = 0;
        def.material.friction_combine = CAIRN_COMBINE_MINIMUM;
        pushed = add(world, def);
    }
    cairn_position leant = {0, 0, 0};
    for (int i = 0; i < 8 * rate; i++) {
        const float force = (float)(share * GRIP * MASS * G * fmin((i + 1) / rate, 1));
        if (pusher == PUSH_AFTER_UPDATE)
            OK(cairn_vehicle_update(world, &car, (float)(1 / rate)));
        OK(cairn_body_apply_force(world, pushed, (cairn_vec3){force * way.x, 0, force * way.z}, no_vector));
        if (pusher != PUSH_AFTER_UPDATE)
            OK(cairn_vehicle_update(world, &car, (float)(1 / rate)));
        OK(cairn_world_step(world, (float)(1 / rate)));
        if (i == 4 * rate)
            leant = state_of(world, car.body).position;
    }
    const double creep = distance_between(state_of(world, car.body).position, leant);
    cairn_world_destroy(world);
    return creep;
}

TEST(parked_car_holds_against_a_steady_push_up_to_its_grip)
{
    for (int i = 0; i < 6 * PUSHERS; i++) {
        const Pusher pusher = (Pusher)(i / 6);
        const double heading = i % 2 * 90 * DEGREES, rate = 30 << i / 2 % 3;
        assert_below(creep_under(pusher, 0.02, heading, rate), 1e-3);
        assert_below(creep_under(pusher, 0.5, heading, rate), 1e-3);
        assert_below(creep_under(pusher, 0.95, heading, rate), 1e-3);
        assert_above(creep_under(pusher, pusher == PUSH_BY_CONTACT ? 1.3 : 1.05, heading, rate),
                     1); // the ball presses a leaning car down
    }
}

TEST(sleeping_car_falls_when_its_ground_goes)
{
    cairn_world *world = world_of(cairn_world_defaults());
    const cairn_body floor = add(world, floor_def(world));
    cairn_vehicle car = add_car(world, no_turn, false);
    drive(world, &car, 0, 0, 240);
    assert_true(state_of(world, car.body).asleep);
    OK(cairn_body_destroy(world, floor));
    drive(world, &car, 0, 0, 60);
    assert_near(state_of(world, car.body).velocity.y, -G, 0.01);
    cairn_world_destroy(world);
}

TEST(coasts_over_terrain_seams_without_a_bump)
{
    cairn_world *world = world_of(restless_def());
    for (int i = 0; i < 3; i++)
        add_terrain(world, -10.1, 20 * i - 5);
    cairn_vehicle car = rolling_car(world, 20);
    for (int i = 0; i < 150; i++) {
        drive(world, &car, 0, 0, 1);
        assert_near(state_of(world, car.body).velocity.y, 0, 0.02);
    }
    assert_near(state_of(world, car.body).velocity.z, 20, 0.02);
    cairn_world_destroy(world);
}

TEST(braked_car_rides_a_moving_deck_and_weighs_on_a_dynamic_one)
{
    cairn_world *world = floored(restless_def());
    cairn_body_def def = def_at(box_shape(world, 10, 0.05f, 10), 0, 0.025, 0);
    def.mass = 500;
    const cairn_body deck = add(world, def);
    cairn_vehicle car = add_car(world, no_turn, false);
    drive(world, &car, 0, 1500, 240);
    cairn_contact contact;
    uint32_t count;
    OK(cairn_body_get_contacts(world, deck, &contact, 1, &count));
    assert_near(contact.impulse / DT, (MASS + 500) * G, 100);
    OK(cairn_body_set_type(world, deck, CAIRN_BODY_KINEMATIC));
    OK(cairn_body_set_velocity(world, deck, (cairn_vec3){1, 0, 2}, no_vector));
    drive(world, &car, 0, 1500, 180);
    assert_near(state_of(world, car.body).velocity.x, 1, 0.01);
    assert_near(state_of(world, car.body).velocity.z, 2, 0.01);
    cairn_world_destroy(world);
}

TEST(rolls_back_with_the_world)
{
    cairn_world *world = floored(restless_def());
    add_block(world, (cairn_vec3){50, 0.2f, 1}, 0, 0, 8);
    cairn_vehicle first = add_car(world, no_turn, false);
    first.wheels[0].steer = first.wheels[1].steer = 0.1f;
    drive(world, &first, 500, 0, 90);
    const Checkpoint saved = checkpoint_of(world);
    cairn_vehicle second = first;
    drive(world, &first, 500, 0, 120);
    const uint64_t hash = hash_of(world);
    OK(cairn_world_restore(world, saved.bytes, saved.size));
    drive(world, &second, 500, 0, 120);
    assert_above(state_of(world, second.body).position.z, 12);
    assert_int_equal(hash_of(world), hash);
    free(saved.bytes);
    cairn_world_destroy(world);
}

TEST(bad_input_is_named_and_pushes_nothing)
{
    cairn_world *world = floored(weightless_def());
    cairn_vehicle car = add_car(world, no_turn, false);
    car.wheels[2].steer = NAN;
    assert_int_equal(cairn_vehicle_update(world, &car, DT), CAIRN_ERROR_NOT_FINITE);
    assert_non_null(strstr(cairn_world_error(world), "item 2: steer"));
    car.wheel_count = CAIRN_MAX_WHEELS + 1;
    assert_int_equal(cairn_vehicle_update(world, &car, DT), CAIRN_ERROR_OUT_OF_RANGE);
    run(world, 1);
    assert_true(length_of(state_of(world, car.body).velocity) == 0);
    OK(cairn_body_destroy(world, car.body));
    assert_int_equal(cairn_vehicle_update(world, &car, DT), CAIRN_ERROR_BAD_HANDLE);
    cairn_world_destroy(world);
}

static cairn_character add_bystander(cairn_world *world, double x)
{
    cairn_shape capsule;
    OK(cairn_shape_capsule(world, 0.6f, 0.3f, 0.3f, &capsule));
    cairn_body_def def = def_at(capsule, x, 0.91, 0);
    def.type = CAIRN_BODY_KINEMATIC;
    cairn_character person = cairn_character_defaults(capsule, def.position);
    person.body = add(world, def);
    return person;
}

TEST(parked_car_sleeps_beside_a_character_and_under_cargo_until_it_is_driven)
{
    for (int loaded = 0; loaded < 2; loaded++) {
        cairn_world *world = floored(cairn_world_defaults());
        cairn_vehicle car = add_car(world, no_turn, false);
        cairn_character person = add_bystander(world, 1.21);
        cairn_body_def cargo = def_at(box_shape(world, 1, 1, 1), loaded ? 0 : 9, 1.36, 0.5);
        cargo.mass = 100;
        add(world, cargo);
        for (int step = 0; step < 360; step++) {
            drive(world, &car, 0, 500, 1);
            OK(cairn_character_move(world, &person, no_vector, 0, DT));
            assert_true(step < 300 || state_of(world, car.body).asleep);
        }
        drive(world, &car, 200, 0, 60);
        assert_above(forward_speed(world, &car), 1.5);
        cairn_world_destroy(world);
    }
}

TEST(default_car_does_not_spin_as_it_brakes_from_any_speed)
{
    static const float pedals[] = {0.3f, 0.6f, 1};
    for (int i = 0; i < 12; i++) {
        cairn_world *world = endless_floor(restless_def());
        const float speed = 15 + 10 * (float)(i % 4);
        cairn_vehicle car = rolling_car(world, speed);
        car.brake = pedals[i / 4];
        car.wheels[0].steer = car.wheels[1].steer = (float)(0.3 * G * WHEELBASE) / (speed * speed); // a bend of 0.3 g
        for (int step = 0; step < 240 && forward_speed(world, &car) > 4; step++) {
            play(world, &car, DT, 60);
            assert_above(forward_speed(world, &car), cos(0.1) * length_of(state_of(world, car.body).velocity));
        }
        cairn_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ride_height_is_the_rest_length_less_weight_over_stiffness),
        cmocka_unit_test(braking_distance_follows_the_brakes_or_else_the_grip),
        cmocka_unit_test(drive_torque_accelerates_it_until_the_tyres_spin),
        cmocka_unit_test(slow_turn_has_the_radius_of_its_geometry),
        cmocka_unit_test(stays_parked_on_a_slope_at_any_heading_and_rolls_once_released),
        cmocka_unit_test(rolls_in_a_steady_turn_by_its_moment_over_its_roll_stiffness),
        cmocka_unit_test(bar_lifts_a_hanging_wheel_and_leaves_the_ride_height_alone),
        cmocka_unit_test(tyre_grips_most_at_its_peak_and_less_in_a_slide),
        cmocka_unit_test(pedal_brakes_every_wheel_and_the_handbrake_its_own),
        cmocka_unit_test(parked_car_holds_against_a_steady_push_up_to_its_grip),
        cmocka_unit_test(sleeping_car_falls_when_its_ground_goes),
        cmocka_unit_test(coasts_over_terrain_seams_without_a_bump),
        cmocka_unit_test(braked_car_rides_a_moving_deck_and_weighs_on_a_dynamic_one),
        cmocka_unit_test(rolls_back_with_the_world),
        cmocka_unit_test(bad_input_is_named_and_pushes_nothing),
        cmocka_unit_test(parked_car_sleeps_beside_a_character_and_under_cargo_until_it_is_driven),
        cmocka_unit_test(default_car_does_not_spin_as_it_brakes_from_any_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
