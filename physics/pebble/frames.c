// Between steps and frames: the clock, interpolated poses, dirty flags and snapshots.
#include "physics/pebble/world.h"

#define MILLION 1000000U

int pebble_advance(pebble_world *world, uint32_t microseconds)
{
    // Four seconds at the highest rate still fit.
    const uint32_t clock = world->clock + (microseconds < 4 * MILLION ? microseconds : 4 * MILLION) * world->def.rate;
    world->clock = clock % MILLION;
    return (int)(clock / MILLION < world->def.max_catch_up ? clock / MILLION : world->def.max_catch_up);
}

static void interpolate(const pebble_world *world, const Body *body, pebble_pose *pose)
{
    // Only the ratio of the two counts matters, so fixed point takes them as they are.
    const num back = divide((num)(int)(body->flags & BODY_MOVING ? MILLION - world->clock : 0), (num)MILLION);
    num *values = &pose->x;
    for (int i = 0; i < 3; i++)
        values[i] = sub_mul(body->state[POSE].values[i], from_fine(body->state[MOTION].values[i]), back);
}

int pebble_next_moved(pebble_world *world, int body, pebble_pose *pose)
{
    while ((uint32_t)body + 1 < world->def.bodies) {
        body++;
        Body *found = &world->bodies[body];
        if (!(found->flags & BODY_DIRTY))
            continue;
        // A moving body is drawn somewhere new in every frame, and once more when it has stopped.
        if (!(found->flags & BODY_MOVING))
            found->flags ^= BODY_DIRTY;
        interpolate(world, found, pose);
        return body;
    }
    return -1;
}

SHARED pebble_pose *snapshot(const pebble_world *world, int which)
{
    return world->def.snapshots ? world->snapshots + which * world->def.bodies : NULL;
}

// The two threads need only ordered loads and stores, which even a Cortex-M0 has. The reader stores `held` and then
// checks `front`; the writer stores `front` and later checks `held`; so at least one of them sees the other.
pebble_status pebble_snapshot_publish(pebble_world *world)
{
    const int back = 1 - atomic_load(&world->front);
    pebble_pose *pose = snapshot(world, back);
    if (!pose)
        return PEBBLE_BAD_MEMORY;
    if (atomic_load(&world->held) == 1 + back)
        return PEBBLE_BUSY;
    for (const Body *body = world->bodies; body < world->bodies_end; body++)
        interpolate(world, body, pose++);
    atomic_store(&world->front, back);
    return PEBBLE_OK;
}

const pebble_pose *pebble_snapshot_acquire(pebble_world *world)
{
    int front;
    do {
        front = atomic_load(&world->front);
        atomic_store(&world->held, 1 + front);
    } while (atomic_load(&world->front) != front);
    return snapshot(world, front);
}

void pebble_snapshot_release(pebble_world *world)
{
    atomic_store(&world->held, 0);
}
