#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "webgpu/api.h"

namespace ooze::webgpu {

/// A slot has three binding numbers, from 3 times its own.
enum BindingRole { kResource, kSampler, kCopy, kRoles };

/// Adds the bindings that WGSL from tools/wgsl/translate.py declares in group 0. An image that `given` fetches, or that
/// the WGSL marks as nearest, is not filtered.
void add_layout_entries(std::string_view wgsl, uint64_t stage, std::span<const OozeGpuBinding> given,
                        std::vector<WGPUBindGroupLayoutEntry>& entries);

} // namespace ooze::webgpu
