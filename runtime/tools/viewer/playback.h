// A recording in the viewer: where it stands, the step that it is heading for, and what the game did around there.
#pragma once

#include <cairn/cairn.h>

#define NAME_SIZE (CAIRN_MAX_RECORDED_TEXT + 1)

typedef struct Playback {
    cairn_replay *replay; // null unless the scene is a recording
    cairn_replay_info info;
    cairn_recorded_step *steps; // by step; the first is zeros
    uint32_t slowest_step;
    uint32_t goal; // a seek is under way while this is after the present step

    // Those that came between the present step and the next, and so saw the world as it is shown.
    cairn_recorded_query *queries;
    uint32_t query_count, query_capacity;

    // The steps before which the game made calls on one body, as far as they have been searched for.
    cairn_body watched;
    uint32_t searched;
    uint32_t *call_steps, call_step_count, call_step_capacity;
} Playback;

cairn_status playback_open(Playback *playback, cairn_replay *replay);
void playback_close(Playback *playback);

cairn_status playback_step(Playback *playback);

// Sets the goal, which steps then reach; so the window stays alive, and the goal has a trace. It first loads a keyframe
// if that is the shorter way, and then sets `jumped`.
cairn_status playback_head_for(Playback *playback, uint32_t step, bool *jumped);

// The first marker after the goal, or else the very first. There must be one.
const cairn_marker *playback_next_marker(const Playback *playback);

// Goes on with the search for the calls on a body, through about so many of the game's calls.
void playback_watch(Playback *playback, cairn_body body, uint32_t most_calls);

// Adds the queries. There must be room for two lines, a point and a shape for each.
void playback_draw_queries(const Playback *playback, const cairn_world *world, const cairn_debug_def *def,
                           cairn_debug_drawing *drawing);
