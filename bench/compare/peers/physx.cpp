// PhysX's side of the comparison: its CPU pipeline, on its own dispatcher.
#include "bench/compare/engine.h"

#include <PxPhysicsAPI.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <memory>
#include <vector>

using namespace physx;

namespace
{

struct Release {
    template <class T> void operator()(T *object) const
    {
        object->release();
    }
};

template <class T> using Owned = std::unique_ptr<T, Release>;

// A geometry, and where it stands in its body.
struct Piece {
    PxGeometryHolder geometry;
    PxTransform pose{PxIdentity};
};

using Pieces = std::vector<Piece>;

// Members are destroyed from the last to the first. Releasing `physics` releases all that it made.
struct PhysxWorld {
    PxDefaultAllocator allocator;
    PxDefaultErrorCallback errors;
    Owned<PxFoundation> foundation{PxCreateFoundation(PX_PHYSICS_VERSION, allocator, errors)};
    Owned<PxDefaultCpuDispatcher> dispatcher;
    Owned<PxPhysics> physics{PxCreatePhysics(PX_PHYSICS_VERSION, *foundation, PxTolerancesScale())};
    Owned<PxScene> scene;
    std::vector<Owned<PxJoint>> joints;
    std::vector<PxRigidActor *> bodies;
    std::map<std::pair<float, float>, PxMaterial *> materials; // by friction and restitution
};

PxVec3 to_vector(cairn_vec3 v)
{
    return {v.x, v.y, v.z};
}

PxVec3 to_point(cairn_position p)
{
    return {float(p.x), float(p.y), float(p.z)};
}

PxQuat to_rotation(cairn_quat q)
{
    return PxQuat(q.x, q.y, q.z, q.w).getNormalized();
}

PxTransform to_transform(cairn_pose pose)
{
    return {to_point(pose.position), to_rotation(pose.rotation)};
}

void describe(char *text, size_t size)
{
    snprintf(text, size, "PhysX %d.%d.%d, PGS (TGS where that collapses), 4 position iterations and 1 for velocity",
             PX_PHYSICS_VERSION_MAJOR, PX_PHYSICS_VERSION_MINOR, PX_PHYSICS_VERSION_BUGFIX);
}

Piece create_hull(PxPhysics &physics, const cairn_vec3 *points, uint32_t count)
{
    PxConvexMeshDesc desc;
    desc.points.data = points;
    desc.points.count = count;
    desc.points.stride = sizeof *points;
    desc.flags = PxConvexFlag::eCOMPUTE_CONVEX;
    const PxCookingParams cooking(physics.getTolerancesScale());
    return {PxConvexMeshGeometry(PxCreateConvexMesh(cooking, desc, physics.getPhysicsInsertionCallback()))};
}

Piece create_mesh(PxPhysics &physics, const SceneShape &shape)
{
    PxTriangleMeshDesc desc;
    desc.points.data = shape.vertices;
    desc.points.count = shape.vertex_count;
    desc.points.stride = sizeof *shape.vertices;
    desc.triangles.data = shape.indices;
    desc.triangles.count = shape.triangle_count;
    desc.triangles.stride = 3 * sizeof *shape.indices;
    const PxCookingParams cooking(physics.getTolerancesScale());
    return {PxTriangleMeshGeometry(PxCreateTriangleMesh(cooking, desc, physics.getPhysicsInsertionCallback()))};
}

// PhysX takes 16-bit heights, in rows along Z.
Piece create_height_field(PxPhysics &physics, const SceneShape &shape)
{
    const uint32_t side = shape.samples_per_side;
    const auto [lowest, highest] = std::minmax_element(shape.heights, shape.heights + side * side);
    const float unit = std::max({-*lowest, *highest, 1.0f}) / INT16_MAX;
    std::vector<PxHeightFieldSample> samples(side * side);
    for (uint32_t i = 0; i < side; i++)
        for (uint32_t k = 0; k < side; k++)
            samples[i * side + k].height = PxI16(std::lround(shape.heights[k * side + i] / unit));
    PxHeightFieldDesc desc;
    desc.nbRows = desc.nbColumns = side;
    desc.samples.data = samples.data();
    desc.samples.stride = sizeof(PxHeightFieldSample);
    PxHeightField *field = PxCreateHeightField(desc, physics.getPhysicsInsertionCallback());
    return {PxHeightFieldGeometry(field, PxMeshGeometryFlags(), unit, shape.sample_spacing, shape.sample_spacing)};
}

Piece create_piece(PxPhysics &physics, const SceneShape &shape)
{
    switch (shape.kind) {
    case CAIRN_SHAPE_SPHERE:
        return {PxSphereGeometry(shape.top_radius)};
    case CAIRN_SHAPE_CAPSULE: // PhysX's lies along X
        return {PxCapsuleGeometry(shape.top_radius, shape.half_height), PxTransform(PxQuat(PxHalfPi, {0, 0, 1}))};
    case CAIRN_SHAPE_BOX:
        return {PxBoxGeometry(to_vector(shape.half_extents))};
    case CAIRN_SHAPE_CYLINDER: {
        cairn_vec3 points[2 * PRISM_SIDES];
        scene_prism_points(PRISM_SIDES, shape.top_radius, 2 * shape.half_height, points);
        return create_hull(physics, points, 2 * PRISM_SIDES);
    }
    case CAIRN_SHAPE_HULL:
        return create_hull(physics, shape.vertices, shape.vertex_count);
    case CAIRN_SHAPE_HEIGHT_FIELD:
        return create_height_field(physics, shape);
    default:
        return create_mesh(physics, shape);
    }
}

Pieces create_pieces(PxPhysics &physics, const SceneShape &shape, const std::vector<Pieces> &earlier)
{
    if (shape.kind != CAIRN_SHAPE_COMPOUND)
        return {create_piece(physics, shape)};
    Pieces pieces;
    for (const ScenePart *part = shape.parts; part < shape.parts + shape.part_count; part++) {
        const Piece &piece = earlier[part->shape].front();
        pieces.push_back(
            {piece.geometry, PxTransform(to_vector(part->position), to_rotation(part->rotation)) * piece.pose});
    }
    return pieces;
}

void set_in_motion(PxRigidDynamic &body, const SceneBody &source, Rules rules)
{
    PxRigidBodyExt::setMassAndUpdateInertia(body, source.mass);
    body.setAngularDamping(0);
    body.setLinearVelocity(to_vector(source.velocity));
    body.setAngularVelocity(to_vector(source.angular_velocity));
    body.setRigidBodyFlag(PxRigidBodyFlag::eENABLE_CCD, rules.bullets);
    if (!rules.sleep)
        body.setSleepThreshold(0);
}

PxRigidActor *create_body(PhysxWorld &world, const SceneBody &source, const Pieces &pieces, Rules rules)
{
    PxMaterial *&material = world.materials[{source.friction, source.restitution}];
    if (!material)
        material = world.physics->createMaterial(source.friction, source.friction, source.restitution);
    const PxTransform pose = to_transform(source.pose);
    PxRigidDynamic *dynamic = source.mass > 0 ? world.physics->createRigidDynamic(pose) : nullptr;
    PxRigidActor *body = dynamic ? static_cast<PxRigidActor *>(dynamic) : world.physics->createRigidStatic(pose);
    for (const Piece &piece : pieces)
        PxRigidActorExt::createExclusiveShape(*body, piece.geometry.any(), *material)->setLocalPose(piece.pose);
    if (dynamic)
        set_in_motion(*dynamic, source, rules);
    world.scene->addActor(*body);
    return body;
}

// PhysX's joints turn about X.
PxJoint *create_joint(PxPhysics &physics, const SceneJoint &joint, PxRigidActor *a, PxRigidActor *b)
{
    const PxTransform frame(to_point(joint.pivot),
                            PxShortestRotation({1, 0, 0}, to_vector(joint.axis).getNormalized()));
    const PxTransform in_a = a->getGlobalPose().transformInv(frame), in_b = b->getGlobalPose().transformInv(frame);
    if (joint.kind == SCENE_JOINT_WELD)
        return PxFixedJointCreate(physics, a, in_a, b, in_b);
    if (joint.kind == SCENE_JOINT_BALL)
        return PxSphericalJointCreate(physics, a, in_a, b, in_b);
    const PxJointAngularLimitPair twist(joint.min_angle, joint.max_angle);
    if (joint.kind == SCENE_JOINT_HINGE) {
        PxRevoluteJoint *hinge = PxRevoluteJointCreate(physics, a, in_a, b, in_b);
        hinge->setLimit(twist);
        hinge->setRevoluteJointFlag(PxRevoluteJointFlag::eLIMIT_ENABLED, true);
        return hinge;
    }
    PxD6Joint *cone = PxD6JointCreate(physics, a, in_a, b, in_b);
    for (const PxD6Axis::Enum axis : {PxD6Axis::eTWIST, PxD6Axis::eSWING1, PxD6Axis::eSWING2})
        cone->setMotion(axis, PxD6Motion::eLIMITED);
    cone->setTwistLimit(twist);
    cone->setSwingLimit(PxJointLimitCone(joint.swing, joint.swing));
    return cone;
}

template <bool Swept>
// NOLINTBEGIN(performance-unnecessary-value-param): PhysX fixes this signature.
PxFilterFlags collide_all(PxFilterObjectAttributes /* a */, PxFilterData /* data_a */, PxFilterObjectAttributes /* b */,
                          PxFilterData /* data_b */, PxPairFlags &flags, const void * /* block */, PxU32 /* size */)
{
    flags = PxPairFlag::eCONTACT_DEFAULT;
    if (Swept)
        flags |= PxPairFlag::eDETECT_CCD_CONTACT;
    return PxFilterFlag::eDEFAULT;
}
// NOLINTEND(performance-unnecessary-value-param)

// The calling thread waits while workers step. With none, it does the work.
void create_scene(PhysxWorld &world, const EngineSetup &setup)
{
    world.dispatcher.reset(PxDefaultCpuDispatcherCreate(setup.threads > 1 ? setup.threads : 0));
    PxSceneDesc desc(world.physics->getTolerancesScale());
    desc.gravity = {0, GRAVITY, 0};
    desc.cpuDispatcher = world.dispatcher.get();
    desc.filterShader = setup.rules.bullets ? collide_all<true> : collide_all<false>;
    desc.solverType = setup.rules.stiff ? PxSolverType::eTGS : PxSolverType::ePGS;
    if (setup.rules.bullets)
        desc.flags |= PxSceneFlag::eENABLE_CCD;
    world.scene.reset(world.physics->createScene(desc));
}

void *create(const Scene *scene, const EngineSetup *setup)
{
    auto world = std::make_unique<PhysxWorld>();
    create_scene(*world, *setup);
    std::vector<Pieces> shapes;
    shapes.reserve(scene->shape_count);
    for (uint32_t i = 0; i < scene->shape_count; i++)
        shapes.push_back(create_pieces(*world->physics, scene->shapes[i], shapes));
    for (const SceneBody *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        world->bodies.push_back(create_body(*world, *body, shapes[body->shape], setup->rules));
    for (const SceneJoint *joint = scene->joints; joint < scene->joints + scene->joint_count; joint++)
        world->joints.emplace_back(
            create_joint(*world->physics, *joint, world->bodies[joint->body_a], world->bodies[joint->body_b]));
    return world.release();
}

void destroy(void *context)
{
    delete static_cast<PhysxWorld *>(context);
}

bool step(void *context)
{
    PxScene &scene = *static_cast<PhysxWorld *>(context)->scene;
    return scene.simulate(STEP_SECONDS) && scene.fetchResults(true);
}

void read_poses(void *context, cairn_pose *poses)
{
    for (const PxRigidActor *body : static_cast<PhysxWorld *>(context)->bodies) {
        const PxTransform t = body->getGlobalPose();
        *poses++ = {{t.p.x, t.p.y, t.p.z}, {t.q.x, t.q.y, t.q.z, t.q.w}};
    }
}

void cast_rays(void *context, const Ray *rays, uint32_t count, float *fractions)
{
    const PxScene &scene = *static_cast<PhysxWorld *>(context)->scene;
    for (uint32_t i = 0; i < count; i++) {
        PxVec3 direction = to_vector(rays[i].translation);
        const float length = direction.normalize();
        PxRaycastBuffer hit;
        fractions[i] =
            scene.raycast(to_vector(rays[i].origin), direction, length, hit) ? hit.block.distance / length : 1;
    }
}

void count_overlaps(void *context, Probe probe, const cairn_pose *poses, uint32_t count, uint32_t *overlaps)
{
    const PxScene &scene = *static_cast<PhysxWorld *>(context)->scene;
    const PxGeometryHolder geometry = probe.kind == CAIRN_SHAPE_SPHERE
                                          ? PxGeometryHolder(PxSphereGeometry(probe.half_size))
                                          : PxGeometryHolder(PxBoxGeometry(PxVec3(probe.half_size)));
    std::vector<PxOverlapHit> hits(MAX_OVERLAPS);
    for (uint32_t i = 0; i < count; i++) {
        PxOverlapBuffer buffer(hits.data(), MAX_OVERLAPS);
        scene.overlap(geometry.any(), to_transform(poses[i]), buffer);
        overlaps[i] = 0;
        for (auto hit = hits.begin(); hit < hits.begin() + buffer.nbTouches; hit++) // one for each part
            overlaps[i] +=
                std::none_of(hits.begin(), hit, [&](const PxOverlapHit &other) { return other.actor == hit->actor; });
    }
}

} // namespace

const Engine physx_engine = {"physx", 256,        describe,  create,         destroy,
                             step,    read_poses, cast_rays, count_overlaps, false};
