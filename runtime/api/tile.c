// Prepares a tile, apart from any world, and writes it out.
#include "runtime/api/tile.h"

#include "physics/base/hash.h"
#include "runtime/api/body_def.h"
#include "runtime/api/shape_making.h"

typedef struct Preparation {
    cairn_tile *tile;
    const cairn_body_def *defs;
    cairn_asset *const *assets;
    Bounds *boxes;    // empty for a body that has no proxy
    uint32_t *places; // a hash table of twice as many: each model's index plus one
} Preparation;

static cairn_status check_tile(Call *call, const cairn_body_def *defs, uint32_t count, cairn_asset *const *assets)
{
    if (!count || count > MAX_BODIES)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "a tile has 1 to %u bodies, not %u", MAX_BODIES, count);
    TRY(check_pointer(call, "defs", defs));
    TRY(check_pointer(call, "assets", assets));
    for (call->item = 0; call->item < count; call->item++) {
        TRY(check_level_type(call, BODY_LEVEL, defs[call->item].type));
        TRY(check_body_numbers(call, &defs[call->item]));
    }
    call->item = NONE;
    return CAIRN_OK;
}

static TileBody take_out_own_part(BodyRows *rows)
{
    const TileBody body = {rows->pose.center,    rows->pose.rotation,   body_fat_box(&rows->box),
                           rows->info.user_data, rows->info.generation, NONE};
    rows->pose.center = (Position){0, 0, 0};
    rows->pose.rotation = QUAT_IDENTITY;
    rows->box.fat_lower = rows->box.fat_upper = vec_splat(0);
    rows->info.user_data = rows->info.generation = 0;
    return body;
}

static uint32_t *place_for(const Preparation *work, const BodyRows *rows)
{
    const uint32_t size = 2 * work->tile->count;
    uint32_t at = (uint32_t)(xxh64(rows, sizeof *rows, 0) % size);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): models must agree in every bit.
    while (work->places[at] && memcmp(&work->tile->models.items[work->places[at] - 1].rows, rows, sizeof *rows) != 0)
        at = (at + 1) % size;
    return &work->places[at];
}

static bool add_model(cairn_tile *tile, const BodyRows *rows, cairn_asset *asset, const cairn_body_def *def)
{
    if (!ARRAY_RESERVE(&tile->heap, tile->models, tile->models.count + 1))
        return false;
    const uint32_t hint = asset ? (uint32_t)(asset->geometry->hash % SHAPE_HINTS) : 0;
    const cairn_mass mass = def->mass_properties ? *def->mass_properties : (cairn_mass){0};
    ARRAY_PUSH(tile->models, ((TileModel){*rows, asset ? asset_retain(asset) : NULL, 0, NONE, hint, *def, mass}));
    tile->shapes += asset ? asset->family : 0;
    return true;
}

static bool add_body(const Preparation *work, uint32_t index)
{
    cairn_tile *tile = work->tile;
    const cairn_body_def *def = &work->defs[index];
    cairn_asset *asset = work->assets[index];
    BodySetup setup = body_setup_with(def, asset ? asset->geometry : NULL);
    setup.info.shape = NONE;
    BodyRows rows = level_rows_of(&setup);
    TileBody *body = &tile->bodies[index];
    *body = take_out_own_part(&rows);
    uint32_t *place = place_for(work, &rows);
    if (!*place && !add_model(tile, &rows, asset, def))
        return false;
    *place = *place ? *place : tile->models.count;
    body->model = *place - 1;
    TileModel *model = &tile->models.items[body->model];
    model->bodies++;
    tile->earlier[index] = model->last_body;
    model->last_body = index;
    tile->origins[index] = def->position;
    work->boxes[index] = asset && !(def->flags & CAIRN_BODY_DISABLED) ? body->box : BOUNDS_EMPTY;
    tile->box = bounds_union(tile->box, work->boxes[index]);
    return true;
}

static size_t body_bytes(uint32_t count)
{
    return count * (sizeof(TileBody) + sizeof(cairn_position) + sizeof(uint32_t));
}

static bool prepare(cairn_tile *tile, const cairn_body_def *defs, cairn_asset *const *assets)
{
    const size_t scratch = tile->count * (sizeof(Bounds) + 2 * sizeof(uint32_t));
    tile->bodies = heap_allocate(&tile->heap, body_bytes(tile->count));
    Preparation work = {tile, defs, assets, tile->bodies ? heap_allocate(&tile->heap, scratch) : NULL, NULL};
    if (!work.boxes)
        return false;
    tile->origins = (cairn_position *)(tile->bodies + tile->count);
    tile->earlier = (uint32_t *)(tile->origins + tile->count);
    work.places = memset(work.boxes + tile->count, 0, 2 * sizeof(uint32_t) * tile->count);
    uint32_t done = 0;
    while (done < tile->count && add_body(&work, done))
        done++;
    if (done == tile->count)
        tile->tree = prebuilt_tree_create(&tile->heap, work.boxes, tile->count);
    heap_release(&tile->heap, work.boxes, scratch);
    tile->hash = xxh64(tile->bodies, done * sizeof *tile->bodies, 0);
    for (uint32_t i = 0; i < tile->models.count; i++)
        tile->hash = xxh64(&tile->models.items[i].rows, sizeof(BodyRows), tile->hash) | 1;
    return tile->tree != NULL;
}

