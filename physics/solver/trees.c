#include "physics/solver/trees.h"

#include "physics/graph/island_walk.h"

#define OPEN_GROVES 64 // that are remembered, by the hash of their shape

// Twins are looked for in islands of up to so many joints, since a large net should not pay the time and the memory,
// and among so many joints of a body.
#define LARGEST_TWINNED_ISLAND 2048
#define TWIN_CANDIDATES 16

#define LEAST_TWIN_SPAN (5 * JOINT_GAP) // m between their pins

// A joint's place in the batch.
typedef struct Listing {
    Bucket *bucket;
    uint32_t tie;
} Listing;

// A joint, or two that are twins, that may be in a tree.
typedef struct Edge {
    uint32_t ends[2];    // solver bodies: a and b
    uint32_t next[2];    // at each: an edge's index times two, plus one if the body is its b
    Listing joint, twin; // the twin has no bucket if there is none
    Hold hold;
    bool twin_is_reversed;
} Edge;

typedef struct Vertex {
    uint32_t first_edge; // as Edge.next
    uint32_t search;     // the last that reached it
} Vertex;

typedef struct Planter {
    Batch *batch;
    Forest *forest;
    bool *planted; // by island: whether it may have trees
    Edge *edges;
    Vertex *vertices; // by solver body, for the batch's own bodies
    uint32_t edge_count, node_count, large_nodes, searches;
    uint32_t open_groves[OPEN_GROVES];
} Planter;

// What a search has met.
typedef struct Reach {
    uint32_t nodes, edges, welds;
    uint32_t ground_edge; // the first, or NONE
    uint32_t lowest;      // the solver body with the lowest slot
} Reach;

// With more loops, the iterations have most of the work still to do, and a spanning tree does not repay its cost.
static bool has_few_loops(uint32_t bodies, uint32_t joints)
{
    return joints <= bodies + 1 + bodies / BODIES_PER_LOOP;
}

// The same, should they all be twins.
static bool may_have_few_loops(uint32_t bodies, uint32_t joints)
{
    return has_few_loops(bodies, joints <= LARGEST_TWINNED_ISLAND ? joints / 2 : joints);
}

static uint32_t most_nodes(uint32_t joints)
{
    return 2 * joints;
}

static size_t small_workspace_bytes(const SolverKernels *kernels, uint32_t joints)
{
    return (size_t)TREE_NODE_BYTES * tree_lanes(kernels) * min_u32(joints + 1, SMALL_TREE);
}

size_t forest_scratch_bytes(const Graph *graph, const SolverKernels *kernels, BatchSize size, uint32_t workers)
{
    const uint32_t joints = size.constraints[FAMILY_JOINT];
    const bool to_come = joints > graph->constraints[FAMILY_JOINT].live;
    if (!joints || (size.islands == 1 && !to_come && !may_have_few_loops(size.bodies, joints)))
        return 0;
    const size_t large_nodes = joints < SMALL_TREE ? 0 : min_u32(joints, size.bodies) + joints / SMALL_TREE;
    return sizeof(Forest) + joints * (sizeof(Tie) + sizeof(Edge) + sizeof(Grove)) +
           joints / 2 * (sizeof(Tie) + sizeof(Twins)) + (FIRST_SOLVER_BODY + size.bodies) * sizeof(Vertex) +
           most_nodes(joints) * (sizeof(TreeNode) + sizeof(NodeShape) + 2 * sizeof(Quad)) +
           workers * small_workspace_bytes(kernels, joints) + large_nodes * TREE_NODE_BYTES +
           size.islands * sizeof(bool) + 14 * HEAP_ALIGNMENT;
}

static bool is_ground(const Batch *batch, uint32_t solver_body)
{
    return solver_body - FIRST_SOLVER_BODY >= batch->body_count;
}

// A locked axis ties a body to the world, which closes loops, unless it only keeps the whole tree in one plane.
static bool locks_suit_tree(const Batch *batch, uint32_t a, uint32_t b)
{
    const uint32_t all = BODY_LOCKS_MOVE | BODY_LOCKS_TURN, locks = batch->masses[b].flags & all;
    const bool flat = locks == (BODY_LOCK_X | BODY_LOCK_TURN_Y | BODY_LOCK_TURN_Z) ||
                      locks == (BODY_LOCK_Y | BODY_LOCK_TURN_X | BODY_LOCK_TURN_Z) ||
                      locks == (BODY_LOCK_Z | BODY_LOCK_TURN_X | BODY_LOCK_TURN_Y);
    return (!locks || flat) && (is_ground(batch, a) || (batch->masses[a].flags & all) == locks);
}

