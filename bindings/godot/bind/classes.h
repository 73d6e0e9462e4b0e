// How the plugin's classes are declared to Godot, with the text of their help.
#pragma once

#include <ooze/ooze.h>

#include <deque>
#include <optional>

#include "bind/value.h"

namespace godot {

struct Type {
    VariantType kind = GDEXTENSION_VARIANT_TYPE_NIL;
    const char* name = "void"; ///< as a script has it
};

constexpr Type kNothing, kBool{kTypeOf<bool>, "bool"}, kInt{kTypeOf<int64_t>, "int"}, kFloat{kTypeOf<double>, "float"},
    kVector2{kTypeOf<vec2>, "Vector2"}, kVector3{kTypeOf<vec3>, "Vector3"}, kVector3i{kTypeOf<ivec3>, "Vector3i"},
    kColor{kTypeOf<Color>, "Color"}, kAabb{kTypeOf<Aabb>, "AABB"}, kQuaternion{kTypeOf<Quaternion>, "Quaternion"},
    kPoints{kPackedTypeOf<vec3>, "PackedVector3Array"}, kDictionary{GDEXTENSION_VARIANT_TYPE_DICTIONARY, "Dictionary"};
constexpr Type object_of(const char* name) { return {GDEXTENSION_VARIANT_TYPE_OBJECT, name}; }

/// Godot's PropertyHint.
enum class Hint { kNone = 0, kRange = 1, kEnum = 2, kPhysicsLayers = 11, kResource = 17, kNoAlpha = 21, kNode = 34 };

/// Godot's numbers.
enum Notification { kPostInitialize = 0, kEnterTree = 10, kExitTree = 11, kDraw = 30, kVisibilityChanged = 43 };

struct Property {
    std::string name;
    Type type;
    Value initial;
    std::string help;
    Hint hint = Hint::kNone;
    std::string hint_text;
    std::string group;
    const OozeSetting* setting = nullptr; ///< if it stands for a field of a definition
    OozeDefKind definition{};
};

struct Parameter {
    const char* name;
    Type type;
    std::optional<Value> fallback;
};

class Instance;

struct Method {
    std::string name;
    std::vector<Parameter> parameters;
    Type result;
    std::string help; ///< empty for a property's own
    std::function<Value(Instance&, Arguments)> run;
};

struct Signal {
    const char* name;
    std::vector<Parameter> parameters;
    const char* help;
};

struct Constant {
    std::string enumeration, name;
    int value;
};

struct Class {
    const char* name;
    const char* parent;
    const char* native; ///< its nearest ancestor that is Godot's own
    const char* brief;
    const char* help;
    std::unique_ptr<Instance> (*make)() = nullptr; ///< null if it is abstract
    std::deque<Property> properties;
    std::deque<Method> methods;
    std::vector<Signal> signals;
    std::vector<Constant> constants;
    std::string group; ///< of the properties that are added next

    void add(Property property);
    /// A resource, or with Hint::kNode a node, that may be null.
    void add_object(const char* property, const char* type, const char* text, Hint hint = Hint::kResource);

    /// `run` takes the instance, and then the arguments if there are any.
    template <class Self, class Run>
    void method(const char* called, std::vector<Parameter> parameters, Type result, const char* text, Run run) {
        const auto apply = [run](Instance& instance, Arguments arguments) {
            if constexpr (std::is_invocable_v<Run, Self&>)
                return std::invoke(run, static_cast<Self&>(instance));
            else
                return std::invoke(run, static_cast<Self&>(instance), arguments);
        };
        methods.push_back({called, std::move(parameters), result, text, [apply](Instance& instance, Arguments given) {
                               if constexpr (std::is_void_v<decltype(apply(instance, given))>) {
                                   apply(instance, given);
                                   return Value();
                               } else
                                   return Value(apply(instance, given));
                           }});
    }
};

template <class Made>
std::unique_ptr<Instance> make_instance() {
    return std::make_unique<Made>();
}

/// The plugin's half of an object. It holds the values of its class's properties.
class Instance {
public:
    virtual ~Instance();

    /// Null unless the object is one of the plugin's.
    static Instance* find(ObjectId id);
    template <class Kind>
    static Kind* find_as(const Value& object) {
        return dynamic_cast<Kind*>(find(object.id()));
    }

    Value self() const { return Value::from(GDEXTENSION_VARIANT_TYPE_OBJECT, &object_); }
    ObjectId id() const { return id_; }
    const Class& type() const { return *type_; }
    const Value& operator[](std::string_view property) const;
    const Value& value(size_t property) const { return values_[property]; }
    void assign(size_t property, const Value& value);
    template <class... Given>
    void emit(const char* signal, const Given&... given) const {
        self().call("emit_signal", signal, given...);
    }

    void attach(const Class& type, GDExtensionObjectPtr object);
    virtual void notify(int /*what*/) {}
    /// For the editor's scene tree.
    virtual std::vector<std::string> warnings() { return {}; }
    virtual void render(const Value& /*data*/) {}

protected:
    /// Also when the resource that a property holds has changed.
    virtual void changed(const Property& /*property*/) {}

private:
    const Class* type_ = nullptr;
    GDExtensionObjectPtr object_ = nullptr;
    ObjectId id_ = 0;
    std::vector<Value> values_;
    std::vector<std::unique_ptr<Connection>> watches_;
};

/// A parent goes first.
void register_class(Class type);
void unregister_classes();
const std::deque<Class>& registered_classes();

} // namespace godot
