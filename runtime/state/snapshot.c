// The snapshot, and poses within a step.
#include "jobs/atomic.h"
#include "runtime/api/checks.h"
#include "runtime/world/convert.h"

#define UNREAD 4U // in Snapshots.latest

static cairn_snapshot_body describe(const cairn_world *world, uint32_t body)
{
    const Bodies *bodies = &world->simulation.bodies;
    if (!body_is_live(bodies, body))
        return (cairn_snapshot_body){0};
    const BodyPose *pose = &bodies->poses[body];
    const BodyInfo *info = &bodies->infos[body];
    return (cairn_snapshot_body){
        .body = body_handle(world, body),
        .shape = shape_handle(world, info->shape),
        .user_data = info->user_data,
        .pose = {position_to_api(body_origin(pose)), quat_to_api(pose->rotation)},
        .center = vec_to_api(pose->local_center),
        .move = vec_to_api(bodies->motions[body].move),
        .turn = vec_to_api(bodies->motions[body].turn),
        .flags = body_flags(bodies, body) & BODY_CALLER_FLAGS,
    };
}

cairn_pose cairn_snapshot_blend(const cairn_snapshot_body *body, float blend)
{
    if (!body)
        return (cairn_pose){.rotation.w = 1};
    if (!(blend < 1))
        return body->pose;
    const float back = max_float(blend, 0) - 1;
    const cairn_quat q = body->pose.rotation;
    const Quat now = {{q.x, q.y, q.z}, q.w};
    const Vec3 turn = vec_from_api(body->turn), center = vec_from_api(body->center);
    const Quat then = vec_is_zero(turn) ? now : quat_normalize(quat_mul(quat_from_turn(vec_scale(turn, back)), now));
    const Vec3 swing = vec_sub(quat_rotate(now, center), quat_rotate(then, center));
    const Position position =
        position_add(position_from_api(body->pose.position), vec_add_scaled(swing, vec_from_api(body->move), back));
    return (cairn_pose){position_to_api(position), quat_to_api(then)};
}

cairn_status cairn_body_get_blended_pose(const cairn_world *world, cairn_body body, float blend, cairn_pose *pose)
{
    BEGIN_CALL(world);
    TRY(check_body(&call, "body", body));
    TRY(check_number(&call, "blend", blend, 0, 1));
    TRY(check_pointer(&call, "pose", pose));
    const cairn_snapshot_body described = describe(world, body.index);
    *pose = cairn_snapshot_blend(&described, blend);
    return CAIRN_OK;
}

// Ordered both ways: it hands over all that this thread did with its buffer, and sees all that the other did with
// theirs.
static uint32_t trade(Snapshots *snapshots, uint32_t offer)
{
    uint32_t latest;
    do
        latest = atomic_load_relaxed(&snapshots->latest);
    while (!atomic_replace_ordered(&snapshots->latest, latest, offer));
    return latest & ~UNREAD;
}

static void refresh(const cairn_world *world, SnapshotBuffer *buffer)
{
    const uint64_t *stamps = world->simulation.bodies.pages.stamps.items;
    const uint32_t slots = world->simulation.bodies.slots, pages = divide_up(slots, PAGE_RECORDS);
    for (uint32_t page = 0; page < pages; page++) {
        if (page < buffer->stamps.count && buffer->stamps.items[page] == stamps[page])
            continue;
        buffer->stamps.items[page] = stamps[page];
        for (uint32_t body = page * PAGE_RECORDS; body < min_u32((page + 1) * PAGE_RECORDS, slots); body++)
            buffer->bodies.items[body] = describe(world, body);
    }
    buffer->stamps.count = pages;
    buffer->bodies.count = slots;
    buffer->steps = world->steps;
}

cairn_status cairn_world_publish_snapshot(cairn_world *world)
{
    BEGIN_CALL(world);
    Snapshots *snapshots = &world->snapshots;
    SnapshotBuffer *buffer = &snapshots->buffers[snapshots->writing];
    Graph *graph = &world->simulation.graph;
    Bodies *bodies = &world->simulation.bodies;
    const uint32_t slots = bodies->slots;
    if (!ARRAY_RESERVE(&world->heap, buffer->bodies, slots) ||
        !ARRAY_RESERVE(&world->heap, buffer->stamps, divide_up(slots, PAGE_RECORDS)) ||
        !history_reserve(&bodies->pages, &world->heap, slots))
        return call_out_of_memory(&call);
    graph_mark_bodies_in_play(graph, bodies);
    history_stamp(&world->history, &bodies->pages, slots);
    refresh(world, buffer);
    snapshots->writing = trade(snapshots, snapshots->writing | UNREAD);
    return CAIRN_OK;
}

cairn_status cairn_world_acquire_snapshot(cairn_world *world, cairn_snapshot *snapshot)
{
    if (!world)
        return CAIRN_ERROR_NULL;
    TRY(check_pointer(&(Call){.world = world, .name = __func__, .item = NONE}, "snapshot", snapshot));
    Snapshots *snapshots = &world->snapshots;
    if (atomic_load_relaxed(&snapshots->latest) & UNREAD)
        snapshots->reading = trade(snapshots, snapshots->reading);
    const SnapshotBuffer *buffer = &snapshots->buffers[snapshots->reading];
    *snapshot = (cairn_snapshot){buffer->bodies.items, buffer->bodies.count, buffer->steps};
    return CAIRN_OK;
}
