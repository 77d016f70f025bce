#include "physics/shapes/compound_copy.h"

#include "physics/base/precise.h"
#include "physics/shapes/block.h"
#include "physics/shapes/quads.h"
#include "physics/tuning.h"

#define CELLS_PER_METRE 256.0
#define GRID_CELLS (1U << 30)
#define GRID_ORIGIN 0x20555555U // off every coarse boundary, so that parts round the origin share their first digits
#define HIGH_DIGITS 30

enum { HAS_SOLID = 1, HAS_SENSOR = 2, HAS_FILTER = 4, ONLY_STATIC = 8 };

// RADIX_DEPTH digits of two bits: 90 bits of place, and then the id, which tells apart parts in one cell.
typedef struct Key {
    uint64_t high, low;
} Key;

// What a node has beyond its boxes.
typedef struct Branch {
    Quad thinnest, largest; // m, of the solid parts in each lane
    Key key;                // all below it have the same digits before `digit`
    uint8_t traits[4];
    uint32_t digit; // which picks the lane
    uint32_t next_free, unused;
} Branch;

// All that is in one lane of a node.
typedef struct Lane {
    Bounds box;
    float thinnest, largest;
    uint32_t traits;
    uint32_t child, count;
} Lane;

// The nodes from the root down, and the lane that was taken in each.
typedef struct Path {
    uint32_t nodes[RADIX_DEPTH + 1];
    uint8_t lanes[RADIX_DEPTH + 1];
    uint32_t last;
} Path;

static const Lane empty_lane = {
    {{HUGE_FLOAT, HUGE_FLOAT, HUGE_FLOAT}, {-HUGE_FLOAT, -HUGE_FLOAT, -HUGE_FLOAT}}, HUGE_FLOAT, 0, 0, NONE, 0};

static BvhNode *node_at(const CompoundCopy *copy, uint32_t index)
{
    return (BvhNode *)compound_nodes(&copy->compound) + index;
}

static Branch *branch_at(const CompoundCopy *copy, uint32_t index)
{
    return (Branch *)block_array(copy, copy->branches_at) + index;
}

// Puts two zeros after each of 20 bits.
static uint64_t spread(uint64_t bits)
{
    bits = (bits | bits << 32) & 0x001F00000000FFFFU;
    bits = (bits | bits << 16) & 0x001F0000FF0000FFU;
    bits = (bits | bits << 8) & 0x100F00F00F00F00FU;
    bits = (bits | bits << 4) & 0x10C30C30C30C30C3U;
    return (bits | bits << 2) & 0x1249249249249249U;
}

static Key key_of(const CompoundCopy *copy, uint32_t id)
{
    const Vec3 center = bounds_center(compound_parts(&copy->compound)[id].bounds);
    Key key = {0, 0};
    for (int axis = 0; axis < 3; axis++) {
        const double place = (double)vec_at(center, axis) * CELLS_PER_METRE + GRID_ORIGIN;
        const uint32_t cell = place > 0 ? (uint32_t)min_double(place, GRID_CELLS - 1) : 0;
        key.high |= spread(cell >> 10) << axis;
        key.low |= spread(cell & 1023) << axis;
    }
    key.low = key.low << 22 | id;
    return key;
}

static uint32_t digit_of(Key key, uint32_t digit)
{
    return (digit < HIGH_DIGITS ? key.high >> 2 * (HIGH_DIGITS - 1 - digit)
                                : key.low >> 2 * (RADIX_DEPTH - 1 - digit)) &
           3;
}

static uint32_t highest_digit(uint64_t bits)
{
    return (bits >> 32 ? 32 + highest_bit((uint32_t)(bits >> 32)) : highest_bit((uint32_t)bits)) / 2;
}

static uint32_t shared_digits(Key a, Key b)
{
    if (a.high != b.high)
        return HIGH_DIGITS - 1 - highest_digit(a.high ^ b.high);
    return a.low != b.low ? RADIX_DEPTH - 1 - highest_digit(a.low ^ b.low) : RADIX_DEPTH;
}

static Lane read_lane(const CompoundCopy *copy, uint32_t index, uint32_t lane)
{
    const BvhNode *node = node_at(copy, index);
    const Branch *branch = branch_at(copy, index);
    return (Lane){{{node->lower[0][lane], node->lower[1][lane], node->lower[2][lane]},
                   {node->upper[0][lane], node->upper[1][lane], node->upper[2][lane]}},
                  branch->thinnest[lane],
                  branch->largest[lane],
                  branch->traits[lane],
                  node->child[lane],
                  node->count[lane]};
}

