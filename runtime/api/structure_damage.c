// Damage to bonds. To know what memory it takes, it is dealt once for a trial, and undone.
#include "physics/base/sort.h"
#include "runtime/api/command.h"
#include "runtime/api/indices.h"
#include "runtime/api/structure_checks.h"
#include "runtime/structures/split.h"
#include "runtime/world/convert.h"

#define MOST_DAMAGE 1e30f
#define LEAST_HEALTH 1e-6f // what is left below this is rounding

static Bond *wounded_bond(cairn_world *world, const Wound *wound)
{
    const Fabric fabric = fabric_of(&world->structures, wound->structure);
    return write_bond(&fabric, wound->bond);
}

static void deal(cairn_world *world, Wound *wound)
{
    Bond *bond = wounded_bond(world, wound);
    wound->old_health = bond->health;
    bond->health = bond->health - wound->damage < LEAST_HEALTH ? 0 : bond->health - wound->damage;
}

static bool add_wound(cairn_world *world, uint32_t structure, uint32_t bond, float damage)
{
    if (damage == 0 || fabric_to_read(&world->structures, structure).bonds[bond].health == 0)
        return true;
    if (!ARRAY_RESERVE(&world->heap, world->breakage.wounds, world->breakage.wounds.count + (size_t)1))
        return false;
    ARRAY_PUSH(world->breakage.wounds, ((Wound){structure, bond, damage, 0}));
    return true;
}

static bool plan_wounded_pieces(cairn_world *world)
{
    const uint32_t count = world->breakage.wounds.count;
    uint64_t *bodies = world->step.keys.items;
    for (uint32_t i = 0; i < count; i++) {
        const Wound *wound = &world->breakage.wounds.items[i];
        const Fabric fabric = fabric_to_read(&world->structures, wound->structure);
        bodies[i] = fabric.chunks[fabric.bonds[wound->bond].chunks[0]].body;
    }
    sort_keys(bodies, bodies + count, count);
    for (uint32_t i = 0; i < count; i++)
        if ((!i || bodies[i] != bodies[i - 1]) && !splits_plan_piece(world, (uint32_t)bodies[i]))
            return false;
    return splits_reserve(world);
}

static cairn_status prepare_wounds(const Call *call, cairn_world *world)
{
    Breakage *breakage = &world->breakage;
    const uint32_t count = breakage->wounds.count;
    splits_begin_plan(world);
    if (!count)
        return CAIRN_OK;
    if (!ARRAY_RESERVE(&world->heap, world->step.keys, 2 * (size_t)count) ||
        !ARRAY_RESERVE(&world->heap, breakage->pending.bonds, (size_t)breakage->pending.bonds.count + count))
        return call_out_of_memory(call);
    for (uint32_t i = 0; i < count; i++)
        deal(world, &breakage->wounds.items[i]);
    const bool has_room = plan_wounded_pieces(world);
    for (uint32_t i = count; i--;)
        wounded_bond(world, &breakage->wounds.items[i])->health = breakage->wounds.items[i].old_health;
    return has_room ? CAIRN_OK : fail_for_lack_of_room(call, breakage->fragments.list.count);
}

static void apply_wounds(cairn_world *world, void *arguments)
{
    (void)arguments;
    for (uint32_t i = 0; i < world->breakage.wounds.count; i++) {
        Wound *wound = &world->breakage.wounds.items[i];
        deal(world, wound);
        Bond *bond = wounded_bond(world, wound);
        if (bond->health == 0 && wound->old_health > 0) {
            bond->load = 0;
            report_broken_bond(world, wound->structure, wound->bond);
        }
    }
    splits_apply(world);
}

typedef struct BondDamage {
    cairn_structure structure;
    const uint32_t *bonds;
    uint32_t count;
    float damage;
} BondDamage;

static cairn_status check_bond_damage(Call *call, const void *arguments)
{
    const BondDamage *damage = arguments;
    TRY(check_structure(call, damage->structure));
    TRY(check_number(call, "damage", damage->damage, 0, MOST_DAMAGE));
    if (damage->count)
        TRY(check_pointer(call, "bonds", damage->bonds));
    const uint32_t bonds = call->world->structures.slots.items[damage->structure.index].bond_count;
    for (uint32_t i = 0; i < damage->count; i++)
        if (damage->bonds[i] >= bonds)
            return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "item %u names bond %u, and there are only %u", i,
                             damage->bonds[i], bonds);
    return CAIRN_OK;
}

static cairn_status prepare_bond_damage(const Call *call, cairn_world *world, void *arguments)
{
    const BondDamage *damage = arguments;
    world->breakage.wounds.count = 0;
    for (uint32_t i = 0; i < damage->count; i++)
        if (!add_wound(world, damage->structure.index, damage->bonds[i], damage->damage))
            return call_out_of_memory(call);
    return prepare_wounds(call, world);
}

cairn_status cairn_structure_damage_bonds(cairn_world *world, cairn_structure structure, const uint32_t *bonds,
                                          uint32_t count, float damage)
{
    static const Command command = {.check = check_bond_damage, .prepare = prepare_bond_damage, .apply = apply_wounds};
    return submit_call(world, CALL_WITH_ARRAYS(count, &structure, bonds, &damage), &command,
                       &(BondDamage){structure, bonds, count, damage});
}

typedef struct Blast {
    cairn_position center;
    float radius, damage, edge_damage;
} Blast;

static cairn_status check_blast(Call *call, const void *arguments)
{
    const Blast *blast = arguments;
    TRY(check_position(call, "center", blast->center));
    TRY(check_number(call, "radius", blast->radius, 1e-6f, 1e8f));
    TRY(check_number(call, "damage", blast->damage, 0, MOST_DAMAGE));
    return check_number(call, "edge_damage", blast->edge_damage, 0, MOST_DAMAGE);
}

static bool blast_piece(cairn_world *world, const Blast *blast, uint32_t body)
{
    const Bodies *bodies = &world->simulation.bodies;
    const RigidPiece *piece = &world->structures.pieces.items[body];
    const Position center = position_from_api(blast->center);
    if (!piece->bond_count || body_is_disabled(bodies, body) ||
        vec_length(position_sub(center, bodies->poses[body].center)) > blast->radius + 2 * bodies->motions[body].radius)
        return true;
    const Fabric fabric = fabric_to_read(&world->structures, piece->structure);
    const Vec3 local = point_in_placing(piece_placing(&world->structures, bodies, body), center);
    FOR_EACH_CHUNK(chunk, &fabric, piece)
        FOR_EACH_INTACT_BOND(entry, &fabric, chunk) {
            const float share = vec_length(vec_sub(fabric.bonds[entry / 2].position, local)) / blast->radius;
            if (entry % 2 == 0 && share <= 1 &&
                !add_wound(world, piece->structure, entry / 2,
                           blast->damage + share * (blast->edge_damage - blast->damage)))
                return false;
        }
    return true;
}

static cairn_status prepare_blast(const Call *call, cairn_world *world, void *blast)
{
    world->breakage.wounds.count = 0;
    for (uint32_t body = 0; body < world->structures.pieces.count; body++)
        if (!blast_piece(world, blast, body))
            return call_out_of_memory(call);
    return prepare_wounds(call, world);
}

cairn_status cairn_world_damage(cairn_world *world, cairn_position center, float radius, float damage,
                                float edge_damage)
{
    static const Command command = {.check = check_blast, .prepare = prepare_blast, .apply = apply_wounds};
    return submit_call(world, CALL_WITH(&center, &radius, &damage, &edge_damage), &command,
                       &(Blast){center, radius, damage, edge_damage});
}
