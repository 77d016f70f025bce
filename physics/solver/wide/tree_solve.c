// The exact solve of trees of one shape, a tree to a lane: from the leaves to the root each joint is eliminated, and on
// the way back each gets its impulse. The cost is linear (Baraff, 1996).

// A register holds half as many doubles as floats.
#if LANES == 16
#undef LANES
#define LANES 8
#elif LANES == 8
#undef LANES
#define LANES 4
#endif

#include "physics/solver/trees.h"
#include "physics/solver/wide/strength.h"
#include "physics/solver/wide/tree_rows.h"

#define LEAST_WITHIN_PLANE 1e-6f // the square of a sine

enum { PARENT, CHILD };

typedef struct Node {
    // Its body.
    uint32_t offsets[LANES];
    WideBody body;
    WideMass mass;
    WideInt flags;
    Twist taken;               // the impulse that its joints' locks had given it
    Wide pull, rocking;        // the added inertia that geometric stiffness asks for, and that over its own
    Wide3 damped;              // as Forest.damped
    Twist free;                // its velocity without all of those
    WideDouble turning[6];     // its inverse inertia, with what is added
    Response response;         // with the joints that have been eliminated
    Spatial velocities[PARTS]; // likewise
    Spatial impulse;           // from the joints that have been solved

    // The joint to its parent. Its rows measure the child against the parent.
    uint32_t ties[LANES];
    WideInt used;
    WideDouble arms[2][3];
    Twist wrench; // on the child: as it came, and then what the solve adds
    Wide share;   // of that which it can bear
    int row_count, linear_count;
    TreeRow rows[TIE_ROWS];
} Node;

_Static_assert(sizeof(Node) <= (size_t)TREE_NODE_BYTES * LANES, "it fits its workspace");

typedef struct Trees {
    const Batch *batch;
    const TreeWork *work;
    const NodeShape *shapes;
    Node *nodes;
    uint32_t firsts[LANES];     // spare lanes repeat the last tree
    WideDouble energies[PARTS]; // twice what stopping takes out of the bodies, and what the targets put in
    Wide mass;                  // kg in all
    bool breakable;
} Trees;

ALWAYS_INLINE Records tie_records(const Trees *trees, const Node *node)
{
    return records_at(trees->batch->forest->ties, sizeof(Tie), node->ties);
}

ALWAYS_INLINE Records damped_records(const Trees *trees, uint32_t index)
{
    return records_at(trees->batch->forest->damped + index, sizeof(Quad), trees->firsts);
}

ALWAYS_INLINE float sign_of(NodeShape shape)
{
    return shape.is_a ? -1 : 1;
}

// The inverse mass along each of the world's axes.
ALWAYS_INLINE Wide3 moves_of(const Node *node)
{
    const Wide w = node->mass.inverse_mass;
    return wide3_without_locked((Wide3){w, w, w}, node->flags, BODY_LOCK_X);
}

ALWAYS_INLINE void open_body(Trees *trees, uint32_t index, bool mending)
{
    Node *node = &trees->nodes[index];
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        const TreeNode listed = trees->batch->forest->nodes[trees->firsts[lane] + index];
        node->offsets[lane] = listed.offset;
        node->ties[lane] = listed.tie;
    }
    node->body = load_body(trees->batch->solver_bodies, node->offsets);
    node->mass = load_mass(trees->batch, node->offsets);
    const Records masses = records_at(trees->batch->masses, 1, node->offsets);
    node->flags = LOAD_BITS(&masses, SolverMass, flags);
    node->pull = node->rocking = wide_splat(0);
    node->damped = node->taken.linear = node->taken.angular = wide3_splat(vec_splat(0));
    if (mending) {
        trees->mass += wide_inverse_or_zero(node->mass.inverse_mass);
    } else if (trees->work->pass == TREE_HOLD && !trees->shapes[index].is_ground) {
        const Records damped = damped_records(trees, index);
        node->damped = wide3_of(wide_load(&damped, 0));
    }
}

// A force on a lever turns its body like a spring that no row solves: geometric stiffness (Tournier and others, 2015).
ALWAYS_INLINE void note_end(Node *node, Wide4 end, Wide3 impulse, Wide3 torque, Wide strength)
{
    const Wide3 arm = wide3_of(end);
    const WideSym3 *m = &node->mass.inverse_inertia;
    const Wide along = wide3_dot(arm, wide_sym_apply(m, arm)) / (wide3_dot(arm, arm) + 1e-20f);
    node->taken.linear = wide3_add(node->taken.linear, impulse);
    node->taken.angular = wide3_add(node->taken.angular, wide3_add(wide3_cross(arm, impulse), torque));
    node->pull += strength * end.w;
    node->rocking += strength * end.w * (m->xx + m->yy + m->zz - along);
}

