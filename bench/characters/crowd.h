// What each engine's side of the character benchmark does: walk a crowd of capsules over one static mesh.
#pragma once

#include <cairn/character.h>

#include <memory>
#include <vector>

constexpr float step_seconds = 1.0f / 60;
constexpr float capsule_half_height = 0.6f, capsule_radius = 0.3f; // m

struct Park {
    std::vector<cairn_vec3> vertices;
    std::vector<uint32_t> indices;
    std::vector<cairn_position> starts;
    bool bodies; // each character has one, so that they block each other
};

struct Whereabouts {
    cairn_position position;
    bool stands;
};

struct Crowd {
    virtual ~Crowd() = default;

    // One step of the world, and one move of each character, with stairs and keeping to the ground.
    virtual bool step(const std::vector<cairn_character_input> &inputs) = 0;
    virtual Whereabouts find(uint32_t character) const = 0;
};

// Null if it fails.
std::unique_ptr<Crowd> cairn_crowd(const Park &park, uint32_t threads);
std::unique_ptr<Crowd> jolt_crowd(const Park &park, uint32_t threads);
