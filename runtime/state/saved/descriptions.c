#include "runtime/state/saved/descriptions.h"

#include "physics/bodies/level.h"

// clang-format off
static const Field body_fields[] = {
    LASTING("flags", SavedBody, flags),
    LASTING("island", SavedBody, island),
    LASTING("new", SavedBody, is_new),
    LASTING("reported_asleep", SavedBody, reported_asleep),
    LASTING("waking", SavedBody, waking),
    LASTING("yields", SavedBody, yields),
    LASTING("braced", SavedBody, braced),
    LASTING("stands_in", SavedBody, stands_in),
};
const Layout saved_body_layout = LAYOUT(body_fields, SavedBody);

static const Field joint_load_fields[] = {
    LASTING("force", SavedJointLoad, force),
    LASTING("torque", SavedJointLoad, torque),
};
const Layout saved_joint_load_layout = LAYOUT(joint_load_fields, SavedJointLoad);

static const Field island_fields[] = {
    LASTING("asleep", SavedIsland, asleep),
    LASTING("saturated", SavedIsland, saturated),
    LASTING("substeps", SavedIsland, substeps),
    LASTING("deepest_overlap", SavedIsland, deepest_overlap),
    LASTING("quiet_time", SavedIsland, quiet_time),
    LASTING("quiet_speed", SavedIsland, quiet_speed),
};
const Layout saved_island_layout = LAYOUT(island_fields, SavedIsland);

static const Field pair_fields[] = {
    LASTING("a", SavedPair, a),
    LASTING("b", SavedPair, b),
};
const Layout saved_pair_layout = LAYOUT(pair_fields, SavedPair);

static const Field open_event_fields[] = {
    LASTING("kind", OpenEvent, kind),
    LASTING("a", OpenEvent, a),
    LASTING("b", OpenEvent, b),
};
const Layout open_event_layout = LAYOUT(open_event_fields, OpenEvent);

static const Field category_fields[] = {
    LASTING("name_hash", SavedCategory, name_hash),
    LASTING("bit", SavedCategory, bit),
};
const Layout saved_category_layout = LAYOUT(category_fields, SavedCategory);

static const Field level_fields[] = {
    LASTING("first_index", SavedLevel, first_index),
    LASTING("left_out", SavedLevel, is_left_out),
};
const Layout saved_level_layout = LAYOUT(level_fields, SavedLevel);

static const Field level_body_fields[] = {
    LASTING("body", SavedLevelBody, body),
    LASTING("flags", SavedLevelBody, flags),
    LASTING("has_shape", SavedLevelBody, has_shape),
    LASTING("has_user_data", SavedLevelBody, has_user_data),
};
const Layout saved_level_body_layout = LAYOUT(level_body_fields, SavedLevelBody);

static const Field level_tie_fields[] = {
    LASTING("body", LevelTie, body),
    LASTING("generation", LevelTie, generation),
    UNSAVED(LevelTie, user_data),
    CACHE(LevelTie, first_pair),
    CACHE(LevelTie, first_joint),
    CACHE(LevelTie, flags),
    CACHE(LevelTie, marks),
};
const Layout level_tie_layout = LAYOUT(level_tie_fields, LevelTie);

static const Field body_slot_fields[] = {{"body", 0, 4, FIELD_U32, ROLE_LASTING, NULL}};
const Layout body_slot_layout = LAYOUT(body_slot_fields, uint32_t);

static const Field joint_slot_fields[] = {{"joint", 0, 4, FIELD_U32, ROLE_LASTING, NULL}};
const Layout joint_slot_layout = LAYOUT(joint_slot_fields, uint32_t);
// clang-format on
