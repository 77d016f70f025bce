// Chipmunk2D with either of its broadphases, its own 10 iterations, and Pebble's slop, as its own is meant for pixels.
#include <chipmunk/chipmunk.h>
#include <cmath>

#include "bench/pebble/bench.h"

namespace
{

class Chipmunk : public Engine
{
    cpSpace *space = cpSpaceNew();
    std::vector<cpBody *> bodies;
    std::vector<cpShape *> shapes;
    std::vector<cpConstraint *> joints;

    void add(const Body &def, const Shape &shape)
    {
        std::vector<cpVect> points;
        for (const Point point : shape.points)
            points.push_back(cpv(point.x, point.y));
        const int count = int(points.size());
        const cpFloat moment = count ? cpMomentForPoly(def.mass, count, points.data(), cpvzero, 0)
                                     : cpMomentForCircle(def.mass, 0, shape.radius, cpvzero);
        cpBody *body = cpSpaceAddBody(space, def.mass > 0 ? cpBodyNew(def.mass, moment) : cpBodyNewStatic());
        cpBodySetPosition(body, cpv(def.pose.x, def.pose.y));
        cpBodySetAngle(body, def.pose.angle);
        shapes.push_back(cpSpaceAddShape(space, count ? cpPolyShapeNewRaw(body, count, points.data(), 0)
                                                      : cpCircleShapeNew(body, shape.radius, cpvzero)));
        cpShapeSetFriction(shapes.back(), std::sqrt(FRICTION)); // It multiplies the two.
        bodies.push_back(body);
    }

public:
    Chipmunk(const Scene &scene, bool hashed)
    {
        cpSpaceSetGravity(space, cpv(0, -GRAVITY));
        cpSpaceSetCollisionSlop(space, 0.002);
        if (hashed)
            cpSpaceUseSpatialHash(space, 3 * scene.shapes[0].radius, 10 * int(scene.bodies.size()));
        for (const Body &body : scene.bodies)
            add(body, scene.shapes[body.shape]);
        for (const Rod &rod : scene.rods)
            joints.push_back(
                cpSpaceAddConstraint(space, cpPinJointNew(bodies[rod.a], bodies[rod.b], cpvzero, cpvzero)));
    }

    ~Chipmunk() override
    {
        cpSpaceFree(space);
        for (cpConstraint *joint : joints)
            cpConstraintFree(joint);
        for (cpShape *shape : shapes)
            cpShapeFree(shape);
        for (cpBody *body : bodies)
            cpBodyFree(body);
    }

    void step() override
    {
        cpSpaceStep(space, STEP);
    }

    Pose pose(int body) const override
    {
        const cpVect at = cpBodyGetPosition(bodies[body]);
        return {float(at.x), float(at.y), float(cpBodyGetAngle(bodies[body]))};
    }
};

} // namespace

std::unique_ptr<Engine> make_chipmunk_tree(const Scene &scene)
{
    return std::make_unique<Chipmunk>(scene, false);
}

std::unique_ptr<Engine> make_chipmunk_hash(const Scene &scene)
{
    return std::make_unique<Chipmunk>(scene, true);
}
