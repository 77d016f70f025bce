// Turns pairs into tests: both poses in a frame at B's centre of mass, and how far ahead to look for contacts.
#include "physics/bodies/margins.h"
#include "physics/narrowphase/patches.h"
#include "physics/narrowphase/wide/pair_lanes.h"

#define VAST 1e3f // m: a body of this size may be a plane

_Static_assert(offsetof(PairMotion, lead) == offsetof(PairMotion, turn) + 12, "a quad may be stored at `turn`");

// What a pair's bodies are about to do in the step, in m.
typedef struct Travel {
    float all;     // the most by which any two of their points can near each other
    float centers; // the part of that which is not turning
    float of_a;    // all of A's own
} Travel;

static bool has_company(const Narrowphase *narrowphase, uint32_t body)
{
    const uint32_t island = narrowphase->bodies->nodes[body].island;
    return body_flags(narrowphase->bodies, body) & BODY_JOINED ||
           (island != NONE && narrowphase->graph->islands.slots.items[island].bodies > 1);
}

// For a pair that outruns the usual look ahead, where no sweep will stop it.
static float look_farther(const Narrowphase *narrowphase, const Pair *pair, Travel travel)
{
    const Bodies *bodies = narrowphase->bodies;
    const float size = pair_size(bodies, pair), usual = LOOK_AHEAD * size;
    const uint32_t type = bodies->nodes[pair->a].type;
    const float larger = max_float(bodies->motions[pair->a].radius, bodies->motions[pair->b].radius);
    if (type == BODY_DYNAMIC)
        return (body_flags(bodies, pair->a) | body_flags(bodies, pair->b)) & BODY_BULLET
                   ? usual
                   : min_float(travel.all,
                               usual + min_float(travel.centers, max_float(LOOK_AHEAD_DYNAMIC * size, larger)));
    const float ahead = has_company(narrowphase, pair->b) ? LOOK_AHEAD_IN_COMPANY * size : usual;
    return min_float(travel.all, type == BODY_KINEMATIC ? ahead + travel.of_a : ahead);
}

// What is not stored in a form that lanes can load.
typedef struct TestLanes {
    uint32_t pairs[LANES];
    Records tests;
    Wide3 center_a; // from B's
    Wide contact_size;
    Wide margins; // how many contact margins it gets: a pair that touches keeps its contacts farther
} TestLanes;

// Lanes past the end repeat the last pair, and so store the same test again.
ALWAYS_INLINE void open_lanes(const Narrowphase *narrowphase, const uint32_t *pairs, uint32_t count, PairTest *tests,
                              TestLanes *lanes)
{
    const Bodies *bodies = narrowphase->bodies;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const uint32_t index = min_u32(lane, count - 1);
        const Pair *pair = &narrowphase->graph->pairs.slots.items[pairs[index]];
        const BodyPose *a = &bodies->poses[pair->a], *b = &bodies->poses[pair->b];
        const Vec3 center = position_sub(a->center, b->center);
        prefetch(&bodies->motions[pair->a]);
        prefetch(&bodies->motions[pair->b]);
        lanes->pairs[lane] = pairs[index];
        lanes->tests.at[lane] = (char *)&tests[index];
        LANE(lanes->center_a.x, lane) = center.x;
        LANE(lanes->center_a.y, lane) = center.y;
        LANE(lanes->center_a.z, lane) = center.z;
        LANE(lanes->contact_size, lane) = pair_contact_size(bodies, pair);
        LANE(lanes->margins, lane) = (float)(1 + (pair->contact_count != 0));
        tests[index].touched = pair->contact_count != 0;
        tests[index].a.geometry = a->geometry;
        tests[index].b.geometry = b->geometry;
        tests[index].a.filter = &bodies->infos[pair->a].filter;
        tests[index].b.filter = &bodies->infos[pair->b].filter;
    }
}

// `side` is the offset of PairTest.a or PairTest.b. Returns the body's size.
ALWAYS_INLINE Wide store_pose(const TestLanes *lanes, size_t side, const Records *poses, Wide3 center)
{
    const WideQuat rotation = LOAD_QUAT(poses, BodyPose, rotation);
    const Wide4 local = wide_load(poses, QUAD_OF(BodyPose, local_center, size));
    const Wide3 position = wide3_sub(center, wide_quat_rotate(rotation, wide3_of(local)));
    wide_store(&lanes->tests, side + offsetof(Collider, pose.position), wide4_of(position, rotation.v.x));
    wide_store(&lanes->tests, side + offsetof(Collider, pose.rotation), wide4_of(rotation.v, rotation.w));
    return local.w;
}

