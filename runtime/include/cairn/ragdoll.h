/* Ragdolls: bodies and joints that are made from a skeleton, and are posed, driven and read by its bones.
 *
 * A ragdoll is an array of cairn_limb that the caller keeps, one for each bone. All of its state is in the world, so it
 * needs no saving or rolling back of its own. Poses are those of the bones, in world space, one for each limb. base.h
 * has the rules on threads. */
#ifndef CAIRN_RAGDOLL_H
#define CAIRN_RAGDOLL_H

#include <cairn/base.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CAIRN_MAX_BONES 256U /* of one ragdoll */

/* One bone, and the joint at its origin that holds it to its parent. */
typedef struct cairn_bone {
    uint32_t parent;           /* another bone's index, earlier or later; CAIRN_NONE for a root */
    cairn_pose pose;           /* at rest, where the joint's angles are zero */
    cairn_shape shape;         /* null for a bone that touches nothing */
    cairn_vec3 shape_position; /* in the bone's axes */
    cairn_quat shape_rotation;
    float mass;                 /* kg; the default, 0, gives it the density of water */
    cairn_vec3 axis;            /* in the bone's axes: the hinge, or the middle of the cone. Default +Y. */
    float min_angle, max_angle; /* rad about the axis, within a whole turn of 0; default -0.5 and 0.5 */
    float swing;                /* rad that the axis may lean, up to pi; 0 makes a hinge. Default 0.5. */
    float friction;             /* 0 to 1000, times its weight on Earth and its shape's radius. Default 0.1. */
    uint64_t user_data;         /* the caller's own, for the body and the joint */
} cairn_bone;

/* A bone at the origin, with its shape centred on it. */
CAIRN_API cairn_bone cairn_bone_defaults(uint32_t parent, cairn_shape shape);

/* What a bone has become. The body and the joint are ordinary ones, which any other call may change. */
typedef struct cairn_limb {
    cairn_body body;
    cairn_joint joint;        /* null for a root. Set it to null once it has broken, or has been destroyed. */
    cairn_vec3 body_position; /* in the bone's axes */
    cairn_quat body_rotation;
} cairn_limb;

/* Makes a dynamic body for each of 1 to CAIRN_MAX_BONES bones, at rest and limp, and fills in as many `limbs`. */
CAIRN_API cairn_status cairn_ragdoll_create(cairn_world *world, const cairn_bone *bones, uint32_t count,
                                            cairn_limb *limbs);

/* Destroys the bodies, and with them the joints. */
CAIRN_API cairn_status cairn_ragdoll_destroy(cairn_world *world, const cairn_limb *limbs, uint32_t count);

/* Teleports it to `poses`, with the velocities of a move from `earlier_poses` in `dt` s. With null for those it is
 * at rest, and `dt` is not read. */
CAIRN_API cairn_status cairn_ragdoll_set_pose(cairn_world *world, const cairn_limb *limbs, uint32_t count,
                                              const cairn_pose *poses, const cairn_pose *earlier_poses, float dt);

/* Has it follow an animation through the next step, of `dt` s, at whose end that is at `poses`. Kinematic bodies go
 * exactly there. Each joint turns its bone toward the pose that it has against its parent, with that bone's strength:
 * from 0, limp, to 1. Null `strengths` are all 1. The motors stay as they are until the next call. */
CAIRN_API cairn_status cairn_ragdoll_drive(cairn_world *world, const cairn_limb *limbs, uint32_t count,
                                           const cairn_pose *poses, const float *strengths, float dt);

/* Reads where the bones are. */
CAIRN_API cairn_status cairn_ragdoll_get_pose(const cairn_world *world, const cairn_limb *limbs, uint32_t count,
                                              cairn_pose *poses);

#ifdef __cplusplus
}
#endif
#endif
