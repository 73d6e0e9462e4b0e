"""Writes the stage's table of scene keys, and the actions and calls of a scene's events."""

from dataclasses import dataclass, field
from typing import Any

from generator.description import PRESET, Declaration, Description, Member, Table
from generator.library import setting_range, setting_type
from generator.text import constant_name, cpp_list, cpp_number, cpp_string, tooltip

KEY_TYPES = {"BOOL": "flag", "INT": "whole", "CHOICE": "choice", "FLOAT": "number", "DOUBLE": "number", "BITS": "bits"}
IMPLIED_RANGES = {"flag": [0, 1], "color": [0, 1e4]}
ANY_POSITION = [-1e7, 1e7]


@dataclass
class Key:
    """Mirrors stage::Key."""

    name: str
    type: str
    count: int
    range: list[float]
    values: list[float]
    is_optional: bool
    choices: list[str]
    source: Member  # has the help and the unit
    displaces: list[str] = field(default_factory=list)
    setting: tuple[str, int] | None = None  # the definition's kind, and the index for ooze_setting()
    bodies: list[str] = field(default_factory=list)
    details: list[str] = field(default_factory=list)


def key_of_setting(description: Description, setting: Member) -> Key:
    limits = setting_range(description, setting)
    defaults = description.defaults(setting)
    is_optional = defaults[0] == PRESET or float(defaults[0]) < limits[0]
    values = [min(max(1, limits[0]), limits[1]) if is_optional else float(value) for value in defaults]
    choices = description.choices(setting) if setting.get("choices") else []
    kind = KEY_TYPES[setting_type(setting)]
    displaces = list(setting.get("preset_for", []))
    return Key(setting.name, kind, setting.count, limits, values, is_optional, choices, setting, displaces)


def key_of_row(description: Description, row: Table) -> Key:
    if "like" in row:
        key = key_of_setting(description, description.field(row["like"]))
        key.name = row["name"]
        key.type = row["type"]
        key.is_optional = key.is_optional or row.get("optional", False)
        key.choices = [choice for choice in key.choices if choice != "mesh"]  # a scene names the file instead
        key.source = Member({**key.source.table, **row})
    else:
        choices = row.get("choices", [])
        given: Any = row.get("default", row.get("example", 0 if choices else []))
        values = [float(value) for value in (given if isinstance(given, list) else [given])]
        limits = [0, len(choices) - 1] if choices else row.get("range", IMPLIED_RANGES.get(row["type"], ANY_POSITION))
        is_optional = "default" not in row and not choices
        count = row.get("row", len(values))
        key = Key(row["name"], row["type"], count, limits, values, is_optional, choices, Member({"c": "", **row}))
    key.bodies = list(row.get("bodies", []))
    key.details = list(row.get("details", []))
    return key


def key_of_parameter(name: str, parameter: Member | None, help_text: str) -> Key:
    """For an action or a detail that scene.toml does not list."""
    if parameter is None:
        return Key(name, "flag", 1, [0, 1], [1], True, [], Member({"c": "", "help": help_text}))
    limits = parameter.get("range", ANY_POSITION)
    values = [min(max(1, limits[0]), limits[1])] * parameter.count
    return Key(
        name, "number", parameter.count, limits, values, True, [], Member({**parameter.table, "help": help_text})
    )


def add_event_keys(description: Description, keys: list[Key]) -> list[Key]:
    """Returns the actions, and adds their details to `keys`."""
    actions = [key_of_row(description, row) for row in description.scene["event"]["actions"]]
    for function in description.having("event"):
        event = function.table["event"]
        inputs = function.members[2:]
        if event["key"] not in [action.name for action in actions]:
            actions.append(key_of_parameter(event["key"], inputs[0] if inputs else None, function.help))
        action = next(action for action in actions if action.name == event["key"])
        action.bodies.append(function.body_kind)
        for other in inputs[1:]:
            if other.name in event.get("fixed", {}):
                continue
            if other.name not in [key.name for key in keys]:
                keys.append(key_of_parameter(other.name, other, other.help))
            action.details = list(dict.fromkeys([*action.details, other.name]))
    for action in actions:
        action.is_optional = True
    return actions


def keys_of(description: Description, section: str) -> list[Key]:
    table = description.scene[section]
    keys = []
    for row in table["keys"]:
        if "settings" not in row:
            keys.append(key_of_row(description, row))
            continue
        definition = description.find(row["settings"])
        for index, setting in enumerate(definition.settings):
            if setting.name not in row.get("except", []):
                keys.append(key_of_setting(description, setting))
                keys[-1].setting = (definition.table["settings"], index)
    groups = list(table.get("exclusive", []))
    if "actions" in table:
        actions = add_event_keys(description, keys)
        keys[2:2] = actions  # after the time and the body
        groups.append([action.name for action in actions])
    for key in keys:
        key.displaces += [name for group in groups if key.name in group for name in group if name != key.name]
    return keys


