// A trace: the events of whole steps, in a ring.
#pragma once

#include "runtime/trace/step_log.h"

#include <cairn/trace.h>

// An event as the ring holds it. Writing these is much of what a trace costs, so they are far smaller than the API's.
typedef struct Entry {
    const char *name;
    uint64_t step;
    uint64_t start, end; // ns on the system's clock
    union {
        struct {
            const char *phase;
            uint32_t number, after, first_item, items, all_items, island;
        } job;
        struct {
            uint64_t value; // of a step: how many entries it has
            uint64_t user_data[2];
            uint32_t triangles;
            uint16_t shapes[2];
        } other;
    };
    uint32_t arrow_length;
    uint32_t kind : 4, worker : 8, color : 8, arrow_worker : 8; // a job's colour is one higher, and 0 if it has none
    uint32_t stolen : 1, has_arrow : 1;
} Entry;

_Static_assert(sizeof(Entry) <= 72 && CAIRN_MAX_THREADS <= 1 << 8, "as trace.h says, and with room for any worker");

typedef struct CapturedEvent {
    cairn_trace_event event;
    uint32_t arrow_worker; // that ended the job `event.after`, or CAIRN_NONE for no arrow
    uint32_t arrow_length; // ns from that end to this start
} CapturedEvent;

typedef struct Capture {
    cairn_trace_def def;
    cairn_trace_info info;
    uint32_t oldest;  // the place of the first entry
    uint32_t pending; // entries of the step that is being added
    bool full;
    Entry entries[]; // def.max_events
} Capture;

void capture_clear(Capture *capture);
bool capture_wants(const Capture *capture, uint64_t step);
void capture_add_step(Capture *capture, const StepLog *log);

// Entry `index` of `info.events`, with times since the trace began.
CapturedEvent capture_read(const Capture *capture, uint32_t index);

// False if a write failed.
bool capture_write_json(const Capture *capture, cairn_trace_detail detail,
                        bool (*write)(void *context, const void *bytes, size_t size), void *context);
