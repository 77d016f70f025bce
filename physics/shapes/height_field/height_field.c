#include "physics/shapes/height_field.h"

#include "physics/shapes/block.h"
#include "physics/shapes/saving.h"

typedef struct GridStep {
    int i, k;
} GridStep;

// From a cell's first sample, for each of its triangles: the corners; and across each edge, the cell and the wing.
static const GridStep corner_steps[2][3] = {{{0, 0}, {0, 1}, {1, 1}}, {{0, 0}, {1, 1}, {1, 0}}};
static const GridStep cell_steps[2][3] = {{{-1, 0}, {0, 1}, {0, 0}}, {{0, 0}, {1, 0}, {0, -1}}};
static const GridStep wing_steps[2][3] = {{{-1, 0}, {1, 2}, {1, 0}}, {{0, 1}, {2, 1}, {0, -1}}};

Triangle height_field_triangle(const HeightField *field, uint32_t i, uint32_t k, uint32_t half)
{
    const uint32_t cell = k * (field->count_x - 1) + i;
    Triangle triangle = {.index = 2 * cell + half, .edges = field->cells[cell].edges[half]};
    for (int c = 0; c < 3; c++) {
        const GridStep corner = corner_steps[half][c], wing = wing_steps[half][c];
        triangle.corners[c] = height_field_sample(field, i + corner.i, k + corner.k);
        triangle.vertices[c] = (k + corner.k) * field->count_x + i + corner.i;
        triangle.wings[c] =
            triangle_edge_kind(&triangle, c) == EDGE_BOUNDARY ? NONE : (k + wing.k) * field->count_x + i + wing.i;
    }
    return triangle;
}

// The cell along one axis that holds a coordinate, after a nudge that outweighs the rounding of the division.
static uint32_t cell_at(float coordinate, float spacing, uint32_t samples, float nudge)
{
    return (uint32_t)clamp_float(coordinate / spacing + nudge, 0, (float)(samples - 2));
}

static bool cell_spans(const HeightField *field, uint32_t i, uint32_t k, float low, float high)
{
    const float *near = &field->heights[k * field->count_x + i], *far = near + field->count_x;
    return min_float(min_float(near[0], near[1]), min_float(far[0], far[1])) <= high &&
           max_float(max_float(near[0], near[1]), max_float(far[0], far[1])) >= low;
}

static bool visit_near(const Geometry *geometry, Bounds box, TriangleVisitor *visit, void *context, float *gap)
{
    const HeightField *field = as_height_field(geometry);
    *gap = 0;
    if (!bounds_overlap(field->geometry.core, box))
        return true;
    const float nudge = 1.0f / 32;
    const uint32_t first_i = cell_at(box.lower.x, field->spacing_x, field->count_x, -nudge);
    const uint32_t last_i = cell_at(box.upper.x, field->spacing_x, field->count_x, nudge);
    const uint32_t last_k = cell_at(box.upper.z, field->spacing_z, field->count_z, nudge);
    for (uint32_t k = cell_at(box.lower.z, field->spacing_z, field->count_z, -nudge); k <= last_k; k++)
        for (uint32_t i = first_i; i <= last_i; i++) {
            if (!cell_spans(field, i, k, box.lower.y, box.upper.y) ||
                field->cells[k * (field->count_x - 1) + i].material == HOLE)
                continue;
            for (uint32_t half = 0; half < 2; half++) {
                const Triangle triangle = height_field_triangle(field, i, k, half);
                if (bounds_overlap(triangle_bounds(&triangle), box) && !visit(context, &triangle))
                    return false;
            }
        }
    return true;
}

// A step back from 0 wraps round, and so is outside too.
static bool is_ground(const HeightField *field, uint32_t i, uint32_t k)
{
    return i < field->count_x - 1 && k < field->count_z - 1 &&
           field->cells[k * (field->count_x - 1) + i].material != HOLE;
}

static uint8_t classify_edges(const HeightField *field, uint32_t i, uint32_t k, uint32_t half)
{
    const Triangle triangle = height_field_triangle(field, i, k, half);
    const Vec3 *c = triangle.corners;
    uint32_t edges = 0;
    for (int e = 0; e < 3; e++) {
        const GridStep cell = cell_steps[half][e], wing = wing_steps[half][e];
        if (is_ground(field, i + cell.i, k + cell.k))
            edges |= (uint32_t)edge_classify(c[e], c[(e + 1) % 3], c[(e + 2) % 3],
                                             height_field_sample(field, i + wing.i, k + wing.k))
                     << 2 * e;
    }
    return (uint8_t)edges;
}

static void fill_cells(HeightField *field, const HeightFieldSource *source, HeightCell *cells)
{
    const uint32_t row = field->count_x - 1, count = row * (field->count_z - 1);
    field->cells = cells;
    for (uint32_t c = 0; source->cell_materials && c < count; c++)
        cells[c].material = source->cell_materials[c];
    for (uint32_t c = 0; c < count; c++)
        for (uint32_t half = 0; half < 2 && cells[c].material != HOLE; half++) {
            cells[c].edges[half] = classify_edges(field, c % row, c / row, half);
            field->triangle_count++;
        }
}

