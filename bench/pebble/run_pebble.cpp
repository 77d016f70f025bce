// Pebble's float build at its defaults.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <pebble.h>

#include "bench/pebble/bench.h"

namespace
{

void check(int result)
{
    if (result >= 0)
        return;
    std::fprintf(stderr, "Pebble returned status %d\n", result);
    std::exit(1);
}

class Pebble : public Engine
{
    std::vector<uint64_t> block;
    pebble_world *world;

public:
    explicit Pebble(const Scene &scene)
    {
        pebble_world_def def = pebble_world_defaults();
        def.bodies = uint32_t(scene.bodies.size());
        def.shapes = uint32_t(scene.shapes.size());
        def.points = PEBBLE_MAX_POINTS * def.shapes;
        def.joints = uint32_t(scene.rods.size());
        block.resize(
            (PEBBLE_WORLD_BYTES(def.bodies, def.shapes, def.points, def.joints) + PEBBLE_POLYGON_BYTES(def.bodies)) /
            8);
        world = reinterpret_cast<pebble_world *>(block.data());
        check(pebble_init(world, block.size() * 8, &def));
        for (const Shape &shape : scene.shapes) {
            pebble_shape_def outline = pebble_circle(shape.points.empty() ? shape.radius : 0);
            outline.static_friction = outline.kinetic_friction = FRICTION;
            for (const Point point : shape.points)
                outline.points[outline.count++] = {point.x, point.y};
            check(pebble_shape_add(world, &outline));
        }
        for (const Body &body : scene.bodies) {
            const pebble_body_def one = {body.shape + 1, 0, body.mass, {body.pose.x, body.pose.y, body.pose.angle}, {}};
            check(pebble_body_add(world, &one));
        }
        for (const Rod &rod : scene.rods) {
            const pebble_joint_def joint = pebble_joint(PEBBLE_ROD, rod.a, rod.b);
            check(pebble_joint_add(world, &joint));
        }
    }

    void step() override
    {
        check(pebble_step(world));
    }

    Pose pose(int body) const override
    {
        pebble_pose pose;
        check(pebble_body_get(world, body, &pose, nullptr));
        return {pose.x, pose.y, pose.angle};
    }
};

} // namespace

std::unique_ptr<Engine> make_pebble(const Scene &scene)
{
    return std::make_unique<Pebble>(scene);
}
