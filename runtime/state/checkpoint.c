#include "runtime/state/checkpoint.h"

#include "jobs/system.h"
#include "physics/base/copy.h"
#include "physics/bodies/level.h"
#include "runtime/state/rows.h"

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
    CheckpointMap map = {.end = 0};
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

static bool page_differs(const PageDiff *diff, uint32_t page)
{
    return page >= diff->comparable ||
           memcmp(&diff->ours[page], diff->theirs + page * sizeof(uint64_t), sizeof(uint64_t)) != 0;
}

bool page_diff_next(PageDiff *diff, uint32_t most_pages, uint32_t *first, uint32_t *count)
{
    const uint32_t pages = divide_up(diff->records, PAGE_RECORDS);
    uint32_t begin = diff->next;
    while (begin < pages && !page_differs(diff, begin))
        begin++;
    uint32_t end = begin;
    while (end < pages && end - begin < most_pages && page_differs(diff, end))
        end++;
    diff->next = end;
    *first = begin * PAGE_RECORDS;
    *count = min_u32(end * PAGE_RECORDS, diff->records) - *first;
    return end > begin;
}

typedef struct Destination {
    cairn_world *world;
    unsigned char *buffer;
    const CheckpointMap *map;
} Destination;

static void save_pages(const void *context, PageKind kind, uint32_t first, uint32_t count)
{
    const Destination *to = context;
    for (uint32_t t = 0; t < state_table_count; t++)
        if (state_tables[t].pages == kind)
            rows_save(&state_tables[t], to->world, to->buffer + to->map->tables[t], first, count);
    memcpy(to->buffer + to->map->stamps[kind] + first / PAGE_RECORDS * sizeof(uint64_t),
           &pages_of(to->world, kind)->stamps.items[first / PAGE_RECORDS],
           divide_up(count, PAGE_RECORDS) * sizeof(uint64_t));
}

// `kept` records of an earlier checkpoint are in the same places in the buffer.
static void write_pages(cairn_world *world, PageKind kind, unsigned char *buffer, const CheckpointMap *map,
                        uint32_t kept)
{
    const uint32_t records = table_count(table_of_pages(kind), world);
    Pages *pages = pages_of(world, kind);
    history_stamp(&world->history, pages, records);
    const PageDiff diff = {pages->stamps.items, buffer + map->stamps[kind], divide_up(kept, PAGE_RECORDS), records, 0};
    copy_different_pages(world, kind, diff, save_pages, &(Destination){world, buffer, map});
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

static void write_checkpoint(cairn_world *world, unsigned char *buffer, CheckpointHeader *header,
                             const CheckpointMap *map, bool update)
{
    CheckpointHeader earlier;
    update =
        update && checkpoint_read_header(buffer, (size_t)map->end, &earlier) && pages_are_in_place(&earlier, header);
    mark_all_in_play(&world->simulation);
    for (PageKind kind = 0; kind < PAGE_KINDS; kind++)
        write_pages(world, kind, buffer, map, update ? checkpoint_records(&earlier, kind) : 0);
    for (uint32_t t = 0; t < state_table_count; t++)
        if (state_tables[t].pages == UNPAGED)
            rows_save(&state_tables[t], world, buffer + map->tables[t], 0, header->counts[t]);
    finish_cold_copies();

    checkpoint_write_level(world, buffer, map, &header->level);
    MoveWriter moves = {&world->simulation.bodies, {buffer + map->moves, (size_t)(map->level_edits - map->moves), 0}};
    broadphase_visit_moves(world->simulation.graph.broadphase, write_move, &moves);
    header->move_count = moves.writer.size / sizeof(ProxyMove);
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
    const CheckpointMap map = checkpoint_map(&header);
    TRY(check_buffer(call, buffer, capacity, map.end, size));
    for (PageKind kind = 0; kind < PAGE_KINDS; kind++)
        if (!history_reserve(pages_of(world, kind), &world->heap, room_for(&header, kind)))
            return call_out_of_memory(call);
    write_checkpoint(world, buffer, &header, &map, update);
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
