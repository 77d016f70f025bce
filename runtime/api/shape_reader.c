#include "runtime/api/shape_reader.h"

void *shape_reader_borrow(ShapeReader *in, uint64_t count, size_t saved_size, size_t size)
{
    if (!count || in->starved || !reader_holds(in->reader, count, saved_size))
        return NULL;
    const size_t bytes = count <= SIZE_MAX / size ? (size_t)count * size : SIZE_MAX;
    void *array = heap_allocate(in->heap, bytes);
    in->starved = !array;
    in->sizes[in->array_count] = bytes;
    return in->arrays[in->array_count++] = array;
}

void *read_shape_array(ShapeReader *in, uint64_t count, size_t width)
{
    void *array = shape_reader_borrow(in, count, width, width);
    if (array)
        read_numbers(in->reader, array, width, (size_t)count);
    return array;
}

cairn_vec3 read_shape_vec3(Reader *reader)
{
    cairn_vec3 value;
    read_numbers(reader, &value, sizeof(float), 3);
    return value;
}

cairn_material read_shape_material(Reader *reader)
{
    cairn_material material;
    material.friction = read_float(reader);
    material.static_friction = read_float(reader);
    material.restitution = read_float(reader);
    material.rolling_resistance = read_float(reader);
    material.surface_velocity = read_shape_vec3(reader);
    material.friction_combine = (cairn_combine)read_u32(reader);
    material.restitution_combine = (cairn_combine)read_u32(reader);
    material.id = read_u32(reader);
    return material;
}

const cairn_material *read_shape_materials(ShapeReader *in, uint32_t *count)
{
    *count = read_u32(in->reader);
    cairn_material *materials = shape_reader_borrow(in, *count, SAVED_MATERIAL_BYTES, sizeof *materials);
    for (uint32_t i = 0; materials && i < *count; i++)
        materials[i] = read_shape_material(in->reader);
    return materials;
}

const cairn_vec3 *read_shape_points(ShapeReader *in, uint32_t *count)
{
    *count = read_u32(in->reader);
    return read_shape_array(in, 3 * (uint64_t)*count, sizeof(float));
}

cairn_shape shape_reader_handle(const ShapeReader *in, uint32_t name)
{
    return in->world && name < in->world->shapes.slots.count ? shape_handle(in->world, name) : (cairn_shape){NONE, 0};
}

cairn_asset *shape_reader_asset(const ShapeReader *in, uint32_t name)
{
    return name < in->earlier_count ? in->earlier[name] : NULL;
}

cairn_status shape_reader_make(ShapeReader *in, ShapeMaker *maker, const void *def)
{
    if (in->world)
        return shape_make(in->world, NULL, maker, def, &(cairn_shape){0});
    return build_asset(in->call, in->heap, maker, def, &in->asset, NULL);
}

#define READER_ENTRY(index, type, reader) [index] = (reader),

cairn_status read_shape_definition(ShapeReader *in)
{
    static cairn_status (*const readers[])(ShapeReader *) = {SHAPE_KINDS_TABLE(READER_ENTRY)};
    const uint32_t kind = read_u32(in->reader);
    if (kind >= GEOMETRY_KIND_COUNT)
        return call_fail(in->world ? &(Call){.world = in->world} : in->call, CAIRN_ERROR_BAD_DATA, "its kind is %u",
                         kind);
    const cairn_status status = readers[kind](in);
    for (int i = 0; i < in->array_count; i++)
        heap_release(in->heap, in->arrays[i], in->sizes[i]);
    return status;
}
