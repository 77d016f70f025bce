// Goes back to a checkpoint. The tables are copied where they differ; the shapes' use counts and the broadphase follow
// from the bodies, and are brought into line as those change.
#include "physics/graph/pairs.h"
#include "runtime/api/command.h"
#include "runtime/edits/rollback.h"
#include "runtime/state/page_copies.h"

#define BODY_PAGES_AT_ONCE 32 // few enough that they are still in the cache when their proxies are compared
#define PROXIES_AHEAD 6

typedef struct Restorer {
    cairn_world *world;
    OpenCheckpoint from;
    size_t size;
    uint32_t moved; // proxies that have a new box and are listed in Simulation.body_scratch
} Restorer;

// What others keep of a body.
typedef struct Presence {
    uint32_t shape; // or NONE
    uint32_t layer; // 0 without a proxy
    Bounds box;
} Presence;

static PageDiff diff_of(const Restorer *restorer, PageKind kind)
{
    return (PageDiff){pages_of(restorer->world, kind)->stamps.items,
                      restorer->from.bytes + restorer->from.map.stamps[kind], UINT32_MAX,
                      checkpoint_records(&restorer->from.header, kind), 0};
}

static Transfer transfer_of(const Restorer *restorer)
{
    return (Transfer){restorer->world, &restorer->from.map, .from_checkpoint = restorer->from.bytes};
}

static void restore_pages(const Restorer *restorer, PageKind kind, uint32_t first, uint32_t count)
{
    const Transfer transfer = transfer_of(restorer);
    copy_pages(&transfer, kind, first, count);
}

static bool shape_is_gone(const cairn_world *world, const CheckpointHeader *header, uint32_t shape)
{
    const ShapeSlot *slots = world->shapes.slots.items;
    return shape != NONE && (!slots[shape].geometry || slots[shape].born > header->shape_clock);
}

cairn_status check_shape_restorable(const Call *call, const CheckpointHeader *header, uint32_t body, uint32_t shape)
{
    if (!shape_is_gone(call->world, header, shape))
        return CAIRN_OK;
    return call_fail(call, CAIRN_ERROR_BAD_HANDLE,
                     "the shape of the checkpoint's body %u (index %u) has been destroyed since", body, shape);
}

static const unsigned char *saved_edit(const Restorer *restorer, uint32_t slot)
{
    const size_t table = (size_t)restorer->from.map.tables[table_of_pages(PAGES_EDITS) - state_tables];
    return restorer->from.bytes + table + slot * sizeof(Edit);
}

static cairn_status check_shapes_of_edits(const Restorer *restorer, const Call *call)
{
    PageDiff diff = diff_of(restorer, PAGES_EDITS);
    for (uint32_t first, count; page_diff_next(&diff, UINT32_MAX, &first, &count);)
        for (uint32_t slot = first; slot < first + count; slot++) {
            Edit edit;
            memcpy(&edit, saved_edit(restorer, slot), sizeof edit);
            TRY(check_shape_restorable(call, &restorer->from.header, edit.body, edit.shape));
        }
    return CAIRN_OK;
}

static cairn_status check_shapes_of_structures(const Restorer *restorer, const Call *call)
{
    const unsigned char *slots =
        restorer->from.bytes + restorer->from.map.tables[table_of_pages(PAGES_STRUCTURES) - state_tables];
    for (uint32_t id = 0; id < checkpoint_records(&restorer->from.header, PAGES_STRUCTURES); id++) {
        Structure structure;
        memcpy(&structure, slots + id * sizeof structure, sizeof structure);
        if (structure.generation % 2 && shape_is_gone(call->world, &restorer->from.header, structure.shape))
            return call_fail(call, CAIRN_ERROR_BAD_HANDLE,
                             "the shape of the checkpoint's structure %u (index %u) has been destroyed since", id,
                             structure.shape);
    }
    return CAIRN_OK;
}

static void count_shapes_of_structures(cairn_world *world, void (*count)(ShapeTable *table, uint32_t index))
{
    for (uint32_t id = 0; id < world->structures.slots.count; id++)
        if (structure_is_live(&world->structures, id))
            count(&world->shapes, world->structures.slots.items[id].shape);
}

