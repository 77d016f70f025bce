// Projecting constraints one after another (Gauss-Seidel), with impulses that add up over a step and start from
// those of the step before.
#include "physics/pebble/world.h"

// A few iterations leave a tall stack as supple as a reed, and its stiffness grows with its bodies' resistance to
// turning. A body that sits flat and undisturbed is not turning anyway, so it is given more of that resistance.
SHARED num turning(const pebble_world *world, const Body *body, num share)
{
    const num turn = body->flags & BODY_UPRIGHT ? 0 : mul(shape_of(world, body)->inverse_gyration, share);
    return (body->flags & (BODY_SEATED | BODY_STRUCK)) == BODY_SEATED ? turn / 32 : turn;
}

// Each of a's by each of b's.
SHARED vec pairwise(vec a, vec b)
{
    return vec2(mul(x_of(a), x_of(b)), mul(y_of(a), y_of(b)));
}

static inline void set_shares(const pebble_world *world, Block *block, bool only_b)
{
    const Body *a = body_a(world, block), *b = body_b(world, block);
    const num share = only_b ? 0 : share_of(a, b);
    block->share_a = share;
    block->turning = vec2(turning(world, a, share), turning(world, b, sub(ONE, share)));
}

static inline num coupling(const Block *block, const Row *first, const Row *second)
{
    return add(dot(first->axis, second->axis), dot(pairwise(block->turning, first->arms), second->arms));
}

static inline void set_row(Row *row, const Body *a, const Body *b, vec axis, vec arms, num error)
{
    row->axis = axis;
    row->arms = arms;
    row->constant[POSE] = -measure(row, &a->state[POSE], &b->state[POSE], -error);
}

static inline void set_mass(const Block *block, Row *row)
{
    row->mass = divide(ONE, coupling(block, row, row));
}

// This waits until every contact is found, as only then is it known which bodies are struck.
static void weigh_contact(const pebble_world *world, Block *contact)
{
    Row *rows = contact->rows;
    set_shares(world, contact, false);
    for (int i = 0; i < contact->row_count; i++)
        set_mass(contact, &rows[i]);
    if (contact->row_count == 3 && !is_soft(contact)) {
        // Two points too close to tell apart are solved one after the other.
        const num shared = coupling(contact, &rows[1], &rows[2]);
        const num independence = sub_mul(ONE, mul(shared, rows[1].mass), mul(shared, rows[2].mass));
        if (independence > NUM(0.002)) {
            contact->coupling = shared;
            contact->pair_mass = divide(rows[2].mass, independence);
        }
    }
}

// Applies an impulse of `size` along an axis. Its size is known last, so it is multiplied in last.
SHARED void apply(Pose *a, Pose *b, vec axis, num share_a, vec turns, num size)
{
    a->at = plus_times(a->at, times(axis, -share_a), size);
    b->at = plus_times(b->at, times(axis, sub(ONE, share_a)), size);
    a->angle = sub_mul(a->angle, x_of(turns), size);
    b->angle = add_mul(b->angle, y_of(turns), size);
}

// What one pass over poses removes of an error. A deep overlap opens over several steps, and an error far within
// the slop is left alone, so that bodies come to rest.
SHARED num correction(const pebble_world *world, num error)
{
    const num slop = world->def.slop;
    return magnitude(error) < slop / 8 ? 0 : within(error, 128 * slop);
}

SHARED num row_error(const pebble_world *world, const Row *row, const Pose *a, const Pose *b, Pass pass)
{
    const num error = measure(row, a, b, row->constant[pass]);
    return pass == POSE ? correction(world, error) : error;
}

// Static friction holds if it can; if it falls short by more than the tolerance, kinetic friction acts.
SHARED fine grip(const pebble_world *world, const Block *contact, fine needed, fine pressure)
{
    const Shape *a = shape_of(world, body_a(world, contact)), *b = shape_of(world, body_b(world, contact));
    const fine most = portion(pressure, lesser(a->static_friction, b->static_friction));
    const bool slides = magnitude(needed) > add(most, to_fine(world->def.tolerance));
    return within(needed, slides ? portion(pressure, lesser(a->kinetic_friction, b->kinetic_friction)) : most);
}

