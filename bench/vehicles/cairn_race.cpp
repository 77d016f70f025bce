// Cairn's side: one batch call, then the step.
#include "bench/vehicles/race.h"

namespace
{

class CairnRace : public Race
{
public:
    ~CairnRace() override
    {
        cairn_world_destroy(world);
    }

    bool build(const Course &course, uint32_t threads)
    {
        cairn_world_def def = cairn_world_defaults();
        def.threads = threads;
        def.settings.sleep = false;
        const cairn_mesh_def mesh = cairn_mesh_defaults(course.vertices.data(), uint32_t(course.vertices.size()),
                                                        course.indices.data(), uint32_t(course.indices.size() / 3));
        cairn_body_def ground = cairn_body_defaults({}), chassis = cairn_body_defaults({});
        ground.type = CAIRN_BODY_STATIC;
        ground.material.friction = car::ground_friction;
        chassis.mass = car::mass;
        cairn_shape tyre = {};
        bool ok = cairn_world_create(&def, &world) == CAIRN_OK &&
                  cairn_shape_mesh(world, &mesh, &ground.shape) == CAIRN_OK &&
                  cairn_body_create(world, &ground, nullptr) == CAIRN_OK &&
                  cairn_shape_box(world, car::half_extents, &chassis.shape) == CAIRN_OK &&
                  cairn_shape_cylinder(world, car::width / 2, car::radius, car::radius, &tyre) == CAIRN_OK;
        for (const cairn_position &start : course.starts) {
            cairn_body body = {};
            chassis.position = start;
            ok = ok && cairn_body_create(world, &chassis, &body) == CAIRN_OK;
            cars.push_back(car_of(body, tyre));
        }
        return ok;
    }

    void control(uint32_t car, Controls controls) override
    {
        cars[car].throttle = controls.throttle;
        cars[car].wheels[0].steer = cars[car].wheels[1].steer = controls.steer;
    }

    bool step() override
    {
        return cairn_vehicles_update(world, cars.data(), uint32_t(cars.size()), step_seconds) == CAIRN_OK &&
               cairn_world_step(world, step_seconds) == CAIRN_OK;
    }

    CarState state(uint32_t car) const override
    {
        cairn_body_state now = {};
        cairn_body_get_state(world, cars[car].body, &now);
        return {now.velocity, now.rotation.x * now.rotation.x + now.rotation.z * now.rotation.z < 0.1f};
    }

private:
    static cairn_vehicle car_of(cairn_body body, cairn_shape tyre)
    {
        cairn_vehicle vehicle = cairn_vehicle_defaults(body);
        for (const cairn_vec3 &mount : car::mounts) {
            vehicle.wheels[vehicle.wheel_count] = cairn_wheel_defaults(tyre, mount);
            vehicle.wheels[vehicle.wheel_count++].sliding_grip = 0.8f;
        }
        vehicle.differentials[vehicle.differential_count++] =
            cairn_differential_defaults(CAIRN_DIFFERENTIAL_LIMITED_SLIP, 2, 3);
        for (uint32_t left = 0; left < 4; left += 2)
            vehicle.anti_roll_bars[vehicle.anti_roll_bar_count++] = {{left, left + 1}, car::bar_stiffness};
        return vehicle;
    }

    cairn_world *world = nullptr;
    std::vector<cairn_vehicle> cars;
};

} // namespace

std::unique_ptr<Race> cairn_race(const Course &course, uint32_t threads)
{
    auto race = std::make_unique<CairnRace>();
    return race->build(course, threads) ? std::move(race) : nullptr;
}
