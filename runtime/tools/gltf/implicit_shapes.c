// KHR_implicit_shapes under a node's scale. A shape that the scale would distort becomes a hull.
#include "physics/base/trig.h"
#include "runtime/tools/gltf/load.h"

enum { SPHERE, BOX, CAPSULE, CYLINDER, PLANE };
#define TYPE_NAMES "sphere|box|capsule|cylinder|plane"

enum { DISC_POINTS = 32, BALL_SEGMENTS = 16, BALL_RINGS = 7, BALL_POINTS = BALL_SEGMENTS * BALL_RINGS + 2 };

// A plane with no back, or with one bound, is no half-space: it becomes two triangles, this long where it is unbounded.
static const double unbounded_length = 1e4; // m

typedef struct Cloud {
    Matrix stretch;
    cairn_vec3 points[2 * BALL_POINTS];
    uint32_t count;
} Cloud;

static void add_point(Cloud *cloud, Triple point)
{
    cloud->points[cloud->count++] = triple_round(matrix_apply(cloud->stretch, point));
}

static void add_ring(Cloud *cloud, double y, double radius, uint32_t segments)
{
    for (uint32_t i = 0; i < (radius > 0 ? segments : 1); i++) {
        const SinCos turn = sin_cos(2 * PI * (float)i / (float)segments);
        add_point(cloud, (Triple){radius * turn.cos, y, radius * turn.sin});
    }
}

static void add_ball(Cloud *cloud, double y, double radius)
{
    add_point(cloud, (Triple){0, y + radius, 0});
    add_point(cloud, (Triple){0, y - radius, 0});
    for (uint32_t ring = 1; ring <= BALL_RINGS; ring++) {
        const SinCos tilt = sin_cos(PI * (float)ring / (BALL_RINGS + 1));
        add_ring(cloud, y + radius * tilt.cos, radius * tilt.sin, BALL_SEGMENTS);
    }
}

static cairn_status create_hull(cairn_world *world, const Cloud *cloud, cairn_shape *shape)
{
    cairn_hull_def def = cairn_hull_defaults(cloud->points, cloud->count);
    def.max_vertices = 2 * BALL_POINTS;
    return cairn_shape_hull(world, &def, shape);
}

static double read_positive(Reader *reader, const json_t *sizes, const char *key, double fallback)
{
    const double value = gltf_number(reader, sizes, key, fallback);
    if (value <= 0)
        gltf_invalid(reader, sizes, key, "is %g, and must be above 0", value);
    return value;
}

// Each of these returns the status of its call on the world, which it does not make once the reader has failed.

static cairn_status create_sphere(Load *load, const json_t *sizes, Cloud *cloud, cairn_shape *shape)
{
    const double radius = read_positive(load->reader, sizes, "radius", 0.5);
    if (gltf_failed(load->reader))
        return load->reader->status;
    if (gltf_is_uniform(cloud->stretch))
        return cairn_shape_sphere(load->world, (float)(radius * cloud->stretch.y.y), shape);
    add_ball(cloud, 0, radius);
    return create_hull(load->world, cloud, shape);
}

static cairn_status create_box(Load *load, const json_t *sizes, Cloud *cloud, cairn_shape *shape)
{
    Triple size = {1, 1, 1};
    gltf_read_triple(load->reader, sizes, "size", &size);
    if (size.x <= 0 || size.y <= 0 || size.z <= 0)
        gltf_invalid(load->reader, sizes, "size", "must be above 0 on every axis");
    if (gltf_failed(load->reader))
        return load->reader->status;
    const Triple half = triple_scale(size, 0.5), scale = matrix_diagonal(cloud->stretch);
    if (gltf_is_unsheared(cloud->stretch))
        return cairn_shape_box(load->world,
                               triple_round((Triple){half.x * scale.x, half.y * scale.y, half.z * scale.z}), shape);
    for (int i = 0; i < 8; i++)
        add_point(cloud, (Triple){i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z});
    return create_hull(load->world, cloud, shape);
}

