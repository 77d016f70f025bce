#include "runtime/gameplay/character/stand_in.h"

#include "physics/graph/pair_filter.h"
#include "physics/simulation/body_edits.h"
#include "physics/simulation/reshape.h"
#include "runtime/api/body_motion.h"
#include "runtime/gameplay/attachments.h"
#include "runtime/gameplay/character/filter.h"

#define LEAST_MASS 1e-3f // kg

// The next of a body's pairs, from `*entry` on, whose other body has one of the roles; or null.
static const Pair *next_pair_with(const cairn_world *world, uint32_t roles, uint32_t *entry, uint32_t body,
                                  uint32_t *other)
{
    const Pairs *pairs = &world->simulation.graph.pairs;
    while (*entry != NONE) {
        const Pair *pair = &pairs->slots.items[*entry / 2];
        *entry = next_pair_entry(pairs, *entry);
        *other = pair->a == body ? pair->b : pair->a;
        if (role_of(world, *other) & roles)
            return pair;
    }
    return NULL;
}

// Another character touches it only while one of the two is braced, and so passes a blow on.
static bool touches_striker(const Walker *walker)
{
    const uint32_t roles = ROLE_DYNAMIC | ROLE_CHARACTER;
    const cairn_character *character = walker->character;
    const uint32_t ground = character->footing == CAIRN_FOOTING_GROUND ? character->ground.index : NONE;
    uint32_t entry = walker->world->simulation.bodies.nodes[walker->body].first_pair, other;
    for (const Pair *pair; (pair = next_pair_with(walker->world, roles, &entry, walker->body, &other)) != NULL;)
        if (pair->first_contact != NONE && other != ground && walker_meets(walker, other))
            return true;
    return false;
}

bool stand_in_was_struck(const Walker *walker, Blow *blow)
{
    if (walker->body == NONE || role_of(walker->world, walker->body) != ROLE_CHARACTER)
        return false;
    const BodyMotion *motion = &walker->world->simulation.bodies.motions[walker->body];
    const Vec3 change = vec_sub(motion->velocity, vec_from_api(walker->character->body_velocity));
    const Vec3 direction = vec_normalize_or(change, vec_splat(0));
    *blow = (Blow){to_walker(walker, direction), to_walker(walker, motion->velocity), vec_dot(motion->move, direction)};
    return !vec_is_zero(direction) && touches_striker(walker);
}

bool stand_in_carries(const cairn_world *world, const cairn_character *character)
{
    if (body_flags(&world->simulation.bodies, character->body.index) & BODY_JOINED)
        return true;
    const Vec3 up = direction_from_api(character->up);
    for (uint32_t i = 0; i < character->touch_count; i++) {
        const cairn_touch *touch = &character->touches[i];
        if (role_of(world, touch->body.index) == ROLE_DYNAMIC && vec_dot(vec_from_api(touch->normal), up) < -0.5f)
            return true;
    }
    return false;
}

static void take_mass(Simulation *simulation, uint32_t body, const cairn_character *character)
{
    const Bodies *bodies = &simulation->bodies;
    const Geometry *geometry = bodies->poses[body].geometry;
    const bool solid =
        geometry && geometry->has_solid && !geometry->only_static && !(body_flags(bodies, body) & BODY_SENSOR);
    const bool yields = solid && !character->immovable;
    const float mass = max_float(character->mass, LEAST_MASS);
    if (yields && bodies->infos[body].mass != mass) {
        const Vec3 inertia = vec_scale(bodies->infos[body].inertia, mass * inverse_or_zero(bodies->infos[body].mass));
        body_set_mass(
            simulation, body,
            &(MassData){mass, bodies->poses[body].local_center, inertia, bodies->dynamics[body].inertia_axes});
    }
    body_set_yielding(simulation, body, yields);
    if (!(body_flags(bodies, body) & BODY_STANDS_IN))
        write_dynamics(&simulation->bodies, body)->flags |= BODY_STANDS_IN;
}

