// The scene that is open: its world, its past, and the trace of its last step.
#pragma once

#include "runtime/tools/scenes/open.h"
#include "runtime/tools/viewer/hand.h"
#include "runtime/tools/viewer/history.h"
#include "runtime/tools/viewer/picked.h"
#include "runtime/tools/viewer/playback.h"

#define SPEC_SIZE 4096
#define TIMED_STEPS 180

typedef struct Simulation {
    char spec[SPEC_SIZE];
    OpenScene scene;
    Player player;
    Hand hand;
    History history;   // empty for a recording, which has its keyframes
    Playback playback; // of a recording
    Picked picked;     // as of simulation_inspect()

    cairn_trace_event *events; // of the last step; none after a rewind
    uint32_t event_count, event_capacity;
    uint64_t dropped_events;
    float step_ms[TIMED_STEPS]; // oldest first
} Simulation;

// Null on failure, and `error` gives the cause.
Simulation *simulation_open(const char *spec, const OpenOptions *options, size_t history_bytes,
                            char error[OPEN_ERROR_SIZE]);
void simulation_close(Simulation *simulation);

// As scene_note(), and for a recording what is amiss with it.
bool simulation_note(const Simulation *simulation, uint32_t index, char note[SCENE_NOTE_SIZE]);

// Makes the present a moment that can be rewound to.
void simulation_record(Simulation *simulation);

// Without `record` the step cannot be rewound to. A recording takes its own next step.
cairn_status simulation_step(Simulation *simulation, Controls controls, float dt, bool record);
cairn_status simulation_go_to(Simulation *simulation, uint32_t frame);

// As playback_head_for().
cairn_status simulation_head_for(Simulation *simulation, uint32_t step, bool *jumped);

// Brings `picked` up to date, and goes on with a recording's search for the calls on that body.
void simulation_inspect(Simulation *simulation);

// Draws the world, with its wheels and the hand. The arrays grow as needed; the caller frees them.
cairn_status simulation_draw(const Simulation *simulation, const cairn_debug_def *def, cairn_debug_drawing *drawing);

// Adds a recording's queries to that.
void simulation_draw_queries(const Simulation *simulation, const cairn_debug_def *def, cairn_debug_drawing *drawing);
