// Sets up a bake's tracks, and records their key frames.
#include "runtime/tools/gltf/bake.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static cairn_status read_pose(const cairn_world *world, const Track *track, cairn_pose *pose)
{
    if (track->structure.stamp) {
        cairn_chunk_state chunk = {0};
        const cairn_status status = cairn_structure_get_chunks(world, track->structure, track->chunk, 1, &chunk);
        *pose = chunk.pose;
        return status == CAIRN_OK && !chunk.body.stamp ? CAIRN_ERROR_BAD_HANDLE : status;
    }
    cairn_body_state state = {0};
    const cairn_status status = cairn_body_get_state(world, track->body, &state);
    *pose = (cairn_pose){state.position, state.rotation};
    return status;
}

static bool follow(const cairn_world *world, Track *track, cairn_status *status)
{
    cairn_pose pose;
    *status = read_pose(world, track, &pose);
    if (*status != CAIRN_OK)
        return false;
    const cairn_quat q = pose.rotation;
    track->position = (Triple){pose.position.x, pose.position.y, pose.position.z};
    track->turn = (Turn){{q.x, q.y, q.z}, q.w};
    return true;
}

static Key present_key(const cairn_gltf_bake *bake, const Track *track)
{
    Placement parent = track->parent;
    if (track->carrier != NONE) {
        const Track *carrier = &bake->tracks[track->carrier];
        parent.position = triple_add(carrier->position, turn_apply(carrier->turn, parent.position));
        parent.turn = turn_mul(carrier->turn, parent.turn);
    }
    const Turn q = turn_mul(turn_back(parent.turn), track->turn);
    const double scale = 1 / sqrt(triple_dot(q.v, q.v) + q.w * q.w);
    return (Key){triple_round(gltf_placement_undo(&parent, track->position)),
                 turn_round((Turn){triple_scale(q.v, scale), q.w * scale})};
}

static void put_key(Reader *reader, json_t *node, Key key)
{
    gltf_put(reader, node, "translation", gltf_vector_json(key.translation));
    gltf_put(reader, node, "rotation", gltf_rotation_json(key.rotation));
}

static json_t *scene_of(json_t *root)
{
    return json_array_get(gltf_member(root, "scenes"), (size_t)json_integer_value(gltf_member(root, "scene")));
}

static void add_root_node(Reader *reader, cairn_gltf_bake *bake, const char *name, Track *track)
{
    json_t *node = json_pack("{ss}", "name", name);
    put_key(reader, node, present_key(bake, track));
    track->node = gltf_push(reader, bake->json, "nodes", node);
    gltf_push(reader, scene_of(bake->json), "nodes", json_integer(track->node));
}

static void add_body_node(Reader *reader, cairn_gltf_bake *bake, cairn_gltf_body *body)
{
    Track track = {.body = body->body, .carrier = NONE, .parent = PLACEMENT_IDENTITY};
    cairn_body_info info;
    cairn_status status;
    if (follow(bake->world, &track, &status))
        status = cairn_body_get_info(bake->world, body->body, &info);
    if (!gltf_check_call(reader, bake->world, status, NULL))
        return;
    char name[32];
    snprintf(name, sizeof name, "body_%" PRIu64, info.user_data);
    add_root_node(reader, bake, name, &track);
    body->node = track.node;
    if (info.type != CAIRN_BODY_STATIC)
        bake->tracks[bake->track_count++] = track;
}

// A piece may break at any time, so each of its chunks is followed on its own. Returns how many there are.
static uint32_t add_chunk_nodes(Reader *reader, cairn_gltf_bake *bake, cairn_body piece, cairn_structure structure,
                                uint32_t *chunks, uint32_t room, PlainNode *plain)
{
    uint32_t count = 0;
    cairn_body_info info = {0};
    cairn_body_get_info(bake->world, piece, &info);
    cairn_status status = cairn_body_get_chunks(bake->world, piece, chunks, room, &count);
    for (uint32_t i = 0; i < count && status == CAIRN_OK; i++) {
        Track track = {.structure = structure, .chunk = chunks[i], .carrier = NONE, .parent = PLACEMENT_IDENTITY};
        cairn_chunk_state chunk = {0};
        if (follow(bake->world, &track, &status))
            status = cairn_structure_get_chunks(bake->world, structure, chunks[i], 1, &chunk);
        char name[32];
        snprintf(name, sizeof name, "chunk_%" PRIu64, info.user_data + chunks[i]);
        add_root_node(reader, bake, name, &track);
        plain[i] = (PlainNode){track.node, chunk.shape, false};
        bake->tracks[bake->track_count++] = track;
    }
    return gltf_check_call(reader, bake->world, status, NULL) ? count : 0;
}

