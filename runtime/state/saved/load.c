// Reads a saved world into a draft, which takes the place of the world's contents only once it has passed the
// validator.
#include "physics/graph/laden_islands.h"
#include "physics/narrowphase/pair_changes.h"
#include "runtime/api/command.h"
#include "runtime/api/world_contents.h"
#include "runtime/edits/level.h"
#include "runtime/state/saved/file.h"
#include "runtime/state/saved/parts.h"
#include "runtime/state/saved_shapes.h"
#include "runtime/state/validate.h"

// The magic ends in CR LF, which a conversion to either convention spoils.
static bool has_other_line_end(const unsigned char *bytes, size_t size)
{
    const size_t name = MAGIC_BYTES - 2;
    return size > name && memcmp(bytes, CAIRN_SAVE_MAGIC, name) == 0 && (bytes[name] == '\n' || bytes[name] == '\r');
}

static cairn_status open_file(const Call *call, const unsigned char *bytes, size_t size, Reader *reader,
                              uint32_t *version)
{
    if (memcmp(bytes, CAIRN_SAVE_MAGIC, size < MAGIC_BYTES ? size : MAGIC_BYTES) != 0)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "%s",
                         has_other_line_end(bytes, size)
                             ? "the file's line ends have been converted: it was written, read or copied as text"
                             : "this is not a saved world");
    if (size < PREAMBLE_BYTES + CHECKSUM_BYTES)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the file is truncated: it has only %u bytes", (unsigned)size);
    *reader = (Reader){bytes + MAGIC_BYTES, size - MAGIC_BYTES - CHECKSUM_BYTES, false};
    *version = read_u32(reader);
    if (!*version || *version > CAIRN_SAVE_VERSION)
        return call_fail(call, *version ? CAIRN_ERROR_UNSUPPORTED : CAIRN_ERROR_BAD_DATA,
                         "the file has version %u, and this library reads up to %u", *version, CAIRN_SAVE_VERSION);
    const uint64_t stated = read_u64(reader);
    if (stated != size)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the file is %s: it has %.0f bytes, and should have %.0f",
                         stated > size ? "truncated" : "too long", (double)size, (double)stated);
    if (read_u32(&(Reader){bytes + size - CHECKSUM_BYTES, CHECKSUM_BYTES, false}) !=
        checksum(bytes, size - CHECKSUM_BYTES))
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the file is corrupt: its checksum is wrong");
    return CAIRN_OK;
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
        (draft->structures.slots.count && !structures_reserve_pieces(&draft->structures, heap, bodies->slots)) ||
        !world_choose_broadphase(draft, &draft->settings))
        return call_out_of_memory(call);
    world_adopt_settings(draft, &draft->settings);
    for (uint32_t body = 0; body < bodies->slots; body++) {
        if (body_has_proxy(bodies, body))
            broadphase_add(graph->broadphase, body, body_fat_box(&bodies->boxes[body]), body_layer(bodies, body));
        bodies->had_sensors |= body_has_sensor(bodies, body);
    }
    find_laden_islands(&graph->islands, bodies);
    graph_summarize_sets(graph);
    graph->pairs.interrupted = true;
    return CAIRN_OK;
}

static cairn_status rebuild_caches(const Call *call, const SavedTables *tables, cairn_world *draft)
{
    level_wake_edits(draft);
    TRY(rebuild_bodies(call, tables, draft));
    TRY(rebuild_structures(call, draft));
    TRY(rebuild_joints(call, tables, draft));
    return rebuild_pairs(call, tables, draft);
}

static cairn_status read_migrated(const Call *call, Reader *reader, cairn_world *draft, Writer *memory)
{
    TRY(migrate_version_1(call, reader, draft, memory));
    SavedTables tables;
    TRY(read_tables(call, &(Reader){memory->bytes, memory->capacity, false}, &tables));
    TRY(read_world_table(call, &tables, draft));
    TRY(read_lasting_tables(call, &tables, draft));
    return rebuild_caches(call, &tables, draft);
}

static cairn_status read_version_1(const Call *call, Reader *reader, cairn_world *draft)
{
    Writer memory = {0};
    const cairn_status status = read_migrated(call, reader, draft, &memory);
    heap_release(&draft->heap, memory.bytes, memory.capacity);
    return status;
}

// They must be of this simulation, and of this very lasting part: a tool that edits that need not know of them.
static bool caches_apply(Reader *caches, Reader lasting)
{
    return read_u64(caches) == simulation_revision() && read_u32(caches) == checksum(lasting.bytes, lasting.left);
}

// Later versions only add tables and fields.
static cairn_status read_version_2(const Call *call, Reader *reader, ShapeLoan *loan, cairn_world *draft)
{
    const Reader lasting = read_slice(reader, read_u64(reader));
    if (lasting.overrun)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the lasting part runs past the end");
    Reader rest = lasting;
    SavedTables tables;
    TRY(read_tables(call, &rest, &tables));
    TRY(read_world_table(call, &tables, draft));
    TRY(read_shapes(call, draft, loan, &rest));
    if (rest.overrun || rest.left)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the shapes do not end where the lasting part does");
    TRY(read_lasting_tables(call, &tables, draft));
    TRY(read_level(call, &tables, loan, draft));
    shape_loan_drop_unused(loan);
    return caches_apply(reader, lasting) ? read_caches(call, reader, &tables, draft)
                                         : rebuild_caches(call, &tables, draft);
}

static cairn_status read_world(const Call *call, Reader *reader, uint32_t version, ShapeLoan *loan)
{
    cairn_world *draft = loan->borrower;
    if (!simulation_create(&draft->simulation, &draft->heap))
        return call_out_of_memory(call);
    TRY(version == 1 ? read_version_1(call, reader, draft) : read_version_2(call, reader, loan, draft));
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
    uint32_t version = 0;
    TRY(open_file(call, loading->data, loading->size, &reader, &version));

    cairn_world *draft = &loading->draft;
    *draft = (cairn_world){.heap = world->heap, .settings = world->settings, .errors = world->errors};
    ShapeLoan loan = {.lender = world, .borrower = draft};
    const cairn_status status =
        read_world(&(Call){.world = draft, .name = call->name, .item = NONE}, &reader, version, &loan);
    shape_loan_close(&loan);
    world->heap = draft->heap;
    if (status != CAIRN_OK)
        world_release_contents(draft, &world->heap);
    return status;
}

static void adopt_draft(cairn_world *world, void *arguments)
{
    const cairn_world *draft = &((const Loading *)arguments)->draft;
    staging_take_rows(&world->staging, 0, MAX_BODIES, 0);
    world_release_contents(world, &world->heap);
    world->tag = draft->tag;
    world->steps = draft->steps;
    world->settings = draft->settings;
    world->shapes = draft->shapes;
    memcpy(world->category_names, draft->category_names, sizeof world->category_names);
    world->edits = draft->edits;
    world->simulation = draft->simulation;
    world->structures = draft->structures;
    world->breakage = draft->breakage;
    world->step = draft->step;
    world->events = draft->events;
    world->hits = draft->hits;
    world->history.lineage = 0;
    world->views.loads++;
}

cairn_status cairn_world_load(cairn_world *world, const void *data, size_t size)
{
    static const Command command = {.prepare = make_draft, .apply = adopt_draft, .locks_staging = true};
    return submit(world, __func__, &command, &(Loading){.data = data, .size = size});
}
