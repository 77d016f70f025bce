#include "physics/narrowphase/short_steps.h"

#include "physics/constraints/contact/rows.h"

typedef struct Review {
    const Graph *graph;
    const Bodies *bodies;
    const Manifolds *manifolds;
    const Rules *rules;
} Review;

static uint32_t weight_of(const Island *island)
{
    return island->bodies + island->constraints[FAMILY_JOINT] + CONTACT_WEIGHT * island->constraints[FAMILY_CONTACT];
}

// A power of two, so that there are few counts and islands can share a batch.
static uint32_t most_short_steps(const Rules *rules, uint32_t weight)
{
    const uint32_t most =
        min_u32(min_u32(SHORT_STEP_WORK / weight, MOST_SHORT_STEPS), rules->max_substeps / LEAST_SHORT_SUBSTEPS);
    return 1U << highest_bit(most | 1);
}

static float turn_of(const BodyMotion *motion, float dt)
{
    return motion->lever > 0 ? vec_length(motion->spin) * dt : 0;
}

// m by which the two can near each other in a step, at their present speeds.
static float travel_between(const BodyMotion *a, const BodyMotion *b, float dt)
{
    return vec_length(vec_sub(b->velocity, a->velocity)) * dt + a->lever * turn_of(a, dt) + b->lever * turn_of(b, dt);
}

// Its bodies may also be stopped or turned aside, so their own speeds count and not only the difference.
static bool may_come_to_touch(const Bodies *bodies, const Pair *pair, float dt)
{
    const BodyMotion *a = &bodies->motions[pair->a], *b = &bodies->motions[pair->b];
    const float reach = travel_between(a, b, dt) + (vec_length(a->velocity) + vec_length(b->velocity)) * dt;
    return pair->flags & PAIR_SOLID && (pair->contact_count || pair->clearance.gap < reach) &&
           bounds_overlap(body_fat_box(&bodies->boxes[pair->a]), body_fat_box(&bodies->boxes[pair->b]));
}

// rad by which the normal between two round bodies turns in a step in which they meet.
static float glance_of(const Bodies *bodies, const Pair *pair, const Manifold *manifold, Vec3 move)
{
    const float radius_a = bodies->boxes[pair->a].rounding, radius_b = bodies->boxes[pair->b].rounding;
    const float closing = -vec_dot(move, manifold->normal), gap = manifold_separation(manifold);
    if (radius_a == 0 || radius_b == 0 || closing <= gap || closing < 0.25f * BRISK_TRAVEL * manifold->size)
        return 0;
    return vec_length(vec_add_scaled(move, manifold->normal, closing)) / (radius_a + radius_b);
}

// The error of one short step goes with the square of its turn, and they add up.
static float wish_for_turn(const BodyMotion *motion, float dt)
{
    return motion->lever > 0 ? vec_length_squared(motion->spin) * square(dt * (1 / SHORT_STEP_TURN)) : 0;
}

// A hit sets a body turning, and it goes on with its other points for the rest of the step. No sweep guards a dynamic
// body, so that must not take the smaller one through the larger.
static float wish_for_hit(const Bodies *bodies, const Pair *pair, const Manifold *manifold, Vec3 move)
{
    const bool a_is_larger = bodies->poses[pair->a].size > bodies->poses[pair->b].size;
    const BodyMotion *large = &bodies->motions[a_is_larger ? pair->a : pair->b],
                     *small = &bodies->motions[a_is_larger ? pair->b : pair->a];
    const float closing = -vec_dot(move, manifold->normal);
    if (bodies->nodes[pair->a].type != BODY_DYNAMIC || small->lever == 0 || closing <= manifold_separation(manifold))
        return 0;
    return closing / (pair_size(bodies, pair) + large->thickness);
}

static float wish_of_pair(const Review *review, const Pair *pair)
{
    const Bodies *bodies = review->bodies;
    const float dt = review->rules->dt;
    const BodyMotion *a = &bodies->motions[pair->a], *b = &bodies->motions[pair->b];
    const float for_turn = max_float(wish_for_turn(a, dt), wish_for_turn(b, dt));
    // What turns can come round from anywhere, so its contacts are not seen coming. A sweep guards only what is static.
    if (!pair->contact_count)
        return for_turn > 1 && bodies->nodes[pair->a].type != BODY_STATIC && may_come_to_touch(bodies, pair, dt)
                   ? for_turn
                   : 0;
    const Vec3 move = vec_scale(vec_sub(b->velocity, a->velocity), dt);
    // Contacts that are made ahead stop a ball that comes straight on. It is sliding that leaves them behind.
    const Vec3 normal = review->manifolds->items[pair->first_contact].normal;
    const float for_travel = vec_length(vec_add_scaled(move, normal, -vec_dot(move, normal))) /
                             (SHORT_STEP_TRAVEL * pair_size(bodies, pair));
    const float for_glance =
        glance_of(bodies, pair, &review->manifolds->items[pair->first_contact], move) / GLANCING_TURN;
    const float impact = impact_in_row(review->graph, bodies, review->manifolds, review->rules, pair);
    const float for_row = impact > 0 ? max_float(impact * dt / (BOUNCE_TRAVEL * pair_size(bodies, pair)), 2) : 0;
    const float for_hit = wish_for_hit(bodies, pair, &review->manifolds->items[pair->first_contact], move);
    return max_float(max_float(max_float(for_turn, for_row), for_hit), max_float(for_travel, for_glance));
}

