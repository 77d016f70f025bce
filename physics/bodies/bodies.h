// Bodies, as columns indexed by slot. Fields that one pass reads together share a column, in quads, so that a kernel
// loads a cache line and transposes it. A slot never moves, so nothing that names a body needs mending.
#pragma once

#include "physics/shapes/geometry.h"

// In the order of cairn_body_type.
typedef enum BodyType { BODY_STATIC, BODY_KINEMATIC, BODY_DYNAMIC } BodyType;

enum {
    // The caller's, as in cairn_body_def.flags.
    BODY_DISABLED = 1 << 0,
    BODY_SENSOR = 1 << 1,
    BODY_BULLET = 1 << 2,
    BODY_NEVER_SLEEPS = 1 << 3,
    BODY_CONTACT_EVENTS = 1 << 4,
    BODY_HIT_EVENTS = 1 << 5,
    BODY_SLEEP_EVENTS = 1 << 6,
    BODY_EDIT_CONTACTS = 1 << 7,
    BODY_LOCK_X = 1 << 8,
    BODY_LOCK_Y = 1 << 9,
    BODY_LOCK_Z = 1 << 10,
    BODY_LOCK_TURN_X = 1 << 11,
    BODY_LOCK_TURN_Y = 1 << 12,
    BODY_LOCK_TURN_Z = 1 << 13,
    BODY_CALLER_FLAGS = (1 << 14) - 1,
    BODY_LOCKS_MOVE = BODY_LOCK_X | BODY_LOCK_Y | BODY_LOCK_Z,
    BODY_LOCKS_TURN = BODY_LOCK_TURN_X | BODY_LOCK_TURN_Y | BODY_LOCK_TURN_Z,

    BODY_LOADED = 1 << 16,          // has a force or torque for the next step
    BODY_GYROSCOPIC = 1 << 17,      // its moments of inertia differ, so its spin changes by itself
    BODY_FRESH = 1 << 18,           // has not yet been through a step
    BODY_REPORTED_ASLEEP = 1 << 19, // as the events have told it
    BODY_IGNORES = 1 << 20,         // is in the list of ignored pairs
    BODY_DRIVEN = 1 << 21,          // is kinematic
    BODY_SPECIAL_SURFACE = 1 << 22  // its contacts may need more than plain friction
};

// Five more bits of the flags count its joints, up to this many.
enum { BODY_JOINTS_SHIFT = 26, BODY_MOST_JOINTS = 31, BODY_JOINED = BODY_MOST_JOINTS << BODY_JOINTS_SHIFT };

// What the narrowphase must know of both bodies of every active pair: a byte each, to stay in the cache.
enum {
    MARK_AWAKE = 1,
    MARK_BOX_MOVED = 2, // its fat box changed since its pairs were last tested
    MARK_JUMPED = 4,    // it moved in a way that the solver did not see
    MARK_ROUSED = 8,    // woken by a step that has not ended
    MARK_NOTED = 16     // its slot is in Space.noted
};

typedef struct BodyPose {
    Quat rotation;
    Vec3 local_center; // of mass, in the body's axes
    float size;        // m: the length that its tolerances scale with; half a cube's edge
    Position center;   // of mass
    union {
        const Geometry *geometry; // null for a body that touches nothing
        uint64_t geometry_room;
    };
} BodyPose;

typedef struct BodyMotion {
    Vec3 velocity;
    float radius; // m from the centre of mass to its farthest point
    Vec3 spin;
    float lever;     // m that a radian of turning can bring its surface nearer to anything; 0 for a sphere
    Vec3 move;       // of the centre in the last step
    float swing;     // m: `lever` times the angle of that step
    Vec3 turn;       // of that step, for quat_from_turn()
    float thickness; // m: moving more than half of this in a step makes it fast
} BodyMotion;

// Zero mass and gravity unless the body is dynamic.
typedef struct BodyResponse {
    Vec3 inverse_inertia;
    float inverse_mass;
    Quat inertia_axes;
    float gravity_factor, linear_damping, angular_damping;
    uint32_t flags;
} BodyResponse;

