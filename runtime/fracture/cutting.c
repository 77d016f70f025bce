#include "runtime/fracture/cutting.h"

#include "physics/fracture/voronoi.h"
#include "runtime/api/shape_checks.h"
#include "runtime/fracture/convert.h"

// A chunk must be thicker than both, by a good margin over what hull_create() asks.
#define THINNEST 6e-5       // m
#define THINNEST_SHARE 1e-4 // of its radius
#define WELD 1e-6           // of its radius: corners that are nearer to each other are one
#define NARROWEST_BOND 1e-4 // of its radius: a narrower face is an edge that rounding has opened

typedef struct Cutting {
    cairn_fracture *fracture;
    Voronoi voronoi;
    Outlines *outlines;
} Cutting;

// Twice the volume over the surface is a plate's thickness, and no convex solid is thinner than that.
static bool is_sliver(CellSize size, double radius)
{
    return 2 * size.volume <= size.surface * max_double(THINNEST, THINNEST_SHARE * radius);
}

static bool has_point(const cairn_vec3 *points, uint32_t count, Vec3 point, float tolerance)
{
    for (uint32_t i = 0; i < count; i++)
        if (vec_length_squared(vec_sub(vec_from_api(points[i]), point)) <= square(tolerance))
            return true;
    return false;
}

static void add_outline(Outlines *outlines, const Cell *cell, Precise origin, double radius)
{
    ChunkOutline outline = {outlines->points.count, 0, outlines->planes.count, cell->faces.count};
    cairn_vec3 *points = &outlines->points.items[outline.first_point];
    for (uint32_t i = 0; i < cell->corners.count; i++) {
        const Vec3 corner = position_sub(cell->corners.items[i], origin);
        if (!has_point(points, outline.point_count, corner, (float)(WELD * radius)))
            points[outline.point_count++] = vec_to_api(corner);
    }
    outlines->points.count += outline.point_count;
    for (uint32_t f = 0; f < cell->faces.count; f++) {
        const CellFace *face = &cell->faces.items[f];
        const float offset = (float)-height_above(face->plane, origin);
        ARRAY_PUSH(outlines->planes, ((ChunkPlane){position_round(face->plane.normal), offset, face->label}));
    }
    ARRAY_PUSH(outlines->chunks, outline);
}

static void add_bond(Cutting *cutting, const CellFace *face, double radius)
{
    AreaMoments moments = {0};
    area_moments_add(&moments, &cutting->voronoi.cell.corners.items[face->first], face->count, face->plane.normal);
    const Section section = section_of(&moments);
    if (section_can_bond(&section) && section.width > NARROWEST_BOND * radius)
        ARRAY_PUSH(cutting->fracture->bonds, bond_of_section(cutting->fracture->chunks.count, face->label, &section));
}

static bool add_chunk(Cutting *cutting, uint32_t site)
{
    cairn_fracture *fracture = cutting->fracture;
    Heap *heap = &fracture->heap;
    const Cell *cell = &cutting->voronoi.cell;
    Outlines *outlines = cutting->outlines;
    if (!voronoi_cut_cell(&cutting->voronoi, site) ||
        !ARRAY_RESERVE(heap, outlines->points, (size_t)outlines->points.count + cell->corners.count + 1) ||
        !ARRAY_RESERVE(heap, outlines->planes, (size_t)outlines->planes.count + cell->faces.count) ||
        !ARRAY_RESERVE(heap, fracture->bonds, (size_t)fracture->bonds.count + cell->faces.count))
        return false;

    const CellSize size = cell_measure(cell);
    const double radius = cell_reach(cell, size.centroid);
    const Vec3 origin = position_round(size.centroid);
    add_outline(outlines, cell, precise(origin), radius);
    for (uint32_t f = 0; f < cell->faces.count; f++)
        if (cell->faces.items[f].label != NONE && cell->faces.items[f].label > site)
            add_bond(cutting, &cell->faces.items[f], radius);
    cairn_part chunk = cairn_part_defaults((cairn_shape){0, 0});
    chunk.position = vec_to_api(origin);
    ARRAY_PUSH(fracture->chunks, chunk);
    if (is_sliver(size, radius))
        fracture->sites.items[site] = NONE;
    return true;
}

