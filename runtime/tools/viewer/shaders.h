// The GLSL programs, and the block of values that they share.
#pragma once

#include <epoxy/gl.h>
#include <stdbool.h>

#define SHADOW_SIZE 2048 // texels along each side of the shadow map

typedef enum Program { PROGRAM_SKY, PROGRAM_SHADOW, PROGRAM_SOLID, PROGRAM_LINE, PROGRAM_POINT, PROGRAMS } Program;

// Laid out as std140, at binding 0. Places are relative to the camera's target.
typedef struct FrameUniforms {
    float right[3], aspect, up[3], slope, back[3], distance; // the camera
    float sun_right[3], shadow_reach, sun_up[3], shadow_texel, sun[3], grid_cell;
    float grid_offset[2], view_size[2];
    float shadow_center[2], mark_scale, unused;
} FrameUniforms;

// Complains and returns false if the driver refuses one.
bool shaders_compile(GLuint programs[PROGRAMS]);
