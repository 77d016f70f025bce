#include "physics/bodies/body_traits.h"

#include "physics/tuning.h"

// Triangles have no thickness of their own, so a mesh takes that of the slab whose mass is spread as its own is.
static float half_thickness(const Geometry *geometry)
{
    if (geometry->inner_radius > 0)
        return geometry->inner_radius;
    const Vec3 moments = geometry->unit_mass.inertia;
    const float spread = moments.x + moments.y + moments.z - 2 * max_float(moments.x, max_float(moments.y, moments.z));
    const float slab = sqrtf(max_float(1.5f * spread * inverse_or_zero(geometry->unit_mass.mass), 0));
    const float most = THICKEST_MESH * geometry->outer_radius;
    return geometry->unit_mass.mass > 0 ? clamp_float(slab, THINNEST_MESH * geometry->outer_radius, most) : most;
}

void body_derive_extents(Bodies *bodies, uint32_t body)
{
    BodyPose *pose = write_pose(bodies, body);
    BodyMotion *motion = write_motion(bodies, body);
    BodyBox *box = write_box(bodies, body);
    const Geometry *geometry = pose->geometry;
    if (!geometry) {
        pose->size = motion->radius = SHAPELESS_RADIUS;
        motion->lever = box->rounding = 0;
        motion->thickness = HUGE_FLOAT;
        box->core_center = box->core_half = vec_splat(0);
        return;
    }
    motion->radius = geometry->outer_radius + vec_length(vec_sub(pose->local_center, geometry->unit_mass.center));
    motion->lever = max_float(motion->radius - geometry->rounding, 0);
    motion->thickness = half_thickness(geometry);
    pose->size = geometry_scale(geometry);
    bodies->had_sensors |= geometry->has_sensor;
    box->core_center = vec_sub(bounds_center(geometry->core), pose->local_center);
    box->core_half = bounds_half(geometry->core);
    box->rounding = geometry->rounding;
}

static bool has_special_surface(const Bodies *bodies, uint32_t body)
{
    const Material *material = &bodies->infos[body].material;
    return material->static_friction > material->friction || material->restitution > 0 ||
           material->rolling_resistance > 0 || !vec_is_zero(material->surface_velocity) ||
           body_flags(bodies, body) & (BODY_EDITED | BODY_LOCKS_MOVE);
}

void body_derive_dynamics(Bodies *bodies, uint32_t body)
{
    const BodyInfo *info = &bodies->infos[body];
    BodyDynamics *dynamics = write_dynamics(bodies, body);
    const bool dynamic = bodies->nodes[body].type == BODY_DYNAMIC;
    const bool yields = dynamics->flags & BODY_YIELDS;
    bodies->had_sensors |= (dynamics->flags & BODY_SENSOR) != 0;
    const Vec3 moments = dynamic && !yields ? info->inertia : vec_splat(0);
    dynamics->inverse_mass = dynamic ? inverse_or_zero(info->mass) : 0;
    dynamics->inverse_inertia =
        (Vec3){inverse_or_zero(moments.x), inverse_or_zero(moments.y), inverse_or_zero(moments.z)};
    dynamics->gravity_factor = dynamics->inverse_mass > 0 && !yields ? info->gravity_factor : 0;

    const float least = min_float(moments.x, min_float(moments.y, moments.z));
    const float most = max_float(moments.x, max_float(moments.y, moments.z));
    const bool gyroscopic = least > 0 && most > 1.0001f * least && !(dynamics->flags & BODY_LOCKS_TURN);
    dynamics->flags &= ~(uint32_t)(BODY_GYROSCOPIC | BODY_DRIVEN | BODY_SPECIAL_SURFACE);
    dynamics->flags |= bodies->nodes[body].type == BODY_KINEMATIC ? BODY_DRIVEN : 0;
    dynamics->flags |=
        (gyroscopic ? BODY_GYROSCOPIC : 0) | (has_special_surface(bodies, body) ? BODY_SPECIAL_SURFACE : 0);
}

void body_store_mass(Bodies *bodies, uint32_t body, const MassData *mass)
{
    write_info(bodies, body)->mass = mass->mass;
    write_info(bodies, body)->inertia = mass->inertia;
    write_dynamics(bodies, body)->inertia_axes = mass->axes;
    write_pose(bodies, body)->local_center = mass->center;
}

void body_place(BodyPose *pose, Position position, Quat rotation)
{
    pose->rotation = rotation;
    pose->center = position_add(position, quat_rotate(rotation, pose->local_center));
}

void body_store_velocity(Bodies *bodies, uint32_t body, Vec3 velocity, Vec3 spin)
{
    const uint32_t type = bodies->nodes[body].type;
    const uint32_t locks = type == BODY_DYNAMIC ? body_flags(bodies, body) : type == BODY_STATIC ? UINT32_MAX : 0;
    write_motion(bodies, body)->velocity = without_locked(velocity, locks, BODY_LOCK_X);
    write_motion(bodies, body)->spin = without_locked(spin, locks, BODY_LOCK_TURN_X);
}
