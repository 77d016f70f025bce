// Shapes in a saved world. Each is stored as the definition that makes it again, so a file's shapes pass through the
// same checks and builders as a caller's.
#pragma once

#include "physics/base/stream.h"
#include "runtime/api/checks.h"
#include "runtime/state/shape_loan.h"

// `roles` is from find_shape_roles(), or null to hold them all.
void write_shapes(Writer *writer, const ShapeTable *table, const uint32_t *roles);

// Its parts: the slots, which come first, and one shape's kind and definition.
void write_shape_slots(Writer *writer, const ShapeTable *table);
void write_shape_definition(Writer *writer, const ShapeTable *table, uint32_t index);

// Into the world's table, which is empty. After a failure it is fit only to be freed. The loan may be null.
cairn_status read_shapes(const Call *call, cairn_world *world, ShapeLoan *loan, Reader *reader);
