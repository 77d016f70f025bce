// What a query is asked of: a world as it is, or a view of it.
#pragma once

#include "runtime/world/world.h"

typedef struct QueryScene {
    const cairn_world *world; // of which a view's query reads nothing
    const cairn_view *view;   // may be null
} QueryScene;

typedef struct SceneBody {
    const BodyPose *pose;
    const BodyInfo *info;
    const float *radius;
    const uint32_t *flags;
} SceneBody;

ALWAYS_INLINE SceneBody scene_body(QueryScene scene, uint32_t body)
{
    if (scene.view) {
        const SeenBody *seen = &scene.view->bodies.items[body];
        return (SceneBody){&seen->pose, &seen->info, &seen->radius, &seen->flags};
    }
    const Bodies *bodies = &scene.world->simulation.bodies;
    return (SceneBody){&bodies->poses[body], &bodies->infos[body], &bodies->motions[body].radius,
                       &bodies->dynamics[body].flags};
}

static inline cairn_body scene_handle(QueryScene scene, uint32_t body)
{
    return (cairn_body){body,
                        scene_body(scene, body).info->generation + (scene.view ? scene.view->tag : scene.world->tag)};
}

static inline const Broadphase *scene_trees(QueryScene scene)
{
    return scene.view ? scene.view->trees : scene.world->simulation.graph.broadphase;
}

// Null for a handle that is null, stale or foreign.
static inline const Geometry *scene_geometry(QueryScene scene, cairn_shape shape)
{
    if (!scene.view)
        return geometry_of_shape(scene.world, shape);
    const SeenShape *seen = shape.index < scene.view->shapes.count ? &scene.view->shapes.items[shape.index] : NULL;
    return seen && seen->asset && seen->generation + scene.view->tag == shape.stamp ? seen->asset->geometry : NULL;
}
