// Writes the solver's rows back to the bodies, renews fat boxes, and finds the bodies that need a sweep or freezing.
#include "physics/base/pages.h"
#include "physics/bodies/fat_box.h"
#include "physics/solver/wide/fat_lanes.h"
#include "physics/solver/wide/gyroscope.h"

typedef struct Finisher {
    const Batch *batch;
    uint32_t worker;
    Vec3 up;
    IndexBuffer moved, fast, lost;
} Finisher;

// The bodies after the step.
typedef struct Outcome {
    WideRow row;
    WideQuat rotation;
    Wide3 place; // the centre, rounded to float
    Wide size, radius, lever;
    WideInt flags;
    Mask sound;
} Outcome;

ALWAYS_INLINE Wide sum_of_sizes(const Twist *twist)
{
    const Wide3 sizes = wide3_add(wide3_abs(twist->linear), wide3_abs(twist->angular));
    return sizes.x + sizes.y + sizes.z;
}

ALWAYS_INLINE void move_centers(const Bodies *bodies, const BodyLanes *lanes, Outcome *outcome)
{
    for (int lane = 0; lane < lanes->count; lane++) {
        Position *center = &bodies->poses[lanes->ids[lane]].center;
        const Position moved = position_add(*center, wide3_lane(&outcome->row.travel.linear, lane));
        const Vec3 place = position_round(moved);
        const bool in_range =
            max_float(fabsf(place.x), max_float(fabsf(place.y), fabsf(place.z))) < 1.5f * (float)MAX_POSITION;
        if (in_range && LANE(outcome->sound, lane))
            *center = moved;
        else
            LANE(outcome->sound, lane) = 0;
        LANE(outcome->place.x, lane) = place.x;
        LANE(outcome->place.y, lane) = place.y;
        LANE(outcome->place.z, lane) = place.z;
    }
    // Padding lanes write to the last body too, so they must agree with it.
    for (int lane = lanes->count; lane < LANES; lane++)
        LANE(outcome->sound, lane) = LANE(outcome->sound, lanes->count - 1);
}

ALWAYS_INLINE void finish_precession(const Batch *batch, const BodyLanes *lanes, const Records *responses,
                                     Outcome *outcome)
{
    if (!mask_lanes(wide_has_bits(outcome->flags, BODY_GYROSCOPIC)))
        return;
    const Records masses = records_at(batch->masses, 1, lanes->rows);
    const Wide half_step = wide_load(&masses, offsetof(RowMass, kick_mixed)).z;
    const WideMat3 axes = principal_axes(outcome->rotation, responses);
    const Wide3 c = euler_coefficients(wide3_of(wide_load(responses, offsetof(BodyResponse, inverse_inertia))));
    const Wide3 spin = outcome->row.velocity.angular, local = wide_mat_apply_transposed(&axes, spin);
    const Wide3 change = wide_mat_apply(&axes, wide3_sub(explicit_half_step(c, local, half_step), local));
    outcome->row.velocity.angular = wide3_select(wide_positive(half_step), wide3_add(spin, change), spin);
}

ALWAYS_INLINE Twist sound_twist(const Twist *twist, Mask sound, float limit)
{
    return (Twist){wide3_keep(sound, wide3_without_dust(wide3_limit(twist->linear, wide_splat(limit)))),
                   wide3_keep(sound, wide3_without_dust(wide3_limit(twist->angular, wide_splat(limit))))};
}

ALWAYS_INLINE void turn_bodies(const Records *poses, Outcome *outcome)
{
    const WideQuat old = wide_quat_of(wide_load(poses, offsetof(BodyPose, rotation)));
    // A longer turn would overflow quat_from_turn(), here or when a sweep takes it back.
    outcome->row.travel.angular = wide3_limit(outcome->row.travel.angular, wide_splat(1e4f));
    const Wide3 turn = outcome->row.travel.angular;
    const WideQuat turned = wide_quat_normalize(wide_quat_mul(wide_quat_from_turn(turn), old));
    const Mask turns = wide_positive(wide3_dot(turn, turn));
    outcome->rotation =
        (WideQuat){wide3_select(turns, wide3_without_dust(turned.v), old.v), wide_select(turns, turned.w, old.w)};
    wide_store(poses, offsetof(BodyPose, rotation), wide4_of(outcome->rotation.v, outcome->rotation.w));
}

