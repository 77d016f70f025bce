#include "physics/structures/spread.h"

#include "physics/bodies/margins.h"
#include "physics/structures/seating.h"

#define MOST_REFITS 8

typedef struct NearestSearch {
    const Fabric *fabric;
    Vec3 point;
    uint32_t chunk;
    float distance;
} NearestSearch;

static Vec3 nearest_in(Bounds bounds, Vec3 point)
{
    return vec_min(vec_max(point, bounds.lower), bounds.upper);
}

// Among chunks whose boxes hold the point, the nearest centre decides.
static bool weigh_distance(void *context, const Part *part, uint32_t chunk)
{
    NearestSearch *search = context;
    const float distance = vec_length(vec_sub(nearest_in(part->bounds, search->point), search->point)) +
                           0.01f * vec_length(vec_sub(search->fabric->chunks[chunk].center, search->point));
    if (distance < search->distance || (distance == search->distance && chunk < search->chunk)) {
        search->chunk = chunk;
        search->distance = distance;
    }
    return true;
}

uint32_t nearest_chunk(const Fabric *fabric, const RigidPiece *piece, const Geometry *geometry, Vec3 point)
{
    if (piece->flags & PIECE_SINGLE)
        return piece->first_chunk;
    NearestSearch search = {fabric, point, piece->first_chunk, HUGE_FLOAT};
    float reach = fabric->parts[piece->first_chunk].geometry->inner_radius + 1e-6f;
    for (bool found = false; !found && reach < 1e12f; reach *= 4) {
        parts_visit(as_compound(geometry), bounds_around(point, vec_splat(reach)), weigh_distance, &search);
        found = search.distance <= reach;
    }
    return search.chunk;
}

static void load_chunk(Site *site, uint32_t chunk, Vec3 point, Vec3 force, Vec3 torque)
{
    if (site->is_sealed && site->bearer->fabric.places[chunk] == NONE)
        return;
    const uint32_t node = site_node(site, chunk);
    const Screw wrench = wrench_at(precise_between(site->origin, point), precise(force), precise(torque));
    screw_add_scaled(&site->loads[node], &wrench, 1);
}

// Where one chunk touches.
typedef struct Foot {
    uint32_t chunk;
    Vec3 center; // from the centre of pressure
    float area;  // m^2
    bool is_lifted;
    float share; // of the force
} Foot;

typedef struct Footing {
    PairTest test; // of the other body against each chunk
    Vec3 normal;   // into the piece
    Vec3 center;   // of pressure
    Foot *feet;
    uint32_t count;
} Footing;

// An edge or a corner counts as flattened by the margin.
static bool try_foot(void *context, const Part *part, uint32_t chunk)
{
    Footing *footing = context;
    PairTest test = footing->test;
    test.b = (Collider){part->geometry, part_filter(part, footing->test.b.filter), part->pose};
    Patch patches[MAX_PATCHES];
    const uint32_t count = collide(&test, patches);
    Foot foot = {.chunk = chunk};
    for (const Patch *patch = patches; patch < patches + count; patch++) {
        if (vec_dot(patch->normal, footing->normal) < ALONG_COSINE)
            continue;
        const Vec3 *p = patch->points;
        const uint32_t last = patch->count - 1;
        const Vec3 one = vec_sub(p[min_u32(2, last)], p[0]), other = vec_sub(p[last], p[min_u32(1, last)]);
        const float area = 0.5f * vec_length(vec_cross(one, other)) + test.margin * (vec_length(one) + test.margin);
        for (uint32_t i = 0; i < patch->count; i++)
            foot.center = vec_add_scaled(foot.center, vec_sub(p[i], footing->center), area / (float)patch->count);
        foot.area += area;
    }
    if (foot.area > 0) {
        foot.center = vec_scale(foot.center, 1 / foot.area);
        footing->feet[footing->count++] = foot;
    }
    return true;
}

// Gives the feet the shares of an evenly sloping pressure that acts at the centre. Those that it would pull on lift.
// Returns whether any did.
static bool fit_pressure(const Footing *footing)
{
    const Vec3 u = vec_perpendicular(footing->normal), v = vec_cross(footing->normal, u);
    double area = 0, su = 0, sv = 0, suu = 0, suv = 0, svv = 0;
    for (const Foot *foot = footing->feet; foot < footing->feet + footing->count; foot++) {
        const double a = foot->is_lifted ? 0 : foot->area, x = vec_dot(foot->center, u), y = vec_dot(foot->center, v);
        area += a;
        su += a * x;
        sv += a * y;
        suu += a * (x * x + a / 12);
        suv += a * x * y;
        svv += a * (y * y + a / 12);
    }
    const double mu = su / area, mv = sv / area;
    const double uu = suu / area - mu * mu, uv = suv / area - mu * mv, vv = svv / area - mv * mv;
    const double determinant = uu * vv - uv * uv, scale = determinant > 0 ? 1 / determinant : 0;
    const double slope_u = (uv * mv - vv * mu) * scale, slope_v = (uv * mu - uu * mv) * scale;
    bool lifted = false;
    for (Foot *foot = footing->feet; foot < footing->feet + footing->count; foot++) {
        const double x = vec_dot(foot->center, u), y = vec_dot(foot->center, v);
        const double pressure = max_double(1 + slope_u * (x - mu) + slope_v * (y - mv), 0);
        foot->share = foot->is_lifted ? 0 : (float)(pressure * (double)foot->area / area);
        lifted |= pressure == 0 && !foot->is_lifted;
        foot->is_lifted |= pressure == 0;
    }
    return lifted;
}