static bool may_be_in_tree(const Planter *planter, uint32_t a, uint32_t b)
{
    const Batch *batch = planter->batch;
    return planter->planted[batch->body_islands[b]] && locks_suit_tree(batch, a, b);
}

static uint32_t id_of(Listing listing)
{
    return listing.bucket->ids[listing.tie - listing.bucket->first_tie];
}

static Position anchor_on(const Graph *graph, uint32_t id, uint32_t body)
{
    const Joint *joint = &graph->joints.slots.items[id];
    return joint->spec.frames[joint->bodies[1] == body].position;
}

static bool join_same_bodies(const Constraint *one, const Constraint *other)
{
    const bool same_a = one->a == other->a || (one->a_type == BODY_STATIC && other->a_type == BODY_STATIC);
    return (one->b == other->b && same_a) || (one->a == other->b && one->b == other->a);
}

static bool are_twins(const Graph *graph, const Edge *one, const Edge *other)
{
    const uint32_t ids[2] = {id_of(one->joint), id_of(other->joint)};
    const Constraint *joints = graph->constraints[FAMILY_JOINT].slots.items;
    if (one->twin.bucket || one->hold == HOLD_ROWS || !join_same_bodies(&joints[ids[0]], &joints[ids[1]]))
        return false;
    const uint32_t body = joints[ids[0]].b;
    return vec_length(position_sub(anchor_on(graph, ids[0], body), anchor_on(graph, ids[1], body))) > LEAST_TWIN_SPAN;
}

// Returns whether an earlier edge has taken it as its twin.
static bool join_twin(Planter *planter, const Edge *edge)
{
    const Batch *batch = planter->batch;
    uint32_t entry = edge->hold == HOLD_ROWS ? NONE : planter->vertices[edge->ends[1]].first_edge;
    for (int tried = 0; entry != NONE && tried < TWIN_CANDIDATES; tried++) {
        Edge *earlier = &planter->edges[entry / 2];
        const uint32_t end = entry % 2, other = earlier->ends[!end];
        const bool alike = other == edge->ends[0] || (is_ground(batch, other) && is_ground(batch, edge->ends[0]));
        if (alike && are_twins(batch->graph, earlier, edge)) {
            earlier->twin = edge->joint;
            earlier->twin_is_reversed = !end;
            earlier->hold = edge->hold == HOLD_WELD ? HOLD_WELD : earlier->hold;
            return true;
        }
        entry = earlier->next[end];
    }
    return false;
}

static void add_edge(Planter *planter, Edge edge)
{
    if (join_twin(planter, &edge))
        return;
    for (uint32_t end = is_ground(planter->batch, edge.ends[0]); end < 2; end++) {
        Vertex *vertex = &planter->vertices[edge.ends[end]];
        edge.next[end] = vertex->first_edge;
        vertex->first_edge = 2 * planter->edge_count + end;
    }
    planter->edges[planter->edge_count++] = edge;
}

static void add_edges(Planter *planter, Bucket *bucket, uint32_t first_tie)
{
    const Batch *batch = planter->batch;
    bucket->first_tie = first_tie;
    for (uint32_t i = 0; i < bucket->count; i++) {
        const uint32_t a = bucket->offsets_a[i] / sizeof(SolverBody), b = bucket->offsets_b[i] / sizeof(SolverBody);
        const Hold hold = may_be_in_tree(planter, a, b) ? bucket->kernel->hold(batch, bucket->ids[i]) : HOLD_NONE;
        planter->forest->ties[first_tie + i].place = TIE_APART;
        if (hold != HOLD_NONE)
            add_edge(planter, (Edge){{a, b}, {NONE, NONE}, .joint = {bucket, first_tie + i}, .hold = hold});
    }
}

static void list_edges(Planter *planter)
{
    Batch *batch = planter->batch;
    for (uint32_t i = 0; i < FIRST_SOLVER_BODY + batch->body_count; i++)
        planter->vertices[i] = (Vertex){NONE, 0};
    uint32_t ties = 0;
    for (uint32_t colors = batch->colors; colors; colors &= colors - 1)
        for (uint32_t left = batch->color_kernels[lowest_bit(colors)]; left; left &= left - 1) {
            Bucket *bucket = &batch->buckets[lowest_bit(colors)][lowest_bit(left)];
            if (!bucket->kernel->hold)
                continue;
            add_edges(planter, bucket, ties);
            ties += bucket->count;
        }
}

