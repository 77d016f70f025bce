// Where two recordings part. Calls and hashes are compared as they were recorded, and nothing is simulated until a
// hash differs.
#include "runtime/record/compare_values.h"
#include "runtime/record/replay.h"

#include <stdio.h>

#define SET_TEXT(text, ...) ((void)snprintf((text), sizeof(text), __VA_ARGS__))

typedef struct Side {
    cairn_replay *replay;
    uint32_t step; // the one that is being compared
    Reader rest;
} Side;

typedef struct Comparison {
    const Call *call;
    Side sides[2];
    cairn_difference found;
} Comparison;

static const Field state_fields[] = {
    LASTING_RECORDS("center_of_mass", cairn_body_state, center_of_mass, position_value.layout),
    LASTING_RECORDS("rotation", cairn_body_state, rotation, quat_value.layout),
    LASTING_RECORDS("velocity", cairn_body_state, velocity, vec3_value.layout),
    LASTING_RECORDS("angular_velocity", cairn_body_state, angular_velocity, vec3_value.layout),
    LASTING("asleep", cairn_body_state, asleep),
};
static const Layout state_layout = LAYOUT(state_fields, cairn_body_state);

static const Field answer_fields[] = {
    LASTING("enabled", Answer, enabled),
    LASTING("friction", Answer, friction),
    LASTING("static_friction", Answer, static_friction),
    LASTING("restitution", Answer, restitution),
    LASTING_RECORDS("surface_velocity", Answer, surface_velocity, vec3_value.layout),
};
static const Layout answer_layout = LAYOUT(answer_fields, Answer);

static cairn_body body_at(const Side *side, uint32_t index)
{
    const cairn_world *world = side->replay->world;
    return body_handle(world, body_is_live(&world->simulation.bodies, index) ? index : NONE);
}

static void name_body(Comparison *comparison, uint32_t index)
{
    comparison->found.body_a = body_at(&comparison->sides[0], index);
    comparison->found.body_b = body_at(&comparison->sides[1], index);
}

static bool find_different_body(Comparison *comparison)
{
    const cairn_world *a = comparison->sides[0].replay->world, *b = comparison->sides[1].replay->world;
    cairn_difference *found = &comparison->found;
    for (uint32_t index = 0; index < max_u32(a->simulation.bodies.slots, b->simulation.bodies.slots); index++) {
        name_body(comparison, index);
        const bool in_a = !is_null_body(found->body_a), in_b = !is_null_body(found->body_b);
        if (in_a != in_b) {
            SET_TEXT(found->field, "exists");
            SET_TEXT(found->value_a, "%s", in_a ? "true" : "false");
            SET_TEXT(found->value_b, "%s", in_b ? "true" : "false");
            return true;
        }
        cairn_body_state states[2];
        if (in_a && cairn_body_get_state(a, found->body_a, &states[0]) == CAIRN_OK &&
            cairn_body_get_state(b, found->body_b, &states[1]) == CAIRN_OK &&
            values_differ(&state_layout, &states[0], &states[1], found))
            return true;
    }
    name_body(comparison, NONE);
    return false;
}

// Takes both replays to so many steps after the one that is being compared.
static cairn_status seek_both(Comparison *comparison, int64_t later)
{
    for (const Side *side = comparison->sides; side < comparison->sides + 2; side++)
        TRY(replay_seek(comparison->call, side->replay, (uint32_t)(side->step + later)));
    return CAIRN_OK;
}

// The next call, new shape or step. What a jump did shows in the next hash.
static RecordEntry next_action(Side *side)
{
    RecordEntry entry;
    do
        entry = read_entry(&side->rest);
    while (entry.kind != ENTRY_CALL && entry.kind != ENTRY_NEW_SHAPE && entry.kind != ENTRY_STEP);
    return entry;
}

// That of an item of the first parameter, or of its only one.
static cairn_body body_of_call(const RecordedCall *call, size_t item)
{
    if (!call->form || !call->arguments.counts[0])
        return (cairn_body){0, 0};
    const Layout *layout = &call->form->parameters[0].type->layout;
    const size_t row = item < call->arguments.counts[0] ? item : 0;
    return first_body_in(layout, (const char *)call->arguments.values[0] + row * layout->size);
}

// `item` is left at the one that differs.
static bool columns_differ(const Column *column, const RecordedCall calls[2], uint32_t index, size_t *item,
                           cairn_difference *found)
{
    const Arguments *a = &calls[0].arguments, *b = &calls[1].arguments;
    const Layout *layout = &column->type->layout;
    *item = 0;
    SET_TEXT(found->field, "the count of %s", column->name);
    if (values_differ(&u32_value.layout, &a->counts[index], &b->counts[index], found))
        return true;
    for (; *item < a->counts[index]; ++*item) {
        SET_TEXT(found->field, "%s", column->name);
        if (column->is_array || a->counts[index] > 1)
            SET_TEXT(found->field, "%s[%u]", column->name, (unsigned)*item);
        if (values_differ(layout, (const char *)a->values[index] + *item * layout->size,
                          (const char *)b->values[index] + *item * layout->size, found))
            return true;
    }
    return false;
}

