// A light or thin body bobs far faster than the world steps, so its lift is taken at the pose that it is heading for.
// That leaves four unknowns, the impulses that turn it and heave it, which Newton's method finds. A Quad here holds
// those four in the pool's axes: the turn about X, Y and Z, and then the heave along Y.
#include "runtime/gameplay/water/buoyancy.h"

#include "physics/base/quad.h"
#include "physics/shapes/compound.h"
#include "runtime/gameplay/attachments.h"
#include "runtime/gameplay/rigid.h"
#include "runtime/gameplay/water/displacement.h"

#define NEWTON_ITERATIONS 12
#define HALVINGS 24     // of one Newton step, to find a waterline that is much thinner than the step's travel
#define TOLERANCE 1e-3f // of the speed that gravity gives in a step
#define MOST_TURN 1.5f  // rad that the lift looks ahead by
#define LEAST_LEAD 0.5f // of the step, by which the lift looks ahead. Less lets a bob grow; more damps it.

// Shares of gravity. With a smaller acceleration than this, a body may sleep. The forces of contacts are less exact.
#define SETTLED_AFLOAT 0.002f
#define SETTLED_ATTACHED 0.02f

#define SLIPPING_SPEED 1.0f // m/s up or down, from which a contact's last force is no longer counted on

enum { HEAVE = 3 };

typedef struct Mat4 {
    Quad columns[4];
} Mat4;

// What contacts and joints do to the body. It is taken for the weight of a mass that moves with it.
typedef struct Burden {
    Position center;
    Quat to_pool;
    bool any;
    Quad force;
    Mat4 inertia; // times gravity, until burden_of() returns it
} Burden;

// The shares of a velocity against the water that drag leaves after a step. They are implicit, so any rate is stable.
typedef struct Drag {
    float linear, angular;
} Drag;

typedef struct Bob {
    const cairn_world *world;
    const Pool *pool;
    const Motion *body;
    const Geometry *geometry;
    Transform pose;      // in the pool's axes: the centre of mass above the surface, and the shape's rotation
    Vec3 long_axis;      // in the pool's axes: the one about which it turns most easily
    float radius, girth; // m from the centre of mass, and about as far from the long axis
    Vec3 gravity;        // as it acts on this body
    float pressure;      // N/m^3 of lift along the pool's Y
    float lead;          // s
    Drag drag;
    Spatial drifting; // velocity at the end of the step in world axes, with drag and without lift
    Quad start, free; // velocity now, and the same as `drifting`
    Mat4 mobility;    // with drag
    Burden burden;
} Bob;

static Quad quad_of(Vec3 turn, float heave)
{
    return (Quad){turn.x, turn.y, turn.z, heave};
}

static Vec3 turn_of(Quad a)
{
    return (Vec3){a[0], a[1], a[2]};
}

static float quad_dot(Quad a, Quad b)
{
    return vec_dot(turn_of(a), turn_of(b)) + a[HEAVE] * b[HEAVE];
}

static Quad unit_quad(int i)
{
    Quad unit = {0};
    unit[i] = 1;
    return unit;
}

static Quad mat4_apply(const Mat4 *m, Quad a)
{
    return m->columns[0] * a[0] + m->columns[1] * a[1] + m->columns[2] * a[2] + m->columns[3] * a[3];
}

static Quad in_pool(Spatial a, Quat to_pool)
{
    return quad_of(quat_rotate(to_pool, a.angular), quat_rotate(to_pool, a.linear).y);
}

static Spatial in_world(Quad a, Quat pool)
{
    return (Spatial){quat_rotate(pool, (Vec3){0, a[HEAVE], 0}), quat_rotate(pool, turn_of(a))};
}

static void add_burden(Burden *burden, Position point, Vec3 force)
{
    const Vec3 arm = position_sub(point, burden->center), placed = quat_rotate(burden->to_pool, arm);
    const Quad push = in_pool(push_at(arm, force), burden->to_pool), lever = {-placed.z, 0, placed.x, 1};
    burden->any = true;
    burden->force += push;
    for (int i = 0; i < 4; i++)
        burden->inertia.columns[i] += lever * (lever[i] * fabsf(push[HEAVE]));
}

static void add_contact(void *context, const ContactPoint *point)
{
    add_burden(context, point->position, point->force);
}

