// A rear-wheel-drive car speeds up, takes a bend, and brakes to a stop.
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

// Wheels 0 and 1 are at the front.
static cairn_vehicle add_car(void)
{
    cairn_shape hull, tyre;
    require(cairn_shape_box(world, (cairn_vec3){0.9f, 0.25f, 2}, &hull));
    require(cairn_shape_cylinder(world, 0.1f, 0.35f, 0.35f, &tyre));
    cairn_body_def def = cairn_body_defaults(hull);
    def.position.y = 0.7;
    def.mass = 1200;
    cairn_body chassis;
    require(cairn_body_create(world, &def, &chassis));

    cairn_vehicle car = cairn_vehicle_defaults(chassis);
    for (int i = 0; i < 4; i++)
        car.wheels[car.wheel_count++] =
            cairn_wheel_defaults(tyre, (cairn_vec3){i % 2 ? -0.8f : 0.8f, 0, i < 2 ? 1.3f : -1.3f});
    return car;
}

static void set_controls(cairn_vehicle *car, float steer, float throttle, float brake)
{
    for (int i = 0; i < 2; i++) {
        car->wheels[i].steer = steer;
        car->wheels[i].brake_torque = 900 * brake;
        car->wheels[i + 2].drive_torque = 700 * throttle;
        car->wheels[i + 2].brake_torque = 450 * brake;
    }
}

int main(void)
{
    const cairn_world_def def = cairn_world_defaults();
    require(cairn_world_create(&def, &world));
    add_ground();
    cairn_vehicle car = add_car();

    const float dt = 1.0f / 60;
    cairn_body_state state;
    for (int second = 0; second < 14; second++) {
        set_controls(&car, second >= 5 && second < 8 ? 0.06f : 0, second < 5 ? 1.0f : 0, second >= 9 ? 1.0f : 0);
        for (int frame = 0; frame < 60; frame++) {
            require(cairn_vehicle_update(world, &car, dt));
            require(cairn_world_step(world, dt));
        }
        require(cairn_body_get_state(world, car.body, &state));
        printf("x %5.1f  z %5.1f  %4.1f m/s  front slip angle %6.3f\n", state.position.x, state.position.z,
               (double)hypotf(state.velocity.x, state.velocity.z), (double)car.wheels[0].slip_angle);
    }
    cairn_world_destroy(world);
    return state.position.x > 10 && hypotf(state.velocity.x, state.velocity.z) < 0.01f ? EXIT_SUCCESS : EXIT_FAILURE;
}
