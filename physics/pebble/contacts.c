// Contacts: their rows and materials, what they keep from the last step, bouncing, and listing them for the host.
//
// A contact exists before its bodies meet, and lets them close the gap but no more, so nothing passes through a wall
// that it was heading for. An impact therefore takes two steps: one lands on the surface, and the next rebounds.
#include "physics/pebble/world.h"

static const Block *find_old(Search *search)
{
    const pebble_world *world = search->world;
    for (Block *old = search->old; (char *)old < world->block_end; old = next_contact(old)) {
        const Body *owner = body_a(world, old);
        if (owner > search->a)
            break;
        if (owner < search->a)
            search->old = old;
        else if (body_b(world, old) == search->b)
            return old;
    }
    return NULL;
}

SHARED bool presses(const Block *contact)
{
    return positive(contact->impulses[1]) || (contact->b >= 0 && positive(contact->impulses[2]));
}

static fine rebound_owed(const Block *old)
{
    return old && old->b >= 0 && presses(old) ? old->rebound : 0;
}

SHARED void store(Search *search, Block *contact)
{
    pebble_world *world = search->world;
    const size_t bytes = contact_bytes(contact);
    char *const slot = world->contacts_end;
    world->stats.contact_bytes += (uint32_t)bytes;
    if (bytes > (size_t)(world->block_end - slot)) {
        world->status = PEBBLE_CONTACTS_FULL;
        solve_alone(world, contact);
        return;
    }
    world->contacts_end = slot + bytes;
    while ((char *)search->old < slot + bytes)
        search->old = next_contact(search->old);
    copy(slot, contact, bytes);
}

// A one-way shape stops only what arrives at its upper side; `normal` leaves it.
SHARED bool lets_through(const Shape *shape, const Body *body, vec normal, int arriving)
{
    return shape->one_way && (!arriving || cross(turn_of(body->angle), normal) < NUM(0.5));
}

SHARED void set_contact_row(const Search *search, Row *row, vec point, vec axis, num gap)
{
    const vec arms = vec2(cross(point, axis), cross(minus(point, search->centre), axis));
    set_row(row, search->a, search->b, axis, arms, gap);
}

// Sets how far a point may close in this step, or how fast it must part, and what its impact earns.
static void set_target(const Search *search, Block *contact, Row *row, num gap, fine owed, coefficient restitution)
{
    pebble_world *world = search->world;
    Body *a = search->a, *b = search->b;
    const fine closing = -measure(row, &a->state[MOTION], &b->state[MOTION], 0);
    // Gravity moves one relative to the other only if one of them has no mass.
    const fine fall = dot(world->fall, row->axis) * (num)((a->flags & BODY_DYNAMIC) - (b->flags & BODY_DYNAMIC));
    fine room = to_fine(is_soft(contact) ? gap : at_least_zero(gap));
    if (positive(owed) && gap < world->def.slop) {
        room = -owed;
    } else if (closing > greater(to_fine(nearness(world)), room)) {
        a->flags |= BODY_STRUCK;
        b->flags |= BODY_STRUCK;
        // Gravity acts for the part of the step before the impact.
        const fine rebound = portion(add_mul(closing, fall, divide(room, closing)), restitution);
        contact->rebound = greater(contact->rebound, rebound);
        world->rebound = greater(world->rebound, rebound);
    }
    row->constant[MOTION] = room;
}

// Sets a row for friction and one for each point.
static void set_rows(Search *search, Block *contact, int points, fine owed, coefficient restitution)
{
    Row *rows = contact->rows;
    contact->row_count = (int16_t)(1 + points);
    set_contact_row(search, rows, search->points[search->gaps[1] < search->gaps[0]], left_of(search->normal), 0);
    for (int i = 0; i < points; i++) {
        const num gap = search->gaps[i];
        set_contact_row(search, &rows[1 + i], search->points[i], search->normal, add(gap, search->world->def.slop));
        set_target(search, contact, &rows[1 + i], gap, owed, restitution);
    }
    if (points == 1)
        contact->impulses[2] = 0;
    Body *upper = positive(dot(search->world->fall, search->normal)) ? search->a : search->b;
    if (positive(lesser(contact->impulses[1], contact->impulses[2])) && magnitude(upper->spin) < FINE(0.004))
        upper->flags |= BODY_SEATED;
}

// How far two bodies came towards each other in the last step.
static inline num closing_along(const Body *a, const Body *b, vec normal)
{
    return from_fine(at_least_zero(-dot(relative_motion(a, b), normal)));
}

// Whether two bodies are plain solid discs, whose contact may be a touch.
static bool are_discs(const Search *search, const Shape *shape_a, const Shape *shape_b, num weight)
{
    const uint32_t upright = (search->a->flags | search->b->flags) & BODY_UPRIGHT;
    return !(shape_a->count | shape_b->count | shape_a->one_way | shape_b->one_way | upright) && weight == ONE;
}

