// A user's program, in C99: it makes and steps a Pebble world, with whichever number type it is linked to.
#include <pebble.h>

int main(void)
{
    static uint64_t block[PEBBLE_WORLD_BYTES(4, 4, 4, 0) / 8];
    pebble_world *world = (pebble_world *)block;
    pebble_world_def def = pebble_world_defaults();
    def.bodies = def.shapes = 2;
    return pebble_init(world, sizeof block, &def) == PEBBLE_OK && pebble_step(world) == PEBBLE_OK ? 0 : 1;
}
