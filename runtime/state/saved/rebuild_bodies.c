// Works out the bodies' caches, and puts them back into their islands and lists.
#include "physics/base/sort.h"
#include "physics/bodies/body_traits.h"
#include "physics/bodies/level.h"
#include "physics/simulation/body_life.h"
#include "runtime/state/saved/descriptions.h"
#include "runtime/state/saved/parts.h"

static void derive_body(Simulation *simulation, uint32_t body, const SavedBody *saved)
{
    Bodies *bodies = &simulation->bodies;
    const BodyLoad *load = &bodies->loads[body];
    write_dynamics(bodies, body)->flags = saved->flags | (saved->is_new ? BODY_FRESH : 0) |
                                          (saved->reported_asleep ? BODY_REPORTED_ASLEEP : 0) |
                                          (saved->yields ? BODY_YIELDS : 0) | (saved->braced ? BODY_BRACED : 0) |
                                          (saved->stands_in ? BODY_STANDS_IN : 0) |
                                          (vec_is_zero(load->force) && vec_is_zero(load->torque) ? 0 : BODY_LOADED);
    body_derive_extents(bodies, body);
    body_derive_dynamics(bodies, body);
    body_count_watcher(bodies, saved->flags, 1);
    body_note(bodies, body);
    bodies->live++;
}

static bool has_island(const Bodies *bodies, uint32_t body)
{
    return body_is_live(bodies, body) && bodies->nodes[body].type != BODY_STATIC && !body_is_disabled(bodies, body);
}

// Leaves in `keys` each body that needs an island, after the row of its saved one.
static cairn_status derive_bodies(const Call *call, const SavedTables *tables, Simulation *simulation, KeyArray *keys)
{
    Bodies *bodies = &simulation->bodies;
    RowReader rows;
    TRY(open_table(call, tables, "bodies", &saved_body_layout, &rows));
    for (uint32_t body = 0; body < bodies->slots; body++) {
        BodyNode *node = write_node(bodies, body);
        *node = UNLINKED_NODE(node->type);
        write_info(bodies, body)->target = write_info(bodies, body)->first_joint = NONE;
        REQUIRE_OF_ROW(body_is_live(bodies, body) || !bodies->poses[body].geometry, "bodies", body,
                       "it is destroyed, but has a shape");
        if (!body_is_live(bodies, body))
            continue;
        SavedBody saved = {.island = NONE};
        TRY(read_row(call, &rows, body, &saved));
        REQUIRE_OF_ROW(node->type <= BODY_DYNAMIC, "bodies", body, "its type is unknown");
        if (saved.flags & ~(uint32_t)BODY_CALLER_FLAGS)
            return call_fail(call, CAIRN_ERROR_UNSUPPORTED, "body %u has flags that this library does not have: 0x%x",
                             body, saved.flags & ~(uint32_t)BODY_CALLER_FLAGS);
        derive_body(simulation, body, &saved);
        *write_marks(bodies, body) |= saved.waking ? MARK_ROUSED : 0;
        if (has_island(bodies, body))
            ARRAY_PUSH(*keys, (uint64_t)saved.island << 32 | body);
    }
    return CAIRN_OK;
}

static uint32_t make_island(Islands *islands, const SavedIsland *saved, bool kinematic)
{
    const uint32_t id = island_create(islands, !saved->asleep);
    Island *island = write_island(islands, id);
    island->flags = (kinematic ? ISLAND_KINEMATIC : 0) | (saved->saturated ? ISLAND_SATURATED : 0);
    island->substeps = saved->substeps;
    island->deepest = saved->deepest_overlap;
    island->quiet_time = saved->quiet_time;
    island->quiet_speed = saved->quiet_speed;
    return id;
}

