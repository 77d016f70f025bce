// Box3D's side of the comparison, on its own scheduler and the four substeps that its manual recommends.
#include "bench/compare/engine.h"

#include <box3d/box3d.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SUBSTEPS = 4 };

typedef struct Geometry {
    b3HullData *hull;
    b3MeshData *mesh;
    b3HeightFieldData *field;
} Geometry;

typedef struct Box3dWorld {
    const Scene *scene;
    b3WorldId world;
    b3BodyId *bodies;
    Geometry *geometries; // by the scene's shape
} Box3dWorld;

static b3Vec3 to_vector(cairn_vec3 v)
{
    return (b3Vec3){v.x, v.y, v.z};
}

static b3Vec3 to_point(cairn_position p)
{
    return (b3Vec3){(float)p.x, (float)p.y, (float)p.z};
}

static b3Transform to_transform(cairn_pose pose)
{
    const cairn_quat q = pose.rotation;
    return (b3Transform){to_point(pose.position), {{q.x, q.y, q.z}, q.w}};
}

static void describe(char *text, size_t size)
{
    const b3Version version = b3GetVersion();
    snprintf(text, size, "Box3D %d.%d.%d, %d substeps", version.major, version.minor, version.revision, SUBSTEPS);
}

static b3HeightFieldData *create_height_field(const SceneShape *shape)
{
    const int side = (int)shape->samples_per_side;
    b3HeightFieldDef def = {.heights = shape->heights,
                            .scale = {shape->sample_spacing, 1, shape->sample_spacing},
                            .countX = side,
                            .countZ = side};
    for (int i = 0; i < side * side; i++) {
        def.globalMinimumHeight = fminf(def.globalMinimumHeight, shape->heights[i]);
        def.globalMaximumHeight = fmaxf(def.globalMaximumHeight, shape->heights[i]);
    }
    return b3CreateHeightField(&def);
}

static Geometry create_geometry(const SceneShape *shape)
{
    Geometry geometry = {0};
    b3Vec3 *vertices = (b3Vec3 *)shape->vertices;
    const int vertex_count = (int)shape->vertex_count;
    if (shape->kind == CAIRN_SHAPE_HULL)
        geometry.hull = b3CreateHull(vertices, vertex_count, vertex_count);
    if (shape->kind == CAIRN_SHAPE_CYLINDER)
        geometry.hull = b3CreateCylinder(2 * shape->half_height, shape->top_radius, -shape->half_height, PRISM_SIDES);
    if (shape->kind == CAIRN_SHAPE_HEIGHT_FIELD)
        geometry.field = create_height_field(shape);
    if (shape->kind == CAIRN_SHAPE_MESH) {
        const b3MeshDef def = {.vertices = vertices,
                               .indices = (int32_t *)shape->indices,
                               .vertexCount = vertex_count,
                               .triangleCount = (int)shape->triangle_count,
                               .identifyEdges = true};
        geometry.mesh = b3CreateMesh(&def, NULL, 0);
    }
    return geometry;
}

// Only a convex shape can be a part.
static void attach_part(const Box3dWorld *self, b3BodyId body, const b3ShapeDef *def, ScenePart part)
{
    const SceneShape *shape = &self->scene->shapes[part.shape];
    const Geometry geometry = self->geometries[part.shape];
    const cairn_vec3 p = part.position, half = shape->half_extents;
    const b3Transform place = to_transform((cairn_pose){{p.x, p.y, p.z}, part.rotation});
    if (shape->kind == CAIRN_SHAPE_SPHERE) {
        b3CreateSphereShape(body, def, &(b3Sphere){place.p, shape->top_radius});
    } else if (shape->kind == CAIRN_SHAPE_CAPSULE) {
        const b3Vec3 axis = b3RotateVector(place.q, (b3Vec3){0, shape->half_height, 0});
        b3CreateCapsuleShape(body, def, &(b3Capsule){b3Sub(place.p, axis), b3Add(place.p, axis), shape->top_radius});
    } else if (shape->kind == CAIRN_SHAPE_BOX) {
        const b3BoxHull box = b3MakeTransformedBoxHull(half.x, half.y, half.z, place);
        b3CreateHullShape(body, def, &box.base);
    } else if (geometry.hull) {
        b3CreateTransformedHullShape(body, def, geometry.hull, place, (b3Vec3){1, 1, 1});
    } else if (geometry.field) {
        b3CreateHeightFieldShape(body, def, geometry.field);
    } else {
        b3CreateMeshShape(body, def, geometry.mesh, (b3Vec3){1, 1, 1});
    }
}

