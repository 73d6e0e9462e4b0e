#include "playground/ui/cost_panel.h"

#include <fmt/format.h>

#include <numeric>

#include "playground/ui/widgets.h"

namespace playground {
namespace {

using namespace stage;

constexpr size_t kFrames = 120;

void draw_figure(const char* name, const std::string& value) {
    dim_text(name);
    ImGui::SameLine(em(9.5f));
    text(value);
}

void draw_counts(const PlaygroundGame& game) {
    const Simulation& simulation = game.session.simulation();
    const OozeWorldStats stats = simulation.stats();
    size_t particles = 0, emitted = 0;
    for (const Simulation::GooPiece& piece : simulation.pieces())
        particles += state_of(simulation.world(), piece.id).particle_count;
    for (size_t i = 0; i < simulation.scene().emitters.size(); ++i) emitted += simulation.emitters().state(i).count;
    draw_figure("particles of goo", std::to_string(particles));
    draw_figure("  of emitters", std::to_string(emitted));
    draw_figure("substeps", stats.substeps > 0 ? std::to_string(stats.substeps) : "0, all asleep");
    for (const auto& [name, bytes] : {std::pair("memory for goo", stats.memory),
                                      {"  level", stats.level_memory},
                                      {"  soft bodies", stats.soft_memory},
                                      {"  paths and trails", stats.crawl_memory},
                                      {"  rewinding", game.session.run().history_bytes()}})
        draw_figure(name, fmt::format("{:.2f} MB", 1e-6 * double(bytes)));
}

} // namespace

void CostPanel::Trace::add(double ms) {
    if (values.size() == kFrames) values.erase(values.begin());
    values.push_back(float(ms));
}

float CostPanel::Trace::recent() const {
    const auto count = std::min<ptrdiff_t>(std::ssize(values), 20);
    return std::reduce(values.end() - count, values.end()) / float(std::max<ptrdiff_t>(count, 1));
}

void CostPanel::record_passes(const std::vector<std::pair<std::string, double>>& times, Passes& passes) {
    for (auto& pass : passes) pass.second.add(0);
    for (const auto& [name, ms] : times) {
        const auto known = std::ranges::find(passes, name, &Passes::value_type::first);
        if (known != passes.end())
            known->second.values.back() += float(ms);
        else if (ms > 0)
            passes.emplace_back(name, Trace{{float(ms)}});
    }
    std::erase_if(passes, [](const auto& pass) { return std::ranges::max(pass.second.values) == 0; });
}

void CostPanel::note(const FrameCost& cost, double seconds) {
    frame_.add(1000 * seconds);
    simulating_.add(cost.simulating);
    painting_.add(cost.painting);
    if (is_open && cost.steps > 0) record_passes(cost.step_passes, step_passes_);
    if (is_open) record_passes(cost.picture_passes, picture_passes_);
}

double CostPanel::frames_per_second() const {
    return frame_.values.empty() ? 0 : 1000 / std::max(frame_.recent(), 1.0f);
}

void CostPanel::draw_trace(const std::string& name, const Trace& trace) {
    draw_figure(name.c_str(), fmt::format("{:.{}f} ms", trace.recent(), trace.recent() < 100 ? 2 : 0));
    ImGui::SameLine(em(14.5f));
    ImGui::PushID(&trace);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    ImGui::PlotLines("##", trace.values.data(), int(trace.values.size()), 0, nullptr, 0, FLT_MAX,
                     {ImGui::GetContentRegionAvail().x, em(1)});
    ImGui::PopStyleVar();
    ImGui::PopID();
}

void CostPanel::draw(PlaygroundGame& game, Notices& notices, const std::string& device) {
    game.is_profiling = is_open;
    if (!is_open) return;
    const float top = ImGui::GetFrameHeight() + em(0.4f);
    ImGui::SetNextWindowPos({em(0.4f), top});
    ImGui::SetNextWindowSize({em(22), ImGui::GetIO().DisplaySize.y - top - em(0.4f)});
    ImGui::Begin("Cost", &is_open, ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoCollapse);
    const std::vector<const char*>& views = section("render").key("debug").choices;
    int view = game.session.debug_view();
    ImGui::AlignTextToFramePadding();
    dim_text("debug view");
    ImGui::SameLine(em(9.5f));
    ImGui::SetNextItemWidth(-1);
    if (ImGui::Combo("##view", &view, views.data(), int(views.size())))
        notices.attempt([&] { game.session.set_debug_view(OozeDebugView(view)); });
    ImGui::PushTextWrapPos();
    dim_text(device);
    ImGui::PopTextWrapPos();
    draw_counts(game);
    ImGui::Separator();
    draw_trace("whole frame", frame_);
    draw_trace("  simulating", simulating_);
    draw_trace("  painting", painting_);
    for (const auto& [title, passes] : {std::pair("A step", &step_passes_), {"A picture", &picture_passes_}}) {
        ImGui::Separator();
        text(title, kAccent);
        for (const auto& [name, trace] : *passes) draw_trace(name, trace);
    }
    ImGui::End();
}

} // namespace playground
