// Rays and probes through a mesh.
#include "physics/shapes/mesh/cluster.h"
#include "physics/shapes/mesh/walks.h"
#include "physics/shapes/probe_walk.h"
#include "physics/shapes/ray_triangle.h"

// A bit for each leaf that the probe comes to.
ALWAYS_INLINE uint32_t probe_leaves(const Cluster *cluster, const WideProbe *probe, float reach,
                                    Wide entries[CLUSTER_LEAVES / 4])
{
    prefetch_triangles(cluster);
    const ClusterGrid grid = cluster_grid(cluster);
    const uint32_t all = cluster_leaves(cluster);
    uint32_t leaves = 0;
    UNROLLED for (uint32_t quad = 0; quad < CLUSTER_LEAVES / 4; quad++)
    {
        if (!(all >> 4 * quad))
            break;
        Wide3 lower, upper;
        leaf_boxes(cluster, &grid, quad, &lower, &upper);
        leaves |= probe_lanes(probe, lower, upper, reach, &entries[quad]) << 4 * quad;
    }
    return leaves & all;
}

ALWAYS_INLINE void cast_at_leaf(const Cluster *cluster, uint32_t leaf, const Shear *shear, bool one_sided,
                                const RayListener *listener)
{
    const ShearedCorner a = shear_corner(shear, leaf_corner(cluster, leaf, 0)),
                        b = shear_corner(shear, leaf_corner(cluster, leaf, 1)),
                        c = shear_corner(shear, leaf_corner(cluster, leaf, 2));
    for (uint32_t lanes = ray_may_cross(&a, &b, &c) & ((1U << leaf_size(cluster, leaf)) - 1); lanes;
         lanes &= lanes - 1) {
        const int lane = lowest_bit(lanes);
        ray_test_lane(shear, (const ShearedCorner *[]){&a, &b, &c}, lane,
                      cluster_index(cluster, LEAF_TRIANGLES * leaf + lane), one_sided, listener);
    }
}

void mesh_cast_ray(const Geometry *geometry, const Ray *ray, const RayListener *listener)
{
    const Mesh *mesh = as_mesh(geometry);
    const Shear shear = shear_of(ray);
    TreeWalk walk;
    tree_walk_begin(&walk, mesh_nodes(mesh), &(Probe){.origin = ray->origin, .direction = ray->direction});
    for (uint32_t place; tree_walk_next(&walk, *listener->reach, &place);) {
        const Cluster *cluster = cluster_at(mesh, place);
        Wide entries[CLUSTER_LEAVES / 4];
        uint32_t leaves = probe_leaves(cluster, &walk.probe, *listener->reach, entries);
        for (uint32_t leaf; (leaf = take_nearest(&leaves, entries, *listener->reach)) != NONE;)
            cast_at_leaf(cluster, leaf, &shear, triangles_one_sided(geometry), listener);
    }
}

void mesh_probe(const Geometry *geometry, const Probe *probe, const float *reach, PackedSink *sink, void *context)
{
    const Mesh *mesh = as_mesh(geometry);
    TreeWalk walk;
    tree_walk_begin(&walk, mesh_nodes(mesh), probe);
    for (uint32_t place; tree_walk_next(&walk, *reach, &place);) {
        const Cluster *cluster = cluster_at(mesh, place);
        Wide entries[CLUSTER_LEAVES / 4];
        PackedTriangle batch[CLUSTER_TRIANGLES];
        uint32_t count = 0;
        uint32_t leaves = probe_leaves(cluster, &walk.probe, *reach, entries);
        // The nearest leaf goes ahead, since what it finds may put the others out of reach.
        const uint32_t nearest = leaves & (leaves - 1) ? take_nearest(&leaves, entries, *reach) : NONE;
        if (nearest != NONE)
            sink(context, batch, pack_leaf(mesh, cluster, nearest, batch));
        for (; leaves; leaves &= leaves - 1) {
            const uint32_t leaf = lowest_bit(leaves);
            if (entries[leaf / 4][leaf % 4] <= *reach)
                count += pack_leaf(mesh, cluster, leaf, &batch[count]);
        }
        if (count)
            sink(context, batch, count);
    }
}
