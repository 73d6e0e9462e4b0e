#include "vulkan/pipelines.h"

#include <array>
#include <atomic>
#include <future>
#include <thread>

#include "vulkan/error.h"
#include "vulkan/lavapipe.h"

namespace ooze::vulkan {
namespace {

std::span<const OozeGpuKernel* const> library_kernels() {
    const OozeGpuKernel* const* first = ooze_gpu_kernels();
    size_t count = 0;
    while (first[count] != nullptr) ++count;
    return {first, count};
}

const OozeGpuKernel* library_kernel(const OozeGpuShader* shader) {
    const std::span kernels = library_kernels();
    const auto listed = std::ranges::find(kernels, shader, &OozeGpuKernel::shader);
    return listed != kernels.end() ? *listed : nullptr;
}

std::vector<OozeGpuSlot> slots_of(const OozeGpuArguments& arguments) {
    std::vector<OozeGpuSlot> slots;
    for (const OozeGpuBinding& binding : std::span(arguments.bindings, arguments.binding_count))
        slots.push_back({binding.slot, binding.use});
    return slots;
}

} // namespace

VkDescriptorType Pipeline::type_for(OozeGpuUse use) const {
    switch (use) {
        case OOZE_GPU_READ_BUFFER:
        case OOZE_GPU_WRITE_BUFFER: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        case OOZE_GPU_UNIFORMS:
            return has_uniforms_in_storage ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
        case OOZE_GPU_WRITE_IMAGE: return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
        default: return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    }
}

PipelineCache::~PipelineCache() {
    for (const auto& [key, pipeline] : pipelines_) {
        device_.vk.vkDestroyPipeline(device_.handle, pipeline.handle, nullptr);
        device_.vk.vkDestroyPipelineLayout(device_.handle, pipeline.layout, nullptr);
        device_.vk.vkDestroyDescriptorSetLayout(device_.handle, pipeline.set_layout, nullptr);
    }
    for (const auto& [shader, module] : modules_) device_.vk.vkDestroyShaderModule(device_.handle, module, nullptr);
    for (const auto& [filter, sampler] : samplers_) device_.vk.vkDestroySampler(device_.handle, sampler, nullptr);
}

void PipelineCache::compile_kernels() { compile(library_kernels()); }

void PipelineCache::compile_kernels_of(std::span<const OozeGpuCommand> commands) {
    std::vector<const OozeGpuKernel*> missing;
    for (const OozeGpuCommand& command : commands) {
        if (command.type != OOZE_GPU_DISPATCH || compute_pipeline(command.as.dispatch.shader).handle != VK_NULL_HANDLE)
            continue;
        const OozeGpuKernel* kernel = library_kernel(command.as.dispatch.shader);
        if (kernel != nullptr && std::ranges::count(missing, kernel) == 0) missing.push_back(kernel);
    }
    if (!missing.empty()) compile(missing);
}

const Pipeline& PipelineCache::for_dispatch(const OozeGpuDispatch& dispatch) {
    Pipeline& pipeline = compute_pipeline(dispatch.shader);
    if (pipeline.handle != VK_NULL_HANDLE) return pipeline;
    const std::vector<OozeGpuSlot> slots = slots_of(dispatch.arguments);
    const OozeGpuKernel as_used = {dispatch.shader, slots.data(), uint32_t(slots.size()),
                                   dispatch.arguments.constant_size};
    compile(std::array{&as_used});
    return pipeline;
}

Pipeline& PipelineCache::compute_pipeline(const OozeGpuShader* shader) {
    return pipelines_[{shader, nullptr, VK_FORMAT_UNDEFINED, OOZE_GPU_REPLACE}];
}

void PipelineCache::compile(std::span<const OozeGpuKernel* const> kernels) {
    // The longest come first, so that the threads end together.
    std::vector sorted(kernels.begin(), kernels.end());
    std::ranges::stable_sort(sorted, std::greater(), [](const OozeGpuKernel* kernel) {
        return kernel->shader != nullptr ? kernel->shader->word_count : 0;
    });
    std::vector<std::pair<VkComputePipelineCreateInfo, VkPipeline*>> jobs;
    for (const OozeGpuKernel* kernel : sorted) {
        Pipeline& pipeline = compute_pipeline(kernel->shader);
        pipeline.stages = VK_SHADER_STAGE_COMPUTE_BIT;
        pipeline.has_uniforms_in_storage = is_lavapipe(device_.info) && library_kernel(kernel->shader) != nullptr;
        make_layout(pipeline, {kernel->slots, kernel->slot_count}, kernel->constant_size);
        const VkComputePipelineCreateInfo create = {
            .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
            .stage = stage(kernel->shader, VK_SHADER_STAGE_COMPUTE_BIT, pipeline),
            .layout = pipeline.layout};
        jobs.emplace_back(create, &pipeline.handle);
    }
    std::atomic<size_t> next = 0;
    const auto take_jobs = [&] {
        for (size_t i = next++; i < jobs.size(); i = next++) {
            check(device_.vk.vkCreateComputePipelines(device_.handle, device_.pipeline_cache, 1, &jobs[i].first,
                                                      nullptr, jobs[i].second),
                  "compile a kernel");
        }
    };
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < std::min<size_t>(jobs.size(), std::thread::hardware_concurrency()))
        helpers.push_back(std::async(std::launch::async, take_jobs));
    take_jobs();
    for (std::future<void>& helper : helpers) helper.get();
}

