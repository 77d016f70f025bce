// Casts the wheel at places along its way, more densely where the ground bends. One cast would take the edge of a kerb
// for a ramp as long as the step's travel, and would miss a ridge that lies between two steps.
#include "runtime/gameplay/vehicle/track.h"

// Lengths, as shares of the wheel's radius.
#define HEAD_START 0.5f           // above the mount, to see ground that has come up past the bump stop
#define LOOK_BELOW 0.02f          // past full droop, or a stiff spring would hop on ground that it keeps losing
#define LEAST_TRAVEL (1.0f / 128) // in a step; below it the plane under the wheel stands for the whole track
#define WIDEST_SPACING 0.5f       // a ridge between two casts this far apart shows, if it is over 0.03 high
#define FINEST_SPACING (1.0f / 16)
#define NEAR_STOP 0.25f  // from the bump stop, within which it matters what the stop would meet
#define BEND (1.0f / 32) // off the tangent by this much, the ground is cast again in between
#define FLAT 1e-3f       // off it by less, the ground is a plane

// m/s. A real tyre folds around an edge, where a rigid wheel would be thrown up by a share of its whole speed. So an
// edge lifts a wheel against its bump stop no faster than this. It also prices a jump in the track, as at a wheel's
// side.
#define EDGE_SPEED 1.5f

#define MAX_SPANS 32 // the other samples are for bends

typedef struct Survey {
    Track *track;
    WheelCaster caster;
    const Hub *hub;
    Spatial velocity; // of the chassis
    Vec3 carried;     // m/s of the ground where the step starts; the casts are made in a frame that moves with it
    float speed;      // m/s across the suspension, in that frame
    uint32_t spare;   // samples that may still be spent on bends
} Survey;

static Sample take_sample(const Survey *survey, float time)
{
    const WheelCaster *caster = &survey->caster;
    const Vec3 turn = vec_limit(vec_scale(survey->velocity.angular, time), 1);
    const Hub hub = time > 0 ? hub_turned(survey->hub, quat_normalize(quat_from_turn(turn))) : *survey->hub;
    const Vec3 shift = vec_scale(vec_sub(survey->velocity.linear, survey->carried), time);
    Sample sample = {cast_wheel(caster, &hub, shift), time, 0};
    if (!sample_touches(&sample))
        return sample;
    Touch *touch = &sample.touch;
    const Vec3 arm = vec_add_scaled(vec_add_scaled(hub.arm, hub.up, -touch->length), touch->normal, -caster->radius);
    const Vec3 ground =
        velocity_of_point(caster->world, touch->body, position_add(caster->origin, vec_add(arm, shift)));
    const Vec3 slope = vec_scale(touch->normal, 1 / vec_dot(touch->normal, hub.up));
    touch->length += time * vec_dot(vec_sub(survey->carried, ground), slope);
    sample.rate = vec_dot(vec_sub(velocity_at(survey->velocity, arm), ground), slope);
    return sample;
}

// m by which either sample's tangent misses the other.
static float bend_between(const Sample *a, const Sample *b)
{
    const float span = b->time - a->time, change = b->touch.length - a->touch.length;
    return max_float(fabsf(change - a->rate * span), fabsf(change - b->rate * span));
}

// Adds `end`, and before it what samples the bends since the last one call for.
static void extend_track(Survey *survey, Sample end)
{
    Track *track = survey->track;
    const float radius = survey->caster.radius;
    Sample ahead[8] = {end};
    for (uint32_t waiting = 1; waiting > 0;) {
        const Sample *last = &track->samples[track->count - 1], *next = &ahead[waiting - 1];
        const bool wide = (next->time - last->time) * survey->speed > FINEST_SPACING * radius;
        if (wide && survey->spare > 0 && waiting < 8 && bend_between(last, next) > BEND * radius) {
            survey->spare--;
            ahead[waiting++] = take_sample(survey, 0.5f * (last->time + next->time));
        } else {
            track->samples[track->count++] = ahead[--waiting];
        }
    }
}

static void keep_only_ends_if_flat(Track *track, float radius)
{
    for (uint32_t i = 1; i < track->count; i++)
        if (bend_between(&track->samples[i - 1], &track->samples[i]) > FLAT * radius ||
            track->samples[i].touch.body.index != track->samples[0].touch.body.index)
            return;
    track->samples[1] = track->samples[track->count - 1];
    track->count = 2;
}

static void follow_plane(Track *track, float dt)
{
    Sample *end = &track->samples[track->count++];
    *end = track->samples[0];
    end->time = dt;
    end->touch.length += end->rate * dt;
}

static void follow_ground(Survey *survey, float dt)
{
    Track *track = survey->track;
    const float radius = survey->caster.radius, fall = -vec_dot(track->velocity, survey->hub->up) * dt;
    survey->caster.above += max_float(fall - max_float(track->samples[0].touch.length, 0), 0);
    const bool smooth = vec_is_zero(survey->carried) && roughness_ahead(&survey->caster) < 2 * BEND * radius;
    const uint32_t spans =
        smooth ? 1 : 1 + (uint32_t)min_float(survey->speed * dt / (WIDEST_SPACING * radius), MAX_SPANS - 1);
    survey->spare = MAX_SAMPLES - 1 - spans;
    for (uint32_t i = 1; i <= spans; i++)
        extend_track(survey, take_sample(survey, dt * ((float)i / (float)spans)));
    keep_only_ends_if_flat(track, radius);
}

