// Kerbs against a far shorter step, and dynamic ground against the balance of momentum.
#include "tests/gameplay/car.h"

typedef struct Obstacle {
    float height, length; // m; a negative height is a step down
    double yaw;           // rad
    bool as_mesh;
} Obstacle;

static void add_slab(cairn_world *world, const Obstacle *obstacle, float top, float from, float to)
{
    cairn_vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = (cairn_vec3){i & 1 ? 50.0f : -50.0f, i & 2 ? top : -1, i & 4 ? to : from};
    static const uint32_t faces[18] = {2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    cairn_body_def def = def_at((cairn_shape){0, 0}, 0, 0, 0);
    def.type = CAIRN_BODY_STATIC;
    def.rotation = turn_about((cairn_vec3){0, 1, 0}, obstacle->yaw);
    const cairn_mesh_def mesh = cairn_mesh_defaults(corners, 8, faces, 6);
    const cairn_vec3 center = rotated(def.rotation, (cairn_vec3){0, (top - 1) / 2, (from + to) / 2});
    if (obstacle->as_mesh) {
        OK(cairn_shape_mesh(world, &mesh, &def.shape));
    } else {
        def.shape = box_shape(world, 100, top + 1, to - from);
        def.position = (cairn_position){center.x, center.y, center.z};
    }
    add(world, def);
}

typedef struct Crossing {
    double rise, tilt, loss; // the most in m and rad, and the m/s lost
} Crossing;

static Crossing cross(const Obstacle *obstacle, float stiffness, float speed, double phase, double rate)
{
    cairn_world *world = world_of(restless_def());
    add_slab(world, obstacle, 0, -100, obstacle->height < 0 ? 0 : 200);
    add_slab(world, obstacle, obstacle->height, 0, obstacle->length);
    cairn_vehicle car = add_car(world, no_turn, false);
    const double height = RADIUS + 0.3 - MASS * G / 4 / stiffness;
    OK(cairn_body_set_pose(world, car.body, (cairn_position){0, height, -3 - phase * speed / 60}, no_turn));
    OK(cairn_body_set_velocity(world, car.body, (cairn_vec3){0, 0, speed}, no_vector));
    for (int i = 0; i < 4; i++) {
        car.wheels[i].spin = speed / (float)RADIUS;
        car.wheels[i].stiffness = stiffness;
    }
    Crossing crossing = {0, 0, 0};
    for (int i = 0; i < (5 / speed + 0.6) * rate; i++) {
        play(world, &car, 1 / rate, rate);
        const cairn_body_state now = state_of(world, car.body);
        crossing.rise = fmax(crossing.rise, fabs(now.position.y - height));
        crossing.tilt = fmax(crossing.tilt, acos(fmin(rotated(now.rotation, (cairn_vec3){0, 1, 0}).y, 1)));
    }
    crossing.loss = speed - forward_speed(world, &car);
    cairn_world_destroy(world);
    return crossing;
}

TEST(kerbs_ridges_and_drops_act_as_at_a_far_shorter_step)
{
    static const Obstacle obstacles[] = {{0.05f, 200, 0, false}, {0.1f, 200, 0, true},    {0.15f, 200, 0, false},
                                         {0.1f, 200, 0.6, true}, {0.08f, 0.1f, 0, false}, {0.08f, 0.1f, 0.3, true},
                                         {-0.15f, 200, 0, true}};
    static const float speeds[] = {3, 10, 30, 60};
    for (size_t i = 0; i < 4 * sizeof obstacles / sizeof *obstacles; i++) {
        const Crossing fine = cross(&obstacles[i / 4], 30000, speeds[i % 4], 0, 3000);
        for (int phase = 0; phase < 5; phase++) {
            const Crossing coarse = cross(&obstacles[i / 4], 30000, speeds[i % 4], phase / 5.0, 60);
            assert_near(coarse.rise, fine.rise, 0.015);
            assert_near(coarse.tilt, fine.tilt, 0.015);
            assert_near(coarse.loss, fine.loss, 0.05 + 0.25 * fabs(fine.loss));
        }
    }
}

// The springs have 0.1 m left, so the bump stops take the rest. A rigid wheel would throw the car many metres.
TEST(kerb_beyond_the_springs_travel_does_not_launch_the_car)
{
    const Obstacle kerb = {0.15f, 200, 0, true};
    for (int i = 0; i < 24; i++) {
        const Crossing crossing = cross(&kerb, 15000, 10 + 15 * (float)(i % 4), i / 24.0, i < 20 ? 60 : 2000);
        assert_between(crossing.rise, 0.14, 0.7);
        assert_below(crossing.tilt, 0.5);
    }
}

// The ramp goes on rising, so the bump stops turn the car up it however fast it comes.
TEST(ramp_at_speed_carries_the_car_on_its_bump_stops)
{
    cairn_world *world = endless_floor(restless_def());
    add_slope(world, 12 * DEGREES);
    cairn_vehicle car = add_car(world, no_turn, false);
    OK(cairn_body_set_pose(world, car.body, (cairn_position){-6, 0.55, 0},
                           turn_about((cairn_vec3){0, 1, 0}, 90 * DEGREES)));
    OK(cairn_body_set_velocity(world, car.body, (cairn_vec3){30, 0, 0}, no_vector));
    OK(cairn_body_set_shape(world, car.body, (cairn_shape){0, 0}));
    for (int i = 0; i < 90; i++) {
        drive(world, &car, 0, 0, 1);
        const cairn_position place = state_of(world, car.body).position;
        assert_above(place.y * cos(12 * DEGREES) - place.x * sin(12 * DEGREES), RADIUS - 0.03);
    }
    cairn_world_destroy(world);
}

// A crumpled sheet, by itself or as the one part of a compound, which the wheels meet through the general cast.
static void add_crumpled_ground(cairn_world *world, uint64_t seed, bool as_part)
{
    cairn_vec3 corners[25 * 25];
    uint32_t faces[24 * 24 * 6], count = 0;
    for (uint32_t i = 0; i < 25 * 25; i++) {
        corners[i] = (cairn_vec3){0.3f * (float)(i % 25) - 3.6f, random_between(&seed, -0.12f, 0),
                                  0.3f * floorf((float)i / 25) - 3.6f};
        const uint32_t square[6] = {i, i + 25, i + 1, i + 1, i + 25, i + 26};
        for (int k = 0; k < 6 && i % 25 < 24 && i < 24 * 25; k++)
            faces[count++] = square[k];
    }
    const cairn_mesh_def mesh = cairn_mesh_defaults(corners, 25 * 25, faces, count / 3);
    cairn_body_def def = def_at((cairn_shape){0, 0}, 0, 0, 0);
    def.type = CAIRN_BODY_STATIC;
    def.rotation = turn_about((cairn_vec3){0, 1, 0}, 0.4);
    OK(cairn_shape_mesh(world, &mesh, &def.shape));
    const cairn_part part = cairn_part_defaults(def.shape);
    if (as_part)
        OK(cairn_shape_compound(world, &part, 1, &def.shape));
    add(world, def);
}

TEST(wheels_meet_triangles_where_a_shape_cast_does)
{
    uint64_t seed = 9;
    for (int round = 0; round < 2; round++) {
        cairn_world *worlds[2] = {world_of(weightless_def()), world_of(weightless_def())};
        cairn_vehicle cars[2];
        for (int k = 0; k < 2; k++) {
            add_crumpled_ground(worlds[k], 3, k);
            cars[k] = add_car(worlds[k], no_turn, round);
        }
        int normals_apart = 0;
        for (int i = 0; i < 200; i++) {
            const cairn_position place = {random_between(&seed, -1, 1), 0.45, random_between(&seed, -1, 1)};
            const cairn_quat turn = {random_between(&seed, -0.02f, 0.02f), random_between(&seed, -1, 1),
                                     random_between(&seed, -0.02f, 0.02f), 1};
            for (int k = 0; k < 2; k++) {
                OK(cairn_body_set_pose(worlds[k], cars[k].body, place, turn));
                OK(cairn_vehicle_update(worlds[k], &cars[k], 1e-6f));
            }
            for (int w = 0; w < 4; w++) {
                const cairn_vec3 a = cars[0].wheels[w].normal, b = cars[1].wheels[w].normal;
                assert_near(cars[0].wheels[w].length, cars[1].wheels[w].length, 2e-4);
                normals_apart += length_of((cairn_vec3){a.x - b.x, a.y - b.y, a.z - b.z}) > 0.03;
            }
        }
        assert_below(normals_apart, 8); // where two features are equally near
        cairn_world_destroy(worlds[0]);
        cairn_world_destroy(worlds[1]);
    }
}

// Its top is at y = 0.
static cairn_body add_plate(cairn_world *world, float mass, float length)
{
    cairn_body_def def = def_at(box_shape(world, 4, 0.1f, length), 0, -0.05, 0);
    def.mass = mass;
    return add(world, def);
}

static const float masses[] = {0.1f, 2, 30, 300, 5e3f, 1e6f};

TEST(plate_of_any_mass_on_a_floor_carries_the_car_and_its_traction)
{
    for (int i = 0; i < 6; i++) {
        cairn_world *world = world_of(restless_def());
        add_block(world, (cairn_vec3){100, 1, 100}, 0, -0.6, 0);
        const cairn_body plate = add_plate(world, masses[i], 30);
        cairn_vehicle car = rolling_car(world, 0);
        assert_near(state_of(world, car.body).position.y, RADIUS + 0.3 - MASS * G / 4 / 30000, 5e-3);
        drive(world, &car, 300, 0, 120);
        const double speed = 2 * 4 * 300 / RADIUS / ROLLING_MASS;
        assert_near(forward_speed(world, &car), speed, 0.015 * speed);
        assert_below(distance_between(state_of(world, plate).position, (cairn_position){0, -0.05, 0}), 0.01);
        cairn_world_destroy(world);
    }
}

TEST(plate_of_any_mass_on_ice_goes_back_as_the_car_goes_forward)
{
    for (int i = 0; i < 6; i++) {
        cairn_world *world = world_of(restless_def());
        const cairn_body ice = add_block(world, (cairn_vec3){100, 1, 100}, 0, -0.6, 0);
        cairn_material slick = cairn_material_defaults();
        slick.friction = slick.static_friction = 0;
        slick.friction_combine = CAIRN_COMBINE_MINIMUM;
        OK(cairn_body_set_material(world, ice, &slick));
        const cairn_body plate = add_plate(world, masses[i], 30);
        cairn_vehicle car = rolling_car(world, 0);
        drive(world, &car, 50, 0, 30);
        const double reduced = MASS * masses[i] / (MASS + masses[i]);
        const double momentum = 0.5 * 4 * 50 / RADIUS * reduced / (reduced + ROLLING_MASS - MASS);
        assert_near(MASS * state_of(world, car.body).velocity.z, momentum, 0.03 * momentum + 0.2);
        assert_near(masses[i] * state_of(world, plate).velocity.z, -momentum, 0.03 * momentum);
        cairn_world_destroy(world);
    }
}

// Gravity leans, as on a slope of 15 degrees. Each tyre could drag its pad, so they must not pull against each other.
TEST(parks_on_a_loose_pad_of_any_mass_under_each_wheel)
{
    for (int i = 0; i < 5; i++) {
        cairn_world_def def = restless_def();
        def.settings.gravity = (cairn_vec3){1.5f, -9.5f, 2};
        cairn_world *world = world_of(def);
        add_block(world, (cairn_vec3){50, 1, 50}, 0, -0.6, 0);
        cairn_vehicle car = add_car(world, no_turn, false);
        for (int k = 0; k < 4; k++) {
            cairn_body_def pad =
                def_at(box_shape(world, 0.6f, 0.1f, 1), car.wheels[k].mount.x, -0.05, car.wheels[k].mount.z);
            pad.mass = masses[i];
            add(world, pad);
        }
        drive(world, &car, 0, 2000, 300);
        const cairn_position parked = state_of(world, car.body).position;
        drive(world, &car, 0, 2000, 600);
        assert_below(distance_between(state_of(world, car.body).position, parked), 1e-3);
        cairn_world_destroy(world);
    }
}

TEST(landing_on_a_free_plate_of_any_mass_keeps_momentum_and_gains_no_energy)
{
    for (int i = 0; i < 6; i++) {
        cairn_world *world = world_of(weightless_def());
        const cairn_body plate = add_plate(world, masses[i], 5);
        cairn_vehicle car = add_car(world, no_turn, false);
        OK(cairn_body_set_pose(world, car.body, (cairn_position){0, 0.8, 0}, no_turn));
        OK(cairn_body_set_velocity(world, car.body, (cairn_vec3){0, -2, 0}, no_vector));
        drive(world, &car, 0, 1000, 60);
        const double own = state_of(world, car.body).velocity.y, other = state_of(world, plate).velocity.y;
        assert_near(MASS * own + masses[i] * other, -2 * MASS, 0.1);
        assert_between(own - other, -0.01, 2);
        cairn_world_destroy(world);
    }
}

// The hinge has a spring, so the plank leans by the car's moment over its stiffness.
TEST(hinged_plank_leans_under_the_cars_weight)
{
    static const float planks[] = {1, 10, 80, 300, 3000};
    for (int i = 0; i < 5; i++) {
        cairn_world *world = world_of(restless_def());
        const cairn_body plank = add_plate(world, planks[i], 8);
        cairn_joint_def hinge;
        OK(cairn_joint_def_hinge(world, (cairn_body){0, 0}, plank, (cairn_position){0, -0.05, 0}, (cairn_vec3){1, 0, 0},
                                 &hinge));
        hinge.angular[0] = (cairn_limit){0, 0, true, 4e5f, 5e4f};
        OK(cairn_joint_create(world, &hinge, NULL));
        cairn_vehicle car = add_car(world, no_turn, false);
        OK(cairn_body_set_pose(world, car.body, (cairn_position){0, 0.6, 1.5}, no_turn));
        drive(world, &car, 0, 1500, 600);
        const cairn_body_state now = state_of(world, car.body);
        const double lean = MASS * G * now.position.z / 4e5;
        assert_near(angle_between(state_of(world, plank).rotation, no_turn), lean, 0.03 * lean);
        assert_near(car.wheels[0].length + car.wheels[2].length, 2 * (0.3 - MASS * G / 4 / 30000), 4e-3);
        assert_below(length_of(now.velocity), 1e-3);
        cairn_world_destroy(world);
    }
}

TEST(debris_under_the_wheels_is_not_fired_and_does_not_throw_the_car)
{
    uint64_t seed = 5;
    for (int i = 0; i < 12; i++) {
        const float speed = 4 + 8 * (float)(i % 3);
        cairn_world *world = endless_floor(restless_def());
        cairn_vehicle car = rolling_car(world, speed);
        cairn_body pieces[12];
        for (int k = 0; k < 12; k++) {
            const float size = random_between(&seed, 0.03f, 0.12f);
            const cairn_shape shape =
                k % 3 ? box_shape(world, (float)k * 0.1f, size, 0.2f) : ball_shape(world, size / 2);
            cairn_body_def def =
                def_at(shape, (k % 2 ? 0.8 : -0.8) + random_between(&seed, -0.1f, 0.1f), size / 2, 3 + k);
            def.mass = masses[i / 3] / 10;
            pieces[k] = add(world, def);
        }
        for (int step = 0; (float)step < 20 / speed * 60; step++) {
            drive(world, &car, 0, 0, 1);
            for (int k = 0; k < 12; k++) {
                assert_below(length_of(state_of(world, pieces[k]).velocity), 2.5 * speed);
                assert_above(state_of(world, pieces[k]).position.y, 0);
            }
            assert_above(rotated(state_of(world, car.body).rotation, (cairn_vec3){0, 1, 0}).y, cos(0.15));
            assert_near(state_of(world, car.body).position.y, 0.55, 0.12);
        }
        cairn_world_destroy(world);
    }
}

TEST(wheels_pass_through_the_cars_own_parts_and_what_it_ignores)
{
    cairn_world *world = endless_floor(restless_def());
    cairn_vehicle car = add_car(world, no_turn, false);
    const cairn_position hub = {0.8, 0.5, 1.3};
    cairn_body_def wing = def_at(box_shape(world, 0.6f, 0.6f, 0.6f), hub.x, hub.y, hub.z);
    wing.mass = 10;
    cairn_joint_def weld;
    OK(cairn_joint_def_fixed(world, car.body, add(world, wing), hub, &weld));
    OK(cairn_joint_create(world, &weld, NULL));
    OK(cairn_body_ignore(world, car.body, add_block(world, (cairn_vec3){1, 0.2f, 1}, -0.8, 0, -1.3), true));
    drive(world, &car, 0, 500, 120);
    assert_near(state_of(world, car.body).position.y, RADIUS + 0.3 - (MASS + 10) * G / 4 / 30000, 2e-3);
    for (int i = 0; i < 4; i++)
        assert_int_equal(car.wheels[i].ground.index, 0);
    cairn_world_destroy(world);
}

TEST(car_that_is_tied_to_its_ground_stands_on_it)
{
    for (int dynamic = 0; dynamic < 2; dynamic++) {
        cairn_world *world = world_of(restless_def());
        add_block(world, (cairn_vec3){20, 1, 20}, 0, -1, 0);
        cairn_body_def deck = def_at(box_shape(world, 6, 0.5f, 6), 0, -0.25, 0);
        deck.mass = 5000;
        deck.type = dynamic ? CAIRN_BODY_DYNAMIC : CAIRN_BODY_STATIC;
        cairn_vehicle car = add_car(world, no_turn, false);
        cairn_joint_def rope;
        OK(cairn_joint_def_distance(world, add(world, deck), car.body, (cairn_position){0, 0, 0},
                                    (cairn_position){0, 0.7, 0}, &rope));
        rope.distance.min = 0;
        rope.collide = false;
        OK(cairn_joint_create(world, &rope, NULL));
        drive(world, &car, 0, 500, 120);
        assert_near(state_of(world, car.body).position.y, RADIUS + 0.3 - MASS * G / 4 / 30000, 5e-3);
        cairn_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kerbs_ridges_and_drops_act_as_at_a_far_shorter_step),
        cmocka_unit_test(kerb_beyond_the_springs_travel_does_not_launch_the_car),
        cmocka_unit_test(ramp_at_speed_carries_the_car_on_its_bump_stops),
        cmocka_unit_test(wheels_meet_triangles_where_a_shape_cast_does),
        cmocka_unit_test(plate_of_any_mass_on_a_floor_carries_the_car_and_its_traction),
        cmocka_unit_test(plate_of_any_mass_on_ice_goes_back_as_the_car_goes_forward),
        cmocka_unit_test(parks_on_a_loose_pad_of_any_mass_under_each_wheel),
        cmocka_unit_test(landing_on_a_free_plate_of_any_mass_keeps_momentum_and_gains_no_energy),
        cmocka_unit_test(hinged_plank_leans_under_the_cars_weight),
        cmocka_unit_test(debris_under_the_wheels_is_not_fired_and_does_not_throw_the_car),
        cmocka_unit_test(wheels_pass_through_the_cars_own_parts_and_what_it_ignores),
        cmocka_unit_test(car_that_is_tied_to_its_ground_stands_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
