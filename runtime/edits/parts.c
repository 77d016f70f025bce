#include "runtime/edits/parts.h"

#include "physics/simulation/reshape.h"

// An edit in progress.
typedef struct Change {
    cairn_world *world;
    uint32_t body, head;
    const Compound *copy;
    uint32_t old_traits;
    Bounds box; // round all that has come or gone
} Change;

PartState body_part_state(const cairn_world *world, uint32_t body, uint32_t id)
{
    const uint32_t head = edits_find(&world->edits, body, EDIT_HEAD);
    if (head != NONE)
        return part_state(world, head, id);
    return id < as_compound(base_geometry(world, body))->part_count ? PART_ENABLED : PART_GONE;
}

uint32_t shape_of_leaf(const cairn_world *world, uint32_t compound, uint32_t id)
{
    const Part *part = &compound_parts(as_compound(world->shapes.slots.items[compound].geometry))[id];
    return shape_table_child(&world->shapes, compound, part->shape);
}

uint32_t body_part_shape(const cairn_world *world, uint32_t body, uint32_t id)
{
    const Edit *edit = edits_get(&world->edits, body, edit_key(EDIT_PART, id));
    return edit && edit->shape != NONE ? edit->shape
                                       : shape_of_leaf(world, world->simulation.bodies.infos[body].shape, id);
}

static uint32_t base_count(const cairn_world *world, uint32_t body)
{
    return as_compound(base_geometry(world, body))->part_count;
}

// The layout in which the body has its own parts, and ids for so many more.
static EditHead head_with_room(const cairn_world *world, uint32_t body, uint32_t more)
{
    EditHead head = head_of_body(world, body);
    const uint32_t needed = head.id_count + (more == 1 && head.vacancies ? 0 : more);
    if (!head.owns_parts || needed > head.room)
        head.room = needed + needed / 2 + 8;
    head.owns_parts = 1;
    return head;
}

static Change begin_change(cairn_world *world, uint32_t body, EditHead layout)
{
    const uint32_t head = body_open_copy(world, body, &layout);
    const Geometry *copy = world->edits.links.items[head].copy;
    return (Change){world, body, head, as_compound(copy), meeting_traits(copy), BOUNDS_EMPTY};
}

static void include_part(Change *change, uint32_t id)
{
    if (part_state(change->world, change->head, id) == PART_ENABLED)
        change->box = bounds_union(change->box, compound_parts(change->copy)[id].bounds);
}

static void end_change(const Change *change)
{
    body_copy_changed(&change->world->simulation, change->body, change->box, change->old_traits);
}

static void refresh(cairn_world *world, uint32_t head, uint32_t id)
{
    copy_refresh(world, head, world->edits.links.items[head].copy, edit_key(EDIT_PART, id));
    copy_written(&world->edits, head, edit_key(EDIT_PART, id));
}

void copy_set_state(cairn_world *world, uint32_t head, uint32_t id, PartState state)
{
    Edits *edits = &world->edits;
    const uint32_t body = edits->records.items[head].body, key = edit_key(EDIT_SPAN, id / SPAN_PARTS);
    uint32_t span = edits_find(edits, body, key);
    if (span == NONE) {
        uint8_t states[SPAN_PARTS];
        for (uint32_t i = 0; i < SPAN_PARTS; i++)
            states[i] = (uint8_t)part_state(world, head, id - id % SPAN_PARTS + i);
        span = edits_add(edits, body, key);
        memcpy(write_edit(edits, span)->states, states, sizeof states);
    }
    write_edit(edits, span)->states[id % SPAN_PARTS] = (uint8_t)state;
    refresh(world, head, id);
}

static void place_part(const Change *change, uint32_t id, const Part *part, uint32_t shape)
{
    Edits *edits = &change->world->edits;
    const uint32_t key = edit_key(EDIT_PART, id), slot = edits_find(edits, change->body, key);
    Edit *edit = write_edit(edits, slot == NONE ? edits_add(edits, change->body, key) : slot);
    edit_hold_shape(change->world, edit, shape);
    edit->part =
        (PlacedPart){part->user_data, part->filter.category, part->filter.mask, part->filter.group, part_flags(part),
                     part->pose,      part->material,        part->density};
}

