#include "physics/graph/split.h"

#include "physics/base/sort.h"
#include "physics/tuning.h"

#define CELL_BITS 6

bool island_is_due_to_split(Island *island)
{
    return island->unsplit_steps && island->unsplit_steps++ > min_u32(1 + island->bodies / SPLIT_DELAY, SPLIT_DELAY);
}

static uint32_t find_root(uint32_t *parents, uint32_t body)
{
    while (parents[body] != body)
        body = parents[body] = parents[parents[body]];
    return body;
}

static void unite_neighbors(const Graph *graph, const Bodies *bodies, uint32_t *parents, uint32_t body)
{
    uint32_t root = find_root(parents, body);
    for (int family = 0; family < FAMILIES; family++) {
        const Constraint *slots = graph->constraints[family].slots.items;
        for (uint32_t id = bodies->nodes[body].first_constraint[family]; id != NONE; id = slots[id].next_owned) {
            if (slots[id].a_type != BODY_DYNAMIC)
                continue;
            const uint32_t other = find_root(parents, slots[id].a);
            parents[max_u32(root, other)] = min_u32(root, other);
            root = min_u32(root, other);
        }
    }
}

// The root of the longest run among keys of (root, body).
static uint32_t largest_piece(const uint64_t *keys, uint32_t count, uint32_t *size)
{
    uint32_t best = 0;
    *size = 0;
    for (uint32_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && keys[end] >> 32 == keys[begin] >> 32)
            end++;
        if (end - begin > *size) {
            *size = end - begin;
            best = begin;
        }
    }
    return best;
}

// Halves the box along its longest side again and again; a body's cell is the list of halves that it lies in.
static void sort_by_place(const Bodies *bodies, uint64_t *keys, uint64_t *scratch, uint32_t count)
{
    const BodyPose *poses = bodies->poses;
    const Position origin = poses[(uint32_t)keys[0]].center;
    Bounds box = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        const Vec3 at = position_sub(poses[(uint32_t)keys[i]].center, origin);
        box = bounds_union(box, (Bounds){at, at});
    }
    int axes[CELL_BITS], bits[CELL_BITS], cuts[3] = {0};
    float sides[3] = {box.upper.x - box.lower.x, box.upper.y - box.lower.y, box.upper.z - box.lower.z};
    const Vec3 scale = {255 * inverse_or_zero(sides[0] + 1e-6f), 255 * inverse_or_zero(sides[1] + 1e-6f),
                        255 * inverse_or_zero(sides[2] + 1e-6f)};
    for (int level = 0; level < CELL_BITS; level++) {
        const int wider = sides[1] > sides[0], axis = sides[2] > sides[wider] ? 2 : wider;
        sides[axis] *= 0.5f;
        axes[level] = axis;
        bits[level] = 7 - cuts[axis]++;
    }
    for (uint32_t i = 0; i < count; i++) {
        const Vec3 at = vec_mul(vec_sub(position_sub(poses[(uint32_t)keys[i]].center, origin), box.lower), scale);
        const uint32_t grid[3] = {(uint32_t)at.x, (uint32_t)at.y, (uint32_t)at.z};
        uint64_t cell = 0;
        for (int level = 0; level < CELL_BITS; level++)
            cell = cell << 1 | (grid[axes[level]] >> bits[level] & 1);
        keys[i] = cell << 32 | (uint32_t)keys[i];
    }
    sort_keys_by_high_half(keys, scratch, count);
}

void island_split(Graph *graph, Bodies *bodies, uint32_t id, uint64_t *keys, uint32_t *parents)
{
    Island *island = island_in_play(&graph->islands, id);
    uint32_t count = 0;
    for (uint32_t body = island->first_body; body != NONE; body = bodies->nodes[body].next) {
        parents[body] = body;
        keys[count++] = body;
    }
    for (uint32_t i = 0; i < count; i++)
        unite_neighbors(graph, bodies, parents, (uint32_t)keys[i]);
    for (uint32_t i = 0; i < count; i++)
        keys[i] |= (uint64_t)find_root(parents, (uint32_t)keys[i]) << 32;
    sort_keys(keys, keys + count, count);

    uint32_t size;
    const uint32_t first = largest_piece(keys, count, &size);
    if (size >= SORT_BY_PLACE_FROM)
        sort_by_place(bodies, keys + first, keys + count, size);
    island->first_body = island->last_body = NONE;
    island->bodies = island->unsplit_steps = 0;
    for (uint32_t i = first; i < first + size; i++)
        island_append(&graph->islands, bodies, id, (uint32_t)keys[i]);
    memmove(keys + first, keys + first + size, (count - first - size) * sizeof *keys);
}

static void move_constraints(const Graph *graph, const Bodies *bodies, uint32_t body, Island *from, Island *to)
{
    for (int family = 0; family < FAMILIES; family++) {
        const Constraint *slots = graph->constraints[family].slots.items;
        for (uint32_t id = bodies->nodes[body].first_constraint[family]; id != NONE; id = slots[id].next_owned) {
            from->constraints[family]--;
            to->constraints[family]++;
        }
    }
}

void island_adopt_pieces(Graph *graph, Bodies *bodies, uint32_t id, const uint64_t *keys, uint32_t count)
{
    Island *whole = island_in_play(&graph->islands, id);
    uint32_t piece_id = NONE;
    for (uint32_t i = 0; i < count - whole->bodies; i++) {
        const bool first = i == 0 || keys[i] >> 32 != keys[i - 1] >> 32;
        piece_id = first ? island_create(&graph->islands, true) : piece_id;
        Island *piece = island_in_play(&graph->islands, piece_id);
        piece->flags |= whole->flags & (ISLAND_TORN | ISLAND_PINNED);
        piece->pace = whole->pace;
        piece->quiet_time = whole->quiet_time;
        piece->quiet_speed = whole->quiet_speed;
        piece->tremble_time = whole->tremble_time;
        if (!first) { // until it has been measured by itself; a lone body needs no such care
            piece->strain = whole->strain;
            piece->unrest = whole->unrest;
        }
        island_append(&graph->islands, bodies, piece_id, (uint32_t)keys[i]);
        move_constraints(graph, bodies, (uint32_t)keys[i], whole, piece);
    }
}
