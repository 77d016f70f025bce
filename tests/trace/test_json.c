// The JSON of a trace, read back by a strict parser, for names and clocks that no real step has.
#include "runtime/trace/capture.h"
#include "tests/check.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PIECES 200
#define AWKWARD_NAME "a \"b\" \\ \n\t\x01 \xc3\xa9"

typedef struct Text {
    char bytes[1 << 17];
    size_t size;
} Text;

static bool append(void *context, const void *bytes, size_t size)
{
    Text *text = context;
    assert_true(text->size + size <= sizeof text->bytes);
    memcpy(text->bytes + text->size, bytes, size);
    text->size += size;
    return true;
}

// A step that is one phase, filled by pieces that each start when the last ends. `lengths` repeat, in ns.
static json_t *trace_of_pieces(const uint32_t *lengths, uint32_t length_count, cairn_trace_detail detail)
{
    static Record records[PIECES + 2];
    RecordBuffer buffer = {.records = records, .capacity = PIECES + 2};
    uint64_t now = 1700000000000000000U; // too large for a double to hold its nanoseconds
    record_add(&buffer, &(Record){.kind = RECORD_RUN, .name = "step", .start = now, .count = 1});
    record_add(&buffer, &(Record){.kind = RECORD_PHASE, .name = "phase", .start = now});
    for (uint32_t i = 0; i < PIECES; i++, now = records[buffer.count - 1].end)
        record_add(&buffer, &(Record){.kind = RECORD_PIECE,
                                      .name = AWKWARD_NAME,
                                      .start = now,
                                      .end = now + lengths[i % length_count]});
    records[0].end = records[1].end = now;
    StepLog log = {.number = 1, .buffers = &buffer, .slots = 1};
    step_log_tally(&log);

    Capture *capture = calloc(1, sizeof *capture + (PIECES + 2) * sizeof(Entry));
    assert_non_null(capture);
    capture->def.max_events = PIECES + 2;
    capture_add_step(capture, &log);
    static Text text;
    text.size = 0;
    assert_true(capture_write_json(capture, detail, append, &text));
    free(capture);
    json_t *trace = json_loadb(text.bytes, text.size, JSON_REJECT_DUPLICATES, NULL);
    assert_non_null(trace);
    return trace;
}

static double number_at(const json_t *trace, size_t event, const char *key)
{
    const json_t *value = json_object_get(json_array_get(json_object_get(trace, "traceEvents"), event), key);
    assert_true(json_is_number(value));
    return json_number_value(value);
}

enum { STEP = 2, PHASE, FIRST_PIECE }; // places in the list, after the names of the process and the thread

static double end_of(const json_t *trace, size_t event)
{
    return number_at(trace, event, "ts") + number_at(trace, event, "dur");
}

TEST(slices_that_touch_stay_apart_when_added_as_doubles)
{
    json_t *trace = trace_of_pieces((const uint32_t[]){1003}, 1, CAIRN_TRACE_FULL);
    assert_near(number_at(trace, STEP, "dur"), PIECES * 1.003, 0.01);
    assert_true(number_at(trace, STEP, "ts") < number_at(trace, PHASE, "ts"));
    assert_true(number_at(trace, PHASE, "ts") < number_at(trace, FIRST_PIECE, "ts"));
    for (size_t i = FIRST_PIECE + 1; i < FIRST_PIECE + PIECES; i++)
        assert_true(end_of(trace, i - 1) < number_at(trace, i, "ts"));
    assert_true(end_of(trace, FIRST_PIECE + PIECES - 1) < end_of(trace, PHASE) &&
                end_of(trace, PHASE) < end_of(trace, STEP));
    json_decref(trace);
}

TEST(slices_of_no_length_stay_inside_their_phase)
{
    json_t *trace = trace_of_pieces((const uint32_t[]){0, 100, 0, 0}, 4, CAIRN_TRACE_FULL);
    for (size_t i = FIRST_PIECE; i < FIRST_PIECE + PIECES; i++)
        assert_true(lround(1000 * end_of(trace, i)) <= lround(1000 * end_of(trace, PHASE)));
    json_decref(trace);
}

TEST(names_stay_text_and_arguments_are_optional)
{
    for (cairn_trace_detail detail = CAIRN_TRACE_FULL; detail <= CAIRN_TRACE_NAMES_ONLY; detail++) {
        json_t *trace = trace_of_pieces((const uint32_t[]){50}, 1, detail);
        const json_t *piece = json_array_get(json_object_get(trace, "traceEvents"), FIRST_PIECE);
        assert_string_equal(json_string_value(json_object_get(piece, "name")), AWKWARD_NAME);
        assert_int_equal(json_object_get(piece, "args") != NULL, detail == CAIRN_TRACE_FULL);
        json_decref(trace);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slices_that_touch_stay_apart_when_added_as_doubles),
        cmocka_unit_test(slices_of_no_length_stay_inside_their_phase),
        cmocka_unit_test(names_stay_text_and_arguments_are_optional),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
