// The field lists of the arguments that calls take. A recording names every field, so a later release reads it whatever
// has become of the structs. A test fails if a struct has a member that its list leaves out.
#pragma once

#include "physics/base/layout.h"
#include "physics/base/rotation.h"

#include <cairn/cairn.h>

typedef struct ValueType {
    Layout layout;
    void (*set_defaults)(void *value); // for the fields that an older recording lacks; zeros without it
} ValueType;

// A member that points at other values, or is null. Its owner's field list has it as UNSAVED.
typedef struct Pointer {
    const ValueType *owner, *type;
    const char *name;
    uint32_t offset;
    uint32_t count_offset;                 // of the owner's u32 that counts the values; NONE for one value
    uint64_t (*length)(const void *owner); // optional: counts them instead, from any bits in the owner's other members
} Pointer;

extern const Pointer pointers[];
extern const uint32_t pointer_count;

extern const ValueType u8_value, u16_value, pose_value;
extern const ValueType coupling_def_value, path_joint_def_value, spline_value, limb_value, recorded_query_value;
extern const ValueType bool_value, u32_value, u64_value, float_value, vec3_value, position_value, quat_value;
extern const ValueType body_value, shape_value, joint_value;
extern const ValueType material_value, filter_value, mass_value, body_def_value, joint_def_value;
extern const ValueType part_value, region_value;
extern const ValueType structure_value, structure_def_value;
extern const ValueType settings_value, explosion_value, water_value;
extern const ValueType character_value, character_input_value, vehicle_value;
