#include "physics/solver/twins.h"

#include "physics/solver/wide/strength.h"
#include "physics/tuning.h"

// The cosine to the line through the pins from which a lock holds the turn about that line. Two hinges that are nearly
// in line are meant to turn.
#define LEAST_TWIST_LOCK 0.1f

#define UNBROKEN 2.0f

typedef struct Wrench {
    Vec3 impulse, torque;
} Wrench;

// The two ties, both from the first one's a to its b.
typedef struct Pins {
    Tie ties[2];
    Vec3 span; // from the first pin to the second
    Vec3 axis; // along it
    float inverse_span_squared;
} Pins;

static Tie reversed(Tie tie)
{
    const Tie old = tie;
    tie.ends[0] = old.ends[1];
    tie.ends[1] = old.ends[0];
    tie.impulse = vec_negate(old.impulse);
    tie.torque = vec_negate(old.torque);
    for (int row = 0; row < TIE_ROWS; row++)
        if (old.rows >> row & 1 && (row == 0 || row >= TIE_FIRST_ANGULAR))
            tie.locks[row].direction = vec_negate(old.locks[row].direction);
    return tie;
}

static Pins pins_of(const Twins *twins)
{
    Pins pins = {.ties = {*twins->ties[0], twins->reversed ? reversed(*twins->ties[1]) : *twins->ties[1]}};
    pins.span = vec_sub(pins.ties[1].ends[1].arm, pins.ties[0].ends[1].arm);
    pins.inverse_span_squared = 1 / max_float(vec_length_squared(pins.span), square(JOINT_GAP));
    pins.axis = vec_normalize_or(pins.span, (Vec3){1, 0, 0});
    return pins;
}

// A joint that has broken in this step has no rows.
static bool holds(const Tie *tie)
{
    return tie->rows & TIE_PIN;
}

static bool both_hold(const Pins *pins)
{
    return holds(&pins->ties[0]) && holds(&pins->ties[1]);
}

static Vec3 midway(Vec3 a, Vec3 b)
{
    return vec_scale(vec_add(a, b), 0.5f);
}

// About the point midway between the pins.
static Wrench joint_wrench(const Pins *pins)
{
    const Tie *first = &pins->ties[0], *second = &pins->ties[1];
    const Vec3 couple = vec_cross(pins->span, vec_sub(second->impulse, first->impulse));
    return (Wrench){vec_add(first->impulse, second->impulse),
                    vec_add_scaled(vec_add(first->torque, second->torque), couple, 0.5f)};
}

// The row of the tie that best holds the turn about the axis, or 0 if none does.
static int twist_lock(const Tie *tie, Vec3 axis)
{
    int best = 0;
    float most = LEAST_TWIST_LOCK;
    for (int row = TIE_FIRST_ANGULAR; row < TIE_ROWS; row++) {
        const float along = tie->rows >> row & 1 ? fabsf(vec_dot(tie->locks[row].direction, axis)) : 0;
        best = along > most ? row : best;
        most = max_float(along, most);
    }
    return best;
}

static void lock_turns(const Pins *pins, bool gauged, Tie *merged)
{
    const Vec3 apart = vec_sub(pins->ties[1].locks[0].direction, pins->ties[0].locks[0].direction);
    const Vec3 turn = vec_scale(vec_cross(pins->span, apart), pins->inverse_span_squared);
    const Vec3 across = vec_perpendicular(pins->axis), directions[2] = {across, vec_cross(pins->axis, across)};
    const float most = gauged ? MOST_MENDED_TURN : HUGE_FLOAT;
    for (int i = 0; i < 2; i++) {
        merged->rows |= 1U << (TIE_FIRST_ANGULAR + i);
        merged->locks[TIE_FIRST_ANGULAR + i].direction = directions[i];
        merged->locks[TIE_FIRST_ANGULAR + i].target = clamp_float(vec_dot(turn, directions[i]), -most, most);
    }
    for (int i = 0; i < 2; i++) {
        const int row = twist_lock(&pins->ties[i], pins->axis);
        if (!row)
            continue;
        merged->rows |= 1U << (TIE_ROWS - 1);
        merged->locks[TIE_ROWS - 1] = pins->ties[i].locks[row];
    }
}

