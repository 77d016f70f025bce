// Finding a batch's fans.
#include "physics/solver/fans.h"

#include "physics/base/sort.h"
#include "physics/tuning.h"

// So every fan has some contacts of the overflow colour, and only bodies with those need be looked at.
_Static_assert(SMALLEST_FAN > OVERFLOW_COLOR, "the colours alone cannot make a fan");

// A contact between a hub and another dynamic body. An impact is none: a copy would yield to it, and throw it back.
typedef struct Candidate {
    Bucket *bucket;
    uint32_t place;      // in that bucket
    uint32_t hub, other; // solver bodies
    uint32_t kernel;
    float mass, force; // kg of the other body, and N that the contact bore in the last step
} Candidate;

typedef struct Search {
    Batch *batch;
    Bucket room;           // the index arrays of the fans that are still to be made
    Candidate *candidates; // from the highest colour down, since the lower ones are the cheaper to leave in place
    uint64_t *keys;        // the upper half groups by hub and kernel, and the lower is the candidate
    uint64_t *members;     // of the fan in the making: some of the keys
    uint32_t *overflows;   // by solver body: how many contacts it has in that colour
    uint32_t *last_fan;    // by solver body: the latest of the `attempts` that met it as the other body
    uint32_t count, attempts;
} Search;

uint32_t fan_solver_bodies(uint32_t contacts)
{
    return contacts < SMALLEST_FAN ? 0 : min_u32(contacts / 2, MOST_STRANDS * STRAND_COPIES);
}

// The candidates and their keys are done with before the bundles are carved, and borrow that room.
size_t fan_scratch_bytes(BatchSize size)
{
    const size_t contacts = size.constraints[FAMILY_CONTACT];
    return contacts < SMALLEST_FAN ? 0
                                   : contacts / SMALLEST_FAN * sizeof(Fan) + 3 * contacts * sizeof(uint32_t) +
                                         2 * (FIRST_SOLVER_BODY + size.bodies) * sizeof(uint32_t) + 10 * HEAP_ALIGNMENT;
}

// Static and kinematic bodies have solver bodies outside the batch's own.
static bool is_dynamic(const Batch *batch, uint32_t solver_body)
{
    return solver_body - FIRST_SOLVER_BODY < batch->body_count;
}

static void count_overflows(Search *search, const Bucket *bucket)
{
    for (uint32_t place = 0; place < bucket->count; place++) {
        const uint32_t a = bucket->offsets_a[place] / sizeof(SolverBody);
        if (is_dynamic(search->batch, a)) {
            search->overflows[a]++;
            search->overflows[bucket->offsets_b[place] / sizeof(SolverBody)]++;
        }
    }
}

static void list_candidates(Search *search, Bucket *bucket, uint32_t kernel)
{
    const Batch *batch = search->batch;
    for (uint32_t place = 0; place < bucket->count; place++) {
        const uint32_t a = bucket->offsets_a[place] / sizeof(SolverBody),
                       b = bucket->offsets_b[place] / sizeof(SolverBody);
        if (!is_dynamic(batch, a) || !(search->overflows[a] | search->overflows[b]))
            continue;
        const ContactBurden burden = bucket->kernel->burden(batch, bucket->ids[place]);
        if (burden.approach > IMPACT_SPEED)
            continue;
        const uint32_t hub = search->overflows[a] >= search->overflows[b] ? a : b, other = a ^ b ^ hub;
        search->last_fan[other] = NONE;
        search->keys[search->count] = (uint64_t)(hub * CONSTRAINT_KERNELS + kernel) << 32 | search->count;
        search->candidates[search->count++] =
            (Candidate){bucket, place, hub, other, kernel, 1 / batch->masses[other].inverse_mass, burden.force};
    }
}

static const Candidate *candidate_of(const Search *search, uint64_t key)
{
    return &search->candidates[(uint32_t)key];
}

// What some contacts put on their hub.
typedef struct Load {
    float hub_mass, mass, most_mass, force;
} Load;

static Load load_of(const Search *search, const uint64_t *keys, uint32_t count)
{
    Load load = {.hub_mass = 1 / search->batch->masses[candidate_of(search, keys[0])->hub].inverse_mass};
    for (uint32_t i = 0; i < count; i++) {
        const Candidate *candidate = candidate_of(search, keys[i]);
        load.mass += candidate->mass;
        load.most_mass = max_float(load.most_mass, candidate->mass);
        load.force += candidate->force;
    }
    return load;
}

// A contact that holds the hub up, or bears its one heavy load, needs the stiffness of the whole hub.
static uint32_t leave_out_mainstays(const Search *search, uint64_t *keys, uint32_t count)
{
    const float most = MAINSTAY_FORCE * load_of(search, keys, count).force / (float)count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        keys[kept] = keys[i];
        kept += candidate_of(search, keys[i])->force <= most;
    }
    return kept;
}

// A copy that meets many bodies in turn which together outweigh it passes their errors on, growing, and they shiver.
// So a light hub is split finely. A heavy one is split only as far as that softens nothing, for more workers.
static uint32_t count_strands(const Search *search, uint32_t members)
{
    const Load load = load_of(search, search->members, members);
    const uint32_t most = min_u32(members / (TURNS_PER_COPY * STRAND_COPIES), MOST_STRANDS);
    if (load.mass > OVERLOADED_HUB * load.hub_mass)
        return max_u32(most, 1);
    uint32_t strands = 1;
    while (2 * strands <= most && load.most_mass * (float)(2 * strands * STRAND_COPIES) * AMPLE_COPY <= load.hub_mass)
        strands *= 2;
    return strands;
}

