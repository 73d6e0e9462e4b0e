#include "webgpu/recorder.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace ooze::webgpu {

bool Recorder::Staging::reserve(WGPUDevice device, size_t size, uint64_t usage) {
    bytes.clear();
    if (buffer && size <= capacity) return false;
    capacity = std::bit_ceil(std::max<size_t>(size, 65536));
    buffer = make_buffer(device, capacity, usage | WGPUBufferUsage_CopyDst);
    return true;
}

size_t Recorder::Staging::add(const void* data, size_t size, size_t stride) {
    const size_t offset = bytes.size();
    bytes.resize(offset + std::max(size, stride));
    if (size > 0) std::memcpy(&bytes[offset], data, size);
    return offset;
}

Recorder::Recorder(WGPUDevice device, Resources& resources, Pipelines& pipelines, Results& results)
    : device_(device),
      queue_(wgpuDeviceGetQueue(device)),
      resources_(resources),
      pipelines_(pipelines),
      results_(results) {}

void Recorder::reserve_staging(std::span<const OozeGpuCommand> commands) {
    size_t uploads = 0, constants = 0;
    for (const OozeGpuCommand& command : commands) {
        if (command.type == OOZE_GPU_UPLOAD) uploads += size_t(command.as.upload.size);
        constants += kConstantsStride * size_t(command.type == OOZE_GPU_DISPATCH || command.type == OOZE_GPU_DRAW);
    }
    uploads_.reserve(device_, uploads, WGPUBufferUsage_CopySrc);
    if (constants_.reserve(device_, constants, WGPUBufferUsage_Uniform))
        constants_group_ = pipelines_.constants_group(constants_.buffer.get());
}

void Recorder::submit(std::span<const OozeGpuCommand> commands) {
    reserve_staging(commands);
    results_.begin(commands);
    pass_.reset();
    encoder_.reset(wgpuDeviceCreateCommandEncoder(device_, nullptr));
    for (const OozeGpuCommand& command : commands) record(command);
    results_.resolve_times(outside_pass());
    for (const Staging* staging : {&uploads_, &constants_}) {
        if (!staging->bytes.empty())
            wgpuQueueWriteBuffer(queue_.get(), staging->buffer.get(), 0, staging->bytes.data(), staging->bytes.size());
    }
    const CommandBuffer recorded(wgpuCommandEncoderFinish(encoder_.get(), nullptr));
    WGPUCommandBuffer list = recorded.get();
    wgpuQueueSubmit(queue_.get(), 1, &list);
    encoder_.reset();
    results_.map();
    resources_.free_destroyed();
}

void Recorder::destroy(OozeGpuId id) {
    if (results_.discard(id)) return;
    pipelines_.forget(id); // which drops the groups of its copy too, since those hold the image
    resources_.destroy(id);
}

WGPUCommandEncoder Recorder::outside_pass() {
    if (pass_) wgpuComputePassEncoderEnd(pass_.get());
    pass_.reset();
    bound_ = nullptr;
    return encoder_.get();
}

void Recorder::record(const OozeGpuCommand& command) {
    const auto& as = command.as;
    switch (command.type) {
        case OOZE_GPU_CREATE_BUFFER: return resources_.create(as.create_buffer);
        case OOZE_GPU_CREATE_IMAGE: return resources_.create(as.create_image);
        case OOZE_GPU_DESTROY: return destroy(as.destroy.resource);
        case OOZE_GPU_UPLOAD: return upload(as.upload);
        case OOZE_GPU_CLEAR: return clear(as.clear);
        case OOZE_GPU_COPY:
            return wgpuCommandEncoderCopyBufferToBuffer(
                outside_pass(), resources_.buffer(as.copy.from, as.copy.from_offset, as.copy.size), as.copy.from_offset,
                resources_.buffer(as.copy.to, as.copy.to_offset, as.copy.size), as.copy.to_offset, as.copy.size);
        case OOZE_GPU_DISPATCH: return dispatch(as.dispatch);
        case OOZE_GPU_DRAW: return draw(as.draw);
        case OOZE_GPU_TIME: return results_.time(outside_pass(), as.time.result);
        case OOZE_GPU_READ_BACK:
            return results_.read_back(outside_pass(), as.read_back,
                                      resources_.buffer(as.read_back.buffer, as.read_back.offset, as.read_back.size));
    }
    throw Error(std::to_string(int(command.type)) + " is not a GPU command");
}

void Recorder::upload(const OozeGpuUpload& command) {
    WGPUBuffer to = resources_.buffer(command.buffer, command.offset, command.size);
    const size_t from = uploads_.add(command.data, size_t(command.size), 0);
    wgpuCommandEncoderCopyBufferToBuffer(outside_pass(), uploads_.buffer.get(), from, to, command.offset, command.size);
}

