#include "physics/solver/batch.h"

#include "physics/constraints/contact/seams.h"
#include "physics/graph/constraints.h"

static size_t aligned(size_t bytes)
{
    return (bytes + HEAP_ALIGNMENT - 1) / HEAP_ALIGNMENT * HEAP_ALIGNMENT;
}

static void *carve(Batch *batch, size_t bytes)
{
    char *block = batch->free_scratch;
    batch->free_scratch += aligned(bytes);
    return block;
}

static uint32_t most_rows(BatchSize size, const Space *space)
{
    return FIRST_BODY_ROW + size.bodies +
           (space->kinematic_bodies ? size.links[LINK_CONTACT] + size.links[LINK_JOINT] : 0);
}

static size_t bucket_bytes(const Kernels *kernels, uint32_t links, uint32_t first_kind, uint32_t end_kind)
{
    size_t widest = 0;
    for (uint32_t kind = first_kind; kind < end_kind; kind++) {
        const size_t lane_bytes = kernels->solver->links[kind]->bundle_bytes / kernels->lanes + 3 * sizeof(uint32_t);
        widest = lane_bytes > widest ? lane_bytes : widest;
    }
    const size_t buckets = min_u32(links, COLORS * (end_kind - first_kind));
    return (links + buckets * (kernels->lanes - 1)) * widest + buckets * 4 * HEAP_ALIGNMENT;
}

// The kinds differ much in size, so each counts only as often as the world has it. Joints to come may be of any kind.
static size_t joint_bytes(const Space *space, const Kernels *kernels, uint32_t links)
{
    const size_t any = bucket_bytes(kernels, links, CONTACT_KINDS, LINK_KINDS);
    size_t by_kind = 0;
    for (uint32_t kind = CONTACT_KINDS; kind < LINK_KINDS; kind++)
        by_kind += bucket_bytes(kernels, min_u32(links, space->joints_of_kind[kind - CONTACT_KINDS]), kind, kind + 1);
    return links <= space->links[LINK_JOINT].live && by_kind < any ? by_kind : any;
}

size_t batch_scratch_bytes(const Space *space, const Kernels *kernels, BatchSize size, uint32_t chunks,
                           uint32_t workers)
{
    const size_t row_bytes = sizeof(Row) + sizeof(RowMass) + sizeof(Quad) + sizeof(uint32_t);
    return aligned(most_rows(size, space) * row_bytes + size.islands * sizeof(Tally) + workers * sizeof(WorkerNotes) +
                   chunks * sizeof(uint32_t[BUCKETS + 1]) + 8 * HEAP_ALIGNMENT +
                   bucket_bytes(kernels, size.links[LINK_CONTACT], 0, CONTACT_KINDS) +
                   joint_bytes(space, kernels, size.links[LINK_JOINT]));
}

// The list still holds the last step's order, which is nearly this one's, and so tells which bodies are coming up.
static void list_bodies(Batch *batch, uint32_t total)
{
    const Bodies *bodies = &batch->space->bodies;
    uint32_t count = 0;
    for (uint32_t i = 0; i < batch->island_count; i++) {
        batch->tallies[i] = TALLY_EMPTY;
        for (uint32_t body = batch->space->islands.items[batch->islands[i]].first_body; body != NONE;
             body = bodies->nodes[body].next) {
            __builtin_prefetch(&bodies->nodes[batch->bodies[min_u32(count + 24, total - 1)]]);
            batch->row_islands[FIRST_BODY_ROW + count] = i;
            batch->bodies[count++] = body;
        }
    }
    batch->body_count = count;
}

void batch_open(Batch *batch, BatchSize size, char *scratch, uint32_t workers)
{
    const size_t rows = most_rows(size, batch->space);
    batch->free_scratch = scratch;
    batch->rows = carve(batch, rows * sizeof(Row));
    batch->masses = carve(batch, rows * sizeof(RowMass));
    batch->earlier_mixed = carve(batch, rows * sizeof(Quad));
    batch->row_islands = carve(batch, rows * sizeof(uint32_t));
    batch->tallies = carve(batch, size.islands * sizeof(Tally));
    batch->notes = carve(batch, workers * sizeof(WorkerNotes));
    batch->cursors = carve(batch, batch->chunks * sizeof *batch->cursors);
    batch->note_count = workers;
    for (uint32_t i = 0; i < workers; i++)
        batch->notes[i] = (WorkerNotes){.tally = TALLY_EMPTY};
    batch->rows[0] = (Row){0};
    batch->masses[0] = (RowMass){0};
    batch->earlier_mixed[0] = (Quad){0};
    list_bodies(batch, size.bodies);
}

static uint32_t chunk_start(const Batch *batch, uint32_t chunk)
{
    return (uint32_t)((uint64_t)batch->body_count * chunk / batch->chunks);
}

