// All that a caller can read of a world, in a few lines of text. It uses only what release 1.0 has, and reads structs
// field by field, so every release gives the same lines for the same world.
#pragma once

#include <cairn/cairn.h>

#define CENSUS_SIZE 1024

// It ends by creating and destroying a few bodies, joints and shapes, to see which handles they get.
void take_census(cairn_world *world, char text[CENSUS_SIZE]);

// m, of the centres of mass of the dynamic bodies.
double mean_height(const cairn_world *world);
