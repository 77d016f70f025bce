// Which way a pair goes is close to random, and so is where its data lies. So this works in passes without branches,
// and those that measure anything take one pair per lane.
#include "physics/narrowphase/wide/pair_lanes.h"

// Returns the list's new end. The pair is written in any case, which is cheaper than a branch.
ALWAYS_INLINE uint32_t *add_if(uint32_t *end, uint32_t pair, uint32_t condition)
{
    *end = pair;
    return end + condition;
}

ALWAYS_INLINE uint32_t *end_of(PairList *list)
{
    return list->items + list->count;
}

ALWAYS_INLINE void end_at(PairList *list, const uint32_t *end)
{
    list->count = (uint32_t)(end - list->items);
}

ALWAYS_INLINE void add_lanes(PairList *list, const uint32_t *pairs, uint32_t lanes)
{
    uint32_t *end = end_of(list);
    for (; lanes; lanes &= lanes - 1)
        *end++ = pairs[lowest_bit(lanes)];
    end_at(list, end);
}

// Pairs by what must be looked at to know whether they need a test.
typedef struct Doubts {
    PairList touching, apart;
    PairList unusual; // stale, asleep, a sensor's, or moved by hand
} Doubts;

static void sort_by_doubt(const Narrowphase *narrowphase, const uint32_t *pairs, uint32_t count, Doubts *doubts)
{
    const Pair *slots = narrowphase->graph->pairs.slots.items;
    const uint8_t *all_marks = narrowphase->bodies->marks;
    const uint32_t expected = narrowphase->repeat ? NONE : MARK_AWAKE;
    uint32_t *touching = end_of(&doubts->touching), *apart = end_of(&doubts->apart),
             *unusual = end_of(&doubts->unusual);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t id = pairs[i];
        const Pair *pair = &slots[id];
        const uint32_t marks = (all_marks[pair->a] | all_marks[pair->b]) & (MARK_AWAKE | MARK_JUMPED);
        const uint32_t is_usual = (marks | (pair->flags & (PAIR_STALE | PAIR_SENSOR)) << 8) == expected;
        const uint32_t touches = is_usual & (pair->contact_count != 0);
        touching = add_if(touching, id, touches);
        apart = add_if(apart, id, is_usual ^ touches);
        unusual = add_if(unusual, id, is_usual ^ 1);
    }
    end_at(&doubts->touching, touching);
    end_at(&doubts->apart, apart);
    end_at(&doubts->unusual, unusual);
}

static void sort_by_box(const Narrowphase *narrowphase, const PairList *pairs, PairList *moved, PairList *together)
{
    const Pairs *store = &narrowphase->graph->pairs;
    const Pair *slots = store->slots.items;
    const uint8_t *marks = narrowphase->bodies->marks;
    const uint32_t last = store->slots.count - 1;
    uint32_t *moved_end = moved->items, *together_end = together->items;
    for (uint32_t i = 0, count = pairs->count; i < count; i++) {
        const uint32_t id = pairs->items[i];
        prefetch(&slots[min_u32(id + TRIAGE_SIZE, last)]);
        const uint32_t has_moved = ((marks[slots[id].a] | marks[slots[id].b]) & MARK_BOX_MOVED) != 0;
        moved_end = add_if(moved_end, id, has_moved);
        together_end = add_if(together_end, id, has_moved ^ 1);
    }
    end_at(moved, moved_end);
    end_at(together, together_end);
}

static void find_parted(const Narrowphase *narrowphase, PairList *moved, PairList *together, PairList *parted)
{
    fill_last_lanes(moved->items, moved->count);
    for (uint32_t first = 0; first < moved->count; first += LANES) {
        const BodyRecords boxes = records_of_bodies(narrowphase, &moved->items[first], narrowphase->bodies->boxes);
        const Wide3 gaps =
            wide3_max(wide3_sub(LOAD_VEC3(&boxes.a, BodyBox, fat_lower), LOAD_VEC3(&boxes.b, BodyBox, fat_upper)),
                      wide3_sub(LOAD_VEC3(&boxes.b, BodyBox, fat_lower), LOAD_VEC3(&boxes.a, BodyBox, fat_upper)));
        const uint32_t apart = mask_lanes(wide_positive(wide_max(gaps.x, wide_max(gaps.y, gaps.z))));
        const uint32_t live = live_lanes_of(moved->count - first);
        add_lanes(parted, &moved->items[first], apart & live);
        add_lanes(together, &moved->items[first], ~apart & live);
    }
}

