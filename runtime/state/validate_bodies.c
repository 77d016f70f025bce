// Shapes, bodies, and the lists that name bodies.
#include "physics/bodies/level.h"
#include "physics/graph/pairs.h"
#include "physics/shapes/compound.h"
#include "runtime/api/body_def.h"
#include "runtime/state/fields.h"
#include "runtime/state/validate.h"

#define FARTHEST (2 * CAIRN_MAX_POSITION) // m: a body is frozen before its centre gets here
#define LARGEST 1e12f                     // m, of any box or radius: products of two are still finite

static bool shape_is_free(const cairn_world *world, uint32_t index, uint32_t *next)
{
    *next = world->shapes.slots.items[index].next - 1;
    return !world->shapes.slots.items[index].geometry;
}

cairn_status validate_shapes(const Validator *validator)
{
    const ShapeTable *table = &validator->world->shapes;
    const Bodies *bodies = &validator->world->simulation.bodies;
    const Edits *edits = &validator->world->edits;
    TRY(validate_pool(validator, (SlotPool){"shape", table->slots.count, table->live + table->lingering,
                                            table->first_free - 1, shape_is_free}));
    uint32_t *uses = fresh_tally(validator);
    for (uint32_t body = bodies_next(bodies, NONE); body != NONE; body = bodies_next(bodies, body)) {
        const uint32_t shape = bodies->infos[body].shape;
        const Geometry *geometry = shape < table->slots.count ? table->slots.items[shape].geometry : NULL;
        const uint32_t head = edits_find(edits, body, EDIT_HEAD);
        REQUIRE((geometry || shape == NONE) &&
                    bodies->poses[body].geometry == (head == NONE ? geometry : edits->links.items[head].copy),
                "body", body, "its shape does not exist");
        if (geometry)
            uses[shape]++;
    }
    for (uint32_t id = 0; id < validator->world->structures.slots.count; id++)
        if (structure_is_live(&validator->world->structures, id))
            uses[validator->world->structures.slots.items[id].shape]++;
    for (uint32_t slot = 0; slot < edits->records.count; slot++)
        if (edits->records.items[slot].shape != NONE)
            uses[edits->records.items[slot].shape]++;
    count_loaded_shapes(bodies, uses);
    for (uint32_t i = 0; i < bodies->level.waiting.count; i++)
        if (bodies->level.waiting.items[i].has_shape && bodies->level.waiting.items[i].rows.info.shape != NONE)
            uses[bodies->level.waiting.items[i].rows.info.shape]++;
    for (uint32_t i = 0; i < table->slots.count; i++) {
        const ShapeSlot *slot = &table->slots.items[i];
        for (uint32_t child = 0; shape_slot_is_live(slot) && child < slot->asset->child_count; child++)
            uses[shape_table_child(table, i, child)]++;
    }
    for (uint32_t i = 0; i < table->slots.count; i++) {
        const ShapeSlot *slot = &table->slots.items[i];
        REQUIRE(slot->generation % 2 == shape_slot_is_live(slot), "shape", i, "its generation is wrong");
        REQUIRE(slot->uses == uses[i] && (!slot->uses || !slot->died), "shape", i, "its count of uses is wrong");
    }
    return CAIRN_OK;
}

static bool is_unit(Quat q)
{
    return fabsf(vec_length_squared(q.v) + q.w * q.w - 1) < 1e-3f;
}

static bool is_within(Vec3 v, float limit)
{
    return fabsf(v.x) <= limit && fabsf(v.y) <= limit && fabsf(v.z) <= limit;
}

static bool is_size(float length)
{
    return length >= 0 && length <= LARGEST;
}

static cairn_status validate_place(const Validator *validator, const Bodies *bodies, uint32_t row, uint32_t body)
{
    const BodyPose *pose = &bodies->poses[row];
    const BodyMotion *motion = &bodies->motions[row];
    const BodyBox *box = &bodies->boxes[row];
    REQUIRE(fabs(pose->center.x) < FARTHEST && fabs(pose->center.y) < FARTHEST && fabs(pose->center.z) < FARTHEST &&
                is_within(pose->local_center, (float)FARTHEST),
            "body", body, "it is out of range");
    REQUIRE(is_unit(pose->rotation) && is_unit(bodies->dynamics[row].inertia_axes), "body", body,
            "a rotation is not of unit length");
    REQUIRE(is_within(motion->velocity, LARGEST) && is_within(motion->spin, LARGEST) &&
                is_within(motion->move, LARGEST) && is_within(motion->turn, LARGEST),
            "body", body, "it is too fast");
    REQUIRE(pose->size > 0 && motion->thickness > 0 && is_size(pose->size) && is_size(motion->radius) &&
                is_size(motion->lever) && motion->swing >= 0 && is_size(box->rounding) &&
                is_within(box->core_center, LARGEST) && is_size(box->core_half.x) && is_size(box->core_half.y) &&
                is_size(box->core_half.z),
            "body", body, "a size is out of range");
    const Vec3 sides = vec_sub(box->fat_upper, box->fat_lower);
    REQUIRE(!body_has_proxy(bodies, row) ||
                (is_within(box->fat_lower, LARGEST) && is_size(sides.x) && is_size(sides.y) && is_size(sides.z)),
            "body", body, "its fat box is inside out or too large");
    return CAIRN_OK;
}

