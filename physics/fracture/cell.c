#include "physics/fracture/cell.h"

#include <string.h>

#define GRAZE 1e-9 // of the cell's size: a cut that goes no deeper than this is rounding error

bool cell_set_box(Heap *heap, Cell *cell, Precise lower, Precise upper, uint32_t label)
{
    // Bits 0, 1 and 2 of a corner choose the upper x, y and z.
    static const uint8_t outlines[6][4] = {{1, 3, 7, 5}, {0, 4, 6, 2}, {2, 6, 7, 3},
                                           {0, 1, 5, 4}, {4, 5, 7, 6}, {0, 2, 3, 1}};
    static const Precise normals[6] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    cell->faces.count = cell->corners.count = 0;
    if (!ARRAY_RESERVE(heap, cell->faces, 6) || !ARRAY_RESERVE(heap, cell->corners, 24))
        return false;
    for (uint32_t f = 0; f < 6; f++) {
        const HalfSpace plane = {normals[f], precise_dot(normals[f], f % 2 ? lower : upper)};
        ARRAY_PUSH(cell->faces, ((CellFace){plane, label, 4 * f, 4}));
        for (int i = 0; i < 4; i++) {
            const uint8_t bits = outlines[f][i];
            const Precise corner = {bits & 1 ? upper.x : lower.x, bits & 2 ? upper.y : lower.y,
                                    bits & 4 ? upper.z : lower.z};
            ARRAY_PUSH(cell->corners, corner);
        }
    }
    return true;
}

bool cell_copy(Heap *heap, Cell *cell, const Cell *source)
{
    if (!ARRAY_RESERVE(heap, cell->faces, source->faces.count) ||
        !ARRAY_RESERVE(heap, cell->corners, source->corners.count))
        return false;
    cell->faces.count = source->faces.count;
    cell->corners.count = source->corners.count;
    memcpy(cell->faces.items, source->faces.items, source->faces.count * sizeof(CellFace));
    memcpy(cell->corners.items, source->corners.items, source->corners.count * sizeof(Precise));
    return true;
}

double cell_reach(const Cell *cell, Precise from)
{
    double farthest = 0;
    for (uint32_t i = 0; i < cell->corners.count; i++) {
        const Precise arm = precise_sub(cell->corners.items[i], from);
        farthest = max_double(farthest, precise_dot(arm, arm));
    }
    return sqrt(farthest);
}

// The face that a cut makes: a square larger than the cell, clipped by all of its planes. It ends up in `cap`.
static uint32_t find_cap(const Cell *cell, HalfSpace plane, double size, Precise *cap, Precise *spare)
{
    const Precise corner = cell->corners.items[0];
    const Precise middle = precise_sub(corner, precise_scale(plane.normal, height_above(plane, corner)));
    const Precise u = precise_scale(precise_perpendicular(plane.normal), 2 * size), v = precise_cross(plane.normal, u);
    Precise *from = cell->faces.count % 2 ? spare : cap, *to = cell->faces.count % 2 ? cap : spare;
    from[0] = precise_add(middle, u);
    from[1] = precise_add(middle, v);
    from[2] = precise_sub(middle, u);
    from[3] = precise_sub(middle, v);
    uint32_t count = 4;
    for (uint32_t f = 0; f < cell->faces.count; f++) {
        count = polygon_clip(from, count, cell->faces.items[f].plane, to);
        Precise *clipped = to;
        to = from;
        from = clipped;
    }
    return count;
}

static bool cut_through(Heap *heap, Cell *cell, HalfSpace plane, uint32_t label, double size)
{
    // Each face can gain a corner, and gives the cap one.
    const size_t cap_room = (size_t)cell->faces.count + 4;
    PreciseArray corners = {cell->scratch[0].items, 0, cell->scratch[0].capacity};
    const bool room = ARRAY_RESERVE(heap, corners, cell->corners.count + 2 * cap_room);
    cell->scratch[0] = corners;
    if (!room || !ARRAY_RESERVE(heap, cell->scratch[1], cap_room) ||
        !ARRAY_RESERVE(heap, cell->faces, (size_t)cell->faces.count + 1))
        return false;

    const uint32_t cap_count = find_cap(cell, plane, size, corners.items, cell->scratch[1].items);
    corners.count = cap_count;
    uint32_t kept = 0;
    for (uint32_t f = 0; f < cell->faces.count; f++) {
        CellFace face = cell->faces.items[f];
        face.count = polygon_clip(&cell->corners.items[face.first], face.count, plane, &corners.items[corners.count]);
        face.first = corners.count;
        corners.count += face.count;
        if (face.count)
            cell->faces.items[kept++] = face;
    }
    cell->faces.count = kept;
    if (cap_count)
        ARRAY_PUSH(cell->faces, ((CellFace){plane, label, 0, cap_count}));
    cell->scratch[0] = cell->corners;
    cell->corners = corners;
    return true;
}

bool cell_cut(Heap *heap, Cell *cell, HalfSpace plane, uint32_t label)
{
    double lowest = HUGE_FLOAT, highest = -HUGE_FLOAT;
    for (uint32_t i = 0; i < cell->corners.count; i++) {
        const double height = height_above(plane, cell->corners.items[i]);
        lowest = min_double(lowest, height);
        highest = max_double(highest, height);
    }
    if (highest <= 0)
        return true;
    const double size = cell_reach(cell, cell->corners.items[0]);
    if (highest <= GRAZE * size)
        return true;
    if (lowest < -GRAZE * size)
        return cut_through(heap, cell, plane, label, size);
    cell->faces.count = cell->corners.count = 0;
    return true;
}

void cell_scale(Cell *cell, Precise factors)
{
    for (uint32_t i = 0; i < cell->corners.count; i++) {
        Precise *corner = &cell->corners.items[i];
        *corner = (Precise){corner->x * factors.x, corner->y * factors.y, corner->z * factors.z};
    }
    for (uint32_t f = 0; f < cell->faces.count; f++) {
        HalfSpace *plane = &cell->faces.items[f].plane;
        const Precise normal = {plane->normal.x / factors.x, plane->normal.y / factors.y, plane->normal.z / factors.z};
        *plane = (HalfSpace){precise_normalize(normal), plane->offset / precise_length(normal)};
    }
}

CellSize cell_measure(const Cell *cell)
{
    CellSize size = {0};
    if (!cell->corners.count)
        return size;
    const Precise apex = cell->corners.items[0];
    Precise moment = {0, 0, 0};
    for (uint32_t f = 0; f < cell->faces.count; f++) {
        const Precise *corners = &cell->corners.items[cell->faces.items[f].first];
        for (uint32_t i = 2; i < cell->faces.items[f].count; i++) {
            const Precise a = precise_sub(corners[0], apex), b = precise_sub(corners[i - 1], apex),
                          c = precise_sub(corners[i], apex);
            const Precise area = precise_cross(precise_sub(b, a), precise_sub(c, a));
            const double volume = precise_dot(area, a) / 6;
            size.volume += volume;
            size.surface += precise_length(area) / 2;
            moment = precise_add(moment, precise_scale(precise_add(precise_add(a, b), c), volume / 4));
        }
    }
    size.centroid = size.volume > 0 ? precise_add(apex, precise_scale(moment, 1 / size.volume)) : apex;
    return size;
}

void cell_release(Heap *heap, Cell *cell)
{
    ARRAY_RELEASE(heap, cell->faces);
    ARRAY_RELEASE(heap, cell->corners);
    ARRAY_RELEASE(heap, cell->scratch[0]);
    ARRAY_RELEASE(heap, cell->scratch[1]);
}
