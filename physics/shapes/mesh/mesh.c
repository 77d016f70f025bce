// The mesh's entry in the table of shape types.
#include "physics/shapes/block_check.h"
#include "physics/shapes/mesh/cluster.h"
#include "physics/shapes/mesh/walks.h"
#include "physics/shapes/saving.h"
#include "physics/shapes/shape_type.h"

static const Cluster *nth_cluster(const Mesh *mesh, uint32_t number)
{
    return cluster_at(mesh, ((const uint32_t *)block_array(mesh, mesh->clusters))[number]);
}

// The cluster that holds one of the caller's triangles, and its slot there. Null if it has no area.
static const Cluster *locate(const Mesh *mesh, uint32_t index, uint32_t *slot)
{
    const uint32_t home = narrow_read(mesh, mesh->homes, index);
    if (!home)
        return NULL;
    const Cluster *cluster = nth_cluster(mesh, home - 1);
    const ClusterTriangle *triangles = cluster_triangles(cluster);
    const uint16_t low_half = (uint16_t)(index - cluster->first_index);
    for (*slot = 0; *slot < cluster->triangle_count; ++*slot)
        if (triangles[*slot].index == low_half && cluster_index(cluster, *slot) == index)
            return cluster;
    return NULL; // only a forged block can number two triangles alike
}

static bool find_triangle(const Geometry *geometry, uint32_t index, Triangle *triangle)
{
    uint32_t slot;
    const Cluster *cluster = index < as_mesh(geometry)->given_count ? locate(as_mesh(geometry), index, &slot) : NULL;
    if (cluster)
        *triangle = cluster_triangle(cluster, slot);
    return cluster;
}

static const Material *mesh_material(const Geometry *geometry, Feature feature, const Material *fallback)
{
    const Mesh *mesh = as_mesh(geometry);
    if (feature.triangle == NONE || !mesh->material_count)
        return fallback;
    return (const Material *)block_array(mesh, mesh->materials) +
           narrow_read(mesh, mesh->triangle_materials, feature.triangle);
}

// In the caller's order.
static void tessellate_mesh(const Geometry *geometry, TriangleSink *draw, void *context)
{
    Triangle triangle;
    for (uint32_t index = 0; index < as_mesh(geometry)->given_count; index++)
        if (find_triangle(geometry, index, &triangle))
            draw(context, triangle.corners);
}

static void summarize_mesh(const Geometry *geometry, ShapeSummary *summary)
{
    const Mesh *mesh = as_mesh(geometry);
    summary->vertex_count = mesh->vertex_count;
    summary->triangle_count = mesh->triangle_count;
    summary->degenerate_triangles = mesh->given_count - mesh->triangle_count;
}

// Vertices that clusters share are written once for each, and welded again when they are read. A triangle with no area
// keeps its place, as three times the first vertex.
static void write_mesh(const Geometry *geometry, Writer *writer)
{
    const Mesh *mesh = as_mesh(geometry);
    write_materials(writer, block_array(mesh, mesh->materials), mesh->material_count);
    const Cluster *last = nth_cluster(mesh, mesh->cluster_count - 1);
    write_u32(writer, last->first_vertex + last->vertex_count);
    for (uint32_t i = 0; i < mesh->cluster_count; i++)
        write_floats(writer, cluster_vertices(nth_cluster(mesh, i)), 3 * (size_t)nth_cluster(mesh, i)->vertex_count);
    write_u32(writer, triangles_one_sided(geometry));
    write_u32(writer, mesh->given_count);
    for (uint32_t index = 0, slot = 0; index < mesh->given_count; index++) {
        const Cluster *cluster = locate(mesh, index, &slot);
        uint32_t vertices[3] = {0, 0, 0};
        for (int i = 0; cluster && i < 3; i++)
            vertices[i] = cluster->first_vertex + cluster_triangles(cluster)[slot].vertices[i];
        write_numbers(writer, vertices, sizeof *vertices, 3);
    }
    for (uint32_t index = 0; index < mesh->given_count; index++)
        write_numbers(writer, &(uint16_t){(uint16_t)narrow_read(mesh, mesh->triangle_materials, index)},
                      sizeof(uint16_t), 1);
}

// A sum over the triangles, so that it does not depend on how they are cut into clusters.
static uint64_t hash_mesh(const Geometry *geometry, uint64_t seed)
{
    const Mesh *mesh = as_mesh(geometry);
    uint64_t sum = 0;
    for (uint32_t number = 0; number < mesh->cluster_count; number++) {
        const Cluster *cluster = nth_cluster(mesh, number);
        uint64_t vertices[3 * CLUSTER_TRIANGLES];
        for (uint32_t i = 0; i < cluster->vertex_count; i++)
            vertices[i] = xxh64(&cluster_vertices(cluster)[i], sizeof(Vec3), 0);
        for (uint32_t slot = 0; slot < cluster->triangle_count; slot++) {
            const uint8_t *corners = cluster_triangles(cluster)[slot].vertices;
            const uint64_t index = cluster_index(cluster, slot);
            const uint64_t words[] = {vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]};
            sum += xxh64(words, sizeof words, index << 32 | narrow_read(mesh, mesh->triangle_materials, (size_t)index));
        }
    }
    const uint64_t words[] = {sum, mesh->given_count, triangles_one_sided(geometry)};
    return xxh64(words, sizeof words, hash_materials(block_array(mesh, mesh->materials), mesh->material_count, seed));
}

static const TriangleSet mesh_triangles = {.gather = mesh_gather,
                                           .descend = mesh_descend,
                                           .find = find_triangle,
                                           .cast_ray = mesh_cast_ray,
                                           .probe = mesh_probe};

const ShapeType mesh_type = {.traits = SHAPE_HAS_TRIANGLES,
                             .form = CONVEX_NONE,
                             .extent = triangles_extent,
                             .tessellate = tessellate_mesh,
                             .triangles = &mesh_triangles,
                             .material = mesh_material,
                             .has_feature = triangles_have_feature,
                             .summarize = summarize_mesh,
                             .write = write_mesh,
                             .hash = hash_mesh,
                             .check_block = check_mesh_block};
