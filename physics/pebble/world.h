// What a world's block holds, and what the parts of the library offer each other.
//
// A body is a Verlet particle with an angle. Its previous pose is kept as its motion, the way from there to the present
// one, which is small and so can hold more bits. Every constraint projects the pose that this motion predicts.
#pragma once

#include <stdatomic.h>

#include "physics/pebble/vec.h"

#define POSITION_LIMIT 16000    // m: the difference of two positions is still a num
#define MOTION_LIMIT FINE(8)    // m or rad in a step
#define IMPULSE_LIMIT FINE(100) // m in a step, at the pair's reduced mass
#define NO_BOUND FINE(-127)
#define GRID_CELLS 256

typedef enum Pass {
    MOTION, // projects the predicted poses
    POSE,   // removes what error is left from the present and previous pose alike, which adds no energy
    GUESS   // applies the last step's impulses to the motions again
} Pass;

enum {
    BODY_DYNAMIC = 1, // it has a mass
    BODY_UPRIGHT = 2,
    BODY_ALIVE = 4,
    BODY_MOVING = 8,  // the last step changed its pose
    BODY_DIRTY = 16,  // the host has yet to see where it came to rest
    BODY_PINNED = 32, // it has been body b of a hinge or a weld
    BODY_SEATED = 64, // in this step, it rests on two points and hardly turns
    BODY_STRUCK = 128 // in this step, something runs into it
};

typedef union Pose {
    struct {
        vec at;
        num angle;
    };
    num values[3];
} Pose;

typedef struct Body {
    union {
        Pose state[2]; // by Pass
        struct {
            vec motion; // fine
            fine spin;
            vec position;
            num angle;
        };
    };
    num inverse_mass;
    union {
        uint16_t sorted; // while finding contacts: the body that has this one's place in the order of cells
        int16_t stirred; // while iterating: the last iteration that changed it by more than the tolerance
        int16_t hanging; // after moving: what prepare_joints() has found out
    };
    uint8_t shape;
    uint8_t flags;
} Body;

typedef struct Corner {
    vec point;
    vec normal; // outwards, of the edge to the next corner
} Corner;

typedef struct Shape {
    uint32_t count, layers, ignores, one_way; // from here to `weight` as in pebble_shape_def
    num radius;
    coefficient static_friction, kinetic_friction, restitution;
    num weight;
    num reach;            // from the centre to the farthest point
    num inverse_gyration; // mass over moment of inertia, 1/m^2
    uint32_t first;       // corner
} Shape;

// One scalar constraint: axis . (b - a) + arm_b * b.angle - arm_a * a.angle + constant, over motions or over poses.
typedef struct Row {
    vec axis;
    vec arms;
    num constant[2]; // by Pass
    num mass;        // the impulse that changes the row by 1
    fine least;      // impulse: 0 if the row can only push
} Row;

// A joint or a contact. Impulses are in units of the pair's reduced mass, so only ratios of masses use up range.
// A contact's first row is its friction, and only its `row_count` rows are stored. A quiet contact between two discs
// is a "touch": its rows follow from their positions, so it ends after two impulses, and a pile of them is small.
typedef struct Block {
    int16_t a, b;     // a touch holds ~b
    fine impulses[3]; // by row: so far in this step, and the first guess for the next
    int16_t row_count;
    union {
        int16_t centred; // a joint: it is one row between the two centres; known only in a build for speed
        int16_t mover;   // a contact: ~ the index of its one body that has a mass, or 0 if both have
    };
    union {
        struct {
            num share_a;  // of an impulse, what moves a; the rest moves b
            vec turning;  // the same for turning a and b, per metre of arm
            num coupling; // what an impulse at one of two contact points does to the other
        };
        struct { // of a contact, until the solver weighs it
            num gap;
            vec apart; // if it is between two corners: from a's to b's
            num radii; // around them, less two slops; or else 0
        };
    };
    fraction weight; // less than WHOLE if soft
    num pair_mass;   // the second point's mass while the first one holds, or 0 if there is one point
    fine rebound;    // the parting speed that this impact has earned for the next step
    Row rows[3];
} Block;

#define TOUCH_BYTES offsetof(Block, impulses[2])

typedef struct Joint {
    pebble_joint_def def; // with anchor_b and length filled in, and a hinge's limits as their middle and half-width
    Block block;          // row_count is 0 while the slot is free
    uint32_t hanging;
} Joint;

struct pebble_world {
    pebble_world_def def;
    Body *bodies, *bodies_end; // the slots ever used
    Shape *shapes;
    Corner *corners;
    Joint *joints, *joints_end;                // the slots ever used
    char *contacts, *contacts_end, *block_end; // in order of body a
    fraction step;                             // s
    vec fall;                                  // fine: what gravity adds to a motion in a step
    fine rebound;                              // the fastest that was earned in the last step
    pebble_status status;
    pebble_stats stats;
    uint32_t shape_count, corner_count;
    uint32_t clock;                 // millionths of a step since the last one was due
    pebble_pose *snapshots;         // two arrays of def.bodies
    atomic_int front, held;         // the newest snapshot, and 1 + the one being read
    uint16_t cells[GRID_CELLS + 2]; // where each cell starts among the sorted bodies, then their number, then padding
};