static void move_contact(const Batch *batch, const Candidate *candidate, const Fan *fan, uint32_t place)
{
    Bucket *from = candidate->bucket;
    const uint32_t copy = batch->first_copy + place % (fan->strands * STRAND_COPIES);
    const bool hub_is_a = from->offsets_a[candidate->place] == candidate->hub * sizeof(SolverBody);
    fan->bucket.ids[place] = from->ids[candidate->place];
    fan->bucket.offsets_a[place] = (hub_is_a ? copy : candidate->other) * (uint32_t)sizeof(SolverBody);
    fan->bucket.offsets_b[place] = (hub_is_a ? candidate->other : copy) * (uint32_t)sizeof(SolverBody);
    from->ids[candidate->place] = NONE;
}

// Each strand gets members that follow each other, so that a worker meets the bodies that it has in the other colours.
static void add_fan(Search *search, uint32_t members)
{
    Batch *batch = search->batch;
    const Candidate *first = candidate_of(search, search->members[0]);
    Fan *fan = &batch->fans[batch->fan_count++];
    *fan = (Fan){search->room, first->hub, count_strands(search, members)};
    fan->bucket.kernel = constraint_kernel(batch->kernels, first->kernel);
    fan->bucket.count = members;
    search->room.ids += members;
    search->room.offsets_a += members;
    search->room.offsets_b += members;

    const uint64_t *member = search->members;
    for (uint32_t strand = 0; strand < fan->strands; strand++)
        for (uint32_t at = strand * STRAND_COPIES; at < members; at += fan->strands * STRAND_COPIES)
            for (uint32_t place = at; place < at + STRAND_COPIES; place++)
                move_contact(batch, candidate_of(search, *member++), fan, place);
}

// A body that touches the hub in several places has its first contact in one fan, its second in the next, and so on.
// What does not fill a strand stays in its colour.
static void make_fans_of_group(Search *search, uint64_t *keys, uint32_t count)
{
    for (;;) {
        uint32_t members = 0, left = 0;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t *last_fan = &search->last_fan[candidate_of(search, keys[i])->other];
            if (*last_fan == search->attempts)
                keys[left++] = keys[i];
            else
                search->members[members++] = keys[i];
            *last_fan = search->attempts;
        }
        search->attempts++;
        if (members < SMALLEST_FAN)
            return;
        add_fan(search, members / STRAND_COPIES * STRAND_COPIES);
        count = left;
    }
}

static void make_fans(Search *search)
{
    uint64_t *keys = search->keys;
    sort_keys_by_high_half(keys, search->members, search->count);
    for (uint32_t first = 0, end = 0; first < search->count; first = end) {
        while (end < search->count && keys[end] >> 32 == keys[first] >> 32)
            end++;
        if (end - first >= SMALLEST_FAN)
            make_fans_of_group(search, keys + first, leave_out_mainstays(search, keys + first, end - first));
    }
}

static void close_gaps(Bucket *bucket)
{
    uint32_t kept = 0;
    for (uint32_t place = 0; place < bucket->count; place++) {
        bucket->ids[kept] = bucket->ids[place];
        bucket->offsets_a[kept] = bucket->offsets_a[place];
        bucket->offsets_b[kept] = bucket->offsets_b[place];
        kept += bucket->ids[kept] != NONE;
    }
    bucket->count = kept;
}

// The buckets of contacts, from the highest colour down. Returns how many.
static uint32_t list_buckets(Batch *batch, Bucket **buckets, uint32_t *kernels)
{
    uint32_t count = 0;
    for (uint32_t color = COLORS; color--;)
        for (uint32_t kernel = 0; kernel < FIRST_JOINT_KERNEL && batch->colors >> color & 1; kernel++)
            if (batch->color_kernels[color] >> kernel & 1) {
                kernels[count] = kernel;
                buckets[count++] = &batch->buckets[color][kernel];
            }
    return count;
}

static Search open_search(Batch *batch, size_t contacts)
{
    Search search = {.batch = batch};
    batch->fans = batch_carve(batch, contacts / SMALLEST_FAN * sizeof(Fan));
    search.room.ids = batch_carve(batch, contacts * sizeof(uint32_t));
    search.room.offsets_a = batch_carve(batch, contacts * sizeof(uint32_t));
    search.room.offsets_b = batch_carve(batch, contacts * sizeof(uint32_t));

    char *borrowed = batch->free_scratch;
    const size_t body_bytes = (FIRST_SOLVER_BODY + batch->body_count) * sizeof(uint32_t);
    search.overflows = memset(batch_carve(batch, body_bytes), 0, body_bytes);
    search.last_fan = batch_carve(batch, body_bytes);
    search.candidates = batch_carve(batch, contacts * sizeof(Candidate));
    search.keys = batch_carve(batch, 2 * contacts * sizeof(uint64_t));
    search.members = search.keys + contacts;
    batch->free_scratch = borrowed;
    return search;
}

void batch_gather_fans(Batch *batch)
{
    batch->fan_count = 0;
    if (!(batch->colors >> OVERFLOW_COLOR))
        return;
    Bucket *buckets[COLORS * FIRST_JOINT_KERNEL];
    uint32_t kernels[COLORS * FIRST_JOINT_KERNEL], contacts = 0;
    const uint32_t count = list_buckets(batch, buckets, kernels);
    for (uint32_t i = 0; i < count; i++)
        contacts += buckets[i]->count;
    if (contacts < SMALLEST_FAN)
        return;

    Search search = open_search(batch, contacts);
    for (uint32_t i = 0; i < count && buckets[i] >= batch->buckets[OVERFLOW_COLOR]; i++)
        count_overflows(&search, buckets[i]);
    for (uint32_t i = 0; i < count; i++)
        list_candidates(&search, buckets[i], kernels[i]);
    make_fans(&search);
    for (uint32_t i = 0; i < count && batch->fan_count; i++)
        close_gaps(buckets[i]);
}