bool plan_part_state(cairn_world *world, uint32_t body)
{
    const EditHead head = head_of_body(world, body);
    edits_begin_plan(&world->edits);
    return body_promise_copy(world, body, &head, 1);
}

// The ids of the shape's own parts are never given out again.
static void vacate(const Change *change, uint32_t id)
{
    Edits *edits = &change->world->edits;
    const uint32_t slot = edits_find(edits, change->body, edit_key(EDIT_PART, id));
    if (slot != NONE)
        edit_hold_shape(change->world, write_edit(edits, slot), NONE);
    if (id < base_count(change->world, change->body))
        return;
    write_edit(edits, change->head)->head.vacancies++;
    edits->links.items[change->head].lowest_vacancy = min_u32(edits->links.items[change->head].lowest_vacancy, id);
}

void body_set_part_state(cairn_world *world, uint32_t body, uint32_t id, PartState state)
{
    if (body_part_state(world, body, id) == state)
        return;
    Change change = begin_change(world, body, head_of_body(world, body));
    include_part(&change, id);
    if (state == PART_GONE)
        vacate(&change, id);
    copy_set_state(world, change.head, id, state);
    include_part(&change, id);
    end_change(&change);
}

bool plan_part_move(cairn_world *world, uint32_t body)
{
    return plan_part_addition(world, body, 0);
}

// What lies between the two places is not disturbed.
void body_move_part(cairn_world *world, uint32_t body, uint32_t id, Transform pose)
{
    Change change = begin_change(world, body, head_with_room(world, body, 0));
    include_part(&change, id);
    Part part = compound_parts(change.copy)[id];
    part.pose = pose;
    place_part(&change, id, &part, body_part_shape(world, body, id));
    refresh(world, change.head, id);
    end_change(&change);
    change.box = BOUNDS_EMPTY;
    include_part(&change, id);
    end_change(&change);
}

bool plan_part_addition(cairn_world *world, uint32_t body, uint32_t count)
{
    const EditHead head = head_with_room(world, body, count);
    edits_begin_plan(&world->edits);
    return body_promise_copy(world, body, &head, (size_t)count + count / SPAN_PARTS + 2);
}

static uint32_t take_ids(const Change *change, uint32_t count)
{
    Edits *edits = &change->world->edits;
    EditHead *head = &write_edit(edits, change->head)->head;
    if (count > 1 || !head->vacancies) {
        head->id_count += count;
        return head->id_count - count;
    }
    uint32_t *lowest = &edits->links.items[change->head].lowest_vacancy;
    *lowest = max_u32(*lowest, base_count(change->world, change->body));
    while (part_state(change->world, change->head, *lowest) != PART_GONE)
        ++*lowest;
    head->vacancies--;
    return *lowest;
}

static void add_leaf(Change *change, uint32_t id, const Part *part, uint32_t shape)
{
    place_part(change, id, part, shape);
    copy_set_state(change->world, change->head, id, PART_ENABLED);
    include_part(change, id);
}

uint32_t body_add_part(cairn_world *world, uint32_t body, const Part *part, uint32_t shape)
{
    const uint32_t count = geometry_leaves(part->geometry);
    Change change = begin_change(world, body, head_with_room(world, body, count));
    const uint32_t first = take_ids(&change, count);
    if (!geometry_has_parts(part->geometry))
        add_leaf(&change, first, part, shape);
    else
        for (uint32_t i = 0; i < count; i++) {
            const Part leaf = part_within(part, &compound_parts(as_compound(part->geometry))[i]);
            add_leaf(&change, first + i, &leaf, shape_of_leaf(world, shape, i));
        }
    end_change(&change);
    return first;
}
