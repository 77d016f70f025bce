// The ray-cast task: a settled heap, and rays from all around and above it toward its bodies.
#include "bench/compare/trial.h"
#include "runtime/tools/cli/complain.h"

#include <stdlib.h>

// Enough for each engine to bring its trees up to date after the bodies are created.
enum { WARM_UP_STEPS = 10 };

static bool settle(Task *task)
{
    Scene *scene = &task->scene;
    const EngineSetup setup = {2, cairn_world_defaults().settings};
    cairn_pose *poses = calloc(scene->body_count, sizeof *poses);
    void *world = poses ? cairn_engine.create(scene, &setup) : NULL;
    bool ok = world;
    for (uint32_t step = 0; ok && step < task->steps; step++)
        ok = cairn_engine.step(world);
    if (ok)
        cairn_engine.read_poses(world, poses);
    for (uint32_t i = 0; ok && i < scene->body_count; i++) {
        scene->bodies[i].pose = poses[i];
        scene->bodies[i].velocity = (cairn_vec3){0, 0, 0};
    }
    if (world)
        cairn_engine.destroy(world);
    free(poses);
    return ok;
}

static float random_between(unsigned short seed[3], double low, double high)
{
    return (float)(low + (high - low) * erand48(seed));
}

// Aimed within 2 m of a body, and half as long again as it needs to be.
static Ray random_ray(const Scene *scene, unsigned short seed[3])
{
    const cairn_position body = scene->bodies[(uint32_t)nrand48(seed) % scene->body_count].pose.position;
    Ray ray;
    ray.origin.x = random_between(seed, -40, 40);
    ray.origin.y = random_between(seed, 22, 40);
    ray.origin.z = random_between(seed, -40, 40);
    ray.translation.x = 1.5f * (random_between(seed, body.x - 2, body.x + 2) - ray.origin.x);
    ray.translation.y = 1.5f * (random_between(seed, body.y - 2, body.y + 2) - ray.origin.y);
    ray.translation.z = 1.5f * (random_between(seed, body.z - 2, body.z + 2) - ray.origin.z);
    return ray;
}

bool prepare_rays(Task *task, uint32_t ray_count)
{
    task->rays = calloc(ray_count, sizeof *task->rays);
    if (!task->rays || !settle(task))
        return complain("%s: cannot prepare the rays", task->spec);
    task->scene.joint_count = 0; // their pivots are those of the start
    task->steps = WARM_UP_STEPS;
    task->ray_count = ray_count;
    unsigned short seed[3] = {1, 2, 3};
    for (uint32_t i = 0; i < ray_count; i++)
        task->rays[i] = random_ray(&task->scene, seed);
    return true;
}
