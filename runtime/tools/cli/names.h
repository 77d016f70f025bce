// Writes the name of a file or a node so that it stays text, whatever it holds.
#pragma once

#include <stdio.h>

// For a terminal: control codes and broken UTF-8 become question marks.
void print_name(const char *name, FILE *out);

// The same as a CSV field. One that a spreadsheet would take for a formula starts with an apostrophe.
void print_csv_name(const char *name, FILE *out);
