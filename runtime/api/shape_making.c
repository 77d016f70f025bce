#include "runtime/api/shape_making.h"

#include "physics/shapes/shape_type.h"

#include <string.h>

bool made_reserve_children(MadeShape *made, Heap *heap, uint32_t count)
{
    if (!ARRAY_RESERVE(heap, made->children, count) || !ARRAY_RESERVE(heap, made->places, 2 * (size_t)count))
        return false;
    made->places.count = 2 * count;
    memset(made->places.items, 0, made->places.count * sizeof *made->places.items);
    return true;
}

// A world's equal shapes stay apart, since the caller gets their handles back.
static uint64_t key_of(Child child)
{
    return child.slot == NONE ? child.asset->geometry->hash : child.slot * UINT64_C(0x9E3779B97F4A7C15);
}

uint32_t made_add_child(MadeShape *made, Child child)
{
    uint32_t *places = made->places.items, at = (uint32_t)((key_of(child) >> 32) * made->places.count >> 32);
    while (places[at] && key_of(made->children.items[places[at] - 1]) != key_of(child))
        at = (at + 1) % made->places.count;
    if (!places[at]) {
        ARRAY_PUSH(made->children, ((Child){asset_retain(child.asset), child.slot}));
        places[at] = made->children.count;
    }
    return places[at] - 1;
}

void made_release_children(MadeShape *made, Heap *heap)
{
    for (uint32_t i = 0; i < made->children.count; i++)
        asset_release(made->children.items[i].asset, heap);
    ARRAY_RELEASE(heap, made->children);
    ARRAY_RELEASE(heap, made->places);
}

static void fill_asset(cairn_asset *asset, const MadeShape *made)
{
    *asset = (cairn_asset){.references = 1,
                           .child_count = made->children.count,
                           .family = 1,
                           .geometry = made->geometry,
                           .loan = made->loan,
                           .records = made->records,
                           .record_count = made->record_count};
    if (made->loan)
        atomic_add_relaxed(&made->loan->references, 1);
    for (uint32_t i = 0; i < asset->child_count; i++) {
        const cairn_asset *child = asset->children[i] = asset_retain(made->children.items[i].asset);
        asset->depth = max_u32(asset->depth, child->depth + 1);
        asset->family += min_u32(child->family, UINT32_MAX - asset->family);
    }
}

static cairn_status wrap(const Call *call, Heap *heap, const MadeShape *made, cairn_asset **result, uint32_t **slots)
{
    const uint32_t count = made->children.count, slot_count = count && made->children.items[0].slot != NONE ? count : 0;
    cairn_asset *asset = made->geometry ? heap_allocate(heap, asset_bytes(count)) : NULL;
    uint32_t *children = asset && slot_count ? heap_allocate(heap, slot_count * sizeof *children) : NULL;
    if (!asset || (slot_count && !children)) {
        heap_release(heap, asset, asset_bytes(count));
        return call_out_of_memory(call);
    }
    if (!made->has_hash)
        made->geometry->hash = geometry_content_hash(made->geometry);
    fill_asset(asset, made);
    for (uint32_t i = 0; i < slot_count; i++)
        children[i] = made->children.items[i].slot;
    if (children)
        *slots = children;
    if (!call->world)
        asset->allocator = (cairn_allocator){heap->allocate, heap->release, heap->context};
    *result = asset;
    return CAIRN_OK;
}

cairn_status build_asset(const Call *call, Heap *heap, ShapeMaker *maker, const void *def, cairn_asset **asset,
                         uint32_t **slots)
{
    MadeShape made = {0};
    cairn_status status = maker(call, heap, def, &made);
    if (status == CAIRN_OK)
        status = wrap(call, heap, &made, asset, slots);
    if (status != CAIRN_OK && made.geometry && !made.loan)
        geometry_free(heap, made.geometry);
    if (status != CAIRN_OK)
        heap_release(heap, made.records, made.record_count * sizeof *made.records);
    made_release_children(&made, heap);
    return status;
}

cairn_builder cairn_builder_defaults(void)
{
    return (cairn_builder){0};
}

cairn_status begin_building(const Call *call, Heap *heap, cairn_asset **asset)
{
    *heap = heap_of_c_library();
    TRY(check_pointer(call, "asset", asset));
    *asset = NULL;
    const cairn_allocator given = call->builder ? call->builder->allocator : (cairn_allocator){0};
    if (!given.allocate != !given.release)
        return call_fail(call, CAIRN_ERROR_NULL, "the allocator needs both of its functions");
    if (given.allocate)
        *heap = (Heap){.allocate = given.allocate, .release = given.release, .context = given.context};
    return CAIRN_OK;
}

cairn_status asset_make(cairn_builder *builder, const char *caller, ShapeMaker *maker, const void *def,
                        cairn_asset **asset)
{
    BEGIN_BUILDING(builder, caller, asset);
    TRY(check_pointer(&call, "def", def));
    return build_asset(&call, &heap, maker, def, asset, NULL);
}
