// Command-line flags, read and explained from one table. Each flag fills one field of its command's options.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MAX_FLAGS 64

typedef enum FlagKind {
    FLAG_ON,     // bool, set
    FLAG_OFF,    // bool, cleared
    FLAG_COUNT,  // uint32_t, from `min` to `max`
    FLAG_REAL,   // float, from `min` to `max`, written as a decimal or a fraction
    FLAG_VECTOR, // three floats
    FLAG_CHOICE, // an enum: the index of one of the words in `value`, which "|" separates
    FLAG_TEXT,   // const char *
    FLAG_OUTPUT  // const char *: a path that no other output has
} FlagKind;

typedef struct Flag {
    const char *name;  // with its dashes; null ends a table
    const char *value; // how the help writes the value, or null if it takes none
    FlagKind kind;
    size_t offset; // of the field
    double min, max;
    const char *help;
} Flag;

typedef struct Arguments {
    const char *operand; // the one argument that is not a flag, or null
    const char *second;  // another such, from flags_read_two()
    bool help;
    bool given[MAX_FLAGS]; // by place in the table
} Arguments;

// Takes "--flag value" and "--flag=value"; "--" ends the flags. Complains and returns false on a wrong command line.
bool flags_read(const Flag *flags, char **argv, void *options, Arguments *arguments);

// The same for a command that takes two operands.
bool flags_read_two(const Flag *flags, char **argv, void *options, Arguments *arguments);

bool flag_given(const Flag *flags, const Arguments *arguments, const char *name);
size_t flag_size(const Flag *flag);
void flags_print_help(const Flag *flags);