static void compare_arguments(const RecordedCall calls[2], cairn_difference *found)
{
    Column columns[MAX_COLUMNS];
    const uint32_t count = list_columns(calls[0].form, columns);
    for (uint32_t i = 0; i < count && !found->kind; i++) {
        size_t item;
        if (!columns_differ(&columns[i], calls, i, &item, found))
            continue;
        found->kind = CAIRN_DIFFERENCE_CALL;
        found->body_a = body_of_call(&calls[0], columns[i].is_array ? item : 0);
        found->body_b = body_of_call(&calls[1], columns[i].is_array ? item : 0);
    }
}

static bool bytes_differ(Reader a, Reader b)
{
    return a.left != b.left || memcmp(a.bytes, b.bytes, a.left) != 0;
}

static void compare_shapes(Comparison *comparison, RecordEntry entries[2])
{
    const Reader *a = recording_shape(&comparison->sides[0].replay->recording, read_u32(&entries[0].content));
    const Reader *b = recording_shape(&comparison->sides[1].replay->recording, read_u32(&entries[1].content));
    if (!bytes_differ(*a, *b))
        return;
    cairn_difference *found = &comparison->found;
    found->kind = CAIRN_DIFFERENCE_CALL;
    SET_TEXT(found->field, "the hash of its definition");
    SET_TEXT(found->value_a, "%08x", (unsigned)(uint32_t)hash_bytes(a->bytes, a->left));
    SET_TEXT(found->value_b, "%08x", (unsigned)(uint32_t)hash_bytes(b->bytes, b->left));
}

static const RecordedStep *step_of(const Side *side)
{
    return &side->replay->recording.steps.items[side->step - 1];
}

static cairn_status compare_actions(Comparison *comparison, RecordEntry entries[2])
{
    cairn_difference *found = &comparison->found;
    RecordedCall calls[2] = {{0}, {0}};
    const char *names[2];
    for (int i = 0; i < 2; i++) {
        names[i] = entries[i].kind == ENTRY_STEP ? "cairn_world_step" : "a new shape";
        if (entries[i].kind != ENTRY_CALL)
            continue;
        TRY(replay_read_call(comparison->call, comparison->sides[i].replay, entries[i].content, &calls[i]));
        names[i] = calls[i].form->name;
    }
    if (strcmp(names[0], names[1]) != 0) {
        *found = (cairn_difference){
            .kind = CAIRN_DIFFERENCE_CALL, .body_a = body_of_call(&calls[0], 0), .body_b = body_of_call(&calls[1], 0)};
        SET_TEXT(found->field, "the next call");
        SET_TEXT(found->value_a, "%s", names[0]);
        SET_TEXT(found->value_b, "%s", names[1]);
        return CAIRN_OK;
    }
    SET_TEXT(found->call, "%s", names[0]);
    SET_TEXT(found->field, "dt");
    if (entries[0].kind == ENTRY_CALL)
        compare_arguments(calls, found);
    else if (entries[0].kind == ENTRY_NEW_SHAPE)
        compare_shapes(comparison, entries);
    else if (values_differ(&float_value.layout, &step_of(&comparison->sides[0])->figures.dt,
                           &step_of(&comparison->sides[1])->figures.dt, found))
        found->kind = CAIRN_DIFFERENCE_CALL;
    if (!found->kind)
        *found = (cairn_difference){0};
    return CAIRN_OK;
}

// Finds a question that both editors were asked and answered differently.
static bool find_different_answer(Comparison *comparison)
{
    Reader lists[2] = {answers_in(step_of(&comparison->sides[0])->rest),
                       answers_in(step_of(&comparison->sides[1])->rest)};
    while (lists[0].left && lists[1].left) {
        const int order = memcmp(lists[0].bytes, lists[1].bytes, offsetof(Answer, enabled));
        Answer answers[2] = {{0}, {0}};
        if (order <= 0)
            read_numbers(&lists[0], &answers[0], 1, sizeof(Answer));
        if (order >= 0)
            read_numbers(&lists[1], &answers[1], 1, sizeof(Answer));
        if (order == 0 && values_differ(&answer_layout, &answers[0], &answers[1], &comparison->found)) {
            name_body(comparison, answers[0].b);
            SET_TEXT(comparison->found.call, "the contact editor");
            return true;
        }
    }
    return false;
}

