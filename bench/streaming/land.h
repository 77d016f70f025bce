// What the benchmark of tiles asks of an engine. All run on one thread, but for the loader.
#pragma once

#include "bench/streaming/cases.h"

#include <cairn/base.h>

#include <memory>
#include <vector>

constexpr uint32_t box_sizes = 16;
constexpr float step_seconds = 1.0f / 60;

struct Box {
    cairn_vec3 position;
    uint32_t size; // below box_sizes
};

inline cairn_vec3 half_extents_of(uint32_t size)
{
    return {0.5f + 0.02f * float(size), 0.5f, 0.8f - 0.02f * float(size)};
}

struct Land {
    virtual ~Land() = default;
    virtual void add_crate(cairn_vec3 position) = 0; // dynamic, of size 0, and never asleep
    virtual void step() = 0;
};

// It has so many places for tiles, which are all of one size.
struct TiledLand : Land {
    virtual void prepare(uint32_t place, const std::vector<Box> &boxes) = 0; // on the loader's thread
    virtual void add(uint32_t place) = 0;
    virtual void remove(uint32_t place) = 0;
    virtual void clean_up(uint32_t place) = 0; // on the loader's thread, after `remove`
};

struct PlainLand : Land {
    virtual void add_static(const Box &box) = 0;
    virtual bool ray_hits(cairn_vec3 origin, cairn_vec3 way) const = 0;
};

std::unique_ptr<TiledLand> cairn_tiled_land(uint32_t places, uint32_t tile_size, bool stages);
std::unique_ptr<TiledLand> jolt_tiled_land(uint32_t places, uint32_t tile_size);
std::unique_ptr<PlainLand> cairn_plain_land();
std::unique_ptr<PlainLand> box3d_plain_land();

// Prints the sizes and costs of rollback and of views, for a level of these tiles with these crates on it.
bool cairn_report_state(const std::vector<std::vector<Box>> &tiles, const std::vector<cairn_vec3> &crates,
                        uint32_t rounds);
