/* Open worlds: the level, and the tiles that it is loaded in. base.h has the rules on threads.
 *
 * A level body is a static body of a tile, or one made with CAIRN_BODY_LEVEL. Only its loading and unloading stand
 * outside rollback: a checkpoint, the state hash and the snapshot leave it out, and a restore neither brings it back
 * nor takes it away. It changes no bit of a world whose other bodies never come near it. Edits to it are rolled back
 * like any other, and wait for it while it is unloaded. Adding a tile, or a restore, may allocate the copy that a
 * level body with edited heights or parts needs, and so may run out of memory.
 *
 * The indices of level bodies lie above those of all other bodies, which must fit below the lowest that the level has
 * had. A level body's `stamp` follows from its shape, pose, material, filter and flags as it was loaded. So the same
 * body at the same index has the same handle each time, and is the one that earlier edits and checkpoints mean. */
#ifndef CAIRN_STREAMING_H
#define CAIRN_STREAMING_H

#include <cairn/asset.h>
#include <cairn/body.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Where the world starts the level if the caller has chosen no index, unless it has room for half as many bodies. */
#define CAIRN_LEVEL_INDEX 65536U

/* Static bodies that are ready to be added to any world, any number of times. It is immutable. */
typedef struct cairn_tile cairn_tile;

/* Does all that can be done without a world, on any thread: checks the bodies, and builds their tree. Each must be
 * static, and becomes a level body. Body i has `assets[i]`, or none for null, in place of its `shape`; that and its
 * `index` are not read. The tile takes references of its own. */
CAIRN_API cairn_status cairn_tile_create(cairn_builder *builder, const cairn_body_def *defs, uint32_t count,
                                         cairn_asset *const *assets, cairn_tile **tile);

/* On any thread. Worlds keep the bodies that they have of it. Null is allowed. */
CAIRN_API void cairn_tile_destroy(cairn_tile *tile);

/* Optional, on any thread at any time: writes the bodies into the world's memory, where nothing sees them yet. That is
 * most of the work of adding the tile at this index. The indices must be free, and the level's: see
 * cairn_world_reserve_level(). The world remembers 64 such tiles, and each until other bodies take its indices. */
CAIRN_API cairn_status cairn_world_stage_tile(cairn_world *world, const cairn_tile *tile, uint32_t first_index);

/* Adds the bodies, which queries see at once. Body i gets the index `first_index` + i; if one is taken the call fails
 * with CAIRN_ERROR_IN_USE. CAIRN_NONE leaves it to the world, and `*taken_index`, which may be null, tells the first.
 * The assets get shape handles, which go when no body needs them. */
CAIRN_API cairn_status cairn_world_add_tile(cairn_world *world, const cairn_tile *tile, uint32_t first_index,
                                            uint32_t *taken_index);

/* Destroys the level bodies that are left among so many indices, as cairn_body_destroy() would. */
CAIRN_API cairn_status cairn_world_remove_tile(cairn_world *world, uint32_t first_index, uint32_t count);

/* Drops the edits that wait for unloaded bodies among so many indices, so that those come back as they were first. */
CAIRN_API cairn_status cairn_world_forget_edits(cairn_world *world, uint32_t first_index, uint32_t count);

/* Gives so many indices to the level, and sets their memory aside. */
CAIRN_API cairn_status cairn_world_reserve_level(cairn_world *world, uint32_t first_index, uint32_t count);

/* Lists, by index, the level bodies that others had reached when the checkpoint was taken, and that are not loaded now.
 * Load them before you restore it: without them the restore succeeds, but does not go on as it did. */
CAIRN_API cairn_status cairn_world_get_missing_bodies(const cairn_world *world, const void *checkpoint, size_t size,
                                                      cairn_body *bodies, uint32_t capacity, uint32_t *count);

/* As cairn_world_save(), for a late joiner: it holds the level's edits but not its bodies, and names its shapes by
 * their content hashes. cairn_world_load() then keeps the level of the world that it loads into. That must have the
 * bodies that the saved ones have reached, and the level's shapes that they use, or the load gives CAIRN_ERROR_MISSING.
 */
CAIRN_API cairn_status cairn_world_save_without_level(cairn_world *world, void *buffer, size_t capacity, size_t *size);

#ifdef __cplusplus
}
#endif
#endif
