// What the comparison needs of an engine. Each runs at its own defaults, with damping off, and averages the friction
// of two surfaces.
#pragma once

#include "runtime/tools/scenes/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GRAVITY (-9.81f)
#define STEP_SECONDS (1.0f / 60)

enum {
    PRISM_SIDES = 16,   // of the hull that stands in for a cylinder, in an engine that has none
    MAX_OVERLAPS = 1024 // of one query
};

typedef struct Ray {
    cairn_vec3 origin, translation;
} Ray;

// A sphere or a cube to find overlaps with.
typedef struct Probe {
    cairn_shape_kind kind;
    float half_size; // m
} Probe;

// What a scene asks of every engine.
typedef struct Rules {
    bool sleep;
    bool bullets; // every dynamic body is swept against all others
    bool stiff;   // the scene collapses under PhysX's default solver, so PhysX takes its other one
} Rules;

typedef struct EngineSetup {
    uint32_t threads;
    cairn_settings settings; // for Cairn alone
    Rules rules;
} EngineSetup;

typedef struct Engine {
    const char *name; // as --engines takes it
    uint32_t max_threads;
    void (*describe)(char *text, size_t size); // its version and settings

    // A peer is given only scenes that peers_can_hold(). Null on failure.
    void *(*create)(const Scene *scene, const EngineSetup *setup);
    void (*destroy)(void *world);
    bool (*step)(void *world); // false if it failed, or dropped contacts
    void (*read_poses)(void *world, cairn_pose *poses);

    // These run on the calling thread. The first gives how far along each ray its closest hit is, or 1. The second
    // counts the bodies that the probe overlaps at each pose, in the engine's quickest way.
    void (*cast_rays)(void *world, const Ray *rays, uint32_t count, float *fractions);
    void (*count_overlaps)(void *world, Probe probe, const cairn_pose *poses, uint32_t count, uint32_t *overlaps);

    bool plain_scenes_only; // its side builds neither the game set nor the scene for overlaps
} Engine;

extern const Engine own_engine, box3d_engine, jolt_engine, physx_engine, bullet_engine;

#ifdef __cplusplus
}
#endif