cairn_status cairn_tile_create(cairn_builder *builder, const cairn_body_def *defs, uint32_t count,
                               cairn_asset *const *assets, cairn_tile **tile)
{
    if (tile)
        *tile = NULL;
    BEGIN_BUILDING(builder, __func__, &(cairn_asset *){NULL});
    TRY(check_pointer(&call, "tile", tile));
    TRY(check_tile(&call, defs, count, assets));
    cairn_tile *made = heap_allocate(&heap, sizeof *made);
    if (!made)
        return call_out_of_memory(&call);
    *made = (cairn_tile){.heap = heap, .count = count, .box = BOUNDS_EMPTY};
    if (!prepare(made, defs, assets)) {
        cairn_tile_destroy(made);
        return call_out_of_memory(&call);
    }
    *tile = made;
    return CAIRN_OK;
}

void cairn_tile_destroy(cairn_tile *tile)
{
    if (!tile)
        return;
    Heap heap = tile->heap;
    for (uint32_t i = 0; i < tile->models.count; i++)
        cairn_asset_release(tile->models.items[i].asset);
    prebuilt_tree_destroy(tile->tree, &heap);
    ARRAY_RELEASE(&heap, tile->models);
    heap_release(&heap, tile->bodies, body_bytes(tile->count));
    heap_release(&heap, tile, sizeof *tile);
}

TileRows tile_rows_at(Bodies *bodies, uint32_t first)
{
    return (TileRows){(BodyPose *)bodies->poses + first, (BodyMotion *)bodies->motions + first,
                      (BodyBox *)bodies->boxes + first,  (BodyDynamics *)bodies->dynamics + first,
                      (BodyInfo *)bodies->infos + first, (BodyNode *)bodies->nodes + first,
                      (BodyLoad *)bodies->loads + first, (uint8_t *)bodies->marks + first};
}

void tile_set_shape(const cairn_tile *tile, TileRows rows, const TileModel *model, uint32_t shape,
                    const Geometry *geometry)
{
    const bool has_other_geometry = rows.poses[model->last_body].geometry != geometry;
    for (uint32_t body = model->last_body; body != NONE; body = tile->earlier[body]) {
        rows.infos[body].shape = shape;
        if (has_other_geometry)
            rows.poses[body].geometry = geometry;
    }
}

// A column at a time, which memory takes faster than several at once.
void tile_write_rows(const cairn_tile *tile, TileRows rows, const uint32_t *shape_hints)
{
    const TileBody *bodies = tile->bodies;
    const TileModel *models = tile->models.items;
    const uint32_t count = tile->count;
    for (uint32_t i = 0; i < count; i++) {
        rows.poses[i] = models[bodies[i].model].rows.pose;
        rows.poses[i].center = bodies[i].center;
        rows.poses[i].rotation = bodies[i].rotation;
    }
    for (uint32_t i = 0; i < count; i++)
        rows.motions[i] = models[bodies[i].model].rows.motion;
    for (uint32_t i = 0; i < count; i++) {
        rows.boxes[i] = models[bodies[i].model].rows.box;
        rows.boxes[i].fat_lower = bodies[i].box.lower;
        rows.boxes[i].fat_upper = bodies[i].box.upper;
    }
    for (uint32_t i = 0; i < count; i++)
        rows.dynamics[i] = models[bodies[i].model].rows.dynamics;
    for (uint32_t i = 0; i < count; i++)
        rows.nodes[i] = UNLINKED_NODE(BODY_STATIC);
    memset(rows.loads, 0, count * sizeof(BodyLoad));
    memset(rows.marks, 0, count);
    for (uint32_t i = 0; i < count; i++) {
        rows.infos[i] = models[bodies[i].model].rows.info;
        rows.infos[i].generation = bodies[i].generation;
        rows.infos[i].user_data = bodies[i].user_data;
    }
    for (const TileModel *model = models; model < models + tile->models.count; model++)
        if (model->asset)
            tile_set_shape(tile, rows, model, atomic_load_relaxed(&shape_hints[model->hint]), model->asset->geometry);
}
