// The calls and queries that came before a step, read without playing them.
#include "runtime/record/compare_values.h"
#include "runtime/record/replay.h"

#include <stdarg.h>
#include <stdio.h>

#define MAX_LISTED_ITEMS 4 // of an array

// Room for the defaults of any argument that has them.
typedef union AnyValue {
    cairn_vehicle largest;
    uint64_t alignment;
} AnyValue;

typedef struct Text {
    char *end;
    size_t room;
} Text;

static void add(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);

// What does not fit is cut off, and three dots say so.
static void add(Text *text, const char *format, ...)
{
    if (!text->room)
        return;
    va_list values;
    va_start(values, format);
    const size_t length = (size_t)vsnprintf(text->end, text->room, format, values);
    va_end(values);
    if (length >= text->room)
        memcpy(text->end + text->room - sizeof "...", "...", sizeof "...");
    *text = length < text->room ? (Text){text->end + length, text->room - length} : (Text){NULL, 0};
}

static bool is_handle(const Layout *layout)
{
    return layout->field_count == 2 && strcmp(layout->fields[1].name, "stamp") == 0;
}

static void describe(Text *text, const Layout *layout, const char *value, const char *usual);

static void describe_field(Text *text, const Field *field, const char *value, const char *usual)
{
    const uint32_t length = field_length(field);
    for (size_t item = 0; item < length; item++) {
        const size_t at = item * field_width(field);
        char number[VALUE_SIZE];
        add(text, "%s", item ? ", " : length > 1 ? "(" : "");
        if (field->inner) {
            describe(text, field->inner, value + at, usual ? usual + at : NULL);
        } else {
            print_number(field->type, value + at, number);
            add(text, "%s", number);
        }
    }
    add(text, "%s", length > 1 ? ")" : "");
}

// Padding does not count.
static bool is_as_usual(const Field *field, const char *own, const char *usual)
{
    if (!field->inner)
        return memcmp(own, usual, field->size) == 0;
    for (uint32_t at = 0; at < field->size; at += field->inner->size)
        if (values_differ(field->inner, own + at, usual + at, &(cairn_difference){0}))
            return false;
    return true;
}

// Leaves out the fields that are as in `usual`, if that is not null.
static void describe(Text *text, const Layout *layout, const char *value, const char *usual)
{
    if (is_handle(layout)) {
        const cairn_body *handle = (const void *)value;
        handle->stamp ? add(text, "%u", handle->index) : add(text, "none");
        return;
    }
    const bool is_lone = !*layout->fields[0].name, is_vector = strcmp(layout->fields[0].name, "x") == 0;
    const char *separator = "";
    add(text, "%s", is_lone ? "" : "(");
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        const char *own = value + field->offset, *other = usual && !is_vector ? usual + field->offset : NULL;
        if (field->role != ROLE_LASTING || (other && is_as_usual(field, own, other)))
            continue;
        add(text, "%s", separator);
        if (!is_lone && !is_vector)
            add(text, "%s ", field->name);
        describe_field(text, field, own, other);
        separator = ", ";
    }
    add(text, "%s", is_lone ? "" : ")");
}

static void describe_rows(Text *text, const Column *column, const char *rows, uint32_t count, uint32_t item)
{
    const ValueType *type = column->type;
    const bool has_defaults = type->set_defaults && type->layout.size <= sizeof(AnyValue);
    const bool is_single = column->is_array && item < count;
    const uint32_t first = is_single ? item : 0, end = is_single ? item + 1 : min_u32(count, MAX_LISTED_ITEMS);
    AnyValue usual;
    if (has_defaults)
        type->set_defaults(&usual);
    is_single ? add(text, "%s[%u]", column->name, item) : add(text, "%s", column->name);
    for (size_t row = first; row < end; row++) {
        add(text, " ");
        describe(text, &type->layout, rows + row * type->layout.size, has_defaults ? (const char *)&usual : NULL);
    }
    if (!is_single && end < count)
        add(text, " and %u more", count - end);
}

// Of each array it gives only `item`, unless that is NONE.
static void describe_call(const RecordedCall *call, uint32_t item, cairn_recorded_call *described)
{
    Column columns[MAX_COLUMNS];
    const uint32_t count = list_columns(call->form, columns);
    Text text = {described->arguments, sizeof described->arguments};
    *described = (cairn_recorded_call){.name = call->form->name};
    for (uint32_t i = 0; i < count; i++) {
        if (!call->arguments.counts[i])
            continue;
        add(&text, "%s", *described->arguments ? ", " : "");
        describe_rows(&text, &columns[i], call->arguments.values[i], call->arguments.counts[i], item);
    }
}

