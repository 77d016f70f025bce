#include "runtime/gameplay/character/walk.h"

#include "runtime/gameplay/character/slide.h"

#define MAX_RISES 32
#define MAX_REPEATS 3
#define MAX_SHORTENINGS 3 // of the strides of one move, to a quarter each

typedef struct Stride {
    Walker *walker;
    const Footing *start;
    Vec3 wish, shift;     // level
    Vec3 through, normal; // the plane that it expects to move in
    Planes walls;         // in terms of the shift
    Vec3 goal;            // that it tried last
    uint32_t repeats;
    Footing end;
} Stride;

typedef enum Outcome { OUTCOME_CLEAR, OUTCOME_BLOCKED, OUTCOME_FAILED } Outcome;

static float height_in_plane(const Stride *stride, Vec3 at)
{
    ASSERT(stride->normal.y > 0);
    return stride->through.y - vec_dot(level_part(vec_sub(at, stride->through)), stride->normal) / stride->normal.y;
}

static void expect_ground(Stride *stride, Vec3 through, Vec3 normal)
{
    stride->through = through;
    stride->normal = normal;
}

// Bars the line where the plane of a touch, which was found with the capsule at `at`, cuts that of the ground.
static Outcome add_wall(Stride *stride, const Touch *touch, Vec3 at)
{
    const Vec3 ground = stride->normal;
    const Vec3 across = level_part(vec_add_scaled(touch->normal, ground, -touch->normal.y / ground.y));
    Vec3 start = stride->start->at;
    start.y = height_in_plane(stride, start);
    const float depth = with_slack(stride->walker, vec_dot(touch->normal, vec_sub(at, start)) - touch->gap);
    const float length = vec_length(across);
    const bool solved = length > 1e-4f &&
                        planes_add(&stride->walls, (Plane){vec_scale(across, 1 / length), depth / length}, touch) &&
                        planes_nearest(stride->walls.planes, stride->walls.count, stride->wish, &stride->shift);
    return solved ? OUTCOME_BLOCKED : OUTCOME_FAILED;
}

// Whether a steep overlap at `at` is a step. If it is the side of a hollow instead, the stride follows that.
static bool can_climb(Stride *stride, const Touch *riser, Vec3 at)
{
    Walker *walker = stride->walker;
    const Footing *start = stride->start;
    if (is_known_step(walker, riser))
        return true;
    if (riser->normal.y < UPRIGHT && riser->point.y > start->touch.point.y + longest_drop(walker) + 2 * walker->half.x)
        return false;
    Slide against;
    Footing floor;
    if (!slide_stride(walker, start->at, vec_sub(at, start->at), &against) || !find_floor(walker, against.end, &floor))
        return false;
    if (find_step(walker, against.end, riser, &floor, start->touch.point.y))
        return true;
    if (floor.in_hollow && !start->in_hollow)
        expect_ground(stride, floor.at, floor.normal);
    return false;
}

// Raises the capsule of a survey until it overlaps no ground and no step.
static Outcome mount(Stride *stride, Survey *place)
{
    Walker *walker = stride->walker;
    for (int i = 0; i < MAX_RISES; i++) {
        const Touch touch = place->beside;
        if (!is_new_overlap(walker, &stride->walls, &touch))
            return OUTCOME_CLEAR;
        if (!is_standable(walker, touch.normal) && !can_climb(stride, &touch, place->at))
            return add_wall(stride, &touch, place->at);
        const float rise = touch.normal.y < UPRIGHT ? walker->stride : -touch.gap / touch.normal.y;
        *place = survey(walker, raised(place->at, min_float(rise, walker->stride)), place->margin, place->leaving);
    }
    return OUTCOME_FAILED;
}

// A steep landing is a wall if the capsule heads into it or only grazes it. Otherwise the ground ends here.
static bool is_wall(Stride *stride, const Survey *rest)
{
    Walker *walker = stride->walker;
    const bool heads_in = vec_dot(stride->shift, rest->landing.normal) < 0;
    if (heads_in && rest->at.y > height_in_plane(stride, rest->at) - walker->noise)
        return true;
    Footing floor;
    if (!find_floor(walker, rest->at, &floor) ||
        (!heads_in && vec_length(level_part(vec_sub(floor.at, rest->at))) > vec_length(stride->shift) + walker->skin))
        return false;
    expect_ground(stride, floor.at, floor.normal);
    return true;
}

