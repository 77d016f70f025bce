// Keeps a world's tiles loaded round a place that only goes forward. A thread prepares them, in order.
#pragma once

#include "land.h"

#include <pthread.h>

typedef struct Loader {
    cairn_world *world;
    const Disk *disk;
    int removed, added; // the tiles from the first up to the second are in the world

    pthread_t thread;
    pthread_mutex_t mutex; // for the rest
    pthread_cond_t changed;
    int wanted, prepared; // counts of tiles; `wanted` is negative to stop the thread
    cairn_tile *ready[PLACES];
} Loader;

void loader_start(Loader *loader, cairn_world *world, const Disk *disk);
void loader_stop(Loader *loader);

// Between steps. The tile at `z` and its two neighbours are then loaded, and the one after them is on its way.
void loader_follow(Loader *loader, double z);
