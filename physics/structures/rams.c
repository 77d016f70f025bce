#include "physics/structures/rams.h"

#include "physics/graph/pair_filter.h"
#include "physics/narrowphase/continuous.h"
#include "physics/structures/path.h"

typedef struct PieceSearch {
    const Structures *structures;
    const Simulation *simulation;
    uint32_t ram, from, least;
} PieceSearch;

static bool try_piece(void *context, uint32_t body)
{
    PieceSearch *search = context;
    const Graph *graph = &search->simulation->graph;
    const Bodies *bodies = &search->simulation->bodies;
    if (body >= search->from && body < search->least && body_has_bonds(search->structures, body) &&
        !(body_flags(bodies, body) & BODY_SENSOR) && !pair_is_ignored(&graph->pairs, bodies, body, search->ram) &&
        !joints_keep_apart(&graph->joints, bodies, body, search->ram))
        search->least = body;
    return true;
}

// The broadphase has no fixed order. A character's body stays out of walls only as its moves end.
uint32_t next_rammed_piece(const Structures *structures, const Simulation *simulation, uint32_t ram, uint32_t from)
{
    const Bodies *bodies = &simulation->bodies;
    if (!body_has_proxy(bodies, ram) || body_flags(bodies, ram) & (BODY_SENSOR | BODY_STANDS_IN) ||
        (vec_is_zero(bodies->motions[ram].move) && vec_is_zero(bodies->motions[ram].turn)))
        return NONE;
    PieceSearch search = {structures, simulation, ram, from, NONE};
    broadphase_query(simulation->graph.broadphase, path_bounds(bodies, ram), LAYER_STATIC, try_piece, &search);
    return search.least;
}

// N s, which is more than the bonds of its chunks can take.
static float overwhelming_momentum(const Path *path)
{
    const Fabric *fabric = &path->bearer->fabric;
    float force = 0;
    for (uint32_t i = 0; i < path->count; i++)
        FOR_EACH_INTACT_BOND(entry, fabric, path->chunks[i]) {
            const Bond *bond = &fabric->bonds[entry / 2];
            force += max_float(max_float(bond->tension, bond->compression), bond->shear) * bond->width * bond->height;
        }
    return min_float(10 * force * fabric->structure->impact_time, 1e15f);
}

static void sever(const Fabric *fabric, uint32_t chunk)
{
    FOR_EACH_INTACT_BOND(entry, fabric, chunk) {
        write_bond(fabric, entry / 2)->load = 1;
        write_bond(fabric, entry / 2)->health = 0;
    }
}

// The stress solve has the first word, so that what is weakest gives way. To a loose fragment the ram is as good as
// immovable if it is this much heavier than the whole piece.
static void break_out(Path *path)
{
    const Bearer *bearer = path->bearer;
    Vec3 move = vec_splat(0);
    for (uint32_t i = 0; i < path->count; i++)
        move = vec_add_scaled(move, move_at(&path->sweep, bearer->fabric.chunks[path->chunks[i]].center),
                              1 / (float)path->count);
    Drive drive = {vec_normalize_or(move, vec_splat(0)), 100 * path->simulation->bodies.infos[bearer->body].mass,
                   overwhelming_momentum(path)};
    path_break_loose(path, &drive);
    for (const uint32_t *chunk = path->chunks; chunk < path->chunks + path->count; chunk++)
        if (bearer->fabric.chunks[*chunk].body == bearer->body && !path_has_freed(path, *chunk))
            sever(&bearer->fabric, *chunk);
    drive.momentum = drive.mass * vec_length(move) / path->simulation->rules.dt;
    path_trim_plug(path, &drive);
}

// The chunks leave at the ram's speed.
static void ram_path(Path *path)
{
    const Fabric *fabric = &path->bearer->fabric;
    break_out(path);
    for (const uint32_t *index = path->chunks; index < path->chunks + path->count; index++) {
        const Chunk *chunk = &fabric->chunks[*index];
        const Vec3 move = move_at(&path->sweep, chunk->center);
        const float radius = fabric->parts[*index].geometry->outer_radius;
        path_eject(path, *index, vec_scale(vec_normalize_or(move, vec_splat(0)), 2 * radius));
        if (chunk->body == path->bearer->body)
            path_send_off(path, *index, vec_scale(move, chunk->mass / path->simulation->rules.dt), chunk->center);
    }
}

bool ram_through(Simulation *simulation, const Bearer *bearer, Arena arena, uint32_t ram)
{
    Path path = {simulation, bearer, arena, ram, sweep_on_piece(bearer, ram, 0), .is_past = true};
    bool cracks = false;
    do {
        path_trace(&path);
        for (uint32_t i = 0; i < path.count; i++)
            cracks |= bearer->fabric.chunks[path.chunks[i]].body == bearer->body;
        ram_path(&path);
    } while (path.overflows);
    return cracks;
}
