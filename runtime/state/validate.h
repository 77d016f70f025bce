// The checks behind cairn_world_validate(). Each relies on those before it and on nothing else: they are all that
// stands between a file's bytes and the step.
#pragma once

#include "physics/base/layout.h"
#include "runtime/api/checks.h"

// Borrows its scratch from the world's heap.
cairn_status validate_world(const Call *call, cairn_world *world);

typedef struct Validator {
    const Call *call;
    const cairn_world *world;
    uint32_t *tally; // scratch: a number for each row of the longest table
    uint32_t tally_size;
} Validator;

// Fails the calling check, which has a `validator`, with the record and the rule that it breaks.
#define REQUIRE(condition, record, index, rule)                                                                        \
    do {                                                                                                               \
        if (!(condition))                                                                                              \
            return call_fail(validator->call, CAIRN_ERROR_BAD_DATA, "%s %u: %s", record, index, rule);                 \
    } while (0)

cairn_status validate_finite(const Call *call, const char *table, uint32_t row, const Layout *layout,
                             const void *record);

// That a live joint's bodies exist, and that its spec is sound. It relies on no other check.
cairn_status validate_joint_definition(const Validator *validator, uint32_t id);

// The same for the lasting fields of structures, their chunks and their bonds.
cairn_status validate_structure_definitions(const Validator *validator);

// That the rows are those of a level body. It relies only on their shape being the world's.
cairn_status validate_level_rows(const Validator *validator, BodyRows rows, uint32_t body, bool is_derived);

// Zeros.
uint32_t *fresh_tally(const Validator *validator);

// Slots that are either live or on a list of free ones.
typedef struct SlotPool {
    const char *record;
    uint32_t count, live, first_free;
    bool (*is_free)(const cairn_world *world, uint32_t slot, uint32_t *next);
} SlotPool;

cairn_status validate_pool(const Validator *validator, SlotPool pool);

// That a set has room for the slots and no more, and holds `count` of them: just those that `belongs` is true of, if
// given.
typedef bool SlotTest(const Graph *graph, uint32_t slot);
cairn_status validate_set(const Validator *validator, const char *name, const BitSet *set, uint32_t slots,
                          uint32_t count, SlotTest *belongs);

// Needs no tally, and relies on no other check. A world is not whole while the level of its file is yet to be read.
cairn_status validate_edits(const Validator *validator, bool is_whole);
cairn_status validate_shapes(const Validator *validator);
cairn_status validate_bodies(const Validator *validator);
cairn_status validate_islands(const Validator *validator);
cairn_status validate_constraints(const Validator *validator);
cairn_status validate_joints(const Validator *validator);
cairn_status validate_pairs(const Validator *validator);
cairn_status validate_structures(const Validator *validator);
