// The settings that shape the result, and the length of the step. The settings mean what cairn_settings says.
#pragma once

#include "physics/base/vec.h"

typedef struct Rules {
    float dt;       // s, of the step in progress or else of the last
    float usual_dt; // s: the step that islands count their substeps for; `dt` itself unless that varies
    Vec3 gravity;
    uint32_t min_substeps, max_substeps, substep_budget;
    float accuracy;
    float contact_slop, push_out_speed, bounce_speed, hit_event_speed;
    float sleep_speed, sleep_time;
    bool continuous, sleep;
} Rules;