// Returns how many of the links are to static or kinematic bodies.
ALWAYS_INLINE uint32_t count_owned(const Link *links, uint32_t first, uint32_t *counts, uint32_t step)
{
    uint32_t grounded = 0;
    for (uint32_t id = first; id != NONE; id = links[id].next_owned) {
        const Link *link = &links[id];
        const uint32_t amount = link->state & LINK_MUTED ? 0 : step;
        counts[link->color * LINK_KINDS + link->kind] += amount;
        grounded += link->a_type != BODY_DYNAMIC;
        if (link->a_type == BODY_KINEMATIC)
            counts[BUCKETS] += amount;
    }
    return grounded;
}

static void count_chunk(Batch *batch, uint32_t chunk)
{
    const Space *space = batch->space;
    const Link *contacts = space->links[LINK_CONTACT].slots.items, *joints = space->links[LINK_JOINT].slots.items;
    const uint32_t begin = chunk_start(batch, chunk), end = chunk_start(batch, chunk + 1);
    uint32_t counts[BUCKETS + 1] = {0};
    for (uint32_t i = begin; i < end; i++) {
        const uint32_t body = batch->bodies[i];
        const BodyNode *node = &space->bodies.nodes[body];
        const uint32_t ahead = space->bodies.nodes[batch->bodies[min_u32(i + 6, end - 1)]].first_link[LINK_CONTACT];
        if (ahead != NONE)
            __builtin_prefetch(&contacts[ahead]);
        space->bodies.rows[body] = (FIRST_BODY_ROW + i) * (uint32_t)sizeof(Row);
        count_owned(joints, node->first_link[LINK_JOINT], counts, 1);
        if (count_owned(contacts, node->first_link[LINK_CONTACT], counts, 1) < 2)
            continue;
        count_owned(contacts, node->first_link[LINK_CONTACT], counts, UINT32_MAX);
        body_mute_seams(space, body);
        count_owned(contacts, node->first_link[LINK_CONTACT], counts, 1);
    }
    memcpy(batch->cursors[chunk], counts, sizeof counts);
    batch->kernels->solver->begin_bodies(batch, begin, end, 0);
}

void batch_count_links(Batch *batch, uint32_t begin, uint32_t end)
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

static void place_bucket(Batch *batch, uint32_t color, uint32_t kind)
{
    const Kernels *kernels = color == OVERFLOW_COLOR ? kernels_for(ISA_SCALAR) : batch->kernels;
    Bucket *bucket = &batch->buckets[color][kind];
    bucket->kernel = kernels->solver->links[kind];
    bucket->count = accumulate(batch, color * LINK_KINDS + kind, 0);
    bucket->bundle_count = divide_up(bucket->count, kernels->lanes);
    const size_t index_bytes = (size_t)bucket->bundle_count * kernels->lanes * sizeof(uint32_t);
    bucket->links = carve(batch, index_bytes);
    bucket->rows_a = carve(batch, index_bytes);
    bucket->rows_b = carve(batch, index_bytes);
    bucket->bundles = carve(batch, bucket->bundle_count * bucket->kernel->bundle_bytes);

    if (!(batch->colors >> color & 1))
        batch->color_bundles[color] = batch->color_kinds[color] = 0;
    batch->colors |= 1U << color;
    batch->color_kinds[color] |= (uint8_t)(1U << kind);
    batch->color_bundles[color] += bucket->bundle_count;
}

void batch_place_buckets(Batch *batch)
{
    uint32_t used[BUCKETS] = {0};
    for (uint32_t chunk = 0; chunk < batch->chunks; chunk++)
        for (uint32_t index = 0; index < BUCKETS; index++)
            used[index] |= batch->cursors[chunk][index];
    batch->colors = 0;
    for (uint32_t index = 0; index < BUCKETS; index++)
        if (used[index])
            place_bucket(batch, index / LINK_KINDS, index % LINK_KINDS);
    batch->row_count = accumulate(batch, BUCKETS, FIRST_BODY_ROW + batch->body_count);
}

// A frozen lever arm would carry a turntable's load along the tangent, and so ever outward. So the row is given the
// velocity that the surface has under the load now, and in `change` what a substep of the load's travel adds to that.
static Vec3 velocity_under_load(const Batch *batch, const Link *link, const Manifold *manifold, Vec3 *change)
{
    const Bodies *bodies = &batch->space->bodies;
    const BodyMotion *a = &bodies->motions[link->a], *b = &bodies->motions[link->b];
    const Vec3 between = position_sub(bodies->poses[link->b].center, bodies->poses[link->a].center);
    const Vec3 lag = vec_sub(vec_add(between, manifold->arm_b), manifold->arm_a);
    const Vec3 twist = vec_scale(manifold->normal, vec_dot(a->spin, manifold->normal));
    // The load's path bends with the table as far as it turns with it.
    const float bend = 0.5f * (batch->space->dt + batch->substep.h) * vec_dot(b->spin, manifold->normal);
    const Vec3 heading = vec_sub(b->velocity, a->velocity);
    const Vec3 midway = vec_add_scaled(heading, vec_cross(manifold->normal, heading), clamp_float(bend, -0.2f, 0.2f));
    *change = vec_scale(vec_cross(twist, midway), batch->substep.h);
    return vec_add_scaled(vec_add(a->velocity, vec_cross(twist, lag)), *change, -0.5f);
}