ALWAYS_INLINE void open_joint(Trees *trees, uint32_t index, bool mending)
{
    const NodeShape shape = trees->shapes[index];
    Node *node = &trees->nodes[index], *parent = &trees->nodes[shape.parent];
    const Records ties = tie_records(trees, node);
    const size_t end_bytes = sizeof((Tie *)0)->ends[0];
    const Wide4 own = wide_load(&ties, shape.is_a ? 0 : end_bytes),
                other = wide_load(&ties, shape.is_a ? end_bytes : 0);
    widen_3(node->arms[CHILD], wide3_of(own));
    widen_3(node->arms[PARENT], wide3_of(other));
    node->used = LOAD_BITS(&ties, Tie, rows);
    if (mending) {
        node->pull += own.w;
        parent->pull += other.w;
        return;
    }
    const Wide sign = wide_splat(sign_of(shape));
    const Twist wrench = {wide3_scale(LOAD_VEC3(&ties, Tie, impulse), sign),
                          wide3_scale(LOAD_VEC3(&ties, Tie, torque), sign)};
    const Wide strength = wide3_length(wrench.linear) * trees->batch->substep.h;
    node->wrench = wrench;
    note_end(node, own, wrench.linear, wrench.angular, strength);
    note_end(parent, other, wide3_negate(wrench.linear), wide3_negate(wrench.angular), strength);
    trees->breakable |= mask_lanes(wide_has_bits(node->used, TIE_BREAKABLE)) != 0;
}

ALWAYS_INLINE void apply_turning(const WideDouble m[6], const WideDouble *v, WideDouble *result)
{
    result[0] = m[0] * v[0] + m[3] * v[1] + m[4] * v[2];
    result[1] = m[3] * v[0] + m[1] * v[1] + m[5] * v[2];
    result[2] = m[4] * v[0] + m[5] * v[1] + m[2] * v[2];
}

ALWAYS_INLINE void set_response(Node *node)
{
    const WideSym3 *m = &node->mass.inverse_inertia;
    widen_3(node->turning, (Wide3){m->xx, m->yy, m->zz});
    widen_3(node->turning + 3, (Wide3){m->xy, m->xz, m->yz});
    if (mask_lanes(wide_positive(node->pull)))
        add_inertia(node->turning, widened(node->pull));
    WideDouble w[3];
    widen_3(w, moves_of(node));
    const WideDouble zero = {0}, *t = node->turning;
    node->response = (Response){{w[0], zero, w[1], zero, zero, w[2], zero, zero, zero, t[0], zero,
                                 zero, zero, t[3], t[1], zero, zero, zero, t[4], t[5], t[2]}};
    clear_spatial(&node->velocities[PART_TARGETS]);
    clear_spatial(&node->impulse);
}

// Geometric stiffness is taken implicitly, which damps, and so only as far as the substep is too long to follow it
// (Andrews, Teichmann and Kry, 2017).
ALWAYS_INLINE void free_body(Node *node)
{
    const Twist *velocity = &node->body.velocity;
    const Wide3 spun = wide3_add(wide_sym_apply(&node->mass.inverse_inertia, node->taken.angular), node->damped);
    node->free = (Twist){wide3_sub(velocity->linear, wide3_mul(node->taken.linear, moves_of(node))),
                         wide3_sub(velocity->angular, spun)};
    node->pull *= 1.0f - FREE_ROCKING / wide_max(node->rocking, wide_splat(FREE_ROCKING));
    set_response(node);
    WideDouble *start = node->velocities[PART_STOPPING].at, lost[3];
    widen_3(start, node->free.linear);
    widen_3(start + 3, node->free.angular);
    if (!mask_lanes(wide_positive(node->pull)))
        return;
    widen_3(node->impulse.at + 3, wide3_scale(node->free.angular, -node->pull));
    apply_turning(node->turning, node->impulse.at + 3, lost);
    for (int i = 0; i < 3; i++)
        start[3 + i] += lost[i];
    clear_spatial(&node->impulse);
}

ALWAYS_INLINE Jacobian jacobian_of(const Node *node, int index, RowKind kind, int end)
{
    return (Jacobian){kind, index, node->rows[index].direction, node->arms[end]};
}

