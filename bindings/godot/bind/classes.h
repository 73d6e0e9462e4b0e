// How the plugin's classes are declared to Godot, with the text of their help.
#pragma once

#include <ooze/ooze.h>

#include <deque>
#include <optional>

#include "bind/variant.h"

namespace godot {

struct ScriptType {
    VariantType kind = GDEXTENSION_VARIANT_TYPE_NIL;
    const char* name = "void"; ///< as GDScript spells the type
};

constexpr ScriptType kNothing, kBool{kTypeOf<bool>, "bool"}, kInt{kTypeOf<int64_t>, "int"},
    kFloat{kTypeOf<double>, "float"}, kVector2{kTypeOf<vec2>, "Vector2"}, kVector3{kTypeOf<vec3>, "Vector3"},
    kVector3i{kTypeOf<ivec3>, "Vector3i"}, kColor{kTypeOf<Color>, "Color"}, kAabb{kTypeOf<GodotAabb>, "AABB"},
    kQuaternion{kTypeOf<Quaternion>, "Quaternion"}, kPoints{kPackedTypeOf<vec3>, "PackedVector3Array"},
    kBytes{kPackedTypeOf<uint8_t>, "PackedByteArray"}, kArray{GDEXTENSION_VARIANT_TYPE_ARRAY, "Array"},
    kRect2{kTypeOf<Rect2>, "Rect2"}, kDictionary{GDEXTENSION_VARIANT_TYPE_DICTIONARY, "Dictionary"};
constexpr ScriptType object_of(const char* name) { return {GDEXTENSION_VARIANT_TYPE_OBJECT, name}; }

/// Godot's PropertyHint.
enum class PropertyHint {
    kNone = 0,
    kRange = 1,
    kEnum = 2,
    kPhysicsLayers2D = 8,
    kRenderLayers = 10,
    kPhysicsLayers = 11,
    kResource = 17,
    kNoAlpha = 21,
    kNode = 34
};

/// Godot's NOTIFICATION_ constants.
enum Notification {
    kPostInitialize = 0,
    kPredelete = 1,
    kEnterTree = 10,
    kExitTree = 11,
    kDraw = 30,
    kVisibilityChanged = 43
};

/// Godot's PropertyUsageFlags.
enum class PropertyUsage { kScripts = 0, kStored = 2, kStoredAndShown = 6 };

struct PropertyInfo {
    std::string name;
    ScriptType type;
    Variant initial;
    std::string help;
    PropertyHint hint = PropertyHint::kNone;
    std::string hint_text;
    std::string group;
    const OozeSetting* setting = nullptr; ///< the definition field behind the property, or null
    OozeDefKind definition{};
    PropertyUsage usage = PropertyUsage::kStoredAndShown;
};

struct ParameterInfo {
    const char* name;
    ScriptType type;
    std::optional<Variant> default_value;
};

class ExtensionInstance;

struct MethodInfo {
    std::string name;
    std::vector<ParameterInfo> parameters;
    ScriptType result;
    std::string help; ///< empty for a property's getter and setter
    std::function<Variant(ExtensionInstance&, Arguments)> run;
};

struct SignalInfo {
    const char* name;
    std::vector<ParameterInfo> parameters;
    const char* help;
};

struct ConstantInfo {
    std::string enumeration, name;
    int value;
};

struct ClassInfo {
    const char* name;
    const char* parent;
    const char* native; ///< the nearest built-in ancestor class
    const char* brief;
    const char* help;
    std::unique_ptr<ExtensionInstance> (*make)() = nullptr; ///< null for an abstract class
    std::deque<PropertyInfo> properties;
    std::deque<MethodInfo> methods;
    std::vector<SignalInfo> signals;
    std::vector<ConstantInfo> constants;
    std::string group; ///< inspector group of the properties added next

    void add(PropertyInfo property);
    /// Adds a nullable property that holds a resource, or with Hint::kNode a node.
    void add_object(const char* property, const char* type, const char* text,
                    PropertyHint hint = PropertyHint::kResource);

    /// Adds a property whose value the instance works out, and which the inspector does not show.
    template <class Self>
    void add_computed(PropertyInfo property, PropertyUsage usage, Variant (Self::*get)(),
                      void (Self::*set)(Arguments)) {
        method<Self>(("get_" + property.name).c_str(), {}, property.type, "", get);
        method<Self>(("set_" + property.name).c_str(), {{"value", property.type}}, kNothing, "", set);
        property.usage = usage;
        properties.push_back(std::move(property));
    }

    /// `run` takes the instance, and then the arguments if there are any.
    template <class Self, class Run>
    void method(const char* method_key, std::vector<ParameterInfo> parameters, ScriptType result, const char* text,
                Run run) {
        const auto apply = [run](ExtensionInstance& instance, Arguments arguments) {
            if constexpr (std::is_invocable_v<Run, Self&>)
                return std::invoke(run, static_cast<Self&>(instance));
            else
                return std::invoke(run, static_cast<Self&>(instance), arguments);
        };
        methods.push_back(
            {method_key, std::move(parameters), result, text, [apply](ExtensionInstance& instance, Arguments given) {
                 if constexpr (std::is_void_v<decltype(apply(instance, given))>) {
                     apply(instance, given);
                     return Variant();
                 } else
                     return Variant(apply(instance, given));
             }});
    }
};

template <class Made>
std::unique_ptr<ExtensionInstance> make_instance() {
    return std::make_unique<Made>();
}

/// The plugin's half of a Godot object. Holds the values of the class's properties.
class ExtensionInstance {
public:
    virtual ~ExtensionInstance();

    /// Null unless the object is one of the plugin's.
    static ExtensionInstance* find(ObjectId id);
    template <class Kind>
    static Kind* find_as(const Variant& object) {
        return dynamic_cast<Kind*>(find(object.id()));
    }

    Variant self() const { return Variant::from(GDEXTENSION_VARIANT_TYPE_OBJECT, &object_); }
    ObjectId id() const { return id_; }
    const ClassInfo& type() const { return *type_; }
    const Variant& operator[](std::string_view property) const;
    const Variant& value(size_t property) const { return values_[property]; }
    /// Sets each property that is not computed to its value in another instance of the same class.
    void copy_properties(const ExtensionInstance& from) {
        for (size_t i = 0; i < values_.size(); ++i) assign(i, from.values_[i]);
    }
    void assign(size_t property, const Variant& value);
    template <class... Given>
    void emit(const char* signal, const Given&... given) const {
        self().call("emit_signal", signal, given...);
    }

    void attach(const ClassInfo& type, GDExtensionObjectPtr object);
    virtual void notify(int /*what*/) {}
    /// Configuration warnings for the editor's scene tree.
    virtual std::vector<std::string> warnings() { return {}; }
    virtual void render(const Variant& /*data*/) {}

protected:
    /// Called when a property is set, or when the resource that a property holds has changed.
    virtual void changed(const PropertyInfo& /*property*/) {}

private:
    const ClassInfo* type_ = nullptr;
    GDExtensionObjectPtr object_ = nullptr;
    ObjectId id_ = 0;
    std::vector<Variant> values_;
    std::vector<std::unique_ptr<SignalConnection>> change_connections_;
};

/// A parent class must be registered before its children.
void register_class(ClassInfo type);
void unregister_last_class();
const std::deque<ClassInfo>& registered_classes();

} // namespace godot
