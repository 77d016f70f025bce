// Every atomic operation that orders memory, named for its ordering.
//
// They are Concurrency Kit's where it fits, and the compiler's elsewhere: ThreadSanitizer cannot see into its assembly,
// it has no Windows or WebAssembly port, and a cross build may find the build machine's ck_md.h, whose promise of total
// store order would silently remove fences.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define CACHE_LINE 64

#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define JOBS_THREAD_SANITIZER
#endif
#endif

#if !defined(CAIRN_NO_CK) && !defined(JOBS_THREAD_SANITIZER) && !defined(__SANITIZE_THREAD__) && !defined(_WIN32) &&   \
    (defined(__x86_64__) || defined(__aarch64__)) && __has_include(<ck_md.h>)
#include <ck_md.h>
#if defined(__x86_64__) || !defined(CK_MD_TSO)
#define JOBS_USE_CK
#endif
#endif

// Additions return the old value. A `replace` stores `value` if the target holds `expected`, and says whether it did.
// Operations named `ordered` both acquire and release.
// NOLINTBEGIN(readability-non-const-parameter): the linter cannot see that assembly and builtins write.

#ifdef JOBS_USE_CK
#include <ck_pr.h>

static inline uint32_t atomic_load_relaxed(const uint32_t *source)
{
    return ck_pr_load_32(source);
}

static inline uint32_t atomic_load_acquire(const uint32_t *source)
{
    const uint32_t value = ck_pr_load_32(source);
    ck_pr_fence_acquire();
    return value;
}

static inline void atomic_store_relaxed(uint32_t *target, uint32_t value)
{
    ck_pr_store_32(target, value);
}

static inline void atomic_store_release(uint32_t *target, uint32_t value)
{
    ck_pr_fence_release();
    ck_pr_store_32(target, value);
}

static inline bool atomic_replace_ordered(uint32_t *target, uint32_t expected, uint32_t value)
{
    ck_pr_fence_release();
    const bool replaced = ck_pr_cas_32(target, expected, value);
    ck_pr_fence_acquire();
    return replaced;
}

static inline uint64_t atomic_load_64_relaxed(const uint64_t *source)
{
    return ck_pr_load_64(source);
}

static inline uint64_t atomic_load_64_acquire(const uint64_t *source)
{
    const uint64_t value = ck_pr_load_64(source);
    ck_pr_fence_acquire();
    return value;
}

static inline void atomic_store_64_relaxed(uint64_t *target, uint64_t value)
{
    ck_pr_store_64(target, value);
}

static inline void atomic_store_64_release(uint64_t *target, uint64_t value)
{
    ck_pr_fence_release();
    ck_pr_store_64(target, value);
}

static inline bool atomic_replace_64_ordered(uint64_t *target, uint64_t expected, uint64_t value)
{
    ck_pr_fence_release();
    const bool replaced = ck_pr_cas_64(target, expected, value);
    ck_pr_fence_acquire();
    return replaced;
}

static inline void *atomic_load_pointer_relaxed(void *const *source)
{
    return ck_pr_load_ptr(source);
}

static inline void *atomic_load_pointer_acquire(void *const *source)
{
    void *value = ck_pr_load_ptr(source);
    ck_pr_fence_acquire();
    return value;
}

static inline void atomic_store_pointer_relaxed(void **target, void *value)
{
    ck_pr_store_ptr(target, value);
}

static inline void atomic_store_pointer_release(void **target, void *value)
{
    ck_pr_fence_release();
    ck_pr_store_ptr(target, value);
}

static inline uint32_t atomic_add_relaxed(uint32_t *target, uint32_t amount)
{
    return ck_pr_faa_32(target, amount);
}

static inline uint32_t atomic_add_ordered(uint32_t *target, uint32_t amount)
{
    ck_pr_fence_release();
    const uint32_t old = ck_pr_faa_32(target, amount);
    ck_pr_fence_acquire();
    return old;
}

static inline void fence_store_load(void)
{
    ck_pr_fence_memory();
}

static inline void fence_load_load(void)
{
    ck_pr_fence_load();
}

#else

static inline uint32_t atomic_load_relaxed(const uint32_t *source)
{
    return __atomic_load_n(source, __ATOMIC_RELAXED);
}

static inline uint32_t atomic_load_acquire(const uint32_t *source)
{
    return __atomic_load_n(source, __ATOMIC_ACQUIRE);
}

static inline void atomic_store_relaxed(uint32_t *target, uint32_t value)
{
    __atomic_store_n(target, value, __ATOMIC_RELAXED);
}

static inline void atomic_store_release(uint32_t *target, uint32_t value)
{
    __atomic_store_n(target, value, __ATOMIC_RELEASE);
}

static inline bool atomic_replace_ordered(uint32_t *target, uint32_t expected, uint32_t value)
{
    return __atomic_compare_exchange_n(target, &expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_ACQUIRE);
}

static inline uint64_t atomic_load_64_relaxed(const uint64_t *source)
{
    return __atomic_load_n(source, __ATOMIC_RELAXED);
}

static inline uint64_t atomic_load_64_acquire(const uint64_t *source)
{
    return __atomic_load_n(source, __ATOMIC_ACQUIRE);
}

static inline void atomic_store_64_relaxed(uint64_t *target, uint64_t value)
{
    __atomic_store_n(target, value, __ATOMIC_RELAXED);
}

static inline void atomic_store_64_release(uint64_t *target, uint64_t value)
{
    __atomic_store_n(target, value, __ATOMIC_RELEASE);
}

static inline bool atomic_replace_64_ordered(uint64_t *target, uint64_t expected, uint64_t value)
{
    return __atomic_compare_exchange_n(target, &expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_ACQUIRE);
}

static inline void *atomic_load_pointer_relaxed(void *const *source)
{
    return __atomic_load_n(source, __ATOMIC_RELAXED);
}

static inline void *atomic_load_pointer_acquire(void *const *source)
{
    return __atomic_load_n(source, __ATOMIC_ACQUIRE);
}

static inline void atomic_store_pointer_relaxed(void **target, void *value)
{
    __atomic_store_n(target, value, __ATOMIC_RELAXED);
}

static inline void atomic_store_pointer_release(void **target, void *value)
{
    __atomic_store_n(target, value, __ATOMIC_RELEASE);
}

static inline uint32_t atomic_add_relaxed(uint32_t *target, uint32_t amount)
{
    return __atomic_fetch_add(target, amount, __ATOMIC_RELAXED);
}

static inline uint32_t atomic_add_ordered(uint32_t *target, uint32_t amount)
{
    return __atomic_fetch_add(target, amount, __ATOMIC_ACQ_REL);
}

static inline void fence_store_load(void)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

static inline void fence_load_load(void)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

#endif

static inline uint32_t atomic_subtract_ordered(uint32_t *target, uint32_t amount)
{
    return atomic_add_ordered(target, 0U - amount);
}

// NOLINTEND(readability-non-const-parameter)

// Starts to fetch a cache line, and takes it from any other core that has a copy.
static inline void fetch_to_own(const void *address)
{
#if defined(__x86_64__)
    __asm__("prefetchw %0" : : "m"(*(const char *)address)); // The builtin gives a shared copy, without -mprfchw.
#else
    __builtin_prefetch(address, 1);
#endif
}

// One turn of a spin loop.
static inline void spin_pause(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}
