// Dear ImGui's life, its style, and how the window is divided.
#include "runtime/tools/viewer/ui.h"

extern "C" {
#include "runtime/tools/cli/names.h"
}

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <cmath>
#include <unistd.h>

namespace
{

constexpr float font_size = 15, panel_width = 272, inspector_width = 320;

struct Windows {
    Panel panel;
    Timeline timeline;
    Scrubber scrubber;
    bool laid_out = false; // and not drawn yet
};

Windows &windows()
{
    return *static_cast<Windows *>(ImGui::GetIO().UserData);
}

// Where none of these is installed, ImGui's own pixel font serves.
void load_font(float scale, float density)
{
    ImGuiIO &io = ImGui::GetIO();
    io.FontGlobalScale = 1 / density;
    for (const char *path :
         {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf",
          "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf", "/System/Library/Fonts/Helvetica.ttc"})
        if (access(path, R_OK) == 0 && io.Fonts->AddFontFromFileTTF(path, font_size * scale * density))
            return;
    ImFontConfig config;
    config.SizePixels = 13 * scale * density;
    io.Fonts->AddFontDefault(&config);
}

void set_style(float scale)
{
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowPadding = {12, 10};
    style.FramePadding = {7, 3};
    style.ItemSpacing = {6, 5};
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 3;
    style.ScaleAllSizes(scale);
    const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> uses) {
        for (const ImGuiCol use : uses)
            style.Colors[use] = ImColor(color);
    };
    paint(IM_COL32(28, 31, 37, 255), {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_ScrollbarBg});
    paint(IM_COL32(226, 229, 234, 255), {ImGuiCol_Text});
    paint(IM_COL32(146, 153, 166, 255), {ImGuiCol_TextDisabled});
    paint(IM_COL32(38, 42, 50, 255), {ImGuiCol_Header});
    paint(IM_COL32(50, 55, 66, 255), {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator});
    paint(IM_COL32(68, 75, 90, 255), {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered});
    paint(IM_COL32(84, 92, 110, 255), {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
    paint(IM_COL32(232, 156, 78, 255), {ImGuiCol_CheckMark, ImGuiCol_PlotLines});
    paint(IM_COL32(176, 112, 52, 255), {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
}

void begin_fixed(const char *name, Area area, ImGuiWindowFlags flags)
{
    ImGui::SetNextWindowPos({area.x, area.y});
    ImGui::SetNextWindowSize({area.width, area.height});
    ImGui::Begin(name, nullptr,
                 flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
}

void show_message(Viewer &viewer)
{
    const float margin = 12 * viewer.scale;
    begin_fixed("message", {viewer.view.x + margin, margin, viewer.view.width - 2 * margin, 0},
                ImGuiWindowFlags_NoFocusOnAppearing);
    if (ImGui::SmallButton("OK"))
        viewer.message[0] = '\0';
    ImGui::SameLine();
    ImGui::TextWrapped("%s", viewer.message);
    ImGui::End();
}

// The panel may open another scene, so it comes before all that depends on the scene.
void show_windows(Viewer &viewer, ImVec2 size)
{
    const ViewOptions &options = viewer.options;
    const float left = options.panel ? std::round(panel_width * viewer.scale) : 0;
    if (left > 0) {
        begin_fixed("panel", {0, 0, left, size.y}, 0);
        windows().panel.show(viewer);
        ImGui::End();
    }
    const bool is_recording = viewer.simulation->playback.replay != nullptr;
    const float right = is_recording && left > 0 ? std::round(std::min(inspector_width * viewer.scale, size.x / 4)) : 0;
    const float timeline = options.timeline ? std::round(std::min(Timeline::height(viewer), size.y / 2)) : 0;
    const float scrubber = is_recording && (left > 0 || timeline > 0) ? std::round(Scrubber::height()) : 0;
    const Area view =
        viewer.view = {left, 0, std::max(size.x - left - right, 1.0f), std::max(size.y - timeline - scrubber, 1.0f)};
    if (scrubber > 0) {
        begin_fixed("scrubber", {left, view.height, view.width, scrubber},
                    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
        windows().scrubber.show(viewer);
        ImGui::End();
    }
    if (timeline > 0) {
        begin_fixed("timeline", {left, view.height + scrubber, view.width, timeline},
                    ImGuiWindowFlags_NoScrollWithMouse);
        windows().timeline.show(viewer);
        ImGui::End();
    }
    if (right > 0) {
        begin_fixed("inspector", {size.x - right, 0, right, size.y}, 0);
        show_inspector(viewer);
        ImGui::End();
    }
}

} // namespace

void ui_name(const char *name)
{
    char text[NAME_SIZE];
    copy_name(name, text, sizeof text);
    ImGui::TextUnformatted(text);
}

void ui_start(Viewer *viewer)
{
    int width = 1, pixels = 1;
    float content_scale = 1;
    glfwGetWindowSize(viewer->window, &width, nullptr);
    glfwGetFramebufferSize(viewer->window, &pixels, nullptr);
    if (!viewer->options.screenshot_path)
        glfwGetWindowContentScale(viewer->window, &content_scale, nullptr);
    const float density = float(pixels) / float(width);
    viewer->scale = std::max(content_scale / density, 1.0f);

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().UserData = new Windows;
    load_font(viewer->scale, density);
    set_style(viewer->scale);
    ImGui_ImplGlfw_InitForOpenGL(viewer->window, true);
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

void ui_lay_out(Viewer *viewer)
{
    if (windows().laid_out)
        ImGui::EndFrame();
    windows().laid_out = true;
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    if (viewer->options.screenshot_path)
        ImGui::GetIO().MousePos = {-FLT_MAX, -FLT_MAX};
    ImGui::NewFrame();

    show_windows(*viewer, ImGui::GetIO().DisplaySize);
    if (viewer->message[0])
        show_message(*viewer);
}

void ui_draw()
{
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    windows().laid_out = false;
}

void ui_stop()
{
    delete &windows();
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

// ImGui's own answer is a frame old, so it is asked only about what may lie over the scene.
bool ui_wants_mouse(const Viewer *viewer)
{
    const bool covered = viewer->message[0] || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    return viewer->cursor_x < viewer->view.x || viewer->cursor_x >= viewer->view.x + viewer->view.width ||
           viewer->cursor_y >= viewer->view.height || (covered && ImGui::GetIO().WantCaptureMouse);
}

bool ui_wants_keys()
{
    return ImGui::GetIO().WantTextInput;
}
