// The panel: the scene, time, the solver's settings, what is drawn, and figures.
#include "runtime/tools/scenes/scene.h"
#include "runtime/tools/viewer/ui.h"

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstdio>

namespace
{

const char *const coloring_names[] = {"Body", "Sleep state", "Island", "Graph colour", "Worker", "Stress"};

// Leaves the rest of the line to the next widget.
void label(const char *text)
{
    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled("%s", text);
    ImGui::SameLine(ui_column());
    ImGui::SetNextItemWidth(-FLT_MIN);
}

bool choice(const char *name, const char *summary)
{
    const bool chosen = ImGui::Selectable(name);
    ImGui::SameLine(ui_column());
    ImGui::TextDisabled("%s", summary);
    return chosen;
}

void show_rewind(Viewer &viewer, const cairn_stats &stats)
{
    const History &history = viewer.simulation->history;
    char text[48];
    std::snprintf(text, sizeof text, "step %" PRIu64, stats.steps);
    int frame = int(history.present);
    label("Rewind");
    if (history.count == 0)
        ImGui::TextUnformatted("needs --rewind-memory");
    else if (ImGui::SliderInt("##rewind", &frame, 0, int(history.count) - 1, text, ImGuiSliderFlags_NoInput))
        viewer_seek(&viewer, frame - int(history.present));
}

void show_time(Viewer &viewer, const cairn_stats &stats)
{
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    const ImVec2 size = {(ImGui::GetContentRegionAvail().x - 3 * gap) / 4, 0};
    if (ImGui::Button(viewer.options.paused ? "Play###play" : "Pause###play", size))
        viewer.options.paused = !viewer.options.paused;
    ImGui::PushButtonRepeat(true);
    ImGui::SameLine();
    if (ImGui::Button("Back", size))
        viewer_seek(&viewer, -1);
    ImGui::SameLine();
    if (ImGui::Button("Step", size))
        viewer_step_once(&viewer);
    ImGui::PopButtonRepeat();
    ImGui::SameLine();
    if (ImGui::Button("Reset", size))
        viewer_restart(&viewer);

    if (!viewer.simulation->playback.replay)
        show_rewind(viewer, stats);
    label("Speed");
    ImGui::SliderFloat("##speed", &viewer.speed, 0.02f, 4, "%.2f x",
                       ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
}

bool choose_simd(cairn_simd &simd, cairn_simd in_use)
{
    label("SIMD");
    if (!ImGui::BeginCombo("##simd", cairn_simd_name(in_use)))
        return false;
    const cairn_simd before = simd;
    for (int i = CAIRN_SIMD_AUTO; i <= CAIRN_SIMD_NEON; i++)
        if (cairn_simd_available(cairn_simd(i)) && ImGui::Selectable(cairn_simd_name(cairn_simd(i)), i == before))
            simd = cairn_simd(i);
    ImGui::EndCombo();
    return simd != before;
}

void show_settings(Viewer &viewer, const cairn_stats &stats)
{
    cairn_settings settings = {};
    cairn_world_get_settings(viewer.simulation->scene.world, &settings);
    const int most = int(viewer.options.open.world.threads);
    int threads = settings.thread_limit ? int(settings.thread_limit) : most;
    label("Threads");
    bool changed = ImGui::SliderInt("##threads", &threads, 1, most, "%d", ImGuiSliderFlags_AlwaysClamp);
    settings.thread_limit = uint32_t(threads);
    changed |= choose_simd(settings.simd, stats.simd);
    ImGui::BeginDisabled(viewer.simulation->playback.replay != nullptr);
    changed |= ImGui::Checkbox("Sleep", &settings.sleep);
    ImGui::SameLine(ImGui::GetWindowWidth() / 2);
    changed |= ImGui::Checkbox("Continuous", &settings.continuous);
    ImGui::EndDisabled();
    if (changed)
        viewer_set_settings(&viewer, &settings);
}

void show_drawing(ViewOptions &options)
{
    int coloring = options.coloring;
    label("Colour by");
    ImGui::Combo("##coloring", &coloring, coloring_names, IM_ARRAYSIZE(coloring_names));
    options.coloring = cairn_debug_coloring(coloring);
    const float second_column = ImGui::GetWindowWidth() / 2;
    for (int i = 0; view_layers()[i].name; i++) {
        if (i % 2)
            ImGui::SameLine(second_column);
        ImGui::CheckboxFlags(view_layers()[i].label, &options.layers, view_layers()[i].bit);
    }
    ImGui::Checkbox("X-ray marks", &options.look.hidden_marks);
    ImGui::SameLine(second_column);
    ImGui::Checkbox("Clear walls", &options.look.clear_walls);
    ImGui::Checkbox("Shadows", &options.look.shadows);
    ImGui::SameLine(second_column);
    ImGui::Checkbox("Timeline", &options.timeline);
}

void show_figures(const Simulation &simulation, const cairn_stats &stats)
{
    const float *times = simulation.step_ms, slowest = *std::max_element(times, times + TIMED_STEPS);
    char text[64];
    std::snprintf(text, sizeof text, "%.2f ms a step, peak %.2f", double(times[TIMED_STEPS - 1]), double(slowest));
    ImGui::PlotLines("##times", times, TIMED_STEPS, 0, text, 0, 1.8f * slowest,
                     {ImGui::GetContentRegionAvail().x, 3.2f * ImGui::GetFontSize()});
    ui_fact("Bodies");
    ImGui::Text("%u, %u awake", stats.bodies, stats.awake_bodies);
    ui_fact("Islands");
    ImGui::Text("%u, %u awake", stats.islands, stats.awake_islands);
    ui_fact("Contacts");
    ImGui::Text("%u; %u joints", stats.contacts, stats.joints);
    ui_fact("Substeps");
    ImGui::Text("up to %u", stats.max_substeps);
    uint64_t hash = 0;
    cairn_world_get_hash(simulation.scene.world, &hash);
    ui_fact("Hash");
    ImGui::Text("%016" PRIx64, hash);
}

void show_picked_body(const Simulation &simulation)
{
    const cairn_world *world = simulation.scene.world;
    const cairn_body body = simulation.hand.picked;
    cairn_body_state state;
    cairn_body_info info;
    cairn_island island;
    if (!cairn_body_exists(world, body) || cairn_body_get_state(world, body, &state) != CAIRN_OK ||
        cairn_body_get_info(world, body, &info) != CAIRN_OK || cairn_body_get_island(world, body, &island) != CAIRN_OK)
        return;
    ImGui::Separator();
    ui_fact("Picked");
    ImGui::Text("body %u, %.4g kg", body.index, double(info.mass.mass));
    ui_fact("Position");
    ImGui::Text("%.2f  %.2f  %.2f", state.position.x, state.position.y, state.position.z);
    ui_fact("Speed");
    ImGui::Text("%.2f m/s%s", double(std::hypot(state.velocity.x, state.velocity.y, state.velocity.z)),
                state.asleep ? ", asleep" : "");
    ui_fact("Island");
    ImGui::Text("%u, of %u bodies", island.id, island.bodies);
}

// Of the last step. The numbers are the bodies' nodes.
void show_costliest_pairs(const Simulation &simulation)
{
    for (const cairn_trace_event *pair = simulation.events; pair < simulation.events + simulation.event_count; pair++) {
        if (pair->kind != CAIRN_TRACE_PAIR)
            continue;
        ImGui::Text("%s %" PRIu64 ", %s %" PRIu64, cairn_shape_kind_name(pair->shapes[0]), pair->user_data[0],
                    cairn_shape_kind_name(pair->shapes[1]), pair->user_data[1]);
        ImGui::TextDisabled("    %.1f us, %u triangles", double(pair->value) * 1e-3, pair->items);
    }
}

void show_keys()
{
    static const char *const keys[][2] = {{"Left drag", "move a body, or orbit"},
                                          {"Shift drag", "pan"},
                                          {"Wheel", "zoom"},
                                          {"B, X", "throw a ball, blast"},
                                          {"Space, P", "pause"},
                                          {", and .", "back, step"},
                                          {"Home, R", "to the start, reset"},
                                          {"S, M, End", "slowest, marker, end"},
                                          {"Q", "recorded queries"},
                                          {"F", "frame the scene"},
                                          {"1 to 9, C", "layers, colours"},
                                          {"H, T", "panel, timeline"},
                                          {"F12", "screenshot"},
                                          {"Esc", "quit"}};
    for (const auto &key : keys) {
        ui_fact(key[0]);
        ImGui::TextUnformatted(key[1]);
    }
}

} // namespace

void Panel::show_scene(Viewer &viewer)
{
    if (!typing)
        std::snprintf(typed, sizeof typed, "%s", viewer.simulation->spec);
    ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x);
    if (ImGui::InputTextWithHint("##scene", "NAME:SIZE, or a file", typed, sizeof typed,
                                 ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll))
        viewer_open(&viewer, typed);
    typing = ImGui::IsItemActive();
    ImGui::SameLine();
    if (ImGui::BeginCombo("##scenes", nullptr, ImGuiComboFlags_NoPreview | ImGuiComboFlags_HeightLargest)) {
        char spec[64];
        for (const SceneKind *kind = scene_kinds(); kind->name; kind++) {
            std::snprintf(spec, sizeof spec, "%s:%u", kind->name, kind->default_size);
            if (choice(kind->name, kind->summary))
                viewer_open(&viewer, spec);
        }
        for (const Playground *playground = playgrounds(); playground->name; playground++)
            if (choice(playground->name, playground->summary))
                viewer_open(&viewer, playground->name);
        ImGui::EndCombo();
    }
    char note[SCENE_NOTE_SIZE];
    for (uint32_t i = 0; simulation_note(viewer.simulation, i, note); i++)
        ImGui::TextWrapped("Note: %s", note);
    if (const uint32_t step = viewer.simulation->playback.info.first_different_step)
        ImGui::TextWrapped("Step %u is the first that differs from the recording.", step);
    const PlayerKind player = viewer.simulation->player.kind;
    if (player != PLAYER_NONE)
        ImGui::TextUnformatted(player == PLAYER_VEHICLE ? "W A S D drive, Space handbrake"
                                                        : "W A S D walk, Space jumps, Shift crouches");
    const cairn_vehicle &car = viewer.simulation->player.vehicle;
    if (player == PLAYER_VEHICLE)
        ImGui::Text("Gear %d, %.0f rpm", int(car.gearbox.gear), double(car.engine.rpm));
}

void Panel::show(Viewer &viewer)
{
    show_scene(viewer);
    cairn_stats stats = {};
    cairn_world_get_stats(viewer.simulation->scene.world, &stats);
    show_time(viewer, stats);
    if (ImGui::CollapsingHeader("Solver", ImGuiTreeNodeFlags_DefaultOpen))
        show_settings(viewer, stats);
    if (ImGui::CollapsingHeader("Drawing", ImGuiTreeNodeFlags_DefaultOpen))
        show_drawing(viewer.options);
    if (ImGui::CollapsingHeader("Figures", ImGuiTreeNodeFlags_DefaultOpen)) {
        show_figures(*viewer.simulation, stats);
        if (!viewer.simulation->playback.replay)
            show_picked_body(*viewer.simulation);
    }
    if (ImGui::CollapsingHeader("Costliest pairs", ImGuiTreeNodeFlags_DefaultOpen))
        show_costliest_pairs(*viewer.simulation);
    if (ImGui::CollapsingHeader("Mouse and keys"))
        show_keys();
}
