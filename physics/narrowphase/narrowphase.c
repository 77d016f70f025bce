#include "physics/narrowphase/narrowphase.h"

#include "physics/bodies/margins.h"
#include "physics/collision/impact.h"
#include "physics/collision/part_lists.h"
#include "physics/narrowphase/drift.h"
#include "physics/narrowphase/pair_kernels.h"
#include "physics/narrowphase/patches.h"
#include "physics/narrowphase/sensing.h"

#define QUEUE_SIZE 32
#define CHANGE_BUFFER 32
#define MANIFOLDS_AHEAD 5

// One job's work in progress: pairs wait by class until there are enough to fill the lanes.
typedef struct Worklist {
    const Narrowphase *narrowphase;
    PairLog *log;
    uint32_t queues[PAIR_WIDE_CLASSES + 1][QUEUE_SIZE];
    uint32_t queued[PAIR_WIDE_CLASSES + 1];
    uint32_t balls[2 * TRIAGE_SIZE], ball_count;
    PairChange changes[CHANGE_BUFFER];
    Patch patches[MAX_PATCHES];
    PairListing parted[2 * TRIAGE_SIZE];
    ListedPair waiting[2 * TRIAGE_SIZE];
    uint32_t change_count, patch_count, parted_count, waiting_count;
} Worklist;

static void flush_changes(Worklist *work)
{
    const Narrowphase *narrowphase = work->narrowphase;
    const uint32_t first = SINK_ADD(narrowphase->claim, narrowphase->out->patches, work->patches, work->patch_count);
    for (uint32_t i = 0; i < work->change_count; i++)
        work->changes[i].first_patch += first;
    SINK_ADD(narrowphase->claim, narrowphase->out->changes, work->changes, work->change_count);
    work->change_count = work->patch_count = 0;
}

static void write_down(Worklist *work, PairChange change, const Patch *patches)
{
    if (work->change_count == CHANGE_BUFFER || work->patch_count + change.patch_count > MAX_PATCHES)
        flush_changes(work);
    change.first_patch = work->patch_count;
    for (uint32_t i = 0; i < change.patch_count; i++)
        work->patches[work->patch_count++] = patches[i];
    work->changes[work->change_count++] = change;
}

// The least separation that any point of the patch will have after a step at the present velocities.
static float predicted_separation(const Narrowphase *narrowphase, const Pair *pair, const Patch *patch)
{
    const Bodies *bodies = narrowphase->bodies;
    const BodyMotion *a = &bodies->motions[pair->a], *b = &bodies->motions[pair->b];
    const Vec3 from_a = position_sub(bodies->poses[pair->b].center, bodies->poses[pair->a].center);
    const Vec3 at_center = vec_sub(b->velocity, vec_add(a->velocity, vec_cross(a->spin, from_a)));
    const float opening = vec_dot(at_center, patch->normal);
    const Vec3 gradient = vec_cross(patch->normal, vec_sub(b->spin, a->spin));
    float least = HUGE_FLOAT;
    for (uint32_t i = 0; i < patch->count; i++)
        least = min_float(least, patch->separations[i] +
                                     (opening + vec_dot(gradient, patch->points[i])) * narrowphase->rules->dt);
    return least;
}

// A pair's last sweep for a near miss, which serves all of its patches that ask for the same depth.
typedef struct Passing {
    float depth; // m; 0 before the first
    bool misses;
} Passing;

// A contact made ahead of time is a plane without end. A body that mostly moves along it may be about to pass the
// obstacle by, and only a sweep can tell.
static bool is_near_miss(const Narrowphase *narrowphase, const Pair *pair, const PairTest *test, const Patch *patch,
                         float size, Passing *last)
{
    const BodyMotion *motions = narrowphase->bodies->motions;
    const Vec3 move = vec_scale(vec_sub(motions[pair->b].velocity, motions[pair->a].velocity), narrowphase->rules->dt);
    const float closing = -vec_dot(move, patch->normal), separation = patch_separation(patch);
    if (separation < CORRECTION_THRESHOLD * size || closing <= separation ||
        vec_length_squared(move) - square(closing) < square(NEAR_MISS_SLIDE * size))
        return false;
    const Sweep still = {.start = test->a}, moving = {.start = test->b, .move = move};
    const float depth = min_float(0.01f * size, 0.5f * (closing - separation));
    if (depth != last->depth)
        *last = (Passing){depth, !has_impact(&still, &moving, depth)};
    return last->misses;
}

