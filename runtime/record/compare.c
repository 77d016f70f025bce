// Where two recordings part. Calls and hashes are compared as they were recorded, and nothing is simulated until a
// hash differs.
#include "physics/bodies/level.h"
#include "runtime/record/compare_values.h"
#include "runtime/record/line_up.h"
#include "runtime/record/replay.h"

#include <stdio.h>

#define SET_TEXT(text, ...) ((void)snprintf((text), sizeof(text), __VA_ARGS__))

typedef struct Side {
    cairn_replay *replay;
    uint32_t step; // the one that is being compared
    Reader rest;
    // Either game has tiles. Each may load them when it likes, and their shapes then leave other slots to the rest.
    bool streams;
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

// A level body counts only once something has got to it.
static bool is_in_play(const Side *side, uint32_t index)
{
    const Bodies *bodies = &side->replay->world->simulation.bodies;
    return body_is_live(bodies, index) && (index < bodies->slots || body_has_ties(bodies, index));
}

static bool find_different_body_among(Comparison *comparison, uint32_t first, uint32_t end)
{
    const cairn_world *a = comparison->sides[0].replay->world, *b = comparison->sides[1].replay->world;
    cairn_difference *found = &comparison->found;
    for (uint32_t index = first; index < end; index++) {
        if (!is_in_play(&comparison->sides[0], index) && !is_in_play(&comparison->sides[1], index))
            continue;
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

// The level comes first: ground that one game lacks is the cause of what its other bodies do.
static bool find_different_body(Comparison *comparison)
{
    const Bodies *a = &comparison->sides[0].replay->world->simulation.bodies,
                 *b = &comparison->sides[1].replay->world->simulation.bodies;
    const uint32_t slots = max_u32(a->slots, b->slots);
    return find_different_body_among(comparison, slots, max_u32(bodies_end(a), bodies_end(b))) ||
           find_different_body_among(comparison, 0, slots);
}

// Takes both replays to the end of the step that is being compared, or of the one before.
static cairn_status seek_both(Comparison *comparison, bool before)
{
    for (const Side *side = comparison->sides; side < comparison->sides + 2; side++)
        TRY(replay_seek(comparison->call, side->replay, side->step - before));
    return CAIRN_OK;
}

static bool has_ended(const Side *side)
{
    return side->step > side->replay->recording.steps.count;
}

static Side advanced(Side side)
{
    side.step = next_standing_step(&side.replay->recording, side.step);
    return side;
}

static bool is_call_on_tiles(const Recording *recording, RecordEntry entry)
{
    if (entry.kind != ENTRY_CALL)
        return false;
    read_u8(&entry.content);
    const Form *form = recording->forms.items[read_u32(&entry.content)].form;
    return strcmp(form->name, "cairn_world_add_tile") == 0 || strcmp(form->name, "cairn_world_remove_tile") == 0 ||
           strcmp(form->name, "cairn_world_reserve_level") == 0;
}

static bool has_tiles(const cairn_replay *replay)
{
    const Recording *recording = &replay->recording;
    bool found = replay->world->simulation.bodies.level.end != 0;
    for (Reader entries = recording->keyframes.items[0].rest; entries.left && !found;)
        found = is_call_on_tiles(recording, read_entry(&entries));
    return found;
}

static bool is_action(const Side *side, RecordEntry entry)
{
    if (entry.kind == ENTRY_NEW_SHAPE) {
        read_u64(&entry.content); // its id and its slot
        const bool came_with_another = read_u8(&entry.content);
        return !(side->streams && came_with_another);
    }
    return entry.kind == ENTRY_STEP || (entry.kind == ENTRY_CALL && !is_call_on_tiles(&side->replay->recording, entry));
}

// The next call, new shape or step. What a jump did shows in the next hash.
static RecordEntry next_action(Side *side)
{
    RecordEntry entry;
    do
        entry = read_entry(&side->rest);
    while (!is_action(side, entry));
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
                           Comparison *comparison)
{
    cairn_difference *found = &comparison->found;
    const Layout *passed_over = comparison->sides[0].streams ? &shape_value.layout : NULL;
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
        if (other_values_differ(layout, passed_over, (const char *)a->values[index] + *item * layout->size,
                                (const char *)b->values[index] + *item * layout->size, found))
            return true;
    }
    return false;
}

static void compare_arguments(Comparison *comparison, const RecordedCall calls[2])
{
    cairn_difference *found = &comparison->found;
    Column columns[MAX_COLUMNS];
    const uint32_t count = list_columns(calls[0].form, columns);
    for (uint32_t i = 0; i < count && !found->kind; i++) {
        size_t item;
        if (!columns_differ(&columns[i], calls, i, &item, comparison))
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

static bool names_slots(Reader definition)
{
    const uint32_t kind = read_u32(&definition);
    return kind == CAIRN_SHAPE_COMPOUND || kind == CAIRN_SHAPE_INSTANCE;
}

static void compare_shapes(Comparison *comparison, RecordEntry entries[2])
{
    const Reader *a = recording_shape(&comparison->sides[0].replay->recording, read_u32(&entries[0].content));
    const Reader *b = recording_shape(&comparison->sides[1].replay->recording, read_u32(&entries[1].content));
    if (!bytes_differ(*a, *b) || (comparison->sides[0].streams && names_slots(*a) && names_slots(*b)))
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
        compare_arguments(comparison, calls);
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

static bool has_keyframe(const Side *side)
{
    return recording_keyframe_for(&side->replay->recording, side->step)->step == side->step;
}

// Goes on to the first keyframe of a recording that was not reproduced, or else to the last step that both have.
static cairn_status seek_keyframe(Comparison *comparison, const bool reproduced[2])
{
    Comparison later = *comparison;
    Side *a = &later.sides[0], *b = &later.sides[1];
    while ((reproduced[0] || !has_keyframe(a)) && (reproduced[1] || !has_keyframe(b))) {
        const Side next_a = advanced(*a), next_b = advanced(*b);
        if (has_ended(&next_a) || has_ended(&next_b))
            break;
        *a = next_a;
        *b = next_b;
    }
    comparison->found.steps_later = a->step - comparison->sides[0].step;
    return seek_both(&later, false);
}

// The calls agree, and the hashes do not.
static cairn_status explain_hashes(Comparison *comparison)
{
    cairn_difference *found = &comparison->found;
    bool reproduced[2];
    TRY(seek_both(comparison, true));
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
    if (found->kind == CAIRN_DIFFERENCE_UNREPRODUCED)
        TRY(seek_keyframe(comparison, reproduced));
    find_different_body(comparison);
    return CAIRN_OK;
}

static bool hashes_agree(const Side sides[2])
{
    return !has_ended(&sides[0]) && !has_ended(&sides[1]) && step_of(&sides[0])->hash == step_of(&sides[1])->hash;
}

static bool follows_restore(const Side *side)
{
    return !has_ended(side) && step_of(side)->follows_restore;
}

static uint32_t count_calls(Side side)
{
    uint32_t count = 0;
    while (next_action(&side).kind != ENTRY_STEP)
        count++;
    return count;
}

// A starting state or a checkpoint may hold the effect of a step's first calls, which its recording then lacks.
static void skip_surplus_calls(Side sides[2])
{
    const uint32_t counts[2] = {count_calls(sides[0]), count_calls(sides[1])};
    const int longer = counts[1] > counts[0];
    for (uint32_t left = counts[longer]; left > counts[!longer]; left--)
        next_action(&sides[longer]);
}

static cairn_status compare_step(Comparison *comparison, bool is_first)
{
    Side *sides = comparison->sides;
    if (has_ended(&sides[0]) || has_ended(&sides[1])) {
        comparison->found.kind = CAIRN_DIFFERENCE_LENGTH;
        return CAIRN_OK;
    }
    sides[0].rest = step_of(&sides[0])->calls;
    sides[1].rest = step_of(&sides[1])->calls;
    if (hashes_agree(sides) && (is_first || follows_restore(&sides[0]) || follows_restore(&sides[1])))
        skip_surplus_calls(sides);
    RecordEntry entries[2];
    do {
        entries[0] = next_action(&sides[0]);
        entries[1] = next_action(&sides[1]);
        TRY(compare_actions(comparison, entries));
    } while (!comparison->found.kind && entries[0].kind != ENTRY_STEP);
    return comparison->found.kind || hashes_agree(sides) ? CAIRN_OK : explain_hashes(comparison);
}

// Hashes leave out what does not move, so the first states are compared whole. A recording that began among the calls
// of its first step, or went back before it, can agree only after that step.
static cairn_status compare_starts(Comparison *comparison)
{
    const Side *sides = comparison->sides;
    Comparison before = *comparison;
    if (!follows_restore(&sides[0]) && !follows_restore(&sides[1])) {
        TRY(seek_both(comparison, true));
        if (!find_different_body(&before))
            return CAIRN_OK;
        before.found.kind = CAIRN_DIFFERENCE_STATE;
        before.sides[0].step--;
        before.sides[1].step--;
    }
    if (hashes_agree(sides)) {
        TRY(seek_both(comparison, false));
        if (!find_different_body(comparison))
            return CAIRN_OK;
        comparison->found.kind = CAIRN_DIFFERENCE_STATE;
    }
    if (before.found.kind)
        *comparison = before;
    return CAIRN_OK;
}

static cairn_status compare_recordings(Comparison *comparison)
{
    Side *sides = comparison->sides;
    TRY(compare_starts(comparison));
    for (bool is_first = true; !comparison->found.kind; is_first = false) {
        if (has_ended(&sides[0]) && has_ended(&sides[1])) {
            sides[0].step--;
            sides[1].step--;
            break;
        }
        TRY(compare_step(comparison, is_first));
        for (int i = 0; i < 2 && !comparison->found.kind; i++)
            sides[i] = advanced(sides[i]);
    }
    return CAIRN_OK;
}

cairn_status cairn_replay_compare(cairn_replay *a, cairn_replay *b, cairn_difference *difference)
{
    BEGIN_CALL(a ? a->world : NULL);
    TRY(check_pointer(&call, "b", b));
    TRY(check_pointer(&call, "difference", difference));
    if (a->world == b->world)
        return call_fail(&call, CAIRN_ERROR_INVALID, "a and b are played in the same world");
    uint32_t firsts[2];
    if (!line_up(&a->recording, &b->recording, firsts))
        return call_fail(&call, CAIRN_ERROR_INVALID,
                         "one recording ends before the other begins: they start after steps %.0f and %.0f",
                         (double)a->recording.steps_before, (double)b->recording.steps_before);
    const bool streams = has_tiles(a) || has_tiles(b);
    Comparison comparison = {.call = &call,
                             .sides = {{.replay = a, .step = firsts[0], .streams = streams},
                                       {.replay = b, .step = firsts[1], .streams = streams}}};
    TRY(compare_recordings(&comparison));
    *difference = comparison.found;
    difference->step_a = comparison.sides[0].step;
    difference->step_b = comparison.sides[1].step;
    return CAIRN_OK;
}
