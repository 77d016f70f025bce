// Wrappers for the arguments of a TRIAL. Each knows the faults that its kind of argument can have. Those that return a
// pointer spoil every field of a good struct in turn, and then the pointer itself.
#pragma once

#include "tests/bad_input/trial.h"

// Either value, if the call must refuse the second with this status.
#define OR(good, status, bad) (trial_spoils(status, #bad) ? (bad) : (good))
#define NEEDED(pointer) OR(pointer, CAIRN_ERROR_NULL, NULL)
#define ENUM(type, good) OR(good, CAIRN_ERROR_OUT_OF_RANGE, (type)1000)
#define COUNT(good) OR(good, CAIRN_ERROR_OUT_OF_RANGE, UINT32_MAX)
#define FLAGS(good) OR(good, CAIRN_ERROR_OUT_OF_RANGE, 1U << 30)

cairn_world *world(void);          // null, or in the middle of a step
cairn_world *world_any_time(void); // null

// Stale, foreign, out of bounds, and for those that are not optional, null.
cairn_body body(cairn_body good);
cairn_body optional_body(cairn_body good);
cairn_shape shape(cairn_shape good);
cairn_shape optional_shape(cairn_shape good);
cairn_joint joint(cairn_joint good);
cairn_structure structure(cairn_structure good);

float finite_number(float good); // NaN, and both infinities
float any_amount(float good);    // those, and hugely negative
float number(float good);        // those, and huge
cairn_vec3 vector(cairn_vec3 good);
cairn_vec3 direction(cairn_vec3 good); // not finite, or zero
cairn_position position(cairn_position good);
cairn_quat rotation(cairn_quat good); // also zero

const cairn_settings *settings(void);
const cairn_world_def *world_def(void);
const cairn_material *material(void);
const cairn_mass *mass(void);
const cairn_hull_def *hull_def(void);
const cairn_mesh_def *mesh_def(void);
const cairn_height_field_def *height_field_def(void);
const cairn_part *two_parts(void);
const cairn_body_def *two_body_defs(void); // the second is the one that is spoiled
const cairn_body_def *body_def(void);
const cairn_joint_def *joint_def(void);
const cairn_coupling_def *coupling_def(void);
const cairn_path_joint_def *path_joint_def(void);
const cairn_spline *rail_path(void);
const cairn_bone *two_bones(void); // in these three, the second is the one that is spoiled
const cairn_limb *two_limbs(bool with_joint);
const cairn_pose *two_poses(void);
const cairn_query *query(cairn_query good);
cairn_character *character_settings(void); // with a sound state
cairn_character *character(void);
const cairn_character_input *character_input(void);
cairn_vehicle *vehicle(void);
const cairn_structure_def *structure_def(void);
const cairn_explosion *explosion(void);
const cairn_water *water(cairn_shape volume);
const cairn_debug_def *debug_def(void);
const cairn_trace_def *trace_def(void);
cairn_clock *frame_clock(void);
const cairn_gltf_def *gltf_def(void);
