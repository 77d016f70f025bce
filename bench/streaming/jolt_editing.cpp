// Jolt's side, with its own shapes for this: a height field with room for new heights, and a mutable compound.
#include "bench/streaming/editing.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MutableCompoundShape.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <algorithm>

using namespace JPH;

namespace
{

enum Layer : uint8 { STILL, MOVING, LAYER_COUNT };

constexpr uint room = 8192, scratch_bytes = 32 << 20;
constexpr float height_range = 2, wake_margin = 0.05f;

Vec3 vec(cairn_vec3 v)
{
    return {v.x, v.y, v.z};
}

Ref<Shape> ground_of(const Site &site)
{
    HeightFieldShapeSettings settings(site.heights.data(), Vec3::sZero(), Vec3::sReplicate(1), ground_side);
    settings.mMinHeightValue = -height_range;
    settings.mMaxHeightValue = height_range;
    return settings.Create().Get();
}

Ref<Shape> wall_of(const Site &site)
{
    const Ref<Shape> brick = new BoxShape(Vec3::sReplicate(brick_half));
    MutableCompoundShapeSettings settings;
    for (const cairn_vec3 &at : site.bricks)
        settings.AddShape(vec(at), Quat::sIdentity(), brick.GetPtr());
    return settings.Create().Get();
}

struct JoltWorld : EditedWorld {
    BroadPhaseLayerInterfaceTable trees{LAYER_COUNT, LAYER_COUNT};
    ObjectVsBroadPhaseLayerFilter tree_filter;
    ObjectLayerPairFilter layer_filter;
    TempAllocatorImpl scratch{scratch_bytes};
    JobSystemSingleThreaded jobs{cMaxPhysicsJobs};
    PhysicsSystem system;
    Ref<Shape> shape;
    BodyID body;
    std::vector<cairn_vec3> bricks;
    std::vector<uint32_t> removed; // ids, sorted: Jolt's indices close up

    explicit JoltWorld(const Site &site)
        : shape(site.bricks.empty() ? ground_of(site) : wall_of(site)), bricks(site.bricks)
    {
        trees.MapObjectToBroadPhaseLayer(STILL, BroadPhaseLayer(STILL));
        trees.MapObjectToBroadPhaseLayer(MOVING, BroadPhaseLayer(MOVING));
        system.Init(room, 0, room, room, trees, tree_filter, layer_filter);
        body = bodies().CreateAndAddBody(
            BodyCreationSettings(shape, RVec3::sZero(), Quat::sIdentity(), EMotionType::Static, STILL),
            EActivation::DontActivate);
        const Ref<Shape> crate = new BoxShape(Vec3::sReplicate(crate_half));
        for (const cairn_vec3 &at : site.crates)
            bodies().CreateAndAddBody(
                BodyCreationSettings(crate, RVec3(vec(at)), Quat::sIdentity(), EMotionType::Dynamic, MOVING),
                EActivation::Activate);
        system.OptimizeBroadPhase();
        removed.reserve(bricks.size());
    }

    BodyInterface &bodies()
    {
        return system.GetBodyInterfaceNoLock();
    }

    bool changed(const AABox &box)
    {
        bodies().NotifyShapeChanged(body, shape->GetCenterOfMass(), false, EActivation::DontActivate);
        bodies().ActivateBodiesInAABox(box, SpecifiedBroadPhaseLayerFilter(BroadPhaseLayer(MOVING)), {});
        return true;
    }

    bool set_heights(uint32_t x, uint32_t z, const float *heights) override
    {
        static_cast<HeightFieldShape &>(*shape).SetHeights(x, z, crater_side, crater_side, heights, crater_side,
                                                           scratch);
        const Vec3 corner(static_cast<float>(x) - 1, -height_range, static_cast<float>(z) - 1);
        return changed({corner, corner + Vec3(crater_side + 1, 2 * height_range, crater_side + 1)});
    }

    bool remove_brick(uint32_t id) override
    {
        const auto place = std::lower_bound(removed.begin(), removed.end(), id);
        static_cast<MutableCompoundShape &>(*shape).RemoveShape(id - static_cast<uint>(place - removed.begin()));
        removed.insert(place, id);
        return changed({vec(bricks[id]), brick_half + wake_margin});
    }

    void step() override
    {
        system.Update(step_seconds, 1, &scratch, &jobs);
    }

    uint32_t awake() const override
    {
        return system.GetNumActiveBodies(EBodyType::RigidBody);
    }
};

} // namespace

std::unique_ptr<EditedWorld> jolt_edited_world(const Site &site)
{
    start_jolt();
    return std::make_unique<JoltWorld>(site);
}