static void add_contact(Search *search)
{
    pebble_world *world = search->world;
    const Body *a = search->a, *b = search->b;
    const Shape *shape_a = shape_of(world, a), *shape_b = shape_of(world, b);
    const coefficient restitution = greater(shape_a->restitution, shape_b->restitution);
    const num weight = lesser(shape_a->weight, shape_b->weight), near = nearness(world);
    const int first = (int)(a - world->bodies), second = (int)(b - world->bodies);
    const Block *old = find_old(search);
    const fine owed = rebound_owed(old);
    bool is_touch = false;
    if (are_discs(search, shape_a, shape_b, weight) && !positive(owed)) {
        const vec apart = between(a, b);
        const num closing = closing_along(a, b, direction(apart));
        if (sub(length(apart), closing) > add(add(shape_a->radius, shape_b->radius), near))
            return;
        is_touch = !positive(restitution) || closing < near;
    }
    if ((a->flags | b->flags) & BODY_PINNED && pinned_together(world, first, second))
        return;

    Block *const contact = &search->contact;
    if (!FOR_SIZE && is_touch)
        clear(contact, 16);
    else
        clear(contact, sizeof *contact);
    contact->a = (int16_t)first;
    contact->b = (int16_t)(is_touch ? ~second : second);
    if (old)
        copy(contact->impulses, old->impulses, old->b < 0 ? 2 * sizeof(fine) : sizeof old->impulses);
    if (!is_touch) {
        search->impact = positive(owed) ? &old->rows[1] : NULL;
        const int points = collide(search);
        if (!points)
            return;
        const num gap = contact->gap = lesser(search->gaps[0], search->gaps[1]);
        // One that was flung in during the last step, with no contact to stop it, was outside before that.
        const bool arriving = old || add(gap, closing_along(a, b, search->normal)) > -near;
        if (gap > search->margin || lets_through(shape_a, a, search->normal, arriving) ||
            lets_through(shape_b, b, opposite(search->normal), arriving))
            return;
        contact->weight = to_fraction(weight);
        if (!(a->flags & b->flags & BODY_DYNAMIC))
            contact->mover = (int16_t) ~(a->flags & BODY_DYNAMIC ? first : second);
        set_rows(search, contact, points, owed, restitution);
    }
    store(search, contact);
}

// A corner that lies no higher than the plane of another of the body's contacts is out of its reach in this step. It is
// a seam between two tiles, and its slanted normal would only trip the body.
static void drop_seams(const pebble_world *world)
{
    Block *const first = (Block *)world->contacts, *const end = (Block *)world->contacts_end;
    for (Block *corner = first; corner < end; corner = next_contact(corner)) {
        if (corner->b < 0 || !corner->mover || !positive(corner->radii))
            continue;
        for (const Block *other = first; other < end; other = next_contact(other)) {
            if (other->b < 0 || other->mover != corner->mover || other == corner || is_soft(other))
                continue;
            const num along = dot(corner->apart, other->rows[1].axis);
            const num above = other->a == corner->a || other->b == corner->b ? along : -along;
            if (above > add(other->gap, corner->radii))
                corner->weight = 0;
        }
    }
}

// A contact of a body with itself matches no pair, and keeps the list in order.
static void forget_contacts(pebble_world *world, int body)
{
    for (Block *contact = (Block *)world->contacts; (char *)contact < world->contacts_end;
         contact = next_contact(contact))
        if (contact->a == body || index_b(contact) == body)
            contact->b = (int16_t)(contact->b ^ index_b(contact) ^ contact->a);
}

int pebble_body_touches(const pebble_world *world, int body, pebble_touch *touches, int capacity)
{
    if (!find_body(world, body))
        return PEBBLE_BAD_INDEX;
    int count = 0;
    for (Block *contact = (Block *)world->contacts; (char *)contact < world->contacts_end;
         contact = next_contact(contact)) {
        const bool is_a = contact->a == body;
        if (is_a == (index_b(contact) == body))
            continue;
        vec normal = direction(between(body_a(world, contact), body_b(world, contact)));
        bool touching = presses(contact);
        if (contact->b >= 0) {
            // A sensor never presses, so go by its overlap.
            const Row *rows = contact->rows;
            normal = rows[1].axis;
            touching |= positive(-lesser(rows[1].constant[MOTION], rows[contact->row_count - 1].constant[MOTION]));
        }
        if (touching && count++ < capacity) {
            touches->other = contact->a + index_b(contact) - body;
            to_public(&touches++->normal, is_a ? opposite(normal) : normal);
        }
    }
    return count;
}
