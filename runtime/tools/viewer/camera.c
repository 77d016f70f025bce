// Moving the camera, and the rays that leave it.
#include "runtime/tools/viewer/camera.h"
#include "runtime/tools/scenes/open.h"
#include "runtime/tools/scenes/vectors.h"
#include "runtime/tools/viewer/list.h"

#define MAX_PITCH 89.0f
#define MIN_DISTANCE 0.01f
#define MAX_DISTANCE 1e5f
#define LARGEST_PROP 20.0f    // m of radius: a larger static body is ground, and need not be seen whole
#define LARGEST_FRAMED 200.0f // m: the reach of one shape that counts, since a plane has no end

Basis basis_looking_from(float yaw, float pitch)
{
    const Vec3 right = {cosf(yaw * DEGREE), 0, -sinf(yaw * DEGREE)};
    const Vec3 back = {-right.z * cosf(pitch * DEGREE), sinf(pitch * DEGREE), right.x * cosf(pitch * DEGREE)};
    return (Basis){from_vec(right), from_vec(vec_cross(back, right)), from_vec(back)};
}

Ray camera_ray(const Camera *camera, Area view, float x, float y)
{
    const Basis basis = basis_looking_from(camera->yaw, camera->pitch);
    const float scale = 2 * CAMERA_SLOPE / view.height;
    Vec3 direction = vec_negate(to_vec(basis.back));
    direction = vec_add_scaled(direction, to_vec(basis.right), (x - view.x - view.width / 2) * scale);
    direction = vec_add_scaled(direction, to_vec(basis.up), (view.y + view.height / 2 - y) * scale);
    return (Ray){moved_by(camera->target, vec_scale(to_vec(basis.back), camera->distance)),
                 from_vec(vec_normalize_or(direction, direction))};
}

void camera_orbit(Camera *camera, float right, float down)
{
    camera->yaw = remainderf(camera->yaw - 180 * right, 360);
    camera->pitch = fminf(fmaxf(camera->pitch + 180 * down, -MAX_PITCH), MAX_PITCH);
}

void camera_pan(Camera *camera, float right, float down)
{
    const Basis basis = basis_looking_from(camera->yaw, camera->pitch);
    const Vec3 shift = vec_add_scaled(vec_scale(to_vec(basis.right), -right), to_vec(basis.up), down);
    const cairn_position target = moved_by(camera->target, vec_scale(shift, 2 * CAMERA_SLOPE * camera->distance));
    if (fmax(fabs(target.x), fmax(fabs(target.y), fabs(target.z))) <= CAIRN_MAX_POSITION)
        camera->target = target;
}

void camera_zoom(Camera *camera, float notches)
{
    camera->distance = fminf(fmaxf(camera->distance * powf(0.88f, notches), MIN_DISTANCE), MAX_DISTANCE);
}

static Bounds body_bounds(const cairn_world *world, cairn_body body, cairn_shape shape)
{
    cairn_body_state state = {0};
    cairn_shape_info info = {0};
    cairn_body_get_state(world, body, &state);
    if (shape.stamp)
        cairn_shape_get_info(world, shape, &info);
    const Bounds own = {vec_max(to_vec(info.lower), vec_splat(-LARGEST_FRAMED)),
                        vec_min(to_vec(info.upper), vec_splat(LARGEST_FRAMED))};
    return bounds_transform(own,
                            (Transform){offset_between((cairn_position){0}, state.position), to_quat(state.rotation)});
}

void camera_frame_world(Camera *camera, const cairn_world *world)
{
    uint32_t count = 0;
    cairn_world_get_bodies(world, NULL, 0, &count);
    cairn_body *bodies = resize_or_exit(NULL, count, sizeof *bodies);
    cairn_world_get_bodies(world, bodies, count, &count);
    Bounds ground = BOUNDS_EMPTY, things = BOUNDS_EMPTY;
    Vec3 mean = {0, 0, 0};
    uint32_t framed = 0;
    for (uint32_t i = 0; i < count; i++) {
        cairn_body_info info = {0};
        cairn_body_get_info(world, bodies[i], &info);
        const Bounds own = body_bounds(world, bodies[i], info.shape);
        if (info.type == CAIRN_BODY_STATIC && vec_length(bounds_half(own)) > LARGEST_PROP &&
            !is_piece(world, bodies[i])) {
            ground = bounds_union(ground, own);
            continue;
        }
        things = bounds_union(things, own);
        mean = vec_add_scaled(mean, vec_sub(bounds_center(own), mean), 1 / (float)++framed);
    }
    free(bodies);
    if (count == 0)
        return;
    Bounds bounds = framed ? things : ground;
    // What hangs above the ground will come down to it.
    if (ground.upper.y > bounds.lower.y - LARGEST_FRAMED)
        bounds.lower.y = fminf(bounds.lower.y, ground.upper.y);
    // The mean keeps a lone projectile from drawing the eye away from the crowd.
    const Vec3 middle = bounds_center(bounds);
    camera->target = (cairn_position){framed ? mean.x : middle.x, middle.y, framed ? mean.z : middle.z};
    const float radius = fmaxf(vec_length(bounds_half(bounds)), MIN_DISTANCE);
    camera->distance = fminf((radius + fminf(radius, 1.5f)) * 0.95f / CAMERA_SLOPE, MAX_DISTANCE);
}
