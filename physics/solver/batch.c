#include "physics/solver/batch.h"

#include "physics/solver/applied_forces.h"
#include "physics/solver/fans.h"
#include "physics/solver/trees.h"

static size_t aligned(size_t bytes)
{
    return (bytes + HEAP_ALIGNMENT - 1) / HEAP_ALIGNMENT * HEAP_ALIGNMENT;
}

void *batch_carve(Batch *batch, size_t bytes)
{
    char *block = batch->free_scratch;
    batch->free_scratch += aligned(bytes);
    return block;
}

static uint32_t most_solver_bodies(BatchSize size, const Bodies *bodies)
{
    return FIRST_SOLVER_BODY + size.bodies +
           (bodies->kinematic ? size.constraints[FAMILY_CONTACT] + size.constraints[FAMILY_JOINT] : 0);
}

static size_t bucket_bytes(const SolverKernels *kernels, uint32_t constraints, uint32_t first_kernel,
                           uint32_t end_kernel)
{
    size_t widest = 0;
    for (uint32_t kernel = first_kernel; kernel < end_kernel; kernel++) {
        const size_t lane_bytes =
            constraint_kernel(kernels, kernel)->bundle_bytes / kernels->lanes + 3 * sizeof(uint32_t);
        widest = lane_bytes > widest ? lane_bytes : widest;
    }
    const size_t buckets = min_u32(constraints, COLORS * (end_kernel - first_kernel));
    return (constraints + buckets * (kernels->lanes - 1)) * widest + buckets * 4 * HEAP_ALIGNMENT;
}

// The kernels differ much in size, so each counts only as often as the world has it. Joints to come may be of any.
static size_t joint_bytes(const Graph *graph, const SolverKernels *kernels, uint32_t constraints)
{
    const size_t any = bucket_bytes(kernels, constraints, FIRST_JOINT_KERNEL, CONSTRAINT_KERNELS);
    size_t by_kernel = 0;
    for (uint32_t kernel = FIRST_JOINT_KERNEL; kernel < CONSTRAINT_KERNELS; kernel++)
        by_kernel += bucket_bytes(kernels, min_u32(constraints, graph->joints.by_kernel[kernel]), kernel, kernel + 1);
    return constraints <= graph->constraints[FAMILY_JOINT].live && by_kernel < any ? by_kernel : any;
}

size_t batch_scratch_bytes(const Graph *graph, const Bodies *bodies, const SolverKernels *kernels, BatchSize size,
                           uint32_t chunks, uint32_t workers)
{
    const size_t body_bytes = sizeof(SolverBody) + sizeof(SolverMass) + sizeof(Quad) + sizeof(uint32_t) + sizeof(float);
    const size_t solver_bodies = most_solver_bodies(size, bodies) + fan_solver_bodies(size.constraints[FAMILY_CONTACT]);
    return aligned(solver_bodies * body_bytes + fan_scratch_bytes(size) + assembly_scratch_bytes(size) +
                   forest_scratch_bytes(graph, kernels, size, workers) + size.islands * sizeof(Tally) +
                   workers * sizeof(WorkerNotes) + chunks * sizeof(uint32_t[BUCKETS + 1]) + 9 * HEAP_ALIGNMENT +
                   bucket_bytes(kernels, size.constraints[FAMILY_CONTACT], 0, FIRST_JOINT_KERNEL) +
                   joint_bytes(graph, kernels, size.constraints[FAMILY_JOINT]));
}

// The list still holds the last step's order, which is nearly this one's, and so tells which bodies are coming up.
static void list_bodies(Batch *batch, uint32_t total)
{
    const Bodies *bodies = batch->bodies;
    uint32_t count = 0;
    for (uint32_t i = 0; i < batch->island_count; i++) {
        batch->tallies[i] = TALLY_EMPTY;
        for (uint32_t body = batch->graph->islands.slots.items[batch->islands[i]].first_body; body != NONE;
             body = bodies->nodes[body].next) {
            prefetch(&bodies->nodes[batch->body_ids[min_u32(count + 24, total - 1)]]);
            batch->body_islands[FIRST_SOLVER_BODY + count] = i;
            batch->body_ids[count++] = body;
        }
    }
    batch->body_count = count;
}

