// `cairn-characterbench`: a crowd that roams a mesh, on Cairn and, if the build found it, on Jolt.
#include "bench/characters/crowd.h"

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
    uint32_t characters = 200, steps = 300, rounds = 5, threads = 1;
    float speed = 4, cell = 1;
};

const Flag flags[] = {{"--characters", "N", FLAG_COUNT, offsetof(Options, characters), 1, 5000, "how many (200)"},
                      {"--steps", "N", FLAG_COUNT, offsetof(Options, steps), 1, 36000, "steps to time (300)"},
                      {"--rounds", "N", FLAG_COUNT, offsetof(Options, rounds), 1, 100, "turns for each engine (5)"},
                      {"--threads", "N", FLAG_COUNT, offsetof(Options, threads), 1, 64, "for each engine (1)"},
                      {"--speed", "M/S", FLAG_REAL, offsetof(Options, speed), 0.1, 15, "of the walk (4)"},
                      {"--cell", "M", FLAG_REAL, offsetof(Options, cell), 0.1, 10, "of the ground's mesh (1)"},
                      {}};

struct Entrant {
    const char *name;
    std::unique_ptr<Crowd> (*start)(const Park &park, uint32_t threads);
};

// Ratios are to the last.
const std::vector<Entrant> entrants = {{"cairn", cairn_crowd},
#ifdef WITH_JOLT
                                       {"jolt", jolt_crowd}
#endif
};

constexpr float spacing = 4, verge = 20; // m between the starts, and around them

float height_at(float x, float z)
{
    return 0.3f * std::sin(0.4f * x) * std::cos(0.3f * z);
}

void add_hills(Park &park, float side, float cell)
{
    const auto count = uint32_t((side + 2 * verge) / cell) + 2;
    for (uint32_t k = 0; k < count; k++)
        for (uint32_t i = 0; i < count; i++) {
            const float x = float(i) * cell - verge, z = float(k) * cell - verge;
            const uint32_t at = k * count + i;
            park.vertices.push_back({x, height_at(x, z), z});
            if (i + 1 < count && k + 1 < count)
                park.indices.insert(park.indices.end(), {at, at + count, at + 1, at + 1, at + count, at + count + 1});
        }
}

// It is sunk into the ground, and `half.y` shows above.
void add_block(Park &park, float x, float z, cairn_vec3 half)
{
    const auto first = uint32_t(park.vertices.size());
    for (int i = 0; i < 8; i++)
        park.vertices.push_back(
            {x + (i & 1 ? half.x : -half.x), i & 2 ? height_at(x, z) + half.y : -1, z + (i & 4 ? half.z : -half.z)});
    for (const uint32_t corner :
         {2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 5, 3, 7, 0, 2, 1, 1, 2, 3, 4, 5, 6, 6, 5, 7})
        park.indices.push_back(first + corner);
}

// The starts are a square grid. With `built`, walls and flights of three steps stand between them, in the same mesh.
Park lay_out(const Options &options, bool built, bool bodies)
{
    Park park = {{}, {}, {}, bodies};
    const auto columns = uint32_t(std::ceil(std::sqrt(options.characters)));
    add_hills(park, spacing * float(columns), options.cell);
    for (uint32_t i = 0; i < options.characters; i++) {
        const uint32_t row = i / columns;
        const float x = spacing * float(i % columns), z = spacing * float(row);
        park.starts.push_back({x, height_at(x, z) + 1, z});
        if (built && i % 3 == 0)
            add_block(park, x + spacing / 2, z + spacing / 2,
                      i % 2 ? cairn_vec3{1.5f, 3, 0.1f} : cairn_vec3{0.1f, 3, 1.5f});
        for (const float stair : {1.0f, 2.0f, 3.0f})
            if (built && i % 3 == 1)
                add_block(park, x + spacing / 2, z + spacing / 2,
                          {1.6f - 0.3f * stair, 0.2f * stair, 1.6f - 0.3f * stair});
    }
    return park;
}

// Each walks in circles of its own, which cross the others', and jumps every five seconds.
cairn_character_input input_of(const Options &options, uint32_t character, uint32_t step)
{
    const float radius = 3 + float(character % 5), sense = character % 2 ? 1 : -1;
    const float heading = 2.4f * float(character) + sense * options.speed / radius * float(step) * step_seconds;
    return {{options.speed * std::cos(heading), 0, options.speed * std::sin(heading)},
            (step + 7 * character) % 300 ? 0.0f : 4.0f};
}

// Means over the run. The last two show that the engines did the same work.
struct Result {
    double ms = 0, speed = 0, standing = 0;
};

bool run(Crowd &crowd, const Options &options, Result &result)
{
    std::vector<cairn_character_input> inputs(options.characters);
    std::vector<cairn_position> before(options.characters);
    const double moves = double(options.characters) * options.steps;
    for (uint32_t step = 0; step < options.steps; step++) {
        for (uint32_t i = 0; i < options.characters; i++) {
            inputs[i] = input_of(options, i, step);
            before[i] = crowd.find(i).position;
        }
        const auto start = std::chrono::steady_clock::now();
        if (!crowd.step(inputs))
            return false;
        result.ms +=
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / options.steps;
        for (uint32_t i = 0; i < options.characters; i++) {
            const Whereabouts now = crowd.find(i);
            result.speed +=
                std::hypot(now.position.x - before[i].x, now.position.z - before[i].z) / step_seconds / moves;
            result.standing += now.stands / moves;
        }
    }
    return true;
}

// The entrants take turns, and each one's median round is reported.
bool compare(const Options &options, bool built, bool bodies)
{
    const Park park = lay_out(options, built, bodies);
    std::vector<std::vector<Result>> results(entrants.size(), std::vector<Result>(options.rounds));
    for (uint32_t round = 0; round < options.rounds; round++)
        for (size_t i = 0; i < entrants.size(); i++) {
            const std::unique_ptr<Crowd> crowd = entrants[i].start(park, options.threads);
            if (!crowd || !run(*crowd, options, results[i][round]))
                return complain("%s failed", entrants[i].name);
        }
    for (std::vector<Result> &rounds : results)
        std::sort(rounds.begin(), rounds.end(), [](const Result &a, const Result &b) { return a.ms < b.ms; });
    for (size_t i = 0; i < entrants.size(); i++) {
        const Result &median = results[i][options.rounds / 2];
        std::printf("%-6s %-7s %-7s %8.3f %6.2f %9.2f %8.0f%%\n", built ? "built" : "hills", bodies ? "yes" : "no",
                    entrants[i].name, median.ms, results.back()[options.rounds / 2].ms / median.ms, median.speed,
                    100 * median.standing);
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
        std::puts("usage: cairn-characterbench [options]\n");
        flags_print_help(flags);
        return arguments.help ? EXIT_SUCCESS : EXIT_USAGE;
    }
    std::printf("%-6s %-7s %-7s %8s %6s %9s %9s\n", "level", "bodies", "engine", "ms/step", "ratio", "mean m/s",
                "standing");
    for (const bool built : {false, true})
        for (const bool bodies : {false, true})
            if (!compare(options, built, bodies))
                return EXIT_UNUSABLE;
    return EXIT_SUCCESS;
}
