// The triangles of a mesh that are in a box.
#include "physics/shapes/gathering.h"
#include "physics/shapes/mesh/cluster.h"
#include "physics/shapes/mesh/walks.h"

ALWAYS_INLINE LeafBytes every_leaf(WideInt cells, int axis)
{
    return (LeafBytes)wide_splat_int(cells[axis]);
}

// Sets the bytes of the leaves whose cells overlap those of the box: all sixteen at once.
ALWAYS_INLINE WideInt overlapping_leaves(const Cluster *cluster, Quad lower, Quad upper)
{
    QuadWords low = (QuadWords)cluster_cell(cluster, lower), high = (QuadWords)cluster_cell(cluster, upper);
    low |= low << 8, low |= low << 16;
    high |= high << 8, high |= high << 16;
    WideInt overlap = wide_splat_int(-1);
    UNROLLED for (int axis = 0; axis < 3; axis++) overlap &=
        (WideInt)((cluster->lower[axis] <= every_leaf((WideInt)high, axis)) &
                  (cluster->upper[axis] >= every_leaf((WideInt)low, axis)));
    return overlap;
}

// The leaves that reach into the box.
ALWAYS_INLINE uint32_t reaching_leaves(const Cluster *cluster, const Gathering *gathering)
{
    const WideInt overlap =
        overlapping_leaves(cluster, quad_of_vec(gathering->bounds.lower), quad_of_vec(gathering->bounds.upper));
    if (!mask_lanes(overlap != 0))
        return 0;
    prefetch_triangles(cluster);
    const ClusterGrid grid = cluster_grid(cluster);
    uint32_t leaves = 0;
    UNROLLED for (uint32_t quad = 0; quad < CLUSTER_LEAVES / 4; quad++)
    {
        const uint32_t lanes = mask_lanes(wide_has_bits(overlap, 1 << 8 * quad));
        if (!lanes)
            continue;
        Wide3 lower, upper;
        leaf_boxes(cluster, &grid, quad, &lower, &upper);
        leaves |= (lanes & mask_lanes(gaps_to_turned_box(gathering, lower, upper) <= 0.0f)) << 4 * quad;
    }
    return leaves & cluster_leaves(cluster);
}

// The same, and measures how far off the others are.
static uint32_t measure_leaves(const Cluster *cluster, Gathering *gathering)
{
    const ClusterGrid grid = cluster_grid(cluster);
    const uint32_t count = divide_up(cluster->triangle_count, LEAF_TRIANGLES);
    uint32_t leaves = 0;
    for (uint32_t quad = 0; 4 * quad < count; quad++) {
        Wide3 lower, upper;
        leaf_boxes(cluster, &grid, quad, &lower, &upper);
        leaves |= gathering_takes(gathering, lower, upper, lanes_below(quad, count)) << 4 * quad;
    }
    return leaves;
}

static void gather_cluster(const Mesh *mesh, const Cluster *cluster, Gathering *gathering)
{
    uint32_t leaves = gathering->measures ? measure_leaves(cluster, gathering) : reaching_leaves(cluster, gathering);
    for (; leaves; leaves &= leaves - 1) {
        PackedTriangle *room = gathering_room(gathering, LEAF_TRIANGLES);
        gathering->count += pack_leaf(mesh, cluster, lowest_bit(leaves), room);
    }
}

void mesh_gather(const Geometry *geometry, Gathering *gathering)
{
    const Mesh *mesh = as_mesh(geometry);
    const BvhNode *nodes = mesh_nodes(mesh);
    uint32_t stack[BVH_STACK_SIZE], depth = 0;
    stack[depth++] = 0;
    while (depth && !*gathering->stop) {
        const BvhNode *node = &nodes[stack[--depth]];
        uint32_t clusters[4], count = 0;
        for (uint32_t lanes = gathering_enters(gathering, quads_at(node->lower), quads_at(node->upper)); lanes;
             lanes &= lanes - 1) {
            const uint32_t lane = lowest_bit(lanes), child = node->child[lane];
            if (node->count[lane]) {
                prefetch_header(cluster_at(mesh, child));
                clusters[count++] = child;
            } else if (child != NONE) {
                prefetch(nodes[child].lower);
                prefetch(nodes[child].child);
                stack[depth++] = child;
            }
        }
        for (uint32_t i = 0; i < count && !*gathering->stop; i++)
            gather_cluster(mesh, cluster_at(mesh, clusters[i]), gathering);
    }
}

static Bounds lane_bounds(Wide3 lower, Wide3 upper, uint32_t lane)
{
    return (Bounds){wide3_lane(&lower, (int)lane), wide3_lane(&upper, (int)lane)};
}

typedef struct Descent {
    BoxFilter *enter;
    TriangleVisitor *visit;
    void *context;
} Descent;

static bool descend_leaves(const Cluster *cluster, uint32_t quad, const Descent *descent)
{
    const ClusterGrid grid = cluster_grid(cluster);
    Wide3 lower, upper;
    leaf_boxes(cluster, &grid, quad, &lower, &upper);
    const uint32_t count = min_u32(divide_up(cluster->triangle_count, LEAF_TRIANGLES) - 4 * quad, 4);
    Bounds all = BOUNDS_EMPTY;
    for (uint32_t lane = 0; lane < count; lane++)
        all = bounds_union(all, lane_bounds(lower, upper, lane));
    if (!descent->enter(descent->context, all))
        return true;
    for (uint32_t lane = 0; lane < count; lane++) {
        if (!descent->enter(descent->context, lane_bounds(lower, upper, lane)))
            continue;
        for (uint32_t leaf = 4 * quad + lane, i = 0; i < leaf_size(cluster, leaf); i++) {
            const Triangle triangle = cluster_triangle(cluster, LEAF_TRIANGLES * leaf + i);
            if (!descent->visit(descent->context, &triangle))
                return false;
        }
    }
    return true;
}

static bool descend_node(const Mesh *mesh, const BvhNode *node, const Descent *descent)
{
    for (uint32_t lane = 0; lane < 4 && node->child[lane] != NONE; lane++) {
        if (!descent->enter(descent->context, lane_bounds(quads_at(node->lower), quads_at(node->upper), lane)))
            continue;
        if (!node->count[lane] && !descend_node(mesh, &mesh_nodes(mesh)[node->child[lane]], descent))
            return false;
        for (uint32_t quad = 0; 4 * LEAF_TRIANGLES * quad < node->count[lane]; quad++)
            if (!descend_leaves(cluster_at(mesh, node->child[lane]), quad, descent))
                return false;
    }
    return true;
}

bool mesh_descend(const Geometry *geometry, BoxFilter *enter, TriangleVisitor *visit, void *context)
{
    return descend_node(as_mesh(geometry), mesh_nodes(as_mesh(geometry)), &(Descent){enter, visit, context});
}
