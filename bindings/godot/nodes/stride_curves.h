#pragma once

#include "bind/classes.h"

namespace godot {

/// The two Curve properties that shape the stride of a crawler or a goo, as the library's keys.
class StrideCurves {
public:
    static void declare_properties(ClassInfo& type) {
        type.add_object("stretch_curve", "Curve",
                        "Fraction of the full stretch over the reach phase of a stride, from 0 to 1.");
        type.add_object("release_curve", "Curve",
                        "Fraction of the distance covered over the pull phase of a stride, from 0 to 1.");
    }

    /// `def` points into this object until the next call.
    void write(const ExtensionInstance& node, auto& def) {
        stretch_ = keys_of(node["stretch_curve"]);
        release_ = keys_of(node["release_curve"]);
        def.stretch_curve = {stretch_.data(), stretch_.size() / 2};
        def.release_curve = {release_.data(), release_.size() / 2};
    }

private:
    /// Samples a Curve into (time, value) pairs. Null gives no keys.
    static std::vector<float> keys_of(const Variant& curve) {
        constexpr int kKeys = 17;
        std::vector<float> keys;
        for (int i = 0; i < kKeys && !curve.is_null(); ++i) {
            const float time = float(i) / (kKeys - 1);
            keys.insert(keys.end(), {time, i == 0 || i == kKeys - 1 ? time : curve.call("sample", time).number()});
        }
        return keys;
    }

    std::vector<float> stretch_, release_;
};

} // namespace godot
