// Compounds, from the caller's parts and back.
#include "physics/shapes/compound.h"
#include "runtime/api/body_def.h"
#include "runtime/api/shape_checks.h"
#include "runtime/api/shape_makers.h"
#include "runtime/api/shape_reader.h"
#include "runtime/world/convert.h"
#include "runtime/world/surfaces.h"

#define SAVED_PART_BYTES (56 + SAVED_MATERIAL_BYTES)

cairn_part cairn_part_defaults(cairn_shape shape)
{
    return (cairn_part){.shape = shape, .rotation = {0, 0, 0, 1}};
}

static Child child_of_part(const Call *call, const CompoundDef *def, uint32_t index)
{
    return def->assets ? (Child){def->assets[index], NONE} : child_of_shape(call->world, def->parts[index].shape);
}

Part part_from_api(const cairn_part *given, const Geometry *geometry)
{
    const cairn_material material = given->material ? *given->material : cairn_material_defaults();
    const cairn_filter filter = given->filter ? *given->filter : cairn_filter_defaults();
    return (Part){.geometry = geometry,
                  .pose = {vec_from_api(given->position), quat_from_api(given->rotation)},
                  .material = material_from_api(&material),
                  .filter = filter_from_api(&filter),
                  .user_data = given->user_data,
                  .density = given->density,
                  .has_material = given->material != NULL,
                  .has_filter = given->filter != NULL,
                  .sensor = given->sensor};
}

// A saved world lists the inner parts of a compound in its place, so each must be sound where it ends up.
static cairn_status check_inner_parts(const Call *call, Part outer)
{
    for (uint32_t i = 0; i < as_compound(outer.geometry)->part_count; i++) {
        const Part leaf = part_within(&outer, &compound_parts(as_compound(outer.geometry))[i]);
        const cairn_material material = material_to_api(&leaf.material);
        TRY(check_vec(call, "the position of an inner part", vec_to_api(leaf.pose.position), MAX_SHAPE_SIZE));
        TRY(check_material(call, &material));
    }
    return CAIRN_OK;
}

cairn_status check_part(const Call *call, const cairn_part *part, const Geometry *geometry)
{
    if (part->density != 0)
        TRY(check_density(call, part->density));
    TRY(check_vec(call, "position", part->position, MAX_SHAPE_SIZE));
    TRY(check_rotation(call, "rotation", part->rotation));
    if (part->material)
        TRY(check_material(call, part->material));
    return geometry_has_parts(geometry) ? check_inner_parts(call, part_from_api(part, geometry)) : CAIRN_OK;
}

// Of equal shapes, the compound keeps only the first.
static void give_shape(Part *part, Child child, MadeShape *made)
{
    part->shape = made_add_child(made, child);
    part->geometry = made->children.items[part->shape].asset->geometry;
}

// Writes them from part `at` on, and returns how many.
static uint32_t convert_leaves(const Call *call, const cairn_part *given, Child child, MadeShape *made, Part *parts,
                               uint32_t at)
{
    const Part outer = part_from_api(given, child.asset->geometry);
    const bool nested = geometry_has_parts(outer.geometry);
    const uint32_t count = geometry_leaves(outer.geometry);
    for (uint32_t i = 0; i < count; i++) {
        Part *leaf = &parts[at + i];
        *leaf = nested ? part_within(&outer, &compound_parts(as_compound(outer.geometry))[i]) : outer;
        give_shape(leaf, nested ? child_of_child(call, child, leaf->shape) : child, made);
        made->records[at + i] = (PartRecord){material_to_api(&leaf->material), filter_to_api(&leaf->filter)};
    }
    return count;
}

