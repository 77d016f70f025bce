// Pairs, and their contacts.
#include "physics/collision/collide_kernels.h"
#include "physics/graph/visits.h"
#include "runtime/state/validate.h"

static cairn_status validate_contacts(const Validator *validator, uint32_t index, uint32_t *claimed)
{
    const Simulation *simulation = &validator->world->simulation;
    const Graph *graph = &validator->world->simulation.graph;
    const Bodies *bodies = &validator->world->simulation.bodies;
    const Pair *pair = &graph->pairs.slots.items[index];
    uint32_t count = 0;
    for (uint32_t id = pair->first_contact; id != NONE; id = contact_at(graph, id)->next_in_pair, count++) {
        REQUIRE(id < simulation->manifolds.count && !claimed[id]++ && contact_at(graph, id)->a == pair->a &&
                    contact_at(graph, id)->b == pair->b,
                "pair", index, "its list of contacts is broken");
        const Manifold *manifold = &simulation->manifolds.items[id];
        REQUIRE(geometry_has_feature(bodies->poses[pair->a].geometry, manifold->feature_a) &&
                    geometry_has_feature(bodies->poses[pair->b].geometry, manifold->feature_b),
                "contact", id, "it names a part or triangle that is not there");
        REQUIRE(fabsf(vec_length_squared(manifold->normal) - 1) < 0.01f && manifold->size > 0, "contact", id,
                "its normal or its size is impossible");
    }
    REQUIRE(count == pair->contact_count && count <= MAX_PATCHES && (!count || pair->flags & PAIR_SOLID), "pair", index,
            "its count of contacts is wrong");
    return CAIRN_OK;
}

static cairn_status validate_pair(const Validator *validator, uint32_t index)
{
    const Graph *graph = &validator->world->simulation.graph;
    const Bodies *bodies = &validator->world->simulation.bodies;
    const Pair *pair = &graph->pairs.slots.items[index];
    REQUIRE(body_is_live(bodies, pair->a) && pair->b < bodies->slots && pair->a != pair->b &&
                body_has_proxy(bodies, pair->a) && body_has_proxy(bodies, pair->b),
            "pair", index, "its bodies cannot touch");
    const uint32_t type_b = bodies->nodes[pair->b].type;
    REQUIRE(bodies->nodes[pair->a].type <= type_b && type_b != BODY_STATIC &&
                (type_b == BODY_DYNAMIC || !(pair->flags & PAIR_SOLID)),
            "pair", index, "its bodies' types are wrong");
    REQUIRE(pair->test_class == PAIR_GENERAL ||
                (pair->flags & PAIR_SOLID &&
                 pair->test_class == pair_class(bodies->poses[pair->a].geometry, bodies->poses[pair->b].geometry)),
            "pair", index, "its test does not suit its shapes");
    REQUIRE(bit_set_has(&graph->pairs.active, index) ||
                !((bodies->marks[pair->a] | bodies->marks[pair->b]) & MARK_AWAKE),
            "pair", index, "it has a body that is awake, but is not active");
    return CAIRN_OK;
}

// Each entry points back at the one before it, so no walk can go round.
static cairn_status validate_pair_lists(const Validator *validator)
{
    const Graph *graph = &validator->world->simulation.graph;
    const Bodies *bodies = &validator->world->simulation.bodies;
    uint32_t entries = 0;
    for (uint32_t body = bodies_next(bodies, NONE); body != NONE; body = bodies_next(bodies, body)) {
        uint32_t previous = NONE;
        for (uint32_t entry = bodies->nodes[body].first_pair; entry != NONE;
             previous = entry, entry = next_pair_entry(&graph->pairs, entry), entries++) {
            const Pair *pair = entry / 2 < graph->pairs.slots.count ? &graph->pairs.slots.items[entry / 2] : NULL;
            REQUIRE(pair && pair->a != NONE && pair_listing(&graph->pairs, entry / 2).bodies[entry % 2] == body &&
                        graph->pairs.nodes.items[entry / 2].previous[entry % 2] == previous,
                    "body", body, "its list of pairs is broken");
        }
    }
    REQUIRE(entries == 2 * graph->pairs.live, "pair", graph->pairs.slots.count, "some are missing from a body's list");
    return CAIRN_OK;
}

static bool pair_is_free(const Graph *graph, uint32_t index)
{
    return graph->pairs.slots.items[index].a == NONE;
}

static bool contact_is_free(const Graph *graph, uint32_t id)
{
    return contact_at(graph, id)->b == NONE;
}

static cairn_status validate_slots(const Validator *validator)
{
    const Graph *graph = &validator->world->simulation.graph;
    const Constraints *pool = &graph->constraints[FAMILY_CONTACT];
    const uint32_t pairs = graph->pairs.slots.count;
    REQUIRE(graph->pairs.nodes.count == pairs, "pair", pairs, "its columns differ in length");
    TRY(validate_set(validator, "free contact", &pool->free, pool->slots.count, pool->slots.count - pool->live,
                     contact_is_free));
    TRY(validate_set(validator, "free pair", &graph->pairs.free, pairs, pairs - graph->pairs.live, pair_is_free));
    return validate_set(validator, "active pair", &graph->pairs.active, pairs, graph->pairs.active_count, NULL);
}

static uint32_t count_visits(const Events *events, const Pair *pair)
{
    return (pair->flags & PAIR_INSIDE_A ? visits_between(events, pair->a, pair->b).count : 0) +
           (pair->flags & PAIR_INSIDE_B ? visits_between(events, pair->b, pair->a).count : 0);
}

cairn_status validate_pairs(const Validator *validator)
{
    const Graph *graph = &validator->world->simulation.graph;
    TRY(validate_slots(validator));
    uint32_t *claimed = fresh_tally(validator), active = 0, contacts = 0, open = 0, visits = 0;
    for (uint32_t i = 1; i < graph->events.visits.count; i++)
        REQUIRE(visit_precedes(graph->events.visits.items[i - 1], graph->events.visits.items[i]), "part visit", i,
                "it is out of order");
    for (uint32_t index = 0; index < graph->pairs.slots.count; index++) {
        const Pair *pair = &graph->pairs.slots.items[index];
        if (pair->a == NONE)
            continue;
        TRY(validate_pair(validator, index));
        TRY(validate_contacts(validator, index, claimed));
        active += bit_set_has(&graph->pairs.active, index);
        contacts += pair->contact_count;
        open += count_bits(pair->flags & (PAIR_TOUCHING | PAIR_INSIDE_A | PAIR_INSIDE_B));
        visits += count_visits(&graph->events, pair);
    }
    REQUIRE(visits == graph->events.visits.count, "part visit", visits, "one has bodies that do not overlap");
    REQUIRE(active == graph->pairs.active_count && contacts == graph->constraints[FAMILY_CONTACT].live &&
                open + visits == graph->events.open,
            "pair", graph->pairs.slots.count, "the counts of active pairs, contacts or open events are wrong");
    return validate_pair_lists(validator);
}