ALWAYS_INLINE WideDouble coupling_of(const Node *node, int index, RowKind kind, const Spatial *on_parent,
                                     const Spatial *on_child)
{
    return speed_along(jacobian_of(node, index, kind, PARENT), on_parent) +
           speed_along(jacobian_of(node, index, kind, CHILD), on_child);
}

ALWAYS_INLINE void add_row(Node *node, const Node *parent, int index, RowKind kind, bool pinned, Wide target, Mask used,
                           Part first_part)
{
    TreeRow *row = &node->rows[index];
    const Jacobian of_parent = jacobian_of(node, index, kind, PARENT), of_child = jacobian_of(node, index, kind, CHILD);
    const Spatial on_parent = effect_along(of_parent, &parent->response),
                  on_child = effect_along(of_child, &node->response);
    const int pins = !pinned ? 0 : kind == ROW_PIN ? index : 3;
    UNROLLED
    for (int k = 0; k < pins; k++)
        row->shares[k] = coupling_of(node, k, ROW_PIN, &on_parent, &on_child);
    for (int k = pins; kind != ROW_PIN && k < index; k++)
        row->shares[k] = !pinned && k < node->linear_count ? coupling_of(node, k, ROW_LINEAR, &on_parent, &on_child)
                                                           : coupling_of(node, k, ROW_ANGULAR, &on_parent, &on_child);
    row->effect = on_parent;
    UNROLLED
    for (Part part = first_part; part < PARTS; part++)
        row->speed[part] =
            speed_along(of_parent, &parent->velocities[part]) - speed_along(of_child, &node->velocities[part]);
    row->speed[PART_TARGETS] += widened(target);
    make_independent(node->rows, index, coupling_of(node, index, kind, &on_parent, &on_child), used, first_part);
}

// In a flat world, a lock that points out of the plane holds already. Rounding must not turn it into one within it.
ALWAYS_INLINE Mask is_held_by_plane(const Node *node, Wide3 direction, uint32_t lock)
{
    const Wide3 within =
        wide3_without_locked(direction, node->flags, lock < TIE_FIRST_ANGULAR ? BODY_LOCK_X : BODY_LOCK_TURN_X);
    return wide_less(wide3_dot(within, within), LEAST_WITHIN_PLANE * wide3_dot(direction, direction));
}

// A row that only some lanes have is zeros in the others, and changes nothing there but the sign of a zero.
ALWAYS_INLINE void add_rows(const Trees *trees, uint32_t index, bool pinned, Part first_part)
{
    Node *node = &trees->nodes[index];
    const Node *parent = &trees->nodes[trees->shapes[index].parent];
    const Records ties = tie_records(trees, node);
    const float sign = sign_of(trees->shapes[index]);
    uint32_t any = 0;
    for (int lane = 0; lane < LANES; lane++)
        any |= (uint32_t)LANE(node->used, lane);
    node->row_count = node->linear_count = pinned ? 3 : 0;
    if (pinned) {
        const Wide3 target = wide3_scale(LOAD_VEC3(&ties, Tie, locks[0].direction), wide_splat(sign));
        const Mask used = wide_has_bits(node->used, TIE_PIN);
        add_row(node, parent, 0, ROW_PIN, true, target.x, used, first_part);
        add_row(node, parent, 1, ROW_PIN, true, target.y, used, first_part);
        add_row(node, parent, 2, ROW_PIN, true, target.z, used, first_part);
    }
    for (uint32_t left = any & ~(uint32_t)(TIE_BREAKABLE | (pinned ? TIE_PIN : 0)); left; left &= left - 1) {
        const uint32_t lock = lowest_bit(left);
        const Wide4 given = wide_load(&ties, offsetof(Tie, locks) + lock * sizeof((Tie *)0)->locks[0]);
        const Mask used = wide_has_bits(node->used, 1 << lock) & ~is_held_by_plane(node, wide3_of(given), lock);
        const Wide target = wide_keep(used, given.w * sign);
        widen_3(node->rows[node->row_count].direction, wide3_keep(used, wide3_of(given)));
        if (!pinned && lock < TIE_FIRST_ANGULAR)
            add_row(node, parent, node->linear_count++, ROW_LINEAR, false, target, used, first_part);
        else
            add_row(node, parent, node->row_count, ROW_ANGULAR, pinned, target, used, first_part);
        node->row_count++;
    }
}

