// The timeline: the last step's phases, and under them a row of jobs for each worker.
#include "runtime/tools/viewer/ui.h"

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <vector>

namespace
{

constexpr ImU32 track_color = IM_COL32(38, 42, 50, 255), phase_color = IM_COL32(70, 77, 92, 255);
constexpr ImU32 serial_color = IM_COL32(128, 136, 152, 255), wait_color = IM_COL32(20, 22, 27, 255);
constexpr ImU32 dark_text = IM_COL32(16, 18, 22, 255);
constexpr uint32_t roomy_workers = 6; // more rows than this share their room

struct Total {
    const char *name;
    uint64_t ns;
};

// Turns times and rows into places on the screen. Row 0 holds the phases.
struct Chart {
    ImVec2 corner;
    float width, phase_height, row_height;
    double start_ns, span_ns;

    float x(uint64_t ns) const
    {
        return corner.x + width * float(std::clamp((double(ns) - start_ns) / span_ns, 0.0, 1.0));
    }

    float top(uint32_t row) const
    {
        return row ? corner.y + phase_height + float(row - 1) * row_height : corner.y;
    }
};

uint32_t worker_rows(const Viewer &viewer)
{
    cairn_stats stats = {};
    cairn_world_get_stats(viewer.simulation->scene.world, &stats);
    uint32_t rows = stats.workers;
    for (uint32_t i = 0; i < viewer.simulation->event_count; i++)
        if (viewer.simulation->events[i].kind == CAIRN_TRACE_JOB)
            rows = std::max(rows, viewer.simulation->events[i].worker + 1);
    return rows;
}

float rows_height(uint32_t workers)
{
    return 2 * ImGui::GetFontSize() * float(std::min(workers, roomy_workers));
}

// A job keeps its colour from step to step, and the costly ones differ most.
ImU32 job_color(const char *name)
{
    static const char *const usual[] = {"iterate",
                                        "collide",
                                        "prepare",
                                        "find pairs",
                                        "solve islands",
                                        "advance",
                                        "finish constraints",
                                        "review pairs",
                                        "gather bodies",
                                        "sort constraints",
                                        "correct positions",
                                        "tend trees",
                                        "split islands",
                                        "warm start",
                                        "fill contacts",
                                        "sweep fast bodies",
                                        "create pairs",
                                        "drop pairs",
                                        "bounce",
                                        "finish bodies"};
    for (uint32_t i = 0; i < IM_ARRAYSIZE(usual); i++)
        if (std::strcmp(name, usual[i]) == 0)
            return ui_color(cairn_debug_palette(i < 8 ? i : i + 8)); // The second eight are too dark for text.
    uint32_t hash = 0;
    for (; *name; name++)
        hash = 31 * hash + uint8_t(*name);
    return ui_color(cairn_debug_palette(28 + hash % 4));
}

void describe(const cairn_trace_event &event)
{
    ImGui::BeginTooltip();
    ImGui::Text("%s: %.1f us", event.name, double(event.end_ns - event.start_ns) * 1e-3);
    if (event.kind == CAIRN_TRACE_JOB) {
        ImGui::TextDisabled("%u of %u items%s", event.items, event.job_items, event.stolen ? ", stolen" : "");
        if (event.island != CAIRN_NONE)
            ImGui::TextDisabled("island %u", event.island);
        if (event.color != CAIRN_NONE)
            ImGui::TextDisabled("graph colour %u", event.color);
    }
    ImGui::EndTooltip();
}

// Says whether the mouse is over it.
bool draw_slice(const Chart &chart, uint32_t row, const cairn_trace_event &event, ImU32 fill, ImU32 text)
{
    const ImVec2 low = {chart.x(event.start_ns), chart.top(row)},
                 high = {chart.x(event.end_ns), chart.top(row + 1) - 2};
    if (high.x <= low.x)
        return false;
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(low, {high.x - low.x > 3 ? high.x - 1 : high.x, high.y}, fill);
    const ImVec2 size = text && high.x - low.x > 20 ? ImGui::CalcTextSize(event.name) : ImVec2{FLT_MAX, 0};
    if (size.x + 6 < high.x - low.x && size.y <= high.y - low.y)
        list->AddText({(low.x + high.x - size.x) / 2, (low.y + high.y - size.y) / 2}, text, event.name);
    return ImGui::IsMouseHoveringRect(low, high);
}

// Events come before those that they enclose, so painting them in order leaves the innermost on top. What shows of the
// step itself is the leader's serial work.
void draw_events(const Chart &chart, const Simulation &simulation, uint32_t workers, bool hovered)
{
    const cairn_trace_event *pointed = nullptr;
    for (uint32_t i = 0; i < simulation.event_count; i++) {
        const cairn_trace_event &event = simulation.events[i];
        bool under_mouse = false;
        if (event.kind == CAIRN_TRACE_STEP)
            draw_slice(chart, 1, event, serial_color, 0);
        else if (event.kind == CAIRN_TRACE_PHASE)
            under_mouse = draw_slice(chart, 0, event, phase_color, ImGui::GetColorU32(ImGuiCol_Text));
        else if (event.kind == CAIRN_TRACE_JOB)
            under_mouse = draw_slice(chart, event.worker + 1, event, job_color(event.name), dark_text);
        else if ((event.kind == CAIRN_TRACE_WAIT || event.kind == CAIRN_TRACE_PARK) && event.worker < workers)
            under_mouse = draw_slice(chart, event.worker + 1, event,
                                     event.kind == CAIRN_TRACE_WAIT ? wait_color : track_color, 0);
        pointed = under_mouse ? &event : pointed;
    }
    if (hovered && pointed)
        describe(*pointed);
}

// A worker's swatch is the colour of its bodies.
void draw_rows(const Chart &chart, uint32_t workers, float left)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    const float font = ImGui::GetFontSize();
    list->AddText({left, chart.top(0) + (chart.phase_height - 2 - font) / 2}, ImGui::GetColorU32(ImGuiCol_TextDisabled),
                  "phase");
    for (uint32_t worker = 0; worker < workers; worker++) {
        const float top = chart.top(worker + 1), bottom = top + chart.row_height - 2;
        list->AddRectFilled({chart.corner.x, top}, {chart.corner.x + chart.width, bottom}, track_color);
        list->AddRectFilled({left, top}, {left + font / 4, bottom}, ui_color(cairn_debug_palette(worker)));
        char name[24];
        std::snprintf(name, sizeof name, "worker %u", worker);
        if (chart.row_height >= font)
            list->AddText({left + font / 2, (top + bottom - font) / 2}, ImGui::GetColorU32(ImGuiCol_Text), name);
    }
}

