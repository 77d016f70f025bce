// Creates the shape of each distinct geometry.
#include "runtime/tools/gltf/load.h"
#include "runtime/tools/gltf/meshes.h"

#include <stdlib.h>

// The hull of a flat mesh, such as a modeller's ground plane, has no volume; its triangles serve in its place.
static bool create_from_soup(Load *load, const Soup *soup, Geometry *geometry)
{
    cairn_status status = CAIRN_ERROR_DEGENERATE;
    if (soup->vertex_count == 0 || (soup->triangle_count == 0 && !geometry->key.convex))
        return gltf_fail(load->reader, status, geometry->json, NULL, "has no triangles");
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
    return gltf_check_call(load->reader, load->world, status, geometry->json);
}

static bool create_from_meshes(Load *load, Geometry *geometry)
{
    const GeometryKey *key = &geometry->key;
    Soup soup = {0};
    const bool gathered = key->source == SOURCE_MESH
                              ? gltf_add_mesh(load->document, key->index, gltf_key_stretch(key), &soup)
                              : gltf_add_node_meshes(load->document, key->index, gltf_key_stretch(key), &soup);
    const bool created = gathered && create_from_soup(load, &soup, geometry);
    free(soup.vertices);
    free(soup.indices);
    return created;
}

bool gltf_create_shapes(Load *load)
{
    // Each body may add a compound, and has a piece if it does.
    cairn_gltf *result = load->result;
    result->shapes =
        gltf_allocate(load->reader, (size_t)load->geometry_count + load->piece_count, sizeof *result->shapes);
    for (uint32_t i = load->geometry_count; i-- > 0 && !gltf_failed(load->reader);) {
        Geometry *geometry = &load->geometries[i];
        if (geometry->key.source == SOURCE_SHAPE ? gltf_create_implicit_shape(load, geometry)
                                                 : create_from_meshes(load, geometry))
            result->shapes[result->shape_count++] = geometry->shape;
    }
    return !gltf_failed(load->reader);
}
