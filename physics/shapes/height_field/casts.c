// Rays and probes over a height field, nearest tile first.
#include "physics/shapes/height_field/tiles.h"
#include "physics/shapes/probe_walk.h"
#include "physics/shapes/ray_triangle.h"

typedef struct Stop {
    float entry;
    Square square;
} Stop;

typedef struct TileWalk {
    WideProbe probe;
    const HeightField *field;
    uint32_t depth;
    Stop stack[HEIGHT_STACK_SIZE];
} TileWalk;

static int32_t tile_at(float coordinate, float spacing, uint32_t samples, float nudge)
{
    return (int32_t)clamp_float(coordinate / spacing + nudge, 0, (float)(samples - 2)) / TILE_CELLS;
}

// Starts at the smallest square that holds the whole path.
ALWAYS_INLINE void tile_walk_begin(TileWalk *walk, const HeightField *field, const Probe *probe, float reach)
{
    walk->probe = wide_probe(probe);
    walk->field = field;
    const Bounds start = bounds_around(probe->origin, probe->half);
    const Bounds box =
        walk->probe.spreads ? bounds_grow(start, reach) : bounds_sweep(start, vec_scale(probe->direction, reach));
    const int32_t x = tile_at(box.lower.x, field->spacing_x, field->count_x, -0.5f),
                  z = tile_at(box.lower.z, field->spacing_z, field->count_z, -0.5f);
    const int32_t differing = (x ^ tile_at(box.upper.x, field->spacing_x, field->count_x, 0.5f)) |
                              (z ^ tile_at(box.upper.z, field->spacing_z, field->count_z, 0.5f));
    const int32_t halvings = differing ? (int32_t)highest_bit((uint32_t)differing) + 1 : 0;
    walk->stack[0] = (Stop){0, {halvings - 1, (uint32_t)x >> halvings, (uint32_t)z >> halvings}};
    walk->depth = 1;
}

// False at the end. `reach` may shrink from call to call.
ALWAYS_INLINE bool tile_walk_next(TileWalk *walk, float reach, Square *tile)
{
    for (uint32_t depth = walk->depth; depth;) {
        const Stop stop = walk->stack[--depth];
        if (stop.entry > reach)
            continue;
        if (stop.square.level < 0) {
            walk->depth = depth;
            *tile = stop.square;
            return true;
        }
        const uint32_t base = depth;
        Wide3 lower, upper;
        Wide entries;
        uint32_t lanes = quarter_boxes(walk->field, stop.square, &lower, &upper);
        for (lanes &= probe_lanes(&walk->probe, lower, upper, reach, &entries); lanes; lanes &= lanes - 1) {
            const uint32_t lane = lowest_bit(lanes);
            uint32_t at = depth++;
            for (; at > base && walk->stack[at - 1].entry < entries[lane]; at--)
                walk->stack[at] = walk->stack[at - 1];
            walk->stack[at] = (Stop){entries[lane], quarter_of(stop.square, lane)};
        }
    }
    return false;
}

// Bit 4 * row + column is set for each cell of the tile that the probe comes to.
ALWAYS_INLINE uint32_t probe_cells(const TileWalk *walk, Square tile, float reach)
{
    const uint32_t i = TILE_CELLS * tile.x, k = TILE_CELLS * tile.z;
    uint32_t cells = 0;
    for (uint32_t row = 0; row < TILE_CELLS && k + row < walk->field->count_z - 1; row++) {
        const Strip strip = strip_at(walk->field, i, k + row);
        Wide3 lower, upper;
        Wide entries;
        strip_boxes(&strip, &lower, &upper);
        const uint32_t lanes = probe_lanes(&walk->probe, lower, upper, reach, &entries);
        if (lanes)
            cells |= (lanes & mask_lanes(strip_ground(walk->field, i, k + row))) << 4 * row;
    }
    return cells;
}

static void cast_at_strip(const HeightField *field, uint32_t i, uint32_t k, uint32_t cells, const Shear *shear,
                          const RayListener *listener)
{
    const Strip strip = strip_at(field, i, k);
    const ShearedCorner first = shear_corner(shear, strip.first), last = shear_corner(shear, strip.last);
    const ShearedCorner along_x = shear_corner(shear, strip.along_x), along_z = shear_corner(shear, strip.along_z);
    const ShearedCorner *const corners[2][3] = {{&first, &along_z, &last}, {&first, &last, &along_x}};
    UNROLLED for (uint32_t half = 0; half < 2; half++)
    {
        const ShearedCorner *const *c = corners[half];
        for (uint32_t lanes = cells & ray_may_cross(c[0], c[1], c[2]); lanes; lanes &= lanes - 1) {
            const int lane = lowest_bit(lanes);
            ray_test_lane(shear, c, lane, 2 * cell_number(field, i + lane, k) + half, false, listener);
        }
    }
}

void height_field_cast_ray(const Geometry *geometry, const Ray *ray, const RayListener *listener)
{
    const Shear shear = shear_of(ray);
    TileWalk walk;
    tile_walk_begin(&walk, as_height_field(geometry), &(Probe){.origin = ray->origin, .direction = ray->direction},
                    *listener->reach);
    for (Square tile; tile_walk_next(&walk, *listener->reach, &tile);) {
        uint32_t cells = probe_cells(&walk, tile, *listener->reach);
        for (uint32_t row = 0; cells; row++, cells >>= 4)
            if (cells & 15)
                cast_at_strip(walk.field, TILE_CELLS * tile.x, TILE_CELLS * tile.z + row, cells & 15, &shear, listener);
    }
}

void height_field_probe(const Geometry *geometry, const Probe *probe, const float *reach, PackedSink *sink,
                        void *context)
{
    TileWalk walk;
    tile_walk_begin(&walk, as_height_field(geometry), probe, *reach);
    for (Square tile; tile_walk_next(&walk, *reach, &tile);) {
        PackedTriangle batch[2 * TILE_CELLS * TILE_CELLS];
        uint32_t count = 0;
        for (uint32_t row = 0, cells = probe_cells(&walk, tile, *reach); cells; row++, cells >>= 4)
            if (cells & 15)
                count += pack_strip(walk.field, TILE_CELLS * tile.x, TILE_CELLS * tile.z + row, cells & 15, false,
                                    &batch[count]);
        if (count)
            sink(context, batch, count);
    }
}
