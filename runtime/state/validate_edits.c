// The records of edits. They are checked before any copy is built from them.
#include "physics/bodies/level.h"
#include "runtime/api/shape_checks.h"
#include "runtime/edits/copies.h"
#include "runtime/state/validate.h"
#include "runtime/world/convert.h"
#include "runtime/world/surfaces.h"

static const Geometry *shape_of(const cairn_world *world, const Edit *edit)
{
    return edit->shape < world->shapes.slots.count ? world->shapes.slots.items[edit->shape].geometry : NULL;
}

static Outline outline_for(const cairn_world *world, const Edit *head)
{
    return head->stamp ? head->outline : outline_of(shape_of(world, head));
}

static bool patch_is_sound(const Outline *field, const Edit *edit)
{
    bool sound = key_index(edit->key) / divide_up(field->count_x, PATCH_SIDE) < divide_up(field->count_z, PATCH_SIDE);
    for (int i = 0; i < PATCH_SIDE * PATCH_SIDE; i++)
        sound &= fabsf(edit->patch.heights[i]) <= MAX_SHAPE_SIZE &&
                 (edit->patch.cells[i] == HOLE || edit->patch.cells[i] < max_u32(field->material_count, 1));
    return sound;
}

static bool part_is_sound(const cairn_world *world, const Edit *edit)
{
    const PlacedPart *part = &edit->part;
    const Quat q = part->pose.rotation;
    const Vec3 far = vec_abs(part->pose.position);
    const cairn_material material = material_to_api(&part->material);
    return shape_of(world, edit) && !geometry_has_parts(shape_of(world, edit)) && far.x <= MAX_SHAPE_SIZE &&
           far.y <= MAX_SHAPE_SIZE && far.z <= MAX_SHAPE_SIZE &&
           fabsf(vec_length_squared(q.v) + q.w * q.w - 1) < 1e-3f && part->density >= 0 && part->density <= 1e12f &&
           part->material.friction_combine <= COMBINE_DEFAULT &&
           part->material.restitution_combine <= COMBINE_DEFAULT &&
           !material_error(&material, &(cairn_status){CAIRN_OK});
}

// Of one body's parts.
typedef struct Census {
    uint32_t present, added;
} Census;

static bool span_is_sound(const cairn_world *world, const Edit *head, const Edit *edit, Census *census)
{
    const uint32_t base_count = outline_for(world, head).part_count;
    bool sound = key_index(edit->key) < divide_up(head->head.id_count, SPAN_PARTS);
    for (uint32_t i = 0; sound && i < SPAN_PARTS; i++) {
        const uint32_t id = key_index(edit->key) * SPAN_PARTS + i;
        if (edit->states[i] == PART_GONE)
            continue;
        const uint32_t part = edits_find_stamped(&world->edits, edit->body, edit->stamp, edit_key(EDIT_PART, id));
        sound = edit->states[i] <= PART_ENABLED && id < head->head.id_count &&
                (id < base_count || (part != NONE && world->edits.records.items[part].shape != NONE));
        census->present++;
        census->added += id >= base_count;
    }
    return sound;
}

static bool record_is_sound(const cairn_world *world, const Edit *head, const Edit *edit, Census *census)
{
    const Outline base = outline_for(world, head);
    if (!base.part_count)
        return key_kind(edit->key) == EDIT_PATCH && edit->shape == NONE && patch_is_sound(&base, edit);
    if (key_kind(edit->key) == EDIT_SPAN)
        return edit->shape == NONE && span_is_sound(world, head, edit, census);
    return key_kind(edit->key) == EDIT_PART && head->head.owns_parts && key_index(edit->key) < head->head.id_count &&
           (edit->shape == NONE || part_is_sound(world, edit));
}

