"""Writes the settings tables, and the C functions that check their arguments and call the handlers."""

from dataclasses import dataclass

from generator.description import Declaration, Description, Member
from generator.text import cpp_list, cpp_number, cpp_string, tooltip

SETTING_TYPES = {"float": "FLOAT", "double": "DOUBLE", "int32_t": "INT", "uint32_t": "BITS"}


def setting_range(description: Description, setting: Member) -> list[float]:
    if setting.get("choices"):
        return [0, len(description.choices(setting)) - 1]
    if isinstance(setting.get("default"), bool):
        return [0, 1]
    return [0, 2**32 - 1] if setting.type == "uint32_t" else list(setting.table["range"])


def setting_type(setting: Member) -> str:
    if setting.get("choices"):
        return "CHOICE"
    return "BOOL" if isinstance(setting.get("default"), bool) else SETTING_TYPES[setting.type]


def setting_row(description: Description, definition: Declaration, setting: Member) -> str:
    return cpp_list(
        [
            cpp_string(setting.name),
            cpp_string(setting.get("unit", "")),
            tooltip(setting.help),
            f"offsetof({definition.name}, {setting.name})",
            f"OOZE_SETTING_{setting_type(setting)}",
            str(setting.count),
            *map(cpp_number, setting_range(description, setting)),
            cpp_list([cpp_number(value) for value in description.defaults(setting)]),
            f"k{setting.get('choices')}Names.data()" if setting.get("choices") else "nullptr",
        ]
    )


def settings_tables(description: Description) -> str:
    definitions = description.having("settings")
    settings = [setting for definition in definitions for setting in definition.settings]
    lines = ['#include "world/settings_tables.h"\n\n#include <array>\n\n#include "world/setting_limits.h"\n']
    lines.append("namespace ooze {\nnamespace {\n")
    for enum, names in {s.get("choices"): description.choices(s) for s in settings if s.get("choices")}.items():
        lines.append(f"constexpr std::array k{enum}Names = {cpp_list([cpp_string(name) for name in names])};")
    for setting in settings:
        if constant := setting.get("max_constant"):
            lines.append(f"static_assert({constant} == {cpp_number(setting.table['range'][1])});")
    lines.append("\n// clang-format off")
    for definition in definitions:
        lines.append(f"constexpr std::array k{definition.name}Settings = {{")
        lines += [f"    OozeSetting{setting_row(description, definition, each)}," for each in definition.settings]
        lines.append("};")
    lines.append(
        "// clang-format on\n\n} // namespace\n\nSettingsTable settings_of(OozeDefKind kind) {\nswitch (kind) {"
    )
    lines += [f"case {definition.get('settings')}: return k{definition.name}Settings;" for definition in definitions]
    return "\n".join([*lines, "}\nreturn {};\n}\n\n} // namespace ooze\n"])


@dataclass
class Argument:
    """What a handler gets for one parameter of a C function."""

    type: str
    expression: str


def table_argument(description: Description, struct: str) -> str:
    kind = description.find(struct).get("settings")
    return f", settings_of({kind})" if kind else ""


def convert_array(parameter: Member) -> Argument:
    name = parameter.name
    quoted = cpp_string(name)
    if parameter.get("direction"):
        argument = Argument("dvec3", f"unit_vector({name}, {quoted})")
    elif "range" in parameter.table:
        limits = ", ".join(map(cpp_number, parameter.table["range"]))
        argument = Argument(f"dvec{parameter.count}", f"vector_within<{parameter.count}>({name}, {quoted}, {limits})")
    else:
        argument = Argument("glm::dquat", f"unit_quaternion({name}, {quoted})")
    if not parameter.get("optional"):
        return argument
    optional = f"{name} != nullptr ? std::optional({argument.expression}) : std::nullopt"
    return Argument(f"const std::optional<{argument.type}>&", optional)


