#include "runtime/gameplay/character/ram.h"

#include "physics/collision/cast/seek.h"
#include "physics/tuning.h"
#include "runtime/gameplay/character/filter.h"
#include "runtime/gameplay/character/surroundings.h"
#include "runtime/gameplay/character/survey.h"

typedef struct Ramming {
    Seeker seeker; // first, so that its address leads back here
    const Walker *walker;
    Vec3 carried;
    Touch hardest;

    // The body in hand, and the capsule's path through it.
    uint32_t body;
    Vec3 start, direction;
    float length;
} Ramming;

static void take_ram(Seeker *seeker, const Finding *finding)
{
    Ramming *ramming = (Ramming *)seeker;
    const Walker *walker = ramming->walker;
    const float gap = (ramming->length - finding->distance) * vec_dot(finding->normal, ramming->direction);
    const Touch touch = {finding->normal, gap - walker->skin, vec_add(ramming->start, finding->point), ramming->body,
                         finding->feature};
    const bool harder =
        touch.gap < ramming->hardest.gap || (touch.gap == ramming->hardest.gap && touch.body < ramming->hardest.body);
    if (harder && is_deep(walker, &touch) &&
        (!walker_edits(walker, touch.body) ||
         walker_edit(walker, &touch, vec_add(walker->at, vec_scale(touch.normal, touch.gap))).enabled))
        ramming->hardest = touch;
}

// Sweeps the capsule along the path that it took as the body saw it.
static bool test_ram(void *context, uint32_t body)
{
    Ramming *ramming = context;
    const Walker *walker = ramming->walker;
    if (role_of(walker->world, body) != ROLE_KINEMATIC)
        return true;
    const Vec3 path = vec_sub(ramming->carried, walker_travel_of(walker, body, walker->at));
    ramming->length = vec_length(path);
    if (ramming->length <= walker->stride || !walker_meets(walker, body))
        return true;
    ramming->body = body;
    ramming->start = vec_sub(walker->at, path);
    ramming->direction = vec_scale(path, 1 / ramming->length);
    ramming->seeker.reach = ramming->length;
    NearbyBody near = nearby_body(walker, body);
    near.collider.pose.position = position_round(precise_sub(near.frame.center, precise(ramming->start)));
    const Collider capsule = {walker->shape, &walker->filter, {vec_splat(0), QUAT_IDENTITY}};
    seek_along_sweep(&near.collider, &capsule, ramming->direction, &ramming->seeker);
    return true;
}

Touch find_ram(const Walker *walker, Vec3 carried)
{
    Ramming ramming = {.seeker = {.filter = &walker->filter, .skip_inside = true, .found = take_ram},
                       .walker = walker,
                       .carried = carried,
                       .hardest = NO_TOUCH};
    if (walker->world->simulation.bodies.kinematic)
        visit_bodies_near(walker, survey_box(walker, walker->at, CHARACTER_RAM_REACH), LAYER_KINEMATIC, test_ram,
                          &ramming);
    return ramming.hardest;
}
