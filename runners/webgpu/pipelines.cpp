#include "webgpu/pipelines.h"

#include <algorithm>
#include <cstring>

#include "webgpu/draw_pipelines.h"
#include "webgpu/kernel_table.h"

namespace ooze::webgpu {
namespace {

constexpr const char* kCopyImageCode = R"(
@group(0) @binding(0) var original : texture_2d<f32>; // nearest
@group(0) @binding(3) var copy : texture_storage_2d<rgba16float, write>;
@compute @workgroup_size(16, 16) fn main(@builtin(global_invocation_id) at : vec3u) {
    if (all(at.xy < textureDimensions(copy))) { textureStore(copy, at.xy, textureLoad(original, at.xy, 0)); }
})";

Sampler make_sampler(WGPUDevice device, WGPUFilterMode filter) {
    const WGPUSamplerDescriptor descriptor = {.addressModeU = WGPUAddressMode_ClampToEdge,
                                              .addressModeV = WGPUAddressMode_ClampToEdge,
                                              .addressModeW = WGPUAddressMode_ClampToEdge,
                                              .magFilter = filter,
                                              .minFilter = filter,
                                              .mipmapFilter = WGPUMipmapFilterMode_Nearest,
                                              .maxAnisotropy = 1};
    return Sampler(wgpuDeviceCreateSampler(device, &descriptor));
}

BindGroupLayout make_layout(WGPUDevice device, std::span<const WGPUBindGroupLayoutEntry> entries) {
    const WGPUBindGroupLayoutDescriptor descriptor = {.entryCount = entries.size(), .entries = entries.data()};
    return BindGroupLayout(wgpuDeviceCreateBindGroupLayout(device, &descriptor));
}

BindGroup make_group(WGPUDevice device, WGPUBindGroupLayout layout, std::span<const WGPUBindGroupEntry> entries) {
    const WGPUBindGroupDescriptor descriptor = {
        .layout = layout, .entryCount = entries.size(), .entries = entries.data()};
    return BindGroup(wgpuDeviceCreateBindGroup(device, &descriptor));
}

} // namespace

OozeGpuId resource_at(uint32_t slot, std::span<const OozeGpuBinding> bindings) {
    const auto found = std::ranges::find(bindings, slot, &OozeGpuBinding::slot);
    if (found == bindings.end()) throw Error("a command does not bind slot " + std::to_string(slot));
    return found->resource;
}

Pipelines::Pipelines(const OozeWebGpuDef& def, Resources& resources)
    : def_(def),
      resources_(resources),
      nearest_(make_sampler(def.device, WGPUFilterMode_Nearest)),
      linear_(make_sampler(def.device, WGPUFilterMode_Linear)) {
    const WGPUBindGroupLayoutEntry constants = {
        .visibility = WGPUShaderStage_Compute | WGPUShaderStage_Vertex | WGPUShaderStage_Fragment,
        .buffer = {.type = WGPUBufferBindingType_Uniform, .hasDynamicOffset = 1}};
    constants_layout_ = make_layout(def.device, {&constants, 1});
    kernel_codes_[&kCopyImage] = kCopyImageCode;
    for (const OozeGpuKernel* const* kernel = ooze_gpu_kernels(); kernel != nullptr && *kernel != nullptr; ++kernel) {
        for (const WgslKernel* row = kKernels; row->name != nullptr; ++row) {
            if (std::strcmp(row->name, (*kernel)->shader->name) == 0) kernel_codes_[(*kernel)->shader] = row->code;
        }
    }
}

ShaderModule Pipelines::load(const OozeGpuShader& shader, uint64_t stage, std::span<const OozeGpuBinding> bindings,
                             Pipeline& pipeline) const {
    const auto known = kernel_codes_.find(&shader);
    const char* code = known != kernel_codes_.end() ? known->second
                       : def_.wgsl_of != nullptr    ? def_.wgsl_of(&shader)
                                                    : nullptr;
    if (code == nullptr) throw Error(std::string("there is no WGSL for the shader ") + shader.name);
    std::string wgsl = code;
    constexpr std::string_view kHalf = "<r16float";
    for (size_t at = 0; (at = wgsl.find(kHalf, at)) != std::string::npos;)
        wgsl.replace(at, kHalf.size(),
                     resources_.half_format() == WGPUTextureFormat_R32Float ? "<r32float" : "<rgba16float");
    add_layout_entries(wgsl, stage, bindings, pipeline.entries);
    return make_module(def_.device, shader.name, wgsl.c_str());
}

PipelineLayout Pipelines::lay_out(Pipeline& pipeline) const {
    pipeline.copied_slots.clear();
    for (const WGPUBindGroupLayoutEntry& entry : pipeline.entries) {
        if (entry.binding % kRoles == kCopy) pipeline.copied_slots.push_back(entry.binding / kRoles);
    }
    pipeline.layout = make_layout(def_.device, pipeline.entries);
    const WGPUBindGroupLayout groups[] = {pipeline.layout.get(), constants_layout_.get()};
    const WGPUPipelineLayoutDescriptor descriptor = {.bindGroupLayoutCount = 2, .bindGroupLayouts = groups};
    return PipelineLayout(wgpuDeviceCreatePipelineLayout(def_.device, &descriptor));
}

