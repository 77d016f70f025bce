/* Joints for machines: gears, racks, pulleys and paths. Each is a cairn_joint, which joint.h destroys, lists and
 * measures; only their definitions have calls of their own. base.h has the rules on threads. */
#ifndef CAIRN_MACHINE_H
#define CAIRN_MACHINE_H

#include <cairn/joint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a coupling ties together. Turns are about the frames' X axes, and count from when it is made. */
typedef enum cairn_coupling_kind {
    CAIRN_COUPLING_GEAR,  /* A turns `ratio` times for each turn of B, the other way if that is positive */
    CAIRN_COUPLING_RACK,  /* B moves along its X by `ratio` m for each radian that A turns: a rack, or a screw */
    CAIRN_COUPLING_PULLEY /* A's distance from `wheel_a`, plus `ratio` times B's from `wheel_b`, is at most `length` */
} cairn_coupling_kind;

/* Ties one motion of a body to one of another. It does not hold them: hinges and sliders do that. */
typedef struct cairn_coupling_def {
    cairn_coupling_kind kind;
    cairn_body body_a, body_b;       /* either may be null, for the world */
    cairn_pose frame_a, frame_b;     /* each in its body's axes, or in the world's */
    float ratio;                     /* 1e-4 to 1e4; all but a pulley's may be negative */
    bool grounded;                   /* of gears: their axles stand still, so turns count against the world */
    cairn_position wheel_a, wheel_b; /* of a pulley, in the world */
    float length;                    /* m of a pulley's rope */
    float break_force, break_torque; /* N and N m on B; default CAIRN_UNLIMITED */
    bool collide;                    /* let the two bodies collide with each other. Default true for a pulley alone. */
    uint64_t user_data;              /* the caller's own */
} cairn_coupling_def;

/* These fill in a definition from joints that have X as their axis, as hinges and sliders do. Each gives its body B, or
 * its A if B is the world or static. */
CAIRN_API cairn_status cairn_coupling_def_gear(const cairn_world *world, cairn_joint hinge_a, cairn_joint hinge_b,
                                               float ratio, cairn_coupling_def *def);
CAIRN_API cairn_status cairn_coupling_def_rack(const cairn_world *world, cairn_joint hinge, cairn_joint slider,
                                               float radius, cairn_coupling_def *def);

/* A rope, just taut, from a point of `a` over two wheels to a point of `b`. All four points are in world space. */
CAIRN_API cairn_status cairn_coupling_def_pulley(const cairn_world *world, cairn_body a, cairn_body b,
                                                 cairn_position on_a, cairn_position on_b, cairn_position wheel_a,
                                                 cairn_position wheel_b, float ratio, cairn_coupling_def *def);

/* `joint` may be null. */
CAIRN_API cairn_status cairn_coupling_create(cairn_world *world, const cairn_coupling_def *def, cairn_joint *joint);

/* Reads the definition, or changes anything in it but the bodies: a new ratio shifts gear, and a new length winds rope.
 */
CAIRN_API cairn_status cairn_coupling_get_def(const cairn_world *world, cairn_joint joint, cairn_coupling_def *def);
CAIRN_API cairn_status cairn_coupling_set_def(cairn_world *world, cairn_joint joint, const cairn_coupling_def *def);

/* A smooth curve through points in a joint's frame A. Both arrays are copied. */
typedef struct cairn_spline {
    const cairn_vec3 *points; /* within 1e5 m of the frame, and at least 1 mm from their neighbours */
    uint32_t point_count;     /* at least 2, or 3 if it is closed */
    const cairn_vec3 *ups; /* optional: which way is up at each point. Otherwise it starts as +Y, and twists least. */
    bool closed;           /* the last point leads on to the first; otherwise both ends are hard stops */
} cairn_spline;

/* How a body on a path turns. */
typedef enum cairn_path_turning {
    CAIRN_TURN_WITH_PATH,    /* frame B's X points along the path and its Y up: a cart */
    CAIRN_TURN_WITH_TANGENT, /* its X points along the path, and it can roll about that: a sleeve on a pipe */
    CAIRN_TURN_FREELY,       /* a bead */
    CAIRN_TURN_NEVER         /* frame B stays parallel to frame A: a lift */
} cairn_path_turning;

/* Keeps the origin of frame B on a path. */
typedef struct cairn_path_joint_def {
    cairn_body body_a, body_b;   /* the one that carries the path, and the rider. Either may be null, for the world. */
    cairn_pose frame_a, frame_b; /* each in its body's axes, or in the world's */
    cairn_path_turning turning;  /* default CAIRN_TURN_WITH_PATH */
    cairn_motor motor;           /* its position is the distance along the path, from the first point */
    float friction;              /* N along the path */
    float break_force, break_torque; /* N and N m; default CAIRN_UNLIMITED */
    bool collide;                    /* let the two bodies collide with each other. Default false. */
    uint64_t user_data;              /* the caller's own */
} cairn_path_joint_def;

/* Both frames at their bodies' origins, with no motor and no friction. */
CAIRN_API cairn_path_joint_def cairn_path_joint_defaults(cairn_body a, cairn_body b);

/* A rider that is off the path is pulled to the nearest point; to place it, see below. `joint` may be null. */
CAIRN_API cairn_status cairn_path_joint_create(cairn_world *world, const cairn_path_joint_def *def,
                                               const cairn_spline *path, cairn_joint *joint);

/* Reads the definition, or changes anything in it but the bodies. The path stays. */
CAIRN_API cairn_status cairn_path_joint_get_def(const cairn_world *world, cairn_joint joint, cairn_path_joint_def *def);
CAIRN_API cairn_status cairn_path_joint_set_def(cairn_world *world, cairn_joint joint, const cairn_path_joint_def *def);

/* The length of the path, in m. */
CAIRN_API cairn_status cairn_path_joint_get_length(const cairn_world *world, cairn_joint joint, float *length);

/* The path in world space, `distance` m along it: X is its tangent and Y is up. A distance beyond its ends goes round
 * a closed path, and stops at the end of an open one. */
CAIRN_API cairn_status cairn_path_joint_get_pose(const cairn_world *world, cairn_joint joint, float distance,
                                                 cairn_pose *pose);

#ifdef __cplusplus
}
#endif
#endif