static float wish_of_body(const Review *review, uint32_t body, bool is_free)
{
    const Pairs *pairs = &review->graph->pairs;
    const uint32_t flags = body_flags(review->bodies, body);
    const float turn = vec_length(review->bodies->motions[body].spin) * review->rules->dt;
    float wish = !(flags & (BODY_GYROSCOPIC | BODY_JOINED))
                     ? 0
                     : turn / (flags & BODY_GYROSCOPIC && flags & BODY_JOINED ? SHORT_STEP_TURN : FREE_FLIGHT_TURN);
    // Whatever may swing round into a body in free flight asks for itself, and takes that body along.
    if (is_free && wish_for_turn(&review->bodies->motions[body], review->rules->dt) <= 1)
        return wish;
    const BodyNode *node = &review->bodies->nodes[body];
    for (uint32_t entry = node->first_pair; entry != NONE; entry = next_pair_entry(pairs, entry)) {
        const Pair *pair = &pairs->slots.items[entry / 2];
        if (pair->b == body || !pair->contact_count || node->type != BODY_DYNAMIC) // or else B asks for it
            wish = max_float(wish, wish_of_pair(review, pair));
    }
    return wish;
}

// A bullet is swept against other islands, along one straight path.
static bool will_be_fast_bullet(const Bodies *bodies, uint32_t body, float dt)
{
    const BodyMotion *motion = &bodies->motions[body];
    return body_flags(bodies, body) & BODY_BULLET && vec_length(motion->velocity) * dt > bodies->poses[body].size;
}

static float wish_of_island(const Review *review, const Island *island)
{
    float wish = 0;
    for (uint32_t body = island->first_body; body != NONE; body = review->bodies->nodes[body].next) {
        if (will_be_fast_bullet(review->bodies, body, review->rules->dt))
            return 0;
        wish = max_float(
            wish, wish_of_body(review, body, !island_constraints(island) && !(island->flags & ISLAND_KINEMATIC)));
    }
    return wish;
}

static void give_short_steps(Island *island, float wish, uint32_t most)
{
    const uint32_t whole = (uint32_t)(min_float(wish, MOST_SHORT_STEPS) + 0.999f);
    island->short_steps = whole < 2 ? 1 : min_u32(2U << highest_bit(whole - 1), most);
    island->flags |= wish > 4 * (float)island->short_steps ? ISLAND_TOO_FAST : 0;
}

// Islands come in no order of their bodies, and most brisk ones are a single body in flight.
static void prefetch_first_body(const Islands *islands, const Bodies *bodies, uint32_t place)
{
    const uint32_t body = islands->slots.items[islands->awake.items[place]].first_body;
    prefetch(&bodies->nodes[body]);
    prefetch(&bodies->motions[body]);
    prefetch(&bodies->poses[body]);
    prefetch(&bodies->dynamics[body].flags);
}

void ask_for_short_steps(Graph *graph, const Bodies *bodies, const Manifolds *manifolds, const Rules *rules,
                         uint32_t begin, uint32_t end)
{
    const Review review = {graph, bodies, manifolds, rules};
    for (uint32_t i = begin; i < end; i++) {
        Island *island = island_in_play(&graph->islands, graph->islands.awake.items[i]);
        island->short_steps = 1;
        island->flags &= ~(uint32_t)ISLAND_TOO_FAST;
        if (island->pace * rules->dt < BRISK_TRAVEL)
            continue;
        prefetch(&graph->islands.slots.items[graph->islands.awake.items[min_u32(i + 16, end - 1)]]);
        prefetch_first_body(&graph->islands, bodies, min_u32(i + 8, end - 1));
        const uint32_t most = most_short_steps(rules, weight_of(island));
        const float wish = most > 1 ? wish_of_island(&review, island) : island->spin * rules->dt / FREE_FLIGHT_TURN;
        give_short_steps(island, wish, most);
    }
}

static uint32_t contacts_wanted(const Bodies *bodies, const Pair *pair)
{
    const bool one_patch = geometry_is_one_piece(bodies->poses[pair->a].geometry) &&
                           geometry_is_one_piece(bodies->poses[pair->b].geometry);
    return one_patch ? 1 : min_u32(pair->contact_count + SPARE_CONTACTS, MAX_PATCHES);
}