// Returns whether there were any.
static bool drop_slivers(Cutting *cutting)
{
    PreciseArray *sites = &cutting->voronoi.sites;
    uint32_t *numbers = cutting->fracture->sites.items;
    const uint32_t before = sites->count;
    sites->count = 0;
    for (uint32_t i = 0; i < before; i++)
        if (numbers[i] != NONE) {
            numbers[sites->count] = numbers[i];
            ARRAY_PUSH(*sites, sites->items[i]);
        }
    return sites->count < before;
}

// Cells only grow when sites are dropped, so a second pass is nearly always the last.
static BuildResult cut_until_none_is_a_sliver(Cutting *cutting)
{
    cairn_fracture *fracture = cutting->fracture;
    for (;;) {
        fracture->chunks.count = fracture->bonds.count = 0;
        cutting->outlines->chunks.count = cutting->outlines->points.count = cutting->outlines->planes.count = 0;
        for (uint32_t site = 0; site < cutting->voronoi.sites.count; site++)
            if (!add_chunk(cutting, site))
                return BUILD_NO_MEMORY;
        if (!drop_slivers(cutting))
            return BUILD_OK;
        if (!cutting->voronoi.sites.count)
            return BUILD_DEGENERATE;
        if (!voronoi_index(&cutting->voronoi))
            return BUILD_NO_MEMORY;
    }
}

static bool set_sites(Cutting *cutting, const cairn_fracture_def *def)
{
    Heap *heap = &cutting->fracture->heap;
    if (!ARRAY_RESERVE(heap, cutting->fracture->sites, def->site_count) ||
        !ARRAY_RESERVE(heap, cutting->fracture->chunks, def->site_count) ||
        !ARRAY_RESERVE(heap, cutting->outlines->chunks, def->site_count))
        return false;
    for (uint32_t i = 0; i < def->site_count; i++)
        ARRAY_PUSH(cutting->fracture->sites, i);
    return def->sites ? voronoi_place_sites(&cutting->voronoi, vecs_from_api(def->sites), def->site_count)
                      : voronoi_scatter_sites(&cutting->voronoi, def->site_count, def->seed, def->relaxations);
}

BuildResult cut_into_chunks(cairn_fracture *fracture, const Hull *hull, const cairn_fracture_def *def,
                            Outlines *outlines)
{
    Cutting cutting = {.fracture = fracture, .outlines = outlines};
    const bool ready =
        voronoi_begin(&cutting.voronoi, &fracture->heap, hull, vec_from_api(def->grain)) && set_sites(&cutting, def);
    const BuildResult result = ready ? cut_until_none_is_a_sliver(&cutting) : BUILD_NO_MEMORY;
    voronoi_release(&cutting.voronoi);
    return result;
}

// The plane of the cell that a face of its hull lies in.
static const ChunkPlane *plane_of_face(const ChunkPlane *planes, uint32_t count, const Hull *hull, const HullFace *face)
{
    const ChunkPlane *best = planes;
    float least = HUGE_FLOAT;
    for (const ChunkPlane *plane = planes; plane < planes + count; plane++) {
        float farthest = vec_dot(plane->normal, face->normal) > 0 ? 0 : HUGE_FLOAT;
        for (uint32_t i = 0; i < face->count && farthest < least; i++) {
            const Vec3 corner = hull_vertices(hull)[hull_corners(hull)[face->first + i]];
            farthest = max_float(farthest, fabsf(vec_dot(plane->normal, corner) - plane->offset));
        }
        if (farthest < least) {
            least = farthest;
            best = plane;
        }
    }
    return best;
}

bool add_chunk_faces(cairn_fracture *fracture, const Outlines *outlines, uint32_t chunk, const Hull *hull)
{
    if (!ARRAY_RESERVE(&fracture->heap, fracture->faces, (size_t)fracture->faces.count + hull->face_count) ||
        !ARRAY_RESERVE(&fracture->heap, fracture->corners, fracture->corners.count + 2 * (size_t)hull->edge_count))
        return false;
    const ChunkOutline outline = outlines->chunks.items[chunk];
    for (const HullFace *face = hull_faces(hull); face < hull_faces(hull) + hull->face_count; face++) {
        const ChunkPlane *plane =
            plane_of_face(&outlines->planes.items[outline.first_plane], outline.plane_count, hull, face);
        ARRAY_PUSH(fracture->faces, ((cairn_fracture_face){chunk, plane->neighbor, vec_to_api(plane->normal),
                                                           fracture->corners.count, face->count}));
        for (uint32_t i = 0; i < face->count; i++)
            ARRAY_PUSH(fracture->corners, vec_to_api(hull_vertices(hull)[hull_corners(hull)[face->first + i]]));
    }
    return true;
}
