// The wide narrowphase kernels at each SIMD width, on pairs that touch or nearly do.
#include "bench/harness/bench.h"
#include "runtime/world/world.h"

#define PAIRS 32 // as the step hands them over

static float next_random(uint32_t *seed)
{
    *seed = *seed * 1664525U + 1013904223U;
    return (float)(*seed >> 8) / 8388608.0f - 1;
}

static Vec3 random_vector(uint32_t *seed)
{
    const float x = next_random(seed), y = next_random(seed), z = next_random(seed);
    return (Vec3){x, y, z};
}

static const Geometry *geometry_of(cairn_world *world, cairn_shape_kind kind)
{
    cairn_shape shape = {0, 0};
    if (kind == CAIRN_SHAPE_SPHERE)
        cairn_shape_sphere(world, 0.5f, &shape);
    else if (kind == CAIRN_SHAPE_CAPSULE)
        cairn_shape_capsule(world, 0.3f, 0.35f, 0.35f, &shape);
    else
        cairn_shape_box(world, (cairn_vec3){0.4f, 0.4f, 0.4f}, &shape);
    return shape_table_find(&world->shapes, world->tag, shape);
}

static void collide_kinds(Bench *bench, cairn_shape_kind kind_a, cairn_shape_kind kind_b)
{
    cairn_world_def def = cairn_world_defaults();
    def.settings.simd = (cairn_simd)bench_argument(bench);
    cairn_world *world;
    if (cairn_world_create(&def, &world) != CAIRN_OK) {
        bench_fail(bench, "no world");
        return;
    }
    const Geometry *a = geometry_of(world, kind_a), *b = geometry_of(world, kind_b);
    PairTest tests[PAIRS];
    Patch patches[PAIRS];
    for (uint32_t i = 0, seed = 1; i < PAIRS; i++) {
        const Quat rotation = quat_normalize((Quat){random_vector(&seed), 1});
        const Vec3 offset = vec_normalize_or(random_vector(&seed), (Vec3){0, 1, 0});
        tests[i] = (PairTest){{a, NULL, {offset, rotation}}, {b, NULL, {vec_splat(0), QUAT_IDENTITY}}, .margin = 0.02f};
    }
    CollideKernel *const kernel = world->kernels->collide->collide[pair_class(a, b)];
    while (bench_running(bench)) {
        kernel(tests, patches, PAIRS);
        bench_keep(patches);
    }
    bench_items(bench, PAIRS);
    bench_label(bench, cairn_simd_name(def.settings.simd));
    cairn_world_destroy(world);
}

static void spheres(Bench *bench)
{
    collide_kinds(bench, CAIRN_SHAPE_SPHERE, CAIRN_SHAPE_SPHERE);
}

static void capsules(Bench *bench)
{
    collide_kinds(bench, CAIRN_SHAPE_CAPSULE, CAIRN_SHAPE_CAPSULE);
}

static void boxes(Bench *bench)
{
    collide_kinds(bench, CAIRN_SHAPE_BOX, CAIRN_SHAPE_BOX);
}

BENCHMARKS
{
    for (int64_t simd = CAIRN_SIMD_SCALAR; cairn_simd_name((cairn_simd)simd); simd++) {
        if (!cairn_simd_available((cairn_simd)simd))
            continue;
        bench_add_each("collide_spheres_by_simd", spheres, &simd, 1);
        bench_add_each("collide_capsules_by_simd", capsules, &simd, 1);
        bench_add_each("collide_boxes_by_simd", boxes, &simd, 1);
    }
}
