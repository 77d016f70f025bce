// What the layouts are written with. Running out of memory is remembered in the builder, so a layout need not check
// each addition. Draw each random number in a statement of its own: C leaves the order of arguments open.
#pragma once

#include "physics/base/trig.h"
#include "runtime/tools/scenes/scene.h"

#define STATIC_MASS 0.0f

struct SceneBuilder {
    Scene scene;
    uint32_t shape_room, body_room, joint_room;
    uint64_t seed;
    bool out_of_memory;
    SceneBody spare_body; // stands in for a body that found no room
};

// Null when out of memory. The shape that is given the array owns it.
void *builder_array(SceneBuilder *builder, size_t count, size_t size);

uint32_t builder_shape(SceneBuilder *builder, SceneShape shape);
uint32_t builder_box(SceneBuilder *builder, float size_x, float size_y, float size_z);
uint32_t builder_sphere(SceneBuilder *builder, float radius);
uint32_t builder_capsule(SceneBuilder *builder, float height, float radius); // the height leaves out the caps
uint32_t builder_cylinder(SceneBuilder *builder, float height, float radius);
uint32_t builder_compound(SceneBuilder *builder, const ScenePart *parts, uint32_t count); // copies the parts

static inline ScenePart part_at(uint32_t shape, float x, float y, float z)
{
    return (ScenePart){shape, {x, y, z}, {0, 0, 0, 1}};
}

// The body has a friction of 0.6, and does not bounce. The pointer lasts until the next body is added.
SceneBody *builder_body(SceneBuilder *builder, uint32_t shape, cairn_position position, float mass);
void builder_joint(SceneBuilder *builder, SceneJoint joint);

// A static slab whose top face is y = 0.
SceneBody *builder_ground(SceneBuilder *builder);

// Turns the body at random, and gives it up to `speed` m/s along each level axis and `spin` rad/s about each axis.
void builder_toss(SceneBuilder *builder, SceneBody *body, double speed, double spin);

double builder_random(SceneBuilder *builder, double low, double high);
uint32_t builder_pick(SceneBuilder *builder, const uint32_t *shapes, uint32_t count);
cairn_quat builder_random_rotation(SceneBuilder *builder);

// Jittered places on a lattice, `side` by `side` to a layer, from `floor` upward.
typedef struct Rain {
    uint32_t side;
    double spacing, floor;
} Rain;

cairn_position builder_raindrop(SceneBuilder *builder, Rain rain, uint32_t index);
uint32_t rounded_cube_root(double volume);
uint32_t square_side(uint32_t count); // of the smallest square that holds so many

void lay_out_pyramid(SceneBuilder *builder, uint32_t layers);
void lay_out_wall(SceneBuilder *builder, uint32_t base);
void lay_out_village(SceneBuilder *builder, uint32_t side);
void lay_out_city(SceneBuilder *builder, uint32_t side);
void lay_out_wreck(SceneBuilder *builder, uint32_t layers);
void lay_out_tower(SceneBuilder *builder, uint32_t height);
void lay_out_anvil(SceneBuilder *builder, uint32_t ratio);
void lay_out_spheres(SceneBuilder *builder, uint32_t count);
void lay_out_debris(SceneBuilder *builder, uint32_t count);
void lay_out_shapes(SceneBuilder *builder, uint32_t count);
void lay_out_net(SceneBuilder *builder, uint32_t side);
void lay_out_chain(SceneBuilder *builder, uint32_t ratio);
void lay_out_machines(SceneBuilder *builder, uint32_t sets);
void lay_out_ragdolls(SceneBuilder *builder, uint32_t count);
void lay_out_level(SceneBuilder *builder, uint32_t count);
void lay_out_scrapyard(SceneBuilder *builder, uint32_t count);
void lay_out_timber(SceneBuilder *builder, uint32_t count);
void lay_out_drums(SceneBuilder *builder, uint32_t count);
void lay_out_furniture(SceneBuilder *builder, uint32_t count);
void lay_out_barge(SceneBuilder *builder, uint32_t side);
void lay_out_hail(SceneBuilder *builder, uint32_t count);
void lay_out_canal(SceneBuilder *builder, uint32_t count);
void lay_out_scree(SceneBuilder *builder, uint32_t count);
void lay_out_interior(SceneBuilder *builder, uint32_t count);
void lay_out_building(SceneBuilder *builder, uint32_t storeys);
void lay_out_demolition(SceneBuilder *builder, uint32_t storeys);
void lay_out_welded(SceneBuilder *builder, uint32_t storeys);
