// The loader's public functions: a load from top to bottom, and the record that it leaves.
#include "runtime/tools/gltf/load.h"
#include "runtime/tools/gltf/plain_locale.h"

#include <stdlib.h>
#include <string.h>

cairn_gltf_def cairn_gltf_defaults(void)
{
    return (cairn_gltf_def){.limits = {.file_bytes = UINT64_C(2) << 30,
                                       .json_bytes = 512 << 20,
                                       .json_values = 32000000,
                                       .json_depth = 128,
                                       .nodes = 2000000,
                                       .node_depth = 10000,
                                       .mesh_elements = 50000000},
                            .density = 1000,
                            .max_hull_vertices = 128};
}

static bool check_arguments(Document *document, const cairn_world *world, const void *file)
{
    Reader *reader = &document->reader;
    const cairn_gltf_def *def = &document->def;
    if (!world || !file)
        return gltf_fail(reader, CAIRN_ERROR_NULL, NULL, NULL, "the %s is null", world ? "file" : "world");
    if (!isfinite(def->density))
        return gltf_fail(reader, CAIRN_ERROR_NOT_FINITE, NULL, NULL, "def.density is not finite");
    if (def->density < 1e-6f || def->density > 1e12f)
        return gltf_fail(reader, CAIRN_ERROR_OUT_OF_RANGE, NULL, NULL, "def.density must be from 1e-6 to 1e12");
    if (def->max_hull_vertices < 4 || def->max_hull_vertices > 255)
        return gltf_fail(reader, CAIRN_ERROR_OUT_OF_RANGE, NULL, NULL, "def.max_hull_vertices must be from 4 to 255");
    return true;
}

static Family find_family(Reader *reader, const char *bodies, const char *shapes, const char *joints)
{
    const json_t *physics = gltf_extension(reader, reader->root, bodies);
    Family family = {.shapes = gltf_array(reader, gltf_extension(reader, reader->root, shapes), "shapes")};
    family.materials = gltf_array(reader, physics, "physicsMaterials");
    family.filters = gltf_array(reader, physics, "collisionFilters");
    family.joint_kinds = gltf_array(reader, gltf_extension(reader, reader->root, joints), "physicsJoints");
    return family;
}

static bool find_lists(Load *load)
{
    load->khr = find_family(load->reader, RIGID_BODIES, IMPLICIT_SHAPES, RIGID_BODIES);
    load->omi = find_family(load->reader, OMI_BODY, OMI_SHAPE, OMI_JOINT);
    load->omi.omi = true;
    return !gltf_failed(load->reader);
}

static const char *node_name(const Node *node)
{
    const char *name = json_string_value(gltf_member(node->json, "name"));
    return name ? name : "";
}

static bool keep_names(Load *load)
{
    cairn_gltf *result = load->result;
    const Node *nodes = load->document->nodes;
    result->node_count = load->document->node_count;
    size_t *offsets = gltf_allocate(load->reader, (size_t)result->node_count + 1, sizeof *offsets);
    if (!offsets)
        return false;
    result->name_offsets = offsets;
    for (uint32_t i = 0; i < result->node_count; i++)
        offsets[i + 1] = offsets[i] + strlen(node_name(&nodes[i])) + 1;
    result->names = gltf_allocate(load->reader, offsets[result->node_count], 1);
    for (uint32_t i = 0; result->names && i < result->node_count; i++)
        memcpy(result->names + offsets[i], node_name(&nodes[i]), offsets[i + 1] - offsets[i]);
    return result->names;
}

// In reverse, so that compounds go before their parts.
static void take_out(const Load *load)
{
    cairn_world *world = load->world;
    const cairn_gltf *result = load->result;
    if (load->new_categories)
        cairn_world_name_categories(world, load->new_categories, "");
    for (uint32_t i = result->joint_count; i-- > 0;)
        cairn_joint_destroy(world, result->joints[i].joint);
    for (uint32_t i = result->body_count; i-- > 0;)
        cairn_body_destroy(world, result->bodies[i].body);
    for (uint32_t i = result->shape_count; i-- > 0;)
        cairn_shape_destroy(world, result->shapes[i]);
}

static bool plan(Load *load, Bytes file)
{
    Document *document = load->document;
    return gltf_parse(document, file) && gltf_check_revisions(load) && gltf_read_nodes(document) && keep_names(load) &&
           find_lists(load) && gltf_assign_roles(load) && gltf_plan_pieces(load) &&
           (!document->def.keep_source || gltf_keep_source(document, &load->result->missing_images));
}

