#include "physics/fracture/voronoi.h"

#define LEAF_SITES 4

static Precise unstretch(const Voronoi *voronoi, Precise point)
{
    return (Precise){point.x / voronoi->stretch.x, point.y / voronoi->stretch.y, point.z / voronoi->stretch.z};
}

bool voronoi_begin(Voronoi *voronoi, Heap *heap, const Hull *hull, Vec3 stretch)
{
    *voronoi = (Voronoi){.heap = heap, .stretch = precise(stretch)};
    // The box is a little too large, so that it leaves a face only where planes meet at a very sharp edge.
    const Bounds core = hull->geometry.core;
    const Precise margin = precise_scale(precise_between(core.lower, core.upper), 1e-3);
    if (!cell_set_box(heap, &voronoi->solid, precise_sub(precise(core.lower), margin),
                      precise_add(precise(core.upper), margin), NONE))
        return false;
    for (uint32_t f = 0; f < hull->face_count; f++) {
        const Precise normal = precise(hull_faces(hull)[f].normal);
        const HalfSpace plane = {precise_normalize(normal), hull_faces(hull)[f].offset / precise_length(normal)};
        if (!cell_cut(heap, &voronoi->solid, plane, NONE))
            return false;
    }
    cell_scale(&voronoi->solid, unstretch(voronoi, (Precise){1, 1, 1}));
    return true;
}

bool voronoi_index(Voronoi *voronoi)
{
    BvhDraft *tree = &voronoi->tree;
    tree->items.count = tree->order.count = tree->nodes.count = 0;
    if (!bvh_draft_reserve(voronoi->heap, tree, voronoi->sites.count))
        return false;
    for (uint32_t i = 0; i < voronoi->sites.count; i++)
        ARRAY_PUSH(tree->items, bvh_item(bounds_at((Bounds){0}, voronoi->sites.items[i])));
    return bvh_build(voronoi->heap, LEAF_SITES, tree);
}

// The search for the sites that bound one cell.
typedef struct Search {
    Voronoi *voronoi;
    uint32_t site;
    Precise from;
    double reach; // from the site to the cell's farthest corner
} Search;

static double squared_distance_to_lane(const BvhNode *node, uint32_t lane, Precise point)
{
    const double at[3] = {point.x, point.y, point.z};
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double outside = max_double(node->lower[axis][lane] - at[axis], at[axis] - node->upper[axis][lane]);
        sum += outside > 0 ? outside * outside : 0;
    }
    return sum;
}

// A site cuts the cell only if some corner is nearer to it than to the cell's own.
static bool lane_may_cut(const Search *search, const BvhNode *node, uint32_t lane)
{
    const PreciseArray *corners = &search->voronoi->cell.corners;
    for (uint32_t i = 0; i < corners->count; i++) {
        const Precise arm = precise_sub(corners->items[i], search->from);
        if (squared_distance_to_lane(node, lane, corners->items[i]) <= precise_dot(arm, arm))
            return true;
    }
    return false;
}

static bool cut_by_site(Search *search, uint32_t other)
{
    Voronoi *voronoi = search->voronoi;
    const Precise between = precise_sub(voronoi->sites.items[other], search->from);
    const double distance = precise_length(between);
    if (distance == 0 && other < search->site)
        voronoi->cell.faces.count = voronoi->cell.corners.count = 0;
    if (distance == 0 || distance > 2 * search->reach)
        return true;
    const Precise normal = precise_normalize(between);
    const HalfSpace bisector = {normal, precise_dot(normal, search->from) + distance / 2};
    return cell_cut(voronoi->heap, &voronoi->cell, bisector, other);
}

static bool cut_by_leaf(Search *search, uint32_t first, uint32_t count)
{
    for (uint32_t i = first; i < first + count; i++)
        if (!cut_by_site(search, search->voronoi->tree.order.items[i]))
            return false;
    search->reach = cell_reach(&search->voronoi->cell, search->from);
    return true;
}

// Nearer children go first, since their cuts rule out the most.
static bool cut_by_node(Search *search, uint32_t index)
{
    const BvhNode *node = &search->voronoi->tree.nodes.items[index];
    double squared[4];
    for (uint32_t lane = 0; lane < 4; lane++)
        squared[lane] = node->child[lane] == NONE ? INFINITY : squared_distance_to_lane(node, lane, search->from);
    for (;;) {
        uint32_t lane = 0;
        for (uint32_t i = 1; i < 4; i++)
            lane = squared[i] < squared[lane] ? i : lane;
        if (squared[lane] > 4 * search->reach * search->reach)
            return true;
        squared[lane] = INFINITY;
        if (!lane_may_cut(search, node, lane))
            continue;
        if (node->count[lane] ? !cut_by_leaf(search, node->child[lane], node->count[lane])
                              : !cut_by_node(search, node->child[lane]))
            return false;
    }
}

