// Jolt's side of the comparison, on its own thread pool, with one collision step.
#include "bench/compare/engine.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <algorithm>
#include <cstdio>
#include <vector>

using namespace JPH;

namespace
{

enum Layer : uint8 { STILL, MOVING, LAYER_COUNT };

// Jolt drops contacts when a buffer fills.
constexpr uint pairs_per_body = 16, contacts_per_body = 8, spare = 16384;
constexpr size_t scratch_per_contact = 1536; // bytes

struct MovingMeetsAllTrees : ObjectVsBroadPhaseLayerFilter {
    bool ShouldCollide(ObjectLayer layer, BroadPhaseLayer tree) const override
    {
        return layer == MOVING || tree == BroadPhaseLayer(MOVING);
    }
};

// Jolt lets joined bodies collide. A body's subgroup is its index in the scene.
struct UnjoinedOnly : GroupFilter {
    std::vector<std::vector<uint32_t>> partners;

    bool CanCollide(const CollisionGroup &a, const CollisionGroup &b) const override
    {
        const std::vector<uint32_t> &joined = partners[a.GetSubGroupID()];
        return std::find(joined.begin(), joined.end(), b.GetSubGroupID()) == joined.end();
    }
};

struct JoltWorld {
    BroadPhaseLayerInterfaceTable trees{LAYER_COUNT, LAYER_COUNT};
    MovingMeetsAllTrees tree_filter;
    ObjectLayerPairFilter layer_filter;
    TempAllocatorImplWithMallocFallback scratch;
    JobSystemThreadPool pool;
    PhysicsSystem system;
    std::vector<Body *> bodies;

