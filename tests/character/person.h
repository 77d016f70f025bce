// A character 1.8 m tall and 0.3 m in radius, and blocks of any make for it to meet.
#pragma once

#include "tests/gameplay/level.h"

#define STANDING 0.91 // m from the ground to its centre: half its height, and its skin

// `y` is that of the ground.
cairn_character character_at(cairn_world *world, double x, double y, double z);
cairn_character standing_at(cairn_world *world, double x, double y, double z);
void give_body(cairn_world *world, cairn_character *character);

// Steps the world and moves the character, that many times.
void walk(cairn_world *world, cairn_character *character, float x, float z, int steps);

typedef enum Make { MAKE_BOX, MAKE_MESH, MAKE_FINE_MESH, MAKE_HULL, MAKE_COMPOUND, MAKES } Make;

// One cuboid, of these full lengths, as any kind of shape.
cairn_shape block_shape(cairn_world *world, cairn_vec3 size, Make make);

cairn_body add_fixed(cairn_world *world, cairn_shape shape, cairn_position position, cairn_quat rotation);

// Turns by b, then by a.
cairn_quat turn_after(cairn_quat a, cairn_quat b);

static const cairn_vec3 x_axis = {1, 0, 0}, y_axis = {0, 1, 0}, z_axis = {0, 0, 1};

static inline cairn_position offset_by(cairn_position p, cairn_vec3 v)
{
    return (cairn_position){p.x + v.x, p.y + v.y, p.z + v.z};
}
