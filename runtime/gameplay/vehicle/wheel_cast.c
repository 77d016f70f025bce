// A wheel is cast several times in a step, and mostly onto a few triangles. So those are gathered once, and have closed
// forms. Every other pair of shapes takes a query.
#include "runtime/gameplay/vehicle/wheel_cast.h"

#include "physics/graph/pair_filter.h"
#include "physics/shapes/round.h"
#include "physics/shapes/triangles.h"
#include "runtime/query/answer.h"
#include "runtime/world/surfaces.h"

#define MAX_HITS 8
#define MARGIN 0.1f         // of the radius, around the gathered triangles, for the chassis to turn in
#define LONGEST_GATHER 4.0f // radii of travel

typedef struct Search {
    const WheelCaster *caster;
    Filter filter;
    bool takes_triangles;
    uint32_t count; // of surfaces, which may be more than there is room for
    uint32_t surfaces[MAX_SURFACES];

    // The surface in hand.
    uint32_t body;
    Mat3 axes;
    Vec3 position;
    bool one_sided;
    Bounds box; // in its axes
    bool overflowed;
} Search;

// A lighter body that is joined to the chassis is part of the vehicle, as a door is. Any other may be its ground: a
// ferry that it is tied to, say.
static bool wheels_meet(const WheelCaster *caster, uint32_t body)
{
    const Graph *graph = &caster->world->simulation.graph;
    const Bodies *bodies = &caster->world->simulation.bodies;
    const uint32_t chassis = caster->vehicle->body.index;
    if (body == chassis || pair_is_ignored(&graph->pairs, bodies, chassis, body))
        return false;
    return bodies->dynamics[body].inverse_mass <= bodies->dynamics[chassis].inverse_mass ||
           !joints_keep_apart(&graph->joints, bodies, chassis, body);
}

static bool accept_ground(void *caster, cairn_body body, uint64_t user_data)
{
    (void)user_data;
    return wheels_meet(caster, body.index);
}

// The surfaces are kept in order, since the broadphase has none.
static bool note_body(void *context, uint32_t body)
{
    Search *search = context;
    const Bodies *bodies = &search->caster->world->simulation.bodies;
    const Geometry *geometry = bodies->poses[body].geometry;
    if (!geometry || body_flags(bodies, body) & BODY_SENSOR || !wheels_meet(search->caster, body))
        return true;
    if (!search->takes_triangles || !geometry_has_triangles(geometry)) {
        search->caster->nearby->has_others = true;
    } else if (filters_collide(&search->filter, &bodies->infos[body].filter) && search->count++ < MAX_SURFACES) {
        uint32_t at = search->count - 1;
        for (; at > 0 && search->surfaces[at - 1] > body; at--)
            search->surfaces[at] = search->surfaces[at - 1];
        search->surfaces[at] = body;
    }
    return true;
}

static void note_triangles(void *context, const PackedTriangle *triangles, uint32_t count)
{
    Search *search = context;
    Nearby *nearby = search->caster->nearby;
    PackedTriangle near[PACKED_BATCH];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Triangle triangle = triangle_unpack(&triangles[i]);
        near[kept] = triangles[i];
        kept += bounds_overlap(triangle_bounds(&triangle), search->box);
    }
    search->overflowed |= nearby->facets.count + kept > MAX_FACETS;
    if (search->overflowed)
        return;
    for (uint32_t i = 0; i < kept; i++) {
        nearby->sources[nearby->facets.count + i].body = search->body;
        nearby->sources[nearby->facets.count + i].triangle = near[i].index;
    }
    facets_add(&nearby->facets, near, kept, &search->axes, search->position, search->one_sided);
}

// A surface with too many triangles in the box is left to the query.
static void gather_surface(Search *search, uint32_t body)
{
    const WheelCaster *caster = search->caster;
    Nearby *nearby = caster->nearby;
    const BodyPose *pose = &caster->world->simulation.bodies.poses[body];
    const Transform place = body_transform(pose, caster->origin);
    search->body = body;
    search->axes = quat_to_matrix(place.rotation);
    search->position = place.position;
    // The wheels of an overturned car may be in the ground, and must not stand on its underside.
    search->one_sided = pose->geometry->traits & (SHAPE_ONE_SIDED | SHAPE_IS_GROUND);
    search->box = bounds_transform(nearby->box, transform_relative(place, (Transform){.rotation = QUAT_IDENTITY}));
    search->overflowed = false;
    const OrientedBox region = {quat_to_matrix(quat_conjugate(place.rotation)), bounds_center(search->box),
                                bounds_half(nearby->box), search->box};
    const uint32_t before = nearby->facets.count;
    triangles_gather_until(pose->geometry, &region, note_triangles, search, &search->overflowed);
    if (!search->overflowed) {
        nearby->ignored[nearby->surface_count++] = body_handle(caster->world, body);
    } else {
        nearby->facets.count = before;
        nearby->has_others = true;
    }
}

