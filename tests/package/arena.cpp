// A user's program, in C++11: a body falls for a second on a oneTBB arena.
#include <cairn/cairn.h>
#include <cairn/tbb.hpp>

#include <cmath>

int main()
{
    tbb::task_arena arena(2);
    cairn_world_def def = cairn_world_defaults();
    def.threads = 2;
    def.scheduler = cairn::tbb_scheduler(arena);
    def.settings.serial_below = 0;
    cairn_world *world;
    if (cairn_world_create(&def, &world) != CAIRN_OK)
        return 1;

    const cairn_body_def falling = cairn_body_defaults(cairn_shape{});
    cairn_body body{};
    cairn_body_create(world, &falling, &body);
    for (int step = 0; step < 60; step++)
        cairn_world_step(world, 1.0f / 60);
    cairn_body_state state{};
    cairn_body_get_state(world, body, &state);
    cairn_world_destroy(world);
    return std::fabs(state.velocity.y + 9.81f) < 0.01f ? 0 : 1;
}
