// The plot of a recording's step times, over which the mouse scrubs, and the jumps to its slowest step and its markers.
#include "runtime/tools/viewer/ui.h"

#include <algorithm>
#include <cmath>

namespace
{

constexpr float plot_lines = 4.2f;   // its height, in lines of text
constexpr float fewest_in_sight = 8; // steps
constexpr ImU32 ground_color = IM_COL32(38, 42, 50, 255), bar_color = IM_COL32(232, 156, 78, 255),
                marker_color = IM_COL32(110, 200, 130, 255), call_color = IM_COL32(120, 170, 255, 255),
                keyframe_color = IM_COL32(84, 92, 110, 255), differs_color = IM_COL32(240, 80, 80, 255);

// Step n fills the span from n - 1 to n.
struct Plot {
    ImVec2 corner, size;
    double first, span; // in steps

    [[nodiscard]] float x(double step) const
    {
        return corner.x + float((step - first) / span) * size.x;
    }

    [[nodiscard]] double step_at(float place) const
    {
        return first + double((place - corner.x) / size.x) * span;
    }

    void rule(uint32_t step, ImU32 color) const
    {
        const float middle = x(std::max(step - 0.5, 0.0));
        ImGui::GetWindowDrawList()->AddRectFilled({middle - 1, corner.y}, {middle + 1, corner.y + size.y}, color);
    }
};

struct Steps {
    uint32_t first, last;
};

// Those that one column of pixels touches.
Steps steps_under(const Plot &plot, const Playback &playback, float x)
{
    const double count = playback.info.steps;
    const double first = std::clamp(std::floor(plot.step_at(x)) + 1, 1.0, count);
    return {uint32_t(first), uint32_t(std::clamp(std::ceil(plot.step_at(x + 1)), first, count))};
}

// So no spike is lost between two pixels, for the eye or for the mouse.
uint32_t slowest_of(const Playback &playback, Steps steps)
{
    const auto is_faster = [](const cairn_recorded_step &a, const cairn_recorded_step &b) { return a.ms < b.ms; };
    return uint32_t(std::max_element(playback.steps + steps.first, playback.steps + steps.last + 1, is_faster) -
                    playback.steps);
}

void draw_times(const Plot &plot, const Playback &playback)
{
    const Steps in_sight = {steps_under(plot, playback, plot.corner.x).first,
                            steps_under(plot, playback, plot.corner.x + plot.size.x - 1).last};
    const float tallest = std::max(playback.steps[slowest_of(playback, in_sight)].ms, 1e-6f);
    const float bottom = plot.corner.y + plot.size.y;
    const uint32_t *calls = playback.call_steps, *calls_end = calls + playback.call_step_count;
    ImDrawList *list = ImGui::GetWindowDrawList();
    for (int column = 0; column < int(plot.size.x); column++) {
        const float x = plot.corner.x + float(column);
        const Steps steps = steps_under(plot, playback, x);
        const float height = 0.9f * plot.size.y * playback.steps[slowest_of(playback, steps)].ms / tallest;
        list->AddRectFilled({x, bottom - std::max(height, 1.0f)}, {x + 1, bottom}, bar_color);
        const uint32_t *call = std::lower_bound(calls, calls_end, steps.first);
        if (call != calls_end && *call <= steps.last)
            list->AddRectFilled({x, plot.corner.y}, {x + 1, plot.corner.y + 0.06f * plot.size.y}, call_color);
        if (playback.steps[steps.last].seek_steps < steps.last - steps.first + 1)
            list->AddRectFilled({x, bottom - 0.08f * plot.size.y}, {x + 1, bottom}, keyframe_color);
    }
}

void draw_markers(const Plot &plot, const Playback &playback)
{
    const cairn_replay_info &info = playback.info;
    float last_x = -FLT_MAX;
    for (const cairn_marker *marker = info.markers; marker < info.markers + info.marker_count; marker++) {
        const float x = plot.x(marker->step);
        if (x < std::max(plot.corner.x, last_x + 2) || x > plot.corner.x + plot.size.x + 1)
            continue;
        plot.rule(marker->step, marker_color);
        last_x = x;
    }
}

void draw_progress(const Plot &plot, const Playback &playback)
{
    const cairn_replay_info &info = playback.info;
    if (info.first_different_step)
        plot.rule(info.first_different_step, differs_color);
    plot.rule(playback.goal, ImGui::GetColorU32(ImGuiCol_TextDisabled));
    plot.rule(info.step, ImGui::GetColorU32(ImGuiCol_Text));
}

void show_step(const Playback &playback, uint32_t step)
{
    const cairn_recorded_step &recorded = playback.steps[step];
    const cairn_replay_info &info = playback.info;
    ImGui::BeginTooltip();
    ImGui::Text("Step %u: %.3f ms, %u calls, %u queries", step, double(recorded.ms), recorded.calls, recorded.queries);
    for (const cairn_marker *marker = info.markers; marker < info.markers + info.marker_count; marker++)
        if (marker->step == step)
            ui_name(marker->text);
    ImGui::EndTooltip();
}

void choose_marker(Viewer &viewer)
{
    const cairn_replay_info &info = viewer.simulation->playback.info;
    ImGui::SetNextItemWidth(7 * ImGui::GetFontSize());
    ImGui::SetNextWindowSizeConstraints({22 * ImGui::GetFontSize(), 0}, {FLT_MAX, 16 * ImGui::GetFontSize()});
    if (!ImGui::BeginCombo("##markers", "Markers"))
        return;
    ImGuiListClipper clipper;
    clipper.Begin(int(info.marker_count));
    while (clipper.Step())
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; i++) {
            ImGui::PushID(i); // the game's text is no label, in which "##" would mean something
            if (ImGui::Selectable("##marker"))
                viewer_head_for(&viewer, info.markers[i].step);
            ImGui::PopID();
            ImGui::SameLine();
            ImGui::TextDisabled("%u", info.markers[i].step);
            ImGui::SameLine(4 * ImGui::GetFontSize());
            ui_name(info.markers[i].text);
        }
    ImGui::EndCombo();
}

