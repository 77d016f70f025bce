#include "physics/graph/events.h"

#include "physics/base/pages.h"
#include "physics/graph/islands.h"
#include "physics/graph/pairs.h"
#include "physics/tuning.h"

Notice *notice_raise(Space *space, NoticeKind kind, uint32_t a, uint32_t b)
{
    const BodyInfo *infos = space->bodies.infos;
    Notice *notice = &space->notices.items[space->notices.count++];
    *notice = (Notice){.kind = kind, .part = NONE};
    if (a != NONE) {
        notice->a = (Reference){a, infos[a].generation};
        notice->user_data_a = infos[a].user_data;
    }
    if (b != NONE) {
        notice->b = (Reference){b, infos[b].generation};
        notice->user_data_b = infos[b].user_data;
    }
    if (kind == NOTICE_CONTACT_BEGIN || kind == NOTICE_SENSOR_ENTER)
        space->open_notices++;
    if (kind == NOTICE_CONTACT_END || kind == NOTICE_SENSOR_LEAVE)
        space->open_notices--;
    return notice;
}

static uint32_t flags_of_both(const Space *space, const Pair *pair)
{
    return body_flags(&space->bodies, pair->a) | body_flags(&space->bodies, pair->b);
}

// Ending takes a wider gap than beginning, so that a body at rest does not flicker.
static bool is_touching(const Space *space, const Pair *pair)
{
    const float share = pair->flags & PAIR_TOUCHING ? 0.5f : 0.05f;
    for (uint32_t id = pair->first_link; id != NONE; id = contact_link(space, id)->next_in_pair) {
        const Link *link = contact_link(space, id);
        const Manifold *manifold = &space->manifolds.items[id];
        if (link->state & LINK_MUTED)
            continue;
        if (manifold_force(manifold) > 0 || (link->kind == KIND_RICH && manifold->impulse > 0) ||
            manifold_separation(manifold) < share * contact_margin(manifold->size))
            return true;
    }
    return false;
}

void notice_touches(Space *space)
{
    if (!space->watchers && !space->open_notices)
        return;
    for (uint32_t id = next_active_pair(space, 0); id != NONE; id = next_active_pair(space, id + 1)) {
        Pair *pair = &space->pairs.items[id];
        const bool was = pair->flags & PAIR_TOUCHING;
        if (!was && (pair->first_link == NONE || !(flags_of_both(space, pair) & BODY_CONTACT_EVENTS)))
            continue;
        if (is_touching(space, pair) == was)
            continue;
        pair->flags ^= PAIR_TOUCHING;
        notice_raise(space, was ? NOTICE_CONTACT_END : NOTICE_CONTACT_BEGIN, pair->a, pair->b);
    }
}

uint32_t count_watched_contacts(const Space *space)
{
    if (!space->watchers)
        return 0;
    uint32_t count = 0;
    for (uint32_t id = next_active_pair(space, 0); id != NONE; id = next_active_pair(space, id + 1)) {
        const Pair *pair = &space->pairs.items[id];
        count += pair->link_count && flags_of_both(space, pair) & (BODY_CONTACT_EVENTS | BODY_HIT_EVENTS);
    }
    return count;
}

void notice_sleep_changes(Space *space)
{
    for (uint32_t i = 0; i < space->noted.count; i++) {
        const uint32_t body = space->noted.items[i];
        touch_body(space, body);
        uint32_t *flags = &space->bodies.responses[body].flags;
        space->bodies.marks[body] &= (uint8_t) ~(MARK_NOTED | MARK_ROUSED);
        const bool asleep = body_is_asleep(space, body);
        *flags &= ~(uint32_t)BODY_FRESH;
        if (!body_is_live(&space->bodies, body) || !asleep == !(*flags & BODY_REPORTED_ASLEEP))
            continue;
        *flags ^= BODY_REPORTED_ASLEEP;
        if (*flags & BODY_SLEEP_EVENTS)
            notice_raise(space, asleep ? NOTICE_SLEEP : NOTICE_WAKE, body, NONE);
    }
    space->noted.count = 0;
}