static cairn_structure structure_of(const cairn_world *world, cairn_body body)
{
    cairn_structure structure = {0, 0};
    cairn_body_get_structure(world, body, &structure);
    return structure;
}

static uint32_t count_chunks(const cairn_world *world, const cairn_body *bodies, uint32_t count)
{
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t chunks = 0;
        if (structure_of(world, bodies[i]).stamp)
            cairn_body_get_chunks(world, bodies[i], NULL, 0, &chunks);
        total += chunks;
    }
    return total;
}

// Gives each body, or each chunk of a piece, a node at the root of the scene and a plain mesh.
static void add_bodies(Reader *reader, cairn_gltf_bake *bake, const cairn_body *handles, uint32_t count)
{
    const uint32_t chunk_room = count_chunks(bake->world, handles, count);
    Track *tracks = realloc(bake->tracks, ((size_t)bake->track_count + count + chunk_room + 1) * sizeof *tracks);
    if (!tracks) {
        gltf_out_of_memory(reader);
        return;
    }
    bake->tracks = tracks;
    cairn_gltf_body *bodies = gltf_allocate(reader, count, sizeof *bodies);
    uint32_t *chunks = gltf_allocate(reader, chunk_room, sizeof *chunks);
    PlainNode *plain = gltf_allocate(reader, chunk_room, sizeof *plain);
    uint32_t body_count = 0, chunk_count = 0;
    for (uint32_t i = 0; i < count && !gltf_failed(reader); i++) {
        const cairn_structure structure = structure_of(bake->world, handles[i]);
        if (structure.stamp) {
            chunk_count +=
                add_chunk_nodes(reader, bake, handles[i], structure, chunks, chunk_room, &plain[chunk_count]);
        } else {
            bodies[body_count].body = handles[i];
            add_body_node(reader, bake, &bodies[body_count++]);
        }
    }
    if (!gltf_failed(reader) && gltf_add_plain_meshes(reader, bake, bodies, body_count, NULL))
        gltf_draw_shapes(reader, bake, plain, chunk_count, NULL);
    free(bodies);
    free(chunks);
    free(plain);
}

static void begin_from_world(Reader *reader, cairn_gltf_bake *bake)
{
    uint32_t count = 0;
    cairn_world_get_bodies(bake->world, NULL, 0, &count);
    cairn_body *handles = gltf_allocate(reader, count, sizeof *handles);
    bake->json = json_pack("{s{ss ss} si s[{}] s[{}]}", "asset", "version", "2.0", "generator", "Cairn", "scene", 0,
                           "scenes", "buffers");
    if (!bake->json)
        gltf_out_of_memory(reader);
    if (!gltf_failed(reader) &&
        gltf_check_call(reader, bake->world, cairn_world_get_bodies(bake->world, handles, count, &count), NULL))
        add_bodies(reader, bake, handles, count);
    free(handles);
}

// What a bake makes of a node of its source.
typedef struct Bond {
    uint32_t track; // of the closest moving body at or above it, plus one; 0 for none
    bool lifted;    // it leaves its parent, and becomes a root of the scene
} Bond;

// Under a parent that scales unevenly, a turning body would need shear, which no animation can give it.
static bool can_stay(const Node *parent, const Node *carrier)
{
    const Matrix stretch = parent->world.stretch;
    return gltf_is_uniform(stretch) && fabs(stretch.x.x) > 1e-12 &&
           (!carrier || gltf_is_unsheared(carrier->world.stretch));
}

static void hang_track(Reader *reader, cairn_gltf_bake *bake, const Node *nodes, Bond *bonds, Track *track)
{
    const Node *node = &nodes[track->node];
    const uint32_t carrier = node->parent == NONE ? NONE : bonds[node->parent].track - 1;
    const Node *carrier_node = carrier == NONE ? NULL : &nodes[bake->tracks[carrier].node];
    bonds[track->node].lifted = node->parent != NONE && !can_stay(&nodes[node->parent], carrier_node);
    if (bonds[track->node].lifted) {
        gltf_push(reader, scene_of(bake->json), "nodes", json_integer(track->node));
    } else if (node->parent != NONE) {
        track->carrier = carrier;
        track->parent = nodes[node->parent].world;
    }
    if (track->carrier != NONE) {
        const Turn back = turn_back(carrier_node->world.turn);
        track->parent.position = turn_apply(back, triple_sub(track->parent.position, carrier_node->world.position));
        track->parent.turn = turn_mul(back, track->parent.turn);
    }
    const Triple own = matrix_diagonal(node->world.stretch), outer = matrix_diagonal(track->parent.stretch);
    const Triple scale = {own.x / outer.x, own.y / outer.y, own.z / outer.z};
    json_t *json = json_array_get(gltf_member(bake->json, "nodes"), track->node);
    json_object_del(json, "matrix");
    json_object_del(json, "scale");
    put_key(reader, json, present_key(bake, track));
    if (scale.x != 1 || scale.y != 1 || scale.z != 1)
        gltf_put(reader, json, "scale", gltf_vector_json(triple_round(scale)));
}