bool voronoi_cut_cell(Voronoi *voronoi, uint32_t site)
{
    const Precise from = voronoi->sites.items[site];
    if (!cell_copy(voronoi->heap, &voronoi->cell, &voronoi->solid) ||
        !cut_by_node(&(Search){voronoi, site, from, cell_reach(&voronoi->solid, from)}, 0))
        return false;
    cell_scale(&voronoi->cell, voronoi->stretch);
    return true;
}

bool voronoi_place_sites(Voronoi *voronoi, const Vec3 *sites, uint32_t count)
{
    if (!ARRAY_RESERVE(voronoi->heap, voronoi->sites, count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(voronoi->sites, unstretch(voronoi, precise(sites[i])));
    return voronoi_index(voronoi);
}

// From 0 up to 1, by SplitMix64 (Steele, Lea and Flood, 2014).
static double next_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

// The gaps between three sorted numbers are even over the barycentric coordinates.
static Precise random_point_in(const Precise tetrahedron[4], uint64_t *state)
{
    const double a = next_random(state);
    const double b = next_random(state);
    const double c = next_random(state);
    const double low = min_double(min_double(a, b), c), high = max_double(max_double(a, b), c);
    const double middle = max_double(min_double(a, b), min_double(max_double(a, b), c));
    return precise_add(
        precise_add(precise_scale(tetrahedron[0], low), precise_scale(tetrahedron[1], middle - low)),
        precise_add(precise_scale(tetrahedron[2], high - middle), precise_scale(tetrahedron[3], 1 - high)));
}

// Cuts the solid into tetrahedra about its centroid, and gives each its share of the sites. Unlike drawing points from
// its box until one is inside, this takes no longer for a sliver.
static void scatter(Voronoi *voronoi, uint32_t count, uint64_t state)
{
    const Cell *solid = &voronoi->solid;
    const CellSize size = cell_measure(solid);
    double due = next_random(&state);
    Precise corners[4] = {size.centroid};
    for (uint32_t f = 0; f < solid->faces.count; f++) {
        const CellFace *face = &solid->faces.items[f];
        for (uint32_t i = 2; i < face->count; i++) {
            corners[1] = solid->corners.items[face->first];
            corners[2] = solid->corners.items[face->first + i - 1];
            corners[3] = solid->corners.items[face->first + i];
            const Precise area =
                precise_cross(precise_sub(corners[2], corners[1]), precise_sub(corners[3], corners[1]));
            due += precise_dot(area, precise_sub(corners[1], corners[0])) / (6 * size.volume) * count;
            while (voronoi->sites.count + 1 <= due && voronoi->sites.count < count)
                ARRAY_PUSH(voronoi->sites, random_point_in(corners, &state));
        }
    }
    while (voronoi->sites.count < count) // rounding left one over
        ARRAY_PUSH(voronoi->sites, random_point_in(corners, &state));
}

// The moved sites wait behind the others in their array until every cell has been cut.
static bool relax(Voronoi *voronoi)
{
    const uint32_t count = voronoi->sites.count;
    if (!ARRAY_RESERVE(voronoi->heap, voronoi->sites, 2 * (size_t)count))
        return false;
    Precise *sites = voronoi->sites.items;
    for (uint32_t i = 0; i < count; i++) {
        if (!voronoi_cut_cell(voronoi, i))
            return false;
        const CellSize size = cell_measure(&voronoi->cell);
        sites[count + i] = size.volume > 0 ? unstretch(voronoi, size.centroid) : sites[i];
    }
    for (uint32_t i = 0; i < count; i++)
        sites[i] = sites[count + i];
    return voronoi_index(voronoi);
}

bool voronoi_scatter_sites(Voronoi *voronoi, uint32_t count, uint64_t seed, uint32_t relaxations)
{
    if (!ARRAY_RESERVE(voronoi->heap, voronoi->sites, count))
        return false;
    scatter(voronoi, count, seed);
    bool done = voronoi_index(voronoi);
    for (uint32_t i = 0; i < relaxations && done; i++)
        done = relax(voronoi);
    return done;
}

void voronoi_release(Voronoi *voronoi)
{
    cell_release(voronoi->heap, &voronoi->solid);
    cell_release(voronoi->heap, &voronoi->cell);
    ARRAY_RELEASE(voronoi->heap, voronoi->sites);
    bvh_draft_release(voronoi->heap, &voronoi->tree);
}