void draw_ticks(const Chart &chart, float y, uint64_t step_start)
{
    const double wanted = chart.span_ns * 7 * ImGui::GetFontSize() / chart.width;
    const double power = std::pow(10, std::floor(std::log10(wanted)));
    const auto pitch = uint64_t(std::max(power * (wanted > 5 * power ? 10 : wanted > 2 * power ? 5 : 2), 1.0));
    const ImU32 color = ImGui::GetColorU32(ImGuiCol_TextDisabled);
    const auto first = uint64_t(std::ceil((chart.start_ns - double(step_start)) / double(pitch))) * pitch;
    for (uint64_t ns = first; double(step_start + ns) < chart.start_ns + chart.span_ns; ns += pitch) {
        char text[32];
        std::snprintf(text, sizeof text, "%g ms", double(ns) * 1e-6);
        const float x = chart.x(step_start + ns);
        ImGui::GetWindowDrawList()->AddLine({x, y}, {x, y + ImGui::GetFontSize()}, color);
        if (x + 4 + ImGui::CalcTextSize(text).x < chart.corner.x + chart.width)
            ImGui::GetWindowDrawList()->AddText({x + 4, y}, color, text);
    }
}

void legend_entry(const char *text, ImU32 color)
{
    const float font = ImGui::GetFontSize();
    ImGui::SameLine(0, font);
    const ImVec2 at = ImGui::GetCursorScreenPos();
    if (ImGui::GetContentRegionAvail().x < font + ImGui::CalcTextSize(text).x) {
        ImGui::SameLine(0, 0);
        ImGui::Dummy({0, 0});
        return;
    }
    ImGui::GetWindowDrawList()->AddRectFilled({at.x, at.y + 0.15f * font}, {at.x + 0.7f * font, at.y + 0.85f * font},
                                              color);
    ImGui::SetCursorScreenPos({at.x + font, at.y});
    ImGui::TextDisabled("%s", text);
}

