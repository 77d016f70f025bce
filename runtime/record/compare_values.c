#include "runtime/record/compare_values.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// Nine digits tell any two floats apart, and seventeen any two doubles.
void print_number(FieldType type, const void *value, char text[VALUE_SIZE])
{
    uint64_t whole = 0;
    memcpy(&whole, value, field_type_width(type));
    if (type == FIELD_F32)
        (void)snprintf(text, VALUE_SIZE, "%.9g", (double)*(const float *)value);
    else if (type == FIELD_F64)
        (void)snprintf(text, VALUE_SIZE, "%.17g", *(const double *)value);
    else if (type == FIELD_BOOL)
        (void)snprintf(text, VALUE_SIZE, "%s", whole ? "true" : "false");
    else
        (void)snprintf(text, VALUE_SIZE, "%" PRIu64, whole);
}

static bool numbers_differ(const Field *field, const void *a, const void *b, cairn_difference *difference)
{
    if (memcmp(a, b, field_width(field)) == 0)
        return false;
    if (strcmp(field->name, "stamp") == 0 && !*(const uint32_t *)a == !*(const uint32_t *)b) // 0 is the null handle's
        return false;
    print_number(field->type, a, difference->value_a);
    print_number(field->type, b, difference->value_b);
    return true;
}

// Puts the field's name into the path at `at`, before what its own fields have added.
static void insert_name(const Field *field, uint32_t item, size_t at, cairn_difference *difference)
{
    char inner[sizeof difference->field], subscript[16] = "";
    (void)snprintf(inner, sizeof inner, "%s", difference->field + at);
    if (field_length(field) > 1)
        (void)snprintf(subscript, sizeof subscript, "[%u]", item);
    const char *dot = at && *field->name ? "." : "";
    const char *parts[] = {dot, field->name, subscript, *inner && *inner != '.' ? "." : "", inner};
    difference->field[at] = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        strncat(difference->field, parts[i], sizeof difference->field - 1 - strlen(difference->field));
}

bool values_differ(const Layout *layout, const void *a, const void *b, cairn_difference *difference)
{
    return other_values_differ(layout, NULL, a, b, difference);
}

bool other_values_differ(const Layout *layout, const Layout *passed_over, const void *a, const void *b,
                         cairn_difference *difference)
{
    if (layout == passed_over)
        return false;
    const size_t at = strlen(difference->field);
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++)
        for (uint32_t item = 0; field->role == ROLE_LASTING && item < field_length(field); item++) {
            const size_t offset = field->offset + item * field_width(field);
            const void *in_a = (const char *)a + offset, *in_b = (const char *)b + offset;
            if (field->inner ? other_values_differ(field->inner, passed_over, in_a, in_b, difference)
                             : numbers_differ(field, in_a, in_b, difference)) {
                insert_name(field, item, at, difference);
                return true;
            }
        }
    return false;
}

cairn_body first_body_in(const Layout *layout, const void *value)
{
    if (layout == &body_value.layout)
        return *(const cairn_body *)value;
    cairn_body body = {0, 0};
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count && !body.stamp; field++)
        if (field->inner)
            body = first_body_in(field->inner, (const char *)value + field->offset);
    return body;
}
