// A trace as Chrome Trace Event JSON. Numbers are written from integers, so no locale can change them.
#include "runtime/trace/capture.h"

// Importers add `ts` and `dur` as doubles, and a sum that rounds past the next start breaks their nesting. So each
// slice is drawn this much inside the one that encloses it, and apart from its neighbours.
#define MARGIN 2 // ns

typedef struct Writer {
    bool (*write)(void *context, const void *bytes, size_t size);
    void *context;
    bool failed;
    uint32_t used;
    char text[4096];
} Writer;

static void flush(Writer *out)
{
    out->failed = out->failed || !out->write(out->context, out->text, out->used);
    out->used = 0;
}

static void put_char(Writer *out, char c)
{
    if (out->used == sizeof out->text)
        flush(out);
    out->text[out->used++] = c;
}

static void put(Writer *out, const char *text)
{
    while (*text)
        put_char(out, *text++);
}

static void put_string(Writer *out, const char *text)
{
    put_char(out, '"');
    for (; *text; text++) {
        const unsigned char c = (unsigned char)*text;
        if (c < 0x20 || c == '"' || c == '\\') {
            put(out, "\\u00");
            put_char(out, (char)('0' + c / 16));
            put_char(out, "0123456789abcdef"[c % 16]);
        } else {
            put_char(out, *text);
        }
    }
    put_char(out, '"');
}

static void put_number(Writer *out, const char *before, uint64_t number)
{
    char digits[21] = {0}, *first = &digits[20];
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    put(out, before);
    put(out, first);
}

static void put_microseconds(Writer *out, const char *before, uint64_t ns)
{
    put_number(out, before, ns / 1000);
    put_number(out, ns % 1000 < 10 ? ".00" : ns % 1000 < 100 ? ".0" : ".", ns % 1000);
}

static void open_event(Writer *out, const char *type, const char *name, uint32_t worker)
{
    put(out, ",\n{\"ph\":\"");
    put(out, type);
    put(out, "\",\"name\":");
    put_string(out, name);
    put_number(out, ",\"pid\":1,\"tid\":", worker + 1);
}

static void put_job_arguments(Writer *out, const cairn_trace_event *event)
{
    put_number(out, ",\"args\":{\"job\":", event->job);
    put(out, ",\"phase\":");
    put_string(out, event->phase);
    put_number(out, ",\"first\":", event->first_item);
    put_number(out, ",\"items\":", event->items);
    put_number(out, ",\"of\":", event->job_items);
    if (event->after != CAIRN_NONE)
        put_number(out, ",\"after\":", event->after);
    if (event->island != CAIRN_NONE)
        put_number(out, ",\"island\":", event->island);
    if (event->color != CAIRN_NONE)
        put_number(out, ",\"color\":", event->color);
    put(out, event->stolen ? ",\"stolen\":true}" : ",\"stolen\":false}");
}

static void put_pair(Writer *out, const cairn_trace_event *pair)
{
    put_number(out, "{\"a\":", pair->user_data[0]);
    put_number(out, ",\"b\":", pair->user_data[1]);
    put(out, ",\"shape_a\":");
    put_string(out, cairn_shape_kind_name(pair->shapes[0]));
    put(out, ",\"shape_b\":");
    put_string(out, cairn_shape_kind_name(pair->shapes[1]));
    put_number(out, ",\"triangles\":", pair->items);
    put_microseconds(out, ",\"us\":", pair->value);
    put_char(out, '}');
}

// A pair's tests have no one place in time, so the pairs are arguments of their step, which is entry `index`.
static void put_step_arguments(Writer *out, const Capture *capture, uint32_t index)
{
    put_number(out, ",\"args\":{\"step\":", capture_read(capture, index).event.step);
    put(out, ",\"costliest_pairs\":[");
    for (const char *comma = ""; ++index < capture->info.events;) {
        const cairn_trace_event event = capture_read(capture, index).event;
        if (event.kind == CAIRN_TRACE_STEP)
            break;
        if (event.kind == CAIRN_TRACE_PAIR) {
            put(out, comma);
            put_pair(out, &event);
            comma = ",";
        }
    }
    put(out, "]}");
}

typedef struct Extent {
    uint64_t start, end; // ns, as drawn
} Extent;

// A coarse clock can give a slice no length at the very end of its parent, so it is held inside.
static Extent inset(const cairn_trace_event *event, uint64_t depth, uint64_t parent_end)
{
    Extent drawn = {event->start_ns + depth * MARGIN, event->end_ns};
    drawn.end = drawn.end > drawn.start + (depth + 1) * MARGIN ? drawn.end - (depth + 1) * MARGIN : drawn.start;
    if (drawn.end > parent_end)
        drawn = (Extent){drawn.start < parent_end ? drawn.start : parent_end, parent_end};
    return drawn;
}

