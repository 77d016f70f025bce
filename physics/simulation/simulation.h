// Everything that is simulated: bodies, the pairs among them, the links that constrain them and the islands that
// those form. Records name each other by index, so the whole can be copied.
#pragma once

#include "physics/base/bit_set.h"
#include "physics/base/sink.h"
#include "physics/bodies/bodies.h"
#include "physics/collision/broadphase.h"
#include "physics/constraints/contact/manifold.h"
#include "physics/constraints/six_axis/records.h"

// The settings that shape the result. They mean what cairn_settings says.
typedef struct Rules {
    Vec3 gravity;
    uint32_t min_substeps, max_substeps, substep_budget;
    float accuracy;
    float contact_slop, push_out_speed, bounce_speed, hit_event_speed;
    float sleep_speed, sleep_time;
    bool continuous, sleep;
} Rules;

enum {
    PAIR_STALE = 1,     // must be tested in the next step
    PAIR_SOLID = 2,     // can have contacts
    PAIR_SENSOR = 4,    // can have a sensor overlap
    PAIR_TOUCHING = 8,  // a contact-begin event is waiting for its end
    PAIR_INSIDE_A = 16, // b overlaps a's sensor
    PAIR_INSIDE_B = 32, // a overlaps b's sensor
    PAIR_SPECIAL = 64   // its surfaces must be looked up at every test
};

// Two bodies whose fat boxes overlap; both are NONE in a free slot. If either is dynamic then b is, and is the smaller
// if both are.
typedef struct Pair {
    uint32_t a, b;
    uint32_t first_link; // NONE while they do not touch
    uint16_t flags;
    uint8_t test_class; // a PairClass
    uint8_t link_count;
    Clearance clearance; // while they do not touch: what is left of it, less the contact margin
} Pair;

// Each body keeps a list of its pairs. An entry is the pair's index times two, plus one for the body of higher index.
typedef struct PairNode {
    uint32_t next[2], previous[2];
    uint32_t cache; // PairTest.cache
} PairNode;

// Which kernel solves a link.
typedef enum LinkKind {
    KIND_POINT,   // one point, plain friction
    KIND_PATCH,   // up to four
    KIND_RICH,    // a patch with restitution, static friction, rolling resistance, a belt, locks or hit events
    KIND_BALL,    // a joint that holds two points together
    KIND_SOCKET,  // the same with limits or motors on its turns
    KIND_GENERAL, // any joint
    LINK_KINDS,
    CONTACT_KINDS = KIND_RICH + 1
} LinkKind;

#define COLORS 32
#define OVERFLOW_COLOR (COLORS - 1) // links that found no colour free; they are solved one by one

enum {
    LINK_STALE = 1, // its manifold has drifted too far to be recycled
    LINK_MUTED = 2, // left out of this step: vetoed, or on a seam
    LINK_BLANK = 4  // its manifold has not been filled yet
};

// A constraint's edge in the graph. b is dynamic, and owns it.
typedef struct Link {
    uint32_t a, b;         // a is NONE for a joint to the world
    uint32_t next_owned;   // in b's list
    uint32_t next_in_pair; // of a contact
    uint8_t color, kind;
    uint8_t a_type; // a BodyType
    uint8_t state;
} Link;

// Links and pairs take the lowest free slot, which keeps those in use close together.
typedef struct LinkPool {
    ARRAY(Link) slots;
    BitSet free;
    uint32_t live;
} LinkPool;

enum { ISLAND_KINEMATIC = 1, ISLAND_SATURATED = 2 };

// How hard an island's most loaded constraints are pressed, in 1/s^2; see physics/solver/substeps.h.
typedef struct Strain {
    float sag, buckle, stretch;
} Strain;

// Dynamic bodies that links hold together, or once did; or one kinematic body.
typedef struct Island {
    uint32_t first_body, last_body; // first_body also chains the free slots
    uint32_t bodies;                // 0 for a free slot
    uint32_t links[LINK_FAMILIES];
    uint32_t awake_index; // in Space.awake_islands, or NONE while it sleeps
    uint32_t untidy;      // steps since it first gained bodies or lost a link; 0 while it has not
    uint32_t flags;
    uint32_t substeps;
    uint32_t calm_steps;   // in a row for which fewer substeps would have done
    uint32_t struck_steps; // left in which it soaks up an impact
    Strain strain;
    float height;      // along gravity, in widths of its smallest body
    float unrest;      // the share of its contacts that had to be tested again after its last step
    float deepest;     // m of overlap
    float quiet_time;  // s for which it has been slow enough to sleep
    float quiet_speed; // its speed when that time began, as a share of the sleep speed
} Island;

