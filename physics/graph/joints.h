// The constraints that the caller makes. What all types have in common is here: a handle, two bodies, a frame on each
// and the load that breaks it. The rest lies in blocks that only the joint's type can read, so that a new type needs no
// store, checkpoint or free list of its own.
#pragma once

#include "physics/graph/constraints.h"

#define MAX_JOINTS (1U << 24)
#define MAX_KNOTS (1U << 24)
#define MAX_KNOT_REACH 1e5f // m from frame A, on each axis
#define UNBREAKABLE 1e30f   // N or N m
#define UNLIMITED 3e38f     // as CAIRN_UNLIMITED

typedef struct JointFrame {
    Position position;
    Quat rotation;
} JointFrame;

// A point of a curve that a joint owns, in its frame A.
typedef struct Knot {
    Vec3 position;
    Vec3 tangent, up; // of unit length
    float distance;   // m along the curve
} Knot;

// What the caller asked for. The fields mean what cairn_joint_def says.
typedef struct JointSpec {
    uint32_t type; // a ConstraintTypeId
    uint32_t collide;
    float break_force, break_torque;
    uint64_t user_data;
    JointFrame frames[2];
    uint32_t first_knot, knot_count; // its run of Joints.knots, which never changes while it lives, but may move
    _Alignas(8) unsigned char definition[360]; // the type's own
} JointSpec;

// Each body keeps a list of its joints. An entry is the joint's index times two, plus one if the body is B.
typedef struct Joint {
    uint32_t generation; // odd while live
    uint32_t kernel;
    uint32_t bodies[2]; // A and B; NONE for the world
    uint32_t next[2], previous[2];
    JointSpec spec;
    Position ground; // where the anchor of a static side is in the world
} Joint;

// What the type derives for its kernels, and the forces that they keep. Every step reads the core.
typedef struct JointCore {
    _Alignas(16) unsigned char bytes[64];
} JointCore;

typedef struct JointRig {
    _Alignas(16) unsigned char bytes[576];
} JointRig;

typedef struct Joints {
    ARRAY(const Joint) slots;
    ARRAY(const JointCore) cores;
    ARRAY(const JointRig) rigs;
    ARRAY(Knot) knots;                      // with no gaps
    uint32_t by_kernel[CONSTRAINT_KERNELS]; // how many each solves
    uint32_t breakable;
    Pages pages;
} Joints;

// One joint's records, to read and to write.
typedef struct JointView {
    const Joint *joint;
    const void *core, *rig;
    const Knot *knots; // of all joints
} JointView;

typedef struct JointRecords {
    Joint *joint;
    void *core, *rig;
    const Knot *knots;
} JointRecords;

static inline JointView joint_view(const Joints *joints, uint32_t id)
{
    return (JointView){&joints->slots.items[id], &joints->cores.items[id], &joints->rigs.items[id],
                       joints->knots.items};
}

static inline JointRecords joint_in_play(Joints *joints, uint32_t id)
{
    ASSERT(id < joints->slots.count);
    const JointView view = joint_view(joints, id);
    return (JointRecords){(Joint *)view.joint, (void *)view.core, (void *)view.rig, view.knots};
}

static inline JointRecords write_joint(Joints *joints, uint32_t id)
{
    pages_mark(&joints->pages, id);
    return joint_in_play(joints, id);
}

static inline bool joint_is_live(const Joints *joints, uint32_t id)
{
    return id < joints->slots.count && joints->slots.items[id].generation % 2;
}

static inline uint32_t next_joint_entry(const Joints *joints, uint32_t entry)
{
    return joints->slots.items[entry / 2].next[entry % 2];
}

static inline bool joint_is_breakable(const JointSpec *spec)
{
    return min_float(spec->break_force, spec->break_torque) < UNBREAKABLE;
}

// Whether its constraint has the bodies the other way round, because B is not dynamic.
static inline bool joint_is_flipped(const Bodies *bodies, const Joint *joint)
{
    return !body_is_dynamic(bodies, joint->bodies[1]);
}

// A joint is in the graph while one of its bodies is dynamic and neither is disabled; otherwise it has no effect.
static inline bool joint_has_effect(const Bodies *bodies, const Joint *joint)
{
    const uint32_t a = joint->bodies[0], b = joint->bodies[1];
    return (body_is_dynamic(bodies, a) || body_is_dynamic(bodies, b)) && !body_is_disabled(bodies, a) &&
           !body_is_disabled(bodies, b);
}

// Room for this many in all.
bool joints_reserve(Graph *graph, Heap *heap, size_t count);
void joints_release(Joints *joints, Heap *heap);

// Gives a joint a slot, for which there must be room, and lists it with its bodies. It is not yet in the graph, and its
// core and rig are zeros. Its knots, if it has any, wait just past the last of Joints.knots.
uint32_t joint_add(Graph *graph, Bodies *bodies, uint32_t a, uint32_t b, const JointSpec *spec);

// For a joint that a saved world has put in its slot: lists it with its bodies.
void joint_enlist(Joints *joints, Bodies *bodies, uint32_t id);

// Gives one end to another body. It must have left the graph.
void joint_relist(Joints *joints, Bodies *bodies, uint32_t entry, uint32_t body);

// It must have left the graph.
void joint_remove(Graph *graph, Bodies *bodies, uint32_t id);

// Whether a joint keeps the two bodies from colliding.
bool joints_keep_apart(const Joints *joints, const Bodies *bodies, uint32_t a, uint32_t b);