    JoltWorld(uint body_count, const EngineSetup &setup)
        : scratch(uint(std::min<size_t>(scratch_per_contact * (contacts_per_body * body_count + spare), INT32_MAX))),
          pool(cMaxPhysicsJobs, cMaxPhysicsBarriers, int(setup.threads) - 1)
    {
        trees.MapObjectToBroadPhaseLayer(STILL, BroadPhaseLayer(STILL));
        trees.MapObjectToBroadPhaseLayer(MOVING, BroadPhaseLayer(MOVING));
        system.Init(body_count, 0, pairs_per_body * body_count + spare, contacts_per_body * body_count + spare, trees,
                    tree_filter, layer_filter);
        system.SetGravity(Vec3(0, GRAVITY, 0));
        PhysicsSettings settings = system.GetPhysicsSettings();
        settings.mAllowSleeping = setup.rules.sleep;
        system.SetPhysicsSettings(settings);
        system.SetCombineFriction([](const Body &a, const SubShapeID &, const Body &b, const SubShapeID &) {
            return (a.GetFriction() + b.GetFriction()) / 2;
        });
    }
};

Vec3 to_vector(cairn_vec3 v)
{
    return {v.x, v.y, v.z};
}

RVec3 to_point(cairn_position p)
{
    return {Real(p.x), Real(p.y), Real(p.z)};
}

Quat to_rotation(cairn_quat q)
{
    return Quat(q.x, q.y, q.z, q.w).Normalized();
}

void describe(char *text, size_t size)
{
    const PhysicsSettings settings;
    snprintf(text, size, "Jolt %d.%d.%d, %u velocity and %u position iterations", JPH_VERSION_MAJOR, JPH_VERSION_MINOR,
             JPH_VERSION_PATCH, settings.mNumVelocitySteps, settings.mNumPositionSteps);
}

Shape::ShapeResult create_compound(const SceneShape &shape, const std::vector<RefConst<Shape>> &earlier)
{
    StaticCompoundShapeSettings compound;
    for (const ScenePart *part = shape.parts; part < shape.parts + shape.part_count; part++)
        compound.AddShape(to_vector(part->position), to_rotation(part->rotation), earlier[part->shape]);
    return compound.Create();
}

Shape::ShapeResult create_shape(const SceneShape &shape, const std::vector<RefConst<Shape>> &earlier)
{
    if (shape.kind == CAIRN_SHAPE_COMPOUND)
        return create_compound(shape, earlier);
    if (shape.kind == CAIRN_SHAPE_HEIGHT_FIELD) {
        const Vec3 scale(shape.sample_spacing, 1, shape.sample_spacing);
        return HeightFieldShapeSettings(shape.heights, Vec3::sZero(), scale, shape.samples_per_side).Create();
    }
    if (shape.kind == CAIRN_SHAPE_CYLINDER)
        return CylinderShapeSettings(shape.half_height, shape.top_radius).Create();
    if (shape.kind == CAIRN_SHAPE_SPHERE)
        return SphereShapeSettings(shape.top_radius).Create();
    if (shape.kind == CAIRN_SHAPE_CAPSULE)
        return CapsuleShapeSettings(shape.half_height, shape.top_radius).Create();
    if (shape.kind == CAIRN_SHAPE_BOX)
        return BoxShapeSettings(to_vector(shape.half_extents)).Create();
    Array<Vec3> points;
    for (uint32_t i = 0; i < shape.vertex_count; i++)
        points.push_back(to_vector(shape.vertices[i]));
    if (shape.kind == CAIRN_SHAPE_HULL)
        return ConvexHullShapeSettings(points).Create();
    TriangleList triangles;
    for (const uint32_t *corner = shape.indices; corner < shape.indices + 3 * shape.triangle_count; corner += 3)
        triangles.emplace_back(points[corner[0]], points[corner[1]], points[corner[2]]);
    return MeshShapeSettings(triangles).Create();
}

BodyCreationSettings body_settings(const SceneBody &body, const Shape *shape, Rules rules)
{
    const bool moving = body.mass > 0;
    BodyCreationSettings settings(shape, to_point(body.pose.position), to_rotation(body.pose.rotation),
                                  moving ? EMotionType::Dynamic : EMotionType::Static, moving ? MOVING : STILL);
    settings.mLinearVelocity = to_vector(body.velocity);
    settings.mAngularVelocity = to_vector(body.angular_velocity);
    settings.mFriction = body.friction;
    settings.mRestitution = body.restitution;
    settings.mMotionQuality = rules.bullets ? EMotionQuality::LinearCast : EMotionQuality::Discrete;
    settings.mLinearDamping = settings.mAngularDamping = 0;
    settings.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
    settings.mMassPropertiesOverride.mMass = body.mass;
    return settings;
}

Constraint *create_joint(const SceneJoint &joint, Body &a, Body &b)
{
    const Vec3 axis = to_vector(joint.axis).Normalized();
    if (joint.kind == SCENE_JOINT_WELD) {
        FixedConstraintSettings weld;
        weld.mPoint1 = weld.mPoint2 = to_point(joint.pivot);
        return weld.Create(a, b);
    }
    if (joint.kind == SCENE_JOINT_BALL) {
        PointConstraintSettings ball;
        ball.mPoint1 = ball.mPoint2 = to_point(joint.pivot);
        return ball.Create(a, b);
    }
    if (joint.kind == SCENE_JOINT_HINGE) {
        HingeConstraintSettings hinge;
        hinge.mPoint1 = hinge.mPoint2 = to_point(joint.pivot);
        hinge.mHingeAxis1 = hinge.mHingeAxis2 = axis;
        hinge.mNormalAxis1 = hinge.mNormalAxis2 = axis.GetNormalizedPerpendicular();
        hinge.mLimitsMin = joint.min_angle;
        hinge.mLimitsMax = joint.max_angle;
        return hinge.Create(a, b);
    }
    SwingTwistConstraintSettings cone;
    cone.mPosition1 = cone.mPosition2 = to_point(joint.pivot);
    cone.mTwistAxis1 = cone.mTwistAxis2 = axis;
    cone.mPlaneAxis1 = cone.mPlaneAxis2 = axis.GetNormalizedPerpendicular();
    cone.mNormalHalfConeAngle = cone.mPlaneHalfConeAngle = joint.swing;
    cone.mTwistMinAngle = joint.min_angle;
    cone.mTwistMaxAngle = joint.max_angle;
    return cone.Create(a, b);
}

void add_joints(JoltWorld &world, const Scene &scene)
{
    const Ref<UnjoinedOnly> filter = new UnjoinedOnly;
    filter->partners.resize(scene.body_count);
    for (uint32_t i = 0; i < scene.body_count; i++)
        world.bodies[i]->SetCollisionGroup(CollisionGroup(filter, 0, i));
    for (const SceneJoint *joint = scene.joints; joint < scene.joints + scene.joint_count; joint++) {
        filter->partners[joint->body_a].push_back(joint->body_b);
        filter->partners[joint->body_b].push_back(joint->body_a);
        world.system.AddConstraint(create_joint(*joint, *world.bodies[joint->body_a], *world.bodies[joint->body_b]));
    }
}

void *create(const Scene *scene, const EngineSetup *setup)
{
    if (!Factory::sInstance) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory;
        RegisterTypes();
    }
    std::vector<RefConst<Shape>> shapes;
    for (uint32_t i = 0; i < scene->shape_count; i++) {
        const Shape::ShapeResult shape = create_shape(scene->shapes[i], shapes);
        if (!shape.IsValid())
            return nullptr;
        shapes.emplace_back(shape.Get());
    }
    auto *world = new JoltWorld(scene->body_count, *setup);
    BodyInterface &bodies = world->system.GetBodyInterfaceNoLock();
    for (const SceneBody *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        world->bodies.push_back(bodies.CreateBody(body_settings(*body, shapes[body->shape], setup->rules)));
    std::vector<BodyID> ids(world->bodies.size());
    std::transform(world->bodies.begin(), world->bodies.end(), ids.begin(), [](Body *body) { return body->GetID(); });
    const BodyInterface::AddState added = bodies.AddBodiesPrepare(ids.data(), int(ids.size()));
    bodies.AddBodiesFinalize(ids.data(), int(ids.size()), added, EActivation::Activate);
    if (scene->joint_count > 0)
        add_joints(*world, *scene);
    world->system.OptimizeBroadPhase();
    return world;
}

void destroy(void *context)
{
    delete static_cast<JoltWorld *>(context);
}

bool step(void *context)
{
    auto *world = static_cast<JoltWorld *>(context);
    return world->system.Update(STEP_SECONDS, 1, &world->scratch, &world->pool) == EPhysicsUpdateError::None;
}

void read_poses(void *context, cairn_pose *poses)
{
    for (const Body *body : static_cast<JoltWorld *>(context)->bodies) {
        const RVec3 p = body->GetPosition();
        const Quat q = body->GetRotation();
        *poses++ = {{p.GetX(), p.GetY(), p.GetZ()}, {q.GetX(), q.GetY(), q.GetZ(), q.GetW()}};
    }
}

void cast_rays(void *context, const Ray *rays, uint32_t count, float *fractions)
{
    const NarrowPhaseQuery &query = static_cast<JoltWorld *>(context)->system.GetNarrowPhaseQueryNoLock();
    for (uint32_t i = 0; i < count; i++) {
        RayCastResult hit;
        const RRayCast ray(RVec3(to_vector(rays[i].origin)), to_vector(rays[i].translation));
        fractions[i] = query.CastRay(ray, hit) ? hit.mFraction : 1;
    }
}

// Leaves each body at its first hit.
struct BodyCounter : CollideShapeCollector {
    uint32_t count = 0;

    void AddHit(const CollideShapeResult & /* hit */) override
    {
        count += !ShouldEarlyOut();
        ForceEarlyOut();
    }

    void OnBodyEnd() override
    {
        ResetEarlyOutFraction();
    }
};

void count_overlaps(void *context, Probe probe, const cairn_pose *poses, uint32_t count, uint32_t *overlaps)
{
    const NarrowPhaseQuery &query = static_cast<JoltWorld *>(context)->system.GetNarrowPhaseQueryNoLock();
    const RefConst<Shape> shape = probe.kind == CAIRN_SHAPE_SPHERE
                                      ? static_cast<Shape *>(new SphereShape(probe.half_size))
                                      : new BoxShape(Vec3::sReplicate(probe.half_size));
    const CollideShapeSettings settings;
    for (uint32_t i = 0; i < count; i++) {
        const RVec3 position = to_point(poses[i].position);
        BodyCounter counter;
        query.CollideShape(shape, Vec3::sOne(), RMat44::sRotationTranslation(to_rotation(poses[i].rotation), position),
                           settings, position, counter);
        overlaps[i] = counter.count;
    }
}

} // namespace

const Engine jolt_engine = {"jolt", 256, describe, create, destroy, step, read_poses, cast_rays, count_overlaps, false};
