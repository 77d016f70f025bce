#include "tests/character/person.h"

#define FINE 7 // squares along each side of a face

cairn_character character_at(cairn_world *world, double x, double y, double z)
{
    cairn_shape capsule;
    OK(cairn_shape_capsule(world, 0.6f, 0.3f, 0.3f, &capsule));
    return cairn_character_defaults(capsule, (cairn_position){x, y + STANDING, z});
}

void walk(cairn_world *world, cairn_character *character, float x, float z, int steps)
{
    for (int i = 0; i < steps; i++) {
        run(world, 1);
        OK(cairn_character_move(world, character, (cairn_vec3){x, 0, z}, 0, DT));
    }
}

cairn_character standing_at(cairn_world *world, double x, double y, double z)
{
    cairn_character character = character_at(world, x, y, z);
    walk(world, &character, 0, 0, 30);
    assert_int_equal(character.footing, CAIRN_FOOTING_GROUND);
    return character;
}

void give_body(cairn_world *world, cairn_character *character)
{
    cairn_body_def def = cairn_body_defaults(character->shape);
    def.type = CAIRN_BODY_KINEMATIC;
    def.position = character->position;
    character->body = add(world, def);
}

static cairn_shape mesh_block(cairn_world *world, cairn_vec3 size, int squares)
{
    static const int across[6] = {0, 1, 1, 0, 1, 0}, along[6] = {0, 0, 1, 0, 1, 1};
    cairn_vec3 corners[36 * FINE * FINE];
    uint32_t indices[36 * FINE * FINE], count = 0;
    for (int face = 0; face < 6; face++) {
        for (int k = 0; k < 6 * squares * squares; k++, count++) {
            const int column = k / 6 % squares + across[k % 6], row = k / 6 / squares + along[k % 6];
            const float side = face < 3 ? 0.5f : -0.5f;
            float c[3];
            c[face % 3] = side;
            c[(face + 1) % 3] = side * (float)(2 * column - squares) / (float)squares;
            c[(face + 2) % 3] = 0.5f * (float)(2 * row - squares) / (float)squares;
            corners[count] = (cairn_vec3){c[0] * size.x, c[1] * size.y, c[2] * size.z};
            indices[count] = count;
        }
    }
    const cairn_mesh_def def = cairn_mesh_defaults(corners, count, indices, count / 3);
    cairn_shape shape;
    OK(cairn_shape_mesh(world, &def, &shape));
    return shape;
}

cairn_shape block_shape(cairn_world *world, cairn_vec3 size, Make make)
{
    cairn_shape shape;
    if (make == MAKE_BOX)
        return box_shape(world, size.x, size.y, size.z);
    if (make == MAKE_MESH || make == MAKE_FINE_MESH)
        return mesh_block(world, size, make == MAKE_MESH ? 1 : FINE);
    if (make == MAKE_HULL) {
        cairn_vec3 points[8];
        for (int i = 0; i < 8; i++)
            points[i] = (cairn_vec3){size.x * (i & 1 ? 0.5f : -0.5f), size.y * (i & 2 ? 0.5f : -0.5f),
                                     size.z * (i & 4 ? 0.5f : -0.5f)};
        const cairn_hull_def def = cairn_hull_defaults(points, 8);
        OK(cairn_shape_hull(world, &def, &shape));
        return shape;
    }
    cairn_part halves[2];
    for (int i = 0; i < 2; i++) {
        halves[i] = cairn_part_defaults(box_shape(world, size.x, size.y, size.z / 2));
        halves[i].position.z = size.z * (i ? 0.25f : -0.25f);
    }
    OK(cairn_shape_compound(world, halves, 2, &shape));
    return shape;
}

cairn_body add_fixed(cairn_world *world, cairn_shape shape, cairn_position position, cairn_quat rotation)
{
    cairn_body_def def = def_at(shape, position.x, position.y, position.z);
    def.type = CAIRN_BODY_STATIC;
    def.rotation = rotation;
    return add(world, def);
}

cairn_quat turn_after(cairn_quat a, cairn_quat b)
{
    return (cairn_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}
