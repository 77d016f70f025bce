// Radial impulses.
#include "runtime/api/body_motion.h"
#include "runtime/gameplay/blast_pieces.h"
#include "runtime/gameplay/rigid.h"
#include "runtime/query/query.h"

cairn_explosion cairn_explosion_defaults(cairn_position center, float radius, float impulse)
{
    return (cairn_explosion){.center = center,
                             .radius = radius,
                             .impulse = impulse,
                             .falloff = 1,
                             .max_speed = 100,
                             .filter = cairn_filter_defaults()};
}

static bool is_shielded(const cairn_world *world, const cairn_explosion *explosion, const cairn_hit *hit)
{
    if (!explosion->shielded || hit->distance <= 2 * SHIELD_SLACK)
        return false;
    // The line ends a little way toward the body's centre: its nearest point often lies on the floor.
    const Rigid body = rigid_of(world, hit->body);
    const Position center = position_from_api(explosion->center), point = position_from_api(hit->point);
    const Vec3 line = vec_add_scaled(position_sub(point, center), position_sub(body.center, point), 0.1f);
    const Vec3 direction = vec_normalize_or(line, vec_from_api(hit->normal));
    return line_is_shielded(world, explosion, direction, vec_length(line), hit->body);
}

static void push(cairn_world *world, const cairn_explosion *explosion, const cairn_hit *hit)
{
    const Rigid body = rigid_of(world, hit->body);
    // A body around the centre has no side that faces it, and is pushed at its centre of mass.
    const bool around = hit->distance <= 0;
    const Position point = around ? body.center : position_from_api(hit->point);
    const Vec3 outward = vec_negate(vec_from_api(hit->normal));
    const Vec3 direction =
        around ? vec_normalize_or(position_sub(point, position_from_api(explosion->center)), outward) : outward;
    const float share = blast_share(explosion, hit->distance);
    const float most =
        explosion->max_speed * inverse_or_zero(rigid_mobility(&body, position_sub(point, body.center), direction));
    const Vec3 impulse = vec_scale(direction, clamp_float(share * explosion->impulse, -most, most));
    push_with_impulse_at(world, hit->body, impulse, point);
}

typedef struct Blast {
    const cairn_explosion *explosion;
    cairn_hit *hits;
    uint32_t capacity, *count;
} Blast;

static cairn_status check_blast(Call *call, const void *arguments)
{
    const cairn_explosion *explosion = ((const Blast *)arguments)->explosion;
    TRY(check_pointer(call, "explosion", explosion));
    TRY(check_position(call, "center", explosion->center));
    TRY(check_number(call, "radius", explosion->radius, 1e-6f, 1e8f));
    TRY(check_number(call, "impulse", explosion->impulse, -1e12f, 1e12f));
    TRY(check_number(call, "falloff", explosion->falloff, 0, 1));
    return check_number(call, "max_speed", explosion->max_speed, 0, 1e4f);
}

static cairn_status find_exposed(const Call *call, cairn_world *world, void *arguments)
{
    const Blast *blast = arguments;
    cairn_query query = cairn_query_closest_point(blast->explosion->center, blast->explosion->radius);
    query.mode = CAIRN_QUERY_EACH_BODY;
    query.flags = CAIRN_QUERY_SKIP_STATIC | CAIRN_QUERY_SKIP_KINEMATIC;
    query.filter = blast->explosion->filter;
    TRY(run_query(call, &query, blast->hits, blast->capacity, blast->count));
    const uint32_t near = *blast->count;
    *blast->count = 0;
    for (uint32_t i = 0; i < near; i++)
        if (!is_shielded(world, blast->explosion, &blast->hits[i]))
            blast->hits[(*blast->count)++] = blast->hits[i];
    return CAIRN_OK;
}

static void push_exposed(cairn_world *world, void *arguments)
{
    const Blast *blast = arguments;
    for (uint32_t i = 0; i < *blast->count; i++)
        if (body_has_bonds(&world->structures, blast->hits[i].body.index))
            blast_piece_with_bonds(world, blast->explosion, blast->hits[i].body.index);
        else
            push(world, blast->explosion, &blast->hits[i]);
    blast_anchored_pieces(world, blast->explosion);
}

cairn_status cairn_world_explode(cairn_world *world, const cairn_explosion *explosion, cairn_hit *hits,
                                 uint32_t capacity, uint32_t *count)
{
    static const Command command = {.check = check_blast, .prepare = find_exposed, .apply = push_exposed};
    return submit_call(world, CALL_WITH(explosion), &command, &(Blast){explosion, hits, capacity, count});
}
