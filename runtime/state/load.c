// Reads a saved world into a draft, which takes the place of the world's contents only once it has passed the
// validator.
#include "physics/narrowphase/pair_changes.h"
#include "runtime/api/command.h"
#include "runtime/api/world_contents.h"
#include "runtime/state/saved_file.h"
#include "runtime/state/saved_shapes.h"
#include "runtime/state/validate.h"

static cairn_status open_file(const Call *call, const unsigned char *bytes, size_t size, Reader *reader)
{
    if (memcmp(bytes, CAIRN_SAVE_MAGIC, size < MAGIC_BYTES ? size : MAGIC_BYTES) != 0)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "this is not a saved world");
    if (size < PREAMBLE_BYTES + CHECKSUM_BYTES)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the file is truncated: it has only %u bytes", (unsigned)size);
    *reader = (Reader){bytes + MAGIC_BYTES, size - MAGIC_BYTES - CHECKSUM_BYTES, false};
    const uint32_t version = read_u32(reader);
    if (version != CAIRN_SAVE_VERSION)
        return call_fail(call, version ? CAIRN_ERROR_UNSUPPORTED : CAIRN_ERROR_BAD_DATA,
                         "the file has version %u, and this library reads up to %u", version, CAIRN_SAVE_VERSION);
    uint64_t stated;
    read_numbers(reader, &stated, sizeof stated, 1);
    if (stated != size)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the file is %s: it has %.0f bytes, and should have %.0f",
                         stated > size ? "truncated" : "too long", (double)size, (double)stated);
    if (read_u32(&(Reader){bytes + size - CHECKSUM_BYTES, CHECKSUM_BYTES, false}) !=
        checksum(bytes, size - CHECKSUM_BYTES))
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the file is corrupt: its checksum is wrong");
    return CAIRN_OK;
}

static cairn_status read_fields(const Call *call, Reader *reader, const char *name, const Layout *layout)
{
    if (read_u32(reader) != saved_field_count(layout))
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "expected %u fields in \"%s\"", saved_field_count(layout), name);
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        if (field->type == FIELD_UNSAVED)
            continue;
        const bool named = read_name(reader, field->name);
        uint8_t form[2];
        read_numbers(reader, form, 1, 2);
        if (!named || form[0] != field->type || form[1] != field_length(field))
            return call_fail(call, CAIRN_ERROR_BAD_DATA, "expected the field \"%s\" in \"%s\"", field->name, name);
        if (field->inner)
            TRY(read_fields(call, reader, field->name, field->inner));
    }
    return CAIRN_OK;
}

static bool reserve_rows(cairn_world *draft, const Table *table, uint32_t count)
{
    if (table_is_of_bodies(table))
        return bodies_reserve(&draft->simulation.bodies, &draft->heap, count);
    return !count || heap_grow_array(&draft->heap, (char *)draft + table->items,
                                     (uint32_t *)((char *)draft + table->capacity), 0, count, table->layout.size);
}

// A count is believed only if the file has the bytes for it, or it repeats an earlier column's.
static bool is_plausible(Reader *reader, const cairn_world *draft, const Table *table, uint32_t count)
{
    const PageKind columns = table_is_of_bodies(table) ? PAGES_BODIES : table->pages;
    if (columns != UNPAGED && table != table_of_pages(columns))
        return count == table_count(table_of_pages(columns), draft);
    size_t row_bytes = 0;
    for (uint32_t i = 0; i < table->layout.field_count; i++)
        row_bytes += table->layout.fields[i].type == FIELD_UNSAVED || table->layout.fields[i].inner
                         ? 0
                         : table->layout.fields[i].size;
    return reader_holds(reader, count, row_bytes) && count <= (table_is_of_bodies(table) ? MAX_BODIES : 1U << 30);
}

static cairn_status read_table(const Call *call, Reader *reader, cairn_world *draft, const Table *table)
{
    if (!read_name(reader, table->name))
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "expected the table \"%s\"", table->name);
    TRY(read_fields(call, reader, table->name, &table->layout));
    const uint32_t count = read_u32(reader);
    if (!is_plausible(reader, draft, table, count))
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the table \"%s\" cannot have %u rows", table->name, count);
    if (!reserve_rows(draft, table, count))
        return call_out_of_memory(call);
    table_set_count(table, draft, count);
    for (uint32_t row = 0; row < count && !reader->overrun; row++) {
        char *record = memset(table_items(table, draft) + (size_t)row * table->layout.size, 0, table->layout.size);
        if (table_row_is_used(table, draft, row))
            read_record(reader, &table->layout, record);
    }
    return reader->overrun ? call_fail(call, CAIRN_ERROR_BAD_DATA, "the table \"%s\" runs past the end", table->name)
                           : CAIRN_OK;
}

