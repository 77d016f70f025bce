#include "physics/constraints/types.h"

#include "physics/tuning.h"

#include <float.h>

#define LIST_TYPE(id, type, first_kernel, kernels, count) [id] = &(type),
const ConstraintType *const constraint_types[CONSTRAINT_TYPES] = {CONSTRAINT_TABLE(LIST_TYPE)};

static bool frame_is_sound(const JointFrame *frame, const char *name, Fault *fault)
{
    const Position at = frame->position;
    const float length = sqrtf(vec_length_squared(frame->rotation.v) + square(frame->rotation.w));
    return is_in_range(fault, name, "position", at.x, -MAX_POSITION, MAX_POSITION) &&
           is_in_range(fault, name, "position", at.y, -MAX_POSITION, MAX_POSITION) &&
           is_in_range(fault, name, "position", at.z, -MAX_POSITION, MAX_POSITION) &&
           is_in_range(fault, name, "rotation's length", length, 0.999, 1.001);
}

bool joint_spec_is_sound(const JointSpec *spec, Fault *fault)
{
    if (spec->type == CONSTRAINT_CONTACT || spec->type >= CONSTRAINT_TYPES)
        return fault_set(fault, FAULT_OUT_OF_RANGE, "%u is no type of joint", spec->type);
    return frame_is_sound(&spec->frames[0], "frame_a", fault) && frame_is_sound(&spec->frames[1], "frame_b", fault) &&
           constraint_types[spec->type]->check(spec, fault) &&
           is_in_range(fault, "break_force", NULL, spec->break_force, 0, FLT_MAX) &&
           is_in_range(fault, "break_torque", NULL, spec->break_torque, 0, FLT_MAX);
}