static void attach_shape(const Box3dWorld *self, b3BodyId body, const SceneBody *source)
{
    b3ShapeDef def = b3DefaultShapeDef();
    def.baseMaterial.friction = source->friction;
    def.baseMaterial.restitution = source->restitution;
    const SceneShape *shape = &self->scene->shapes[source->shape];
    if (shape->kind != CAIRN_SHAPE_COMPOUND)
        attach_part(self, body, &def, (ScenePart){.shape = source->shape, .rotation = {0, 0, 0, 1}});
    for (uint32_t i = 0; i < shape->part_count; i++)
        attach_part(self, body, &def, shape->parts[i]);
}

// The velocities come last, because moving the centre of mass changes them.
static void set_in_motion(b3BodyId body, const SceneBody *source)
{
    b3MassData data = b3Body_GetMassData(body);
    data.inertia = b3MulSM(source->mass / data.mass, data.inertia);
    data.mass = source->mass;
    b3Body_SetMassData(body, data);
    b3Body_SetLinearVelocity(body, to_vector(source->velocity));
    b3Body_SetAngularVelocity(body, to_vector(source->angular_velocity));
}

static b3BodyId create_body(const Box3dWorld *self, const SceneBody *source, Rules rules)
{
    b3BodyDef def = b3DefaultBodyDef();
    def.type = source->mass > 0 ? b3_dynamicBody : b3_staticBody;
    def.position = to_point(source->pose.position);
    def.rotation = to_transform(source->pose).q;
    def.linearDamping = def.angularDamping = 0;
    def.isBullet = rules.bullets && source->mass > 0;
    const b3BodyId body = b3CreateBody(self->world, &def);
    attach_shape(self, body, source);
    if (source->mass > 0)
        set_in_motion(body, source);
    return body;
}

// Box3D's joints turn about Z.
static void attach_joint(const Box3dWorld *self, const SceneJoint *source, b3JointDef *def)
{
    const b3Vec3 axis = b3Normalize(to_vector(source->axis));
    const b3Transform frame = {to_point(source->pivot), b3ComputeQuatBetweenUnitVectors((b3Vec3){0, 0, 1}, axis)};
    def->bodyIdA = self->bodies[source->body_a];
    def->bodyIdB = self->bodies[source->body_b];
    def->localFrameA = b3InvMulTransforms(to_transform(self->scene->bodies[source->body_a].pose), frame);
    def->localFrameB = b3InvMulTransforms(to_transform(self->scene->bodies[source->body_b].pose), frame);
    def->collideConnected = false;
}

static void create_joint(const Box3dWorld *self, const SceneJoint *source)
{
    if (source->kind == SCENE_JOINT_WELD) {
        b3WeldJointDef def = b3DefaultWeldJointDef();
        attach_joint(self, source, &def.base);
        b3CreateWeldJoint(self->world, &def);
        return;
    }
    if (source->kind == SCENE_JOINT_HINGE) {
        b3RevoluteJointDef def = b3DefaultRevoluteJointDef();
        attach_joint(self, source, &def.base);
        def.enableLimit = true;
        def.lowerAngle = source->min_angle;
        def.upperAngle = source->max_angle;
        b3CreateRevoluteJoint(self->world, &def);
        return;
    }
    b3SphericalJointDef def = b3DefaultSphericalJointDef();
    attach_joint(self, source, &def.base);
    def.enableConeLimit = def.enableTwistLimit = source->kind == SCENE_JOINT_CONE;
    def.coneAngle = source->swing;
    def.lowerTwistAngle = source->min_angle;
    def.upperTwistAngle = source->max_angle;
    b3CreateSphericalJoint(self->world, &def);
}

static void destroy(void *context)
{
    Box3dWorld *self = context;
    b3DestroyWorld(self->world);
    for (uint32_t i = 0; self->geometries && i < self->scene->shape_count; i++) {
        if (self->geometries[i].hull)
            b3DestroyHull(self->geometries[i].hull);
        if (self->geometries[i].mesh)
            b3DestroyMesh(self->geometries[i].mesh);
        if (self->geometries[i].field)
            b3DestroyHeightField(self->geometries[i].field);
    }
    free(self->geometries);
    free(self->bodies);
    free(self);
}

