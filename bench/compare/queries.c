// The tasks of queries: a settled heap, and rays or probes that are aimed at its bodies.
#include "bench/compare/task.h"

#include <stdlib.h>

enum { SETTLING_STEPS = 300 };

static bool settle(Task *task)
{
    Scene *scene = &task->scene;
    const EngineSetup setup = {2, cairn_world_defaults().settings, {.sleep = true}};
    cairn_pose *poses = calloc(scene->body_count, sizeof *poses);
    void *world = poses ? own_engine.create(scene, &setup) : NULL;
    bool ok = world;
    for (uint32_t step = 0; ok && step < SETTLING_STEPS; step++)
        ok = own_engine.step(world);
    if (ok)
        own_engine.read_poses(world, poses);
    for (uint32_t i = 0; ok && i < scene->body_count; i++) {
        scene->bodies[i].pose = poses[i];
        scene->bodies[i].velocity = scene->bodies[i].angular_velocity = (cairn_vec3){0, 0, 0};
    }
    if (world)
        own_engine.destroy(world);
    free(poses);
    return ok;
}

static float random_between(unsigned short seed[3], double low, double high)
{
    return (float)(low + (high - low) * erand48(seed));
}

static cairn_pose random_body(const Scene *scene, unsigned short seed[3])
{
    return scene->bodies[(uint32_t)nrand48(seed) % scene->body_count].pose;
}

// From above and all around. Aimed within 2 m of a body, and half as long again as it needs to be.
static Ray random_ray(const Scene *scene, unsigned short seed[3])
{
    const cairn_position body = random_body(scene, seed).position;
    Ray ray;
    ray.origin.x = random_between(seed, -40, 40);
    ray.origin.y = random_between(seed, 22, 40);
    ray.origin.z = random_between(seed, -40, 40);
    ray.translation.x = 1.5f * (random_between(seed, body.x - 2, body.x + 2) - ray.origin.x);
    ray.translation.y = 1.5f * (random_between(seed, body.y - 2, body.y + 2) - ray.origin.y);
    ray.translation.z = 1.5f * (random_between(seed, body.z - 2, body.z + 2) - ray.origin.z);
    return ray;
}

// Near one body, and turned as another has come to lie.
static cairn_pose random_probe_pose(const Scene *scene, unsigned short seed[3])
{
    cairn_pose pose = random_body(scene, seed);
    pose.position.x += random_between(seed, -1, 1);
    pose.position.y += random_between(seed, 0, 1);
    pose.position.z += random_between(seed, -1, 1);
    pose.rotation = random_body(scene, seed).rotation;
    return pose;
}

bool prepare_queries(Task *task)
{
    const size_t count = (size_t)task->steps * QUERIES_PER_STEP;
    if (task->kind == TASK_RAYS)
        task->rays = calloc(count, sizeof *task->rays);
    else
        task->probe_poses = calloc(count, sizeof *task->probe_poses);
    if ((!task->rays && !task->probe_poses) || !settle(task))
        return false;
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < count; i++) {
        if (task->rays)
            task->rays[i] = random_ray(&task->scene, seed);
        else
            task->probe_poses[i] = random_probe_pose(&task->scene, seed);
    }
    return true;
}
