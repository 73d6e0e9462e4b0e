// The handle of a world, and the handling of errors and versioned structs that all functions of the C API share.
#pragma once

#include <algorithm>
#include <cstring>
#include <optional>

#include "core/background_task.h"
#include "core/error.h"
#include "world/settings_tables.h"
#include "world/world.h"

namespace ooze {
class Renderer;
}

struct OozeWorld {
    explicit OozeWorld(const OozeWorldDef& def) : world(std::make_unique<ooze::World>(def)) {}

    /// Both wait for a step that runs beside the host.
    ooze::World& operator*() {
        step.wait();
        return *world;
    }
    ooze::World* operator->() { return &**this; }

    ooze::AllocatorLock allocator_lock;
    std::unique_ptr<ooze::World> world;
    std::shared_ptr<ooze::Renderer> renderer; ///< shared, so that a build without drawing needs no destructor for it
    /// The host's pointer for one slot of ids. It is valid only for the body of this generation.
    struct UserData {
        uint32_t generation = 0;
        void* pointer = nullptr;
    };
    std::array<ooze::Vector<UserData>, 5> user_data; ///< by the bit of an OozeBodyKind, and then an id's index

    // The arrays that were last lent to the caller.
    ooze::Vector<OozeParticle> particles;
    ooze::Vector<OozeGooColor> colors;
    ooze::Vector<ooze::dvec3> surface_positions;
    ooze::Vector<uint32_t> surface_indices;
    ooze::Vector<OozeEye> eyes;
    ooze::Vector<OozeBubble> bubbles;
    ooze::Vector<OozeStain> stains;
    struct Skin {
        ooze::Vector<ooze::dvec3> positions;
        ooze::Vector<ooze::vec3> normals;
        ooze::Vector<ooze::vec2> uvs;
        ooze::Vector<uint32_t> indices;

        OozeSkin view() const {
            return {&positions[0].x, &normals[0].x, &uvs[0].x, indices.data(), positions.size(), indices.size() / 3};
        }
    } skin;
    ooze::sprite::PixelGrid<float> waves;
    ooze::Vector<OozeMote> emitter_particles;
    ooze::Profile profile;
    ooze::Vector<OozeTrailRung> rungs;
    ooze::Vector<OozeHit> hits;
    ooze::Vector<std::byte> snapshot;

    ooze::BackgroundTask step; ///< last, so that it ends before the world does
};

namespace ooze::api {

void set_last_error(const Error& error);

template <class Work>
OozeResult guarded(const Work& work) {
    return result_of(work, set_last_error);
}

template <class T>
T& required(T* pointer, const char* name) {
    if (pointer == nullptr) throw Error(OOZE_BAD_ARGUMENT, std::string(name) + " is null");
    return *pointer;
}

/// Writes as much of a struct as the caller's version of it has.
template <class T>
void give(const T& value, T* to, size_t size) {
    std::memcpy(&required(to, "the struct to fill"), &value, std::min(size, sizeof value));
}

/// A definition also holds the size of the caller's version.
template <class Def>
void give_def(Def value, Def* to, size_t size) {
    value.size = std::min(size, sizeof value);
    give(value, to, size);
}

/// The defaults of a definition's fields that are not settings.
template <class Def>
inline constexpr Def kInitialDef{};

template <class Def>
void init_def(Def* def, size_t size, SettingsTable table = {}) {
    if (def == nullptr) return;
    Def defaults = kInitialDef<Def>;
    write_defaults(table, &defaults);
    defaults.size = size;
    std::memset(def, 0, size);
    give(defaults, def, size);
}

/// The caller's definition, checked, with defaults in the fields that its version lacks.
template <class Def>
Def take_def(const Def* given, SettingsTable table = {}) {
    constexpr size_t kAbsurdSize = 1 << 16;
    const size_t size = required(given, "the definition").size;
    if (size <= sizeof size || size > kAbsurdSize) {
        throw Error(OOZE_BAD_ARGUMENT, "the definition has no size; fill it with its _init function first");
    }
    Def def = kInitialDef<Def>;
    write_defaults(table, &def);
    std::memcpy(&def, given, std::min(size, sizeof def));
    check_settings(table, &def);
    return def;
}

} // namespace ooze::api
