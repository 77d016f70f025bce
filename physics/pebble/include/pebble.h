// Pebble: 2D Verlet physics in one block of the caller's memory. No heap, no libc, no globals.
//
// Units are metres, kilograms, seconds and radians; angles grow from +x towards +y. Define PEBBLE_FIXED to use
// the fixed-point library. A call that returns an error (a negative pebble_status) has changed nothing, except
// pebble_step(), which always completes. One thread at a time may use a world; see the snapshots for a second.
#ifndef PEBBLE_H
#define PEBBLE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// PEBBLE_NUM(1.5) makes a number, at compile time for a constant. PEBBLE_REAL(n) reads one as a double.
#ifdef PEBBLE_FIXED
typedef int32_t pebble_num; // Q16.16
#define PEBBLE_NUM(real) ((pebble_num)((real)*65536.0 + ((real) < 0 ? -0.5 : 0.5)))
#define PEBBLE_REAL(number) ((double)(number) / 65536.0)
#define pebble_init pebble_init_fixed // so that linking the wrong library fails
#else
typedef float pebble_num;
#define PEBBLE_NUM(real) ((pebble_num)(real))
#define PEBBLE_REAL(number) ((double)(number))
#endif

// What a call returns. Errors are negative.
typedef enum pebble_status {
    PEBBLE_OK = 0,
    PEBBLE_BAD_MEMORY = -1,      // the block is null, misaligned or too small
    PEBBLE_FULL = -2,            // no room for another shape, point, body or joint
    PEBBLE_BAD_INDEX = -3,       // no such shape, body or joint; or a joint of one body, or of two without mass
    PEBBLE_OUT_OF_RANGE = -4,    // a value is outside the range given beside it here, or is not a number
    PEBBLE_CONCAVE = -5,         // the points are not a convex, counter-clockwise polygon
    PEBBLE_UNSTABLE_SPRING = -6, // frequency / rate is 2 or more
    PEBBLE_SATURATED = -7,       // the step held a position, speed or impulse at its limit
    PEBBLE_CONTACTS_FULL = -8,   // the step had no room for some contacts, and solved those only once
    PEBBLE_BUSY = -9             // the reader still holds the snapshot that would be overwritten
} pebble_status;

// A point, a direction or a rate.
typedef struct pebble_vec {
    pebble_num x, y;
} pebble_vec;

// A position and an angle, or their rates of change.
typedef struct pebble_pose {
    pebble_num x, y, angle;
} pebble_pose;

// ---- The world

// A block of the caller's memory, once pebble_init() has set it up.
typedef struct pebble_world pebble_world;

// What a world is made with. Start from pebble_world_defaults().
typedef struct pebble_world_def {
    uint32_t bodies;         // capacity, at most 8191
    uint32_t shapes;         // capacity, at most 255
    uint32_t points;         // capacity for the points of all segments and polygons, at most 8191
    uint32_t joints;         // capacity, at most 8191
    uint32_t snapshots;      // 1 to keep snapshots for a render thread, else 0
    uint32_t rate;           // steps per second, 10 to 1000
    uint32_t min_iterations; // at most max_iterations
    uint32_t max_iterations; // at most 255
    uint32_t max_catch_up;   // the most steps that pebble_advance() asks for, 1 to 256
    pebble_vec gravity;      // m/s^2, each within 500
    pebble_num drag;         // 1/s, 0 to 10: the share of every velocity lost in a second
    pebble_num slop;         // m, above 0 and at most 10: the overlap that resting bodies may keep
    pebble_num tolerance;    // m, 0 to 10: iterating stops once no constraint moves a body by more
} pebble_world_def;

// The size of a block, as a constant expression. Add PEBBLE_SNAPSHOT_BYTES() for snapshots, and room for contacts,
// which get the rest of the block: PEBBLE_CIRCLE_BYTES() and PEBBLE_POLYGON_BYTES() hold a dense pile of so many.
#define PEBBLE_WORLD_BYTES(bodies, shapes, points, joints)                                                             \
    (768 + 32 * (bodies) + 48 * (shapes) + 16 * (points) + 200 * (joints))
