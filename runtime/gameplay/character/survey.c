#include "runtime/gameplay/character/survey.h"

#include "physics/collision/cast/seek.h"
#include "runtime/gameplay/character/filter.h"
#include "runtime/gameplay/character/surroundings.h"

#define SAME_SIDE 0.5f // the cosine within which a normal belongs to an overlap that is put up with

typedef struct Surveyor {
    Seeker seeker; // first, so that its address leads back here
    const Walker *walker;
    Survey *survey;
    Core core;
    float reach; // m from the core
    float descent;
    const NearbyBody *body; // that the seeker is asking
} Surveyor;

// Ties go by index, so that the order of the broadphase never shows.
static bool precedes(float key, const Touch *touch, float other_key, const Touch *other)
{
    if (key != other_key)
        return key < other_key;
    if (touch->body != other->body)
        return touch->body < other->body;
    if (touch->feature.part != other->feature.part)
        return touch->feature.part < other->feature.part;
    return touch->feature.triangle < other->feature.triangle;
}

static void allow_for_overlaps(const Walker *walker, Touch *touch, Vec3 at)
{
    float allowance = 0;
    for (uint32_t i = 0; i < walker->overlap_count; i++) {
        const Overlap *overlap = &walker->overlaps[i];
        if (overlap->touch.body != touch->body)
            continue;
        if (overlap->whole && touch->gap < 0) {
            touch->normal = overlap->touch.normal;
            touch->gap = vec_dot(touch->normal, vec_sub(at, overlap->at));
            return;
        }
        if (!overlap->whole && vec_dot(touch->normal, overlap->touch.normal) > SAME_SIDE)
            allowance = max_float(allowance, -overlap->touch.gap);
    }
    touch->gap += allowance;
}

static bool is_left(const Survey *survey, const Touch *touch)
{
    const Vec3 way = vec_sub(survey->at, survey->leaving.from);
    return touch->gap < -survey->leaving.excess && vec_dot(touch->normal, way) > 0 &&
           touch->gap + vec_length(way) < -survey->leaving.excess;
}

static void offer(Surveyor *surveyor, const NearbyBody *body, Touch touch)
{
    const Walker *walker = surveyor->walker;
    Survey *survey = surveyor->survey;
    if (touch.gap > survey->margin || (body->edited && !walker_edit(walker, &touch, survey->at).enabled))
        return;
    allow_for_overlaps(walker, &touch, survey->at);
    if (touch.gap > survey->margin || is_left(survey, &touch))
        return;
    if (precedes(touch.gap, &touch, survey->nearest.gap, &survey->nearest))
        survey->nearest = touch;
    if (touch.normal.y > -UPRIGHT && precedes(touch.gap, &touch, survey->beside.gap, &survey->beside))
        survey->beside = touch;
    if (touch.normal.y < UPRIGHT)
        return;
    // The slack lets a floor win against a wall that the capsule leans on.
    const float descent = (touch.gap + walker->slack + walker->noise) / touch.normal.y;
    if (precedes(descent, &touch, surveyor->descent, &survey->landing)) {
        survey->landing = touch;
        surveyor->descent = descent;
    }
}

static void offer_nearest(Surveyor *surveyor, const NearbyBody *body, const Nearest *nearest, uint32_t triangle)
{
    const Walker *walker = surveyor->walker;
    const float gap = (float)(nearest->distance - walker->radius - walker->skin);
    offer(surveyor, body,
          (Touch){position_round(nearest->normal), gap, position_round(nearest->point), body->index, {NONE, triangle}});
}

static void offer_finding(Seeker *seeker, const Finding *finding)
{
    Surveyor *surveyor = (Surveyor *)seeker;
    offer(surveyor, surveyor->body,
          (Touch){finding->normal, finding->distance - surveyor->walker->skin,
                  vec_add(finding->point, surveyor->survey->at), surveyor->body->index, finding->feature});
}

static bool is_met(const Walker *walker, const NearbyBody *body)
{
    return body->role & walker->roles && body->index != walker->passed &&
           !(walker->passes_terrain && body->collider.geometry->kind == GEOMETRY_HEIGHT_FIELD);
}

// m^2 from the core to a box.
static float squared_distance_to(const Surveyor *surveyor, Bounds box)
{
    const Vec3 at = surveyor->survey->at;
    const float half_height = surveyor->walker->half_height;
    const Vec3 outside =
        vec_max(vec_sub(box.lower, raised(at, half_height)), vec_sub(raised(at, -half_height), box.upper));
    return vec_length_squared(vec_max(outside, vec_splat(0)));
}

