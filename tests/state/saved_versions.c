// Files of other releases: those in tests/state/golden, and ones with other fields, tables, kinds and types.
#include "tests/state/census.h"
#include "tests/state/saved_files.h"
#include "tests/state/workshop.h"

#include <math.h>
#include <stdlib.h>

static const char *const workshops[] = {"version1-workshop", "version2-workshop"};
static const char *const fixtures[] = {"version1-workshop", "version2-workshop", "version1-wreck", "version1-ragdolls"};
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static void run(cairn_world *world, int steps)
{
    for (int step = 0; step < steps; step++)
        assert_ok(world, cairn_world_step(world, DT));
}

static cairn_body body_with(const cairn_world *world, uint64_t user_data)
{
    cairn_body bodies[MAX_PLAYERS];
    uint32_t count;
    assert_ok(world, cairn_world_get_bodies(world, bodies, MAX_PLAYERS, &count));
    for (uint32_t i = 0; i < count; i++) {
        cairn_body_info info;
        assert_ok(world, cairn_body_get_info(world, bodies[i], &info));
        if (info.user_data == user_data)
            return bodies[i];
    }
    return (cairn_body){0, 0};
}

static cairn_body_state state_of(const cairn_world *world, uint64_t user_data)
{
    cairn_body_state body;
    assert_ok(world, cairn_body_get_state(world, body_with(world, user_data), &body));
    return body;
}

// The last step's events of that kind that name the body.
static uint32_t count_events(const cairn_world *world, cairn_event_kind kind, uint64_t user_data)
{
    cairn_events events;
    uint32_t count = 0;
    assert_ok(world, cairn_world_get_events(world, &events));
    for (const cairn_event *event = events.events; event < events.events + events.event_count; event++)
        count += event->kind == kind && (event->user_data_a == user_data || event->user_data_b == user_data);
    return count;
}

static uint32_t count_all_events(const cairn_world *world)
{
    cairn_events events;
    assert_ok(world, cairn_world_get_events(world, &events));
    return events.event_count;
}

static void assert_sound(cairn_world *world)
{
    cairn_body bodies[MAX_PLAYERS];
    cairn_joint joints[MAX_PLAYERS];
    uint32_t count;
    assert_ok(world, cairn_world_validate(world));
    assert_ok(world, cairn_world_get_bodies(world, bodies, MAX_PLAYERS, &count));
    for (uint32_t i = 0; i < count; i++) {
        cairn_body_state body;
        cairn_body_info info;
        assert_ok(world, cairn_body_get_state(world, bodies[i], &body));
        assert_ok(world, cairn_body_get_info(world, bodies[i], &info));
        assert_true(info.type == CAIRN_BODY_STATIC || body.center_of_mass.y > 0);
    }
    assert_ok(world, cairn_world_get_joints(world, joints, MAX_PLAYERS, &count));
    for (uint32_t i = 0; i < count; i++) {
        cairn_joint_state joint;
        assert_ok(world, cairn_joint_get_state(world, joints[i], &joint));
        assert_below(joint.gap, 0.01);
    }
}

TEST(every_fixture_holds_what_its_own_release_read_in_it_and_goes_on_as_it_did_there)
{
    for (size_t i = 0; i < COUNT_OF(fixtures); i++) {
        cairn_world *world = world_from(read_fixture(fixtures[i], "cairn"));
        char census[CENSUS_SIZE], *printed = (char *)read_fixture(fixtures[i], "txt").data;
        char *height = strstr(printed, "mean height ");
        const double expected = strtod(height + strlen("mean height "), NULL);
        *height = 0;
        take_census(world, census);
        assert_string_equal(census, printed);
        run(world, FIXTURE_STEPS);
        assert_near(mean_height(world), expected, 0.01);
        run(world, 60);
        assert_sound(world);
        free(printed);
        cairn_world_destroy(world);
    }
}

TEST(what_waited_for_the_workshops_next_step_happens_in_it_and_nothing_else)
{
    for (size_t i = 0; i < COUNT_OF(workshops); i++) {
        cairn_world *world = world_from(read_fixture(workshops[i], "cairn"));
        run(world, 1);
        assert_int_equal(count_events(world, CAIRN_EVENT_CONTACT_END, WORKSHOP_GONE), 1);
        assert_int_equal(count_all_events(world), 1 + count_events(world, CAIRN_EVENT_CONTACT_END, WORKSHOP_OTHER));
        run(world, 30);
        assert_near(state_of(world, WORKSHOP_PUSHED).velocity.x, 120 * DT / 2, 1e-5);
        assert_near(state_of(world, WORKSHOP_LIFT).position.y, 5.1, 1e-9);
        assert_near(state_of(world, WORKSHOP_GHOST + 1).position.x - state_of(world, WORKSHOP_GHOST).position.x, 0.1,
                    1e-3);
        assert_near(state_of(world, WORKSHOP_DISABLED).position.y, 3, 0);
        cairn_world_destroy(world);
    }
}