#define PEBBLE_SNAPSHOT_BYTES(bodies) (24 * (bodies))
#define PEBBLE_CIRCLE_BYTES(circles) ((circles) < 30 ? 208 * (circles) : 4400 + 39 * (circles) + (circles) / 501 * 4000)
#define PEBBLE_POLYGON_BYTES(polygons) (576 * (polygons))

// 60 steps a second under Earth's gravity, with room for nothing.
static inline pebble_world_def pebble_world_defaults(void)
{
    pebble_world_def def = {
        0, 0, 0, 0, 0, 60, 2, 8, 4, {0, PEBBLE_NUM(-9.81)}, 0, PEBBLE_NUM(0.002), PEBBLE_NUM(0.0001)};
    return def;
}

// Makes an empty world in a block aligned to 8 bytes. `world` is the block's address, and the block must stay there.
pebble_status pebble_init(pebble_world *world, size_t bytes, const pebble_world_def *def);
pebble_status pebble_set_gravity(pebble_world *world, const pebble_vec *gravity);

// Adds real time to the clock and returns how many steps are due. Time beyond max_catch_up steps is dropped.
int pebble_advance(pebble_world *world, uint32_t microseconds);

// Moves the world on by 1 / rate. Returns PEBBLE_OK, PEBBLE_SATURATED or PEBBLE_CONTACTS_FULL.
pebble_status pebble_step(pebble_world *world);

// The effort of the last step.
typedef struct pebble_stats {
    uint32_t iterations;    // of the last step
    uint32_t contact_bytes; // what its contacts needed, whether or not it was there
} pebble_stats;

// Points into the world, so each step changes what it shows.
const pebble_stats *pebble_get_stats(const pebble_world *world);

// ---- Shapes: geometry and material, shared by any number of bodies

#define PEBBLE_MAX_POINTS 8 // of one polygon
#define PEBBLE_PARTICLE 0   // the built-in shape: a point that collides with nothing

// Start from one of the three functions below.
typedef struct pebble_shape_def {
    uint32_t count;                       // of points: 0 for a circle, 2 for a segment, 3 to 8 for a polygon
    uint32_t layers;                      // bits. Two shapes collide unless either ignores a layer of the other.
    uint32_t ignores;                     // bits
    uint32_t one_way;                     // 1 to stop only what comes from the shape's own +y side, else 0
    pebble_num radius;                    // m, 0 to 100: the circle's, or the rounding of a segment or polygon
    pebble_num static_friction;           // 0 to 2; a contact takes the lower of its two shapes'
    pebble_num kinetic_friction;          // 0 to static_friction; the lower
    pebble_num restitution;               // 0 to 1; the higher
    pebble_num weight;                    // 0 to 1; the lower. 1 is solid, less is soft, and 0 only senses.
    pebble_vec points[PEBBLE_MAX_POINTS]; // counter-clockwise, each within 100 m of the centre of mass
} pebble_shape_def;

// A solid circle about the body's centre of mass.
static inline pebble_shape_def pebble_circle(pebble_num radius)
{
    pebble_shape_def def = {0, 1, 0, 0, radius, PEBBLE_NUM(0.6), PEBBLE_NUM(0.5), 0, PEBBLE_NUM(1), {{0, 0}}};
    return def;
}

// Everything within `radius` of a line.
static inline pebble_shape_def pebble_segment(pebble_vec from, pebble_vec to, pebble_num radius)
{
    pebble_shape_def def = pebble_circle(radius);
    def.count = 2;
    def.points[0] = from;
    def.points[1] = to;
    return def;
}

// A rectangle about the centre of mass.
static inline pebble_shape_def pebble_box(pebble_num half_width, pebble_num half_height)
{
    pebble_shape_def def = pebble_circle(0);
    def.count = 4;
    def.points[1].x = def.points[2].x = half_width;
    def.points[0].x = def.points[3].x = -half_width;
    def.points[2].y = def.points[3].y = half_height;
    def.points[0].y = def.points[1].y = -half_height;
    return def;
}

