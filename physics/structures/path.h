// The chunks of a piece that lie in a moving body's way, and how they are broken out of it. All is in the structure's
// axes.
#pragma once

#include "physics/collision/impact.h"
#include "physics/structures/arena.h"
#include "physics/structures/loads.h"

#define LONGEST_PATH (LARGEST_WINDOW / 2) // chunks

typedef struct Path {
    Simulation *simulation;
    const Bearer *bearer;
    Arena arena; // of site_bytes()
    uint32_t body;
    Sweep sweep;
    bool is_past;                         // the body has made this sweep already
    uint32_t chunks[LONGEST_PATH], count; // with those that came loose before, and still sit in their holes
    float times[LONGEST_PATH];            // of the sweep, at which each is met
    bool overflows;
    uint64_t work; // as the budget counts it
} Path;

// What is left of the body's last step from this share of it on.
Sweep sweep_on_piece(const Bearer *bearer, uint32_t body, float time);

static inline Vec3 move_at(const Sweep *sweep, Vec3 point)
{
    return vec_add(sweep->move, vec_cross(sweep->turn, vec_sub(point, sweep->center)));
}

Collider chunk_collider(const Bearer *bearer, uint32_t chunk);

// Lists the chunks along the sweep.
void path_trace(Path *path);

// Whether it is a chunk of the piece that is no longer bonded to an anchor, or to the piece's bulk.
bool path_has_freed(const Path *path, uint32_t chunk);

// What is behind the body.
typedef struct Drive {
    Vec3 direction;
    float mass, momentum; // kg and N s
} Drive;

// Strikes the chunks that are not yet free with all the momentum, and takes off it what they bear as they give way.
// False if some of them hold.
bool path_break_loose(Path *path, Drive *drive);

// The same for free chunks that are bonded to others beside the path, which only their inertia holds back.
void path_trim_plug(Path *path, Drive *drive);

// Lets a loose chunk, and what is bonded to it, out of the hole: see ejecta.h.
void path_eject(const Path *path, uint32_t chunk, Vec3 way);

// A chunk that the path has freed leaves with this impulse once its piece has split.
void path_send_off(const Path *path, uint32_t chunk, Vec3 impulse, Vec3 point);
