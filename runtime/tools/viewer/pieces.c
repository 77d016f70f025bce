#include "runtime/tools/viewer/pieces.h"
#include "runtime/tools/scenes/open.h"
#include "runtime/tools/scenes/scene.h"
#include "runtime/tools/scenes/vectors.h"
#include "runtime/tools/viewer/list.h"

#define BLAST_REACH 100.0f // camera distances
#define BLAST_SHARE 0.08f  // of the camera's distance: the radius within which bonds break
#define BLAST_SPEED 10.0f  // m/s that a chunk at the centre gains

static bool accept_piece(void *world, cairn_body body, uint64_t user_data)
{
    (void)user_data;
    return is_piece(world, body);
}

// It is taken to be of concrete.
static float chunk_mass(const cairn_world *world, const cairn_hit *hit)
{
    cairn_structure structure = {0, 0};
    cairn_chunk_state chunk = {0};
    cairn_shape_info shape = {0};
    uint32_t index = hit->part, count;
    if (index == CAIRN_NONE)
        cairn_body_get_chunks(world, hit->body, &index, 1, &count);
    cairn_body_get_structure(world, hit->body, &structure);
    cairn_structure_get_chunks(world, structure, index, 1, &chunk);
    cairn_shape_get_info(world, chunk.shape, &shape);
    return SCENE_CONCRETE * shape.unit_mass.mass;
}

bool pick_piece(const cairn_world *world, Ray ray, float reach, cairn_hit *hit, float *mass)
{
    cairn_query query = cairn_query_ray(ray.origin, ray.direction, reach);
    query.flags = CAIRN_QUERY_SKIP_INSIDE;
    query.accept = accept_piece;
    query.context = (void *)world;
    uint32_t count = 0;
    if (cairn_world_query(world, &query, hit, 1, &count) != CAIRN_OK || !count)
        return false;
    *mass = chunk_mass(world, hit);
    return true;
}

cairn_status blast_piece(cairn_world *world, const Camera *camera, Ray ray)
{
    cairn_hit hit;
    float mass;
    if (!pick_piece(world, ray, BLAST_REACH * camera->distance, &hit, &mass))
        return CAIRN_OK;
    const float radius = BLAST_SHARE * camera->distance;
    cairn_status status = cairn_world_damage(world, hit.point, radius, 2, 0.5f);
    if (status != CAIRN_OK)
        return status;

    // It goes off a little inside, so that the debris comes toward the eye.
    const cairn_position center = moved_by(hit.point, vec_scale(to_vec(ray.direction), radius / 3));
    cairn_explosion explosion = cairn_explosion_defaults(center, 2 * radius, BLAST_SPEED * mass);
    explosion.max_speed = BLAST_SPEED;
    uint32_t count = 0;
    cairn_world_get_bodies(world, NULL, 0, &count);
    cairn_hit *hits = resize_or_exit(NULL, count, sizeof *hits);
    status = cairn_world_explode(world, &explosion, hits, count, &count);
    free(hits);
    return status;
}