// Returns the shape's index, or an error. A shape lasts as long as its world.
int pebble_shape_add(pebble_world *world, const pebble_shape_def *def);

// ---- Bodies

// What a body is made with. Start from zeros.
typedef struct pebble_body_def {
    int32_t shape;
    uint32_t upright;     // 1 if nothing turns it, as for a character, else 0
    pebble_num mass;      // kg, 0.001 to 1000; or 0 for a body that nothing pushes and that keeps its velocity
    pebble_pose pose;     // each within 16000
    pebble_pose velocity; // each within 8 * rate
} pebble_body_def;

// Returns the body's index, which is the lowest one free, or an error.
int pebble_body_add(pebble_world *world, const pebble_body_def *def);
// Removes its joints too.
pebble_status pebble_body_remove(pebble_world *world, int body);
// In both, `pose` or `velocity` may be null to leave it out.
pebble_status pebble_body_get(const pebble_world *world, int body, pebble_pose *pose, pebble_pose *velocity);
pebble_status pebble_body_set(pebble_world *world, int body, const pebble_pose *pose, const pebble_pose *velocity);

// Another body that one has met.
typedef struct pebble_touch {
    int32_t other;
    pebble_vec normal; // from the other body to this one: up, for the ground
} pebble_touch;

// Lists what pressed on the body in the last step, and the sensors that it overlapped.
// Returns how many there are, which may exceed `capacity`.
int pebble_body_touches(const pebble_world *world, int body, pebble_touch *touches, int capacity);

// ---- Joints

// What a joint does.
typedef enum pebble_joint_type {
    PEBBLE_ROD,    // keeps two anchors at `length`
    PEBBLE_ROPE,   // keeps them within `length`
    PEBBLE_SPRING, // pulls them towards `length`
    PEBBLE_HINGE,  // pins b to a at anchor_a; the two do not collide
    PEBBLE_WELD    // fixes b to a as they stand; the two do not collide
} pebble_joint_type;

// Start from pebble_joint().
typedef struct pebble_joint_def {
    uint32_t type; // a pebble_joint_type
    int32_t a, b;  // Build a hanging chain from its fixed end, with `a` the nearer body: it then keeps its length.
    pebble_vec anchor_a, anchor_b;   // each in its body's frame, within 100 m
    pebble_num min_angle, max_angle; // of a hinge, from b's present angle to a; within 100. A turn apart is free.
    pebble_num length;               // m, 0 to 30000; 0 takes the anchors' present distance
    pebble_num frequency;            // rad/s of a spring, 0 to below 2 * rate
    pebble_num damping;              // of a spring, 0 to 10; 1 is critical
    pebble_num weight;               // 0 to 1: the share of its error that the joint removes in a step
} pebble_joint_def;

// A joint at full strength between the centres of two bodies.
static inline pebble_joint_def pebble_joint(pebble_joint_type type, int a, int b)
{
    pebble_joint_def def = {(uint32_t)type, a, b, {0, 0}, {0, 0}, PEBBLE_NUM(-4), PEBBLE_NUM(4), 0, PEBBLE_NUM(10), 0,
                            PEBBLE_NUM(1)};
    return def;
}

// Returns the joint's index, which is the lowest one free, or an error.
int pebble_joint_add(pebble_world *world, const pebble_joint_def *def);
pebble_status pebble_joint_remove(pebble_world *world, int joint);

// ---- Drawing. These poses lie between the last two steps, as far along as pebble_advance() has left the clock.

// Finds the first body after `body` (start with -1) whose drawn pose may have changed since it was last found here.
// Returns it and writes its pose, or returns -1.
int pebble_next_moved(pebble_world *world, int body, pebble_pose *pose);

// The stepping thread publishes; one render thread acquires and releases. Neither ever waits. The snapshot is an
// array of poses by body index, which stays as it is until its release; it is null in a world without snapshots.
pebble_status pebble_snapshot_publish(pebble_world *world);
const pebble_pose *pebble_snapshot_acquire(pebble_world *world);
void pebble_snapshot_release(pebble_world *world);

#ifdef __cplusplus
}
#endif

#endif