// How many steps lie between the present one and the first keyframe of either recording, if both reach it; or else the
// steps that both have left.
static uint32_t steps_to_keyframe(const Comparison *comparison, const bool reproduced[2])
{
    uint32_t steps = UINT32_MAX;
    for (int i = 0; i < 2; i++) {
        const Side *side = &comparison->sides[i];
        const Recording *recording = &side->replay->recording;
        steps = min_u32(steps, recording->steps.count - side->step);
        for (uint32_t k = 0; !reproduced[i] && k < recording->keyframes.count; k++) {
            const Keyframe *keyframe = &recording->keyframes.items[k];
            if (keyframe->step >= side->step && keyframe->kind != KEYFRAME_JUMP)
                steps = min_u32(steps, keyframe->step - side->step);
        }
    }
    return steps;
}

// The calls agree, and the hashes do not.
static cairn_status explain_hashes(Comparison *comparison)
{
    cairn_difference *found = &comparison->found;
    bool reproduced[2];
    TRY(seek_both(comparison, -1));
    for (int i = 0; i < 2; i++) {
        cairn_replay *replay = comparison->sides[i].replay;
        replay->first_different_step = 0;
        TRY(replay_take_step(comparison->call, replay));
        reproduced[i] = !replay->first_different_step;
    }
    if (find_different_answer(comparison)) {
        found->kind = CAIRN_DIFFERENCE_CALL;
        return CAIRN_OK;
    }
    found->kind = reproduced[0] && reproduced[1] ? CAIRN_DIFFERENCE_STATE : CAIRN_DIFFERENCE_UNREPRODUCED;
    if (found->kind == CAIRN_DIFFERENCE_UNREPRODUCED) {
        found->steps_later = steps_to_keyframe(comparison, reproduced);
        TRY(seek_both(comparison, found->steps_later));
    }
    find_different_body(comparison);
    return CAIRN_OK;
}

static cairn_status compare_step(Comparison *comparison)
{
    Side *a = &comparison->sides[0], *b = &comparison->sides[1];
    const bool a_has_ended = a->step > a->replay->recording.steps.count;
    const bool b_has_ended = b->step > b->replay->recording.steps.count;
    if (a_has_ended || b_has_ended) {
        comparison->found.kind = CAIRN_DIFFERENCE_LENGTH;
        return CAIRN_OK;
    }
    RecordEntry entries[2];
    do {
        entries[0] = next_action(a);
        entries[1] = next_action(b);
        TRY(compare_actions(comparison, entries));
    } while (!comparison->found.kind && entries[0].kind != ENTRY_STEP);
    return comparison->found.kind || step_of(a)->hash == step_of(b)->hash ? CAIRN_OK : explain_hashes(comparison);
}

// Takes the recording that began earlier to where the other does.
static cairn_status line_up(Comparison *comparison)
{
    Side *sides = comparison->sides;
    const uint64_t a = sides[0].replay->recording.steps_before, b = sides[1].replay->recording.steps_before;
    Side *earlier = &sides[a > b];
    const Recording *recording = &earlier->replay->recording;
    for (uint64_t gap = a > b ? a - b : b - a; gap; earlier->step++) {
        if (earlier->step == recording->steps.count)
            return call_fail(comparison->call, CAIRN_ERROR_INVALID,
                             "one recording ends before the other begins: they start after steps %.0f and %.0f",
                             (double)a, (double)b);
        gap -= recording->steps.items[earlier->step].figures.dt > 0; // a world does not count the others
    }
    TRY(seek_both(comparison, 0));
    sides[0].rest = sides[0].replay->rest;
    sides[1].rest = sides[1].replay->rest;
    return CAIRN_OK;
}

static bool has_more(const Side *side)
{
    return side->step < side->replay->recording.steps.count;
}

cairn_status cairn_replay_compare(cairn_replay *a, cairn_replay *b, cairn_difference *difference)
{
    BEGIN_CALL(a ? a->world : NULL);
    TRY(check_pointer(&call, "b", b));
    TRY(check_pointer(&call, "difference", difference));
    if (a->world == b->world)
        return call_fail(&call, CAIRN_ERROR_INVALID, "a and b are played in the same world");
    Comparison comparison = {.call = &call, .sides = {{.replay = a}, {.replay = b}}};
    Side *sides = comparison.sides;
    TRY(line_up(&comparison));
    if (find_different_body(&comparison))
        comparison.found.kind = CAIRN_DIFFERENCE_STATE;
    while (!comparison.found.kind && (has_more(&sides[0]) || has_more(&sides[1]))) {
        sides[0].step++;
        sides[1].step++;
        TRY(compare_step(&comparison));
    }
    *difference = comparison.found;
    difference->step_a = sides[0].step;
    difference->step_b = sides[1].step;
    return CAIRN_OK;
}
