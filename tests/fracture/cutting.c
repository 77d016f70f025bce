// Voronoi pre-fracture, against plain references.
#include "physics/base/precise.h"
#include "tests/miser.h"
#include "tests/world/rig.h"

#include <cairn/fracture.h>

typedef struct Cut {
    cairn_fracture *fracture;
    cairn_fracture_contents in;
} Cut;

static Precise exact(cairn_vec3 v)
{
    return (Precise){v.x, v.y, v.z};
}

static Cut cut(cairn_world *world, cairn_fracture_def def)
{
    Cut made;
    if (cairn_fracture_create(world, &def, &made.fracture) != CAIRN_OK)
        fail_msg("%s", cairn_world_error(world));
    made.in = cairn_fracture_get_contents(made.fracture);
    return made;
}

static cairn_fracture_def at_sites(cairn_shape shape, const cairn_vec3 *sites, uint32_t count)
{
    cairn_fracture_def def = cairn_fracture_defaults(shape, count, 0);
    def.sites = sites;
    return def;
}

static cairn_shape_info info_of(const cairn_world *world, cairn_shape shape)
{
    cairn_shape_info info;
    OK(cairn_shape_get_info(world, shape, &info));
    return info;
}

static cairn_vec3 random_point(uint64_t *seed, cairn_vec3 half)
{
    const float x = random_between(seed, -half.x, half.x);
    const float y = random_between(seed, -half.y, half.y);
    return (cairn_vec3){x, y, random_between(seed, -half.z, half.z)};
}

// Boxes and hulls from 1 cm to 100 m, among them plates and needles. The hulls lie askew and off their origin.
static cairn_shape random_solid(cairn_world *world, uint64_t *seed)
{
    const float size = powf(10, random_between(seed, -1, 2));
    const float height = size * powf(10, random_between(seed, -1.5f, 0));
    const cairn_vec3 half = {size, height, size * powf(10, random_between(seed, -1.5f, 0))};
    if (random_bits(seed) % 3 == 0)
        return box_shape(world, half.x, half.y, half.z);
    cairn_vec3 points[40];
    const uint32_t count = 6 + (uint32_t)(random_bits(seed) % 35);
    for (uint32_t i = 0; i < count; i++) {
        const cairn_vec3 p = random_point(seed, half);
        points[i] = (cairn_vec3){0.8f * p.x - 0.6f * p.y + 2 * size, 0.6f * p.x + 0.8f * p.y, p.z};
    }
    const cairn_hull_def def = cairn_hull_defaults(points, count);
    cairn_shape shape;
    OK(cairn_shape_hull(world, &def, &shape));
    return shape;
}

static double surface_of(const cairn_world *world, cairn_shape shape)
{
    cairn_vec3 corners[768];
    uint32_t count;
    OK(cairn_shape_get_triangles(world, shape, corners, 768, &count));
    double area = 0;
    for (const cairn_vec3 *c = corners; c < corners + count; c += 3)
        area +=
            precise_length(precise_cross(precise_sub(exact(c[1]), exact(c[0])), precise_sub(exact(c[2]), exact(c[0]))));
    return area / 2;
}

// Signed, so that a face which is wound the wrong way counts against the total.
static double face_area(const Cut *made, const cairn_fracture_face *face)
{
    const cairn_vec3 *c = &made->in.corners[face->first_corner];
    double area = 0;
    for (uint32_t i = 2; i < face->corner_count; i++)
        area += precise_dot(exact(face->normal), precise_cross(precise_sub(exact(c[i - 1]), exact(c[0])),
                                                               precise_sub(exact(c[i]), exact(c[0]))));
    return area / 2;
}

static bool chunk_has_edge(const Cut *made, const cairn_fracture_face *first, cairn_vec3 tail, cairn_vec3 head)
{
    for (const cairn_fracture_face *face = first;
         face < made->in.faces + made->in.face_count && face->chunk == first->chunk; face++)
        for (uint32_t i = 0; i < face->corner_count; i++) {
            const cairn_vec3 *c = &made->in.corners[face->first_corner];
            if (precise_length(precise_sub(exact(c[i]), exact(tail))) == 0 &&
                precise_length(precise_sub(exact(c[(i + 1) % face->corner_count]), exact(head))) == 0)
                return true;
        }
    return false;
}

static void assert_watertight(const Cut *made)
{
    const cairn_fracture_face *first = made->in.faces;
    for (const cairn_fracture_face *face = first; face < made->in.faces + made->in.face_count; face++) {
        first = face->chunk == first->chunk ? first : face;
        const cairn_vec3 *c = &made->in.corners[face->first_corner];
        for (uint32_t i = 0; i < face->corner_count; i++)
            assert_true(chunk_has_edge(made, first, c[(i + 1) % face->corner_count], c[i]));
    }
}

