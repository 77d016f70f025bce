// Solving a fan: splitting its hub, and merging the copies again.
#include "physics/solver/fans.h"

static SolverMass split_mass(SolverMass mass, uint32_t copies)
{
    mass.diagonal = vec_scale(mass.diagonal, (float)copies);
    mass.off_diagonal = vec_scale(mass.off_diagonal, (float)copies);
    mass.inverse_mass *= (float)copies;
    return mass;
}

// The fans of a batch take turns, so they all use the same solver bodies.
static void split_hub(const Batch *batch, const Fan *fan, uint32_t begin, uint32_t end)
{
    const SolverMass mass = split_mass(batch->masses[fan->hub], fan->strands * STRAND_COPIES);
    for (uint32_t i = batch->first_copy + begin * STRAND_COPIES; i < batch->first_copy + end * STRAND_COPIES; i++) {
        batch->solver_bodies[i] = batch->solver_bodies[fan->hub];
        batch->masses[i] = mass;
        batch->earlier_mixed[i] = batch->earlier_mixed[fan->hub];
        batch->body_islands[i] = batch->body_islands[fan->hub];
    }
}

// Leaves in the strand's first copy what all its copies have lost against the hub. A loss of +0 can be subtracted
// without changing a bit, so it does not matter whether a pass that has nothing to do here is run.
static void sum_strand(const Batch *batch, const Fan *fan, uint32_t strand)
{
    const SolverBody *hub = &batch->solver_bodies[fan->hub];
    SolverBody *copies = &batch->solver_bodies[batch->first_copy + strand * STRAND_COPIES];
    SolverBody loss = {0};
    for (uint32_t i = 0; i < STRAND_COPIES; i++) {
        loss.velocity += hub->velocity - copies[i].velocity;
        loss.mixed += hub->mixed - copies[i].mixed;
        loss.travel += hub->travel - copies[i].travel;
    }
    copies[0] = loss;
}

void fan_run_pass(const Batch *batch, const Fan *fan, ConstraintPass pass, uint32_t begin, uint32_t end,
                  uint32_t worker)
{
    split_hub(batch, fan, begin, end);
    const uint32_t per_strand = STRAND_COPIES / batch->kernels->lanes, bundles = fan->bucket.bundle_count;
    // A kernel may take the bundles of one call in any order, so each call has every copy at most once.
    for (uint32_t turn = 0; turn + begin * per_strand < bundles; turn += fan->strands * per_strand) {
        const BundleRange range = {
            batch,  &fan->bucket, turn + begin * per_strand, min_u32(turn + end * per_strand, bundles), OVERFLOW_COLOR,
            worker, pass};
        fan->bucket.kernel->passes[pass](&range);
    }
    for (uint32_t strand = begin; strand < end; strand++)
        sum_strand(batch, fan, strand);
}

void fan_merge(const Batch *batch, const Fan *fan)
{
    SolverBody loss = {0};
    for (uint32_t strand = 0; strand < fan->strands; strand++) {
        const SolverBody *part = &batch->solver_bodies[batch->first_copy + strand * STRAND_COPIES];
        loss.velocity += part->velocity;
        loss.mixed += part->mixed;
        loss.travel += part->travel;
    }
    const float share = 1 / (float)(fan->strands * STRAND_COPIES);
    SolverBody *hub = &batch->solver_bodies[fan->hub];
    hub->velocity -= loss.velocity * share;
    hub->mixed -= loss.mixed * share;
    hub->travel -= loss.travel * share;
}
