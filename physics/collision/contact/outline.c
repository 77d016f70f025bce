// Outlines of each kind of convex piece.
#include "physics/collision/contact/outline.h"

#include "physics/shapes/hull/faces.h"

_Static_assert(MAX_OUTLINE == MAX_FACE_CORNERS, "an outline holds a face");

#define LEVEL_SINE 1e-3f // a cylinder that is tilted less leans no way in particular

// The lowest point of a shallow cap runs round its rim faster than steps can follow. A corner that chased it would sink
// at each roll and be pushed out again, which keeps a coin rocking. So only a steep cap touches at that point. The
// others have 16 or 32 corners at fixed places: as few as leave the rim at most 0.3% of its radius below them.
#define FINE_SINE 0.15f
#define STEEP_SINE 0.5f
#define COARSE_BULGE 0.0193f // of the radius: how far the rim stands out between two of 16 corners
#define FINE_BULGE 0.0049f   // and of 32

static void hull_outline(const Convex *convex, Vec3 direction, uint32_t index, Outline *outline)
{
    const Hull *hull = as_hull(convex->geometry);
    const Vec3 local = mat_apply_transposed(convex->axes, direction);
    const HullFace *face = &hull_faces(hull)[index == NONE ? leading_face(hull, local) : index];
    const uint32_t count = min_u32(face->count, MAX_OUTLINE);
    const uint8_t *corners = &hull_corners(hull)[face->first];
    uint8_t kept[MAX_OUTLINE];
    if (face->count > MAX_OUTLINE) {
        thin_out_face(hull, face, local, kept);
        corners = kept;
    }
    outline->normal = mat_apply(convex->axes, face->normal);
    outline->facing = vec_dot(face->normal, local);
    outline->count = count;
    const WideMat3 axes = {wide3_splat(convex->axes.x), wide3_splat(convex->axes.y), wide3_splat(convex->axes.z)};
    for (uint32_t quad = 0; 4 * quad < count; quad++) {
        uint32_t ids[4];
        UNROLLED
        for (uint32_t lane = 0; lane < 4; lane++)
            ids[lane] = corners[(4 * quad + lane) * (4 * quad + lane < count)];
        // The fourth float of the last vertex is the start of the next array in the hull's block.
        const Records vertices = records_at(hull_vertices(hull), sizeof(Vec3), ids);
        outline->corners[quad] =
            wide3_add(wide3_splat(convex->position), wide_mat_apply(&axes, wide3_of(wide_load(&vertices, 0))));
        outline->ids[quad] = (WideInt){(int32_t)ids[0], (int32_t)ids[1], (int32_t)ids[2], (int32_t)ids[3]};
    }
}

static void point_outline(Vec3 point, uint32_t count, Outline *outline)
{
    outline->count = count;
    outline->corners[0] = wide3_splat(point);
    outline->ids[0] = wide_splat_int(0);
}

// The line from the bottom end to the top one, each moved out by its radius.
static void side_outline(const Convex *convex, Vec3 outward, Outline *outline)
{
    const Round *round = as_round(convex->geometry);
    const Wide heights = round->half_height * (Wide){-1, 1, -1, -1};
    const Wide radii = {round->bottom_radius, round->top_radius, round->bottom_radius, round->bottom_radius};
    const Wide3 ends = wide3_add_scaled(wide3_splat(convex->position), wide3_splat(convex->axes.y), heights);
    outline->count = 2;
    outline->corners[0] = wide3_add_scaled(ends, wide3_splat(outward), radii);
    outline->ids[0] = (WideInt){0, 1, 0, 0};
}

// Each quad is a quarter of a turn, or with `fine` an eighth.
static void cap_outline(const Convex *convex, bool top, bool fine, Outline *outline)
{
    static const Wide cosines[2] = {{1, 0.92387953f, 0.70710678f, 0.38268343f},
                                    {1, 0.98078528f, 0.92387953f, 0.83146961f}};
    static const Wide sines[2] = {{0, 0.38268343f, 0.70710678f, 0.92387953f},
                                  {0, 0.19509032f, 0.38268343f, 0.55557023f}};
    const Round *round = as_round(convex->geometry);
    outline->normal = top ? convex->axes.y : vec_negate(convex->axes.y);
    outline->count = fine ? 32 : 16;
    const Wide3 center = wide3_splat(vec_add_scaled(convex->position, outline->normal, round->half_height));
    Vec3 u = vec_scale(convex->axes.x, top ? round->top_radius : round->bottom_radius);
    for (int quad = 0; quad < (fine ? 8 : 4); quad++) {
        const Vec3 v = vec_cross(outline->normal, u);
        outline->corners[quad] =
            wide3_add_scaled(wide3_add_scaled(center, wide3_splat(u), cosines[fine]), wide3_splat(v), sines[fine]);
        outline->ids[quad] = ((WideInt){0, 1, 2, 3} + 4 * quad) * (fine ? 2 : 4) + (int32_t)top;
        u = fine ? vec_scale(vec_add(u, v), 0.70710678f) : v;
    }
}

