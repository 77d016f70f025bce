// The wheel has no mass along its suspension, so the ground carries exactly what the spring, the damper and the bar
// push with, or nothing. Each row states that as a compliance, which stays finite however stiff they are.
#include "runtime/gameplay/vehicle/suspension.h"

#define BUMP_STOP_TIME 0.08f // s in which an overshoot is undone, or 5 steps if those are longer
#define BUMP_STOP_SPEED 1.0f // m/s, at most
#define SUDDEN_SPEED 3.0f    // m/s of compression, beyond the track's, for which the bump stop is kept ready
#define LEAST_DRAG 1e-12f    // kg, for a wheel with no spring and no damper

// N s along `up` from `a` to `b`. `lead` moves the spring's length on to the end of the step, as backward Euler has it.
static float push_between(const cairn_wheel *wheel, const Sample *a, const Sample *b, float lead)
{
    const float rest = wheel->rest_length, length = b->touch.length;
    return wheel->stiffness * (b->time - a->time) * (rest - length - lead) +
           wheel->damping * (min_float(a->touch.length, rest) - length);
}

typedef struct Contact {
    const Sample *sample; // where it pushes hardest
    Vec3 normal;          // of any length
    float length;         // m of the suspension
    float push, time;     // N s, over so many s
} Contact;

// Where the damper would pull, the wheel leaves the ground, so only the pushes count.
static Contact sum_pushes(const Corner *corner, const Track *track, Vec3 up, float dt)
{
    const cairn_wheel *wheel = corner->wheel;
    const Sample *first = track->samples, *last = first + track->count - 1;
    const float rest = wheel->rest_length;
    const float rate = (min_float(last->touch.length, rest) - min_float(first->touch.length, rest)) / dt;
    Contact sum = {.sample = last};
    float hardest = 0;
    for (uint32_t i = 1; i < track->count; i++) {
        const Sample *a = first + i - 1, *b = first + i;
        const float push = push_between(wheel, a, b, rate * (dt - b->time));
        if (push <= 0 || !sample_touches(b) || b->touch.length > rest)
            continue;
        sum.normal = vec_add_scaled(sum.normal, track_slope(track, i, up, corner->radius), push);
        sum.length += push * b->touch.length;
        sum.push += push;
        sum.time += b->time - a->time;
        if (push > hardest)
            hardest = push, sum.sample = b;
    }
    if (sum.push < 1e-20f) // other forces may yet press the wheel onto the ground where the track ends
        return (Contact){last, last->touch.normal, last->touch.length, push_between(wheel, first, last, 0), dt};
    sum.normal = vec_scale(sum.normal, 1 / sum.push);
    sum.length = track->count > 2 ? sum.length / sum.push : first->touch.length;
    return sum;
}

static float chord_rate(const Track *track, uint32_t index)
{
    const Sample *b = &track->samples[index], *a = b - 1;
    return (b->touch.length - a->touch.length) / (b->time - a->time);
}

// On ground that goes on rising, the stop only has to be reached no sooner than the step ends. An edge is behind the
// wheel by then, so its blow is dealt in full at once.
static void set_up_stop(Corner *corner, const Track *track, const Motion *chassis, Vec3 up, Vec3 ground, float dt)
{
    const float stop = min_float(track->samples[0].touch.length, 0);
    const uint32_t bottom = track->bottom;
    const float room = track->samples[bottom].touch.length - stop;
    const float sudden = SUDDEN_SPEED + vec_length(vec_sub(chassis->velocity.linear, chassis->start.linear));
    if (!bottom || room > sudden * dt)
        return;
    const Vec3 normal = vec_normalize_or(track->bottom_slope, up);
    const float cosine = vec_dot(normal, up);
    set_axis(corner, AXIS_STOP, chassis, normal, ground);
    corner->axis_count = AXIS_COUNT;
    const Axis *axis = &corner->axes[AXIS_STOP];
    const float speed = spatial_dot(chassis->start, axis->push) - axis->ground_speed;
    const float recovery = min_float(-stop * cosine / max_float(BUMP_STOP_TIME, 5 * dt), BUMP_STOP_SPEED);
    const float final_room = room < 0 ? min_float(room, corner->strut.length - stop) : room;
    const bool edge = room < 0 && chord_rate(track, track->count - 1) > 0.5f * chord_rate(track, bottom);
    corner->strut.stop_speed = recovery + (edge ? 0 : min_float(speed - cosine * final_room / dt, 0));
}

static void set_row(Strut *strut, float free_rate, float compliance)
{
    strut->target = strut->track_speed + strut->cosine * free_rate;
    strut->softness = square(strut->cosine) * compliance;
}

