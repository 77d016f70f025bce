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

static void find_parted(const Pairs *store, const Bodies *bodies, const PairList *pairs, PairList *together,
                        PairList *parted)
{
    const Pair *slots = store->slots.items;
    PairList moved;
    moved.count = 0;
    for (uint32_t i = 0; i < pairs->count; i++) {
        const uint32_t id = pairs->items[i];
        prefetch(&slots[min_u32(id + TRIAGE_SIZE, store->slots.count - 1)]);
        const bool has_moved = (bodies->marks[slots[id].a] | bodies->marks[slots[id].b]) & MARK_BOX_MOVED;
        add_if(&moved, id, has_moved);
        add_if(together, id, !has_moved);
    }
    for (uint32_t i = 0; i < moved.count; i++) {
        const Pair *ahead = &slots[moved.items[min_u32(i + 8, moved.count - 1)]], *pair = &slots[moved.items[i]];
        prefetch(&bodies->boxes[ahead->a]);
        prefetch(&bodies->boxes[ahead->b]);
        const bool overlap = boxes_overlap(&bodies->boxes[pair->a], &bodies->boxes[pair->b]);
        add_if(together, moved.items[i], overlap);
        add_if(parted, moved.items[i], !overlap);
    }
}

static void find_drifted(const Graph *graph, const PairList *touching, PairList *to_test)
{
    const Pair *slots = graph->pairs.slots.items;
    for (uint32_t i = 0; i < touching->count; i++) {
        prefetch(contact_at(graph, slots[touching->items[min_u32(i + 12, touching->count - 1)]].first_contact));
        const Pair *pair = &slots[touching->items[i]];
        uint32_t state = contact_at(graph, pair->first_contact)->state;
        for (uint32_t left = pair->contact_count - 1U, id = pair->first_contact; left; left--) {
            id = contact_at(graph, id)->next_in_pair;
            state |= contact_at(graph, id)->state;
        }
        add_if(to_test, touching->items[i], (state & CONTACT_STALE) | (pair->clearance.gap < 0));
    }
}

// Takes the last step's moves off the clearance, and tells whether the next step could use up the rest.
ALWAYS_INLINE bool may_close_in(const BodyMotion *motions, Pair *pair, float dt)
{
    const BodyMotion *a = &motions[pair->a], *b = &motions[pair->b];
    const Vec3 axis = pair->clearance.axis, move = vec_sub(b->move, a->move),
               velocity = vec_sub(b->velocity, a->velocity);
    const float swing = a->swing + b->swing;
    float opened = vec_dot(axis, move), speed = vec_dot(axis, velocity);
    if (vec_length_squared(axis) == 0) {
        opened = -vec_length(move);
        speed = -vec_length(velocity);
    }
    pair->clearance.gap += opened - swing;
    return pair->clearance.gap < 0.5f * (fabsf(speed) - speed) * dt + swing;
}

static void find_closing(Pairs *store, const BodyMotion *motions, float dt, const PairList *apart, PairList *to_test)
{
    for (uint32_t i = 0; i < apart->count; i++) {
        const Pair *ahead = &store->slots.items[apart->items[min_u32(i + 6, apart->count - 1)]];
        prefetch(&motions[ahead->a]);
        prefetch(&motions[ahead->b]);
        add_if(to_test, apart->items[i], may_close_in(motions, pair_in_play(store, apart->items[i]), dt));
    }
}

void triage_pairs(const Narrowphase *narrowphase, const PairList *pairs, Triage *triage)
{
    const Bodies *bodies = narrowphase->bodies;
    Pairs *store = &narrowphase->graph->pairs;
    const bool repeat = narrowphase->repeat;
    PairList together, touching, apart;
    together.count = touching.count = apart.count = triage->parted.count = triage->asleep.count =
        triage->to_test.count = 0;
    find_parted(store, bodies, pairs, &together, &triage->parted);
    for (uint32_t i = 0; i < together.count; i++) {
        const uint32_t id = together.items[i];
        const Pair *pair = &store->slots.items[id];
        const uint32_t marks = bodies->marks[pair->a] | bodies->marks[pair->b];
        const bool awake = marks & MARK_AWAKE, moving = awake & !repeat,
                   unforeseen = (pair->flags & PAIR_SENSOR) | (marks & MARK_JUMPED);
        const bool certain = ((pair->flags & PAIR_STALE) != 0) | (moving & unforeseen), doubtful = moving & !certain;
        add_if(&triage->to_test, id, certain);
        add_if(&triage->asleep, id, !(awake | certain));
        add_if(&touching, id, doubtful & (pair->contact_count != 0));
        add_if(&apart, id, doubtful & (pair->contact_count == 0));
    }
    find_drifted(narrowphase->graph, &touching, &triage->to_test);
    find_closing(store, bodies->motions, narrowphase->rules->dt, &apart, &triage->to_test);
}
