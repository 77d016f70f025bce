// The check of a mesh's block.
#include "physics/shapes/block_check.h"
#include "physics/shapes/mesh/cluster.h"

_Static_assert(sizeof(Mesh) == 184 && sizeof(BvhNode) == 128 && sizeof(Cluster) == 144 && sizeof(ClusterTriangle) == 8,
               "cooked shapes hold these as they are");

// What the clusters so far come to.
typedef struct Tally {
    BlockOffset end;
    uint32_t clusters, vertices, triangles;
} Tally;

static bool corners_exist(const Cluster *cluster, uint32_t slots)
{
    const uint32_t last = 0x010101U * (cluster->vertex_count - 1U) | 0xFF000000U;
    const QuadBytes limits = (QuadBytes)(QuadWords){last, UINT32_MAX, last, UINT32_MAX};
    WideInt beyond = wide_splat_int(0);
    for (uint32_t slot = 0; slot < slots; slot += 2)
        beyond |= (WideInt)((QuadBytes)quad_load(&cluster_triangles(cluster)[slot]) > limits);
    return !mask_lanes(beyond != 0);
}

static bool triangles_are_at_home(const Mesh *mesh, const Cluster *cluster, uint32_t slots, uint32_t home)
{
    const NarrowArray homes = mesh->homes;
    const uint32_t given_count = mesh->given_count;
    uint32_t astray = 0;
    for (uint32_t slot = 0; slot < slots; slot++) {
        const uint32_t index = cluster_index(cluster, slot);
        if (index >= given_count)
            return false;
        astray |= narrow_read(mesh, homes, index) ^ home;
    }
    return !astray;
}

static bool grid_is_sound(const Cluster *cluster)
{
    const Quad density = cluster->cells_per_metre;
    return mask_lanes((wide_abs(cluster->origin) <= BLOCK_REACH) & (density >= 1e-5f) & (density <= 1e23f)) == 15;
}

static bool check_cluster(const Mesh *mesh, uint32_t place, uint32_t triangle_count, Tally *tally, BlockCheck *check)
{
    const uint32_t number = tally->clusters++;
    const BlockOffset at = (BlockOffset)place * CLUSTER_ALIGNMENT;
    BLOCK_REQUIRE(number < mesh->cluster_count &&
                      place == ((const uint32_t *)block_array(mesh, mesh->clusters))[number] && at >= tally->end &&
                      at + sizeof(Cluster) <= mesh->geometry.bytes,
                  "cluster %u is out of place", number);
    const Cluster *cluster = cluster_at(mesh, place);
    const uint32_t slots = LEAF_TRIANGLES * divide_up(cluster->triangle_count, LEAF_TRIANGLES);
    tally->end = at + cluster->high_halves + (BlockOffset)slots * cluster->high_width;
    BLOCK_REQUIRE(cluster->triangle_count == triangle_count && triangle_count <= CLUSTER_TRIANGLES &&
                      cluster->vertex_count >= 3 && cluster->vertex_count <= 3 * triangle_count &&
                      cluster->first_vertex == tally->vertices && cluster->high_width <= 2 &&
                      cluster->triangles == sizeof *cluster + cluster->vertex_count * sizeof(Vec3) &&
                      cluster->high_halves == cluster->triangles + slots * sizeof(ClusterTriangle) &&
                      tally->end + sizeof(uint32_t) <= mesh->geometry.bytes,
                  "cluster %u has wrong counts or offsets", number);
    BLOCK_REQUIRE(grid_is_sound(cluster) &&
                      floats_are_within(cluster_vertices(cluster), 3 * (size_t)cluster->vertex_count, BLOCK_REACH),
                  "cluster %u has a point that is out of range", number);
    BLOCK_REQUIRE(corners_exist(cluster, slots), "cluster %u names a vertex that it lacks", number);
    BLOCK_REQUIRE(triangles_are_at_home(mesh, cluster, slots, number + 1),
                  "cluster %u has a triangle with a wrong number", number);
    tally->vertices += cluster->vertex_count;
    tally->triangles += triangle_count;
    return true;
}