uint32_t Recorder::add_constants(const OozeGpuArguments& arguments) {
    if (arguments.constant_size > kMaxConstantBytes) throw Error("a command has more than 128 bytes of constants");
    if (arguments.constant_size == 0) return 0;
    return uint32_t(constants_.add(arguments.constants, arguments.constant_size, kConstantsStride));
}

void Recorder::clear(const OozeGpuClear& command) {
    WGPUBuffer to = resources_.buffer(command.buffer);
    const uint64_t size = resources_.size_of(command.buffer);
    if (command.word == 0) return wgpuCommandEncoderClearBuffer(outside_pass(), to, 0, size);
    const std::vector<uint32_t> words(size_t(size / 4), command.word);
    const Buffer filled = make_buffer(device_, size, WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst);
    wgpuQueueWriteBuffer(queue_.get(), filled.get(), 0, words.data(), size_t(size));
    wgpuCommandEncoderCopyBufferToBuffer(outside_pass(), filled.get(), 0, to, 0, size);
}

// A kernel copies twenty times as fast as WebGPU's own command on some devices, and does not end the pass.
void Recorder::copy_image(OozeGpuId image) {
    const OozeGpuBinding bindings[] = {{0, OOZE_GPU_FETCH_IMAGE, image},
                                       {1, OOZE_GPU_WRITE_IMAGE, resources_.copy_of(image)}};
    const WGPUExtent3D extent = resources_.image(image).extent();
    dispatch({&kCopyImage, {bindings, nullptr, 2, 0}, {(extent.width + 15) / 16, (extent.height + 15) / 16, 1}});
}

void Recorder::dispatch(const OozeGpuDispatch& command) {
    if (std::ranges::count(command.groups, 0U) > 0) return;
    const std::span bindings(command.arguments.bindings, command.arguments.binding_count);
    Pipeline& pipeline = pipelines_.for_dispatch(*command.shader, bindings);
    for (const uint32_t slot : pipeline.copied_slots) copy_image(resource_at(slot, bindings));
    WGPUBindGroup group = pipelines_.group_for(pipeline, bindings);
    const uint32_t offset = add_constants(command.arguments);
    if (!pass_) pass_.reset(wgpuCommandEncoderBeginComputePass(encoder_.get(), nullptr));
    if (std::exchange(bound_, &pipeline) != &pipeline)
        wgpuComputePassEncoderSetPipeline(pass_.get(), pipeline.compute->get());
    wgpuComputePassEncoderSetBindGroup(pass_.get(), 0, group, 0, nullptr);
    wgpuComputePassEncoderSetBindGroup(pass_.get(), 1, constants_group_.get(), 1, &offset);
    wgpuComputePassEncoderDispatchWorkgroups(pass_.get(), command.groups[0], command.groups[1], command.groups[2]);
}

void Recorder::draw(const OozeGpuDraw& command) {
    Pipeline& pipeline = pipelines_.for_draw(command);
    WGPUBindGroup group = pipelines_.group_for(pipeline, {command.arguments.bindings, command.arguments.binding_count});
    const uint32_t offset = add_constants(command.arguments);
    const Resource& depth_image = resources_.image(command.depth);
    const uint32_t* area = command.area;
    const bool has_area = area[2] > 0;
    const WGPULoadOp load = command.clear != 0 && !has_area ? WGPULoadOp_Clear : WGPULoadOp_Load;
    const WGPURenderPassColorAttachment color = {
        .view = command.color != 0 ? resources_.image(command.color).view.get() : nullptr,
        .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
        .loadOp = load,
        .storeOp = WGPUStoreOp_Store};
    const WGPURenderPassDepthStencilAttachment depth = {
        .view = depth_image.view.get(), .depthLoadOp = load, .depthStoreOp = WGPUStoreOp_Store};
    const WGPURenderPassDescriptor descriptor = {.colorAttachmentCount = command.color != 0 ? 1U : 0U,
                                                 .colorAttachments = &color,
                                                 .depthStencilAttachment = &depth};
    const RenderPassEncoder pass(wgpuCommandEncoderBeginRenderPass(outside_pass(), &descriptor));
    if (has_area)
        wgpuRenderPassEncoderSetViewport(pass.get(), float(area[0]), float(area[1]), float(area[2]), float(area[3]), 0,
                                         1);
    if (has_area && command.clear != 0) {
        wgpuRenderPassEncoderSetPipeline(pass.get(), pipeline.clearing.get());
        wgpuRenderPassEncoderDraw(pass.get(), 3, 1, 0, 0);
    }
    wgpuRenderPassEncoderSetPipeline(pass.get(), pipeline.render.get());
    wgpuRenderPassEncoderSetBindGroup(pass.get(), 0, group, 0, nullptr);
    wgpuRenderPassEncoderSetBindGroup(pass.get(), 1, constants_group_.get(), 1, &offset);
    wgpuRenderPassEncoderDraw(pass.get(), command.vertex_count, 1, command.first_vertex, 0);
    wgpuRenderPassEncoderEnd(pass.get());
}

} // namespace ooze::webgpu