static cairn_status check_shapes(const Restorer *restorer, const Call *call)
{
    const ShapeTable *shapes = &restorer->world->shapes;
    if (shapes->freed == restorer->from.header.freed_shapes)
        return CAIRN_OK;
    uint32_t t = 0;
    while (state_tables[t].items != offsetof(cairn_world, simulation.bodies.infos))
        t++;
    const unsigned char *infos = restorer->from.bytes + restorer->from.map.tables[t];
    PageDiff diff = diff_of(restorer, PAGES_TRAITS);
    for (uint32_t first, count; page_diff_next(&diff, UINT32_MAX, &first, &count);)
        for (uint32_t body = first; body < first + count; body++) {
            uint32_t shape;
            memcpy(&shape, infos + body * sizeof(BodyInfo) + offsetof(BodyInfo, shape), sizeof shape);
            TRY(check_shape_restorable(call, &restorer->from.header, body, shape));
        }
    TRY(check_shapes_of_structures(restorer, call));
    return check_shapes_of_edits(restorer, call);
}

static void restore_edits(const Restorer *restorer)
{
    PageDiff diff = diff_of(restorer, PAGES_EDITS);
    for (uint32_t slot = diff.records; slot < restorer->world->edits.records.count; slot++)
        edits_restore_slot(restorer->world, slot, NULL);
    for (uint32_t first, count; page_diff_next(&diff, UINT32_MAX, &first, &count);)
        for (uint32_t slot = first; slot < first + count; slot++)
            edits_restore_slot(restorer->world, slot, saved_edit(restorer, slot));
}

static Presence presence_of(const Bodies *bodies, uint32_t body, uint32_t slots)
{
    if (body >= slots)
        return (Presence){.shape = NONE};
    return (Presence){bodies->infos[body].shape, body_has_proxy(bodies, body) ? body_layer(bodies, body) : 0,
                      body_fat_box(&bodies->boxes[body])};
}

static void move_proxy(Restorer *restorer, uint32_t body, Bounds box)
{
    Simulation *simulation = &restorer->world->simulation;
    Graph *graph = &restorer->world->simulation.graph;
    broadphase_set_box(graph->broadphase, body, box);
    simulation->body_scratch.items[restorer->moved++] = body;
}

static void commit_moves(Restorer *restorer)
{
    Simulation *simulation = &restorer->world->simulation;
    Graph *graph = &restorer->world->simulation.graph;
    broadphase_commit_boxes(graph->broadphase, simulation->body_scratch.items, restorer->moved);
    restorer->moved = 0;
}

// Bit for bit, and without a branch: which boxes differ cannot be predicted.
static bool is_same_box(Bounds a, Bounds b)
{
    uint32_t words[2][6], differ = 0;
    memcpy(words[0], &a, sizeof a);
    memcpy(words[1], &b, sizeof b);
    UNROLLED for (int i = 0; i < 6; i++) differ |= words[0][i] ^ words[1][i];
    return !differ;
}

static void change_presence(Restorer *restorer, uint32_t body, const Presence *from, const Presence *to)
{
    cairn_world *world = restorer->world;
    if (from->shape != to->shape && from->shape != NONE)
        shape_table_release(&world->shapes, from->shape);
    if (from->shape != to->shape && to->shape != NONE)
        shape_table_retain(&world->shapes, to->shape);
    if (from->layer != to->layer && from->layer)
        broadphase_remove(world->simulation.graph.broadphase, body);
    if (from->layer != to->layer && to->layer)
        broadphase_add(world->simulation.graph.broadphase, body, to->box, (ProxyLayer)to->layer);
    else if (to->layer && !is_same_box(from->box, to->box))
        move_proxy(restorer, body, to->box);
}