// Gives a new fat box to each body that needs one, and returns their lanes. The broadphase is not told.
ALWAYS_INLINE uint32_t refatten(const Space *space, const BodyLanes *lanes, const Outcome *outcome, Wide spin)
{
    const Records boxes = BODY_RECORDS(space->bodies.boxes, lanes);
    Footprint footprint;
    footprint.place = outcome->place;
    footprint.size = outcome->size;
    measure_body(&footprint, &boxes, outcome->rotation, outcome->radius);
    look_ahead(&footprint, outcome->flags, wide3_scale(outcome->row.velocity.linear, wide_splat(space->dt)),
               spin * space->dt, outcome->lever);
    const uint32_t needy = mask_lanes(needs_new_box(&footprint, &boxes) & outcome->sound) & ((1U << lanes->count) - 1);
    if (!needy)
        return 0;
    const WideBox fat = new_fat_box(&footprint);
    for (uint32_t left = needy; left; left &= left - 1) {
        const int lane = __builtin_ctz(left);
        BodyBox *box = &space->bodies.boxes[lanes->ids[lane]];
        box->fat_lower = wide3_lane(&fat.lower, lane);
        box->fat_upper = wide3_lane(&fat.upper, lane);
    }
    return needy;
}

ALWAYS_INLINE void tally_bodies(const Finisher *finisher, const BodyLanes *lanes, const Outcome *outcome, Wide speed)
{
    const Space *space = finisher->batch->space;
    const Wide limit = space->rules.sleep_speed * wide_sqrt(wide_min(2.0f * outcome->size, wide_splat(1))) + 1e-20f;
    const Mask restless = wide_has_bits(outcome->flags, BODY_NEVER_SLEEPS) |
                          (wide_has_bits(outcome->flags, BODY_DRIVEN) & wide_positive(speed));
    const Wide share = wide_select(restless, wide_splat(HUGE_FLOAT), speed / limit);
    const Wide height = wide3_dot(outcome->place, wide3_splat(finisher->up)), smallness = 0.5f / outcome->size;
    for (int lane = 0; lane < lanes->count; lane++) {
        Tally *tally = batch_tally(finisher->batch, lanes->rows[lane] / sizeof(Row), finisher->worker);
        tally->speed = max_float(LANE(share, lane), tally->speed);
        tally->top = max_float(LANE(height, lane), tally->top);
        tally->bottom = max_float(-LANE(height, lane), tally->bottom);
        tally->smallness = max_float(LANE(smallness, lane), tally->smallness);
        space->bodies.marks[lanes->ids[lane]] &= (uint8_t) ~(MARK_BOX_MOVED | MARK_JUMPED);
    }
}

static void follow_up(Finisher *finisher, uint32_t body, bool new_box, bool fast, bool lost)
{
    Space *space = finisher->batch->space;
    uint32_t *flags = &space->bodies.responses[body].flags;
    if (*flags & BODY_LOADED) {
        space->bodies.loads[body] = (BodyLoad){0};
        *flags &= ~(uint32_t)BODY_LOADED;
        touch_traits(space, body);
    }
    if (lost)
        index_buffer_add(&finisher->lost, body);
    if (lost || !space->bodies.poses[body].geometry || !(new_box || fast))
        return;
    if (fast && !(*flags & (BODY_DRIVEN | BODY_SENSOR)))
        index_buffer_add(&finisher->fast, body);
    if (fast && *flags & (BODY_DRIVEN | BODY_BULLET))
        body_fatten_over_path(space, body);
    else if (!new_box)
        return;
    broadphase_set_box(space->broadphase, body, body_fat_box(&space->bodies.boxes[body]));
    space->bodies.marks[body] |= MARK_BOX_MOVED;
    index_buffer_add(&finisher->moved, body);
}

