"""Spells values as C++ and as prose."""

import json
import math
from typing import Any

from generator.description import PRESET, Description, Member


def cpp_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def cpp_number(value: float | str) -> str:
    if isinstance(value, str):
        return {PRESET: "OOZE_FROM_PRESET"}[value]
    if math.isinf(value):
        return "HUGE_VAL"
    return str(int(value)) if value == int(value) and abs(value) < 2**32 else repr(value)


def cpp_list(items: list[str]) -> str:
    return "{" + ", ".join(items) + "}"


def constant_name(snake_case: str) -> str:
    return "k" + snake_case.title().replace("_", "")


def tooltip(text: str) -> str:
    """A help text as a C++ string, without the last full stop, which whoever shows it adds."""
    return cpp_string(text.removesuffix(".").replace("`", ""))


def prose_value(value: Any) -> str:
    """As a scene file would have it."""
    if isinstance(value, list):
        return "[" + ", ".join(map(prose_value, value)) + "]"
    if isinstance(value, bool | str):
        return json.dumps(value)
    if 1e5 <= abs(value) < math.inf and float(f"{value:g}") == value or 0 < abs(value) < 1e-3:
        digits, exponent = f"{value:e}".split("e")
        return f"{float(digits):g}e{int(exponent)}"
    return "infinity" if math.isinf(value) else f"{value:.15g}"


def prose_range(member: Member) -> str:
    limits = member.get("range")
    return f"{prose_value(limits[0])} to {prose_value(limits[1])}" if limits else ""


def prose_default(member: Member) -> str:
    default = member.get("default")
    if default is None:
        return ""
    if default == PRESET:
        return "automatic"
    if default == 2**32 - 1:
        return "all layers"
    return prose_value(default if isinstance(default, list) or member.count == 1 else [default] * member.count)


def c_default(description: Description, member: Member) -> str:
    """A setting's default, as a C programmer would write it."""
    default = member.get("default")
    if member.get("choices"):
        return description.find(member.get("choices")).members[int(description.defaults(member)[0])].name
    if isinstance(default, bool):
        return str(int(default))
    return {PRESET: "OOZE_FROM_PRESET", str(2**32 - 1): "OOZE_ALL_LAYERS"}.get(str(default), prose_default(member))
