#pragma once

#include <span>
#include <vector>

#include "stage/import/gltf_document.h"

namespace stage {

/// The elements of a glTF accessor, of any component type. Everything throws BadInput, saying only why.
class GltfAccessor {
public:
    /// Applies sparse values. The accessor must not outlive the document.
    GltfAccessor(GltfDocument& document, size_t index);
    /// Wraps tightly packed elements that were decoded elsewhere.
    GltfAccessor(size_t index, std::string bytes, size_t component_type, size_t width, bool is_normalized);

    size_t count() const { return count_; }
    /// One component, without a bounds check. A normalized integer is returned as a fraction.
    double at(size_t element, size_t component) const;

    /// Every component, of elements that must have `width`.
    std::vector<float> floats(size_t width) const;
    /// Every element, each of which must be below `limit`.
    std::vector<uint32_t> indices(size_t limit) const;

    /// The listed elements, which ascend. Each has at least `min_width` components, and `fill` gives the rest.
    template <class Vector>
    std::vector<Vector> gather(std::span<const uint32_t> elements, size_t min_width = Vector::length(),
                               Vector fill = Vector(0)) const {
        require(elements.empty() ? 0 : elements.back() + size_t(1), min_width, Vector::length());
        std::vector<Vector> values(elements.size(), fill);
        for (size_t i = 0; i < elements.size(); ++i) {
            for (size_t axis = 0; axis < width_; ++axis) values[i][int(axis)] = float(at(elements[i], axis));
        }
        return values;
    }

private:
    size_t component_size() const;
    void require(size_t min_count, size_t min_width, size_t max_width) const;
    /// Takes the elements from the view that an object gives by `bufferView` and `byteOffset`.
    void point_at(GltfDocument& document, const GltfJson& location);
    void apply_sparse(GltfDocument& document, const GltfJson& sparse);
    const char* data() const { return owned_.empty() ? viewed_ : owned_.data(); }

    size_t index_;
    size_t component_type_, width_;
    size_t count_ = 0, stride_ = 0;
    bool is_normalized_;
    const char* viewed_ = nullptr;
    std::string owned_;
};

/// The accessors of a primitive that KHR_draco_mesh_compression holds.
struct DracoPrimitive {
    std::map<std::string, GltfAccessor> attributes;
    std::vector<uint32_t> indices;
};

DracoPrimitive decode_draco(GltfDocument& document, const GltfJson& primitive, const GltfJson& compression);

} // namespace stage
