// The test hosts. Those with threads put a shim around each call and hand it to a shared pool.
#include "tests/hosts/hosts.h"

#include "jobs/atomic.h"
#include "jobs/system.h"
#include "physics/base/float_mode.h"
#include "tests/check.h"

#include <stdlib.h>

#define MAX_WAITING 1024

#if defined(__x86_64__)
#define ODD_FLOAT_MODE 0xDFC0U // flush to zero, round upward, denormals are zero
#elif defined(__aarch64__)
#define ODD_FLOAT_MODE 0x3400000U // default NaN, flush to zero, round upward
#else
#define ODD_FLOAT_MODE FLOAT_MODE_WANTED
#endif

typedef struct Call {
    Host *host;
    void (*work)(void *argument);
    void *argument;
    uint32_t number;
} Call;

struct Host {
    HostKind kind;
    cairn_pool *pool;
    uint32_t calls, spoiled_modes;
    Call waiting[MAX_WAITING];
    uint32_t waiting_count;
};

void use_odd_float_mode(bool odd)
{
    float_mode_write(odd ? ODD_FLOAT_MODE : FLOAT_MODE_WANTED);
}

bool float_mode_is_odd(void)
{
    return (float_mode_read() & FLOAT_MODE_CONTROL) == ODD_FLOAT_MODE;
}

void delay_at_random(uint64_t seed)
{
    const uint64_t bits = random_bits(&seed);
    if (bits % 16 == 0)
        system_yield();
    else if (bits % 16 == 1)
        for (const uint64_t until = system_now() + (bits >> 8) % 100000; system_now() < until;)
            spin_pause();
}

static void make_call_on_thread(void *argument)
{
    const Call call = *(Call *)argument;
    free(argument);
    if (call.host->kind == HOST_JITTERY)
        delay_at_random(call.number);
    use_odd_float_mode(call.host->kind == HOST_FLOAT_MODE);
    call.work(call.argument);
    if (call.host->kind == HOST_FLOAT_MODE && !float_mode_is_odd())
        atomic_add_relaxed(&call.host->spoiled_modes, 1);
}

static bool hand_to_pool(Host *host, Call call)
{
    Call *copy = malloc(sizeof *copy);
    if (!copy)
        return false;
    *copy = call;
    const cairn_scheduler pool = cairn_pool_scheduler(host->pool);
    if (pool.request(pool.context, make_call_on_thread, copy, 1))
        return true;
    free(copy);
    return false;
}

static bool take_on(Host *host, Call call)
{
    if (host->pool)
        return hand_to_pool(host, call);
    if (host->kind == HOST_INLINE) {
        use_odd_float_mode(true);
        call.work(call.argument);
        return true;
    }
    if (host->kind == HOST_NEVER || host->waiting_count == MAX_WAITING)
        return false;
    host->waiting[host->waiting_count++] = call;
    return true;
}

void host_catch_up(Host *host)
{
    while (host->waiting_count) {
        const Call call = host->waiting[--host->waiting_count];
        call.work(call.argument);
    }
}

static uint32_t request(void *context, void (*work)(void *argument), void *argument, uint32_t count)
{
    Host *host = context;
    uint32_t taken = 0;
    while (taken < count && take_on(host, (Call){host, work, argument, atomic_load_relaxed(&host->calls) + taken}))
        taken++;
    atomic_add_relaxed(&host->calls, taken);
    if (host->kind == HOST_REVERSED && host->waiting_count) {
        const Call newest = host->waiting[--host->waiting_count];
        host_catch_up(host);
        host->waiting[host->waiting_count++] = newest;
    }
    return taken;
}

Host *host_create(HostKind kind, uint32_t threads)
{
    Host *host = calloc(1, sizeof *host);
    assert_non_null(host);
    host->kind = kind;
    if (kind == HOST_THREADS || kind == HOST_JITTERY || kind == HOST_FLOAT_MODE)
        assert_int_equal(cairn_pool_create(threads - 1, &host->pool), CAIRN_OK);
    return host;
}

cairn_scheduler host_scheduler(Host *host)
{
    if (host->kind == HOST_OWN_POOL)
        return (cairn_scheduler){0};
    return (cairn_scheduler){request, host, host->kind == HOST_JITTERY ? 1 : 0, CAIRN_MAX_THREADS};
}

uint32_t host_calls(const Host *host)
{
    return atomic_load_relaxed(&host->calls);
}

void host_destroy(Host *host)
{
    host_catch_up(host);
    cairn_pool_destroy(host->pool);
    assert_int_equal(host->spoiled_modes, 0);
    free(host);
}
