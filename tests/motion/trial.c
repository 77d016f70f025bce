// Runs one scene, and holds it to the laws that any scene must keep.
#include "tests/motion/random_scene.h"

#include <stdio.h>

#define MOVING_TIME 2.0   // s for which every scene runs
#define RESTING_TIME 60.0 // s within which one that can rest must sleep

typedef struct Trial {
    const RandomScene *scene;
    BuiltScene built;
    Measures start;
    double time;
    char *story;
} Trial;

static Measures measure_now(const Trial *trial)
{
    return measure(trial->built.world, trial->built.bodies, trial->built.count,
                   trial->scene->room == ROOM_NONE ? 0 : G);
}

// A paddle puts in at most what it takes to bring everything to twice its speed on each stroke, and to lift it out of
// the way.
static double energy_allowed(const Trial *trial)
{
    const RandomScene *scene = trial->scene;
    if (scene->mover_speed == 0)
        return trial->start.energy;
    const double strokes = 1 + trial->time * scene->mover_speed / (scene->room_size / 4);
    const double speed = sqrt(2 * trial->start.energy / trial->start.mass) + 2 * scene->mover_speed * strokes;
    return trial->start.mass * (0.5 * speed * speed + G * scene->room_size);
}

static const char *check_laws(const Trial *trial)
{
    const Measures now = measure_now(trial), *start = &trial->start;
    if (!(now.energy <= 1.01 * energy_allowed(trial))) {
        snprintf(trial->story, 160, "%.4g times what was put in, at %.3f s", now.energy / energy_allowed(trial),
                 trial->time);
        return "energy";
    }
    if (trial->scene->room != ROOM_NONE)
        return NULL;
    const double drift = apart(now.momentum, start->momentum) / sqrt(2 * start->energy * start->mass);
    snprintf(trial->story, 160, "off by %.3g of its scale, at %.3f s", drift, trial->time);
    return drift < 1e-3 ? NULL : "momentum";
}

static const char *check_room(const Trial *trial)
{
    const double half = trial->scene->room_size / 2;
    for (uint32_t i = 0; trial->scene->room != ROOM_NONE && i < trial->built.count; i++) {
        const cairn_position at = state_of(trial->built.world, trial->built.bodies[i]).center_of_mass;
        if (fmax(fabs(at.y - half), fmax(fabs(at.x), fabs(at.z))) < 1.1 * half)
            continue;
        snprintf(trial->story, 160, "body %u is at %.3g, %.3g, %.3g, at %.3f s", (unsigned)i, at.x, at.y, at.z,
                 trial->time);
        return "room";
    }
    return NULL;
}

// It turns round an eighth of the room from the middle, so nothing is crushed against a wall.
static void drive_paddle(const Trial *trial)
{
    const RandomScene *scene = trial->scene;
    if (scene->mover_speed == 0)
        return;
    const double way = trial->time * scene->mover_speed / (scene->room_size / 4) + 0.5;
    const cairn_vec3 velocity = {(int)way % 2 ? -scene->mover_speed : scene->mover_speed, 0, 0};
    OK(cairn_body_set_velocity(trial->built.world, trial->built.mover, velocity, no_vector));
}

static const char *run_trial(Trial *trial)
{
    while (trial->time < (trial->built.can_rest ? RESTING_TIME : MOVING_TIME)) {
        drive_paddle(trial);
        OK(cairn_world_step(trial->built.world, 1 / trial->scene->rate));
        trial->time += 1 / trial->scene->rate;
        const char *broken = check_laws(trial);
        if (broken || (broken = check_room(trial)))
            return broken;
        if (!stats_of(trial->built.world).awake_bodies)
            return NULL;
    }
    snprintf(trial->story, 160, "still awake at %.0f s", trial->time);
    return trial->built.can_rest ? "sleep" : NULL;
}

const char *broken_invariant(const RandomScene *scene, char story[160])
{
    Trial trial = {.scene = scene, .built = build_scene(scene)};
    trial.story = story;
    trial.start = measure_now(&trial);
    const char *broken = trial.built.count ? run_trial(&trial) : NULL;
    OK(cairn_world_validate(trial.built.world));
    cairn_world_destroy(trial.built.world);
    return broken;
}