static void gather(const WheelCaster *caster, Bounds box, bool takes_triangles)
{
    Nearby *nearby = caster->nearby;
    nearby->box = box;
    nearby->surface_count = nearby->facets.count = 0;
    nearby->has_others = false;
    Search search = {caster, filter_from_api(&caster->vehicle->filter), takes_triangles, .count = 0};
    broadphase_query(caster->world->simulation.graph.broadphase, bounds_at(box, caster->origin), LAYER_ALL, note_body,
                     &search);
    nearby->has_others |= search.count > MAX_SURFACES;
    for (uint32_t i = 0; search.count <= MAX_SURFACES && i < search.count; i++)
        gather_surface(&search, search.surfaces[i]);
}

static Touch query_ground(const WheelCaster *caster, const Hub *hub, Vec3 mount, Touch nearest)
{
    const Position start = position_add(caster->origin, vec_add_scaled(mount, hub->up, caster->above));
    cairn_query query =
        cairn_query_shape_cast(caster->shape, position_to_api(start), quat_to_api(hub->rotation),
                               vec_to_api(vec_negate(hub->up)), max_float(caster->above + nearest.length, 0));
    query.filter = caster->vehicle->filter;
    query.ignored = caster->nearby->ignored;
    query.ignored_count = caster->nearby->surface_count;
    query.accept = accept_ground;
    query.context = (void *)caster;
    cairn_hit hits[MAX_HITS];
    uint32_t count = answer_query(caster->world, &query, hits, 1);
    if (count && vec_dot(vec_from_api(hits[0].normal), hub->up) < LEAST_COSINE) {
        query.mode = CAIRN_QUERY_ALL;
        query.flags |= CAIRN_QUERY_TRUNCATE;
        count = answer_query(caster->world, &query, hits, MAX_HITS);
    }
    for (const cairn_hit *hit = hits; hit < hits + count; hit++)
        if (vec_dot(vec_from_api(hit->normal), hub->up) >= LEAST_COSINE)
            return (Touch){hit->body,
                           hit->distance - hit->depth - caster->above,
                           vec_from_api(hit->normal),
                           hit->material.friction,
                           hit->material.id,
                           vec_from_api(hit->material.surface_velocity)};
    return nearest;
}

static Touch touch_of(const WheelCaster *caster, const Drop *drop)
{
    const cairn_world *world = caster->world;
    const Bodies *bodies = &world->simulation.bodies;
    const uint32_t body = caster->nearby->sources[drop->facet].body;
    const Material *material =
        geometry_material(bodies->poses[body].geometry, (Feature){NONE, caster->nearby->sources[drop->facet].triangle},
                          &bodies->infos[body].material);
    return (Touch){body_handle(world, body), -drop->height, drop->normal,
                   material->friction,       material->id,  material->surface_velocity};
}

// Gathers anew if the box of this cast is not within that of the last gathering.
static void look_around(const WheelCaster *caster, const Round *round, Mat3 axes, Vec3 mount)
{
    const Geometry *geometry = &round->geometry;
    const float half_width = geometry->core.upper.y + geometry->rounding, radius = caster->radius;
    const Mat3 spread = {vec_abs(axes.x), vec_abs(axes.y), vec_abs(axes.z)};
    const Bounds box =
        bounds_around(vec_add_scaled(mount, axes.y, 0.5f * (caster->above - caster->below)),
                      mat_apply(spread, (Vec3){half_width, radius + 0.5f * (caster->above + caster->below), radius}));
    if (bounds_contain(caster->nearby->box, box))
        return;
    const Vec3 ahead =
        vec_scale(caster->travel, 1 / max_float(vec_length(caster->travel) / (LONGEST_GATHER * radius), 1));
    const bool is_plain_cylinder = geometry->form == CONVEX_CYLINDER && !round_is_tapered(round);
    gather(caster, bounds_grow(bounds_sweep(box, ahead), MARGIN * radius),
           is_plain_cylinder || geometry->form == CONVEX_POINT);
}

Touch cast_wheel(const WheelCaster *caster, const Hub *hub, Vec3 shift)
{
    const Round *round = as_round(geometry_of_shape(caster->world, caster->shape));
    const Mat3 axes = {hub->axle, hub->up, vec_cross(hub->axle, hub->up)};
    const Vec3 mount = vec_add(hub->arm, shift);
    look_around(caster, round, axes, mount);
    const Drop drop = drop_wheel((WheelProfile){caster->radius, round->half_height}, &axes, mount, -caster->below,
                                 caster->above, &caster->nearby->facets);
    const Touch touch =
        drop.facet != NONE ? touch_of(caster, &drop) : (Touch){.length = caster->below, .normal = hub->up};
    return caster->nearby->has_others ? query_ground(caster, hub, mount, touch) : touch;
}

float roughness_ahead(const WheelCaster *caster)
{
    const Nearby *nearby = caster->nearby;
    const float travel = vec_length(caster->travel);
    if (nearby->has_others || nearby->surface_count > 1 || travel > LONGEST_GATHER * caster->radius)
        return HUGE_FLOAT;
    return 0.5f * travel * facets_spread(&nearby->facets);
}