static bool create(Load *load)
{
    return gltf_create_shapes(load) && gltf_create_bodies(load) && gltf_create_joints(load) &&
           gltf_count_animated(load);
}

static cairn_gltf *load_bytes(cairn_world *world, Document *document, Bytes file)
{
    Load load = {.document = document, .reader = &document->reader, .world = world};
    load.result = gltf_allocate(load.reader, 1, sizeof *load.result);
    if (!load.result)
        return NULL;
    const HostLocale locale = plain_locale_enter();
    if (!plan(&load, file) || !create(&load))
        take_out(&load);
    plain_locale_leave(locale);
    free(load.roles);
    free(load.pieces);
    free(load.geometries);
    free(load.geometry_table);
    free(load.khr.known_filters);
    free(load.omi.known_filters);
    return load.result;
}

static cairn_status finish(Document *document, cairn_gltf *result, cairn_gltf **gltf, cairn_gltf_error *error)
{
    const cairn_status status = gltf_outcome(&document->reader, error);
    if (status == CAIRN_OK && document->def.keep_source) {
        document->folder = NULL;
        document->chunk = (Bytes){0};
        result->source = *document;
    } else {
        gltf_free_document(document);
    }
    if (gltf)
        *gltf = status == CAIRN_OK ? result : NULL;
    if (!gltf || status != CAIRN_OK)
        cairn_gltf_destroy(result);
    return status;
}

cairn_status cairn_gltf_load_memory(cairn_world *world, const void *bytes, size_t size, const char *folder,
                                    const cairn_gltf_def *def, cairn_gltf **gltf, cairn_gltf_error *error)
{
    Document document = {.def = def ? *def : cairn_gltf_defaults(), .folder = folder && !*folder ? "." : folder};
    cairn_gltf *result = NULL;
    if (check_arguments(&document, world, bytes) && gltf_count_bytes(&document, size, NULL))
        result = load_bytes(world, &document, (Bytes){bytes, size, NULL});
    return finish(&document, result, gltf, error);
}

static char *folder_of(Reader *reader, const char *path)
{
#ifdef _WIN32
    const char *separators = "/\\";
#else
    const char *separators = "/";
#endif
    size_t length = strlen(path);
    while (length > 0 && !strchr(separators, path[length - 1]))
        length--;
    char *folder = gltf_allocate(reader, length + 2, 1);
    if (folder)
        memcpy(folder, length ? path : ".", length > 1 ? length - 1 : 1);
    return folder;
}

cairn_status cairn_gltf_load(cairn_world *world, const char *path, const cairn_gltf_def *def, cairn_gltf **gltf,
                             cairn_gltf_error *error)
{
    Document document = {.def = def ? *def : cairn_gltf_defaults()};
    cairn_gltf *result = NULL;
    Bytes file = {0};
    char *folder = check_arguments(&document, world, path) ? folder_of(&document.reader, path) : NULL;
    document.folder = folder;
    if (folder && gltf_read_file(&document, path, UINT64_MAX, NULL, &file))
        result = load_bytes(world, &document, file);
    free(file.owned);
    free(folder);
    return finish(&document, result, gltf, error);
}

void cairn_gltf_destroy(cairn_gltf *gltf)
{
    if (!gltf)
        return;
    gltf_free_document(&gltf->source);
    free(gltf->bodies);
    free(gltf->joints);
    free(gltf->shapes);
    free(gltf->part_nodes);
    for (uint32_t i = 0; i < gltf->ignored_count; i++)
        free(gltf->ignored[i]);
    free(gltf->ignored);
    free(gltf->names);
    free(gltf->name_offsets);
    free(gltf);
}

cairn_gltf_contents cairn_gltf_get_contents(const cairn_gltf *gltf)
{
    if (!gltf)
        return (cairn_gltf_contents){0};
    return (cairn_gltf_contents){.bodies = gltf->bodies,
                                 .joints = gltf->joints,
                                 .shapes = gltf->shapes,
                                 .body_count = gltf->body_count,
                                 .joint_count = gltf->joint_count,
                                 .shape_count = gltf->shape_count,
                                 .node_count = gltf->node_count,
                                 .animated_nodes = gltf->animated_nodes,
                                 .missing_images = gltf->missing_images,
                                 .mesh_colliders = gltf->mesh_colliders,
                                 .skipped_meshes = gltf->skipped_meshes,
                                 .ignored_extensions = (const char *const *)gltf->ignored,
                                 .ignored_extension_count = gltf->ignored_count};
}

const char *cairn_gltf_get_node_name(const cairn_gltf *gltf, uint32_t node)
{
    return gltf && node < gltf->node_count ? gltf->names + gltf->name_offsets[node] : "";
}