// Until its tree is adopted, a node's tie is the index of its edge.
static void add_node(Planter *planter, Reach *reach, uint32_t solver_body, uint32_t edge, NodeShape shape)
{
    const Batch *batch = planter->batch;
    const uint32_t at = planter->node_count + reach->nodes++;
    planter->forest->nodes[at] = (TreeNode){solver_body * (uint32_t)sizeof(SolverBody), edge};
    planter->forest->shapes[at] = shape;
    if (shape.is_ground)
        return;
    planter->vertices[solver_body].search = planter->searches;
    if (batch->body_ids[solver_body - FIRST_SOLVER_BODY] < batch->body_ids[reach->lowest - FIRST_SOLVER_BODY])
        reach->lowest = solver_body;
}

static void add_children(Planter *planter, Reach *reach, uint32_t parent)
{
    const uint32_t body = planter->forest->nodes[planter->node_count + parent].offset / sizeof(SolverBody);
    for (uint32_t entry = planter->vertices[body].first_edge; entry != NONE;) {
        const uint32_t index = entry / 2, end = entry % 2;
        const Edge *edge = &planter->edges[index];
        const uint32_t other = edge->ends[!end];
        reach->edges += end;
        reach->welds += end && edge->hold == HOLD_WELD;
        if (is_ground(planter->batch, other))
            reach->ground_edge = min_u32(reach->ground_edge, index);
        else if (planter->vertices[other].search != planter->searches)
            add_node(planter, reach, other, index,
                     (NodeShape){.parent = parent & 0xFFFFFFF, .pinned = edge->hold != HOLD_ROWS, .is_a = end != 0});
        entry = edge->next[end];
    }
}

// Lays out a spanning tree after the forest's nodes, breadth first: from an edge to the ground or, with NONE, a body.
static Reach search(Planter *planter, uint32_t body, uint32_t ground_edge)
{
    Reach reach = {.ground_edge = NONE, .lowest = body};
    planter->searches++;
    if (ground_edge == NONE) {
        add_node(planter, &reach, body, NONE, (NodeShape){0});
    } else {
        const Edge *edge = &planter->edges[ground_edge];
        add_node(planter, &reach, edge->ends[0], NONE, (NodeShape){.is_ground = true});
        add_node(planter, &reach, edge->ends[1], ground_edge, (NodeShape){.pinned = edge->hold != HOLD_ROWS});
    }
    for (uint32_t parent = reach.nodes - 1; parent < reach.nodes; parent++)
        add_children(planter, &reach, parent);
    return reach;
}

static uint32_t hash_of(const NodeShape *shapes, uint32_t count)
{
    uint32_t hash = 2 * count + shapes[0].is_loose;
    for (uint32_t i = 0; i < count; i++)
        hash = (hash + 4U * shapes[i].parent + 2U * shapes[i].pinned + shapes[i].is_a) * 0x9E3779B1U;
    return hash >> 16;
}

static bool takes_tree(const Forest *forest, const Grove *grove, const NodeShape *shapes, uint32_t count)
{
    return grove->node_count == count &&
           !memcmp(&forest->shapes[grove->first_nodes[0]], shapes, count * sizeof(NodeShape));
}

static void join_grove(Planter *planter, uint32_t count)
{
    Forest *forest = planter->forest;
    const NodeShape *shapes = &forest->shapes[planter->node_count];
    const uint32_t most = count > SMALL_TREE ? 1 : tree_lanes(planter->batch->kernels);
    uint32_t *open = &planter->open_groves[hash_of(shapes, count) % OPEN_GROVES];
    if (*open == NONE || forest->groves[*open].tree_count >= most ||
        !takes_tree(forest, &forest->groves[*open], shapes, count)) {
        *open = forest->grove_count++;
        forest->groves[*open] = (Grove){.node_count = count, .workspace = planter->large_nodes};
        planter->large_nodes += count > SMALL_TREE ? count : 0;
    }
    Grove *grove = &forest->groves[*open];
    grove->first_nodes[grove->tree_count++] = planter->node_count;
}

// In a heap the contacts set the substeps and give way first, and those substeps hold a tree of like bodies well
// enough. The exact solve would double its cost.
static bool is_loose(const Planter *planter, uint32_t count)
{
    const Batch *batch = planter->batch;
    const TreeNode *nodes = &planter->forest->nodes[planter->node_count];
    if (planter->forest->shapes[planter->node_count].is_ground)
        return false;
    const uint32_t island = batch->islands[batch->body_islands[nodes[0].offset / sizeof(SolverBody)]];
    if (batch->graph->islands.slots.items[island].constraints[FAMILY_JOINT] < HEAP_OF_TREES * (count - 1) ||
        batch->graph->islands.slots.items[island].constraints[FAMILY_JOINT] < HEAP_OF_JOINTS)
        return false;
    float mass = 0, lightness = 0;
    for (uint32_t i = 0; i < count; i++) {
        const float inverse_mass = batch->masses[nodes[i].offset / sizeof(SolverBody)].inverse_mass;
        mass += inverse_or_zero(inverse_mass);
        lightness = max_float(lightness, inverse_mass);
    }
    return mass * lightness < LOOSE_MASS_RATIO;
}

