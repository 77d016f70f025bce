// The one way from a definition to an asset, in a world's heap or in a builder's.
#pragma once

#include "runtime/api/checks.h"

// A shape that another is made of.
typedef struct Child {
    cairn_asset *asset;
    uint32_t slot; // NONE apart from a world, and for a shape that will get an implicit one
} Child;

// What a maker leaves. Whatever it has allocated here is released for it, should it fail.
typedef struct MadeShape {
    Geometry *geometry;  // stays null if the heap refuses
    bool has_hash;       // as a cooked block has
    Loan *loan;          // that the geometry lies in, if any
    PartRecord *records; // of a compound
    uint32_t record_count;
    ARRAY(Child) children; // it holds a reference to each
    IndexArray places;     // a hash table of the children: each one's index plus one
} MadeShape;

// Checks a definition and builds its geometry. `call->world` is null for a caller's asset.
typedef cairn_status ShapeMaker(const Call *call, Heap *heap, const void *def, MadeShape *made);

// Makes room for so many calls of made_add_child(), which returns the child's index; equal ones get the same.
bool made_reserve_children(MadeShape *made, Heap *heap, uint32_t count);
uint32_t made_add_child(MadeShape *made, Child child);
void made_release_children(MadeShape *made, Heap *heap);

static inline Child child_of_shape(const cairn_world *world, cairn_shape shape)
{
    return (Child){world->shapes.slots.items[shape.index].asset, shape.index};
}

static inline Child child_of_child(const Call *call, Child parent, uint32_t index)
{
    return (Child){parent.asset->children[index],
                   parent.slot == NONE ? NONE : shape_table_child(&call->world->shapes, parent.slot, index)};
}

// Runs a maker. If the children have slots, `*slots` gets an array of them.
cairn_status build_asset(const Call *call, Heap *heap, ShapeMaker *maker, const void *def, cairn_asset **asset,
                         uint32_t **slots);

// Declares `call` and `heap` for a public function that has a builder in place of a world, and clears its result.
#define BEGIN_BUILDING(builder, caller, asset)                                                                         \
    Call call ON_SCOPE_EXIT(call_end) = {NULL, (caller), NONE, float_mode_enter(), (builder)};                         \
    Heap heap;                                                                                                         \
    TRY(begin_building(&call, &heap, (asset)))

cairn_status begin_building(const Call *call, Heap *heap, cairn_asset **asset);

// Both run a maker for the public function `caller`. The first gives the result a handle.
cairn_status shape_make(cairn_world *world, const char *caller, ShapeMaker *maker, const void *def, cairn_shape *shape);
cairn_status asset_make(cairn_builder *builder, const char *caller, ShapeMaker *maker, const void *def,
                        cairn_asset **asset);
