/* Joints. The general one limits and drives frame B against frame A, and the named joints are its presets. machine.h
 * adds gears, pulleys and paths. base.h has the rules on threads. */
#ifndef CAIRN_JOINT_H
#define CAIRN_JOINT_H

#include <cairn/base.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CAIRN_UNLIMITED 3e38f /* in place of a bound or a force; an infinity is refused */

/* Keeps a measure (m or rad) from `min` to `max`: free by default, locked when they are equal. */
typedef struct cairn_limit {
    float min, max;  /* -CAIRN_UNLIMITED and CAIRN_UNLIMITED for no bound */
    bool soft;       /* outside the range act as a spring, not as a wall */
    float stiffness; /* N/m or N m/rad */
    float damping;   /* N s/m or N m s/rad */
} cairn_limit;

/* What a motor's gains mean. */
typedef enum cairn_motor_mode {
    CAIRN_MOTOR_OFF,
    CAIRN_MOTOR_FORCE,       /* force = stiffness * position error + damping * velocity error */
    CAIRN_MOTOR_ACCELERATION /* the same, times the mass that the axis moves */
} cairn_motor_mode;

/* Drives a measure toward a position and a velocity. One that starts from zeros needs its `max_force` set. */
typedef struct cairn_motor {
    cairn_motor_mode mode;
    float position;  /* m or rad */
    float velocity;  /* m/s or rad/s */
    float stiffness; /* N/m or N m/rad; 1/s^2 for an acceleration */
    float damping;   /* the same times s. CAIRN_UNLIMITED holds the velocity exactly, as far as `max_force` allows */
    float max_force; /* N or N m; default CAIRN_UNLIMITED */
} cairn_motor;

/* Two or three of frame A's axes. Bit i stands for axis i. */
typedef enum cairn_axes { CAIRN_AXES_XY = 3, CAIRN_AXES_XZ = 5, CAIRN_AXES_YZ = 6, CAIRN_AXES_XYZ = 7 } cairn_axes;

/* What a joint is. Its arrays of three are for X, Y and Z. */
typedef struct cairn_joint_def {
    cairn_body body_a, body_b;   /* either may be null, for the world */
    cairn_pose frame_a, frame_b; /* each in its body's axes, or in the world's */

    cairn_limit linear[3]; /* B's offset along A's X, Y and Z */

    /* B's twist about A's X, Y and Z, from -pi to pi. If just one is free it is an axle, and the other two are its
     * tilt. */
    cairn_limit angular[3];

    cairn_limit distance;     /* the length of the offset within `distance_axes` */
    cairn_axes distance_axes; /* default all three */

    /* With two `swing_axes`, the angle between the frames' third axes: a cone. With three, the whole rotation. */
    cairn_limit swing;
    cairn_axes swing_axes; /* default Y and Z: a cone around X */
    float swing_ratio;     /* of an elliptical cone's reach about the second axis to that about the first; default 1 */

    cairn_motor linear_motor[3], angular_motor[3];

    float break_force, break_torque; /* N and N m; default CAIRN_UNLIMITED */
    bool collide;                    /* let the two bodies collide with each other. Default false. */
    uint64_t user_data;              /* the caller's own */

    /* The turn from frame A to frame B that the angular motors drive toward, in place of their `position`. The default,
     * all zeros, is none. */
    cairn_quat target_rotation;

    /* N and N m: the most that resists motion along or about each axis, beside its limit and its motor. */
    float linear_friction[3], angular_friction[3];
} cairn_joint_def;

/* A joint with everything free, and both frames at their bodies' origins. */
CAIRN_API cairn_joint_def cairn_joint_defaults(cairn_body a, cairn_body b);

/* These fill in a definition from the bodies' present poses; adjust it, then create it. Points and axes are in world
 * space, and `axis`, of any length but zero, becomes X of both frames: a hinge's range is angular[0] and its motor
 * angular_motor[0], a slider's are linear[0] and linear_motor[0], and a ball's limits are `swing` and angular[0]. */
CAIRN_API cairn_status cairn_joint_def_ball(const cairn_world *world, cairn_body a, cairn_body b, cairn_position pivot,
                                            cairn_vec3 axis, cairn_joint_def *def);
CAIRN_API cairn_status cairn_joint_def_hinge(const cairn_world *world, cairn_body a, cairn_body b, cairn_position pivot,
                                             cairn_vec3 axis, cairn_joint_def *def);
CAIRN_API cairn_status cairn_joint_def_slider(const cairn_world *world, cairn_body a, cairn_body b,
                                              cairn_position pivot, cairn_vec3 axis, cairn_joint_def *def);
CAIRN_API cairn_status cairn_joint_def_fixed(const cairn_world *world, cairn_body a, cairn_body b, cairn_position pivot,
                                             cairn_joint_def *def);

/* A rod between two points. Set distance.min to 0 for a rope, or distance.soft for a spring. */
CAIRN_API cairn_status cairn_joint_def_distance(const cairn_world *world, cairn_body a, cairn_body b,
                                                cairn_position on_a, cairn_position on_b, cairn_joint_def *def);

/* Pulls a point of a body toward a target, as a damped spring of limited force. See cairn_joint_set_target(). */
CAIRN_API cairn_status cairn_joint_def_drag(const cairn_world *world, cairn_body body, cairn_position point,
                                            cairn_joint_def *def);

/* Adds a joint, which lasts until it breaks, or it or one of its bodies is destroyed. `joint` may be null. */
CAIRN_API cairn_status cairn_joint_create(cairn_world *world, const cairn_joint_def *def, cairn_joint *joint);

/* Wakes its bodies. */
CAIRN_API cairn_status cairn_joint_destroy(cairn_world *world, cairn_joint joint);

/* Whether the handle names a live joint of this world; false for a null world. Not to be called during a step. */
CAIRN_API bool cairn_joint_exists(const cairn_world *world, cairn_joint joint);

/* Reads the definition of a joint that cairn_joint_create() made, or changes anything in it but the bodies. A change
 * wakes them. */
CAIRN_API cairn_status cairn_joint_get_def(const cairn_world *world, cairn_joint joint, cairn_joint_def *def);
CAIRN_API cairn_status cairn_joint_set_def(cairn_world *world, cairn_joint joint, const cairn_joint_def *def);

/* Moves frame A of a joint whose body A is the world, such as a drag joint. */
CAIRN_API cairn_status cairn_joint_set_target(cairn_world *world, cairn_joint joint, cairn_position target);

/* What changes from step to step. The joints of machine.h have no `angles`. Their `offset.x` is the distance along a
 * path or the rope in use, and the `gap` of a gear is its slip in rad. */
typedef struct cairn_joint_state {
    cairn_pose frame_a, frame_b; /* in world space */
    cairn_vec3 offset, angles;   /* m and rad: what `linear` and `angular` measure */
    cairn_vec3 force, torque;    /* N and N m on B about its frame, in world axes, in the last step */
    float gap;                   /* m by which the rigid linear limits are open */
} cairn_joint_state;

/* Measures the joint at the present poses. */
CAIRN_API cairn_status cairn_joint_get_state(const cairn_world *world, cairn_joint joint, cairn_joint_state *state);

/* Lists the joints by index. */
CAIRN_API cairn_status cairn_world_get_joints(const cairn_world *world, cairn_joint *joints, uint32_t capacity,
                                              uint32_t *count);

#ifdef __cplusplus
}
#endif
#endif