def convert(description: Description, parameter: Member) -> Argument:
    name = parameter.name
    quoted = cpp_string(name)
    pointee = parameter.type.removeprefix("const ").removesuffix("*")
    if parameter.count > 1:
        return convert_array(parameter)
    if parameter.get("flag"):
        return Argument("bool", f"{name} != 0")
    if "range" in parameter.table:
        limits = ", ".join(map(cpp_number, parameter.table["range"]))
        return Argument(parameter.type, f"number_within({name}, {quoted}, {limits})")
    if pointee.endswith("Def"):
        taken = f"take_def({name}{table_argument(description, pointee)})"
        or_default = f"{name} != nullptr ? {taken} : kInitialDef<{pointee}>"
        return Argument(f"const {pointee}&", or_default if parameter.get("optional") else taken)
    if parameter.get("array") and not parameter.get("optional"):
        return Argument(parameter.type, f"non_null({name}, {quoted})")
    if parameter.type.endswith("*") and pointee != "void" and not parameter.get("optional"):
        return Argument(parameter.type.removesuffix("*") + "&", f"required({name}, {quoted})")
    return Argument(parameter.type, name)


def deliver(function: Declaration, call: str) -> tuple[str, list[str], str]:
    """The handler's return type, the checks of the outputs, and the statement that calls the handler."""
    outputs = [parameter for parameter in function.members if parameter.get("out")]
    if not outputs:
        return "void", [], f"{call};"
    first = outputs[0]
    result = first.type.removesuffix("*")
    checks = [f"required({each.name}, {cpp_string(each.name)});" for each in outputs if not each.get("optional")]
    if len(outputs) == 2:
        return f"std::span<{result.removesuffix('*')}>", checks, f"lend({call}, {first.name}, {outputs[1].name});"
    if function.members[-1].get("like") == "size":
        if result.endswith("Def"):
            return result, checks, f"give_def({call}, {first.name}, size);"
        return result, checks, f"give({call}, {first.name}, size);"
    if first.get("optional"):
        return result, checks, f"const auto result = {call};\nif ({first.name} != nullptr) *{first.name} = result;"
    if result.endswith(("Id", "*", "int32_t")):
        checks = [f"required({first.name}, {cpp_string(first.name)}) = {first.get('on_failure', '{}')};"]
    return result, checks, f"*{first.name} = {call};"


def bind(description: Description, function: Declaration) -> tuple[str, str]:
    """The handler's declaration, and the C function's definition."""
    handler = function.name.removeprefix("ooze_")
    inputs = [each for each in function.members if not each.get("out") and each.get("like") != "size"]
    arguments = [(each.name, convert(description, each)) for each in inputs]
    # Named values keep the checks in the order of the parameters.
    checks = [f"auto&& checked_{name} = {arg.expression};" for name, arg in arguments if arg.expression != name]
    passed = ", ".join(name if arg.expression == name else f"checked_{name}" for name, arg in arguments)
    result, output_checks, statement = deliver(function, f"api::{handler}({passed})")
    body = "\n".join([*output_checks, *checks, statement])
    declaration = f"{result} {handler}({', '.join(f'{arg.type} {name}' for name, arg in arguments)});"
    return declaration, f"{function.signature} {{\nreturn guarded([&] {{\n{body}\n}});\n}}\n"


def generate(description: Description) -> dict[str, str]:
    handlers = ['#pragma once\n\n#include "api/arguments.h"\n\nnamespace ooze::api {\n']
    entry_points = ['#include <ooze/vulkan.h>\n\n#include "api/handlers.h"\n']
    entry_points.append("using namespace ooze;\nusing namespace ooze::api;\n")
    for item in description.declarations():
        if initial := [f".{each.name} = {each.get('initial')}" for each in item.members if each.get("initial")]:
            values = cpp_list([f".size = sizeof({item.name})", *initial])
            handlers.append(f"\ntemplate <>\ninline constexpr {item.name} kInitialDef<{item.name}> = {values};\n")
        elif struct := item.get("initializes"):
            entry_points.append(f"{item.signature} {{ init_def(def, size{table_argument(description, struct)}); }}\n")
        elif item.is_function and not item.get("returns") and not item.get("handwritten"):
            declaration, definition = bind(description, item)
            handlers.append(declaration)
            entry_points.append(definition)
    return {
        "src/world/settings_tables.cpp": settings_tables(description),
        "src/api/handlers.h": "\n".join([*handlers, "\n} // namespace ooze::api\n"]),
        "src/api/entry_points.cpp": "\n".join(entry_points),
    }
