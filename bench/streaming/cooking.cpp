// Building a mesh of 200,000 triangles and a height field of 1,025 x 1,025 samples, and loading them cooked.
#include "bench/streaming/cooking.h"

#include <cmath>
#include <string>

namespace
{

constexpr uint32_t mesh_columns = 400, mesh_rows = 250, field_side = 1025;

float height_at(uint32_t i, uint32_t k)
{
    const auto x = static_cast<float>(i), z = static_cast<float>(k);
    return 6 * std::sin(0.031f * x) * std::cos(0.023f * z) + 0.3f * std::sin(0.4f * x + 0.7f * z);
}

using Maker = std::function<cairn_status(cairn_asset **asset)>;

Turn turn_of(const Maker &make)
{
    return [make] {
        cairn_asset *asset = nullptr;
        const double ms = ms_of([&] { make(&asset); });
        cairn_asset_release(asset);
        return asset ? ms : -1;
    };
}

// It is empty if anything fails, and then does not load.
std::vector<char> cooked_by(const Maker &make)
{
    cairn_asset *asset = nullptr;
    size_t size = 0;
    make(&asset);
    cairn_asset_cook(nullptr, asset, nullptr, 0, &size);
    std::vector<char> bytes(size);
    cairn_asset_cook(nullptr, asset, bytes.data(), size, &size);
    cairn_asset_release(asset);
    return bytes;
}

// A load that follows a build finds little of its data in the nearer caches.
bool compare(const std::string &kind, const Maker &build, const PeerTurns &jolt, uint32_t rounds)
{
    const std::vector<char> bytes = cooked_by(build);
    const Turn copy =
        turn_of([&](cairn_asset **asset) { return cairn_asset_load(nullptr, bytes.data(), bytes.size(), asset); });
    const Turn in_place = turn_of([&](cairn_asset **asset) {
        return cairn_asset_load_in_place(nullptr, bytes.data(), bytes.size(), nullptr, nullptr, asset);
    });
    return report({(kind + ": build").c_str(), turn_of(build), "jolt", jolt.build}, rounds) &&
           report({(kind + ": checked load in place").c_str(), in_place, "building", turn_of(build)}, rounds) &&
           report({(kind + ": checked load of a copy").c_str(), copy, "building", turn_of(build)}, rounds) &&
           report({(kind + ": checked load in place").c_str(), in_place, "jolt, copy", jolt.load}, rounds);
}

bool bench_mesh(uint32_t rounds)
{
    std::vector<cairn_vec3> vertices;
    std::vector<uint32_t> indices;
    for (uint32_t k = 0; k <= mesh_rows; k++)
        for (uint32_t i = 0; i <= mesh_columns; i++) {
            const auto a = static_cast<uint32_t>(vertices.size()), b = a + mesh_columns + 1;
            vertices.push_back({static_cast<float>(i), height_at(i, k), static_cast<float>(k)});
            if (i < mesh_columns && k < mesh_rows)
                indices.insert(indices.end(), {a, b, b + 1, a, b + 1, a + 1});
        }
    const cairn_mesh_def def = cairn_mesh_defaults(vertices.data(), static_cast<uint32_t>(vertices.size()),
                                                   indices.data(), 2 * mesh_columns * mesh_rows);
    PeerTurns jolt;
#ifdef WITH_JOLT
    jolt = jolt_mesh_turns(def);
#endif
    return compare(
        "mesh", [&](cairn_asset **asset) { return cairn_asset_mesh(nullptr, &def, asset); }, jolt, rounds);
}

bool bench_height_field(uint32_t rounds)
{
    std::vector<float> heights(size_t{field_side} * field_side);
    for (uint32_t i = 0; i < heights.size(); i++)
        heights[i] = height_at(i % field_side, i / field_side);
    const cairn_height_field_def def = cairn_height_field_defaults(heights.data(), field_side, field_side);
    PeerTurns jolt;
#ifdef WITH_JOLT
    jolt = jolt_height_field_turns(def);
#endif
    return compare(
        "height field", [&](cairn_asset **asset) { return cairn_asset_height_field(nullptr, &def, asset); }, jolt,
        rounds);
}

} // namespace

bool bench_cooking(uint32_t rounds)
{
    return bench_mesh(rounds) && bench_height_field(rounds);
}