static void sort_unusual(const Narrowphase *narrowphase, const PairList *unusual, Triage *triage)
{
    const uint8_t *marks = narrowphase->bodies->marks;
    uint32_t *to_test = end_of(&triage->to_test), *asleep = end_of(&triage->asleep);
    for (uint32_t i = 0; i < unusual->count; i++) {
        const uint32_t id = unusual->items[i];
        const Pair *pair = &narrowphase->graph->pairs.slots.items[id];
        const bool awake = (marks[pair->a] | marks[pair->b]) & MARK_AWAKE, stale = pair->flags & PAIR_STALE;
        to_test = add_if(to_test, id, stale | (awake & !narrowphase->repeat));
        asleep = add_if(asleep, id, !(stale | awake));
    }
    end_at(&triage->to_test, to_test);
    end_at(&triage->asleep, asleep);
}

static void prefetch_contacts(const Graph *graph, const PairList *touching)
{
    for (uint32_t i = 0; i < touching->count; i++)
        prefetch(contact_at(graph, graph->pairs.slots.items[touching->items[i]].first_contact));
}

static void find_drifted(const Graph *graph, const PairList *touching, PairList *to_test)
{
    const Pair *slots = graph->pairs.slots.items;
    const Constraint *contacts = graph->constraints[FAMILY_CONTACT].slots.items;
    uint32_t *end = end_of(to_test);
    for (uint32_t i = 0, count = touching->count; i < count; i++) {
        const Pair *pair = &slots[touching->items[i]];
        uint32_t state = contacts[pair->first_contact].state;
        for (uint32_t left = pair->contact_count - 1U, id = pair->first_contact; left; left--) {
            id = contacts[id].next_in_pair;
            state |= contacts[id].state;
        }
        end = add_if(end, touching->items[i], ((state & CONTACT_STALE) != 0) | (pair->clearance.gap < 0));
    }
    end_at(to_test, end);
}

// Takes the last step's moves off the clearances, and finds those of which the next step could use up the rest.
static void find_closing(const Narrowphase *narrowphase, PairList *apart, PairList *to_test)
{
    Pairs *store = &narrowphase->graph->pairs;
    fill_last_lanes(apart->items, apart->count);
    for (uint32_t first = 0; first < apart->count; first += LANES) {
        const uint32_t *ids = &apart->items[first];
        const BodyRecords motions = records_of_bodies(narrowphase, ids, narrowphase->bodies->motions);
        const Wide4 of_a = wide_load(&motions.a, QUAD_OF(BodyMotion, move, swing));
        const Wide4 of_b = wide_load(&motions.b, QUAD_OF(BodyMotion, move, swing));
        const Wide3 move = wide3_sub(wide3_of(of_b), wide3_of(of_a));
        const Wide3 velocity =
            wide3_sub(LOAD_VEC3(&motions.b, BodyMotion, velocity), LOAD_VEC3(&motions.a, BodyMotion, velocity));
        const Records pairs = records_at(store->slots.items, sizeof(Pair), ids);
        const Wide4 clearance = LOAD_FOUR(&pairs, Pair, clearance);
        const Wide3 axis = wide3_of(clearance);
        const Mask has_axis = wide_positive(wide3_dot(axis, axis));
        const Wide opened = wide_select(has_axis, wide3_dot(axis, move), -wide3_length(move));
        const Wide speed = wide_select(has_axis, wide3_dot(axis, velocity), -wide3_length(velocity));
        const Wide swing = of_a.w + of_b.w, gap = clearance.w + (opened - swing);
        UNROLLED
        for (int lane = 0; lane < LANES; lane++)
            pair_in_play(store, ids[lane])->clearance.gap = LANE(gap, lane);
        const Mask closes = wide_less(gap, wide_max(-speed, wide_splat(0)) * narrowphase->rules->dt + swing);
        add_lanes(to_test, ids, mask_lanes(closes) & live_lanes_of(apart->count - first));
    }
}

void PER_ISA(triage_pairs)(const Narrowphase *narrowphase, const PairList *pairs, Triage *triage)
{
    PairList moved, together;
    Doubts doubts;
    doubts.touching.count = doubts.apart.count = doubts.unusual.count = 0;
    triage->parted.count = triage->asleep.count = triage->to_test.count = 0;
    sort_by_box(narrowphase, pairs, &moved, &together);
    find_parted(narrowphase, &moved, &together, &triage->parted);
    sort_by_doubt(narrowphase, together.items, together.count, &doubts);
    prefetch_contacts(narrowphase->graph, &doubts.touching);
    sort_unusual(narrowphase, &doubts.unusual, triage);
    find_closing(narrowphase, &doubts.apart, &triage->to_test);
    find_drifted(narrowphase->graph, &doubts.touching, &triage->to_test);
}
