// Scenes as plain data, and what each engine must offer to run them.
#pragma once

#include <memory>
#include <vector>

constexpr float GRAVITY = 9.81f, FRICTION = 0.5f, STEP = 1 / 60.0f;

struct Point {
    float x, y;
};

struct Pose {
    float x, y, angle;
};

struct Shape {
    float radius;              // of the circle, or to the farthest point
    std::vector<Point> points; // none for a circle
};

struct Body {
    int shape;
    float mass; // 0 if fixed
    Pose pose;
};

// Between two centres.
struct Rod {
    int a, b;
    float length;
};

struct Scene {
    const char *name;
    std::vector<Shape> shapes;
    std::vector<Body> bodies;
    std::vector<Rod> rods;
};

struct Engine {
    virtual ~Engine() = default;
    virtual void step() = 0;
    virtual Pose pose(int body) const = 0;
};

std::vector<Scene> make_scenes();

// The deepest overlap of any two bodies, in metres.
float deepest_overlap(const Scene &scene, const std::vector<Pose> &poses);
// The sum of the rods' errors over the sum of their lengths.
float stretch(const Scene &scene, const std::vector<Pose> &poses);

std::unique_ptr<Engine> make_pebble(const Scene &scene);
std::unique_ptr<Engine> make_chipmunk_tree(const Scene &scene);
std::unique_ptr<Engine> make_chipmunk_hash(const Scene &scene);
std::unique_ptr<Engine> make_box2d(const Scene &scene);
