// The field lists leave nothing out, and the validator notices a stray write.
#include "physics/constraints/types.h"
#include "runtime/state/checkpoint.h"
#include "runtime/state/saved/descriptions.h"
#include "runtime/state/saved/named_tables.h"
#include "tests/state/playground.h"

#include <stdlib.h>

// For each byte of a record, the alignment of the field that has it; 0 where none does.
static uint8_t *cover(const Layout *layout)
{
    uint8_t *owners = calloc(layout->size, 1);
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++)
        for (uint32_t at = field->offset; at < field->offset + field->size; at++) {
            assert_int_equal(owners[at], 0);
            owners[at] =
                (uint8_t)(field->role != ROLE_UNSAVED && !field->inner ? field_width(field)
                                                                       : min_u32(field->size & (0 - field->size), 8));
        }
    return owners;
}

// A gap is padding only if it is shorter than the alignment of what follows it.
static void assert_no_gaps(const char *name, const uint8_t *owners, size_t begin, size_t end)
{
    uint8_t alignment = 1;
    for (size_t at = begin; at < end; at++)
        alignment = owners[at] > alignment ? owners[at] : alignment;
    for (size_t at = end, gap = 0; at-- > begin;) {
        gap = owners[at] ? 0 : gap + 1;
        alignment = owners[at] ? owners[at] : alignment;
        if (gap >= alignment)
            fail_msg("no field list names byte %u of \"%s\"", (unsigned)(at - begin), name);
    }
}

static void assert_complete(const char *name, const Layout *layout)
{
    uint8_t *owners = cover(layout);
    assert_no_gaps(name, owners, 0, layout->size);
    free(owners);
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++)
        if (field->inner) {
            assert_complete(field->name, field->inner);
            assert_int_equal(record_bytes(field->inner, ROLE_SAVED), record_bytes(field->inner, field->role));
        }
}

static uint32_t count_values(const Layout *layout)
{
    uint32_t count = 0;
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++)
        count += field->inner ? field_length(field) * count_values(field->inner) : 1;
    return count;
}

static void assert_block(const char *name, const Layout *layout, FieldRole role, size_t room)
{
    assert_complete(name, layout);
    assert_in_range(layout->size, 1, room);
    assert_int_equal(record_bytes(layout, ROLE_SAVED), record_bytes(layout, role));
    assert_true(role != ROLE_LASTING || count_values(layout) < MAX_COPIES);
}

TEST(every_byte_of_every_type_of_joint_and_every_description_is_listed)
{
    for (uint32_t id = CONSTRAINT_CONTACT + 1; id < CONSTRAINT_TYPES; id++) {
        const ConstraintType *type = constraint_types[id];
        assert_block(type->name, type->definition, ROLE_LASTING, sizeof MEMBER(JointSpec, definition));
        assert_block(type->name, type->core, ROLE_CACHE, sizeof(JointCore));
        assert_block(type->name, type->rig, ROLE_CACHE, sizeof(JointRig));
        assert_non_null(type->resume);
    }
    const Layout *const descriptions[] = {&saved_body_layout, &saved_joint_load_layout, &saved_island_layout,
                                          &saved_pair_layout, &open_event_layout,       &saved_contact_layout};
    for (size_t i = 0; i < sizeof descriptions / sizeof(const Layout *); i++)
        assert_block("a description", descriptions[i], ROLE_LASTING, SIZE_MAX);
}

// A lasting field in a table of caches would be written nowhere.
TEST(only_lasting_tables_have_lasting_fields)
{
    for (const Table *table = state_tables; table < state_tables + state_table_count; table++)
        assert_true(table->saved_in || !lasting_field_count(table->layout));
}

TEST(every_byte_of_every_record_is_listed_and_paged_tables_come_first)
{
    for (const Table *table = state_tables; table < state_tables + state_table_count; table++) {
        assert_int_equal(table->layout->size, table->stride);
        assert_complete(table->name, table->layout);
        if (table > state_tables && table[-1].pages == UNPAGED)
            assert_int_equal(table->pages, UNPAGED);
    }
}

TEST(every_byte_of_the_simulation_and_the_settings_is_listed)
{
    uint8_t *owners = cover(&world_layout);
    for (const Table *table = state_tables; table < state_tables + state_table_count; table++) {
        memset(owners + table->items, sizeof(void *), sizeof(void *));
        memset(owners + table->count, sizeof(uint32_t), sizeof(uint32_t));
        memset(owners + table->capacity, sizeof(uint32_t), sizeof(uint32_t));
    }
    assert_no_gaps("Simulation", owners, offsetof(cairn_world, simulation),
                   offsetof(cairn_world, simulation) + sizeof(Simulation));
    assert_no_gaps("cairn_settings", owners, offsetof(cairn_world, settings),
                   offsetof(cairn_world, settings) + sizeof(cairn_settings));
    free(owners);

    assert_in_range(record_bytes(&world_layout, ROLE_SAVED), 1, sizeof((CheckpointHeader){0}).fields);
}

static void assert_noticed(cairn_world *world, uint32_t *word, uint32_t value, const char *words)
{
    const uint32_t old = *word;
    *word = value;
    assert_int_equal(cairn_world_validate(world), CAIRN_ERROR_BAD_DATA);
    assert_non_null(strstr(cairn_world_error(world), words));
    *word = old;
    assert_ok(world, cairn_world_validate(world));
}

TEST(the_validator_names_what_a_stray_write_broke)
{
    const Playground ground = playground_create(new_world(tagged_defaults()), 30);
    for (int step = 0; step < 30; step++)
        playground_play(&ground, 0, 0);
    cairn_world *world = ground.world;
    Simulation *simulation = &world->simulation;
    Graph *graph = &world->simulation.graph;
    Bodies *bodies = &world->simulation.bodies;
    uint32_t id = 0;
    while (contact_at(graph, id)->b == NONE)
        id++;
    const uint32_t body = contact_at(graph, id)->b;
    BodyNode *node = write_node(bodies, body);
    assert_noticed(world, &node->next, body, "list of bodies");
    assert_noticed(world, &node->colors, 0, "colours");
    assert_noticed(world, &node->first_pair, NONE, "missing");
    assert_noticed(world, &contact_in_play(graph, id)->next_owned, id, "list of constraints");
    assert_noticed(world, &contact_in_play(graph, id)->next_in_pair, id, "list of contacts");
    assert_noticed(world, &write_info(bodies, body)->shape, 99, "shape");
    assert_noticed(world, &bodies->first_free, 0, "free");
    manifolds_in_play(&simulation->manifolds)[id].forces[3] = NAN;
    assert_int_equal(cairn_world_validate(world), CAIRN_ERROR_BAD_DATA);
    assert_non_null(strstr(cairn_world_error(world), "forces is not finite"));
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_byte_of_every_record_is_listed_and_paged_tables_come_first),
        cmocka_unit_test(every_byte_of_every_type_of_joint_and_every_description_is_listed),
        cmocka_unit_test(only_lasting_tables_have_lasting_fields),
        cmocka_unit_test(every_byte_of_the_simulation_and_the_settings_is_listed),
        cmocka_unit_test(the_validator_names_what_a_stray_write_broke),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
