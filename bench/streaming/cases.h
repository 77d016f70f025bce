// The cases of `cairn-streamingbench`, and how they measure and report. A case is a function in a file of its own, with
// a line in main.cpp. Jolt's side is in jolt_NAME.cpp, and is there if WITH_JOLT is defined.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <vector>

// Does one turn's work, and returns the ms of the part that counts; or a negative number if it failed.
using Turn = std::function<double()>;

template <typename Work> double ms_of(Work &&work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

// A row of the table. An engine that is absent has no turn.
struct Contest {
    const char *name;
    Turn cairn;
    const char *peer_name;
    Turn peer;
};

// The two take turns, and the row gives each one's median and their ratio. Complains and returns false if a turn fails.
bool report(const Contest &contest, uint32_t rounds);

// Sets Jolt up, once.
void start_jolt();

bool bench_cooking(uint32_t rounds);
bool bench_tiles(uint32_t rounds);
bool bench_million(uint32_t rounds);
bool bench_level_state(uint32_t rounds);
bool bench_editing(uint32_t rounds);
