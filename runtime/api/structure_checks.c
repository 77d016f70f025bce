#include "runtime/api/structure_checks.h"

#include "physics/fracture/overlap.h"
#include "runtime/api/body_def.h"
#include "runtime/structures/split.h"
#include "runtime/world/convert.h"

cairn_status check_structure(const Call *call, cairn_structure structure)
{
    const bool is_live = structure_is_live(&call->world->structures, structure.index) &&
                         structure_handle(call->world, structure.index).stamp == structure.stamp;
    return is_live ? CAIRN_OK : call_bad_handle(call, "structure", structure.index, structure.stamp);
}

cairn_status check_not_a_piece(const Call *call, cairn_body body, const char *what)
{
    return body_is_piece(&call->world->structures, body.index)
               ? call_fail(call, CAIRN_ERROR_INVALID, "body %u is a piece of a structure, which decides its %s",
                           body.index, what)
               : CAIRN_OK;
}

cairn_status check_chunks(const Call *call, const Geometry *geometry)
{
    if (!geometry_has_parts(geometry))
        return call_fail(call, CAIRN_ERROR_INVALID, "shape must be a compound, whose parts are the chunks");
    const Part *parts = compound_parts(as_compound(geometry));
    for (uint32_t i = 0; i < as_compound(geometry)->part_count; i++)
        if (parts[i].sensor || !geometry_is_convex(parts[i].geometry))
            return call_fail(call, CAIRN_ERROR_INVALID, "chunk %u is %s", i,
                             parts[i].sensor ? "a sensor" : "not convex");
    return CAIRN_OK;
}

cairn_status check_chunk_overlaps(const Call *call, Heap *heap, const Geometry *geometry)
{
    const Compound *compound = as_compound(geometry);
    ChunkOverlap overlap;
    const BuildResult result = find_deep_overlap(heap, compound_parts(compound), compound->part_count, &overlap);
    if (result == BUILD_DEGENERATE)
        return call_fail(call, CAIRN_ERROR_INVALID, "chunks %u and %u overlap by %.3g m, and may by at most %.3g m",
                         overlap.a, overlap.b, (double)overlap.depth, (double)overlap.allowed);
    return result == BUILD_OK ? CAIRN_OK : call_out_of_memory(call);
}

static cairn_status check_bond_material(const Call *call, const cairn_bond_material *material)
{
    TRY(check_number(call, "a material's tension", material->tension, LEAST_MODULUS, MOST_MODULUS));
    TRY(check_number(call, "a material's compression", material->compression, LEAST_MODULUS, MOST_MODULUS));
    TRY(check_number(call, "a material's shear", material->shear, LEAST_MODULUS, MOST_MODULUS));
    return check_number(call, "a material's stiffness", material->stiffness, LEAST_MODULUS, MOST_MODULUS);
}

static cairn_status check_side(const Call *call, const cairn_bond *bond)
{
    TRY(check_vec(call, "a bond's side", bond->side, 1e6f));
    const Vec3 side = vec_from_api(bond->side);
    if (vec_is_zero(side))
        return CAIRN_OK;
    if (fabsf(vec_dot(direction_from_api(bond->side), direction_from_api(bond->normal))) > 0.1f)
        return call_fail(call, CAIRN_ERROR_INVALID, "the bond's side does not lie across its normal");
    const float width = vec_length(side);
    return width >= 2 * LEAST_BOND_SIDE && bond->area >= 2 * LEAST_BOND_SIDE * width &&
                   bond->area <= 0.5f * MOST_BOND_SIDE * width
               ? CAIRN_OK
               : call_fail(call, CAIRN_ERROR_DEGENERATE, "the bond's side and area make a face with no width");
}

static cairn_status check_bond(const Call *call, const cairn_bond *bond, uint32_t chunks, uint32_t materials)
{
    if (bond->a >= chunks || (bond->b >= chunks && bond->b != CAIRN_NONE))
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "the bond names chunk %u, and there are only %u",
                         bond->a >= chunks ? bond->a : bond->b, chunks);
    if (bond->a == bond->b)
        return call_fail(call, CAIRN_ERROR_INVALID, "the bond joins chunk %u to itself", bond->a);
    if (bond->material >= materials)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "the bond names material %u, and there are only %u",
                         bond->material, materials);
    TRY(check_vec(call, "a bond's position", bond->position, BOND_REACH));
    TRY(check_direction(call, "a bond's normal", bond->normal));
    TRY(check_number(call, "a bond's area", bond->area, 1e-10f, 1e12f));
    return check_side(call, bond);
}

static cairn_status check_arrays(const Call *call, const cairn_structure_def *def, uint32_t chunks)
{
    if (def->bond_count > MAX_BONDS)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "a world holds at most %u bonds", MAX_BONDS);
    if (def->bond_count)
        TRY(check_pointer(call, "bonds", def->bonds));
    if (def->material_count)
        TRY(check_pointer(call, "materials", def->materials));
    Call item = *call;
    for (item.item = 0; item.item < def->material_count; item.item++)
        TRY(check_bond_material(&item, &def->materials[item.item]));
    for (item.item = 0; item.item < def->bond_count; item.item++)
        TRY(check_bond(&item, &def->bonds[item.item], chunks, max_u32(def->material_count, 1)));
    return CAIRN_OK;
}

cairn_status check_structure_def(const Call *call, const cairn_structure_def *def)
{
    TRY(check_pointer(call, "def", def));
    TRY(check_shape(call, "shape", def->shape));
    const Geometry *geometry = geometry_of_shape(call->world, def->shape);
    TRY(check_chunks(call, geometry));
    TRY(check_number(call, "density", def->density, 1e-6f, 1e12f));
    TRY(check_position(call, "position", def->position));
    TRY(check_rotation(call, "rotation", def->rotation));
    TRY(check_number(call, "impact_time", def->impact_time, 1e-5f, 1));
    TRY(check_material(call, &def->material));
    TRY(check_flags(call, def->flags));
    if (def->flags & CAIRN_BODY_LEVEL)
        return call_fail(call, CAIRN_ERROR_INVALID, "flags has CAIRN_BODY_LEVEL, but a structure's pieces can move");
    return check_arrays(call, def, as_compound(geometry)->part_count);
}
