#include "runtime/gameplay/character/surroundings.h"

#include "physics/shapes/triangles.h"
#include "runtime/gameplay/character/filter.h"

typedef struct Fetch {
    const Walker *walker;
    Bounds box;
    bool (*take_body)(struct Fetch *fetch); // both return whether to go on
    bool (*take_face)(struct Fetch *fetch, const NearbyFace *face);
    Surroundings *cache;
    const PieceVisitors *visitors;

    // The body in hand.
    NearbyBody body;
    Precise center; // of the walker, in its axes
    Sidedness sides;
} Fetch;

NearbyBody nearby_body(const Walker *walker, uint32_t body)
{
    const Bodies *bodies = &walker->world->simulation.bodies;
    const BodyPose *pose = &bodies->poses[body];
    const Mat3 walker_axes = quat_to_matrix(walker->rotation);
    const Precise center = precise_apply_transposed(&walker_axes, precise_sub(body_origin(pose), walker->origin));
    const Quat rotation = quat_mul(quat_conjugate(walker->rotation), pose->rotation);
    const Transform placed = {position_round(center), rotation};
    const Geometry *geometry = pose->geometry;
    const float rounding = 4 * FLOAT_ROUNDING * (vec_length(placed.position) + geometry->outer_radius);
    const Bounds box = geometry->only_static
                           ? bounds_around(vec_splat(0), vec_splat(HUGE_FLOAT))
                           : bounds_grow(bounds_transform(geometry->core, placed), geometry->rounding + rounding);
    return (NearbyBody){body,
                        role_of(walker->world, body),
                        walker_edits(walker, body),
                        {geometry, &bodies->infos[body].filter, placed},
                        box,
                        {center, quat_to_matrix(rotation), geometry->core.upper}};
}

void visit_bodies_near(const Walker *walker, Bounds box, uint32_t layers, ProxyVisitor *visit, void *context)
{
    const Bounds turned = bounds_transform(box, (Transform){vec_splat(0), walker->rotation});
    broadphase_query(walker->world->simulation.graph.broadphase, bounds_at(turned, walker->origin), layers, visit,
                     context);
}

static bool fetch_triangle(void *context, const Triangle *triangle)
{
    Fetch *fetch = context;
    NearbyFace near = {.face.sides = fetch->sides, .triangle = triangle->index};
    Precise *corners = near.face.corners;
    Vec3 rounded[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = precise_apply(&fetch->body.frame.axes, precise_sub(precise(triangle->corners[i]), fetch->center));
        rounded[i] = position_round(corners[i]);
    }
    near.box = bounds_of_corners(rounded);
    near.face.normal =
        precise_normalize(precise_cross(precise_sub(corners[1], corners[0]), precise_sub(corners[2], corners[0])));
    return fetch->take_face(fetch, &near);
}

static bool fetch_body(void *context, uint32_t body)
{
    Fetch *fetch = context;
    if (!walker_meets(fetch->walker, body))
        return true;
    fetch->body = nearby_body(fetch->walker, body);
    const Geometry *geometry = fetch->body.collider.geometry;
    if (!bounds_overlap(fetch->body.box, fetch->box))
        return true;
    if (!fetch->take_body(fetch))
        return false;
    if (!geometry_has_triangles(geometry))
        return true;
    fetch->center = precise_scale(precise_apply_transposed(&fetch->body.frame.axes, fetch->body.frame.center), -1);
    fetch->sides = geometry->traits & SHAPE_IS_GROUND   ? SIDES_GROUND
                   : geometry->traits & SHAPE_ONE_SIDED ? SIDES_FRONT
                                                        : SIDES_BOTH;
    const Transform back = {vec_splat(0), quat_conjugate(fetch->body.collider.pose.rotation)};
    return triangles_visit(geometry, bounds_at(bounds_transform(fetch->box, back), fetch->center), fetch_triangle,
                           fetch);
}

static bool keep_body(Fetch *fetch)
{
    Surroundings *cache = fetch->cache;
    cache->overflowed = cache->body_count == MAX_NEARBY_BODIES;
    if (!cache->overflowed)
        cache->bodies[cache->body_count++] = fetch->body;
    return !cache->overflowed;
}

static bool keep_face(Fetch *fetch, const NearbyFace *face)
{
    Surroundings *cache = fetch->cache;
    cache->overflowed = cache->face_count == MAX_NEARBY_FACES;
    if (!cache->overflowed) {
        cache->faces[cache->face_count] = *face;
        cache->faces[cache->face_count++].owner = cache->body_count - 1;
    }
    return !cache->overflowed;
}

void surroundings_gather(Walker *walker, Bounds box)
{
    Surroundings *cache = &walker->surroundings;
    cache->box = box;
    cache->overflowed = false;
    cache->body_count = cache->face_count = 0;
    Fetch fetch = {.walker = walker, .box = box, .take_body = keep_body, .take_face = keep_face, .cache = cache};
    visit_bodies_near(walker, box, LAYER_ALL, fetch_body, &fetch);
}

static bool pass_body(Fetch *fetch)
{
    if (!geometry_has_triangles(fetch->body.collider.geometry))
        fetch->visitors->body(fetch->visitors->context, &fetch->body);
    return true;
}

static bool pass_face(Fetch *fetch, const NearbyFace *face)
{
    fetch->visitors->face(fetch->visitors->context, &fetch->body, face);
    return true;
}

void surroundings_fetch(const Walker *walker, Bounds box, const PieceVisitors *visitors)
{
    Fetch fetch = {.walker = walker, .box = box, .take_body = pass_body, .take_face = pass_face, .visitors = visitors};
    visit_bodies_near(walker, box, LAYER_ALL, fetch_body, &fetch);
}