// Each lane has a box and a child, or else neither.
static bool lanes_are_sound(const BvhNode *node)
{
    const Mask unused = (WideInt)quad_load(node->child) == (int32_t)NONE;
    Mask boxed = ~unused, empty = unused & ((WideInt)quad_load(node->count) == 0);
    for (int axis = 0; axis < 3; axis++) {
        const Quad lower = node->lower[axis], upper = node->upper[axis];
        boxed &= (lower >= -BLOCK_REACH) & (lower <= upper) & (upper <= BLOCK_REACH);
        empty &= (lower == HUGE_FLOAT) & (upper == -HUGE_FLOAT);
    }
    return mask_lanes(boxed | empty) == 15;
}

// Nodes are numbered as a walk comes to them, so none can be reached twice. `*next` is the number after this one's.
static bool check_subtree(const Mesh *mesh, uint32_t *next, int depth, BlockCheck *check)
{
    const uint32_t index = (*next)++;
    BLOCK_REQUIRE(index < mesh->node_count && depth < BVH_MAX_DEPTH, "node %u is outside the tree, or too deep", index);
    const BvhNode *node = &mesh_nodes(mesh)[index];
    BLOCK_REQUIRE(lanes_are_sound(node), "node %u has a box that is out of range", index);
    for (int lane = 0; lane < 4; lane++) {
        if (node->count[lane] || node->child[lane] == NONE)
            continue;
        BLOCK_REQUIRE(node->child[lane] == *next, "node %u has a child that is out of order", index);
        if (!check_subtree(mesh, next, depth + 1, check))
            return false;
    }
    return true;
}

static bool check_tree(const Mesh *mesh, BlockCheck *check)
{
    uint32_t nodes = 0;
    if (!check_subtree(mesh, &nodes, 0, check))
        return false;
    Tally tally = {0};
    for (const BvhNode *node = mesh_nodes(mesh); node < mesh_nodes(mesh) + nodes; node++)
        for (int lane = 0; lane < 4; lane++)
            if (node->count[lane] && !check_cluster(mesh, node->child[lane], node->count[lane], &tally, check))
                return false;
    BLOCK_REQUIRE(nodes == mesh->node_count && tally.clusters == mesh->cluster_count &&
                      tally.triangles == mesh->triangle_count && mesh->vertex_count <= tally.vertices,
                  "its tree does not hold what its header counts");
    return true;
}

bool check_mesh_block(const Geometry *geometry, BlockCheck *check)
{
    const Mesh *mesh = as_mesh(geometry);
    BLOCK_REQUIRE(geometry->bytes >= sizeof *mesh, "its header is cut off");
    BLOCK_REQUIRE(mesh->cluster_count && mesh->cluster_count <= mesh->triangle_count &&
                      mesh->triangle_count <= mesh->given_count && mesh->given_count <= MAX_BLOCK_ITEMS,
                  "its counts of triangles are out of range");
    const uint32_t last_material = max_u32(mesh->material_count, 1) - 1;
    BLOCK_REQUIRE(block_holds(geometry, mesh->nodes, mesh->node_count, sizeof(BvhNode), BLOCK_ALIGNMENT) &&
                      block_holds(geometry, mesh->clusters, mesh->cluster_count, sizeof(uint32_t), BLOCK_ALIGNMENT) &&
                      block_holds_narrow(geometry, mesh->homes, mesh->given_count, mesh->cluster_count) &&
                      block_holds_narrow(geometry, mesh->triangle_materials, mesh->given_count, last_material),
                  "one of its arrays is not within it");
    if (!check_materials(geometry, mesh->materials, mesh->material_count, check) || !check_tree(mesh, check))
        return false;
    uint32_t zeros;
    BLOCK_REQUIRE(narrow_is_within(mesh, mesh->homes, mesh->given_count, mesh->cluster_count, 0, &zeros) &&
                      zeros == mesh->given_count - mesh->triangle_count,
                  "a triangle names a cluster that does not hold it");
    BLOCK_REQUIRE(!last_material ||
                      narrow_is_within(mesh, mesh->triangle_materials, mesh->given_count, last_material, 0, &zeros),
                  "a triangle names a material that it lacks");
    return true;
}
