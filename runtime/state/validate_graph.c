// Islands, and the constraints that hold them together.
#include "physics/graph/islands.h"
#include "runtime/state/validate.h"

#define MOST_SUBSTEPS 65536

static bool island_is_free(const cairn_world *world, uint32_t id, uint32_t *next)
{
    *next = world->simulation.graph.islands.slots.items[id].first_body;
    return !world->simulation.graph.islands.slots.items[id].bodies;
}

// Each body points back at the one before it, so the walk cannot go round.
static cairn_status validate_island(const Validator *validator, uint32_t id)
{
    const Graph *graph = &validator->world->simulation.graph;
    const Bodies *bodies = &validator->world->simulation.bodies;
    const Island *island = &graph->islands.slots.items[id];
    const BodyType type = island->flags & ISLAND_KINEMATIC ? BODY_KINEMATIC : BODY_DYNAMIC;
    uint32_t count = 0, previous = NONE;
    for (uint32_t body = island->first_body; body != NONE; previous = body, body = bodies->nodes[body].next, count++) {
        const BodyNode *node = body < bodies->slots ? &bodies->nodes[body] : NULL;
        REQUIRE(node && node->island == id && node->previous == previous && node->type == type, "island", id,
                "its list of bodies is broken");
        REQUIRE(((bodies->marks[body] & MARK_AWAKE) != 0) == island_is_awake(island), "body", body,
                "it and its island disagree on sleep");
    }
    REQUIRE(count == island->bodies && previous == island->last_body && (type == BODY_DYNAMIC || count == 1), "island",
            id, "its count of bodies is wrong");
    REQUIRE(island->substeps <= MOST_SUBSTEPS && island->short_steps <= MOST_SHORT_STEPS && island->pace >= 0 &&
                island->spin >= 0 && island->strain.sag >= 0 && island->strain.buckle >= 0 &&
                island->strain.stretch >= 0 && island->height >= 0 && island->height <= (float)MAX_BODIES &&
                island->unrest >= 0 && island->unrest <= 2,
            "island", id, "its effort is out of range");
    REQUIRE(!island_is_awake(island) || (island->awake_index < graph->islands.awake.count &&
                                         graph->islands.awake.items[island->awake_index] == id),
            "island", id, "it is not where it should be among the awake ones");
    return CAIRN_OK;
}

cairn_status validate_islands(const Validator *validator)
{
    const Graph *graph = &validator->world->simulation.graph;
    const Bodies *bodies = &validator->world->simulation.bodies;
    TRY(validate_pool(validator, (SlotPool){"island", graph->islands.slots.count, graph->islands.live,
                                            graph->islands.first_free, island_is_free}));
    uint32_t awake = 0, awake_bodies = 0, members = 0;
    for (uint32_t id = 0; id < graph->islands.slots.count; id++) {
        const Island *island = &graph->islands.slots.items[id];
        if (!island->bodies)
            continue;
        TRY(validate_island(validator, id));
        members += island->bodies;
        awake += island_is_awake(island);
        awake_bodies += island_is_awake(island) ? island->bodies : 0;
    }
    for (uint32_t body = 0; body < bodies->slots; body++)
        members -= bodies->nodes[body].island != NONE;
    REQUIRE(!members && awake == graph->islands.awake.count && awake_bodies == graph->islands.awake_bodies, "island",
            graph->islands.slots.count, "the counts of bodies in islands are wrong");
    return CAIRN_OK;
}

static const char *const family_names[FAMILIES] = {"contact", "joint"};

static bool take_color(uint32_t *colors, uint32_t color)
{
    const uint32_t bit = color == OVERFLOW_COLOR ? 0 : 1U << color, had = *colors & bit;
    *colors |= bit;
    return !had;
}

static cairn_status validate_constraint(const Validator *validator, ConstraintFamily family, uint32_t id,
                                        uint32_t *colors)
{
    const Bodies *bodies = &validator->world->simulation.bodies;
    const Constraint *constraint = &validator->world->simulation.graph.constraints[family].slots.items[id];
    const char *name = family_names[family];
    REQUIRE(constraint->b < bodies->slots && bodies->nodes[constraint->b].type == BODY_DYNAMIC &&
                bodies->nodes[constraint->b].island != NONE,
            name, id, "no dynamic body owns it");
    REQUIRE(constraint->a == NONE ? family == FAMILY_JOINT && constraint->a_type == BODY_STATIC
                                  : constraint->a != constraint->b && body_is_live(bodies, constraint->a) &&
                                        constraint->a_type == bodies->nodes[constraint->a].type,
            name, id, "its other body is wrong");
    REQUIRE(constraint->kernel < CONSTRAINT_KERNELS &&
                (constraint->kernel < FIRST_JOINT_KERNEL) == (family == FAMILY_CONTACT) &&
                !(constraint->state & CONTACT_BLANK),
            name, id, "its kernel is wrong");
    REQUIRE(constraint->color < COLORS && take_color(&colors[constraint->b], constraint->color), name, id,
            "its colour is taken");
    if (constraint->a_type == BODY_DYNAMIC)
        REQUIRE(bodies->nodes[constraint->a].island == bodies->nodes[constraint->b].island &&
                    take_color(&colors[constraint->a], constraint->color),
                name, id, "it spans two islands, or its colour is taken");
    return CAIRN_OK;
}

static cairn_status validate_colors(const Validator *validator)
{
    const Graph *graph = &validator->world->simulation.graph;
    const Bodies *bodies = &validator->world->simulation.bodies;
    uint32_t *colors = fresh_tally(validator);
    for (ConstraintFamily family = 0; family < FAMILIES; family++)
        for (uint32_t id = 0; id < graph->constraints[family].slots.count; id++)
            if (graph->constraints[family].slots.items[id].b != NONE)
                TRY(validate_constraint(validator, family, id, colors));
    for (uint32_t body = 0; body < bodies->slots; body++)
        REQUIRE(colors[body] == bodies->nodes[body].colors, "body", body,
                "its colours are not those of its constraints");
    return CAIRN_OK;
}

// A list that went round would exceed the number of constraints in the graph.
static cairn_status validate_owners(const Validator *validator, ConstraintFamily family)
{
    const Graph *graph = &validator->world->simulation.graph;
    const Bodies *bodies = &validator->world->simulation.bodies;
    const Constraints *pool = &graph->constraints[family];
    uint32_t *in_island = fresh_tally(validator), left = 0;
    for (uint32_t id = 0; id < pool->slots.count; id++)
        left += pool->slots.items[id].b != NONE;
    for (uint32_t body = 0; body < bodies->slots; body++) {
        const BodyNode *node = &bodies->nodes[body];
        for (uint32_t id = node->first_constraint[family]; id != NONE; id = pool->slots.items[id].next_owned) {
            REQUIRE(left-- && id < pool->slots.count && pool->slots.items[id].b == body, "body", body,
                    "its list of constraints is broken");
            in_island[node->island]++;
        }
    }
    REQUIRE(!left, family_names[family], pool->slots.count, "some are in no body's list");
    for (uint32_t id = 0; id < graph->islands.slots.count; id++)
        REQUIRE(in_island[id] == graph->islands.slots.items[id].constraints[family], "island", id,
                "its count of constraints is wrong");
    return CAIRN_OK;
}

cairn_status validate_constraints(const Validator *validator)
{
    TRY(validate_colors(validator));
    TRY(validate_owners(validator, FAMILY_CONTACT));
    return validate_owners(validator, FAMILY_JOINT);
}
