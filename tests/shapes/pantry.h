// The shapes whose cooked files are kept in golden/, for every later release to load.
#pragma once

#include "tests/shapes/kit.h"

#define PANTRY_ITEMS (KIT_KINDS + 2)

static const char *const pantry_names[PANTRY_ITEMS] = {
    "sphere", "capsule", "box", "cylinder", "hull", "plane", "mesh", "height-field", "compound", "instance", "tile"};

// Gives up the caller's reference to the source.
static inline cairn_asset *scaled_asset(cairn_builder *builder, cairn_asset *source, cairn_vec3 scale)
{
    cairn_asset *asset;
    OK(cairn_asset_scaled(builder, source, scale, &asset));
    cairn_asset_release(source);
    return asset;
}

// The tile has ground, a mesh with an instance of it, and a mirrored compound.
static inline cairn_asset *pantry_asset(const Kit *kit, cairn_builder *builder, int item)
{
    if (item < KIT_KINDS)
        return kit_asset(kit, builder, item);
    if (item == CAIRN_SHAPE_INSTANCE)
        return scaled_asset(builder, kit_asset(kit, builder, CAIRN_SHAPE_HULL), (cairn_vec3){2, -1, 0.5f});
    cairn_asset *tile,
        *children[] = {kit_asset(kit, builder, CAIRN_SHAPE_HEIGHT_FIELD), kit_asset(kit, builder, CAIRN_SHAPE_MESH),
                       scaled_asset(builder, kit_asset(kit, builder, CAIRN_SHAPE_MESH), (cairn_vec3){-1, 2, 0.5f}),
                       scaled_asset(builder, kit_asset(kit, builder, CAIRN_SHAPE_COMPOUND), (cairn_vec3){2, -2, 2})};
    cairn_part parts[4];
    for (int i = 0; i < 4; i++) {
        parts[i] = cairn_part_defaults((cairn_shape){0, 0});
        parts[i].position.y = 0.5f * (float)i;
        parts[i].user_data = (uint64_t)i;
        parts[i].density = 500 * (float)i;
    }
    OK(cairn_asset_compound(builder, parts, 4, children, &tile));
    for (int i = 0; i < 4; i++)
        cairn_asset_release(children[i]);
    return tile;
}

// It is aligned for use in place.
static inline Bytes cooked_bytes(const cairn_asset *asset)
{
    Bytes cooked = {0};
    assert_int_equal(cairn_asset_cook(NULL, asset, NULL, 0, &cooked.size), CAIRN_ERROR_TOO_SMALL);
    cooked.data = aligned_alloc(CAIRN_COOKED_ALIGNMENT, cooked.size);
    OK(cairn_asset_cook(NULL, asset, cooked.data, cooked.size, &cooked.size));
    return cooked;
}

static inline Bytes cooked_item(const Kit *kit, int item)
{
    cairn_asset *asset = pantry_asset(kit, NULL, item);
    const Bytes cooked = cooked_bytes(asset);
    cairn_asset_release(asset);
    return cooked;
}