void set_up_suspension(Corner *corner, const Track *track, const cairn_world *world, const Motion *chassis,
                       const Hub *hub, float dt)
{
    const cairn_wheel *wheel = corner->wheel;
    const Contact contact = sum_pushes(corner, track, hub->up, dt);
    Strut *strut = &corner->strut;
    *strut = (Strut){.drag = (wheel->damping + wheel->stiffness * dt) * contact.time + LEAST_DRAG,
                     .length = wheel->rest_length,
                     .cosine = 1};
    corner->touch = contact.sample->touch;
    corner->axis_count = 0;
    corner->axes[AXIS_SPRING].impulse = corner->axes[AXIS_STOP].impulse = 0;
    if (!sample_touches(contact.sample))
        return;

    // A wide tread may touch anywhere along its width. The force acts in the middle, or it would jump from rim to rim.
    const Vec3 normal = corner->touch.normal = vec_normalize_or(contact.normal, hub->up);
    const Vec3 spoke = vec_normalize_or(vec_across(normal, hub->axle), hub->up);
    corner->arm = vec_add_scaled(vec_add_scaled(hub->arm, hub->up, -contact.length), spoke, -corner->radius);
    const Vec3 ground = velocity_of_point(world, corner->touch.body, position_add(chassis->center, corner->arm));
    set_axis(corner, AXIS_SPRING, chassis, normal, ground);
    corner->axis_count = AXIS_STOP;
    strut->push = contact.push;
    strut->length = track->samples[track->count - 1].touch.length;
    strut->cosine = max_float(vec_dot(normal, hub->up), 0.5f * LEAST_COSINE);
    strut->track_speed = vec_dot(vec_sub(velocity_at(chassis->start, corner->arm), ground), normal);
    set_row(strut, strut->push / strut->drag, 1 / strut->drag);
    set_up_stop(corner, track, chassis, hub->up, ground, dt);
}

// Inverts the 2 x 2 matrix of drags. In double, since a stiff bar's terms nearly cancel.
static void couple_row(Corner *own, const Corner *other, float stiffness, float dt)
{
    const Strut *a = &own->strut, *b = &other->strut;
    const double bar = (double)stiffness * dt * dt, twist = (double)stiffness * dt * (b->length - a->length);
    const double push_a = a->push - own->wheel->damping * own->memory.lift;
    const double push_b = b->push - other->wheel->damping * other->memory.lift;
    const double determinant = (double)a->drag * b->drag + bar * ((double)a->drag + b->drag);
    const double free_rate = (b->drag * (push_a + twist) + bar * (push_a + push_b)) / determinant;
    set_row(&own->strut, (float)free_rate, (float)((b->drag + bar) / determinant));
    own->strut.coupling = a->cosine * b->cosine * (float)(bar / determinant);
    own->partner = other;
}

void join_by_bar(Corner *a, Corner *b, float stiffness, float dt)
{
    couple_row(a, b, stiffness, dt);
    couple_row(b, a, stiffness, dt);
}

// The least speed along the normal at which the wheel is pressed onto the ground with `impulse` or less.
static float speed_for(const Corner *corner, float impulse)
{
    const Strut *strut = &corner->strut;
    const float shared = corner->partner ? strut->coupling * corner->partner->axes[AXIS_SPRING].impulse : 0;
    return strut->target - shared - strut->softness * impulse;
}

float solve_suspension(Corner *corner)
{
    const float wanted = speed_for(corner, 0) - axis_free_speed(corner, AXIS_SPRING);
    const float spring = wanted / (corner->axes[AXIS_SPRING].mobility + corner->strut.softness);
    const float change = set_impulse(corner, AXIS_SPRING, max_float(spring, 0));
    if (corner->axis_count <= AXIS_STOP)
        return change;
    const float stop =
        (corner->strut.stop_speed - axis_free_speed(corner, AXIS_STOP)) / corner->axes[AXIS_STOP].mobility;
    return max_float(change, set_impulse(corner, AXIS_STOP, max_float(stop, 0)));
}

void finish_suspension(Corner *corner, float dt)
{
    const Strut *strut = &corner->strut;
    const float rest = corner->wheel->rest_length, per_speed = dt / strut->cosine;
    float length = rest;
    if (corner->axis_count)
        length =
            clamp_float(strut->length + (axis_speed(corner, AXIS_SPRING) - strut->track_speed) * per_speed, 0, rest);
    // The bar lifts a wheel only while it is the other wheel that carries the load.
    const bool lifted = corner->partner && corner_load(corner) == 0 && corner_load(corner->partner) > 0;
    const float held = strut->length + (speed_for(corner, 0) - strut->track_speed) * per_speed;
    corner->memory.lift = lifted ? clamp_float(length - held, 0, length) : 0;
    corner->wheel->length = length - corner->memory.lift;
}
