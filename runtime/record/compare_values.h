// Finds the first field in which two values differ, and puts it into words.
#pragma once

#include "runtime/record/values.h"

// If they differ in any bit, this appends the field's path to `difference->field`, and fills in both values. Worlds
// stamp their handles differently, so those count as equal if their indices are.
bool values_differ(const Layout *layout, const void *a, const void *b, cairn_difference *difference);

// The same, but for the fields whose layout is `passed_over`.
bool other_values_differ(const Layout *layout, const Layout *passed_over, const void *a, const void *b,
                         cairn_difference *difference);

// The first body that a value names, or the null handle.
cairn_body first_body_in(const Layout *layout, const void *value);

#define VALUE_SIZE (sizeof MEMBER(cairn_difference, value_a))

// With all the digits that tell it from its neighbours.
void print_number(FieldType type, const void *value, char text[VALUE_SIZE]);