static void drop_lifted_children(Reader *reader, json_t *node, const Bond *bonds)
{
    json_t *children = json_incref(gltf_member(node, "children"));
    json_object_del(node, "children");
    for (size_t i = 0; i < json_array_size(children); i++)
        if (!bonds[json_integer_value(json_array_get(children, i))].lifted)
            gltf_push(reader, node, "children", json_incref(json_array_get(children, i)));
    json_decref(children);
}

static void add_source_tracks(Reader *reader, cairn_gltf_bake *bake, const cairn_gltf *source, Bond *bonds)
{
    for (uint32_t i = 0; i < source->body_count && !gltf_failed(reader); i++) {
        const cairn_gltf_body *body = &source->bodies[i];
        Track track = {.body = body->body, .node = body->node, .carrier = NONE, .parent = PLACEMENT_IDENTITY};
        cairn_body_info info;
        cairn_status status = cairn_body_get_info(bake->world, body->body, &info);
        if (status == CAIRN_OK && info.type != CAIRN_BODY_STATIC && follow(bake->world, &track, &status)) {
            bake->tracks[bake->track_count++] = track;
            bonds[body->node].track = bake->track_count;
        }
        gltf_check_call(reader, bake->world, status, source->source.nodes[body->node].json);
    }
}

static void begin_from_source(Reader *reader, cairn_gltf_bake *bake, const cairn_gltf *source)
{
    const Document *document = &source->source;
    Bond *bonds = gltf_allocate(reader, document->node_count, sizeof *bonds);
    bake->tracks = gltf_allocate(reader, source->body_count, sizeof *bake->tracks);
    if (!gltf_failed(reader) && gltf_copy_source(reader, bake, document))
        add_source_tracks(reader, bake, source, bonds);
    bool has_meshes = false;
    for (uint32_t i = 0; i < document->node_count && !gltf_failed(reader); i++) {
        const uint32_t index = document->order[i];
        const Node *node = &document->nodes[index];
        has_meshes |= node->in_scene && gltf_member(node->json, "mesh");
        if (bonds[index].track)
            hang_track(reader, bake, document->nodes, bonds, &bake->tracks[bonds[index].track - 1]);
        else if (node->parent != NONE)
            bonds[index].track = bonds[node->parent].track;
    }
    for (uint32_t i = 0; i < document->node_count && !gltf_failed(reader); i++)
        drop_lifted_children(reader, json_array_get(gltf_member(bake->json, "nodes"), i), bonds);
    if (!has_meshes && !gltf_failed(reader))
        gltf_add_plain_meshes(reader, bake, source->bodies, source->body_count, document->nodes);
    free(bonds);
}

cairn_status cairn_gltf_bake_create(const cairn_world *world, const cairn_gltf *source, cairn_gltf_bake **bake,
                                    cairn_gltf_error *error)
{
    Reader reader = {0};
    cairn_gltf_bake *result = NULL;
    if (!world || !bake)
        gltf_fail(&reader, CAIRN_ERROR_NULL, NULL, NULL, "the %s is null", world ? "place for the bake" : "world");
    else if (source && !source->source.reader.root)
        gltf_fail(&reader, CAIRN_ERROR_INVALID, NULL, NULL, "the source was loaded without keep_source");
    else
        result = gltf_allocate(&reader, 1, sizeof *result);
    if (result) {
        result->world = world;
        if (source)
            begin_from_source(&reader, result, source);
        else
            begin_from_world(&reader, result);
    }
    if (gltf_failed(&reader))
        cairn_gltf_bake_destroy(result);
    if (bake)
        *bake = gltf_failed(&reader) ? NULL : result;
    return gltf_outcome(&reader, error);
}

