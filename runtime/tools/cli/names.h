// Writes the name of a file or a node so that it stays text, whatever it holds.
#pragma once

#include <stddef.h>
#include <stdio.h>

// For a terminal: control codes and broken UTF-8 become question marks.
void print_name(const char *name, FILE *out);

// The same into a buffer, for JSON. What does not fit is cut off, between two characters.
void copy_name(const char *name, char *copy, size_t size);

// The same as a CSV field. One that a spreadsheet would take for a formula starts with an apostrophe.
void print_csv_name(const char *name, FILE *out);
