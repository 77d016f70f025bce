// The game that the code in the docs is written for.
#pragma once

#include <cairn/cairn.h>
#include <cairn/gltf.h>

#include <stdio.h>
#include <stdlib.h>

extern cairn_world *world;
extern cairn_body body, wall, door, shooter, chassis;
extern cairn_body cart;
extern cairn_joint small_hinge, large_hinge;
extern cairn_shape handle, head;
extern cairn_material steel;
extern cairn_position pivot, muzzle, center, camera_position;
extern cairn_vec3 wanted_velocity, aim, mounts[4], points[];
extern cairn_hit hits[256];
extern uint32_t count, point_count, place;
extern cairn_body_def defs[];
extern cairn_asset *assets[];
extern float dt, heading, blend, steering, throttle;
extern double seconds_since_last_frame;
extern bool jump_pressed, crouch_pressed;
extern cairn_character hero, crowd[];
extern cairn_character_input crowd_inputs[];
extern cairn_shape standing_shape, crouching_shape;
extern FILE *file;
extern const void *recording;
extern size_t recording_size;

void add_decal(cairn_body target, cairn_position point, cairn_vec3 normal, uint32_t material);
void draw(uint64_t user_data, cairn_pose pose);
void draw_line(cairn_vec3 from, cairn_vec3 to, cairn_debug_color color);
void hurt(uint64_t culprit, float damage);
void render_frame(void);
bool my_jobs_try_submit(void *jobs, void (*work)(void *argument), void *argument);
bool write_to_file(void *context, const void *bytes, size_t size);
