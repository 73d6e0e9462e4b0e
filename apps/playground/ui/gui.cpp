#include "playground/ui/gui.h"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_vulkan.h>

#include "playground/ui/widgets.h"

namespace playground {
namespace {

void add_font(float pixels) {
    // Latin, Greek and Cyrillic, for the names of files.
    static constexpr ImWchar kLetters[] = {0x20, 0x17f, 0x370, 0x4ff, 0};
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    for (const char* file :
         {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
          "/usr/share/fonts/TTF/DejaVuSans.ttf", "C:/Windows/Fonts/segoeui.ttf"}) {
        std::error_code missing;
        if (std::filesystem::is_regular_file(file, missing) &&
            atlas.AddFontFromFileTTF(file, pixels, nullptr, kLetters) != nullptr)
            return;
    }
    ImFontConfig built_in;
    built_in.SizePixels = pixels;
    atlas.AddFontDefault(&built_in);
}

void set_style(float scale) {
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowRounding = style.PopupRounding = 6;
    style.FrameRounding = style.GrabRounding = 4;
    style.WindowBorderSize = 0;
    style.WindowPadding = {10, 8};
    style.FramePadding = {6, 3};
    style.IndentSpacing = 10;
    style.ScaleAllSizes(scale);
    const auto paint = [&](ImVec4 color, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) style.Colors[part] = color;
    };
    paint({0.05f, 0.08f, 0.09f, 0.92f},
          {ImGuiCol_WindowBg, ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgCollapsed});
    paint({0.07f, 0.11f, 0.12f, 0.98f}, {ImGuiCol_PopupBg, ImGuiCol_TitleBgActive});
    paint({0.13f, 0.21f, 0.23f, 1}, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header});
    paint({0.15f, 0.34f, 0.36f, 1},
          {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_ResizeGrip});
    paint({0.12f, 0.45f, 0.45f, 1}, {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive,
                                     ImGuiCol_PlotHistogram, ImGuiCol_TextSelectedBg});
    paint({0.14f, 0.55f, 0.52f, 0.7f}, {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
    paint(kAccent, {ImGuiCol_CheckMark, ImGuiCol_PlotLines});
    paint({0.62f, 0.69f, 0.7f, 1}, {ImGuiCol_TextDisabled});
    paint({0, 0, 0, 0.4f}, {ImGuiCol_ModalWindowDimBg});
}

} // namespace

Gui::Gui(AppWindow& window, const WindowDevice& device, const Swapchain& screen)
    : window_(window), device_(device), scale_(window.scale()) {
    constexpr float kFontPixels = 15;
    const VkDescriptorPoolSize one_image = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1};
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = 1,
                                             .pPoolSizes = &one_image};
    check_vulkan(vkCreateDescriptorPool(device.handle, &pool, nullptr, &pool_), "make a descriptor pool");

    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigDragClickToInputText = true;
    // Some systems measure a window in units of several pixels, and have then done part of the scaling.
    int units = 0;
    glfwGetWindowSize(window.handle(), &units, nullptr);
    io.FontGlobalScale = window.pixels().width > 0 ? float(units) / float(window.pixels().width) : 1;
    add_font(std::round(kFontPixels * scale_));
    set_style(scale_ * io.FontGlobalScale);

    ImGui_ImplGlfw_InitForVulkan(window.handle(), false);
    ImGui_ImplVulkan_InitInfo vulkan = {
        .Instance = device.instance,
        .PhysicalDevice = device.physical,
        .Device = device.handle,
        .QueueFamily = device.family,
        .Queue = device.queue,
        .DescriptorPool = pool_,
        .MinImageCount = 2,
        .ImageCount = 2,
        .MSAASamples = VK_SAMPLE_COUNT_1_BIT,
        .CheckVkResultFn = [](VkResult result) { check_vulkan(result, "draw the controls"); }};
    ImGui_ImplVulkan_Init(&vulkan, screen.render_pass());
    device.run(ImGui_ImplVulkan_CreateFontsTexture);
    ImGui_ImplVulkan_DestroyFontUploadObjects();
}

Gui::~Gui() {
    vkDeviceWaitIdle(device_.handle);
    ImGui_ImplVulkan_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    vkDestroyDescriptorPool(device_.handle, pool_, nullptr);
}

void Gui::begin_frame() {
    ImGui_ImplVulkan_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    window_.feed_gui();
    ImGui::NewFrame();
}

void Gui::end_frame() { ImGui::Render(); }

void Gui::draw(VkCommandBuffer commands) { ImGui_ImplVulkan_RenderDrawData(ImGui::GetDrawData(), commands); }

} // namespace playground
