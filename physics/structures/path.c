#include "physics/structures/path.h"

#include "physics/narrowphase/continuous.h"
#include "physics/structures/ejecta.h"
#include "physics/structures/knocks.h"
#include "physics/structures/site.h"
#include "physics/structures/stress.h"

Sweep sweep_on_piece(const Bearer *bearer, uint32_t body, float time)
{
    Sweep sweep = sweep_from(&bearer->simulation->bodies, body, time, bearer->placing.origin);
    const Quat back = quat_conjugate(bearer->placing.rotation);
    sweep.start.pose =
        (Transform){quat_rotate(back, sweep.start.pose.position), quat_mul(back, sweep.start.pose.rotation)};
    return (Sweep){sweep.start, quat_rotate(back, sweep.center), quat_rotate(back, sweep.move),
                   quat_rotate(back, sweep.turn)};
}

Collider chunk_collider(const Bearer *bearer, uint32_t chunk)
{
    const Part *part = &bearer->fabric.parts[chunk];
    return (Collider){part->geometry, part_filter(part, &bearer->simulation->bodies.infos[bearer->body].filter),
                      part->pose};
}

// A slow body gains too little in one step for its sweep to tell. One that slides along a face does not press on it.
static bool presses_into(const Sweep *sweep, Collider chunk, float depth)
{
    PairTest test = {.a = sweep->start, .b = chunk};
    Patch patches[MAX_PATCHES];
    const uint32_t count = collide(&test, patches);
    for (const Patch *patch = patches; patch < patches + count; patch++)
        for (uint32_t i = 0; i < patch->count; i++) {
            const Vec3 move = move_at(sweep, patch->points[i]);
            if (patch->separations[i] < -depth && vec_dot(move, patch->normal) > RAMMING_COSINE * vec_length(move))
                return true;
        }
    return false;
}

static bool is_in_place(const Path *path, uint32_t index)
{
    const Bearer *bearer = path->bearer;
    const Structures *structures = bearer->fabric.store;
    const Bodies *bodies = &path->simulation->bodies;
    const Chunk *chunk = &bearer->fabric.chunks[index];
    if (chunk->body == bearer->body)
        return true;
    if (!body_is_dynamic(bodies, chunk->body) || structures->pieces.items[chunk->body].chunk_count > SMALL_PIECE)
        return false;
    const Position now = placed_point(piece_placing(structures, bodies, chunk->body), chunk->center);
    return vec_length(vec_sub(point_in_placing(bearer->placing, now), chunk->center)) <
           bearer->fabric.parts[index].geometry->outer_radius;
}

// One that has just been ejected is dealt with.
static bool try_chunk(void *context, const Part *part, uint32_t chunk)
{
    Path *path = context;
    const Sweep still = {.start = chunk_collider(path->bearer, chunk), .center = part->pose.position};
    const float thickness = path->simulation->bodies.motions[path->body].thickness;
    const float depth = IMPACT_DEPTH * min_float(thickness, part->geometry->inner_radius);
    if (path->bearer->fabric.chunks[chunk].ejection == EJECTION_TIME || !is_in_place(path, chunk) ||
        (!geometry_has_parts(path->sweep.start.geometry) &&
         !filters_collide(still.start.filter, path->sweep.start.filter)))
        return true;
    const float time = time_of_impact(&still, &path->sweep, depth, 1);
    if (time >= 1 && !(path->is_past && presses_into(&path->sweep, still.start, depth)))
        return true;
    path->overflows = path->count == LONGEST_PATH;
    if (path->overflows)
        return false;
    path->times[path->count] = time;
    path->chunks[path->count++] = chunk;
    return true;
}

// The structure's own compound has every chunk, loose or not.
void path_trace(Path *path)
{
    const Sweep *sweep = &path->sweep;
    const Geometry *geometry = sweep->start.geometry;
    const float swing = min_float(vec_length(sweep->turn), 2) * path->simulation->bodies.motions[path->body].radius;
    const Bounds start = bounds_grow(bounds_transform(geometry->core, sweep->start.pose), geometry->rounding + swing);
    path->count = 0;
    path->overflows = false;
    parts_visit(as_compound(path->bearer->fabric.structure->geometry), bounds_sweep(start, sweep->move), try_chunk,
                path);
}

