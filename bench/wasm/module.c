// What the WebAssembly benchmark calls: the built-in scenes as numbers that JavaScript can read, and a Cairn world.
#include "runtime/tools/scenes/scene.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef __wasm__
#define EXPORT(name) __attribute__((export_name(#name))) name
#else
#define EXPORT(name) name // for the linter
#endif

typedef struct Bench {
    Scene scene;
    cairn_world *world;
    cairn_body bodies[];
} Bench;

// Eight doubles; cairn.mjs reads them in this order.
typedef struct Box {
    cairn_position position;
    double half_x, half_y, half_z, mass, friction;
} Box;

Bench *EXPORT(bench_open)(const char *spec);
uint32_t EXPORT(bench_count)(const Bench *bench);
void EXPORT(bench_get_box)(const Bench *bench, uint32_t index, Box *box);
bool EXPORT(bench_create_world)(Bench *bench, bool scalar);
bool EXPORT(bench_step)(Bench *bench, float dt);
void EXPORT(bench_get_position)(const Bench *bench, uint32_t index, cairn_position *position);
void EXPORT(bench_destroy_world)(Bench *bench);

// The peers' sides know nothing else.
static bool is_upright_boxes_at_rest(const Scene *scene)
{
    for (const SceneBody *body = scene->bodies; body < scene->bodies + scene->body_count; body++) {
        const bool moves = body->velocity.x != 0 || body->velocity.y != 0 || body->velocity.z != 0;
        if (scene->shapes[body->shape].kind != CAIRN_SHAPE_BOX || body->pose.rotation.w != 1 || moves)
            return false;
    }
    return scene->joint_count == 0;
}

// Says why if it returns null.
Bench *bench_open(const char *spec)
{
    Scene scene;
    char error[SCENE_ERROR_SIZE] = "only stacks of boxes can be compared here";
    if (!scene_build(spec, &scene, error) || !is_upright_boxes_at_rest(&scene)) {
        fprintf(stderr, "%s: %s\n", spec, error);
        scene_free(&scene);
        return NULL;
    }
    Bench *bench = calloc(1, sizeof *bench + scene.body_count * sizeof *bench->bodies);
    if (bench)
        bench->scene = scene;
    else
        perror(spec);
    return bench;
}

uint32_t bench_count(const Bench *bench)
{
    return bench->scene.body_count;
}

void bench_get_box(const Bench *bench, uint32_t index, Box *box)
{
    const SceneBody *body = &bench->scene.bodies[index];
    const cairn_vec3 half = bench->scene.shapes[body->shape].half_extents;
    *box = (Box){body->pose.position, half.x, half.y, half.z, body->mass, body->friction};
}

bool bench_create_world(Bench *bench, bool scalar)
{
    cairn_world_def def = cairn_world_defaults();
    def.settings.sleep = false;
    def.settings.simd = scalar ? CAIRN_SIMD_SCALAR : CAIRN_SIMD_WASM128;
    return cairn_world_create(&def, &bench->world) == CAIRN_OK &&
           scene_add_to_world(&bench->scene, bench->world, 0, bench->bodies) == CAIRN_OK;
}

bool bench_step(Bench *bench, float dt)
{
    return cairn_world_step(bench->world, dt) == CAIRN_OK;
}

void bench_get_position(const Bench *bench, uint32_t index, cairn_position *position)
{
    cairn_body_state state = {0};
    cairn_body_get_state(bench->world, bench->bodies[index], &state);
    *position = state.position;
}

void bench_destroy_world(Bench *bench)
{
    cairn_world_destroy(bench->world);
    bench->world = NULL;
}
