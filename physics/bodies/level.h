// The level's books: which bodies are loaded, what edits have done to them, and what ties them to the state. See Level.
// Nothing here tells the graph, and nothing counts as an edit.
#pragma once

#include "physics/bodies/bodies.h"

// The flags that follow from a body's joints and ignored pairs.
#define BODY_TIES ((uint32_t)BODY_JOINED | BODY_IGNORES)

// No call writes to more level bodies than this: a pair that is ignored has two.
#define LEVEL_EDITS_AT_ONCE 4

// What the state's lists keep in a level body's rows.
typedef struct LevelTie {
    uint32_t body, generation;
    uint64_t user_data; // for the events that end its contacts, should it be gone
    uint32_t first_pair, first_joint;
    uint32_t flags, marks;
} LevelTie;

// Room in the columns and the sets. level_cover() then makes the indices the level's.
bool level_reserve(Bodies *bodies, Heap *heap, uint32_t end);
void level_cover(Level *level, uint32_t first, uint32_t end);

// Room for so many more bodies to be edited, whether they stay loaded or not.
bool level_reserve_edits(Level *level, Heap *heap, uint32_t more);

// The start of the lowest run of indices that are not loaded, from `from` on.
uint32_t level_find_room(const Level *level, uint32_t from, uint32_t count);

// Counts them as loaded or as gone, whatever their rows hold.
void level_set_loaded(Bodies *bodies, uint32_t first, uint32_t count, bool loaded);

// An odd number that follows from what the body is and where, but not from its user data. So a body has the same
// handle on every machine and after every loading, and another body at its index has another.
uint32_t level_generation_of(const BodyRows *rows);

BodyRows body_rows(const Bodies *bodies, uint32_t body);

static inline bool rows_have_sensor(const BodyRows *rows)
{
    return rows->dynamics.flags & BODY_SENSOR || (rows->pose.geometry && rows->pose.geometry->has_sensor);
}

// A store that has one static body, at index 0.
typedef struct LoneBody {
    BodyLoad load;
    BodyNode node;
    uint8_t marks;
    Bodies store;
} LoneBody;

Bodies *open_lone_body(LoneBody *lone, BodyRows *rows);

// The first keeps the body's pairs. The second is for a row that holds nothing.
void level_replace_rows(Bodies *bodies, uint32_t body, const BodyRows *rows);
void level_fill_rows(Bodies *bodies, uint32_t body, const BodyRows *rows);

// Visits each level body as it was loaded, until the visitor returns false. Those that have not been edited come first.
typedef bool LoadedVisitor(void *context, uint32_t body, const BodyRows *rows);
bool level_visit_loaded(const Bodies *bodies, LoadedVisitor *visit, void *context);

uint32_t level_loaded_shape(const Bodies *bodies, uint32_t body);

// Adds one to the count of a shape for each body that was loaded with it.
void count_loaded_shapes(const Bodies *bodies, uint32_t *counts);

LevelEdit level_edit_of(const Bodies *bodies, const Original *original);
bool level_edit_changes_anything(const LevelEdit *edit, const Original *original);

// The rows that the edit gives a body which is as it was loaded.
BodyRows level_edited_rows(const Bodies *bodies, const LevelEdit *edit);

static inline uint32_t level_edit_count(const Level *level)
{
    return level->originals.count + level->waiting.count;
}

// Those of the loaded bodies come first.
LevelEdit level_edit_at(const Bodies *bodies, uint32_t index);

static inline bool level_has_body(const Bodies *bodies, uint32_t body, uint32_t generation)
{
    return body >= bodies->slots && body_is_live(bodies, body) && bodies->infos[body].generation == generation;
}

static inline bool body_has_ties(const Bodies *bodies, uint32_t body)
{
    return bodies->nodes[body].first_pair != NONE || body_flags(bodies, body) & BODY_TIES;
}

// The first body from this index on that has any, or NONE.
uint32_t level_next_tied(const Bodies *bodies, uint32_t from);

LevelTie level_tie_of(const Bodies *bodies, uint32_t body);
void level_set_tie(Bodies *bodies, const LevelTie *tie);

// For one whose last ignored pair has gone.
void level_stop_ignoring(Bodies *bodies, uint32_t body);

// Takes every level body out of the state's lists, which are about to be replaced.
void level_clear_ties(Bodies *bodies);

// Each key of a pair names the higher index last.
void level_note_pairs(Bodies *bodies, const uint64_t *keys, uint32_t count);
