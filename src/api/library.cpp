// The functions that need no world.
#include "api/handlers.h"
#include "ooze_shaders.h"
#include "world/resolve_presets.h"

using namespace ooze;

namespace {

thread_local std::string last_error, last_error_setting;

template <class Def>
void resolve_in_place(OozeDefKind kind, void* def) {
    auto* given = static_cast<Def*>(def);
    const Def whole = resolved(api::take_def(given, settings_of(kind)));
    api::give(whole, given, whole.size);
}

} // namespace

const char* ooze_last_error(void) { return last_error.c_str(); }
const char* ooze_last_error_setting(void) { return last_error_setting.c_str(); }
const char* ooze_version(void) { return OOZE_VERSION_TEXT; }
const char* ooze_simd_target(void) { return simd_target_name(); }
const OozeGpuKernel* const* ooze_gpu_kernels(void) { return shaders::all; }
int32_t ooze_default_threads(void) { return Threads::default_count(); }

const OozeSetting* ooze_setting(OozeDefKind kind, size_t index) {
    const SettingsTable table = settings_of(kind);
    return index < table.size() ? &table[index] : nullptr;
}

namespace ooze::api {

void set_last_error(const Error& error) {
    last_error = error.what();
    last_error_setting = error.setting();
}

void set_allocator(const OozeAllocator* allocator) {
    ooze::set_allocator(allocator != nullptr ? *allocator : OozeAllocator{});
}

void def_resolve(OozeDefKind kind, void* def) {
    if (kind == OOZE_DEF_GOO) resolve_in_place<OozeGooDef>(kind, def);
    if (kind == OOZE_DEF_SPRITE) resolve_in_place<OozeSpriteDef>(kind, def);
    if (kind == OOZE_DEF_CRAWLER) resolve_in_place<OozeCrawlerDef>(kind, def);
}

} // namespace ooze::api
