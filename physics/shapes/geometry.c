// What every kind of geometry answers.
#include "physics/shapes/compound.h"
#include "physics/shapes/height_field.h"
#include "physics/shapes/hull.h"
#include "physics/shapes/mesh.h"
#include "physics/shapes/plane.h"
#include "physics/shapes/round.h"

#define PLANE_UPRIGHT 0.9999f // the cosine from which a direction counts as a plane's normal

const Material *geometry_material(const Geometry *geometry, Feature feature, const Material *fallback)
{
    if (geometry->kind == GEOMETRY_COMPOUND && feature.part != NONE) {
        const Part *part = &as_compound(geometry)->parts[feature.part];
        geometry = part->geometry;
        if (part->has_material)
            fallback = &part->material;
    }
    if (feature.triangle == NONE)
        return fallback;
    const Mesh *mesh = geometry->kind == GEOMETRY_MESH ? as_mesh(geometry) : NULL;
    if (mesh && mesh->material_count)
        return &mesh->materials[mesh->triangles[mesh->slots[feature.triangle]].material];
    const HeightField *field = geometry->kind == GEOMETRY_HEIGHT_FIELD ? as_height_field(geometry) : NULL;
    if (field && field->material_count)
        return &field->materials[field->cells[feature.triangle / 2].material];
    return fallback;
}

static float points_extent(const Vec3 *points, uint32_t count, Vec3 direction)
{
    float extent = -HUGE_FLOAT;
    for (uint32_t i = 0; i < count; i++)
        extent = max_float(extent, vec_dot(points[i], direction));
    return extent;
}

// `spread` is how much of a radius counts: all of a ball's, and of a disc's the part across the axis.
static float round_extent(const Round *round, float upward, float spread)
{
    const float rise = round->half_height * upward;
    return max_float(round->bottom_radius * spread - rise, round->top_radius * spread + rise);
}

float geometry_feature_extent(const Geometry *geometry, Feature feature, Vec3 direction)
{
    Triangle triangle;
    switch (geometry->kind) {
    case GEOMETRY_SPHERE:
    case GEOMETRY_CAPSULE:
        return round_extent(as_round(geometry), direction.y, 1);
    case GEOMETRY_CYLINDER:
        return round_extent(as_round(geometry), direction.y, sqrtf(square(direction.x) + square(direction.z)));
    case GEOMETRY_BOX:
        break;
    case GEOMETRY_HULL:
        return points_extent(as_hull(geometry)->vertices, as_hull(geometry)->vertex_count, direction);
    case GEOMETRY_PLANE:
        return direction.y >= PLANE_UPRIGHT ? 0 : PLANE_REACH;
    case GEOMETRY_MESH:
    case GEOMETRY_HEIGHT_FIELD:
        if (triangles_find(geometry, feature.triangle, &triangle))
            return points_extent(triangle.corners, 3, direction);
        break;
    case GEOMETRY_COMPOUND:
        if (feature.part != NONE) {
            const Part *part = &as_compound(geometry)->parts[feature.part];
            return vec_dot(part->pose.position, direction) +
                   geometry_feature_extent(part->geometry, feature, quat_unrotate(part->pose.rotation, direction));
        }
        break;
    }
    return vec_dot(bounds_center(geometry->core), direction) + vec_dot(bounds_half(geometry->core), vec_abs(direction));
}

void geometry_free(Heap *heap, Geometry *geometry)
{
    heap_release(heap, geometry, geometry->bytes);
}