// Sets the capsule of a survey down, or leaves it where it is if the ground has ended.
static Outcome settle(Stride *stride, const Survey *place)
{
    Walker *walker = stride->walker;
    const float held = stride->start->touch.point.y;
    const float mounted =
        max_float(place->at.y - min_float(height_in_plane(stride, place->at), stride->start->at.y), 0);
    const float drop = max_float(walker->character->snap_distance, 2 * walker->skin) + walker->slack;
    Survey rest = *place;
    Footing *end = &stride->end;
    end->kind = CAIRN_FOOTING_AIR;
    if (lower_onto_landing(walker, &rest, mounted + drop))
        *end = footing_of(walker, &rest, held);
    if (end->kind == CAIRN_FOOTING_STEEP && is_wall(stride, &rest))
        return add_wall(stride, &rest.landing, rest.at);
    // The round foot sinks before it leaves an edge, which must not bring lower ground within reach.
    const bool far_below = place->at.y - rest.at.y > mounted + walker->stride && end->kind == CAIRN_FOOTING_GROUND &&
                           held - end->touch.point.y > longest_drop(walker);
    if (end->kind != CAIRN_FOOTING_GROUND || far_below) {
        rest = *place;
        *end = (Footing){.kind = CAIRN_FOOTING_AIR, .at = place->at, .touch = NO_TOUCH};
    }
    // The floor keeps the capsule until a riser is deeper than the slack.
    const bool grazes = (rest.nearest.normal.y > -UPRIGHT || vec_is_zero(stride->wish)) &&
                        rest.nearest.gap >= -walker->slack - 2 * walker->noise;
    if (grazes || !is_new_overlap(walker, &stride->walls, &rest.nearest))
        return OUTCOME_CLEAR;
    if (end->kind == CAIRN_FOOTING_GROUND)
        expect_ground(stride, rest.at, end->on_step ? rest.landing.normal : end->normal);
    return add_wall(stride, &rest.nearest, rest.at);
}

static Outcome try_shift(Stride *stride)
{
    Walker *walker = stride->walker;
    const Vec3 from = stride->start->at;
    if (vec_length(stride->shift) > vec_length(stride->wish) + walker->skin)
        return OUTCOME_FAILED;
    Vec3 goal = vec_add(from, stride->shift);
    goal.y = clamp_float(height_in_plane(stride, goal), from.y - 2 * walker->stride, from.y + walker->stride);
    // A wall within the slack leaves the goal as it was. More such than a corner has means that it is getting nowhere.
    const bool repeats = stride->walls.count && vec_length(vec_sub(goal, stride->goal)) < 0.1f * walker->noise;
    stride->repeats = repeats ? stride->repeats + 1 : 0;
    if (stride->repeats > MAX_REPEATS)
        return OUTCOME_FAILED;
    stride->goal = goal;
    Survey place = survey(walker, goal, 2 * walker->skin, leaving_from(walker, from));
    // Where it has come to rest already, it has nothing to mount.
    const bool stays = vec_is_zero(stride->wish) && !stride->walls.count;
    const Outcome outcome = stays ? OUTCOME_CLEAR : mount(stride, &place);
    return outcome == OUTCOME_CLEAR ? settle(stride, &place) : outcome;
}

// Never goes against the wish, so a steady input cannot move a character to and fro.
static bool take_stride(Stride *stride, Walker *walker, const Footing *start, Vec3 wish)
{
    stride->walker = walker;
    stride->start = start;
    stride->wish = stride->shift = wish;
    stride->walls.count = 0;
    // What was a wall farther on says nothing of the place where it stays.
    if (vec_is_zero(wish))
        walker->wall_count = 0;
    expect_ground(stride, start->at, start->normal);
    Outcome outcome = OUTCOME_BLOCKED;
    while (outcome == OUTCOME_BLOCKED)
        outcome = try_shift(stride);
    return outcome == OUTCOME_CLEAR && vec_dot(stride->shift, wish) >= -1e-6f * vec_length(wish);
}

static void report_stride(Stride *stride)
{
    planes_keep_tight(&stride->walls, stride->shift, stride->walker->slack);
    for (uint32_t i = 0; i < stride->walls.count; i++)
        walker_report(stride->walker, &stride->walls.touches[i]);
    if (stride->end.kind == CAIRN_FOOTING_GROUND)
        walker_report(stride->walker, &stride->end.touch);
}

Walk walk_on_ground(Walker *walker, const Footing *start, Vec3 velocity, float dt)
{
    Walk walk = {*start, velocity, dt};
    float longest = walker->stride;
    for (int i = 0, shortenings = 0; i < MAX_STRIDES && walk.time_left > 0; i++) {
        const float speed = vec_length(velocity), reach = longest * walk.footing.normal.y;
        const float time = speed * walk.time_left > reach ? reach / speed : walk.time_left;
        Stride stride;
        if (!take_stride(&stride, walker, &walk.footing, vec_scale(velocity, time))) {
            // The shorter a stride, the truer its planes. One of no length still finds the footing, if there is any.
            if (speed == 0)
                return (Walk){walk.footing, velocity, walk.time_left};
            longest = 0.25f * speed * time;
            if (++shortenings > MAX_SHORTENINGS || longest < walker->noise)
                velocity = vec_splat(0);
            continue;
        }
        report_stride(&stride);
        // Walls that stop it must leave it exactly where it is.
        if (vec_length(stride.shift) < min_float(walker->noise, 0.01f * speed * time)) {
            velocity = vec_splat(0);
            continue;
        }
        walk.footing = stride.end;
        walk.velocity = stride.walls.count && speed > 0 ? vec_scale(stride.shift, 1 / time) : velocity;
        walker->at = stride.end.at;
        walk.time_left -= time;
        if (stride.end.kind != CAIRN_FOOTING_GROUND)
            return walk;
    }
    walk.time_left = 0;
    return walk;
}
