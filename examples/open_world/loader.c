#include "loader.h"

static void *prepare_tiles(void *context)
{
    Loader *loader = context;
    pthread_mutex_lock(&loader->mutex);
    while (loader->wanted >= 0) {
        const int number = loader->prepared;
        if (number == loader->wanted) {
            pthread_cond_wait(&loader->changed, &loader->mutex);
            continue;
        }
        pthread_mutex_unlock(&loader->mutex);
        cairn_tile *tile = read_tile(loader->disk, number);
        require(cairn_world_stage_tile(loader->world, tile, first_index_of(number)));
        pthread_mutex_lock(&loader->mutex);
        loader->ready[loader->prepared++ % PLACES] = tile;
        pthread_cond_broadcast(&loader->changed);
    }
    pthread_mutex_unlock(&loader->mutex);
    return NULL;
}

void loader_start(Loader *loader, cairn_world *world, const Disk *disk)
{
    *loader = (Loader){.world = world, .disk = disk};
    require(cairn_world_reserve_level(world, FIRST_INDEX, PLACES * TILE_BODIES));
    const bool failed = pthread_mutex_init(&loader->mutex, NULL) || pthread_cond_init(&loader->changed, NULL) ||
                        pthread_create(&loader->thread, NULL, prepare_tiles, loader);
    require(failed ? CAIRN_ERROR_SYSTEM : CAIRN_OK);
}

// Returns how many tiles have been prepared, once that is at least `needed`.
static int ask_for(Loader *loader, int wanted, int needed)
{
    pthread_mutex_lock(&loader->mutex);
    loader->wanted = wanted;
    pthread_cond_broadcast(&loader->changed);
    while (loader->prepared < needed)
        pthread_cond_wait(&loader->changed, &loader->mutex);
    const int prepared = loader->prepared;
    pthread_mutex_unlock(&loader->mutex);
    return prepared;
}

void loader_follow(Loader *loader, double z)
{
    const int here = (int)(z / TILE_SIDE);
    require(here + PLACES <= TILES ? CAIRN_OK : CAIRN_ERROR_OUT_OF_RANGE);
    for (; loader->removed < here - 1; loader->removed++)
        require(cairn_world_remove_tile(loader->world, first_index_of(loader->removed), TILE_BODIES));

    // The game waits only if the loader has fallen a whole tile behind.
    const int prepared = ask_for(loader, loader->removed + PLACES, here + 2);
    for (; loader->added < prepared; loader->added++) {
        cairn_tile *tile = loader->ready[loader->added % PLACES];
        require(cairn_world_add_tile(loader->world, tile, first_index_of(loader->added), NULL));
        cairn_tile_destroy(tile);
    }
}

void loader_stop(Loader *loader)
{
    ask_for(loader, -1, 0);
    pthread_join(loader->thread, NULL);
    for (int number = loader->added; number < loader->prepared; number++)
        cairn_tile_destroy(loader->ready[number % PLACES]);
    pthread_cond_destroy(&loader->changed);
    pthread_mutex_destroy(&loader->mutex);
}
