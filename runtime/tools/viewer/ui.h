// The two windows that Dear ImGui draws, and what they remember between frames.
#pragma once

#include "runtime/tools/viewer/viewer.h"

#include <imgui.h>

inline ImU32 ui_color(cairn_debug_color color)
{
    return IM_COL32(color.r, color.g, color.b, color.a);
}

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
