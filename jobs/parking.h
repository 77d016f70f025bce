// An event count, for threads to sleep on without missing a wake-up. A waiter takes a ticket, looks for work, and only
// then waits; a waker publishes work, and only then wakes. tests/jobs/models/parking.pml checks the protocol.
#pragma once

#include "jobs/system.h"

typedef struct Parking {
    _Alignas(8) uint32_t count;
    Monitor monitor; // where there is no futex
} Parking;

void parking_init(Parking *parking);
void parking_destroy(Parking *parking);

uint32_t parking_ticket(const Parking *parking);

// Sleeps unless there has been a wake-up since the ticket was taken.
void parking_wait(Parking *parking, uint32_t ticket);

void parking_wake_all(Parking *parking);
