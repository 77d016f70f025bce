#include "physics/shapes/compound.h"
#include "physics/shapes/height_field.h"
#include "physics/shapes/hull.h"
#include "physics/shapes/mesh.h"
#include "physics/shapes/round.h"
#include "runtime/state/saved_shapes.h"

static void write_material(Writer *writer, const Material *m)
{
    write_floats(writer, (const float[]){m->friction, m->static_friction, m->restitution, m->rolling_resistance}, 4);
    write_floats(writer, &m->surface_velocity, 3);
    write_u32(writer, m->friction_combine);
    write_u32(writer, m->restitution_combine);
    write_u32(writer, m->id);
}

static void write_materials(Writer *writer, const Material *materials, uint32_t count)
{
    write_u32(writer, count);
    for (uint32_t i = 0; i < count; i++)
        write_material(writer, &materials[i]);
}

static void write_points(Writer *writer, const Vec3 *points, uint32_t count)
{
    write_u32(writer, count);
    write_floats(writer, points, 3 * (size_t)count);
}

// One with no area keeps its place, as three times the first vertex.
static MeshTriangle given_triangle(const Mesh *mesh, uint32_t index)
{
    return mesh->slots[index] == NONE ? (MeshTriangle){0} : mesh->triangles[mesh->slots[index]];
}

static void write_mesh(Writer *writer, const Mesh *mesh)
{
    write_materials(writer, mesh->materials, mesh->material_count);
    write_points(writer, mesh->vertices, mesh->vertex_count);
    write_u32(writer, mesh->one_sided);
    write_u32(writer, mesh->slot_count);
    for (uint32_t i = 0; i < mesh->slot_count; i++) {
        const MeshTriangle triangle = given_triangle(mesh, i);
        write_numbers(writer, triangle.vertices, sizeof(uint32_t), 3);
    }
    for (uint32_t i = 0; i < mesh->slot_count; i++) {
        const uint16_t material = given_triangle(mesh, i).material;
        write_numbers(writer, &material, sizeof material, 1);
    }
}

static void write_height_field(Writer *writer, const HeightField *field)
{
    write_materials(writer, field->materials, field->material_count);
    write_floats(writer, (const float[]){field->spacing_x, field->spacing_z}, 2);
    write_u32(writer, field->count_x);
    write_u32(writer, field->count_z);
    write_floats(writer, field->heights, (size_t)field->count_x * field->count_z);
    for (uint32_t i = 0; i < (field->count_x - 1) * (field->count_z - 1); i++)
        write_numbers(writer, &field->cells[i].material, sizeof(uint16_t), 1);
}

static void write_compound(Writer *writer, const Compound *compound, const PartRecord *records)
{
    write_u32(writer, compound->part_count);
    for (uint32_t i = 0; i < compound->part_count; i++) {
        const Part *part = &compound->parts[i];
        write_u32(writer, records[i].shape.index);
        write_u32(writer, (part->sensor ? SAVED_PART_SENSOR : 0) | (part->has_material ? SAVED_PART_MATERIAL : 0) |
                              (part->has_filter ? SAVED_PART_FILTER : 0));
        write_floats(writer, &part->pose.position, 3);
        write_floats(writer, &part->pose.rotation, 4);
        write_material(writer, &part->material);
        write_numbers(writer, (const uint64_t[]){part->filter.category, part->filter.mask}, sizeof(uint64_t), 2);
        write_u32(writer, (uint32_t)part->filter.group);
    }
}

static void write_shape(Writer *writer, const ShapeSlot *slot)
{
    const Geometry *geometry = slot->geometry;
    write_u32(writer, geometry->kind);
    switch (geometry->kind) {
    case GEOMETRY_SPHERE:
        write_floats(writer, &geometry->rounding, 1);
        break;
    case GEOMETRY_CAPSULE:
    case GEOMETRY_CYLINDER: {
        const Round *round = as_round(geometry);
        write_floats(writer, (const float[]){round->half_height, round->bottom_radius, round->top_radius}, 3);
        break;
    }
    case GEOMETRY_BOX:
        write_floats(writer, &geometry->core.upper, 3);
        break;
    case GEOMETRY_HULL:
        write_points(writer, as_hull(geometry)->vertices, as_hull(geometry)->vertex_count);
        break;
    case GEOMETRY_PLANE:
        break;
    case GEOMETRY_MESH:
        write_mesh(writer, as_mesh(geometry));
        break;
    case GEOMETRY_HEIGHT_FIELD:
        write_height_field(writer, as_height_field(geometry));
        break;
    case GEOMETRY_COMPOUND:
        write_compound(writer, as_compound(geometry), slot->parts);
        break;
    }
}

void write_shapes(Writer *writer, const ShapeTable *table)
{
    write_u32(writer, table->slots.count);
    write_u32(writer, table->first_free);
    for (uint32_t i = 0; i < table->slots.count; i++) {
        write_u32(writer, table->slots.items[i].generation);
        write_u32(writer, table->slots.items[i].next_free);
    }
    // Compounds come last, after all their parts.
    write_u32(writer, table->live);
    for (int compounds = 0; compounds < 2; compounds++)
        for (uint32_t i = 0; i < table->slots.count; i++) {
            const ShapeSlot *slot = &table->slots.items[i];
            if (slot->geometry && (slot->geometry->kind == GEOMETRY_COMPOUND) == compounds) {
                write_u32(writer, i);
                write_shape(writer, slot);
            }
        }
}
