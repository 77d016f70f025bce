#include "physics/shapes/mesh/walks.h"

#include "physics/shapes/probe_walk.h"
#include "physics/shapes/ray_triangle.h"

// How far each of four boxes is from `box`, along the axis where that is farthest.
ALWAYS_INLINE Wide box_gaps(Wide3 lower, Wide3 upper, const Wide3 box[2])
{
    const Wide3 gaps = wide3_max(wide3_sub(lower, box[1]), wide3_sub(box[0], upper));
    return wide_max(wide_max(gaps.x, gaps.y), gaps.z);
}

// Returns a bit for each lane that overlaps, and keeps the least gap of the others.
ALWAYS_INLINE uint32_t overlapping_lanes(Wide gaps, Wide *least_gap)
{
    const Mask apart = wide_positive(gaps);
    *least_gap = wide_min(*least_gap, wide_select(apart, gaps, *least_gap));
    return mask_lanes(apart) ^ 15;
}

_Static_assert(MESH_LEAF_SIZE <= 4, "a leaf's triangles are tested as one quad");

static Wide leaf_gaps(const Mesh *mesh, uint32_t first, uint32_t count, const Wide3 box[2])
{
    Wide3 corners[3];
    UNROLLED
    for (int corner = 0; corner < 3; corner++) {
        Vec3 points[4];
        UNROLLED
        for (uint32_t lane = 0; lane < 4; lane++)
            points[lane] = mesh->vertices[mesh->triangles[first + min_u32(lane, count - 1)].vertices[corner]];
        corners[corner] = quad_of_points(points[0], points[1], points[2], points[3]);
    }
    return box_gaps(wide3_min(wide3_min(corners[0], corners[1]), corners[2]),
                    wide3_max(wide3_max(corners[0], corners[1]), corners[2]), box);
}

bool mesh_visit_near(const Geometry *geometry, Bounds bounds, TriangleVisitor *visit, void *context, float *gap)
{
    const Mesh *mesh = as_mesh(geometry);
    const Wide3 box[2] = {wide3_splat(bounds.lower), wide3_splat(bounds.upper)};
    Wide least_gap = wide_splat(HUGE_FLOAT);
    uint32_t stack[BVH_STACK_SIZE], depth = 0;
    stack[depth++] = 0;
    while (depth) {
        const BvhNode *node = &mesh->tree.nodes[stack[--depth]];
        const Wide gaps = box_gaps(quads_at(node->lower), quads_at(node->upper), box);
        for (uint32_t lanes = overlapping_lanes(gaps, &least_gap); lanes; lanes &= lanes - 1) {
            const uint32_t first = node->child[lowest_bit(lanes)], count = node->count[lowest_bit(lanes)];
            if (!count) {
                prefetch(&mesh->tree.nodes[first]);
                prefetch(mesh->tree.nodes[first].child);
                stack[depth++] = first;
                continue;
            }
            uint32_t near = overlapping_lanes(leaf_gaps(mesh, first, count, box), &least_gap) & ((1U << count) - 1);
            for (; near; near &= near - 1) {
                const Triangle triangle = mesh_triangle(mesh, first + lowest_bit(near));
                if (!visit(context, &triangle))
                    return false;
            }
        }
    }
    *gap = -largest_everywhere(-least_gap)[0];
    return true;
}

static Bounds lane_bounds(const BvhNode *node, int lane)
{
    return (Bounds){{node->lower[0][lane], node->lower[1][lane], node->lower[2][lane]},
                    {node->upper[0][lane], node->upper[1][lane], node->upper[2][lane]}};
}

bool mesh_descend(const Geometry *geometry, BoxFilter *enter, TriangleVisitor *visit, void *context)
{
    const Mesh *mesh = as_mesh(geometry);
    uint32_t stack[BVH_STACK_SIZE], depth = 0;
    stack[depth++] = 0;
    while (depth) {
        const BvhNode *node = &mesh->tree.nodes[stack[--depth]];
        for (int lane = 0; lane < 4 && node->child[lane] != NONE; lane++) {
            if (!enter(context, lane_bounds(node, lane)))
                continue;
            if (!node->count[lane])
                stack[depth++] = node->child[lane];
            for (uint32_t i = 0; i < node->count[lane]; i++) {
                const Triangle triangle = mesh_triangle(mesh, node->child[lane] + i);
                if (!visit(context, &triangle))
                    return false;
            }
        }
    }
    return true;
}

void mesh_cast_ray(const Geometry *geometry, const Ray *ray, const RayListener *listener)
{
    const Mesh *mesh = as_mesh(geometry);
    const Shear shear = shear_of(ray);
    TreeWalk walk;
    tree_walk_begin(&walk, &mesh->tree, &(Probe){.origin = ray->origin, .direction = ray->direction});
    for (uint32_t first, count; (count = tree_walk_next(&walk, *listener->reach, &first)) != 0;) {
        for (uint32_t slot = first; slot < first + count; slot++) {
            const Triangle triangle = mesh_triangle(mesh, slot);
            cast_at_triangle(listener, &shear, &triangle, triangles_one_sided(geometry));
        }
    }
}

void mesh_probe(const Geometry *geometry, const Probe *probe, const float *reach, TriangleVisitor *visit, void *context)
{
    const Mesh *mesh = as_mesh(geometry);
    TreeWalk walk;
    tree_walk_begin(&walk, &mesh->tree, probe);
    for (uint32_t first, count; (count = tree_walk_next(&walk, *reach, &first)) != 0;) {
        for (uint32_t slot = first; slot < first + count; slot++) {
            const Triangle triangle = mesh_triangle(mesh, slot);
            Quad lower[3] = {{0}}, upper[3] = {{0}};
            Wide entries;
            set_lane_box(lower, upper, 0, triangle_bounds(&triangle));
            if (probe_lanes(&walk.probe, lower, upper, *reach, &entries) & 1)
                visit(context, &triangle);
        }
    }
}
