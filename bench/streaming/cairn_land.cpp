// Cairn's side.
#include "bench/streaming/land.h"

#include <cairn/cairn.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace
{

constexpr uint32_t first_index = 4096;

void require(cairn_status status)
{
    if (status == CAIRN_OK)
        return;
    (void)std::fprintf(stderr, "Cairn failed: %s\n", cairn_status_name(status));
    std::exit(EXIT_FAILURE);
}

cairn_body_def static_def(const Box &box, cairn_shape shape)
{
    cairn_body_def def = cairn_body_defaults(shape);
    def.type = CAIRN_BODY_STATIC;
    def.position = {box.position.x, box.position.y, box.position.z};
    return def;
}

template <typename Kind> struct CairnLand : Kind {
    cairn_world *world = nullptr;
    std::array<cairn_asset *, box_sizes> assets{};
    std::array<cairn_shape, box_sizes> shapes{};

    CairnLand()
    {
        const cairn_world_def def = cairn_world_defaults();
        require(cairn_world_create(&def, &world));
        for (uint32_t size = 0; size < box_sizes; size++) {
            require(cairn_asset_box(nullptr, half_extents_of(size), &assets[size]));
            require(cairn_shape_from_asset(world, assets[size], &shapes[size]));
        }
    }

    ~CairnLand() override
    {
        cairn_world_destroy(world);
        for (cairn_asset *asset : assets)
            cairn_asset_release(asset);
    }

    void add_crate(cairn_vec3 position) override
    {
        cairn_body_def def = cairn_body_defaults(shapes[0]);
        def.position = {position.x, position.y, position.z};
        def.flags = CAIRN_BODY_NEVER_SLEEPS;
        require(cairn_body_create(world, &def, nullptr));
    }

    void step() override
    {
        require(cairn_world_step(world, step_seconds));
    }
};

struct CairnTiles : CairnLand<TiledLand> {
    std::vector<std::unique_ptr<cairn_tile, void (*)(cairn_tile *)>> tiles;
    uint32_t tile_size;
    bool stages = false;

    CairnTiles(uint32_t places, uint32_t size) : tile_size(size)
    {
        for (uint32_t place = 0; place < places; place++)
            tiles.emplace_back(nullptr, cairn_tile_destroy);
    }

    void prepare(uint32_t place, const std::vector<Box> &boxes) override
    {
        std::vector<cairn_body_def> defs;
        std::vector<cairn_asset *> own;
        for (const Box &box : boxes) {
            defs.push_back(static_def(box, {}));
            own.push_back(assets[box.size]);
        }
        cairn_tile *tile = nullptr;
        require(cairn_tile_create(nullptr, defs.data(), tile_size, own.data(), &tile));
        tiles[place].reset(tile);
        if (stages)
            require(cairn_world_stage_tile(world, tile, first_index + place * tile_size));
    }

    void add(uint32_t place) override
    {
        require(cairn_world_add_tile(world, tiles[place].get(), first_index + place * tile_size, nullptr));
    }

    void remove(uint32_t place) override
    {
        require(cairn_world_remove_tile(world, first_index + place * tile_size, tile_size));
    }

    void clean_up(uint32_t place) override
    {
        tiles[place].reset();
    }
};

struct CairnBodies : CairnLand<PlainLand> {
    void add_static(const Box &box) override
    {
        const cairn_body_def def = static_def(box, shapes[box.size]);
        require(cairn_body_create(world, &def, nullptr));
    }

    bool ray_hits(cairn_vec3 origin, cairn_vec3 way) const override
    {
        const float length = std::hypot(way.x, way.y, way.z);
        const cairn_query query = cairn_query_ray({origin.x, origin.y, origin.z}, way, length);
        cairn_hit hit;
        uint32_t count = 0;
        require(cairn_world_query(world, &query, &hit, 1, &count));
        return count != 0;
    }
};

} // namespace

std::unique_ptr<TiledLand> cairn_tiled_land(uint32_t places, uint32_t tile_size, bool stages)
{
    auto land = std::make_unique<CairnTiles>(places, tile_size);
    land->stages = stages;
    if (stages)
        require(cairn_world_reserve_level(land->world, first_index, places * tile_size));
    return land;
}

std::unique_ptr<PlainLand> cairn_plain_land()
{
    return std::make_unique<CairnBodies>();
}

bool cairn_report_state(const std::vector<std::vector<Box>> &tiles, const std::vector<cairn_vec3> &crates,
                        uint32_t rounds)
{
    constexpr int frames = 100;
    CairnTiles land(uint32_t(tiles.size()), uint32_t(tiles[0].size()));
    for (uint32_t place = 0; place < tiles.size(); place++) {
        land.prepare(place, tiles[place]);
        land.add(place);
    }
    for (const cairn_vec3 crate : crates)
        land.add_crate(crate);
    for (int frame = 0; frame < frames; frame++) {
        land.step();
        require(cairn_world_publish_view(land.world));
    }
    size_t size = 0, whole = 0, joiners = 0;
    cairn_world_checkpoint(land.world, nullptr, 0, &size);
    cairn_world_save(land.world, nullptr, 0, &whole);
    cairn_world_save_without_level(land.world, nullptr, 0, &joiners);
    std::printf("checkpoint %.2f MB, late joiner's save %.2f MB, whole save %.2f MB\n", double(size) / 1e6,
                double(joiners) / 1e6, double(whole) / 1e6);

    std::vector<char> checkpoint(size);
    const auto update = [&] { require(cairn_world_update_checkpoint(land.world, checkpoint.data(), size, &size)); };
    const auto publish = [&] { require(cairn_world_publish_view(land.world)); };
    const auto restore = [&] { require(cairn_world_restore(land.world, checkpoint.data(), size)); };
    const auto after_a_step = [&](const char *name, const std::function<void()> &work) {
        return report({name, [&] { return land.step(), ms_of(work); }, nullptr, nullptr}, frames * rounds);
    };
    return report({"a step", [&] { return ms_of([&] { land.step(); }); }, nullptr, nullptr}, frames * rounds) &&
           after_a_step("publish a view", publish) && after_a_step("update a checkpoint", update) &&
           after_a_step("restore it", restore);
}