// Keeps the patches that touch or are about to, and notes how far off the others are.
static uint32_t keep_near_patches(const Narrowphase *narrowphase, Pair *pair, const PairTest *test, Patch *patches,
                                  uint32_t count)
{
    const float size = pair_size(narrowphase->bodies, pair),
                margin = contact_margin(pair_contact_size(narrowphase->bodies, pair));
    const float limit = pair->contact_count ? 2 * margin : margin;
    Clearance clearance = count ? (Clearance){vec_splat(0), test->margin} : test->clearance;
    Passing passing = {0};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const float separation = patch_separation(&patches[i]);
        const bool near = separation < limit || predicted_separation(narrowphase, pair, &patches[i]) < margin;
        if (near && !is_near_miss(narrowphase, pair, test, &patches[i], size, &passing)) {
            if (kept != i)
                patches[kept] = patches[i];
            kept++;
        }
        clearance.gap = min_float(clearance.gap, separation);
    }
    if (count && geometry_is_one_piece(test->a.geometry) && geometry_is_one_piece(test->b.geometry))
        clearance.axis = patches[0].normal;
    if ((test->a.geometry->traits | test->b.geometry->traits) & SHAPE_EDITED)
        clearance = (Clearance){vec_splat(0), min_float(clearance.gap, EDIT_REACH)};
    // A patch that was left out would not be seen again while the others are recycled.
    pair->clearance = (Clearance){clearance.axis, kept ? (kept < count ? -1.0f : 0) : clearance.gap - margin};
    return kept;
}

// What a new contact is about to bear, which the island's measured strain would show too late.
static void foresee_impact(const Narrowphase *narrowphase, const Pair *pair, const Patch *patch, PairChange *change)
{
    const Bodies *bodies = narrowphase->bodies;
    const float approach =
        vec_dot(vec_sub(bodies->motions[pair->a].velocity, bodies->motions[pair->b].velocity), patch->normal);
    change->what |= approach > IMPACT_SPEED ? CHANGE_IMPACT : 0;
    const float a = bodies->dynamics[pair->a].inverse_mass, b = bodies->dynamics[pair->b].inverse_mass;
    if (a == 0 || b == 0)
        return;
    const float ratio = max_float(a, b) / min_float(a, b);
    const bool caught = (body_flags(bodies, pair->a) & BODY_JOINED && b * LIGHTEST_BLOW < a) ||
                        (body_flags(bodies, pair->b) & BODY_JOINED && a * LIGHTEST_BLOW < b);
    const float jolt = caught ? max_float(ratio - 2, 1) * max_float(approach, 0) / STOPPING_TIME : 0;
    // A heavy body that lies beneath a light one puts none of its weight on it.
    const float gravity = vec_length(narrowphase->rules->gravity);
    const float downward = vec_dot(patch->normal, narrowphase->rules->gravity) * (a > b ? 1.0f : -1.0f);
    const float strain = (1 + (downward > SEED_LEVEL * gravity ? 1 : ratio)) * gravity + jolt;
    change->strain = max_float(change->strain, strain / judged_width(pair_size(bodies, pair)));
}

static bool should_wake(const Narrowphase *narrowphase, const Pair *pair, const Patch *patch)
{
    const BodyMotion *a = &narrowphase->bodies->motions[pair->a];
    return !(narrowphase->bodies->marks[pair->b] & MARK_AWAKE) &&
           (!vec_is_zero(a->velocity) || !vec_is_zero(a->spin) ||
            patch_separation(patch) < -CONTACT_MARGIN * pair_size(narrowphase->bodies, pair));
}

