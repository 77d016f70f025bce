// Field lists: what a record consists of. Checkpoints, saved worlds and the validator all work from them, and a test
// fails if a record has bytes that its list leaves out.
#pragma once

#include "physics/base/rotation.h"
#include "physics/base/stream.h"

// The values are those of a saved world.
typedef enum FieldType {
    FIELD_BOOL = 1,
    FIELD_U8,
    FIELD_U16,
    FIELD_U32,
    FIELD_U64,
    FIELD_F32,
    FIELD_F64,
    FIELD_RECORDS
} FieldType;

typedef enum FieldRole {
    ROLE_UNSAVED = 0, // a pointer, scratch or padding
    ROLE_LASTING = 1, // what the caller made or can observe. Files find it by its name, which never changes.
    ROLE_CACHE = 2,   // what can be worked out again, if not to the bit. It may change freely.
    ROLE_SAVED = ROLE_LASTING | ROLE_CACHE
} FieldRole;

// One number or record, or several in a row.
typedef struct Field {
    const char *name;
    uint32_t offset, size;
    FieldType type;
    FieldRole role;
    const struct Layout *inner; // of FIELD_RECORDS; all of its saved fields have this field's role
} Field;

typedef struct Layout {
    const Field *fields;
    uint32_t field_count, size;
} Layout;

// The lines of a list. Those that end in _AS are for members whose type is not known here.
// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and members.
#define MEMBER(Type, member) (((Type *)0)->member)
#define FIELD_TYPE_OF(value) _Generic((value),                                                                         \
    bool: FIELD_BOOL, uint8_t: FIELD_U8, uint16_t: FIELD_U16, uint64_t: FIELD_U64,                                     \
    uint32_t: FIELD_U32, int32_t: FIELD_U32, uint32_t *: FIELD_U32,                                                    \
    float: FIELD_F32, float *: FIELD_F32, Vec3: FIELD_F32, Vec3 *: FIELD_F32, Quat: FIELD_F32, Quat *: FIELD_F32,      \
    double: FIELD_F64, Position: FIELD_F64)
#define FIELD(name, Type, member, type, role, inner)                                                                   \
    {name, offsetof(Type, member), sizeof MEMBER(Type, member), type, role, inner}

#define LASTING_AS(name, Type, member, type) FIELD(name, Type, member, type, ROLE_LASTING, NULL)
#define LASTING(name, Type, member) LASTING_AS(name, Type, member, FIELD_TYPE_OF(MEMBER(Type, member)))
#define LASTING_RECORDS(name, Type, member, layout) FIELD(name, Type, member, FIELD_RECORDS, ROLE_LASTING, &layout)
#define CACHE_AS(Type, member, type) FIELD(#member, Type, member, type, ROLE_CACHE, NULL)
#define CACHE(Type, member) CACHE_AS(Type, member, FIELD_TYPE_OF(MEMBER(Type, member)))
#define CACHE_RECORDS(Type, member, layout) FIELD(#member, Type, member, FIELD_RECORDS, ROLE_CACHE, &layout)
#define UNSAVED(Type, member) FIELD(#member, Type, member, FIELD_U8, ROLE_UNSAVED, NULL)

#define LAYOUT(fields, Type) {fields, sizeof fields / sizeof *fields, sizeof(Type)}
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

// In bytes, of any type but FIELD_RECORDS.
static inline uint32_t field_type_width(FieldType type)
{
    static const uint8_t widths[] = {0, 1, 1, 2, 4, 8, 4, 8};
    return widths[type];
}

static inline uint32_t field_width(const Field *field)
{
    return field->inner ? field->inner->size : field_type_width(field->type);
}

static inline uint32_t field_length(const Field *field)
{
    return field->size / field_width(field);
}

// The fields that have one of the roles, in the list's order and with no padding. A boolean is true for any byte but
// zero.
void write_record(Writer *writer, const Layout *layout, FieldRole roles, const void *record);
void read_record(Reader *reader, const Layout *layout, FieldRole roles, void *record);
size_t record_bytes(const Layout *layout, FieldRole roles);

// Copies those fields, and leaves the others alone.
void copy_fields(const Layout *layout, FieldRole roles, void *to, const void *from);

// The first of those fields that holds a NaN or an infinity, or null.
const Field *find_non_finite(const Layout *layout, FieldRole roles, const void *record);
