// Digging 8 x 8 samples out of a field under 3,000 sleeping crates, and removing one of a wall's 5,000 bricks.
#include "bench/streaming/editing.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>

namespace
{

constexpr uint32_t edits_per_turn = 20, most_settling_steps = 600;
constexpr uint32_t crate_columns = 60, crate_rows = 50, crate_spacing = 5, wall_columns = 100, wall_rows = 50;

class CairnWorld : public EditedWorld
{
public:
    explicit CairnWorld(const Site &site)
    {
        const cairn_world_def def = cairn_world_defaults();
        cairn_world_create(&def, &world);
        cairn_body_def fixed = cairn_body_defaults(site.bricks.empty() ? ground(site) : wall(site));
        fixed.type = CAIRN_BODY_STATIC;
        cairn_body_create(world, &fixed, &body);
        cairn_body_def crate = cairn_body_defaults(cube(crate_half));
        for (const cairn_vec3 &at : site.crates) {
            crate.position = {at.x, at.y, at.z};
            cairn_body_create(world, &crate, nullptr);
        }
    }

    ~CairnWorld() override
    {
        cairn_world_destroy(world);
    }

    bool set_heights(uint32_t x, uint32_t z, const float *heights) override
    {
        return cairn_body_set_heights(world, body, {x, z, crater_side, crater_side}, heights) == CAIRN_OK;
    }

    bool remove_brick(uint32_t id) override
    {
        return cairn_body_remove_part(world, body, id) == CAIRN_OK;
    }

    void step() override
    {
        cairn_world_step(world, step_seconds);
    }

    uint32_t awake() const override
    {
        uint32_t count = 0;
        cairn_world_get_moves(world, nullptr, 0, &count);
        return count;
    }

private:
    cairn_shape cube(float half)
    {
        cairn_shape shape = {};
        cairn_shape_box(world, {half, half, half}, &shape);
        return shape;
    }

    cairn_shape ground(const Site &site)
    {
        const cairn_height_field_def def = cairn_height_field_defaults(site.heights.data(), ground_side, ground_side);
        cairn_shape shape = {};
        cairn_shape_height_field(world, &def, &shape);
        return shape;
    }

    cairn_shape wall(const Site &site)
    {
        std::vector<cairn_part> parts(site.bricks.size(), cairn_part_defaults(cube(brick_half)));
        for (size_t i = 0; i < parts.size(); i++)
            parts[i].position = site.bricks[i];
        cairn_shape shape = {};
        cairn_shape_compound(world, parts.data(), static_cast<uint32_t>(parts.size()), &shape);
        return shape;
    }

    cairn_world *world = nullptr;
    cairn_body body = {};
};

float ground_at(uint32_t i, uint32_t k)
{
    return std::sin(0.031f * static_cast<float>(i)) * std::cos(0.023f * static_cast<float>(k));
}

Site field_site()
{
    Site site;
    for (uint32_t i = 0; i < ground_side * ground_side; i++)
        site.heights.push_back(ground_at(i % ground_side, i / ground_side));
    for (uint32_t n = 0; n < crate_columns * crate_rows; n++) {
        const uint32_t i = (1 + n % crate_columns) * crate_spacing, k = (1 + n / crate_columns) * crate_spacing;
        site.crates.push_back({static_cast<float>(i), ground_at(i, k) + crate_half + 0.02f, static_cast<float>(k)});
    }
    return site;
}

Site wall_site()
{
    Site site;
    for (uint32_t row = 0; row < wall_rows; row++)
        for (uint32_t column = 0; column < wall_columns; column++)
            site.bricks.push_back(
                {2 * brick_half * static_cast<float>(column), 2 * brick_half * static_cast<float>(row), 0});
    for (uint32_t column = 0; column < wall_columns; column += 2) {
        const cairn_vec3 top = site.bricks[(wall_rows - 1) * wall_columns + column];
        site.crates.push_back({top.x, top.y + brick_half + crate_half, 0});
    }
    return site;
}

// An engine's world, and how far it has come in the series of edits that both engines make.
struct Player {
    std::unique_ptr<EditedWorld> world;
    uint32_t edits = 0, woken = 0;
};

// Prepares edit number `n`, and returns the part that is timed.
using Edit = std::function<bool(EditedWorld &world)>;
using Series = std::function<Edit(uint32_t n)>;

// Craters lie apart from each other, among the crates.
Series craters(float depth)
{
    return [depth](uint32_t n) -> Edit {
        const uint32_t x = 4 + 12 * (n % 24), z = 4 + 12 * (n / 24 % 20);
        std::vector<float> heights(size_t{crater_side} * crater_side);
        for (uint32_t i = 0; i < heights.size(); i++)
            heights[i] = ground_at(x + i % crater_side, z + i / crater_side) - depth;
        return [=](EditedWorld &world) { return world.set_heights(x, z, heights.data()); };
    };
}

// The stride is prime, so each brick comes once.
Edit bricks(uint32_t n)
{
    return [n](EditedWorld &world) { return world.remove_brick(n * 1237 % (wall_columns * wall_rows)); };
}

void settle(EditedWorld &world)
{
    world.step();
    for (uint32_t i = 0; i < most_settling_steps && world.awake(); i++)
        world.step();
}

Turn turn_of(Player &player, const Series &series, uint32_t count, bool with_step)
{
    if (!player.world)
        return nullptr;
    return [&player, series, count, with_step] {
        double ms = 0;
        bool ok = true;
        for (uint32_t i = 0; i < count; i++) {
            settle(*player.world);
            const Edit edit = series(player.edits++);
            ms += ms_of([&] { ok &= edit(*player.world); });
            const double step_ms = ms_of([&] { player.world->step(); });
            ms += with_step ? step_ms : 0;
            player.woken += player.world->awake();
        }
        return ok ? ms / count : -1;
    };
}

bool compare(const std::string &name, const Site &site, const Series &series, uint32_t rounds)
{
    Player cairn{std::make_unique<CairnWorld>(site)}, jolt;
#ifdef WITH_JOLT
    jolt.world = jolt_edited_world(site);
#endif
    const auto row = [&](const char *suffix, uint32_t count, bool with_step, uint32_t turns) {
        return report({(name + suffix).c_str(), turn_of(cairn, series, count, with_step), "jolt",
                       turn_of(jolt, series, count, with_step)},
                      turns);
    };
    const uint32_t turns = std::min(rounds, 11U); // then the field has no room for more craters
    if (!row(": the first", 1, false, 1) || !row("", edits_per_turn, false, turns) ||
        !row(", and the next step", edits_per_turn, true, turns))
        return false;
    std::printf("%-44s %9.2f", "  bodies woken by each", static_cast<double>(cairn.woken) / cairn.edits);
    if (jolt.world)
        std::printf("  %-10s %9.2f", "jolt", static_cast<double>(jolt.woken) / jolt.edits);
    std::puts("");
    return true;
}

} // namespace

bool bench_editing(uint32_t rounds)
{
    const Site field = field_site();
    return compare("lower 8 x 8 samples", field, craters(0.1f), rounds) &&
           compare("raise 8 x 8 samples", field, craters(-0.1f), rounds) &&
           compare("remove a part", wall_site(), bricks, rounds);
}
