// Sweeps and slides of a character's capsule.
#include "runtime/gameplay/walker.h"

#define MAX_HITS 16
#define RECOVERY_ROUNDS 4
#define HEADS_IN 1e-3f // the cosine from which a move counts as going into a surface, and not along it

bool walker_sweep(const Walker *walker, Position from, Vec3 direction, float distance, Touch *touch)
{
    cairn_query query = walker->query;
    query.position = position_to_api(from);
    query.direction = vec_to_api(direction);
    query.max_distance = distance + 4 * walker->skin;
    cairn_hit hits[MAX_HITS];
    uint32_t count = nearest_hits(walker->world, &query, hits, 1);
    // What it overlaps, it may leave, so there may be an obstacle behind that.
    if (count && -vec_dot(vec_from_api(hits[0].normal), direction) <= HEADS_IN) {
        query.mode = CAIRN_QUERY_ALL;
        query.flags |= CAIRN_QUERY_TRUNCATE;
        count = nearest_hits(walker->world, &query, hits, MAX_HITS);
    }
    for (uint32_t i = 0; i < count; i++) {
        const Vec3 normal = vec_from_api(hits[i].normal);
        const float cosine = -vec_dot(normal, direction);
        if (cosine > HEADS_IN) {
            *touch = (Touch){hits[i], normal, hits[i].distance - walker->skin / max_float(cosine, 0.25f)};
            return touch->travel < distance;
        }
    }
    return false;
}

static uint32_t find_near(const Walker *walker, Position at, float margin, cairn_hit hits[MAX_HITS])
{
    cairn_query query = walker->query;
    query.kind = CAIRN_QUERY_OVERLAP;
    query.mode = CAIRN_QUERY_ALL;
    query.flags |= CAIRN_QUERY_TRUNCATE;
    query.position = position_to_api(at);
    query.max_distance = margin;
    return nearest_hits(walker->world, &query, hits, MAX_HITS);
}

static float share_of_overlap(const Walker *walker, const cairn_hit *hit, float mass)
{
    const Rigid other = rigid_of(walker->world, hit->body);
    const bool underfoot = vec_dot(vec_from_api(hit->normal), walker->up) >= walker->standable;
    return other.inverse_mass > 0 && !underfoot ? other.mass / (other.mass + mass) : 1;
}

Position walker_recover(const Walker *walker, Position at, float mass)
{
    for (int round = 0; round < RECOVERY_ROUNDS; round++) {
        cairn_hit hits[MAX_HITS];
        const uint32_t count = find_near(walker, at, 0.1f * walker->skin, hits);
        if (!count)
            break;
        Vec3 shift = vec_splat(0);
        for (uint32_t i = 0; i < count; i++) {
            const Vec3 normal = vec_from_api(hits[i].normal);
            const float share = share_of_overlap(walker, &hits[i], mass);
            const float wanted = share < 1 && round > 0 ? 0 : share * (0.5f * walker->skin - hits[i].distance);
            if (wanted > 0)
                shift = vec_add_scaled(shift, normal, max_float(wanted - vec_dot(shift, normal), 0));
        }
        if (vec_is_zero(shift))
            break;
        at = position_add(at, shift);
    }
    return at;
}

static Vec3 without_inward(Vec3 v, Vec3 normal)
{
    return vec_dot(v, normal) < 0 ? vec_across(v, normal) : v;
}

// The planes that hem a slide in. The last is the newest.
typedef struct Hem {
    Vec3 normals[MAX_SLIDES];
    uint32_t count;
} Hem;

static bool enters_any(const Hem *hem, Vec3 v)
{
    for (uint32_t i = 0; i < hem->count; i++)
        if (vec_dot(v, hem->normals[i]) < -0.5f * HEADS_IN * vec_length(v))
            return true;
    return false;
}

// Along the newest plane, or else along its crease with an older one, or else nowhere.
static Vec3 hem_in(const Hem *hem, Vec3 v)
{
    const Vec3 newest = hem->normals[hem->count - 1];
    Vec3 way = without_inward(v, newest);
    for (uint32_t i = 0; i + 1 < hem->count && enters_any(hem, way); i++) {
        const Vec3 crease = vec_normalize_or(vec_cross(newest, hem->normals[i]), vec_splat(0));
        if (!vec_is_zero(crease))
            way = vec_scale(crease, vec_dot(v, crease));
    }
    return enters_any(hem, way) ? vec_splat(0) : way;
}

// Keeps the level part of `v`, and gives it the rise that takes it along the ground.
static Vec3 along_ground(const Walker *walker, Vec3 v, Vec3 normal)
{
    const Vec3 level = vec_across(v, walker->up);
    return vec_add_scaled(level, walker->up, -vec_dot(level, normal) / vec_dot(normal, walker->up));
}

static Vec3 deflect(const Walker *walker, Hem *hem, Vec3 velocity, Vec3 normal, Gait gait)
{
    const float upward = vec_dot(normal, walker->up);
    const Vec3 level = vec_across(velocity, walker->up),
               wall = vec_normalize_or(vec_across(normal, walker->up), normal);
    if (upward >= walker->standable) {
        const Vec3 onward = along_ground(walker, velocity, normal);
        return hem->count && enters_any(hem, onward) ? vec_splat(0) : onward;
    }
    if (gait == GAIT_WALKING) {
        hem->normals[hem->count++] = wall;
        return hem_in(hem, level);
    }
    // Running into a steep slope must not lift the character up it.
    if (upward > 0)
        velocity = vec_add(vec_sub(velocity, level), without_inward(level, wall));
    hem->normals[hem->count++] = normal;
    return hem_in(hem, velocity);
}