const Pipeline& PipelineCache::for_draw(const OozeGpuDraw& draw, VkFormat color_format) {
    Pipeline& pipeline = pipelines_[{draw.vertex_shader, draw.fragment_shader, color_format, draw.blend}];
    if (pipeline.handle != VK_NULL_HANDLE) return pipeline;
    if (!device_.info.can_draw() || device_.vk.vkCmdBeginRendering == nullptr)
        throw Error(OOZE_GPU_ERROR, "a draw command needs Vulkan 1.3 and a graphics queue");
    pipeline.stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
    pipeline.bind_point = VK_PIPELINE_BIND_POINT_GRAPHICS;
    make_layout(pipeline, slots_of(draw.arguments), draw.arguments.constant_size);

    std::vector stages = {stage(draw.vertex_shader, VK_SHADER_STAGE_VERTEX_BIT, pipeline)};
    if (draw.fragment_shader != nullptr)
        stages.push_back(stage(draw.fragment_shader, VK_SHADER_STAGE_FRAGMENT_BIT, pipeline));
    const uint32_t colors = color_format == VK_FORMAT_UNDEFINED ? 0 : 1;
    const VkPipelineRenderingCreateInfo targets = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                   .colorAttachmentCount = colors,
                                                   .pColorAttachmentFormats = &color_format,
                                                   .depthAttachmentFormat = VK_FORMAT_D32_SFLOAT};
    const VkPipelineVertexInputStateCreateInfo input = {.sType =
                                                            VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VkBool32(draw.blend == OOZE_GPU_REPLACE),
        .depthCompareOp = VK_COMPARE_OP_GREATER};
    const VkPipelineColorBlendAttachmentState over = {.blendEnable = VkBool32(draw.blend == OOZE_GPU_BLEND_OVER),
                                                      .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                      .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                      .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                                      .colorWriteMask = 0xf};
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = colors,
        .pAttachments = &over};
    const std::array dynamic_states = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                      .dynamicStateCount = uint32_t(dynamic_states.size()),
                                                      .pDynamicStates = dynamic_states.data()};
    const VkGraphicsPipelineCreateInfo create = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                                 .pNext = &targets,
                                                 .stageCount = uint32_t(stages.size()),
                                                 .pStages = stages.data(),
                                                 .pVertexInputState = &input,
                                                 .pInputAssemblyState = &assembly,
                                                 .pViewportState = &viewport,
                                                 .pRasterizationState = &raster,
                                                 .pMultisampleState = &samples,
                                                 .pDepthStencilState = &depth,
                                                 .pColorBlendState = &blend,
                                                 .pDynamicState = &dynamic,
                                                 .layout = pipeline.layout};
    check(device_.vk.vkCreateGraphicsPipelines(device_.handle, device_.pipeline_cache, 1, &create, nullptr,
                                               &pipeline.handle),
          "compile a draw's shaders");
    return pipeline;
}

VkSampler PipelineCache::sampler(VkFilter filter) {
    VkSampler& sampler = samplers_[filter];
    if (sampler != VK_NULL_HANDLE) return sampler;
    const VkSamplerCreateInfo create = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                        .magFilter = filter,
                                        .minFilter = filter,
                                        .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                        .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                        .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
    check(device_.vk.vkCreateSampler(device_.handle, &create, nullptr, &sampler), "create a sampler");
    return sampler;
}

void PipelineCache::make_layout(Pipeline& pipeline, std::span<const OozeGpuSlot> slots, uint32_t constant_size) const {
    if (pipeline.layout != VK_NULL_HANDLE) return;
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (const auto& [slot, use] : slots) {
        bindings.push_back({slot, pipeline.type_for(use), 1, pipeline.stages, nullptr});
        pipeline.slots.push_back(slot);
    }
    pipeline.constant_size = constant_size;
    const VkDescriptorSetLayoutCreateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                 .bindingCount = uint32_t(bindings.size()),
                                                 .pBindings = bindings.data()};
    check(device_.vk.vkCreateDescriptorSetLayout(device_.handle, &set, nullptr, &pipeline.set_layout),
          "lay out bindings");
    const VkPushConstantRange constants = {pipeline.stages, 0, constant_size};
    const VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .setLayoutCount = 1,
                                               .pSetLayouts = &pipeline.set_layout,
                                               .pushConstantRangeCount = constant_size > 0 ? 1U : 0U,
                                               .pPushConstantRanges = &constants};
    check(device_.vk.vkCreatePipelineLayout(device_.handle, &layout, nullptr, &pipeline.layout), "lay out a pipeline");
}

VkPipelineShaderStageCreateInfo PipelineCache::stage(const OozeGpuShader* shader, VkShaderStageFlagBits kind,
                                                     const Pipeline& pipeline) {
    if (shader == nullptr) throw Error(OOZE_BAD_ARGUMENT, "a command has no shader");
    VkShaderModule& module = modules_[shader];
    if (module == VK_NULL_HANDLE) {
        const std::vector<uint32_t> changed =
            pipeline.has_uniforms_in_storage ? with_uniforms_in_storage(*shader) : std::vector<uint32_t>();
        const VkShaderModuleCreateInfo create = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                                 .codeSize = shader->word_count * sizeof(uint32_t),
                                                 .pCode = changed.empty() ? shader->spirv : changed.data()};
        check(device_.vk.vkCreateShaderModule(device_.handle, &create, nullptr, &module), "load a shader");
    }
    return {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind, .module = module, .pName = "main"};
}

} // namespace ooze::vulkan
