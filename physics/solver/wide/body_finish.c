// Writes the solver bodies back to the store, renews fat boxes, and finds the bodies that need a sweep or freezing.
#include "physics/base/duo.h"
#include "physics/bodies/fat_box.h"
#include "physics/solver/wide/fat_lanes.h"
#include "physics/solver/wide/gyroscope.h"
#include "physics/solver/wide/tally_lanes.h"

#define ENERGY_ROUNDING 2e-6f // a share of a spin's energy that rounding can explain

typedef struct Finisher {
    const Batch *batch;
    uint32_t worker;
    Vec3 up;
    IndexBuffer moved, fast, lost;
} Finisher;

// The bodies after the step.
typedef struct Outcome {
    WideBody body;
    WideQuat rotation;
    Wide3 place; // the centre, rounded to float
    Wide size, radius, lever, thickness;
    WideInt flags;
    Mask sound, slender;
    Wide3 extents; // of a slender body's core from its centre, in its own axes
} Outcome;

ALWAYS_INLINE Wide sum_of_sizes(const Twist *twist)
{
    const Wide3 sizes = wide3_add(wide3_abs(twist->linear), wide3_abs(twist->angular));
    return sizes.x + sizes.y + sizes.z;
}

// As position_add(), with x and y in one register. Returns the result rounded to float.
ALWAYS_INLINE Quad position_move(Position *moved, const Position *from, Quad move)
{
    Duo xy;
    memcpy(&xy, from, sizeof xy);
    xy += duo_of_floats(move);
    memcpy(moved, &xy, sizeof xy);
    moved->z = from->z + (double)move[2];
    return quad_of_duos(xy, (Duo){moved->z, 0});
}

ALWAYS_INLINE void move_centers(BodyPose *poses, const BodyLanes *lanes, Outcome *outcome)
{
    Quad moves[LANES], places[LANES];
    Position moved[LANES];
    wide_store_quads(moves, wide4_of(outcome->body.travel.linear, wide_splat(0)));
    KEEP_IN_MEMORY(moves);
    for (int lane = 0; lane < LANES; lane++)
        places[lane] = position_move(&moved[lane], &poses[lanes->ids[lane]].center, moves[lane]);
    outcome->place = wide3_of(wide_load_quads(places));
    outcome->sound &= wide_less(largest_of(wide3_abs(outcome->place)), wide_splat(1.5f * (float)MAX_POSITION));
    for (uint32_t left = mask_lanes(outcome->sound); left; left &= left - 1)
        poses[lanes->ids[lowest_bit(left)]].center = moved[lowest_bit(left)];
}

// The solver saw the inertia as it was when the step began. Unless the body turned about its final spin, that spin now
// lies otherwise in it, and a rod's fast roll would count as a tumble. So it is cut to the energy that the solver left.
ALWAYS_INLINE void finish_precession(const Batch *batch, const BodyLanes *lanes, WideQuat old, Outcome *outcome)
{
    const Mask gyroscopic = wide_has_bits(outcome->flags, BODY_GYROSCOPIC);
    if (!mask_lanes(gyroscopic))
        return;
    const Precession precession = load_precession(batch, lanes->offsets);
    const Records dynamics = BODY_RECORDS(batch->bodies->dynamics, lanes);
    const WideMat3 old_axes = principal_axes(old, &dynamics), axes = principal_axes(outcome->rotation, &dynamics);
    const Wide3 inverse = LOAD_VEC3(&dynamics, BodyDynamics, inverse_inertia), moments = moments_from(inverse);
    const Wide3 spin = outcome->body.velocity.angular, local = wide_mat_apply_transposed(&axes, spin);
    const Wide3 ended = explicit_half_step(euler_coefficients(moments, inverse), local, precession.half_step);
    const Wide allowed = spin_energy(moments, wide_mat_apply_transposed(&old_axes, spin)) + precession.lent;
    const Wide share = wide_max(allowed, wide_splat(0)) / (spin_energy(moments, ended) + 1e-36f);
    const Wide3 turned = wide3_add(spin, wide_mat_apply(&axes, wide3_sub(ended, local)));
    const Wide scale = wide_select(wide_less(share, wide_splat(1 - ENERGY_ROUNDING)), wide_sqrt(share), wide_splat(1));
    outcome->body.velocity.angular = wide3_select(gyroscopic, wide3_scale(turned, scale), spin);
}

