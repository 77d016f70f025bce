// The state hash, which is equal on every platform.
#include "physics/graph/islands.h"
#include "runtime/api/checks.h"

// Every platform that Cairn runs on is little-endian, and `size` is a multiple of four.
static uint64_t mix_words(uint64_t hash, const void *data, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)data + at, sizeof word);
        hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 29;
    }
    return hash;
}

cairn_status cairn_world_get_hash(const cairn_world *world, uint64_t *hash)
{
    BEGIN_CALL(world);
    TRY(check_pointer(&call, "hash", hash));
    const Bodies *bodies = &world->simulation.bodies;
    uint64_t sum = 0xCA1123CA1123CA11U;
    for (uint32_t body = 0; body < bodies->slots; body++) {
        if (!body_is_live(bodies, body))
            continue;
        const uint32_t identity = body << 1 | body_is_asleep(&world->simulation.bodies, body);
        sum = mix_words(sum, &identity, sizeof identity);
        sum = mix_words(sum, &bodies->poses[body].center, sizeof(Position));
        sum = mix_words(sum, &bodies->poses[body].rotation, sizeof(Quat));
        sum = mix_words(sum, &bodies->motions[body].velocity, sizeof(Vec3));
        sum = mix_words(sum, &bodies->motions[body].spin, sizeof(Vec3));
    }
    *hash = sum;
    return CAIRN_OK;
}