static cairn_status validate_dynamics(const Validator *validator, const Bodies *bodies, uint32_t row, uint32_t body)
{
    const BodyDynamics *dynamics = &bodies->dynamics[row];
    const uint32_t type = bodies->nodes[row].type;
    const Vec3 inverse = dynamics->inverse_inertia;
    REQUIRE(type <= BODY_DYNAMIC && (type == BODY_KINEMATIC) == ((dynamics->flags & BODY_DRIVEN) != 0), "body", body,
            "its type is wrong");
    REQUIRE(dynamics->flags & BODY_YIELDS ? type == BODY_DYNAMIC : !(dynamics->flags & BODY_BRACED), "body", body,
            "it is marked as a character's, but is not dynamic");
    REQUIRE(dynamics->inverse_mass >= 0 && inverse.x >= 0 && inverse.y >= 0 && inverse.z >= 0 &&
                bodies->infos[row].mass >= 0 &&
                (type == BODY_DYNAMIC || (dynamics->inverse_mass == 0 && vec_is_zero(inverse))),
            "body", body, "its mass is impossible");
    REQUIRE(dynamics->gravity_factor == 0 || dynamics->gravity_factor == bodies->infos[row].gravity_factor, "body",
            body, "its gravity factor is not its own");
    const Call call = {.world = validator->world, .name = validator->call->name, .item = body};
    return check_stored_properties(&call, bodies, row) == CAIRN_OK ? CAIRN_OK : CAIRN_ERROR_BAD_DATA;
}

cairn_status validate_level_rows(const Validator *validator, BodyRows rows, uint32_t body, bool is_derived)
{
    for (const RowPart *part = row_parts; part < row_parts + ROW_PARTS; part++)
        TRY(validate_finite(validator->call, "level", body, part->layout, (const char *)&rows + part->offset));
    const uint32_t own_flags = BODY_CALLER_FLAGS | BODY_SPECIAL_SURFACE | BODY_TIES;
    REQUIRE(rows.dynamics.flags & BODY_LEVEL && !(rows.dynamics.flags & ~own_flags) && rows.info.generation % 2 &&
                rows.info.target == NONE && vec_is_zero(rows.motion.velocity) && vec_is_zero(rows.motion.spin),
            "body", body, "it is no level body");
    if (!is_derived)
        level_derive_rows(&rows);
    const Vec3 sides = vec_sub(rows.box.fat_upper, rows.box.fat_lower);
    REQUIRE(is_within(rows.box.fat_lower, LARGEST) && is_size(sides.x) && is_size(sides.y) && is_size(sides.z), "body",
            body, "its fat box is inside out or too large");
    LoneBody lone;
    const Bodies *store = open_lone_body(&lone, &rows);
    TRY(validate_dynamics(validator, store, 0, body));
    return validate_place(validator, store, 0, body);
}

static cairn_status validate_membership(const Validator *validator, uint32_t body)
{
    const Simulation *simulation = &validator->world->simulation;
    const Graph *graph = &validator->world->simulation.graph;
    const Bodies *bodies = &validator->world->simulation.bodies;
    const BodyNode *node = &bodies->nodes[body];
    const uint32_t target = bodies->infos[body].target;
    const bool live = body_is_live(bodies, body);
    const bool moves = live && node->type != BODY_STATIC && !(body_flags(bodies, body) & BODY_DISABLED);
    REQUIRE(live || !bodies->poses[body].geometry, "body", body, "it is destroyed, but has a shape");
    REQUIRE(moves ? node->island < graph->islands.slots.count
                  : node->island == NONE && !(bodies->marks[body] & MARK_AWAKE),
            "body", body, "its island is wrong");
    REQUIRE(target == NONE ||
                (live && target < simulation->targets.count && simulation->targets.items[target].body == body),
            "body", body, "its target is another's");
    return CAIRN_OK;
}

static cairn_status validate_counts(const Validator *validator)
{
    const Bodies *bodies = &validator->world->simulation.bodies;
    uint32_t watchers = 0, sleep_watchers = 0, kinematic = 0, movable = 0;
    for (uint32_t body = bodies_next(bodies, NONE); body != NONE; body = bodies_next(bodies, body)) {
        const uint32_t flags = body_is_live(bodies, body) ? body_flags(bodies, body) : 0;
        watchers += (flags & (BODY_CONTACT_EVENTS | BODY_HIT_EVENTS)) != 0;
        sleep_watchers += (flags & (BODY_SLEEP_EVENTS | BODY_LEVEL)) == BODY_SLEEP_EVENTS;
        movable += bodies->nodes[body].island != NONE;
        kinematic += (flags & (BODY_DRIVEN | BODY_DISABLED)) == BODY_DRIVEN;
    }
    REQUIRE(watchers == bodies->watchers && sleep_watchers == bodies->sleep_watchers &&
                kinematic == bodies->kinematic && movable == bodies->movable,
            "body", bodies->slots, "the counts of watchers, movable and kinematic bodies are wrong");
    return CAIRN_OK;
}