static Tie *adopt_joint(const Forest *forest, Listing listing, TiePlace place)
{
    listing.bucket->has_ties = true;
    forest->ties[listing.tie].place = place;
    return &forest->ties[listing.tie];
}

// Returns the tie that the tree's solve works on.
static uint32_t adopt_edge(Forest *forest, const Edge *edge, TiePlace place)
{
    Tie *tie = adopt_joint(forest, edge->joint, place);
    if (!edge->twin.bucket)
        return edge->joint.tie;
    forest->twins[forest->twin_count] =
        (Twins){{tie, adopt_joint(forest, edge->twin, place)}, .reversed = edge->twin_is_reversed};
    return forest->first_merged + forest->twin_count++;
}

static void adopt_tree(Planter *planter, uint32_t count)
{
    const Batch *batch = planter->batch;
    Forest *forest = planter->forest;
    const bool loose = is_loose(planter, count);
    forest->shapes[planter->node_count].is_loose = loose;
    forest->any_exact |= !loose;
    if (loose)
        batch->tallies[batch->body_islands[forest->nodes[planter->node_count].offset / sizeof(SolverBody)]]
            .loose_bodies += count;
    for (uint32_t at = planter->node_count + 1; at < planter->node_count + count; at++)
        forest->nodes[at].tie =
            adopt_edge(forest, &planter->edges[forest->nodes[at].tie], loose ? TIE_LOOSE : TIE_EXACT);
    join_grove(planter, count);
    planter->node_count += count;
}

// A tree that is rigid without the joints that close its loops would bear all the load, and leave them none: one wall
// would hold a beam that is welded to two. It takes three joints that can move for a loop to need them all.
static bool needs_its_loops(const Reach *reach)
{
    const uint32_t loops = reach->edges + (reach->ground_edge == NONE) - reach->nodes;
    return !loops || reach->edges - reach->welds >= loops + 2;
}

static void plant_tree_of(Planter *planter, uint32_t body)
{
    Reach reach = search(planter, body, NONE);
    if (!has_few_loops(reach.nodes, reach.edges) || !needs_its_loops(&reach))
        return;
    if (reach.ground_edge != NONE || reach.lowest != body)
        reach = search(planter, reach.lowest, reach.ground_edge);
    adopt_tree(planter, reach.nodes);
}

// Whether the list that begins at `other` has a second joint between the same bodies.
static bool is_doubled_in(const Constraint *joints, uint32_t id, uint32_t other)
{
    for (int tried = 0; other != NONE && tried < TWIN_CANDIDATES; tried++, other = joints[other].next_owned)
        if (join_same_bodies(&joints[id], &joints[other]))
            return true;
    return false;
}

// Joints between the same two bodies count as one.
static uint32_t count_distinct_joints(const Batch *batch, const Island *island)
{
    const Constraint *joints = batch->graph->constraints[FAMILY_JOINT].slots.items;
    uint32_t count = 0;
    for (uint32_t id = island_first(batch->bodies, island, FAMILY_JOINT); id != NONE;
         id = island_next(batch->graph, batch->bodies, FAMILY_JOINT, id)) {
        const Constraint *joint = &joints[id];
        const bool asks_a = joint->a_type == BODY_DYNAMIC && joint->a < joint->b;
        count += !is_doubled_in(joints, id, joint->next_owned) &&
                 !(asks_a && is_doubled_in(joints, id, batch->bodies->nodes[joint->a].first_constraint[FAMILY_JOINT]));
    }
    return count;
}

static bool may_have_trees(const Batch *batch, const Island *island)
{
    const uint32_t joints = island->constraints[FAMILY_JOINT];
    return has_few_loops(island->bodies, joints) ||
           (may_have_few_loops(island->bodies, joints) &&
            has_few_loops(island->bodies, count_distinct_joints(batch, island)));
}

// 0 if none of its islands may have trees.
static uint32_t joints_in(const Batch *batch)
{
    uint32_t joints = 0;
    bool any_tree = false;
    for (uint32_t i = 0; i < batch->island_count; i++) {
        const Island *island = &batch->graph->islands.slots.items[batch->islands[i]];
        joints += island->constraints[FAMILY_JOINT];
        any_tree = any_tree || may_have_trees(batch, island);
    }
    return any_tree ? joints : 0;
}

