// Hashes that are the same on every platform and in every release, since files hold them.
#pragma once

#include "physics/base/scalar.h"

// Yann Collet's XXH64, from its specification. The seed chains one hash into the next.
uint64_t xxh64(const void *bytes, size_t size, uint64_t seed);
