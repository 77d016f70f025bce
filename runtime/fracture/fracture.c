// The life of a fracture. It changes the world only by making hulls, through the public call.
#include "runtime/api/shape_checks.h"
#include "runtime/fracture/convert.h"
#include "runtime/fracture/cutting.h"

#define MAX_RELAXATIONS 16
#define MAX_GRAIN 100.0f

cairn_fracture_def cairn_fracture_defaults(cairn_shape shape, uint32_t site_count, uint64_t seed)
{
    return (cairn_fracture_def){
        .shape = shape, .site_count = site_count, .seed = seed, .relaxations = 1, .grain = {1, 1, 1}};
}

static cairn_status check_def(const Call *call, const cairn_fracture_def *def)
{
    TRY(check_pointer(call, "def", def));
    TRY(check_shape(call, "shape", def->shape));
    const Geometry *geometry = geometry_of_shape(call->world, def->shape);
    if (geometry->form != CONVEX_HULL)
        return call_fail(call, CAIRN_ERROR_INVALID, "shape is a %s, and only a box or a hull can be cut",
                         cairn_shape_kind_name((cairn_shape_kind)geometry->kind));
    if (!def->site_count || def->site_count > MAX_SHAPE_PARTS)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "site_count is %u, and must be from 1 to %u", def->site_count,
                         MAX_SHAPE_PARTS);
    if (def->relaxations > MAX_RELAXATIONS)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "relaxations is %u, and must be from 0 to %d",
                         def->relaxations, MAX_RELAXATIONS);
    TRY(check_number(call, "grain.x", def->grain.x, 1 / MAX_GRAIN, MAX_GRAIN));
    TRY(check_number(call, "grain.y", def->grain.y, 1 / MAX_GRAIN, MAX_GRAIN));
    TRY(check_number(call, "grain.z", def->grain.z, 1 / MAX_GRAIN, MAX_GRAIN));
    return def->sites ? check_shape_points(call, "sites", def->sites, def->site_count, (cairn_vec3){1, 1, 1})
                      : CAIRN_OK;
}

// It keeps no hull if it fails.
static cairn_status make_hull(const Call *call, cairn_world *world, cairn_fracture *fracture, const Outlines *outlines,
                              uint32_t chunk)
{
    const ChunkOutline outline = outlines->chunks.items[chunk];
    cairn_hull_def def = cairn_hull_defaults(&outlines->points.items[outline.first_point], outline.point_count);
    def.max_vertices = HULL_MAX_VERTICES;
    cairn_shape *shape = &fracture->chunks.items[chunk].shape;
    const cairn_status status = cairn_shape_hull(world, &def, shape);
    if (status == CAIRN_ERROR_OUT_OF_MEMORY)
        return call_out_of_memory(call);
    if (status != CAIRN_OK || add_chunk_faces(fracture, outlines, chunk, as_hull(geometry_of_shape(world, *shape))))
        return status;
    cairn_shape_destroy(world, *shape);
    return allocator_refused(call);
}

static cairn_status make_hulls(const Call *call, cairn_world *world, cairn_fracture *fracture, const Outlines *outlines)
{
    for (uint32_t chunk = 0; chunk < fracture->chunks.count; chunk++) {
        const cairn_status status = make_hull(call, world, fracture, outlines, chunk);
        if (status != CAIRN_OK) {
            while (chunk--)
                cairn_shape_destroy(world, fracture->chunks.items[chunk].shape);
            return status;
        }
    }
    return CAIRN_OK;
}

static cairn_status fill(const Call *call, cairn_world *world, const cairn_fracture_def *def, cairn_fracture *fracture)
{
    Outlines outlines = {0};
    const BuildResult result = cut_into_chunks(fracture, as_hull(geometry_of_shape(world, def->shape)), def, &outlines);
    cairn_status status;
    if (result == BUILD_DEGENERATE)
        status =
            call_fail(call, CAIRN_ERROR_DEGENERATE, "each of the %u cells is too thin for a hull", def->site_count);
    else
        status = result == BUILD_OK ? make_hulls(call, world, fracture, &outlines) : allocator_refused(call);
    ARRAY_RELEASE(&fracture->heap, outlines.chunks);
    ARRAY_RELEASE(&fracture->heap, outlines.points);
    ARRAY_RELEASE(&fracture->heap, outlines.planes);
    return status;
}

cairn_status cairn_fracture_create(cairn_world *world, const cairn_fracture_def *def, cairn_fracture **fracture)
{
    if (fracture)
        *fracture = NULL;
    BEGIN_CALL(world);
    TRY(check_def(&call, def));
    TRY(check_pointer(&call, "fracture", fracture));
    Heap heap = heap_beside(world);
    cairn_fracture *made = heap_allocate(&heap, sizeof *made);
    if (!made)
        return allocator_refused(&call);
    *made = (cairn_fracture){.heap = heap};
    const cairn_status status = fill(&call, world, def, made);
    if (status == CAIRN_OK)
        *fracture = made;
    else
        cairn_fracture_destroy(made);
    return status;
}

void cairn_fracture_destroy(cairn_fracture *fracture)
{
    if (!fracture)
        return;
    Heap heap = fracture->heap;
    ARRAY_RELEASE(&heap, fracture->chunks);
    ARRAY_RELEASE(&heap, fracture->sites);
    ARRAY_RELEASE(&heap, fracture->bonds);
    ARRAY_RELEASE(&heap, fracture->faces);
    ARRAY_RELEASE(&heap, fracture->corners);
    heap_release(&heap, fracture, sizeof *fracture);
}

cairn_fracture_contents cairn_fracture_get_contents(const cairn_fracture *fracture)
{
    if (!fracture)
        return (cairn_fracture_contents){0};
    return (cairn_fracture_contents){fracture->chunks.items, fracture->sites.items,   fracture->bonds.items,
                                     fracture->faces.items,  fracture->corners.items, fracture->chunks.count,
                                     fracture->bonds.count,  fracture->faces.count,   fracture->corners.count};
}
