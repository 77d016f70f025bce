// An engine's loop. The game thread turns uneven frames into fixed steps, and does its own work while a step runs on a
// pool. A render thread draws from snapshots at its own pace, and takes no lock.
#define _POSIX_C_SOURCE 200809L
#include <cairn/cairn.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define CRATES 8
#define STEP_SECONDS (1.0f / 60)
#define GAME_STEPS 90

typedef struct Game {
    cairn_world *world;
    cairn_body top_crate;
    atomic_bool over;
    unsigned frames_drawn; // the render thread's, as is the next
    double top_drawn_at;   // m
} Game;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// Stands for the rest of a frame: animation, sound, or waiting for the display.
static void spend_milliseconds(long milliseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

static void require(const cairn_world *world, cairn_status status)
{
    if (status == CAIRN_OK)
        return;
    fprintf(stderr, "%s: %s\n", cairn_status_name(status), world ? cairn_world_error(world) : "");
    exit(1);
}

static void build_level(Game *game)
{
    cairn_shape slab, cube;
    require(game->world, cairn_shape_box(game->world, (cairn_vec3){20, 0.5f, 20}, &slab));
    require(game->world, cairn_shape_box(game->world, (cairn_vec3){0.5f, 0.5f, 0.5f}, &cube));

    cairn_body_def floor = cairn_body_defaults(slab);
    floor.type = CAIRN_BODY_STATIC;
    floor.position.y = -0.5;
    require(game->world, cairn_body_create(game->world, &floor, NULL));

    for (int i = 0; i < CRATES; i++) {
        cairn_body_def crate = cairn_body_defaults(cube);
        crate.position.y = 0.6 + 1.1 * i;
        require(game->world, cairn_body_create(game->world, &crate, &game->top_crate));
    }
}

static void draw(Game *game, const cairn_snapshot *snapshot, float blend)
{
    for (uint32_t i = 0; i < snapshot->count; i++) {
        const cairn_snapshot_body *body = &snapshot->bodies[i];
        if (body->body.stamp == 0)
            continue;
        const cairn_pose pose = cairn_snapshot_blend(body, blend); // An engine would submit a mesh here.
        if (i == game->top_crate.index)
            game->top_drawn_at = pose.position.y;
    }
    game->frames_drawn++;
}

// The picture runs one step behind: it plays the last step through, from the moment that its snapshot came.
static void *render(void *argument)
{
    Game *game = argument;
    uint64_t steps_seen = 0;
    double seen_at = seconds_now();
    for (bool last_frame = false; !last_frame; spend_milliseconds(7)) {
        last_frame = atomic_load(&game->over);
        cairn_snapshot snapshot;
        require(NULL, cairn_world_acquire_snapshot(game->world, &snapshot));
        if (snapshot.steps != steps_seen) {
            steps_seen = snapshot.steps;
            seen_at = seconds_now();
        }
        draw(game, &snapshot, (float)(seconds_now() - seen_at) / STEP_SECONDS);
    }
    return NULL;
}

static void step(cairn_world *world)
{
    require(world, cairn_world_begin_step(world, STEP_SECONDS));
    spend_milliseconds(1); // Anything that does not touch the world.
    require(world, cairn_world_finish_step(world));
    require(world, cairn_world_publish_snapshot(world));
}

static void play(Game *game)
{
    cairn_clock clock = cairn_clock_defaults();
    clock.dt = STEP_SECONDS;
    double last = seconds_now();
    for (long frame = 0, steps = 0; steps < GAME_STEPS; frame++) {
        spend_milliseconds(4 + frame * 7 % 23);
        const double now = seconds_now();
        uint32_t due;
        require(NULL, cairn_clock_advance(&clock, now - last, &due));
        last = now;
        for (; due > 0 && steps < GAME_STEPS; due--, steps++)
            step(game->world);
    }
}

int main(void)
{
    cairn_pool *pool;
    require(NULL, cairn_pool_create(1, &pool));
    cairn_world_def def = cairn_world_defaults();
    def.threads = 2;
    def.scheduler = cairn_pool_scheduler(pool);
    Game game = {0};
    require(NULL, cairn_world_create(&def, &game.world));
    build_level(&game);

    pthread_t renderer;
    if (pthread_create(&renderer, NULL, render, &game) != 0)
        require(NULL, CAIRN_ERROR_SYSTEM);
    play(&game);
    atomic_store(&game.over, true);
    pthread_join(renderer, NULL);

    cairn_world_destroy(game.world);
    cairn_pool_destroy(pool);
    printf("%d steps, %u frames drawn; the top crate rests at %.2f m\n", GAME_STEPS, game.frames_drawn,
           game.top_drawn_at);
    const double sag = CRATES - 0.5 - game.top_drawn_at;
    return sag > -0.02 && sag < 0.02 ? 0 : 1;
}