static void cylinder_outline(const Convex *convex, Vec3 direction, Outline *outline)
{
    const Round *round = as_round(convex->geometry);
    const Vec3 local = mat_apply_transposed(convex->axes, direction);
    const float sine = sqrtf(square(local.x) + square(local.z));
    const Vec3 outward =
        sine > LEVEL_SINE ? mat_apply(convex->axes, (Vec3){local.x / sine, 0, local.z / sine}) : convex->axes.x;
    const float height = 2 * round->half_height, narrowing = round->bottom_radius - round->top_radius;
    const float side_facing = (height * sine + narrowing * local.y) / sqrtf(square(height) + square(narrowing));
    const bool top = local.y > 0;
    const float radius = top ? round->top_radius : round->bottom_radius;
    const bool cap_leads = (height * local.y > narrowing * sine) == top;
    if (radius == 0 || !cap_leads || side_facing > fabsf(local.y) || sine > STEEP_SINE) {
        side_outline(convex, outward, outline);
        return;
    }
    const bool fine = sine > FINE_SINE;
    cap_outline(convex, top, fine, outline);
    outline->shortfall = (fine ? FINE_BULGE : COARSE_BULGE) * radius * sine;
    outline->facing = fabsf(local.y);
}

_Static_assert(MAX_FACE_CORNERS <= MAX_OUTLINE, "a face fits an outline");

static void general_outline(const Convex *convex, Vec3 direction, Outline *outline)
{
    const ShapeType *type = shape_type(convex->geometry);
    const Vec3 local = mat_apply_transposed(convex->axes, direction);
    Vec3 normal, corners[MAX_FACE_CORNERS];
    const uint32_t count = type->face ? type->face(convex->geometry, local, &normal, corners) : 0;
    if (!count) {
        point_outline(vec_add_scaled(convex_support(convex, direction), direction, convex->rounding), 1, outline);
        return;
    }
    outline->normal = mat_apply(convex->axes, normal);
    outline->facing = vec_dot(normal, local);
    outline->count = count;
    for (uint32_t quad = 0; 4 * quad < count; quad++) {
        const WideInt ids = ((WideInt){0, 1, 2, 3} + (int32_t)(4 * quad)) & lanes_below(quad, count);
        outline->ids[quad] = ids;
        outline->corners[quad] =
            quad_of_points(convex_place(convex, corners[ids[0]]), convex_place(convex, corners[ids[1]]),
                           convex_place(convex, corners[ids[2]]), convex_place(convex, corners[ids[3]]));
    }
}

static void triangle_outline(const Convex *triangle, Vec3 direction, Outline *outline)
{
    const float facing = vec_dot(triangle->normal, direction);
    const int32_t second = facing >= 0 ? 1 : 2;
    outline->normal = vec_scale(triangle->normal, facing >= 0 ? 1.0f : -1.0f);
    outline->facing = fabsf(facing);
    outline->count = 3;
    const Vec3 *c = triangle->corners;
    outline->corners[0] = quad_of_points(c[0], c[second], c[3 - second], c[0]);
    outline->ids[0] = (WideInt){0, second, 3 - second, 0};
}

void outline_toward(const Convex *convex, Vec3 direction, uint32_t face, Outline *outline)
{
    outline->normal = direction;
    outline->facing = outline->shortfall = 0;
    switch (convex->kind) {
    case CONVEX_POINT:
        point_outline(vec_add_scaled(convex->position, direction, convex->rounding), 1, outline);
        break;
    case CONVEX_SEGMENT:
    case CONVEX_TAPERED:
        side_outline(convex, direction, outline);
        break;
    case CONVEX_GENERAL:
    case CONVEX_NONE: // no piece has this form
        general_outline(convex, direction, outline);
        break;
    case CONVEX_CYLINDER:
        cylinder_outline(convex, direction, outline);
        break;
    case CONVEX_HULL:
        hull_outline(convex, direction, face, outline);
        break;
    case CONVEX_TRIANGLE:
        triangle_outline(convex, direction, outline);
        break;
    case CONVEX_PLANE:
        outline->normal = convex->axes.y;
        outline->facing = 2; // a plane cannot be clipped, so it must be the one that clips
        point_outline(convex->position, 0, outline);
    }
}
