#include "runtime/state/shape_loan.h"

#include "physics/bodies/level.h"

static void give_role(const ShapeTable *table, uint32_t *roles, uint32_t shape, uint32_t role)
{
    if (roles[shape] >= role)
        return;
    roles[shape] = role;
    for (uint32_t i = 0; i < table->slots.items[shape].asset->child_count; i++)
        give_role(table, roles, shape_table_child(table, shape, i), role);
}

// A shape is needed if it has more uses than the level accounts for. Waiting edits and all that edits have put in place
// count as others.
void find_shape_roles(const cairn_world *world, uint32_t *roles)
{
    const ShapeTable *table = &world->shapes;
    const Bodies *bodies = &world->simulation.bodies;
    uint32_t *uses = roles + table->slots.count;
    count_loaded_shapes(bodies, uses);
    for (uint32_t shape = 0; shape < table->slots.count; shape++) {
        if (uses[shape])
            give_role(table, roles, shape, SHAPE_OF_LEVEL);
        uses[shape] *= 2;
    }
    for (uint32_t i = 0; i < bodies->level.originals.count; i++) {
        const Original *original = &bodies->level.originals.items[i];
        if (original->rows.info.shape != NONE && original->rows.info.shape != bodies->infos[original->body].shape)
            uses[original->rows.info.shape]--;
    }
    for (uint32_t shape = 0; shape < table->slots.count; shape++)
        for (uint32_t i = 0; roles[shape] && i < table->slots.items[shape].asset->child_count; i++)
            uses[shape_table_child(table, shape, i)]++;
    for (uint32_t shape = 0; shape < table->slots.count; shape++)
        if (roles[shape] && uses[shape] != table->slots.items[shape].uses)
            give_role(table, roles, shape, SHAPE_NEEDED);
}

static uint64_t hash_of(const ShapeLoan *loan, uint32_t shape)
{
    return loan->lender->shapes.slots.items[shape].geometry->hash;
}

static uint32_t *place_for(const ShapeLoan *loan, uint64_t hash)
{
    uint32_t at = (uint32_t)(hash % loan->places.count);
    while (loan->places.items[at] && hash_of(loan, loan->places.items[at] - 1) != hash)
        at = (at + 1) % loan->places.count;
    return &loan->places.items[at];
}

static bool fill_with_zeros(Heap *heap, IndexArray *array, uint32_t count)
{
    if (!ARRAY_RESERVE(heap, *array, count))
        return false;
    memset(array->items, 0, count * sizeof *array->items);
    array->count = count;
    return true;
}

bool shape_loan_open(ShapeLoan *loan)
{
    const ShapeTable *table = &loan->lender->shapes;
    if (loan->places.count)
        return true;
    if (!fill_with_zeros(&loan->borrower->heap, &loan->copies, table->slots.count + 1) ||
        !fill_with_zeros(&loan->borrower->heap, &loan->places, 2 * table->slots.count + 1))
        return false;
    for (uint32_t shape = table->slots.count; shape--;)
        if (shape_slot_is_live(&table->slots.items[shape]))
            *place_for(loan, hash_of(loan, shape)) = shape + 1;
    return true;
}

void shape_loan_close(ShapeLoan *loan)
{
    ARRAY_RELEASE(&loan->borrower->heap, loan->places);
    ARRAY_RELEASE(&loan->borrower->heap, loan->copies);
    *loan = (ShapeLoan){.lender = loan->lender, .borrower = loan->borrower};
}

uint32_t shape_loan_find(const ShapeLoan *loan, uint64_t hash)
{
    return *place_for(loan, hash) - 1;
}

static uint32_t *copy_of(const ShapeLoan *loan, uint32_t shape)
{
    return &loan->copies.items[shape_loan_find(loan, hash_of(loan, shape))];
}

bool shape_loan_has_children(const ShapeLoan *loan, uint32_t shape)
{
    const ShapeTable *table = &loan->lender->shapes;
    for (uint32_t i = 0; i < table->slots.items[shape].asset->child_count; i++)
        if (!*copy_of(loan, shape_table_child(table, shape, i)))
            return false;
    return true;
}

uint32_t shape_loan_copy(ShapeLoan *loan, uint32_t shape)
{
    const ShapeTable *from = &loan->lender->shapes;
    cairn_world *borrower = loan->borrower;
    cairn_asset *asset = from->slots.items[shape].asset;
    uint32_t *children = NULL;
    if (!shape_table_reserve(&borrower->shapes, &borrower->heap, 1, 1))
        return NONE;
    if (asset->child_count) {
        children = heap_allocate(&borrower->heap, asset->child_count * sizeof *children);
        if (!children)
            return NONE;
    }
    for (uint32_t i = 0; i < asset->child_count; i++)
        children[i] = *copy_of(loan, shape_table_child(from, shape, i)) - 1;
    const uint32_t slot = shape_table_add(&borrower->shapes, asset_retain(asset), children);
    if (!*copy_of(loan, shape))
        *copy_of(loan, shape) = slot + 1;
    return slot;
}

uint32_t shape_loan_borrow(ShapeLoan *loan, uint32_t shape)
{
    const ShapeTable *from = &loan->lender->shapes;
    ShapeTable *to = &loan->borrower->shapes;
    const Geometry *same_slot = shape < to->slots.count ? to->slots.items[shape].geometry : NULL;
    if (same_slot && same_slot->hash == hash_of(loan, shape) && *copy_of(loan, shape))
        return shape; // of several equal ones, this keeps its handle
    if (*copy_of(loan, shape))
        return *copy_of(loan, shape) - 1;
    for (uint32_t i = 0; i < from->slots.items[shape].asset->child_count; i++)
        if (shape_loan_borrow(loan, shape_table_child(from, shape, i)) == NONE)
            return NONE;
    const uint32_t slot = shape_loan_copy(loan, shape);
    if (slot != NONE)
        shape_table_make_implicit(to, slot);
    return slot;
}

void shape_loan_drop_unused(ShapeLoan *loan)
{
    for (uint32_t i = 0; i < loan->copies.count; i++)
        if (loan->copies.items[i])
            shape_table_drop_unused(&loan->borrower->shapes, &loan->borrower->heap, loan->copies.items[i] - 1);
}
