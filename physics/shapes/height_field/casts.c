// The walk over a height field, as a quadtree that is made up on the way.
#include "physics/shapes/height_field.h"
#include "physics/shapes/probe_walk.h"
#include "physics/shapes/ray_triangle.h"

// Cells i to end_i and k to end_k, which the walk cuts into quarters.
typedef struct CellBlock {
    float entry;
    uint32_t i, k, end_i, end_k;
} CellBlock;

typedef struct CellWalk {
    WideProbe probe;
    const HeightField *field;
    uint32_t depth;
    CellBlock stack[3 * 32 + 4];
} CellWalk;

static uint32_t cell_at(float coordinate, float spacing, uint32_t samples, float extra)
{
    return min_u32((uint32_t)clamp_float(coordinate / spacing + extra, 0, 2e9f), samples - 1);
}

static void cell_walk_begin(CellWalk *walk, const HeightField *field, const Probe *probe, float reach)
{
    walk->probe = wide_probe(probe);
    walk->field = field;
    const Bounds start = bounds_around(probe->origin, probe->half);
    const Bounds box =
        walk->probe.spreads ? bounds_grow(start, reach) : bounds_sweep(start, vec_scale(probe->direction, reach));
    const CellBlock all = {0, cell_at(box.lower.x, field->spacing_x, field->count_x, -0.5f),
                           cell_at(box.lower.z, field->spacing_z, field->count_z, -0.5f),
                           cell_at(box.upper.x, field->spacing_x, field->count_x, 1.5f),
                           cell_at(box.upper.z, field->spacing_z, field->count_z, 1.5f)};
    walk->stack[0] = all;
    walk->depth = all.i < all.end_i && all.k < all.end_k;
}

static bool is_one_cell(const CellBlock *block)
{
    return block->end_i - block->i == 1 && block->end_k - block->k == 1;
}

static Bounds block_bounds(const HeightField *field, const CellBlock *block)
{
    if (block->i == block->end_i || block->k == block->end_k)
        return BOUNDS_EMPTY;
    Bounds box = {
        {(float)block->i * field->spacing_x, field->geometry.core.lower.y, (float)block->k * field->spacing_z},
        {(float)block->end_i * field->spacing_x, field->geometry.core.upper.y, (float)block->end_k * field->spacing_z}};
    if (is_one_cell(block)) {
        const float *near = &field->heights[block->k * field->count_x + block->i], *far = near + field->count_x;
        box.lower.y = min_float(min_float(near[0], near[1]), min_float(far[0], far[1]));
        box.upper.y = max_float(max_float(near[0], near[1]), max_float(far[0], far[1]));
    }
    return box;
}

static void push_quarters(CellWalk *walk, CellBlock block, float reach)
{
    const uint32_t i = block.i + (block.end_i - block.i) / 2, k = block.k + (block.end_k - block.k) / 2;
    CellBlock quarters[4] = {{0, block.i, block.k, i, k},
                             {0, i, block.k, block.end_i, k},
                             {0, block.i, k, i, block.end_k},
                             {0, i, k, block.end_i, block.end_k}};
    Quad lower[3] = {{0}}, upper[3] = {{0}};
    for (uint32_t lane = 0; lane < 4; lane++)
        set_lane_box(lower, upper, lane, block_bounds(walk->field, &quarters[lane]));
    const uint32_t base = walk->depth;
    Wide entries;
    for (uint32_t lanes = probe_lanes(&walk->probe, lower, upper, reach, &entries); lanes; lanes &= lanes - 1) {
        const int lane = lowest_bit(lanes);
        uint32_t at = walk->depth++;
        for (; at > base && walk->stack[at - 1].entry < entries[lane]; at--)
            walk->stack[at] = walk->stack[at - 1];
        quarters[lane].entry = entries[lane];
        walk->stack[at] = quarters[lane];
    }
}

// The next cell that is no hole; false at the end.
static bool cell_walk_next(CellWalk *walk, float reach, uint32_t *i, uint32_t *k)
{
    while (walk->depth) {
        const CellBlock block = walk->stack[--walk->depth];
        if (block.entry > reach)
            continue;
        if (!is_one_cell(&block)) {
            push_quarters(walk, block, reach);
        } else if (walk->field->cells[block.k * (walk->field->count_x - 1) + block.i].material != HOLE) {
            *i = block.i;
            *k = block.k;
            return true;
        }
    }
    return false;
}

void height_field_cast_ray(const Geometry *geometry, const Ray *ray, const RayListener *listener)
{
    const HeightField *field = as_height_field(geometry);
    const Shear shear = shear_of(ray);
    CellWalk walk;
    cell_walk_begin(&walk, field, &(Probe){.origin = ray->origin, .direction = ray->direction}, *listener->reach);
    for (uint32_t i, k; cell_walk_next(&walk, *listener->reach, &i, &k);) {
        for (uint32_t half = 0; half < 2; half++) {
            const Triangle triangle = height_field_triangle(field, i, k, half);
            cast_at_triangle(listener, &shear, &triangle, false);
        }
    }
}

void height_field_probe(const Geometry *geometry, const Probe *probe, const float *reach, TriangleVisitor *visit,
                        void *context)
{
    const HeightField *field = as_height_field(geometry);
    CellWalk walk;
    cell_walk_begin(&walk, field, probe, *reach);
    for (uint32_t i, k; cell_walk_next(&walk, *reach, &i, &k);) {
        for (uint32_t half = 0; half < 2 && *reach >= 0; half++) {
            const Triangle triangle = height_field_triangle(field, i, k, half);
            visit(context, &triangle);
        }
    }
}
