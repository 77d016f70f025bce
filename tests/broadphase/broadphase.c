// Both pair finders, box queries and casts against brute force, under random additions, removals and moves.
#include "physics/collision/broadphase.h"
#include "physics/base/sort.h"
#include "tests/check.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PAIRS 400000

typedef struct Model {
    Bounds now, before;
    uint32_t layer; // 0 while absent
    bool seen, changed;
} Model;

typedef struct Trial {
    Heap heap;
    Broadphase *broadphase;
    Model *models;
    uint32_t count, *moved, moved_count;
    uint64_t *found, *expected, *scratch;
    uint32_t found_count;
    uint64_t seed;
    float offset, width; // of the region that the boxes are in
} Trial;

static Trial open_trial(uint32_t count, float offset, bool sweep)
{
    Trial trial = {.heap = heap_of_c_library(), .count = count, .seed = count, .offset = offset};
    trial.width = 1 + cbrtf((float)count);
    trial.broadphase = broadphase_create(&trial.heap);
    trial.models = calloc(count, sizeof(Model));
    trial.moved = calloc(count, sizeof(uint32_t));
    trial.found = malloc(3 * sizeof(uint64_t) * MAX_PAIRS);
    trial.expected = trial.found + MAX_PAIRS;
    trial.scratch = trial.expected + MAX_PAIRS;
    assert_true(broadphase_use_sweep(trial.broadphase, &trial.heap, sweep));
    return trial;
}

static void close_trial(Trial *trial)
{
    broadphase_destroy(trial->broadphase, &trial->heap);
    assert_int_equal(trial->heap.used, 0);
    free(trial->models);
    free(trial->moved);
    free(trial->found);
}

static bool chance(Trial *trial, float share)
{
    return random_between(&trial->seed, 0, 1) < share;
}

// On a grid of eighths, so that many boxes only just touch.
static Vec3 random_vector(Trial *trial, float low, float high)
{
    float v[3];
    for (int axis = 0; axis < 3; axis++)
        v[axis] = floorf(8 * random_between(&trial->seed, low, high)) / 8;
    return (Vec3){v[0], v[1], v[2]};
}

static Bounds random_box(Trial *trial)
{
    const Vec3 center = vec_add(vec_splat(trial->offset), random_vector(trial, -trial->width, trial->width));
    if (chance(trial, 0.003f))
        return bounds_around(center, chance(trial, 0.5f) ? (Vec3){400, 1, 400} : vec_splat(1e8f));
    return bounds_around(center, random_vector(trial, 0, 1.2f));
}

static void add_and_remove(Trial *trial, float add_share, float remove_share)
{
    for (uint32_t id = 0; id < trial->count; id++) {
        Model *model = &trial->models[id];
        if (model->layer && chance(trial, remove_share)) {
            broadphase_remove(trial->broadphase, id);
            model->layer = 0;
        }
        if (!model->layer && chance(trial, add_share)) {
            const ProxyLayer other = chance(trial, 0.7f) ? LAYER_STATIC : LAYER_KINEMATIC;
            const ProxyLayer layer = chance(trial, 0.8f) ? LAYER_DYNAMIC : other;
            *model = (Model){random_box(trial), BOUNDS_EMPTY, layer, .changed = true};
            assert_true(broadphase_reserve(trial->broadphase, &trial->heap, id + 1));
            broadphase_add(trial->broadphase, id, model->now, layer);
        }
    }
}

static void choose_moves(Trial *trial, float share, float teleport_share)
{
    trial->moved_count = 0;
    for (uint32_t id = 0; id < trial->count; id++) {
        Model *model = &trial->models[id];
        if (!model->layer || !chance(trial, share))
            continue;
        const Vec3 step = random_vector(trial, -0.5f, 0.625f);
        model->now = (Bounds){vec_add(model->now.lower, step), vec_add(model->now.upper, step)};
        if (chance(trial, teleport_share))
            model->now = random_box(trial);
        model->changed = true;
        trial->moved[trial->moved_count++] = id;
    }
}

typedef struct Share {
    Trial *trial;
    uint32_t first, count; // takes every other item below `count`
} Share;

static void *set_boxes(void *argument)
{
    const Share *share = argument;
    const Trial *trial = share->trial;
    for (uint32_t i = share->first; i < share->count; i += 2)
        broadphase_set_box(trial->broadphase, trial->moved[i], trial->models[trial->moved[i]].now);
    return NULL;
}

