// The time of impact of two geometries: each piece of the smaller is swept against the pieces of the larger that lie
// along its path.
#include "physics/collision/cast/advance.h"
#include "physics/collision/cast/pieces.h"

typedef struct Race {
    const Sweep *large, *small;
    const Piece *runner; // of `small`
    Probe path;          // of the runner, as `large` sees it at time 0
    float depth, time;
    bool any_will_do;    // the first impact that is found ends the race, with a negative time
    const Sweep *sensor; // either of the two, if it is its sensor pieces that count; else null
    bool whole;          // all its pieces are sensors
    uint32_t part;       // of the sensor, that is met at `time`
} Race;

static bool counts(const Race *race, const Sweep *sweep, const Piece *piece)
{
    return sweep == race->sensor ? race->whole || piece->sensor : !piece->sensor;
}

// m: the farthest that turning carries a point which is `radius` from the centre.
static float swing(const Sweep *sweep, float radius)
{
    return vec_is_zero(sweep->turn) ? 0 : min_float(1.01f * vec_length(sweep->turn), 2) * radius;
}

// The same for the points within `radius` of `point`, which is less where that lies near the axis of the turn.
static float swing_near(const Sweep *sweep, Vec3 point, float radius)
{
    return 1.01f * vec_length(vec_cross(sweep->turn, vec_sub(point, sweep->center))) + swing(sweep, radius);
}

static float swing_of_piece(const Convex *piece, const Sweep *sweep)
{
    const Vec3 center = convex_center(piece);
    const float radius = piece->geometry->outer_radius - piece->rounding;
    return min_float(swing(sweep, vec_length(vec_sub(center, sweep->center)) + radius),
                     swing_near(sweep, center, radius));
}

// Holds everything in `box`, which goes with `mover`, wherever it comes to be as seen from `other`.
static Probe path_of_box(Bounds box, const Sweep *mover, const Sweep *other)
{
    const Vec3 move = vec_sub(mover->move, other->move);
    if (!vec_is_zero(mover->turn)) {
        const float radius = vec_length(vec_add(vec_abs(vec_sub(bounds_center(box), mover->center)), bounds_half(box)));
        const Geometry *whole = mover->start.geometry;
        const Vec3 mass_center = transform_point(mover->start.pose, whole->unit_mass.center);
        const float reach = min_float(radius, whole->outer_radius + vec_length(vec_sub(mass_center, mover->center)));
        const Bounds ball = bounds_around(mover->center, vec_splat(reach));
        box = bounds_intersection(
            bounds_grow(box, min_float(swing(mover, reach),
                                       swing_near(mover, bounds_center(box), vec_length(bounds_half(box))))),
            ball);
    }
    if (!vec_is_zero(other->turn)) {
        const float distance = vec_length(vec_sub(bounds_center(box), other->center));
        box = bounds_grow(box, swing(other, distance + vec_length(bounds_half(box)) + vec_length(move)));
    }
    // A probe with no direction would spread instead.
    return (Probe){bounds_center(box), bounds_half(box), vec_is_zero(move) ? (Vec3){1e-20f, 0, 0} : move};
}

// A triangle of the plane that is wide enough for everything on the path.
static Convex stand_in_for_plane(const Convex *plane, const Probe *path)
{
    const Vec3 normal = plane->axes.y;
    const Vec3 foot = vec_add_scaled(path->origin, normal, -vec_dot(vec_sub(path->origin, plane->position), normal));
    const float radius = vec_length(path->half) + vec_length(path->direction);
    const Vec3 x = vec_scale(plane->axes.x, 2 * radius), z = vec_scale(plane->axes.z, 2 * radius);
    const Vec3 base = vec_sub(foot, z);
    return (Convex){.kind = CONVEX_TRIANGLE,
                    .corners = {vec_add(foot, z), vec_add_scaled(base, x, 1.5f), vec_add_scaled(base, x, -1.5f)},
                    .normal = normal};
}