void show_jumps(Viewer &viewer)
{
    const Playback &playback = viewer.simulation->playback;
    if (ImGui::Button("Slowest"))
        viewer_head_for(&viewer, playback.slowest_step);
    ImGui::SameLine();
    if (playback.info.marker_count) {
        choose_marker(viewer);
        ImGui::SameLine();
    }
    const uint32_t step = playback.info.step;
    if (playback.goal > step)
        ImGui::Text("Step %u, on the way to %u", step, playback.goal);
    else if (step)
        ImGui::Text("Step %u of %u: %.3f ms in the game", step, playback.info.steps, double(playback.steps[step].ms));
    else
        ImGui::Text("The start of %u steps", playback.info.steps);
}

} // namespace

float Scrubber::height()
{
    return 2 * ImGui::GetStyle().WindowPadding.y + ImGui::GetFrameHeightWithSpacing() +
           plot_lines * ImGui::GetFontSize();
}

void Scrubber::zoom_and_pan(float left, float width, uint32_t steps)
{
    const ImGuiIO &io = ImGui::GetIO();
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        const double share = (io.MousePos.x - left) / width, under_mouse = from + share * span;
        span = std::min(std::max(span * std::pow(0.75, io.MouseWheel), double(fewest_in_sight) / steps), 1.0);
        from = under_mouse - share * span;
    }
    if (ImGui::IsItemHovered() && ImGui::IsMouseDown(ImGuiMouseButton_Right))
        from -= double(io.MouseDelta.x / width) * span;
    from = std::clamp(from, 0.0, 1 - span);
}

void Scrubber::show(Viewer &viewer)
{
    const Playback &playback = viewer.simulation->playback;
    const uint32_t steps = playback.info.steps;
    show_jumps(viewer);
    if (!steps)
        return;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size = {std::max(ImGui::GetContentRegionAvail().x, 1.0f), plot_lines * ImGui::GetFontSize()};
    ImGui::InvisibleButton("plot", size);
    zoom_and_pan(corner.x, size.x, steps);
    const Plot plot = {corner, size, from * steps, span * steps};
    if (ImGui::IsItemActive() || ImGui::IsItemHovered()) {
        const uint32_t step = slowest_of(playback, steps_under(plot, playback, ImGui::GetIO().MousePos.x));
        if (ImGui::IsItemActive() && step != playback.goal)
            viewer_head_for(&viewer, step);
        show_step(playback, step);
    }
    const ImVec2 end = {corner.x + size.x, corner.y + size.y};
    ImGui::PushClipRect(corner, end, true);
    ImGui::GetWindowDrawList()->AddRectFilled(corner, end, ground_color);
    draw_markers(plot, playback); // under the times, since a spike often has one
    draw_times(plot, playback);
    draw_progress(plot, playback);
    ImGui::PopClipRect();
}
