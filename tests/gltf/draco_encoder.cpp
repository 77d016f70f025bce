#include "tests/gltf/draco_encoder.h"

#include <cstring>
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

size_t encode_with_draco(PlainMesh mesh, bool edgebreaker, uint8_t *bytes, size_t room)
{
    const uint8_t joints[] = {0, 1, 0, 0}, weights[] = {51, 204, 0, 0};
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(static_cast<int>(mesh.corner_count / 3));
    builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    builder.AddAttribute(draco::GeometryAttribute::GENERIC, 4, draco::DT_UINT8);
    builder.AddAttribute(draco::GeometryAttribute::GENERIC, 4, draco::DT_UINT8);
    const auto corner = [&](uint32_t index) { return &mesh.positions[size_t{3} * mesh.indices[index]]; };
    for (uint32_t i = 0; i < mesh.corner_count; i += 3) {
        const draco::FaceIndex face(i / 3);
        builder.SetAttributeValuesForFace(POSITION_ID, face, corner(i), corner(i + 1), corner(i + 2));
        builder.SetAttributeValuesForFace(JOINTS_ID, face, joints, joints, joints);
        builder.SetAttributeValuesForFace(WEIGHTS_ID, face, weights, weights, weights);
    }
    draco::Encoder encoder;
    encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 14);
    encoder.SetEncodingMethod(edgebreaker ? draco::MESH_EDGEBREAKER_ENCODING : draco::MESH_SEQUENTIAL_ENCODING);
    draco::EncoderBuffer buffer;
    if (!encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok() || buffer.size() > room)
        return 0;
    std::memcpy(bytes, buffer.data(), buffer.size());
    return buffer.size();
}
