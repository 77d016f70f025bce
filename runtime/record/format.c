#include "runtime/record/format.h"

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

uint64_t hash_bytes(const void *bytes, size_t size)
{
    const unsigned char *next = bytes;
    uint64_t hash = mix(0, size), word;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = mix(hash, word);
    }
    word = 0;
    memcpy(&word, next, size);
    return mix(hash, word);
}

void seal_block(unsigned char *block, size_t size)
{
    const uint32_t content = (uint32_t)(size - BLOCK_HEAD_BYTES);
    const uint64_t sum = hash_bytes(block + BLOCK_HEAD_BYTES, content);
    memcpy(block, (const uint32_t[]){content, ~content}, 8);
    memcpy(block + 8, &sum, sizeof sum);
}

// Two short chains of products, which the CPU runs side by side.
static uint64_t hash_of_body(const Bodies *bodies, uint32_t body)
{
    uint64_t pose[5], motion[3];
    memcpy(pose, &bodies->poses[body].center, sizeof(Position));
    memcpy(pose + 3, &bodies->poses[body].rotation, sizeof(Quat));
    memcpy(motion, &bodies->motions[body].velocity, sizeof(Vec3));
    memcpy((char *)motion + sizeof(Vec3), &bodies->motions[body].spin, sizeof(Vec3));
    const uint64_t place = mix(mix(mix(mix(body, pose[0]), pose[1]), pose[2]), pose[3]);
    return mix(place, mix(mix(mix(mix(0, pose[4]), motion[0]), motion[1]), motion[2]));
}

uint64_t hash_of_step(const cairn_world *world)
{
    const Simulation *simulation = &world->simulation;
    uint64_t sum =
        mix(mix(simulation->graph.islands.awake_bodies, (uint64_t)world->events.count << 32), world->hits.count);
    for (uint32_t i = 0; i < world->step.plan.bodies.count; i++)
        sum += hash_of_body(&simulation->bodies, world->step.plan.bodies.items[i]);
    return sum;
}
