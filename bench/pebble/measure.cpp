// Errors worked out from poses alone, the same way for every engine.
#include <algorithm>
#include <cmath>

#include "bench/pebble/bench.h"

static std::vector<Point> corners(const Shape &shape, Pose pose)
{
    std::vector<Point> placed;
    const float c = std::cos(pose.angle), s = std::sin(pose.angle);
    for (const Point point : shape.points)
        placed.push_back({pose.x + c * point.x - s * point.y, pose.y + s * point.x + c * point.y});
    if (placed.empty())
        placed.push_back({pose.x, pose.y});
    return placed;
}

// The widest gap from a to b, along a's edge normals and every line from a corner of a to one of b.
static float widest_gap(const std::vector<Point> &a, const std::vector<Point> &b)
{
    float widest = -1e9f;
    const auto try_axis = [&](float x, float y) {
        const float size = std::hypot(x, y);
        float top = -1e9f, bottom = 1e9f;
        for (const Point point : a)
            top = std::max(top, point.x * x + point.y * y);
        for (const Point point : b)
            bottom = std::min(bottom, point.x * x + point.y * y);
        if (size > 0)
            widest = std::max(widest, (bottom - top) / size);
    };
    for (size_t i = 0; i < a.size(); i++) {
        const Point next = a[(i + 1) % a.size()];
        try_axis(next.y - a[i].y, a[i].x - next.x);
        for (const Point point : b)
            try_axis(point.x - a[i].x, point.y - a[i].y);
    }
    return widest;
}

float deepest_overlap(const Scene &scene, const std::vector<Pose> &poses)
{
    float deepest = 0;
    for (size_t i = 0; i < poses.size(); i++)
        for (size_t j = 0; j < i; j++) {
            const Shape &a = scene.shapes[scene.bodies[i].shape], &b = scene.shapes[scene.bodies[j].shape];
            if (scene.bodies[i].mass + scene.bodies[j].mass == 0 ||
                std::abs(poses[i].x - poses[j].x) > a.radius + b.radius ||
                std::abs(poses[i].y - poses[j].y) > a.radius + b.radius)
                continue;
            const std::vector<Point> on_a = corners(a, poses[i]), on_b = corners(b, poses[j]);
            const float radii = (a.points.empty() ? a.radius : 0) + (b.points.empty() ? b.radius : 0);
            deepest = std::max(deepest, radii - std::max(widest_gap(on_a, on_b), widest_gap(on_b, on_a)));
        }
    return deepest;
}

float stretch(const Scene &scene, const std::vector<Pose> &poses)
{
    float error = 0, length = 0;
    for (const Rod &rod : scene.rods) {
        error += std::abs(std::hypot(poses[rod.a].x - poses[rod.b].x, poses[rod.a].y - poses[rod.b].y) - rod.length);
        length += rod.length;
    }
    return length > 0 ? error / length : 0;
}