ALWAYS_INLINE void eliminate_joint(Trees *trees, uint32_t index, Part first_part)
{
    if (trees->shapes[index].pinned)
        add_rows(trees, index, true, first_part);
    else
        add_rows(trees, index, false, first_part);
    const Node *node = &trees->nodes[index];
    Node *parent = &trees->nodes[trees->shapes[index].parent];
    for (const TreeRow *row = node->rows; row < node->rows + node->row_count; row++) {
        UNROLLED
        for (Part part = first_part; part < PARTS; part++) {
            const WideDouble impulse = row->speed[part] * row->mass;
            trees->energies[part] += impulse * row->speed[part];
            add_spatial(&parent->velocities[part], &row->effect, -impulse);
        }
        if (index > 1) // the first joint is the last to be eliminated
            take_row_out(&parent->response, row);
    }
}

ALWAYS_INLINE void give_wrench(Spatial *to, const WideDouble *arm, const Spatial *wrench, double sign)
{
    UNROLLED
    for (int i = 0; i < 3; i++) {
        to->at[i] += sign * wrench->at[i];
        to->at[3 + i] += sign * (cross_part(arm, wrench->at, i) + wrench->at[3 + i]);
    }
}

// Each row takes up what the joints that were eliminated after it have done to its parent. Returns the wrench.
ALWAYS_INLINE Spatial solve_joint(const Trees *trees, uint32_t index, WideDouble target_share, Part first_part)
{
    Node *node = &trees->nodes[index], *parent = &trees->nodes[trees->shapes[index].parent];
    const Spatial later = parent->impulse;
    Spatial wrench;
    clear_spatial(&wrench);
    for (int i = node->row_count; i-- > 0;) {
        TreeRow *row = &node->rows[i];
        WideDouble speed = row->speed[PART_TARGETS] * target_share + dot_3(row->effect.at, later.at) +
                           dot_3(row->effect.at + 3, later.at + 3);
        if (first_part == PART_STOPPING)
            speed += row->speed[PART_STOPPING];
        WideDouble impulse = speed * row->mass;
        for (int k = i + 1; k < node->row_count; k++)
            impulse -= node->rows[k].shares[i] * node->rows[k].speed[0];
        row->speed[0] = impulse;
        UNROLLED
        for (int k = 0; k < 3; k++)
            if (i >= node->linear_count)
                wrench.at[3 + k] += row->direction[k] * impulse;
            else if (!trees->shapes[index].pinned)
                wrench.at[k] += row->direction[k] * impulse;
    }
    UNROLLED
    for (int k = 0; k < 3; k++)
        wrench.at[k] = trees->shapes[index].pinned ? node->rows[k].speed[0] : wrench.at[k];
    give_wrench(&node->impulse, node->arms[CHILD], &wrench, 1);
    give_wrench(&parent->impulse, node->arms[PARENT], &wrench, -1);
    return wrench;
}

// What the solve's impulses do to the body.
ALWAYS_INLINE Twist outcome_of(const Node *node)
{
    WideDouble spin[3];
    apply_turning(node->turning, node->impulse.at + 3, spin);
    return (Twist){wide3_mul(narrowed_3(node->impulse.at), moves_of(node)), narrowed_3(spin)};
}

// The static solver body is shared, and a kinematic one needs no change.
ALWAYS_INLINE uint32_t first_dynamic(const Trees *trees)
{
    return trees->shapes[0].is_ground;
}

// Twins break one by one, each at its own load.
static void ask_twins(const Forest *forest, Node *node, Wide sign)
{
    const Wide3 impulse = wide3_scale(node->wrench.linear, sign), torque = wide3_scale(node->wrench.angular, sign);
    for (int lane = 0; lane < LANES; lane++) {
        Twins *twins = twins_of(forest, node->ties[lane]);
        if (twins)
            LANE(node->share, lane) =
                twins_bearable_share(twins, wide3_lane(&impulse, lane), wide3_lane(&torque, lane));
    }
}