// Of the impulse that would satisfy a row, what its bound and its weight allow.
HOT fine settle(pebble_world *world, const Block *block, const Row *row, fine needed)
{
    return part(limited(world, greater(needed, row->least), IMPULSE_LIMIT), block->weight);
}

// Returns the largest change of an impulse.
HOT num solve_rows(pebble_world *world, Block *block, Pose *a, Pose *b, Pass pass, int count, int is_contact)
{
    fine afresh[3];
    fine *impulses = pass == POSE ? afresh : block->impulses;
    num residual = 0;
    afresh[0] = afresh[1] = afresh[2] = 0;
    UNROLLED
    for (int i = pass == POSE ? is_contact : 0; i < count; i++) {
        const Row *row = &block->rows[i];
        num change = impulses[i];
        if (pass != GUESS) {
            num error = row_error(world, row, a, b, pass);
            if (i == 1 && count + is_contact == 4) {
                // Allowing for what the second point will do solves the two together, without which a stack rocks.
                const num left = sub_mul(row_error(world, row + 1, a, b, pass), error, mul(block->coupling, row->mass));
                error = sub_mul(error, lesser(mul(left, block->pair_mass), impulses[2]), block->coupling);
            }
            num total = sub_mul(change, error, row->mass);
            if (i < is_contact)
                total = grip(world, block, total, add(impulses[1], impulses[2]));
            else
                total = settle(world, block, row, total);
            impulses[i] = total;
            change = sub(total, change);
        }
        if (!FOR_SIZE && pass == POSE && change == 0)
            continue;
        apply(a, b, row->axis, block->share_a, pairwise(block->turning, row->arms), change);
        residual = greater(residual, magnitude(change));
    }
    return residual;
}

// What solve_rows() comes to for one row without arms, as in every chain and cloth of particles.
HOT num solve_strut(pebble_world *world, Block *block, Pose *a, Pose *b, Pass pass)
{
    const Row *row = block->rows;
    const fine before = pass == POSE ? 0 : block->impulses[0];
    num change = before;
    if (pass != GUESS) {
        const num error = add(height(b->at, a->at, row->axis), row->constant[pass]);
        const num total =
            settle(world, block, row, sub_mul(before, pass == POSE ? correction(world, error) : error, row->mass));
        if (pass == MOTION)
            block->impulses[0] = total;
        change = sub(total, before);
    }
    a->at = plus_times(a->at, times(row->axis, -block->share_a), change);
    b->at = plus_times(b->at, times(row->axis, sub(ONE, block->share_a)), change);
    return magnitude(change);
}

HOT num solve_block(pebble_world *world, Block *block, Pose *a, Pose *b, Pass pass, int is_contact)
{
    if (pass == GUESS && is_contact)
        weigh_contact(world, block);
    // A soft constraint keeps its error, and starts each step afresh.
    if (pass != MOTION && is_soft(block)) {
        if (pass == GUESS)
            clear(block->impulses, sizeof block->impulses);
        return 0;
    }
    const int count = block->row_count;
    if (FOR_SIZE)
        return solve_rows(world, block, a, b, pass, count, is_contact);
    if (!is_contact && block->centred)
        return solve_strut(world, block, a, b, pass);
    // The same, with the loop unrolled for the count and the bodies in registers.
    Pose first = {{a->at, a->angle}}, second = {{b->at, b->angle}};
    const num residual = !is_contact && count == 1 ? solve_rows(world, block, &first, &second, pass, 1, 0)
                         : count == 2              ? solve_rows(world, block, &first, &second, pass, 2, is_contact)
                         : count == 3              ? solve_rows(world, block, &first, &second, pass, 3, is_contact)
                                                   : 0;
    a->at = first.at, a->angle = first.angle;
    b->at = second.at, b->angle = second.angle;
    return residual;
}