static void survey_face(void *context, const NearbyBody *owner, const NearbyFace *near)
{
    Surveyor *surveyor = context;
    Nearest nearest;
    if (squared_distance_to(surveyor, near->box) <= square(surveyor->reach) && is_met(surveyor->walker, owner) &&
        core_to_face(surveyor->core, &near->face, surveyor->reach, &nearest))
        offer_nearest(surveyor, owner, &nearest, near->triangle);
}

static void survey_body(void *context, const NearbyBody *body)
{
    Surveyor *surveyor = context;
    const Walker *walker = surveyor->walker;
    if (!is_met(walker, body) ||
        (!walker->tapered && squared_distance_to(surveyor, body->box) > square(surveyor->reach)))
        return;
    if (body->collider.geometry->traits & SHAPE_FILLS_CORE && !walker->tapered) {
        const Nearest nearest = core_to_block(surveyor->core, &body->frame);
        if (nearest.distance > walker->noise) {
            offer_nearest(surveyor, body, &nearest, NONE);
            return;
        }
    }
    const Collider capsule = {walker->shape, &walker->filter, {vec_splat(0), QUAT_IDENTITY}};
    Collider target = body->collider;
    target.pose.position = position_round(precise_sub(body->frame.center, surveyor->core.center));
    surveyor->body = body;
    surveyor->seeker.reach = surveyor->survey->margin + walker->skin + walker->slack;
    seek_near(&target, &capsule, &surveyor->seeker);
}

// The closed forms are for a straight capsule, so a tapered one asks each body as a whole.
static bool survey_whole_body(void *context, uint32_t body)
{
    const Surveyor *surveyor = context;
    if (walker_meets(surveyor->walker, body)) {
        const NearbyBody near = nearby_body(surveyor->walker, body);
        survey_body(context, &near);
    }
    return true;
}

static void survey_surroundings(Surveyor *surveyor, Walker *walker, Bounds box)
{
    const Surroundings *cache = &walker->surroundings;
    if (!bounds_contain(cache->box, box))
        surroundings_gather(walker, bounds_grow(box, walker->stride));
    if (cache->overflowed) {
        surroundings_fetch(walker, box, &(PieceVisitors){survey_body, survey_face, surveyor});
        return;
    }
    for (uint32_t i = 0; i < cache->body_count; i++)
        if (!geometry_has_triangles(cache->bodies[i].collider.geometry))
            survey_body(surveyor, &cache->bodies[i]);
    for (uint32_t i = 0; i < cache->face_count; i++)
        survey_face(surveyor, &cache->bodies[cache->faces[i].owner], &cache->faces[i]);
}

Survey survey(Walker *walker, Vec3 at, float margin, Leaving leaving)
{
    ASSERT(margin >= 0);
    Survey result = {at, margin, leaving, NO_TOUCH, NO_TOUCH, NO_TOUCH};
    Surveyor surveyor = {.seeker = {.filter = &walker->filter, .found = offer_finding},
                         .walker = walker,
                         .survey = &result,
                         .core = {precise(at), walker->half_height},
                         .reach = walker->radius + walker->skin + margin + walker->slack,
                         .descent = HUGE_FLOAT};
    const Bounds box = survey_box(walker, at, margin);
    if (walker->tapered)
        visit_bodies_near(walker, box, LAYER_ALL, survey_whole_body, &surveyor);
    else
        survey_surroundings(&surveyor, walker, box);
    return result;
}

typedef struct Plumb {
    Seeker seeker; // first, likewise
    Finding first;
} Plumb;

static void keep_first(Seeker *seeker, const Finding *finding)
{
    Plumb *plumb = (Plumb *)seeker;
    if (finding->distance < plumb->first.distance)
        plumb->first = *finding;
}

Vec3 ground_normal_at(const Walker *walker, const Touch *touch)
{
    const float inset = 0.1f * walker->stride, height = 4 * inset;
    const Vec3 start = raised(vec_add_scaled(touch->point, level_direction(touch->normal), -inset), height);
    const NearbyBody body = nearby_body(walker, touch->body);
    Collider target = body.collider;
    target.pose.position = position_round(precise_sub(body.frame.center, precise(start)));
    Plumb plumb = {{.filter = &walker->filter, .reach = 2 * height, .found = keep_first}, {.distance = HUGE_FLOAT}};
    seek_along_ray(&target, vec_negate(UP), &plumb.seeker);
    return !plumb.first.inside && is_standable(walker, plumb.first.normal) ? plumb.first.normal : touch->normal;
}
