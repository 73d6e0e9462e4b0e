#include "bind/help.h"

#include <fmt/format.h>

namespace godot {
namespace {

std::string escaped(const std::string& text) { return Variant(text).call("xml_escape", true).text(); }

std::string literal_of(const Variant& value, ScriptType type) {
    if (value.is_null()) return "null";
    return escaped(value.text().starts_with('(') ? type.name + value.text() : value.text());
}

std::string described(const std::vector<ParameterInfo>& parameters, const std::string& help) {
    std::string xml;
    for (size_t i = 0; i < parameters.size(); ++i) {
        const auto& [name, type, default_value] = parameters[i];
        xml += fmt::format(R"(<param index="{}" name="{}" type="{}"{}/>)", i, name, type.name,
                           default_value ? fmt::format(R"( default="{}")", literal_of(*default_value, type)) : "");
    }
    return xml + "<description>" + escaped(help) + "</description>";
}

} // namespace

std::string help_page(const ClassInfo& type) {
    std::string xml = fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?><class name="{}" inherits="{}">)"
                                  "<brief_description>{}</brief_description><description>{}</description><methods>",
                                  type.name, type.parent, escaped(type.brief), escaped(type.help));
    for (const MethodInfo& method : type.methods) {
        if (method.help.empty()) continue;
        xml += fmt::format(R"(<method name="{}"><return type="{}"/>{}</method>)", method.name, method.result.name,
                           described(method.parameters, method.help));
    }
    xml += "</methods><members>";
    for (const PropertyInfo& property : type.properties) {
        xml += fmt::format(
            R"(<member name="{0}" type="{1}" setter="set_{0}" getter="get_{0}" default="{2}">{3}</member>)",
            property.name, property.type.name, literal_of(property.initial, property.type), escaped(property.help));
    }
    xml += "</members><signals>";
    for (const SignalInfo& signal : type.signals)
        xml += fmt::format(R"(<signal name="{}">{}</signal>)", signal.name, described(signal.parameters, signal.help));
    xml += "</signals><constants>";
    for (const auto& [enumeration, name, value] : type.constants)
        xml += fmt::format(R"(<constant name="{}" value="{}" enum="{}"> </constant>)", name, value, enumeration);
    return xml + "</constants></class>";
}

} // namespace godot