def strings(names: list[str]) -> str:
    return cpp_list([cpp_string(name) for name in names])


def key_row(key: Key) -> str:
    return cpp_list(
        [
            cpp_string(key.name),
            constant_name(key.type),
            str(key.count),
            cpp_list([cpp_number(limit) for limit in key.range]),
            cpp_list([cpp_number(value) for value in key.values]),
            cpp_string(key.source.get("unit", "")),
            tooltip(key.source.help),
            str(key.is_optional).lower(),
            strings(key.choices),
            strings(key.displaces),
            *([f"ooze_setting({key.setting[0]}, {key.setting[1]})", key.setting[0]] if key.setting else []),
        ]
    )


def key_table(description: Description) -> str:
    lines = ['#include "stage/scene/keys.h"\n\nnamespace stage {\n\nstd::vector<Section> list_sections() {']
    lines.append("using enum KeyType;\nstd::vector<Section> sections;\n// clang-format off")
    tables = [name for name, table in description.scene.items() if not table.get("nested")]
    sections = {name: keys_of(description, name) for name in description.scene}
    sections[""] = [key_of_row(description, {"name": name, "type": "table"}) for name in tables]
    for name, keys in sections.items():
        repeats = str(description.scene.get(name, {}).get("repeats", False)).lower()
        lines.append(f"    sections.push_back({{{cpp_string(name)}, {repeats}, {{")
        lines += [f"        {key_row(key)}," for key in keys]
        lines.append("    }});")
    return "\n".join([*lines, "// clang-format on\nreturn sections;\n}\n\n} // namespace stage\n"])


def action_table(description: Description) -> str:
    actions = [key for key in keys_of(description, "event") if key.bodies]
    rows = [
        cpp_list(
            [
                cpp_string(action.name),
                cpp_list([f"BodyKind::{constant_name(body)}" for body in action.bodies]),
                strings(action.details),
            ]
        )
        for action in actions
    ]
    return f"""#pragma once

#include <string>
#include <vector>

namespace stage {{

enum class BodyKind {{ kGoo, kSoft, kCrawler, kSprite, kEmitter, kTap, kCollider }};

enum class Action {cpp_list([constant_name(action.name) for action in actions])};

struct ActionInfo {{
const char* key;
std::vector<BodyKind> bodies; ///< the kinds of body that take the action
std::vector<std::string> details; ///< the keys that may go with the action
}};

/// In the order of Action.
inline const std::vector<ActionInfo>& all_actions() {{
static const std::vector<ActionInfo> kActions = {{{", ".join(rows)}}};
return kActions;
}}

}} // namespace stage
"""


def event_argument(function: Declaration, index: int, parameter: Member) -> str:
    fixed = function.table["event"].get("fixed", {}).get(parameter.name)
    scalar = parameter.type.removeprefix("const ")
    if fixed == "null":
        return "nullptr"
    if fixed is not None:
        value = f"glm::dvec4({cpp_number(fixed)})"
    else:
        value = "event.value" if index == 0 else f"event.details.at({cpp_string(parameter.name)})"
    if parameter.count == 1:
        return f"{scalar}({value}.x)"
    return f"value_ptr({value})" if scalar == "double" else f"value_ptr(glm::vec4({value}))"


def event_commands(description: Description) -> str:
    lines = [
        '#pragma once\n\n#include <glm/gtc/type_ptr.hpp>\n\n#include "stage/scene/events.h"\n\nnamespace stage {\n'
    ]
    lines.append(
        "// Each overload makes the library's call for an event whose action needs no code of the stage's own.\n"
    )
    functions = description.having("event")
    for id_type in dict.fromkeys(function.members[1].type for function in functions):
        lines.append(f"inline OozeResult send_command(OozeWorld* world, {id_type} id, const Event& event) {{")
        lines.append("switch (event.action) {")
        for function in (each for each in functions if each.members[1].type == id_type):
            arguments = [event_argument(function, *each) for each in enumerate(function.members[2:])]
            call = f"{function.name}({', '.join(['world', 'id', *arguments])})"
            lines.append(f"case Action::{constant_name(function.table['event']['key'])}: return {call};")
        lines.append("default: return OOZE_INTERNAL_ERROR;\n}\n}\n")
    return "\n".join([*lines, "} // namespace stage\n"])


def generate(description: Description) -> dict[str, str]:
    return {
        "apps/stage/scene/key_table.cpp": key_table(description),
        "apps/stage/scene/actions.h": action_table(description),
        "apps/stage/run/event_commands.h": event_commands(description),
    }
