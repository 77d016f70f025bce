// write_yard FILE [--desync] records a small game, for the viewer's check and for docs/replay.md. A sentry sweeps a
// yard with rays, a lantern swings, wind pushes a barrel, and a load of bricks arrives all in one heap, which makes a
// spike.
#include <cairn/cairn.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEPS 300
#define DELIVERY_STEP 200
#define BRICKS 300
#define RAYS 12

typedef struct Yard {
    cairn_world *world;
    cairn_shape brick, probe;
    cairn_body barrel;
} Yard;

static void require(const Yard *yard, cairn_status status)
{
    if (status == CAIRN_OK)
        return;
    fprintf(stderr, "%s: %s\n", cairn_status_name(status), cairn_world_error(yard->world));
    exit(EXIT_FAILURE);
}

static bool write_to_file(void *file, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size;
}

static cairn_body add(const Yard *yard, const char *name, cairn_shape shape, cairn_body_type type, cairn_position at)
{
    cairn_body_def def = cairn_body_defaults(shape);
    def.type = type;
    def.position = at;
    def.density = 200;
    cairn_body body;
    require(yard, cairn_body_create(yard->world, &def, &body));
    require(yard, cairn_record_name_body(yard->world, body, name));
    return body;
}

static void build(Yard *yard)
{
    cairn_world *world = yard->world;
    cairn_shape plane, barrel, crate;
    require(yard, cairn_shape_plane(world, &plane));
    require(yard, cairn_shape_cylinder(world, 0.6f, 0.5f, 0.5f, &barrel));
    require(yard, cairn_shape_box(world, (cairn_vec3){0.5f, 0.5f, 0.5f}, &crate));
    require(yard, cairn_shape_box(world, (cairn_vec3){0.2f, 0.1f, 0.1f}, &yard->brick));
    require(yard, cairn_shape_sphere(world, 0.3f, &yard->probe));
    add(yard, "ground", plane, CAIRN_BODY_STATIC, (cairn_position){0, 0, 0});
    yard->barrel = add(yard, "barrel", barrel, CAIRN_BODY_DYNAMIC, (cairn_position){0, 0.6, 0});
    add(yard, "crate %s ##1 \033[31m", crate, CAIRN_BODY_DYNAMIC, (cairn_position){-3, 0.5, 0});
    const cairn_body lantern = add(yard, "lantern", yard->probe, CAIRN_BODY_DYNAMIC, (cairn_position){1.5, 1.2, 0});
    cairn_joint_def rope;
    require(yard, cairn_joint_def_distance(world, yard->barrel, lantern, (cairn_position){0, 1.2, 0},
                                           (cairn_position){1.5, 1.2, 0}, &rope));
    require(yard, cairn_joint_create(world, &rope, NULL));
}

static void deliver_bricks(const Yard *yard)
{
    require(yard, cairn_record_mark(yard->world, "bricks are delivered"));
    for (int i = 0; i < BRICKS; i++) {
        cairn_body_def def = cairn_body_defaults(yard->brick);
        def.position = (cairn_position){3 + 0.11 * (i % 7), 0.5 + 0.003 * i, -2 + 0.07 * (i % 11)};
        require(yard, cairn_body_create(yard->world, &def, NULL));
    }
}

static void look_around(const Yard *yard)
{
    const cairn_position eye = {0, 0.9, 4};
    for (int i = 0; i <= RAYS; i++) {
        const cairn_query query = i < RAYS
                                      ? cairn_query_ray(eye, (cairn_vec3){0.15f * (float)i - 0.9f, 0, -1}, 8)
                                      : cairn_query_shape_cast(yard->probe, (cairn_position){-3, 3, 0},
                                                               (cairn_quat){0, 0, 0, 1}, (cairn_vec3){0, -1, 0}, 5);
        cairn_hit hit;
        uint32_t count;
        require(yard, cairn_world_query(yard->world, &query, &hit, 1, &count));
    }
}

// The wind's direction is normalised in two ways, as two compilers might.
static void blow(const Yard *yard, int step, bool by_reciprocal)
{
    const float x = 1, z = 0.01f * (float)step, length = sqrtf(x * x + z * z);
    const cairn_vec3 force = {40 * (x / length), 0, 40 * (by_reciprocal ? z * (1 / length) : z / length)};
    require(yard, cairn_body_apply_force(yard->world, yard->barrel, force, (cairn_vec3){0, 0, 0}));
}

int main(int argc, char **argv)
{
    Yard yard = {0};
    const cairn_world_def world = cairn_world_defaults();
    cairn_record_def def = cairn_record_defaults();
    def.write = write_to_file;
    def.context = argc >= 2 ? fopen(argv[1], "wb") : NULL;
    def.keyframe_steps = 60;
    def.max_queries = 100;
    if (!def.context)
        return EXIT_FAILURE;
    require(&yard, cairn_world_create(&world, &yard.world));
    require(&yard, cairn_record_start(yard.world, &def));
    build(&yard);
    for (int step = 1; step <= STEPS; step++) {
        if (step == 40)
            require(&yard, cairn_record_mark(yard.world, "the wind rises"));
        if (step >= 40 && step < 100)
            blow(&yard, step, argc > 2 && strcmp(argv[2], "--desync") == 0);
        if (step == DELIVERY_STEP)
            deliver_bricks(&yard);
        look_around(&yard);
        require(&yard, cairn_world_step(yard.world, 1.0f / 60));
    }
    require(&yard, cairn_record_stop(yard.world));
    cairn_world_destroy(yard.world);
    return fclose(def.context) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
