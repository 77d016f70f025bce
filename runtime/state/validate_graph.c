// Islands, and the links that hold them together.
#include "physics/graph/islands.h"
#include "runtime/state/validate.h"

#define MOST_SUBSTEPS 65536

static bool island_is_free(const cairn_world *world, uint32_t id, uint32_t *next)
{
    *next = world->space.islands.items[id].first_body;
    return !world->space.islands.items[id].bodies;
}

// Each body points back at the one before it, so the walk cannot go round.
static cairn_status validate_island(const Validator *validator, uint32_t id)
{
    const Space *space = validator->space;
    const Island *island = &space->islands.items[id];
    const BodyType type = island->flags & ISLAND_KINEMATIC ? BODY_KINEMATIC : BODY_DYNAMIC;
    uint32_t count = 0, previous = NONE;
    for (uint32_t body = island->first_body; body != NONE;
         previous = body, body = space->bodies.nodes[body].next, count++) {
        const BodyNode *node = body < space->bodies.slots ? &space->bodies.nodes[body] : NULL;
        REQUIRE(node && node->island == id && node->previous == previous && node->type == type, "island", id,
                "its list of bodies is broken");
        REQUIRE(((space->bodies.marks[body] & MARK_AWAKE) != 0) == island_is_awake(island), "body", body,
                "it and its island disagree on sleep");
    }
    REQUIRE(count == island->bodies && previous == island->last_body && (type == BODY_DYNAMIC || count == 1), "island",
            id, "its count of bodies is wrong");
    REQUIRE(island->substeps <= MOST_SUBSTEPS && island->strain.sag >= 0 && island->strain.buckle >= 0 &&
                island->strain.stretch >= 0 && island->height >= 0 && island->height <= (float)MAX_BODIES &&
                island->unrest >= 0 && island->unrest <= 2,
            "island", id, "its effort is out of range");
    REQUIRE(!island_is_awake(island) || (island->awake_index < space->awake_islands.count &&
                                         space->awake_islands.items[island->awake_index] == id),
            "island", id, "it is not where it should be among the awake ones");
    return CAIRN_OK;
}

cairn_status validate_islands(const Validator *validator)
{
    const Space *space = validator->space;
    TRY(validate_pool(validator, (SlotPool){"island", space->islands.count, space->live_islands,
                                            space->first_free_island, island_is_free}));
    uint32_t awake = 0, awake_bodies = 0, members = 0;
    for (uint32_t id = 0; id < space->islands.count; id++) {
        const Island *island = &space->islands.items[id];
        if (!island->bodies)
            continue;
        TRY(validate_island(validator, id));
        members += island->bodies;
        awake += island_is_awake(island);
        awake_bodies += island_is_awake(island) ? island->bodies : 0;
    }
    for (uint32_t body = 0; body < space->bodies.slots; body++)
        members -= space->bodies.nodes[body].island != NONE;
    REQUIRE(!members && awake == space->awake_islands.count && awake_bodies == space->awake_bodies, "island",
            space->islands.count, "the counts of bodies in islands are wrong");
    return CAIRN_OK;
}

static const char *const link_names[LINK_FAMILIES] = {"contact", "joint"};

static bool take_color(uint32_t *colors, uint32_t color)
{
    const uint32_t bit = color == OVERFLOW_COLOR ? 0 : 1U << color, had = *colors & bit;
    *colors |= bit;
    return !had;
}

static cairn_status validate_link(const Validator *validator, LinkFamily family, uint32_t id, uint32_t *colors)
{
    const Bodies *bodies = &validator->space->bodies;
    const Link *link = &validator->space->links[family].slots.items[id];
    const char *name = link_names[family];
    REQUIRE(link->b < bodies->slots && bodies->nodes[link->b].type == BODY_DYNAMIC &&
                bodies->nodes[link->b].island != NONE,
            name, id, "no dynamic body owns it");
    REQUIRE(link->a == NONE
                ? family == LINK_JOINT && link->a_type == BODY_STATIC
                : link->a != link->b && body_is_live(bodies, link->a) && link->a_type == bodies->nodes[link->a].type,
            name, id, "its other body is wrong");
    REQUIRE(link->kind < LINK_KINDS && (link->kind < CONTACT_KINDS) == (family == LINK_CONTACT) &&
                !(link->state & LINK_BLANK),
            name, id, "its kind is wrong");
    REQUIRE(link->color < COLORS && take_color(&colors[link->b], link->color), name, id, "its colour is taken");
    if (link->a_type == BODY_DYNAMIC)
        REQUIRE(bodies->nodes[link->a].island == bodies->nodes[link->b].island &&
                    take_color(&colors[link->a], link->color),
                name, id, "it spans two islands, or its colour is taken");
    return CAIRN_OK;
}

static cairn_status validate_colors(const Validator *validator)
{
    const Space *space = validator->space;
    uint32_t *colors = fresh_tally(validator);
    for (LinkFamily family = 0; family < LINK_FAMILIES; family++)
        for (uint32_t id = 0; id < space->links[family].slots.count; id++)
            if (space->links[family].slots.items[id].b != NONE)
                TRY(validate_link(validator, family, id, colors));
    for (uint32_t body = 0; body < space->bodies.slots; body++)
        REQUIRE(colors[body] == space->bodies.nodes[body].colors, "body", body,
                "its colours are not those of its links");
    return CAIRN_OK;
}

// A list that went round would exceed the number of links in the graph.
static cairn_status validate_owners(const Validator *validator, LinkFamily family)
{
    const Space *space = validator->space;
    const LinkPool *pool = &space->links[family];
    uint32_t *in_island = fresh_tally(validator), left = 0;
    for (uint32_t id = 0; id < pool->slots.count; id++)
        left += pool->slots.items[id].b != NONE;
    for (uint32_t body = 0; body < space->bodies.slots; body++) {
        const BodyNode *node = &space->bodies.nodes[body];
        for (uint32_t id = node->first_link[family]; id != NONE; id = pool->slots.items[id].next_owned) {
            REQUIRE(left-- && id < pool->slots.count && pool->slots.items[id].b == body, "body", body,
                    "its list of links is broken");
            in_island[node->island]++;
        }
    }
    REQUIRE(!left, link_names[family], pool->slots.count, "some are in no body's list");
    for (uint32_t id = 0; id < space->islands.count; id++)
        REQUIRE(in_island[id] == space->islands.items[id].links[family], "island", id, "its count of links is wrong");
    return CAIRN_OK;
}

cairn_status validate_links(const Validator *validator)
{
    TRY(validate_colors(validator));
    TRY(validate_owners(validator, LINK_CONTACT));
    return validate_owners(validator, LINK_JOINT);
}
