/* Rigid bodies. Poses are those of the shape's origin; velocities are those of the centre of mass, in world axes.
 * A call that changes a body wakes it, and whatever the change may set moving. base.h has the rules on threads. */
#ifndef CAIRN_BODY_H
#define CAIRN_BODY_H

#include <cairn/shape.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What moves a body. */
typedef enum cairn_body_type {
    CAIRN_BODY_STATIC,    /* never moves */
    CAIRN_BODY_KINEMATIC, /* moves as it is told, pushes dynamic bodies, and breaks structures */
    CAIRN_BODY_DYNAMIC    /* moved by forces, contacts and joints */
} cairn_body_type;

/* Bits of cairn_body_def.flags. */
enum {
    CAIRN_BODY_DISABLED = 1 << 0,       /* keeps its state and joints, but is out of the simulation and of queries */
    CAIRN_BODY_SENSOR = 1 << 1,         /* reports overlaps instead of colliding */
    CAIRN_BODY_BULLET = 1 << 2,         /* when fast, is swept against dynamic bodies too */
    CAIRN_BODY_NEVER_SLEEPS = 1 << 3,   /* keeps its island awake */
    CAIRN_BODY_CONTACT_EVENTS = 1 << 4, /* its contacts report begin and end */
    CAIRN_BODY_HIT_EVENTS = 1 << 5,     /* its contacts report hits */
    CAIRN_BODY_SLEEP_EVENTS = 1 << 6,   /* it reports falling asleep and waking */
    CAIRN_BODY_EDIT_CONTACTS = 1 << 7,  /* its contacts go through the world's contact editor at every step */
    CAIRN_BODY_LOCK_X = 1 << 8,         /* no movement along this world axis */
    CAIRN_BODY_LOCK_Y = 1 << 9,
    CAIRN_BODY_LOCK_Z = 1 << 10,
    CAIRN_BODY_LOCK_TURN_X = 1 << 11, /* no turning about this world axis */
    CAIRN_BODY_LOCK_TURN_Y = 1 << 12,
    CAIRN_BODY_LOCK_TURN_Z = 1 << 13,
    CAIRN_BODY_LEVEL = 1 << 14 /* static for life, and loaded outside rollback: see streaming.h */
};

/* What a body is created with. One that is static or asleep can have no velocity. */
typedef struct cairn_body_def {
    cairn_body_type type; /* default dynamic */
    cairn_shape shape;    /* null for a body that touches nothing; it weighs like a ball of radius 0.1 m */
    cairn_position position;
    cairn_quat rotation;
    cairn_vec3 velocity;               /* m/s */
    cairn_vec3 angular_velocity;       /* rad/s */
    float density;                     /* kg/m^3, 1e-6 to 1e12; default 1000 */
    float mass;                        /* kg, 1e-9 to 1e15; the default, 0, takes it from `density` */
    const cairn_mass *mass_properties; /* optional, copied: replaces `density`, `mass` and the shape's inertia */
    float gravity_factor;              /* -1e6 to 1e6; default 1 */
    float linear_damping;              /* 1/s, 0 to 1e6; default 0 */
    float angular_damping;             /* 1/s, 0 to 1e6; default 0 */
    cairn_material material;
    cairn_filter filter;
    uint32_t flags;     /* CAIRN_BODY_ bits */
    bool asleep;        /* start asleep */
    uint64_t user_data; /* the caller's own, given back with events, moves and hits */
    /* The index that its handle is to have, below 2^24; the default, CAIRN_NONE, leaves it to the world. One that is
     * taken gives CAIRN_ERROR_IN_USE. Memory grows with the highest, and a level body's lies above all others'. */
    uint32_t index;
} cairn_body_def;

/* A dynamic body at rest at the origin. */
CAIRN_API cairn_body_def cairn_body_defaults(cairn_shape shape);

/* Adds a body, which queries see at once. `body` may be null. */
CAIRN_API cairn_status cairn_body_create(cairn_world *world, const cairn_body_def *def, cairn_body *body);

/* Also destroys the body's joints, and wakes what it touched or held. */
CAIRN_API cairn_status cairn_body_destroy(cairn_world *world, cairn_body body);

/* The same for many bodies: all of them, or none. `bodies` may be null when creating. */
CAIRN_API cairn_status cairn_bodies_create(cairn_world *world, const cairn_body_def *defs, uint32_t count,
                                           cairn_body *bodies);
CAIRN_API cairn_status cairn_bodies_destroy(cairn_world *world, const cairn_body *bodies, uint32_t count);

/* Whether the handle names a live body of this world; false for a null world. Not to be called during a step. */
CAIRN_API bool cairn_body_exists(const cairn_world *world, cairn_body body);