void twins_merge(const Twins *twins, bool gauged, Tie *merged)
{
    const Pins pins = pins_of(twins);
    const Tie *first = &pins.ties[0], *second = &pins.ties[1];
    if (!both_hold(&pins)) {
        *merged = pins.ties[holds(second)];
        return;
    }
    const Wrench wrench = joint_wrench(&pins);
    *merged = (Tie){.impulse = wrench.impulse,
                    .torque = wrench.torque,
                    .rows = TIE_PIN | ((first->rows | second->rows) & TIE_BREAKABLE)};
    if (gauged) // only its length is read
        merged->impulse = (Vec3){vec_length(first->impulse) + vec_length(second->impulse), 0, 0};
    for (int end = 0; end < 2; end++) {
        merged->ends[end].arm = midway(first->ends[end].arm, second->ends[end].arm);
        merged->ends[end].lever = 0.5f * (first->ends[end].lever + second->ends[end].lever);
    }
    merged->locks[0].direction = midway(first->locks[0].direction, second->locks[0].direction);
    lock_turns(&pins, gauged, merged);
}

// What a change to the merged tie adds to each twin, from the first one's a to its b. It is the total that is divided,
// and what either could bear alone is halved, so no force can build up between the two.
static void divide(const Pins *pins, Wrench change, Wrench added[2])
{
    if (!both_hold(pins)) {
        added[0] = added[1] = (Wrench){0};
        added[holds(&pins->ties[1])] = change;
        return;
    }
    const Wrench old = joint_wrench(pins);
    const Vec3 half = vec_scale(vec_add(old.impulse, change.impulse), 0.5f),
               torque = vec_add(old.torque, change.torque);
    const Vec3 couple = vec_scale(vec_cross(torque, pins->span), pins->inverse_span_squared);
    const bool twists[2] = {twist_lock(&pins->ties[0], pins->axis), twist_lock(&pins->ties[1], pins->axis)};
    for (int i = 0; i < 2; i++) {
        const float twist = !twists[i] ? 0 : vec_dot(torque, pins->axis) * (twists[!i] ? 0.5f : 1);
        added[i] = (Wrench){vec_sub(vec_add_scaled(half, couple, i ? 1 : -1), pins->ties[i].impulse),
                            vec_sub(vec_scale(pins->axis, twist), pins->ties[i].torque)};
    }
}

// The same, each from its own a to its own b.
static void divide_between(const Twins *twins, Wrench change, Wrench added[2])
{
    const Pins pins = pins_of(twins);
    divide(&pins, change, added);
    if (twins->reversed)
        added[1] = (Wrench){vec_negate(added[1].impulse), vec_negate(added[1].torque)};
}

static float bearable_share(const Tie *tie, Wrench added)
{
    Mask over = 0;
    if (!(tie->rows & TIE_BREAKABLE))
        return UNBROKEN;
    const float linear = share_within(wide3_splat(tie->linear_strength.passed), wide3_splat(added.impulse),
                                      tie->linear_strength.most, &over);
    const float angular = share_within(wide3_splat(tie->angular_strength.passed), wide3_splat(added.torque),
                                       tie->angular_strength.most, &over);
    return over ? min_float(linear, angular) : UNBROKEN;
}

float twins_bearable_share(Twins *twins, Vec3 impulse, Vec3 torque)
{
    Wrench added[2];
    divide_between(twins, (Wrench){impulse, torque}, added);
    for (int i = 0; i < 2; i++)
        twins->shares[i] = bearable_share(twins->ties[i], added[i]);
    return min_float(twins->shares[0], twins->shares[1]);
}

void twins_take_answer(const Twins *twins, const Tie *merged)
{
    Wrench added[2];
    divide_between(twins, (Wrench){merged->impulse, merged->torque}, added);
    for (int i = 0; i < 2; i++) {
        twins->ties[i]->impulse = added[i].impulse;
        twins->ties[i]->torque = added[i].torque;
        twins->ties[i]->rows = merged->rows && twins->shares[i] <= twins->shares[!i] ? UINT32_MAX : 0;
    }
}
