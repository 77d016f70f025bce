// The built-in scenes as plain data, which can be put into a Cairn world or another engine's. A scene has the same
// bits on every platform.
//
//     Scene scene;
//     char error[SCENE_ERROR_SIZE];
//     if (scene_build("pyramid:15", &scene, error))
//         status = scene_add_to_world(&scene, world, 0, NULL);
//     scene_free(&scene);
#pragma once

#include <cairn/cairn.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SCENE_ERROR_SIZE 256
#define SCENE_CONCRETE 2400.0f // kg/m^3

typedef struct ScenePart {
    uint32_t shape; // comes before its compound
    cairn_vec3 position;
    cairn_quat rotation;
} ScenePart;

typedef struct SceneShape {
    cairn_shape_kind kind;
    cairn_vec3 half_extents;                      // box
    float half_height, bottom_radius, top_radius; // sphere, capsule, cylinder
    cairn_vec3 *vertices;                         // hull, mesh
    uint32_t vertex_count;
    uint32_t *indices; // mesh
    uint32_t triangle_count;
    float *heights; // height field: a square of samples, in rows along X
    uint32_t samples_per_side;
    float sample_spacing; // m
    ScenePart *parts;     // compound
    uint32_t part_count;
} SceneShape;

// Nothing is damped. Where two surfaces meet, their values are averaged.
typedef struct SceneBody {
    cairn_pose pose;
    cairn_vec3 velocity, angular_velocity; // of and about the centre of mass, in world axes
    float mass;                            // kg; 0 for a static body
    float friction, restitution;
    uint32_t shape;
} SceneBody;

typedef enum SceneJointKind {
    SCENE_JOINT_BALL,
    SCENE_JOINT_HINGE, // turns about `axis`, from `min_angle` to `max_angle`
    SCENE_JOINT_CONE,  // a ball whose `axis` swings by up to `swing`, and twists from `min_angle` to `max_angle`
    SCENE_JOINT_WELD
} SceneJointKind;

// Points and axes are in world space at the start, when all angles are zero. Joined bodies do not collide.
typedef struct SceneJoint {
    SceneJointKind kind;
    uint32_t body_a, body_b;
    cairn_position pivot;
    cairn_vec3 axis;
    float min_angle, max_angle, swing; // rad, of b against a
} SceneJoint;

// A breakable building, which stands on the first body. No other engine can be given it.
typedef struct SceneStructure {
    uint32_t shape;           // a compound of its chunks
    uint32_t concrete_chunks; // they come first, and the rest are masonry; 0 if the scene has no building
    bool charged;             // scene_before_step() blows its ground floor
} SceneStructure;

typedef struct Scene {
    SceneShape *shapes;
    SceneBody *bodies;
    SceneJoint *joints;
    uint32_t shape_count, body_count, joint_count;
    cairn_position low, high; // a body that leaves this box has passed through the ground or a wall
    SceneStructure structure;
    // Optional: joints that are not plain data, so that no other engine can be given the scene.
    cairn_status (*add_machinery)(const struct Scene *scene, cairn_world *world, const cairn_body *bodies);
} Scene;

typedef struct SceneBuilder SceneBuilder;

typedef struct SceneKind {
    const char *name;
    uint32_t default_size, max_size;
    const char *summary; // says what SIZE counts
    void (*lay_out)(SceneBuilder *builder, uint32_t size);
} SceneKind;

// Every scene, up to an entry with no name.
const SceneKind *scene_kinds(void);

// The scene that "NAME" or "NAME:SIZE" names, or null.
const SceneKind *scene_find(const char *spec);

// On failure the scene is empty and `error` says why.
bool scene_build(const char *spec, Scene *scene, char error[SCENE_ERROR_SIZE]);
void scene_free(Scene *scene);

// Creates the bodies in order, with their index as user data and `dynamic_flags` on the dynamic ones. `bodies` is null
// or has room for them all. A failure leaves a part of the scene in the world.
cairn_status scene_add_to_world(const Scene *scene, cairn_world *world, uint32_t dynamic_flags, cairn_body *bodies);

// Does what a built-in scene has planned for the next step, also in a world that was saved from one: it blows the
// ground floor of `demolition` before step 60. It leaves any other world alone.
cairn_status scene_before_step(cairn_world *world);

// The 2 * `sides` corners of an upright prism about the origin.
void scene_prism_points(uint32_t sides, float radius, float length, cairn_vec3 *points);

// From one pose per body, in metres: the farthest that a body is from its start, and the widest opening of a joint.
double scene_drift(const Scene *scene, const cairn_pose *poses);
double scene_joint_gap(const Scene *scene, const cairn_pose *poses);

// The dynamic bodies that are outside the scene's box, and the mean height of the others in metres.
uint32_t scene_lost_bodies(const Scene *scene, const cairn_pose *poses);
double scene_mean_height(const Scene *scene, const cairn_pose *poses);

#ifdef __cplusplus
}
#endif
