// What is wrong with a definition, in words. The API and the validator both report it, so each rule is written once.
#pragma once

#include "physics/base/scalar.h"

typedef enum FaultKind { FAULT_NOT_FINITE, FAULT_OUT_OF_RANGE, FAULT_INVALID } FaultKind;

typedef struct Fault {
    FaultKind kind;
    char text[160];
} Fault;

// Returns false, for a check to return in turn.
bool fault_set(Fault *fault, FaultKind kind, const char *format, ...) PRINTF_LIKE(3, 4);

// Whether the value is from `low` to `high`. The fault calls it `owner`, or `owner.field` if there is a field.
bool is_in_range(Fault *fault, const char *owner, const char *field, double value, double low, double high);
