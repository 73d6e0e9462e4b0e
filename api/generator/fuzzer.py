"""Writes the list of the functions whose arguments the fuzzer makes up from their types."""

from generator.description import Declaration, Description


def is_fuzzed(function: Declaration) -> bool:
    types = [parameter.type for parameter in function.members] if function.is_function else []
    takes_definition = any(each.endswith("Def*") for each in types)
    is_on_world = types[:1] == ["OozeWorld*"] and not function.get("returns")
    return is_on_world and not takes_definition and bool(function.get("fuzz", True))


def generate(description: Description) -> dict[str, str]:
    functions = [item for topic in description.headers[0].topics for item in topic.declarations if is_fuzzed(item)]
    calls = "".join(f"call_with_any<{function.name}>,\n" for function in functions)
    text = f"""#pragma once

#include "fuzz/arguments.h"

namespace fuzz {{

inline constexpr std::array kGeneratedCalls = {{
{calls}}};

}} // namespace fuzz
"""
    return {"tests/fuzz/function_table.h": text}