static bool head_is_sound(Outline base, const EditHead *head)
{
    const uint32_t count = base.part_count;
    if (!count)
        return base.count_x - 2 < 1U << EDIT_INDEX_BITS && heads_share_layout(head, &(EditHead){0});
    if (count > MAX_SHAPE_PARTS)
        return false;
    if (head->owns_parts)
        return head->id_count >= count && head->id_count <= MAX_SHAPE_PARTS && head->room >= head->id_count &&
               head->room <= 2 * head->id_count + 8;
    return head->id_count == count && (head->is_piece ? head->room <= count : head->room == count);
}

static bool has_waiting_edit(const Level *level, const Edit *head)
{
    for (uint32_t i = 0; i < level->waiting.count; i++)
        if (level->waiting.items[i].body == head->body && level->waiting.items[i].rows.info.generation == head->stamp)
            return true;
    return false;
}

static bool head_suits_body(const cairn_world *world, uint32_t slot, bool is_whole)
{
    const Bodies *bodies = &world->simulation.bodies;
    const Edit *head = &world->edits.records.items[slot];
    if (!head->stamp)
        return head->body < bodies->slots && body_is_live(bodies, head->body) &&
               bodies->infos[head->body].shape == head->shape;
    if (head->head.is_piece ||
        (head->shape != NONE && !outlines_match(head->outline, outline_of(shape_of(world, head)))))
        return false;
    if (!world->edits.links.items[slot].is_waiting)
        return level_has_body(bodies, head->body, head->stamp);
    return !level_has_body(bodies, head->body, head->stamp) && (!is_whole || has_waiting_edit(&bodies->level, head));
}

// `left` counts down the records that no list has had yet.
static cairn_status validate_body_edits(const Validator *validator, uint32_t slot, bool is_whole, uint32_t *left)
{
    const cairn_world *world = validator->world;
    const Edits *edits = &world->edits;
    const Edit *head = &edits->records.items[slot];
    const Outline base = outline_for(world, head);
    REQUIRE(head_is_sound(base, &head->head), "edit", slot, "it does not suit its shape");
    REQUIRE(head_suits_body(world, slot, is_whole), "edit", slot, "its body does not have its shape");
    Census census = {0};
    uint32_t placed = 0;
    for (uint32_t at = slot; at != NONE; at = edits->records.items[at].next) {
        REQUIRE(at < edits->records.count && edits->records.items[at].body == head->body && (*left)--, "edit", slot,
                "its list is broken");
        const Edit *edit = &edits->records.items[at];
        REQUIRE(edits_find_stamped(edits, edit->body, head->stamp, edit->key) == at, "edit", at,
                "another is of the same place");
        REQUIRE(edits->links.items[at].is_waiting == edits->links.items[slot].is_waiting, "edit", at,
                "only part of its list waits");
        REQUIRE(at == slot || record_is_sound(world, head, edit, &census), "edit", at,
                "it is outside its shape, or has an impossible value");
        placed += key_kind(edit->key) == EDIT_PART && key_index(edit->key) >= base.part_count;
    }
    const uint32_t added_ids = base.part_count ? head->head.id_count - base.part_count : 0;
    REQUIRE(census.present <= head->head.room && placed == added_ids &&
                head->head.vacancies == added_ids - census.added,
            "edit", slot, "its counts of parts are wrong");
    return CAIRN_OK;
}

cairn_status validate_edits(const Validator *validator, bool is_whole)
{
    const Edits *edits = &validator->world->edits;
    uint32_t left = edits->live;
    for (uint32_t slot = 0; slot < edits->records.count; slot++) {
        const Edit *edit = &edits->records.items[slot];
        REQUIRE(edit->body != NONE || edit->shape == NONE, "edit", slot, "it is free, but holds a shape");
        if (edit->body != NONE && edit->key == EDIT_HEAD)
            TRY(validate_body_edits(validator, slot, is_whole, &left));
    }
    REQUIRE(!left, "edit", edits->records.count, "some belong to no body");
    return CAIRN_OK;
}
