// Bullet's side of the comparison. Its usual build has no threads. This side has no compounds, cylinders, height
// fields or sleep.
#include "bench/compare/engine.h"

#include <btBulletDynamicsCommon.h>

#include <cstdio>
#include <memory>
#include <vector>

namespace
{

template <class T> using Owned = std::vector<std::unique_ptr<T>>;

// The world comes last, so that it is destroyed before what it refers to.
struct BulletWorld {
    Owned<btTriangleMesh> meshes;
    Owned<btCollisionShape> shapes;
    Owned<btRigidBody> bodies;
    Owned<btTypedConstraint> joints;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

btVector3 to_vector(cairn_vec3 v)
{
    return {v.x, v.y, v.z};
}

btVector3 to_point(cairn_position p)
{
    return {btScalar(p.x), btScalar(p.y), btScalar(p.z)};
}

void describe(char *text, size_t size)
{
    snprintf(text, size, "Bullet %d.%02d, %d iterations", BT_BULLET_VERSION / 100, BT_BULLET_VERSION % 100,
             btContactSolverInfo().m_numIterations);
}

btCollisionShape *create_shape(BulletWorld &self, const SceneShape &shape)
{
    if (shape.kind == CAIRN_SHAPE_SPHERE)
        return new btSphereShape(shape.top_radius);
    if (shape.kind == CAIRN_SHAPE_CAPSULE)
        return new btCapsuleShape(shape.top_radius, 2 * shape.half_height);
    if (shape.kind == CAIRN_SHAPE_BOX)
        return new btBoxShape(to_vector(shape.half_extents));
    if (shape.kind == CAIRN_SHAPE_HULL)
        return new btConvexHullShape(&shape.vertices->x, int(shape.vertex_count), sizeof *shape.vertices);
    btTriangleMesh *mesh = self.meshes.emplace_back(new btTriangleMesh).get();
    for (const uint32_t *corner = shape.indices; corner < shape.indices + 3 * shape.triangle_count; corner += 3)
        mesh->addTriangle(to_vector(shape.vertices[corner[0]]), to_vector(shape.vertices[corner[1]]),
                          to_vector(shape.vertices[corner[2]]));
    return new btBvhTriangleMeshShape(mesh, true);
}

btRigidBody *create_body(const SceneBody &source, btCollisionShape *shape)
{
    btRigidBody::btRigidBodyConstructionInfo info(source.mass, nullptr, shape);
    if (source.mass > 0)
        shape->calculateLocalInertia(source.mass, info.m_localInertia);
    const cairn_quat q = source.pose.rotation;
    info.m_startWorldTransform = btTransform(btQuaternion(q.x, q.y, q.z, q.w), to_point(source.pose.position));
    info.m_friction = btSqrt(source.friction); // Bullet multiplies the two surfaces' values
    auto *body = new btRigidBody(info);
    body->setLinearVelocity(to_vector(source.velocity));
    body->setAngularVelocity(to_vector(source.angular_velocity));
    if (source.mass > 0)
        body->setActivationState(DISABLE_DEACTIVATION);
    return body;
}

// Bullet's hinge turns about Z, and its cone lies along X.
btTypedConstraint *create_joint(const SceneJoint &joint, btRigidBody &a, btRigidBody &b)
{
    const btVector3 own_axis = joint.kind == SCENE_JOINT_HINGE ? btVector3(0, 0, 1) : btVector3(1, 0, 0);
    const btTransform frame(shortestArcQuat(own_axis, to_vector(joint.axis).normalized()), to_point(joint.pivot));
    const btTransform in_a = a.getWorldTransform().inverseTimes(frame);
    const btTransform in_b = b.getWorldTransform().inverseTimes(frame);
    if (joint.kind == SCENE_JOINT_WELD)
        return new btFixedConstraint(a, b, in_a, in_b);
    if (joint.kind == SCENE_JOINT_BALL)
        return new btPoint2PointConstraint(a, b, in_a.getOrigin(), in_b.getOrigin());
    if (joint.kind == SCENE_JOINT_HINGE) {
        auto *hinge = new btHingeConstraint(a, b, in_a, in_b, true);
        hinge->setLimit(joint.min_angle, joint.max_angle);
        return hinge;
    }
    auto *cone = new btConeTwistConstraint(a, b, in_a, in_b);
    cone->setLimit(joint.swing, joint.swing, joint.max_angle);
    return cone;
}

void *create(const Scene *scene, const EngineSetup * /* setup */)
{
    auto *self = new BulletWorld;
    self->world.setGravity({0, GRAVITY, 0});
    for (uint32_t i = 0; i < scene->shape_count; i++)
        self->shapes.emplace_back(create_shape(*self, scene->shapes[i]));
    for (const SceneBody *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        self->world.addRigidBody(self->bodies.emplace_back(create_body(*body, self->shapes[body->shape].get())).get());
    for (const SceneJoint *joint = scene->joints; joint < scene->joints + scene->joint_count; joint++) {
        self->joints.emplace_back(create_joint(*joint, *self->bodies[joint->body_a], *self->bodies[joint->body_b]));
        self->world.addConstraint(self->joints.back().get(), true);
    }
    return self;
}

// Bullet searches every pair for each body that it removes, so the pairs go first.
void destroy(void *context)
{
    auto *self = static_cast<BulletWorld *>(context);
    btOverlappingPairCache *pairs = self->broadphase.getOverlappingPairCache();
    while (pairs->getNumOverlappingPairs() > 0) {
        const btBroadphasePair &last = pairs->getOverlappingPairArray()[pairs->getNumOverlappingPairs() - 1];
        pairs->removeOverlappingPair(last.m_pProxy0, last.m_pProxy1, &self->dispatcher);
    }
    for (const auto &joint : self->joints) {
        joint->getRigidBodyA().removeConstraintRef(joint.get());
        joint->getRigidBodyB().removeConstraintRef(joint.get());
    }
    delete self;
}

bool step(void *context)
{
    static_cast<BulletWorld *>(context)->world.stepSimulation(STEP_SECONDS, 0);
    return true;
}

void read_poses(void *context, cairn_pose *poses)
{
    for (const auto &body : static_cast<BulletWorld *>(context)->bodies) {
        const btVector3 p = body->getWorldTransform().getOrigin();
        const btQuaternion q = body->getWorldTransform().getRotation();
        *poses++ = {{p.x(), p.y(), p.z()}, {q.x(), q.y(), q.z(), q.w()}};
    }
}

void cast_rays(void *context, const Ray *rays, uint32_t count, float *fractions)
{
    for (uint32_t i = 0; i < count; i++) {
        const btVector3 from = to_vector(rays[i].origin), to = from + to_vector(rays[i].translation);
        btCollisionWorld::ClosestRayResultCallback closest(from, to);
        static_cast<BulletWorld *>(context)->world.rayTest(from, to, closest);
        fractions[i] = closest.m_closestHitFraction;
    }
}

} // namespace

const Engine bullet_engine = {"bullet", 1, describe, create, destroy, step, read_poses, cast_rays, nullptr, true};
