// A car drives across land that is streamed in round it, while barrels blow craters in its road. A server and a client
// both play that, each with a loader thread of its own. The client hears of every blast late, and rolls back. An AI
// thread asks about the client's world all the while. docs/streaming.md explains the calls.
#define _POSIX_C_SOURCE 200809L
#include "loader.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define DT (1.0f / 60)
#define STEPS 1500
#define BLAST_EVERY 100 // steps
#define FUSE 40         // steps from the drop of a barrel to its blast
#define LAG 8           // steps that news takes to reach the client
#define CAR_CATEGORY 2

typedef struct Game {
    cairn_world *world;
    cairn_vehicle car;
    cairn_body barrel;
    Loader loader;
} Game;

// The vehicle is the game's own state, so it is kept beside the checkpoint.
typedef struct Moment {
    void *checkpoint;
    size_t size;
    cairn_vehicle car;
} Moment;

static cairn_position position_of(const Game *game, cairn_body body)
{
    cairn_body_state state;
    require(cairn_body_get_state(game->world, body, &state));
    return state.position;
}

static void add_car(Game *game)
{
    cairn_shape hull, tyre;
    require(cairn_shape_box(game->world, (cairn_vec3){0.9f, 0.25f, 2}, &hull));
    require(cairn_shape_cylinder(game->world, 0.1f, 0.35f, 0.35f, &tyre));
    cairn_body_def def = cairn_body_defaults(hull);
    def.position = (cairn_position){0, (double)height_before_craters(20) + 0.8, 20};
    def.mass = 1200;
    def.filter.category = CAR_CATEGORY;
    cairn_body chassis;
    require(cairn_body_create(game->world, &def, &chassis));
    cairn_vehicle *car = &game->car;
    *car = cairn_vehicle_defaults(chassis);
    for (int i = 0; i < 4; i++)
        car->wheels[car->wheel_count++] =
            cairn_wheel_defaults(tyre, (cairn_vec3){i % 2 ? -0.8f : 0.8f, 0, i < 2 ? 1.3f : -1.3f});
    car->differentials[car->differential_count++] = cairn_differential_defaults(CAIRN_DIFFERENTIAL_OPEN, 0, 1);
}

static void start_game(Game *game, const Disk *disk)
{
    const cairn_world_def def = cairn_world_defaults();
    require(cairn_world_create(&def, &game->world));
    loader_start(&game->loader, game->world, disk);
    add_car(game);
    cairn_shape drum;
    require(cairn_shape_cylinder(game->world, 0.45f, 0.3f, 0.3f, &drum));
    cairn_body_def barrel = cairn_body_defaults(drum);
    barrel.mass = 50;
    require(cairn_body_create(game->world, &barrel, &game->barrel));
}

// Holds 15 m/s, and aims at the middle of the road.
static void drive(Game *game)
{
    cairn_body_state state;
    require(cairn_body_get_state(game->world, game->car.body, &state));
    game->car.throttle = state.velocity.z < 15 ? 1 : 0;
    game->car.wheels[0].steer = game->car.wheels[1].steer = -0.01f * ((float)state.position.x + state.velocity.x);
    require(cairn_vehicle_update(game->world, &game->car, DT));
}

static void drop_barrel(const Game *game)
{
    const double z = position_of(game, game->car.body).z + 30;
    const cairn_position place = {2.5, (double)height_before_craters(z) + 1, z};
    require(cairn_body_set_pose(game->world, game->barrel, place, (cairn_quat){0, 0, 0, 1}));
    require(cairn_body_set_velocity(game->world, game->barrel, (cairn_vec3){0, 0, 0}, (cairn_vec3){0, 0, 0}));
}

static void blow_up_barrel(const Game *game)
{
    cairn_position center = position_of(game, game->barrel);
    dig_crater(game->world, center);
    center.x -= 0.5;
    center.y -= 1;
    const cairn_explosion explosion = cairn_explosion_defaults(center, 5, 400);
    cairn_hit hits[2];
    require(cairn_world_explode(game->world, &explosion, hits, 2, &(uint32_t){0}));
}

static bool has_blast(int step)
{
    return step % BLAST_EVERY == FUSE;
}

static void play(Game *game, int step, bool blast)
{
    loader_follow(&game->loader, position_of(game, game->car.body).z);
    if (step % BLAST_EVERY == 0)
        drop_barrel(game);
    if (blast)
        blow_up_barrel(game);
    drive(game);
    require(cairn_world_step(game->world, DT));
}

