// Joins the two pair finders. The trees are always kept, because queries need them.
#include "physics/collision/broadphase/forest.h"
#include "physics/collision/broadphase/sweep_and_prune.h"

#define LEAST_FLOOD 4096 // static proxies: the upkeep lays out as many in well under a millisecond

struct Broadphase {
    Forest forest;
    SweepAndPrune sweep;
    bool sweeping;
    bool lists_stale;     // the sweep has changes that it has not sorted
    uint32_t sweep_tasks; // in the upkeep under way; they come first, being the longest
};

Broadphase *broadphase_create(Heap *heap)
{
    Broadphase *broadphase = heap_allocate(heap, sizeof *broadphase);
    if (broadphase)
        *broadphase = (Broadphase){.forest = forest_empty()};
    return broadphase;
}

void broadphase_destroy(Broadphase *broadphase, Heap *heap)
{
    if (!broadphase)
        return;
    forest_release(&broadphase->forest, heap);
    sweep_release(&broadphase->sweep, heap);
    heap_release(heap, broadphase, sizeof *broadphase);
}

bool broadphase_reserve_sparse(Broadphase *broadphase, Heap *heap, uint32_t count, uint32_t end)
{
    return forest_reserve(&broadphase->forest, heap, count, end) &&
           (!broadphase->sweeping || sweep_reserve(&broadphase->sweep, heap, broadphase->forest.id_capacity));
}

bool broadphase_reserve(Broadphase *broadphase, Heap *heap, uint32_t count)
{
    Forest *forest = &broadphase->forest;
    if (!broadphase_reserve_sparse(broadphase, heap, count, count))
        return false;
    while (forest->known_ids < count)
        forest->places[forest->known_ids++] = NONE;
    return true;
}

void broadphase_touch_room(Broadphase *broadphase, uint32_t count)
{
    Forest *forest = &broadphase->forest;
    const uint32_t first = max_u32(forest->node_count, forest->touched_nodes);
    forest->touched_nodes = min_u32(first + count / (NODE_SLOTS - 2), forest->node_capacity);
    for (uint32_t index = first; index < forest->touched_nodes; index++)
        forest->nodes[index].count = 0;
}

static void copy_to_sweep(Broadphase *broadphase, const Node *node, bool is_static)
{
    const Forest *forest = &broadphase->forest;
    for (uint32_t slot = 0; slot < node->count; slot++) {
        const Entry entry = node_entry(forest, node, slot);
        if (node->level > 0)
            copy_to_sweep(broadphase, &forest->nodes[entry.child], is_static);
        else
            sweep_add(&broadphase->sweep, entry.child, entry.box,
                      entry.marked ? forest->befores[entry.child] : entry.box, is_static);
    }
}

bool broadphase_use_sweep(Broadphase *broadphase, Heap *heap, bool sweep)
{
    const Forest *forest = &broadphase->forest;
    if (!sweep) {
        sweep_release(&broadphase->sweep, heap);
    } else if (!broadphase->sweeping) {
        if (!sweep_reserve(&broadphase->sweep, heap, forest->id_capacity))
            return false;
        for (uint32_t tree = 0; tree < TREE_COUNT; tree++)
            if (forest->roots[tree] != NONE)
                copy_to_sweep(broadphase, &forest->nodes[forest->roots[tree]], tree == STATIC_TREE);
        broadphase->sweep.sorted = true; // the order of its lists says nothing of the past
    }
    broadphase->sweeping = broadphase->lists_stale = sweep;
    return true;
}

void broadphase_add(Broadphase *broadphase, uint32_t id, Bounds box, ProxyLayer layer)
{
    forest_add(&broadphase->forest, id, box, lowest_bit(layer));
    if (broadphase->sweeping)
        sweep_add(&broadphase->sweep, id, box, BOUNDS_EMPTY, layer == LAYER_STATIC);
    broadphase->lists_stale = broadphase->sweeping;
}

void broadphase_remove(Broadphase *broadphase, uint32_t id)
{
    forest_remove(&broadphase->forest, id);
    if (broadphase->sweeping)
        sweep_remove(&broadphase->sweep, id);
    broadphase->lists_stale = broadphase->sweeping;
}

bool broadphase_is_flooded(const Broadphase *broadphase)
{
    const Forest *forest = &broadphase->forest;
    uint32_t others = 0;
    for (uint32_t tree = STATIC_TREE + 1; tree < TREE_COUNT; tree++)
        others += forest->roots[tree] == NONE ? 0 : forest->nodes[forest->roots[tree]].size;
    return forest->added[STATIC_TREE] > others + LEAST_FLOOD;
}

void broadphase_add_quietly(Broadphase *broadphase, uint32_t id, Bounds box)
{
    forest_add_quietly(&broadphase->forest, id, box);
    if (broadphase->sweeping)
        sweep_add(&broadphase->sweep, id, box, BOUNDS_EMPTY, true);
    broadphase->lists_stale = broadphase->sweeping;
}

bool broadphase_is_new(const Broadphase *broadphase, uint32_t id)
{
    const Forest *forest = &broadphase->forest;
    const uint32_t place = forest->places[id];
    return node_marks(forest, &forest->nodes[place_node(place)]) >> place_slot(place) & 1 &&
           forest->befores[id].lower.x > forest->befores[id].upper.x;
}

