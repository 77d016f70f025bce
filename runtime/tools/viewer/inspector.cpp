// The inspector of a recording: the picked body with its contacts, joints and calls, and the game's queries.
#include "runtime/tools/viewer/ui.h"

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <iterator>

namespace
{

constexpr uint32_t listed_steps = 4;  // the latest of those with calls on the body
constexpr uint32_t listed_calls = 50; // of one step

const char *const type_names[] = {"static", "kinematic", "dynamic"};
const char *const query_names[] = {"ray", "shape cast", "overlap", "closest point"};

double length(cairn_vec3 v)
{
    return double(std::hypot(v.x, v.y, v.z));
}

template <typename Vector> void vector_fact(const char *name, Vector v)
{
    ui_fact(name);
    ImGui::Text("%.3f  %.3f  %.3f", double(v.x), double(v.y), double(v.z));
}

// Opens a section whose title has a count.
bool section(const char *title, uint32_t count)
{
    char label[64];
    std::snprintf(label, sizeof label, "%s (%u)###%s", title, count, title);
    return ImGui::CollapsingHeader(label, ImGuiTreeNodeFlags_DefaultOpen);
}

void show_body_name(const Simulation &simulation, cairn_body body)
{
    if (!body.stamp) {
        ImGui::TextUnformatted("the world");
        return;
    }
    ImGui::Text("body %u", body.index);
    ImGui::SameLine();
    ui_name(cairn_replay_get_body_name(simulation.playback.replay, body));
}

// Starts a line that picks the body when it is clicked.
void link_to(Simulation &simulation, cairn_body body, uint32_t row)
{
    ImGui::PushID(int(row));
    if (ImGui::Selectable("##body") && body.stamp)
        simulation.hand.picked = body;
    ImGui::PopID();
    ImGui::SameLine(0, 0);
}

// Lists of any length cost only the rows in sight.
template <typename ShowRow> void show_rows(const char *list, uint32_t count, ShowRow show_row)
{
    ImGui::PushID(list);
    ImGuiListClipper clipper;
    clipper.Begin(int(count));
    while (clipper.Step())
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; row++)
            show_row(uint32_t(row));
    ImGui::PopID();
}

void show_state(const cairn_world *world, cairn_body body)
{
    cairn_body_state state;
    cairn_body_info info;
    if (cairn_body_get_state(world, body, &state) != CAIRN_OK || cairn_body_get_info(world, body, &info) != CAIRN_OK) {
        ImGui::TextDisabled("It does not exist at this step.");
        return;
    }
    ui_fact("Type");
    ImGui::Text("%s%s", type_names[info.type],
                info.flags & CAIRN_BODY_DISABLED ? ", disabled"
                : state.asleep                   ? ", asleep"
                                                 : "");
    ui_fact("Mass");
    ImGui::Text("%.4g kg", double(info.mass.mass));
    ui_fact("User data");
    ImGui::Text("%" PRIu64, info.user_data);
    vector_fact("Position", state.position);
    ui_fact("Rotation");
    ImGui::Text("%.2f  %.2f  %.2f  %.2f", double(state.rotation.x), double(state.rotation.y), double(state.rotation.z),
                double(state.rotation.w));
    vector_fact("Velocity", state.velocity);
    vector_fact("Spin", state.angular_velocity);
}

void show_contact(Simulation &simulation, uint32_t row)
{
    const cairn_contact &contact = simulation.picked.contacts[row];
    const float deepest =
        *std::min_element(contact.separations, contact.separations + std::max(contact.point_count, 1U));
    link_to(simulation, contact.b, row);
    show_body_name(simulation, contact.b);
    ImGui::TextDisabled("    %u points, %.3g N s, gap %.2f mm", contact.point_count, double(contact.impulse),
                        1e3 * double(deepest));
}

void show_joint(Simulation &simulation, uint32_t row)
{
    const PickedJoint &joint = simulation.picked.joints[row];
    cairn_joint_state state = {};
    cairn_joint_get_state(simulation.scene.world, joint.joint, &state);
    link_to(simulation, joint.other, row);
    ImGui::Text("%s %u to", joint.kind, joint.joint.index);
    ImGui::SameLine();
    show_body_name(simulation, joint.other);
    ImGui::TextDisabled("    %.3g N, %.3g N m, gap %.2f mm", length(state.force), length(state.torque),
                        1e3 * double(state.gap));
}