size_t list_hasty_bodies(const Graph *graph, const Bodies *bodies, const Rules *rules, IndexArray *hasty)
{
    const Pairs *pairs = &graph->pairs;
    size_t contacts = 0;
    hasty->count = 0;
    for (uint32_t i = 0; i < graph->islands.awake.count; i++) {
        const Island *island = &graph->islands.slots.items[graph->islands.awake.items[i]];
        for (uint32_t body = island->first_body; island->short_steps > 1 && body != NONE;
             body = bodies->nodes[body].next) {
            ARRAY_PUSH(*hasty, body);
            for (uint32_t entry = bodies->nodes[body].first_pair; entry != NONE;
                 entry = next_pair_entry(pairs, entry)) {
                const Pair *pair = &pairs->slots.items[entry / 2];
                contacts += may_come_to_touch(bodies, pair, rules->dt)
                                ? contacts_wanted(bodies, pair) - pair->contact_count
                                : 0;
            }
        }
    }
    return contacts;
}

static void add_spare_contact(Graph *graph, Bodies *bodies, Manifolds *manifolds, Pair *pair)
{
    pair_add_contact(graph, bodies, pair);
    manifolds->count = graph->constraints[FAMILY_CONTACT].slots.count;
    contact_in_play(graph, pair->first_contact)->state = CONTACT_MUTED | CONTACT_STALE;
    manifolds_in_play(manifolds)[pair->first_contact] =
        (Manifold){.normal = {0, 1, 0},
                   .size = pair_size(bodies, pair),
                   .separations = {ABSENT_POINT, ABSENT_POINT, ABSENT_POINT, ABSENT_POINT},
                   .feature_a = {NONE, NONE},
                   .feature_b = {NONE, NONE}};
}

// Whether the pair's bodies can take the short steps together. What a kinematic body may hit takes them in its place.
static bool takes_along(Graph *graph, Bodies *bodies, const Rules *rules, const Pair *pair, uint32_t body)
{
    const uint32_t own = bodies->nodes[body].island, other = bodies->nodes[pair->a ^ pair->b ^ body].island;
    const Island *islands = graph->islands.slots.items;
    const uint32_t wanted = islands[own].short_steps;
    if (islands[own].flags & ISLAND_KINEMATIC) {
        if (most_short_steps(rules, weight_of(&islands[other])) < 2 ||
            turn_of(&bodies->motions[body], rules->dt) < SHORT_STEP_TURN)
            return false;
        island_wake(graph, bodies, other);
        island_in_play(&graph->islands, other)->short_steps = max_u32(islands[other].short_steps, wanted);
        return true;
    }
    return !body_is_dynamic(bodies, pair->a) || own == other ||
           most_short_steps(rules, weight_of(&islands[own]) + weight_of(&islands[other])) >= (wanted + 1) / 2;
}

static void add_spare_contacts(Graph *graph, Bodies *bodies, Manifolds *manifolds, const Rules *rules, uint32_t body)
{
    Pairs *pairs = &graph->pairs;
    for (uint32_t entry = bodies->nodes[body].first_pair; entry != NONE; entry = next_pair_entry(pairs, entry)) {
        Pair *pair = pair_in_play(pairs, entry / 2);
        const bool has_spares = pair->contact_count && contact_at(graph, pair->first_contact)->state & CONTACT_MUTED;
        if (!may_come_to_touch(bodies, pair, rules->dt) || !takes_along(graph, bodies, rules, pair, body) || has_spares)
            continue;
        for (const uint32_t wanted = contacts_wanted(bodies, pair); pair->contact_count < wanted;)
            add_spare_contact(graph, bodies, manifolds, pair);
    }
}

static uint64_t work_under(const Islands *islands, uint32_t ceiling)
{
    uint64_t work = 0;
    for (uint32_t i = 0; i < islands->awake.count; i++) {
        const Island *island = &islands->slots.items[islands->awake.items[i]];
        work += (uint64_t)(min_u32(island->short_steps, ceiling) - 1) * weight_of(island) * SHORT_STEP_COST;
    }
    return work;
}

static void cut_to(Islands *islands, const Rules *rules, uint32_t ceiling)
{
    for (uint32_t i = 0; i < islands->awake.count; i++) {
        Island *island = island_in_play(islands, islands->awake.items[i]);
        if (island->flags & ISLAND_KINEMATIC)
            island->short_steps = 1;
        else if (island->short_steps > 1)
            give_short_steps(island, (float)island->short_steps,
                             min_u32(most_short_steps(rules, weight_of(island)), ceiling));
    }
}

uint64_t grant_short_steps(Graph *graph, Bodies *bodies, Manifolds *manifolds, const Rules *rules,
                           const IndexArray *hasty)
{
    if (!hasty->count)
        return 0;
    for (uint32_t i = 0; i < hasty->count; i++)
        add_spare_contacts(graph, bodies, manifolds, rules, hasty->items[i]);
    uint32_t ceiling = MOST_SHORT_STEPS;
    cut_to(&graph->islands, rules, ceiling);
    uint64_t work = work_under(&graph->islands, ceiling);
    while (work > rules->substep_budget)
        work = work_under(&graph->islands, ceiling /= 2);
    if (ceiling < MOST_SHORT_STEPS)
        cut_to(&graph->islands, rules, ceiling);
    return work;
}
