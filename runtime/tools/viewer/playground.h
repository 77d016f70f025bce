// The two scenes that are played with keys: a character on an obstacle course, and a car among ramps and crates.
#pragma once

#include <cairn/cairn.h>

typedef enum PlayerKind { PLAYER_NONE, PLAYER_CHARACTER, PLAYER_VEHICLE } PlayerKind;

// All that a rewind must restore besides the world.
typedef struct Player {
    PlayerKind kind;
    cairn_character character;
    cairn_shape standing, crouching;
    cairn_vehicle vehicle;
} Player;

typedef struct Controls {
    float forward, right; // -1 to 1
    bool jump;            // or the handbrake
    float yaw;            // degrees: the camera's, which says where a character's forward is
    bool crouch;
} Controls;

typedef struct Playground {
    const char *name, *summary;
    cairn_status (*lay_out)(cairn_world *world, Player *player);
} Playground;

// All of them, up to an entry with no name.
const Playground *playgrounds(void);
const Playground *playground_find(const char *name);

// Steps the world, and the player with it if there is one.
cairn_status player_step(Player *player, cairn_world *world, Controls controls, float dt);

// Null if there is no player.
cairn_body player_body(const Player *player);

// Wheels are no bodies, so debug drawing does not know them. There must be room for CAIRN_MAX_WHEELS more shapes.
void player_draw_wheels(const Player *player, const cairn_world *world, cairn_position origin,
                        cairn_debug_drawing *drawing);
