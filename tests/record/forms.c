// Nothing that can change a world goes unrecorded: no function, and no member of an argument.
#include "runtime/record/replay.h"
#include "tests/record/game.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

// The functions that take a world to change, and have no form. A name also stands for all that start with it.
static const char *const by_entry[] = {"cairn_world_step", "cairn_world_begin_step", "cairn_world_help_step",
                                       "cairn_world_finish_step"};
static const char *const by_result[] = {"cairn_world_restore", "cairn_world_load"}; // each replaces the whole state
static const char *const by_other_calls[] = {"cairn_gltf_load", "cairn_replay_open", "cairn_ragdoll_create",
                                             "cairn_ragdoll_destroy", "cairn_fracture_create"};
static const char *const no_change[] = {"cairn_world_destroy",
                                        "cairn_world_reserve",
                                        "cairn_world_set_memory_budget",
                                        "cairn_world_name_categories",
                                        "cairn_world_query_batch",
                                        "cairn_bonds_find",
                                        "cairn_world_checkpoint",
                                        "cairn_world_update_checkpoint",
                                        "cairn_shape_cook",
                                        "cairn_structure_cook",
                                        "cairn_world_retain_checkpoint",
                                        "cairn_world_release_checkpoint",
                                        "cairn_world_validate",
                                        "cairn_world_stage_tile",
                                        "cairn_world_publish_view",
                                        "cairn_world_save_without_level",
                                        "cairn_world_publish_snapshot",
                                        "cairn_world_acquire_snapshot",
                                        "cairn_world_set_zone_hooks",
                                        "cairn_trace_",
                                        "cairn_profile_",
                                        "cairn_record_"};

static bool is_listed(const char *name, const char *const *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strncmp(name, list[i], strlen(list[i])) == 0)
            return true;
    return false;
}

#define IS_IN(name, list) is_listed((name), (list), sizeof(list) / sizeof *(list))

// A shape is recorded by its definition, whichever function has made it.
static bool is_recorded(const char *name, const char *parameters)
{
    return find_form((Name){name, (uint8_t)strlen(name)}) || strstr(parameters, "cairn_shape *shape)") ||
           IS_IN(name, by_entry) || IS_IN(name, by_result) || IS_IN(name, by_other_calls) || IS_IN(name, no_change);
}

// Returns how many of the header's functions take a world to change.
static uint32_t check_header(const char *path)
{
    static char text[1 << 16];
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = 0;
    fclose(file);
    uint32_t count = 0;
    for (char *next = text; (next = strstr(next, "\nCAIRN_API ")) != NULL;) {
        char *parameters = strchr(next, '('), *end = strchr(next, ';');
        *parameters++ = *end = 0;
        const char *name = strrchr(next, ' ') + 1;
        next = end + 1;
        if (strncmp(parameters, "cairn_world *", strlen("cairn_world *")) != 0)
            continue;
        count++;
        if (!is_recorded(name, parameters))
            fail_msg("%s has no form in runtime/record/forms.c", name);
    }
    return count;
}

TEST(every_function_that_changes_a_world_is_recorded)
{
    glob_t headers;
    assert_int_equal(glob(HEADERS, 0, NULL, &headers), 0);
    uint32_t count = 0;
    for (size_t i = 0; i < headers.gl_pathc; i++)
        count += check_header(headers.gl_pathv[i]);
    globfree(&headers);
    assert_above(count, form_count);
}

TEST(the_random_game_makes_every_call_and_each_replays)
{
    const Tape tape = record_game(15, 1, 400, 1000);
    const Player player = player_open(&tape, cairn_world_defaults());
    const Recording *recording = &player.replay->recording;
    bool *made = calloc(form_count, sizeof *made);
    assert_non_null(made);
    for (Reader entries = {recording->bytes, recording->size, false}; entries.left;) {
        RecordEntry entry = read_entry(&entries);
        read_u8(&entry.content);
        if (entry.kind == ENTRY_CALL)
            made[read_u32(&entry.content)] = true;
    }
    for (uint32_t i = 0; i < form_count; i++)
        if (!made[i])
            fail_msg("tests/record/game.c never calls %s, or it does not use CALL_WITH()", forms[i].name);
    player_finish(player);
    player_close(player);
    free(made);
    free(tape.bytes);
}

// Returns the alignment that the record needs. A gap that is no shorter than the next member's alignment holds another.
static uint32_t check_members(const char *owner, const Layout *layout)
{
    uint32_t end = 0, strictest = 1;
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        uint32_t alignment = field->inner ? check_members(field->name, field->inner) : field_width(field);
        if (field->role == ROLE_UNSAVED)
            alignment = field->size;
        if (field->offset - end >= alignment)
            fail_msg("runtime/record/values.c lacks a member of %s before %s", owner, field->name);
        end = field->offset + field->size;
        strictest = max_u32(strictest, alignment);
    }
    if (layout->size - end >= strictest)
        fail_msg("runtime/record/values.c lacks the last member of %s", owner);
    return strictest;
}

TEST(every_member_of_every_argument_is_listed)
{
    check_members("a recorded query", &recorded_query_value.layout);
    for (const Form *form = forms; form < forms + form_count; form++) {
        Column columns[MAX_COLUMNS];
        for (uint32_t i = list_columns(form, columns); i--;)
            check_members(columns[i].name, &columns[i].type->layout);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_function_that_changes_a_world_is_recorded),
        cmocka_unit_test(the_random_game_makes_every_call_and_each_replays),
        cmocka_unit_test(every_member_of_every_argument_is_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
