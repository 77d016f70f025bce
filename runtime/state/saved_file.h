// What the writer and the reader of a saved world agree on.
#pragma once

#include "runtime/state/fields.h"

#define MAGIC_BYTES 8
#define PREAMBLE_BYTES (MAGIC_BYTES + 4 + 8) // with the version and the file's size
#define CHECKSUM_BYTES 4                     // at the very end

static inline uint32_t saved_field_count(const Layout *layout)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < layout->field_count; i++)
        count += layout->fields[i].type != FIELD_UNSAVED;
    return count;
}
