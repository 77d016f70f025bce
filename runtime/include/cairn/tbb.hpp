// Runs Cairn's steps on oneTBB. The library does not depend on oneTBB; a program that includes this links it.
//
//     tbb::task_arena arena;
//     cairn_world_def def = cairn_world_defaults();
//     def.threads = arena.max_concurrency();
//     def.scheduler = cairn::tbb_scheduler(arena);
#ifndef CAIRN_TBB_HPP
#define CAIRN_TBB_HPP

#include <cairn/jobs.h>

#include <oneapi/tbb/task_arena.h>

namespace cairn
{
namespace detail
{

// Enqueued tasks go to the arena's workers, and nobody has to wait for them.
inline uint32_t enqueue_on_tbb(void *arena, void (*work)(void *argument), void *argument, uint32_t count) noexcept
{
    uint32_t taken = 0;
    const auto enqueue_all = [&] {
        for (; taken < count; taken++)
            static_cast<tbb::task_arena *>(arena)->enqueue([work, argument] { work(argument); });
    };
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
        enqueue_all();
    } catch (...) {
        return taken; // Out of memory: the step goes on with fewer helpers.
    }
#else
    enqueue_all();
#endif
    return taken;
}

} // namespace detail

// The value for cairn_world_def.scheduler. The arena must last as long as the world steps. A step may be called from
// any thread, or from one of the arena's own tasks.
inline cairn_scheduler tbb_scheduler(tbb::task_arena &arena)
{
    return cairn_scheduler{detail::enqueue_on_tbb, &arena, 0, 0};
}

} // namespace cairn

#endif
