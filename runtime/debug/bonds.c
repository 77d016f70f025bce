// Structures in debug drawing: their bonds, and the colour of a load.
#include "physics/structures/bond_law.h"
#include "runtime/debug/debug.h"

Color debug_load_color(float load)
{
    static const Vec3 ramp[] = {{70, 110, 190}, {60, 185, 170}, {150, 205, 70}, {245, 190, 50}, {225, 45, 40}};
    const float place = 4 * sqrtf(min_float(load, 1));
    const uint32_t low = min_u32((uint32_t)place, 3);
    const Vec3 color = vec_add_scaled(ramp[low], vec_sub(ramp[low + 1], ramp[low]), place - (float)low);
    return (Color){(uint8_t)color.x, (uint8_t)color.y, (uint8_t)color.z, 255};
}

Color debug_part_color(const Canvas *canvas, uint32_t body, uint32_t part, Color of_body)
{
    const Structures *structures = &canvas->world->structures;
    if (canvas->def->coloring != CAIRN_DEBUG_BY_STRESS || !body_is_piece(structures, body))
        return of_body;
    const RigidPiece *piece = &structures->pieces.items[body];
    const Fabric fabric = fabric_to_read(structures, piece->structure);
    return debug_load_color(chunk_load(&fabric, part == NONE ? piece->first_chunk : part));
}

void debug_draw_bonds(Canvas *canvas, uint32_t body)
{
    const Structures *structures = &canvas->world->structures;
    if (!body_is_piece(structures, body))
        return;
    const RigidPiece *piece = &structures->pieces.items[body];
    const Fabric fabric = fabric_to_read(structures, piece->structure);
    const Placing placing = piece_placing(structures, &canvas->world->simulation.bodies, body);
    const Transform pose = {canvas_place(canvas, placing.origin), placing.rotation};
    FOR_EACH_CHUNK(chunk, &fabric, piece)
        FOR_EACH_INTACT_BOND(entry, &fabric, chunk) {
            const Bond *bond = &fabric.bonds[entry / 2];
            const Vec3 center = transform_point(pose, fabric.chunks[chunk].center),
                       face = transform_point(pose, bond->position);
            if (!canvas_shows(canvas, (Bounds){face, face}))
                continue;
            canvas_line(canvas, center, face, debug_load_color(bond->load));
            if (bond->chunks[1] == NONE)
                canvas_point(canvas, face, debug_load_color(bond->load));
        }
}
