// Bodies, as columns indexed by slot. Fields that one pass reads together share a column, in quads, so that a kernel
// loads a cache line and transposes it. A slot never moves, so an index that names a body stays valid.
#pragma once

#include "physics/base/assertions.h"
#include "physics/base/bit_set.h"
#include "physics/base/pages.h"
#include "physics/constraint_table.h"
#include "physics/shapes/geometry.h"
#include "physics/tuning.h"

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
    BODY_LEVEL = 1 << 14, // see Level
    BODY_CALLER_FLAGS = (1 << 15) - 1,
    BODY_EVENTS = BODY_CONTACT_EVENTS | BODY_HIT_EVENTS | BODY_SLEEP_EVENTS, // these change no bit of the motion
    BODY_LOCKS_MOVE = BODY_LOCK_X | BODY_LOCK_Y | BODY_LOCK_Z,
    BODY_LOCKS_TURN = BODY_LOCK_TURN_X | BODY_LOCK_TURN_Y | BODY_LOCK_TURN_Z,

    BODY_BEARS = 1 << 15,           // is a piece of a structure, with bonds that its contacts and joints load
    BODY_LOADED = 1 << 16,          // has a force or torque for the next step
    BODY_GYROSCOPIC = 1 << 17,      // its moments of inertia differ, so its spin changes by itself
    BODY_FRESH = 1 << 18,           // has not yet been through a step
    BODY_REPORTED_ASLEEP = 1 << 19, // as the events have told it
    BODY_IGNORES = 1 << 20,         // is in the list of ignored pairs
    BODY_DRIVEN = 1 << 21,          // is kinematic
    BODY_SPECIAL_SURFACE = 1 << 22, // its contacts may need more than plain friction
    BODY_EJECTED = 1 << 23,         // is a piece on its way out of a hole: see physics/structures/ejecta.h
    BODY_EDITED = BODY_EDIT_CONTACTS | BODY_EJECTED, // its contacts go through the ContactEditor

    // A character's body: see runtime/gameplay/character/stand_in.h.
    BODY_YIELDS = 1 << 24, // is dynamic, weightless and upright, but kinematic to the caller
    BODY_BRACED = 1 << 25  // yields, and also meets what is not dynamic
};

#define BODY_STANDS_IN (1U << 31) // is a character's body, yielding or not. An enumerator cannot have this bit.

// Five more bits of the flags count its joints, up to this many.
enum { BODY_JOINTS_SHIFT = 26, BODY_MOST_JOINTS = 31, BODY_JOINED = BODY_MOST_JOINTS << BODY_JOINTS_SHIFT };