ALWAYS_INLINE Twist sound_twist(const Twist *twist, Mask sound, float limit)
{
    return (Twist){wide3_keep(sound, wide3_without_denormals(wide3_limit(twist->linear, wide_splat(limit)))),
                   wide3_keep(sound, wide3_without_denormals(wide3_limit(twist->angular, wide_splat(limit))))};
}

ALWAYS_INLINE void turn_bodies(const Records *poses, WideQuat old, Outcome *outcome)
{
    // A longer turn would overflow quat_from_turn(), here or when a sweep takes it back.
    outcome->body.travel.angular = wide3_limit(outcome->body.travel.angular, wide_splat(1e4f));
    const Wide3 turn = outcome->body.travel.angular;
    const WideQuat turned = wide_quat_normalize(wide_quat_mul(wide_quat_from_turn(turn), old));
    const Mask turns = wide_positive(wide3_dot(turn, turn));
    outcome->rotation =
        (WideQuat){wide3_select(turns, wide3_without_denormals(turned.v), old.v), wide_select(turns, turned.w, old.w)};
    STORE_QUAT(poses, BodyPose, rotation, outcome->rotation);
}

// Gives a new fat box to each body that needs one, and returns their lanes. The broadphase is not told.
ALWAYS_INLINE uint32_t refatten(const Batch *batch, const BodyLanes *lanes, const Outcome *outcome, Wide spin)
{
    const Records boxes = BODY_RECORDS(batch->bodies->boxes, lanes);
    Footprint footprint;
    footprint.place = outcome->place;
    measure_body(&footprint, &boxes, outcome->rotation, outcome->radius);
    footprint.outlook =
        look_ahead(outcome->flags, outcome->size, outcome->lever,
                   wide3_scale(outcome->body.velocity.linear, wide_splat(batch->rules->dt)), spin * batch->rules->dt);
    const uint32_t needy = mask_lanes(needs_new_box(&footprint, &boxes) & outcome->sound) & ((1U << lanes->count) - 1);
    if (!needy)
        return 0;
    const WideBox fat = new_fat_box(&footprint);
    for (uint32_t left = needy; left; left &= left - 1) {
        const int lane = (int)lowest_bit(left);
        BodyBox *box = &bodies_in_play(batch->bodies).boxes[lanes->ids[lane]];
        box->fat_lower = wide3_lane(&fat.lower, lane);
        box->fat_upper = wide3_lane(&fat.upper, lane);
    }
    return needy;
}

ALWAYS_INLINE void tally_bodies(const Finisher *finisher, const BodyLanes *lanes, const Outcome *outcome, Wide speed,
                                Wide spin)
{
    uint8_t *marks = bodies_in_play(finisher->batch->bodies).marks;
    const Wide limit = finisher->batch->rules->sleep_speed * judged_width(outcome->size) + 1e-20f;
    const Mask restless = wide_has_bits(outcome->flags, BODY_NEVER_SLEEPS) |
                          (wide_has_bits(outcome->flags, BODY_DRIVEN) & wide_positive(speed));
    const Wide share = wide_select(restless, wide_splat(HUGE_FLOAT), speed / limit);
    const Wide height = wide3_dot(outcome->place, wide3_splat(finisher->up)), smallness = 0.5f / outcome->size;
    const Mask may_bounce = wide_has_bits(outcome->flags, BODY_SPECIAL_SURFACE) &
                            wide_less(wide_splat(0.5f * finisher->batch->rules->bounce_speed), speed);
    const Wide pace = wide_select(may_bounce, wide_splat(HUGE_FLOAT), speed / outcome->size);
    const Wide turning = wide_keep(wide_positive(outcome->lever), spin);
    const Wide zero = wide_splat(0);
    tally_maxima(finisher->batch, lanes->offsets, finisher->worker, TALLY_FOUR(strain.stretch, pace),
                 (Wide4){zero, zero, share, pace});
    tally_maxima(finisher->batch, lanes->offsets, finisher->worker, TALLY_FOUR(spin, smallness),
                 (Wide4){turning, height, -height, smallness});
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        marks[lanes->ids[lane]] &= (uint8_t) ~(MARK_BOX_MOVED | MARK_JUMPED);
}

