# All but the window, for the tests and the benchmark too.
add_library(ooze_playground STATIC additions.cpp brush.cpp document.cpp game.cpp hand.cpp player.cpp quality.cpp recorder.cpp
    run.cpp session.cpp usual.cpp)
ooze_unite(ooze_playground)
target_link_libraries(ooze_playground PUBLIC ooze_stage PRIVATE tomlplusplus::tomlplusplus PkgConfig::CODECS)

if(NOT OOZE_BUILD_PLAYGROUND)
    return()
endif()
find_package(glfw3 3.3 REQUIRED)
find_package(Vulkan REQUIRED)
pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui)
add_executable(ooze_play ui/app.cpp ui/brush_pad.cpp ui/canvas.cpp ui/commands.cpp ui/cost_panel.cpp ui/desk.cpp ui/device.cpp
    ui/dialogs.cpp ui/field.cpp ui/gui.cpp ui/key_editors.cpp ui/main.cpp ui/menus.cpp ui/mouse.cpp ui/notices.cpp
    ui/screen.cpp ui/stats_log.cpp ui/tune_panel.cpp ui/window.cpp)
ooze_unite(ooze_play)
ooze_optimise_lightly(ooze_play)
target_compile_definitions(ooze_play PRIVATE GLFW_INCLUDE_NONE)
target_link_libraries(ooze_play PRIVATE ooze_playground ooze PkgConfig::IMGUI glfw Vulkan::Vulkan nlohmann_json::nlohmann_json)
set_target_properties(ooze_play PROPERTIES OUTPUT_NAME ooze-play RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
install(TARGETS ooze_play)