TEST(the_workshops_joints_go_on_bearing_their_weights)
{
    for (size_t i = 0; i < COUNT_OF(workshops); i++) {
        cairn_world *world = world_from(read_fixture(workshops[i], "cairn"));
        cairn_joint joints[WORKSHOP_JOINTS];
        uint32_t count;
        assert_ok(world, cairn_world_get_joints(world, joints, WORKSHOP_JOINTS, &count));
        assert_int_equal(count, WORKSHOP_JOINTS);
        for (int step = 0; step < 30; step++, run(world, 1))
            for (uint32_t k = 0; k < count; k++) {
                cairn_joint_state joint;
                assert_ok(world, cairn_joint_get_state(world, joints[k], &joint));
                assert_near(fabsf(joint.force.y), 10 * WORKSHOP_GRAVITY, 2);
            }
        cairn_world_destroy(world);
    }
}

TEST(the_workshops_sleepers_sleep_on_and_wake_together_and_its_open_events_end)
{
    for (size_t i = 0; i < COUNT_OF(workshops); i++) {
        cairn_world *world = world_from(read_fixture(workshops[i], "cairn"));
        run(world, 5);
        assert_ok(world, cairn_body_set_asleep(world, body_with(world, WORKSHOP_STACK + 2), false));
        run(world, 1);
        for (uint64_t body = WORKSHOP_STACK; body < WORKSHOP_LONER; body++)
            assert_int_equal(count_events(world, CAIRN_EVENT_WAKE, body), 1);
        assert_true(state_of(world, WORKSHOP_LONER).asleep);

        const cairn_position away = {5, 50, 0};
        assert_ok(world, cairn_body_set_pose(world, body_with(world, WORKSHOP_LONER), away, (cairn_quat){0, 0, 0, 1}));
        run(world, 1);
        assert_int_equal(count_events(world, CAIRN_EVENT_SENSOR_LEAVE, WORKSHOP_SENSOR), 1);
        assert_int_equal(count_events(world, CAIRN_EVENT_CONTACT_END, WORKSHOP_LONER), 1);
        cairn_world_destroy(world);
    }
}

TEST(the_box_of_the_first_golden_file_slides_the_coulomb_distance)
{
    cairn_world *world = world_from(read_fixture("version1", "cairn"));
    run(world, 60);
    const cairn_body_state box = state_of(world, 0x0123456789ABCDEFU);
    assert_near(box.position.x, -10 - 9 / (2 * 0.6 * 9.81), 0.03);
    assert_near(box.position.y, 0.25, 0.005);
    cairn_world_destroy(world);
}

// The workshop as this library saves it.
static Bytes present_file(void)
{
    cairn_world *world = world_from(read_fixture(workshops[0], "cairn"));
    const Bytes file = save_world(world);
    cairn_world_destroy(world);
    return file;
}

static void census_of(Bytes file, char census[CENSUS_SIZE])
{
    cairn_world *world = world_from(file);
    take_census(world, census);
    cairn_world_destroy(world);
}

TEST(unknown_fields_and_tables_are_passed_over)
{
    char plain[CENSUS_SIZE], extended[CENSUS_SIZE];
    Bytes file = present_file();
    add_table(&file, "weather");
    static const char *const tables[] = {"world", "bodies", "joints", "joint:six-axis", "contacts", "open events"};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        add_field(&file, tables[i], "colour");
    census_of(present_file(), plain);
    census_of(file, extended);
    assert_string_equal(extended, plain);
}

TEST(a_missing_field_gets_the_default_of_the_api)
{
    Bytes file = present_file();
    remove_field(&file, "world", "gravity");
    remove_field(&file, "bodies", "gravity_factor");
    remove_field(&file, "bodies", "filter.mask");
    remove_field(&file, "joints", "break_force");
    static const char *const of_joints[] = {"linear",     "angular",     "distance",     "distance_axes", "swing",
                                            "swing_axes", "swing_ratio", "linear_motor", "angular_motor"};
    for (size_t i = 0; i < COUNT_OF(of_joints); i++)
        remove_field(&file, "joint:six-axis", of_joints[i]);
    cairn_world *world = world_from(file);

    cairn_body_info info;
    assert_ok(world, cairn_body_get_info(world, body_with(world, WORKSHOP_GHOST), &info));
    assert_int_equal(info.filter.mask, cairn_filter_defaults().mask);
    assert_int_equal(info.filter.category, 6);
    cairn_joint joints[WORKSHOP_JOINTS];
    uint32_t count;
    assert_ok(world, cairn_world_get_joints(world, joints, WORKSHOP_JOINTS, &count));
    const cairn_joint_def defaults = cairn_joint_defaults((cairn_body){0, 0}, body_with(world, WORKSHOP_GHOST));
    cairn_joint plain;
    assert_ok(world, cairn_joint_create(world, &defaults, &plain));
    const Joint *slots = world->simulation.graph.joints.slots.items;
    for (uint32_t i = 0; i < count; i++) {
        const JointSpec *spec = &slots[joints[i].index].spec;
        assert_memory_equal(spec->definition, slots[plain.index].spec.definition, sizeof spec->definition);
        assert_near(spec->break_force, defaults.break_force, 0);
    }
    run(world, 1);
    assert_near(state_of(world, WORKSHOP_PUSHED).velocity.y, -9.81 * DT, 1e-5);
    cairn_world_destroy(world);
}

