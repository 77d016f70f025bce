// Cairn's side of the comparison.
#include "bench/compare/engine.h"
#include "runtime/tools/cli/complain.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct CairnWorld {
    cairn_world *world;
    uint32_t body_count;
    cairn_body bodies[];
} CairnWorld;

static void describe(char *text, size_t size)
{
    snprintf(text, size, "Cairn %d.%d.%d", CAIRN_VERSION_MAJOR, CAIRN_VERSION_MINOR, CAIRN_VERSION_PATCH);
}

static void destroy(void *context)
{
    CairnWorld *self = context;
    cairn_world_destroy(self->world);
    free(self);
}

static void *create(const Scene *scene, const EngineSetup *setup)
{
    CairnWorld *self = calloc(1, sizeof *self + scene->body_count * sizeof *self->bodies);
    if (!self)
        return NULL;
    self->body_count = scene->body_count;
    cairn_world_def def = cairn_world_defaults();
    def.settings = setup->settings;
    def.settings.sleep = setup->rules.sleep;
    def.threads = setup->threads;
    if (cairn_world_create(&def, &self->world) == CAIRN_OK &&
        scene_add_to_world(scene, self->world, setup->rules.bullets ? CAIRN_BODY_BULLET : 0, self->bodies) == CAIRN_OK)
        return self;
    const char *error = self->world ? cairn_world_error(self->world) : cairn_world_def_error(&def);
    complain("%s", error ? error : "cannot create the world");
    destroy(self);
    return NULL;
}

static bool step(void *context)
{
    const CairnWorld *self = context;
    return (scene_before_step(self->world) == CAIRN_OK && cairn_world_step(self->world, STEP_SECONDS) == CAIRN_OK) ||
           complain("%s", cairn_world_error(self->world));
}

static void read_poses(void *context, cairn_pose *poses)
{
    const CairnWorld *self = context;
    for (uint32_t i = 0; i < self->body_count; i++) {
        cairn_body_state state = {0};
        cairn_body_get_state(self->world, self->bodies[i], &state);
        poses[i] = (cairn_pose){state.position, state.rotation};
    }
}

static void cast_rays(void *context, const Ray *rays, uint32_t count, float *fractions)
{
    const CairnWorld *self = context;
    for (uint32_t i = 0; i < count; i++) {
        const cairn_vec3 from = rays[i].origin, way = rays[i].translation;
        const float length = sqrtf(way.x * way.x + way.y * way.y + way.z * way.z);
        const cairn_query query = cairn_query_ray((cairn_position){from.x, from.y, from.z}, way, length);
        cairn_hit hit;
        uint32_t found = 0;
        cairn_world_query(self->world, &query, &hit, 1, &found);
        fractions[i] = found ? hit.distance / length : 1;
    }
}

static void count_overlaps(void *context, Probe probe, const cairn_pose *poses, uint32_t count, uint32_t *overlaps)
{
    const CairnWorld *self = context;
    cairn_shape shape = {0};
    if (probe.kind == CAIRN_SHAPE_SPHERE)
        cairn_shape_sphere(self->world, probe.half_size, &shape);
    else
        cairn_shape_box(self->world, (cairn_vec3){probe.half_size, probe.half_size, probe.half_size}, &shape);
    cairn_hit hits[MAX_OVERLAPS];
    for (uint32_t i = 0; i < count; i++) {
        cairn_query query = cairn_query_overlap(shape, poses[i].position, poses[i].rotation);
        query.flags = CAIRN_QUERY_BODIES_ONLY; // all that the peers are asked
        cairn_world_query(self->world, &query, hits, MAX_OVERLAPS, &overlaps[i]);
    }
}

const Engine own_engine = {"cairn", 256, describe, create, destroy, step, read_poses, cast_rays, count_overlaps, false};
