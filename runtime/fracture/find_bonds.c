// Finding the bonds and anchors of chunks from where they touch.
#include "physics/fracture/neighbours.h"
#include "physics/fracture/touching.h"
#include "runtime/api/shape_checks.h"
#include "runtime/fracture/convert.h"

#define DEFAULT_GAP 1e-3f // m
#define MAX_GAP 1e3f      // m

cairn_bond_search cairn_bond_search_defaults(const cairn_part *chunks, uint32_t chunk_count)
{
    return (cairn_bond_search){.chunks = chunks, .chunk_count = chunk_count, .gap = DEFAULT_GAP};
}

static cairn_status check_array(const Call *call, const char *what, const void *items, uint32_t count)
{
    if (count > MAX_SHAPE_PARTS)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "there are %u %s, and the limit is %u", count, what,
                         MAX_SHAPE_PARTS);
    return count ? check_pointer(call, what, items) : CAIRN_OK;
}

static cairn_status check_chunk(const Call *call, const cairn_part *chunk)
{
    TRY(check_shape(call, "the chunk's shape", chunk->shape));
    if (!geometry_is_convex(geometry_of_shape(call->world, chunk->shape)))
        return call_fail(call, CAIRN_ERROR_INVALID, "the chunk's shape is not convex");
    TRY(check_vec(call, "the chunk's position", chunk->position, MAX_SHAPE_SIZE));
    return check_rotation(call, "the chunk's rotation", chunk->rotation);
}

static cairn_status check_support(const Call *call, const cairn_part *support)
{
    TRY(check_shape(call, "the support's shape", support->shape));
    TRY(check_vec(call, "the support's position", support->position, MAX_SHAPE_SIZE));
    return check_rotation(call, "the support's rotation", support->rotation);
}

static cairn_status check_search(const Call *call, const cairn_bond_search *search)
{
    TRY(check_pointer(call, "search", search));
    TRY(check_array(call, "chunks", search->chunks, search->chunk_count));
    TRY(check_array(call, "supports", search->supports, search->support_count));
    TRY(check_number(call, "gap", search->gap, 0, MAX_GAP));
    Call each = *call;
    for (each.item = 0; each.item < search->chunk_count; each.item++)
        TRY(check_chunk(&each, &search->chunks[each.item]));
    for (each.item = 0; each.item < search->support_count; each.item++)
        TRY(check_support(&each, &search->supports[each.item]));
    return CAIRN_OK;
}

typedef struct Finding {
    ARRAY(Part) parts; // the chunks, and then the supports
    float gap;
    cairn_bond *bonds;
    uint32_t capacity, count;
} Finding;

static void add_parts(Finding *finding, const cairn_world *world, const cairn_part *parts, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const Transform pose = {vec_from_api(parts[i].position), quat_from_api(parts[i].rotation)};
        ARRAY_PUSH(finding->parts, ((Part){.geometry = geometry_of_shape(world, parts[i].shape), .pose = pose}));
    }
}

static void add_bond(Finding *finding, uint32_t a, uint32_t b, Section section)
{
    if (!section_can_bond(&section))
        return;
    if (finding->count < finding->capacity)
        finding->bonds[finding->count] = bond_of_section(a, b, &section);
    finding->count++;
}

static bool bond_if_touching(void *context, uint32_t a, uint32_t b)
{
    Finding *finding = context;
    add_bond(finding, a, b, find_touch(&finding->parts.items[a], &finding->parts.items[b], finding->gap));
    return finding->count < UINT32_MAX - MAX_SHAPE_PARTS; // which leaves room to count the anchors
}

static bool find_bonds(const cairn_world *world, Heap *heap, const cairn_bond_search *search, Finding *finding)
{
    const uint32_t count = search->chunk_count;
    if (!ARRAY_RESERVE(heap, finding->parts, count + search->support_count + 1))
        return false;
    add_parts(finding, world, search->chunks, count);
    add_parts(finding, world, search->supports, search->support_count);
    const Part *parts = finding->parts.items;
    if (!visit_neighbours(heap, parts, count, search->gap, bond_if_touching, finding))
        return false;
    for (uint32_t i = 0; i < count; i++)
        add_bond(finding, i, CAIRN_NONE, find_footing(&parts[i], &parts[count], search->support_count, search->gap));
    return true;
}

cairn_status cairn_bonds_find(cairn_world *world, const cairn_bond_search *search, cairn_bond *bonds, uint32_t capacity,
                              uint32_t *count)
{
    BEGIN_CALL(world);
    TRY(check_search(&call, search));
    TRY(check_pointer(&call, "count", count));
    if (capacity)
        TRY(check_pointer(&call, "bonds", bonds));
    Heap heap = heap_beside(world);
    Finding finding = {.gap = search->gap, .bonds = bonds, .capacity = capacity};
    const bool found = find_bonds(world, &heap, search, &finding);
    ARRAY_RELEASE(&heap, finding.parts);
    if (!found)
        return allocator_refused(&call);
    return check_list(&call, bonds, capacity, finding.count, count);
}
