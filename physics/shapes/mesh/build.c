#include "physics/shapes/block.h"
#include "physics/shapes/mass.h"
#include "physics/shapes/mesh/weld.h"
#include "physics/tuning.h"

// Over a closed surface the normals sum to nothing, and the flux of each coordinate along its own axis is the volume,
// and along the others zero. Unlike a count of shared edges, this is not put off by T-junctions and hairline cracks.
static bool encloses(const Mesh *mesh, Vec3 origin, double volume, double diagonal)
{
    Precise total = {0, 0, 0}, flux[3] = {{-volume, 0, 0}, {0, -volume, 0}, {0, 0, -volume}};
    for (uint32_t slot = 0; slot < mesh->triangle_count; slot++) {
        const Triangle t = mesh_triangle(mesh, slot);
        const Precise area = precise_scale(precise_area(t.corners[0], t.corners[1], t.corners[2]), 0.5);
        Precise sum = {0, 0, 0};
        for (int i = 0; i < 3; i++)
            sum = precise_add(sum, precise_between(origin, t.corners[i]));
        total = precise_add(total, area);
        flux[0] = precise_add(flux[0], precise_scale(area, sum.x / 3));
        flux[1] = precise_add(flux[1], precise_scale(area, sum.y / 3));
        flux[2] = precise_add(flux[2], precise_scale(area, sum.z / 3));
    }
    double leak = precise_length(total) * diagonal / 2;
    for (int axis = 0; axis < 3; axis++)
        leak = max_double(leak, precise_length(flux[axis]));
    return fabs(volume) > 1e-9 * diagonal * diagonal * diagonal && leak < LEAK_SHARE * fabs(volume);
}

// Pieces that are wound against each other can sum to moments that no real body has.
static bool is_possible(const MassData *mass, Bounds bounds)
{
    const Vec3 i = mass->inertia;
    const float least = min_float(i.x, min_float(i.y, i.z)), most = max_float(i.x, max_float(i.y, i.z));
    return least > 0 && 2 * most <= 1.001f * (i.x + i.y + i.z) &&
           bounds_contain(bounds, (Bounds){mass->center, mass->center});
}

static void weigh_mesh(Mesh *mesh)
{
    Geometry *geometry = &mesh->geometry;
    const double diagonal = precise_length(precise_between(geometry->core.lower, geometry->core.upper));
    Moments solid = {.origin = bounds_center(geometry->core)}, shell = solid;
    for (uint32_t slot = 0; slot < mesh->triangle_count; slot++) {
        const Triangle t = mesh_triangle(mesh, slot);
        moments_add_cone(&solid, t.corners[0], t.corners[1], t.corners[2]);
        moments_add_plate(&shell, t.corners[0], t.corners[1], t.corners[2], SHELL_SHARE * diagonal);
    }
    if (encloses(mesh, solid.origin, solid.mass, diagonal)) {
        geometry->unit_mass = moments_resolve(&solid);
        if (is_possible(&geometry->unit_mass, geometry->core))
            geometry->traits |= SHAPE_CLOSED | (solid.mass < 0 ? SHAPE_INSIDE_OUT : 0);
    }
    if (!(geometry->traits & SHAPE_CLOSED))
        geometry->unit_mass = moments_resolve(&shell);
    geometry->outer_radius = farthest_distance(mesh->vertices, mesh->vertex_count, geometry->unit_mass.center);
}

static bool build_tree(Heap *heap, const Welded *welded, BvhDraft *draft)
{
    ARRAY(Bounds) boxes = {0};
    if (!ARRAY_RESERVE(heap, boxes, welded->triangles.count))
        return false;
    const Vec3 *v = welded->vertices.items;
    for (uint32_t i = 0; i < welded->triangles.count; i++) {
        const uint32_t *corners = welded->triangles.items[i].vertices;
        ARRAY_PUSH(boxes, bounds_of_points((const Vec3[]){v[corners[0]], v[corners[1]], v[corners[2]]}, 3));
    }
    const bool built = bvh_build(heap, boxes.items, boxes.count, MESH_LEAF_SIZE, draft);
    ARRAY_RELEASE(heap, boxes);
    return built;
}

static void sort_into_leaves(Mesh *mesh, const Welded *welded, const uint32_t *order, MeshTriangle *triangles,
                             uint32_t *slots)
{
    memset(slots, 0xFF, mesh->slot_count * sizeof *slots);
    for (uint32_t slot = 0; slot < mesh->triangle_count; slot++) {
        triangles[slot] = welded->triangles.items[order[slot]];
        slots[triangles[slot].index] = slot;
    }
    mesh->triangles = triangles;
    mesh->slots = slots;
}

static Geometry *assemble(Heap *heap, const MeshSource *source, const Welded *welded, const BvhDraft *draft)
{
    size_t bytes = sizeof(Mesh);
    const size_t nodes = block_append(&bytes, draft->nodes.count, sizeof(BvhNode));
    const size_t triangles = block_append(&bytes, welded->triangles.count, sizeof(MeshTriangle));
    const size_t vertices = block_append(&bytes, welded->vertices.count, sizeof(Vec3));
    const size_t slots = block_append(&bytes, source->triangle_count, sizeof(uint32_t));
    const size_t materials = block_append(&bytes, source->material_count, sizeof(Material));
    Mesh *mesh = block_create(heap, GEOMETRY_MESH, bytes);
    if (!mesh)
        return NULL;
    mesh->vertex_count = welded->vertices.count;
    mesh->triangle_count = welded->triangles.count;
    mesh->slot_count = source->triangle_count;
    mesh->material_count = source->material_count;
    mesh->geometry.traits |= source->one_sided ? SHAPE_ONE_SIDED : 0;
    mesh->tree =
        (Bvh){block_fill(mesh, nodes, draft->nodes.items, draft->nodes.count * sizeof(BvhNode)), draft->nodes.count};
    mesh->vertices = block_fill(mesh, vertices, welded->vertices.items, mesh->vertex_count * sizeof(Vec3));
    mesh->materials = block_fill(mesh, materials, source->materials, mesh->material_count * sizeof(Material));
    sort_into_leaves(mesh, welded, draft->order.items, block_at(mesh, triangles), block_at(mesh, slots));
    mesh->geometry.core = bounds_of_points(mesh->vertices, mesh->vertex_count);
    weigh_mesh(mesh);
    return &mesh->geometry;
}

BuildResult mesh_create(Heap *heap, const MeshSource *source, Geometry **mesh)
{
    Welded welded = {0};
    BvhDraft draft = {0};
    BuildResult result = BUILD_NO_MEMORY;
    if (weld_mesh(heap, source, &welded)) {
        if (!welded.triangles.count) {
            result = BUILD_DEGENERATE;
        } else if (build_tree(heap, &welded, &draft)) {
            *mesh = assemble(heap, source, &welded, &draft);
            result = *mesh ? BUILD_OK : BUILD_NO_MEMORY;
        }
    }
    bvh_draft_release(heap, &draft);
    welded_release(heap, &welded);
    return result;
}