// m that a turn can bring the surface nearer to anything. A log that rolls moves no point far, however long it is.
ALWAYS_INLINE Wide swing_of(const Outcome *outcome, Wide3 turn)
{
    const Wide by_lever = outcome->lever * wide3_length(turn);
    if (!mask_lanes(outcome->slender))
        return by_lever;
    const Wide3 t = wide3_abs(wide_quat_rotate(wide_quat_conjugate(outcome->rotation), turn)), h = outcome->extents;
    const Wide by_box = wide3_length((Wide3){t.y * h.z + t.z * h.y, t.z * h.x + t.x * h.z, t.x * h.y + t.y * h.x});
    return wide_select(outcome->slender, wide_min(by_box, by_lever), by_lever);
}

ALWAYS_INLINE void find_slender(const Bodies *bodies, const BodyLanes *lanes, Outcome *outcome)
{
    outcome->slender = wide_less(SLENDER * outcome->thickness, outcome->lever);
    outcome->extents = wide3_all(wide_splat(0));
    if (!mask_lanes(outcome->slender))
        return;
    const Records boxes = BODY_RECORDS(bodies->boxes, lanes);
    outcome->extents =
        wide3_add(wide3_abs(LOAD_VEC3(&boxes, BodyBox, core_center)), LOAD_VEC3(&boxes, BodyBox, core_half));
}

// Returns whether the move had to change.
static bool keep_from_sinking(const Batch *batch, uint32_t body, Vec3 *move, Vec3 turn)
{
    bool changed = false;
    for (uint32_t id = batch->bodies->nodes[body].first_constraint[FAMILY_CONTACT]; id != NONE;
         id = contact_at(batch->graph, id)->next_owned) {
        const Constraint *contact = contact_at(batch->graph, id);
        if (contact->a_type != BODY_STATIC || contact->state & CONTACT_UNSOLVED)
            continue;
        const Vec3 back = constraint_kernel(batch->kernels, contact->kernel)->undo_sinking(batch, id, *move, turn);
        if (!vec_is_zero(back)) {
            *move = vec_add(*move, back);
            changed = true;
        }
    }
    return changed;
}

// Returns the lanes of those that it has moved.
ALWAYS_INLINE uint32_t hold_up_slender(const Batch *batch, const BodyLanes *lanes, Outcome *outcome)
{
    Twist *travel = &outcome->body.travel;
    uint32_t held = 0;
    for (uint32_t left = mask_lanes(outcome->slender & outcome->sound); left; left &= left - 1) {
        const int lane = (int)lowest_bit(left);
        Vec3 move = wide3_lane(&travel->linear, lane);
        if (!keep_from_sinking(batch, lanes->ids[lane], &move, wide3_lane(&travel->angular, lane)))
            continue;
        LANE(travel->linear.x, lane) = move.x;
        LANE(travel->linear.y, lane) = move.y;
        LANE(travel->linear.z, lane) = move.z;
        held |= 1U << lane;
    }
    return held;
}

// m by which the surface has strayed from the way to an expected move and turn. To stop short is not to stray.
ALWAYS_INLINE Wide straying(const Outcome *outcome, Wide3 move, Wide3 turn)
{
    const Twist *travel = &outcome->body.travel;
    const Wide weight = outcome->lever * outcome->lever,
               expected = wide3_dot(move, move) + weight * wide3_dot(turn, turn);
    const Wide along = wide3_dot(travel->linear, move) + weight * wide3_dot(travel->angular, turn);
    const Wide share = wide_clamp(along * wide_inverse_or_zero(expected), wide_splat(0), wide_splat(1));
    return wide3_length(wide3_add_scaled(travel->linear, move, -share)) +
           swing_of(outcome, wide3_add_scaled(travel->angular, turn, -share));
}