static cairn_status create_round(Load *load, const json_t *sizes, bool capsule, Cloud *cloud, cairn_shape *shape)
{
    Reader *reader = load->reader;
    // Exporters write a height of 0 for a capsule that is as wide as it is tall.
    const double half =
        (capsule ? gltf_not_negative(reader, sizes, "height", 0.5) : read_positive(reader, sizes, "height", 0.5)) / 2;
    const double bottom = gltf_not_negative(reader, sizes, "radiusBottom", 0.25);
    const double top = gltf_not_negative(reader, sizes, "radiusTop", 0.25);
    if (bottom == 0 && top == 0)
        gltf_invalid(reader, sizes, NULL, "radiusBottom and radiusTop cannot both be 0");
    if (gltf_failed(reader))
        return reader->status;
    const Triple scale = matrix_diagonal(cloud->stretch);
    const float half_height = (float)(half * scale.y), lower = (float)(bottom * scale.x),
                upper = (float)(top * scale.x);
    if (capsule && gltf_is_uniform(cloud->stretch))
        return half == 0 ? cairn_shape_sphere(load->world, max_float(lower, upper), shape)
                         : cairn_shape_capsule(load->world, half_height, lower, upper, shape);
    if (!capsule && gltf_is_unsheared(cloud->stretch) && gltf_nearly_equal(scale.x, scale.z))
        return cairn_shape_cylinder(load->world, half_height, lower, upper, shape);
    if (capsule) {
        add_ball(cloud, -half, bottom);
        add_ball(cloud, half, top);
    } else {
        add_ring(cloud, -half, bottom, DISC_POINTS);
        add_ring(cloud, half, top, DISC_POINTS);
    }
    return create_hull(load->world, cloud, shape);
}

static cairn_status create_plane(Load *load, const json_t *sizes, Cloud *cloud, cairn_shape *shape)
{
    Reader *reader = load->reader;
    const Triple scale = matrix_diagonal(cloud->stretch);
    const double x = read_positive(reader, sizes, "sizeX", unbounded_length / scale.x) / 2;
    const double z = read_positive(reader, sizes, "sizeZ", unbounded_length / scale.z) / 2;
    const bool double_sided = gltf_bool(reader, sizes, "doubleSided");
    if (gltf_failed(reader))
        return reader->status;
    if (!double_sided && !gltf_member(sizes, "sizeX") && !gltf_member(sizes, "sizeZ"))
        return cairn_shape_plane(load->world, shape);
    for (int i = 0; i < 4; i++)
        add_point(cloud, (Triple){i & 2 ? x : -x, 0, i & 1 ? z : -z});
    static const uint32_t facing_up[] = {0, 1, 2, 1, 3, 2};
    cairn_mesh_def def = cairn_mesh_defaults(cloud->points, cloud->count, facing_up, 2);
    def.one_sided = !double_sided;
    return cairn_shape_mesh(load->world, &def, shape);
}

bool gltf_create_implicit_shape(Load *load, Geometry *geometry)
{
    Reader *reader = load->reader;
    const json_t *json = gltf_object_at(reader, load->implicit_shapes, geometry->key.index);
    const uint32_t type = gltf_require(reader, json, "type") ? gltf_choice(reader, json, "type", TYPE_NAMES) : NONE;
    if (type == NONE)
        return false;
    const json_t *sizes = gltf_object(reader, json, gltf_string(reader, json, "type"));
    Cloud cloud = {.stretch = gltf_key_stretch(&geometry->key)};
    cairn_shape *shape = &geometry->shape;
    const cairn_status status = type == SPHERE  ? create_sphere(load, sizes, &cloud, shape)
                                : type == BOX   ? create_box(load, sizes, &cloud, shape)
                                : type == PLANE ? create_plane(load, sizes, &cloud, shape)
                                                : create_round(load, sizes, type == CAPSULE, &cloud, shape);
    return gltf_check_call(reader, load->world, status, geometry->json);
}
