#define LANES 4

#include "physics/narrowphase/bullets.h"

#include "physics/base/lanes.h"
#include "physics/base/sort.h"
#include "physics/bodies/fat_box.h"

#define IN_THE_WAY 0x80000000U // marks an entry that is a body's index; any other is a place in the list of fast bodies

#define ENTRIES_AHEAD 8 // sorted entries come in no order of memory, so their bodies are fetched early
#define MEETINGS 32

ALWAYS_INLINE uint32_t entry_body(const IndexArray *fast, uint32_t entry)
{
    return entry & IN_THE_WAY ? entry & ~IN_THE_WAY : fast->items[entry];
}

ALWAYS_INLINE void prefetch_path(const Bodies *bodies, uint32_t body)
{
    prefetch(&bodies->poses[body]);
    prefetch(&bodies->motions[body]);
}

ALWAYS_INLINE Bounds entry_bounds(const Bodies *bodies, const IndexArray *fast, uint32_t entry)
{
    return entry & IN_THE_WAY ? body_fat_box(&bodies->boxes[entry & ~IN_THE_WAY])
                              : path_bounds(bodies, fast->items[entry]);
}

// The axis along which the bullets are spread widest, by their variance. Any other would give the same pairs.
static int widest_axis(const Bodies *bodies, const IndexArray *fast, const uint64_t *entries, uint32_t count)
{
    const Position origin = bodies->poses[fast->items[entries[0]]].center;
    Vec3 sum = {0, 0, 0}, squares = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const Vec3 at = position_sub(bodies->poses[fast->items[entries[i]]].center, origin);
        sum = vec_add(sum, at);
        squares = vec_add(squares, vec_mul(at, at));
    }
    const Vec3 spread = vec_sub(vec_scale(squares, (float)count), vec_mul(sum, sum));
    return spread.x >= spread.y && spread.x >= spread.z ? 0 : spread.z >= spread.y ? 2 : 1;
}

ALWAYS_INLINE void set_path(PathQuad *quads, uint32_t index, Bounds box, int axis, uint32_t body, uint32_t place)
{
    PathQuad *quad = &quads[index / 4];
    const float lower[5] = {box.lower.x, box.lower.y, box.lower.z, box.lower.x, box.lower.y};
    const float upper[5] = {box.upper.x, box.upper.y, box.upper.z, box.upper.x, box.upper.y};
    UNROLLED for (int i = 0; i < 3; i++)
    {
        quad->lower[i][index % 4] = lower[axis + i];
        quad->upper[i][index % 4] = upper[axis + i];
    }
    quad->bodies[index % 4] = body;
    quad->places[index % 4] = place;
}

BulletPaths sort_bullet_paths(const Bodies *bodies, const IndexArray *fast, PathQuad *quads, uint64_t *keys)
{
    BulletPaths paths = {.quads = quads};
    for (uint32_t place = 0; place < fast->count; place++)
        if (is_fast_bullet(bodies, fast->items[place]))
            keys[paths.count++] = place;
    if (!paths.count)
        return paths;
    const int axis = widest_axis(bodies, fast, keys, paths.count);

    // Where most bodies are bullets, it is cheaper to sort the others in than to look for them from each bullet.
    paths.has_all_dynamic = bodies->slots / 2 < paths.count;
    for (uint32_t body = 0; paths.has_all_dynamic && body < bodies->slots; body++)
        if (!is_fast_bullet(bodies, body) && body_has_proxy(bodies, body) && bodies->nodes[body].type == BODY_DYNAMIC)
            keys[paths.count++] = IN_THE_WAY | body;

    for (uint32_t i = 0; i < paths.count; i++)
        keys[i] |= (uint64_t)sortable_float(vec_at(entry_bounds(bodies, fast, (uint32_t)keys[i]).lower, axis)) << 32;
    sort_keys_by_high_half(keys, keys + paths.count, paths.count);
    for (uint32_t i = 0; i < paths.count; i++) {
        const uint32_t entry = (uint32_t)keys[i];
        prefetch_path(bodies, entry_body(fast, (uint32_t)keys[min_u32(i + ENTRIES_AHEAD, paths.count - 1)]));
        set_path(quads, i, entry_bounds(bodies, fast, entry), axis, entry_body(fast, entry),
                 entry & IN_THE_WAY ? NONE : entry);
    }
    // At least one empty box follows, and ends every search.
    for (uint32_t i = paths.count; i == paths.count || i % 4; i++)
        set_path(quads, i, (Bounds){vec_splat(INFINITY), vec_splat(-INFINITY)}, axis, NONE, NONE);
    return paths;
}

// Pairs of paths whose boxes overlap. They wait here while their bodies are fetched.
typedef struct Meetings {
    uint32_t bodies[MEETINGS][2], places[MEETINGS][2]; // the first is a bullet
    uint32_t count;
} Meetings;

static void sweep_meetings(const Sweeping *sweeping, Meetings *meetings, FirstHit *hits)
{
    for (uint32_t i = 0; i < meetings->count; i++) {
        const uint32_t *places = meetings->places[i];
        sweep_pair(sweeping, meetings->bodies[i][0], meetings->bodies[i][1], &hits[places[0]],
                   places[1] == NONE ? NULL : &hits[places[1]]);
    }
    meetings->count = 0;
}

ALWAYS_INLINE void add_meeting(const Bodies *bodies, Meetings *meetings, const PathQuad *one, uint32_t one_lane,
                               const PathQuad *other, uint32_t other_lane)
{
    const int side = one->places[one_lane] == NONE;
    meetings->bodies[meetings->count][side] = one->bodies[one_lane];
    meetings->places[meetings->count][side] = one->places[one_lane];
    meetings->bodies[meetings->count][!side] = other->bodies[other_lane];
    meetings->places[meetings->count][!side] = other->places[other_lane];
    meetings->count += meetings->places[meetings->count][0] != NONE;
    prefetch_path(bodies, one->bodies[one_lane]);
    prefetch_path(bodies, other->bodies[other_lane]);
}

void sweep_bullet_paths(const Sweeping *sweeping, const BulletPaths *paths, uint32_t begin, uint32_t end,
                        FirstHit *hits)
{
    Meetings meetings;
    meetings.count = 0;
    for (uint32_t i = begin; i < end; i++) {
        const PathQuad *own = &paths->quads[i / 4];
        const uint32_t lane = i % 4;
        const float last = own->upper[0][lane];
        const Wide lower[2] = {wide_splat(own->lower[1][lane]), wide_splat(own->lower[2][lane])};
        const Wide upper[2] = {wide_splat(own->upper[1][lane]), wide_splat(own->upper[2][lane])};
        for (const PathQuad *quad = own;; quad++) {
            const Mask across = (quad->lower[1] <= upper[0]) & (lower[0] <= quad->upper[1]) &
                                (quad->lower[2] <= upper[1]) & (lower[1] <= quad->upper[2]);
            uint32_t lanes = mask_lanes(across);
            if (lanes)
                lanes &= mask_lanes(quad->lower[0] <= last) & (quad == own ? ~1U << lane : 15);
            for (; lanes; lanes &= lanes - 1) {
                add_meeting(sweeping->bodies, &meetings, own, lane, quad, lowest_bit(lanes));
                if (meetings.count == MEETINGS)
                    sweep_meetings(sweeping, &meetings, hits);
            }
            if (!(quad->lower[0][3] <= last))
                break;
        }
    }
    sweep_meetings(sweeping, &meetings, hits);
}
