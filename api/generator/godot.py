"""Writes the tables of the Godot nodes' properties and methods."""

import re

from generator.description import Declaration, Description, Member
from generator.text import cpp_list, cpp_string


def property_table(description: Description) -> str:
    rows = []
    for definition in description.having("settings"):
        for setting in (each for each in definition.settings if each.get("godot")):
            group, _, name = setting.table["godot"].partition("/")
            names = [cpp_string(text) for text in (group, setting.name, name or setting.name)]
            rows.append(f"PropertyRow{cpp_list([definition.table['settings'], *names])},\n")
    return f"""#pragma once

#include <ooze/ooze.h>

#include <array>
#include <string_view>

namespace godot {{

/// A setting of the library's that a node or a resource has as a property.
struct PropertyRow {{
OozeDefKind definition;
std::string_view group;
std::string_view setting;
std::string_view property;
}};

inline constexpr std::array kPropertyRows = {{
{"".join(rows)}}};

}} // namespace godot
"""


def bbcode(text: str) -> str:
    """A help text as a C++ string in Godot's markup."""
    linked = re.sub(r"`?ooze_(?:goo|soft|crawler|sprite)_(\w+)\(\)`?", r"[method \1]", text)
    return cpp_string(re.sub(r"`([^`]*)`", r"[code]\1[/code]", linked))


def variant_type(member: Member) -> str:
    if member.count > 1:
        return {3: "kVector3", 4: "kQuaternion"}[member.count]
    return "kFloat" if member.type.rstrip("*") in ("float", "double") else "kInt"


def parameter_row(parameter: Member, defaults: dict[str, float]) -> str:
    row = [cpp_string(parameter.name), variant_type(parameter)]
    if parameter.name in defaults:
        default = defaults[parameter.name]
        row.append(
            {"kVector3": f"Variant(vec3({default}))", "kFloat": f"Variant({float(default)})"}.get(
                row[1], f"Variant({default})"
            )
        )
    return cpp_list(row)


def c_argument(index: int, parameter: Member) -> str:
    if parameter.count > 1:
        return f"{'Doubles' if 'double' in parameter.type else 'Floats'}(given[{index}].as<vec3>())"
    return f"given[{index}].{'number' if variant_type(parameter) == 'kFloat' else 'integer'}()"


def command_method(function: Declaration) -> str:
    options = function.table["godot"] if isinstance(function.table["godot"], dict) else {}
    inputs = [each for each in function.members[2:] if not each.get("out")]
    output = next((each for each in function.members if each.get("out")), None)
    arguments = [function.name, *(c_argument(*each) for each in enumerate(inputs)), *(["&result"] if output else [])]
    body = f"node.command({', '.join(arguments)});\n" + ("node.follow_state();\n" if options.get("refreshes") else "")
    if output is not None:
        body = f"{output.type.rstrip('*')} result = 0;\n{body}return result;\n"
    name = cpp_string(options.get("name", function.name.removeprefix(f"ooze_{function.body_kind}_")))
    parameters = cpp_list([parameter_row(each, options.get("defaults", {})) for each in inputs])
    result = variant_type(output) if output else "kNothing"
    run = f"[](Node& node{', Arguments given' if inputs else ''}) {{\n{body}}}"
    return f"type.method<Node>({name}, {parameters}, {result}, {bbcode(function.help)}, {run});"


def getter_method(member: Member) -> str:
    name = member.table["godot"]
    value = f"node.state().{member.name}"
    result = "kBool" if name.startswith("is_") else variant_type(member)
    forms = {
        "kBool": f"{value} != 0",
        "kVector3": f"load3({value})",
        "kQuaternion": f"Quaternion{{glm::make_vec4({value})}}",
    }
    text = member.help.replace("Nonzero", "True") + (
        f" The unit is {member.get('unit')}." if member.get("unit") else ""
    )
    run = f"[](Node& node) {{ return {forms.get(result, value)}; }}"
    return f"type.method<Node>({cpp_string(name)}, {{}}, {result}, {bbcode(text)}, {run});"


def method_table(description: Description) -> str:
    methods: dict[str, list[str]] = {}
    for item in description.declarations():
        if item.get("godot"):
            methods.setdefault(item.body_kind, []).append(command_method(item))
        elif item.name.endswith("State"):
            for member in (each for each in item.members if each.get("godot")):
                kind = item.name.removeprefix("Ooze").removesuffix("State").lower()
                methods.setdefault(kind, []).append(getter_method(member))
    lines = ['#pragma once\n\n#include "bind/classes.h"\n\nnamespace godot {\n']
    lines.append(
        "// Node::command() calls the library with the node's world and id. Node::state() is its body's state.\n"
    )
    for kind, declarations in methods.items():
        lines += [f"template <class Node>\nvoid add_{kind}_methods(ClassInfo& type) {{", *declarations, "}\n"]
    return "\n".join([*lines, "} // namespace godot\n"])


def generate(description: Description) -> dict[str, str]:
    return {
        "bindings/godot/bind/property_table.h": property_table(description),
        "bindings/godot/nodes/method_table.h": method_table(description),
    }
