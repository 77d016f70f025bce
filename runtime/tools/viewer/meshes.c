// Turns a shape's bare triangles into a mesh: smooth where the surface bends gently, and with its creases marked.
#include "runtime/tools/viewer/meshes.h"
#include "runtime/tools/scenes/vectors.h"
#include "runtime/tools/viewer/list.h"

#include <string.h>

#define FLAT_COSINE 0.9999f // faces of a polyhedron that are nearer to parallel are one face
#define SMOOTH_COSINE 0.85f // likewise for a curved surface: about 30 degrees
#define LARGEST_FAN 256     // corners at one point that are compared with each other
#define GROUND_WIDTH 20     // m
#define PLANE_STRETCH 30    // takes the square that stands for a plane into the haze

typedef struct Corner {
    cairn_vec3 position;
    uint32_t index;
} Corner;

typedef struct Surface {
    const cairn_vec3 *corners;
    Vertex *vertices;
    float crease_cosine;
} Surface;

static int compare_places(cairn_vec3 a, cairn_vec3 b)
{
    if (a.x != b.x)
        return a.x < b.x ? -1 : 1;
    if (a.y != b.y)
        return a.y < b.y ? -1 : 1;
    return (a.z > b.z) - (a.z < b.z);
}

static int compare_corners(const void *a, const void *b)
{
    return compare_places(((const Corner *)a)->position, ((const Corner *)b)->position);
}

static uint32_t next_corner(uint32_t corner, uint32_t places)
{
    return corner - corner % 3 + (corner + places) % 3;
}

// The normal of the corner's triangle, and its angle there.
static Vec3 corner_normal(const Surface *surface, uint32_t corner, float *angle)
{
    const Vec3 at = to_vec(surface->corners[corner]);
    const Vec3 u = vec_sub(to_vec(surface->corners[next_corner(corner, 1)]), at);
    const Vec3 v = vec_sub(to_vec(surface->corners[next_corner(corner, 2)]), at);
    *angle = atan2f(vec_length(vec_cross(u, v)), vec_dot(u, v));
    return vec_normalize_or(vec_cross(u, v), (Vec3){0, 1, 0});
}

// Takes away the line along the edge that leaves this corner.
static void hide_edge(const Surface *surface, uint32_t corner)
{
    const uint32_t opposite = next_corner(corner, 2) % 3;
    for (uint32_t i = 0; i < 3; i++) {
        cairn_vec3 *edges = &surface->vertices[next_corner(corner, i)].edges;
        *(opposite == 0 ? &edges->x : opposite == 1 ? &edges->y : &edges->z) = 1;
    }
}

// For corners that share a point.
static void smooth_fan(const Surface *surface, const Corner *fan, uint32_t count)
{
    Vec3 normals[LARGEST_FAN];
    float angles[LARGEST_FAN];
    for (uint32_t i = 0; i < count; i++)
        normals[i] = corner_normal(surface, fan[i].index, &angles[i]);
    for (uint32_t i = 0; i < count; i++) {
        const cairn_vec3 ahead = surface->corners[next_corner(fan[i].index, 1)];
        Vec3 sum = {0, 0, 0};
        for (uint32_t k = 0; k < count; k++) {
            if (vec_dot(normals[i], normals[k]) < surface->crease_cosine)
                continue;
            sum = vec_add_scaled(sum, normals[k], angles[k]);
            if (compare_places(ahead, surface->corners[next_corner(fan[k].index, 2)]) == 0)
                hide_edge(surface, fan[i].index);
        }
        surface->vertices[fan[i].index].normal = from_vec(vec_normalize_or(sum, normals[i]));
    }
}

static void shade(const Surface *surface, uint32_t count)
{
    Corner *sorted = resize_or_exit(NULL, count, sizeof *sorted);
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = (Corner){surface->corners[i], i};
        surface->vertices[i] = (Vertex){.position = surface->corners[i], .edges = {i % 3 == 0, i % 3 == 1, i % 3 == 2}};
    }
    qsort(sorted, count, sizeof *sorted, compare_corners);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && end - first < LARGEST_FAN && compare_corners(&sorted[first], &sorted[end]) == 0)
            end++;
        smooth_fan(surface, sorted + first, end - first);
    }
    free(sorted);
}

static void build(Mesh *mesh, const cairn_world *world, cairn_shape shape)
{
    cairn_shape_info info = {0};
    uint32_t count = 0;
    cairn_shape_get_info(world, shape, &info);
    cairn_shape_get_triangles(world, shape, NULL, 0, &count);
    cairn_vec3 *corners = resize_or_exit(NULL, count, sizeof *corners);
    cairn_shape_get_triangles(world, shape, corners, count, &count);
    for (uint32_t i = 0; i < count && info.kind == CAIRN_SHAPE_PLANE; i++)
        corners[i] = from_vec(vec_scale(to_vec(corners[i]), PLANE_STRETCH));

    const bool is_polyhedron = info.kind == CAIRN_SHAPE_BOX || info.kind == CAIRN_SHAPE_HULL;
    const Surface surface = {corners, resize_or_exit(NULL, count, sizeof(Vertex)),
                             is_polyhedron ? FLAT_COSINE : SMOOTH_COSINE};
    shade(&surface, count);
    if (!mesh->buffer)
        glGenBuffers(1, &mesh->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(Vertex)), surface.vertices, GL_STATIC_DRAW);
    free(surface.vertices);
    free(corners);

    const cairn_vec3 half = info.upper;
    mesh->stamp = shape.stamp;
    mesh->vertex_count = (GLsizei)count;
    mesh->is_round = info.kind == CAIRN_SHAPE_SPHERE || info.kind == CAIRN_SHAPE_CYLINDER;
    mesh->is_closed = is_polyhedron || mesh->is_round || info.kind == CAIRN_SHAPE_CAPSULE;
    mesh->is_ground = fminf(info.upper.x - info.lower.x, info.upper.z - info.lower.z) > GROUND_WIDTH;
    mesh->is_wall = info.kind == CAIRN_SHAPE_BOX && fminf(half.y, fmaxf(half.x, half.z)) > 4 * fminf(half.x, half.z);
}

const Mesh *meshes_get(Meshes *meshes, const cairn_world *world, cairn_shape shape)
{
    const uint32_t known = meshes->count;
    MAKE_ROOM(meshes->items, meshes->count, shape.index + 1);
    memset(meshes->items + known, 0, (meshes->count - known) * sizeof *meshes->items);
    Mesh *mesh = &meshes->items[shape.index];
    if (mesh->stamp != shape.stamp)
        build(mesh, world, shape);
    return mesh;
}

void meshes_clear(Meshes *meshes)
{
    for (uint32_t i = 0; i < meshes->count; i++)
        glDeleteBuffers(1, &meshes->items[i].buffer);
    free(meshes->items);
    *meshes = (Meshes){0};
}