static void *run_upkeep(void *argument)
{
    const Share *share = argument;
    for (uint32_t task = share->first; task < share->count; task += 2)
        broadphase_run_upkeep(share->trial->broadphase, task);
    return NULL;
}

static void on_two_threads(Trial *trial, void *(*work)(void *), uint32_t count)
{
    Share mine = {trial, 0, count}, theirs = {trial, 1, count};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, work, &theirs), 0);
    work(&mine);
    pthread_join(thread, NULL);
}

static void move(Trial *trial, float share, float teleport_share)
{
    choose_moves(trial, share, teleport_share);
    on_two_threads(trial, set_boxes, trial->moved_count);
    broadphase_commit_boxes(trial->broadphase, trial->moved, trial->moved_count);
}

static void collect(void *context, uint64_t *pairs, uint32_t count)
{
    Trial *trial = context;
    assert_below(trial->found_count + count, MAX_PAIRS);
    memcpy(trial->found + trial->found_count, pairs, count * sizeof *pairs);
    trial->found_count += count;
}

static uint32_t new_pairs_by_brute_force(Trial *trial)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < trial->count; i++) {
        const Model a = trial->models[i];
        for (uint32_t k = 0; a.layer && a.changed && k < trial->count; k++) {
            const Model *b = &trial->models[k];
            if (b->layer && (k > i || !b->changed) && (a.layer | b->layer) != LAYER_STATIC &&
                bounds_overlap(a.now, b->now) && !bounds_overlap(a.before, b->before))
                trial->expected[count++] = (uint64_t)min_u32(i, k) << 32 | max_u32(i, k);
        }
    }
    sort_keys(trial->expected, trial->scratch, count);
    return count;
}

static void check_pairs(Trial *trial)
{
    on_two_threads(trial, run_upkeep, broadphase_plan_upkeep(trial->broadphase));
    broadphase_finish_upkeep(trial->broadphase);
    trial->found_count = 0;
    for (uint32_t end = broadphase_search_size(trial->broadphase); end > 0;) {
        const uint32_t begin = end - min_u32(end, 1 + (uint32_t)(random_bits(&trial->seed) % 40));
        broadphase_search(trial->broadphase, begin, end, collect, trial);
        end = begin;
    }
    sort_keys(trial->found, trial->scratch, trial->found_count);
    assert_int_equal(trial->found_count, new_pairs_by_brute_force(trial));
    assert_memory_equal(trial->found, trial->expected, trial->found_count * sizeof(uint64_t));
}

static void forget(Trial *trial)
{
    broadphase_forget_moves(trial->broadphase);
    for (uint32_t id = 0; id < trial->count; id++) {
        trial->models[id].before = trial->models[id].now;
        trial->models[id].changed = false;
    }
}

static bool see(void *context, uint32_t id)
{
    Model *model = &((Trial *)context)->models[id];
    assert_false(model->seen);
    model->seen = true;
    return true;
}

static float see_cast(void *context, uint32_t id)
{
    see(context, id);
    return HUGE_FLOAT;
}

static bool cast_touches(const ProxyCast *cast, Bounds box, double margin)
{
    const double origin[3] = {cast->origin.x, cast->origin.y, cast->origin.z};
    double enter = 0, leave = cast->reach;
    for (int axis = 0; axis < 3; axis++) {
        const double half = vec_at(cast->half, axis) + margin, speed = vec_at(cast->direction, axis);
        const double low = vec_at(box.lower, axis) - half - origin[axis];
        const double high = vec_at(box.upper, axis) + half - origin[axis];
        if (speed == 0 && (low > 0 || high < 0))
            return false;
        if (speed != 0) {
            enter = fmax(enter, fmin(low / speed, high / speed));
            leave = fmin(leave, fmax(low / speed, high / speed));
        }
    }
    return enter <= leave;
}