// Dear ImGui's own wrapping would break a number at its point.
void show_arguments(const char *text)
{
    for (const char *word = text; *word;) {
        const char *end = word + std::strcspn(word, " ");
        end += *end != 0;
        if (word != text) {
            ImGui::SameLine(0, 0);
            if (ImGui::CalcTextSize(word, end).x > ImGui::GetContentRegionAvail().x)
                ImGui::NewLine();
        }
        ImGui::TextDisabled("%.*s", int(end - word), word);
        word = end;
    }
}

void show_calls_before(Viewer &viewer, cairn_body body, uint32_t step)
{
    const Playback &playback = viewer.simulation->playback;
    cairn_recorded_call calls[listed_calls];
    uint32_t count = 0;
    cairn_replay_get_calls(playback.replay, step, body, calls, listed_calls, &count);
    char label[48];
    std::snprintf(label, sizeof label, "Before step %u%s", step, step > playback.info.step ? ", to come" : "");
    if (ImGui::Selectable(label))
        viewer_head_for(&viewer, step);
    ImGui::Indent();
    for (const cairn_recorded_call *call = calls; call < calls + std::min(count, listed_calls); call++) {
        ImGui::TextUnformatted(call->name);
        show_arguments(call->arguments);
    }
    if (count > listed_calls)
        ImGui::Text("and %u more", count - listed_calls);
    ImGui::Unindent();
}

// The next step that has some, then the latest, backwards.
void show_calls(Viewer &viewer)
{
    const Playback &playback = viewer.simulation->playback;
    const uint32_t *steps = playback.call_steps, *end = steps + playback.call_step_count;
    const uint32_t *shown = std::upper_bound(steps, end, playback.info.step);
    shown += shown != end;
    for (uint32_t left = listed_steps; left && shown != steps; left--)
        show_calls_before(viewer, playback.watched, *--shown);
    if (playback.searched <= playback.info.steps)
        ImGui::TextDisabled("Searched up to step %u", playback.searched);
}

void show_picked_body(Viewer &viewer)
{
    Simulation &simulation = *viewer.simulation;
    const cairn_body body = simulation.hand.picked;
    simulation_inspect(&simulation);
    show_body_name(simulation, body);
    show_state(simulation.scene.world, body);
    if (section("Contacts", simulation.picked.contact_count))
        show_rows("contacts", simulation.picked.contact_count, [&](uint32_t row) { show_contact(simulation, row); });
    if (section("Joints", simulation.picked.joint_count))
        show_rows("joints", simulation.picked.joint_count, [&](uint32_t row) { show_joint(simulation, row); });
    if (section("Steps with calls on it", simulation.playback.call_step_count))
        show_calls(viewer);
}

void show_query(Simulation &simulation, uint32_t row)
{
    const cairn_recorded_query &recorded = simulation.playback.queries[row];
    const cairn_position from = recorded.query.position;
    const auto kind = uint32_t(recorded.query.kind);
    link_to(simulation, recorded.body, row);
    ImGui::Text("%s at %.2f  %.2f  %.2f", kind < std::size(query_names) ? query_names[kind] : "query", from.x, from.y,
                from.z);
    ImGui::TextDisabled("    %u hit%s", recorded.hit_count, recorded.hit_count == 1 ? "" : "s");
    if (!recorded.body.stamp)
        return;
    ImGui::SameLine(0, 0);
    ImGui::TextDisabled(", at %.3f m:", double(recorded.distance));
    ImGui::SameLine();
    show_body_name(simulation, recorded.body);
}

void show_queries(Viewer &viewer)
{
    Simulation &simulation = *viewer.simulation;
    const Playback &playback = simulation.playback;
    const uint32_t next = playback.info.step + 1;
    ImGui::Checkbox("Draw them", &viewer.options.queries);
    if (next <= playback.info.steps && playback.steps[next].lost_queries)
        ImGui::Text("%u more were beyond max_queries", playback.steps[next].lost_queries);
    show_rows("queries", playback.query_count, [&](uint32_t row) { show_query(simulation, row); });
}

} // namespace

void show_inspector(Viewer &viewer)
{
    if (viewer.simulation->hand.picked.stamp)
        show_picked_body(viewer);
    else
        ImGui::TextDisabled("Click a body to inspect it.");
    if (section("Queries after this step", viewer.simulation->playback.query_count))
        show_queries(viewer);
}