// Hulls keep to a ten-thousandth of their size, which is more of a thin one's volume.
static void assert_fills(const cairn_world *world, cairn_shape shape, const Cut *made)
{
    const cairn_mass whole = info_of(world, shape).unit_mass;
    double volume = 0, outer = 0, inner = 0, bonded = 0;
    for (uint32_t i = 0; i < made->in.chunk_count; i++)
        volume += info_of(world, made->in.chunks[i].shape).unit_mass.mass;
    for (const cairn_fracture_face *face = made->in.faces; face < made->in.faces + made->in.face_count; face++)
        *(face->neighbor == CAIRN_NONE ? &outer : &inner) += face_area(made, face);
    for (uint32_t i = 0; i < made->in.bond_count; i++)
        bonded += made->in.bonds[i].area;
    assert_near(volume / whole.mass, 1, 2e-3);
    assert_near(outer / surface_of(world, shape), 1, 2e-3);
    assert_near(2 * bonded, inner, 2e-3 * inner);
    assert_watertight(made);
}

TEST(chunks_fill_any_solid_and_their_outer_faces_cover_it)
{
    for (uint64_t trial = 0; trial < 120; trial++) {
        uint64_t seed = trial;
        cairn_world *world = world_of(restless_def());
        const cairn_shape shape = random_solid(world, &seed);
        cairn_fracture_def def = cairn_fracture_defaults(shape, 1 + (uint32_t)(random_bits(&seed) % 60), trial);
        def.relaxations = (uint32_t)(trial % 3);
        def.grain.y = trial % 4 ? 1 : 6;
        const Cut made = cut(world, def);
        assert_int_equal(made.in.chunk_count, def.site_count);
        assert_fills(world, shape, &made);
        cairn_world_destroy(world);
        cairn_fracture_destroy(made.fracture);
    }
}

static uint32_t nearest_site(const cairn_vec3 *sites, uint32_t count, Precise point, uint32_t but)
{
    uint32_t nearest = but == 0;
    for (uint32_t i = 0; i < count; i++)
        if (i != but && precise_length(precise_sub(exact(sites[i]), point)) <
                            precise_length(precise_sub(exact(sites[nearest]), point)))
            nearest = i;
    return nearest;
}

// Most of the sites crowd round one point, as they do where a bullet strikes.
TEST(every_point_is_in_the_chunk_of_its_nearest_site)
{
    uint64_t seed = 1;
    cairn_vec3 sites[400];
    for (uint32_t i = 0; i < 400; i++) {
        const float spread = powf(10, random_between(&seed, -2, 0));
        sites[i] = random_point(&seed, (cairn_vec3){2 * spread, spread, 0.5f * spread});
    }
    cairn_world *world = world_of(restless_def());
    const cairn_shape box = box_shape(world, 4, 2, 1);
    const Cut made = cut(world, at_sites(box, sites, 400));
    assert_int_equal(made.in.chunk_count, 400);
    assert_fills(world, box, &made);
    for (int trial = 0; trial < 2000; trial++) {
        const float spread = powf(10, random_between(&seed, -2, 0));
        const Precise point = exact(random_point(&seed, (cairn_vec3){2 * spread, spread, 0.5f * spread}));
        const uint32_t chunk = nearest_site(sites, 400, point, CAIRN_NONE);
        const Precise local = precise_sub(point, exact(made.in.chunks[chunk].position));
        for (const cairn_fracture_face *face = made.in.faces; face < made.in.faces + made.in.face_count; face++)
            if (face->chunk == chunk)
                assert_below(
                    precise_dot(exact(face->normal), precise_sub(local, exact(made.in.corners[face->first_corner]))),
                    1e-6);
    }
    cairn_fracture_destroy(made.fracture);
    cairn_world_destroy(world);
}

// Counts the points of a fine grid on the plane between two sites that are in the unit cube, and nearest to those two.
static double sampled_area(const cairn_vec3 *sites, uint32_t count, uint32_t a, uint32_t b, Precise *centroid)
{
    const Precise normal = precise_normalize(precise_sub(exact(sites[b]), exact(sites[a])));
    const Precise middle =
        precise_scale(normal, precise_dot(normal, precise_add(exact(sites[a]), exact(sites[b]))) / 2);
    const Precise u = precise_normalize(precise_cross(normal, (Precise){0.3, 0.5, 0.7})), v = precise_cross(normal, u);
    const double pitch = 0.006;
    uint32_t hits = 0;
    *centroid = (Precise){0, 0, 0};
    for (int i = -150; i <= 150; i++)
        for (int k = -150; k <= 150; k++) {
            const Precise p =
                precise_add(middle, precise_add(precise_scale(u, i * pitch), precise_scale(v, k * pitch)));
            if (fabs(p.x) < 0.5 && fabs(p.y) < 0.5 && fabs(p.z) < 0.5 && nearest_site(sites, count, p, a) == b) {
                hits++;
                *centroid = precise_add(*centroid, p);
            }
        }
    *centroid = precise_scale(*centroid, 1.0 / (hits ? hits : 1));
    return hits * pitch * pitch;
}