// Every worker waits for this, so the island's list is followed from both ends at once. The last step's order is
// read far ahead, since it shifts by as many bodies as the islands before this one have gained or lost.
static void list_shared_bodies(Batch *batch, uint32_t total)
{
    const BodyNode *nodes = batch->bodies->nodes;
    const Island *island = &batch->graph->islands.slots.items[batch->islands[0]];
    const uint32_t half = divide_up(total, 2);
    uint32_t *ids = batch->body_ids, front = island->first_body, back = island->last_body;
    for (uint32_t i = 0, fetched = 0; i < half; i++, front = nodes[front].next, back = nodes[back].previous) {
        for (; fetched < min_u32(i + 256, half); fetched++) {
            prefetch(&nodes[ids[fetched]]);
            prefetch(&nodes[ids[total - 1 - fetched]]);
        }
        ids[i] = front;
        ids[total - 1 - i] = back;
    }
    memset(batch->body_islands + FIRST_SOLVER_BODY, 0, total * sizeof(uint32_t));
    batch->tallies[0] = TALLY_EMPTY;
    batch->body_count = total;
}

void batch_open(Batch *batch, BatchSize size, char *scratch, uint32_t workers)
{
    batch->first_copy = most_solver_bodies(size, batch->bodies);
    const size_t count = batch->first_copy + fan_solver_bodies(size.constraints[FAMILY_CONTACT]);
    batch->outgrows_cache = size.constraints[FAMILY_CONTACT] + size.constraints[FAMILY_JOINT] > LARGEST_BATCH;
    batch->free_scratch = scratch;
    batch->solver_bodies = batch_carve(batch, count * sizeof(SolverBody));
    batch->masses = batch_carve(batch, count * sizeof(SolverMass));
    batch->earlier_mixed = batch_carve(batch, count * sizeof(Quad));
    batch->body_islands = batch_carve(batch, count * sizeof(uint32_t));
    batch->energies = size.constraints[FAMILY_JOINT] ? batch_carve(batch, count * sizeof(float)) : NULL;
    batch->tallies = batch_carve(batch, size.islands * sizeof(Tally));
    batch->notes = batch_carve(batch, workers * sizeof(WorkerNotes));
    batch->cursors = batch_carve(batch, batch->chunks * sizeof *batch->cursors);
    batch->note_count = workers;
    for (uint32_t i = 0; i < workers; i++)
        batch->notes[i] = (WorkerNotes){.tally = TALLY_EMPTY};
    batch->solver_bodies[0] = (SolverBody){0};
    batch->masses[0] = (SolverMass){0};
    batch->earlier_mixed[0] = (Quad){0};
    if (batch->shared)
        list_shared_bodies(batch, size.bodies);
    else
        list_bodies(batch, size.bodies);
}

static uint32_t chunk_start(const Batch *batch, uint32_t chunk)
{
    return (uint32_t)((uint64_t)batch->body_count * chunk / batch->chunks);
}

// Returns how many of the constraints are to static or kinematic bodies.
ALWAYS_INLINE uint32_t count_owned(const Constraint *constraints, uint32_t first, uint32_t *counts, uint32_t step)
{
    uint32_t grounded = 0;
    for (uint32_t id = first; id != NONE; id = constraints[id].next_owned) {
        const Constraint *constraint = &constraints[id];
        const uint32_t amount = constraint->state & CONTACT_UNSOLVED ? 0 : step;
        counts[constraint->color * CONSTRAINT_KERNELS + constraint->kernel] += amount;
        grounded += constraint->a_type != BODY_DYNAMIC;
        if (constraint->a_type == BODY_KINEMATIC)
            counts[BUCKETS] += amount;
    }
    return grounded;
}

// A body's contacts are a linked list. Each link is fetched a few bodies later than the one before it, which has
// arrived by then. Without a link it fetches some other contact, which is cheaper than a branch.
ALWAYS_INLINE void prefetch_owned_contacts(const Batch *batch, uint32_t index, uint32_t end)
{
    const Constraints *store = &batch->graph->constraints[FAMILY_CONTACT];
    if (!batch->outgrows_cache || !store->slots.count) // a batch of small islands is in the cache anyway
        return;
    UNROLLED for (uint32_t links = 0; links < 3; links++)
    {
        const BodyNode *node = &batch->bodies->nodes[batch->body_ids[min_u32(index + 9 - 3 * links, end - 1)]];
        uint32_t id = min_u32(node->first_constraint[FAMILY_CONTACT], store->slots.count - 1);
        for (uint32_t i = 0; i < links; i++)
            id = min_u32(store->slots.items[id].next_owned, store->slots.count - 1);
        prefetch(&store->slots.items[id]);
    }
}

