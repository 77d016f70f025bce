// Scaled shapes. Where the result is a plain kind, it is made as that; where not, it is an instance of its source.
#include "physics/shapes/block.h"
#include "physics/shapes/hull.h"
#include "physics/shapes/instance.h"
#include "physics/shapes/plane.h"
#include "physics/shapes/round.h"
#include "runtime/api/shape_checks.h"
#include "runtime/api/shape_makers.h"
#include "runtime/api/shape_reader.h"
#include "runtime/world/convert.h"

#define MIN_SCALE 1e-4f
#define MAX_SCALE 1e4f
#define ALIKE 2e-6f // of a map's largest number: what turning it by right angles leaves of a zero

typedef struct Mapping {
    Child source;
    Mat3 map;
} Mapping;

static Mat3 mat_product(Mat3 outer, Mat3 inner)
{
    return (Mat3){mat_apply(outer, inner.x), mat_apply(outer, inner.y), mat_apply(outer, inner.z)};
}

static Mat3 mat_of_scale(Vec3 scale)
{
    return (Mat3){{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}};
}

static float largest_of(Vec3 v)
{
    return max_float(fabsf(v.x), max_float(fabsf(v.y), fabsf(v.z)));
}

static bool are_alike(float a, float b)
{
    return fabsf(fabsf(a) - fabsf(b)) <= ALIKE * fabsf(a);
}

static cairn_status check_map(const Call *call, const Geometry *source, Mat3 map)
{
    TRY(check_vec(call, "the scale", vec_to_api(map.x), HUGE_FLOAT));
    TRY(check_vec(call, "the scale", vec_to_api(map.y), HUGE_FLOAT));
    TRY(check_vec(call, "the scale", vec_to_api(map.z), HUGE_FLOAT));
    double least, most;
    map_stretches(map, &least, &most);
    if (!(least >= 0.25 * MIN_SCALE && most <= 4.0 * MAX_SCALE)) // the bounds are loose for a shear
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "with earlier scales, the scale is beyond 0.0001 to 10000");
    const Bounds bounds = map_bounds(map, bounds_grow(source->core, source->rounding));
    if (!geometry_is_half_space(source) &&
        max_float(largest_of(bounds.lower), largest_of(bounds.upper)) > MAX_SHAPE_SIZE)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "once scaled, it reaches more than 1e+06 m from its origin");
    if (source->inner_radius > 0 && source->inner_radius * least < MIN_SHAPE_SIZE && least < 1)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "once scaled, it may be thinner than 0.1 mm");
    return CAIRN_OK;
}

static cairn_status make_plane(const Call *call, Heap *heap, Mat3 map, MadeShape *made)
{
    if (map.x.y != 0 || map.z.y != 0 || map.y.y < 0)
        return call_fail(call, CAIRN_ERROR_INVALID, "the scale would tilt a plane, or turn it over");
    made->geometry = plane_create(heap);
    return CAIRN_OK;
}

static void add_corners(void *context, const Vec3 corners[3])
{
    Vec3 **next = context;
    memcpy(*next, corners, 3 * sizeof *corners);
    *next += 3;
}

// An exact ellipsoid would rock for ever: its lowest point runs round it faster than steps can follow.
static cairn_status make_hull_of_round(const Call *call, Heap *heap, const Geometry *round, Mat3 map, MadeShape *made)
{
    const uint32_t count = 3 * (uint32_t)tessellation_size(round);
    Vec3 *points = heap_allocate(heap, count * sizeof *points), *next = points;
    if (!points)
        return call_out_of_memory(call);
    tessellate(round, add_corners, (void *)&next);
    for (uint32_t i = 0; i < count; i++)
        points[i] = mat_apply(map, points[i]);
    const BuildResult result = hull_create(heap, (Cloud){points, count, {1, 1, 1}}, HULL_MAX_VERTICES, &made->geometry);
    heap_release(heap, points, count * sizeof *points);
    return result == BUILD_DEGENERATE ? call_fail(call, CAIRN_ERROR_DEGENERATE, "once scaled, it has no thickness")
                                      : CAIRN_OK;
}