TEST(bonds_have_the_area_and_centroid_that_sampling_finds)
{
    uint64_t seed = 2;
    cairn_vec3 sites[8];
    for (uint32_t i = 0; i < 8; i++)
        sites[i] = random_point(&seed, (cairn_vec3){0.5f, 0.5f, 0.5f});
    cairn_world *world = world_of(restless_def());
    const Cut made = cut(world, at_sites(box_shape(world, 1, 1, 1), sites, 8));
    for (uint32_t pair = 0; pair < 64; pair++) {
        const uint32_t a = pair / 8, b = pair % 8;
        if (a >= b)
            continue;
        cairn_bond bond = {0};
        for (uint32_t i = 0; i < made.in.bond_count; i++)
            bond = made.in.bonds[i].a == a && made.in.bonds[i].b == b ? made.in.bonds[i] : bond;
        Precise centroid;
        assert_near(bond.area, sampled_area(sites, 8, a, b, &centroid), 1e-3);
        if (bond.area < 0.02f)
            continue;
        assert_below(precise_length(precise_sub(exact(bond.position), centroid)), 3e-3);
        assert_near(precise_dot(exact(bond.normal), precise_normalize(precise_sub(exact(sites[b]), exact(sites[a])))),
                    1, 1e-6);
    }
    cairn_fracture_destroy(made.fracture);
    cairn_world_destroy(world);
}

// Eight cells meet at every inner corner, which is the worst case for clipping.
TEST(sites_on_a_lattice_give_bricks_that_are_bonded_only_face_to_face)
{
    cairn_vec3 sites[64];
    for (int i = 0; i < 64; i++) {
        const int x = i % 4, y = i / 4 % 4, z = i / 16;
        sites[i] = (cairn_vec3){0.6f * ((float)x - 1.5f), 0.1f * ((float)y - 1.5f), 0.3f * ((float)z - 1.5f)};
    }
    cairn_world *world = world_of(restless_def());
    const cairn_shape box = box_shape(world, 2.4f, 0.4f, 1.2f);
    const Cut made = cut(world, at_sites(box, sites, 64));
    assert_fills(world, box, &made);
    assert_int_equal(made.in.face_count, 6 * 64);
    assert_int_equal(made.in.bond_count, 3 * 48);
    for (const cairn_bond *bond = made.in.bonds; bond < made.in.bonds + made.in.bond_count; bond++) {
        const bool along_x = fabsf(bond->normal.x) > 0.5f;
        assert_near(bond->area, along_x ? 0.03 : fabsf(bond->normal.y) > 0.5f ? 0.18 : 0.06, 1e-6);
        assert_near(fabsf(along_x ? bond->side.z : bond->side.x), along_x ? 0.3 : 0.6, 1e-5);
    }
    cairn_fracture_destroy(made.fracture);
    cairn_world_destroy(world);
}

TEST(a_site_with_no_room_leaves_its_part_to_its_neighbours)
{
    // The second is squeezed between two others, the fourth repeats the first, and the fifth is too far out.
    const cairn_vec3 sites[] = {{-1e-5f, 0, 0}, {0, 0, 0}, {1e-5f, 0, 0}, {-1e-5f, 0, 0}, {0, 9, 0}, {0, -0.6f, 0}};
    cairn_world *world = world_of(restless_def());
    const cairn_shape box = box_shape(world, 1, 1, 1);
    const Cut made = cut(world, at_sites(box, sites, 6));
    assert_int_equal(made.in.chunk_count, 3);
    assert_int_equal(made.in.sites[0], 0);
    assert_int_equal(made.in.sites[1], 2);
    assert_int_equal(made.in.sites[2], 5);
    assert_fills(world, box, &made);
    cairn_fracture_destroy(made.fracture);

    const cairn_fracture_def dust = cairn_fracture_defaults(box_shape(world, 1e-4f, 1e-4f, 1e-4f), 50, 0);
    cairn_fracture *none;
    assert_int_equal(cairn_fracture_create(world, &dust, &none), CAIRN_ERROR_DEGENERATE);
    cairn_world_destroy(world);
}

