// Sequences of API calls, under the validator. Each two bytes are a step, a checkpoint, a restore, a reload or an edit.
#include "tests/fuzz/fuzz.h"
#include "tests/state/playground.h"

#define MAX_CALLS 100

typedef struct Session {
    Playground ground;
    Bytes checkpoint;
    uint64_t digest; // at the checkpoint
} Session;

static void reload(Session *session)
{
    cairn_world *world = session->ground.world;
    const uint64_t digest = digest_of(world);
    const Bytes file = save_world(world);
    fuzz_check(cairn_world_load(world, file.data, file.size) == CAIRN_OK && digest_of(world) == digest);
    free(file.data);
    free(session->checkpoint.data);
    session->checkpoint = (Bytes){0};
}

static void make_call(Session *session, uint8_t choice, uint8_t argument)
{
    cairn_world *world = session->ground.world;
    if (choice < 64) {
        fuzz_check(cairn_world_step(world, (float)(argument % 8) / 120) == CAIRN_OK);
    } else if (choice < 72) {
        update_checkpoint(world, &session->checkpoint);
        session->digest = digest_of(world);
    } else if (choice < 80 && session->checkpoint.size) {
        fuzz_check(cairn_world_restore(world, session->checkpoint.data, session->checkpoint.size) == CAIRN_OK);
        fuzz_check(digest_of(world) == session->digest);
    } else if (choice == 80) {
        reload(session);
    } else {
        playground_edit(&session->ground, (uint64_t)choice << 8 | argument, 1);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    cairn_world_def def = tagged_defaults();
    def.settings.simd = CAIRN_SIMD_SCALAR;
    def.settings.broadphase = size % 2 ? CAIRN_BROADPHASE_SWEEP : CAIRN_BROADPHASE_TREE;
    def.settings.max_substeps = 4;
    def.settings.sleep_time = 0.05f;
    Session session = {.ground = playground_create(new_world(def), 8)};
    for (size_t at = 0; at + 1 < size && at < 2 * MAX_CALLS; at += 2) {
        make_call(&session, bytes[at], bytes[at + 1]);
        assert_ok(session.ground.world, cairn_world_validate(session.ground.world));
    }
    free(session.checkpoint.data);
    cairn_world_destroy(session.ground.world);
    return 0;
}
