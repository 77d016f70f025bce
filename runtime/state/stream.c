#include "runtime/state/stream.h"

void write_record(Writer *writer, const Layout *layout, const void *record)
{
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        const char *value = (const char *)record + field->offset;
        for (uint32_t at = 0; field->inner && at < field->size; at += field->inner->size)
            write_record(writer, field->inner, value + at);
        if (!field->inner && field->type != FIELD_UNSAVED)
            write_numbers(writer, value, field_width(field), field_length(field));
    }
}

void read_record(Reader *reader, const Layout *layout, void *record)
{
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        unsigned char *value = (unsigned char *)record + field->offset;
        for (uint32_t at = 0; field->inner && at < field->size; at += field->inner->size)
            read_record(reader, field->inner, value + at);
        if (!field->inner && field->type != FIELD_UNSAVED)
            read_numbers(reader, value, field_width(field), field_length(field));
        if (field->type == FIELD_BOOL)
            *value = *value != 0;
    }
}