static bool may_collide(const Race *race, const Piece *obstacle)
{
    const bool any_parts = obstacle->feature.part != NONE || race->runner->feature.part != NONE;
    if (!counts(race, race->large, obstacle) || (any_parts && !filters_collide(obstacle->filter, race->runner->filter)))
        return false;
    if (race->sensor) // which senses from either side
        return true;
    return !(obstacle->one_sided && piece_faces_away(obstacle, convex_center(&race->runner->convex))) &&
           !(race->runner->one_sided && piece_faces_away(race->runner, convex_center(&obstacle->convex)));
}

static void meet_obstacle(void *context, const Piece *obstacle)
{
    Race *race = context;
    Piece flat;
    if (obstacle->convex.kind == CONVEX_PLANE) {
        flat = *obstacle;
        flat.convex = stand_in_for_plane(&obstacle->convex, &race->path);
        flat.one_sided = true;
        obstacle = &flat;
    }
    if (!may_collide(race, obstacle) || race->time <= 0)
        return;
    const float time = convex_impact((Mover){&obstacle->convex, race->large},
                                     (Mover){&race->runner->convex, race->small}, race->depth, race->time);
    if (time < race->time)
        race->part = (race->sensor == race->large ? obstacle : race->runner)->feature.part;
    race->time = race->any_will_do && time < race->time ? -1 : time;
}

static void run_piece(void *context, const Piece *runner)
{
    Race *race = context;
    if (!counts(race, race->small, runner) || runner->convex.kind == CONVEX_PLANE)
        return;
    race->runner = runner;
    race->path = path_of_box(convex_bounds(&runner->convex), race->small, race->large);
    const bool has_core = runner->convex.geometry && vec_is_zero(race->large->turn);
    const Traveller traveller = {race->path, has_core ? &runner->convex : NULL,
                                 has_core ? swing_of_piece(&runner->convex, race->small) : 0, race->small, race->depth};
    pieces_visit(&race->large->start, &traveller, &race->time, meet_obstacle, race);
}

// A plane or a height field counts as larger than anything else.
static bool is_larger(const Geometry *a, const Geometry *b)
{
    return a->only_static != b->only_static ? a->only_static : a->outer_radius >= b->outer_radius;
}

ALWAYS_INLINE float run_race(Race *race, const Sweep *a, const Sweep *b)
{
    const bool in_order = is_larger(a->start.geometry, b->start.geometry);
    race->large = in_order ? a : b;
    race->small = in_order ? b : a;
    const Collider *large = &race->large->start, *small = &race->small->start;
    if (!geometry_is_convex(small->geometry)) {
        const Probe path = path_of_box(collider_bounds(large), race->large, race->small);
        pieces_visit(small, &(Traveller){.probe = path}, &race->time, run_piece, race);
        return race->time;
    }
    const Piece runner = {convex_of(small->geometry, small->pose), {NONE, NONE}, small->filter, false, false};
    if (!geometry_is_convex(large->geometry)) {
        run_piece(race, &runner);
        return race->time;
    }
    const Convex obstacle = convex_of(large->geometry, large->pose);
    return convex_impact((Mover){&obstacle, race->large}, (Mover){&runner.convex, race->small}, race->depth,
                         race->time);
}

float time_of_impact(const Sweep *a, const Sweep *b, float depth, float limit)
{
    return run_race(&(Race){.depth = depth, .time = limit}, a, b);
}

bool has_impact(const Sweep *a, const Sweep *b, float depth)
{
    return run_race(&(Race){.depth = depth, .time = 1, .any_will_do = true}, a, b) < 1;
}

float time_of_sensing(const Sweep *sensor, bool whole, const Sweep *visitor, float depth, uint32_t *part)
{
    Race race = {.depth = depth, .time = 1, .sensor = sensor, .whole = whole, .part = NONE};
    const float time = run_race(&race, sensor, visitor);
    *part = race.part;
    return time;
}