static void take_result(Worklist *work, PairChange change, const PairTest *test, Patch *patches, uint32_t count)
{
    const Narrowphase *narrowphase = work->narrowphase;
    Pair *pair = pair_in_play(&narrowphase->graph->pairs, change.pair);
    count = keep_near_patches(narrowphase, pair, test, patches, count);
    if (!((narrowphase->bodies->marks[pair->a] | narrowphase->bodies->marks[pair->b]) & MARK_AWAKE))
        change.what |= CHANGE_DEACTIVATE;
    // A pair that is written down may be tested again, so its manifolds must stay as they are until then.
    if (count != pair->contact_count || (count && change.what)) {
        change.what |= CHANGE_CONTACTS;
        change.patch_count = count;
        change.keep = pair->contact_count && count ? pair_match_contacts(narrowphase, pair, patches, count) : 0;
        for (uint32_t i = 0; i < count; i++) {
            change.what |= should_wake(narrowphase, pair, &patches[i]) ? CHANGE_WAKE : 0;
            if (!pair->contact_count)
                foresee_impact(narrowphase, pair, &patches[i], &change);
        }
    } else if (count) {
        pair_set_patches(work->narrowphase, pair, patches);
    }
    if (change.what)
        write_down(work, change, patches);
    else
        pair->flags &= (uint16_t)~PAIR_STALE;
}

static void note_cost(const Worklist *work, uint32_t id, const PairTest *test, uint64_t start)
{
    const Pair *pair = &work->narrowphase->graph->pairs.slots.items[id];
    const uint32_t triangles = test->triangles_tested, parts = test->pieces_tested - triangles;
    work->narrowphase->costs[id] = pair_cost(triangles, parts);
    if (work->log)
        pair_log_add(work->log, (PairSample){pair->a, pair->b, pair_log_share(work->log, start, 1), triangles, parts});
}

static void set_up_one_test(const Narrowphase *narrowphase, uint32_t id, PairTest *test)
{
    *test = (PairTest){.kernels = narrowphase->kernels};
    pair_kernels_scalar.set_up(narrowphase, &id, 1, test);
}

void collide_heavy_slice(const Narrowphase *narrowphase, uint32_t index, const PairLog *log)
{
    HeavyPairs *heavy = narrowphase->heavy;
    const uint64_t start = pair_log_now(log);
    PairTest test;
    set_up_one_test(narrowphase, heavy->pairs[index], &test);
    collide_slice(&test, &heavy->slices[index]);
    heavy->ns[index] = log ? pair_log_share(log, start, 1) : 0;
}

// The time of a heavy pair's slices counts as its own, so `start` is put back by that much.
static uint32_t collide_pair(const HeavyPairs *heavy, uint32_t id, PairTest *test, const PartList *list, Patch *patches,
                             uint64_t *start)
{
    const uint32_t first = first_slice_of(heavy, id);
    if (first == NONE)
        return collide_listed(test, list, patches);
    for (uint32_t i = 0; i < heavy->slices[first].of; i++)
        *start -= heavy->ns[first + i];
    return collide_from_slices(test, &heavy->slices[first], patches);
}

// A change may have to be found twice, and must come out the same both times.
static void keep_cache(const Narrowphase *narrowphase, uint32_t id, uint32_t cache)
{
    Pairs *pairs = &narrowphase->graph->pairs;
    if (!(pairs->slots.items[id].flags & PAIR_STALE) && cache != pairs->nodes.items[id].cache)
        write_pair_node(pairs, id)->cache = cache;
}

// `listing_ns` is its share of the time that its list took.
static void test_general(Worklist *work, uint32_t id, PairTest *test, const PartList *list, uint32_t listing_ns)
{
    const Narrowphase *narrowphase = work->narrowphase;
    const Pair *pair = &narrowphase->graph->pairs.slots.items[id];
    uint64_t start = pair_log_now(work->log) - listing_ns;
    PairChange change = {.pair = id};
    Patch patches[MAX_PATCHES];
    test->kernels = narrowphase->kernels;
    test->cache = narrowphase->graph->pairs.nodes.items[id].cache;
    test->clearance = (Clearance){vec_splat(0), 0};
    test->pieces_tested = test->triangles_tested = 0;
    if (pair->flags & PAIR_SENSOR)
        test_sensors(&narrowphase->graph->events, narrowphase->bodies, pair, &change);
    const uint32_t count =
        pair->flags & PAIR_SOLID ? collide_pair(narrowphase->heavy, id, test, list, patches, &start) : 0;
    take_result(work, change, test, patches, count);
    note_cost(work, id, test, start);
    keep_cache(narrowphase, id, test->cache);
}

