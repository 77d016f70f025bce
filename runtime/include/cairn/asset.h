/* Assets, which are shapes apart from any world, and cooked shapes. An asset is immutable, and counts its references.
 * Every call here that takes no world is safe on any thread at any time, also while worlds that have the asset are
 * being stepped. The definitions, and their limits, are those of shape.h. */
#ifndef CAIRN_ASSET_H
#define CAIRN_ASSET_H

#include <cairn/shape.h>
#include <cairn/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A shape that any number of worlds can share. */
typedef struct cairn_asset cairn_asset;

/* Where a call gets its memory and leaves its message. Give each thread its own. A null builder stands for the
 * defaults, and gets no message. */
typedef struct cairn_builder {
    /* The asset keeps a copy. Its `release` is called by whichever thread gives up the last reference, and no world's
     * budget counts the memory. */
    cairn_allocator allocator;
    char error[200]; /* what was wrong with the last call that failed */
} cairn_builder;

/* With the C library's allocator. */
CAIRN_API cairn_builder cairn_builder_defaults(void);

/* Each call that makes an asset sets `*asset`, with one reference that is the caller's; or to null if it fails. */
CAIRN_API cairn_status cairn_asset_sphere(cairn_builder *builder, float radius, cairn_asset **asset);
CAIRN_API cairn_status cairn_asset_box(cairn_builder *builder, cairn_vec3 half_extents, cairn_asset **asset);
CAIRN_API cairn_status cairn_asset_capsule(cairn_builder *builder, float half_height, float bottom_radius,
                                           float top_radius, cairn_asset **asset);
CAIRN_API cairn_status cairn_asset_cylinder(cairn_builder *builder, float half_height, float bottom_radius,
                                            float top_radius, cairn_asset **asset);
CAIRN_API cairn_status cairn_asset_plane(cairn_builder *builder, cairn_asset **asset);
CAIRN_API cairn_status cairn_asset_hull(cairn_builder *builder, const cairn_hull_def *def, cairn_asset **asset);
CAIRN_API cairn_status cairn_asset_mesh(cairn_builder *builder, const cairn_mesh_def *def, cairn_asset **asset);
CAIRN_API cairn_status cairn_asset_height_field(cairn_builder *builder, const cairn_height_field_def *def,
                                                cairn_asset **asset);

/* Part i has `assets[i]` in place of its `shape`, which is not read. The compound takes references of its own. */
CAIRN_API cairn_status cairn_asset_compound(cairn_builder *builder, const cairn_part *parts, uint32_t part_count,
                                            cairn_asset *const *assets, cairn_asset **asset);

/* As cairn_shape_scaled(). The result takes a reference of its own to what it shares. */
CAIRN_API cairn_status cairn_asset_scaled(cairn_builder *builder, cairn_asset *source, cairn_vec3 scale,
                                          cairn_asset **asset);

/* Take and give up a reference. Null is allowed. */
CAIRN_API void cairn_asset_retain(cairn_asset *asset);
CAIRN_API void cairn_asset_release(cairn_asset *asset);

/* As cairn_shape_get_info(). */
CAIRN_API cairn_status cairn_asset_get_info(const cairn_asset *asset, cairn_shape_info *info);

/* Gives the asset a new handle in the world, which takes a reference of its own. Nothing is copied, so the time does
 * not depend on the asset's size. Each different shape that a compound is made of gets a handle too, which it shares
 * with all other assets that have an equal one, and which goes when the last of them does. */
CAIRN_API cairn_status cairn_shape_from_asset(cairn_world *world, cairn_asset *asset, cairn_shape *shape);

#define CAIRN_COOKED_VERSION 1U               /* that this release writes; it reads all up to this */
#define CAIRN_COOKED_MAGIC "\211COOK\r\n\032" /* the first 8 bytes of a cooked shape */
#define CAIRN_COOKED_ALIGNMENT 16U            /* bytes, of one that is used in place; 64 is a little faster */

/* Write a shape, with all that it is made of, in a form that loads quickly in this release and every later one, on any
 * platform. `capacity` and `size` are in bytes, and follow the rule for lists in base.h. */
CAIRN_API cairn_status cairn_asset_cook(cairn_builder *builder, const cairn_asset *asset, void *buffer, size_t capacity,
                                        size_t *size);
CAIRN_API cairn_status cairn_shape_cook(cairn_world *world, cairn_shape shape, void *buffer, size_t capacity,
                                        size_t *size);

/* Makes the asset that was cooked, with the same hash, and copies what it needs. Any bytes are safe to pass: truncated
 * or corrupt ones give CAIRN_ERROR_BAD_DATA, and those of a later release CAIRN_ERROR_UNSUPPORTED. */
CAIRN_API cairn_status cairn_asset_load(cairn_builder *builder, const void *data, size_t size, cairn_asset **asset);

/* Says that nothing reads a cooked shape's bytes any more, on the thread that gave up the last reference. */
typedef void cairn_cooked_done(void *context);

/* The same, but meshes and height fields stay where they are, and are only ever read. If it succeeds, the bytes must
 * stay as they are until `done` is called, which may be before it returns. With null for `done`, that is until no asset
 * or world that was given any of it is left. */
CAIRN_API cairn_status cairn_asset_load_in_place(cairn_builder *builder, const void *data, size_t size,
                                                 cairn_cooked_done *done, void *context, cairn_asset **asset);

#ifdef __cplusplus
}
#endif
#endif
