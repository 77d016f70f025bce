// A scene's growing arrays, and its random numbers.
#include "runtime/tools/scenes/builder.h"

#include <stdlib.h>
#include <string.h>

void *builder_array(SceneBuilder *builder, size_t count, size_t size)
{
    void *array = calloc(count, size);
    builder->out_of_memory |= !array;
    return array;
}

// The array with room for one more item, unless the builder is then out of memory.
static void *with_room(SceneBuilder *builder, void *array, uint32_t count, uint32_t *room, size_t size)
{
    if (count < *room || builder->out_of_memory)
        return array;
    *room = 2 * count + 16;
    void *grown = realloc(array, *room * size);
    builder->out_of_memory = !grown;
    return grown ? grown : array;
}

static void free_shape(const SceneShape *shape)
{
    free(shape->vertices);
    free(shape->indices);
    free(shape->heights);
    free(shape->parts);
}

void scene_free(Scene *scene)
{
    for (uint32_t i = 0; i < scene->shape_count; i++)
        free_shape(&scene->shapes[i]);
    free(scene->shapes);
    free(scene->bodies);
    free(scene->joints);
    *scene = (Scene){0};
}

uint32_t builder_shape(SceneBuilder *builder, SceneShape shape)
{
    Scene *scene = &builder->scene;
    scene->shapes = with_room(builder, scene->shapes, scene->shape_count, &builder->shape_room, sizeof shape);
    if (builder->out_of_memory) {
        free_shape(&shape);
        return 0;
    }
    scene->shapes[scene->shape_count] = shape;
    return scene->shape_count++;
}

uint32_t builder_box(SceneBuilder *builder, float size_x, float size_y, float size_z)
{
    const SceneShape box = {.kind = CAIRN_SHAPE_BOX, .half_extents = {size_x / 2, size_y / 2, size_z / 2}};
    return builder_shape(builder, box);
}

uint32_t builder_sphere(SceneBuilder *builder, float radius)
{
    const SceneShape sphere = {.kind = CAIRN_SHAPE_SPHERE, .bottom_radius = radius, .top_radius = radius};
    return builder_shape(builder, sphere);
}

uint32_t builder_capsule(SceneBuilder *builder, float height, float radius)
{
    const SceneShape capsule = {
        .kind = CAIRN_SHAPE_CAPSULE, .half_height = height / 2, .bottom_radius = radius, .top_radius = radius};
    return builder_shape(builder, capsule);
}

uint32_t builder_cylinder(SceneBuilder *builder, float height, float radius)
{
    const SceneShape cylinder = {
        .kind = CAIRN_SHAPE_CYLINDER, .half_height = height / 2, .bottom_radius = radius, .top_radius = radius};
    return builder_shape(builder, cylinder);
}

uint32_t builder_compound(SceneBuilder *builder, const ScenePart *parts, uint32_t count)
{
    ScenePart *copy = builder_array(builder, count, sizeof *copy);
    if (!copy)
        return 0;
    memcpy(copy, parts, count * sizeof *copy);
    return builder_shape(builder, (SceneShape){.kind = CAIRN_SHAPE_COMPOUND, .parts = copy, .part_count = count});
}

SceneBody *builder_body(SceneBuilder *builder, uint32_t shape, cairn_position position, float mass)
{
    Scene *scene = &builder->scene;
    scene->bodies = with_room(builder, scene->bodies, scene->body_count, &builder->body_room, sizeof *scene->bodies);
    SceneBody *body = builder->out_of_memory ? &builder->spare_body : &scene->bodies[scene->body_count++];
    *body = (SceneBody){.pose = {position, {0, 0, 0, 1}}, .mass = mass, .friction = 0.6f, .shape = shape};
    return body;
}

void builder_joint(SceneBuilder *builder, SceneJoint joint)
{
    Scene *scene = &builder->scene;
    scene->joints = with_room(builder, scene->joints, scene->joint_count, &builder->joint_room, sizeof joint);
    if (!builder->out_of_memory)
        scene->joints[scene->joint_count++] = joint;
}

SceneBody *builder_ground(SceneBuilder *builder)
{
    return builder_body(builder, builder_box(builder, 800, 2, 800), (cairn_position){0, -1, 0}, STATIC_MASS);
}

void builder_toss(SceneBuilder *builder, SceneBody *body, double speed, double spin)
{
    body->pose.rotation = builder_random_rotation(builder);
    body->velocity.x = (float)builder_random(builder, -speed, speed);
    body->velocity.z = (float)builder_random(builder, -speed, speed);
    body->angular_velocity.x = (float)builder_random(builder, -spin, spin);
    body->angular_velocity.y = (float)builder_random(builder, -spin, spin);
    body->angular_velocity.z = (float)builder_random(builder, -spin, spin);
}

// The top bits of Knuth's 64-bit linear congruential generator.
double builder_random(SceneBuilder *builder, double low, double high)
{
    builder->seed = builder->seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * ((double)(builder->seed >> 32) / 4294967296.0);
}

uint32_t builder_pick(SceneBuilder *builder, const uint32_t *shapes, uint32_t count)
{
    return shapes[(uint32_t)builder_random(builder, 0, count)];
}

// A point drawn evenly from the ball in four dimensions has an even direction.
cairn_quat builder_random_rotation(SceneBuilder *builder)
{
    for (;;) {
        double q[4], length_squared = 0;
        for (int i = 0; i < 4; i++) {
            q[i] = builder_random(builder, -1, 1);
            length_squared += q[i] * q[i];
        }
        if (length_squared > 0.01 && length_squared <= 1) {
            const double length = sqrt(length_squared);
            return (cairn_quat){(float)(q[0] / length), (float)(q[1] / length), (float)(q[2] / length),
                                (float)(q[3] / length)};
        }
    }
}

cairn_position builder_raindrop(SceneBuilder *builder, Rain rain, uint32_t index)
{
    const uint32_t i = index % rain.side, k = index / rain.side % rain.side, layer = index / (rain.side * rain.side);
    const double middle = (rain.side - 1) / 2.0;
    const double x = rain.spacing * (i - middle) + builder_random(builder, -0.04, 0.04);
    const double z = rain.spacing * (k - middle) + builder_random(builder, -0.04, 0.04);
    return (cairn_position){x, rain.floor + rain.spacing * layer, z};
}

uint32_t rounded_cube_root(double volume)
{
    uint32_t side = 1;
    while ((side + 0.5) * (side + 0.5) * (side + 0.5) < volume)
        side++;
    return side;
}

uint32_t square_side(uint32_t count)
{
    uint32_t side = 1;
    while (side * side < count)
        side++;
    return side;
}