static void check_queries(Trial *trial)
{
    const uint32_t layers = 1 + (uint32_t)(random_bits(&trial->seed) % LAYER_ALL);
    const Bounds box = bounds_grow(random_box(trial), 1);
    broadphase_query(trial->broadphase, box, layers, see, trial);
    for (Model *model = trial->models; model < trial->models + trial->count; model++) {
        assert_int_equal(model->seen, model->layer & layers && bounds_overlap(box, model->now));
        model->seen = false;
    }
    const Vec3 from = bounds_center(box);
    ProxyCast cast = {{from.x, from.y, from.z}, random_vector(trial, -0.25f, 0.375f), .reach = 50};
    cast.direction.y += vec_is_zero(cast.direction) ? 1.0f : 0.0f;
    cast.half = chance(trial, 0.5f) ? random_vector(trial, 0, 1) : vec_splat(0);
    broadphase_cast(trial->broadphase, &cast, layers, see_cast, trial);
    for (Model *model = trial->models; model < trial->models + trial->count; model++) {
        const double margin = model->seen ? 1e-3 + 1e-6 * trial->offset : 0;
        assert_int_equal(model->seen, model->layer & layers && cast_touches(&cast, model->now, margin));
        model->seen = false;
    }
}

static void churn(uint32_t count, uint32_t rounds, float offset, bool sweep, bool switching)
{
    Trial trial = open_trial(count, offset, sweep);
    add_and_remove(&trial, 0.9f, 0);
    for (uint32_t round = 0; round < rounds; round++) {
        check_queries(&trial);
        if (chance(&trial, 0.95f))
            check_pairs(&trial);
        if (chance(&trial, 0.9f))
            forget(&trial);
        if (chance(&trial, 0.4f))
            add_and_remove(&trial, chance(&trial, 0.2f) ? 0.9f : 0.05f, chance(&trial, 0.1f) ? 0.97f : 0.02f);
        move(&trial, chance(&trial, 0.5f) ? 0.6f : 0.02f, chance(&trial, 0.2f) ? 0.3f : 0);
        if (switching && chance(&trial, 0.3f))
            assert_true(broadphase_use_sweep(trial.broadphase, &trial.heap, chance(&trial, 0.5f)));
        if (chance(&trial, 0.2f))
            add_and_remove(&trial, 0.05f, 0.02f);
    }
    close_trial(&trial);
}

TEST(trees_find_what_brute_force_finds)
{
    churn(7, 200, 0, false, false);
    churn(150, 300, 0, false, false);
    churn(2500, 40, 0, false, false);
}

TEST(sweep_and_prune_finds_what_brute_force_finds)
{
    churn(7, 200, 0, true, false);
    churn(150, 300, 0, true, false);
    churn(1200, 30, 0, true, false);
}

TEST(the_finder_may_change_between_any_two_searches)
{
    churn(200, 200, 0, false, true);
}

TEST(pairs_are_exact_500_km_out)
{
    churn(400, 60, 5e5f, false, true);
}

TEST(a_resting_scene_has_no_work_and_moves_allocate_nothing)
{
    for (int sweep = 0; sweep < 2; sweep++) {
        Trial trial = open_trial(1000, 0, sweep);
        add_and_remove(&trial, 1, 0);
        const uint64_t allocations = trial.heap.allocations;
        move(&trial, 1, 0.1f);
        check_pairs(&trial);
        forget(&trial);
        assert_int_equal(broadphase_plan_upkeep(trial.broadphase), 0);
        broadphase_finish_upkeep(trial.broadphase);
        assert_int_equal(broadphase_search_size(trial.broadphase), 0);
        assert_int_equal(trial.heap.allocations, allocations);
        close_trial(&trial);
    }
}

TEST(a_refused_allocation_loses_nothing)
{
    Trial trial = open_trial(300, 0, true);
    add_and_remove(&trial, 1, 0);
    trial.heap.budget = trial.heap.used;
    assert_false(broadphase_reserve(trial.broadphase, &trial.heap, 5000));
    check_pairs(&trial);
    close_trial(&trial);
}

TEST(a_million_proxies_take_under_130_bytes_each)
{
    Trial trial = open_trial(1, 0, false);
    assert_true(broadphase_reserve(trial.broadphase, &trial.heap, 1000000));
    assert_below((double)trial.heap.used, 130e6);
    close_trial(&trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trees_find_what_brute_force_finds),
        cmocka_unit_test(sweep_and_prune_finds_what_brute_force_finds),
        cmocka_unit_test(the_finder_may_change_between_any_two_searches),
        cmocka_unit_test(pairs_are_exact_500_km_out),
        cmocka_unit_test(a_resting_scene_has_no_work_and_moves_allocate_nothing),
        cmocka_unit_test(a_refused_allocation_loses_nothing),
        cmocka_unit_test(a_million_proxies_take_under_130_bytes_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