// Opens a site on what the chunk is bonded to. It has no chunks if that is anchored, or too large to be driven out.
static Site open_loose_fragment(const Path *path, uint32_t chunk)
{
    const Bearer *bearer = path->bearer;
    const Fabric *fabric = &bearer->fabric;
    const uint32_t all = bearer->piece->chunk_count;
    const uint32_t most = min_u32(SMALL_PIECE + 2 * path->count, bearer->piece->flags & PIECE_ANCHORED ? all : all / 2);
    Site site = site_open(bearer, path->arena);
    site_node(&site, chunk);
    site_grow(&site, most + 1);
    bool is_held = site.count > most;
    for (uint32_t node = 0; node < site.count && !is_held; node++)
        FOR_EACH_INTACT_BOND(entry, fabric, site.chunks[node])
            is_held |= chunk_across(fabric, entry) == NONE;
    site_close(&site);
    site.count = is_held ? 0 : site.count;
    return site;
}

bool path_has_freed(const Path *path, uint32_t chunk)
{
    return path->bearer->fabric.chunks[chunk].body == path->bearer->body && open_loose_fragment(path, chunk).count;
}

static bool is_in_path(const Path *path, uint32_t chunk)
{
    for (uint32_t i = 0; i < path->count; i++)
        if (path->chunks[i] == chunk)
            return true;
    return false;
}

// kg of a loose fragment that reaches out of the path; 0 for any other.
static float overhanging_mass(const Path *path, const Site *fragment)
{
    bool overhangs = fragment->count > path->count;
    float mass = 0;
    for (uint32_t node = 0; node < fragment->count; node++) {
        overhangs = overhangs || !is_in_path(path, fragment->chunks[node]);
        mass += path->bearer->fabric.chunks[fragment->chunks[node]].mass;
    }
    return overhangs ? mass : 0;
}

// The chunks that are struck next.
typedef struct Targets {
    uint32_t chunks[LONGEST_PATH], count;
    float mass; // kg of the heaviest fragment that they are in, if they are loose
} Targets;

static void list_targets(const Path *path, bool loose, Targets *targets)
{
    targets->count = 0;
    targets->mass = 0;
    for (const uint32_t *chunk = path->chunks; chunk < path->chunks + path->count; chunk++) {
        if (path->bearer->fabric.chunks[*chunk].body != path->bearer->body)
            continue;
        const Site fragment = open_loose_fragment(path, *chunk);
        const float mass = loose ? overhanging_mass(path, &fragment) : 0;
        targets->mass = max_float(targets->mass, mass);
        if (loose ? mass > 0 : !fragment.count)
            targets->chunks[targets->count++] = *chunk;
    }
}

// A loose fragment takes no more of the momentum than brings it up to the speed that it has to share.
static bool strike(Path *path, Drive *drive, bool loose)
{
    Targets targets;
    for (int i = 0; i < MOST_PUNCHES && path->work < 2 * MOST_IMPACT_WORK; i++) {
        list_targets(path, loose, &targets);
        if (!targets.count)
            break;
        const float impulse = drive->momentum * (loose ? targets.mass / (targets.mass + drive->mass) : 1);
        const Verdict verdict = solve_punch(path->bearer, path->arena, targets.chunks, targets.count,
                                            vec_scale(drive->direction, impulse), loose);
        path->work += verdict.work;
        drive->momentum -= impulse * verdict.borne;
        if (!verdict.broke)
            return false;
    }
    return true;
}

bool path_break_loose(Path *path, Drive *drive)
{
    return strike(path, drive, false);
}

void path_trim_plug(Path *path, Drive *drive)
{
    strike(path, drive, true);
}

static void eject_piece(const Path *path, uint32_t body, Vec3 way)
{
    const Fabric *fabric = &path->bearer->fabric;
    FOR_EACH_CHUNK(chunk, fabric, &fabric->store->pieces.items[body])
        eject_chunk(fabric, chunk, way);
    piece_enqueue(fabric->store, body, 0);
}

void path_eject(const Path *path, uint32_t chunk, Vec3 way)
{
    const Bearer *bearer = path->bearer;
    way = quat_rotate(bearer->placing.rotation, way);
    if (bearer->fabric.chunks[chunk].body != bearer->body) {
        eject_piece(path, bearer->fabric.chunks[chunk].body, way);
        return;
    }
    const Site site = open_loose_fragment(path, chunk);
    for (uint32_t node = 0; node < site.count; node++)
        eject_chunk(&bearer->fabric, site.chunks[node], way);
}

void path_send_off(const Path *path, uint32_t chunk, Vec3 impulse, Vec3 point)
{
    const Bearer *bearer = path->bearer;
    knock_chunk(&bearer->fabric, chunk, impulse, point);
    return_knock(&bearer->fabric, chunk, 0);
    push_body(path->simulation, bearer->body, quat_rotate(bearer->placing.rotation, impulse),
              placed_point(bearer->placing, point));
}
