// A static shape under sleeping crates, which is edited in place: the same scenes for each engine.
#pragma once

#include "bench/streaming/cases.h"

#include <cairn/cairn.h>

#include <memory>

constexpr uint32_t ground_side = 1025, crater_side = 8;
constexpr float crate_half = 0.3f, brick_half = 0.25f, step_seconds = 1.0f / 60;

// It has either ground or bricks.
struct Site {
    std::vector<float> heights; // of ground with cells of 1 m
    std::vector<cairn_vec3> bricks, crates;
};

struct EditedWorld {
    virtual ~EditedWorld() = default;

    // Each includes all that the engine needs to go on rightly: new bounds, and waking what is near.
    virtual bool set_heights(uint32_t x, uint32_t z, const float *heights) = 0;
    virtual bool remove_brick(uint32_t id) = 0;

    virtual void step() = 0;
    virtual uint32_t awake() const = 0;
};

std::unique_ptr<EditedWorld> jolt_edited_world(const Site &site);