static void add_joint(void *context, cairn_joint joint, const cairn_joint_state *state, bool is_b)
{
    (void)joint;
    add_burden(context, position_from_api(state->frame_b.position),
               vec_scale(vec_from_api(state->force), is_b ? 1 : -1));
}

// Without it, a light raft would give way under its cargo as if only its own mass were there to be stopped. No more is
// counted on than the water or the body's weight could balance, since the rest is a blow that is over.
static Burden burden_of(const Bob *bob, float volume, float gravity)
{
    const Motion *body = bob->body;
    Burden burden = {.center = body->center, .to_pool = quat_conjugate(bob->pool->rotation)};
    visit_contact_points(bob->world, body->handle, add_contact, &burden);
    visit_joints(bob->world, body->handle, add_joint, &burden);
    const float most = max_float(bob->pressure * volume, body->mass * gravity);
    const float share =
        most / max_float(fabsf(burden.force[HEAVE]), most + 1e-30f) / (1 + square(bob->start[HEAVE] / SLIPPING_SPEED));
    burden.force *= share;
    for (int i = 0; i < 4; i++)
        burden.inertia.columns[i] *= share * inverse_or_zero(gravity);
    return burden;
}

// One guess at the impulse of the lift and the burden together.
typedef struct Guess {
    Quad impulse, velocity;
    Displacement under;
    Quat swing;  // of the long axis, to the pose that it leads to
    Quad excess; // of the impulse over what that pose would give
} Guess;

static Quad burden_impulse(const Bob *bob, Quad velocity)
{
    return bob->burden.force * bob->pool->dt - mat4_apply(&bob->burden.inertia, velocity - bob->start);
}

static Quat limited_turn(Vec3 turn)
{
    return quat_normalize(quat_from_turn(vec_scale(turn, MOST_TURN / max_float(vec_length(turn), MOST_TURN))));
}

// The torque is swung back to the present pose. Otherwise a share of what rights a rod would spin it about its length.
static Guess guess_with(const Bob *bob, Quad impulse)
{
    const Quad velocity = bob->free + mat4_apply(&bob->mobility, impulse);
    const Vec3 turn = turn_of(velocity * bob->lead), across = vec_across(turn, bob->long_axis);
    const Quat swing = limited_turn(across);
    const Quat rotation = quat_mul(swing, quat_mul(limited_turn(vec_sub(turn, across)), bob->pose.rotation));
    const Vec3 center = {0, bob->pose.position.y + bob->lead * velocity[HEAVE], 0};
    const Transform pose = {vec_sub(center, quat_rotate(rotation, bob->body->local_center)), rotation};
    Displacement under = displacement_of(bob->geometry, pose);
    under.moment.y -= center.y * under.volume;
    const Quad lift = quad_of(quat_unrotate(swing, (Vec3){-under.moment.z, 0, under.moment.x}), under.volume);
    const Quad excess = impulse - lift * (bob->pressure * bob->pool->dt) - burden_impulse(bob, velocity);
    return (Guess){impulse, velocity, under, swing, excess};
}

// By Gauss-Jordan elimination, in double, since the water's stiffness can dwarf the body's mass. Zero if it is
// singular.
static Quad solve(double rows[4][5])
{
    int pivots[4];
    uint32_t used = 0;
    for (int k = 0; k < 4; k++) {
        int best = -1;
        for (int i = 0; i < 4; i++)
            if (!(used >> i & 1) && (best < 0 || fabs(rows[i][k]) > fabs(rows[best][k])))
                best = i;
        if (!(fabs(rows[best][k]) > 1e-30))
            return (Quad){0};
        used |= 1U << (pivots[k] = best);
        for (int i = 0; i < 4; i++) {
            const double factor = i == best ? 0 : rows[i][k] / rows[best][k];
            for (int j = k; j < 5; j++)
                rows[i][j] -= factor * rows[best][j];
        }
    }
    Quad solution = {0};
    for (int k = 0; k < 4; k++)
        solution[k] = (float)(rows[pivots[k]][4] / rows[pivots[k]][k]);
    return solution;
}

