// The frame of a recording, as docs/replay.md lays it out: a preamble, then checked blocks of entries.
#pragma once

#include "physics/base/stream.h"
#include "runtime/api/checks.h"

#define RECORD_MAGIC_BYTES 8
#define RECORD_PREAMBLE_BYTES (RECORD_MAGIC_BYTES + 4)
#define BLOCK_HEAD_BYTES 16 // the size, its complement, and the checksum
#define ENTRY_HEAD_BYTES 5  // the kind and the size

// The values are those of a file.
typedef enum EntryKind {
    ENTRY_REVISION = 1,
    ENTRY_FORM,
    ENTRY_SHAPE,
    ENTRY_KEYFRAME,
    ENTRY_CALL,
    ENTRY_NEW_SHAPE,
    ENTRY_STEP,
    ENTRY_ANSWERS, // follows the call or step during which they were given
    ENTRY_MARKER,
    ENTRY_NAME,
    ENTRY_END,
    ENTRY_QUERY_FIELDS,
    ENTRY_QUERIES
} EntryKind;

typedef enum KeyframeKind {
    KEYFRAME_REGULAR,    // the state that the step before it left
    KEYFRAME_JUMP,       // the result of a call that is not recorded otherwise, such as a load
    KEYFRAME_CORRECTION, // as a regular one, after a step whose answers did not all fit
    KEYFRAME_RESTORE     // a jump to a checkpoint
} KeyframeKind;

static inline bool is_jump(uint32_t kind)
{
    return kind == KEYFRAME_JUMP || kind == KEYFRAME_RESTORE;
}

enum { HAS_EDITOR = 1, LACKS_ANSWERS = 2 }; // the flags of a call or a step

static inline void write_u8(Writer *writer, uint32_t value)
{
    write_numbers(writer, &(uint8_t){(uint8_t)value}, 1, 1);
}

static inline uint32_t read_u8(Reader *reader)
{
    uint8_t value;
    read_numbers(reader, &value, 1, 1);
    return value;
}

// A block's checksum.
uint64_t hash_bytes(const void *bytes, size_t size);

// Fills in the head of a block, which is `size` bytes long with it.
void seal_block(unsigned char *block, size_t size);

// Covers the bodies that the last step moved, and the number of its events. Unlike cairn_world_get_hash(), it costs
// nothing for bodies that sleep.
uint64_t hash_of_step(const cairn_world *world);

// A replay's own memory comes from its world's allocator, but is not held to the world's budget.
static inline cairn_status replay_out_of_memory(const Call *call)
{
    return call_fail(call, CAIRN_ERROR_OUT_OF_MEMORY, "the allocator refused memory for the recording");
}