// Whatever moment the shares leave out goes with them as torques, so that the whole is exactly the load.
static void load_feet(Site *site, const Footing *footing, const Load *load)
{
    for (int i = 0; i < MOST_REFITS && fit_pressure(footing); i++)
        continue;
    float sum = 0;
    Vec3 offset = vec_splat(0);
    for (const Foot *foot = footing->feet; foot < footing->feet + footing->count; foot++) {
        sum += foot->share;
        offset = vec_add_scaled(offset, foot->center, foot->share);
    }
    const float scale = inverse_or_zero(sum);
    const Vec3 torque = vec_sub(load->torque, vec_cross(vec_scale(offset, scale), load->force));
    for (const Foot *foot = footing->feet; foot < footing->feet + footing->count; foot++) {
        const Vec3 point = vec_add(load->point, foot->center), force = vec_scale(load->force, foot->share * scale);
        if (foot->share > 0)
            load_chunk(site, foot->chunk, point, force, vec_scale(torque, foot->share * scale));
        add_seat(site, load->source, foot->chunk,
                 (Seat){point, footing->normal, foot->area, vec_dot(force, footing->normal), false});
    }
}

static Collider collider_in(const Bearer *bearer, uint32_t body)
{
    const Bodies *bodies = &bearer->simulation->bodies;
    const BodyPose *pose = &bodies->poses[body];
    const Transform transform = {point_in_placing(bearer->placing, body_origin(pose)),
                                 quat_mul(quat_conjugate(bearer->placing.rotation), pose->rotation)};
    return (Collider){pose->geometry, &bodies->infos[body].filter, transform};
}

static Vec3 inward_normal(const Bearer *bearer, uint32_t contact)
{
    const bool is_b = contact_at(&bearer->simulation->graph, contact)->b == bearer->body;
    const Vec3 normal = bearer->simulation->manifolds.items[contact].normal;
    return quat_unrotate(bearer->placing.rotation, is_b ? normal : vec_negate(normal));
}

// False if the contact lies on the one chunk, or its bodies have parted since.
static bool spread_contact(Site *site, const Load *load, const Part *deepest)
{
    const Bearer *bearer = site->bearer;
    const Manifold *manifold = &bearer->simulation->manifolds.items[load->contact];
    const float margin = contact_margin(geometry_scale(deepest->geometry)), gap = manifold_separation(manifold);
    Bounds box = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < manifold_point_count(manifold); i++) {
        const Vec3 point = contact_point_on(bearer, load->contact, manifold_point(manifold, i));
        box = bounds_union(box, (Bounds){point, point});
    }
    if (bounds_contain(bounds_grow(deepest->bounds, margin + fabsf(gap)), box))
        return false;
    Arena arena = site->arena;
    Footing footing = {.test = {.a = collider_in(bearer, load->source),
                                .b = collider_in(bearer, bearer->body),
                                .margin = margin + max_float(gap, 0)},
                       .normal = inward_normal(bearer, load->contact),
                       .center = load->point,
                       .feet = BORROW(&arena, Foot, bearer->piece->chunk_count)};
    parts_visit(as_compound(footing.test.b.geometry), bounds_grow(box, margin + fabsf(gap)), try_foot, &footing);
    if (footing.count)
        load_feet(site, &footing, load);
    return footing.count;
}

static uint32_t loaded_chunk(const Bearer *bearer, const Load *load)
{
    const Simulation *simulation = bearer->simulation;
    if (load->chunk != NONE)
        return load->chunk;
    if (load->contact != NONE && !(bearer->piece->flags & PIECE_SINGLE)) {
        const Manifold *manifold = &simulation->manifolds.items[load->contact];
        const bool is_b = contact_at(&simulation->graph, load->contact)->b == bearer->body;
        const uint32_t part = is_b ? manifold->feature_b.part : manifold->feature_a.part;
        if (part != NONE && bearer->fabric.chunks[part].body == bearer->body)
            return part;
    }
    return nearest_chunk(&bearer->fabric, bearer->piece, simulation->bodies.poses[bearer->body].geometry, load->point);
}

// A body that has bounced has carried its contact's point away with it.
static void load_one_foot(Site *site, const Load *load, uint32_t chunk)
{
    const Part *part = &site->bearer->fabric.parts[chunk];
    const Vec3 point = nearest_in(part->bounds, load->point), normal = inward_normal(site->bearer, load->contact);
    const float radius = site->bearer->simulation->manifolds.items[load->contact].radius;
    const float area = 2 * square(radius) + square(contact_margin(geometry_scale(part->geometry)));
    load_chunk(site, chunk, point, load->force, load->torque);
    add_seat(site, load->source, chunk, (Seat){point, normal, area, vec_dot(load->force, normal), false});
}

void site_add_load(Site *site, const Load *load)
{
    const Bearer *bearer = site->bearer;
    const uint32_t chunk = loaded_chunk(bearer, load);
    const Part *part = &bearer->fabric.parts[chunk];
    if (load->contact == NONE)
        load_chunk(site, chunk, load->point, load->force, load->torque);
    else if (bearer->piece->flags & PIECE_SINGLE || !spread_contact(site, load, part))
        load_one_foot(site, load, chunk);
}