ALWAYS_INLINE void finish_lanes(Finisher *finisher, const BodyLanes *lanes)
{
    const Batch *batch = finisher->batch;
    const Space *space = batch->space;
    const Records poses = BODY_RECORDS(space->bodies.poses, lanes),
                  motions = BODY_RECORDS(space->bodies.motions, lanes);
    const Records responses = BODY_RECORDS(space->bodies.responses, lanes);
    Outcome outcome = {.row = load_row(batch->rows, lanes->rows)};
    outcome.flags = wide_bits(wide_load(&responses, offsetof(BodyResponse, gravity_factor)).w);
    outcome.size = wide_load(&poses, offsetof(BodyPose, local_center)).w;
    outcome.radius = wide_load(&motions, offsetof(BodyMotion, velocity)).w;
    outcome.lever = wide_load(&motions, offsetof(BodyMotion, spin)).w;
    outcome.sound =
        wide_less(sum_of_sizes(&outcome.row.velocity) + sum_of_sizes(&outcome.row.travel), wide_splat(1e18f));
    move_centers(&space->bodies, lanes, &outcome);

    Twist *velocity = &outcome.row.velocity, *travel = &outcome.row.travel;
    *travel = sound_twist(travel, outcome.sound, 1e9f);
    turn_bodies(&poses, &outcome);
    finish_precession(batch, lanes, &responses, &outcome);
    *velocity = sound_twist(velocity, outcome.sound, MAX_SPEED);

    const Wide angle = wide3_length(travel->angular), distance = wide3_length(travel->linear);
    const Wide thickness = wide_load(&motions, offsetof(BodyMotion, turn)).w, swing = outcome.lever * angle;
    wide_store(&motions, offsetof(BodyMotion, velocity), wide4_of(velocity->linear, outcome.radius));
    wide_store(&motions, offsetof(BodyMotion, spin), wide4_of(velocity->angular, outcome.lever));
    wide_store(&motions, offsetof(BodyMotion, move), wide4_of(travel->linear, swing));
    wide_store(&motions, offsetof(BodyMotion, turn), wide4_of(travel->angular, thickness));

    const Wide spin = wide3_length(velocity->angular);
    const Wide speed = wide_max(wide3_length(velocity->linear) + spin * outcome.radius,
                                (distance + angle * outcome.radius) / space->dt);
    tally_bodies(finisher, lanes, &outcome, speed);

    const uint32_t new_box = refatten(space, lanes, &outcome, spin), lost = mask_lanes(~outcome.sound);
    const uint32_t fast = space->rules.continuous ? mask_lanes(wide_less(0.5f * thickness, distance + swing)) : 0;
    const uint32_t unusual = new_box | lost | fast | mask_lanes(wide_has_bits(outcome.flags, BODY_LOADED));
    for (uint32_t left = unusual & ((1U << lanes->count) - 1); left; left &= left - 1) {
        const int lane = __builtin_ctz(left);
        follow_up(finisher, lanes->ids[lane], new_box >> lane & 1, fast >> lane & 1, lost >> lane & 1);
    }
}

void PER_ISA(finish_bodies)(const Batch *batch, uint32_t begin, uint32_t end, uint32_t worker)
{
    const Bodies *bodies = &batch->space->bodies;
    Aftermath *aftermath = batch->aftermath;
    Finisher finisher;
    finisher.batch = batch;
    finisher.worker = worker;
    finisher.up = vec_normalize_or(vec_negate(batch->space->rules.gravity), vec_splat(0));
    index_buffer_open(&finisher.moved, &aftermath->moved, aftermath->claim);
    index_buffer_open(&finisher.fast, &aftermath->fast, aftermath->claim);
    index_buffer_open(&finisher.lost, &aftermath->lost, aftermath->claim);
    for (uint32_t first = begin; first < end; first += LANES) {
        for (uint32_t i = first + 16; i < min_u32(first + 16 + LANES, end); i++) {
            __builtin_prefetch(&bodies->poses[batch->bodies[i]], 1);
            __builtin_prefetch(&bodies->motions[batch->bodies[i]], 1);
            __builtin_prefetch(&bodies->responses[batch->bodies[i]].flags);
            __builtin_prefetch(&bodies->boxes[batch->bodies[i]]);
        }
        const BodyLanes lanes = body_lanes(batch, first, end);
        finish_lanes(&finisher, &lanes);
    }
    index_buffer_flush(&finisher.moved);
    index_buffer_flush(&finisher.fast);
    index_buffer_flush(&finisher.lost);
}
