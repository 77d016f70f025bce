// The shapes of KHR_implicit_shapes and OMI_physics_shape under a node's scale. One that the scale would distort
// becomes a hull.
#include "physics/base/trig.h"
#include "runtime/tools/gltf/load.h"

enum { SPHERE, BOX, CAPSULE, CYLINDER, PLANE };
#define TYPE_NAMES "sphere|box|capsule|cylinder|plane"

enum { DISC_POINTS = 32, BALL_SEGMENTS = 16, BALL_RINGS = 7, BALL_POINTS = BALL_SEGMENTS * BALL_RINGS + 2 };

// A plane with no back, or with one bound, is no half-space: it becomes two triangles, this long where it is unbounded.
static const double unbounded_length = 1e4; // m

// Blender fits its shapes to a mesh's bounds, so a plane or a circle gives one of no thickness. It gets twice this.
static const double least_half_extent = 1e-4; // m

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

// Widens a half extent, or the scale along it, until their product is enough for a solid.
static void thicken_axis(double *half, double *scale)
{
    if (*half * *scale >= least_half_extent)
        return;
    if (*scale < 1e-9)
        *scale = 1;
    *half = least_half_extent / *scale;
}

// Returns the half extents to use. A shape that is too small on every axis is left for the world to refuse.
static Triple thicken(Cloud *cloud, Triple half)
{
    Matrix *stretch = &cloud->stretch;
    if (fmax(half.x * stretch->x.x, fmax(half.y * stretch->y.y, half.z * stretch->z.z)) < least_half_extent)
        return half;
    thicken_axis(&half.x, &stretch->x.x);
    thicken_axis(&half.y, &stretch->y.y);
    thicken_axis(&half.z, &stretch->z.z);
    return half;
}

// The same for a round shape, whose radii cannot differ by axis: all of the change goes into the scale.
static void thicken_scale(Cloud *cloud, Triple half)
{
    const Triple thick = thicken(cloud, half);
    cloud->stretch.x.x *= thick.x / half.x;
    cloud->stretch.y.y *= thick.y / half.y;
    cloud->stretch.z.z *= thick.z / half.z;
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
    thicken_scale(cloud, (Triple){radius, radius, radius});
    if (gltf_is_uniform(cloud->stretch))
        return cairn_shape_sphere(load->world, (float)(radius * cloud->stretch.y.y), shape);
    add_ball(cloud, 0, radius);
    return create_hull(load->world, cloud, shape);
}

static cairn_status create_box(Load *load, const json_t *sizes, Cloud *cloud, cairn_shape *shape)
{
    Triple size = {1, 1, 1};
    gltf_read_triple(load->reader, sizes, "size", &size);
    if (size.x < 0 || size.y < 0 || size.z < 0 || size.x + size.y + size.z == 0)
        gltf_invalid(load->reader, sizes, "size", "must be above 0 on some axis, and negative on none");
    if (gltf_failed(load->reader))
        return load->reader->status;
    const Triple half = thicken(cloud, triple_scale(size, 0.5)), scale = matrix_diagonal(cloud->stretch);
    if (gltf_is_unsheared(cloud->stretch))
        return cairn_shape_box(load->world,
                               triple_round((Triple){half.x * scale.x, half.y * scale.y, half.z * scale.z}), shape);
    for (int i = 0; i < 8; i++)
        add_point(cloud, (Triple){i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z});
    return create_hull(load->world, cloud, shape);
}

// A capsule or a cylinder.
typedef struct Round {
    bool capsule;
    double half;        // of the height between the centres of its ends
    double bottom, top; // radii
} Round;

// Godot writes OMI's earlier form, with one `radius` and with a height that takes in a capsule's caps. Blender writes
// a negative height for a capsule that is wider than it is tall, and itself simulates a sphere.
static Round read_round(Reader *reader, const json_t *sizes, bool capsule, bool omi)
{
    const bool whole_height = omi && gltf_member(sizes, "radius") && !gltf_member(sizes, "radiusTop");
    const double radius = gltf_not_negative(reader, sizes, "radius", omi ? 0.5 : 0.25);
    const double usual_height = !omi ? 0.5 : capsule && !whole_height ? 1 : 2;
    Round round = {.capsule = capsule, .bottom = gltf_not_negative(reader, sizes, "radiusBottom", radius)};
    round.top = gltf_not_negative(reader, sizes, "radiusTop", radius);
    if (capsule)
        round.half = fmax(gltf_number(reader, sizes, "height", usual_height) / 2 - (whole_height ? radius : 0), 0);
    else
        round.half = gltf_not_negative(reader, sizes, "height", usual_height) / 2;
    if (round.bottom == 0 && round.top == 0)
        gltf_invalid(reader, sizes, NULL, "radiusBottom and radiusTop cannot both be 0");
    return round;
}

static cairn_status create_round(Load *load, Round round, Cloud *cloud, cairn_shape *shape)
{
    if (gltf_failed(load->reader))
        return load->reader->status;
    const bool capsule = round.capsule;
    const double bottom = round.bottom, top = round.top, radius = fmax(bottom, top);
    const double half = capsule ? round.half : fmax(round.half, 1e-9 * radius); // something for the scale to widen
    thicken_scale(cloud, (Triple){radius, half + (capsule ? radius : 0), radius});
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

// They are in a member that is named after the type or, in earlier files, in the shape itself.
const json_t *gltf_shape_sizes(Reader *reader, const json_t *shape)
{
    const char *type = gltf_string(reader, shape, "type");
    const json_t *sizes = type ? gltf_object(reader, shape, type) : NULL;
    return sizes ? sizes : shape;
}

bool gltf_has_top_and_bottom(Reader *reader, const json_t *shape)
{
    const json_t *sizes = gltf_shape_sizes(reader, shape);
    return gltf_choice(reader, shape, "type", TYPE_NAMES) == PLANE ||
           gltf_number(reader, sizes, "radiusTop", -1) != gltf_number(reader, sizes, "radiusBottom", -1);
}

bool gltf_create_implicit_shape(Load *load, Geometry *geometry)
{
    Reader *reader = load->reader;
    const bool omi = geometry->key.source == SOURCE_OMI_SHAPE;
    const json_t *json = gltf_object_at(reader, omi ? load->omi.shapes : load->khr.shapes, geometry->key.index);
    const uint32_t type = gltf_require(reader, json, "type") ? gltf_choice(reader, json, "type", TYPE_NAMES) : NONE;
    if (type == NONE)
        return false;
    const json_t *sizes = gltf_shape_sizes(reader, json);
    Cloud cloud = {.stretch = gltf_key_stretch(&geometry->key)};
    cairn_shape *shape = &geometry->shape;
    const cairn_status status =
        type == SPHERE  ? create_sphere(load, sizes, &cloud, shape)
        : type == BOX   ? create_box(load, sizes, &cloud, shape)
        : type == PLANE ? create_plane(load, sizes, &cloud, shape)
                        : create_round(load, read_round(reader, sizes, type == CAPSULE, omi), &cloud, shape);
    return gltf_check_call(reader, load->world, status, geometry->json);
}