static cairn_status make_round(const Call *call, Heap *heap, const Geometry *source, Mat3 map, MadeShape *made)
{
    const bool is_cylinder = source->kind == GEOMETRY_CYLINDER;
    if (!map_is_diagonal(map) || !are_alike(map.x.x, map.z.z) || !(is_cylinder || are_alike(map.x.x, map.y.y)))
        return make_hull_of_round(call, heap, source, map, made);
    if (source->kind == GEOMETRY_SPHERE)
        return make_sphere(call, heap, &(float){source->rounding * fabsf(map.x.x)}, made);
    const Round *round = as_round(source);
    const float radii[2] = {round->bottom_radius * fabsf(map.x.x), round->top_radius * fabsf(map.x.x)};
    const RoundDef def = {round->half_height * fabsf(map.y.y), radii[map.y.y < 0], radii[map.y.y > 0]};
    return (is_cylinder ? make_cylinder : make_capsule)(call, heap, &def, made);
}

static cairn_status make_mapped(const Call *call, Heap *heap, const void *definition, MadeShape *made)
{
    Mapping mapping = *(const Mapping *)definition;
    if (mapping.source.asset->geometry->kind == GEOMETRY_INSTANCE)
        mapping = (Mapping){child_of_child(call, mapping.source, 0),
                            mat_product(mapping.map, as_instance(mapping.source.asset->geometry)->map)};
    const Geometry *source = mapping.source.asset->geometry;
    const Vec3 zero = vec_splat(0); // adding it turns -0 into +0, so that equal maps have equal hashes
    const Mat3 map = {vec_add(mapping.map.x, zero), vec_add(mapping.map.y, zero), vec_add(mapping.map.z, zero)};
    TRY(check_map(call, source, map));
    const Vec3 scale = vec_abs((Vec3){map.x.x, map.y.y, map.z.z});
    if (source->kind == GEOMETRY_PLANE)
        return make_plane(call, heap, map, made);
    if (source->kind == GEOMETRY_SPHERE || source->kind == GEOMETRY_CAPSULE || source->kind == GEOMETRY_CYLINDER)
        return make_round(call, heap, source, map, made);
    if (source->kind == GEOMETRY_BOX && map_is_diagonal(map)) {
        const cairn_vec3 half_extents = vec_to_api(vec_mul(source->core.upper, scale));
        return make_box(call, heap, &half_extents, made);
    }
    if (!can_be_instanced(source))
        return call_fail(call, CAIRN_ERROR_INVALID, "a %s has no instances",
                         cairn_shape_kind_name((cairn_shape_kind)source->kind));
    if (!made_reserve_children(made, heap, 1))
        return call_out_of_memory(call);
    made_add_child(made, mapping.source);
    made->geometry = instance_create(heap, source, map);
    return CAIRN_OK;
}

static Vec3 without_dust(Vec3 v, float least)
{
    return (Vec3){fabsf(v.x) > least ? v.x : 0, fabsf(v.y) > least ? v.y : 0, fabsf(v.z) > least ? v.z : 0};
}

// Moves and turns a part as its compound is scaled, and returns the map that is left for its shape. A mirror turns the
// part the other way, so that a box stays a box.
static Mat3 scale_part(cairn_part *part, Vec3 scale)
{
    const Vec3 size = vec_abs(scale), signs = {scale.x / size.x, scale.y / size.y, scale.z / size.z};
    Quat rotation = quat_from_api(part->rotation);
    rotation.v = vec_scale(vec_mul(rotation.v, signs), signs.x * signs.y * signs.z);
    part->rotation = quat_to_api(rotation);
    part->position = vec_to_api(vec_mul(vec_from_api(part->position), scale));
    if (size.x == size.y && size.y == size.z)
        return mat_of_scale(scale);
    const Mat3 turned = mat_product(mat_of_scale(size), mat_product(quat_to_matrix(rotation), mat_of_scale(signs)));
    const Mat3 map = mat_product(quat_to_matrix(quat_conjugate(rotation)), turned);
    const float dust = ALIKE * largest_of(size);
    return (Mat3){without_dust(map.x, dust), without_dust(map.y, dust), without_dust(map.z, dust)};
}

