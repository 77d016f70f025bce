// Times every engine on every scene, in turns, and prints medians with the errors beside them.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "bench/pebble/bench.h"

constexpr int STEPS = 600;

struct Entrant {
    const char *name;
    std::unique_ptr<Engine> (*make)(const Scene &);
};

static const Entrant entrants[] = {
    {"Pebble", make_pebble},
#ifdef WITH_CHIPMUNK
    {"Chipmunk2D, tree", make_chipmunk_tree},
    {"Chipmunk2D, hash", make_chipmunk_hash},
#endif
#ifdef WITH_BOX2D
    {"Box2D", make_box2d},
#endif
};

static double microseconds_per_step(const Entrant &entrant, const Scene &scene)
{
    const std::unique_ptr<Engine> engine = entrant.make(scene);
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < STEPS; i++)
        engine->step();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / STEPS;
}

// From a run of its own, so that measuring does not disturb the timing.
static void print_errors(const Entrant &entrant, const Scene &scene)
{
    const std::unique_ptr<Engine> engine = entrant.make(scene);
    std::vector<Pose> poses(scene.bodies.size());
    float overlap = 0, worst_overlap = 0, worst_stretch = 0;
    for (int step = 1; step <= STEPS; step++) {
        engine->step();
        for (size_t i = 0; i < poses.size(); i++)
            poses[i] = engine->pose(int(i));
        worst_stretch = std::max(worst_stretch, stretch(scene, poses));
        if (step % 10 == 0)
            worst_overlap = std::max(worst_overlap, overlap = deepest_overlap(scene, poses));
    }
    std::printf(" %14.1f %14.1f %14.2f\n", 1000 * worst_overlap, 1000 * overlap, 100 * worst_stretch);
}

int main(int argc, char **argv)
{
    const int rounds = argc > 1 ? std::atoi(argv[1]) : 7;
    if (argc > 2 || rounds < 1) {
        std::fprintf(stderr, "usage: pebble_bench [ROUNDS]\n");
        return 2;
    }
    for (const Scene &scene : make_scenes()) {
        std::vector<std::vector<double>> times(std::size(entrants));
        for (int round = 0; round < rounds; round++)
            for (size_t i = 0; i < times.size(); i++)
                times[i].push_back(microseconds_per_step(entrants[i], scene));
        std::printf("\n%-22s %8s %8s %14s %14s %14s\n", scene.name, "us/step", "ratio", "overlap, mm", "at the end",
                    "stretch, %");
        for (size_t i = 0; i < times.size(); i++) {
            std::sort(times[i].begin(), times[i].end());
            const double median = times[i][rounds / 2];
            std::printf("  %-20s %8.2f %8.2f", entrants[i].name, median, median / times[0][rounds / 2]);
            print_errors(entrants[i], scene);
        }
    }
}