static void count_chunk(Batch *batch, uint32_t chunk)
{
    const Bodies *bodies = batch->bodies;
    const Constraint *contacts = batch->graph->constraints[FAMILY_CONTACT].slots.items,
                     *joints = batch->graph->constraints[FAMILY_JOINT].slots.items;
    const uint32_t begin = chunk_start(batch, chunk), end = chunk_start(batch, chunk + 1);
    uint32_t counts[BUCKETS + 1] = {0};
    for (uint32_t i = begin; i < end; i++) {
        const uint32_t body = batch->body_ids[i];
        const BodyNode *node = &bodies->nodes[body];
        const uint32_t ahead = bodies->nodes[batch->body_ids[min_u32(i + 6, end - 1)]].first_constraint[FAMILY_CONTACT];
        if (ahead != NONE)
            prefetch(&contacts[ahead]);
        prefetch_owned_contacts(batch, i, end);
        batch->offsets[body] = (FIRST_SOLVER_BODY + i) * (uint32_t)sizeof(SolverBody);
        count_owned(joints, node->first_constraint[FAMILY_JOINT], counts, 1);
        if (count_owned(contacts, node->first_constraint[FAMILY_CONTACT], counts, 1) < 2)
            continue;
        count_owned(contacts, node->first_constraint[FAMILY_CONTACT], counts, UINT32_MAX);
        batch->review_ground(batch, body);
        count_owned(contacts, node->first_constraint[FAMILY_CONTACT], counts, 1);
    }
    memcpy(batch->cursors[chunk], counts, sizeof counts);
    batch->kernels->begin_bodies(batch, begin, end, 0);
}

void batch_count_constraints(Batch *batch, uint32_t begin, uint32_t end)
{
    for (uint32_t chunk = begin; chunk < end; chunk++)
        count_chunk(batch, chunk);
}

// Turns the chunks' counts into the places where each starts to write. Returns the total.
static uint32_t accumulate(Batch *batch, uint32_t index, uint32_t total)
{
    for (uint32_t chunk = 0; chunk < batch->chunks; chunk++) {
        const uint32_t count = batch->cursors[chunk][index];
        batch->cursors[chunk][index] = total;
        total += count;
    }
    return total;
}

static const SolverKernels *kernels_of_color(const Batch *batch, uint32_t color)
{
    return color == OVERFLOW_COLOR ? batch->kernels->scalar : batch->kernels;
}

// Returns where the next bucket starts. It leaves room to fill the last bundle.
static uint32_t place_bucket(Batch *batch, uint32_t color, uint32_t kernel, uint32_t first)
{
    const SolverKernels *kernels = kernels_of_color(batch, color);
    Bucket *bucket = &batch->buckets[color][kernel];
    bucket->kernel = constraint_kernel(kernels, kernel);
    bucket->has_ties = false;
    bucket->count = accumulate(batch, color * CONSTRAINT_KERNELS + kernel, first) - first;

    if (!(batch->colors >> color & 1))
        batch->color_kernels[color] = 0;
    batch->colors |= 1U << color;
    batch->color_kernels[color] |= 1U << kernel;
    return first + ((bucket->count + kernels->lanes - 1) & ~(kernels->lanes - 1));
}

static void carve_indices(Batch *batch, uint32_t total)
{
    batch->ids = batch_carve(batch, total * sizeof(uint32_t));
    batch->offsets_a = batch_carve(batch, total * sizeof(uint32_t));
    batch->offsets_b = batch_carve(batch, total * sizeof(uint32_t));
    for (uint32_t colors = batch->colors; colors; colors &= colors - 1) {
        const uint32_t color = lowest_bit(colors);
        for (uint32_t left = batch->color_kernels[color]; left; left &= left - 1) {
            Bucket *bucket = &batch->buckets[color][lowest_bit(left)];
            const uint32_t first = batch->cursors[0][color * CONSTRAINT_KERNELS + lowest_bit(left)];
            bucket->ids = batch->ids + first;
            bucket->offsets_a = batch->offsets_a + first;
            bucket->offsets_b = batch->offsets_b + first;
        }
    }
}

