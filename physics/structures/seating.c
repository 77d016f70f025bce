#include "physics/structures/seating.h"

#define SEAT_SLACK 1e-7 // of its stiffness: a seat resists sliding and turning only enough to leave one solution

static uint32_t firmest_support(const Bearer *bearer)
{
    const Simulation *simulation = bearer->simulation;
    const Pairs *pairs = &simulation->graph.pairs;
    uint32_t support = NONE;
    float most = 0;
    for (uint32_t entry = simulation->bodies.nodes[bearer->body].first_pair; entry != NONE;
         entry = next_pair_entry(pairs, entry)) {
        const Pair *pair = &pairs->slots.items[entry / 2];
        float force = 0;
        for (uint32_t id = pair->first_contact; id != NONE; id = contact_at(&simulation->graph, id)->next_in_pair)
            force += contact_at(&simulation->graph, id)->state & CONTACT_BLANK
                         ? 0
                         : manifold_force(&simulation->manifolds.items[id]) + 1e-20f;
        support = force > most ? pair->a ^ pair->b ^ bearer->body : support;
        most = max_float(most, force);
    }
    return support;
}

void open_seats(Site *site)
{
    if (site->bearer->piece->flags & PIECE_ANCHORED || site->count < 3)
        return;
    site->support = firmest_support(site->bearer);
    if (site->support == NONE)
        return;
    site->seats = TAKE(&site->arena, Seat, site->count);
    CLEAR(site->seats, site->count);
}

// All static bodies are one support.
void add_seat(Site *site, uint32_t source, uint32_t chunk, Seat seat)
{
    const BodyNode *nodes = site->bearer->simulation->bodies.nodes;
    const uint32_t node = site->bearer->fabric.places[chunk];
    if (!site->seats || node == NONE ||
        (source != site->support && (nodes[source].type != BODY_STATIC || nodes[site->support].type != BODY_STATIC)))
        return;
    Seat *old = &site->seats[node];
    if (old->area == 0) {
        *old = seat;
    } else if (vec_dot(old->normal, seat.normal) > ALONG_COSINE && old->force + seat.force > 0) {
        old->force += seat.force;
        old->point = vec_add_scaled(old->point, vec_sub(seat.point, old->point), seat.force / old->force);
        old->area = max_float(old->area, seat.area);
    }
}

// One modulus for all, so that a pressure which is even by area is a plain sinking of the whole.
void close_seats(Site *site)
{
    const Fabric *fabric = &site->bearer->fabric;
    uint32_t count = 0;
    for (uint32_t node = 0; site->seats && node < site->count; node++) {
        const uint32_t chunk = site->chunks[node];
        if (site->seats[node].area == 0)
            continue;
        count++;
        FOR_EACH_INTACT_BOND(entry, fabric, chunk)
            site->bedding = max_double(site->bedding, SEAT_STIFFNESS * (double)fabric->bonds[entry / 2].modulus /
                                                          (double)fabric->parts[chunk].geometry->outer_radius);
    }
    site->seats = count < 3 ? NULL : site->seats;
}

static Screw line_of(const Site *site, const Seat *seat)
{
    return wrench_at(precise_between(site->origin, seat->point), precise(seat->normal), (Precise){0, 0, 0});
}

static void set_spring(Site *site, uint32_t node)
{
    const Seat *seat = &site->seats[node];
    const double stiffness = site->bedding * (double)seat->area, slack = SEAT_SLACK * stiffness;
    const Precise arm = precise_between(site->origin, seat->point), zero = {0, 0, 0};
    Block *block = &site->network.stiffness[site->network.first_spring[node + 1] - 1];
    *block = (Block){0};
    for (int i = 0; i < 3; i++) {
        const Precise axis = {i == 0, i == 1, i == 2};
        block_add_spring(block, wrench_at(arm, axis, zero), slack);
        block_add_spring(block, screw_of(zero, axis), slack * (double)seat->area);
    }
    if (!seat->is_lifted)
        block_add_spring(block, line_of(site, seat), stiffness);
}

Misfit fit_seats(Site *site)
{
    double all = 0, pull = 0, press = 0;
    for (uint32_t node = 0; site->seats && node < site->count; node++) {
        Seat *seat = &site->seats[node];
        if (seat->area == 0)
            continue;
        const Screw line = line_of(site, seat);
        const double rise = screw_dot(&line, &site->twists[node]);
        const double force = (double)seat->force - site->bedding * (double)seat->area * rise;
        all += (double)seat->force;
        if (seat->is_lifted != (force < 0)) {
            *(seat->is_lifted ? &press : &pull) += fabs(force);
            screw_add_scaled(&site->loads[node], &line, seat->is_lifted ? seat->force : -seat->force);
            seat->is_lifted = !seat->is_lifted;
        }
        set_spring(site, node);
    }
    return all > 0 ? (Misfit){(float)min_double(pull / all, 1), (float)min_double(press / all, 1)} : (Misfit){0, 0};
}
