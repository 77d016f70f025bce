#include "runtime/state/checkpoint.h"

#include "jobs/system.h"
#include "physics/bodies/level.h"
#include "runtime/state/page_copies.h"

static uint64_t set_aside(CheckpointMap *map, uint64_t bytes)
{
    const uint64_t start = map->end;
    map->end += (bytes + HEAP_ALIGNMENT - 1) / HEAP_ALIGNMENT * HEAP_ALIGNMENT;
    return start;
}

static uint32_t room_for(const CheckpointHeader *header, PageKind kind)
{
    return header->capacities[table_of_pages(kind) - state_tables];
}

// The paged tables come first in `state_tables`, so a list that grows moves none of them.
CheckpointMap checkpoint_map(const CheckpointHeader *header)
{
    CheckpointMap map = {.end = header->padding};
    set_aside(&map, sizeof *header);
    for (PageKind kind = 0; kind < PAGE_KINDS; kind++)
        map.stamps[kind] =
            set_aside(&map, divide_up(room_for(header, kind), PAGE_RECORDS) * (uint64_t)sizeof(uint64_t));
    for (uint32_t t = 0; t < state_table_count; t++)
        map.tables[t] = set_aside(&map, (uint64_t)header->capacities[t] * state_tables[t].stride);
    const CheckpointLevel *level = &header->level;
    map.moves = set_aside(&map, (room_for(header, PAGES_BODIES) + level->edit_room) * (uint64_t)sizeof(ProxyMove));
    map.level_edits = set_aside(&map, level->edit_room * (uint64_t)sizeof(LevelEdit));
    map.level_ties = set_aside(&map, level->tie_room * (uint64_t)sizeof(LevelTie));
    map.end += HEAP_ALIGNMENT - header->padding;
    return map;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

static uint64_t seal_of(const CheckpointHeader *header)
{
    uint64_t hash = sizeof *header;
    for (size_t at = sizeof header->seal; at < sizeof *header; at += sizeof hash) {
        uint64_t word;
        memcpy(&word, (const char *)header + at, sizeof word);
        hash = mix(hash, word);
    }
    return hash;
}

bool checkpoint_read_header(const void *buffer, size_t size, CheckpointHeader *header)
{
    if (size < sizeof *header)
        return false;
    memcpy(header, buffer, sizeof *header);
    return header->seal == seal_of(header);
}

ALWAYS_INLINE bool stamp_differs(const PageDiff *diff, uint32_t page)
{
    uint64_t theirs;
    memcpy(&theirs, diff->theirs + page * sizeof theirs, sizeof theirs);
    return diff->ours[page] != theirs;
}

uint64_t page_diff_word(const PageDiff *diff, uint32_t first_page)
{
    const uint32_t end = min_u32(first_page + WORD_BITS, divide_up(diff->records, PAGE_RECORDS));
    uint32_t page = first_page;
    uint64_t word = 0;
    for (; page < min_u32(end, diff->comparable); page++)
        word |= (uint64_t)stamp_differs(diff, page) << (page - first_page);
    for (; page < end; page++)
        word |= (uint64_t)1 << (page - first_page);
    return word;
}

bool page_diff_next(PageDiff *diff, uint32_t most_pages, uint32_t *first, uint32_t *count)
{
    const uint32_t pages = divide_up(diff->records, PAGE_RECORDS);
    uint32_t begin = diff->next;
    while (begin < min_u32(pages, diff->comparable) && !stamp_differs(diff, begin))
        begin++;
    uint32_t end = begin;
    while (end < pages && end - begin < most_pages && (end >= diff->comparable || stamp_differs(diff, end)))
        end++;
    diff->next = end;
    *first = begin * PAGE_RECORDS;
    *count = min_u32(end * PAGE_RECORDS, diff->records) - *first;
    return end > begin;
}

typedef struct MoveWriter {
    const Bodies *bodies;
    Writer writer;
} MoveWriter;

// A level body that was only loaded is among the arrivals.
static void write_move(void *context, uint32_t id, Bounds before)
{
    MoveWriter *moves = context;
    if (id < moves->bodies->slots || bit_set_has(&moves->bodies->level.edited, id))
        write_numbers(&moves->writer, &(ProxyMove){id, before}, 1, sizeof(ProxyMove));
}

typedef struct Saver {
    Transfer transfer;
    CheckpointHeader *header;
} Saver;

// All that has no pages, and so is written whole each time.
static void write_lists(void *context)
{
    const Saver *saver = context;
    cairn_world *world = saver->transfer.world;
    unsigned char *buffer = saver->transfer.to_checkpoint;
    const CheckpointMap *map = saver->transfer.map;
    copy_unpaged_tables(&saver->transfer, saver->header);
    checkpoint_write_level(world, buffer, map, &saver->header->level);
    MoveWriter moves = {&world->simulation.bodies, {buffer + map->moves, (size_t)(map->level_edits - map->moves), 0}};
    broadphase_visit_moves(world->simulation.graph.broadphase, write_move, &moves);
    saver->header->move_count = moves.writer.size / sizeof(ProxyMove);
}

// `earlier` is the checkpoint whose pages are in the same places in the buffer, or null.
static void write_contents(Saver *saver, const CheckpointHeader *earlier)
{
    const Transfer *transfer = &saver->transfer;
    cairn_world *world = transfer->world;
    PageDiff diffs[PAGE_KINDS];
    mark_all_in_play(&world->simulation);
    for (PageKind kind = 0; kind < PAGE_KINDS; kind++) {
        const uint32_t records = checkpoint_records(saver->header, kind);
        const uint32_t kept = earlier ? checkpoint_records(earlier, kind) : 0;
        Pages *pages = pages_of(world, kind);
        history_stamp(&world->history, pages, records);
        diffs[kind] = (PageDiff){pages->stamps.items, transfer->to_checkpoint + transfer->map->stamps[kind],
                                 divide_up(kept, PAGE_RECORDS), records, 0};
    }
    copy_different_pages(transfer, diffs, (Meanwhile){write_lists, saver});
}

static CheckpointHeader header_of(const cairn_world *world)
{
    CheckpointHeader header = {
        .lineage = world->history.lineage, .shape_clock = world->shapes.clock, .freed_shapes = world->shapes.freed};
    for (uint32_t t = 0; t < state_table_count; t++) {
        header.counts[t] = table_count(&state_tables[t], world);
        header.capacities[t] = table_capacity(&state_tables[t], world);
    }
    checkpoint_size_level(world, &header.level);
    write_record(&(Writer){header.fields, sizeof header.fields, 0}, &world_layout, ROLE_SAVED, world);
    return header;
}

static bool pages_are_in_place(const CheckpointHeader *earlier, const CheckpointHeader *header)
{
    for (uint32_t t = 0; t < state_table_count; t++)
        if (state_tables[t].pages != UNPAGED && earlier->capacities[t] != header->capacities[t])
            return false;
    return earlier->lineage == header->lineage;
}

static void write_checkpoint(cairn_world *world, unsigned char *buffer, size_t size, CheckpointHeader *header,
                             bool update)
{
    CheckpointHeader earlier;
    update = update && checkpoint_read_header(buffer, size, &earlier) && pages_are_in_place(&earlier, header);
    header->padding = update ? earlier.padding : -(uintptr_t)buffer % HEAP_ALIGNMENT;
    const CheckpointMap map = checkpoint_map(header);
    write_contents(&(Saver){{world, &map, .to_checkpoint = buffer}, header}, update ? &earlier : NULL);
    header->searched = world->simulation.graph.arrivals.searched;
    header->seal = seal_of(header);
    memcpy(buffer, header, sizeof *header);
}

static cairn_status checkpoint(cairn_world *world, const Call *call, void *buffer, size_t capacity, size_t *size,
                               bool update)
{
    // A later world may have this one's address, but not at this time. No result depends on the number.
    if (!world->history.lineage)
        world->history.lineage = mix(mix(0, (uintptr_t)world), system_now() + world->history.last_stamp) | 1;
    CheckpointHeader header = header_of(world);
    const uint64_t needed = checkpoint_map(&header).end;
    TRY(check_buffer(call, buffer, capacity, needed, size));
    for (PageKind kind = 0; kind < PAGE_KINDS; kind++)
        if (!history_reserve(pages_of(world, kind), &world->heap, room_for(&header, kind)))
            return call_out_of_memory(call);
    write_checkpoint(world, buffer, (size_t)needed, &header, update);
    return CAIRN_OK;
}

cairn_status cairn_world_checkpoint(cairn_world *world, void *buffer, size_t capacity, size_t *size)
{
    BEGIN_CALL(world);
    return checkpoint(world, &call, buffer, capacity, size, false);
}

cairn_status cairn_world_update_checkpoint(cairn_world *world, void *buffer, size_t capacity, size_t *size)
{
    BEGIN_CALL(world);
    return checkpoint(world, &call, buffer, capacity, size, true);
}
