// A height field's triangles with their bends, and those that are in a box.
#include "physics/shapes/gathering.h"
#include "physics/shapes/height_field/tiles.h"

#define MOST_DIRECT_STRIPS 32
#define STEEPEST 1e6f // slopes are cut off here, so that their fourth powers stay finite

ALWAYS_INLINE Wide slope(Wide from, Wide to, float per_metre)
{
    return wide_clamp((to - from) * per_metre, wide_splat(-STEEPEST), wide_splat(STEEPEST));
}

// An edge has the slope `along`, and across it the slope changes from `before` to `after`.
typedef struct Fold {
    Wide along, before, after;
} Fold;

enum { DIAGONAL, LEFT, FAR_SIDE, RIGHT, NEAR_SIDE, FOLDS };

#define EACH_FOLD(i) UNROLLED for (int i = 0; i < FOLDS; i++) // NOLINT(bugprone-macro-parentheses)

// Each bend is a chain of five roots and divisions. The edges go through it abreast, so that their waits overlap.
ALWAYS_INLINE void find_bends(const Fold folds[FOLDS], WideInt bends[FOLDS])
{
    Wide rise[FOLDS], run[FOLDS];
    EACH_FOLD(i)
    {
        const Wide stretch = 1.0f + folds[i].along * folds[i].along;
        run[i] = stretch + folds[i].before * folds[i].after;
        rise[i] = wide_abs(folds[i].before - folds[i].after) * wide_sqrt(stretch);
    }
    EACH_FOLD(i)
    {
        bends[i] = (rise[i] > EDGE_FLAT_SINE * run[i]) & 255;
    }
    // Adding a vector's length to its first coordinate halves its angle.
    UNROLLED for (int halvings = 0; halvings < 2; halvings++)
    {
        EACH_FOLD(i)
        {
            run[i] += wide_sqrt(run[i] * run[i] + rise[i] * rise[i]);
        }
    }
    EACH_FOLD(i)
    {
        const Wide size = wide_min((float)BEND_SCALE * wide_sqrt(rise[i] / run[i]) + 1.0f, wide_splat(BEND_SCALE - 1));
        const Mask rises = folds[i].before < folds[i].after;
        bends[i] &= (quad_to_ints(size) ^ rises) - rises;
    }
}

ALWAYS_INLINE WideInt or_boundary(Mask has_neighbour, WideInt bend)
{
    return (has_neighbour & bend) | (~has_neighbour & (BEND_BOUNDARY & 255));
}

// Of the first and the second triangle of each cell.
ALWAYS_INLINE void strip_bends(const HeightField *field, uint32_t i, uint32_t k, const Strip *strip, WideInt bends[2])
{
    const float *at = height_at(field, i, k);
    const ptrdiff_t row = (ptrdiff_t)field->row_length;
    const float x = field->spacing_x, z = field->spacing_z, per_x = 1 / x, per_z = 1 / z,
                per_diagonal = 1 / sqrtf(x * x + z * z);
    const Wide first = strip->first.y, last = strip->last.y;
    const Wide x_slopes[2] = {slope(strip->along_z.y, last, per_x), slope(first, strip->along_x.y, per_x)};
    const Wide z_slopes[2] = {slope(first, strip->along_z.y, per_z), slope(strip->along_x.y, last, per_z)};
    const Fold folds[FOLDS] = {
        [DIAGONAL] = {slope(first, last, per_diagonal), (x_slopes[0] * z - z_slopes[0] * x) * per_diagonal,
                      (x_slopes[1] * z - z_slopes[1] * x) * per_diagonal},
        [LEFT] = {z_slopes[0], slope(quad_load(at - 1), first, per_x), x_slopes[0]},
        [FAR_SIDE] = {x_slopes[0], z_slopes[0], slope(last, quad_load(at + 2 * row + 1), per_z)},
        [RIGHT] = {z_slopes[1], x_slopes[1], slope(last, quad_load(at + row + 2), per_x)},
        [NEAR_SIDE] = {x_slopes[1], slope(quad_load(at - row), first, per_z), z_slopes[1]},
    };
    WideInt of[FOLDS];
    find_bends(folds, of);
    const WideInt diagonal = of[DIAGONAL], left = of[LEFT], far = of[FAR_SIDE], right = of[RIGHT], near = of[NEAR_SIDE];
    if (!field->has_holes && i && k && i + 5 < field->count_x && k + 2 < field->count_z) {
        bends[0] = left | far << 8 | diagonal << 16;
        bends[1] = diagonal | right << 8 | near << 16;
        return;
    }
    bends[0] = or_boundary(strip_ground(field, i - 1, k), left) | or_boundary(strip_ground(field, i, k + 1), far) << 8 |
               diagonal << 16;
    bends[1] = diagonal | or_boundary(strip_ground(field, i + 1, k), right) << 8 |
               or_boundary(strip_ground(field, i, k - 1), near) << 16;
}