void Pipelines::describe(const OozeGpuShader& shader, std::span<const OozeGpuBinding> bindings, Pipeline& pipeline,
                         const auto& create) const {
    const ShaderModule module = load(shader, WGPUShaderStage_Compute, bindings, pipeline);
    const PipelineLayout layout = lay_out(pipeline);
    create(WGPUComputePipelineDescriptor{.label = text(shader.name),
                                         .layout = layout.get(),
                                         .compute = {.module = module.get(), .entryPoint = text("main")}});
}

void Pipelines::compile_kernels() {
    for (const auto& [shader, code] : kernel_codes_) {
        Pipeline& pipeline = pipelines_[{shader, nullptr, -1, -1}];
        ++*compiling_;
        describe(*shader, {}, pipeline, [&](const WGPUComputePipelineDescriptor& descriptor) {
            compile(def_.device, descriptor, [place = pipeline.compute, left = compiling_](ComputePipeline made) {
                if (!*place) *place = std::move(made);
                --*left;
            });
        });
    }
}

Pipeline& Pipelines::for_dispatch(const OozeGpuShader& shader, std::span<const OozeGpuBinding> bindings) {
    Pipeline& pipeline = pipelines_[{&shader, nullptr, -1, -1}];
    if (*pipeline.compute) return pipeline;
    describe(shader, bindings, pipeline, [&](const WGPUComputePipelineDescriptor& descriptor) {
        pipeline.compute->reset(wgpuDeviceCreateComputePipeline(def_.device, &descriptor));
    });
    return pipeline;
}

Pipeline& Pipelines::for_draw(const OozeGpuDraw& draw) {
    const WGPUTextureFormat format = draw.color != 0 ? wgpuTextureGetFormat(resources_.image(draw.color).texture.get())
                                                     : WGPUTextureFormat_Undefined;
    Pipeline& pipeline = pipelines_[{draw.vertex_shader, draw.fragment_shader, format, draw.blend}];
    if (pipeline.render) return pipeline;
    const std::span bindings(draw.arguments.bindings, draw.arguments.binding_count);
    const ShaderModule vertex = load(*draw.vertex_shader, WGPUShaderStage_Vertex, bindings, pipeline),
                       fragment = draw.fragment_shader != nullptr
                                      ? load(*draw.fragment_shader, WGPUShaderStage_Fragment, bindings, pipeline)
                                      : nullptr;
    pipeline.render =
        make_draw_pipeline(def_.device, lay_out(pipeline).get(), vertex.get(), fragment.get(), format, draw.blend);
    pipeline.clearing = make_clearing_pipeline(def_.device, format);
    return pipeline;
}

WGPUBindGroup Pipelines::group_for(Pipeline& pipeline, std::span<const OozeGpuBinding> bindings) {
    key_.clear();
    for (const WGPUBindGroupLayoutEntry& entry : pipeline.entries)
        key_.push_back(resource_at(entry.binding / kRoles, bindings));
    if (const auto found = pipeline.groups.find(key_); found != pipeline.groups.end()) return found->second.get();

    std::vector<WGPUBindGroupEntry> entries;
    for (size_t i = 0; i < key_.size(); ++i) {
        const WGPUBindGroupLayoutEntry& declared = pipeline.entries[i];
        WGPUBindGroupEntry& entry = entries.emplace_back(WGPUBindGroupEntry{.binding = declared.binding});
        if (declared.buffer.type != WGPUBufferBindingType()) {
            entry.buffer = resources_.buffer(key_[i]);
            entry.size = resources_.size_of(key_[i]);
        } else if (declared.binding % kRoles == kSampler) {
            entry.sampler = (declared.sampler.type == WGPUSamplerBindingType_Filtering ? linear_ : nearest_).get();
        } else {
            entry.textureView =
                resources_.image(declared.binding % kRoles == kCopy ? resources_.copy_of(key_[i]) : key_[i]).view.get();
        }
    }
    return (pipeline.groups[key_] = make_group(def_.device, pipeline.layout.get(), entries)).get();
}

void Pipelines::forget(OozeGpuId resource) {
    for (auto& [shaders, pipeline] : pipelines_)
        std::erase_if(pipeline.groups,
                      [&](const auto& group) { return std::ranges::count(group.first, resource) > 0; });
}

BindGroup Pipelines::constants_group(WGPUBuffer buffer) const {
    const WGPUBindGroupEntry entry = {.buffer = buffer, .size = kMaxConstantBytes};
    return make_group(def_.device, constants_layout_.get(), {&entry, 1});
}

} // namespace ooze::webgpu