// The same for two discs, where pushing and sliding do not affect each other and a slide meets a third of the mass.
HOT num solve_touch(pebble_world *world, Block *touch, Body *a, Body *b, Pass pass)
{
    const Shape *shape_a = shape_of(world, a), *shape_b = shape_of(world, b);
    Pose *first = &a->state[pass & POSE], *second = &b->state[pass & POSE];
    const vec apart = between(a, b), normal = direction(apart), radii = vec2(shape_a->radius, shape_b->radius);
    const num gap = sub(length(apart), add(shape_a->radius, shape_b->radius));
    fine slide = touch->impulses[0], push = touch->impulses[1];
    if (pass == POSE) {
        push = at_least_zero(-correction(world, add(gap, world->def.slop)));
        slide = 0;
        if (!FOR_SIZE && push == 0)
            return 0;
    } else if (pass == MOTION) {
        const vec relative = relative_motion(a, b);
        const fine slip = sub(cross(normal, relative), dot(vec2(first->angle, second->angle), radii));
        const fine needed = sub(sub(push, to_fine(at_least_zero(gap))), dot(relative, normal));
        const fine pressure = touch->impulses[1] = limited(world, at_least_zero(needed), IMPULSE_LIMIT);
        touch->impulses[0] = grip(world, touch, sub_mul(slide, slip, NUM(1 / 3.0)), pressure);
        push = sub(pressure, push);
        slide = sub(touch->impulses[0], slide);
    }
    const num share = share_of(a, b);
    const vec turning = vec2(mul(shape_a->inverse_gyration, share), -mul(shape_b->inverse_gyration, sub(ONE, share)));
    apply(first, second, rotate(normal, vec2(push, slide)), share, times(pairwise(turning, radii), slide), ONE);
    return add(magnitude(push), magnitude(slide));
}

SHARED void mark(Body *body, Pass pass, bool stirs, int iteration)
{
    if (!(body->flags & BODY_DYNAMIC))
        return;
    if (pass == POSE)
        body->flags |= BODY_DIRTY;
    if (stirs)
        body->stirred = (int16_t)(iteration + 1);
}

// Solves a joint or contact once, and returns whether it stirred its bodies by more than the tolerance.
// `iteration` is 0 for the last one that must run. After that, a constraint is passed over unless the one before
// stirred either of them.
SHARED bool visit(pebble_world *world, Block *block, Pass pass, int is_contact, int iteration)
{
    Body *a = body_a(world, block), *b = !FOR_SIZE && !is_contact ? &world->bodies[block->b] : body_b(world, block);
    if (iteration > 0 && a->stirred < iteration && b->stirred < iteration)
        return false;
    const num change = is_contact && block->b < 0 ? solve_touch(world, block, a, b, pass)
                                                  : solve_block(world, block, &a->state[pass & POSE],
                                                                &b->state[pass & POSE], pass, is_contact);
    const bool stirs = iteration >= 0 && change > (pass == POSE ? world->def.slop / 4 : to_fine(world->def.tolerance));
    if (stirs || (pass == POSE && positive(change))) {
        mark(a, pass, stirs, iteration);
        mark(b, pass, stirs, iteration);
    }
    return stirs;
}

// For a contact that there is no room to keep.
static void solve_alone(pebble_world *world, Block *contact)
{
    visit(world, contact, GUESS, 1, -1);
    visit(world, contact, MOTION, 1, -1);
    visit(world, contact, POSE, 1, -1);
}

HOT bool solve_all(pebble_world *world, Pass pass, int iteration)
{
    bool stirred = false;
    // Striding lets a processor work on several joints at once. Poses need the given order.
    const int stride = pass == POSE ? 1 : 5;
    for (int first = 0; first < stride; first++)
        for (Joint *joint = world->joints + first; joint < world->joints_end; joint += stride)
            stirred |= visit(world, &joint->block, pass, 0, iteration);
    for (Block *contact = (Block *)world->contacts; (char *)contact < world->contacts_end;
         contact = next_contact(contact))
        stirred |= visit(world, contact, pass, 1, iteration);
    return stirred;
}

static bool solve(pebble_world *world, Pass pass, int iteration)
{
    // For speed, one copy of the loops for each pass.
    if (!FOR_SIZE && pass != GUESS)
        return pass == MOTION ? solve_all(world, MOTION, iteration) : solve_all(world, POSE, iteration);
    return solve_all(world, pass, FOR_SIZE ? iteration : -1);
}
