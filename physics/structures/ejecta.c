#include "physics/structures/ejecta.h"

#include "physics/bodies/body_traits.h"
#include "physics/constraints/contact/response.h"

void eject_chunk(const Fabric *fabric, uint32_t chunk, Vec3 way)
{
    Chunk *ejected = write_chunk(fabric, chunk);
    ejected->way_out = way;
    ejected->ejection = EJECTION_TIME;
}

bool piece_is_ejected(const Structures *structures, uint32_t body)
{
    if (!body_is_piece(structures, body))
        return false;
    const RigidPiece *piece = &structures->pieces.items[body];
    return structures->chunks.items[structures->slots.items[piece->structure].first_chunk + piece->first_chunk]
               .ejection > 0;
}

void update_ejection(Structures *structures, Simulation *simulation, uint32_t body)
{
    Bodies *bodies = &simulation->bodies;
    const bool is_ejected = piece_is_ejected(structures, body) && body_is_dynamic(bodies, body);
    if (is_ejected == ((body_flags(bodies, body) & BODY_EJECTED) != 0))
        return;
    write_dynamics(bodies, body)->flags ^= BODY_EJECTED;
    body_derive_dynamics(bodies, body);
    if (!is_ejected)
        return;
    body_flag_pairs(&simulation->graph.pairs, bodies, body, PAIR_SPECIAL | PAIR_STALE);
    piece_enqueue(structures, body, 0);
}

// Of an ejected piece, `other` may be the rim if it is a piece of the same structure that stays behind.
static bool may_be_rim(const Structures *structures, const Bodies *bodies, uint32_t body, uint32_t other)
{
    return !(body_flags(bodies, other) & BODY_EJECTED) && body_is_piece(structures, other) &&
           structures->pieces.items[other].structure == structures->pieces.items[body].structure;
}

// A floor stays solid, unless the way leads into it.
bool is_crushed_rim(const Structures *structures, const Simulation *simulation, const Pair *pair, const Patch *patch)
{
    const Bodies *bodies = &simulation->bodies;
    const bool is_b = body_flags(bodies, pair->b) & BODY_EJECTED;
    const uint32_t body = is_b ? pair->b : pair->a, other = is_b ? pair->a : pair->b;
    if (!(body_flags(bodies, body) & BODY_EJECTED) || !body_is_piece(structures, body) ||
        !may_be_rim(structures, bodies, body, other))
        return false;
    const RigidPiece *piece = &structures->pieces.items[body];
    const Fabric fabric = fabric_to_read(structures, piece->structure);
    const uint32_t part = is_b ? patch->feature_b.part : patch->feature_a.part;
    const uint32_t index = part == NONE ? piece->first_chunk : part;
    const Chunk *chunk = &fabric.chunks[index];
    const Vec3 normal = is_b ? patch->normal : vec_negate(patch->normal), gravity = simulation->rules.gravity;
    const float length = vec_length(chunk->way_out);
    if (-vec_dot(normal, gravity) > FLOOR_COSINE * vec_length(gravity) &&
        -vec_dot(normal, chunk->way_out) < STEEPEST_RAMP * length)
        return false;
    const Vec3 point = point_in_placing(piece_placing(structures, bodies, other),
                                        position_add(bodies->poses[pair->b].center, patch->points[0]));
    return vec_length(vec_sub(point, chunk->center)) < length + 2 * fabric.parts[index].geometry->outer_radius;
}

// Whether it is inside the rim, and still on its way out.
static bool is_passing(const Structures *structures, const Simulation *simulation, uint32_t body, Vec3 way)
{
    const Graph *graph = &simulation->graph;
    const Bodies *bodies = &simulation->bodies;
    for (uint32_t entry = bodies->nodes[body].first_pair; entry != NONE;
         entry = next_pair_entry(&graph->pairs, entry)) {
        const Pair *pair = &graph->pairs.slots.items[entry / 2];
        if (!may_be_rim(structures, bodies, body, pair->a ^ pair->b ^ body))
            continue;
        for (uint32_t id = pair->first_contact; id != NONE; id = contact_at(graph, id)->next_in_pair) {
            const Manifold *manifold = &simulation->manifolds.items[id];
            const float speed = closing_at(bodies, pair, manifold->arm_b, body == pair->a ? way : vec_negate(way));
            if (contact_at(graph, id)->state & CONTACT_MUTED && manifold_separation(manifold) < 0 &&
                speed > SLOWEST_EJECTION * vec_length(way))
                return true;
        }
    }
    return false;
}

static void age_piece(Structures *structures, Simulation *simulation, uint32_t body)
{
    const RigidPiece *piece = &structures->pieces.items[body];
    const Fabric fabric = fabric_of(structures, piece->structure);
    if (is_passing(structures, simulation, body, fabric.chunks[piece->first_chunk].way_out))
        return;
    FOR_EACH_CHUNK(chunk, &fabric, piece)
        write_chunk(&fabric, chunk)->ejection = max_float(fabric.chunks[chunk].ejection - simulation->rules.dt, 0);
    update_ejection(structures, simulation, body);
}

// The ejected chunks of a piece that has just been punched are yet to leave it.
void age_ejecta(Structures *structures, Simulation *simulation)
{
    for (uint32_t i = 0; i < structures->queue.count; i++) {
        const uint32_t body = structures->queue.items[i];
        if (!piece_is_ejected(structures, body))
            continue;
        if (body_flags(&simulation->bodies, body) & BODY_EJECTED)
            age_piece(structures, simulation, body);
        else if (!(structures->pieces.items[body].flags & PIECE_CRACKED))
            update_ejection(structures, simulation, body);
    }
}
