#include "physics/solver/applied_forces.h"

// The part of a change of velocity that `asked` explains: all of it along a way that is free, and none where something
// holds the body or stops it.
static Vec3 explained(Vec3 change, Vec3 asked)
{
    return vec_scale(change, clamp_float(vec_dot(change, asked) / (vec_length_squared(change) + 1e-30f), 0, 1));
}

void lead_applied_force(const Batch *batch, uint32_t solver_body)
{
    SolverBody *body = &batch->solver_bodies[solver_body];
    const SolverMass *mass = &batch->masses[solver_body];
    const BodyMotion *before = &batch->bodies->motions[batch->body_ids[solver_body - FIRST_SOLVER_BODY]];
    const Quad v = body->velocity, kick = mass->kick * (float)batch->substep.count,
               kick_mixed = mass->kick_mixed * (float)batch->substep.count;
    const Vec3 linear =
        explained(vec_sub((Vec3){v[0], v[1], v[2]}, before->velocity), (Vec3){kick[0], kick[1], kick[2]});
    const Vec3 angular = explained(vec_sub((Vec3){v[3], body->mixed[0], body->mixed[1]}, before->spin),
                                   (Vec3){kick[3], kick_mixed[0], kick_mixed[1]});
    const float lead = 0.5f * (batch->rules->dt * (float)batch->short_steps - batch->substep.h);
    body->travel += (Quad){linear.x, linear.y, linear.z, angular.x} * lead;
    body->mixed[2] += angular.y * lead;
    body->mixed[3] += angular.z * lead;
}
