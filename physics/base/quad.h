// Four floats in one register: the unit in which records are loaded and transposed into lanes.
#pragma once

#include <stdint.h>

typedef float Quad __attribute__((vector_size(16), may_alias));
typedef int32_t QuadMask __attribute__((vector_size(16))); // what comparing two gives

// Picks numbers from two vectors by index; those of the second count on from the first's.
#define SHUFFLE __builtin_shufflevector