// clang-format off
SHARED const Shape *shape_of(const pebble_world *world, const Body *body) { return &world->shapes[body->shape]; }
SHARED Body *body_a(const pebble_world *world, const Block *block) { return &world->bodies[block->a]; }
SHARED int index_b(const Block *block) { return block->b ^ -(block->b < 0); }
SHARED Body *body_b(const pebble_world *world, const Block *block) { return &world->bodies[index_b(block)]; }
SHARED vec between(const Body *a, const Body *b) { return minus(b->position, a->position); }
SHARED vec relative_motion(const Body *a, const Body *b) { return minus(b->motion, a->motion); }
// A speed, as the motion of one step.
SCALAR fine per_step(const pebble_world *world, num speed) { return product(speed, world->step, 31 - 8); }
SHARED num share_of(const Body *a, const Body *b) { return divide(a->inverse_mass, add(a->inverse_mass, b->inverse_mass)); }
SHARED bool is_soft(const Block *block) { return block->weight < WHOLE; }
// How near counts as about to touch, and how far in a step a body must run into another to strike it.
static inline num nearness(const pebble_world *world) { return 4 * world->def.slop; }
// clang-format on

SHARED size_t contact_bytes(const Block *contact)
{
    return contact->b < 0 ? TOUCH_BYTES : offsetof(Block, rows) + contact->row_count * sizeof(Row);
}

SHARED Block *next_contact(const Block *contact)
{
    return (Block *)((const char *)contact + contact_bytes(contact));
}

// Null if there is no such body.
SHARED Body *find_body(const pebble_world *world, int body)
{
    return (uint32_t)body < world->def.bodies && world->bodies[body].flags ? &world->bodies[body] : NULL;
}

// Holds a value within a limit, and reports having had to.
SHARED num limited(pebble_world *world, num value, num limit)
{
    if (__builtin_expect(magnitude(value) <= limit, 1))
        return value;
    world->status = PEBBLE_SATURATED;
    return within(value, limit);
}

// A row's value for two poses, or for two motions.
SHARED num measure(const Row *row, const Pose *a, const Pose *b, num constant)
{
    const num turned = sub(add_mul(constant, b->angle, y_of(row->arms)), mul(a->angle, x_of(row->arms)));
    return add(height(b->at, a->at, row->axis), turned);
}

// world.c

static bool in_range(const num *values, int count, int low, int high);
// Copies whole words, last first, so `to` may overlap the end of `from`.
SHARED void copy(void *to, const void *from, size_t bytes);
SHARED void clear(void *to, size_t bytes);

// manifold.c

// A shape as it stands, relative to body a of a pair, with its first corner again at the end.
typedef struct Outline {
    uint32_t count; // 0 for a circle, whose one corner has no edge
    num radius;
    const Corner *edge; // that has the widest gap
    Corner corners[PEBBLE_MAX_POINTS + 1];
} Outline;

// The search for one step's contacts. The last step's wait at the end of the block until they are overwritten.
typedef struct Search {
    pebble_world *world;
    Block *old; // the first of them that may belong to body a or a later one
    Body *a, *b;
    num margin;        // how near the two must be to meet in this step
    const Row *impact; // of the last step, if they are to rebound from it
    vec normal;        // from a to b
    vec centre;        // of b, moved so that the points lie on its surface too
    vec points[2];     // where they meet, in order along left_of(normal)
    num gaps[2];
    Block contact; // that is being made
    Outline outlines[2];
} Search;

static void place(const pebble_world *world, const Body *body, vec centre, Outline *outline);
// Returns the number of points, given a's outline.
SHARED int collide(Search *search);

// broadphase.c, contacts.c

static void find_contacts(pebble_world *world);
static void add_contact(Search *search);
static void drop_seams(const pebble_world *world);
static void forget_contacts(pebble_world *world, int body);

// joints.c

static bool pinned_together(const pebble_world *world, int a, int b);
static void find_hanging(const pebble_world *world);
static void prepare_joints(const pebble_world *world);

// solver.c

static void set_shares(const pebble_world *world, Block *block, bool only_b);
// Sets a row from its axis, the arms from each centre to its point, and its present error.
static void set_row(Row *row, const Body *a, const Body *b, vec axis, vec arms, num error);
static void set_mass(const Block *block, Row *row);
static num coupling(const Block *block, const Row *first, const Row *second);
static void solve_alone(pebble_world *world, Block *contact);
// Returns whether any impulse changed by more than the tolerance.
static bool solve(pebble_world *world, Pass pass, int iteration);