void batch_place_buckets(Batch *batch)
{
    uint32_t used[BUCKETS], total = 0;
    memcpy(used, batch->cursors[0], sizeof used);
    for (uint32_t chunk = 1; chunk < batch->chunks; chunk++)
        for (uint32_t index = 0; index < BUCKETS; index++)
            used[index] |= batch->cursors[chunk][index];
    batch->colors = 0;
    for (uint32_t color = 0; color < COLORS; color++) {
        const uint32_t *counts = &used[color * CONSTRAINT_KERNELS];
        uint32_t any = 0;
        UNROLLED
        for (uint32_t kernel = 0; kernel < CONSTRAINT_KERNELS; kernel++)
            any |= counts[kernel];
        for (uint32_t kernel = 0; any && kernel < CONSTRAINT_KERNELS; kernel++)
            total = counts[kernel] ? place_bucket(batch, color, kernel, total) : total;
    }
    carve_indices(batch, total);
    batch->solver_body_count = accumulate(batch, BUCKETS, FIRST_SOLVER_BODY + batch->body_count);
}

static uint32_t add_kinematic_body(Batch *batch, const Constraint *constraint, uint32_t id, uint32_t solver_body)
{
    const Bodies *bodies = batch->bodies;
    const ConstraintKernel *kernel = batch->buckets[constraint->color][constraint->kernel].kernel;
    const Vec3 w = bodies->motions[constraint->a].spin;
    Vec3 v = bodies->motions[constraint->a].velocity, change = vec_splat(0);
    if (kernel->carrier_velocity && !vec_is_zero(w))
        v = kernel->carrier_velocity(batch, id, &change);
    const Quad earlier = {v.x, v.y, v.z, w.x}, kick = {change.x, change.y, change.z, 0};
    batch->solver_bodies[solver_body] =
        (SolverBody){.velocity = earlier + kick, .mixed = {w.y, w.z}, .earlier = earlier};
    batch->earlier_mixed[solver_body] = batch->solver_bodies[solver_body].mixed;
    batch->masses[solver_body] = (SolverMass){.kick = kick};
    return solver_body * (uint32_t)sizeof(SolverBody);
}

ALWAYS_INLINE void fill_owned(Batch *batch, const Constraint *constraints, uint32_t first, uint32_t solver_body,
                              uint32_t *cursors, uint32_t worker)
{
    for (uint32_t id = first; id != NONE; id = constraints[id].next_owned) {
        const Constraint constraint = constraints[id];
        // What a moving body carries, or may come to, must not sleep, however slowly it goes.
        if (UNLIKELY(constraint_is_driven(batch->bodies, &constraint)))
            batch_tally(batch, solver_body, worker)->speed = HUGE_FLOAT;
        if (constraint.state & CONTACT_UNSOLVED)
            continue;
        const uint32_t at = cursors[constraint.color * CONSTRAINT_KERNELS + constraint.kernel]++;
        batch->ids[at] = id;
        batch->offsets_b[at] = solver_body * (uint32_t)sizeof(SolverBody);
        // A static body has no offset. Reading the owner's, to no end, saves a branch that is hard to predict.
        const uint32_t dynamic = 0U - (constraint.a_type == BODY_DYNAMIC);
        batch->offsets_a[at] = batch->offsets[dynamic ? constraint.a : constraint.b] & dynamic;
        if (UNLIKELY(constraint.a_type == BODY_KINEMATIC))
            batch->offsets_a[at] = add_kinematic_body(batch, &constraints[id], id, cursors[BUCKETS]++);
    }
}

