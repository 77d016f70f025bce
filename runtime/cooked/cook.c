// Writes an asset as a cooked shape, or a compound and its bonds as a cooked structure.
#include "physics/shapes/hull/stored.h"
#include "physics/shapes/shape_type.h"
#include "runtime/api/shape_making.h"
#include "runtime/api/structure_checks.h"
#include "runtime/cooked/bonds.h"
#include "runtime/cooked/format.h"

// An asset, and the list of all the different ones that are being cooked with it.
typedef struct Member {
    MadeShape *family;
    const cairn_asset *asset;
} Member;

static uint32_t record_of(MadeShape *family, const cairn_asset *asset)
{
    return made_add_child(family, (Child){(cairn_asset *)asset, NONE});
}

static uint32_t record_of_child(const void *context, uint32_t child)
{
    const Member *parent = context;
    return record_of(parent->family, parent->asset->children[child]);
}

static void list_family(MadeShape *family, const cairn_asset *asset)
{
    for (uint32_t i = 0; i < asset->child_count; i++)
        list_family(family, asset->children[i]);
    record_of(family, asset);
}

static void pad(Writer *writer, size_t alignment)
{
    static const unsigned char zeros[COOKED_BLOCK_ALIGNMENT] = {0};
    write_numbers(writer, zeros, 1, padding_after(writer->size, alignment));
}

static void write_cooked_record(Writer *writer, const Member *member)
{
    const Geometry *geometry = member->asset->geometry;
    const CookedEncoding encoding = shape_type(geometry)->check_block ? COOKED_BLOCK
                                    : geometry->kind == GEOMETRY_HULL ? COOKED_POLYHEDRON
                                                                      : COOKED_DEFINITION;
    write_u64(writer, encoding);
    Writer length = *writer;
    write_u64(writer, 0);
    if (encoding == COOKED_BLOCK)
        pad(writer, COOKED_BLOCK_ALIGNMENT);
    const uint64_t start = writer->size;
    if (encoding == COOKED_BLOCK)
        write_numbers(writer, geometry, 1, (size_t)geometry->bytes);
    else if (encoding == COOKED_POLYHEDRON)
        write_polyhedron(writer, as_hull(geometry));
    else
        geometry_write(geometry, writer, &(ChildNames){record_of_child, member});
    write_u64(&length, writer->size - start);
    pad(writer, RECORD_ALIGNMENT);
}

// All but the checksum. `structure` is null for a shape alone.
static void write_cooked(Writer *writer, MadeShape *family, const cairn_structure_def *structure)
{
    write_numbers(writer, CAIRN_COOKED_MAGIC, 1, COOKED_MAGIC_BYTES);
    write_u32(writer, CAIRN_COOKED_VERSION);
    write_u32(writer, family->children.count);
    write_u64(writer, writer->capacity);
    write_u64(writer, 0);
    for (uint32_t i = 0; i < family->children.count; i++)
        write_cooked_record(writer, &(Member){family, family->children.items[i].asset});
    if (structure)
        write_bonds_record(writer, structure);
}

static cairn_status cook_family(const Call *call, MadeShape *family, const cairn_structure_def *structure, void *buffer,
                                size_t capacity, size_t *size)
{
    Writer counter = {0};
    write_cooked(&counter, family, structure);
    TRY(check_buffer(call, buffer, capacity, counter.size, size));
    write_cooked(&(Writer){buffer, *size, 0}, family, structure);
    write_u64(&(Writer){buffer, *size, COOKED_SIZE_AT + sizeof(uint64_t)}, cooked_checksum(buffer, *size));
    return CAIRN_OK;
}

static cairn_status cook(const Call *call, Heap *heap, const cairn_asset *asset, const cairn_structure_def *structure,
                         void *buffer, size_t capacity, size_t *size)
{
    MadeShape family = {0};
    const bool has_room = made_reserve_children(&family, heap, asset->family);
    if (has_room)
        list_family(&family, asset);
    const cairn_status status =
        has_room ? cook_family(call, &family, structure, buffer, capacity, size) : call_out_of_memory(call);
    made_release_children(&family, heap);
    return status;
}

cairn_status cairn_asset_cook(cairn_builder *builder, const cairn_asset *asset, void *buffer, size_t capacity,
                              size_t *size)
{
    BEGIN_BUILDING(builder, __func__, &(cairn_asset *){NULL});
    TRY(check_pointer(&call, "asset", asset));
    return cook(&call, &heap, asset, NULL, buffer, capacity, size);
}

cairn_status cairn_shape_cook(cairn_world *world, cairn_shape shape, void *buffer, size_t capacity, size_t *size)
{
    BEGIN_CALL(world);
    TRY(check_shape(&call, "shape", shape));
    return cook(&call, &world->heap, child_of_shape(world, shape).asset, NULL, buffer, capacity, size);
}

cairn_status cairn_structure_cook(cairn_world *world, const cairn_structure_def *def, void *buffer, size_t capacity,
                                  size_t *size)
{
    BEGIN_CALL(world);
    TRY(check_structure_def(&call, def));
    return cook(&call, &world->heap, child_of_shape(world, def->shape).asset, def, buffer, capacity, size);
}
