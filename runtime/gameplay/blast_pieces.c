#include "runtime/gameplay/blast_pieces.h"

#include "physics/structures/knocks.h"
#include "physics/tuning.h"
#include "runtime/api/body_motion.h"
#include "runtime/query/query.h"
#include "runtime/world/convert.h"
#include "runtime/world/surfaces.h"

bool line_is_shielded(const cairn_world *world, const cairn_explosion *explosion, Vec3 direction, float length,
                      cairn_body target)
{
    const Position start = position_add(position_from_api(explosion->center), vec_scale(direction, SHIELD_SLACK));
    cairn_query sight =
        cairn_query_ray(position_to_api(start), vec_to_api(direction), max_float(length - 2 * SHIELD_SLACK, 0));
    sight.mode = CAIRN_QUERY_ANY;
    sight.flags = CAIRN_QUERY_SKIP_DYNAMIC | CAIRN_QUERY_SKIP_INSIDE;
    sight.filter = explosion->filter;
    sight.ignored = &target;
    sight.ignored_count = 1;
    uint32_t count = 0;
    run_query(&(Call){.world = world, .name = "cairn_world_explode", .item = NONE}, &sight, NULL, 0, &count);
    return count > 0;
}

typedef struct Exposure {
    cairn_world *world;
    const cairn_explosion *explosion;
    uint32_t body;
    Filter filter;
    Fabric fabric;
    Placing placing;
    Vec3 center;    // of the explosion, in the structure's axes
    float nearest;  // m to any chunk
    float fiercest; // the highest intensity
    float total;    // of the weights
} Exposure;

static float distance_to(const Exposure *exposure, const Part *part)
{
    const Vec3 nearest = vec_min(vec_max(exposure->center, part->bounds.lower), part->bounds.upper);
    return vec_length(vec_sub(nearest, exposure->center));
}

// The solid angle of a patch of a flat wall falls with the cube of its distance.
static float intensity_at(const Exposure *exposure, const Part *part, uint32_t chunk)
{
    const Filter *filter = part_filter(part, &exposure->world->simulation.bodies.infos[exposure->body].filter);
    const float gap = distance_to(exposure, part);
    if (gap > exposure->explosion->radius || !filters_collide(filter, &exposure->filter))
        return 0;
    const float squared = vec_length_squared(vec_sub(exposure->fabric.chunks[chunk].center, exposure->center)) +
                          square(part->geometry->inner_radius) + 1e-12f;
    return blast_share(exposure->explosion, gap) / (squared * sqrtf(squared));
}

static float weight_of(const Exposure *exposure, const Part *part, uint32_t chunk)
{
    const float intensity = intensity_at(exposure, part, chunk);
    const float volume = exposure->fabric.chunks[chunk].mass / chunk_density(&exposure->fabric, chunk);
    return intensity >= FAINTEST_BLAST * exposure->fiercest ? intensity * volume : 0;
}

static bool find_fiercest(void *context, const Part *part, uint32_t chunk)
{
    Exposure *exposure = context;
    const float intensity = intensity_at(exposure, part, chunk);
    exposure->fiercest = max_float(exposure->fiercest, intensity);
    if (intensity > 0)
        exposure->nearest = min_float(exposure->nearest, distance_to(exposure, part));
    return true;
}

static bool add_weight(void *context, const Part *part, uint32_t chunk)
{
    Exposure *exposure = context;
    exposure->total += weight_of(exposure, part, chunk);
    return true;
}

static bool blast_chunk(void *context, const Part *part, uint32_t index)
{
    const Exposure *exposure = context;
    cairn_world *world = exposure->world;
    const cairn_explosion *explosion = exposure->explosion;
    const Chunk *chunk = &exposure->fabric.chunks[index];
    const cairn_body body = body_handle(world, exposure->body);
    const float share = weight_of(exposure, part, index) / exposure->total * blast_share(explosion, exposure->nearest);
    const float most = explosion->max_speed * chunk->mass;
    const float impulse = clamp_float(share * explosion->impulse, -most, most);
    const Vec3 line = vec_sub(chunk->center, exposure->center), away = vec_normalize_or(line, (Vec3){0, 1, 0});
    const Vec3 direction = quat_rotate(exposure->placing.rotation, away);
    if (impulse == 0 || (explosion->shielded && line_is_shielded(world, explosion, direction, vec_length(line), body)))
        return true;
    knock_chunk(&exposure->fabric, index, vec_scale(away, impulse), chunk->center);
    if (body_is_dynamic(&world->simulation.bodies, exposure->body))
        push_with_impulse_at(world, body, vec_scale(direction, impulse),
                             placed_point(exposure->placing, chunk->center));
    return true;
}

static void visit_chunks_in_reach(Exposure *exposure, PartVisitor *visit)
{
    const RigidPiece *piece = &exposure->world->structures.pieces.items[exposure->body];
    if (piece->flags & PIECE_SINGLE)
        visit(exposure, &exposure->fabric.parts[piece->first_chunk], piece->first_chunk);
    else
        parts_visit(as_compound(exposure->world->simulation.bodies.poses[exposure->body].geometry),
                    bounds_around(exposure->center, vec_splat(exposure->explosion->radius)), visit, exposure);
}

void blast_piece_with_bonds(cairn_world *world, const cairn_explosion *explosion, uint32_t body)
{
    Structures *structures = &world->structures;
    Exposure exposure = {.world = world,
                         .explosion = explosion,
                         .body = body,
                         .filter = filter_from_api(&explosion->filter),
                         .fabric = fabric_of(structures, structures->pieces.items[body].structure),
                         .placing = piece_placing(structures, &world->simulation.bodies, body),
                         .nearest = explosion->radius};
    exposure.center = point_in_placing(exposure.placing, position_from_api(explosion->center));
    visit_chunks_in_reach(&exposure, find_fiercest);
    visit_chunks_in_reach(&exposure, add_weight);
    if (exposure.total > 0 && exposure.total < HUGE_FLOAT)
        visit_chunks_in_reach(&exposure, blast_chunk);
}

void blast_anchored_pieces(cairn_world *world, const cairn_explosion *explosion)
{
    const Bodies *bodies = &world->simulation.bodies;
    for (uint32_t body = 0; body < world->structures.pieces.count; body++)
        if (body_has_bonds(&world->structures, body) && !body_is_dynamic(bodies, body) &&
            !body_is_disabled(bodies, body) && !(body_flags(bodies, body) & BODY_SENSOR))
            blast_piece_with_bonds(world, explosion, body);
}
