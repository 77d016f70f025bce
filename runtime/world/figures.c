// Figures about the world and its islands, and its hash.
#include "physics/dynamics/islands.h"
#include "runtime/world/checks.h"

cairn_status cairn_world_get_stats(const cairn_world *world, cairn_stats *stats)
{
    BEGIN_CALL(world);
    TRY(check_pointer(&call, "stats", stats));
    const Space *space = &world->space;
    *stats = (cairn_stats){
        .steps = world->steps,
        .bodies = space->bodies.live,
        .awake_bodies = space->awake_bodies,
        .joints = space->links[LINK_JOINT].live,
        .islands = space->live_islands,
        .awake_islands = space->awake_islands.count,
        .pairs = space->live_pairs,
        .contacts = space->links[LINK_CONTACT].live,
        .max_substeps = world->step.plan.most_substeps,
        .saturated_islands = world->step.plan.saturated,
        .threads = world->threads,
        .workers = world_workers(world),
        .simd = (cairn_simd)(world->kernels->isa + CAIRN_SIMD_SCALAR),
    };
    return CAIRN_OK;
}

static cairn_island describe_island(const Space *space, uint32_t id)
{
    const Island *island = &space->islands.items[id];
    return (cairn_island){
        .id = id,
        .bodies = island->bodies,
        .contacts = island->links[LINK_CONTACT],
        .joints = island->links[LINK_JOINT],
        .substeps = island->substeps,
        .deepest_overlap = island->deepest,
        .asleep = !island_is_awake(island),
        .saturated = (island->flags & ISLAND_SATURATED) != 0,
    };
}

cairn_status cairn_world_get_islands(const cairn_world *world, cairn_island *islands, uint32_t capacity,
                                     uint32_t *count)
{
    BEGIN_CALL(world);
    const Space *space = &world->space;
    TRY(check_list(&call, islands, capacity, space->live_islands, count));
    for (uint32_t id = 0; id < space->islands.count; id++)
        if (space->islands.items[id].bodies)
            *islands++ = describe_island(space, id);
    return CAIRN_OK;
}

cairn_status cairn_body_get_island(const cairn_world *world, cairn_body body, cairn_island *island)
{
    BEGIN_CALL(world);
    TRY(check_body(&call, "body", body));
    TRY(check_pointer(&call, "island", island));
    const uint32_t id = world->space.bodies.nodes[body.index].island;
    if (id == NONE)
        return call_fail(&call, CAIRN_ERROR_INVALID, "body %u is static or disabled, so it is in no island",
                         body.index);
    *island = describe_island(&world->space, id);
    return CAIRN_OK;
}

cairn_status cairn_world_get_bodies(const cairn_world *world, cairn_body *bodies, uint32_t capacity, uint32_t *count)
{
    BEGIN_CALL(world);
    TRY(check_list(&call, bodies, capacity, world->space.bodies.live, count));
    for (uint32_t body = 0; body < world->space.bodies.slots; body++)
        if (body_is_live(&world->space.bodies, body))
            *bodies++ = body_handle(world, body);
    return CAIRN_OK;
}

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
    const Bodies *bodies = &world->space.bodies;
    uint64_t sum = 0xCA1123CA1123CA11U;
    for (uint32_t body = 0; body < bodies->slots; body++) {
        if (!body_is_live(bodies, body))
            continue;
        const uint32_t identity = body << 1 | body_is_asleep(&world->space, body);
        sum = mix_words(sum, &identity, sizeof identity);
        sum = mix_words(sum, &bodies->poses[body].center, sizeof(Position));
        sum = mix_words(sum, &bodies->poses[body].rotation, sizeof(Quat));
        sum = mix_words(sum, &bodies->motions[body].velocity, sizeof(Vec3));
        sum = mix_words(sum, &bodies->motions[body].spin, sizeof(Vec3));
    }
    *hash = sum;
    return CAIRN_OK;
}
