// Makes the pairs that have contacts or open events, and no others: the first step's search finds the rest. Nothing is
// tested here, so nothing wakes and no event is raised.
#include "physics/base/sort.h"
#include "physics/bodies/fat_box.h"
#include "physics/bodies/level.h"
#include "physics/constraints/contact/seed.h"
#include "physics/graph/pair_filter.h"
#include "physics/graph/pair_lists.h"
#include "physics/narrowphase/pair_changes.h"
#include "physics/narrowphase/patches.h"
#include "physics/tuning.h"
#include "runtime/state/saved/descriptions.h"
#include "runtime/state/saved/parts.h"

#define OPEN_FLAGS (PAIR_TOUCHING | PAIR_INSIDE_A | PAIR_INSIDE_B)

static bool can_meet(const Bodies *bodies, SavedPair pair)
{
    return body_is_live(bodies, pair.a) && body_is_live(bodies, pair.b) && pair.a != pair.b &&
           body_has_proxy(bodies, pair.a) && body_has_proxy(bodies, pair.b) && ways_to_meet(bodies, pair.a, pair.b);
}

// `size` is of what each row will take in memory.
static cairn_status add_keys(const Call *call, const SavedTables *tables, const char *name, size_t size,
                             cairn_world *draft)
{
    KeyArray *keys = &draft->step.keys;
    RowReader rows;
    TRY(open_table(call, tables, name, &saved_pair_layout, &rows));
    TRY(check_row_size(call, &rows.table, size));
    if (!ARRAY_RESERVE(&draft->heap, *keys, 2 * ((size_t)keys->count + rows.table.count)))
        return call_out_of_memory(call);
    for (uint32_t row = 0; row < rows.table.count; row++) {
        SavedPair pair = {NONE, NONE};
        TRY(read_row(call, &rows, row, &pair));
        REQUIRE_OF_ROW(can_meet(&draft->simulation.bodies, pair), name, row, "its bodies cannot meet");
        ARRAY_PUSH(*keys, pair_key(pair.a, pair.b));
    }
    return CAIRN_OK;
}

// A pair lasts while its fat boxes overlap, and these are not the boxes that it had. Bodies that are far apart have
// been moved by the caller, and the next step parts them.
static void keep_boxes_together(Bodies *bodies, const Pair *pair)
{
    const Bounds a = body_fat_box(&bodies->boxes[pair->a]), b = body_fat_box(&bodies->boxes[pair->b]);
    const Vec3 gap = vec_max(vec_max(vec_sub(a.lower, b.upper), vec_sub(b.lower, a.upper)), vec_splat(0));
    if (vec_length(gap) > bodies->poses[pair->b].size) {
        *write_marks(bodies, pair->b) |= MARK_BOX_MOVED;
        return;
    }
    write_box(bodies, pair->b)->fat_lower = vec_min(b.lower, a.upper);
    write_box(bodies, pair->b)->fat_upper = vec_max(b.upper, a.lower);
}

// The store is empty, so the pairs are in the order of their keys.
static bool make_pairs(cairn_world *draft)
{
    Pairs *pairs = &draft->simulation.graph.pairs;
    Bodies *bodies = &draft->simulation.bodies;
    KeyArray *keys = &draft->step.keys;
    PairListings *listings = &draft->step.new_pairs;
    sort_keys(keys->items, keys->items + keys->count, keys->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < keys->count; i++)
        if (!count || keys->items[i] != keys->items[count - 1])
            keys->items[count++] = keys->items[i];
    if (!pairs_reserve(pairs, &draft->heap, count) || !ARRAY_RESERVE(&draft->heap, *listings, count))
        return false;
    pairs_take_slots(pairs, keys->items, count, listings);
    pairs_fill(pairs, bodies, listings->items, count);
    pairs_enlist(pairs, bodies, listings, 0, MAX_BODIES);
    level_note_pairs(bodies, keys->items, count);
    for (uint32_t id = 0; id < count; id++)
        keep_boxes_together(bodies, &pairs->slots.items[id]);
    keys->count = listings->count = 0;
    return true;
}

static Pair *pair_of(Pairs *pairs, uint32_t a, uint32_t b)
{
    uint32_t low = 0, high = pairs->slots.count - 1;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (pair_key(pairs->slots.items[middle].a, pairs->slots.items[middle].b) < pair_key(a, b))
            low = middle + 1;
        else
            high = middle;
    }
    return write_pair(pairs, low);
}

// Gives a solid pair its bodies in the saved order, in which the end of a contact must name them.
static bool put_first(const Bodies *bodies, Pair *pair, uint32_t a)
{
    if (!(pair->flags & PAIR_SOLID) || pair->a == a)
        return (pair->flags & PAIR_SOLID) != 0;
    if (pair->contact_count || pair->flags & OPEN_FLAGS || !body_is_dynamic(bodies, pair->a))
        return false;
    pair->b = pair->a;
    pair->a = a;
    if (pair->test_class != PAIR_GENERAL)
        pair->test_class = (uint8_t)pair_class(bodies->poses[pair->a].geometry, bodies->poses[pair->b].geometry);
    return true;
}