static void write_lane(CompoundCopy *copy, uint32_t index, uint32_t lane, const Lane *contents)
{
    BvhNode *node = node_at(copy, index);
    Branch *branch = branch_at(copy, index);
    for (int axis = 0; axis < 3; axis++) {
        node->lower[axis][lane] = vec_at(contents->box.lower, axis);
        node->upper[axis][lane] = vec_at(contents->box.upper, axis);
    }
    node->child[lane] = contents->child;
    node->count[lane] = contents->count;
    branch->thinnest[lane] = contents->thinnest;
    branch->largest[lane] = contents->largest;
    branch->traits[lane] = (uint8_t)contents->traits;
}

static Lane lane_of_part(const CompoundCopy *copy, uint32_t id)
{
    const Part *part = &compound_parts(&copy->compound)[id];
    const Geometry *geometry = part->geometry;
    return (Lane){part->bounds,
                  part->sensor ? HUGE_FLOAT : geometry->inner_radius,
                  part->sensor ? 0 : geometry_scale(geometry),
                  (part->sensor ? HAS_SENSOR : HAS_SOLID) | (part->has_filter ? HAS_FILTER : 0U) |
                      (geometry->only_static ? ONLY_STATIC : 0U),
                  id,
                  1};
}

static float least_of(Quad lanes)
{
    return -largest_everywhere(-lanes)[0];
}

static float most_of(Quad lanes)
{
    return largest_everywhere(lanes)[0];
}

static Lane lane_of_node(const CompoundCopy *copy, uint32_t index)
{
    const BvhNode *node = node_at(copy, index);
    const Branch *branch = branch_at(copy, index);
    return (Lane){{{least_of(node->lower[0]), least_of(node->lower[1]), least_of(node->lower[2])},
                   {most_of(node->upper[0]), most_of(node->upper[1]), most_of(node->upper[2])}},
                  least_of(branch->thinnest),
                  most_of(branch->largest),
                  (uint32_t)(branch->traits[0] | branch->traits[1] | branch->traits[2] | branch->traits[3]),
                  index,
                  0};
}

static void sum_up(CompoundCopy *copy)
{
    const Lane all = lane_of_node(copy, 0);
    Geometry *geometry = &copy->compound.geometry;
    geometry->core = all.traits ? all.box : (Bounds){vec_splat(0), vec_splat(0)};
    geometry->unit_mass.center = bounds_center(geometry->core);
    geometry->outer_radius = all.traits ? max_float(vec_length(bounds_half(all.box)), all.largest) : SHAPELESS_RADIUS;
    geometry->has_solid = all.traits & HAS_SOLID;
    geometry->has_sensor = all.traits & HAS_SENSOR;
    geometry->has_part_filters = all.traits & HAS_FILTER;
    geometry->only_static = all.traits & ONLY_STATIC;
    geometry->inner_radius = geometry->has_solid ? all.thinnest : 0;
    copy->compound.part_size = all.largest;
}

// Fills the path's last lane, and brings those above it up to date.
static void write_along(CompoundCopy *copy, const Path *path, Lane contents)
{
    for (uint32_t depth = path->last;; depth--) {
        write_lane(copy, path->nodes[depth], path->lanes[depth], &contents);
        if (!depth)
            break;
        contents = lane_of_node(copy, path->nodes[depth]);
    }
    sum_up(copy);
}

// Goes down as far as the nodes agree with the key.
static void descend(const CompoundCopy *copy, Key key, Path *path)
{
    uint32_t index = 0;
    for (path->last = 0;; path->last++) {
        const uint32_t lane = digit_of(key, branch_at(copy, index)->digit);
        const BvhNode *node = node_at(copy, index);
        path->nodes[path->last] = index;
        path->lanes[path->last] = (uint8_t)lane;
        index = node->child[lane];
        if (node->count[lane] || index == NONE ||
            shared_digits(key, branch_at(copy, index)->key) < branch_at(copy, index)->digit)
            return;
    }
}

static bool find(const CompoundCopy *copy, uint32_t id, Path *path)
{
    descend(copy, key_of(copy, id), path);
    const BvhNode *node = node_at(copy, path->nodes[path->last]);
    return node->count[path->lanes[path->last]] && node->child[path->lanes[path->last]] == id;
}

static uint32_t add_node(CompoundCopy *copy, Key key, uint32_t digit)
{
    const uint32_t index = copy->first_free == NONE ? copy->node_count++ : copy->first_free;
    if (index == copy->first_free)
        copy->first_free = branch_at(copy, index)->next_free;
    *branch_at(copy, index) = (Branch){.key = key, .digit = digit};
    for (uint32_t lane = 0; lane < 4; lane++)
        write_lane(copy, index, lane, &empty_lane);
    return index;
}

bool compound_copy_holds(const CompoundCopy *copy, uint32_t id)
{
    Path path;
    return find(copy, id, &path);
}

