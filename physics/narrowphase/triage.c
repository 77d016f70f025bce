// Which way a pair goes is close to random, and so is where its data lies. So this works in passes without branches,
// each of which fetches what the next will read.
#include "physics/narrowphase/triage.h"

ALWAYS_INLINE void add_if(PairList *list, uint32_t pair, bool condition)
{
    list->items[list->count] = pair;
    list->count += condition;
}

static bool boxes_overlap(const BodyBox *a, const BodyBox *b)
{
    const Vec3 gap = vec_max(vec_sub(a->fat_lower, b->fat_upper), vec_sub(b->fat_lower, a->fat_upper));
    return max_float(gap.x, max_float(gap.y, gap.z)) <= 0;
}

static void find_parted(const Space *space, const PairList *pairs, PairList *together, PairList *parted)
{
    const Bodies *bodies = &space->bodies;
    PairList moved;
    moved.count = 0;
    for (uint32_t i = 0; i < pairs->count; i++) {
        const uint32_t id = pairs->items[i];
        const Pair *pair = &space->pairs.items[id];
        __builtin_prefetch(&space->pairs.items[min_u32(id + TRIAGE_SIZE, space->pairs.count - 1)]);
        const bool has_moved = (bodies->marks[pair->a] | bodies->marks[pair->b]) & MARK_BOX_MOVED;
        add_if(&moved, id, has_moved);
        add_if(together, id, !has_moved);
    }
    for (uint32_t i = 0; i < moved.count; i++) {
        const Pair *ahead = &space->pairs.items[moved.items[min_u32(i + 8, moved.count - 1)]],
                   *pair = &space->pairs.items[moved.items[i]];
        __builtin_prefetch(&bodies->boxes[ahead->a]);
        __builtin_prefetch(&bodies->boxes[ahead->b]);
        const bool overlap = boxes_overlap(&bodies->boxes[pair->a], &bodies->boxes[pair->b]);
        add_if(together, moved.items[i], overlap);
        add_if(parted, moved.items[i], !overlap);
    }
}

static void find_drifted(const Space *space, const PairList *touching, PairList *to_test)
{
    for (uint32_t i = 0; i < touching->count; i++) {
        __builtin_prefetch(
            contact_link(space, space->pairs.items[touching->items[min_u32(i + 12, touching->count - 1)]].first_link));
        const Pair *pair = &space->pairs.items[touching->items[i]];
        uint32_t state = contact_link(space, pair->first_link)->state;
        for (uint32_t left = pair->link_count - 1U, id = pair->first_link; left; left--) {
            id = contact_link(space, id)->next_in_pair;
            state |= contact_link(space, id)->state;
        }
        add_if(to_test, touching->items[i], (state & LINK_STALE) | (pair->clearance.gap < 0));
    }
}

// Takes the last step's moves off the clearance, and tells whether the next step could use up the rest.
ALWAYS_INLINE bool may_close_in(const Space *space, Pair *pair)
{
    const BodyMotion *a = &space->bodies.motions[pair->a], *b = &space->bodies.motions[pair->b];
    const Vec3 axis = pair->clearance.axis, move = vec_sub(b->move, a->move),
               velocity = vec_sub(b->velocity, a->velocity);
    const float swing = a->swing + b->swing;
    float opened = vec_dot(axis, move), speed = vec_dot(axis, velocity);
    if (vec_length_squared(axis) == 0) {
        opened = -vec_length(move);
        speed = -vec_length(velocity);
    }
    pair->clearance.gap += opened - swing;
    return pair->clearance.gap < 0.5f * (fabsf(speed) - speed) * space->dt + swing;
}

static void find_closing(const Space *space, const PairList *apart, PairList *to_test)
{
    for (uint32_t i = 0; i < apart->count; i++) {
        const Pair *ahead = &space->pairs.items[apart->items[min_u32(i + 6, apart->count - 1)]];
        __builtin_prefetch(&space->bodies.motions[ahead->a]);
        __builtin_prefetch(&space->bodies.motions[ahead->b]);
        add_if(to_test, apart->items[i], may_close_in(space, &space->pairs.items[apart->items[i]]));
    }
}

void triage_pairs(const Space *space, const PairList *pairs, bool repeat, Triage *triage)
{
    PairList together, touching, apart;
    together.count = touching.count = apart.count = triage->parted.count = triage->asleep.count =
        triage->to_test.count = 0;
    find_parted(space, pairs, &together, &triage->parted);
    for (uint32_t i = 0; i < together.count; i++) {
        const uint32_t id = together.items[i];
        const Pair *pair = &space->pairs.items[id];
        const uint32_t marks = space->bodies.marks[pair->a] | space->bodies.marks[pair->b];
        const bool awake = marks & MARK_AWAKE, moving = awake & !repeat,
                   unforeseen = (pair->flags & PAIR_SENSOR) | (marks & MARK_JUMPED);
        const bool certain = ((pair->flags & PAIR_STALE) != 0) | (moving & unforeseen), doubtful = moving & !certain;
        add_if(&triage->to_test, id, certain);
        add_if(&triage->asleep, id, !(awake | certain));
        add_if(&touching, id, doubtful & (pair->link_count != 0));
        add_if(&apart, id, doubtful & (pair->link_count == 0));
    }
    find_drifted(space, &touching, &triage->to_test);
    find_closing(space, &apart, &triage->to_test);
}
