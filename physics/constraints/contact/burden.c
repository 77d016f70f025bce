#include "physics/constraints/contact/burden.h"

#include "physics/constraints/contact/manifold.h"

ContactBurden contact_burden(const Batch *batch, uint32_t id)
{
    const Constraint *contact = contact_at(batch->graph, id);
    const Manifold *manifold = &batch->manifolds->items[id];
    const BodyMotion *a = &batch->bodies->motions[contact->a], *b = &batch->bodies->motions[contact->b];
    const Vec3 closing = vec_sub(vec_add(a->velocity, vec_cross(a->spin, manifold->arm_a)),
                                 vec_add(b->velocity, vec_cross(b->spin, manifold->arm_b)));
    float approach = vec_dot(closing, manifold->normal);
    if (contact->kernel != KERNEL_POINT) // a patch that tilts comes down at its rim
        approach += manifold->radius * vec_length(vec_cross(vec_sub(b->spin, a->spin), manifold->normal));
    return (ContactBurden){manifold_force(manifold), approach};
}
