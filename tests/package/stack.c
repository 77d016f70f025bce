// A user's program, in C99: five cubes are dropped onto a floor, and must end up as a stack.
#include <cairn/cairn.h>

#include <stdio.h>

#define CUBES 5

#ifndef __wasm__
// An engine's own names, which are also names inside Cairn.
int thread_start, parking_init, kernels_for;
#endif

static cairn_status build_stack(cairn_world *world, cairn_body *top)
{
    cairn_shape slab = {0}, cube = {0};
    cairn_status status = cairn_shape_box(world, (cairn_vec3){10, 0.5f, 10}, &slab);
    if (status == CAIRN_OK)
        status = cairn_shape_box(world, (cairn_vec3){0.5f, 0.5f, 0.5f}, &cube);
    for (int i = 0; i <= CUBES && status == CAIRN_OK; i++) {
        cairn_body_def def = cairn_body_defaults(i ? cube : slab);
        def.type = i ? CAIRN_BODY_DYNAMIC : CAIRN_BODY_STATIC;
        def.position.y = 1.05 * i - 0.5;
        status = cairn_body_create(world, &def, top);
    }
    return status;
}

int main(void)
{
    cairn_world_def def = cairn_world_defaults();
#ifndef __wasm__
    def.threads = 2;
#endif
    cairn_world *world;
    if (cairn_version() / 100 != CAIRN_VERSION / 100 || cairn_world_create(&def, &world) != CAIRN_OK)
        return 1;

    cairn_body top = {0};
    cairn_status status = build_stack(world, &top);
    for (int step = 0; step < 120 && status == CAIRN_OK; step++)
        status = cairn_world_step(world, 1.0f / 60);
    cairn_body_state state = {0};
    if (status != CAIRN_OK || cairn_body_get_state(world, top, &state) != CAIRN_OK)
        fprintf(stderr, "%s\n", cairn_world_error(world));
    cairn_world_destroy(world);

    printf("The top cube rests at %.3f m\n", state.position.y);
    const double sag = CUBES - 0.5 - state.position.y;
    return sag > -0.01 && sag < 0.01 ? 0 : 1;
}
