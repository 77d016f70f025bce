// What streaming costs the game thread, beside Jolt and Box3D.
#include "bench/streaming/land.h"

#include <algorithm>
#include <cstdio>
#include <random>
#include <thread>

namespace
{

constexpr uint32_t tile_size = 5000, tile_columns = 71, places = 10;
constexpr float spacing = 2; // m

using Times = std::vector<double>; // ms

// One run gives several kinds of time, so the engines take their turns first, and the rows are made afterwards.
bool report_times(const char *name, const Times &ours, const char *peer_name, const Times &theirs)
{
    const auto turns_of = [](const Times &times) -> Turn {
        return [&times, next = size_t{0}]() mutable { return times[next++]; };
    };
    return report({name, turns_of(ours), peer_name, theirs.empty() ? nullptr : turns_of(theirs)},
                  uint32_t(ours.size()));
}

std::vector<Box> grid_of(uint32_t count, uint32_t columns, float left)
{
    std::vector<Box> boxes;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = i / columns;
        boxes.push_back({{left + spacing * float(i % columns), 0, spacing * float(row)}, i * 7 % box_sizes});
    }
    return boxes;
}

std::vector<Box> tile_of(uint32_t number)
{
    return grid_of(tile_size, tile_columns, spacing * tile_columns * float(number));
}

cairn_vec3 on_top_of(const Box &box)
{
    return {box.position.x, 1, box.position.z};
}

// Each is with the step after it.
struct TileTimes {
    Times first_add, later_add, removal;
};

// Place 0 keeps its tile, with a crate on it. The others are filled, and then each is given a new tile twice.
void stream(TiledLand &land, TileTimes &times)
{
    land.add_crate(on_top_of(tile_of(0)[0]));
    for (uint32_t number = 0; number < 3 * places; number++) {
        const uint32_t place = number ? 1 + (number - 1) % (places - 1) : 0;
        if (number >= places) {
            times.removal.push_back(ms_of([&] { land.remove(place), land.step(); }));
            std::thread([&] { land.clean_up(place); }).join();
        }
        std::thread([&] { land.prepare(place, tile_of(number)); }).join();
        land.step();
        const double time = ms_of([&] { land.add(place), land.step(); });
        if (number)
            (number < places ? times.first_add : times.later_add).push_back(time);
    }
}

struct FillTimes {
    Times creation, first_step, worst_step, rays;
};

// The later steps and the rays tell whether a quick first step has only put work off. Every ray must hit.
void fill_and_step(PlainLand &land, const std::vector<Box> &boxes, FillTimes &times)
{
    constexpr uint32_t crates = 100, steps = 100, rays = 10000;
    times.creation.push_back(ms_of([&] {
        for (const Box &box : boxes)
            land.add_static(box);
    }));
    for (uint32_t i = 0; i < crates; i++)
        land.add_crate(on_top_of(boxes[i * boxes.size() / crates]));
    times.first_step.push_back(ms_of([&] { land.step(); }));
    double worst = 0;
    for (uint32_t step = 0; step < steps; step++)
        worst = std::max(worst, ms_of([&] { land.step(); }));
    times.worst_step.push_back(worst);
    uint32_t hits = 0;
    const double casting = ms_of([&] {
        for (size_t i = 0; i < rays; i++) {
            const cairn_vec3 target = boxes[i * 7919 % boxes.size()].position;
            hits += land.ray_hits({target.x - 30, 2, target.z - 20}, {30, -2, 20});
        }
    });
    times.rays.push_back(hits == rays ? casting : -1);
}

bool compare_first_steps(const char *order, const std::vector<Box> &boxes, uint32_t rounds)
{
    FillTimes ours, theirs;
    for (uint32_t round = 0; round < rounds; round++) {
        fill_and_step(*cairn_plain_land(), boxes, ours);
#ifdef WITH_BOX3D
        fill_and_step(*box3d_plain_land(), boxes, theirs);
#endif
    }
    return report_times(order, ours.creation, "Box3D", theirs.creation) &&
           report_times("  the first step", ours.first_step, "Box3D", theirs.first_step) &&
           report_times("  the worst of the next 100", ours.worst_step, "Box3D", theirs.worst_step) &&
           report_times("  10,000 rays", ours.rays, "Box3D", theirs.rays);
}

} // namespace

bool bench_tiles(uint32_t rounds)
{
    TileTimes staged, unstaged, theirs;
    for (uint32_t round = 0; round < rounds; round++) {
        stream(*cairn_tiled_land(places, tile_size, true), staged);
        stream(*cairn_tiled_land(places, tile_size, false), unstaged);
#ifdef WITH_JOLT
        stream(*jolt_tiled_land(places, tile_size), theirs);
#endif
    }
    return report_times("add a tile of 5,000 boxes, and step", staged.first_add, "Jolt", theirs.first_add) &&
           report_times("  where another has been", staged.later_add, "Jolt", theirs.later_add) &&
           report_times("  there, but not staged", unstaged.later_add, "Jolt", theirs.later_add) &&
           report_times("remove it, and step", staged.removal, "Jolt", theirs.removal);
}

bool bench_million(uint32_t rounds)
{
    std::vector<Box> boxes = grid_of(1000000, 1000, 0);
    if (!compare_first_steps("create a million static boxes, row by row", boxes, rounds))
        return false;
    std::shuffle(boxes.begin(), boxes.end(), std::mt19937(1)); // NOLINT(cert-msc32-c,cert-msc51-cpp): to repeat
    return compare_first_steps("create them in random order", boxes, rounds);
}

bool bench_level_state(uint32_t rounds)
{
    std::vector<std::vector<Box>> tiles;
    std::vector<cairn_vec3> crates;
    for (uint32_t number = 0; number < places; number++) {
        tiles.push_back(tile_of(number));
        for (uint32_t i = 0; i < tile_size; i += 100)
            crates.push_back(on_top_of(tiles.back()[i]));
    }
    std::printf("%u level bodies and %zu others, awake\n", places * tile_size, crates.size());
    return cairn_report_state(tiles, crates, rounds);
}
