// A character walks up a flight of stairs, jumps a gap, and shoves a crate off the far side.
#include <cairn/cairn.h>

#include <stdio.h>
#include <stdlib.h>

static cairn_world *world;

static void require(cairn_status status)
{
    if (status != CAIRN_OK) {
        (void)fprintf(stderr, "%s: %s\n", cairn_status_name(status), cairn_world_error(world));
        exit(EXIT_FAILURE);
    }
}

// A mass of 0 makes it static.
static cairn_body add_box(cairn_vec3 half_extents, cairn_position position, float mass)
{
    cairn_shape shape;
    require(cairn_shape_box(world, half_extents, &shape));
    cairn_body_def def = cairn_body_defaults(shape);
    def.type = mass > 0 ? CAIRN_BODY_DYNAMIC : CAIRN_BODY_STATIC;
    def.mass = mass;
    def.position = position;
    cairn_body body;
    require(cairn_body_create(world, &def, &body));
    return body;
}

int main(void)
{
    const cairn_world_def def = cairn_world_defaults();
    require(cairn_world_create(&def, &world));
    add_box((cairn_vec3){50, 1, 50}, (cairn_position){0, -1, 0}, 0);
    for (int i = 0; i < 8; i++)
        add_box((cairn_vec3){3 - 0.2f * (float)i, 0.125f, 2}, (cairn_position){5 + 0.2 * i, 0.125 + 0.25 * i, 0}, 0);
    add_box((cairn_vec3){3, 1, 2}, (cairn_position){12.5, 1, 0}, 0);
    const cairn_body crate = add_box((cairn_vec3){0.5f, 0.35f, 0.5f}, (cairn_position){14, 2.35, 0}, 20);

    cairn_shape capsule;
    require(cairn_shape_capsule(world, 0.6f, 0.3f, 0.3f, &capsule));
    cairn_character hero = cairn_character_defaults(capsule, (cairn_position){0, 1, 0});

    const float dt = 1.0f / 60;
    for (int frame = 0; frame < 480; frame++) {
        require(cairn_world_step(world, dt));
        const cairn_vec3 walk = {hero.position.x < 15 ? 3.0f : 0, 0, 0};
        const bool at_the_gap = hero.position.x > 7.7 && hero.position.x < 8;
        require(cairn_character_move(world, &hero, walk, at_the_gap ? 4.0f : 0, dt));
        if (frame % 40 == 0)
            printf("x %5.2f  y %4.2f  %s\n", hero.position.x, hero.position.y,
                   hero.footing == CAIRN_FOOTING_GROUND ? "on the ground" : "in the air");
    }

    cairn_body_state fallen;
    require(cairn_body_get_state(world, crate, &fallen));
    printf("The crate lies at x %.2f, y %.2f.\n", fallen.position.x, fallen.position.y);
    cairn_world_destroy(world);
    return hero.position.y > 2.8 && fallen.position.y < 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