// The share of the solve's change at which the first joint breaks; 1 if none does.
static Wide bearable_share(const Trees *trees)
{
    Wide least = wide_splat(1);
    for (uint32_t i = 1; i < trees->work->node_count; i++) {
        Node *node = &trees->nodes[i];
        const Records ties = tie_records(trees, node);
        const Wide sign = wide_splat(sign_of(trees->shapes[i]));
        const Wide4 linear = LOAD_FOUR(&ties, Tie, linear_strength), angular = LOAD_FOUR(&ties, Tie, angular_strength);
        Mask over = wide_splat_int(0);
        const Wide share =
            wide_min(share_within(wide3_of(linear), wide3_scale(node->wrench.linear, sign), linear.w, &over),
                     share_within(wide3_of(angular), wide3_scale(node->wrench.angular, sign), angular.w, &over));
        node->share = wide_select(wide_has_bits(node->used, TIE_BREAKABLE) & over, share, wide_splat(2));
        if (trees->batch->forest->twin_count)
            ask_twins(trees->batch->forest, node, sign);
        least = wide_min(node->share, least);
    }
    return least;
}

ALWAYS_INLINE void answer_tie(const Trees *trees, uint32_t index, Wide share)
{
    const Node *node = &trees->nodes[index];
    const Records ties = tie_records(trees, node);
    const Wide scale = share * sign_of(trees->shapes[index]);
    const Mask broken = trees->breakable ? wide_equal(node->share, share) : wide_splat_int(0);
    STORE_VEC3_AND(&ties, Tie, impulse, wide3_without_denormals(wide3_scale(node->wrench.linear, scale)), rows,
                   wide_from_bits(broken));
    STORE_VEC3_AND(&ties, Tie, torque, wide3_without_denormals(wide3_scale(node->wrench.angular, scale)), place,
                   wide_from_bits(wide_splat_int(TIE_EXACT)));
}

ALWAYS_INLINE Wide3 part_way(Wide3 from, Wide3 to, Wide share)
{
    return wide3_select(wide_less(share, wide_splat(1)), wide3_add_scaled(from, wide3_sub(to, from), share), to);
}

ALWAYS_INLINE void store_velocity(const Trees *trees, uint32_t index, Wide share)
{
    const Node *node = &trees->nodes[index];
    const Twist change = outcome_of(node);
    Twist velocity = {wide3_add(node->free.linear, change.linear), wide3_add(node->free.angular, change.angular)};
    Wide3 damped = wide3_splat(vec_splat(0));
    if (mask_lanes(wide_positive(node->pull))) {
        WideDouble momentum[3], lost[3];
        widen_3(momentum, wide3_scale(node->free.angular, -node->pull));
        apply_turning(node->turning, momentum, lost);
        velocity.angular = wide3_add(velocity.angular, narrowed_3(lost));
        damped = wide3_scale(wide_sym_apply(&node->mass.inverse_inertia, velocity.angular), -node->pull);
    }
    if (trees->breakable) {
        velocity = (Twist){part_way(node->body.velocity.linear, velocity.linear, share),
                           part_way(node->body.velocity.angular, velocity.angular, share)};
        damped = part_way(node->damped, damped, share);
    }
    const WideBody body = {{wide3_without_denormals(velocity.linear), wide3_without_denormals(velocity.angular)},
                           node->body.travel};
    store_body(trees->batch->solver_bodies, node->offsets, &body, PART_VELOCITY);
    const Records records = damped_records(trees, index);
    wide_store(&records, 0, wide4_of(wide3_without_denormals(damped), wide_splat(0)));
}

// The targets bend the bodies' paths round their joints, which gives back the energy that stopping takes. They come
// from a forecast of the spins, which a jolt makes wrong, so they are cut to give back no more than that.
static void hold_trees(Trees *trees)
{
    const uint32_t count = trees->work->node_count;
    open_body(trees, 0, false);
    for (uint32_t i = 1; i < count; i++) {
        open_body(trees, i, false);
        open_joint(trees, i, false);
    }
    for (uint32_t i = 0; i < count; i++)
        free_body(&trees->nodes[i]);
    for (uint32_t i = count - 1; i > 0; i--)
        eliminate_joint(trees, i, PART_STOPPING);

    const Wide taken = narrowed(trees->energies[PART_STOPPING]), given = narrowed(trees->energies[PART_TARGETS]);
    const WideDouble target_share = widened(wide_sqrt(wide_min(taken / (given + 1e-30f), wide_splat(1))));
    for (uint32_t i = 1; i < count; i++) {
        const Spatial wrench = solve_joint(trees, i, target_share, PART_STOPPING);
        Twist *change = &trees->nodes[i].wrench;
        *change = (Twist){wide3_sub(narrowed_3(wrench.at), change->linear),
                          wide3_sub(narrowed_3(wrench.at + 3), change->angular)};
    }
    const Wide share = trees->breakable ? bearable_share(trees) : wide_splat(1);
    for (uint32_t i = 1; i < count; i++)
        answer_tie(trees, i, share);
    for (uint32_t i = first_dynamic(trees); i < count; i++)
        store_velocity(trees, i, share);
}

