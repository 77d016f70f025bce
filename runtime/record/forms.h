// The form of each recorded call: the names and types of its arguments, and how to make it again.
#pragma once

#include "runtime/record/answers.h"
#include "runtime/record/values.h"

#define MAX_PARAMETERS 8
#define MAX_COLUMNS 24 // the parameters, and the pointers in them

typedef struct Parameter {
    const char *name; // null past the last
    const ValueType *type;
    bool is_array; // it may also be null
} Parameter;

// A call that has been read from a recording.
typedef struct Arguments {
    cairn_world *world;
    void *values[MAX_COLUMNS];
    uint32_t counts[MAX_COLUMNS];
    uint32_t count; // that the caller gave for its arrays
    Asker *askers;  // for each item of the first parameter
    cairn_hit *hits;
    uint32_t hit_room; // enough for every body, and for every item of the arguments
} Arguments;

typedef struct Form {
    const char *name;
    cairn_status (*play)(const Arguments *in);
    Parameter parameters[MAX_PARAMETERS + 1];
} Form;

extern const Form forms[];
extern const uint32_t form_count;

// Null if no form has the name.
const Form *find_form(Name name);
