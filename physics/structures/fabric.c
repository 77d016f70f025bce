#include "physics/structures/fabric.h"

Fabric fabric_to_read(const Structures *structures, uint32_t id)
{
    ASSERT(structure_is_live(structures, id));
    const Structure *structure = &structures->slots.items[id];
    return (Fabric){.structure = structure,
                    .chunks = structures->chunks.items + structure->first_chunk,
                    .bonds = structure->bond_count ? structures->bonds.items + structure->first_bond : NULL,
                    .parts = compound_parts(as_compound(structure->geometry))};
}

Fabric fabric_of(Structures *structures, uint32_t id)
{
    Fabric fabric = fabric_to_read(structures, id);
    fabric.store = structures;
    fabric.places = structures->places.items + fabric.structure->first_chunk;
    return fabric;
}

Placing piece_placing(const Structures *structures, const Bodies *bodies, uint32_t body)
{
    const RigidPiece *piece = &structures->pieces.items[body];
    const BodyPose *pose = &bodies->poses[body];
    if (!(piece->flags & PIECE_SINGLE))
        return (Placing){body_origin(pose), pose->rotation};
    const Transform part = fabric_to_read(structures, piece->structure).parts[piece->first_chunk].pose;
    const Quat rotation = quat_mul(pose->rotation, quat_conjugate(part.rotation));
    return (Placing){position_add(body_origin(pose), vec_negate(quat_rotate(rotation, part.position))), rotation};
}

float chunk_load(const Fabric *fabric, uint32_t chunk)
{
    float load = 0;
    FOR_EACH_INTACT_BOND(entry, fabric, chunk)
        load = max_float(load, fabric->bonds[entry / 2].load);
    return load;
}

MassData chunk_mass(const Fabric *fabric, uint32_t chunk)
{
    MassData mass = fabric->parts[chunk].geometry->unit_mass;
    mass.mass *= chunk_density(fabric, chunk);
    mass.inertia = vec_scale(mass.inertia, chunk_density(fabric, chunk));
    return mass;
}

static void weigh_chunk(const Fabric *fabric, uint32_t index)
{
    const Transform pose = fabric->parts[index].pose;
    const MassData mass = chunk_mass(fabric, index);
    const Mat3 matrix = quat_to_matrix(quat_mul(pose.rotation, mass.axes));
    const Vec3 axes[3] = {matrix.x, matrix.y, matrix.z};
    Chunk *chunk = write_chunk(fabric, index);
    chunk->mass = mass.mass;
    chunk->center = transform_point(pose, mass.center);
    chunk->moments = chunk->products = vec_splat(0);
    for (int i = 0; i < 3; i++) {
        const Vec3 a = axes[i];
        chunk->moments = vec_add_scaled(chunk->moments, vec_mul(a, a), vec_at(mass.inertia, i));
        chunk->products =
            vec_add_scaled(chunk->products, (Vec3){a.y * a.z, a.z * a.x, a.x * a.y}, vec_at(mass.inertia, i));
    }
}

void fabric_derive(const Fabric *fabric, uint32_t id)
{
    Structure *structure = write_structure(fabric->store, id);
    for (uint32_t chunk = 0; chunk < structure->chunk_count; chunk++) {
        weigh_chunk(fabric, chunk);
        write_chunk(fabric, chunk)->first_bond = NONE;
    }
    structure->broken_bonds = 0;
    for (uint32_t entry = 2 * structure->bond_count; entry--;) {
        Bond *bond = write_bond(fabric, entry / 2);
        const uint32_t chunk = bond->chunks[entry % 2];
        bond->next[entry % 2] = chunk == NONE ? NONE : fabric->chunks[chunk].first_bond;
        if (chunk != NONE)
            write_chunk(fabric, chunk)->first_bond = entry;
        structure->broken_bonds += entry % 2 && bond->health == 0;
    }
}