// As many of the costliest jobs as fit on the line.
void show_legend(const Simulation &simulation)
{
    std::vector<Total> totals;
    for (uint32_t i = 0; i < simulation.event_count; i++) {
        const cairn_trace_event &event = simulation.events[i];
        if (event.kind != CAIRN_TRACE_JOB)
            continue;
        auto total =
            std::find_if(totals.begin(), totals.end(), [&](Total t) { return std::strcmp(t.name, event.name) == 0; });
        if (total == totals.end())
            total = totals.insert(total, {event.name, 0});
        total->ns += event.end_ns - event.start_ns;
    }
    std::sort(totals.begin(), totals.end(), [](Total a, Total b) { return a.ns > b.ns; });
    legend_entry("serial", serial_color);
    for (const Total &total : totals)
        legend_entry(total.name, job_color(total.name));
}

} // namespace

float Timeline::height(const Viewer &viewer)
{
    const ImGuiStyle &style = ImGui::GetStyle();
    return 2 * style.WindowPadding.y + style.ItemSpacing.y + 3.7f * ImGui::GetFontSize() +
           rows_height(worker_rows(viewer));
}

void Timeline::zoom_and_pan(float left, float width)
{
    const ImGuiIO &io = ImGui::GetIO();
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        const float share = (io.MousePos.x - left) / width, under_mouse = from + share * span;
        span = std::clamp(span * std::pow(0.75f, io.MouseWheel), 1e-3f, 1.0f);
        from = under_mouse - share * span;
    }
    if (ImGui::IsItemActive())
        from -= io.MouseDelta.x / width * span;
    from = std::clamp(from, 0.0f, 1 - span);
}

void Timeline::show(const Viewer &viewer)
{
    const Simulation &simulation = *viewer.simulation;
    const cairn_trace_event *begin = simulation.events, *end = begin + simulation.event_count;
    const auto *step = std::find_if(begin, end, [](const cairn_trace_event &e) { return e.kind == CAIRN_TRACE_STEP; });
    if (step == end) {
        ImGui::TextDisabled("Take a step to see its jobs.");
        return;
    }
    const double step_ns = std::max(double(step->end_ns - step->start_ns), 1.0);
    ImGui::Text("Step %" PRIu64 ": %.2f ms", step->step, step_ns * 1e-6);
    if (simulation.dropped_events) {
        ImGui::SameLine();
        ImGui::Text("(no room for %" PRIu64 " events)", simulation.dropped_events);
    }
    show_legend(simulation);

    const uint32_t workers = worker_rows(viewer);
    const float font = ImGui::GetFontSize(), margin = 5.6f * font;
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float width = std::max(ImGui::GetContentRegionAvail().x - margin, 1.0f);
    ImGui::InvisibleButton("chart", {margin + width, 2.6f * font + rows_height(workers)});
    zoom_and_pan(at.x + margin, width);
    const Chart chart = {{at.x + margin, at.y},
                         width,
                         1.5f * font,
                         rows_height(workers) / float(workers),
                         double(step->start_ns) + from * step_ns,
                         span * step_ns};
    draw_rows(chart, workers, at.x);
    draw_events(chart, simulation, workers, ImGui::IsItemHovered());
    draw_ticks(chart, chart.top(workers + 1), step->start_ns);
}
