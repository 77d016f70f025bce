// `cairn-vehiclebench`: cars that weave over a mesh of hills, on Cairn and, if the build found it, on Jolt.
#include "bench/vehicles/race.h"

extern "C" {
#include "runtime/tools/cli/complain.h"
#include "runtime/tools/cli/flags.h"
}

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>

namespace
{

struct Options {
    uint32_t cars = 50, steps = 900, rounds = 5, threads = 2;
    float speed = 20, cell = 1;
};

const Flag flags[] = {
    {"--cars", "N", FLAG_COUNT, offsetof(Options, cars), 1, 500, "how many (50)"},
    {"--steps", "N", FLAG_COUNT, offsetof(Options, steps), 1, 3600, "steps to time, from a standing start (900)"},
    {"--rounds", "N", FLAG_COUNT, offsetof(Options, rounds), 1, 100, "turns for each engine (5)"},
    {"--threads", "N", FLAG_COUNT, offsetof(Options, threads), 1, 64, "the most; it doubles from 1 (2)"},
    {"--speed", "M/S", FLAG_REAL, offsetof(Options, speed), 1, 50, "that the drivers aim for (20)"},
    {"--cell", "M", FLAG_REAL, offsetof(Options, cell), 0.25, 20, "of the mesh (1)"},
    {}};

struct Entrant {
    const char *name;
    std::unique_ptr<Race> (*start)(const Course &course, uint32_t threads);
};

// Ratios are to the second, which casts the same wheels as Cairn.
const std::vector<Entrant> entrants = {{"cairn", cairn_race},
#ifdef WITH_JOLT
                                       {"jolt", jolt_race},
                                       {"jolt, rays", jolt_race_on_rays}
#endif
};

float height_at(float x, float z)
{
    return 0.3f * std::sin(0.2f * x) * std::cos(0.15f * z);
}

// The cars start in rows of ten, far enough apart not to meet.
Course lay_out(const Options &options)
{
    constexpr float lane = 12, row = 25, verge = 30;
    Course course;
    for (uint32_t i = 0; i < options.cars; i++) {
        const float x = verge + lane * float(i % 10), z = verge + row * std::floor(float(i) / 10);
        course.starts.push_back({x, height_at(x, z) + 0.65f, z});
    }
    const float length = float(course.starts.back().z) + options.speed * float(options.steps) * step_seconds + verge;
    const auto columns = uint32_t((2 * verge + 9 * lane) / options.cell) + 2,
               rows = uint32_t(length / options.cell) + 2;
    for (uint32_t k = 0; k < rows; k++)
        for (uint32_t i = 0; i < columns; i++) {
            const float x = float(i) * options.cell, z = float(k) * options.cell;
            const uint32_t at = k * columns + i;
            course.vertices.push_back({x, height_at(x, z), z});
            if (i + 1 < columns && k + 1 < rows)
                course.indices.insert(course.indices.end(),
                                      {at, at + columns, at + 1, at + 1, at + columns, at + columns + 1});
        }
    return course;
}

// Holds the speed, and weaves about the way ahead.
Controls driver(const Options &options, cairn_vec3 velocity, uint32_t car, uint32_t step)
{
    const float wanted = 0.08f * std::sin(float(step) * step_seconds + float(car));
    const float heading = std::atan2(velocity.x, std::max(velocity.z, 1.0f));
    return {std::clamp(0.5f * (options.speed - velocity.z), 0.02f, 0.7f), 0.08f * (wanted - heading)};
}

struct Result {
    double ms = 0, speed = 0; // means
    uint32_t upright = 0;     // at the end
};

bool run(Race &race, const Options &options, Result &result)
{
    for (uint32_t step = 0; step < options.steps; step++) {
        result.upright = 0;
        for (uint32_t car = 0; car < options.cars; car++) {
            const CarState state = race.state(car);
            race.control(car, driver(options, state.velocity, car, step));
            result.speed += double(state.velocity.z) / (options.cars * options.steps);
            result.upright += state.upright;
        }
        const auto start = std::chrono::steady_clock::now();
        if (!race.step())
            return false;
        result.ms +=
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / options.steps;
    }
    return true;
}

// The entrants take turns, and each one's median round is reported.
bool compare(const Course &course, const Options &options, uint32_t threads)
{
    std::vector<std::vector<Result>> results(entrants.size(), std::vector<Result>(options.rounds));
    for (uint32_t round = 0; round < options.rounds; round++)
        for (size_t i = 0; i < entrants.size(); i++) {
            const std::unique_ptr<Race> race = entrants[i].start(course, threads);
            if (!race || !run(*race, options, results[i][round]))
                return complain("%s failed", entrants[i].name);
        }
    for (std::vector<Result> &rounds : results)
        std::sort(rounds.begin(), rounds.end(), [](const Result &a, const Result &b) { return a.ms < b.ms; });
    const double baseline = results[entrants.size() > 1][options.rounds / 2].ms;
    for (size_t i = 0; i < entrants.size(); i++) {
        const Result &median = results[i][options.rounds / 2];
        std::printf("%-12s %7u %9.3f %6.2f %9.1f %8u\n", entrants[i].name, threads, median.ms, baseline / median.ms,
                    median.speed, median.upright);
    }
    return true;
}

} // namespace

int main(int argc, char **argv)
{
    Options options;
    Arguments arguments;
    if (argc < 1 || !flags_read(flags, argv + 1, &options, &arguments))
        return EXIT_USAGE;
    if (arguments.help || arguments.operand) {
        std::puts("usage: cairn-vehiclebench [options]\n");
        flags_print_help(flags);
        return arguments.help ? EXIT_SUCCESS : EXIT_USAGE;
    }
    const Course course = lay_out(options);
    std::printf("%u cars on %zu triangles\n", options.cars, course.indices.size() / 3);
    std::printf("%-12s %7s %9s %6s %9s %8s\n", "engine", "threads", "ms/step", "ratio", "mean m/s", "upright");
    for (uint32_t threads = 1; threads <= options.threads; threads *= 2)
        if (!compare(course, options, threads))
            return EXIT_UNUSABLE;
    return EXIT_SUCCESS;
}