/* What changes from step to step. */
typedef struct cairn_body_state {
    cairn_position position;
    cairn_quat rotation;
    cairn_position center_of_mass;
    cairn_vec3 velocity, angular_velocity; /* m/s and rad/s */
    bool asleep;
} cairn_body_state;

/* To draw all that moved, cairn_world_get_moves() is quicker. */
CAIRN_API cairn_status cairn_body_get_state(const cairn_world *world, cairn_body body, cairn_body_state *state);

/* What changes only when the caller changes it, in the units of cairn_body_def. */
typedef struct cairn_body_info {
    cairn_body_type type;
    cairn_shape shape;
    cairn_mass mass; /* what it has when dynamic */
    float gravity_factor, linear_damping, angular_damping;
    cairn_material material;
    cairn_filter filter;
    uint32_t flags;
    uint64_t user_data;
} cairn_body_info;

/* A body that a step has frozen has gained CAIRN_BODY_DISABLED. */
CAIRN_API cairn_status cairn_body_get_info(const cairn_world *world, cairn_body body, cairn_body_info *info);

/* Teleports the body. It keeps its velocity. */
CAIRN_API cairn_status cairn_body_set_pose(cairn_world *world, cairn_body body, cairn_position position,
                                           cairn_quat rotation);

/* Makes a kinematic body reach this pose in the next step, carrying what lies on it, and stop there. Setting its
 * pose, velocity, type, shape or mass before then cancels this. */
CAIRN_API cairn_status cairn_body_set_target(cairn_world *world, cairn_body body, cairn_position position,
                                             cairn_quat rotation);

/* In m/s and rad/s. Not for static bodies. */
CAIRN_API cairn_status cairn_body_set_velocity(cairn_world *world, cairn_body body, cairn_vec3 velocity,
                                               cairn_vec3 angular_velocity);

/* The body keeps its mass properties through any change of type or shape. Made static, it stops. To give it the
 * mass of a new shape, call cairn_body_set_mass_from_shape(). */
CAIRN_API cairn_status cairn_body_set_type(cairn_world *world, cairn_body body, cairn_body_type type);
CAIRN_API cairn_status cairn_body_set_shape(cairn_world *world, cairn_body body, cairn_shape shape);

/* Each replaces its part of the definition, in the same units. */
CAIRN_API cairn_status cairn_body_set_mass(cairn_world *world, cairn_body body, const cairn_mass *mass);
CAIRN_API cairn_status cairn_body_set_material(cairn_world *world, cairn_body body, const cairn_material *material);
CAIRN_API cairn_status cairn_body_set_filter(cairn_world *world, cairn_body body, const cairn_filter *filter);
CAIRN_API cairn_status cairn_body_set_gravity_factor(cairn_world *world, cairn_body body, float factor);
CAIRN_API cairn_status cairn_body_set_damping(cairn_world *world, cairn_body body, float linear, float angular);
CAIRN_API cairn_status cairn_body_set_user_data(cairn_world *world, cairn_body body, uint64_t user_data);

/* Turns the given flags on or off, and leaves the others. CAIRN_BODY_DISABLED disables and enables.
 * CAIRN_BODY_LEVEL cannot be changed. */
CAIRN_API cairn_status cairn_body_set_flags(cairn_world *world, cairn_body body, uint32_t flags, bool on);

/* Wakes the body's whole island, or puts it to sleep. The next step wakes what a moving kinematic body touches. */
CAIRN_API cairn_status cairn_body_set_asleep(cairn_world *world, cairn_body body, bool asleep);

/* Stops two bodies from colliding with each other, or lets them again. */
CAIRN_API cairn_status cairn_body_ignore(cairn_world *world, cairn_body a, cairn_body b, bool ignore);

/* For enabled dynamic bodies, in world axes. Forces (N) and torques (N m) add up and act through the next step;
 * impulses (N s, N m s) act at once. Without a point they act at the centre of mass. An impulse that would pass
 * CAIRN_MAX_SPEED is refused. Those at a point also load the bonds of a piece of a structure, which may be anchored. */
CAIRN_API cairn_status cairn_body_apply_force(cairn_world *world, cairn_body body, cairn_vec3 force, cairn_vec3 torque);
CAIRN_API cairn_status cairn_body_apply_force_at(cairn_world *world, cairn_body body, cairn_vec3 force,
                                                 cairn_position point);
CAIRN_API cairn_status cairn_body_apply_impulse(cairn_world *world, cairn_body body, cairn_vec3 impulse,
                                                cairn_vec3 angular_impulse);
CAIRN_API cairn_status cairn_body_apply_impulse_at(cairn_world *world, cairn_body body, cairn_vec3 impulse,
                                                   cairn_position point);

#ifdef __cplusplus
}
#endif
#endif
