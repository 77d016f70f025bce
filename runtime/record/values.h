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

// What a body's definition points at.
typedef struct OptionalMass {
    cairn_mass mass;
    bool given;
} OptionalMass;

extern const ValueType bool_value, u32_value, u64_value, float_value, vec3_value, position_value, quat_value;
extern const ValueType body_value, shape_value, joint_value;
extern const ValueType material_value, filter_value, mass_value, optional_mass_value, body_def_value, joint_def_value;
extern const ValueType settings_value, explosion_value, water_value;
extern const ValueType character_value, character_input_value, vehicle_value;
