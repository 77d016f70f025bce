// The narrowphase's kernels for one instruction set.
#include "physics/collision/wide/collide_lanes.h"
#include "physics/collision/wide/triangle_lanes.h"

static const TriangleKernels triangle_kernels = {PER_ISA(cull_triangles), PER_ISA(find_triangle_axes),
                                                 PER_ISA(clip_triangles)};

const CollideKernels PER_ISA(collide_kernels) = {
    .collide = {[PAIR_SPHERES] = PER_ISA(collide_spheres),
                [PAIR_CAPSULES] = PER_ISA(collide_capsules),
                [PAIR_BOX_SPHERE] = PER_ISA(collide_box_sphere),
                [PAIR_BOXES] = PER_ISA(collide_boxes),
                [PAIR_POLYTOPES] = PER_ISA(collide_polytopes),
                [PAIR_CYLINDERS] = PER_ISA(collide_cylinders)},
    .visit_part_pairs = PER_ISA(visit_part_pairs),
    .triangles = &triangle_kernels,
};
