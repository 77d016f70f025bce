// Output files that appear whole or not at all. Each is written beside its target under another name, and takes the
// target's place only once every output of the command is complete. A signal that ends the process removes them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

typedef struct Output Output;

// Complains and returns null if the path cannot be written. A device or a pipe is written to directly.
Output *output_open(const char *path);

FILE *output_stream(const Output *output);

// Appends bytes, in the form that the library's writers take.
bool output_write(void *output, const void *bytes, size_t size);

// Complains and returns false if a write has failed.
bool output_check(const Output *output);

// For all outputs: get them safely to the disk; then put them in place; and, in any case, forget what is left.
bool outputs_close(void);
bool outputs_publish(void);
void outputs_discard(void);
