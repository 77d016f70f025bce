#include "physics/base/layout.h"

#include <string.h>

// Fields that follow each other in memory are copied in one go.
void write_record(Writer *writer, const Layout *layout, FieldRole roles, const void *record)
{
    const char *bytes = record;
    uint32_t begin = 0, end = 0; // of those that are yet to be copied
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        if (!(field->role & roles))
            continue;
        if (field->offset != end || field->inner) {
            write_numbers(writer, bytes + begin, 1, end - begin);
            begin = field->inner ? field->offset + field->size : field->offset;
        }
        end = field->offset + field->size;
        for (uint32_t at = field->offset; field->inner && at < end; at += field->inner->size)
            write_record(writer, field->inner, roles, bytes + at);
    }
    write_numbers(writer, bytes + begin, 1, end - begin);
}

void read_record(Reader *reader, const Layout *layout, FieldRole roles, void *record)
{
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        if (!(field->role & roles))
            continue;
        unsigned char *value = (unsigned char *)record + field->offset;
        for (uint32_t at = 0; field->inner && at < field->size; at += field->inner->size)
            read_record(reader, field->inner, roles, value + at);
        if (!field->inner)
            read_numbers(reader, value, field_width(field), field_length(field));
        if (field->type == FIELD_BOOL)
            *value = *value != 0;
    }
}

size_t record_bytes(const Layout *layout, FieldRole roles)
{
    size_t bytes = 0;
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++)
        if (field->role & roles)
            bytes += field->inner ? field_length(field) * record_bytes(field->inner, roles) : field->size;
    return bytes;
}

void copy_fields(const Layout *layout, FieldRole roles, void *to, const void *from)
{
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++)
        if (field->role & roles)
            memcpy((char *)to + field->offset, (const char *)from + field->offset, field->size);
}

static bool field_is_finite(const Field *field, FieldRole roles, const void *values)
{
    for (uint32_t at = 0; field->inner && at < field->size; at += field->inner->size)
        if (find_non_finite(field->inner, roles, (const char *)values + at))
            return false;
    for (uint32_t i = 0; field->type == FIELD_F32 && i < field->size / sizeof(float); i++)
        if (!isfinite(((const float *)values)[i]))
            return false;
    for (uint32_t i = 0; field->type == FIELD_F64 && i < field->size / sizeof(double); i++)
        if (!isfinite(((const double *)values)[i]))
            return false;
    return true;
}

const Field *find_non_finite(const Layout *layout, FieldRole roles, const void *record)
{
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++)
        if (field->role & roles && !field_is_finite(field, roles, (const char *)record + field->offset))
            return field;
    return NULL;
}
