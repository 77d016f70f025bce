// Box2D 2.4 with its usual 8 and 3 iterations, and without sleep or its costly continuous collision.
#include <box2d/box2d.h>

#include "bench/pebble/bench.h"

namespace
{

class Box2D : public Engine
{
    b2World world{b2Vec2(0, -GRAVITY)};
    std::vector<b2Body *> bodies;

    void add(const Body &body, const Shape &shape)
    {
        b2BodyDef def;
        def.type = body.mass > 0 ? b2_dynamicBody : b2_staticBody;
        def.position.Set(body.pose.x, body.pose.y);
        def.angle = body.pose.angle;
        b2CircleShape circle;
        b2PolygonShape polygon;
        std::vector<b2Vec2> points;
        for (const Point point : shape.points)
            points.emplace_back(point.x, point.y);
        circle.m_radius = shape.radius;
        b2FixtureDef fixture;
        fixture.shape = &circle;
        if (!points.empty()) {
            polygon.Set(points.data(), int(points.size()));
            fixture.shape = &polygon;
        }
        b2MassData area;
        fixture.shape->ComputeMass(&area, 1);
        fixture.density = body.mass / area.mass;
        fixture.friction = FRICTION;
        bodies.push_back(world.CreateBody(&def));
        bodies.back()->CreateFixture(&fixture);
    }

public:
    explicit Box2D(const Scene &scene)
    {
        world.SetAllowSleeping(false);
        world.SetContinuousPhysics(false);
        for (const Body &body : scene.bodies)
            add(body, scene.shapes[body.shape]);
        for (const Rod &rod : scene.rods) {
            b2DistanceJointDef def;
            def.Initialize(bodies[rod.a], bodies[rod.b], bodies[rod.a]->GetPosition(), bodies[rod.b]->GetPosition());
            def.collideConnected = true;
            world.CreateJoint(&def);
        }
    }

    void step() override
    {
        world.Step(STEP, 8, 3);
    }

    Pose pose(int body) const override
    {
        return {bodies[body]->GetPosition().x, bodies[body]->GetPosition().y, bodies[body]->GetAngle()};
    }
};

} // namespace

std::unique_ptr<Engine> make_box2d(const Scene &scene)
{
    return std::make_unique<Box2D>(scene);
}
