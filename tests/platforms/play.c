// test_play FILE plays a recording that another platform has made, and fails unless every step has its hash.
#include <cairn/cairn.h>

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    static char bytes[8 << 20];
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    const cairn_world_def def = cairn_world_defaults();
    cairn_world *world;
    if (!file || cairn_world_create(&def, &world) != CAIRN_OK)
        return EXIT_FAILURE;
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    cairn_replay *replay;
    cairn_replay_info info = {0};
    cairn_status status = cairn_replay_open(world, bytes, size, &replay);
    while (status == CAIRN_OK && (status = cairn_replay_get_info(replay, &info)) == CAIRN_OK && info.step < info.steps)
        status = cairn_replay_step(replay);
    printf("%u steps played; the first that differs: %u. %s\n", (unsigned)info.step,
           (unsigned)info.first_different_step, cairn_world_error(world));
    cairn_replay_destroy(replay);
    cairn_world_destroy(world);
    const bool is_whole = status == CAIRN_OK && info.steps && !info.cut_short && !info.other_simulation;
    return is_whole && !info.first_different_step ? EXIT_SUCCESS : EXIT_FAILURE;
}
