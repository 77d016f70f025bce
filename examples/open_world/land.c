#include "land.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SAMPLES (TILE_SIDE + 1)
#define CRATER_RADIUS 4 // m, and cells
#define CRATER_DEPTH 0.4f

void require(cairn_status status)
{
    if (status != CAIRN_OK) {
        (void)fprintf(stderr, "%s\n", cairn_status_name(status));
        exit(EXIT_FAILURE);
    }
}

float height_before_craters(double z)
{
    return 1.5f * sinf(0.04f * (float)z);
}

// A real game does this once, with its other assets, or has `cairn cook` do it.
static Cooked cook(cairn_asset *asset)
{
    Cooked cooked = {0};
    cairn_asset_cook(NULL, asset, NULL, 0, &cooked.size);
    cooked.bytes = malloc(cooked.size);
    require(cairn_asset_cook(NULL, asset, cooked.bytes, cooked.size, &cooked.size));
    cairn_asset_release(asset);
    return cooked;
}

void disk_fill(Disk *disk)
{
    float heights[SAMPLES * SAMPLES];
    cairn_asset *asset;
    for (int number = 0; number < TILES; number++) {
        for (int z = 0; z < SAMPLES; z++)
            for (int x = 0; x < SAMPLES; x++)
                heights[z * SAMPLES + x] = height_before_craters(number * TILE_SIDE + z);
        const cairn_height_field_def def = cairn_height_field_defaults(heights, SAMPLES, SAMPLES);
        require(cairn_asset_height_field(NULL, &def, &asset));
        disk->grounds[number] = cook(asset);
    }
    require(cairn_asset_box(NULL, (cairn_vec3){0.6f, 0.5f, 0.8f}, &asset));
    disk->rock = cook(asset);
}

void disk_free(Disk *disk)
{
    for (int number = 0; number < TILES; number++)
        free(disk->grounds[number].bytes);
    free(disk->rock.bytes);
}

static cairn_asset *load(Cooked cooked)
{
    cairn_asset *asset;
    require(cairn_asset_load(NULL, cooked.bytes, cooked.size, &asset));
    return asset;
}

cairn_tile *read_tile(const Disk *disk, int number)
{
    cairn_asset *ground = load(disk->grounds[number]), *rock = load(disk->rock), *assets[TILE_BODIES];
    cairn_body_def defs[TILE_BODIES];
    for (int i = 0; i < TILE_BODIES; i++) {
        const double z = number * TILE_SIDE + i * 37 % TILE_SIDE, x = (i % 2 ? 1 : -1) * (12 + i * 7 % 19);
        assets[i] = i ? rock : ground;
        defs[i] = cairn_body_defaults((cairn_shape){0, 0});
        defs[i].type = CAIRN_BODY_STATIC;
        defs[i].position = (cairn_position){i ? x : -0.5 * TILE_SIDE, i ? (double)height_before_craters(z) : 0, z};
    }
    cairn_tile *tile;
    require(cairn_tile_create(NULL, defs, TILE_BODIES, assets, &tile));
    cairn_asset_release(ground);
    cairn_asset_release(rock);
    return tile;
}

// Takes the middle's sample, in this tile's numbers.
static void dig_in_tile(cairn_world *world, int number, int middle_x, int middle_z)
{
    const int first_z = middle_z > CRATER_RADIUS ? middle_z - CRATER_RADIUS : 0,
              last_z = middle_z + CRATER_RADIUS < TILE_SIDE ? middle_z + CRATER_RADIUS : TILE_SIDE;
    const cairn_region region = {(uint32_t)(middle_x - CRATER_RADIUS), (uint32_t)first_z, 2 * CRATER_RADIUS + 1,
                                 (uint32_t)(last_z - first_z + 1)};
    float heights[(2 * CRATER_RADIUS + 1) * (2 * CRATER_RADIUS + 1)], *height = heights;
    cairn_body ground;
    require(cairn_world_get_body(world, first_index_of(number), &ground));
    require(cairn_body_get_heights(world, ground, region, heights));
    for (int z = first_z - middle_z; z <= last_z - middle_z; z++)
        for (int x = -CRATER_RADIUS; x <= CRATER_RADIUS; x++)
            *height++ -= CRATER_DEPTH * fmaxf(1 - (float)(x * x + z * z) / (CRATER_RADIUS * CRATER_RADIUS), 0);
    require(cairn_body_set_heights(world, ground, region, heights));
}

// Neighbours share a row of samples, so a crater on the seam is dug in both.
void dig_crater(cairn_world *world, cairn_position center)
{
    const int x = (int)center.x + TILE_SIDE / 2, z = (int)center.z;
    for (int number = (z - CRATER_RADIUS) / TILE_SIDE; number <= (z + CRATER_RADIUS) / TILE_SIDE; number++)
        dig_in_tile(world, number, x, z - number * TILE_SIDE);
}