static void remember(const Game *game, Moment *moment)
{
    cairn_status status = cairn_world_update_checkpoint(game->world, moment->checkpoint, moment->size, &moment->size);
    if (status == CAIRN_ERROR_TOO_SMALL) {
        free(moment->checkpoint);
        moment->checkpoint = calloc(moment->size, 1);
        status = cairn_world_update_checkpoint(game->world, moment->checkpoint, moment->size, &moment->size);
    }
    require(status);
    moment->car = game->car;
}

// It guesses that there is no blast. When it hears of one, it goes back and plays those steps again. Tiles that have
// come or gone meanwhile stay that way.
static void play_as_client(Game *game, Moment past[LAG], int now)
{
    int step = now;
    if (now >= LAG && has_blast(now - LAG)) {
        step = now - LAG;
        require(cairn_world_restore(game->world, past[step % LAG].checkpoint, past[step % LAG].size));
        game->car = past[step % LAG].car;
    }
    for (; step <= now; step++) {
        remember(game, &past[step % LAG]);
        play(game, step, step == now - LAG);
    }
    require(cairn_world_publish_view(game->world));
}

typedef struct Lookout {
    const cairn_world *world;
    atomic_bool is_over;
    unsigned rays, misses;
} Lookout;

static bool finds(const cairn_view *view, cairn_query query, cairn_hit *hit)
{
    uint32_t count;
    require(cairn_view_query(view, &query, hit, 1, &count));
    return count;
}

// The AI finds the car, and feels for the ground ahead of it. It takes no lock, and never waits for a step.
static void *keep_watch(void *context)
{
    Lookout *lookout = context;
    cairn_query search = cairn_query_closest_point((cairn_position){0, 0, 0}, TILES * TILE_SIDE);
    search.filter.mask = CAR_CATEGORY;
    do {
        cairn_view *view;
        cairn_hit car, ground;
        require(cairn_world_acquire_view(lookout->world, &view));
        const bool sees_car = finds(view, search, &car);
        for (int ahead = 5; sees_car && ahead < 50; ahead += 5, lookout->rays++) {
            const cairn_position above = {car.point.x, 10, car.point.z + ahead};
            lookout->misses += !finds(view, cairn_query_ray(above, (cairn_vec3){0, -1, 0}, 20), &ground);
        }
        cairn_view_release(view);
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL); // the rest of its thinking
    } while (!lookout->is_over);
    return NULL;
}

static bool agree(const Game *a, const Game *b)
{
    uint64_t hashes[2];
    require(cairn_world_get_hash(a->world, &hashes[0]));
    require(cairn_world_get_hash(b->world, &hashes[1]));
    return hashes[0] == hashes[1];
}

static void end_game(Game *game)
{
    loader_stop(&game->loader);
    cairn_world_destroy(game->world);
}

int main(void)
{
    static Game server, client;
    static Moment past[LAG];
    Disk disk;
    disk_fill(&disk);
    start_game(&server, &disk);
    start_game(&client, &disk);
    play(&server, 0, false);
    play_as_client(&client, past, 0);

    Lookout lookout = {.world = client.world};
    pthread_t ai;
    require(pthread_create(&ai, NULL, keep_watch, &lookout) ? CAIRN_ERROR_SYSTEM : CAIRN_OK);
    int wrong = 0; // steps; the two should differ just while news of a blast is on its way
    for (int step = 1; step < STEPS; step++) {
        play(&server, step, has_blast(step));
        play_as_client(&client, past, step);
        wrong += agree(&server, &client) == (step % BLAST_EVERY >= FUSE && step % BLAST_EVERY < FUSE + LAG);
    }
    lookout.is_over = true;
    pthread_join(ai, NULL);

    const double end = position_of(&client, client.car.body).z;
    printf("The car is at %.0f m, and %d tiles have come and gone. A checkpoint has %zu bytes.\n", end,
           client.loader.removed, past[0].size);
    printf("The client was wrong in %d steps. Of the AI's %u rays, %u found no ground.\n", wrong, lookout.rays,
           lookout.misses);
    const bool went_well = client.loader.removed >= 3 && !wrong && lookout.rays && !lookout.misses;
    end_game(&server);
    end_game(&client);
    for (int i = 0; i < LAG; i++)
        free(past[i].checkpoint);
    disk_free(&disk);
    return went_well ? EXIT_SUCCESS : EXIT_FAILURE;
}
