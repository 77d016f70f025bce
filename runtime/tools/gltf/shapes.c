// Creates the shape of each distinct geometry.
#include "runtime/tools/gltf/load.h"
#include "runtime/tools/gltf/meshes.h"

#include <stdlib.h>

// The hull of a flat mesh, such as a modeller's ground plane, has no volume; its triangles serve in its place.
static cairn_status create_from_soup(Load *load, const Soup *soup, Geometry *geometry)
{
    cairn_status status = CAIRN_ERROR_DEGENERATE;
    if (geometry->key.convex && (soup->vertex_count > 3 || soup->triangle_count == 0)) {
        cairn_hull_def hull = cairn_hull_defaults(soup->vertices, soup->vertex_count);
        hull.max_vertices = load->document->def.max_hull_vertices;
        status = cairn_shape_hull(load->world, &hull, &geometry->shape);
    }
    if (status == CAIRN_ERROR_DEGENERATE && soup->triangle_count > 0) {
        const cairn_mesh_def mesh =
            cairn_mesh_defaults(soup->vertices, soup->vertex_count, soup->indices, soup->triangle_count);
        status = cairn_shape_mesh(load->world, &mesh, &geometry->shape);
    }
    return status;
}

static bool gather(Document *document, const GeometryKey *key, Soup *soup)
{
    if (key->source == SOURCE_MESH)
        return gltf_add_mesh(document, key->index, gltf_key_stretch(key), soup);
    return gltf_add_node_meshes(document, key->index, key->source == SOURCE_NODE, gltf_key_stretch(key), soup);
}

// A mesh with no area is a mistake in a collider, but in a level it is only a line or a point cloud that is drawn.
static void create_from_meshes(Load *load, Geometry *geometry)
{
    Soup soup = {.takes_points = geometry->key.convex};
    if (gather(load->document, &geometry->key, &soup)) {
        const bool empty = soup.takes_points ? soup.vertex_count == 0 : soup.triangle_count == 0;
        const cairn_status status = empty ? CAIRN_ERROR_DEGENERATE : create_from_soup(load, &soup, geometry);
        if (empty && !load->meshes_collide)
            gltf_fail(load->reader, status, geometry->json, NULL, "has no triangles");
        else if (status != CAIRN_ERROR_DEGENERATE || !load->meshes_collide)
            gltf_check_call(load->reader, load->world, status, geometry->json);
    }
    free(soup.vertices);
    free(soup.indices);
}

// In a level, each piece is a body of its own.
static void drop_empty_meshes(Load *load)
{
    cairn_gltf *result = load->result;
    for (const Piece *piece = load->pieces; piece < load->pieces + load->piece_count; piece++)
        if (!load->geometries[piece->geometry].shape.stamp) {
            load->roles[piece->node].first_piece = NONE;
            result->skipped_meshes++;
        }
    result->mesh_colliders = load->piece_count - result->skipped_meshes;
    if (result->mesh_colliders == 0)
        gltf_invalid(load->reader, NULL, NULL, "the file has no physics, and its scene has no mesh with triangles");
}

bool gltf_create_shapes(Load *load)
{
    // Each body may add a compound, and has a piece if it does.
    cairn_gltf *result = load->result;
    result->shapes =
        gltf_allocate(load->reader, (size_t)load->geometry_count + load->piece_count, sizeof *result->shapes);
    for (uint32_t i = load->geometry_count; i-- > 0 && !gltf_failed(load->reader);) {
        Geometry *geometry = &load->geometries[i];
        load->reader->node = geometry->node;
        if (gltf_implicit_shape(load, &geometry->key))
            gltf_create_implicit_shape(load, geometry);
        else
            create_from_meshes(load, geometry);
        if (geometry->shape.stamp)
            result->shapes[result->shape_count++] = geometry->shape;
    }
    load->reader->node = NULL;
    if (load->meshes_collide && !gltf_failed(load->reader))
        drop_empty_meshes(load);
    return !gltf_failed(load->reader);
}
