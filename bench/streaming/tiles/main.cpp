// What streaming costs the game thread, beside Jolt and Box3D. The engines take turns, and medians are reported.
#include "bench/streaming/tiles/land.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <random>
#include <string>
#include <thread>

double microseconds()
{
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

namespace
{

constexpr uint32_t tile_size = 5000, tile_columns = 71, places = 10;
constexpr float spacing = 2; // m

double time_of(const std::function<void()> &work)
{
    const double start = microseconds();
    work();
    return microseconds() - start;
}

double median(std::vector<double> values)
{
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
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

struct Streamer {
    const char *name;
    std::function<std::unique_ptr<TiledLand>()> start;
    std::vector<double> first_add, later_add, removal; // each with the step after it
};

// Place 0 keeps its tile, with a crate on it. The others are filled, and then each is given a new tile twice.
void stream(Streamer &streamer)
{
    const std::unique_ptr<TiledLand> land = streamer.start();
    land->add_crate(on_top_of(tile_of(0)[0]));
    for (uint32_t number = 0; number < 3 * places; number++) {
        const uint32_t place = number ? 1 + (number - 1) % (places - 1) : 0;
        if (number >= places) {
            streamer.removal.push_back(time_of([&] { land->remove(place), land->step(); }));
            std::thread([&] { land->clean_up(place); }).join();
        }
        std::thread([&] { land->prepare(place, tile_of(number)); }).join();
        land->step();
        const double time = time_of([&] { land->add(place), land->step(); });
        if (number)
            (number < places ? streamer.first_add : streamer.later_add).push_back(time);
    }
}

void compare_tiles()
{
    std::vector<Streamer> streamers = {
        {"Cairn", [] { return cairn_tiled_land(places, tile_size, true); }, {}, {}, {}},
        {"Cairn, unstaged", [] { return cairn_tiled_land(places, tile_size, false); }, {}, {}, {}},
#ifdef WITH_JOLT
        {"Jolt", [] { return jolt_tiled_land(places, tile_size); }, {}, {}, {}},
#endif
    };
    for (int round = 0; round < 5; round++)
        for (Streamer &streamer : streamers)
            stream(streamer);
    std::printf("A tile of %u boxes and the step after it, in us\n", tile_size);
    std::printf("%-16s %12s %8s %13s %8s\n", "", "add, new room", "worst", "add, old room", "remove");
    for (const Streamer &streamer : streamers)
        std::printf("%-16s %13.0f %8.0f %13.0f %8.0f\n", streamer.name, median(streamer.first_add),
                    *std::max_element(streamer.first_add.begin(), streamer.first_add.end()), median(streamer.later_add),
                    median(streamer.removal));
}

// The rays tell whether a quick first step has left a poor tree.
void fill_and_step(const char *name, PlainLand &land, const std::vector<Box> &boxes)
{
    constexpr uint32_t crates = 100, rays = 20000;
    const double creation = time_of([&] {
        for (const Box &box : boxes)
            land.add_static(box);
    });
    for (uint32_t i = 0; i < crates; i++)
        land.add_crate(on_top_of(boxes[i * boxes.size() / crates]));
    const double first = time_of([&] { land.step(); });
    double worst = 0;
    for (int step = 0; step < 100; step++)
        worst = std::max(worst, time_of([&] { land.step(); }));
    uint32_t hits = 0;
    const double casting = time_of([&] {
        for (size_t i = 0; i < rays; i++)
            hits += land.ray_hits(on_top_of(boxes[i * 7919 % boxes.size()]), {30, -1, 20});
    });
    std::printf("%-16s %9.0f %11.2f %15.2f %11.2f %6.1f%%\n", name, creation / 1e3, first / 1e3, worst / 1e3,
                casting / rays, 100.0 * hits / rays);
}

void compare_first_steps(bool shuffled)
{
    std::vector<Box> boxes = grid_of(1000000, 1000, 0);
    if (shuffled)
        std::shuffle(boxes.begin(), boxes.end(), std::mt19937(1)); // NOLINT(cert-msc32-c,cert-msc51-cpp): to repeat
    std::printf("A million static boxes, made %s\n", shuffled ? "in random order" : "row by row");
    std::printf("%-16s %9s %11s %15s %11s %7s\n", "", "create ms", "1st step ms", "worst later ms", "us per ray",
                "hit");
    fill_and_step("Cairn", *cairn_plain_land(), boxes);
#ifdef WITH_BOX3D
    fill_and_step("Box3D", *box3d_plain_land(), boxes);
#endif
}

void report_state()
{
    std::vector<std::vector<Box>> tiles;
    std::vector<cairn_vec3> crates;
    for (uint32_t number = 0; number < places; number++) {
        tiles.push_back(tile_of(number));
        for (uint32_t i = 0; i < tile_size; i += 100)
            crates.push_back(on_top_of(tiles.back()[i]));
    }
    std::printf("%u level bodies and %zu others, awake\n", places * tile_size, crates.size());
    cairn_report_state(tiles, crates);
}

} // namespace

int main(int argc, char **argv)
{
    const std::string part = argc == 2 ? argv[1] : "";
    if (part == "tiles")
        compare_tiles();
    else if (part == "rows" || part == "shuffled")
        compare_first_steps(part == "shuffled");
    else if (part == "state")
        report_state();
    else
        return std::puts("usage: cairn-tilebench tiles | rows | shuffled | state"), EXIT_FAILURE;
    return EXIT_SUCCESS;
}
