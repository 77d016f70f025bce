// Records to and from a stream, field by field.
#pragma once

#include "physics/base/stream.h"
#include "runtime/state/fields.h"

// The saved fields, in the layout's order. A boolean is true for any byte but zero.
void write_record(Writer *writer, const Layout *layout, const void *record);
void read_record(Reader *reader, const Layout *layout, void *record);