// In the order of cairn_event_kind.
typedef enum NoticeKind {
    NOTICE_CONTACT_BEGIN,
    NOTICE_CONTACT_END,
    NOTICE_SENSOR_ENTER,
    NOTICE_SENSOR_LEAVE,
    NOTICE_SLEEP,
    NOTICE_WAKE,
    NOTICE_JOINT_BREAK,
    NOTICE_FROZEN
} NoticeKind;

// A slot and the generation that it had; a generation of 0 names nothing.
typedef struct Reference {
    uint32_t index, generation;
} Reference;

// An event that has not been published yet.
typedef struct Notice {
    uint32_t kind, part;
    Reference a, b, joint;
    uint64_t user_data_a, user_data_b;
} Notice;

// Where a kinematic body is to be after the next step.
typedef struct Target {
    Position center;
    Quat rotation;
    Vec3 velocity, spin; // what it had before that step began
    uint32_t body, unused;
} Target;

// Records are checkpointed in pages: see pages.h.
#define PAGE_RECORDS 8
typedef enum PageKind {
    PAGES_BODIES,
    PAGES_TRAITS, // the columns of bodies that steps leave alone: responses, loads and infos
    PAGES_PAIRS,
    PAGES_PAIR_NODES,
    PAGES_CONTACTS,
    PAGES_JOINTS,
    PAGES_ISLANDS,
    PAGE_KINDS
} PageKind;

typedef struct Space {
    Rules rules;
    float dt; // s, of the step in progress or else of the last
    bool stepping;

    Bodies bodies;
    ARRAY(Target) targets;
    IndexArray noted;  // bodies that were made, woken or put to sleep since the last step ended
    KeyArray ignored;  // sorted pairs of bodies that must not collide
    uint32_t watchers; // bodies with contact or hit events
    uint32_t sleep_watchers;
    uint32_t kinematic_bodies; // that are not disabled

    Broadphase *broadphase;
    uint32_t searches; // for new pairs, so far
    bool interrupted;  // a step failed after its search, so pairs may outlast the overlap of their boxes

    ARRAY(Pair) pairs;
    ARRAY(PairNode) pair_nodes;
    uint32_t live_pairs, active_pair_count;
    BitSet free_pairs;
    BitSet active_pairs; // all with an awake body, and those that have yet to be found asleep

    LinkPool links[LINK_FAMILIES];
    ARRAY(Manifold) manifolds; // by contact link
    ARRAY(Joint) joints;       // by joint link, as the next two are
    ARRAY(JointCore) joint_cores;
    ARRAY(JointRig) joint_rigs;
    uint32_t joints_of_kind[LINK_KINDS - CONTACT_KINDS], breakable_joints;

    ARRAY(Island) islands;
    uint32_t first_free_island, live_islands;
    IndexArray awake_islands;
    uint32_t awake_bodies;

    ARRAY(Notice) notices; // always has room for the ends of the `open_notices`
    uint32_t open_notices;

    KeyArray stamps[PAGE_KINDS]; // by page; 0 once it has changed
} Space;

bool space_create(Space *space, Heap *heap);
void space_destroy(Space *space, Heap *heap);

// Each makes room for this many in all.
bool space_reserve_bodies(Space *space, Heap *heap, size_t count);
bool space_reserve_pairs(Space *space, Heap *heap, size_t count);
bool space_reserve_contacts(Space *space, Heap *heap, size_t count);
bool space_reserve_joints(Space *space, Heap *heap, size_t count);

// After the words of its sets were replaced.
void space_summarize_sets(Space *space);

static inline Link *contact_link(const Space *space, uint32_t link)
{
    return &space->links[LINK_CONTACT].slots.items[link];
}

static inline Island *island_of(const Space *space, uint32_t body)
{
    return &space->islands.items[space->bodies.nodes[body].island];
}

static inline uint64_t pair_key(uint32_t a, uint32_t b)
{
    return (uint64_t)min_u32(a, b) << 32 | max_u32(a, b);
}