typedef struct BodyBox {
    Vec3 core_center; // from the centre of mass, in the body's axes
    float rounding;
    Vec3 core_half;
    float unused_0;
    Vec3 fat_lower; // in world space: holds the body, and where it is heading
    float unused_1;
    Vec3 fat_upper;
    float unused_2;
} BodyBox;

typedef struct BodyLoad {
    Vec3 force;
    float carried; // N of other bodies' weight, only while a new stack is being seeded
    Vec3 torque;
    float unused;
} BodyLoad;

typedef enum LinkFamily { LINK_CONTACT, LINK_JOINT, LINK_FAMILIES } LinkFamily;

// Its place in the graph.
typedef struct BodyNode {
    uint32_t island;                    // NONE if static or disabled
    uint32_t next, previous;            // in the island; `next` also chains the free slots
    uint32_t first_link[LINK_FAMILIES]; // of those that it owns
    uint32_t colors;                    // a bit for each colour that one of its links has
    uint32_t first_pair;
    uint32_t type;
} BodyNode;

typedef struct BodyInfo {
    uint32_t generation; // odd while live
    uint32_t shape;      // the caller's index of the geometry, or NONE
    uint64_t user_data;
    Filter filter;
    Material material;
    float mass, gravity_factor; // what it has when dynamic
    Vec3 inertia;
    uint32_t target;       // in Space.targets, or NONE
    uint32_t requeried_at; // the search in which pairs that it already has may be found again
    uint32_t first_joint;  // an entry of its list; see Joint
} BodyInfo;

typedef struct Bodies {
    BodyPose *poses;
    BodyMotion *motions;
    BodyResponse *responses;
    BodyBox *boxes;
    BodyLoad *loads;
    BodyNode *nodes;
    BodyInfo *infos;
    uint32_t *rows; // scratch of the step: its row in the solver, and its parent while an island is split
    uint8_t *marks;
    uint32_t slots, capacity; // `slots` have been used so far
    uint32_t live, first_free;
} Bodies;

typedef struct BodyColumn {
    size_t offset; // of its pointer in Bodies
    size_t stride;
} BodyColumn;

#define MAX_BODIES (1U << 24)
#define BODY_COLUMNS 9
extern const BodyColumn body_columns[BODY_COLUMNS];

bool bodies_reserve(Bodies *bodies, Heap *heap, uint32_t capacity);
void bodies_release(Bodies *bodies, Heap *heap);

// A slot with a new generation and otherwise stale contents. There must be room.
uint32_t bodies_take_slot(Bodies *bodies);
void bodies_free_slot(Bodies *bodies, uint32_t body);

static inline bool body_is_live(const Bodies *bodies, uint32_t body)
{
    return body < bodies->slots && bodies->infos[body].generation % 2;
}

static inline uint32_t body_flags(const Bodies *bodies, uint32_t body)
{
    return bodies->responses[body].flags;
}

static inline Position body_origin(const BodyPose *pose)
{
    return position_add(pose->center, vec_negate(quat_rotate(pose->rotation, pose->local_center)));
}

// The geometry's transform in a frame with world axes whose origin is at `origin`.
Transform body_transform(const BodyPose *pose, Position origin);

static inline Bounds body_fat_box(const BodyBox *box)
{
    return (Bounds){box->fat_lower, box->fat_upper};
}

// How the body's spin answers an angular impulse, in world axes, with its locks.
Vec3 body_apply_inverse_inertia(const Bodies *bodies, uint32_t body, Vec3 impulse);

// Zeroes the components that the three flags from `lock_x` on have locked.
static inline Vec3 without_locked(Vec3 v, uint32_t flags, uint32_t lock_x)
{
    return (Vec3){flags & lock_x ? 0 : v.x, flags & lock_x << 1 ? 0 : v.y, flags & lock_x << 2 ? 0 : v.z};
}
