// The two pair finders and brute force, on boxes of 1.3 m that drift about in a cube which they nearly fill. One
// iteration is a step's work on one thread: the moves, the upkeep and the search.
#include "physics/collision/broadphase.h"
#include "bench/harness/bench.h"

#include <stdlib.h>

#define SPACING 1.4f
#define HALF_SIZE 0.65f

typedef enum Finder { TREES, SWEEP, BRUTE_FORCE } Finder;

typedef struct Load {
    uint32_t stride; // one box in this many moves in a step
    float stir;      // m: the most that it moves along each axis
} Load;

static const Load busy = {3, 0.15f}, calm = {100, 0.002f};

typedef struct Swarm {
    Bounds *boxes;
    Vec3 *moves;
    uint32_t *moved;
    uint32_t count, moved_count;
    float width;
    uint64_t pairs;
} Swarm;

static Vec3 random_offset(uint32_t *seed, float limit)
{
    float v[3];
    for (int axis = 0; axis < 3; axis++) {
        *seed = *seed * 1664525U + 1013904223U;
        v[axis] = limit * ((float)(*seed >> 8) / 8388608.0f - 1);
    }
    return (Vec3){v[0], v[1], v[2]};
}

static bool swarm_create(Swarm *swarm, uint32_t count, float stir)
{
    const uint32_t side = (uint32_t)ceilf(cbrtf((float)count));
    *swarm = (Swarm){calloc(count, sizeof(Bounds)), calloc(count, sizeof(Vec3)), calloc(count, sizeof(uint32_t)), count,
                     .width = SPACING * (float)side};
    if (!swarm->boxes || !swarm->moves || !swarm->moved)
        return false;
    for (uint32_t i = 0, seed = 1; i < count; i++) {
        const uint32_t x = i % side, z = i / side % side, y = i / side / side;
        const Vec3 place = vec_scale((Vec3){(float)x, (float)y, (float)z}, SPACING);
        swarm->boxes[i] = bounds_around(vec_add(place, random_offset(&seed, 0.5f)), vec_splat(HALF_SIZE));
        swarm->moves[i] = random_offset(&seed, stir);
    }
    return true;
}

static float kept_inside(float move, float at, float width)
{
    return at < 0 ? fabsf(move) : at > width ? -fabsf(move) : move;
}

static void swarm_stir(Swarm *swarm, uint32_t first, uint32_t stride)
{
    swarm->moved_count = 0;
    for (uint32_t i = first; i < swarm->count; i += stride) {
        const Vec3 at = bounds_center(swarm->boxes[i]), move = swarm->moves[i];
        swarm->moves[i] = (Vec3){kept_inside(move.x, at.x, swarm->width), kept_inside(move.y, at.y, swarm->width),
                                 kept_inside(move.z, at.z, swarm->width)};
        swarm->boxes[i] = bounds_around(vec_add(at, swarm->moves[i]), vec_splat(HALF_SIZE));
        swarm->moved[swarm->moved_count++] = i;
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): a PairSink may change its pairs
static void count_pairs(void *context, uint64_t *pairs, uint32_t count)
{
    (void)pairs;
    ((Swarm *)context)->pairs += count;
}

static void find_pairs(Broadphase *broadphase, Swarm *swarm)
{
    for (uint32_t i = 0; i < swarm->moved_count; i++)
        broadphase_set_box(broadphase, swarm->moved[i], swarm->boxes[swarm->moved[i]]);
    broadphase_commit_boxes(broadphase, swarm->moved, swarm->moved_count);
    for (uint32_t task = broadphase_plan_upkeep(broadphase); task > 0; task--)
        broadphase_run_upkeep(broadphase, task - 1);
    broadphase_finish_upkeep(broadphase);
    broadphase_search(broadphase, 0, broadphase_search_size(broadphase), count_pairs, swarm);
    broadphase_forget_moves(broadphase);
}

// Tries only the boxes that moved against all others, which is the least that brute force can do.
static void find_pairs_by_brute_force(Swarm *swarm)
{
    for (uint32_t i = 0; i < swarm->moved_count; i++)
        for (uint32_t other = 0; other < swarm->count; other++)
            swarm->pairs += bounds_overlap(swarm->boxes[swarm->moved[i]], swarm->boxes[other]);
}

static void run(Bench *bench, Finder finder, const Load *load)
{
    const uint32_t count = (uint32_t)bench_argument(bench);
    Heap heap = heap_of_c_library();
    Broadphase *broadphase = broadphase_create(&heap);
    Swarm swarm;
    if (swarm_create(&swarm, count, load->stir) && broadphase && broadphase_reserve(broadphase, &heap, count) &&
        broadphase_use_sweep(broadphase, &heap, finder == SWEEP)) {
        for (uint32_t i = 0; i < count; i++)
            broadphase_add(broadphase, i, swarm.boxes[i], LAYER_DYNAMIC);
        find_pairs(broadphase, &swarm);
        for (uint32_t step = 0; bench_running(bench); step++) {
            swarm_stir(&swarm, step % load->stride, load->stride);
            if (finder == BRUTE_FORCE)
                find_pairs_by_brute_force(&swarm);
            else
                find_pairs(broadphase, &swarm);
            bench_keep(&swarm.pairs);
        }
        bench_items(bench, swarm.moved_count);
    } else {
        bench_fail(bench, "out of memory");
    }
    broadphase_destroy(broadphase, &heap);
    free(swarm.boxes);
    free(swarm.moves);
    free(swarm.moved);
}

static void busy_trees(Bench *bench)
{
    run(bench, TREES, &busy);
}

static void busy_sweep(Bench *bench)
{
    run(bench, SWEEP, &busy);
}

static void busy_brute_force(Bench *bench)
{
    run(bench, BRUTE_FORCE, &busy);
}

static void calm_trees(Bench *bench)
{
    run(bench, TREES, &calm);
}

static void calm_sweep(Bench *bench)
{
    run(bench, SWEEP, &calm);
}

static void calm_brute_force(Bench *bench)
{
    run(bench, BRUTE_FORCE, &calm);
}

BENCHMARKS
{
    static const int64_t counts[] = {1000, 10000, 100000};
    bench_add_each("broadphase/busy/trees", busy_trees, counts, 3);
    bench_add_each("broadphase/busy/sweep", busy_sweep, counts, 3);
    bench_add_each("broadphase/busy/brute_force", busy_brute_force, counts, 3);
    bench_add_each("broadphase/calm/trees", calm_trees, counts, 3);
    bench_add_each("broadphase/calm/sweep", calm_sweep, counts, 3);
    bench_add_each("broadphase/calm/brute_force", calm_brute_force, counts, 3);
}
