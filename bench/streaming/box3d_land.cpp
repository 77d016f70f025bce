// Box3D's side, at its defaults.
#include "bench/streaming/land.h"

#include <box3d/box3d.h>

namespace
{

constexpr int substeps = 4;

struct Box3dLand : PlainLand {
    b3WorldId world;

    Box3dLand()
    {
        const b3WorldDef def = b3DefaultWorldDef();
        world = b3CreateWorld(&def);
    }

    ~Box3dLand() override
    {
        b3DestroyWorld(world);
    }

    void add(const Box &box, b3BodyType type) const
    {
        b3BodyDef def = b3DefaultBodyDef();
        def.type = type;
        def.position = {box.position.x, box.position.y, box.position.z};
        def.enableSleep = false;
        const cairn_vec3 half = half_extents_of(box.size);
        const b3BoxHull hull = b3MakeBoxHull(half.x, half.y, half.z);
        const b3ShapeDef shape = b3DefaultShapeDef();
        b3CreateHullShape(b3CreateBody(world, &def), &shape, &hull.base);
    }

    void add_crate(cairn_vec3 position) override
    {
        add({position, 0}, b3_dynamicBody);
    }

    void add_static(const Box &box) override
    {
        add(box, b3_staticBody);
    }

    void step() override
    {
        b3World_Step(world, step_seconds, substeps);
    }

    bool ray_hits(cairn_vec3 origin, cairn_vec3 way) const override
    {
        return b3World_CastRayClosest(world, {origin.x, origin.y, origin.z}, {way.x, way.y, way.z},
                                      b3DefaultQueryFilter())
            .hit;
    }
};

} // namespace

std::unique_ptr<PlainLand> box3d_plain_land()
{
    return std::make_unique<Box3dLand>();
}
