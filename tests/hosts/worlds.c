// Making the tests' worlds, and boiling their results down to one number.
#include "tests/hosts/worlds.h"

#include "runtime/tools/scenes/scene.h"

#include <stdlib.h>

cairn_world_def eager_world_def(uint32_t threads, cairn_scheduler scheduler)
{
    cairn_world_def def = cairn_world_defaults();
    def.threads = threads;
    def.scheduler = scheduler;
    def.scheduler.concurrency = threads;
    def.tag = 2;
    def.settings.serial_below = def.settings.serial_below_moved = def.settings.serial_below_pairs = 0;
    def.settings.serial_below_constraints = 100;
    return def;
}

cairn_world *world_with_scene(const cairn_world_def *def, const char *spec)
{
    Scene scene;
    char error[SCENE_ERROR_SIZE];
    cairn_world *world = NULL;
    if (!scene_build(spec, &scene, error) || cairn_world_create(def, &world) != CAIRN_OK ||
        scene_add_to_world(&scene, world, CAIRN_BODY_CONTACT_EVENTS | CAIRN_BODY_HIT_EVENTS, NULL) != CAIRN_OK) {
        cairn_world_destroy(world);
        world = NULL;
    }
    scene_free(&scene);
    return world;
}

// FNV-1a.
static uint64_t mix(uint64_t hash, const void *memory, size_t size)
{
    for (const unsigned char *byte = memory; size--; byte++)
        hash = (hash ^ *byte) * 0x100000001B3U;
    return hash;
}

static uint64_t mix_moves(const cairn_world *world, uint64_t hash)
{
    uint32_t count = 0;
    cairn_world_get_moves(world, NULL, 0, &count);
    cairn_move *moves = malloc((count + 1) * sizeof *moves);
    if (!moves || cairn_world_get_moves(world, moves, count, &count) != CAIRN_OK)
        hash = count = 0;
    for (uint32_t i = 0; i < count; i++)
        hash = mix(hash, &moves[i].body, sizeof moves[i].body);
    free(moves);
    return hash;
}

uint64_t world_digest(const cairn_world *world)
{
    uint64_t hash;
    cairn_events events;
    if (cairn_world_get_hash(world, &hash) != CAIRN_OK || cairn_world_get_events(world, &events) != CAIRN_OK)
        return 0;
    hash = mix(hash, events.events, events.event_count * sizeof *events.events);
    hash = mix(hash, events.hits, events.hit_count * sizeof *events.hits);
    return mix_moves(world, hash);
}

uint64_t digest_after(cairn_world *world, uint32_t steps)
{
    while (steps--)
        if (cairn_world_step(world, STEP_TIME) != CAIRN_OK)
            return 0;
    return world_digest(world);
}
