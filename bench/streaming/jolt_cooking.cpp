// Jolt at its default settings. Putting the data into its own types is not timed.
#include "bench/streaming/cooking.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/StreamWrapper.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>

#include <cstring>
#include <sstream>

using namespace JPH;

namespace
{

// Unlike a C++ stream, it adds nothing to the cost of the copy.
class MemoryIn : public StreamIn
{
public:
    explicit MemoryIn(const std::string &bytes) : next(bytes.data())
    {
    }

    void ReadBytes(void *data, size_t size) override
    {
        std::memcpy(data, next, size);
        next += size;
    }

    bool IsEOF() const override
    {
        return false;
    }

    bool IsFailed() const override
    {
        return false;
    }

private:
    const char *next;
};

Turn load_turn(const Shape &shape)
{
    std::ostringstream text;
    StreamOutWrapper out(text);
    shape.SaveBinaryState(out);
    return [bytes = text.str()] {
        MemoryIn in(bytes);
        Shape::ShapeResult result;
        const double ms = ms_of([&] { result = Shape::sRestoreFromBinaryState(in); });
        return result.IsValid() ? ms : -1;
    };
}

double build_mesh(const cairn_mesh_def &def, Shape::ShapeResult &result)
{
    VertexList vertices;
    IndexedTriangleList triangles;
    for (const cairn_vec3 *v = def.vertices; v < def.vertices + def.vertex_count; v++)
        vertices.emplace_back(v->x, v->y, v->z);
    for (const uint32_t *i = def.indices; i < def.indices + 3 * size_t{def.triangle_count}; i += 3)
        triangles.emplace_back(i[0], i[1], i[2], 0);
    const double ms = ms_of([&] { result = MeshShapeSettings(std::move(vertices), std::move(triangles)).Create(); });
    return result.IsValid() ? ms : -1;
}

double build_field(const cairn_height_field_def &def, Shape::ShapeResult &result)
{
    const HeightFieldShapeSettings settings(def.heights, Vec3::sZero(), Vec3::sReplicate(1), def.count_x);
    const double ms = ms_of([&] { result = settings.Create(); });
    return result.IsValid() ? ms : -1;
}

template <typename Def> PeerTurns turns_of(double (*build)(const Def &, Shape::ShapeResult &), const Def &def)
{
    start_jolt();
    const Turn building = [build, def] {
        Shape::ShapeResult result;
        return build(def, result);
    };
    Shape::ShapeResult built;
    return {building, build(def, built) < 0 ? building : load_turn(*built.Get())};
}

} // namespace

PeerTurns jolt_mesh_turns(const cairn_mesh_def &def)
{
    return turns_of(build_mesh, def);
}

PeerTurns jolt_height_field_turns(const cairn_height_field_def &def)
{
    return turns_of(build_field, def);
}