static float average_friction(float a, uint64_t material_a, float b, uint64_t material_b)
{
    (void)material_a, (void)material_b;
    return (a + b) / 2;
}

// Its warnings would otherwise land in the table.
static void warn(const char *message)
{
    fprintf(stderr, "Box3D: %s\n", message);
}

static void *create(const Scene *scene, const EngineSetup *setup)
{
    Box3dWorld *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    b3SetLogFcn(warn);
    b3WorldDef def = b3DefaultWorldDef();
    def.gravity = (b3Vec3){0, GRAVITY, 0};
    def.enableSleep = setup->rules.sleep;
    def.frictionCallback = average_friction;
    def.workerCount = setup->threads;
    *self = (Box3dWorld){scene, b3CreateWorld(&def), calloc(scene->body_count, sizeof *self->bodies),
                         calloc(scene->shape_count, sizeof *self->geometries)};
    if (!self->bodies || !self->geometries) {
        destroy(self);
        return NULL;
    }
    for (uint32_t i = 0; i < scene->shape_count; i++)
        self->geometries[i] = create_geometry(&scene->shapes[i]);
    for (uint32_t i = 0; i < scene->body_count; i++)
        self->bodies[i] = create_body(self, &scene->bodies[i], setup->rules);
    for (uint32_t i = 0; i < scene->joint_count; i++)
        create_joint(self, &scene->joints[i]);
    return self;
}

static bool step(void *context)
{
    b3World_Step(((Box3dWorld *)context)->world, STEP_SECONDS, SUBSTEPS);
    return true;
}

static void read_poses(void *context, cairn_pose *poses)
{
    const Box3dWorld *self = context;
    for (uint32_t i = 0; i < self->scene->body_count; i++) {
        const b3WorldTransform t = b3Body_GetTransform(self->bodies[i]);
        poses[i] = (cairn_pose){{t.p.x, t.p.y, t.p.z}, {t.q.v.x, t.q.v.y, t.q.v.z, t.q.s}};
    }
}

static void cast_rays(void *context, const Ray *rays, uint32_t count, float *fractions)
{
    const Box3dWorld *self = context;
    const b3QueryFilter filter = b3DefaultQueryFilter();
    for (uint32_t i = 0; i < count; i++) {
        const b3RayResult result =
            b3World_CastRayClosest(self->world, to_vector(rays[i].origin), to_vector(rays[i].translation), filter);
        fractions[i] = result.hit ? result.fraction : 1;
    }
}

typedef struct Overlaps {
    int32_t bodies[MAX_OVERLAPS];
    uint32_t count;
} Overlaps;

// Box3D reports each part of a body.
static bool note_overlap(b3ShapeId shape, void *context)
{
    Overlaps *overlaps = context;
    const int32_t body = b3Shape_GetBody(shape).index1;
    for (uint32_t i = 0; i < overlaps->count; i++)
        if (overlaps->bodies[i] == body)
            return true;
    overlaps->bodies[overlaps->count++] = body;
    return overlaps->count < MAX_OVERLAPS;
}

static void count_overlaps(void *context, Probe probe, const cairn_pose *poses, uint32_t count, uint32_t *overlaps)
{
    const Box3dWorld *self = context;
    const b3QueryFilter filter = b3DefaultQueryFilter();
    const float h = probe.half_size;
    const bool box = probe.kind == CAIRN_SHAPE_BOX;
    b3Vec3 points[8] = {0};
    const b3ShapeProxy proxy = {points, box ? 8 : 1, box ? 0 : h};
    Overlaps found;
    for (uint32_t i = 0; i < count; i++) {
        const b3Transform place = to_transform(poses[i]);
        for (int k = 0; box && k < 8; k++)
            points[k] = b3RotateVector(place.q, (b3Vec3){k & 1 ? h : -h, k & 2 ? h : -h, k & 4 ? h : -h});
        found.count = 0;
        b3World_OverlapShape(self->world, place.p, &proxy, filter, note_overlap, &found);
        overlaps[i] = found.count;
    }
}

const Engine box3d_engine = {"box3d", B3_MAX_WORKERS, describe,  create,         destroy,
                             step,    read_poses,     cast_rays, count_overlaps, false};