static void open_slice(Writer *out, const cairn_trace_event *event, Extent drawn)
{
    static const char *const categories[] = {[CAIRN_TRACE_STEP] = "step",
                                             [CAIRN_TRACE_PHASE] = "phase",
                                             [CAIRN_TRACE_JOB] = "job",
                                             [CAIRN_TRACE_WAIT] = "wait",
                                             [CAIRN_TRACE_PARK] = "park"};
    open_event(out, "X", event->name, event->worker);
    put(out, ",\"cat\":");
    put_string(out, categories[event->kind]);
    put_microseconds(out, ",\"ts\":", drawn.start);
    put_microseconds(out, ",\"dur\":", drawn.end - drawn.start);
}

// Each end lies just inside its slice, which is how an importer finds that slice.
static void put_arrow(Writer *out, const CapturedEvent *entry, Extent drawn, uint32_t id)
{
    const uint64_t source_end = entry->event.start_ns - entry->arrow_length, inside = 5 * MARGIN;
    open_event(out, "s", "after", entry->arrow_worker);
    put_number(out, ",\"cat\":\"after\",\"id\":", id);
    put_microseconds(out, ",\"ts\":", source_end > inside ? source_end - inside : 0);
    put_char(out, '}');
    open_event(out, "f", "after", entry->event.worker);
    put_number(out, ",\"cat\":\"after\",\"bp\":\"e\",\"id\":", id);
    put_microseconds(out, ",\"ts\":", drawn.end > drawn.start + MARGIN ? drawn.start + MARGIN : drawn.start);
    put_char(out, '}');
}

// Viewers draw a value from its time onward, so it goes at the start of the step that it describes.
static void put_counter(Writer *out, const cairn_trace_event *event, uint64_t step_start)
{
    open_event(out, "C", "world", 0);
    put_microseconds(out, ",\"ts\":", step_start);
    put(out, ",\"args\":{");
    put_string(out, event->name);
    put_number(out, ":", event->value);
    put(out, "}}");
}

static void put_header(Writer *out, const Capture *capture)
{
    put_number(out, "{\"displayTimeUnit\":\"ns\",\"otherData\":{\"dropped_events\":", capture->info.dropped_events);
    put(out, "},\"traceEvents\":[\n{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":1,\"tid\":1,"
             "\"args\":{\"name\":\"cairn\"}}");
    for (uint32_t i = 0, named = 0; i < capture->info.events; i++) {
        for (; named <= capture_read(capture, i).event.worker; named++) {
            open_event(out, "M", "thread_name", named);
            put_number(out, ",\"args\":{\"name\":\"worker ", named);
            put(out, "\"}}");
        }
    }
}

bool capture_write_json(const Capture *capture, cairn_trace_detail detail,
                        bool (*write)(void *context, const void *bytes, size_t size), void *context)
{
    Writer out = {.write = write, .context = context};
    put_header(&out, capture);
    uint64_t step_start = 0, step_end = 0, phase_end = 0, phase_real_end = 0;
    for (uint32_t i = 0; i < capture->info.events && !out.failed; i++) {
        const CapturedEvent entry = capture_read(capture, i);
        const cairn_trace_event *event = &entry.event;
        if (event->kind == CAIRN_TRACE_COUNTER)
            put_counter(&out, event, step_start);
        if (event->kind == CAIRN_TRACE_COUNTER || event->kind == CAIRN_TRACE_PAIR)
            continue;
        Extent drawn;
        if (event->kind == CAIRN_TRACE_STEP) {
            drawn = inset(event, 0, UINT64_MAX);
            step_start = drawn.start;
            step_end = phase_end = drawn.end;
            phase_real_end = 0;
        } else if (event->kind == CAIRN_TRACE_PHASE) {
            drawn = inset(event, 1, step_end);
            phase_end = drawn.end;
            phase_real_end = event->end_ns;
        } else {
            drawn = inset(event, 2, event->worker == 0 && event->end_ns <= phase_real_end ? phase_end : step_end);
        }
        open_slice(&out, event, drawn);
        if (detail == CAIRN_TRACE_FULL && event->kind == CAIRN_TRACE_JOB)
            put_job_arguments(&out, event);
        if (detail == CAIRN_TRACE_FULL && event->kind == CAIRN_TRACE_STEP)
            put_step_arguments(&out, capture, i);
        put_char(&out, '}');
        if (entry.arrow_worker != CAIRN_NONE)
            put_arrow(&out, &entry, drawn, i);
    }
    put(&out, "\n]}\n");
    flush(&out);
    return !out.failed;
}