// The turn that is `turn` and then `small`.
ALWAYS_INLINE Wide3 followed_by(Wide3 turn, Wide3 small)
{
    const Wide3 once = wide3_cross(turn, small);
    const Wide3 sum = wide3_add_scaled(wide3_add(turn, small), once, wide_splat(-0.5f));
    return wide3_add_scaled(sum, wide3_cross(turn, once), wide_splat(1.0f / 12));
}

// A light body that position correction has just pushed out of something would be pulled straight back in. So it is
// made heavy, and the rest of the tree comes to it.
ALWAYS_INLINE void weigh_if_corrected(const Trees *trees, uint32_t index)
{
    Node *node = &trees->nodes[index];
    const Records travels = records_at(trees->batch->forest->travels + index, sizeof(Quad), trees->firsts);
    const Wide3 pushed = wide3_sub(node->body.travel.linear, wide3_of(wide_load(&travels, 0)));
    const Wide added = wide_keep(wide_positive(wide3_dot(pushed, pushed)), CORRECTED_WEIGHT * trees->mass);
    const Wide share = 1.0f / (1.0f + added * node->mass.inverse_mass);
    const WideSym3 m = node->mass.inverse_inertia;
    node->mass = (WideMass){node->mass.inverse_mass * share,
                            {m.xx * share, m.yy * share, m.zz * share, m.xy * share, m.xz * share, m.yz * share}};
}

// m that are to be closed, in all.
static Wide gaps_of(const Trees *trees)
{
    Wide gaps = wide_splat(0);
    for (uint32_t i = 1; i < trees->work->node_count; i++) {
        uint32_t indices[LANES];
        for (int lane = 0; lane < LANES; lane++)
            indices[lane] = trees->batch->forest->nodes[trees->firsts[lane] + i].tie;
        const Records ties = records_at(trees->batch->forest->ties, sizeof(Tie), indices);
        gaps += wide3_length(LOAD_VEC3(&ties, Tie, impulse));
    }
    return gaps;
}

// Moves the bodies so that their joints close, which leaves no speed. No pull that this takes can pass the tree's mass
// times its gaps, so with the geometric stiffness of that, no body turns too far for the rows to be trusted.
static void mend_trees(Trees *trees)
{
    const uint32_t count = trees->work->node_count;
    const Wide gaps = gaps_of(trees);
    const Mask open = trees->shapes[0].is_loose ? wide_positive(gaps) : wide_splat_int(-1);
    if (!mask_lanes(open))
        return;
    open_body(trees, 0, true);
    for (uint32_t i = 1; i < count; i++) {
        open_body(trees, i, true);
        open_joint(trees, i, true);
    }
    for (uint32_t i = 0; i < count; i++) {
        trees->nodes[i].pull *= (1 + CORRECTED_WEIGHT) * trees->mass * gaps;
        weigh_if_corrected(trees, i);
        set_response(&trees->nodes[i]);
    }
    for (uint32_t i = count - 1; i > 0; i--)
        eliminate_joint(trees, i, PART_TARGETS);
    for (uint32_t i = 1; i < count; i++)
        solve_joint(trees, i, widened(wide_splat(1)), PART_TARGETS);
    for (uint32_t i = first_dynamic(trees); i < count; i++) {
        const Node *node = &trees->nodes[i];
        const Twist move = outcome_of(node), *travel = &node->body.travel;
        const Twist mended = {wide3_without_denormals(wide3_add(travel->linear, move.linear)),
                              wide3_without_denormals(followed_by(travel->angular, move.angular))};
        WideBody body = node->body;
        select_twist(open, &body.travel, &mended);
        store_body(trees->batch->solver_bodies, node->offsets, &body, PART_TRAVEL);
    }
}

TreeKernel PER_ISA(solve_trees);
void PER_ISA(solve_trees)(const TreeWork *work)
{
    Trees trees = {.batch = work->batch,
                   .work = work,
                   .shapes = work->batch->forest->shapes + work->first_nodes[0],
                   .nodes = (Node *)(void *)work->workspace};
    for (uint32_t lane = 0; lane < LANES; lane++)
        trees.firsts[lane] = work->first_nodes[min_u32(lane, work->tree_count - 1)];
    if (work->pass == TREE_MEND)
        mend_trees(&trees);
    else
        hold_trees(&trees);
}
