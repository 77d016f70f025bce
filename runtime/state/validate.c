// The validator's order, and the checks that all tables share.
#include "runtime/state/validate.h"

#include "runtime/state/tables.h"
#include "runtime/step/step.h"

uint32_t *fresh_tally(const Validator *validator)
{
    return memset(validator->tally, 0, validator->tally_size * sizeof *validator->tally);
}

cairn_status validate_pool(const Validator *validator, SlotPool pool)
{
    uint32_t free_count = 0, next;
    for (uint32_t slot = 0; slot < pool.count; slot++)
        free_count += pool.is_free(validator->world, slot, &next);
    REQUIRE(pool.live == pool.count - free_count, pool.record, pool.count, "the count of live slots is wrong");
    for (uint32_t slot = pool.first_free; slot != NONE; slot = next)
        REQUIRE(free_count-- && slot < pool.count && pool.is_free(validator->world, slot, &next), pool.record, slot,
                "it is not a free slot, or is listed as one twice");
    REQUIRE(!free_count, pool.record, pool.count, "free slots are missing from their list");
    return CAIRN_OK;
}

cairn_status validate_set(const Validator *validator, const char *name, const BitSet *set, uint32_t slots,
                          uint32_t count, SlotTest *belongs)
{
    REQUIRE(set->words.count == divide_up(slots, WORD_BITS), name, slots, "the set has the wrong length");
    uint32_t members = 0;
    for (uint32_t slot = 0; slot < set->words.count * WORD_BITS; slot++) {
        const bool has = bit_set_has(set, slot);
        REQUIRE(slot < slots ? !belongs || has == belongs(&validator->world->simulation.graph, slot) : !has, name, slot,
                "the set and the slot disagree");
        members += has;
    }
    REQUIRE(members == count, name, slots, "their count is wrong");
    return CAIRN_OK;
}

cairn_status validate_finite(const Call *call, const char *table, uint32_t row, const Layout *layout,
                             const void *record)
{
    const Field *field = find_non_finite(layout, ROLE_SAVED, record);
    return field ? call_fail(call, CAIRN_ERROR_BAD_DATA, "row %u of \"%s\": %s is not finite", row, table, field->name)
                 : CAIRN_OK;
}

static cairn_status validate_table(const Validator *validator, const Table *table)
{
    const cairn_world *world = validator->world;
    const uint32_t count = table_count(table, world);
    REQUIRE(table->pages == UNPAGED || count == table_count(table_of_pages(table->pages), world), table->name, count,
            "its columns differ in length");
    for (uint32_t row = 0; row < count; row++)
        if (table_row_is_used(table, world, row))
            TRY(validate_finite(validator->call, table->name, row, table->layout, table_row(table, world, row)));
    return CAIRN_OK;
}

static cairn_status validate_settings(const Validator *validator)
{
    const cairn_world *world = validator->world;
    cairn_status status;
    const char *error = settings_error(&world->settings, &status);
    if (!error && !(world->simulation.rules.dt >= 1e-6f && world->simulation.rules.dt <= 1))
        error = "dt is out of range";
    if (!error && !(world->simulation.rules.usual_dt >= 0 && world->simulation.rules.usual_dt <= 1))
        error = "the usual dt is out of range";
    if (!error && (world->tag % 2 || !step_can_resume_at(world->step.resume_at)))
        error = "the tag or the step's progress is impossible";
    return error ? call_fail(validator->call, CAIRN_ERROR_BAD_DATA, "the world: %s", error) : CAIRN_OK;
}

static cairn_status validate_events(const Validator *validator)
{
    const cairn_world *world = validator->world;
    for (uint32_t i = 0; i < world->simulation.graph.events.pending.count; i++)
        REQUIRE(world->simulation.graph.events.pending.items[i].kind <= EVENT_PART_LEAVE, "pending event", i,
                "its kind is unknown");
    for (uint32_t i = 0; i < world->events.count; i++)
        REQUIRE((uint32_t)world->events.items[i].kind <= CAIRN_EVENT_PART_LEAVE, "event", i, "its kind is unknown");
    uint32_t *listed = fresh_tally(validator);
    for (uint32_t i = 0; i < world->step.plan.bodies.count; i++) {
        const uint32_t body = world->step.plan.bodies.items[i];
        REQUIRE(body < world->simulation.bodies.slots && !listed[body]++, "move", i, "it names no body, or one twice");
    }
    return CAIRN_OK;
}

static cairn_status run_checks(const Validator *validator)
{
    TRY(validate_settings(validator));
    for (uint32_t t = 0; t < state_table_count; t++)
        TRY(validate_table(validator, &state_tables[t]));
    TRY(validate_edits(validator, true));
    TRY(validate_structure_definitions(validator));
    TRY(validate_shapes(validator));
    TRY(validate_bodies(validator));
    TRY(validate_islands(validator));
    TRY(validate_constraints(validator));
    TRY(validate_joints(validator));
    TRY(validate_pairs(validator));
    TRY(validate_structures(validator));
    return validate_events(validator);
}

cairn_status validate_world(const Call *call, cairn_world *world)
{
    uint32_t longest = max_u32(world->shapes.slots.count, 1);
    for (uint32_t t = 0; t < state_table_count; t++)
        longest = max_u32(longest, table_count(&state_tables[t], world));
    const Validator validator = {call, world, heap_allocate(&world->heap, longest * sizeof(uint32_t)), longest};
    if (!validator.tally)
        return call_out_of_memory(call);
    const cairn_status status = run_checks(&validator);
    heap_release(&world->heap, validator.tally, longest * sizeof(uint32_t));
    return status;
}

cairn_status cairn_world_validate(cairn_world *world)
{
    BEGIN_CALL(world);
    return validate_world(&call, world);
}
