// Jolt's side, as its documentation advises for streaming: the loader creates the bodies and calls AddBodiesPrepare,
// and later destroys them. The game thread calls only AddBodiesFinalize and RemoveBodies.
#include "bench/streaming/land.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/PhysicsSystem.h>

using namespace JPH;

namespace
{

enum Layer : uint8 { STILL, MOVING, LAYER_COUNT };

constexpr uint spare = 4096, scratch_bytes = 32 << 20;

struct Tile {
    std::vector<BodyID> bodies;
    BodyInterface::AddState state = nullptr;
};

struct JoltLand : TiledLand {
    BroadPhaseLayerInterfaceTable trees{LAYER_COUNT, LAYER_COUNT};
    ObjectVsBroadPhaseLayerFilter tree_filter;
    ObjectLayerPairFilter layer_filter;
    TempAllocatorImpl scratch{scratch_bytes};
    JobSystemSingleThreaded jobs{cMaxPhysicsJobs};
    PhysicsSystem system;
    std::vector<Ref<Shape>> shapes;
    std::vector<Tile> tiles;

    JoltLand(uint places, uint tile_size) : tiles(places)
    {
        trees.MapObjectToBroadPhaseLayer(STILL, BroadPhaseLayer(STILL));
        trees.MapObjectToBroadPhaseLayer(MOVING, BroadPhaseLayer(MOVING));
        system.Init(places * tile_size + spare, 0, spare, spare, trees, tree_filter, layer_filter);
        for (uint size = 0; size < box_sizes; size++) {
            const cairn_vec3 half = half_extents_of(size);
            shapes.emplace_back(new BoxShape(Vec3(half.x, half.y, half.z)));
        }
    }

    void add_crate(cairn_vec3 at) override
    {
        BodyCreationSettings def(shapes[0], RVec3(at.x, at.y, at.z), Quat::sIdentity(), EMotionType::Dynamic, MOVING);
        def.mAllowSleeping = false;
        system.GetBodyInterface().CreateAndAddBody(def, EActivation::Activate);
    }

    void step() override
    {
        system.Update(step_seconds, 1, &scratch, &jobs);
    }

    void prepare(uint32_t place, const std::vector<Box> &boxes) override
    {
        Tile &tile = tiles[place];
        for (const Box &box : boxes) {
            const RVec3 at(box.position.x, box.position.y, box.position.z);
            const BodyCreationSettings def(shapes[box.size], at, Quat::sIdentity(), EMotionType::Static, STILL);
            tile.bodies.push_back(system.GetBodyInterface().CreateBody(def)->GetID());
        }
        tile.state = system.GetBodyInterface().AddBodiesPrepare(tile.bodies.data(), int(tile.bodies.size()));
    }

    void add(uint32_t place) override
    {
        Tile &tile = tiles[place];
        system.GetBodyInterfaceNoLock().AddBodiesFinalize(tile.bodies.data(), int(tile.bodies.size()), tile.state,
                                                          EActivation::DontActivate);
    }

    void remove(uint32_t place) override
    {
        system.GetBodyInterfaceNoLock().RemoveBodies(tiles[place].bodies.data(), int(tiles[place].bodies.size()));
    }

    void clean_up(uint32_t place) override
    {
        system.GetBodyInterface().DestroyBodies(tiles[place].bodies.data(), int(tiles[place].bodies.size()));
        tiles[place].bodies.clear();
    }
};

} // namespace

std::unique_ptr<TiledLand> jolt_tiled_land(uint32_t places, uint32_t tile_size)
{
    start_jolt();
    return std::make_unique<JoltLand>(places, tile_size);
}