static void fill_heights(HeightField *field, const HeightFieldSource *source, float *heights)
{
    float lowest = HUGE_FLOAT, highest = -HUGE_FLOAT;
    for (uint32_t i = 0; i < field->count_x * field->count_z; i++) {
        heights[i] = source->heights[i] * source->scale.y;
        lowest = min_float(lowest, heights[i]);
        highest = max_float(highest, heights[i]);
    }
    field->heights = heights;
    const Vec3 corner = height_field_sample(field, field->count_x - 1, field->count_z - 1);
    field->geometry.core = (Bounds){{0, lowest, 0}, {corner.x, highest, corner.z}};
    field->geometry.outer_radius = vec_length((Vec3){corner.x, max_float(-lowest, highest), corner.z});
}

Geometry *height_field_create(Heap *heap, const HeightFieldSource *source)
{
    size_t bytes = sizeof(HeightField);
    const size_t heights = block_append(&bytes, (size_t)source->count_x * source->count_z, sizeof(float));
    const size_t cells =
        block_append(&bytes, (size_t)(source->count_x - 1) * (source->count_z - 1), sizeof(HeightCell));
    const size_t materials = block_append(&bytes, source->material_count, sizeof(Material));
    HeightField *field = block_create(heap, GEOMETRY_HEIGHT_FIELD, bytes);
    if (!field)
        return NULL;
    field->geometry.only_static = true;
    field->count_x = source->count_x;
    field->count_z = source->count_z;
    field->spacing_x = source->scale.x;
    field->spacing_z = source->scale.z;
    field->material_count = source->material_count;
    field->materials = block_fill(field, materials, source->materials, source->material_count * sizeof(Material));
    fill_heights(field, source, block_at(field, heights));
    fill_cells(field, source, block_at(field, cells));
    return &field->geometry;
}

static bool find_triangle(const Geometry *geometry, uint32_t index, Triangle *triangle)
{
    const HeightField *field = as_height_field(geometry);
    const uint32_t cell = index / 2, row = field->count_x - 1;
    if (cell >= row * (field->count_z - 1) || field->cells[cell].material == HOLE)
        return false;
    *triangle = height_field_triangle(field, cell % row, cell / row, index % 2);
    return true;
}

static Vec3 field_vertex(const Geometry *geometry, uint32_t vertex)
{
    const HeightField *field = as_height_field(geometry);
    return height_field_sample(field, vertex % field->count_x, vertex / field->count_x);
}

static const Material *field_material(const Geometry *geometry, Feature feature, const Material *fallback)
{
    const HeightField *field = as_height_field(geometry);
    if (feature.triangle == NONE || !field->material_count)
        return fallback;
    return &field->materials[field->cells[feature.triangle / 2].material];
}

// In the caller's order.
static void tessellate_field(const Geometry *geometry, TriangleSink *draw, void *context)
{
    const HeightField *field = as_height_field(geometry);
    Triangle triangle;
    for (uint32_t index = 0; index < 2 * (field->count_x - 1) * (field->count_z - 1); index++)
        if (find_triangle(geometry, index, &triangle))
            draw(context, triangle.corners);
}

static void summarize_field(const Geometry *geometry, ShapeSummary *summary)
{
    const HeightField *field = as_height_field(geometry);
    summary->vertex_count = field->count_x * field->count_z;
    summary->triangle_count = field->triangle_count;
}

static void write_field(const Geometry *geometry, Writer *writer)
{
    const HeightField *field = as_height_field(geometry);
    write_materials(writer, field->materials, field->material_count);
    write_floats(writer, (const float[]){field->spacing_x, field->spacing_z}, 2);
    write_u32(writer, field->count_x);
    write_u32(writer, field->count_z);
    write_floats(writer, field->heights, (size_t)field->count_x * field->count_z);
    for (uint32_t i = 0; i < (field->count_x - 1) * (field->count_z - 1); i++)
        write_numbers(writer, &field->cells[i].material, sizeof(uint16_t), 1);
}

static const TriangleSet field_triangles = {.visit_near = visit_near,
                                            .find = find_triangle,
                                            .vertex = field_vertex,
                                            .cast_ray = height_field_cast_ray,
                                            .probe = height_field_probe};

const ShapeType height_field_type = {.traits = SHAPE_HAS_TRIANGLES,
                                     .form = CONVEX_NONE,
                                     .extent = triangles_extent,
                                     .tessellate = tessellate_field,
                                     .triangles = &field_triangles,
                                     .material = field_material,
                                     .has_feature = triangles_have_feature,
                                     .summarize = summarize_field,
                                     .write = write_field};
