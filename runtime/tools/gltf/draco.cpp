// Draco's decoder behind a C interface. No exception leaves it.
#include "runtime/tools/gltf/draco.h"

#include <cstdio>
#include <draco/compression/decode.h>
#include <exception>

struct DracoMesh {
    draco::Mesh mesh;
};

DracoMesh *gltf_draco_decode(const uint8_t *bytes, size_t size, char cause[DRACO_CAUSE_SIZE])
{
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(bytes), size);
        auto decoded = std::make_unique<DracoMesh>();
        const draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, &decoded->mesh);
        std::snprintf(cause, DRACO_CAUSE_SIZE, "%s", status.error_msg());
        return status.ok() ? decoded.release() : nullptr;
    } catch (const std::exception &exception) {
        std::snprintf(cause, DRACO_CAUSE_SIZE, "%s", exception.what());
        return nullptr;
    }
}

void gltf_draco_free(DracoMesh *mesh)
{
    delete mesh;
}

uint32_t gltf_draco_vertex_count(const DracoMesh *mesh)
{
    return mesh->mesh.num_points();
}

uint32_t gltf_draco_triangle_count(const DracoMesh *mesh)
{
    return mesh->mesh.num_faces();
}

void gltf_draco_indices(const DracoMesh *mesh, double *indices)
{
    for (draco::FaceIndex face(0); face < mesh->mesh.num_faces(); ++face)
        for (const draco::PointIndex &corner : mesh->mesh.face(face))
            *indices++ = corner.value();
}

bool gltf_draco_attribute(DracoMesh *mesh, uint32_t id, uint32_t width, bool normalized, double *values)
{
    const int32_t index = mesh->mesh.GetAttributeIdByUniqueId(id);
    draco::PointAttribute *attribute = index < 0 ? nullptr : mesh->mesh.attribute(index);
    if (!attribute || static_cast<uint32_t>(attribute->num_components()) != width)
        return false;
    attribute->set_normalized(normalized); // the accessor decides that, not the stream
    for (draco::PointIndex vertex(0); vertex < mesh->mesh.num_points(); ++vertex, values += width)
        if (!attribute->ConvertValue(attribute->mapped_index(vertex), static_cast<int8_t>(width), values))
            return false;
    return true;
}
