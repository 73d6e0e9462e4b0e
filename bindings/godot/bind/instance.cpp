#include <mutex>
#include <unordered_map>

#include "bind/classes.h"

namespace godot {
namespace {

std::mutex instances_mutex; // scenes may be loaded on any thread
std::unordered_map<ObjectId, Instance*> instances;

} // namespace

void Instance::attach(const Class& type, GDExtensionObjectPtr object) {
    type_ = &type;
    object_ = object;
    id_ = api.object_get_instance_id(object);
    for (const Property& property : type.properties) values_.push_back(property.initial);
    watches_.resize(values_.size());
    const std::scoped_lock lock(instances_mutex);
    instances[id_] = this;
}

Instance::~Instance() {
    const std::scoped_lock lock(instances_mutex);
    instances.erase(id_);
}

Instance* Instance::find(ObjectId id) {
    const std::scoped_lock lock(instances_mutex);
    const auto found = instances.find(id);
    return found != instances.end() ? found->second : nullptr;
}

const Value& Instance::operator[](std::string_view property) const {
    for (size_t i = 0; i < values_.size(); ++i) {
        if (type_->properties[i].name == property) return values_[i];
    }
    throw Failure(type_->name + (" has no " + std::string(property)));
}

void Instance::assign(size_t index, const Value& value) {
    const Property& property = type_->properties[index];
    // A script may well set the same value in every frame.
    if (value.type() == values_[index].type() && value.hash() == values_[index].hash() &&
        value.text() == values_[index].text())
        return;
    values_[index] = value;
    watches_[index].reset();
    if (property.hint == Hint::kResource && !value.is_null())
        watches_[index] =
            std::make_unique<Connection>(value, "changed", [this, &property](Arguments) { changed(property); });
    changed(property);
}

} // namespace godot