// The m^3 and m^4 of displacement that a small move takes away.
static Quad waterplane_response(const Guess *guess, Quad move)
{
    const Displacement *cut = &guess->under;
    const Mat4 plane = {
        {{cut->zz, 0, -cut->xz, -cut->z}, {0}, {-cut->xz, 0, cut->xx, cut->x}, {-cut->z, 0, cut->x, cut->area}}};
    const Quad response = mat4_apply(&plane, quad_of(quat_rotate(guess->swing, turn_of(move)), move[HEAVE]));
    return quad_of(quat_unrotate(guess->swing, turn_of(response)), response[HEAVE]);
}

static Quad newton_step(const Bob *bob, const Guess *guess)
{
    const float scale = guess->under.area > 0 ? bob->pressure * bob->pool->dt * bob->lead : 0;
    double rows[4][5];
    for (int k = 0; k < 4; k++) {
        const Quad velocity = bob->mobility.columns[k];
        const Quad column = waterplane_response(guess, velocity) * scale + mat4_apply(&bob->burden.inertia, velocity);
        for (int i = 0; i < 4; i++)
            rows[i][k] = (double)column[i] + (i == k);
        rows[k][4] = -guess->excess[k];
    }
    return solve(rows);
}

// Goes as far along a step as takes away half of the excess in its direction, or the whole way.
static Guess search_line(const Bob *bob, const Guess *from, Quad step)
{
    const Quad direction = mat4_apply(&bob->mobility, step);
    const float enough = 0.5f * fabsf(quad_dot(from->excess, direction));
    Guess guess = guess_with(bob, from->impulse + step);
    if (quad_dot(guess.excess, direction) <= enough)
        return guess;
    float low = 0, high = 1;
    for (int i = 0; i < HALVINGS; i++) {
        const float middle = 0.5f * (low + high);
        guess = guess_with(bob, from->impulse + step * middle);
        const float excess = quad_dot(guess.excess, direction);
        if (fabsf(excess) <= enough)
            break;
        *(excess > 0 ? &high : &low) = middle;
    }
    return guess;
}

// m/s of the body's fastest point, at most.
static float speed_of(const Bob *bob, Quad velocity)
{
    const Vec3 turn = turn_of(velocity);
    return fabsf(velocity[HEAVE]) + bob->radius * vec_length(vec_across(turn, bob->long_axis)) +
           bob->girth * fabsf(vec_dot(turn, bob->long_axis));
}

// Starts from the present heave, which for a body at rest is the answer.
static Guess find_impulse(const Bob *bob, float tolerance)
{
    const float keeping = (bob->start - bob->free)[HEAVE] * inverse_or_zero(bob->mobility.columns[HEAVE][HEAVE]);
    Guess guess = guess_with(bob, (Quad){0, 0, 0, keeping});
    for (int i = 0; i < NEWTON_ITERATIONS; i++) {
        const Quad step = newton_step(bob, &guess), change = mat4_apply(&bob->mobility, step);
        if (speed_of(bob, change) <= tolerance) {
            guess.impulse += step;
            guess.velocity += change;
            break;
        }
        guess = search_line(bob, &guess, step);
    }
    return guess;
}

static Spatial dragged(Spatial velocity, Drag drag)
{
    return (Spatial){vec_scale(velocity.linear, drag.linear), vec_scale(velocity.angular, drag.angular)};
}

// The fastest that the body could bob decides how far ahead the lift must look.
static float lead_of(const Bob *bob, const Geometry *geometry)
{
    const float dt = bob->pool->dt, thickness = max_float(geometry->inner_radius, 1e-9f);
    const bool edited = geometry->traits & SHAPE_EDITED && geometry_has_parts(geometry);
    const float volume = edited ? compound_mass(as_compound(geometry), 0).mass : geometry->unit_mass.mass;
    const float frequency_squared = 2 * bob->pressure * volume / (bob->body->mass * thickness);
    return dt * min_float(LEAST_LEAD + frequency_squared * dt * dt, 1);
}