// Hides each field of the table in turn, by changing its name. Returns how many of those files load.
static uint32_t load_without_each_field(cairn_world *world, Bytes file, const SavedTable *table, uint32_t *tried)
{
    Reader list = table->fields.bytes;
    uint32_t loaded = 0;
    for (uint32_t left = read_u32(&list); left; left--, ++*tried) {
        char *name = (char *)read_name(&list).text;
        FieldList inner;
        if (read_slice(&list, 2).bytes[0] == FIELD_RECORDS)
            assert_true(read_field_list(&list, &inner));
        *name ^= 0x20;
        reseal(file);
        const cairn_status status = cairn_world_load(world, file.data, file.size);
        *name ^= 0x20;
        assert_true(status == CAIRN_OK || status == CAIRN_ERROR_BAD_DATA);
        loaded += status == CAIRN_OK;
        run(world, 1);
        assert_ok(world, cairn_world_validate(world));
    }
    return loaded;
}

TEST(any_one_field_may_be_missing_unless_it_names_what_its_row_is_about)
{
    cairn_world *world = new_world(cairn_world_defaults());
    const Bytes file = present_file();
    Reader reader = {file.data + HEADER_BYTES, file.size - HEADER_BYTES, false};
    uint32_t loaded = 0, tried = 0;
    for (uint32_t left = read_u32(&reader); left; left--) {
        SavedTable table;
        assert_true(read_table(&reader, &table));
        loaded += load_without_each_field(world, file, &table, &tried);
    }
    assert_above(loaded, 0.8 * tried);
    free(file.data);
    cairn_world_destroy(world);
}

TEST(an_edit_of_the_lasting_part_counts_although_the_caches_know_nothing_of_it)
{
    const Bytes file = present_file();
    cairn_world *before = world_from(present_file());
    memcpy(value_in(file, "bodies", "mass", body_with(before, WORKSHOP_PUSHED).index), &(float){4}, sizeof(float));
    reseal(file);
    cairn_world *world = world_from(file);
    run(world, 1);
    assert_near(state_of(world, WORKSHOP_PUSHED).velocity.x, 120 * DT / 4, 1e-5);
    cairn_world_destroy(before);
    cairn_world_destroy(world);
}

static void assert_file_refused(Bytes file, cairn_status status, const char *words)
{
    cairn_world *world = world_from(present_file());
    reseal(file);
    assert_refused(world, file.data, file.size, status, words);
    free(file.data);
    cairn_world_destroy(world);
}

TEST(what_cannot_be_passed_over_is_refused_by_name)
{
    Bytes file = present_file();
    add_table(&file, "joint:gear");
    assert_file_refused(file, CAIRN_ERROR_UNSUPPORTED, "\"gear\"");

    file = present_file(); // it ends with a compound of three parts: its slot, kind, count, and 96 bytes for each
    caches_of(file)[-(4 + 4 + 3 * 96)] = 200;
    assert_file_refused(file, CAIRN_ERROR_UNSUPPORTED, "kind 200");

    file = present_file();
    value_in(file, "bodies", "flags", 1)[3] = 0x40;
    assert_file_refused(file, CAIRN_ERROR_UNSUPPORTED, "flags");

    file = present_file();
    remove_field(&file, "bodies", "mass");
    add_field(&file, "bodies", "mass");
    assert_file_refused(file, CAIRN_ERROR_BAD_DATA, "\"mass\" of \"bodies\" has the wrong type");

    file = present_file();
    add_table(&file, "islands");
    assert_file_refused(file, CAIRN_ERROR_BAD_DATA, "two tables \"islands\"");

    file = present_file();
    memcpy(value_in(file, "joint:six-axis", "swing_ratio", 2), &(float){NAN}, sizeof(float));
    assert_file_refused(file, CAIRN_ERROR_BAD_DATA, "swing_ratio is not finite");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_fixture_holds_what_its_own_release_read_in_it_and_goes_on_as_it_did_there),
        cmocka_unit_test(what_waited_for_the_workshops_next_step_happens_in_it_and_nothing_else),
        cmocka_unit_test(the_workshops_joints_go_on_bearing_their_weights),
        cmocka_unit_test(the_workshops_sleepers_sleep_on_and_wake_together_and_its_open_events_end),
        cmocka_unit_test(the_box_of_the_first_golden_file_slides_the_coulomb_distance),
        cmocka_unit_test(unknown_fields_and_tables_are_passed_over),
        cmocka_unit_test(a_missing_field_gets_the_default_of_the_api),
        cmocka_unit_test(any_one_field_may_be_missing_unless_it_names_what_its_row_is_about),
        cmocka_unit_test(an_edit_of_the_lasting_part_counts_although_the_caches_know_nothing_of_it),
        cmocka_unit_test(what_cannot_be_passed_over_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