// Contacts with the level cost more than the move does, and matter only while something may hit it, or has.
static void brace(cairn_world *world, const cairn_character *character)
{
    const uint32_t body = character->body.index;
    Bodies *bodies = &world->simulation.bodies;
    const uint32_t flags = body_flags(bodies, body);
    uint32_t entry = bodies->nodes[body].first_pair, other;
    const bool braced =
        flags & BODY_YIELDS && (flags & BODY_JOINED || !vec_is_zero(vec_from_api(character->skid_velocity)) ||
                                next_pair_with(world, ROLE_DYNAMIC, &entry, body, &other));
    if (braced == ((flags & BODY_BRACED) != 0))
        return;
    write_dynamics(bodies, body)->flags ^= BODY_BRACED;
    body_refilter_pairs(&world->simulation.graph, bodies, body);
}

void stand_in_place(cairn_world *world, const cairn_character *character, Vec3 travel, float tolerance)
{
    if (is_null_body(character->body))
        return;
    Simulation *simulation = &world->simulation;
    const uint32_t body = character->body.index;
    take_mass(simulation, body, character);
    brace(world, character);
    // A body that is left alone can sleep.
    const BodyPose *pose = &simulation->bodies.poses[body];
    const Position position = position_from_api(character->position);
    const Quat rotation = quat_from_y_to(direction_from_api(character->up));
    if (vec_length(position_sub(body_origin(pose), position)) > tolerance ||
        vec_length(vec_sub(pose->rotation.v, rotation.v)) > 1e-6f) {
        body_teleport(simulation, body, position, rotation);
        write_motion(&simulation->bodies, body)->move = travel;
    }
}

void stand_in_set_velocity(cairn_world *world, cairn_character *character, Vec3 velocity)
{
    character->body_velocity = vec_to_api(velocity);
    if (is_null_body(character->body))
        return;
    const BodyMotion *motion = &world->simulation.bodies.motions[character->body.index];
    if (!vec_is_zero(vec_sub(motion->velocity, velocity)) || !vec_is_zero(motion->spin))
        body_set_velocity(&world->simulation, character->body.index, velocity, vec_splat(0));
}

typedef struct Leaning {
    const cairn_world *world;
    uint32_t ground;
    Vec3 force; // N
} Leaning;

static void add_leaning(void *context, const ContactPoint *point)
{
    Leaning *leaning = context;
    if (point->other.index != leaning->ground && role_of(leaning->world, point->other.index) == ROLE_DYNAMIC)
        leaning->force = vec_add(leaning->force, point->force);
}

bool stand_in_hold_out(cairn_world *world, const cairn_character *character)
{
    const Bodies *bodies = &world->simulation.bodies;
    if (is_null_body(character->body) || !(body_flags(bodies, character->body.index) & BODY_BRACED))
        return false;
    Leaning leaning = {.world = world, .ground = character->ground.index};
    visit_contact_points(world, character->body, add_leaning, &leaning);
    const Vec3 up = direction_from_api(character->up), level = vec_across(leaning.force, up);
    const float down = clamp_float(-vec_dot(leaning.force, up), 0, character->mass * vec_length(gravity_of(world)));
    if (vec_is_zero(leaning.force) || vec_length(level) > character->mass * character->skid_deceleration)
        return false;
    push_without_waking(world, character->body, vec_sub(vec_scale(up, down), level), vec_splat(0));
    return true;
}

void stand_in_set_shape(cairn_world *world, const cairn_character *character, cairn_shape shape)
{
    if (is_null_body(character->body) ||
        world->simulation.bodies.infos[character->body.index].shape != character->shape.index)
        return;
    shape_table_retain(&world->shapes, shape.index);
    body_set_geometry(&world->simulation, character->body.index, geometry_of_shape(world, shape), shape.index);
    shape_table_let_go(&world->shapes, &world->heap, character->shape.index);
}
