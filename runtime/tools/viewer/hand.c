// Picking with a ray, dragging with a joint, and throwing.
#include "runtime/tools/viewer/hand.h"
#include "runtime/tools/scenes/vectors.h"
#include "runtime/tools/viewer/pieces.h"

#define REACH 100.0f      // camera distances
#define BALL_SHARE 0.025f // of the camera's distance: a ball's radius
#define BALL_WEIGHT 30    // times the mass of what it is aimed at
#define FLIGHT_TIME 0.6f  // s to the camera's target

// Static bodies are passed over, so that what lies behind a see-through wall can be reached.
static bool pick(const cairn_world *world, const Camera *camera, Ray ray, cairn_hit *hit)
{
    cairn_query query = cairn_query_ray(ray.origin, ray.direction, REACH * camera->distance);
    query.flags = CAIRN_QUERY_SKIP_STATIC | CAIRN_QUERY_SKIP_KINEMATIC | CAIRN_QUERY_SKIP_INSIDE;
    uint32_t count = 0;
    return cairn_world_query(world, &query, hit, 1, &count) == CAIRN_OK && count > 0;
}

static float depth_per_metre(const Camera *camera, Ray ray)
{
    return -vec_dot(to_vec(ray.direction), to_vec(basis_looking_from(camera->yaw, camera->pitch).back));
}

void hand_point(Hand *hand, const cairn_world *world, const Camera *camera, Ray ray)
{
    cairn_query query = cairn_query_ray(ray.origin, ray.direction, REACH * camera->distance);
    query.flags = CAIRN_QUERY_SKIP_INSIDE;
    cairn_hit hit;
    uint32_t count = 0;
    const bool found =
        pick(world, camera, ray, &hit) || (cairn_world_query(world, &query, &hit, 1, &count) == CAIRN_OK && count > 0);
    hand->picked = found ? hit.body : (cairn_body){0, 0};
}

bool hand_grab(Hand *hand, cairn_world *world, const Camera *camera, Ray ray)
{
    hand_release(hand, world);
    cairn_hit hit;
    cairn_joint_def def;
    if (!pick(world, camera, ray, &hit) || cairn_joint_def_drag(world, hit.body, hit.point, &def) != CAIRN_OK)
        return false;
    hand->picked = hit.body;
    hand->depth = hit.distance * depth_per_metre(camera, ray);
    return cairn_joint_create(world, &def, &hand->drag) == CAIRN_OK;
}

void hand_move(const Hand *hand, cairn_world *world, const Camera *camera, Ray ray)
{
    const Vec3 reach = vec_scale(to_vec(ray.direction), hand->depth / depth_per_metre(camera, ray));
    if (cairn_joint_exists(world, hand->drag))
        cairn_joint_set_target(world, hand->drag, moved_by(ray.origin, reach));
}

void hand_release(Hand *hand, cairn_world *world)
{
    if (cairn_joint_exists(world, hand->drag))
        cairn_joint_destroy(world, hand->drag);
    hand->drag = (cairn_joint){0};
}

// Checkpoints may still need the last shape, so it stays in the world.
static cairn_status choose_ball(Hand *hand, cairn_world *world, float radius)
{
    if (radius < 1.5f * hand->ball_radius && radius > hand->ball_radius / 1.5f)
        return CAIRN_OK;
    const cairn_status status = cairn_shape_sphere(world, radius, &hand->ball);
    hand->ball_radius = status == CAIRN_OK ? radius : 0;
    return status;
}

cairn_status hand_throw(Hand *hand, cairn_world *world, const Camera *camera, Ray ray)
{
    const cairn_status status = choose_ball(hand, world, BALL_SHARE * camera->distance);
    if (status != CAIRN_OK)
        return status;
    cairn_body_def def = cairn_body_defaults(hand->ball);
    def.flags = CAIRN_BODY_BULLET;
    def.density = 50;
    float range = camera->distance;
    cairn_hit hit;
    cairn_body_info aimed_at;
    if (pick_piece(world, ray, REACH * camera->distance, &hit, &def.mass)) {
        def.mass = fminf(BALL_WEIGHT * def.mass, 1e15f);
        range = hit.distance;
    } else if (pick(world, camera, ray, &hit) && cairn_body_get_info(world, hit.body, &aimed_at) == CAIRN_OK) {
        def.mass = fminf(BALL_WEIGHT * aimed_at.mass.mass, 1e15f);
        range = hit.distance;
    }
    // It is lobbed by as much as it will drop on the way.
    cairn_settings settings = {0};
    cairn_world_get_settings(world, &settings);
    const float speed = fminf(fmaxf(camera->distance / FLIGHT_TIME, 10), 300),
                lead = fminf(4 * hand->ball_radius, range / 2);
    def.position = moved_by(ray.origin, vec_scale(to_vec(ray.direction), lead));
    def.velocity = from_vec(
        vec_add_scaled(vec_scale(to_vec(ray.direction), speed), to_vec(settings.gravity), (lead - range) / speed / 2));
    return cairn_body_create(world, &def, NULL);
}

void hand_draw(const Hand *hand, const cairn_world *world, cairn_position origin, cairn_debug_drawing *drawing)
{
    cairn_joint_state state;
    if (!cairn_joint_exists(world, hand->drag) || cairn_joint_get_state(world, hand->drag, &state) != CAIRN_OK)
        return;
    const cairn_debug_line line = {from_vec(offset_between(origin, state.frame_a.position)),
                                   from_vec(offset_between(origin, state.frame_b.position)),
                                   {255, 255, 255, 255}};
    drawing->lines[drawing->line_count++] = line;
    drawing->points[drawing->point_count++] = (cairn_debug_point){line.from, line.color};
    drawing->points[drawing->point_count++] = (cairn_debug_point){line.to, line.color};
}