cairn_status make_compound(const Call *call, Heap *heap, const void *definition, MadeShape *made)
{
    const CompoundDef *def = definition;
    TRY(check_pointer(call, "parts", def->parts));
    if (!call->world)
        TRY(check_pointer(call, "assets", def->assets));
    if (!def->count || def->count > MAX_SHAPE_PARTS)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "part_count is %u, and must be from 1 to %u", def->count,
                         MAX_SHAPE_PARTS);
    Call each = *call;
    uint32_t count = 0;
    for (each.item = 0; each.item < def->count; each.item++) {
        const cairn_part *part = &def->parts[each.item];
        TRY(def->assets ? check_pointer(&each, "asset", def->assets[each.item])
                        : check_shape(&each, "shape", part->shape));
        const Geometry *geometry = child_of_part(call, def, each.item).asset->geometry;
        count += geometry_leaves(geometry);
        if (count > MAX_SHAPE_PARTS)
            return call_fail(&each, CAIRN_ERROR_OUT_OF_RANGE, "with those of inner compounds, there are over %u parts",
                             MAX_SHAPE_PARTS);
        TRY(check_part(&each, part, geometry));
    }

    made->record_count = count;
    made->records = heap_allocate(heap, count * sizeof *made->records);
    if (!made->records || !made_reserve_children(made, heap, count))
        return call_out_of_memory(call);
    Part *parts = heap_allocate(heap, count * sizeof *parts);
    for (uint32_t i = 0, at = 0; parts && i < def->count; i++)
        at += convert_leaves(call, &def->parts[i], child_of_part(call, def, i), made, parts, at);
    made->geometry = parts ? compound_create(heap, parts, count) : NULL;
    heap_release(heap, parts, count * sizeof *parts);
    return CAIRN_OK;
}

cairn_status cairn_shape_compound(cairn_world *world, const cairn_part *parts, uint32_t part_count, cairn_shape *shape)
{
    return shape_make(world, __func__, make_compound, &(CompoundDef){parts, NULL, part_count}, shape);
}

cairn_status cairn_asset_compound(cairn_builder *builder, const cairn_part *parts, uint32_t part_count,
                                  cairn_asset *const *assets, cairn_asset **asset)
{
    return asset_make(builder, __func__, make_compound, &(CompoundDef){parts, assets, part_count}, asset);
}

cairn_part part_to_api(const Part *part, const PartRecord *record)
{
    return (cairn_part){.position = vec_to_api(part->pose.position),
                        .rotation = quat_to_api(part->pose.rotation),
                        .material = part->has_material ? &record->material : NULL,
                        .filter = part->has_filter ? &record->filter : NULL,
                        .sensor = part->sensor,
                        .density = part->density,
                        .user_data = part->user_data};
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
    *part = part_to_api(found, &slot->asset->records[index]);
    part->shape = shape_handle(world, shape_table_child(&world->shapes, compound.index, found->shape));
    return CAIRN_OK;
}

static cairn_part read_part(const ShapeReader *in, PartRecord *record, cairn_asset **asset)
{
    Reader *reader = in->reader;
    const uint32_t index = read_u32(reader), flags = read_u32(reader);
    cairn_part part = {.material = flags & SAVED_PART_MATERIAL ? &record->material : NULL,
                       .filter = flags & SAVED_PART_FILTER ? &record->filter : NULL,
                       .sensor = flags & SAVED_PART_SENSOR};
    part.shape = shape_reader_handle(in, index);
    *asset = shape_reader_asset(in, index);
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

cairn_status read_saved_compound(ShapeReader *in)
{
    const uint32_t count = read_u32(in->reader);
    PartRecord *records = shape_reader_borrow(in, count, SAVED_PART_BYTES, sizeof *records);
    cairn_part *parts = shape_reader_borrow(in, count, SAVED_PART_BYTES, sizeof *parts);
    cairn_asset **assets = shape_reader_borrow(in, count, SAVED_PART_BYTES, sizeof(cairn_asset *));
    for (uint32_t i = 0; assets && i < count; i++)
        parts[i] = read_part(in, &records[i], &assets[i]);
    return shape_reader_make(in, make_compound,
                             &(CompoundDef){assets ? parts : NULL, in->world ? NULL : assets, count});
}
