// Adding and removing single proxies: a full node splits, and one under half full joins its nearest sibling.
#include "physics/collision/broadphase/forest.h"

#define QUIET_LEVEL 3      // of the smallest subtrees that quiet additions lay out anew: up to 4,096 proxies
#define STRAY_CHECKS 32    // per batch of moves, which bounds the serial work
#define STRAY_STRETCH 1.7f // of a leaf's area, beyond which a proxy that moved looks for a better one

uint32_t forest_take_node(Forest *forest)
{
    const uint32_t index = forest->first_free;
    if (index == NONE)
        return forest->node_count++;
    forest->first_free = forest->nodes[index].place;
    return index;
}

static uint32_t new_node(Forest *forest, uint32_t level)
{
    const uint32_t index = forest_take_node(forest);
    node_clear(&forest->nodes[index], level);
    forest->nodes[index].place = NONE;
    return index;
}

void forest_free_node(Forest *forest, uint32_t index)
{
    forest->nodes[index].place = forest->first_free;
    forest->first_free = index;
}

// The slot, other than `except`, whose girth would grow least. A tenth of the girth itself counts too: otherwise the
// slot that holds the ground would take everything.
static uint32_t nearest_slot(const Node *node, Bounds box, uint32_t except)
{
    const WideBounds wide = wide_bounds(box);
    Wide costs[2];
    for (int half = 0; half < 2; half++) {
        costs[half] = wide_splat(0);
        UNROLLED for (int axis = 0; axis < 3; axis++)
        {
            const Wide lower = half_of(node->lower[axis], half), upper = half_of(node->upper[axis], half);
            const Wide joined = wide_max(upper, wide.upper[axis]) - wide_min(lower, wide.lower[axis]);
            costs[half] += joined - 0.9f * (upper - lower);
        }
    }
    uint32_t best = except == 0;
    float lowest = INFINITY;
    for (uint32_t slot = 0; slot < node->count; slot++) {
        const float cost = slot == except ? INFINITY : costs[slot / 4][slot % 4];
        best = cost < lowest ? slot : best;
        lowest = min_float(cost, lowest);
    }
    return best;
}

static void set_mark(const Forest *forest, Node *node, uint32_t slot, uint32_t marked)
{
    node->marks = forest->epoch << 8 | (node_marks(forest, node) & ~(1U << slot)) | marked << slot;
}

// Brings the slot that holds a node up to date.
static void tell_parent(Forest *forest, uint32_t index)
{
    const uint32_t place = forest->nodes[index].place;
    Node *parent = &forest->nodes[place_node(place)];
    const Entry entry = entry_for_node(forest, index);
    node_set_box(parent, place_slot(place), entry.box);
    set_mark(forest, parent, place_slot(place), entry.marked);
}

static uint32_t copy_entries(const Forest *forest, const Node *node, Entry *entries)
{
    for (uint32_t slot = 0; slot < node->count; slot++)
        entries[slot] = node_entry(forest, node, slot);
    return node->count;
}

static void refill(Forest *forest, uint32_t index, const Entry *entries, const uint64_t *keys, uint32_t count)
{
    Node *node = &forest->nodes[index];
    const uint32_t wear = node->wear;
    node_clear(node, node->level);
    for (uint32_t i = 0; i < count; i++)
        node_append(forest, index, &entries[(uint32_t)keys[i]]);
    node->best_cost = node_cost(node);
    node->wear = wear;
}

