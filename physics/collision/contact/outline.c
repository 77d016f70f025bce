// Outlines of each kind of convex piece.
#include "physics/collision/contact/outline.h"

#include "physics/collision/contact/quads.h"
#include "physics/collision/shapes/round.h"

#define CAP_CORNERS 16
#define LEVEL_SINE 1e-3f // a cap that is tilted less has its corners at fixed places, so that they keep their ids

// Of the faces around the farthest vertex, the one that looks most nearly along the direction.
static uint32_t leading_face(const Hull *hull, Vec3 direction)
{
    const Wide3 along = wide3_splat(direction);
    const Wide3 vertex = wide3_splat(hull->vertices[hull_farthest(hull, direction).index]);
    const float penalty = 2000 / hull->geometry.outer_radius;
    Leader leader = leader_none();
    for (uint32_t quad = 0; 4 * quad < hull->face_count; quad++) {
        const Wide3 normals = plane_normals(&hull->plane_quads[quad]);
        const Wide below = hull->plane_quads[quad].offset - wide3_dot(normals, vertex);
        leader_offer(&leader, wide3_dot(normals, along) - wide_max(penalty * below - 0.4f, wide_splat(0)), quad);
    }
    return leader_winner(leader).index;
}

// Keeps the farthest corner and its two neighbours, and spreads the rest evenly.
static void thin_out_face(const Convex *convex, const HullFace *face, Vec3 direction, Outline *outline)
{
    const Hull *hull = as_hull(convex->geometry);
    const uint8_t *corners = &hull->corners[face->first];
    uint32_t farthest = 0;
    for (uint32_t i = 1; i < face->count; i++)
        if (vec_dot(vec_sub(hull->vertices[corners[i]], hull->vertices[corners[farthest]]), direction) > 0)
            farthest = i;
    outline->count = MAX_OUTLINE;
    for (uint32_t i = 0; i < MAX_OUTLINE; i++) {
        const uint32_t step = i < 2 ? i : 2 + (i - 2) * (face->count - 2U) / (MAX_OUTLINE - 2);
        const uint32_t vertex = corners[(farthest + face->count - 1 + step) % face->count];
        outline->corners[i] = (Corner){convex_place(convex, hull->vertices[vertex]), vertex};
    }
}

static void hull_outline(const Convex *convex, Vec3 direction, uint32_t index, Outline *outline)
{
    const Hull *hull = as_hull(convex->geometry);
    const Vec3 local = mat_apply_transposed(convex->axes, direction);
    const HullFace *face = &hull->faces[index == NONE ? leading_face(hull, local) : index];
    outline->normal = mat_apply(convex->axes, face->normal);
    outline->facing = vec_dot(face->normal, local);
    if (face->count > MAX_OUTLINE) {
        thin_out_face(convex, face, local, outline);
        return;
    }
    outline->count = face->count;
    for (uint32_t i = 0; i < face->count; i++) {
        const uint32_t vertex = hull->corners[face->first + i];
        outline->corners[i] = (Corner){convex_place(convex, hull->vertices[vertex]), vertex};
    }
}

// The line from the bottom end to the top one, each moved out by its radius.
static void side_outline(const Convex *convex, Vec3 outward, Outline *outline)
{
    const Round *round = as_round(convex->geometry);
    const Vec3 half = vec_scale(convex->axes.y, round->half_height);
    outline->count = 2;
    outline->corners[0] = (Corner){vec_add_scaled(vec_sub(convex->position, half), outward, round->bottom_radius), 0};
    outline->corners[1] = (Corner){vec_add_scaled(vec_add(convex->position, half), outward, round->top_radius), 1};
}

static void cylinder_outline(const Convex *convex, Vec3 direction, Outline *outline)
{
    static const float cosines[CAP_CORNERS] = {
        1,  0.92387953f,  0.70710678f,  0.38268343f,  0, -0.38268343f, -0.70710678f, -0.92387953f,
        -1, -0.92387953f, -0.70710678f, -0.38268343f, 0, 0.38268343f,  0.70710678f,  0.92387953f};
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
    if (radius == 0 || !cap_leads || side_facing > fabsf(local.y)) {
        side_outline(convex, outward, outline);
        return;
    }

    outline->normal = top ? convex->axes.y : vec_negate(convex->axes.y);
    outline->facing = fabsf(local.y);
    outline->count = CAP_CORNERS;
    const Vec3 center = vec_add_scaled(convex->position, outline->normal, round->half_height);
    const Vec3 u = vec_scale(outward, radius), v = vec_cross(outline->normal, u);
    for (uint32_t i = 0; i < CAP_CORNERS; i++) {
        const Vec3 at = vec_add_scaled(vec_add_scaled(center, u, cosines[i]), v, cosines[(i + 12) % CAP_CORNERS]);
        outline->corners[i] = (Corner){at, 2 * i + top};
    }
}

static void triangle_outline(const Convex *triangle, Vec3 direction, Outline *outline)
{
    const float facing = vec_dot(triangle->normal, direction);
    const uint32_t second = facing >= 0 ? 1 : 2;
    outline->normal = vec_scale(triangle->normal, facing >= 0 ? 1.0f : -1.0f);
    outline->facing = fabsf(facing);
    outline->count = 3;
    outline->corners[0] = (Corner){triangle->corners[0], 0};
    outline->corners[1] = (Corner){triangle->corners[second], second};
    outline->corners[2] = (Corner){triangle->corners[3 - second], 3 - second};
}

void outline_toward(const Convex *convex, Vec3 direction, uint32_t face, Outline *outline)
{
    outline->normal = direction;
    outline->facing = 0;
    switch (convex->kind) {
    case CONVEX_POINT:
        outline->count = 1;
        outline->corners[0] = (Corner){vec_add_scaled(convex->position, direction, convex->rounding), 0};
        break;
    case CONVEX_SEGMENT:
    case CONVEX_TAPERED:
        side_outline(convex, direction, outline);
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
        outline->count = 0;
        outline->corners[0] = (Corner){convex->position, 0};
    }
}
