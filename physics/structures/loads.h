// What the contacts, joints, pushes and knocks of a piece do to it, as the solver left them, in the structure's axes.
#pragma once

#include "physics/structures/blows.h"
#include "physics/structures/fabric.h"

// One piece, to work on. Jobs may work on several at once: they write only the records of their own.
typedef struct Bearer {
    const Simulation *simulation;
    const Approaches *approaches;
    uint32_t body;
    const RigidPiece *piece;
    Fabric fabric;
    Placing placing;
} Bearer;

Bearer bearer_of(const Simulation *simulation, Structures *structures, const Approaches *approaches, uint32_t body);

typedef struct Load {
    Vec3 point, force, torque; // the torque is about the point
    Vec3 blow;                 // N s of a blow, which `force` includes as drawn out
    Vec3 blow_torque;          // N m s, likewise
    uint32_t source;           // the other body, or NONE
    uint32_t contact;          // NONE for a joint, a push or a knock
    uint32_t chunk;            // of a push or a knock; else NONE
} Load;

typedef void LoadVisitor(void *context, const Load *load);
void visit_loads(const Bearer *bearer, LoadVisitor *visit, void *context);

// s over which a blow counts for the piece as a whole. It has had the time to swing, which it had not at the impact.
static inline float drawn_out_time(const Structure *structure)
{
    return max_float(structure->impact_time, SWING_TIME);
}

// A contact's point, which is given from B's centre of mass.
Vec3 contact_point_on(const Bearer *bearer, uint32_t contact, Vec3 point);

// A dynamic body that is no piece of the same structure. It takes NONE.
bool is_projectile(const Bearer *bearer, uint32_t body);

Vec3 gravity_on(const Bearer *bearer); // zero for a piece that is free to fall
Vec3 spin_of(const Bearer *bearer);

typedef struct LoadSummary {
    LoadPrint print; // each load counts against its own size, so that a crate is noticed beside a tower's weight
    float blows;     // N s: the sum of their sizes
    uint32_t count;
    bool is_shot; // a blow comes from a projectile
} LoadSummary;

LoadSummary sum_up_loads(const Bearer *bearer);

// About the largest share by which any load has changed.
float load_change(const LoadPrint *a, const LoadPrint *b);
