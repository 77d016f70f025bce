// Listing the contacts, and the editor that may change them.
#include "runtime/api/command.h"
#include "runtime/world/convert.h"

static cairn_contact describe_contact(const cairn_world *world, uint32_t id, bool flip)
{
    const Simulation *simulation = &world->simulation;
    const Graph *graph = &world->simulation.graph;
    const Bodies *bodies = &world->simulation.bodies;
    const Constraint *constraint = contact_at(graph, id);
    const Manifold *manifold = &simulation->manifolds.items[id];
    const float sign = flip ? -1.0f : 1.0f;
    const Vec3 second = vec_cross(manifold->normal, manifold->tangent);
    const Vec3 friction =
        vec_add_scaled(vec_scale(manifold->tangent, manifold->friction_force.x), second, manifold->friction_force.y);
    cairn_contact contact = {
        .a = body_handle(world, flip ? constraint->b : constraint->a),
        .b = body_handle(world, flip ? constraint->a : constraint->b),
        .part_a = (flip ? manifold->feature_b : manifold->feature_a).part,
        .part_b = (flip ? manifold->feature_a : manifold->feature_b).part,
        .normal = vec_to_api(vec_scale(manifold->normal, sign)),
        .point_count = manifold_point_count(manifold),
        .impulse = manifold_force(manifold) * simulation->rules.dt,
        .friction_impulse = vec_to_api(vec_scale(friction, sign * simulation->rules.dt)),
        .color = constraint->color,
    };
    for (uint32_t i = 0; i < contact.point_count; i++) {
        contact.points[i] =
            position_to_api(position_add(bodies->poses[constraint->b].center, manifold_point(manifold, i)));
        contact.separations[i] = manifold->separations[i];
    }
    return contact;
}

static bool is_in_force(const Constraint *constraint)
{
    return constraint->b != NONE && !(constraint->state & (CONTACT_MUTED | CONTACT_BLANK));
}

// These two count, and write too unless `contacts` is null.
static uint32_t list_body_contacts(const cairn_world *world, uint32_t body, cairn_contact *contacts)
{
    const Graph *graph = &world->simulation.graph;
    const Bodies *bodies = &world->simulation.bodies;
    uint32_t count = 0;
    for (uint32_t entry = bodies->nodes[body].first_pair; entry != NONE;
         entry = next_pair_entry(&graph->pairs, entry)) {
        const Pair *pair = &graph->pairs.slots.items[entry / 2];
        for (uint32_t id = pair->first_contact; id != NONE; id = contact_at(graph, id)->next_in_pair) {
            if (!is_in_force(contact_at(graph, id)))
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
    for (uint32_t id = 0; id < world->simulation.manifolds.count; id++) {
        if (!is_in_force(contact_at(&world->simulation.graph, id)))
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

typedef struct EditorChoice {
    cairn_contact_editor *editor;
    void *context;
} EditorChoice;

static void set_editor(cairn_world *world, void *arguments)
{
    const EditorChoice *choice = arguments;
    world->editor = choice->editor;
    world->editor_context = choice->context;
}

cairn_status cairn_world_set_contact_editor(cairn_world *world, cairn_contact_editor *editor, void *context)
{
    static const Command command = {.apply = set_editor};
    return submit_call(world, CALL_WITH(&(bool){editor != NULL}), &command, &(EditorChoice){editor, context});
}