// The island's load and its unrest choose its substeps, and would otherwise take some steps to build up.
static void tell_island(Simulation *simulation, uint32_t id)
{
    const Bodies *bodies = &simulation->bodies;
    const Constraint *contact = contact_at(&simulation->graph, id);
    const Manifold *manifold = &simulation->manifolds.items[id];
    strain_island(&simulation->graph, bodies, id, manifold->size, manifold_force(manifold));

    Island *island = write_island(&simulation->graph.islands, bodies->nodes[contact->b].island);
    const Vec3 shift = vec_sub(bodies->motions[contact->b].move, bodies->motions[contact->a].move);
    const float stale = min_float(vec_length(shift) / (RECYCLE_DRIFT * manifold->size), 1);
    island->unrest += (stale - island->unrest) / (float)island_constraints(island);
}

static void add_contact(Simulation *simulation, Pair *pair, const SavedContact *saved)
{
    Graph *graph = &simulation->graph;
    const Narrowphase narrowphase = {.bodies = &simulation->bodies,
                                     .graph = graph,
                                     .manifolds = &simulation->manifolds,
                                     .rules = &simulation->rules};
    pair_add_contact(graph, &simulation->bodies, pair);
    simulation->manifolds.count = graph->constraints[FAMILY_CONTACT].slots.count;
    Manifold *manifold = &manifolds_in_play(&simulation->manifolds)[pair->first_contact];
    *manifold = (Manifold){0};
    const Patch patch = patch_of_saved(saved);
    pair_set_new_contact(&narrowphase, pair, &patch);
    contact_resume(contact_in_play(graph, pair->first_contact), manifold, saved);
    tell_island(simulation, pair->first_contact);
    // A test of sleepers could find other contacts, and that would wake them.
    if (!saved->disturbed)
        pair->flags &= (uint16_t)~PAIR_STALE;
}

static cairn_status add_contacts(const Call *call, const SavedTables *tables, cairn_world *draft)
{
    Simulation *simulation = &draft->simulation;
    const BodyPose *poses = simulation->bodies.poses;
    RowReader rows;
    TRY(open_table(call, tables, "contacts", &saved_contact_layout, &rows));
    if (!reserve_contacts(&simulation->graph, &simulation->manifolds, &draft->heap, rows.table.count))
        return call_out_of_memory(call);
    for (uint32_t row = 0; row < rows.table.count; row++) {
        SavedContact saved = {.feature_a = {NONE, NONE}, .feature_b = {NONE, NONE}};
        TRY(read_row(call, &rows, row, &saved));
        Pair *pair = pair_of(&simulation->graph.pairs, saved.a, saved.b);
        REQUIRE_OF_ROW(put_first(&simulation->bodies, pair, saved.a), "contacts", row,
                       "its bodies are not solid, or are the wrong way round");
        REQUIRE_OF_ROW(saved.point_count <= 4 && pair->contact_count < MAX_PATCHES, "contacts", row,
                       "it has too many points, or its bodies too many contacts");
        // A contact only warms the solver. One that lacks its geometry, or whose triangles are numbered otherwise now,
        // is found again by the first step.
        if (saved.point_count && !vec_is_zero(saved.normal) &&
            geometry_has_feature(poses[saved.a].geometry, saved.feature_a) &&
            geometry_has_feature(poses[saved.b].geometry, saved.feature_b))
            add_contact(simulation, pair, &saved);
    }
    return CAIRN_OK;
}

// The flag that stands for the event, or 0 if the pair cannot have it.
static uint16_t flag_of(const Bodies *bodies, Pair *pair, const OpenEvent *event)
{
    if (event->kind == EVENT_CONTACT_BEGIN)
        return put_first(bodies, pair, event->a) ? PAIR_TOUCHING
               : pair->flags & PAIR_SOLID        ? PAIR_TOUCHING | PAIR_REVERSED
                                                 : 0;
    if (event->kind != EVENT_SENSOR_ENTER || !(pair->flags & PAIR_SENSOR))
        return 0;
    return event->a == pair->a ? PAIR_INSIDE_A : PAIR_INSIDE_B;
}

static cairn_status reopen_events(const Call *call, const SavedTables *tables, Simulation *simulation)
{
    RowReader rows;
    TRY(open_table(call, tables, "open events", &open_event_layout, &rows));
    for (uint32_t row = 0; row < rows.table.count; row++) {
        OpenEvent event = {.kind = EVENT_CONTACT_BEGIN};
        TRY(read_row(call, &rows, row, &event));
        Pair *pair = pair_of(&simulation->graph.pairs, event.a, event.b);
        const uint16_t flag = flag_of(&simulation->bodies, pair, &event);
        REQUIRE_OF_ROW(flag && !(pair->flags & flag), "open events", row, "it cannot be open, or is there twice");
        pair->flags |= flag;
        simulation->graph.events.open++;
    }
    simulation->graph.events.open += simulation->graph.events.visits.count;
    return CAIRN_OK;
}

cairn_status rebuild_pairs(const Call *call, const SavedTables *tables, cairn_world *draft)
{
    Bodies *bodies = &draft->simulation.bodies;
    for (uint32_t body = 0; body < bodies->slots; body++)
        if (body_has_proxy(bodies, body))
            body_refatten(bodies, body, draft->simulation.rules.dt);
    TRY(add_keys(call, tables, "contacts", sizeof(Manifold), draft));
    TRY(add_keys(call, tables, "open events", sizeof(Pair), draft));
    if (!draft->step.keys.count)
        return CAIRN_OK;
    if (!make_pairs(draft))
        return call_out_of_memory(call);
    TRY(add_contacts(call, tables, draft));
    return reopen_events(call, tables, &draft->simulation);
}
