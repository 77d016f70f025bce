// What the comparison needs of an engine. Each runs at its own defaults, with damping and sleep off.
#pragma once

#include "runtime/tools/scenes/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GRAVITY (-9.81f)
#define STEP_SECONDS (1.0f / 60)

typedef struct Ray {
    cairn_vec3 origin, translation;
} Ray;

typedef struct EngineSetup {
    uint32_t threads;
    cairn_settings settings; // for Cairn alone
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

    // On the calling thread: how far along each ray its closest hit is, or 1. Null if the engine has no ray casts.
    void (*cast_rays)(void *world, const Ray *rays, uint32_t count, float *fractions);
} Engine;

extern const Engine cairn_engine, box3d_engine, jolt_engine, bullet_engine;

#ifdef __cplusplus
}
#endif