static bool check_bodies(Reader *reader, const cairn_gltf_bake *bake, const cairn_body *bodies, uint32_t count)
{
    if (!bake || (!bodies && count > 0))
        return gltf_fail(reader, CAIRN_ERROR_NULL, NULL, NULL, "the %s is null", bake ? "array of bodies" : "bake");
    if (bake->frame_count > 0)
        return gltf_fail(reader, CAIRN_ERROR_INVALID, NULL, NULL, "bodies must be added before the first frame");
    cairn_body_state state;
    for (uint32_t i = 0; i < count && !gltf_failed(reader); i++)
        gltf_check_call(reader, bake->world, cairn_body_get_state(bake->world, bodies[i], &state), NULL);
    return !gltf_failed(reader);
}

cairn_status cairn_gltf_bake_add_bodies(cairn_gltf_bake *bake, const cairn_body *bodies, uint32_t count,
                                        cairn_gltf_error *error)
{
    Reader reader = {0};
    if (check_bodies(&reader, bake, bodies, count)) {
        bake->frame_room = 0; // a frame that failed may have made room, for fewer tracks
        add_bodies(&reader, bake, bodies, count);
    }
    return gltf_outcome(&reader, error);
}

static bool make_room(Reader *reader, cairn_gltf_bake *bake)
{
    const uint64_t frame_size = sizeof(float) + (uint64_t)bake->track_count * sizeof(Key);
    if (bake->binary_size + (bake->frame_count + UINT64_C(1)) * frame_size > UINT32_MAX)
        return gltf_fail(reader, CAIRN_ERROR_OUT_OF_RANGE, NULL, NULL,
                         "frame %u would take the file past the 4 GiB that GLB allows", bake->frame_count);
    if (bake->frame_count < bake->frame_room)
        return true;
    const uint32_t room = bake->frame_room + bake->frame_room / 2 + 4;
    float *times = room * frame_size < SIZE_MAX ? realloc(bake->times, room * sizeof *times) : NULL;
    bake->times = times ? times : bake->times;
    Key *keys = times ? realloc(bake->keys, ((size_t)room * bake->track_count + 1) * sizeof *keys) : NULL;
    if (!keys)
        return gltf_out_of_memory(reader);
    bake->keys = keys;
    bake->frame_room = room;
    return true;
}

static bool check_time(Reader *reader, const cairn_gltf_bake *bake, float time)
{
    if (!isfinite(time))
        return gltf_fail(reader, CAIRN_ERROR_NOT_FINITE, NULL, NULL, "the time is not finite");
    if (time < 0 || (bake->frame_count > 0 && time <= bake->times[bake->frame_count - 1]))
        return gltf_fail(reader, CAIRN_ERROR_OUT_OF_RANGE, NULL, NULL,
                         "the time is negative, or not after the last frame's");
    return true;
}

// q and -q are one rotation; the nearer one keeps players that blend components from going the long way round.
static cairn_quat nearer_sign(cairn_quat q, cairn_quat last)
{
    const bool opposed = q.x * last.x + q.y * last.y + q.z * last.z + q.w * last.w < 0;
    return opposed ? (cairn_quat){-q.x, -q.y, -q.z, -q.w} : q;
}

static void add_frame(Reader *reader, cairn_gltf_bake *bake, float time)
{
    for (uint32_t i = 0; i < bake->track_count; i++) {
        cairn_status status;
        if (!follow(bake->world, &bake->tracks[i], &status) && status != CAIRN_ERROR_BAD_HANDLE) {
            gltf_check_call(reader, bake->world, status, NULL);
            return;
        }
    }
    Key *keys = &bake->keys[(size_t)bake->frame_count * bake->track_count];
    for (uint32_t i = 0; i < bake->track_count; i++) {
        keys[i] = present_key(bake, &bake->tracks[i]);
        if (bake->frame_count > 0)
            keys[i].rotation = nearer_sign(keys[i].rotation, (keys - bake->track_count)[i].rotation);
    }
    bake->times[bake->frame_count++] = time;
}

cairn_status cairn_gltf_bake_add_frame(cairn_gltf_bake *bake, float time, cairn_gltf_error *error)
{
    Reader reader = {0};
    if (!bake)
        gltf_fail(&reader, CAIRN_ERROR_NULL, NULL, NULL, "the bake is null");
    else if (check_time(&reader, bake, time) && make_room(&reader, bake))
        add_frame(&reader, bake, time);
    return gltf_outcome(&reader, error);
}

void cairn_gltf_bake_destroy(cairn_gltf_bake *bake)
{
    if (!bake)
        return;
    json_decref(bake->json);
    free(bake->binary);
    free(bake->tracks);
    free(bake->times);
    free(bake->keys);
    free(bake);
}
