// A trace: the events of whole steps, in a ring.
#pragma once

#include "runtime/trace/step_log.h"

#include <cairn/trace.h>

// Times are on the system's clock until the event is read.
typedef struct Entry {
    cairn_trace_event event;
    uint32_t arrow_worker; // that ended the job `event.after`, or CAIRN_NONE for no arrow
    uint32_t arrow_length; // ns from that end to this start
} Entry;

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
Entry capture_read(const Capture *capture, uint32_t index);

// False if a write failed.
bool capture_write_json(const Capture *capture, cairn_trace_detail detail,
                        bool (*write)(void *context, const void *bytes, size_t size), void *context);
