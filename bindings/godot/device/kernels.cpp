#include "device/kernels.h"

#include <algorithm>

#include "bind/category_timer.h"
#include "device/spirv.h"

namespace godot {

GodotKernels::GodotKernels(const Variant& device, GodotResources& resources) : device_(device), resources_(resources) {
    for (const OozeGpuKernel* const* kernel = ooze_gpu_kernels(); kernel != nullptr && *kernel != nullptr; ++kernel)
        kernels_[(*kernel)->shader].description = *kernel;
}

void GodotKernels::compile(const OozeGpuShader& shader, CompiledKernel& kernel) const {
    const Variant code = Variant::create("RDShaderSPIRV", {{"bytecode_compute", kernel_bytecode_of(shader)}});
    kernel.shader = {device_, device_.call("shader_create_from_spirv", code, shader.name)};
    if (*kernel.shader) kernel.pipeline = device_.call("compute_pipeline_create", *kernel.shader).rid();
}

void GodotKernels::compile_all() {
    constexpr int kAllThreads = -1;
    const CategoryTimer timer(TimeCategory::kWaiting);
    std::vector<std::pair<const OozeGpuShader*, CompiledKernel*>> waiting;
    for (auto& [shader, kernel] : kernels_) {
        if (!kernel.pipeline) waiting.emplace_back(shader, &kernel);
    }
    // The largest go first, so that no thread is left with one at the end.
    std::ranges::sort(waiting, std::greater(), [](const auto& entry) { return entry.first->word_count; });
    const Variant pool = Variant::singleton("WorkerThreadPool"),
                  task = Variant::callable([&](Arguments given) {
                      const auto [shader, kernel] = waiting[given[0].integer()];
                      compile(*shader, *kernel);
                  });
    pool.call("wait_for_group_task_completion", pool.call("add_group_task", task, waiting.size(), kAllThreads, true));
}

const GodotKernels::CompiledKernel& GodotKernels::compiled(const OozeGpuShader& shader) {
    CompiledKernel& kernel = kernels_[&shader];
    if (!kernel.pipeline) compile(shader, kernel);
    if (!kernel.pipeline) throw GodotError(std::string("Godot could not compile the kernel ") + shader.name);
    return kernel;
}

Rid GodotKernels::uniform_set(Rid shader, std::span<const OozeGpuBinding> bindings) {
    const auto is_valid = [&](const UniformSet& known) {
        return device_.call("uniform_set_is_valid", known.set).is_true();
    };
    uint64_t hash = shader.number;
    for (const OozeGpuBinding& binding : bindings) hash = hash * 1'000'003 + binding.resource;
    for (auto [at, end] = sets_.equal_range(hash); at != end; ++at) {
        const UniformSet& known = at->second;
        // The library never uses the id of a destroyed resource again.
        if (known.shader == shader &&
            std::ranges::equal(known.resources, bindings, {}, {}, &OozeGpuBinding::resource) &&
            (!known.has_imported || is_valid(known)))
            return known.set;
    }

    if (sets_.size() >= sets_to_sweep_at_) {
        std::erase_if(sets_, [&](const auto& entry) { return !is_valid(entry.second); });
        sets_to_sweep_at_ = 2 * sets_.size() + 64;
    }
    const Variant uniforms = Variant::array();
    for (const OozeGpuBinding& binding : bindings) uniforms.call("push_back", resources_.uniform_of(binding));
    const Rid set = device_.call("uniform_set_create", uniforms, shader, 0).rid();
    if (!set) throw GodotError("Godot refused a shader's buffers and images");
    UniformSet& made = sets_.emplace(hash, UniformSet{{}, shader, set})->second;
    for (const OozeGpuBinding& binding : bindings) {
        made.resources.push_back(binding.resource);
        made.has_imported = made.has_imported || (binding.resource & kImported) != 0;
    }
    return set;
}

void GodotKernels::dispatch(const OozeGpuDispatch& command) {
    if (std::ranges::count(command.groups, 0U) > 0) return;
    const CompiledKernel& kernel = compiled(*command.shader);
    const OozeGpuArguments& given = command.arguments;
    std::vector<OozeGpuBinding>& bindings = used_bindings_;
    bindings.assign(given.bindings, given.bindings + given.binding_count);
    if (kernel.description != nullptr) {
        const std::span slots(kernel.description->slots, kernel.description->slot_count);
        std::erase_if(bindings, [&](const OozeGpuBinding& binding) {
            return std::ranges::find(slots, binding.slot, &OozeGpuSlot::slot) == slots.end();
        });
    }
    const Rid set = uniform_set(*kernel.shader, bindings);
    const uint32_t constant_size =
        kernel.description != nullptr ? kernel.description->constant_size : given.constant_size;

    const Variant list = device_.call("compute_list_begin");
    device_.call("compute_list_bind_compute_pipeline", list, kernel.pipeline);
    device_.call("compute_list_bind_uniform_set", list, set, 0);
    if (constant_size > 0) {
        Variant& bytes = constants_.at(constant_size / 16);
        if (bytes.is_null()) bytes = Variant::bytes(given.constants, constant_size);
        bytes.overwrite(given.constants, constant_size);
        device_.call("compute_list_set_push_constant", list, bytes, constant_size);
    }
    device_.call("compute_list_dispatch", list, command.groups[0], command.groups[1], command.groups[2]);
    device_.call("compute_list_end");
}

} // namespace godot
