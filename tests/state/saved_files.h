// Saved worlds as another release, a tool or an accident would leave them. Each edit puts the size and the last
// checksum right again.
#pragma once

#include "runtime/state/saved/file.h"
#include "runtime/state/saved/named_tables.h"
#include "tests/state/playground.h"

// From tests/state/golden, with a zero after it.
Bytes read_fixture(const char *name, const char *extension);

// A new world with the file's contents. The file is freed.
cairn_world *world_from(Bytes file);

void reseal(Bytes file);

// The bytes after the lasting part.
unsigned char *caches_of(Bytes file);

// The world's file, as if a simulation of another revision, with other caches, had written it.
Bytes save_as_other_revision(cairn_world *world);

SavedTable table_in(Bytes file, const char *name);
unsigned char *value_in(Bytes file, const char *table, const char *field, uint32_t row);

// Replaces `cut` bytes of the lasting part, from `at` on.
void splice(Bytes *file, const void *at, size_t cut, const void *with, size_t size);

void remove_field(Bytes *file, const char *table, const char *field);

// Both come first, and hold a u32 of ones in each row.
void add_field(Bytes *file, const char *table, const char *field);
void add_table(Bytes *file, const char *table);

void assert_refused(cairn_world *world, const void *data, size_t size, cairn_status status, const char *words);
