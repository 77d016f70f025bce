// Loads and stores the fields of one record per lane, by name. Memory moves in quads of four numbers, so each accessor
// checks at compile time that its fields lie in one quad, where it expects them. Loads from one quad that follow each
// other share their work.
#pragma once

#include "physics/base/wide.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and members.
#define FIELD_SIZE(Type, field) sizeof(((Type *)0)->field)

// The offset of a field of `count` numbers that starts a quad.
#define QUAD_START(Type, field, count)                                                                                 \
    (offsetof(Type, field) + STATIC_CHECK(offsetof(Type, field) % 16 == 0 && FIELD_SIZE(Type, field) == 4 * (count),   \
                                          #field " must be " #count " numbers that start a quad"))

#define LOAD_FOUR(records, Type, field) wide_load(records, QUAD_START(Type, field, 4))
#define LOAD_QUAT(records, Type, field) wide_quat_of(LOAD_FOUR(records, Type, field))
#define LOAD_VEC3(records, Type, field) wide3_of(wide_load(records, QUAD_START(Type, field, 3)))
#define LOAD_FLOAT(records, Type, field)                                                                               \
    load_one(records, offsetof(Type, field) + STATIC_CHECK(FIELD_SIZE(Type, field) == 4, #field " must be one "        \
                                                                                                "number"))
#define LOAD_BITS(records, Type, field) wide_bits(LOAD_FLOAT(records, Type, field))

// The offset of a vector, and of the number that fills its quad.
#define QUAD_OF(Type, vector, number)                                                                                  \
    (QUAD_START(Type, vector, 3) +                                                                                     \
     STATIC_CHECK(offsetof(Type, number) == offsetof(Type, vector) + 12, #number " must follow " #vector))

#define STORE_FOUR(records, Type, field, ...) wide_store(records, QUAD_START(Type, field, 4), __VA_ARGS__)
#define STORE_QUAT(records, Type, field, value) STORE_FOUR(records, Type, field, wide4_of((value).v, (value).w))
#define STORE_VEC3_AND(records, Type, vector, vector_value, number, number_value)                                      \
    wide_store(records, QUAD_OF(Type, vector, number), wide4_of(vector_value, number_value))
// NOLINTEND(bugprone-macro-parentheses)

// `offset` is a constant, so only the one number is transposed.
ALWAYS_INLINE Wide load_one(const Records *records, size_t offset)
{
    const Wide4 quad = wide_load(records, offset - offset % 16);
    return offset % 16 == 0 ? quad.x : offset % 16 == 4 ? quad.y : offset % 16 == 8 ? quad.z : quad.w;
}
