#include <mutex>
#include <unordered_map>

#include "bind/classes.h"

namespace godot {
namespace {

std::mutex instances_mutex; // scenes may be loaded on any thread
std::unordered_map<ObjectId, ExtensionInstance*> instances;

} // namespace

void ExtensionInstance::attach(const ClassInfo& type, GDExtensionObjectPtr object) {
    type_ = &type;
    object_ = object;
    id_ = api.object_get_instance_id(object);
    for (const PropertyInfo& property : type.properties) values_.push_back(property.initial);
    change_connections_.resize(values_.size());
    const std::scoped_lock lock(instances_mutex);
    instances[id_] = this;
}

ExtensionInstance::~ExtensionInstance() {
    const std::scoped_lock lock(instances_mutex);
    instances.erase(id_);
}

ExtensionInstance* ExtensionInstance::find(ObjectId id) {
    const std::scoped_lock lock(instances_mutex);
    const auto found = instances.find(id);
    return found != instances.end() ? found->second : nullptr;
}

const Variant& ExtensionInstance::operator[](std::string_view property) const {
    for (size_t i = 0; i < values_.size(); ++i) {
        if (type_->properties[i].name == property) return values_[i];
    }
    throw GodotError(type_->name + (" has no " + std::string(property)));
}

void ExtensionInstance::assign(size_t index, const Variant& value) {
    const PropertyInfo& property = type_->properties[index];
    // A script may well set the same value in every frame.
    if (value.type() == values_[index].type() && value.hash() == values_[index].hash() &&
        value.text() == values_[index].text())
        return;
    values_[index] = value;
    change_connections_[index].reset();
    if (property.hint == PropertyHint::kResource && !value.is_null())
        change_connections_[index] =
            std::make_unique<SignalConnection>(value, "changed", [this, &property](Arguments) { changed(property); });
    changed(property);
}

} // namespace godot