// Bodies that were edited may have another shape, or a proxy in another layer or none.
static void restore_edited_bodies(Restorer *restorer)
{
    const Bodies *bodies = &restorer->world->simulation.bodies;
    const uint32_t old_slots = bodies->slots;
    PageDiff diff = diff_of(restorer, PAGES_TRAITS);
    for (uint32_t body = diff.records; body < old_slots; body++) {
        const Presence gone = presence_of(bodies, body, old_slots);
        change_presence(restorer, body, &gone, &(Presence){.shape = NONE});
    }
    for (uint32_t first, count; page_diff_next(&diff, BODY_PAGES_AT_ONCE, &first, &count);) {
        Presence before[BODY_PAGES_AT_ONCE * PAGE_RECORDS];
        for (uint32_t i = 0; i < count; i++)
            before[i] = presence_of(bodies, first + i, old_slots);
        restore_pages(restorer, PAGES_TRAITS, first, count);
        restore_pages(restorer, PAGES_BODIES, first, count);
        for (uint32_t i = 0; i < count; i++) {
            const Presence after = presence_of(bodies, first + i, diff.records);
            change_presence(restorer, first + i, &before[i], &after);
        }
    }
}

// Gives the bodies that are listed last in Simulation.body_scratch, from this place on, their fat boxes.
static void move_listed_proxies(const Restorer *restorer, uint32_t first)
{
    const Simulation *simulation = &restorer->world->simulation;
    const uint32_t *listed = simulation->body_scratch.items;
    for (uint32_t i = first; i < restorer->moved; i++) {
        broadphase_prefetch_box(simulation->graph.broadphase, listed[min_u32(i + PROXIES_AHEAD, restorer->moved - 1)]);
        broadphase_set_box(simulation->graph.broadphase, listed[i], body_fat_box(&simulation->bodies.boxes[listed[i]]));
    }
}

// The others can only have another box.
static void restore_moved_bodies(Restorer *restorer)
{
    Simulation *simulation = &restorer->world->simulation;
    const Bodies *bodies = &simulation->bodies;
    const uint32_t first_moved = restorer->moved;
    PageDiff diff = diff_of(restorer, PAGES_BODIES);
    for (uint32_t first, count; page_diff_next(&diff, BODY_PAGES_AT_ONCE, &first, &count);) {
        Bounds before[BODY_PAGES_AT_ONCE * PAGE_RECORDS];
        for (uint32_t i = 0; i < count; i++)
            before[i] = body_fat_box(&bodies->boxes[first + i]);
        restore_pages(restorer, PAGES_BODIES, first, count);
        for (uint32_t body = first; body < first + count; body++)
            if (!is_same_box(before[body - first], body_fat_box(&bodies->boxes[body])) && body_has_proxy(bodies, body))
                simulation->body_scratch.items[restorer->moved++] = body;
    }
    move_listed_proxies(restorer, first_moved);
}

// False for that of a level body which is not loaded now.
static bool read_move(const Restorer *restorer, size_t index, ProxyMove *move)
{
    const Bodies *bodies = &restorer->world->simulation.bodies;
    memcpy(move, restorer->from.bytes + restorer->from.map.moves + index * sizeof *move, sizeof *move);
    return move->body < bodies->slots || bit_set_has(&bodies->level.edited, move->body);
}

static bool is_new(const ProxyMove *move)
{
    return move->before.lower.x > move->before.upper.x;
}

// The next search must find what it would have. So the proxies go back to where the last search saw them, and move
// again.
static void replay_moves(Restorer *restorer)
{
    const Graph *graph = &restorer->world->simulation.graph;
    const Bodies *bodies = &restorer->world->simulation.bodies;
    for (size_t i = 0; i < restorer->from.header.move_count; i++) {
        ProxyMove move;
        if (!read_move(restorer, i, &move))
            continue;
        if (is_new(&move))
            broadphase_remove(graph->broadphase, move.body);
        else
            move_proxy(restorer, move.body, move.before);
    }
    commit_moves(restorer);
    broadphase_forget_moves(graph->broadphase);
    for (size_t i = 0; i < restorer->from.header.move_count; i++) {
        ProxyMove move;
        if (!read_move(restorer, i, &move))
            continue;
        const Bounds box = body_fat_box(&bodies->boxes[move.body]);
        if (is_new(&move))
            broadphase_add(graph->broadphase, move.body, box, body_layer(bodies, move.body));
        else
            move_proxy(restorer, move.body, box);
    }
    commit_moves(restorer);
}

// A table keeps only its used rows when it grows, so pages beyond them lose their stamps.
static void forget_pages_from(Pages *pages, uint32_t records, uint32_t old_records)
{
    for (uint32_t page = divide_up(records, PAGE_RECORDS); page < divide_up(old_records, PAGE_RECORDS); page++)
        pages_mark(pages, page * PAGE_RECORDS);
}