// One quad of each lane's PackedTriangle.
ALWAYS_INLINE void pack_corner(Wide3 corner, WideInt word, Wide quads[4])
{
    const Wide4 rows = transpose_quads(corner.x, corner.y, corner.z, wide_from_bits(word));
    quads[0] = rows.x, quads[1] = rows.y, quads[2] = rows.z, quads[3] = rows.w;
}

uint32_t pack_strip(const HeightField *field, uint32_t i, uint32_t k, uint32_t lanes, bool with_bends,
                    PackedTriangle *triangles)
{
    const Strip strip = strip_at(field, i, k);
    const uint32_t cell = cell_number(field, i, k);
    const WideInt index = (WideInt){0, 2, 4, 6} + (int32_t)(2 * cell), none = wide_splat_int(0);
    WideInt bends[2] = {none, none};
    if (with_bends)
        strip_bends(field, i, k, &strip, bends);
    Wide quads[6][4];
    pack_corner(strip.first, index, quads[0]);
    pack_corner(strip.along_z, bends[0], quads[1]);
    pack_corner(strip.last, none, quads[2]);
    pack_corner(strip.first, index + 1, quads[3]);
    pack_corner(strip.last, bends[1], quads[4]);
    pack_corner(strip.along_x, none, quads[5]);
    PackedTriangle *next = triangles;
    for (; lanes; lanes &= lanes - 1, next += 2) {
        const uint32_t lane = lowest_bit(lanes);
        UNROLLED for (int quad = 0; quad < 6; quad++) quad_store((char *)next + quad * sizeof(Quad), quads[quad][lane]);
        next[0].material = next[1].material = narrow_read(field, field->cells, cell + lane);
    }
    return (uint32_t)(next - triangles);
}

ALWAYS_INLINE void gather_strip(const HeightField *field, uint32_t i, uint32_t k, Gathering *gathering)
{
    const Strip strip = strip_at(field, i, k);
    Wide3 lower, upper;
    strip_boxes(&strip, &lower, &upper);
    const uint32_t lanes = gathering_takes(gathering, lower, upper, strip_ground(field, i, k));
    if (lanes) {
        PackedTriangle *room = gathering_room(gathering, 8);
        gathering->count += pack_strip(field, i, k, lanes, true, room);
    }
}

static void gather_tile(const HeightField *field, Square tile, Gathering *gathering)
{
    const uint32_t end = min_u32(TILE_CELLS * (tile.z + 1), field->count_z - 1);
    for (uint32_t k = TILE_CELLS * tile.z; k < end; k++)
        gather_strip(field, TILE_CELLS * tile.x, k, gathering);
}

// The cell that a coordinate is in, or else the nearest. `nudge` is a share of the coordinate, to outweigh rounding.
static uint32_t cell_at(float place, float spacing, float nudge, uint32_t samples)
{
    return (uint32_t)clamp_float(place / spacing * (1 + nudge), 0, (float)(samples - 2));
}

// A small box needs no tree, and its strips can start where it does. Returns false for a large one.
static bool gather_directly(const HeightField *field, Gathering *gathering)
{
    const Bounds *box = &gathering->bounds;
    const uint32_t left = cell_at(box->lower.x, field->spacing_x, -FLOAT_ROUNDING, field->count_x);
    const uint32_t right = cell_at(box->upper.x, field->spacing_x, FLOAT_ROUNDING, field->count_x);
    const uint32_t near = cell_at(box->lower.z, field->spacing_z, -FLOAT_ROUNDING, field->count_z);
    const uint32_t far = cell_at(box->upper.z, field->spacing_z, FLOAT_ROUNDING, field->count_z);
    const uint32_t strips = (right - left) / 4 + 1;
    if (right < left || far < near || strips * (far - near + 1) > MOST_DIRECT_STRIPS)
        return false;
    const uint32_t first = min_u32(left, 4 * (divide_up(field->count_x - 1, 4) - strips)); // a row ends with a tile
    for (uint32_t k = near; k <= far && !*gathering->stop; k++)
        for (uint32_t strip = 0; strip < strips; strip++)
            gather_strip(field, first + 4 * strip, k, gathering);
    return true;
}

void height_field_gather(const Geometry *geometry, Gathering *gathering)
{
    const HeightField *field = as_height_field(geometry);
    if (!gathering->measures && gather_directly(field, gathering))
        return;
    Square stack[HEIGHT_STACK_SIZE];
    uint32_t depth = 0;
    stack[depth++] = root_square(field);
    while (depth && !*gathering->stop) {
        const Square square = stack[--depth];
        if (square.level < 0) {
            gather_tile(field, square, gathering);
            continue;
        }
        Wide3 lower, upper;
        uint32_t lanes = quarter_boxes(field, square, &lower, &upper);
        for (lanes &= gathering_enters(gathering, lower, upper); lanes; lanes &= lanes - 1)
            stack[depth++] = quarter_of(square, lowest_bit(lanes));
    }
}
