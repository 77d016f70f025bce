// Cuts a wall into chunks, stands it between two posts and shoots a cannonball through it. Fails unless the wall
// stands until it is hit, the ball goes on beyond it, and most of the wall is still standing afterwards.
#include <cairn/cairn.h>

#include <stdio.h>
#include <stdlib.h>

#define CHUNKS 150
#define MAX_BONDS (8 * CHUNKS)

static void check(const cairn_world *world, cairn_status status)
{
    if (status == CAIRN_OK)
        return;
    (void)fprintf(stderr, "%s: %s\n", cairn_status_name(status), cairn_world_error(world));
    exit(EXIT_FAILURE);
}

static cairn_shape add_ground(cairn_world *world)
{
    cairn_shape plane;
    check(world, cairn_shape_plane(world, &plane));
    cairn_body_def def = cairn_body_defaults(plane);
    def.type = CAIRN_BODY_STATIC;
    check(world, cairn_body_create(world, &def, NULL));
    return plane;
}

// Held only at its foot, the wall might snap there and fall over. Returns the post as the wall sees it.
static cairn_part add_post(cairn_world *world, float x)
{
    cairn_shape box;
    check(world, cairn_shape_box(world, (cairn_vec3){0.25f, 1.5f, 0.25f}, &box));
    cairn_body_def def = cairn_body_defaults(box);
    def.type = CAIRN_BODY_STATIC;
    def.position = (cairn_position){x, 1.5, 0};
    check(world, cairn_body_create(world, &def, NULL));
    cairn_part post = cairn_part_defaults(box);
    post.position.x = x;
    return post;
}

// A game would make a mesh of each chunk's faces here, with paint outside and bare stone inside.
static void report_faces(const cairn_fracture_contents *cut)
{
    unsigned outer = 0;
    for (uint32_t i = 0; i < cut->face_count; i++)
        outer += cut->faces[i].neighbor == CAIRN_NONE;
    printf("%u chunks, with %u outer and %u inner faces\n", (unsigned)cut->chunk_count, outer,
           (unsigned)cut->face_count - outer);
}

// 6 m long, 3 m high and 30 cm thick.
static cairn_structure add_wall(cairn_world *world, cairn_shape ground)
{
    cairn_shape slab;
    check(world, cairn_shape_box(world, (cairn_vec3){3, 1.5f, 0.15f}, &slab));
    const cairn_fracture_def cut_def = cairn_fracture_defaults(slab, CHUNKS, 7);
    cairn_fracture *fracture;
    check(world, cairn_fracture_create(world, &cut_def, &fracture));
    const cairn_fracture_contents cut = cairn_fracture_get_contents(fracture);
    report_faces(&cut);

    // The cut has the bonds between its chunks. The search finds those again, and the anchors too.
    cairn_part supports[3] = {cairn_part_defaults(ground)};
    supports[1] = add_post(world, -3.25f);
    supports[2] = add_post(world, 3.25f);
    supports[0].position.y = -1.5f; // as the wall sees it
    cairn_bond_search search = cairn_bond_search_defaults(cut.chunks, cut.chunk_count);
    search.supports = supports;
    search.support_count = 3;
    static cairn_bond bonds[MAX_BONDS];
    uint32_t bond_count;
    check(world, cairn_bonds_find(world, &search, bonds, MAX_BONDS, &bond_count));

    cairn_shape chunks;
    check(world, cairn_shape_compound(world, cut.chunks, cut.chunk_count, &chunks));
    cairn_fracture_destroy(fracture);
    cairn_structure_def def = cairn_structure_defaults(chunks, bonds, bond_count);
    def.position.y = 1.5;
    cairn_structure wall;
    check(world, cairn_structure_create(world, &def, &wall));
    return wall;
}

static cairn_body fire(cairn_world *world)
{
    cairn_shape ball;
    check(world, cairn_shape_sphere(world, 0.15f, &ball));
    cairn_body_def def = cairn_body_defaults(ball);
    def.density = 7800;
    def.position = (cairn_position){0.5, 2, 10};
    def.velocity.z = -100;
    def.flags = CAIRN_BODY_BULLET;
    cairn_body body;
    check(world, cairn_body_create(world, &def, &body));
    return body;
}

// Returns how many chunks came loose. A game would play a sound where each bond broke, and hang the meshes of each new
// piece's chunks on its body.
static uint32_t run(cairn_world *world, int steps)
{
    uint32_t loose = 0;
    for (int step = 0; step < steps; step++) {
        check(world, cairn_world_step(world, 1.0f / 60));
        cairn_structure_events events;
        check(world, cairn_world_get_structure_events(world, &events));
        loose += events.chunk_count;
        if (events.bond_count || events.piece_count)
            printf("  %u bonds broke, and %u pieces came loose\n", (unsigned)events.bond_count,
                   (unsigned)events.piece_count);
    }
    return loose;
}

int main(void)
{
    const cairn_world_def world_def = cairn_world_defaults();
    cairn_world *world;
    const cairn_status created = cairn_world_create(&world_def, &world);
    check(world, created);
    const cairn_structure wall = add_wall(world, add_ground(world));
    const bool stood = run(world, 30) == 0;

    printf("Firing at 100 m/s\n");
    const cairn_body ball = fire(world);
    run(world, 40);
    cairn_body_state state;
    check(world, cairn_body_get_state(world, ball, &state));

    static cairn_chunk_state chunks[CHUNKS];
    check(world, cairn_structure_get_chunks(world, wall, 0, CHUNKS, chunks));
    unsigned standing = 0;
    for (int i = 0; i < CHUNKS; i++) {
        cairn_body_info piece;
        check(world, cairn_body_get_info(world, chunks[i].body, &piece));
        standing += piece.type == CAIRN_BODY_STATIC;
    }
    printf("The ball goes on at %.1f m/s, and %u chunks still stand\n", (double)-state.velocity.z, standing);

    cairn_world_destroy(world);
    return stood && state.position.z < -1 && standing > CHUNKS / 2 && standing < CHUNKS ? EXIT_SUCCESS : EXIT_FAILURE;
}
