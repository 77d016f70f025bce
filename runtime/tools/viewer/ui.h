// The windows that Dear ImGui draws, and what they remember between frames.
#pragma once

#include "runtime/tools/viewer/viewer.h"

#include <imgui.h>

inline ImU32 ui_color(cairn_debug_color color)
{
    return IM_COL32(color.r, color.g, color.b, color.a);
}

// Where the values of a panel's lines start.
inline float ui_column()
{
    return 6.4f * ImGui::GetFontSize();
}

// Leaves the rest of the line to its value.
inline void ui_fact(const char *name)
{
    ImGui::TextDisabled("%s", name);
    ImGui::SameLine(ui_column());
}

// A recording's name or marker, as plain text whatever it holds.
void ui_name(const char *name);

void show_inspector(Viewer &viewer);

class Scrubber
{
public:
    static float height();
    void show(Viewer &viewer);

private:
    void zoom_and_pan(float left, float width, uint32_t steps);

    double from = 0, span = 1; // the part of the recording in sight, as shares of it
};

class Panel
{
public:
    void show(Viewer &viewer);

private:
    void show_scene(Viewer &viewer);

    char typed[SPEC_SIZE] = "";
    bool typing = false;
};

class Timeline
{
public:
    static float height(const Viewer &viewer);
    void show(const Viewer &viewer);

private:
    void zoom_and_pan(float left, float width);

    float from = 0, span = 1; // the part of the step in sight, as shares of it
};