void walker_slide(const Walker *walker, Position from, Vec3 velocity, float dt, Gait gait, Slide *slide)
{
    Hem hem = {.count = 0};
    slide->wall_count = 0;
    for (int i = 0; i < MAX_SLIDES; i++) {
        const float speed = vec_length(velocity), distance = speed * dt;
        if (distance < 1e-7f)
            break;
        const Vec3 direction = vec_scale(velocity, 1 / speed);
        Touch touch;
        const bool blocked = walker_sweep(walker, from, direction, distance, &touch);
        const float travel = blocked ? max_float(touch.travel, 0) : distance;
        from = position_add(from, vec_scale(direction, travel));
        if (!blocked)
            break;
        dt *= 1 - travel / distance;
        if (vec_dot(touch.normal, walker->up) < walker->standable)
            slide->walls[slide->wall_count++] = touch;
        else
            gait = GAIT_WALKING; // a fall ends on ground, and the slope that it then follows is no launch ramp
        velocity = deflect(walker, &hem, velocity, touch.normal, gait);
    }
    slide->end = from;
    slide->velocity = gait == GAIT_WALKING ? vec_across(velocity, walker->up) : velocity;
}

// Whether a ray straight down meets ground within `distance`.
static bool ground_below(const Walker *walker, Position from, float distance, cairn_hit *hit)
{
    cairn_query query = walker->query;
    query.kind = CAIRN_QUERY_RAY;
    query.position = position_to_api(from);
    query.direction = vec_to_api(vec_negate(walker->up));
    query.max_distance = distance;
    return nearest_hits(walker->world, &query, hit, 1) && !hit->started_inside &&
           vec_dot(vec_from_api(hit->normal), walker->up) >= walker->standable;
}

// An edge is a stair's if there is ground just behind it, and more within a step below. Otherwise it is a cliff's.
static bool stand_on_stair(const Walker *walker, Footing *footing)
{
    const Vec3 behind = vec_negate(vec_normalize_or(vec_across(footing->normal, walker->up), vec_splat(0)));
    const Position edge = position_from_api(footing->hit.point);
    const float reach = 0.1f * walker->radius;
    const Position above = position_add(edge, vec_add_scaled(vec_scale(behind, 0.25f * reach), walker->up, reach));
    const float edge_depth = vec_dot(position_sub(footing->position, edge), walker->up);
    cairn_hit tread, lower;
    if (!ground_below(walker, above, 1.5f * reach, &tread) ||
        !ground_below(walker, footing->position, edge_depth + walker->step_height + walker->radius, &lower))
        return false;
    footing->normal = vec_from_api(tread.normal);
    return true;
}

// Ground may lie beside the slope that was met first, and slopes that hold the capsule between them are as good.
static bool stand_in_hollow(const Walker *walker, Footing *footing)
{
    cairn_hit hits[MAX_HITS];
    const uint32_t count = find_near(walker, footing->position, 2.5f * walker->skin, hits);
    for (uint32_t i = 0; i < count; i++) {
        const Vec3 normal = vec_from_api(hits[i].normal);
        const bool is_ground = vec_dot(normal, walker->up) >= walker->standable;
        const bool opposed = vec_dot(vec_across(normal, walker->up), vec_across(footing->normal, walker->up)) < 0;
        const Vec3 crease = vec_normalize_or(vec_cross(normal, footing->normal), walker->up);
        if (is_ground || (opposed && 1 - square(vec_dot(crease, walker->up)) >= square(walker->standable))) {
            footing->hit = is_ground ? hits[i] : footing->hit;
            footing->normal = is_ground ? normal : vec_normalize_or(vec_across(walker->up, crease), walker->up);
            return true;
        }
    }
    return false;
}

Footing walker_find_footing(const Walker *walker, Position from, float drop, bool stairs)
{
    Touch touch;
    if (!walker_sweep(walker, from, vec_negate(walker->up), drop, &touch))
        return (Footing){.kind = CAIRN_FOOTING_AIR, .position = from};
    const bool is_ground = vec_dot(touch.normal, walker->up) >= walker->standable;
    // Rising to regain the skin is for ground alone, and only where there is headroom.
    Touch ceiling;
    float travel = is_ground ? touch.travel : max_float(touch.travel, 0);
    if (travel < -0.1f * walker->skin && walker_sweep(walker, from, walker->up, -travel, &ceiling))
        travel = -max_float(ceiling.travel, 0);
    Footing footing = {CAIRN_FOOTING_GROUND, position_add(from, vec_scale(walker->up, -travel)), touch.hit,
                       touch.normal};
    if (!is_ground && !(stairs && stand_on_stair(walker, &footing)) && !stand_in_hollow(walker, &footing))
        footing.kind = CAIRN_FOOTING_STEEP;
    return footing;
}
