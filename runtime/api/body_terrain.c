// Reading and changing a region of a body's height field.
#include "runtime/api/command.h"
#include "runtime/api/shape_checks.h"
#include "runtime/edits/terrain.h"

typedef struct RegionEdit {
    cairn_body body;
    TerrainEdit edit;
} RegionEdit;

static const HeightField *field_of(const cairn_world *world, cairn_body body)
{
    return as_height_field(world->simulation.bodies.poses[body.index].geometry);
}

static bool is_empty(cairn_region region)
{
    return !region.count_x || !region.count_z;
}

static cairn_status check_region(const Call *call, cairn_body body, cairn_region region, bool of_cells,
                                 const void *values)
{
    TRY(check_body(call, "body", body));
    const Geometry *geometry = call->world->simulation.bodies.poses[body.index].geometry;
    if (!geometry || geometry->kind != GEOMETRY_HEIGHT_FIELD)
        return call_fail(call, CAIRN_ERROR_INVALID, "the shape of body %u is not a height field", body.index);
    const uint32_t count_x = as_height_field(geometry)->count_x - of_cells,
                   count_z = as_height_field(geometry)->count_z - of_cells;
    if ((uint64_t)region.x + region.count_x > count_x || (uint64_t)region.z + region.count_z > count_z)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE,
                         "the region of %u x %u from (%u, %u) is not within the field's %u x %u %s", region.count_x,
                         region.count_z, region.x, region.z, count_x, count_z, of_cells ? "cells" : "samples");
    return is_empty(region) ? CAIRN_OK : check_pointer(call, of_cells ? "materials" : "heights", values);
}

static cairn_status check_heights(Call *call, const void *arguments)
{
    const RegionEdit *given = arguments;
    const TerrainEdit *edit = &given->edit;
    TRY(check_region(call, given->body, edit->region, false, edit->heights));
    for (uint32_t i = 0; i < edit->region.count_x * edit->region.count_z; i++)
        if (!(fabsf(edit->heights[i]) <= MAX_SHAPE_SIZE))
            return isfinite(edit->heights[i])
                       ? call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "heights[%u] is beyond 1e+06 m", i)
                       : call_fail(call, CAIRN_ERROR_NOT_FINITE, "heights[%u] is not finite", i);
    return CAIRN_OK;
}

static cairn_status check_cells(Call *call, const void *arguments)
{
    const RegionEdit *given = arguments;
    const TerrainEdit *edit = &given->edit;
    TRY(check_region(call, given->body, edit->region, true, edit->cells));
    const uint32_t count = field_of(call->world, given->body)->material_count;
    for (uint32_t i = 0; i < edit->region.count_x * edit->region.count_z; i++)
        if (edit->cells[i] != CAIRN_HOLE && edit->cells[i] >= max_u32(count, 1))
            return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "materials[%u] is %u, but the field has %u", i,
                             edit->cells[i], count);
    return CAIRN_OK;
}

static cairn_status plan_edit(const Call *call, cairn_world *world, void *arguments)
{
    const TerrainEdit *edit = &((const RegionEdit *)arguments)->edit;
    return is_empty(edit->region) || plan_terrain_edit(world, edit) ? CAIRN_OK : call_out_of_memory(call);
}

static void make_edit(cairn_world *world, void *arguments)
{
    edit_terrain(world, &((const RegionEdit *)arguments)->edit);
}

cairn_status cairn_body_set_heights(cairn_world *world, cairn_body body, cairn_region samples, const float *heights)
{
    static const Command command = {.check = check_heights, .prepare = plan_edit, .apply = make_edit};
    return submit_call(world, CALL_WITH_ARRAYS(samples.count_x * samples.count_z, &body, &samples, heights), &command,
                       &(RegionEdit){body, {body.index, samples, .heights = heights}});
}

cairn_status cairn_body_set_cells(cairn_world *world, cairn_body body, cairn_region cells, const uint16_t *materials)
{
    static const Command command = {.check = check_cells, .prepare = plan_edit, .apply = make_edit};
    return submit_call(world, CALL_WITH_ARRAYS(cells.count_x * cells.count_z, &body, &cells, materials), &command,
                       &(RegionEdit){body, {body.index, cells, .cells = materials}});
}

cairn_status cairn_body_get_heights(const cairn_world *world, cairn_body body, cairn_region samples, float *heights)
{
    BEGIN_CALL(world);
    TRY(check_region(&call, body, samples, false, heights));
    for (uint32_t k = 0; k < samples.count_z; k++)
        for (uint32_t i = 0; i < samples.count_x; i++)
            *heights++ = height_field_sample(field_of(world, body), samples.x + i, samples.z + k);
    return CAIRN_OK;
}

cairn_status cairn_body_get_cells(const cairn_world *world, cairn_body body, cairn_region cells, uint16_t *materials)
{
    BEGIN_CALL(world);
    TRY(check_region(&call, body, cells, true, materials));
    for (uint32_t k = 0; k < cells.count_z; k++)
        for (uint32_t i = 0; i < cells.count_x; i++)
            *materials++ = height_field_cell(field_of(world, body), cells.x + i, cells.z + k);
    return CAIRN_OK;
}
