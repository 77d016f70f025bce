// The calls on the sandbox's state as a whole, each with the promise that it must keep.
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/sandbox.h"

static SandboxCheckpoint *any_checkpoint(Sandbox *sandbox)
{
    return &sandbox->checkpoints[choose(&sandbox->script, SANDBOX_CHECKPOINTS)];
}

static void take_checkpoint(Sandbox *sandbox, SandboxCheckpoint *checkpoint, bool retain)
{
    cairn_world *world = sandbox->world;
    Bytes *bytes = &checkpoint->bytes;
    if (checkpoint->is_retained)
        assert_ok(world, cairn_world_release_checkpoint(world, bytes->data, bytes->size));
    update_checkpoint(world, bytes);
    if (retain)
        assert_ok(world, cairn_world_retain_checkpoint(world, bytes->data, bytes->size));
    *checkpoint = (SandboxCheckpoint){*bytes, hash_of(world), sandbox->level_changes, true, retain};
}

// Only a shape that has gone can make it fail. Only a change of the level can make it give another state.
static cairn_status restore(Sandbox *sandbox, const SandboxCheckpoint *checkpoint)
{
    cairn_world *world = sandbox->world;
    if (!checkpoint->is_valid)
        return CAIRN_OK;
    const cairn_status status = cairn_world_restore(world, checkpoint->bytes.data, checkpoint->bytes.size);
    if (status == CAIRN_ERROR_BAD_HANDLE && !checkpoint->is_retained)
        return status;
    assert_ok(world, status);
    fuzz_check(checkpoint->level_changes != sandbox->level_changes || hash_of(world) == checkpoint->hash);
    return CAIRN_OK;
}

static uint64_t digest_after_step(cairn_world *world)
{
    return cairn_world_step(world, DT) == CAIRN_OK ? digest_of(world) : 0;
}

static void repeat_a_step(Sandbox *sandbox, SandboxCheckpoint *checkpoint)
{
    take_checkpoint(sandbox, checkpoint, true);
    const uint64_t digest = digest_after_step(sandbox->world);
    restore(sandbox, checkpoint);
    fuzz_check(digest_after_step(sandbox->world) == digest);
}

static void step_beside_a_copy(Sandbox *sandbox)
{
    cairn_world *copy = new_world(sandbox_world_def());
    const Bytes file = save_world(sandbox->world);
    assert_ok(copy, cairn_world_load(copy, file.data, file.size));
    fuzz_check(digest_after_step(copy) == digest_after_step(sandbox->world));
    free(file.data);
    cairn_world_destroy(copy);
}

Bytes save_without_level(cairn_world *world)
{
    Bytes file;
    fuzz_check(cairn_world_save_without_level(world, NULL, 0, &file.size) == CAIRN_ERROR_TOO_SMALL);
    file.data = malloc(file.size);
    assert_ok(world, cairn_world_save_without_level(world, file.data, file.size, &file.size));
    return file;
}

static void reload(Sandbox *sandbox, Bytes file)
{
    const uint64_t hash = hash_of(sandbox->world);
    assert_ok(sandbox->world, cairn_world_load(sandbox->world, file.data, file.size));
    fuzz_check(hash_of(sandbox->world) == hash);
    free(file.data);
    for (int i = 0; i < SANDBOX_CHECKPOINTS; i++)
        sandbox->checkpoints[i].is_valid = sandbox->checkpoints[i].is_retained = false;
}

static void compare_with_a_view(Sandbox *sandbox)
{
    cairn_world *world = sandbox->world;
    const cairn_vec3 at = choose_vector(&sandbox->script, 2);
    cairn_query query = cairn_query_primitive_cast(cairn_primitive_sphere(0.5f), (cairn_position){at.x, 5, at.z},
                                                   (cairn_quat){0, 0, 0, 1}, (cairn_vec3){0, -1, 0}, 10);
    query.mode = CAIRN_QUERY_ALL;
    query.flags = CAIRN_QUERY_TRUNCATE | CAIRN_QUERY_SENSORS;
    cairn_view *view;
    cairn_hit seen[16], hits[16];
    uint32_t seen_count, count;
    assert_ok(world, cairn_world_publish_view(world));
    assert_ok(world, cairn_world_acquire_view(world, &view));
    assert_ok(world, cairn_view_query(view, &query, seen, 16, &seen_count));
    assert_ok(world, cairn_world_query(world, &query, hits, 16, &count));
    cairn_view_release(view);
    fuzz_check(seen_count == count);
    for (uint32_t i = 0; i < count; i++)
        fuzz_check(seen[i].body.index == hits[i].body.index && seen[i].part == hits[i].part &&
                   seen[i].triangle == hits[i].triangle && seen[i].distance == hits[i].distance);
}

cairn_status sandbox_use_state(Sandbox *sandbox)
{
    const uint32_t choice = choose(&sandbox->script, 10);
    if (choice < 3)
        return restore(sandbox, any_checkpoint(sandbox));
    if (choice < 5)
        take_checkpoint(sandbox, any_checkpoint(sandbox), choice == 4);
    else if (choice == 5)
        repeat_a_step(sandbox, any_checkpoint(sandbox));
    else if (choice == 6)
        step_beside_a_copy(sandbox);
    else if (choice == 7)
        reload(sandbox, choose(&sandbox->script, 2) ? save_world(sandbox->world) : save_without_level(sandbox->world));
    else
        compare_with_a_view(sandbox);
    return CAIRN_OK;
}