ALWAYS_INLINE void prefetch_for_test(const Narrowphase *narrowphase, uint32_t id)
{
    const Pair *pair = &narrowphase->graph->pairs.slots.items[id];
    prefetch(&narrowphase->bodies->nodes[pair->b].island);
    prefetch(&narrowphase->bodies->poses[pair->a]);
    prefetch(&narrowphase->bodies->poses[pair->b]);
    prefetch(&narrowphase->graph->pairs.nodes.items[id].cache);
}

ALWAYS_INLINE void prefetch_material(const Narrowphase *narrowphase, uint32_t id)
{
    prefetch(&narrowphase->bodies->infos[narrowphase->graph->pairs.slots.items[id].b].material);
}

// A pair with no contact fetches the first manifold, which is cheaper than a branch.
ALWAYS_INLINE void prefetch_manifold(const Narrowphase *narrowphase, uint32_t id)
{
    const Pair *pair = &narrowphase->graph->pairs.slots.items[id];
    const uintptr_t manifold =
        (uintptr_t)narrowphase->manifolds->items + (pair->contact_count ? pair->first_contact : 0) * sizeof(Manifold);
    UNROLLED
    for (int line = 0; line < 4; line++)
        if (line < 2 || pair->test_class != PAIR_SPHERES)
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the array may be null
            prefetch_to_write((const void *)(manifold + 64 * line));
}

// Prefetches that come in a burst are dropped, so they are spread over the loops.
static void test_wide(Worklist *work, PairClass test_class)
{
    const Narrowphase *narrowphase = work->narrowphase;
    const uint32_t *queue = work->queues[test_class], count = work->queued[test_class];
    PairTest tests[QUEUE_SIZE];
    Patch patches[QUEUE_SIZE];
    const bool has_cache = class_has_cache(test_class);
    narrowphase->pair_kernels->set_up(narrowphase, queue, count, tests);
    for (uint32_t i = 0; i < count && has_cache; i++)
        tests[i].cache = narrowphase->graph->pairs.nodes.items[queue[i]].cache;
    for (uint32_t i = 0; i < min_u32(count, MANIFOLDS_AHEAD); i++)
        prefetch_manifold(narrowphase, queue[i]);
    narrowphase->kernels->collide[test_class](tests, patches, count);
    for (uint32_t i = 0; i < count; i++) {
        prefetch_manifold(narrowphase, queue[min_u32(i + MANIFOLDS_AHEAD, count - 1)]);
        take_result(work, (PairChange){.pair = queue[i]}, &tests[i], &patches[i], patches[i].count > 0);
        if (has_cache)
            keep_cache(narrowphase, queue[i], tests[i].cache);
    }
}

static void test_one_by_one(Worklist *work)
{
    const Narrowphase *narrowphase = work->narrowphase;
    const uint32_t *queue = work->queues[PAIR_GENERAL], count = work->queued[PAIR_GENERAL];
    PairTest tests[QUEUE_SIZE];
    narrowphase->pair_kernels->set_up(narrowphase, queue, count, tests);
    for (uint32_t first = 0, listed; first < count; first += listed) {
        PartLists lists;
        const uint64_t start = pair_log_now(work->log);
        listed = list_part_pairs(narrowphase->kernels, tests + first, count - first, &lists);
        const uint32_t ns = work->log ? pair_log_share(work->log, start, listed) : 0;
        for (uint32_t i = first; i < first + listed; i++) {
            prefetch_manifold(narrowphase, queue[i]);
            prefetch_material(narrowphase, queue[i]);
            test_general(work, queue[i], &tests[i], &lists.of_test[i - first], ns);
        }
    }
}

