#include "runtime/state/saved_shapes.h"

#include <stdio.h>

#define MATERIAL_BYTES 40
#define PART_BYTES (56 + MATERIAL_BYTES)
#define MAX_ARRAYS 4 // of one definition

// Holds the arrays of the definition that is being read.
typedef struct ShapeReader {
    cairn_world *world;
    Reader *reader;
    void *arrays[MAX_ARRAYS];
    size_t sizes[MAX_ARRAYS];
    int array_count;
    bool starved;
} ShapeReader;

// Room for `count` items, if the file has `saved_size` bytes for each; or else null, which the shape's checks refuse.
static void *borrow(ShapeReader *in, uint64_t count, size_t saved_size, size_t size)
{
    if (!count || in->starved || !reader_holds(in->reader, count, saved_size))
        return NULL;
    const size_t bytes = count <= SIZE_MAX / size ? (size_t)count * size : SIZE_MAX;
    void *array = heap_allocate(&in->world->heap, bytes);
    in->starved = !array;
    in->sizes[in->array_count] = bytes;
    return in->arrays[in->array_count++] = array;
}

static void *read_array(ShapeReader *in, uint64_t count, size_t width)
{
    void *array = borrow(in, count, width, width);
    if (array)
        read_numbers(in->reader, array, width, (size_t)count);
    return array;
}

static cairn_vec3 read_vec3(Reader *reader)
{
    cairn_vec3 value;
    read_numbers(reader, &value, sizeof(float), 3);
    return value;
}

static cairn_material read_material(Reader *reader)
{
    cairn_material material;
    material.friction = read_float(reader);
    material.static_friction = read_float(reader);
    material.restitution = read_float(reader);
    material.rolling_resistance = read_float(reader);
    material.surface_velocity = read_vec3(reader);
    material.friction_combine = (cairn_combine)read_u32(reader);
    material.restitution_combine = (cairn_combine)read_u32(reader);
    material.id = read_u32(reader);
    return material;
}

static const cairn_material *read_materials(ShapeReader *in, uint32_t *count)
{
    *count = read_u32(in->reader);
    cairn_material *materials = borrow(in, *count, MATERIAL_BYTES, sizeof *materials);
    for (uint32_t i = 0; materials && i < *count; i++)
        materials[i] = read_material(in->reader);
    return materials;
}

static const cairn_vec3 *read_points(ShapeReader *in, uint32_t *count)
{
    *count = read_u32(in->reader);
    return read_array(in, 3 * (uint64_t)*count, sizeof(float));
}

static cairn_status read_hull(ShapeReader *in, cairn_shape *shape)
{
    cairn_hull_def def = cairn_hull_defaults(NULL, 0);
    def.points = read_points(in, &def.point_count);
    def.max_vertices = def.point_count;
    return cairn_shape_hull(in->world, &def, shape);
}

static cairn_status read_mesh(ShapeReader *in, cairn_shape *shape)
{
    cairn_mesh_def def = cairn_mesh_defaults(NULL, 0, NULL, 0);
    def.materials = read_materials(in, &def.material_count);
    def.vertices = read_points(in, &def.vertex_count);
    def.one_sided = read_u32(in->reader);
    def.triangle_count = read_u32(in->reader);
    def.indices = read_array(in, 3 * (uint64_t)def.triangle_count, sizeof(uint32_t));
    def.triangle_materials = read_array(in, def.triangle_count, sizeof(uint16_t));
    return cairn_shape_mesh(in->world, &def, shape);
}

static cairn_status read_height_field(ShapeReader *in, cairn_shape *shape)
{
    cairn_height_field_def def = cairn_height_field_defaults(NULL, 0, 0);
    def.materials = read_materials(in, &def.material_count);
    def.scale.x = read_float(in->reader);
    def.scale.z = read_float(in->reader);
    def.count_x = read_u32(in->reader);
    def.count_z = read_u32(in->reader);
    def.heights = read_array(in, (uint64_t)def.count_x * def.count_z, sizeof(float));
    def.cell_materials = read_array(in, (uint64_t)(def.count_x - 1) * (def.count_z - 1), sizeof(uint16_t));
    return cairn_shape_height_field(in->world, &def, shape);
}

