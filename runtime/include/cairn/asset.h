/* Assets: shapes apart from any world. An asset is immutable, and counts its references. Every call here that takes no
 * world is safe on any thread at any time, also while worlds that have the asset are being stepped. The definitions,
 * and their limits, are those of shape.h. */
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

/* Take and give up a reference. Null is allowed. */
CAIRN_API void cairn_asset_retain(cairn_asset *asset);
CAIRN_API void cairn_asset_release(cairn_asset *asset);

/* As cairn_shape_get_info(). */
CAIRN_API cairn_status cairn_asset_get_info(const cairn_asset *asset, cairn_shape_info *info);

/* Gives the asset a new handle in the world, which takes a reference of its own. Nothing is copied, so the time does
 * not depend on the asset's size. Each different shape that a compound is made of gets a handle too, which it shares
 * with all other assets that have an equal one, and which goes when the last of them does. */
CAIRN_API cairn_status cairn_shape_from_asset(cairn_world *world, cairn_asset *asset, cairn_shape *shape);

#ifdef __cplusplus
}
#endif
#endif