// Puts the entries in node `a`, and if they do not fit, half of them in `b`.
static void share_out(Forest *forest, const Entry *entries, uint32_t count, uint32_t a, uint32_t b)
{
    uint64_t keys[2 * NODE_SLOTS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const uint32_t cut = count > NODE_SLOTS ? (count + 1) / 2 : count;
    if (cut < count)
        bisect_entries(entries, keys, count, cut);
    refill(forest, a, entries, keys, cut);
    refill(forest, b, entries, keys + cut, count - cut);
}

// The nodes above `index` already count the entry's proxies, and hold its box.
static void put_entry(Forest *forest, uint32_t tree, uint32_t index, Entry entry)
{
    while (forest->nodes[index].count == NODE_SLOTS) {
        const Node *node = &forest->nodes[index];
        Entry entries[NODE_SLOTS + 1];
        entries[copy_entries(forest, node, entries)] = entry;
        const uint32_t sibling = new_node(forest, node->level);
        share_out(forest, entries, NODE_SLOTS + 1, index, sibling);
        entry = entry_for_node(forest, sibling);
        if (node->place == NONE) {
            const Entry old_root = entry_for_node(forest, index);
            forest->roots[tree] = new_node(forest, node->level + 1U);
            node_append(forest, forest->roots[tree], &old_root);
            forest->nodes[forest->roots[tree]].best_cost = bounds_area(old_root.box) + bounds_area(entry.box);
        } else {
            tell_parent(forest, index);
            forest->nodes[place_node(node->place)].size -= forest->nodes[sibling].size;
        }
        index = place_node(node->place);
    }
    node_append(forest, index, &entry);
    if (forest->nodes[index].level == 0)
        forest->nodes[index].best_cost = node_cost(&forest->nodes[index]);
}

void forest_insert(Forest *forest, uint32_t tree, uint32_t level, Entry entry)
{
    if (forest->roots[tree] == NONE)
        forest->roots[tree] = new_node(forest, 0);
    const uint32_t size = level ? forest->nodes[entry.child].size : 1;
    uint32_t index = forest->roots[tree];
    while (forest->nodes[index].level > level) {
        Node *node = &forest->nodes[index];
        const uint32_t slot = nearest_slot(node, entry.box, NONE);
        node_set_box(node, slot, bounds_union(node_box(node, slot), entry.box));
        node->marks = forest->epoch << 8 | node_marks(forest, node) | entry.marked << slot;
        node->size += size;
        index = node->child[slot];
    }
    put_entry(forest, tree, index, entry);
}

void forest_add(Forest *forest, uint32_t id, Bounds box, uint32_t tree)
{
    forest->befores[id] = BOUNDS_EMPTY;
    forest->added[tree]++;
    forest->moves++;
    forest_insert(forest, tree, 0, (Entry){box, id, 1});
}

// No upkeep will come to these, so the additions pay for laying out each subtree that they have doubled.
void forest_add_quietly(Forest *forest, uint32_t id, Bounds box)
{
    forest_insert(forest, STATIC_TREE, 0, (Entry){box, id, 0});
    uint32_t worn = NONE;
    for (uint32_t place = forest->places[id]; place != NONE; place = forest->nodes[place_node(place)].place) {
        Node *node = &forest->nodes[place_node(place)];
        if (node->level >= QUIET_LEVEL && ++node->wear > node->size / 2)
            worn = place_node(place);
    }
    if (worn == NONE)
        return;
    NodeChain freed = {NONE, NONE};
    // The bench has room for a sixteenth of all proxies, and a node of level 1 holds at least 16.
    rebuild_from_level(forest, worn, forest->nodes[worn].size <= forest->bench_capacity ? 0 : 2, forest->bench, &freed);
    forest_free_chain(forest, freed);
}

void forest_free_chain(Forest *forest, NodeChain chain)
{
    if (chain.first == NONE)
        return;
    forest->nodes[chain.last].place = forest->first_free;
    forest->first_free = chain.first;
}

// The last slot takes the place of this one.
static void drop_slot(Forest *forest, uint32_t place)
{
    Node *node = &forest->nodes[place_node(place)];
    const uint32_t slot = place_slot(place), last = --node->count;
    const Entry entry = node_entry(forest, node, last);
    node_set_box(node, slot, entry.box);
    set_mark(forest, node, slot, entry.marked);
    node->child[slot] = entry.child;
    *(node->level ? &forest->nodes[entry.child].place : &forest->places[entry.child]) = place;
    node_set_box(node, last, (Bounds){vec_splat(INFINITY), vec_splat(-INFINITY)});
    set_mark(forest, node, last, 0);
}

static void join_sibling(Forest *forest, uint32_t index)
{
    const Node *node = &forest->nodes[index], *parent = &forest->nodes[place_node(node->place)];
    const uint32_t sibling = parent->child[nearest_slot(parent, node_bounds(node), place_slot(node->place))];
    Entry entries[2 * NODE_SLOTS];
    uint32_t count = copy_entries(forest, node, entries);
    count += copy_entries(forest, &forest->nodes[sibling], entries + count);
    share_out(forest, entries, count, sibling, index);
    tell_parent(forest, sibling);
    if (node->count) {
        tell_parent(forest, index);
    } else {
        drop_slot(forest, node->place);
        forest_free_node(forest, index);
    }
}

uint32_t forest_take_out(Forest *forest, uint32_t place)
{
    uint32_t index = place_node(place);
    Node *node = &forest->nodes[index];
    const uint32_t size = node->level ? forest->nodes[node->child[place_slot(place)]].size : 1;
    drop_slot(forest, place);
    for (node->size -= size; node->place != NONE; node->size -= size) {
        const uint32_t parent = place_node(node->place);
        if (node->count < NODE_MIN_SLOTS)
            join_sibling(forest, index);
        else
            tell_parent(forest, index);
        index = parent;
        node = &forest->nodes[index];
    }
    const uint32_t tree = forest->roots[0] == index ? 0 : forest->roots[1] == index ? 1 : 2;
    if (node->count == 0 || (node->count == 1 && node->level > 0)) {
        forest->roots[tree] = node->count ? node->child[0] : NONE;
        if (node->count)
            forest->nodes[node->child[0]].place = NONE;
        forest_free_node(forest, index);
    }
    return tree;
}

void forest_remove(Forest *forest, uint32_t id)
{
    forest_take_out(forest, forest->places[id]);
    forest->places[id] = NONE;
}

// A few bodies that travel among many still ones would never pay for a rebuild, so they move house one by one.
void forest_rehome_strays(Forest *forest, const uint32_t *ids, uint32_t count)
{
    const uint32_t stride = divide_up(count, STRAY_CHECKS);
    for (uint32_t i = count ? (uint32_t)(forest->epoch % stride) : 0; i < count; i += stride) {
        const uint32_t place = forest->places[ids[i]];
        const Node *leaf = &forest->nodes[place_node(place)];
        if (leaf->place != NONE && node_cost(leaf) > STRAY_STRETCH * leaf->best_cost) {
            const Entry entry = node_entry(forest, leaf, place_slot(place));
            forest_insert(forest, forest_take_out(forest, place), 0, entry);
        }
    }
}
