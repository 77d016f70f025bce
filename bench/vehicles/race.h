// The work that every engine is given: cars with the same figures, driven the same way over the same mesh.
#pragma once

#include <cairn/cairn.h>

#include <memory>
#include <vector>

constexpr float step_seconds = 1.0f / 60;

// Four cylinders on springs, two anti-roll bars, an automatic gearbox and a limited-slip differential at the rear. What
// is not given here is as in cairn_vehicle_defaults().
namespace car
{
constexpr float mass = 1200, radius = 0.35f, width = 0.2f, bar_stiffness = 1000, ground_friction = 1;
constexpr cairn_vec3 half_extents = {0.9f, 0.25f, 2};
constexpr cairn_vec3 mounts[4] = {{0.8f, 0, 1.3f}, {-0.8f, 0, 1.3f}, {0.8f, 0, -1.3f}, {-0.8f, 0, -1.3f}};
} // namespace car

struct Course {
    std::vector<cairn_vec3> vertices;
    std::vector<uint32_t> indices;
    std::vector<cairn_position> starts; // each car faces +Z
};

struct Controls {
    float throttle, steer; // 0 to 1, and rad to the left
};

struct CarState {
    cairn_vec3 velocity;
    bool upright;
};

class Race
{
public:
    virtual ~Race() = default;
    virtual void control(uint32_t car, Controls controls) = 0;
    virtual bool step() = 0; // the vehicles and the world
    virtual CarState state(uint32_t car) const = 0;
};

// Null on failure.
std::unique_ptr<Race> cairn_race(const Course &course, uint32_t threads);
std::unique_ptr<Race> jolt_race(const Course &course, uint32_t threads);
std::unique_ptr<Race> jolt_race_on_rays(const Course &course, uint32_t threads);