// A body that names no saved island gets one of its own, which is awake.
static cairn_status make_islands(const Call *call, const SavedTables *tables, Simulation *simulation, KeyArray *keys)
{
    Bodies *bodies = &simulation->bodies;
    Islands *islands = &simulation->graph.islands;
    RowReader rows;
    TRY(open_table(call, tables, "islands", &saved_island_layout, &rows));
    if (keys->count)
        sort_keys(keys->items, keys->items + keys->count, keys->count);
    for (uint32_t i = 0, id = NONE; i < keys->count; i++) {
        const uint32_t row = (uint32_t)(keys->items[i] >> 32), body = (uint32_t)keys->items[i];
        const bool kinematic = bodies->nodes[body].type == BODY_KINEMATIC;
        if (!i || row == NONE || row != keys->items[i - 1] >> 32) {
            SavedIsland saved = {0};
            TRY(read_row(call, &rows, row, &saved));
            id = make_island(islands, &saved, kinematic);
        } else {
            REQUIRE_OF_ROW(!kinematic && !(islands->slots.items[id].flags & ISLAND_KINEMATIC), "islands", row,
                           "a kinematic body shares it");
            island_may_have_split(write_island(islands, id));
        }
        const bool awake = island_is_awake(&islands->slots.items[id]);
        island_append(islands, bodies, id, body);
        *write_marks(bodies, body) |= awake ? MARK_AWAKE : 0;
        islands->awake_bodies += awake;
        bodies->movable++;
        bodies->kinematic += kinematic;
    }
    return CAIRN_OK;
}

// The validator finds a slot that is listed twice, or not at all.
static cairn_status list_free_slots(const Call *call, const SavedTables *tables, Bodies *bodies)
{
    RowReader rows;
    TRY(open_table(call, tables, "free bodies", &body_slot_layout, &rows));
    for (uint32_t row = rows.table.count; row--;) {
        uint32_t body = NONE;
        TRY(read_row(call, &rows, row, &body));
        REQUIRE_OF_ROW(body < bodies->slots && !body_is_live(bodies, body), "free bodies", row, "it is no free slot");
        bodies_list_free_slot(bodies, body);
    }
    for (uint32_t body = bodies->slots; !rows.table.count && body--;)
        if (!body_is_live(bodies, body))
            bodies_list_free_slot(bodies, body);
    return CAIRN_OK;
}

static cairn_status list_ignored_pairs(const Call *call, const SavedTables *tables, cairn_world *draft)
{
    Bodies *bodies = &draft->simulation.bodies;
    KeyArray *ignored = &draft->simulation.graph.pairs.ignored;
    RowReader rows;
    TRY(open_table(call, tables, "ignored pairs", &saved_pair_layout, &rows));
    if (!ARRAY_RESERVE(&draft->heap, *ignored, rows.table.count))
        return call_out_of_memory(call);
    for (uint32_t row = 0; row < rows.table.count; row++) {
        SavedPair pair = {NONE, NONE};
        TRY(read_row(call, &rows, row, &pair));
        REQUIRE_OF_ROW(body_is_live(bodies, pair.a) && body_is_live(bodies, pair.b), "ignored pairs", row,
                       "a body of it does not exist");
        if (bodies->level.live && !level_reserve_edits(&bodies->level, &draft->heap, LEVEL_EDITS_AT_ONCE))
            return call_out_of_memory(call);
        write_dynamics(bodies, pair.a)->flags |= BODY_IGNORES;
        write_dynamics(bodies, pair.b)->flags |= BODY_IGNORES;
        ARRAY_PUSH(*ignored, pair_key(pair.a, pair.b));
    }
    return CAIRN_OK;
}

static cairn_status link_targets(const Call *call, Simulation *simulation)
{
    for (uint32_t row = 0; row < simulation->targets.count; row++) {
        const uint32_t body = simulation->targets.items[row].body;
        REQUIRE_OF_ROW(body < simulation->bodies.slots && body_is_live(&simulation->bodies, body), "targets", row,
                       "its body does not exist");
        write_info(&simulation->bodies, body)->target = row;
    }
    return CAIRN_OK;
}

cairn_status rebuild_bodies(const Call *call, const SavedTables *tables, cairn_world *draft)
{
    Simulation *simulation = &draft->simulation;
    Bodies *bodies = &simulation->bodies;
    KeyArray *keys = &draft->step.keys;
    if (!simulation_reserve_bodies(simulation, &draft->heap, bodies->slots) ||
        !ARRAY_RESERVE(&draft->heap, *keys, 2 * (size_t)bodies->slots))
        return call_out_of_memory(call);
    TRY(derive_bodies(call, tables, simulation, keys));
    TRY(make_islands(call, tables, simulation, keys));
    keys->count = 0;
    TRY(list_free_slots(call, tables, bodies));
    TRY(list_ignored_pairs(call, tables, draft));
    return link_targets(call, simulation);
}
