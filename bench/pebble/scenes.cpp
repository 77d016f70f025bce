// The four scenes. Each starts out of balance, so that a run covers falling, colliding and settling.
#include <cmath>

#include "bench/pebble/bench.h"

static Shape box(float x, float y)
{
    return {std::hypot(x, y), {{-x, -y}, {x, -y}, {x, y}, {-x, y}}};
}

static Shape regular(int sides, float radius)
{
    Shape shape{radius, {}};
    for (int i = 0; i < sides; i++) {
        const float angle = 6.2831853f * float(i) / float(sides);
        shape.points.push_back({radius * std::cos(angle), radius * std::sin(angle)});
    }
    return shape;
}

static void add_rod(Scene &scene, int a, int b)
{
    const Pose from = scene.bodies[a].pose, to = scene.bodies[b].pose;
    scene.rods.push_back({a, b, std::hypot(to.x - from.x, to.y - from.y)});
}

// Bodies of the given shapes in turn, about 0.5 m across, dropped in staggered rows into a bin.
static Scene pile(const char *name, const std::vector<Shape> &shapes, int count, int columns)
{
    const float half = 0.35f * float(columns) + 0.2f;
    Scene scene{name, shapes, {}, {}};
    const int kinds = int(shapes.size());
    scene.shapes.push_back(box(half + 1, 0.5f));
    scene.shapes.push_back(box(0.5f, 10));
    scene.bodies = {
        {kinds, 0, {0, -0.5f, 0}}, {kinds + 1, 0, {-half - 0.5f, 10, 0}}, {kinds + 1, 0, {half + 0.5f, 10, 0}}};
    for (int i = 0; i < count; i++) {
        const int row = i / columns;
        const float x = 0.45f - half + 0.7f * float(i % columns) + 0.2f * float(row % 2) + 0.02f * std::sin(float(i));
        scene.bodies.push_back({i % kinds, 1, {x, 0.5f + 0.65f * float(row), float(i)}});
    }
    return scene;
}

// Falls from level.
static Scene chain()
{
    Scene scene{"16-link chain", {{0.1f, {}}}, {}, {}};
    for (int i = 0; i <= 16; i++) {
        scene.bodies.push_back({0, i ? 1.0f : 0.0f, {0.25f * float(i), 0, 0}});
        if (i)
            add_rod(scene, i - 1, i);
    }
    return scene;
}

// A braced lattice of 8 by 4 polygons, which swings on two rods down onto the floor.
static Scene lattice()
{
    Scene scene{
        "32 polygons, 96 rods", {regular(3, 0.3f), regular(4, 0.3f), regular(5, 0.3f), regular(6, 0.3f)}, {}, {}};
    for (int i = 0; i < 32; i++) {
        const int row = i / 8, column = i % 8;
        scene.bodies.push_back({(i + row) % 4, 1, {0.62f * float(column), 5 - 0.62f * float(row), float(i)}});
        if (column)
            add_rod(scene, i - 1, i);
        if (row)
            add_rod(scene, i - 8, i);
        if (row && column)
            add_rod(scene, i - 9, i);
        if (row && column < 7)
            add_rod(scene, i - 7, i);
    }
    scene.shapes.push_back(box(12, 0.5f));
    scene.bodies.push_back({0, 0, {-3.5f, 6.5f, 0}});
    scene.bodies.push_back({0, 0, {0.84f, 6.5f, 0}});
    scene.bodies.push_back({4, 0, {0, 0.3f, 0}});
    add_rod(scene, 32, 0);
    add_rod(scene, 33, 7);
    return scene;
}

std::vector<Scene> make_scenes()
{
    const Shape ball{0.25f, {}};
    return {pile("128 balls", {ball}, 128, 12), chain(), lattice(),
            pile("500 balls and boxes", {ball, box(0.22f, 0.22f)}, 500, 25)};
}
