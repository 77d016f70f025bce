// A car of 1,200 kg against the formulas for springs, brakes and steering. It faces +Z.
#include "tests/gameplay/level.h"

#include <string.h>

#define MASS 1200.0
#define RADIUS 0.35
#define WHEELBASE 2.6
#define GRIP (1.6 * 0.6)
#define ROLLING_MASS (MASS + 4 / (RADIUS * RADIUS)) // with the inertia of its wheels

static cairn_vehicle add_car(cairn_world *world, cairn_quat rotation, bool round_wheels)
{
    const cairn_vec3 place = rotated(rotation, (cairn_vec3){0, 0.6f, 0});
    cairn_body_def def = def_at(box_shape(world, 1.8f, 0.5f, 4), place.x, place.y, place.z);
    def.mass = (float)MASS;
    def.rotation = rotation;
    cairn_vehicle car = cairn_vehicle_defaults(add(world, def));
    cairn_shape wheel = ball_shape(world, (float)RADIUS);
    if (!round_wheels)
        OK(cairn_shape_cylinder(world, 0.1f, (float)RADIUS, (float)RADIUS, &wheel));
    for (int i = 0; i < 4; i++)
        car.wheels[car.wheel_count++] =
            cairn_wheel_defaults(wheel, (cairn_vec3){i % 2 ? -0.8f : 0.8f, 0, i < 2 ? 1.3f : -1.3f});
    return car;
}

static void drive(cairn_world *world, cairn_vehicle *car, float torque, float brake, int steps)
{
    for (uint32_t i = 0; i < car->wheel_count; i++) {
        car->wheels[i].drive_torque = torque;
        car->wheels[i].brake_torque = brake;
    }
    for (int i = 0; i < steps; i++) {
        OK(cairn_vehicle_update(world, car, DT));
        run(world, 1);
    }
}

static cairn_vehicle rolling_car(cairn_world *world, float speed)
{
    cairn_vehicle car = add_car(world, no_turn, false);
    drive(world, &car, 0, 0, 180);
    OK(cairn_body_set_velocity(world, car.body, (cairn_vec3){0, 0, speed}, no_vector));
    for (int i = 0; i < 4; i++)
        car.wheels[i].spin = speed / (float)RADIUS;
    return car;
}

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ride_height_is_the_rest_length_less_weight_over_stiffness),
        cmocka_unit_test(braking_distance_follows_the_brakes_or_else_the_grip),
        cmocka_unit_test(drive_torque_accelerates_it_until_the_tyres_spin),
        cmocka_unit_test(slow_turn_has_the_radius_of_its_geometry),
        cmocka_unit_test(stays_parked_on_a_slope_at_any_heading_and_rolls_once_released),
        cmocka_unit_test(sleeping_car_falls_when_its_ground_goes),
        cmocka_unit_test(coasts_over_terrain_seams_without_a_bump),
        cmocka_unit_test(braked_car_rides_a_moving_deck_and_weighs_on_a_dynamic_one),
        cmocka_unit_test(rolls_back_with_the_world),
        cmocka_unit_test(bad_input_is_named_and_pushes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