static void log_wide_tests(const Worklist *work, PairClass test_class, uint64_t start)
{
    const uint32_t count = work->queued[test_class], ns = pair_log_share(work->log, start, count);
    for (uint32_t i = 0; i < count && ns >= work->log->least_ns; i++) {
        const Pair *pair = &work->narrowphase->graph->pairs.slots.items[work->queues[test_class][i]];
        pair_log_add(work->log, (PairSample){pair->a, pair->b, ns, 0, 0});
    }
}

static void flush_queue(Worklist *work, PairClass test_class)
{
    if (test_class == PAIR_GENERAL) {
        test_one_by_one(work);
    } else if (work->queued[test_class]) {
        const bool timed = pair_log_times_batch(work->log, test_class);
        const uint64_t start = timed ? pair_log_now(work->log) : 0;
        test_wide(work, test_class);
        if (timed)
            log_wide_tests(work, test_class, start);
    }
    work->queued[test_class] = 0;
}

static void enqueue(Worklist *work, uint32_t id)
{
    const Narrowphase *narrowphase = work->narrowphase;
    Pair *pair = pair_in_play(&narrowphase->graph->pairs, id);
    pair->flags |= PAIR_STALE;
    work->queues[pair->test_class][work->queued[pair->test_class]++] = id;
    if (work->queued[pair->test_class] == QUEUE_SIZE)
        flush_queue(work, (PairClass)pair->test_class);
}

static void refresh_balls(Worklist *work)
{
    const uint32_t left =
        work->narrowphase->pair_kernels->refresh_balls(work->narrowphase, work->balls, work->ball_count);
    for (uint32_t i = 0; i < left; i++)
        enqueue(work, work->balls[i]);
    work->ball_count = 0;
}

static bool is_plain(const Bodies *bodies, const Pair *pair)
{
    return pair->test_class != PAIR_GENERAL || (geometry_is_one_piece(bodies->poses[pair->a].geometry) &&
                                                geometry_is_one_piece(bodies->poses[pair->b].geometry));
}

// A stale pair may be new, and its slot's cost another's. It is guessed from the parts of the smaller body.
static void leave_waiting(Worklist *work, uint32_t id, uint32_t island)
{
    const Narrowphase *narrowphase = work->narrowphase;
    const Pair *pair = &narrowphase->graph->pairs.slots.items[id];
    if (pair->test_class != PAIR_GENERAL)
        narrowphase->costs[id] = WIDE_PAIR_COST;
    else if (pair->flags & PAIR_STALE)
        narrowphase->costs[id] = pair_cost(0, parts_of(narrowphase->bodies->poses[pair->b].geometry));
    work->waiting[work->waiting_count++] = (ListedPair)island << 32 | id;
}

static bool may_be_long(const Bodies *bodies, const Pair *pair)
{
    return pair->contact_count && bodies->motions[pair->b].lever > VERY_SLENDER * bodies->motions[pair->b].thickness;
}

static void test_later(Worklist *work, uint32_t id)
{
    const Narrowphase *narrowphase = work->narrowphase;
    const Pair *pair = &narrowphase->graph->pairs.slots.items[id];
    if (pair->test_class == PAIR_SPHERES && pair->contact_count && !(pair->flags & PAIR_SPECIAL) &&
        narrowphase->bodies->marks[pair->b] & MARK_AWAKE) {
        work->balls[work->ball_count++] = id;
        return;
    }
    if (pair->test_class == PAIR_GENERAL && may_be_long(narrowphase->bodies, pair) &&
        pair_keeps_manifolds(narrowphase, pair))
        return;
    const uint32_t island = pair_island(narrowphase->bodies, pair);
    if (island != NONE && narrowphase->graph->islands.slots.items[island].bodies >= LARGE_ISLAND &&
        is_plain(narrowphase->bodies, pair))
        enqueue(work, id);
    else
        leave_waiting(work, id, island);
}

