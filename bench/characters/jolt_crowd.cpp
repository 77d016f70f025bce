// Jolt's side: CharacterVirtual::ExtendedUpdate at its default settings, used as its header describes. Characters with
// bodies block each other through them. It has no batch call, so its own job system shares the characters out.
#include "bench/characters/crowd.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <deque>

using namespace JPH;

namespace
{

enum Layer : uint8 { STILL, MOVING, LAYER_COUNT };

constexpr uint spare = 4096, scratch_bytes = 32 << 20;

// Nothing here is dynamic, so the step need look for no pairs.
struct NoPairs : ObjectVsBroadPhaseLayerFilter {
    bool ShouldCollide(ObjectLayer, BroadPhaseLayer) const override
    {
        return false;
    }
};

struct Library {
    Library()
    {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory;
        RegisterTypes();
    }
};

struct JoltCrowd : Crowd {
    BroadPhaseLayerInterfaceTable trees{LAYER_COUNT, LAYER_COUNT};
    NoPairs tree_filter;
    ObjectLayerPairFilter layer_filter;
    std::deque<TempAllocatorImpl> scratches; // one for each thread
    JobSystemThreadPool pool;
    PhysicsSystem system;
    std::vector<Ref<CharacterVirtual>> characters;

    JoltCrowd(uint count, uint threads) : pool(cMaxPhysicsJobs, cMaxPhysicsBarriers, int(threads) - 1)
    {
        for (uint i = 0; i < threads; i++)
            scratches.emplace_back(scratch_bytes);
        trees.MapObjectToBroadPhaseLayer(STILL, BroadPhaseLayer(STILL));
        trees.MapObjectToBroadPhaseLayer(MOVING, BroadPhaseLayer(MOVING));
        system.Init(count + 1, 0, spare, spare, trees, tree_filter, layer_filter);
    }

    void move_share(const std::vector<cairn_character_input> &inputs, size_t share)
    {
        const Vec3 gravity = system.GetGravity();
        for (size_t i = share * inputs.size() / scratches.size(); i < (share + 1) * inputs.size() / scratches.size();
             i++) {
            CharacterVirtual &character = *characters[i];
            const float rise = character.GetLinearVelocity().GetY();
            const bool stands = character.GetGroundState() == CharacterBase::EGroundState::OnGround && rise < 0.1f;
            const Vec3 velocity(inputs[i].walk.x, stands ? inputs[i].jump_speed : rise, inputs[i].walk.z);
            character.SetLinearVelocity(velocity + step_seconds * gravity);
            character.ExtendedUpdate(step_seconds, gravity, {}, {}, {}, {}, {}, scratches[share]);
        }
    }

    bool step(const std::vector<cairn_character_input> &inputs) override
    {
        if (system.Update(step_seconds, 1, &scratches[0], &pool) != EPhysicsUpdateError::None)
            return false;
        JobSystem::Barrier *barrier = pool.CreateBarrier();
        for (size_t share = 1; share < scratches.size(); share++)
            barrier->AddJob(pool.CreateJob("characters", Color::sGreen, [&, share] { move_share(inputs, share); }));
        move_share(inputs, 0);
        pool.WaitForJobs(barrier);
        pool.DestroyBarrier(barrier);
        return true;
    }

    Whereabouts find(uint32_t character) const override
    {
        const RVec3 at = characters[character]->GetPosition();
        return {{at.GetX(), at.GetY(), at.GetZ()},
                characters[character]->GetGroundState() == CharacterBase::EGroundState::OnGround};
    }
};

Shape::ShapeResult mesh_of(const Park &park)
{
    VertexList vertices;
    IndexedTriangleList triangles;
    for (const cairn_vec3 &v : park.vertices)
        vertices.emplace_back(v.x, v.y, v.z);
    for (size_t i = 0; i < park.indices.size(); i += 3)
        triangles.emplace_back(park.indices[i], park.indices[i + 1], park.indices[i + 2], 0);
    return MeshShapeSettings(vertices, triangles).Create();
}

} // namespace

std::unique_ptr<Crowd> jolt_crowd(const Park &park, uint32_t threads)
{
    static const Library library;
    auto crowd = std::make_unique<JoltCrowd>(uint(park.starts.size()), threads);
    const Shape::ShapeResult mesh = mesh_of(park);
    if (mesh.HasError())
        return nullptr;
    crowd->system.GetBodyInterface().CreateAndAddBody(
        BodyCreationSettings(mesh.Get(), RVec3::sZero(), Quat::sIdentity(), EMotionType::Static, STILL),
        EActivation::DontActivate);

    CharacterVirtualSettings settings;
    settings.mShape = new CapsuleShape(capsule_half_height, capsule_radius);
    settings.mSupportingVolume = Plane(Vec3::sAxisY(), capsule_half_height); // the foot
    settings.mInnerBodyShape = park.bodies ? settings.mShape : nullptr;
    settings.mInnerBodyLayer = MOVING;
    for (const cairn_position &start : park.starts) {
        settings.mID = CharacterID::sNextCharacterID();
        crowd->characters.emplace_back(new CharacterVirtual(
            &settings, RVec3(Real(start.x), Real(start.y), Real(start.z)), Quat::sIdentity(), &crowd->system));
    }
    crowd->system.OptimizeBroadPhase();
    return crowd;
}
