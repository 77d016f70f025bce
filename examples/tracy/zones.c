// Shows Cairn's steps, phases and jobs as zones in the Tracy profiler. Build it with -DTRACY_ENABLE and -lTracyClient,
// run it, and connect Tracy to it.
#include <cairn/cairn.h>
#include <tracy/TracyC.h>

#include <stdio.h>
#include <string.h>

_Static_assert(sizeof(TracyCZoneCtx) <= sizeof(uint64_t), "a Tracy zone must fit in a token");

static uint64_t begin_zone(void *context, const char *name)
{
    (void)context;
    const size_t length = strlen(name);
    const uint64_t place = ___tracy_alloc_srcloc_name(0, "cairn", strlen("cairn"), name, length, name, length, 0);
    const TracyCZoneCtx zone = ___tracy_emit_zone_begin_alloc(place, 1);
    uint64_t token = 0;
    memcpy(&token, &zone, sizeof zone);
    return token;
}

static void end_zone(void *context, uint64_t token)
{
    (void)context;
    TracyCZoneCtx zone;
    memcpy(&zone, &token, sizeof zone);
    TracyCZoneEnd(zone);
}

// A slab of ground, and cubes above it to fall into a heap.
static cairn_status add_cubes(cairn_world *world)
{
    cairn_shape slab = {0}, cube = {0};
    cairn_status status = cairn_shape_box(world, (cairn_vec3){100, 1, 100}, &slab);
    if (status == CAIRN_OK)
        status = cairn_shape_box(world, (cairn_vec3){0.5f, 0.5f, 0.5f}, &cube);
    cairn_body_def def = cairn_body_defaults(slab);
    def.type = CAIRN_BODY_STATIC;
    if (status == CAIRN_OK)
        status = cairn_body_create(world, &def, NULL);
    def = cairn_body_defaults(cube);
    for (int i = 0; i < 4000 && status == CAIRN_OK; i++) {
        const int column = i % 10, row = i / 10 % 10, layer = i / 100;
        def.position = (cairn_position){1.1 * column + 0.3 * (layer % 3), 2 + 1.5 * layer, 1.1 * row};
        status = cairn_body_create(world, &def, NULL);
    }
    return status;
}

int main(void)
{
    cairn_world_def def = cairn_world_defaults();
    def.threads = 4;
    cairn_world *world = NULL;
    cairn_status status = cairn_world_create(&def, &world);
    if (status == CAIRN_OK)
        status = cairn_world_set_zone_hooks(world, &(cairn_zone_hooks){begin_zone, end_zone, NULL});
    if (status == CAIRN_OK)
        status = add_cubes(world);

    for (int frame = 0; frame < 1200 && status == CAIRN_OK; frame++) {
        cairn_stats stats = {0};
        status = cairn_world_step(world, 1.0f / 60);
        cairn_world_get_stats(world, &stats);
        TracyCPlot("awake bodies", stats.awake_bodies);
        TracyCFrameMark;
    }
    if (status != CAIRN_OK)
        fprintf(stderr, "%s\n", cairn_status_name(status));
    cairn_world_destroy(world);
    return status != CAIRN_OK;
}
