#include "runtime/gameplay/character/distance.h"

#define LEVEL 1e-9 // a slope below this is rounding

// Whether `point` lies over the face.
static bool face_covers(const Face *face, Precise point)
{
    for (int i = 0; i < 3; i++) {
        const Precise edge = precise_sub(face->corners[(i + 1) % 3], face->corners[i]);
        if (precise_dot(precise_cross(edge, precise_sub(point, face->corners[i])), face->normal) < 0)
            return false;
    }
    return true;
}

// From the nearest point of the edge to the core. `tail` and `*point` are measured from the core's centre.
static Precise edge_to_core(Precise tail, Precise edge, double half_height, Precise *point)
{
    const double level = edge.x * edge.x + edge.z * edge.z;
    double along = level > 0 ? clamp_double(-(tail.x * edge.x + tail.z * edge.z) / level, 0, 1) : edge.y > 0;
    const double height = tail.y + along * edge.y, end = clamp_double(height, -half_height, half_height);
    if (end != height)
        along = clamp_double((end * edge.y - precise_dot(tail, edge)) / (level + edge.y * edge.y), 0, 1);
    *point = precise_add(tail, precise_scale(edge, along));
    return (Precise){-point->x, clamp_double(point->y, -half_height, half_height) - point->y, -point->z};
}

static bool core_to_edges(Core core, const Face *face, Precise toward, double reach, Nearest *nearest)
{
    double least = INFINITY;
    Precise way = toward, place = toward;
    for (int i = 0; i < 3; i++) {
        Precise point;
        const Precise edge = precise_sub(face->corners[(i + 1) % 3], face->corners[i]);
        const Precise apart = edge_to_core(precise_sub(face->corners[i], core.center), edge, core.half_height, &point);
        if (precise_dot(apart, apart) < least)
            least = precise_dot(apart, apart), way = apart, place = point;
    }
    if (least > reach * reach)
        return false;
    const double distance = sqrt(least);
    *nearest = (Nearest){distance, precise_add(core.center, place),
                         distance > 1e-9 ? precise_scale(way, 1 / distance) : toward};
    return true;
}

bool core_to_face(Core core, const Face *face, double reach, Nearest *nearest)
{
    const double height = precise_dot(face->normal, precise_sub(core.center, face->corners[0]));
    const double spread = core.half_height * fabs(face->normal.y);
    if (fabs(height) - spread > reach || (height < 0 && face->sides == SIDES_FRONT))
        return false;
    const bool crosses = fabs(height) < spread;
    const double side = height >= 0 || (crosses && face->sides == SIDES_GROUND) ? 1 : -1;
    const Precise toward = precise_scale(face->normal, side);
    const double distance = side * height - spread;
    Precise end = core.center;
    end.y += crosses ? -height / face->normal.y : toward.y > LEVEL ? -core.half_height : core.half_height;
    if (!face_covers(face, end))
        return core_to_edges(core, face, toward, reach, nearest);
    *nearest = (Nearest){distance, precise_sub(end, precise_scale(toward, max_double(distance, 0))), toward};
    return true;
}

// The core in a box's own axes: the points center + t * axis.
typedef struct Line {
    Precise center, axis;
} Line;

static Precise block_point(Vec3 half, Precise p)
{
    return (Precise){clamp_double(p.x, -half.x, half.x), clamp_double(p.y, -half.y, half.y),
                     clamp_double(p.z, -half.z, half.z)};
}

// Half the rate at which the squared distance grows along the line.
static double recession(Line line, Vec3 half, double t)
{
    const Precise p = precise_add(line.center, precise_scale(line.axis, t));
    return precise_dot(precise_sub(p, block_point(half, p)), line.axis);
}

// The recession rises with t, and is linear between the places where the line crosses the planes of the box.
static double nearest_on_line(Line line, Vec3 half, double half_height)
{
    double low = -half_height, high = half_height;
    double at_low = recession(line, half, low), at_high = recession(line, half, high);
    if (at_high <= LEVEL)
        return high;
    if (at_low > LEVEL)
        return low;
    const double center[3] = {line.center.x, line.center.y, line.center.z};
    const double axis[3] = {line.axis.x, line.axis.y, line.axis.z};
    for (int i = 0; i < 6; i++) {
        const double plane = i < 3 ? vec_at(half, i) : -vec_at(half, i - 3);
        const double t = axis[i % 3] != 0 ? (plane - center[i % 3]) / axis[i % 3] : high;
        if (t <= low || t >= high)
            continue;
        const double at_t = recession(line, half, t);
        if (at_t <= LEVEL)
            low = t, at_low = at_t;
        else
            high = t, at_high = at_t;
    }
    return low + (high - low) * max_double(-at_low, 0) / (at_high - at_low);
}

Nearest core_to_block(Core core, const Block *block)
{
    const Mat3 *axes = &block->axes;
    const Line line = {precise_apply_transposed(axes, precise_sub(core.center, block->center)),
                       {axes->x.y, axes->y.y, axes->z.y}};
    const double t = nearest_on_line(line, block->half, core.half_height);
    const Precise p = precise_add(line.center, precise_scale(line.axis, t));
    const Precise apart = precise_apply(axes, precise_sub(p, block_point(block->half, p)));
    core.center.y += t;
    return (Nearest){precise_length(apart), precise_sub(core.center, apart), precise_normalize(apart)};
}
