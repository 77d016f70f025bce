// From a welded surface to a mesh's block. The clusters are laid out twice: once to measure them, and once to fill
// them.
#include "physics/shapes/block.h"
#include "physics/shapes/bvh_items.h"
#include "physics/shapes/mesh/cluster.h"
#include "physics/shapes/mesh/leaves.h"
#include "physics/shapes/mesh/weld.h"

#define THINNEST_GRID 1e-20f // m: keeps the cells of a flat cluster finite

typedef struct Workshop {
    Welded welded;
    BvhDraft tree;
    IndexArray slots; // of each welded vertex in the cluster in hand; NONE otherwise
} Workshop;

// One leaf of the tree, as a cluster.
typedef struct ClusterPlan {
    const BvhItem *boxes;
    const uint32_t *triangles; // into the welded ones
    uint32_t vertices[3 * CLUSTER_TRIANGLES];
    uint8_t corners[CLUSTER_TRIANGLES][3];
    Cluster header; // without its grid
    size_t bytes;
} ClusterPlan;

static void plan_cluster(const Workshop *shop, uint32_t first, uint32_t count, ClusterPlan *plan)
{
    plan->boxes = &shop->tree.items.items[first];
    plan->triangles = &shop->tree.order.items[first];
    uint32_t vertex_count = 0, least = NONE, greatest = 0, *slots = shop->slots.items;
    for (uint32_t t = 0; t < count; t++) {
        const WeldedTriangle *triangle = &shop->welded.triangles.items[plan->triangles[t]];
        least = min_u32(least, triangle->index);
        greatest = max_u32(greatest, triangle->index);
        UNROLLED for (int i = 0; i < 3; i++)
        {
            const uint32_t vertex = triangle->vertices[i], slot = min_u32(slots[vertex], vertex_count);
            plan->vertices[slot] = vertex;
            plan->corners[t][i] = (uint8_t)(slots[vertex] = slot);
            vertex_count += slot == vertex_count;
        }
    }
    for (uint32_t i = 0; i < vertex_count; i++)
        slots[plan->vertices[i]] = NONE;

    const size_t padded = (size_t)LEAF_TRIANGLES * divide_up(count, LEAF_TRIANGLES),
                 width = narrow_width((greatest - least) >> 16);
    const size_t triangles = sizeof(Cluster) + vertex_count * sizeof(Vec3),
                 high_halves = triangles + padded * sizeof(ClusterTriangle);
    plan->header = (Cluster){.first_index = least,
                             .triangles = (uint16_t)triangles,
                             .high_halves = (uint16_t)high_halves,
                             .vertex_count = (uint8_t)vertex_count,
                             .triangle_count = (uint8_t)count,
                             .high_width = (uint8_t)width};
    plan->bytes = (high_halves + padded * width + CLUSTER_ALIGNMENT - 1) / CLUSTER_ALIGNMENT * CLUSTER_ALIGNMENT;
}

static BvhItem sum_of_boxes(const BvhItem *boxes, uint32_t count)
{
    BvhItem sum = item_empty();
    for (uint32_t i = 0; i < count; i++)
        sum = item_union(sum, boxes[i]);
    return sum;
}

static void fill_grid(Cluster *cluster, const BvhItem *boxes)
{
    const BvhItem all = sum_of_boxes(boxes, cluster->triangle_count);
    cluster->origin = all.lower;
    cluster->cells_per_metre = (float)CLUSTER_GRID / wide_max(all.upper - all.lower, wide_splat(THINNEST_GRID));
    for (uint32_t leaf = 0; LEAF_TRIANGLES * leaf < cluster->triangle_count; leaf++) {
        const BvhItem box = sum_of_boxes(&boxes[LEAF_TRIANGLES * leaf], leaf_size(cluster, leaf));
        const WideInt lower = cluster_cell(cluster, box.lower), upper = cluster_cell(cluster, box.upper);
        for (int axis = 0; axis < 3; axis++) {
            cluster->lower[axis][leaf % 4 * 4 + leaf / 4] = (uint8_t)lower[axis];
            cluster->upper[axis][leaf % 4 * 4 + leaf / 4] = (uint8_t)upper[axis];
        }
    }
}

static void fill_cluster(const Welded *welded, const ClusterPlan *plan, Cluster *cluster)
{
    *cluster = plan->header;
    fill_grid(cluster, plan->boxes);
    Vec3 *vertices = block_at(cluster, sizeof *cluster);
    for (uint32_t i = 0; i < cluster->vertex_count; i++)
        vertices[i] = welded->vertices.items[plan->vertices[i]];
    ClusterTriangle *triangles = block_at(cluster, cluster->triangles);
    for (uint32_t slot = 0; slot < cluster->triangle_count || slot % LEAF_TRIANGLES; slot++) {
        const uint32_t t = min_u32(slot, cluster->triangle_count - 1U);
        const WeldedTriangle *triangle = &welded->triangles.items[plan->triangles[t]];
        const uint32_t index = triangle->index - cluster->first_index, bends = triangle->bends;
        const uint8_t *c = plan->corners[t];
        triangles[slot] = (ClusterTriangle){
            {c[0], c[1], c[2]}, {(uint8_t)bends, (uint8_t)(bends >> 8), (uint8_t)(bends >> 16)}, (uint16_t)index};
        narrow_write(cluster, narrow_array(cluster->high_halves, cluster->high_width), slot, index >> 16);
    }
}