// Finds or makes an empty lane for the part. The boxes above it are then out of date.
static void make_place(CompoundCopy *copy, uint32_t id, Path *path)
{
    const Key key = key_of(copy, id);
    descend(copy, key, path);
    copy->compound.present_count++;
    const uint32_t index = path->nodes[path->last], lane = path->lanes[path->last];
    const Lane taken = read_lane(copy, index, lane);
    if (taken.child == NONE)
        return;
    const Key other = taken.count ? key_of(copy, taken.child) : branch_at(copy, taken.child)->key;
    const uint32_t digit = shared_digits(key, other), fork = add_node(copy, key, digit);
    write_lane(copy, fork, digit_of(other, digit), &taken);
    node_at(copy, index)->child[lane] = fork;
    node_at(copy, index)->count[lane] = 0;
    path->nodes[++path->last] = fork;
    path->lanes[path->last] = (uint8_t)digit_of(key, digit);
}

void compound_copy_insert(CompoundCopy *copy, uint32_t id)
{
    Path path;
    make_place(copy, id, &path);
    write_along(copy, &path, lane_of_part(copy, id));
}

static void refit_below(CompoundCopy *copy, uint32_t index)
{
    const BvhNode *node = node_at(copy, index);
    for (uint32_t lane = 0; lane < 4; lane++) {
        if (node->count[lane] || node->child[lane] == NONE)
            continue;
        refit_below(copy, node->child[lane]);
        const Lane contents = lane_of_node(copy, node->child[lane]);
        write_lane(copy, index, lane, &contents);
    }
}

void compound_copy_fill(CompoundCopy *copy, uint32_t count)
{
    for (uint32_t id = 0; id < count; id++) {
        Path path;
        make_place(copy, id, &path);
        const Lane contents = lane_of_part(copy, id);
        write_lane(copy, path.nodes[path.last], path.lanes[path.last], &contents);
    }
    refit_below(copy, 0);
    sum_up(copy);
}

void compound_copy_remove(CompoundCopy *copy, uint32_t id)
{
    Path path;
    if (!find(copy, id, &path))
        return;
    const uint32_t index = path.nodes[path.last];
    uint32_t others = 0;
    for (uint32_t lane = 0; lane < 4; lane++)
        others |= (uint32_t)(lane != path.lanes[path.last] && node_at(copy, index)->child[lane] != NONE) << lane;
    Lane contents = empty_lane;
    if (path.last && count_bits(others) == 1) { // only the root may have one child
        contents = read_lane(copy, index, lowest_bit(others));
        branch_at(copy, index)->next_free = copy->first_free;
        copy->first_free = index;
        path.last--;
    }
    copy->compound.present_count--;
    write_along(copy, &path, contents);
}

void compound_copy_set_part(CompoundCopy *copy, uint32_t id, const Part *part)
{
    ((Part *)block_at(copy, copy->compound.parts_at))[id] = *part;
}

// A tree of n parts has at most n nodes.
static CompoundCopy layout_of(uint32_t room, bool owns_parts)
{
    CompoundCopy layout = {.first_free = NONE};
    size_t bytes = sizeof layout;
    layout.compound.nodes_at = block_append(&bytes, max_u32(room, 1), sizeof(BvhNode));
    layout.branches_at = block_append(&bytes, max_u32(room, 1), sizeof(Branch));
    layout.compound.parts_at = block_append(&bytes, owns_parts ? room : 0, sizeof(Part));
    layout.compound.geometry.bytes = bytes;
    return layout;
}

size_t compound_copy_bytes(uint32_t room, bool owns_parts)
{
    return (size_t)layout_of(room, owns_parts).compound.geometry.bytes;
}

CompoundCopy *compound_copy_begin(void *block, const Compound *base, uint32_t room, bool owns_parts)
{
    CompoundCopy *copy = block;
    *copy = layout_of(room, owns_parts);
    Compound *compound = &copy->compound;
    compound->geometry.kind = base->geometry.kind;
    compound->geometry.form = base->geometry.form;
    compound->geometry.traits = base->geometry.traits | SHAPE_EDITED;
    compound->geometry.unit_mass.axes = QUAT_IDENTITY;
    compound->part_count = owns_parts ? room : base->part_count;
    compound->borrowed_parts = owns_parts ? NULL : compound_parts(base);
    if (owns_parts) {
        Part *parts = block_fill(copy, compound->parts_at, compound_parts(base), base->part_count * sizeof(Part));
        memset(parts + base->part_count, 0, (room - base->part_count) * sizeof(Part));
    }
    add_node(copy, (Key){0, 0}, 0);
    sum_up(copy);
    return copy;
}