// A shape that is not there is left for the validator to name.
static void attach_shapes(cairn_world *draft)
{
    Bodies *bodies = &draft->simulation.bodies;
    for (uint32_t body = 0; body < bodies->slots; body++) {
        const uint32_t shape = bodies->infos[body].shape;
        if (shape >= draft->shapes.slots.count)
            continue;
        write_pose(bodies, body)->geometry = draft->shapes.slots.items[shape].geometry;
        shape_table_retain(&draft->shapes, shape);
    }
}

// Every proxy is new to the broadphase, so the first search finds the saved pairs again, and must know to pass them
// over.
static cairn_status make_ready(const Call *call, cairn_world *draft)
{
    Simulation *simulation = &draft->simulation;
    Graph *graph = &draft->simulation.graph;
    Bodies *bodies = &draft->simulation.bodies;
    Heap *heap = &draft->heap;
    if (!simulation_reserve_bodies(simulation, heap, bodies->slots) ||
        !pairs_reserve(&graph->pairs, heap, graph->pairs.slots.count) ||
        !reserve_contacts(graph, &simulation->manifolds, heap, simulation->manifolds.count) ||
        !joints_reserve(graph, heap, graph->joints.slots.count) || !events_reserve(&graph->events, heap, 0) ||
        !world_choose_broadphase(draft, &draft->settings))
        return call_out_of_memory(call);
    world_adopt_settings(draft, &draft->settings);
    for (uint32_t body = 0; body < bodies->slots; body++)
        if (body_has_proxy(bodies, body))
            broadphase_add(graph->broadphase, body, body_fat_box(&bodies->boxes[body]), body_layer(bodies, body));
    graph_summarize_sets(graph);
    graph->pairs.interrupted = true;
    return CAIRN_OK;
}

static cairn_status read_world(const Call *call, Reader *reader, cairn_world *draft)
{
    if (!simulation_create(&draft->simulation, &draft->heap))
        return call_out_of_memory(call);
    TRY(read_fields(call, reader, "world", &world_layout));
    read_record(reader, &world_layout, draft);
    TRY(read_shapes(call, draft, reader));
    for (uint32_t t = 0; t < state_table_count; t++)
        TRY(read_table(call, reader, draft, &state_tables[t]));
    if (reader->left)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "there are bytes after the last table");
    attach_shapes(draft);
    TRY(validate_world(call, draft));
    return make_ready(call, draft);
}

typedef struct Loading {
    const void *data;
    size_t size;
    cairn_world draft;
} Loading;

static cairn_status make_draft(const Call *call, cairn_world *world, void *arguments)
{
    Loading *loading = arguments;
    TRY(check_pointer(call, "data", loading->data));
    Reader reader;
    TRY(open_file(call, loading->data, loading->size, &reader));

    cairn_world *draft = &loading->draft;
    *draft = (cairn_world){.heap = world->heap, .settings = world->settings, .errors = world->errors};
    const cairn_status status = read_world(&(Call){.world = draft, .name = call->name, .item = NONE}, &reader, draft);
    world->heap = draft->heap;
    if (status != CAIRN_OK)
        world_release_contents(draft, &world->heap);
    return status;
}

static void adopt_draft(cairn_world *world, void *arguments)
{
    const cairn_world *draft = &((const Loading *)arguments)->draft;
    world_release_contents(world, &world->heap);
    world->tag = draft->tag;
    world->steps = draft->steps;
    world->settings = draft->settings;
    world->shapes = draft->shapes;
    world->simulation = draft->simulation;
    world->step = draft->step;
    world->events = draft->events;
    world->hits = draft->hits;
    world->history.lineage = 0;
}

cairn_status cairn_world_load(cairn_world *world, const void *data, size_t size)
{
    static const Command command = {.prepare = make_draft, .apply = adopt_draft};
    return submit(world, __func__, &command, &(Loading){.data = data, .size = size});
}
