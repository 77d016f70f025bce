#include "physics/graph/split.h"

#include "physics/base/sort.h"
#include "physics/tuning.h"

#define CELL_BITS 6
#define MAY_LOWER_COLORS ((uint64_t)1 << 32) // beside a listed body: of the contacts that it owns

bool island_is_due_to_split(Island *island)
{
    return island->unsplit_steps && island->unsplit_steps++ > min_u32(1 + island->bodies / SPLIT_DELAY, SPLIT_DELAY);
}

// From both ends at once, since each link is a cache miss.
void island_list_bodies(const Graph *graph, const Bodies *bodies, uint32_t id, uint64_t *keys, uint32_t *parents)
{
    const Island *island = &graph->islands.slots.items[id];
    uint32_t front = island->first_body, back = island->last_body;
    for (uint32_t i = 0; i < divide_up(island->bodies, 2); i++) {
        keys[i] = parents[front] = front;
        keys[island->bodies - 1 - i] = parents[back] = back;
        front = bodies->nodes[front].next;
        back = bodies->nodes[back].previous;
    }
}

// Any body above another in its tree will do as its parent, so jobs that shorten one path at once do no harm.
static uint32_t find_root(uint32_t *parents, uint32_t body)
{
    for (;;) {
        const uint32_t parent = shared_load_index(&parents[body]), above = shared_load_index(&parents[parent]);
        if (above == parent)
            return parent;
        shared_store_index(&parents[body], above);
        body = above;
    }
}

// Returns the root of both. The lower root always wins, so in the end it is the piece's lowest body, in whatever order
// the jobs came.
static uint32_t unite(uint32_t *parents, uint32_t a, uint32_t b)
{
    do {
        a = find_root(parents, a);
        b = find_root(parents, b);
    } while (a != b && !shared_replace_index(&parents[max_u32(a, b)], max_u32(a, b), min_u32(a, b)));
    return min_u32(a, b);
}

// The overflow colour is left alone, since the solver makes fans of it.
static bool can_be_lowered(const Bodies *bodies, const Constraint *contact)
{
    return contact->color != OVERFLOW_COLOR && free_color(bodies, contact) < contact->color;
}

// Returns whether a contact that it owns can have a lower colour.
static bool connect_body(const Graph *graph, const Bodies *bodies, uint32_t *parents, uint32_t body)
{
    bool may_lower = false;
    uint32_t root = body;
    for (int family = 0; family < FAMILIES; family++) {
        const Constraint *slots = graph->constraints[family].slots.items;
        for (uint32_t id = bodies->nodes[body].first_constraint[family]; id != NONE; id = slots[id].next_owned) {
            root = slots[id].a_type == BODY_DYNAMIC ? unite(parents, root, slots[id].a) : root;
            may_lower |= family == FAMILY_CONTACT && can_be_lowered(bodies, &slots[id]);
        }
    }
    return may_lower;
}

void connect_bodies(const Graph *graph, const Bodies *bodies, uint64_t *keys, uint32_t count, uint32_t *parents)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t ahead =
            bodies->nodes[(uint32_t)keys[min_u32(i + 6, count - 1)]].first_constraint[FAMILY_CONTACT];
        if (ahead != NONE)
            prefetch(contact_at(graph, ahead));
        keys[i] |= connect_body(graph, bodies, parents, (uint32_t)keys[i]) ? MAY_LOWER_COLORS : 0;
    }
}

static void lower_colors(Graph *graph, Bodies *bodies, uint32_t body)
{
    for (uint32_t id = bodies->nodes[body].first_constraint[FAMILY_CONTACT]; id != NONE;
         id = contact_at(graph, id)->next_owned)
        if (can_be_lowered(bodies, contact_at(graph, id)))
            constraint_lower_color(&graph->constraints[FAMILY_CONTACT], bodies, id);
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

void island_split(Graph *graph, Bodies *bodies, uint32_t id, uint64_t *keys, uint64_t *scratch, uint32_t *parents)
{
    Island *island = island_in_play(&graph->islands, id);
    const uint32_t count = island->bodies;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t body = (uint32_t)keys[i];
        if (keys[i] & MAY_LOWER_COLORS && count >= SORT_BY_PLACE_FROM)
            lower_colors(graph, bodies, body);
        keys[i] = (uint64_t)find_root(parents, body) << 32 | body;
    }
    sort_keys(keys, scratch, count);

    uint32_t size;
    const uint32_t first = largest_piece(keys, count, &size);
    if (size >= SORT_BY_PLACE_FROM)
        sort_by_place(bodies, keys + first, scratch, size);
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
