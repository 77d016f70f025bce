// The form of each recorded call: the names and types of its arguments, and how to make it again.
#pragma once

#include "runtime/record/answers.h"
#include "runtime/record/values.h"

#define MAX_PARAMETERS 4

typedef struct Parameter {
    const char *name; // null past the last
    const ValueType *type;
    bool is_array;
    // Optional: writes item `index` of an argument that is not simply a value of the type.
    void (*write)(Writer *writer, const void *given, uint32_t index);
} Parameter;

// A call that has been read from a recording.
typedef struct Arguments {
    cairn_world *world;
    void *values[MAX_PARAMETERS];
    uint32_t count; // of each array
    Asker *askers;  // as many
    cairn_hit *hits;
    uint32_t hit_room; // enough for every body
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

// As an ENTRY_FORM and an ENTRY_CALL have them.
void write_form(Writer *writer, const Form *form);
void write_arguments(Writer *writer, const Form *form, const Invocation *invocation);