static Bob bob_of(const cairn_world *world, const Pool *pool, const Motion *body, const Rigid *rigid)
{
    const Geometry *geometry = world->simulation.bodies.poses[rigid->handle.index].geometry;
    const Quat to_pool = quat_conjugate(pool->rotation);
    const Vec3 gravity = vec_scale(gravity_of(world), rigid->gravity_factor);
    const float height = quat_rotate(to_pool, position_sub(body->center, pool->surface)).y;
    const Vec3 inertia = rigid->inertia;
    const float least = min_float(min_float(inertia.x, inertia.y), inertia.z);
    const Vec3 long_axis = least == inertia.x   ? (Vec3){1, 0, 0}
                           : least == inertia.y ? (Vec3){0, 1, 0}
                                                : (Vec3){0, 0, 1};
    Bob bob = {.world = world,
               .pool = pool,
               .body = body,
               .geometry = geometry,
               .pose = {{0, height, 0}, quat_mul(to_pool, body->rotation)},
               .long_axis = quat_rotate(quat_mul(to_pool, rigid->inertia_axes), long_axis),
               .radius = geometry->outer_radius,
               .girth = 2 * sqrtf(least * rigid->inverse_mass),
               .gravity = gravity,
               .pressure = pool->water->density * max_float(-quat_rotate(to_pool, gravity).y, 0),
               .start = in_pool(body->start, to_pool)};
    bob.lead = lead_of(&bob, geometry);
    return bob;
}

static void add_drag(Bob *bob, float volume)
{
    const cairn_water *water = bob->pool->water;
    const Quat to_pool = quat_conjugate(bob->pool->rotation);
    const float wetness = water->density * volume / bob->body->mass * bob->pool->dt;
    bob->drag = (Drag){1 / (1 + water->linear_drag * wetness), 1 / (1 + water->angular_drag * wetness)};
    bob->drifting = dragged(bob->body->velocity, bob->drag);
    bob->drifting.linear = vec_add_scaled(bob->drifting.linear, vec_from_api(water->flow), 1 - bob->drag.linear);
    bob->free = in_pool(bob->drifting, to_pool);
    for (int i = 0; i < 4; i++) {
        const Spatial response = motion_response(bob->body, in_world(unit_quad(i), bob->pool->rotation));
        bob->mobility.columns[i] = in_pool(dragged(response, bob->drag), to_pool);
    }
}

// From the change of velocity, since lift and drag can each dwarf their sum.
static Spatial load_of(const Bob *bob, const Guess *found)
{
    const Pool *pool = bob->pool;
    // Lift is against gravity. Where the surface slopes, a part of it lies along the surface, and needs no solving.
    const Vec3 along = vec_sub(vec_scale(bob->gravity, -pool->water->density),
                               quat_rotate(pool->rotation, (Vec3){0, bob->pressure, 0}));
    const Spatial rest = {vec_scale(along, found->under.volume),
                          vec_cross(quat_rotate(pool->rotation, found->under.moment), along)};
    const Spatial impulse = spatial_add_scaled(in_world(found->impulse, pool->rotation), rest, pool->dt);
    const Spatial end = spatial_add_scaled(bob->drifting, dragged(motion_response(bob->body, impulse), bob->drag), 1);
    const Spatial whole = impulse_for(bob->world, bob->body->handle, spatial_add_scaled(end, bob->body->velocity, -1));
    const Spatial burden = in_world(burden_impulse(bob, found->velocity), pool->rotation);
    return spatial_scale(spatial_add_scaled(whole, burden, -1), 1 / pool->dt);
}

Buoyancy buoyancy_of(const cairn_world *world, const Pool *pool, cairn_body body)
{
    const Rigid rigid = rigid_of(world, body);
    if (is_null_shape(rigid.shape))
        return (Buoyancy){.settled = true};
    const Motion motion = motion_of(world, body, pool->dt);
    Bob bob = bob_of(world, pool, &motion, &rigid);
    const Vec3 origin = vec_sub(bob.pose.position, quat_rotate(bob.pose.rotation, motion.local_center));
    const float volume = displacement_of(bob.geometry, (Transform){origin, bob.pose.rotation}).volume;
    if (pool->dt == 0 || motion.mass == 0)
        return (Buoyancy){.volume = volume, .settled = true};

    const float gravity = vec_length(bob.gravity), fall = gravity * pool->dt;
    add_drag(&bob, volume);
    bob.burden = burden_of(&bob, volume, gravity);
    const Guess found = find_impulse(&bob, TOLERANCE * fall);
    const Quad change = found.velocity - bob.start;
    const bool settled = bob.burden.any ? fabsf(change[HEAVE]) <= SETTLED_ATTACHED * fall
                                        : speed_of(&bob, change) <= SETTLED_AFLOAT * fall;
    if (volume == 0 && found.under.volume == 0)
        return (Buoyancy){.settled = settled || bob.burden.any};
    return (Buoyancy){volume, load_of(&bob, &found), settled};
}
