// Compounds, from the caller's parts and back.
#include "physics/shapes/compound.h"
#include "runtime/api/body_def.h"
#include "runtime/api/shape_checks.h"
#include "runtime/api/shape_reader.h"
#include "runtime/world/convert.h"
#include "runtime/world/surfaces.h"

#define SAVED_PART_BYTES (56 + SAVED_MATERIAL_BYTES)

typedef struct CompoundDef {
    const cairn_part *parts;
    uint32_t count;
} CompoundDef;

cairn_part cairn_part_defaults(cairn_shape shape)
{
    return (cairn_part){.shape = shape, .rotation = {0, 0, 0, 1}};
}

static cairn_status check_part(const Call *call, const cairn_part *part)
{
    TRY(check_shape(call, "shape", part->shape));
    if (part->density != 0)
        TRY(check_density(call, part->density));
    TRY(check_vec(call, "position", part->position, MAX_SHAPE_SIZE));
    TRY(check_rotation(call, "rotation", part->rotation));
    return part->material ? check_material(call, part->material) : CAIRN_OK;
}

static void convert_part(const cairn_world *world, const cairn_part *given, Part *part, PartRecord *record)
{
    *record = (PartRecord){given->shape, given->material ? *given->material : cairn_material_defaults(),
                           given->filter ? *given->filter : cairn_filter_defaults()};
    *part = (Part){.geometry = geometry_of_shape(world, given->shape),
                   .pose = {vec_from_api(given->position), quat_from_api(given->rotation)},
                   .material = material_from_api(&record->material),
                   .filter = filter_from_api(&record->filter),
                   .user_data = given->user_data,
                   .density = given->density,
                   .shape = given->shape.index,
                   .has_material = given->material != NULL,
                   .has_filter = given->filter != NULL,
                   .sensor = given->sensor};
}

static uint32_t leaves_of(const Geometry *geometry)
{
    return geometry_has_parts(geometry) ? as_compound(geometry)->part_count : 1;
}

// Returns how many it has written.
static uint32_t convert_leaves(const cairn_world *world, const cairn_part *given, Part *parts, PartRecord *records)
{
    convert_part(world, given, parts, records);
    const Part outer = *parts;
    if (!geometry_has_parts(outer.geometry))
        return 1;
    const Compound *inner = as_compound(outer.geometry);
    for (uint32_t i = 0; i < inner->part_count; i++) {
        parts[i] = part_within(&outer, &compound_parts(inner)[i]);
        records[i] = (PartRecord){shape_handle(world, parts[i].shape), material_to_api(&parts[i].material),
                                  filter_to_api(&parts[i].filter)};
    }
    return inner->part_count;
}

// A saved world lists the leaves as parts, so each must be sound where it ends up.
static cairn_status check_leaves(const Call *call, const cairn_part *given)
{
    Part outer;
    convert_part(call->world, given, &outer, &(PartRecord){0});
    for (uint32_t i = 0; geometry_has_parts(outer.geometry) && i < leaves_of(outer.geometry); i++) {
        const Part leaf = part_within(&outer, &compound_parts(as_compound(outer.geometry))[i]);
        const cairn_material material = material_to_api(&leaf.material);
        TRY(check_vec(call, "the position of an inner part", vec_to_api(leaf.pose.position), MAX_SHAPE_SIZE));
        TRY(check_material(call, &material));
    }
    return CAIRN_OK;
}

static cairn_status make_compound(const Call *call, Heap *heap, const void *definition, MadeShape *made)
{
    const CompoundDef *def = definition;
    TRY(check_pointer(call, "parts", def->parts));
    if (!def->count || def->count > MAX_SHAPE_PARTS)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "part_count is %u, and must be from 1 to %u", def->count,
                         MAX_SHAPE_PARTS);
    Call each = *call;
    uint32_t count = 0;
    for (each.item = 0; each.item < def->count; each.item++) {
        const cairn_part *part = &def->parts[each.item];
        TRY(check_part(&each, part));
        count += leaves_of(geometry_of_shape(call->world, part->shape));
        if (count > MAX_SHAPE_PARTS)
            return call_fail(&each, CAIRN_ERROR_OUT_OF_RANGE, "with those of inner compounds, there are over %u parts",
                             MAX_SHAPE_PARTS);
        TRY(check_leaves(&each, part));
    }

    Part *parts = heap_allocate(heap, count * sizeof *parts);
    made->parts = parts ? heap_allocate(heap, count * sizeof *made->parts) : NULL;
    if (made->parts) {
        for (uint32_t i = 0, at = 0; i < def->count; i++)
            at += convert_leaves(call->world, &def->parts[i], &parts[at], &made->parts[at]);
        made->geometry = compound_create(heap, parts, count);
    }
    heap_release(heap, parts, count * sizeof *parts);
    if (!made->geometry)
        heap_release(heap, made->parts, count * sizeof *made->parts);
    return CAIRN_OK;
}

cairn_status cairn_shape_compound(cairn_world *world, const cairn_part *parts, uint32_t part_count, cairn_shape *shape)
{
    return shape_make(world, __func__, make_compound, &(CompoundDef){parts, part_count}, shape);
}

cairn_status cairn_shape_get_part(const cairn_world *world, cairn_shape compound, uint32_t index, cairn_part *part)
{
    BEGIN_CALL(world);
    TRY(check_shape(&call, "compound", compound));
    const ShapeSlot *slot = &world->shapes.slots.items[compound.index];
    TRY(check_pointer(&call, "part", part));
    if (!geometry_has_parts(slot->geometry))
        return call_fail(&call, CAIRN_ERROR_INVALID, "shape %u is not a compound", compound.index);
    const Compound *whole = as_compound(slot->geometry);
    if (index >= whole->part_count)
        return call_fail(&call, CAIRN_ERROR_OUT_OF_RANGE, "index is %u, but the compound has %u parts", index,
                         whole->part_count);
    const Part *found = &compound_parts(whole)[index];
    const PartRecord *record = &slot->parts[index];
    *part = (cairn_part){.shape = record->shape,
                         .position = vec_to_api(found->pose.position),
                         .rotation = quat_to_api(found->pose.rotation),
                         .material = found->has_material ? &record->material : NULL,
                         .filter = found->has_filter ? &record->filter : NULL,
                         .sensor = found->sensor,
                         .density = found->density,
                         .user_data = found->user_data};
    return CAIRN_OK;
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
    part.position = read_shape_vec3(reader);
    read_numbers(reader, &part.rotation, sizeof(float), 4);
    record->material = read_shape_material(reader);
    read_numbers(reader, &record->filter.category, sizeof(uint64_t), 1);
    read_numbers(reader, &record->filter.mask, sizeof(uint64_t), 1);
    record->filter.group = (int32_t)read_u32(reader);
    if (flags & SAVED_PART_EXTRAS) {
        read_numbers(reader, &part.density, sizeof(float), 1);
        part.user_data = read_u64(reader);
    }
    return part;
}

cairn_status read_saved_compound(ShapeReader *in, cairn_shape *shape)
{
    const uint32_t count = read_u32(in->reader);
    PartRecord *records = shape_reader_borrow(in, count, SAVED_PART_BYTES, sizeof *records);
    cairn_part *parts = shape_reader_borrow(in, count, SAVED_PART_BYTES, sizeof *parts);
    for (uint32_t i = 0; parts && i < count; i++)
        parts[i] = read_part(in, &records[i]);
    return cairn_shape_compound(in->world, parts, count, shape);
}
