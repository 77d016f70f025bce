// Cairn's side: default characters, moved in one batch.
#include "bench/characters/crowd.h"

#include <cairn/cairn.h>

namespace
{

struct CairnCrowd : Crowd {
    cairn_world *world = nullptr;
    std::vector<cairn_character> characters;

    ~CairnCrowd() override
    {
        cairn_world_destroy(world);
    }

    bool step(const std::vector<cairn_character_input> &inputs) override
    {
        return cairn_world_step(world, step_seconds) == CAIRN_OK &&
               cairn_characters_move(world, characters.data(), inputs.data(), uint32_t(inputs.size()), step_seconds) ==
                   CAIRN_OK;
    }

    Whereabouts find(uint32_t character) const override
    {
        return {characters[character].position, characters[character].footing == CAIRN_FOOTING_GROUND};
    }

    bool add(cairn_shape shape, cairn_body_type type, cairn_position position, cairn_body *body)
    {
        cairn_body_def def = cairn_body_defaults(shape);
        def.type = type;
        def.position = position;
        return cairn_body_create(world, &def, body) == CAIRN_OK;
    }
};

} // namespace

std::unique_ptr<Crowd> cairn_crowd(const Park &park, uint32_t threads)
{
    auto crowd = std::make_unique<CairnCrowd>();
    cairn_world_def def = cairn_world_defaults();
    def.threads = threads;
    const cairn_mesh_def mesh = cairn_mesh_defaults(park.vertices.data(), uint32_t(park.vertices.size()),
                                                    park.indices.data(), uint32_t(park.indices.size() / 3));
    cairn_shape ground, capsule;
    if (cairn_world_create(&def, &crowd->world) != CAIRN_OK ||
        cairn_shape_mesh(crowd->world, &mesh, &ground) != CAIRN_OK ||
        cairn_shape_capsule(crowd->world, capsule_half_height, capsule_radius, capsule_radius, &capsule) != CAIRN_OK ||
        !crowd->add(ground, CAIRN_BODY_STATIC, {}, nullptr))
        return nullptr;
    for (const cairn_position &start : park.starts) {
        crowd->characters.push_back(cairn_character_defaults(capsule, start));
        if (park.bodies && !crowd->add(capsule, CAIRN_BODY_KINEMATIC, start, &crowd->characters.back().body))
            return nullptr;
    }
    return crowd;
}
