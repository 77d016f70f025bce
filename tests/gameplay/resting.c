// Parked cars and standing characters are not in the world, yet what they weigh on or hold up must come to rest.
#include "tests/gameplay/car.h"

static const double rates[] = {30, 60, 144};

typedef struct Yard {
    cairn_world *world;
    double rate;
    cairn_vehicle cars[2];
    uint32_t car_count;
    cairn_character person; // if it has a body
    cairn_vec3 walk;
    cairn_body raft; // if there is one, in water that is 5 m deep
} Yard;

static Yard open_yard(double rate)
{
    return (Yard){.world = endless_floor(cairn_world_defaults()), .rate = rate};
}

static cairn_body add_prop(Yard *yard, cairn_vec3 size, cairn_position at, float mass)
{
    cairn_body_def def = def_at(box_shape(yard->world, size.x, size.y, size.z), at.x, at.y, at.z);
    def.mass = mass;
    return add(yard->world, def);
}

static cairn_vehicle *park(Yard *yard, double ground)
{
    cairn_vehicle *car = &yard->cars[yard->car_count++];
    *car = add_car(yard->world, no_turn, false);
    car->brake = 1;
    OK(cairn_body_set_pose(yard->world, car->body, (cairn_position){0, ground + 0.6, 0}, no_turn));
    return car;
}

static void stand(Yard *yard, double x, double ground, double z)
{
    cairn_shape capsule;
    OK(cairn_shape_capsule(yard->world, 0.6f, 0.3f, 0.3f, &capsule));
    cairn_body_def def = def_at(capsule, x, ground + 0.91, z);
    def.type = CAIRN_BODY_KINEMATIC;
    yard->person = cairn_character_defaults(capsule, def.position);
    yard->person.body = add(yard->world, def);
}

// Returns the number of steps after which anything was awake.
static int pass_time(Yard *yard, double seconds)
{
    const float dt = (float)(1 / yard->rate);
    const cairn_water water = cairn_water_defaults((cairn_shape){0, 0}, (cairn_position){0, 5, 0});
    int awake = 0;
    for (int i = 0; i < (int)(seconds * yard->rate + 0.5); i++) {
        OK(cairn_vehicles_update(yard->world, yard->cars, yard->car_count, dt));
        if (yard->raft.stamp)
            OK(cairn_body_apply_buoyancy(yard->world, yard->raft, &water, dt, NULL));
        OK(cairn_world_step(yard->world, dt));
        if (yard->person.body.stamp)
            OK(cairn_character_move(yard->world, &yard->person, yard->walk, 0, dt));
        cairn_stats stats;
        OK(cairn_world_get_stats(yard->world, &stats));
        awake += stats.awake_bodies > 0;
    }
    return awake;
}

static void expect_lasting_sleep(Yard *yard)
{
    pass_time(yard, 8);
    assert_int_equal(pass_time(yard, 2), 0);
    OK(cairn_world_validate(yard->world));
}

static double height_of(const Yard *yard, cairn_body body)
{
    return state_of(yard->world, body).position.y;
}

TEST(overturned_car_sleeps_and_stands_again_once_it_is_righted)
{
    for (int i = 0; i < 3; i++) {
        Yard yard = open_yard(rates[i]);
        const cairn_body body = park(&yard, 0)->body;
        OK(cairn_body_set_pose(yard.world, body, (cairn_position){0, 1, 0}, (cairn_quat){0, 0, 1, 0}));
        expect_lasting_sleep(&yard);
        assert_near(height_of(&yard, body), 0.25, 0.002);
        OK(cairn_body_set_pose(yard.world, body, (cairn_position){0, 1, 0}, no_turn));
        expect_lasting_sleep(&yard);
        assert_near(height_of(&yard, body), RADIUS + 0.3 - MASS * G / 4 / 30000, 0.002);
        cairn_world_destroy(yard.world);
    }
}

TEST(car_sleeps_with_a_wheel_on_debris_and_drives_off_it)
{
    for (int i = 0; i < 6; i++) {
        Yard yard = open_yard(rates[i % 3]);
        const cairn_body plank =
            add_prop(&yard, (cairn_vec3){0.6f, 0.06f, 0.6f}, (cairn_position){0.8, 0.03, 1.3}, i < 3 ? 1.0f : 40.0f);
        cairn_vehicle *car = park(&yard, 0.1);
        expect_lasting_sleep(&yard);
        assert_int_equal(car->wheels[0].ground.index, plank.index);
        drive_rear(car, CAIRN_DIFFERENTIAL_OPEN);
        car->brake = 0;
        car->throttle = 0.5f;
        pass_time(&yard, 2);
        assert_above(state_of(yard.world, car->body).position.z, 1);
        cairn_world_destroy(yard.world);
    }
}

