// Two balls that touched and still do, one pair per lane, straight from the bodies into the manifold. The test itself
// is so small that going through PairTest and Patch would cost several times as much.
#include "physics/base/wide.h"
#include "physics/simulation/wide/tables.h"
#include "physics/tuning.h"

typedef struct BallLanes {
    uint32_t a[LANES], b[LANES], links[LANES];
    Wide3 center_a; // from B's
    Mask a_moves, single_point;
} BallLanes;

ALWAYS_INLINE void gather_pairs(const Space *space, const uint32_t *pairs, uint32_t count, BallLanes *lanes)
{
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const Pair *pair = &space->pairs.items[pairs[min_u32(lane, count - 1)]];
        const Link *link = contact_link(space, pair->first_link);
        const Vec3 center = position_sub(space->bodies.poses[pair->a].center, space->bodies.poses[pair->b].center);
        lanes->a[lane] = pair->a;
        lanes->b[lane] = pair->b;
        lanes->links[lane] = pair->first_link;
        LANE(lanes->center_a.x, lane) = center.x;
        LANE(lanes->center_a.y, lane) = center.y;
        LANE(lanes->center_a.z, lane) = center.z;
        LANE(lanes->a_moves, lane) = -(link->a_type != BODY_STATIC);
        LANE(lanes->single_point, lane) = -(link->kind == KIND_POINT);
    }
}

// As vec_perpendicular().
ALWAYS_INLINE Wide3 perpendicular(Wide3 n)
{
    const Wide sign = wide_select(wide_less(n.z, wide_splat(0)), wide_splat(-1), wide_splat(1)),
               a = -1.0f / (sign + n.z);
    return (Wide3){1.0f + sign * n.x * n.x * a, sign * n.x * n.y * a, -sign * n.x};
}

ALWAYS_INLINE void replace_vector(const Records *manifolds, size_t offset, Mask done, Wide3 value)
{
    const Wide4 old = wide_load(manifolds, offset);
    wide_store(manifolds, offset, wide4_of(wide3_select(done, value, wide3_of(old)), old.w));
}

// Turns friction into the new axes. The quad's last number, the drift, starts again.
ALWAYS_INLINE void turn_grip(const Records *manifolds, size_t offset, Mask done, Wide c, Wide s)
{
    const Wide4 old = wide_load(manifolds, offset);
    wide_store(manifolds, offset,
               (Wide4){wide_select(done, c * old.x - s * old.y, old.x), wide_select(done, s * old.x + c * old.y, old.y),
                       old.z, wide_keep(~done, old.w)});
}

// Returns the lanes that it has refreshed.
ALWAYS_INLINE uint32_t refresh_lanes(const Space *space, const BallLanes *lanes)
{
    const Records a = records_at(space->bodies.motions, sizeof(BodyMotion), lanes->a),
                  b = records_at(space->bodies.motions, sizeof(BodyMotion), lanes->b);
    const Records manifolds = records_at(space->manifolds.items, sizeof(Manifold), lanes->links);
    const Wide4 motion_a = wide_load(&a, offsetof(BodyMotion, velocity)),
                motion_b = wide_load(&b, offsetof(BodyMotion, velocity));
    const Mask off_center =
        wide_positive(wide_load(&a, offsetof(BodyMotion, spin)).w + wide_load(&b, offsetof(BodyMotion, spin)).w);
    const Wide distance = wide3_length(lanes->center_a), size = wide_min(motion_a.w, motion_b.w),
               gap = distance - (motion_a.w + motion_b.w);
    const Wide3 normal = wide3_scale(lanes->center_a, -wide_inverse_or_zero(distance));
    const Wide3 velocity = wide3_sub(wide3_of(motion_b), wide3_of(motion_a));

    const Mask may_miss = wide_positive(gap) & wide_less(0.25f * size, wide3_length(velocity) * space->dt);
    const Mask same = wide_less(wide_splat(SAME_CONTACT),
                                wide3_dot(normal, wide3_of(wide_load(&manifolds, offsetof(Manifold, normal)))));
    const Mask done = lanes->single_point & ~off_center & ~may_miss & same & wide_less(gap, 2 * CONTACT_MARGIN * size);

    const Wide3 tangent = perpendicular(normal),
                old_tangent = wide3_of(wide_load(&manifolds, offsetof(Manifold, tangent)));
    const Wide c = wide3_dot(old_tangent, tangent), s = wide3_dot(old_tangent, wide3_cross(normal, tangent));
    const Wide3 point = wide3_scale(normal, -motion_b.w);
    replace_vector(&manifolds, offsetof(Manifold, normal), done, normal);
    replace_vector(&manifolds, offsetof(Manifold, tangent), done, tangent);
    replace_vector(&manifolds, offsetof(Manifold, arm_a), done,
                   wide3_keep(lanes->a_moves, wide3_sub(point, lanes->center_a)));
    replace_vector(&manifolds, offsetof(Manifold, arm_b), done, point);
    replace_vector(&manifolds, offsetof(Manifold, separations), done,
                   (Wide3){gap, wide_splat(ABSENT_POINT), wide_splat(ABSENT_POINT)});
    turn_grip(&manifolds, offsetof(Manifold, grip), done, c, s);
    turn_grip(&manifolds, offsetof(Manifold, slow_grip), done, c, s);
    return mask_lanes(done);
}

ALWAYS_INLINE void prefetch_pair(const Space *space, uint32_t id)
{
    const Pair *pair = &space->pairs.items[id];
    __builtin_prefetch(&space->bodies.poses[pair->a]);
    __builtin_prefetch(&space->bodies.poses[pair->b]);
    __builtin_prefetch(&space->bodies.motions[pair->a]);
    __builtin_prefetch(&space->bodies.motions[pair->b]);
    __builtin_prefetch(&space->manifolds.items[pair->first_link].normal, 1);
    __builtin_prefetch(&space->manifolds.items[pair->first_link].separations, 1);
}

uint32_t PER_ISA(refresh_balls)(const Space *space, uint32_t *pairs, uint32_t count)
{
    uint32_t left = 0;
    for (uint32_t first = 0; first < count; first += LANES) {
        BallLanes lanes;
        gather_pairs(space, pairs + first, count - first, &lanes);
        const uint32_t done = refresh_lanes(space, &lanes);
        for (uint32_t lane = 0; lane < min_u32(count - first, LANES); lane++) {
            prefetch_pair(space, pairs[min_u32(first + lane + 16, count - 1)]);
            const uint32_t id = pairs[first + lane];
            if (done >> lane & 1) {
                space->pairs.items[id].flags &= (uint16_t)~PAIR_STALE;
                contact_link(space, lanes.links[lane])->state = 0;
            } else {
                pairs[left++] = id;
            }
        }
    }
    return left;
}