void batch_fill_buckets(Batch *batch, uint32_t begin, uint32_t end, uint32_t worker)
{
    const Constraint *contacts = batch->graph->constraints[FAMILY_CONTACT].slots.items,
                     *joints = batch->graph->constraints[FAMILY_JOINT].slots.items;
    // A chunk's cursors end where the next one's begin, so a run of chunks needs only the first's.
    uint32_t cursors[BUCKETS + 1];
    memcpy(cursors, batch->cursors[begin], sizeof cursors);
    const uint32_t last = chunk_start(batch, end);
    for (uint32_t i = chunk_start(batch, begin); i < last; i++) {
        const BodyNode *node = &batch->bodies->nodes[batch->body_ids[i]];
        prefetch_owned_contacts(batch, i, last);
        fill_owned(batch, contacts, node->first_constraint[FAMILY_CONTACT], FIRST_SOLVER_BODY + i, cursors, worker);
        fill_owned(batch, joints, node->first_constraint[FAMILY_JOINT], FIRST_SOLVER_BODY + i, cursors, worker);
    }
}

static void cut_bucket(Batch *batch, Bucket *bucket, uint32_t lanes)
{
    bucket->bundle_count = divide_up(bucket->count, lanes);
    bucket->bundles = batch_carve(batch, bucket->bundle_count * bucket->kernel->bundle_bytes);
    for (uint32_t at = bucket->count; at < bucket->bundle_count * lanes; at++) {
        bucket->ids[at] = bucket->ids[at - 1];
        bucket->offsets_a[at] = bucket->offsets_a[at - 1];
        bucket->offsets_b[at] = bucket->offsets_b[at - 1];
    }
}

void batch_cut_bundles(Batch *batch)
{
    batch_gather_fans(batch);
    for (uint32_t colors = batch->colors; colors; colors &= colors - 1) {
        const uint32_t color = lowest_bit(colors);
        batch->color_bundles[color] = 0;
        for (uint32_t left = batch->color_kernels[color]; left; left &= left - 1) {
            Bucket *bucket = &batch->buckets[color][lowest_bit(left)];
            cut_bucket(batch, bucket, kernels_of_color(batch, color)->lanes);
            batch->color_bundles[color] += bucket->bundle_count;
        }
        if (!batch->color_bundles[color] && color != OVERFLOW_COLOR) // fans have taken it all
            batch->colors &= ~(1U << color);
    }
    for (uint32_t i = 0; i < batch->fan_count; i++)
        cut_bucket(batch, &batch->fans[i].bucket, batch->kernels->lanes);
}

void batch_run_pass(const Batch *batch, ConstraintPass pass, uint32_t color, uint32_t begin, uint32_t end,
                    uint32_t shares, uint32_t worker)
{
    for (uint32_t left = batch->color_kernels[color]; left; left &= left - 1) {
        const Bucket *bucket = &batch->buckets[color][lowest_bit(left)];
        const uint64_t count = bucket->bundle_count;
        const BundleRange range = {batch,
                                   bucket,
                                   begin ? (uint32_t)(count * begin / shares) : 0,
                                   (uint32_t)(end < shares ? count * end / shares : count),
                                   color,
                                   worker,
                                   pass};
        if (range.begin < range.end && bucket->kernel->passes[pass])
            bucket->kernel->passes[pass](&range);
    }
}

uint32_t batch_colors_for(const Batch *batch, ConstraintPass pass)
{
    if (pass != PASS_BOUNCE && pass != PASS_CORRECT && pass != PASS_CORRECT_BURIED)
        return batch->colors;
    uint32_t colors = 0;
    for (uint32_t worker = 0; worker < batch->note_count; worker++)
        colors |= batch->notes[worker].asked_colors[pass];
    return colors;
}

Tally batch_total(const Batch *batch, uint32_t index)
{
    Tally total = batch->tallies[index];
    for (uint32_t worker = 0; batch->shared && worker < batch->note_count; worker++) {
        const Tally *part = &batch->notes[worker].tally;
        total.strain.sag = max_float(total.strain.sag, part->strain.sag);
        total.strain.buckle = max_float(total.strain.buckle, part->strain.buckle);
        total.strain.stretch = max_float(total.strain.stretch, part->strain.stretch);
        total.deepest = max_float(total.deepest, part->deepest);
        total.speed = max_float(total.speed, part->speed);
        total.pace = max_float(total.pace, part->pace);
        total.spin = max_float(total.spin, part->spin);
        total.top = max_float(total.top, part->top);
        total.bottom = max_float(total.bottom, part->bottom);
        total.smallness = max_float(total.smallness, part->smallness);
        total.stale_contacts += part->stale_contacts;
        total.corner_contacts += part->corner_contacts;
        total.belt_contacts += part->belt_contacts;
    }
    return total;
}
