// The C twin of bindings/csharp/example, which must print the same.
#include <cairn/cairn.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { BODIES = 6 };

static void check(cairn_status status)
{
    if (status != CAIRN_OK) {
        fprintf(stderr, "%s\n", cairn_status_name(status));
        exit(1);
    }
}

static void build_stack(cairn_world *world, cairn_body bodies[BODIES])
{
    cairn_shape slab, cube;
    check(cairn_shape_box(world, (cairn_vec3){10, 0.5f, 10}, &slab));
    check(cairn_shape_box(world, (cairn_vec3){0.5f, 0.5f, 0.5f}, &cube));
    cairn_body_def defs[BODIES];
    for (int i = 0; i < BODIES; i++) {
        defs[i] = cairn_body_defaults(i ? cube : slab);
        defs[i].type = i ? CAIRN_BODY_DYNAMIC : CAIRN_BODY_STATIC;
        defs[i].position.y = 1.125 * i - 0.5;
        defs[i].flags = CAIRN_BODY_CONTACT_EVENTS;
        defs[i].user_data = (uint64_t)i;
    }
    check(cairn_bodies_create(world, defs, BODIES, bodies));
}

static uint64_t run(cairn_world *world, const char *outcome)
{
    int touches = 0;
    for (int step = 0; step < 120; step++) {
        cairn_events events;
        check(cairn_world_step(world, 1.0f / 60));
        check(cairn_world_get_events(world, &events));
        for (uint32_t i = 0; i < events.event_count; i++)
            touches += events.events[i].kind == CAIRN_EVENT_CONTACT_BEGIN;
    }
    uint64_t hash;
    check(cairn_world_get_hash(world, &hash));
    printf("%s: %d contacts began, hash %016" PRIx64 "\n", outcome, touches, hash);
    return hash;
}

int main(void)
{
    cairn_world_def def = cairn_world_defaults();
    cairn_world *world;
    cairn_body bodies[BODIES];
    check(cairn_world_create(&def, &world));
    build_stack(world, bodies);
    const uint64_t landed = run(world, "landed");

    const cairn_query ray = cairn_query_ray((cairn_position){0, 10, 0}, (cairn_vec3){0, -1, 0}, 20);
    cairn_hit hit;
    uint32_t found;
    check(cairn_world_query(world, &ray, &hit, 1, &found));
    printf("ray: %" PRIu32 " hit, on body %" PRIu64 ", %.0f cm up\n", found, hit.user_data, 100 * hit.point.y);

    check(cairn_body_apply_impulse(world, bodies[3], (cairn_vec3){6000, 0, 1000}, (cairn_vec3){0, 0, 0}));
    size_t size = 0;
    cairn_world_checkpoint(world, NULL, 0, &size);
    void *checkpoint = malloc(size);
    check(cairn_world_checkpoint(world, checkpoint, size, &size));
    const uint64_t fell = run(world, "fell");
    check(cairn_world_restore(world, checkpoint, size));
    const uint64_t fell_again = run(world, "fell again");
    free(checkpoint);
    cairn_world_destroy(world);
    return fell != landed && fell_again == fell && hit.user_data == BODIES - 1 ? 0 : 1;
}