static void restore_bodies(void *restorer)
{
    restore_edited_bodies(restorer);
    restore_moved_bodies(restorer);
}

// The unpaged tables come first, because they tell which manifolds are in use.
static void restore_tables(Restorer *restorer)
{
    cairn_world *world = restorer->world;
    const CheckpointHeader *header = &restorer->from.header;
    const Transfer transfer = transfer_of(restorer);
    copy_unpaged_tables(&transfer, header);
    for (uint32_t t = 0; t < state_table_count; t++)
        if (state_tables[t].pages == UNPAGED)
            table_set_count(&state_tables[t], world, header->counts[t]);
    graph_summarize_sets(&world->simulation.graph);

    PageDiff diffs[PAGE_KINDS];
    for (PageKind kind = 0; kind < PAGE_KINDS; kind++)
        diffs[kind] = table_is_of_bodies(table_of_pages(kind)) ? (PageDiff){0} : diff_of(restorer, kind);
    copy_different_pages(&transfer, diffs, (Meanwhile){restore_bodies, restorer});
    for (PageKind kind = 0; kind < PAGE_KINDS; kind++)
        forget_pages_from(pages_of(world, kind), checkpoint_records(header, kind),
                          table_count(table_of_pages(kind), world));
    for (uint32_t t = 0; t < state_table_count; t++)
        table_set_count(&state_tables[t], world, header->counts[t]);
}

// A world never gives memory back, so there is room for all that it once held.
static void restore(cairn_world *world, void *arguments)
{
    Restorer *restorer = arguments;
    count_shapes_of_structures(world, shape_table_release);
    restore_edits(restorer);
    restore_tables(restorer);
    read_record(&(Reader){restorer->from.header.fields, sizeof restorer->from.header.fields, false}, &world_layout,
                ROLE_SAVED, world);
    world->simulation.rules = rules_of(&world->settings, &world->simulation.rules);
    count_shapes_of_structures(world, shape_table_retain);
    commit_moves(restorer);
    edits_finish_restore(world);
    restore_level(world, &restorer->from);
    replay_moves(restorer);
    set_last_search(&world->simulation.graph.arrivals, restorer->from.header.searched);
    cut_lost_level_ties(world, &restorer->from);
    shape_table_revive(&world->shapes);
}

cairn_status checkpoint_open(const Call *call, OpenCheckpoint *checkpoint, size_t size)
{
    TRY(check_pointer(call, "checkpoint", checkpoint->bytes));
    if (!checkpoint_read_header(checkpoint->bytes, size, &checkpoint->header))
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the buffer does not start with a checkpoint");
    if (checkpoint->header.lineage != call->world->history.lineage)
        return call_fail(call, CAIRN_ERROR_INVALID,
                         "the checkpoint is of another world, or from before cairn_world_load");
    checkpoint->map = checkpoint_map(&checkpoint->header);
    if (size < checkpoint->map.end)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the checkpoint is cut off after %.0f of its %.0f bytes",
                         (double)size, (double)checkpoint->map.end);
    return CAIRN_OK;
}

static cairn_status prepare_restore(const Call *call, cairn_world *world, void *arguments)
{
    Restorer *restorer = arguments;
    TRY(checkpoint_open(call, &restorer->from, restorer->size));
    TRY(check_level_restorable(call, &restorer->from));
    mark_all_in_play(&world->simulation);
    TRY(check_shapes(restorer, call));
    const uint32_t edits = checkpoint_records(&restorer->from.header, PAGES_EDITS);
    return !world->simulation.bodies.level.end || edits_plan_restore(world, saved_edit(restorer, 0), edits)
               ? CAIRN_OK
               : call_out_of_memory(call);
}

cairn_status cairn_world_restore(cairn_world *world, const void *checkpoint, size_t size)
{
    static const Command command = {
        .prepare = prepare_restore, .apply = restore, .never_allocates = true, .locks_staging = true};
    return submit(world, __func__, &command, &(Restorer){.world = world, .from.bytes = checkpoint, .size = size});
}