static bool holds_body(const Layout *layout, const char *value, cairn_body body)
{
    if (layout == &body_value.layout)
        return memcmp(value, &body, sizeof body) == 0;
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++)
        for (uint32_t at = 0; field->inner && at < field->size; at += field->inner->size)
            if (holds_body(field->inner, value + field->offset + at, body))
                return true;
    return false;
}

// Sets `item` if it is an array's item that names the body.
static bool names_body(const RecordedCall *call, cairn_body body, uint32_t *item)
{
    Column columns[MAX_COLUMNS];
    const uint32_t count = list_columns(call->form, columns);
    for (uint32_t i = 0; i < count; i++) {
        const Layout *layout = &columns[i].type->layout;
        for (uint32_t row = 0; row < call->arguments.counts[i]; row++)
            if (holds_body(layout, (const char *)call->arguments.values[i] + (size_t)row * layout->size, body)) {
                *item = columns[i].is_array ? row : NONE;
                return true;
            }
    }
    return false;
}

// The entries from the step before. After the last step they end with the recording.
static Reader entries_before(const Recording *recording, uint32_t step)
{
    return step == 1 ? recording->keyframes.items[0].rest : recording->steps.items[step - 2].rest;
}

static bool next_before_step(Reader *entries, RecordEntry *entry)
{
    *entry = entries->left ? read_entry(entries) : (RecordEntry){.kind = ENTRY_STEP};
    return entry->kind != ENTRY_STEP;
}

static cairn_status check_listing(const Call *call, const cairn_replay *replay, uint32_t step, const void *items,
                                  uint32_t capacity, const uint32_t *count)
{
    const uint32_t last = replay->recording.steps.count;
    if (!step || step - 1 > last)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "there is no step %u in a recording of %u", step, last);
    TRY(check_pointer(call, "count", count));
    return capacity ? check_pointer(call, "the list", items) : CAIRN_OK;
}

// For an entry that stands for a call and has no form; null for others.
static const char *name_of_result(RecordEntry entry)
{
    if (entry.kind == ENTRY_KEYFRAME && is_jump(read_u8(&entry.content)))
        return "a new state";
    return entry.kind == ENTRY_NEW_SHAPE ? "a new shape" : NULL;
}

cairn_status cairn_replay_get_calls(cairn_replay *replay, uint32_t step, cairn_body body, cairn_recorded_call *calls,
                                    uint32_t capacity, uint32_t *count)
{
    BEGIN_REPLAY_CALL(replay);
    TRY(check_listing(&call, replay, step, calls, capacity, count));
    uint32_t found = 0;
    RecordEntry entry;
    for (Reader entries = entries_before(&replay->recording, step); next_before_step(&entries, &entry);) {
        const char *result = is_null_body(body) ? name_of_result(entry) : NULL;
        if (result && found++ < capacity)
            calls[found - 1] = (cairn_recorded_call){.name = result};
        if (entry.kind != ENTRY_CALL)
            continue;
        RecordedCall recorded;
        uint32_t item = NONE;
        TRY(replay_read_call(&call, replay, entry.content, &recorded));
        if ((is_null_body(body) || names_body(&recorded, body, &item)) && found++ < capacity)
            describe_call(&recorded, item, &calls[found - 1]);
    }
    return check_list(&call, calls, capacity, found, count);
}

cairn_status cairn_replay_get_queries(const cairn_replay *replay, uint32_t step, cairn_recorded_query *queries,
                                      uint32_t capacity, uint32_t *count)
{
    BEGIN_REPLAY_CALL(replay);
    TRY(check_listing(&call, replay, step, queries, capacity, count));
    const FieldList *fields = &replay->recording.query_fields;
    uint32_t found = 0;
    RecordEntry entry;
    for (Reader entries = entries_before(&replay->recording, step); next_before_step(&entries, &entry);) {
        if (entry.kind != ENTRY_QUERIES)
            continue;
        read_u32(&entry.content);
        const SavedTable table = {
            {"queries", 7}, *fields, (uint32_t)(entry.content.left / fields->stride), entry.content.bytes};
        RowReader rows;
        TRY(open_rows(&call, &table, &recorded_query_value.layout, &rows));
        for (uint32_t row = 0; row < table.count; row++)
            if (found++ < capacity)
                copy_row(&rows, row, memset(&queries[found - 1], 0, sizeof *queries));
    }
    return check_list(&call, queries, capacity, found, count);
}
