// Listing the contacts, and the editor that may change them.
#include "physics/graph/pairs.h"
#include "runtime/api/checks.h"
#include "runtime/world/convert.h"

static cairn_contact describe_contact(const cairn_world *world, uint32_t id, bool flip)
{
    const Space *space = &world->space;
    const Link *link = contact_link(space, id);
    const Manifold *manifold = &space->manifolds.items[id];
    const float sign = flip ? -1.0f : 1.0f;
    const Vec3 second = vec_cross(manifold->normal, manifold->tangent);
    const Vec3 grip = vec_add_scaled(vec_scale(manifold->tangent, manifold->grip.x), second, manifold->grip.y);
    cairn_contact contact = {
        .a = body_handle(world, flip ? link->b : link->a),
        .b = body_handle(world, flip ? link->a : link->b),
        .part_a = (flip ? manifold->feature_b : manifold->feature_a).part,
        .part_b = (flip ? manifold->feature_a : manifold->feature_b).part,
        .normal = vec_to_api(vec_scale(manifold->normal, sign)),
        .point_count = manifold_point_count(manifold),
        .impulse = manifold_force(manifold) * space->dt,
        .friction_impulse = vec_to_api(vec_scale(grip, sign * space->dt)),
        .color = link->color,
    };
    for (uint32_t i = 0; i < contact.point_count; i++) {
        contact.points[i] =
            position_to_api(position_add(space->bodies.poses[link->b].center, manifold_point(manifold, i)));
        contact.separations[i] = manifold->separations[i];
    }
    return contact;
}

static bool is_in_force(const Link *link)
{
    return link->b != NONE && !(link->state & (LINK_MUTED | LINK_BLANK));
}

// These two count, and write too unless `contacts` is null.
static uint32_t list_body_contacts(const cairn_world *world, uint32_t body, cairn_contact *contacts)
{
    const Space *space = &world->space;
    uint32_t count = 0;
    for (uint32_t entry = space->bodies.nodes[body].first_pair; entry != NONE; entry = next_pair_entry(space, entry)) {
        const Pair *pair = &space->pairs.items[entry / 2];
        for (uint32_t id = pair->first_link; id != NONE; id = contact_link(space, id)->next_in_pair) {
            if (!is_in_force(contact_link(space, id)))
                continue;
            if (contacts)
                contacts[count] = describe_contact(world, id, pair->b == body);
            count++;
        }
    }
    return count;
}

static uint32_t list_all_contacts(const cairn_world *world, cairn_contact *contacts)
{
    uint32_t count = 0;
    for (uint32_t id = 0; id < world->space.manifolds.count; id++) {
        if (!is_in_force(contact_link(&world->space, id)))
            continue;
        if (contacts)
            contacts[count] = describe_contact(world, id, false);
        count++;
    }
    return count;
}

cairn_status cairn_body_get_contacts(const cairn_world *world, cairn_body body, cairn_contact *contacts,
                                     uint32_t capacity, uint32_t *count)
{
    BEGIN_CALL(world);
    TRY(check_body(&call, "body", body));
    TRY(check_list(&call, contacts, capacity, list_body_contacts(world, body.index, NULL), count));
    list_body_contacts(world, body.index, contacts);
    return CAIRN_OK;
}

cairn_status cairn_world_get_contacts(const cairn_world *world, cairn_contact *contacts, uint32_t capacity,
                                      uint32_t *count)
{
    BEGIN_CALL(world);
    TRY(check_list(&call, contacts, capacity, list_all_contacts(world, NULL), count));
    list_all_contacts(world, contacts);
    return CAIRN_OK;
}

cairn_status cairn_world_set_contact_editor(cairn_world *world, cairn_contact_editor *editor, void *context)
{
    BEGIN_EDIT(world);
    world->editor = editor;
    world->editor_context = context;
    return CAIRN_OK;
}