// What the narrowphase must know of both bodies of every active pair: a byte each, to stay in the cache.
enum {
    MARK_AWAKE = 1,
    MARK_BOX_MOVED = 2, // its fat box changed since its pairs were last tested
    MARK_JUMPED = 4,    // it moved in a way that the solver did not see
    MARK_ROUSED = 8,    // woken by a step that has not ended
    MARK_NOTED = 16,    // its slot is in Bodies.noted
    MARK_FAST = 32,     // it is to be swept; like the next, this holds only from the solve to the sweep
    MARK_FORESEEN = 64, // it moved much as its contacts had expected
    MARK_LOST = 128     // went non-finite or out of range in a short step of this step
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

// How it answers forces. Zero inverse mass and gravity unless the body is dynamic.
typedef struct BodyDynamics {
    Vec3 inverse_inertia;
    float inverse_mass;
    Quat inertia_axes;
    float gravity_factor, linear_damping, angular_damping;
    uint32_t flags;
} BodyDynamics;

typedef struct BodyBox {
    Vec3 core_center; // from the centre of mass, in the body's axes
    float rounding;
    Vec3 core_half;
    float creep_x;  // m or rad that it has gone while its island is watched; see trembling.h
    Vec3 fat_lower; // in world space: holds the body, and where it is heading
    float creep_y;
    Vec3 fat_upper;
    float creep_z;
} BodyBox;

_Static_assert(sizeof(BodyPose) == 64 && sizeof(BodyMotion) == 64 && sizeof(BodyBox) == 64, "a cache line each");

typedef struct BodyLoad {
    Vec3 force;
    float carried; // N of other bodies' weight, only while a new stack is being seeded
    Vec3 torque;
    float unused;
} BodyLoad;

// Its place in the graph.
typedef struct BodyNode {
    uint32_t island;                     // NONE if static or disabled
    uint32_t next, previous;             // in the island; or among the free slots
    uint32_t first_constraint[FAMILIES]; // of those that it owns
    uint32_t colors;                     // a bit for each colour that one of its constraints has
    uint32_t first_pair;
    uint32_t type;
} BodyNode;

#define UNLINKED_NODE(type) ((BodyNode){NONE, NONE, NONE, {NONE, NONE}, 0, NONE, (type)})

typedef struct BodyInfo {
    uint32_t generation; // odd while live
    uint32_t shape;      // the caller's index of the geometry, or NONE
    uint64_t user_data;
    Filter filter;
    Material material;
    float mass, gravity_factor; // what it has when dynamic
    Vec3 inertia;
    uint32_t target;       // in the list of targets, or NONE
    uint32_t requeried_at; // the search in which pairs that it already has may be found again
    uint32_t first_joint;  // an entry of its list; see Joint
} BodyInfo;

// A static body apart from its place in the graph.
typedef struct BodyRows {
    BodyPose pose;
    BodyMotion motion;
    BodyBox box;
    BodyDynamics dynamics;
    BodyInfo info;
} BodyRows;

// What a level body was before its first edit.
typedef struct Original {
    BodyRows rows;
    uint32_t body;
} Original;

// What edits have made of a level body, in a form that outlasts its unloading: what the body that comes back may have
// of its own is left out, unless an edit has replaced it. Its generation says which body it is meant for.
typedef struct LevelEdit {
    BodyRows rows;
    uint32_t body;
    bool has_shape, has_user_data;
    bool is_waiting; // for its body to be loaded
    bool is_bare;    // it is from a saved world without caches, so what follows from the rest is yet to be worked out
} LevelEdit;

// Level bodies are static bodies whose loading and unloading are no part of the state. They have rows in the same
// columns, above those of all others, so a loop over the slots leaves them out, and the others get the same slots
// whatever is loaded. A row that is not loaded holds nothing.
typedef struct Level {
    uint32_t first, end; // of the indices that it has room for; both 0 at first
    uint32_t live;
    uint32_t full_end; // all from `first` to here are loaded
    uint32_t most;     // that the broadphase has room for
    uint32_t watchers; // its share of Bodies.watchers
    BitSet loaded;
    BitSet edited; // those that have an original
    BitSet tied;   // those too, and at least all that have a pair
    ARRAY(Original) originals;
    ARRAY(LevelEdit) waiting;
} Level;

#define BODY_COLUMNS 8

typedef struct Bodies {
    const BodyPose *poses;
    const BodyMotion *motions;
    const BodyDynamics *dynamics;
    const BodyBox *boxes;
    const BodyLoad *loads;
    const BodyNode *nodes;
    const BodyInfo *infos;
    const uint8_t *marks;
    uint32_t slots, capacity;    // `slots` have been used so far
    uint32_t live, first_free;   // of those
    uint32_t rows[BODY_COLUMNS]; // that each column has room for, the level's included
    Level level;

    IndexArray noted;  // bodies that were made, woken or put to sleep since the last step ended
    uint32_t watchers; // bodies with contact or hit events
    uint32_t sleep_watchers;
    uint32_t movable;      // bodies that have an island: all that a step can have to list
    uint32_t kinematic;    // bodies of that type that are not disabled
    bool had_sensors;      // ever; it only spares work, so it is no part of the state
    uint64_t laden_blocks; // likewise: which islands have ever been laden; see physics/graph/laden_islands.h

    // Traits are the columns that steps leave alone: dynamics, loads and infos. A write to them marks both kinds of
    // page, so a restore need look for changed traits only among the bodies that differ.
    Pages pages, trait_pages;
} Bodies;

typedef struct BodyColumn {
    size_t offset; // of its pointer in Bodies
    size_t stride;
} BodyColumn;

#define MAX_BODIES (1U << 24)
extern const BodyColumn body_columns[BODY_COLUMNS];

bool bodies_reserve(Bodies *bodies, Heap *heap, uint32_t capacity);
void bodies_release(Bodies *bodies, Heap *heap);

// Room in the columns alone, for the indices below `end`.
bool bodies_reserve_rows(Bodies *bodies, Heap *heap, uint32_t end);

// Above every index.
static inline uint32_t bodies_end(const Bodies *bodies)
{
    return max_u32(bodies->slots, bodies->level.end);
}

// How many slots there can be.
static inline uint32_t bodies_most(const Bodies *bodies)
{
    return bodies->level.end ? bodies->level.first : MAX_BODIES;
}

// The slot after this one or, past the last, the next level body; NONE at the end. Start from NONE.
static inline uint32_t bodies_next(const Bodies *bodies, uint32_t body)
{
    return body + 1 < bodies->slots ? body + 1 : bit_set_next(&bodies->level.loaded, body + 1);
}

// A slot with a new generation and otherwise stale contents: the free one that is given, or any for NONE. There must be
// room.
uint32_t bodies_take_slot(Bodies *bodies, uint32_t body);
void bodies_free_slot(Bodies *bodies, uint32_t body);
void bodies_list_free_slot(Bodies *bodies, uint32_t body); // only that part of it

static inline void mark_body(Bodies *bodies, uint32_t body)
{
    ASSERT(body < bodies_end(bodies));
    pages_mark(&bodies->pages, body);
}

// Level.originals must have room.
void level_keep_original(Bodies *bodies, uint32_t body);

// For a write to one of the BodyRows. Steps make none to a level body.
static inline void mark_rows(Bodies *bodies, uint32_t body)
{
    if (UNLIKELY(body >= bodies->slots))
        level_keep_original(bodies, body);
    mark_body(bodies, body);
}

static inline void mark_traits(Bodies *bodies, uint32_t body)
{
    mark_rows(bodies, body);
    pages_mark(&bodies->trait_pages, body);
}

static inline BodyPose *write_pose(Bodies *bodies, uint32_t body)
{
    mark_rows(bodies, body);
    return (BodyPose *)&bodies->poses[body];
}

static inline BodyMotion *write_motion(Bodies *bodies, uint32_t body)
{
    mark_rows(bodies, body);
    return (BodyMotion *)&bodies->motions[body];
}

static inline BodyBox *write_box(Bodies *bodies, uint32_t body)
{
    mark_rows(bodies, body);
    return (BodyBox *)&bodies->boxes[body];
}

static inline BodyNode *write_node(Bodies *bodies, uint32_t body)
{
    mark_body(bodies, body);
    return (BodyNode *)&bodies->nodes[body];
}

static inline uint8_t *write_marks(Bodies *bodies, uint32_t body)
{
    mark_body(bodies, body);
    return (uint8_t *)&bodies->marks[body];
}

static inline BodyDynamics *write_dynamics(Bodies *bodies, uint32_t body)
{
    mark_traits(bodies, body);
    return (BodyDynamics *)&bodies->dynamics[body];
}

static inline BodyLoad *write_load(Bodies *bodies, uint32_t body)
{
    mark_traits(bodies, body);
    return (BodyLoad *)&bodies->loads[body];
}

static inline BodyInfo *write_info(Bodies *bodies, uint32_t body)
{
    mark_traits(bodies, body);
    return (BodyInfo *)&bodies->infos[body];
}

// The columns that a step changes, for writing to bodies that are awake.
typedef struct BodiesInPlay {
    BodyPose *poses;
    BodyMotion *motions;
    BodyBox *boxes;
    BodyNode *nodes;
    uint8_t *marks;
} BodiesInPlay;

static inline BodiesInPlay bodies_in_play(Bodies *bodies)
{
    return (BodiesInPlay){(BodyPose *)bodies->poses, (BodyMotion *)bodies->motions, (BodyBox *)bodies->boxes,
                          (BodyNode *)bodies->nodes, (uint8_t *)bodies->marks};
}

static inline void body_clear_load(Bodies *bodies, uint32_t body)
{
    if (!(bodies->dynamics[body].flags & BODY_LOADED))
        return;
    *write_load(bodies, body) = (BodyLoad){0};
    write_dynamics(bodies, body)->flags &= ~(uint32_t)BODY_LOADED;
}

// Puts the body on the list that the end of the step goes through.
void body_note(Bodies *bodies, uint32_t body);

static inline bool body_is_live(const Bodies *bodies, uint32_t body)
{
    return body < bodies->slots ? bodies->infos[body].generation % 2
                                : body < bodies->level.end && bit_set_has(&bodies->level.loaded, body);
}

static inline uint32_t body_flags(const Bodies *bodies, uint32_t body)
{
    return bodies->dynamics[body].flags;
}

// These two take NONE, for the world.
static inline bool body_is_dynamic(const Bodies *bodies, uint32_t body)
{
    return body != NONE && bodies->nodes[body].type == BODY_DYNAMIC;
}

static inline bool body_is_disabled(const Bodies *bodies, uint32_t body)
{
    return body != NONE && body_flags(bodies, body) & BODY_DISABLED;
}

static inline bool body_has_proxy(const Bodies *bodies, uint32_t body)
{
    return bodies->poses[body].geometry && !(body_flags(bodies, body) & BODY_DISABLED);
}

static inline bool body_is_still(const Bodies *bodies, uint32_t body)
{
    return vec_is_zero(bodies->motions[body].velocity) && vec_is_zero(bodies->motions[body].spin);
}

// As the caller sees it: what a failed step woke still seems to sleep.
static inline bool body_is_asleep(const Bodies *bodies, uint32_t body)
{
    const uint32_t marks = bodies->marks[body];
    return bodies->nodes[body].island != NONE && (!(marks & MARK_AWAKE) || marks & MARK_ROUSED);
}

// The type that the caller and queries see.
static inline BodyType body_outward_type(const Bodies *bodies, uint32_t body)
{
    return body_flags(bodies, body) & BODY_YIELDS ? BODY_KINEMATIC : (BodyType)bodies->nodes[body].type;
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

static inline bool body_has_sensor(const Bodies *bodies, uint32_t body)
{
    const Geometry *geometry = bodies->poses[body].geometry;
    return geometry && (body_flags(bodies, body) & BODY_SENSOR || geometry->has_sensor);
}
