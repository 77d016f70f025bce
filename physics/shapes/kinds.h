// The table of shape kinds. Saved files and cairn_shape_kind count in its order, so a new kind goes at the end.
#pragma once

// A line gives the kind's index, its ShapeType, and the function beside its public API that reads a saved definition
// and puts it through that API's checks.
#define SHAPE_KINDS_TABLE(KIND)                                                                                        \
    KIND(GEOMETRY_SPHERE, sphere_type, read_saved_sphere)                                                              \
    KIND(GEOMETRY_CAPSULE, capsule_type, read_saved_capsule)                                                           \
    KIND(GEOMETRY_BOX, box_type, read_saved_box)                                                                       \
    KIND(GEOMETRY_CYLINDER, cylinder_type, read_saved_cylinder)                                                        \
    KIND(GEOMETRY_HULL, hull_type, read_saved_hull)                                                                    \
    KIND(GEOMETRY_PLANE, plane_type, read_saved_plane)                                                                 \
    KIND(GEOMETRY_MESH, mesh_type, read_saved_mesh)                                                                    \
    KIND(GEOMETRY_HEIGHT_FIELD, height_field_type, read_saved_height_field)                                            \
    KIND(GEOMETRY_COMPOUND, compound_type, read_saved_compound)                                                        \
    KIND(GEOMETRY_INSTANCE, instance_type, read_saved_instance)

#define KIND_INDEX(index, type, reader) index,
typedef enum GeometryKind { SHAPE_KINDS_TABLE(KIND_INDEX) GEOMETRY_KIND_COUNT } GeometryKind;
#undef KIND_INDEX