// A slope is an edge's if the ground levels off within a radius of it.
static Vec3 soften_edge(Survey *survey, Vec3 slope, float time)
{
    const Hub *hub = survey->hub;
    const Vec3 travel = vec_across(survey->track->velocity, hub->up);
    const float radius = survey->caster.radius, rise = -vec_dot(slope, travel);
    if (rise <= EDGE_SPEED)
        return slope;
    survey->caster.above += radius;
    survey->caster.below += radius;
    Vec3 softest = slope;
    for (int i = 1; i <= 2; i++) {
        const Vec3 shift =
            vec_add_scaled(vec_scale(survey->track->velocity, time), travel, 0.5f * (float)i * radius / survey->speed);
        const Vec3 normal = cast_wheel(&survey->caster, hub, shift).normal;
        const Vec3 beyond = vec_scale(normal, 1 / vec_dot(normal, hub->up));
        const float sudden = rise + vec_dot(beyond, travel);
        const Vec3 softened =
            vec_add_scaled(beyond, vec_sub(slope, beyond), EDGE_SPEED / max_float(sudden, EDGE_SPEED));
        softest = vec_dot(softened, travel) > vec_dot(softest, travel) ? softened : softest;
    }
    return softest;
}

static void find_bottom(Survey *survey)
{
    Track *track = survey->track;
    const Sample *samples = track->samples;
    const float stop = min_float(samples[0].touch.length, 0);
    uint32_t bottom = 0;
    for (uint32_t i = 1; i < track->count && !(bottom && samples[bottom].touch.length < stop); i++)
        if (sample_touches(&samples[i]) && (!bottom || samples[i].touch.length < samples[bottom].touch.length))
            bottom = i;
    track->bottom = bottom;
    if (!bottom)
        return;
    track->bottom_slope = track_slope(track, bottom, survey->hub->up, survey->caster.radius);
    if (samples[bottom].touch.length < NEAR_STOP * survey->caster.radius)
        track->bottom_slope = soften_edge(survey, track->bottom_slope, samples[bottom].time);
}

void survey_track(Track *track, const cairn_world *world, const cairn_vehicle *vehicle, const cairn_wheel *wheel,
                  const Motion *chassis, const Hub *hub, float radius, float dt)
{
    const Vec3 lowest = vec_add_scaled(hub->arm, hub->up, -wheel->length - radius);
    const Vec3 velocity = velocity_at(chassis->start, lowest);
    const float fall = max_float(-vec_dot(velocity_at(chassis->velocity, lowest), hub->up) * dt, 0);
    Nearby nearby;
    nearby.box = BOUNDS_EMPTY;
    Survey survey = {.track = track,
                     .caster = {world, vehicle, wheel->shape, chassis->center, radius, HEAD_START * radius,
                                wheel->rest_length + LOOK_BELOW * radius + fall, vec_scale(velocity, dt), &nearby},
                     .hub = hub,
                     .velocity = chassis->start};
    const Sample *first = &track->samples[0];
    track->samples[0] = take_sample(&survey, 0);
    track->count = 1;
    if (sample_touches(first))
        survey.carried = velocity_of_point(world, first->touch.body, position_add(chassis->center, lowest));
    track->velocity = vec_sub(velocity, survey.carried);
    survey.speed = vec_length(vec_across(track->velocity, hub->up));
    if (survey.speed * dt < LEAST_TRAVEL * radius)
        follow_plane(track, dt);
    else
        follow_ground(&survey, dt);
    find_bottom(&survey);
}

Vec3 track_slope(const Track *track, uint32_t index, Vec3 up, float radius)
{
    const Sample *a = &track->samples[index - 1], *b = &track->samples[index];
    const Vec3 normal = b->touch.normal;
    const Vec3 slope = vec_scale(normal, 1 / max_float(vec_dot(normal, up), LEAST_COSINE));
    const float span = b->time - a->time, missed = b->touch.length - a->touch.length - b->rate * span;
    if (!sample_touches(a) || fabsf(missed) <= FLAT * radius)
        return slope;
    // What rises faster than either end's tangent is a jump, which no slope could pay for.
    const float change = b->touch.length - a->touch.length, steepest = min_float(min_float(a->rate, b->rate) * span, 0);
    const float sloping = change < steepest ? steepest / change : 1;
    const Vec3 travel = vec_across(track->velocity, up);
    const float per_speed = 1 / (vec_length_squared(travel) + 1e-20f);
    const Vec3 chord =
        vec_add_scaled(vec_across(slope, up), travel, (max_float(change, steepest) / span - b->rate) * per_speed);
    const Vec3 tilt = vec_add_scaled(vec_scale(chord, sloping), travel, (sloping - 1) * EDGE_SPEED * per_speed);
    return vec_add_scaled(up, tilt, 1 / max_float(LEAST_COSINE * vec_length(tilt), 1));
}
