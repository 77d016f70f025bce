// Box3D's side of the comparison, on its own scheduler and the four substeps that its manual recommends.
#include "bench/compare/engine.h"

#include <box3d/box3d.h>
#include <stdio.h>
#include <stdlib.h>

enum { SUBSTEPS = 4 };

typedef struct Geometry {
    b3HullData *hull;
    b3MeshData *mesh;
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

static Geometry create_geometry(const SceneShape *shape)
{
    Geometry geometry = {0};
    b3Vec3 *vertices = (b3Vec3 *)shape->vertices;
    const int vertex_count = (int)shape->vertex_count;
    if (shape->kind == CAIRN_SHAPE_HULL)
        geometry.hull = b3CreateHull(vertices, vertex_count, vertex_count);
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

static void attach_shape(b3BodyId body, const SceneShape *shape, Geometry geometry, float mass)
{
    b3ShapeDef def = b3DefaultShapeDef();
    def.baseMaterial.friction = SCENE_FRICTION;
    if (shape->kind == CAIRN_SHAPE_SPHERE) {
        const b3Sphere sphere = {{0, 0, 0}, shape->top_radius};
        def.density = mass / b3ComputeSphereMass(&sphere, 1).mass;
        b3CreateSphereShape(body, &def, &sphere);
    } else if (shape->kind == CAIRN_SHAPE_CAPSULE) {
        const b3Capsule capsule = {{0, -shape->half_height, 0}, {0, shape->half_height, 0}, shape->top_radius};
        def.density = mass / b3ComputeCapsuleMass(&capsule, 1).mass;
        b3CreateCapsuleShape(body, &def, &capsule);
    } else if (shape->kind == CAIRN_SHAPE_BOX) {
        const b3BoxHull box = b3MakeBoxHull(shape->half_extents.x, shape->half_extents.y, shape->half_extents.z);
        def.density = mass / b3ComputeHullMass(&box.base, 1).mass;
        b3CreateHullShape(body, &def, &box.base);
    } else if (shape->kind == CAIRN_SHAPE_HULL) {
        def.density = mass / b3ComputeHullMass(geometry.hull, 1).mass;
        b3CreateHullShape(body, &def, geometry.hull);
    } else {
        b3CreateMeshShape(body, &def, geometry.mesh, (b3Vec3){1, 1, 1});
    }
}

static b3BodyId create_body(const Box3dWorld *self, const SceneBody *source)
{
    b3BodyDef def = b3DefaultBodyDef();
    def.type = source->mass > 0 ? b3_dynamicBody : b3_staticBody;
    def.position = to_point(source->pose.position);
    def.rotation = to_transform(source->pose).q;
    def.linearVelocity = to_vector(source->velocity);
    def.linearDamping = def.angularDamping = 0;
    const b3BodyId body = b3CreateBody(self->world, &def);
    attach_shape(body, &self->scene->shapes[source->shape], self->geometries[source->shape], source->mass);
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
    }
    free(self->geometries);
    free(self->bodies);
    free(self);
}

static void *create(const Scene *scene, const EngineSetup *setup)
{
    Box3dWorld *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    b3WorldDef def = b3DefaultWorldDef();
    def.gravity = (b3Vec3){0, GRAVITY, 0};
    def.enableSleep = false;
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
        self->bodies[i] = create_body(self, &scene->bodies[i]);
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

const Engine box3d_engine = {"box3d", B3_MAX_WORKERS, describe, create, destroy, step, read_poses, cast_rays};
