// Puts a scene into a Cairn world, through the public API.
#include "runtime/tools/scenes/structure.h"

#include <stdlib.h>

static cairn_status create_compound(cairn_world *world, const SceneShape *source, const cairn_shape *shapes,
                                    cairn_shape *shape)
{
    cairn_part *parts = calloc(source->part_count, sizeof *parts);
    if (!parts)
        return CAIRN_ERROR_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < source->part_count; i++) {
        parts[i] = cairn_part_defaults(shapes[source->parts[i].shape]);
        parts[i].position = source->parts[i].position;
        parts[i].rotation = source->parts[i].rotation;
    }
    const cairn_status status = cairn_shape_compound(world, parts, source->part_count, shape);
    free(parts);
    return status;
}

static cairn_status create_shape(cairn_world *world, const SceneShape *source, const cairn_shape *shapes,
                                 cairn_shape *shape)
{
    switch (source->kind) {
    case CAIRN_SHAPE_SPHERE:
        return cairn_shape_sphere(world, source->top_radius, shape);
    case CAIRN_SHAPE_CAPSULE:
        return cairn_shape_capsule(world, source->half_height, source->bottom_radius, source->top_radius, shape);
    case CAIRN_SHAPE_BOX:
        return cairn_shape_box(world, source->half_extents, shape);
    case CAIRN_SHAPE_CYLINDER:
        return cairn_shape_cylinder(world, source->half_height, source->bottom_radius, source->top_radius, shape);
    case CAIRN_SHAPE_PLANE:
        return cairn_shape_plane(world, shape);
    case CAIRN_SHAPE_HULL: {
        const cairn_hull_def hull = cairn_hull_defaults(source->vertices, source->vertex_count);
        return cairn_shape_hull(world, &hull, shape);
    }
    case CAIRN_SHAPE_MESH: {
        const cairn_mesh_def mesh =
            cairn_mesh_defaults(source->vertices, source->vertex_count, source->indices, source->triangle_count);
        return cairn_shape_mesh(world, &mesh, shape);
    }
    case CAIRN_SHAPE_HEIGHT_FIELD: {
        cairn_height_field_def field =
            cairn_height_field_defaults(source->heights, source->samples_per_side, source->samples_per_side);
        field.scale = (cairn_vec3){source->sample_spacing, 1, source->sample_spacing};
        return cairn_shape_height_field(world, &field, shape);
    }
    case CAIRN_SHAPE_COMPOUND:
        return create_compound(world, source, shapes, shape);
    case CAIRN_SHAPE_INSTANCE: // no scene has one
        break;
    }
    return CAIRN_ERROR_OUT_OF_RANGE;
}

static cairn_body_def body_def(const SceneBody *source, cairn_shape shape, uint32_t dynamic_flags)
{
    cairn_body_def def = cairn_body_defaults(shape);
    def.type = source->mass > 0 ? CAIRN_BODY_DYNAMIC : CAIRN_BODY_STATIC;
    def.position = source->pose.position;
    def.rotation = source->pose.rotation;
    def.velocity = source->velocity;
    def.angular_velocity = source->angular_velocity;
    def.mass = source->mass;
    def.material.friction = source->friction;
    def.material.restitution = source->restitution;
    def.flags |= source->mass > 0 ? dynamic_flags : 0;
    return def;
}

static cairn_status joint_def(const cairn_world *world, const SceneJoint *source, const cairn_body *bodies,
                              cairn_joint_def *def)
{
    const cairn_body a = bodies[source->body_a], b = bodies[source->body_b];
    if (source->kind == SCENE_JOINT_WELD)
        return cairn_joint_def_fixed(world, a, b, source->pivot, def);
    if (source->kind == SCENE_JOINT_HINGE)
        return cairn_joint_def_hinge(world, a, b, source->pivot, source->axis, def);
    return cairn_joint_def_ball(world, a, b, source->pivot, source->axis, def);
}

static cairn_status create_joint(cairn_world *world, const SceneJoint *source, const cairn_body *bodies)
{
    cairn_joint_def def;
    const cairn_status status = joint_def(world, source, bodies, &def);
    if (status != CAIRN_OK)
        return status;
    if (source->kind == SCENE_JOINT_HINGE || source->kind == SCENE_JOINT_CONE) {
        def.angular[0].min = source->min_angle;
        def.angular[0].max = source->max_angle;
    }
    if (source->kind == SCENE_JOINT_CONE)
        def.swing.max = source->swing;
    return cairn_joint_create(world, &def, NULL);
}

cairn_status scene_add_to_world(const Scene *scene, cairn_world *world, uint32_t dynamic_flags, cairn_body *bodies)
{
    cairn_shape *shapes = calloc(scene->shape_count, sizeof *shapes);
    cairn_body *own_bodies = bodies ? NULL : calloc(scene->body_count, sizeof *own_bodies);
    bodies = bodies ? bodies : own_bodies;
    cairn_status status = shapes && bodies ? CAIRN_OK : CAIRN_ERROR_OUT_OF_MEMORY;

    for (uint32_t i = 0; i < scene->shape_count && status == CAIRN_OK; i++)
        status = create_shape(world, &scene->shapes[i], shapes, &shapes[i]);
    for (uint32_t i = 0; i < scene->body_count && status == CAIRN_OK; i++) {
        cairn_body_def def = body_def(&scene->bodies[i], shapes[scene->bodies[i].shape], dynamic_flags);
        def.user_data = i;
        status = cairn_body_create(world, &def, &bodies[i]);
    }
    for (uint32_t i = 0; i < scene->joint_count && status == CAIRN_OK; i++)
        status = create_joint(world, &scene->joints[i], bodies);
    if (scene->structure.concrete_chunks && status == CAIRN_OK)
        status = add_structure(scene, world, shapes, dynamic_flags);
    if (scene->add_machinery && status == CAIRN_OK)
        status = scene->add_machinery(scene, world, bodies);

    free(shapes);
    free(own_bodies);
    return status;
}
