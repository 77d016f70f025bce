// Checks of the library's own invariants, in builds with CAIRN_ASSERTIONS. A caller's mistake never reaches one: it
// gets an error in every build.
#pragma once

#ifdef CAIRN_ASSERTIONS
#undef NDEBUG
#include <assert.h>
#define ASSERT(condition) assert(condition)
#else
#define ASSERT(condition) ((void)sizeof(!(condition)))
#endif
