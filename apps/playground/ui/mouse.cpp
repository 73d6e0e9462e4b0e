#include "playground/ui/mouse.h"

#include "playground/ui/widgets.h"

namespace playground {

std::optional<TableRef> MouseController::update(PlaygroundGame& game) {
    constexpr double kOrbitRate = 4, kZoom = 0.88; // radians per window height; zoom factor per wheel notch
    const ImGuiIO& io = ImGui::GetIO();
    game.sync_with_session();
    stage::Simulation& simulation = game.session.simulation();
    stage::Camera& camera = game.camera();
    const stage::Camera::Ray ray = camera.ray(from_gui(io.MousePos) / from_gui(io.DisplaySize));
    const glm::dvec2 moved = from_gui(io.MouseDelta) / io.DisplaySize.y;
    for (int button = 0; button < int(is_held_.size()); ++button) {
        if (ImGui::IsMouseClicked(button)) is_held_[button] = !io.WantCaptureMouse;
    }
    const auto is_dragged = [&](int button) { return is_held_[button] && ImGui::IsMouseDragging(button, em(0.3f)); };
    std::optional<TableRef> pressed;
    if (is_held_[ImGuiMouseButton_Left] && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
        game.picker.press(simulation, ray, io.KeyCtrl);
    const bool drags_nothing = is_dragged(ImGuiMouseButton_Left) && !game.picker.drag(simulation, camera, ray);
    if (is_held_[ImGuiMouseButton_Left] && ImGui::IsMouseReleased(ImGuiMouseButton_Left)) {
        if (!game.picker.has_dragged()) pressed = game.picker.pressed_table(simulation);
        game.picker.release(simulation, game.player.body());
    }

    const bool looks = drags_nothing || is_dragged(ImGuiMouseButton_Right);
    if (is_dragged(ImGuiMouseButton_Middle) || (looks && (io.KeyShift || camera.is_parallel()))) {
        game.follows = false;
        camera.look_at(camera.target() + camera.axes() * dvec3(-moved.x, moved.y, 0) *
                                             camera.height_at(distance(camera.eye(), camera.target())));
    } else if (looks) {
        camera.orbit(-kOrbitRate * moved.x, kOrbitRate * moved.y);
    }
    if (!io.WantCaptureMouse && io.MouseWheel != 0) camera.zoom(std::pow(kZoom, io.MouseWheel));
    return pressed;
}

} // namespace playground