// Puts the triangles of each cluster in their final order. Returns the bytes that all clusters take.
static uint64_t measure_clusters(Workshop *shop, uint32_t *cluster_count)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < 4 * shop->tree.nodes.count; i++) {
        const uint32_t first = shop->tree.nodes.items[i / 4].child[i % 4],
                       count = shop->tree.nodes.items[i / 4].count[i % 4];
        if (!count)
            continue;
        ClusterPlan plan;
        sort_into_leaves(&shop->tree.items.items[first], &shop->tree.order.items[first], count);
        plan_cluster(shop, first, count, &plan);
        bytes += plan.bytes;
        ++*cluster_count;
    }
    return bytes;
}

static void fill_clusters(const Workshop *shop, Mesh *mesh, size_t offset)
{
    BvhNode *nodes = block_fill(mesh, mesh->nodes, shop->tree.nodes.items, mesh->node_count * sizeof *nodes);
    uint32_t *places = block_at(mesh, mesh->clusters), number = 0, vertex_count = 0;
    for (uint32_t i = 0; i < 4 * mesh->node_count; i++) {
        const uint32_t count = nodes[i / 4].count[i % 4];
        if (!count)
            continue;
        ClusterPlan plan;
        plan_cluster(shop, nodes[i / 4].child[i % 4], count, &plan);
        plan.header.first_vertex = vertex_count;
        fill_cluster(&shop->welded, &plan, block_at(mesh, offset));
        nodes[i / 4].child[i % 4] = places[number++] = (uint32_t)(offset / CLUSTER_ALIGNMENT);
        for (uint32_t t = 0; t < count; t++)
            narrow_write(mesh, mesh->homes, shop->welded.triangles.items[plan.triangles[t]].index, number);
        vertex_count += plan.header.vertex_count;
        offset += plan.bytes;
    }
}

static void fill_materials(const Welded *welded, const MeshSource *source, Mesh *mesh)
{
    block_fill(mesh, mesh->materials, source->materials, mesh->material_count * sizeof(Material));
    for (uint32_t t = 0; source->triangle_materials && t < welded->triangles.count; t++) {
        const uint32_t index = welded->triangles.items[t].index;
        narrow_write(mesh, mesh->triangle_materials, index, source->triangle_materials[index]);
    }
}

static Geometry *assemble(Heap *heap, const MeshSource *source, Workshop *shop)
{
    Mesh layout = {.node_count = shop->tree.nodes.count,
                   .material_count = source->material_count,
                   .vertex_count = shop->welded.vertices.count,
                   .triangle_count = shop->welded.triangles.count,
                   .given_count = source->triangle_count};
    const uint64_t cluster_bytes = measure_clusters(shop, &layout.cluster_count);
    size_t bytes = sizeof(Mesh);
    layout.nodes = block_append(&bytes, layout.node_count, sizeof(BvhNode));
    const size_t first_cluster = block_append(&bytes, (size_t)(cluster_bytes / CLUSTER_ALIGNMENT), CLUSTER_ALIGNMENT);
    layout.clusters = block_append(&bytes, layout.cluster_count, sizeof(uint32_t));
    layout.materials = block_append(&bytes, layout.material_count, sizeof(Material));
    layout.homes = block_append_narrow(&bytes, layout.given_count, layout.cluster_count);
    layout.triangle_materials = block_append_narrow(&bytes, layout.given_count, max_u32(layout.material_count, 1) - 1);
    Mesh *mesh = block_create(heap, GEOMETRY_MESH, bytes);
    if (!mesh)
        return NULL;
    layout.geometry = mesh->geometry;
    *mesh = layout;
    mesh->geometry.traits |= source->one_sided ? SHAPE_ONE_SIDED : 0;
    fill_clusters(shop, mesh, first_cluster);
    fill_materials(&shop->welded, source, mesh);
    weigh_mesh(&shop->welded, &mesh->geometry);
    return &mesh->geometry;
}

static bool build_tree(Heap *heap, Workshop *shop)
{
    const Welded *welded = &shop->welded;
    if (!bvh_draft_reserve(heap, &shop->tree, welded->triangles.count) ||
        !ARRAY_RESERVE(heap, shop->slots, welded->vertices.count))
        return false;
    memset(shop->slots.items, 0xFF, welded->vertices.count * sizeof *shop->slots.items);
    const Vec3 *v = welded->vertices.items;
    for (uint32_t i = 0; i < welded->triangles.count; i++) {
        const uint32_t *corners = welded->triangles.items[i].vertices;
        const Quad a = quad_of_vec(v[corners[0]]), b = quad_of_vec(v[corners[1]]), c = quad_of_vec(v[corners[2]]);
        ARRAY_PUSH(shop->tree.items, ((BvhItem){wide_min(wide_min(a, b), c), wide_max(wide_max(a, b), c)}));
    }
    return bvh_build(heap, CLUSTER_TRIANGLES, &shop->tree);
}

BuildResult mesh_create(Heap *heap, const MeshSource *source, Geometry **mesh)
{
    Workshop shop = {0};
    BuildResult result = BUILD_NO_MEMORY;
    if (weld_mesh(heap, source, &shop.welded)) {
        if (!shop.welded.triangles.count) {
            result = BUILD_DEGENERATE;
        } else if (build_tree(heap, &shop)) {
            *mesh = assemble(heap, source, &shop);
            result = *mesh ? BUILD_OK : BUILD_NO_MEMORY;
        }
    }
    ARRAY_RELEASE(heap, shop.slots);
    bvh_draft_release(heap, &shop.tree);
    welded_release(heap, &shop.welded);
    return result;
}
