// Shrinks the boxes that moves have stretched, counts the moves, and rebuilds the subtrees that have grown poor. Only
// marked nodes are visited. Each task owns one subtree; the few nodes above the tasks are left to the serial finish.
#include "physics/collision/broadphase/forest.h"

#define TASK_LEVEL 2
#define TASK_PROXIES (NODE_SLOTS * NODE_SLOTS * NODE_SLOTS)
#define REBUILT_PER_MOVE 16 // proxies in large rebuilds, at most: a step is never slow out of proportion to its moves

// A large rebuild keeps one thread busy for long, so it must promise more.
static bool is_worn(const Node *node)
{
    const float tolerated = node->level > TASK_LEVEL ? 1.8f : 1.4f;
    return node->wear >= node->size && node_cost(node) > tolerated * node->best_cost;
}

typedef struct Planner {
    Forest *forest;
    uint32_t bench_used, bench_limit;
    bool fresh;
} Planner;

static void plan_subtree(Planner *planner, uint32_t index)
{
    Forest *forest = planner->forest;
    const Node *node = &forest->nodes[index];
    UpkeepTask task = {.node = index, .bench = NONE, .fresh = planner->fresh, .freed = {NONE, NONE}};
    if (node->level > TASK_LEVEL) {
        if (node->size > planner->bench_limit - planner->bench_used || !(planner->fresh || is_worn(node))) {
            for (uint32_t slots = node_marks(forest, node); slots;)
                plan_subtree(planner, node->child[take_slot(&slots)]);
            return;
        }
        task.bench = planner->bench_used;
        planner->bench_used += node->size;
    }
    forest->tasks[forest->task_count++] = task;
}

uint32_t forest_plan_upkeep(Forest *forest)
{
    const uint32_t affordable = min_u32(forest->moves, UINT32_MAX / REBUILT_PER_MOVE) * REBUILT_PER_MOVE;
    Planner planner = {.forest = forest, .bench_limit = min_u32(affordable, forest->bench_capacity)};
    forest->task_count = forest->moves = 0;
    for (uint32_t tree = 0; tree < TREE_COUNT; tree++) {
        const uint32_t root = forest->roots[tree];
        if (root != NONE && node_marks(forest, &forest->nodes[root])) {
            planner.fresh = forest->added[tree] > forest->nodes[root].size / 2;
            plan_subtree(&planner, root);
        }
        forest->added[tree] = 0;
    }
    return forest->task_count;
}

// Refits the marked nodes from `index` down to `lowest_level`, from what is under them.
static void refit(Forest *forest, uint32_t index, uint32_t lowest_level)
{
    Node *node = &forest->nodes[index];
    node->moved = 0;
    for (uint32_t slots = node_marks(forest, node); slots;) {
        const uint32_t slot = take_slot(&slots);
        Node *child = &forest->nodes[node->child[slot]];
        if (child->level >= lowest_level)
            refit(forest, node->child[slot], lowest_level);
        else if (child->level == 0)
            child->moved = count_slots(node_marks(forest, child));
        node->moved += child->moved;
        node_set_box(node, slot, node_bounds(child));
    }
    node->wear = min_u32(node->wear + node->moved, node->size);
    node->best_cost = min_float(node->best_cost, node_cost(node));
}

static void rebuild_small(Forest *forest, uint32_t index, NodeChain *freed)
{
    Entry entries[TASK_PROXIES];
    uint64_t keys[TASK_PROXIES];
    rebuild_subtree(forest, index, (Workbench){entries, keys}, freed);
}

static void rebuild_worn(Forest *forest, uint32_t index, NodeChain *freed)
{
    const Node *node = &forest->nodes[index];
    if (is_worn(node))
        rebuild_small(forest, index, freed);
    else if (node->level > 1)
        for (uint32_t slots = node_marks(forest, node); slots;)
            rebuild_worn(forest, node->child[take_slot(&slots)], freed);
}

void forest_run_upkeep(Forest *forest, uint32_t index)
{
    UpkeepTask *task = &forest->tasks[index];
    Node *node = &forest->nodes[task->node];
    if (node->level == 0) {
        node->moved = count_slots(node_marks(forest, node));
    } else if (task->bench != NONE) {
        const Workbench bench = {forest->bench.entries + task->bench, forest->bench.keys + task->bench};
        rebuild_subtree(forest, task->node, bench, &task->freed);
    } else if (task->fresh) {
        rebuild_small(forest, task->node, &task->freed);
    } else {
        refit(forest, task->node, 1);
        rebuild_worn(forest, task->node, &task->freed);
    }
}

void forest_finish_upkeep(Forest *forest)
{
    for (uint32_t i = 0; i < forest->task_count; i++)
        forest_free_chain(forest, forest->tasks[i].freed);
    forest->task_count = 0;
    for (uint32_t tree = 0; tree < TREE_COUNT; tree++) {
        const uint32_t root = forest->roots[tree];
        if (root != NONE && forest->nodes[root].level > TASK_LEVEL && node_marks(forest, &forest->nodes[root]))
            refit(forest, root, TASK_LEVEL + 1);
    }
}