TEST(sprung_deck_sleeps_under_a_car_and_rises_when_that_is_gone)
{
    for (int i = 0; i < 3; i++) {
        Yard yard = open_yard(rates[i]);
        const cairn_position at = {0, 1, 0};
        const cairn_body deck = add_prop(&yard, (cairn_vec3){6, 0.2f, 6}, at, 300);
        cairn_joint_def def;
        OK(cairn_joint_def_slider(yard.world, (cairn_body){0, 0}, deck, at, (cairn_vec3){0, 1, 0}, &def));
        def.linear_motor[0] = (cairn_motor){CAIRN_MOTOR_FORCE, 0, 0, 50000, 8000, CAIRN_UNLIMITED};
        OK(cairn_joint_create(yard.world, &def, NULL));
        const cairn_body body = park(&yard, 1.1)->body;
        expect_lasting_sleep(&yard);
        assert_near(height_of(&yard, deck), 1 - (300 + MASS) * G / 50000, 0.005);
        OK(cairn_body_destroy(yard.world, body));
        yard.car_count = 0;
        expect_lasting_sleep(&yard);
        assert_near(height_of(&yard, deck), 1 - 300 * G / 50000, 0.005);
        cairn_world_destroy(yard.world);
    }
}

TEST(car_sleeps_under_a_character_and_under_another_car)
{
    for (int i = 0; i < 6; i++) {
        Yard yard = open_yard(rates[i % 3]);
        const cairn_body body = park(&yard, 0)->body;
        if (i < 3)
            stand(&yard, 0, 0.87, 0);
        else
            park(&yard, 0.9);
        expect_lasting_sleep(&yard);
        assert_near(height_of(&yard, body), RADIUS + 0.3 - (MASS + (i < 3 ? 80 : MASS)) * G / 4 / 30000, 0.002);
        cairn_world_destroy(yard.world);
    }
}

TEST(raft_stays_asleep_under_a_character)
{
    for (int i = 0; i < 3; i++) {
        Yard yard = open_yard(rates[i]);
        yard.raft = add_prop(&yard, (cairn_vec3){3, 0.3f, 3}, (cairn_position){0, 5.1, 0}, 300);
        stand(&yard, 0.5, 5.26, 0);
        expect_lasting_sleep(&yard);
        assert_near(height_of(&yard, yard.raft), 5.15 - (300 + 80) / 9000.0, 0.002);
        cairn_world_destroy(yard.world);
    }
}

TEST(what_leans_or_lies_on_a_character_sleeps_and_falls_when_it_leaves)
{
    for (int i = 0; i < 6; i++) {
        Yard yard = open_yard(rates[i % 3]);
        stand(&yard, 0, 0, 0);
        const cairn_position at = i < 3 ? (cairn_position){-0.5, 1.5, 0} : (cairn_position){0, 1.92, 0};
        const cairn_body load =
            add_prop(&yard, i < 3 ? (cairn_vec3){0.1f, 3, 1} : (cairn_vec3){0.6f, 0.2f, 0.6f}, at, i < 3 ? 30 : 5);
        if (i < 3)
            OK(cairn_body_set_pose(yard.world, load, at, turn_about((cairn_vec3){0, 0, 1}, -8 * DEGREES)));
        expect_lasting_sleep(&yard);
        assert_above(height_of(&yard, load), 1.4);
        assert_near(yard.person.position.x, 0, 0.03);
        yard.walk.z = 5;
        pass_time(&yard, 3);
        assert_below(height_of(&yard, load), 0.6);
        cairn_world_destroy(yard.world);
    }
}

// Its springs hold enough for 1.8 m/s, and its bump stops put it back at about as much again.
TEST(lift_that_comes_down_through_a_car_does_not_throw_it)
{
    for (int i = 0; i < 3; i++) {
        Yard yard = open_yard(rates[i]);
        const cairn_body body = park(&yard, 0)->body;
        cairn_body_def lift = def_at(box_shape(yard.world, 4, 0.1f, 6), 0, 2, 0);
        lift.type = CAIRN_BODY_KINEMATIC;
        lift.velocity.y = -1;
        add(yard.world, lift);
        for (int step = 0; step < 1.9 * yard.rate; step++) {
            pass_time(&yard, 1 / yard.rate);
            assert_below(length_of(state_of(yard.world, body).velocity), 3.5);
        }
        cairn_world_destroy(yard.world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overturned_car_sleeps_and_stands_again_once_it_is_righted),
        cmocka_unit_test(car_sleeps_with_a_wheel_on_debris_and_drives_off_it),
        cmocka_unit_test(sprung_deck_sleeps_under_a_car_and_rises_when_that_is_gone),
        cmocka_unit_test(car_sleeps_under_a_character_and_under_another_car),
        cmocka_unit_test(raft_stays_asleep_under_a_character),
        cmocka_unit_test(what_leans_or_lies_on_a_character_sleeps_and_falls_when_it_leaves),
        cmocka_unit_test(lift_that_comes_down_through_a_car_does_not_throw_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
