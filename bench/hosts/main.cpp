// cairn-hostbench [SCENE]: one scene on each kind of host, and under each kind of watching, against the built-in pool.
// The worlds take turns at the same steps, so that a change in the machine's speed falls on all of them.
#include "runtime/tools/scenes/scene.h"

#include <cairn/tbb.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

namespace
{

constexpr int rounds = 25, steps_per_round = 8;
constexpr uint32_t crowd = 32;

enum class Watching { nothing, trace, profile };

struct Entrant {
    const char *name;
    size_t baseline; // the entrant that it is compared with
    uint32_t threads;
    cairn_scheduler scheduler;
    Watching watching;
    cairn_world *world = nullptr;
    std::vector<double> ms = {}; // for a step, in each round
};

bool enter(Entrant &entrant, const Scene &scene)
{
    cairn_world_def def = cairn_world_defaults();
    def.threads = entrant.threads;
    def.scheduler = entrant.scheduler;
    def.settings.sleep = false;
    const cairn_trace_def trace = cairn_trace_defaults();
    return cairn_world_create(&def, &entrant.world) == CAIRN_OK &&
           scene_add_to_world(&scene, entrant.world, 0, nullptr) == CAIRN_OK &&
           (entrant.watching != Watching::trace || cairn_trace_start(entrant.world, &trace) == CAIRN_OK) &&
           (entrant.watching != Watching::profile || cairn_profile_start(entrant.world) == CAIRN_OK);
}

// The first steps are not timed: they fill the caches, and the last entrant's threads go to sleep meanwhile.
bool take_turn(Entrant &entrant)
{
    constexpr int warm_up = 2;
    std::chrono::steady_clock::time_point start;
    for (int step = -warm_up; step < steps_per_round; step++) {
        if (step == 0)
            start = std::chrono::steady_clock::now();
        if (cairn_world_step(entrant.world, 1.0f / 60) != CAIRN_OK)
            return false;
    }
    const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
    entrant.ms.push_back(elapsed.count() / steps_per_round);
    return true;
}

double median(std::vector<double> values)
{
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

void report(const std::vector<Entrant> &entrants)
{
    std::printf("%-34s %8s %8s  %s\n", "", "step ms", "ratio", "to");
    for (const Entrant &entrant : entrants) {
        const Entrant &baseline = entrants[entrant.baseline];
        std::vector<double> ratios(rounds);
        for (size_t i = 0; i < rounds; i++)
            ratios[i] = entrant.ms[i] / baseline.ms[i];
        std::printf("%-34s %8.3f %8.3f  %s\n", entrant.name, median(entrant.ms), median(ratios), baseline.name);
    }
}

bool compete(const Scene &scene, cairn_pool *crowded_pool)
{
    const uint32_t cores = std::min<uint32_t>(cairn_core_count(), CAIRN_MAX_THREADS);
    tbb::task_arena arena(static_cast<int>(cores));
    std::vector<Entrant> entrants = {
        {"one thread", 0, 1, {}, Watching::nothing},
        {"own threads", 0, cores, {}, Watching::nothing},
        {"own threads, again", 1, cores, {}, Watching::nothing}, // shows the noise
        {"oneTBB", 1, cores, cairn::tbb_scheduler(arena), Watching::nothing},
        {"threads = 32", 1, crowd, {}, Watching::nothing},
        {"a shared pool of 32 real threads", 1, crowd, cairn_pool_scheduler(crowded_pool), Watching::nothing},
        {"one thread, traced", 0, 1, {}, Watching::trace},
        {"own threads, traced", 1, cores, {}, Watching::trace},
        {"own threads, profiled", 1, cores, {}, Watching::profile},
    };
    bool ok = true;
    for (Entrant &entrant : entrants)
        ok = ok && enter(entrant, scene);
    for (int round = 0; round < rounds; round++)
        for (Entrant &entrant : entrants)
            ok = ok && take_turn(entrant);
    if (ok)
        report(entrants);
    for (const Entrant &entrant : entrants)
        cairn_world_destroy(entrant.world);
    return ok;
}

} // namespace

int main(int argc, char **argv)
{
    Scene scene;
    char error[SCENE_ERROR_SIZE] = "cannot make or step a world";
    cairn_pool *pool = nullptr;
    const bool ok = scene_build(argc > 1 ? argv[1] : "pyramid", &scene, error) &&
                    cairn_pool_create(crowd - 1, &pool) == CAIRN_OK && compete(scene, pool);
    if (!ok)
        std::fprintf(stderr, "cairn-hostbench: %s\n", error);
    cairn_pool_destroy(pool);
    scene_free(&scene);
    return ok ? 0 : 1;
}
