// Opens whatever a user may give as SCENE: a built-in scene or a file, whose kind is told from its content. In the
// world that results, a body's user data is its glTF node, or its index in a built-in scene.
#pragma once

#include <cairn/cairn.h>
#include <cairn/gltf.h>

#define DEFAULT_SCENE "demolition:4"
#define OPEN_ERROR_SIZE 1024
#define SCENE_NOTE_SIZE 256
#define MAX_PROPS 1000000

typedef struct OpenOptions {
    cairn_world_def world;
    bool allow_outside_files; // a glTF file may name buffers outside its folder
    bool keep_source;         // of a glTF file, for baking
    bool recording;           // the scene must be a recording, to be played; without this it must not be
    uint32_t drop;            // props to let fall on the scene
} OpenOptions;

typedef struct OpenScene {
    cairn_world *world;
    cairn_gltf *gltf;     // null unless the scene is a glTF file
    cairn_replay *replay; // null unless it is a recording
    cairn_body *props;    // their user data comes after that of the scene's nodes and bodies
    uint32_t prop_count;
} OpenScene;

// On failure nothing stays open, and `error` gives the place and the cause; the caller names the scene.
bool open_scene(const char *spec, const OpenOptions *options, OpenScene *scene, char error[OPEN_ERROR_SIZE]);
void close_scene(OpenScene *scene);

// Whether the path names a plain file that starts as a recording does.
bool is_recording(const char *path);

// Whether the body is a piece of a structure. One that is anchored is static, yet is no scenery.
bool is_piece(const cairn_world *world, cairn_body body);

// What reports call a body: its user data. A piece of a structure adds its lowest chunk, to tell it from the others.
cairn_status scene_node_of(const cairn_world *world, cairn_body body, uint64_t *node);

// What `drop` asks for, for a world that was made otherwise.
bool add_props(OpenScene *scene, uint32_t count, char error[OPEN_ERROR_SIZE]);

// Writes one of the lines that say how a file was read, or returns false past the last.
bool scene_note(const OpenScene *scene, uint32_t index, char note[SCENE_NOTE_SIZE]);
