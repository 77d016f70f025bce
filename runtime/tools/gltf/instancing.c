// EXT_mesh_gpu_instancing: a node that draws its mesh many times.
#include "runtime/tools/gltf/meshes.h"

#include <stdlib.h>

// Null if the attribute is absent.
static double *read_column(Document *document, const json_t *attributes, const char *name, uint32_t width,
                           uint32_t count)
{
    Reader *reader = &document->reader;
    const json_t *accessor = gltf_follow(reader, attributes, name, gltf_list(document, "accessors"), "accessors");
    if (gltf_whole(reader, accessor, "count", count) != count)
        gltf_invalid(reader, attributes, name, "must have an element for each of the %u instances", count);
    return accessor ? gltf_read_accessor(document, attributes, name, width, &count) : NULL;
}

static Turn unit_turn(Reader *reader, const json_t *attributes, const double q[4])
{
    const double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    if (length >= 0.5 && length <= 2)
        return (Turn){{q[0] / length, q[1] / length, q[2] / length}, q[3] / length};
    gltf_invalid(reader, attributes, "ROTATION", "has an element of length %g, which must be a unit quaternion",
                 length);
    return PLACEMENT_IDENTITY.turn;
}

Placement *gltf_read_instances(Document *document, const json_t *attributes, uint32_t *count)
{
    Reader *reader = &document->reader;
    const char *first = json_object_iter_key(json_object_iter((json_t *)attributes));
    const json_t *accessors = gltf_list(document, "accessors");
    *count = first ? gltf_whole(reader, gltf_follow(reader, attributes, first, accessors, "accessors"), "count", 0) : 1;
    double *moves = read_column(document, attributes, "TRANSLATION", 3, *count);
    double *turns = read_column(document, attributes, "ROTATION", 4, *count);
    double *scales = read_column(document, attributes, "SCALE", 3, *count);
    Placement *instances = gltf_allocate(reader, *count, sizeof *instances);
    for (size_t i = 0; i < *count && !gltf_failed(reader); i++) {
        instances[i] = PLACEMENT_IDENTITY;
        if (moves)
            instances[i].position = (Triple){moves[3 * i], moves[3 * i + 1], moves[3 * i + 2]};
        if (turns)
            instances[i].turn = unit_turn(reader, attributes, &turns[4 * i]);
        if (scales)
            instances[i].stretch =
                (Matrix){{scales[3 * i], 0, 0}, {0, scales[3 * i + 1], 0}, {0, 0, scales[3 * i + 2]}};
    }
    free(moves);
    free(turns);
    free(scales);
    return instances;
}
