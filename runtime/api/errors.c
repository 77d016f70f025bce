// The messages of calls that fail, kept in the world's ring or in the caller's builder.
#include "jobs/atomic.h"
#include "runtime/api/checks.h"

#include <stdarg.h>
#include <stdio.h>

static void compose(char *text, const Call *call, const char *format, va_list arguments) PRINTF_LIKE(3, 0);
static void record(const Call *call, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

static void compose(char *text, const Call *call, const char *format, va_list arguments)
{
    int used = 0;
    if (call->name)
        used = call->item == NONE ? snprintf(text, ERROR_SIZE, "%s: ", call->name)
                                  : snprintf(text, ERROR_SIZE, "%s: item %u: ", call->name, call->item);
    (void)vsnprintf(text + used, ERROR_SIZE - (size_t)used, format, arguments);
}

static void record(const Call *call, const char *format, va_list arguments)
{
    _Static_assert(sizeof call->builder->error == ERROR_SIZE, "a message fits either");
    if (!call->world) {
        if (call->builder)
            compose(call->builder->error, call, format, arguments);
        return;
    }
    ErrorLog *log = call->world->errors;
    const uint32_t slot = (atomic_add_relaxed(&log->next, 1) + 1) % ERROR_SLOTS;
    if (!atomic_replace_ordered(&log->writing[slot], 0, 1))
        return; // the ring has gone round, so there is no lack of messages
    compose(log->text[slot], call, format, arguments);
    atomic_store_release(&log->writing[slot], 0);
    atomic_store_release(&log->latest, slot);
}

cairn_status world_fail(const cairn_world *world, cairn_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record(&(Call){.world = world}, format, arguments);
    va_end(arguments);
    return status;
}

cairn_status call_fail(const Call *call, cairn_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record(call, format, arguments);
    va_end(arguments);
    return status;
}

cairn_status call_fault(const Call *call, const Fault *fault)
{
    static const cairn_status statuses[] = {[FAULT_NOT_FINITE] = CAIRN_ERROR_NOT_FINITE,
                                            [FAULT_OUT_OF_RANGE] = CAIRN_ERROR_OUT_OF_RANGE,
                                            [FAULT_INVALID] = CAIRN_ERROR_INVALID};
    return call_fail(call, statuses[fault->kind], "%s", fault->text);
}

const char *cairn_world_error(const cairn_world *world)
{
    return world ? world->errors->text[atomic_load_acquire(&world->errors->latest)] : "the world is null";
}

cairn_status call_out_of_memory(const Call *call)
{
    if (!call->world)
        return call_fail(call, CAIRN_ERROR_OUT_OF_MEMORY, "the allocator refused");
    const Heap *heap = &call->world->heap;
    return call_fail(call, CAIRN_ERROR_OUT_OF_MEMORY, "needs %.0f bytes in all, and the %s", (double)heap->needed,
                     heap->budget && heap->needed > heap->budget ? "budget allows less" : "allocator refused");
}
