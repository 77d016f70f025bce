// The floating-point mode that results depend on: round to nearest, denormals kept, exceptions masked. A host's threads
// may be in any other, so every way into the library sets this one, and puts the host's back on the way out.
#pragma once

#include <stdint.h>

#if defined(__x86_64__)

typedef uint32_t FloatMode;        // MXCSR
#define FLOAT_MODE_WANTED 0x1F80U  // every exception masked
#define FLOAT_MODE_CONTROL 0xFFC0U // all but the flags that say which have happened

static inline FloatMode float_mode_read(void)
{
    FloatMode mode;
    __asm__ volatile("stmxcsr %0" : "=m"(mode));
    return mode;
}

static inline void float_mode_write(FloatMode mode)
{
    __asm__ volatile("ldmxcsr %0" : : "m"(mode) : "memory");
}

#elif defined(__aarch64__)

typedef uint64_t FloatMode; // FPCR
#define FLOAT_MODE_WANTED 0U
#define FLOAT_MODE_CONTROL UINT64_MAX

static inline FloatMode float_mode_read(void)
{
    FloatMode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static inline void float_mode_write(FloatMode mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

#elif defined(__wasm__)

typedef uint32_t FloatMode; // WebAssembly has only the one mode.
#define FLOAT_MODE_WANTED 0U
#define FLOAT_MODE_CONTROL 0U

static inline FloatMode float_mode_read(void)
{
    return FLOAT_MODE_WANTED;
}

static inline void float_mode_write(FloatMode mode)
{
    (void)mode;
}

#else
#error "The floating-point mode of this CPU is not known; Cairn supports x86-64, aarch64 and WebAssembly."
#endif

// Returns the host's mode. Writing the register stalls the pipeline, so a mode that is already right is left alone.
static inline FloatMode float_mode_enter(void)
{
    const FloatMode host = float_mode_read();
    if ((host & FLOAT_MODE_CONTROL) != FLOAT_MODE_WANTED)
        float_mode_write(FLOAT_MODE_WANTED);
    return host;
}

static inline void float_mode_leave(FloatMode host)
{
    if ((host & FLOAT_MODE_CONTROL) != FLOAT_MODE_WANTED)
        float_mode_write(host);
}
