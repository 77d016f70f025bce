// The hull builder. The first byte is the vertex budget; the rest are points, as floats or, to make ties likely, as
// bytes.
#include "physics/shapes/hull.h"
#include "runtime/world/world.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

#define MAX_POINTS 400

static void check_hull(cairn_world *world, const Hull *hull)
{
    fuzz_check(hull->vertex_count + hull->face_count == hull->edge_count + 2);
    const MassData *mass = &hull->geometry.unit_mass;
    fuzz_check(mass->mass > 0 && mass->inertia.x > 0 && mass->inertia.y > 0 && mass->inertia.z > 0);
    for (uint32_t i = 0; i < hull->face_count; i++)
        fuzz_check(fabsf(vec_length(hull_faces(hull)[i].normal) - 1) < 1e-5f && hull_faces(hull)[i].count >= 3);
    for (uint32_t i = 0; i < hull->edge_count; i++)
        fuzz_check(hull_edges(hull)[i].left < hull_edges(hull)[i].right);

    Geometry *again;
    const Cloud own = {hull_vertices(hull), hull->vertex_count, {1, 1, 1}};
    fuzz_check(hull_create(&world->heap, own, hull->vertex_count, &again) == BUILD_OK);
    fuzz_check(again->bytes == hull->geometry.bytes && again->unit_mass.mass == mass->mass);
    geometry_free(&world->heap, again);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size < 2)
        return 0;
    const size_t stride = bytes[1] % 2 ? sizeof(cairn_vec3) : 3;
    cairn_vec3 points[MAX_POINTS] = {{0, 0, 0}};
    cairn_hull_def def = cairn_hull_defaults(points, 0);
    def.max_vertices = bytes[0];
    for (size_t at = 2; at + stride <= size && def.point_count < MAX_POINTS; at += stride, def.point_count++) {
        points[def.point_count] =
            (cairn_vec3){0.1f * (float)bytes[at], 0.1f * (float)bytes[at + 1], 0.1f * (float)bytes[at + 2]};
        if (stride == sizeof *points)
            memcpy(&points[def.point_count], bytes + at, stride);
    }
    const cairn_world_def world_def = cairn_world_defaults();
    cairn_world *world;
    cairn_shape shape;
    fuzz_check(cairn_world_create(&world_def, &world) == CAIRN_OK);
    if (cairn_shape_hull(world, &def, &shape) == CAIRN_OK)
        check_hull(world, as_hull(shape_table_find(&world->shapes, world->tag, shape)));
    else
        fuzz_check(*cairn_world_error(world));
    cairn_world_destroy(world);
    return 0;
}