// Whether a body did little that its contacts were not ready for. They are made for the velocity that a step starts
// with, are kept on the strength of the last step's move, and take a turning point to go straight. `motions` still
// holds that velocity and that move.
ALWAYS_INLINE Mask was_foreseen(const Records *motions, const Outcome *outcome, float dt)
{
    const Twist *travel = &outcome->body.travel;
    const Wide angle = wide3_length(travel->angular), swing = swing_of(outcome, travel->angular);
    const Wide from_move =
        straying(outcome, LOAD_VEC3(motions, BodyMotion, move), LOAD_VEC3(motions, BodyMotion, turn));
    const Wide from_velocity = straying(outcome, wide3_scale(LOAD_VEC3(motions, BodyMotion, velocity), wide_splat(dt)),
                                        wide3_scale(LOAD_VEC3(motions, BodyMotion, spin), wide_splat(dt)));
    return wide_less(angle, wide_splat(TURN_AHEAD)) &
           wide_less(wide3_length(travel->linear) + swing, LOOK_AHEAD * outcome->size) &
           wide_less(wide_max(from_move, from_velocity) + 0.5f * swing * angle, FAST_TRAVEL * outcome->thickness);
}

static void follow_up(Finisher *finisher, uint32_t body, bool new_box, bool fast, bool foreseen, bool lost)
{
    Bodies *bodies = finisher->batch->bodies;
    const uint32_t flags = body_flags(bodies, body);
    body_clear_load(bodies, body);
    if (lost)
        index_buffer_add(&finisher->lost, body);
    if (lost || !bodies->poses[body].geometry || !(new_box || fast))
        return;
    if (fast && !(flags & (BODY_DRIVEN | BODY_SENSOR))) {
        index_buffer_add(&finisher->fast, body);
        bodies_in_play(bodies).marks[body] |= MARK_FAST | (foreseen ? MARK_FORESEEN : 0);
    }
    if (fast && flags & BODY_DRIVEN)
        body_fatten_over_path(bodies, body);
    else if (!new_box)
        return;
    broadphase_set_box(finisher->batch->graph->broadphase, body, body_fat_box(&bodies->boxes[body]));
    bodies_in_play(bodies).marks[body] |= MARK_BOX_MOVED;
    index_buffer_add(&finisher->moved, body);
}

ALWAYS_INLINE void load_outcome(const Batch *batch, const BodyLanes *lanes, Outcome *outcome)
{
    outcome->body = load_body(batch->solver_bodies, lanes->offsets);
    outcome->sound =
        wide_less(sum_of_sizes(&outcome->body.velocity) + sum_of_sizes(&outcome->body.travel), wide_splat(1e18f));
    KEEP_IN_MEMORY(*outcome);
    const Records dynamics = BODY_RECORDS(batch->bodies->dynamics, lanes);
    outcome->flags = LOAD_BITS(&dynamics, BodyDynamics, flags);
    const Records motions = BODY_RECORDS(batch->bodies->motions, lanes);
    outcome->radius = LOAD_FLOAT(&motions, BodyMotion, radius);
    outcome->lever = LOAD_FLOAT(&motions, BodyMotion, lever);
    outcome->thickness = LOAD_FLOAT(&motions, BodyMotion, thickness);
    find_slender(batch->bodies, lanes, outcome);
    KEEP_IN_MEMORY(*outcome);
}

ALWAYS_INLINE void move_bodies(const Batch *batch, const BodyLanes *lanes, Outcome *outcome)
{
    BodyPose *all = bodies_in_play(batch->bodies).poses;
    move_centers(all, lanes, outcome);
    outcome->body.travel = sound_twist(&outcome->body.travel, outcome->sound, 1e9f);
    const Records poses = BODY_RECORDS(all, lanes);
    const WideQuat old = LOAD_QUAT(&poses, BodyPose, rotation);
    outcome->size = LOAD_FLOAT(&poses, BodyPose, size);
    turn_bodies(&poses, old, outcome);
    finish_precession(batch, lanes, old, outcome);
    outcome->body.velocity = sound_twist(&outcome->body.velocity, outcome->sound, MAX_SPEED);
    KEEP_IN_MEMORY(*outcome);
}