// Its parts' shapes are new, so in a world they get implicit slots, as those of a caller's asset do.
static cairn_status make_scaled_compound(const Call *call, Heap *heap, const cairn_asset *source, Vec3 scale,
                                         MadeShape *made)
{
    const uint32_t count = as_compound(source->geometry)->part_count;
    ARRAY(cairn_part) parts = {0};
    AssetArray assets = {0};
    cairn_status status =
        ARRAY_RESERVE(heap, parts, count) && ARRAY_RESERVE(heap, assets, count) ? CAIRN_OK : call_out_of_memory(call);
    Call each = *call;
    for (each.item = 0; status == CAIRN_OK && each.item < count; each.item++) {
        const Part *part = &compound_parts(as_compound(source->geometry))[each.item];
        parts.items[each.item] = part_to_api(part, &source->records[each.item]);
        const Mapping mapping = {{source->children[part->shape], NONE}, scale_part(&parts.items[each.item], scale)};
        status = build_asset(&each, heap, make_mapped, &mapping, &assets.items[each.item], NULL);
        assets.count += status == CAIRN_OK;
    }
    if (status == CAIRN_OK)
        status = make_compound(call, heap, &(CompoundDef){parts.items, assets.items, count}, made);
    assets_release(&assets, heap);
    ARRAY_RELEASE(heap, parts);
    return status;
}

typedef struct Scaling {
    cairn_shape shape;  // in a world
    cairn_asset *asset; // or apart from one
    cairn_vec3 scale;
} Scaling;

static cairn_status make_scaled(const Call *call, Heap *heap, const void *definition, MadeShape *made)
{
    const Scaling *def = definition;
    TRY(call->world ? check_shape(call, "source", def->shape) : check_pointer(call, "source", def->asset));
    TRY(check_number(call, "the size of scale.x", fabsf(def->scale.x), MIN_SCALE, MAX_SCALE));
    TRY(check_number(call, "the size of scale.y", fabsf(def->scale.y), MIN_SCALE, MAX_SCALE));
    TRY(check_number(call, "the size of scale.z", fabsf(def->scale.z), MIN_SCALE, MAX_SCALE));
    const Child source = call->world ? child_of_shape(call->world, def->shape) : (Child){def->asset, NONE};
    if (geometry_has_parts(source.asset->geometry))
        return make_scaled_compound(call, heap, source.asset, vec_from_api(def->scale), made);
    return make_mapped(call, heap, &(Mapping){source, mat_of_scale(vec_from_api(def->scale))}, made);
}

cairn_status cairn_shape_scaled(cairn_world *world, cairn_shape source, cairn_vec3 scale, cairn_shape *shape)
{
    return shape_make(world, __func__, make_scaled, &(Scaling){.shape = source, .scale = scale}, shape);
}

cairn_status cairn_asset_scaled(cairn_builder *builder, cairn_asset *source, cairn_vec3 scale, cairn_asset **asset)
{
    return asset_make(builder, __func__, make_scaled, &(Scaling){.asset = source, .scale = scale}, asset);
}

typedef struct SavedInstance {
    cairn_shape shape;
    cairn_asset *asset;
    Mat3 map;
} SavedInstance;

static cairn_status make_saved(const Call *call, Heap *heap, const void *definition, MadeShape *made)
{
    const SavedInstance *def = definition;
    TRY(call->world ? check_shape(call, "its source", def->shape) : check_pointer(call, "its source", def->asset));
    const Child source = call->world ? child_of_shape(call->world, def->shape) : (Child){def->asset, NONE};
    return make_mapped(call, heap, &(Mapping){source, def->map}, made);
}

cairn_status read_saved_instance(ShapeReader *in)
{
    const uint32_t name = read_u32(in->reader);
    SavedInstance def = {.shape = shape_reader_handle(in, name), .asset = shape_reader_asset(in, name)};
    read_numbers(in->reader, &def.map, sizeof(float), 9);
    return shape_reader_make(in, make_saved, &def);
}
