/* The whole state of a world: checkpoints to roll back to, saved worlds to keep or send, and a check of its health.
 *
 * Both kinds hold the bodies, joints, contacts, ignored pairs, handles, the last step's events, and the settings that
 * shape the result. So every later hash, event and handle is what it would have been, unless a saved world is loaded by
 * another release. Neither holds the settings that only decide how the work is done, nor the contact editor.
 *
 * `capacity` and `size` are in bytes, and follow the rule for lists in base.h, which also has the rules on threads. */
#ifndef CAIRN_STATE_H
#define CAIRN_STATE_H

#include <cairn/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Copies the state into a buffer of any alignment. Shapes are not copied. The size changes only when the world's own
 * memory grows. A checkpoint is for this world alone: it may be moved or copied whole, but never changed. */
CAIRN_API cairn_status cairn_world_checkpoint(cairn_world *world, void *buffer, size_t capacity, size_t *size);

/* The same, for a buffer that starts with zeros or holds any other checkpoint, untouched. If that is one of this world,
 * only what differs is copied, so sleeping and static bodies cost next to nothing. */
CAIRN_API cairn_status cairn_world_update_checkpoint(cairn_world *world, void *buffer, size_t capacity, size_t *size);

/* Goes back, or forward, to a checkpoint; it copies only what differs, and allocates only as streaming.h
 * says. Shapes stay as they are: if a body of the checkpoint has one that was destroyed since, the call fails with
 * CAIRN_ERROR_BAD_HANDLE, unless the checkpoint is retained. */
CAIRN_API cairn_status cairn_world_restore(cairn_world *world, const void *checkpoint, size_t size);

/* From now until it is released, the world keeps the shapes that the checkpoint may need. They can still be destroyed,
 * but a restore brings back those that its bodies have, with their handles. Release it, or a copy of it, once for each
 * time that it was retained, and before the buffer is overwritten. cairn_world_load() releases them all. */
CAIRN_API cairn_status cairn_world_retain_checkpoint(cairn_world *world, const void *checkpoint, size_t size);
CAIRN_API cairn_status cairn_world_release_checkpoint(cairn_world *world, const void *checkpoint, size_t size);

#define CAIRN_SAVE_VERSION 2             /* of the files that this release writes; it reads all up to this */
#define CAIRN_SAVE_MAGIC "\211CAIRN\r\n" /* the first 8 bytes of a saved world */

/* Writes the state and the shapes in a form that this release and every later one can load, on any platform. */
CAIRN_API cairn_status cairn_world_save(const cairn_world *world, void *buffer, size_t capacity, size_t *size);

/* Replaces all that is in the world with a saved one, whose handles then hold here: the world takes over its `tag`.
 * Earlier checkpoints become useless. A file of this release goes on bit for bit. One of another release opens whole,
 * with its solver's caches rebuilt, and goes on as this release simulates it. Any bytes are safe to pass: a truncated
 * or corrupt file gives CAIRN_ERROR_BAD_DATA, and one that needs a later release CAIRN_ERROR_UNSUPPORTED. A load that
 * fails leaves the world as it was. */
CAIRN_API cairn_status cairn_world_load(cairn_world *world, const void *data, size_t size);

/* Checks every record of the world against the others, in time and memory proportional to its size. No use of the API
 * can make it fail with CAIRN_ERROR_BAD_DATA; a stray write of the host's can. */
CAIRN_API cairn_status cairn_world_validate(cairn_world *world);

#ifdef __cplusplus
}
#endif
#endif