static cairn_part read_part(const ShapeReader *in, PartRecord *record)
{
    Reader *reader = in->reader;
    const ShapeTable *table = &in->world->shapes;
    const uint32_t index = read_u32(reader), flags = read_u32(reader);
    cairn_part part = {.material = flags & SAVED_PART_MATERIAL ? &record->material : NULL,
                       .filter = flags & SAVED_PART_FILTER ? &record->filter : NULL,
                       .sensor = flags & SAVED_PART_SENSOR};
    part.shape = index < table->slots.count ? shape_table_handle(table, in->world->tag, index) : (cairn_shape){NONE, 0};
    part.position = read_vec3(reader);
    read_numbers(reader, &part.rotation, sizeof(float), 4);
    record->material = read_material(reader);
    read_numbers(reader, &record->filter.category, sizeof(uint64_t), 1);
    read_numbers(reader, &record->filter.mask, sizeof(uint64_t), 1);
    record->filter.group = (int32_t)read_u32(reader);
    return part;
}

static cairn_status read_compound(ShapeReader *in, cairn_shape *shape)
{
    const uint32_t count = read_u32(in->reader);
    PartRecord *records = borrow(in, count, PART_BYTES, sizeof *records);
    cairn_part *parts = borrow(in, count, PART_BYTES, sizeof *parts);
    for (uint32_t i = 0; parts && i < count; i++)
        parts[i] = read_part(in, &records[i]);
    return cairn_shape_compound(in->world, parts, count, shape);
}

static cairn_status read_definition(ShapeReader *in)
{
    cairn_shape shape;
    const uint32_t kind = read_u32(in->reader);
    switch (kind) {
    case GEOMETRY_SPHERE:
        return cairn_shape_sphere(in->world, read_float(in->reader), &shape);
    case GEOMETRY_CAPSULE:
    case GEOMETRY_CYLINDER: {
        const cairn_vec3 size = read_vec3(in->reader);
        return (kind == GEOMETRY_CAPSULE ? cairn_shape_capsule : cairn_shape_cylinder)(in->world, size.x, size.y,
                                                                                       size.z, &shape);
    }
    case GEOMETRY_BOX:
        return cairn_shape_box(in->world, read_vec3(in->reader), &shape);
    case GEOMETRY_HULL:
        return read_hull(in, &shape);
    case GEOMETRY_PLANE:
        return cairn_shape_plane(in->world, &shape);
    case GEOMETRY_MESH:
        return read_mesh(in, &shape);
    case GEOMETRY_HEIGHT_FIELD:
        return read_height_field(in, &shape);
    case GEOMETRY_COMPOUND:
        return read_compound(in, &shape);
    default:
        return world_fail(in->world, CAIRN_ERROR_BAD_DATA, "its kind is %u", kind);
    }
}

static cairn_status read_shape(const Call *call, cairn_world *world, Reader *reader)
{
    ShapeTable *table = &world->shapes;
    const uint32_t index = read_u32(reader);
    ShapeSlot *slot = index < table->slots.count ? &table->slots.items[index] : NULL;
    if (!slot || slot->geometry || slot->generation % 2 == 0)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "shape %u has no slot of its own", index);
    // The shape is made in its old slot by offering that as the only free one.
    slot->generation--;
    table->first_free = index + 1;

    ShapeReader in = {.world = world, .reader = reader};
    const cairn_status status = read_definition(&in);
    for (int i = 0; i < in.array_count; i++)
        heap_release(&world->heap, in.arrays[i], in.sizes[i]);
    if (in.starved || status == CAIRN_ERROR_OUT_OF_MEMORY)
        return call_out_of_memory(call);
    if (reader->overrun)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "shape %u runs past the end", index);
    if (status == CAIRN_OK)
        return CAIRN_OK;
    char cause[ERROR_SIZE];
    snprintf(cause, sizeof cause, "%s", cairn_world_error(world));
    return call_fail(call, CAIRN_ERROR_BAD_DATA, "shape %u: %s", index, cause);
}

cairn_status read_shapes(const Call *call, cairn_world *world, Reader *reader)
{
    ShapeTable *table = &world->shapes;
    const uint32_t slots = read_u32(reader), first_free = read_u32(reader);
    if (!reader_holds(reader, slots, 2 * sizeof(uint32_t)))
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the %u slots of shapes run past the end", slots);
    if (!ARRAY_RESERVE(&world->heap, table->slots, slots))
        return call_out_of_memory(call);
    for (uint32_t i = 0; i < slots; i++) {
        const uint32_t generation = read_u32(reader), next_free = read_u32(reader);
        ARRAY_PUSH(table->slots, ((ShapeSlot){.generation = generation, .next_free = next_free}));
    }
    for (uint32_t left = read_u32(reader); left; left--)
        TRY(read_shape(call, world, reader));
    table->first_free = first_free;
    return CAIRN_OK;
}
