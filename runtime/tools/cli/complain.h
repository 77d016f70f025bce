// How the command fails: one line on standard error, and an exit status.
#pragma once

#include <stdbool.h>

enum { EXIT_UNUSABLE = 1, EXIT_USAGE = 2, EXIT_DIFFERENT = 3 };

// Returns false, so that a failing function can end with it.
bool complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