static uint32_t add_kinematic_row(Batch *batch, LinkFamily family, uint32_t id, uint32_t row)
{
    const Space *space = batch->space;
    const Link *link = &space->links[family].slots.items[id];
    const Vec3 w = space->bodies.motions[link->a].spin;
    Vec3 v = space->bodies.motions[link->a].velocity, change = vec_splat(0);
    if (family == LINK_CONTACT && !vec_is_zero(w))
        v = velocity_under_load(batch, link, &space->manifolds.items[id], &change);
    const Quad earlier = {v.x, v.y, v.z, w.x}, kick = {change.x, change.y, change.z, 0};
    batch->rows[row] = (Row){.velocity = earlier + kick, .mixed = {w.y, w.z}, .earlier = earlier};
    batch->earlier_mixed[row] = batch->rows[row].mixed;
    batch->masses[row] = (RowMass){.kick = kick};
    return row * (uint32_t)sizeof(Row);
}

ALWAYS_INLINE void fill_owned(Batch *batch, LinkFamily family, uint32_t index, uint32_t *cursors, uint32_t worker)
{
    const Space *space = batch->space;
    const Link *links = space->links[family].slots.items;
    const uint32_t row = FIRST_BODY_ROW + index;
    for (uint32_t id = space->bodies.nodes[batch->bodies[index]].first_link[family]; id != NONE;
         id = links[id].next_owned) {
        const Link *link = &links[id];
        // What a moving body carries, or may come to, must not sleep, however slowly it goes.
        if (link_is_driven(space, link))
            batch_tally(batch, row, worker)->speed = HUGE_FLOAT;
        if (link->state & LINK_MUTED)
            continue;
        const Bucket *bucket = &batch->buckets[link->color][link->kind];
        const uint32_t at = cursors[link->color * LINK_KINDS + link->kind]++;
        bucket->links[at] = id;
        bucket->rows_b[at] = row * (uint32_t)sizeof(Row);
        if (link->a_type == BODY_KINEMATIC)
            bucket->rows_a[at] = add_kinematic_row(batch, family, id, cursors[BUCKETS]++);
        else
            bucket->rows_a[at] = link->a_type == BODY_STATIC ? 0 : space->bodies.rows[link->a];
    }
}

void batch_fill_buckets(Batch *batch, uint32_t begin, uint32_t end, uint32_t worker)
{
    // A chunk's cursors end where the next one's begin, so a run of chunks needs only the first's.
    uint32_t cursors[BUCKETS + 1];
    memcpy(cursors, batch->cursors[begin], sizeof cursors);
    const uint32_t last = chunk_start(batch, end);
    for (uint32_t i = chunk_start(batch, begin); i < last; i++) {
        fill_owned(batch, LINK_CONTACT, i, cursors, worker);
        fill_owned(batch, LINK_JOINT, i, cursors, worker);
    }
}

void batch_pad_buckets(Batch *batch)
{
    for (uint32_t colors = batch->colors & ~(1U << OVERFLOW_COLOR); colors; colors &= colors - 1) {
        const int color = __builtin_ctz(colors);
        for (uint32_t kinds = batch->color_kinds[color]; kinds; kinds &= kinds - 1) {
            const Bucket *bucket = &batch->buckets[color][__builtin_ctz(kinds)];
            for (uint32_t at = bucket->count; at < bucket->bundle_count * batch->kernels->lanes; at++) {
                bucket->links[at] = bucket->links[at - 1];
                bucket->rows_a[at] = bucket->rows_a[at - 1];
                bucket->rows_b[at] = bucket->rows_b[at - 1];
            }
        }
    }
}

void batch_run_pass(const Batch *batch, LinkPass pass, uint32_t color, uint32_t begin, uint32_t end, uint32_t shares,
                    uint32_t worker)
{
    for (uint32_t kinds = batch->color_kinds[color]; kinds; kinds &= kinds - 1) {
        const Bucket *bucket = &batch->buckets[color][__builtin_ctz(kinds)];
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
        total.top = max_float(total.top, part->top);
        total.bottom = max_float(total.bottom, part->bottom);
        total.smallness = max_float(total.smallness, part->smallness);
        total.stale_links += part->stale_links;
    }
    return total;
}
