// A user's program, in C99: it loads the glTF file that it is given, and must find bodies in it.
#include <cairn/cairn.h>
#include <cairn/gltf.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    const cairn_world_def def = cairn_world_defaults();
    cairn_world *world;
    if (argc != 2 || cairn_world_create(&def, &world) != CAIRN_OK)
        return 1;

    const cairn_gltf_def options = cairn_gltf_defaults();
    cairn_gltf *gltf = NULL;
    cairn_gltf_error error;
    if (cairn_gltf_load(world, argv[1], &options, &gltf, &error) != CAIRN_OK)
        fprintf(stderr, "%s\n", error.message);
    cairn_stats stats = {0};
    cairn_world_get_stats(world, &stats);
    cairn_gltf_destroy(gltf);
    cairn_world_destroy(world);

    printf("Loaded %u bodies\n", (unsigned)stats.bodies);
    return stats.bodies > 0 ? 0 : 1;
}
