// Reads the definitions that ShapeType.write saves. Each kind's reader ends in its maker, so a file's shapes
// pass through the same checks and builders as a caller's.
#pragma once

#include "physics/base/stream.h"
#include "runtime/api/shape_making.h"

#define SAVED_MATERIAL_BYTES 40
#define MAX_DEFINITION_ARRAYS 4

// Holds the arrays of the definition that is being read.
typedef struct ShapeReader {
    Reader *reader;
    Heap *heap;

    // The shape goes into this world, and its definition names other shapes by their slots.
    cairn_world *world;

    // Or else it becomes `asset`, and names others by their places in `earlier`.
    const Call *call;
    cairn_asset *const *earlier;
    uint32_t earlier_count;
    cairn_asset *asset;

    void *arrays[MAX_DEFINITION_ARRAYS];
    size_t sizes[MAX_DEFINITION_ARRAYS];
    int array_count;
    bool starved;
} ShapeReader;

#define DECLARE_READER(index, type, reader) cairn_status reader(ShapeReader *in);
SHAPE_KINDS_TABLE(DECLARE_READER)
#undef DECLARE_READER

// A kind's index, then its definition. Releases the arrays before it returns.
cairn_status read_shape_definition(ShapeReader *in);

cairn_status shape_reader_make(ShapeReader *in, ShapeMaker *maker, const void *def);

// What a definition means by a name: a handle in a world, or else an asset. One that names nothing gives a bad handle
// or null, which the shape's checks refuse.
cairn_shape shape_reader_handle(const ShapeReader *in, uint32_t name);
cairn_asset *shape_reader_asset(const ShapeReader *in, uint32_t name);

// Room for `count` items, if the file has `saved_size` bytes for each; or else null, which the shape's checks refuse.
void *shape_reader_borrow(ShapeReader *in, uint64_t count, size_t saved_size, size_t size);

void *read_shape_array(ShapeReader *in, uint64_t count, size_t width);
cairn_vec3 read_shape_vec3(Reader *reader);
cairn_material read_shape_material(Reader *reader);

// A count, then that many items.
const cairn_material *read_shape_materials(ShapeReader *in, uint32_t *count);
const cairn_vec3 *read_shape_points(ShapeReader *in, uint32_t *count);
