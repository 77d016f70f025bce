// A strip of land along Z, in square tiles. Body 0 of a tile is its ground, and the others are rocks beside the road.
#pragma once

#include <cairn/cairn.h>

#define TILES 12
#define TILE_SIDE 64 // m, and cells
#define TILE_BODIES 200
#define PLACES 4 // tiles that are loaded at once
#define FIRST_INDEX 100

// Stands for the game's files.
typedef struct Cooked {
    void *bytes;
    size_t size;
} Cooked;

typedef struct Disk {
    Cooked grounds[TILES], rock;
} Disk;

void require(cairn_status status);

void disk_fill(Disk *disk);
void disk_free(Disk *disk);

// On any thread.
cairn_tile *read_tile(const Disk *disk, int number);

// A tile has the same indices on every machine, and later ones use them again.
static inline uint32_t first_index_of(int number)
{
    return FIRST_INDEX + (uint32_t)(number % PLACES) * TILE_BODIES;
}

float height_before_craters(double z);

// The tiles that it reaches are loaded.
void dig_crater(cairn_world *world, cairn_position center);