static void part(Worklist *work, uint32_t id)
{
    const Narrowphase *narrowphase = work->narrowphase;
    const Pair *pair = &narrowphase->graph->pairs.slots.items[id];
    if (pair->contact_count || pair->flags & (PAIR_TOUCHING | PAIR_INSIDE_A | PAIR_INSIDE_B))
        write_down(work, (PairChange){.pair = id, .what = CHANGE_DESTROY}, NULL);
    else
        work->parted[work->parted_count++] = pair_listing(&narrowphase->graph->pairs, id);
}

static void flush_parted(Worklist *work)
{
    SINK_ADD(work->narrowphase->claim, work->narrowphase->out->parted, work->parted, work->parted_count);
    work->parted_count = 0;
}

static void flush_waiting(Worklist *work)
{
    SINK_ADD(work->narrowphase->claim, *work->narrowphase->waiting, work->waiting, work->waiting_count);
    work->waiting_count = 0;
}

static void sort_out(Worklist *work, const PairList *pairs)
{
    Triage triage;
    work->narrowphase->pair_kernels->triage(work->narrowphase, pairs, &triage);
    for (uint32_t i = 0; i < triage.to_test.count; i++)
        prefetch_for_test(work->narrowphase, triage.to_test.items[i]);
    for (uint32_t i = 0; i < triage.parted.count; i++)
        part(work, triage.parted.items[i]);
    for (uint32_t i = 0; i < triage.asleep.count; i++)
        write_down(work, (PairChange){.pair = triage.asleep.items[i], .what = CHANGE_DEACTIVATE}, NULL);
    for (uint32_t i = 0; i < triage.to_test.count; i++)
        test_later(work, triage.to_test.items[i]);
    if (work->ball_count >= TRIAGE_SIZE)
        refresh_balls(work);
    if (work->parted_count >= TRIAGE_SIZE)
        flush_parted(work);
    if (work->waiting_count >= TRIAGE_SIZE)
        flush_waiting(work);
}

static void open_worklist(Worklist *work, const Narrowphase *narrowphase, PairLog *log)
{
    work->narrowphase = narrowphase;
    work->log = log;
    work->change_count = work->patch_count = work->ball_count = work->parted_count = work->waiting_count = 0;
    memset(work->queued, 0, sizeof work->queued);
}

static void finish_tests(Worklist *work)
{
    for (int test_class = 0; test_class <= PAIR_GENERAL; test_class++)
        flush_queue(work, (PairClass)test_class);
    flush_changes(work);
}

void review_pairs(const Narrowphase *narrowphase, const uint32_t *words, uint32_t count, PairLog *log)
{
    Worklist work;
    open_worklist(&work, narrowphase, log);
    for (uint32_t next = 0; next < count;) {
        PairList pairs;
        uint32_t listed = 0;
        for (; next < count && listed + WORD_BITS <= TRIAGE_SIZE; next++)
            for (uint64_t bits = narrowphase->graph->pairs.active.words.items[words[next]]; bits;)
                pairs.items[listed++] = words[next] * WORD_BITS + take_bit(&bits);
        pairs.count = listed;
        sort_out(&work, &pairs);
    }
    refresh_balls(&work);
    finish_tests(&work);
    flush_parted(&work);
    flush_waiting(&work);
}

void collide_listed_pairs(const Narrowphase *narrowphase, const ListedPair *list, uint32_t count, PairLog *log)
{
    Worklist work;
    open_worklist(&work, narrowphase, log);
    for (uint32_t i = 0; i < count; i++) {
        prefetch(&narrowphase->graph->pairs.slots.items[listed_pair(list[min_u32(i + 8, count - 1)])]);
        prefetch_for_test(narrowphase, listed_pair(list[i]));
        enqueue(&work, listed_pair(list[i]));
    }
    finish_tests(&work);
}

void retest_pair(const Narrowphase *narrowphase, uint32_t id)
{
    Pair *pair = pair_in_play(&narrowphase->graph->pairs, id);
    PairTest test;
    Patch patches[MAX_PATCHES];
    set_up_one_test(narrowphase, id, &test);
    const uint32_t count = keep_near_patches(narrowphase, pair, &test, patches, collide(&test, patches));
    pair_reuse_contacts(narrowphase, pair, patches, count);
}
