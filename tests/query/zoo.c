// Builds the zoo through the public API.
#include "tests/query/zoo.h"

#include "runtime/world/convert.h"

enum { CONVEX_KINDS = 6, KINDS = 9, SIDE = 5 };

static cairn_shape convex_shape(cairn_world *world, int kind, uint64_t *seed)
{
    const Vec3 s = random_vector(seed, 0.3f, 1);
    cairn_vec3 points[12];
    for (int i = 0; i < 12; i++)
        points[i] = vec_to_api(vec_add(random_direction(seed), s));
    const cairn_hull_def hull = cairn_hull_defaults(points, 12);
    cairn_shape shape;
    OK(kind == 0   ? cairn_shape_sphere(world, s.x, &shape)
       : kind == 1 ? cairn_shape_box(world, vec_to_api(s), &shape)
       : kind == 2 ? cairn_shape_capsule(world, s.x, s.y, s.z < 0.7f ? s.y : 0.3f * s.z, &shape)
       : kind == 3 ? cairn_shape_cylinder(world, s.x, s.y, s.y, &shape)
       : kind == 4 ? cairn_shape_cylinder(world, s.x, s.y, s.z < 0.7f ? 0 : 0.2f, &shape)
                   : cairn_shape_hull(world, &hull, &shape));
    return shape;
}

static cairn_shape mesh_shape(cairn_world *world, uint64_t *seed)
{
    cairn_vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = vec_to_api(vec_add(cube_corners[i], random_vector(seed, -0.4f, 0.4f)));
    const cairn_mesh_def def = cairn_mesh_defaults(corners, 8, cube_indices, 12);
    cairn_shape shape;
    OK(cairn_shape_mesh(world, &def, &shape));
    return shape;
}

static cairn_shape terrain_shape(cairn_world *world, uint64_t *seed)
{
    float heights[SIDE * (SIDE - 1)];
    uint16_t cells[(SIDE - 1) * (SIDE - 2)] = {[5] = CAIRN_HOLE};
    for (int i = 0; i < SIDE * (SIDE - 1); i++)
        heights[i] = random_between(seed, -0.5f, 0.5f);
    cairn_height_field_def def = cairn_height_field_defaults(heights, SIDE, SIDE - 1);
    def.scale = (cairn_vec3){0.9f, 1, 1.3f};
    def.cell_materials = cells;
    cairn_shape shape;
    OK(cairn_shape_height_field(world, &def, &shape));
    return shape;
}

static cairn_shape compound_shape(cairn_world *world, uint32_t count, uint64_t *seed)
{
    cairn_part parts[7];
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = cairn_part_defaults(i < CONVEX_KINDS ? convex_shape(world, (int)i, seed) : mesh_shape(world, seed));
        parts[i].position = vec_to_api(random_vector(seed, -1.5f, 1.5f));
        parts[i].rotation = quat_to_api(random_rotation(seed));
    }
    cairn_shape shape;
    OK(cairn_shape_compound(world, parts, count, &shape));
    return shape;
}

static cairn_position random_place(const Zoo *zoo, float reach, uint64_t *seed)
{
    return position_to_api(position_add(position_from_api(zoo->center), random_vector(seed, -reach, reach)));
}

Zoo zoo_create(uint64_t seed, cairn_position center, uint32_t threads)
{
    cairn_world_def world_def = weightless_def();
    world_def.threads = threads;
    world_def.tag = 2;
    Zoo zoo = {.world = world_of(world_def), .center = center};
    for (int i = 0; i < ZOO_BODIES; i++) {
        const int kind = i % KINDS;
        cairn_body_def def = cairn_body_defaults(kind < CONVEX_KINDS ? convex_shape(zoo.world, kind, &seed)
                                                 : kind == 6         ? mesh_shape(zoo.world, &seed)
                                                 : kind == 7         ? terrain_shape(zoo.world, &seed)
                                                                     : compound_shape(zoo.world, 7, &seed));
        def.type = kind == 7 ? CAIRN_BODY_STATIC : (cairn_body_type)(random_bits(&seed) % 3);
        def.position = random_place(&zoo, 7, &seed);
        def.rotation = quat_to_api(random_rotation(&seed));
        if (i == ZOO_BODIES - 1) {
            OK(cairn_shape_plane(zoo.world, &def.shape));
            def.type = CAIRN_BODY_STATIC;
            def.position = (cairn_position){center.x, center.y - 7, center.z};
            def.rotation = turn_about((cairn_vec3){0.6f, 0, 0.8f}, 0.2);
        }
        zoo.bodies[i] = add(zoo.world, def);
    }
    for (int i = 0; i < CONVEX_KINDS; i++)
        zoo.probes[i] = convex_shape(zoo.world, i, &seed);
    zoo.probes[6] = compound_shape(zoo.world, 2, &seed);
    zoo.probes[7] = mesh_shape(zoo.world, &seed);
    return zoo;
}

cairn_query zoo_query(const Zoo *zoo, cairn_query_kind kind, uint64_t *seed)
{
    const bool is_cast = kind == CAIRN_QUERY_RAY || kind == CAIRN_QUERY_SHAPE_CAST;
    cairn_query query = cairn_query_closest_point(random_place(zoo, 8, seed), 0);
    query.kind = kind;
    query.max_distance = random_between(seed, 0, is_cast ? 20 : 3);
    query.direction = vec_to_api(random_direction(seed));
    if (random_bits(seed) % 8 == 0)
        query.direction = (cairn_vec3){0, -1, 0};
    query.shape = zoo->probes[random_bits(seed) % 8];
    query.rotation = quat_to_api(random_rotation(seed));
    return query;
}

void assert_same_hit(const cairn_hit *a, const cairn_hit *b)
{
    assert_memory_equal(a, b, offsetof(cairn_hit, started_inside) + sizeof a->started_inside);
}
