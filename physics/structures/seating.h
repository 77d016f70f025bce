// How a loose piece sits on what bears it. The solver gives only the sum of the forces under it, and spread.c shares
// that out as if the piece were rigid. A stiff spring under each foot then moves it to where the piece's own stiffness
// takes it. The loads balance without the springs, so these change no sum. A foot that would have to pull lifts.
#pragma once

#include "physics/structures/site.h"

// Where one chunk touches the support.
struct Seat {
    Vec3 point, normal; // the normal is into the chunk
    float area;         // m^2; 0 if it does not touch
    float force;        // N along the normal that it has been given as a load
    bool is_lifted;
};

// Before the loads are added. It does nothing for an anchored piece.
void open_seats(Site *site);

// Notes a foot of a contact with this body, if that is the support.
void add_seat(Site *site, uint32_t source, uint32_t chunk, Seat seat);

// After the loads, and before site_connect(): drops the seats if they are so few that balance alone decides.
void close_seats(Site *site);

// Shares of the force on all seats: that which feet pull with, and that which lifted ones would press with.
typedef struct Misfit {
    float pull, press;
} Misfit;

// Lifts the feet, or sets them down, as the twists say. Returns how wrong they were.
Misfit fit_seats(Site *site);