void broadphase_add_prebuilt(Broadphase *broadphase, const PrebuiltTree *tree, uint32_t first_id)
{
    forest_graft(&broadphase->forest, tree, first_id);
    for (const Node *node = tree->nodes; broadphase->sweeping && node && node < tree->nodes + tree->node_count; node++)
        for (uint32_t slot = 0; node->level == 0 && slot < node->count; slot++)
            sweep_add(&broadphase->sweep, node->child[slot] + first_id, node_box(node, slot), BOUNDS_EMPTY, true);
    broadphase->lists_stale = broadphase->sweeping;
}

void broadphase_remove_run(Broadphase *broadphase, uint32_t first_id, uint32_t count)
{
    forest_remove_run(&broadphase->forest, first_id, count);
    for (uint32_t i = 0; broadphase->sweeping && i < count; i++)
        sweep_remove(&broadphase->sweep, first_id + i);
    broadphase->lists_stale = broadphase->sweeping;
}

bool broadphase_mirror(Broadphase *copy, const Broadphase *broadphase, Heap *heap)
{
    return forest_mirror(&copy->forest, &broadphase->forest, heap);
}

void broadphase_set_box(Broadphase *broadphase, uint32_t id, Bounds box)
{
    forest_set_box(&broadphase->forest, id, box);
    if (broadphase->sweeping)
        broadphase->sweep.proxies[id].now = box;
}

void broadphase_prefetch_box(const Broadphase *broadphase, uint32_t id)
{
    const uint32_t place = broadphase->forest.places[id];
    prefetch_to_write(&broadphase->forest.befores[id]);
    for (size_t line = 0; place != NONE && line < sizeof(Node); line += 64)
        prefetch_to_write((const char *)&broadphase->forest.nodes[place_node(place)] + line);
}

void broadphase_commit_boxes(Broadphase *broadphase, const uint32_t *ids, uint32_t count)
{
    broadphase->forest.moves += count;
    forest_rehome_strays(&broadphase->forest, ids, count);
    for (uint32_t i = 0; broadphase->sweeping && i < count; i++) {
        sweep_note_change(&broadphase->sweep, ids[i]);
        broadphase->lists_stale = true;
    }
}

uint32_t broadphase_plan_upkeep(Broadphase *broadphase)
{
    broadphase->sweep_tasks = broadphase->lists_stale && broadphase->sweep.changed_count ? SWEEP_AXES : 0;
    return broadphase->sweep_tasks + forest_plan_upkeep(&broadphase->forest);
}

void broadphase_run_upkeep(Broadphase *broadphase, uint32_t task)
{
    if (task < broadphase->sweep_tasks)
        sweep_sort_axis(&broadphase->sweep, (int)task);
    else
        forest_run_upkeep(&broadphase->forest, task - broadphase->sweep_tasks);
}

void broadphase_finish_upkeep(Broadphase *broadphase)
{
    forest_finish_upkeep(&broadphase->forest);
    if (broadphase->sweep_tasks)
        sweep_finish_sorting(&broadphase->sweep);
    broadphase->lists_stale = false;
}

uint32_t broadphase_search_size(const Broadphase *broadphase)
{
    return broadphase->sweeping ? sweep_search_size(&broadphase->sweep) : forest_search_size(&broadphase->forest);
}

void broadphase_search(const Broadphase *broadphase, uint32_t begin, uint32_t end, PairSink *sink, void *context)
{
    if (broadphase->sweeping)
        sweep_search(&broadphase->sweep, begin, end, sink, context);
    else
        forest_search(&broadphase->forest, begin, end, sink, context);
}

void broadphase_forget_moves(Broadphase *broadphase)
{
    // Moves may be forgotten without a search, as when a saved world is restored.
    if (broadphase->lists_stale && broadphase->sweep.changed_count) {
        for (int axis = 0; axis < SWEEP_AXES; axis++)
            sweep_sort_axis(&broadphase->sweep, axis);
        sweep_finish_sorting(&broadphase->sweep);
    }
    broadphase->lists_stale = false;
    sweep_forget_moves(&broadphase->sweep);
    broadphase->forest.epoch++;
}

static void visit_marked(const Forest *forest, const Node *node, MoveVisitor *visit, void *context)
{
    for (uint32_t slots = node_marks(forest, node); slots;) {
        const uint32_t child = node->child[take_slot(&slots)];
        if (node->level > 0)
            visit_marked(forest, &forest->nodes[child], visit, context);
        else
            visit(context, child, forest->befores[child]);
    }
}

void broadphase_visit_moves(const Broadphase *broadphase, MoveVisitor *visit, void *context)
{
    const Forest *forest = &broadphase->forest;
    for (uint32_t tree = 0; tree < TREE_COUNT; tree++)
        if (forest->roots[tree] != NONE)
            visit_marked(forest, &forest->nodes[forest->roots[tree]], visit, context);
}

void broadphase_query(const Broadphase *broadphase, Bounds box, uint32_t layers, ProxyVisitor *visit, void *context)
{
    forest_query(&broadphase->forest, box, layers, visit, context);
}

void broadphase_cast(const Broadphase *broadphase, const ProxyCast *cast, uint32_t layers, CastVisitor *visit,
                     void *context)
{
    forest_cast(&broadphase->forest, cast, layers, visit, context);
}