// Returns the size of the smaller body.
ALWAYS_INLINE Wide store_poses(const Narrowphase *narrowphase, const TestLanes *lanes, uint32_t live, PairTest *tests)
{
    const BodyPose *all = narrowphase->bodies->poses;
    const BodyRecords poses = records_of_bodies(narrowphase, lanes->pairs, all);
    const Wide size_a = store_pose(lanes, offsetof(PairTest, a), &poses.a, lanes->center_a);
    const Wide size_b = store_pose(lanes, offsetof(PairTest, b), &poses.b, wide3_splat(vec_splat(0)));
    for (uint32_t vast = live & ~mask_lanes(wide_less(wide_max(size_a, size_b), wide_splat(VAST))); vast;
         vast &= vast - 1) {
        const uint32_t lane = lowest_bit(vast);
        const Pair *pair = &narrowphase->graph->pairs.slots.items[lanes->pairs[lane]];
        tests[lane].a.pose = body_transform(&all[pair->a], all[pair->b].center);
        tests[lane].b.pose = body_transform(&all[pair->b], all[pair->b].center);
    }
    return wide_min(size_a, size_b);
}

// Returns how far ahead each pair looks.
ALWAYS_INLINE Wide store_motion(const Narrowphase *narrowphase, const TestLanes *lanes, uint32_t live, Wide size)
{
    const Wide dt = wide_splat(narrowphase->rules->dt);
    const BodyRecords motions = records_of_bodies(narrowphase, lanes->pairs, narrowphase->bodies->motions);
    const Wide3 velocity_a = LOAD_VEC3(&motions.a, BodyMotion, velocity);
    const Wide3 velocity = wide3_sub(LOAD_VEC3(&motions.b, BodyMotion, velocity), velocity_a);
    const Wide4 a = wide_load(&motions.a, QUAD_OF(BodyMotion, spin, lever));
    const Wide4 b = wide_load(&motions.b, QUAD_OF(BodyMotion, spin, lever));
    const Wide centers = wide3_length(velocity) * dt, swing_a = a.w * wide3_length(wide3_of(a)) * dt;
    const Wide travel = centers + swing_a + b.w * wide3_length(wide3_of(b)) * dt;
    Wide ahead = wide_min(travel, LOOK_AHEAD * size);
    for (uint32_t fast = live & mask_lanes(wide_less(ahead, travel)); fast; fast &= fast - 1) {
        const int lane = (int)lowest_bit(fast);
        const float of_a = vec_length(wide3_lane(&velocity_a, lane)) * narrowphase->rules->dt + LANE(swing_a, lane);
        LANE(ahead, lane) = look_farther(narrowphase, &narrowphase->graph->pairs.slots.items[lanes->pairs[lane]],
                                         (Travel){LANE(travel, lane), LANE(centers, lane), of_a});
    }
    const Wide3 move = wide3_scale(wide3_add(velocity, wide3_cross(wide3_of(a), lanes->center_a)), dt);
    const Wide3 turn = wide3_scale(wide3_sub(wide3_of(b), wide3_of(a)), dt);
    wide_store(&lanes->tests, offsetof(PairTest, motion.move), wide4_of(move, turn.x));
    wide_store(&lanes->tests, offsetof(PairTest, motion.turn), wide4_of(turn, ahead));
    return ahead;
}

void PER_ISA(set_up_tests)(const Narrowphase *narrowphase, const uint32_t *pairs, uint32_t count, PairTest *tests)
{
    for (uint32_t first = 0; first < count; first += LANES) {
        const uint32_t live = live_lanes_of(count - first);
        TestLanes lanes;
        open_lanes(narrowphase, pairs + first, count - first, tests + first, &lanes);
        const Wide size = store_poses(narrowphase, &lanes, live, tests + first);
        const Wide ahead = store_motion(narrowphase, &lanes, live, size);
        const Wide margin = lanes.margins * contact_margin(lanes.contact_size) + ahead;
        for (uint32_t lane = 0; lane < min_u32(count - first, LANES); lane++) {
            tests[first + lane].margin = LANE(margin, lane);
            tests[first + lane].motion.lead = LANE(ahead, lane);
        }
    }
}