ALWAYS_INLINE void finish_lanes(Finisher *finisher, const BodyLanes *lanes)
{
    const Batch *batch = finisher->batch;
    const BodiesInPlay in_play = bodies_in_play(batch->bodies);
    Outcome outcome;
    load_outcome(batch, lanes, &outcome);
    const uint32_t held = hold_up_slender(batch, lanes, &outcome);
    move_bodies(batch, lanes, &outcome);

    const Twist *velocity = &outcome.body.velocity, *travel = &outcome.body.travel;
    const Wide angle = wide3_length(travel->angular), distance = wide3_length(travel->linear);
    const Wide swing = swing_of(&outcome, travel->angular);
    const uint32_t in_use = (1U << lanes->count) - 1;
    const uint32_t fast = batch->rules->continuous
                              ? in_use & mask_lanes(wide_less(FAST_TRAVEL * outcome.thickness, distance + swing))
                              : 0;
    const Records motions = BODY_RECORDS(in_play.motions, lanes);
    const uint32_t foreseen = fast ? fast & mask_lanes(was_foreseen(&motions, &outcome, batch->rules->dt)) : 0;
    STORE_VEC3_AND(&motions, BodyMotion, velocity, velocity->linear, radius, outcome.radius);
    STORE_VEC3_AND(&motions, BodyMotion, spin, velocity->angular, lever, outcome.lever);
    STORE_VEC3_AND(&motions, BodyMotion, move, travel->linear, swing, swing);
    STORE_VEC3_AND(&motions, BodyMotion, turn, travel->angular, thickness, outcome.thickness);

    const Wide spin = wide3_length(velocity->angular);
    const Wide speed = wide_max(wide3_length(velocity->linear) + spin * outcome.radius,
                                (distance + angle * outcome.radius) / batch->rules->dt);
    tally_bodies(finisher, lanes, &outcome, speed, spin);
    for (uint32_t left = held; left; left &= left - 1)
        in_play.marks[lanes->ids[lowest_bit(left)]] |= MARK_JUMPED;

    const uint32_t lost = mask_lanes(~outcome.sound);
    if (batch->short_steps > 1) { // the rest waits for the end of the whole step
        for (uint32_t left = lost & in_use; left; left &= left - 1)
            in_play.marks[lanes->ids[lowest_bit(left)]] |= MARK_LOST;
        return;
    }
    const uint32_t new_box = refatten(batch, lanes, &outcome, spin);
    for (uint32_t left = new_box & in_use; left; left &= left - 1)
        broadphase_prefetch_box(batch->graph->broadphase, lanes->ids[lowest_bit(left)]);
    const uint32_t unusual = new_box | lost | fast | mask_lanes(wide_has_bits(outcome.flags, BODY_LOADED));
    for (uint32_t left = unusual & in_use; left; left &= left - 1) {
        const int lane = (int)lowest_bit(left);
        follow_up(finisher, lanes->ids[lane], new_box >> lane & 1, fast >> lane & 1, foreseen >> lane & 1,
                  lost >> lane & 1);
    }
}

void PER_ISA(finish_bodies)(const Batch *batch, uint32_t begin, uint32_t end, uint32_t worker)
{
    const Bodies *bodies = batch->bodies;
    FollowUps *follow_ups = batch->follow_ups;
    Finisher finisher;
    finisher.batch = batch;
    finisher.worker = worker;
    finisher.up = vec_normalize_or(vec_negate(batch->rules->gravity), vec_splat(0));
    index_buffer_open(&finisher.moved, &follow_ups->moved, follow_ups->claim);
    index_buffer_open(&finisher.fast, &follow_ups->fast, follow_ups->claim);
    index_buffer_open(&finisher.lost, &follow_ups->lost, follow_ups->claim);
    for (uint32_t first = begin; first < end; first += LANES) {
        for (uint32_t i = first + 16; i < min_u32(first + 16 + LANES, end); i++) {
            prefetch_to_write(&bodies->poses[batch->body_ids[i]]);
            prefetch_to_write(&bodies->motions[batch->body_ids[i]]);
            prefetch(&bodies->dynamics[batch->body_ids[i]].flags);
            prefetch(&bodies->boxes[batch->body_ids[i]]);
        }
        BodyLanes lanes;
        open_body_lanes(&lanes, batch, first, end);
        finish_lanes(&finisher, &lanes);
    }
    index_buffer_flush(&finisher.moved);
    index_buffer_flush(&finisher.fast);
    index_buffer_flush(&finisher.lost);
}
