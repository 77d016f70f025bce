// How well an engine holds a scene together, from poses alone, so that all engines are measured by one rule.
#include "runtime/tools/scenes/scene.h"
#include "runtime/tools/scenes/vectors.h"

// A pose that is not finite counts as infinitely far.
static double longer(double length, Vec3 offset)
{
    const double other = vec_length(offset);
    return isnan(other) ? INFINITY : fmax(length, other);
}

double scene_drift(const Scene *scene, const cairn_pose *poses)
{
    double drift = 0;
    for (uint32_t i = 0; i < scene->body_count; i++)
        drift = longer(drift, offset_between(scene->bodies[i].pose.position, poses[i].position));
    return drift;
}

// From the body's origin to where it now carries the pivot.
static Vec3 arm(cairn_pose start, cairn_pose now, cairn_position pivot)
{
    const Vec3 local = quat_unrotate(to_quat(start.rotation), offset_between(start.position, pivot));
    return quat_rotate(to_quat(now.rotation), local);
}

double scene_joint_gap(const Scene *scene, const cairn_pose *poses)
{
    double gap = 0;
    for (uint32_t i = 0; i < scene->joint_count; i++) {
        const SceneJoint *joint = &scene->joints[i];
        const cairn_pose a = poses[joint->body_a], b = poses[joint->body_b];
        const Vec3 arm_a = arm(scene->bodies[joint->body_a].pose, a, joint->pivot);
        const Vec3 arm_b = arm(scene->bodies[joint->body_b].pose, b, joint->pivot);
        gap = longer(gap, vec_add(offset_between(a.position, b.position), vec_sub(arm_b, arm_a)));
    }
    return gap;
}

// False for a position that is not finite.
static bool is_inside(const Scene *scene, cairn_position p)
{
    const cairn_position low = scene->low, high = scene->high;
    return p.x > low.x && p.y > low.y && p.z > low.z && p.x < high.x && p.y < high.y && p.z < high.z;
}

uint32_t scene_lost_bodies(const Scene *scene, const cairn_pose *poses)
{
    uint32_t lost = 0;
    for (uint32_t i = 0; i < scene->body_count; i++)
        lost += scene->bodies[i].mass > 0 && !is_inside(scene, poses[i].position);
    return lost;
}

double scene_mean_height(const Scene *scene, const cairn_pose *poses)
{
    double sum = 0, count = 0;
    for (uint32_t i = 0; i < scene->body_count; i++)
        if (scene->bodies[i].mass > 0 && is_inside(scene, poses[i].position)) {
            sum += poses[i].position.y;
            count++;
        }
    return sum / fmax(count, 1);
}
