#include "stage/import/gltf_accessors.h"

#include <draco/compression/decode.h>

#include <cstring>

#include "stage/import/refusals.h"

namespace stage {
namespace {

enum ComponentType : size_t { kInt8 = 5120, kUint8, kInt16, kUint16, kInt32, kUint32, kFloat32 };

template <class T>
double load_component(const char* element, size_t component, bool is_normalized) {
    T value;
    std::memcpy(&value, element + component * sizeof value, sizeof value);
    return is_normalized ? std::max(value / double(std::numeric_limits<T>::max()), -1.0) : value;
}

size_t width_of(const GltfJson& accessor, size_t index) {
    static const std::map<std::string, size_t> kWidths = {
        {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    const auto found = kWidths.find(accessor.value("type", ""));
    if (found == kWidths.end()) refuse_broken("accessors[{}] has a type that does not suit its use", index);
    return found->second;
}

size_t component_type_of(draco::DataType type) {
    static const std::map<draco::DataType, size_t> kTypes = {{draco::DT_INT8, kInt8},      {draco::DT_UINT8, kUint8},
                                                             {draco::DT_INT16, kInt16},    {draco::DT_UINT16, kUint16},
                                                             {draco::DT_INT32, kInt32},    {draco::DT_UINT32, kUint32},
                                                             {draco::DT_FLOAT32, kFloat32}};
    return kTypes.contains(type) ? kTypes.at(type) : 0;
}

} // namespace

GltfAccessor::GltfAccessor(GltfDocument& document, size_t index) : index_(index) {
    const GltfJson& json = document.item("accessors", index);
    component_type_ = whole_member(json, "componentType");
    width_ = width_of(json, index);
    count_ = whole_member(json, "count");
    is_normalized_ = json.value("normalized", false);
    if (json.contains("bufferView")) {
        point_at(document, json);
    } else {
        if (count_ * width_ * component_size() > kMaxMeshMegabytes << 20)
            refuse_broken("accessors[{}] has {} elements and no data", index, count_);
        owned_.assign(width_ * component_size(), '\0'); // with a stride of 0, this is every element
    }
    if (json.contains("sparse")) apply_sparse(document, json["sparse"]);
}

GltfAccessor::GltfAccessor(size_t index, std::string bytes, size_t component_type, size_t width, bool is_normalized)
    : index_(index),
      component_type_(component_type),
      width_(width),
      is_normalized_(is_normalized),
      owned_(std::move(bytes)) {
    stride_ = std::max<size_t>(width_, 1) * component_size();
    count_ = owned_.size() / stride_;
}

size_t GltfAccessor::component_size() const {
    if (component_type_ < kInt8 || component_type_ > kFloat32)
        refuse_broken("accessors[{}] has the unknown componentType {}", index_, component_type_);
    return component_type_ <= kUint8 ? 1 : component_type_ <= kUint16 ? 2 : 4;
}

void GltfAccessor::point_at(GltfDocument& document, const GltfJson& location) {
    const size_t view = whole_member(location, "bufferView");
    const size_t offset = whole_member(location, "byteOffset", 0);
    const size_t size = width_ * component_size();
    const std::string_view bytes = document.view(view);
    stride_ = whole_member(document.item("bufferViews", view), "byteStride", 0);
    if (stride_ == 0) stride_ = size;
    if (count_ == 0) return;
    if (stride_ < size || offset + size > bytes.size() || count_ - 1 > (bytes.size() - offset - size) / stride_)
        refuse_broken("the {} elements of accessors[{}] do not fit in bufferViews[{}]", count_, index_, view);
    viewed_ = bytes.data() + offset;
}

void GltfAccessor::apply_sparse(GltfDocument& document, const GltfJson& sparse) {
    GltfAccessor places(index_, "", whole_member(sparse.at("indices"), "componentType"), 1, false);
    GltfAccessor values(index_, "", component_type_, width_, is_normalized_);
    places.count_ = whole_member(sparse, "count");
    values.count_ = places.count_;
    places.point_at(document, sparse.at("indices"));
    values.point_at(document, sparse.at("values"));
    const size_t size = width_ * component_size();
    std::string dense(count_ * size, '\0');
    for (size_t i = 0; stride_ > 0 && i < count_; ++i) std::memcpy(&dense[i * size], data() + i * stride_, size);
    for (size_t i = 0; const size_t place : places.indices(count_))
        std::memcpy(&dense[place * size], values.data() + i++ * values.stride_, size);
    owned_ = std::move(dense);
    stride_ = size;
}

double GltfAccessor::at(size_t element, size_t component) const {
    const char* bytes = data() + element * stride_;
    switch (component_type_) {
        case kInt8: return load_component<int8_t>(bytes, component, is_normalized_);
        case kUint8: return load_component<uint8_t>(bytes, component, is_normalized_);
        case kInt16: return load_component<int16_t>(bytes, component, is_normalized_);
        case kUint16: return load_component<uint16_t>(bytes, component, is_normalized_);
        case kInt32: return load_component<int32_t>(bytes, component, false);
        case kUint32: return load_component<uint32_t>(bytes, component, false);
        default: return load_component<float>(bytes, component, false);
    }
}

void GltfAccessor::require(size_t min_count, size_t min_width, size_t max_width) const {
    if (count_ < min_count) refuse_broken("accessors[{}] has {} elements, but needs {}", index_, count_, min_count);
    if (width_ < min_width || width_ > max_width)
        refuse_broken("accessors[{}] has {} components in an element, but needs {}", index_, width_, max_width);
}

std::vector<float> GltfAccessor::floats(size_t width) const {
    require(0, width, width);
    std::vector<float> values(count_ * width);
    for (size_t i = 0; i < values.size(); ++i) values[i] = float(at(i / width, i % width));
    return values;
}

std::vector<uint32_t> GltfAccessor::indices(size_t limit) const {
    require(0, 1, 1);
    std::vector<uint32_t> values(count_);
    for (size_t i = 0; i < count_; ++i) {
        const double value = at(i, 0);
        if (!(value >= 0 && value < double(limit)))
            refuse_broken("accessors[{}] has the index {}, but there are {} elements", index_, value, limit);
        values[i] = uint32_t(value);
    }
    return values;
}

DracoPrimitive decode_draco(GltfDocument& document, const GltfJson& primitive, const GltfJson& compression) {
    const size_t view = whole_member(compression, "bufferView");
    const std::string_view bytes = document.view(view);
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    const auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!result.ok())
        refuse_broken("the Draco data of bufferViews[{}] is damaged: {}", view, result.status().error_msg_string());
    const draco::Mesh& mesh = *result.value();

    DracoPrimitive decoded;
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& point : mesh.face(face)) decoded.indices.push_back(point.value());
    }
    for (const auto& [name, id] : compression.at("attributes").items()) {
        const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(whole_number(id, name.c_str()));
        if (attribute == nullptr) refuse_broken("the Draco data of bufferViews[{}] has no {}", view, name);
        const size_t index = whole_member(primitive.at("attributes"), name.c_str());
        const auto stride = size_t(attribute->byte_stride());
        std::string elements(mesh.num_points() * stride, '\0');
        for (draco::PointIndex point(0); point < mesh.num_points(); ++point)
            attribute->GetMappedValue(point, &elements[point.value() * stride]);
        decoded.attributes.try_emplace(name, index, std::move(elements), component_type_of(attribute->data_type()),
                                       attribute->num_components(),
                                       document.item("accessors", index).value("normalized", false));
    }
    return decoded;
}

} // namespace stage
