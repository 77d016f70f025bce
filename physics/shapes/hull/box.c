// The box: a hull that fills its core.
#include "physics/base/precise.h"
#include "physics/shapes/hull/polyhedron.h"

Geometry *box_create(Heap *heap, Vec3 half_extents)
{
    static const uint8_t corners[24] = {1, 3, 7, 5, 0, 4, 6, 2, 2, 6, 7, 3, 0, 1, 5, 4, 4, 5, 7, 6, 0, 2, 3, 1};
    const Vec3 h = half_extents;
    const HullFace faces[6] = {{{1, 0, 0}, h.x, 0, 4},   {{-1, 0, 0}, h.x, 4, 4}, {{0, 1, 0}, h.y, 8, 4},
                               {{0, -1, 0}, h.y, 12, 4}, {{0, 0, 1}, h.z, 16, 4}, {{0, 0, -1}, h.z, 20, 4}};
    Vec3 vertices[8];
    for (int i = 0; i < 8; i++)
        vertices[i] = (Vec3){i & 1 ? h.x : -h.x, i & 2 ? h.y : -h.y, i & 4 ? h.z : -h.z};
    const HullSource source = {
        .vertex_count = 8, .face_count = 6, .edge_count = 12, .vertices = vertices, .faces = faces, .corners = corners};
    Hull *box = complete_hull(heap, GEOMETRY_BOX, &source);
    if (!box)
        return NULL;
    const Precise p = precise(h);
    const double volume = 8 * p.x * p.y * p.z, xx = p.x * p.x, yy = p.y * p.y, zz = p.z * p.z;
    const Vec3 inertia = position_round(precise_scale((Precise){yy + zz, xx + zz, xx + yy}, volume / 3));
    hull_set_mass(box, (MassData){(float)volume, {0, 0, 0}, inertia, QUAT_IDENTITY});
    return &box->geometry;
}

static void write_box(const Geometry *geometry, Writer *writer)
{
    write_floats(writer, &geometry->core.upper, 3);
}

const ShapeType box_type = {.traits = SHAPE_CONVEX | SHAPE_FILLS_CORE,
                            .form = CONVEX_HULL,
                            .extent = core_extent,
                            .tessellate = hull_tessellate,
                            .ray_entry = hull_ray_entry,
                            .draw_outline = hull_draw_edges,
                            .write = write_box};
