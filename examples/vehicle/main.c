// A rear-wheel-drive car goes up through its gears, takes a bend, brakes to a stop, and backs up.
#include <cairn/cairn.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static cairn_world *world;

static void require(cairn_status status)
{
    if (status != CAIRN_OK) {
        (void)fprintf(stderr, "%s: %s\n", cairn_status_name(status), cairn_world_error(world));
        exit(EXIT_FAILURE);
    }
}

static void add_ground(void)
{
    cairn_shape plane;
    require(cairn_shape_plane(world, &plane));
    cairn_body_def def = cairn_body_defaults(plane);
    def.type = CAIRN_BODY_STATIC;
    require(cairn_body_create(world, &def, NULL));
}

// Wheels 0 and 1 are at the front. The engine and the automatic gearbox are the defaults.
static cairn_vehicle add_car(void)
{
    cairn_shape hull, tyre;
    require(cairn_shape_box(world, (cairn_vec3){0.9f, 0.25f, 2}, &hull));
    require(cairn_shape_cylinder(world, 0.1f, 0.35f, 0.35f, &tyre));
    cairn_body_def def = cairn_body_defaults(hull);
    def.position.y = 0.6;
    def.mass = 1200;
    cairn_body chassis;
    require(cairn_body_create(world, &def, &chassis));

    cairn_vehicle car = cairn_vehicle_defaults(chassis);
    for (int i = 0; i < 4; i++) {
        const bool front = i < 2;
        cairn_wheel wheel = cairn_wheel_defaults(tyre, (cairn_vec3){i % 2 ? -0.8f : 0.8f, 0, front ? 1.3f : -1.3f});
        wheel.sliding_grip = 0.8f;
        // Stiffer tyres and weaker brakes at the back keep the tail in line.
        wheel.cornering_stiffness = front ? 12 : 18;
        wheel.pedal_torque = front ? 1100 : 450;
        car.wheels[car.wheel_count++] = wheel;
    }
    car.differentials[car.differential_count++] = cairn_differential_defaults(CAIRN_DIFFERENTIAL_LIMITED_SLIP, 2, 3);
    car.anti_roll_bars[car.anti_roll_bar_count++] = (cairn_anti_roll_bar){{0, 1}, 15000};
    car.anti_roll_bars[car.anti_roll_bar_count++] = (cairn_anti_roll_bar){{2, 3}, 8000};
    car.air_drag = 0.4f;
    return car;
}

typedef struct Leg {
    int seconds;
    float throttle, brake, steer;
    bool reverse;
} Leg;

static cairn_body_state drive(cairn_vehicle *car, Leg leg)
{
    const float dt = 1.0f / 60;
    cairn_body_state state = {0};
    car->throttle = leg.throttle;
    car->brake = leg.brake;
    car->wheels[0].steer = car->wheels[1].steer = leg.steer;
    if (leg.reverse)
        car->gearbox.gear = -1;
    for (int second = 0; second < leg.seconds; second++) {
        for (int frame = 0; frame < 60; frame++) {
            require(cairn_vehicle_update(world, car, dt));
            require(cairn_world_step(world, dt));
        }
        require(cairn_body_get_state(world, car->body, &state));
        printf("x %5.1f  z %5.1f  %4.1f m/s  gear %2d  %4.0f rpm\n", state.position.x, state.position.z,
               (double)hypotf(state.velocity.x, state.velocity.z), (int)car->gearbox.gear, (double)car->engine.rpm);
    }
    return state;
}

int main(void)
{
    const cairn_world_def def = cairn_world_defaults();
    require(cairn_world_create(&def, &world));
    add_ground();
    cairn_vehicle car = add_car();

    drive(&car, (Leg){.seconds = 12, .throttle = 1});
    const bool shifted = car.gearbox.gear == 3;
    drive(&car, (Leg){.seconds = 4, .throttle = 0.3f, .steer = 0.03f});
    const cairn_body_state stopped = drive(&car, (Leg){.seconds = 6, .brake = 1});
    const cairn_body_state backed = drive(&car, (Leg){.seconds = 3, .throttle = 0.5f, .reverse = true});
    cairn_world_destroy(world);
    const bool stood = hypotf(stopped.velocity.x, stopped.velocity.z) < 0.01f;
    return shifted && stopped.position.x > 10 && stood && backed.position.x < stopped.position.x ? EXIT_SUCCESS
                                                                                                 : EXIT_FAILURE;
}