static cairn_status validate_lists(const Validator *validator)
{
    const Simulation *simulation = &validator->world->simulation;
    const Graph *graph = &validator->world->simulation.graph;
    const Bodies *bodies = &validator->world->simulation.bodies;
    uint32_t *noted = fresh_tally(validator);
    for (uint32_t i = 0; i < bodies->noted.count; i++) {
        REQUIRE(bodies->noted.items[i] < bodies->slots, "note", i, "it names no body");
        noted[bodies->noted.items[i]]++;
    }
    for (uint32_t body = 0; body < bodies->slots; body++)
        REQUIRE(noted[body] == ((bodies->marks[body] & MARK_NOTED) != 0) &&
                    (noted[body] || !(body_flags(bodies, body) & BODY_FRESH)),
                "body", body, "its mark and the list of noted bodies disagree");
    for (uint32_t i = 0; i < simulation->targets.count; i++) {
        const Target *target = &simulation->targets.items[i];
        REQUIRE(target->body < bodies->slots && bodies->infos[target->body].target == i &&
                    bodies->nodes[target->body].type == BODY_KINEMATIC,
                "target", i, "it belongs to no kinematic body");
        REQUIRE(is_unit(target->rotation) && is_within(position_round(target->center), (float)FARTHEST), "target", i,
                "its pose is out of range");
    }
    for (uint32_t i = 0; i < graph->pairs.ignored.count; i++) {
        const uint64_t key = graph->pairs.ignored.items[i];
        const uint32_t a = (uint32_t)(key >> 32), b = (uint32_t)key;
        REQUIRE(!i || key > graph->pairs.ignored.items[i - 1], "ignored pair", i, "it is out of order");
        REQUIRE(a < b && body_is_live(bodies, a) && body_is_live(bodies, b) &&
                    body_flags(bodies, a) & body_flags(bodies, b) & BODY_IGNORES,
                "ignored pair", i, "its bodies do not know of it");
    }
    return CAIRN_OK;
}

static bool body_is_free(const cairn_world *world, uint32_t body, uint32_t *next)
{
    *next = world->simulation.bodies.nodes[body].next;
    return !body_is_live(&world->simulation.bodies, body);
}

static cairn_status validate_level(const Validator *validator)
{
    const Bodies *bodies = &validator->world->simulation.bodies;
    const Level *level = &bodies->level;
    uint32_t live = 0, edited = 0;
    for (uint32_t body = bit_set_next(&level->loaded, 0); body != NONE; body = bit_set_next(&level->loaded, body + 1)) {
        const bool is_edited = bit_set_has(&level->edited, body);
        REQUIRE(body >= level->first && body < level->end && bodies->nodes[body].type == BODY_STATIC, "body", body,
                "it is no level body");
        REQUIRE((is_edited || bodies->infos[body].first_joint == NONE) &&
                    (is_edited || !(body_flags(bodies, body) & BODY_TIES)) &&
                    (bit_set_has(&level->tied, body) || !(is_edited || body_has_ties(bodies, body))),
                "body", body, "the level does not know of its ties");
        TRY(validate_membership(validator, body));
        TRY(validate_level_rows(validator, body_rows(bodies, body), body, true));
        live++;
        edited += is_edited;
    }
    REQUIRE(bodies->slots <= bodies_most(bodies) && live == level->live && edited == level->originals.count, "body",
            level->first, "the counts of the level are wrong");
    return CAIRN_OK;
}

cairn_status validate_bodies(const Validator *validator)
{
    const Bodies *bodies = &validator->world->simulation.bodies;
    TRY(validate_pool(validator, (SlotPool){"body", bodies->slots, bodies->live, bodies->first_free, body_is_free}));
    for (uint32_t body = 0; body < bodies->slots; body++) {
        TRY(validate_membership(validator, body));
        if (!body_is_live(bodies, body))
            continue;
        REQUIRE(!(body_flags(bodies, body) & BODY_LEVEL), "body", body, "it is marked as level, but has a slot");
        TRY(validate_dynamics(validator, bodies, body, body));
        TRY(validate_place(validator, bodies, body, body));
    }
    for (uint32_t body = bodies->first_free, previous = NONE; body != NONE;
         previous = body, body = bodies->nodes[body].next)
        REQUIRE(bodies->nodes[body].previous == previous, "body", body, "the list of free slots is broken");
    TRY(validate_level(validator));
    TRY(validate_counts(validator));
    return validate_lists(validator);
}