void batch_plant_trees(Batch *batch)
{
    const uint32_t joints = batch->energies ? joints_in(batch) : 0;
    batch->forest = NULL;
    if (!joints)
        return;
    Forest *forest = batch_carve(batch, sizeof(Forest));
    *forest = (Forest){.first_merged = joints, .workspace_bytes = small_workspace_bytes(batch->kernels, joints)};
    forest->ties = batch_carve(batch, (joints + joints / 2) * sizeof(Tie));
    forest->twins = batch_carve(batch, joints / 2 * sizeof(Twins));
    forest->nodes = batch_carve(batch, most_nodes(joints) * sizeof(TreeNode));
    forest->shapes = batch_carve(batch, most_nodes(joints) * sizeof(NodeShape));
    forest->groves = batch_carve(batch, joints * sizeof(Grove));

    Planter planter = {.batch = batch, .forest = forest};
    planter.planted = batch_carve(batch, batch->island_count * sizeof(bool));
    for (uint32_t i = 0; i < batch->island_count; i++)
        planter.planted[i] = may_have_trees(batch, &batch->graph->islands.slots.items[batch->islands[i]]);
    planter.edges = batch_carve(batch, joints * sizeof(Edge));
    planter.vertices = batch_carve(batch, (FIRST_SOLVER_BODY + batch->body_count) * sizeof(Vertex));
    memset(planter.open_groves, 0xFF, sizeof planter.open_groves);
    list_edges(&planter);
    for (uint32_t body = FIRST_SOLVER_BODY; body < FIRST_SOLVER_BODY + batch->body_count; body++)
        if (planter.vertices[body].first_edge != NONE && !planter.vertices[body].search)
            plant_tree_of(&planter, body);

    forest->damped = batch_carve(batch, planter.node_count * sizeof(Quad));
    forest->travels = batch_carve(batch, planter.node_count * sizeof(Quad));
    forest->workspaces = batch_carve(batch, batch->note_count * forest->workspace_bytes);
    forest->large_workspace = batch_carve(batch, (size_t)planter.large_nodes * TREE_NODE_BYTES);
    batch->forest = forest->grove_count ? forest : NULL;
}

void forest_note_travels(const Batch *batch, uint32_t begin, uint32_t end)
{
    const Forest *forest = batch->forest;
    for (const Grove *grove = forest->groves + begin; grove < forest->groves + end; grove++)
        for (const uint32_t *first = grove->first_nodes; first < grove->first_nodes + grove->tree_count; first++)
            for (uint32_t node = *first; node < *first + grove->node_count; node++)
                forest->travels[node] = batch->solver_bodies[forest->nodes[node].offset / sizeof(SolverBody)].travel;
}

// Before the solve it merges the ties of the grove's twins, and after it gives them their answers.
static void visit_twins(const Forest *forest, const Grove *grove, TreePass pass, bool solved)
{
    for (const uint32_t *first = grove->first_nodes; first < grove->first_nodes + grove->tree_count; first++)
        for (uint32_t node = *first + 1; node < *first + grove->node_count; node++) {
            const uint32_t tie = forest->nodes[node].tie;
            const Twins *twins = twins_of(forest, tie);
            if (twins && solved)
                twins_take_answer(twins, &forest->ties[tie]);
            else if (twins)
                twins_merge(twins, pass == TREE_MEND, &forest->ties[tie]);
        }
}

void forest_run_pass(const Batch *batch, TreePass pass, uint32_t begin, uint32_t end, uint32_t worker)
{
    const Forest *forest = batch->forest;
    for (const Grove *grove = forest->groves + begin; grove < forest->groves + end; grove++) {
        if (pass != TREE_MEND && forest->shapes[grove->first_nodes[0]].is_loose)
            continue;
        char *workspace = grove->node_count > SMALL_TREE
                              ? forest->large_workspace + (size_t)grove->workspace * TREE_NODE_BYTES
                              : forest->workspaces + worker * forest->workspace_bytes;
        const bool side_by_side = grove->tree_count >= SMALLEST_GROVE;
        const SolverKernels *kernels = side_by_side ? batch->kernels : batch->kernels->scalar;
        const uint32_t count = side_by_side ? grove->tree_count : 1;
        if (forest->twin_count)
            visit_twins(forest, grove, pass, false);
        for (uint32_t first = 0; first < grove->tree_count; first += count)
            kernels->solve_trees(
                &(TreeWork){batch, grove->first_nodes + first, count, grove->node_count, workspace, pass});
        if (forest->twin_count && pass != TREE_MEND)
            visit_twins(forest, grove, pass, true);
    }
}