TEST(sites_that_nearly_coincide_or_line_up_still_fill_the_solid)
{
    for (uint64_t trial = 0; trial < 60; trial++) {
        uint64_t seed = trial;
        cairn_vec3 sites[40];
        const float jitter = powf(10, random_between(&seed, -8, -2));
        for (uint32_t i = 0; i < 40; i++) {
            const cairn_vec3 p = random_point(&seed, (cairn_vec3){0.5f, 0.5f, 0.5f});
            const cairn_vec3 off = random_point(&seed, (cairn_vec3){jitter, jitter, jitter});
            sites[i] =
                (cairn_vec3){roundf(3 * p.x) / 3 + off.x, roundf(3 * p.y) / 3 + off.y, roundf(2 * p.z) / 2 + off.z};
        }
        cairn_world *world = world_of(restless_def());
        const cairn_shape box = box_shape(world, 1, 1, 1);
        const Cut made = cut(world, at_sites(box, sites, 40));
        double volume = 0;
        for (uint32_t i = 0; i < made.in.chunk_count; i++)
            volume += info_of(world, made.in.chunks[i].shape).unit_mass.mass;
        assert_near(volume, 1, 5e-4);
        cairn_fracture_destroy(made.fracture);
        cairn_world_destroy(world);
    }
}

TEST(grain_makes_splinters)
{
    cairn_world *world = world_of(restless_def());
    cairn_fracture_def def = cairn_fracture_defaults(box_shape(world, 1, 5, 1), 200, 3);
    def.grain.y = 5;
    const Cut made = cut(world, def);
    double along = 0, across = 0;
    for (uint32_t i = 0; i < made.in.chunk_count; i++) {
        const cairn_shape_info info = info_of(world, made.in.chunks[i].shape);
        along += info.upper.y - info.lower.y;
        across += info.upper.x - info.lower.x;
    }
    assert_near(along / across, 5, 0.5);
    cairn_fracture_destroy(made.fracture);
    cairn_world_destroy(world);
}

// The two share nothing but the summing of areas. A hull may smooth over a face that is very small.
TEST(finding_bonds_among_the_chunks_gives_those_of_the_cut)
{
    static cairn_bond found[800];
    for (uint64_t trial = 0; trial < 30; trial++) {
        uint64_t seed = trial;
        cairn_world *world = world_of(restless_def());
        const Cut made = cut(world, cairn_fracture_defaults(random_solid(world, &seed), 50, trial));
        cairn_bond_search search = cairn_bond_search_defaults(made.in.chunks, made.in.chunk_count);
        search.gap = 0;
        uint32_t count;
        OK(cairn_bonds_find(world, &search, found, 800, &count));
        double areas[50][50] = {{0}}, mean = 0;
        for (const cairn_bond *bond = made.in.bonds; bond < made.in.bonds + made.in.bond_count; bond++) {
            areas[bond->a][bond->b] = bond->area;
            mean += (double)bond->area / made.in.bond_count;
        }
        for (uint32_t i = 0; i < count; i++)
            areas[found[i].a][found[i].b] -= found[i].area;
        for (uint32_t i = 0; i < 50 * 50; i++)
            assert_near(areas[i / 50][i % 50] / mean, 0, 0.02);
        cairn_fracture_destroy(made.fracture);
        cairn_world_destroy(world);
    }
}

TEST(a_cut_that_runs_out_of_memory_leaves_nothing_behind)
{
    Miser miser = {heap_of_c_library(), 0};
    cairn_world_def world_def = restless_def();
    world_def.allocator = (cairn_allocator){miser_allocate, miser_release, &miser};
    cairn_world *world = world_of(world_def);
    const cairn_fracture_def def = cairn_fracture_defaults(box_shape(world, 1, 1, 1), 12, 0);
    cairn_fracture *fracture = NULL;
    for (int refused = 1; !fracture; refused++) {
        miser.countdown = refused;
        const cairn_status status = cairn_fracture_create(world, &def, &fracture);
        assert_int_equal(status, fracture ? CAIRN_OK : CAIRN_ERROR_OUT_OF_MEMORY);
    }
    assert_int_equal(cairn_fracture_get_contents(fracture).chunks[11].shape.index, 12); // no failure kept a hull
    cairn_world_destroy(world);
    cairn_fracture_destroy(fracture);
    assert_int_equal(miser.heap.used, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_fill_any_solid_and_their_outer_faces_cover_it),
        cmocka_unit_test(every_point_is_in_the_chunk_of_its_nearest_site),
        cmocka_unit_test(bonds_have_the_area_and_centroid_that_sampling_finds),
        cmocka_unit_test(sites_on_a_lattice_give_bricks_that_are_bonded_only_face_to_face),
        cmocka_unit_test(a_site_with_no_room_leaves_its_part_to_its_neighbours),
        cmocka_unit_test(sites_that_nearly_coincide_or_line_up_still_fill_the_solid),
        cmocka_unit_test(grain_makes_splinters),
        cmocka_unit_test(finding_bonds_among_the_chunks_gives_those_of_the_cut),
        cmocka_unit_test(a_cut_that_runs_out_of_memory_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
