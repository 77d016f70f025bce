// The lists in runtime/state/fields.c leave nothing out, and the validator notices a stray write.
#include "runtime/state/checkpoint.h"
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
                (uint8_t)(field->type != FIELD_UNSAVED && !field->inner ? field_width(field)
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
            fail_msg("runtime/state/fields.c lacks the field at byte %u of \"%s\"", (unsigned)(at - begin), name);
    }
}

static void assert_complete(const char *name, const Layout *layout)
{
    uint8_t *owners = cover(layout);
    assert_no_gaps(name, owners, 0, layout->size);
    free(owners);
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++)
        if (field->inner)
            assert_complete(field->name, field->inner);
}

TEST(every_byte_of_every_record_is_listed_and_paged_tables_come_first)
{
    for (const Table *table = state_tables; table < state_tables + state_table_count; table++) {
        assert_complete(table->name, &table->layout);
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

    Writer counter = {0};
    write_record(&counter, &world_layout, &(cairn_world){0});
    assert_in_range(counter.size, 1, sizeof((CheckpointHeader){0}).fields);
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
        cmocka_unit_test(every_byte_of_the_simulation_and_the_settings_is_listed),
        cmocka_unit_test(the_validator_names_what_a_stray_write_broke),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
