// Two balls that touched and still do, one pair per lane, straight from the bodies into the manifold. The test itself
// is so small that going through PairTest and Patch would cost several times as much.
#include "physics/narrowphase/wide/pair_lanes.h"
#include "physics/tuning.h"

typedef struct BallLanes {
    uint32_t a[LANES], b[LANES], contacts[LANES];
    Wide3 center_a; // from B's
    Mask a_moves, single_point;
} BallLanes;

ALWAYS_INLINE void gather_pairs(const Narrowphase *narrowphase, const uint32_t *pairs, uint32_t count, BallLanes *lanes)
{
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const Pair *pair = &narrowphase->graph->pairs.slots.items[pairs[min_u32(lane, count - 1)]];
        const Constraint *contact = contact_at(narrowphase->graph, pair->first_contact);
        const Vec3 center =
            position_sub(narrowphase->bodies->poses[pair->a].center, narrowphase->bodies->poses[pair->b].center);
        lanes->a[lane] = pair->a;
        lanes->b[lane] = pair->b;
        lanes->contacts[lane] = pair->first_contact;
        LANE(lanes->center_a.x, lane) = center.x;
        LANE(lanes->center_a.y, lane) = center.y;
        LANE(lanes->center_a.z, lane) = center.z;
        LANE(lanes->a_moves, lane) = -(contact->a_type != BODY_STATIC);
        LANE(lanes->single_point, lane) = -(contact->kernel == KERNEL_POINT);
    }
}

ALWAYS_INLINE void replace_vector(const Records *manifolds, size_t offset, Mask done, Wide3 value)
{
    const Wide4 old = wide_load(manifolds, offset);
    wide_store(manifolds, offset, wide4_of(wide3_select(done, value, wide3_of(old)), old.w));
}

// Turns friction into the new axes. The quad's last number, the drift, starts again.
ALWAYS_INLINE void turn_friction(const Records *manifolds, size_t offset, Mask done, Wide c, Wide s)
{
    const Wide4 old = wide_load(manifolds, offset);
    wide_store(manifolds, offset,
               (Wide4){wide_select(done, c * old.x - s * old.y, old.x), wide_select(done, s * old.x + c * old.y, old.y),
                       old.z, wide_keep(~done, old.w)});
}

// Returns the lanes that it has refreshed.
ALWAYS_INLINE uint32_t refresh_lanes(const Narrowphase *narrowphase, const BallLanes *lanes)
{
    const Records a = records_at(narrowphase->bodies->motions, sizeof(BodyMotion), lanes->a),
                  b = records_at(narrowphase->bodies->motions, sizeof(BodyMotion), lanes->b);
    const Records manifolds = records_at(manifolds_in_play(narrowphase->manifolds), sizeof(Manifold), lanes->contacts);
    const Wide3 velocity = wide3_sub(LOAD_VEC3(&b, BodyMotion, velocity), LOAD_VEC3(&a, BodyMotion, velocity));
    const Wide radius_a = LOAD_FLOAT(&a, BodyMotion, radius), radius_b = LOAD_FLOAT(&b, BodyMotion, radius);
    const Mask off_center = wide_positive(LOAD_FLOAT(&a, BodyMotion, lever) + LOAD_FLOAT(&b, BodyMotion, lever));
    const Wide distance = wide3_length(lanes->center_a), size = wide_min(radius_a, radius_b),
               gap = distance - (radius_a + radius_b);
    const Wide3 normal = wide3_scale(lanes->center_a, -wide_inverse_or_zero(distance));

    const Mask may_miss =
        wide_positive(gap) & wide_less(NEAR_MISS_SLIDE * size, wide3_length(velocity) * narrowphase->rules->dt);
    const Mask same = wide_less(wide_splat(SAME_CONTACT), wide3_dot(normal, LOAD_VEC3(&manifolds, Manifold, normal)));
    const Mask done = lanes->single_point & ~off_center & ~may_miss & same & wide_less(gap, 2 * CONTACT_MARGIN * size);

    const Wide3 tangent = wide3_perpendicular(normal), old_tangent = LOAD_VEC3(&manifolds, Manifold, tangent);
    const Wide c = wide3_dot(old_tangent, tangent), s = wide3_dot(old_tangent, wide3_cross(normal, tangent));
    const Wide3 point = wide3_scale(normal, -radius_b);
    replace_vector(&manifolds, QUAD_START(Manifold, normal, 3), done, normal);
    replace_vector(&manifolds, QUAD_START(Manifold, tangent, 3), done, tangent);
    replace_vector(&manifolds, QUAD_START(Manifold, arm_a, 3), done,
                   wide3_keep(lanes->a_moves, wide3_sub(point, lanes->center_a)));
    replace_vector(&manifolds, QUAD_START(Manifold, arm_b, 3), done, point);
    replace_vector(&manifolds, QUAD_START(Manifold, separations, 4), done,
                   (Wide3){gap, wide_splat(ABSENT_POINT), wide_splat(ABSENT_POINT)});
    turn_friction(&manifolds, QUAD_OF(Manifold, friction_force, drift_or_roll), done, c, s);
    turn_friction(&manifolds, QUAD_OF(Manifold, mean_friction, second_roll), done, c, s);
    return mask_lanes(done);
}

ALWAYS_INLINE void prefetch_pair(const Narrowphase *narrowphase, uint32_t id)
{
    const Pair *pair = &narrowphase->graph->pairs.slots.items[id];
    prefetch(&narrowphase->bodies->poses[pair->a]);
    prefetch(&narrowphase->bodies->poses[pair->b]);
    prefetch(&narrowphase->bodies->motions[pair->a]);
    prefetch(&narrowphase->bodies->motions[pair->b]);
    prefetch_to_write(&narrowphase->manifolds->items[pair->first_contact].normal);
    prefetch_to_write(&narrowphase->manifolds->items[pair->first_contact].separations);
}

uint32_t PER_ISA(refresh_balls)(const Narrowphase *narrowphase, uint32_t *pairs, uint32_t count)
{
    uint32_t left = 0;
    for (uint32_t first = 0; first < count; first += LANES) {
        BallLanes lanes;
        gather_pairs(narrowphase, pairs + first, count - first, &lanes);
        const uint32_t done = refresh_lanes(narrowphase, &lanes);
        for (uint32_t lane = 0; lane < min_u32(count - first, LANES); lane++) {
            prefetch_pair(narrowphase, pairs[min_u32(first + lane + 16, count - 1)]);
            const uint32_t id = pairs[first + lane];
            if (done >> lane & 1) {
                pair_in_play(&narrowphase->graph->pairs, id)->flags &= (uint16_t)~PAIR_STALE;
                contact_in_play(narrowphase->graph, lanes.contacts[lane])->state = 0;
            } else {
                pairs[left++] = id;
            }
        }
    }
    return left;
}
