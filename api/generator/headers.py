"""Writes the C headers."""

import textwrap

from generator.description import Declaration, Description, Header, Member
from generator.text import c_default, prose_range

WIDTH = 120
PRELUDE = """#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(OOZE_BUILDING_DLL)
#define OOZE_API __declspec(dllexport)
#elif defined(__GNUC__)
#define OOZE_API __attribute__((visibility("default")))
#else
#define OOZE_API
#endif
"""


def comment(text: str, indent: int = 0) -> str:
    """Wraps each line of the text. An indented line is a row of a list, whose continuation hangs."""
    lines = []
    for line in text.strip().split("\n") if text else []:
        hanging = " " * (len(line) - len(line.lstrip(" -")))
        lines += textwrap.wrap(line, WIDTH - indent - 6, subsequent_indent=hanging, break_on_hyphens=False) or [""]
    margin = " " * indent
    return f"{margin}/* " + f"\n{margin} * ".join(lines).replace("* \n", "*\n") + " */\n" if lines else ""


def describe(description: Description, member: Member) -> str:
    facts = [member.get("unit"), prose_range(member), member.get("choices")]
    if "default" in member.table:
        facts.append("default " + c_default(description, member))
    if member.get("optional"):
        facts.append("may be null")
    listed = "; ".join(filter(None, facts))
    return f"{member.help} ({listed})".strip() if listed else member.help


def fields(description: Description, members: list[Member], indent: int) -> str:
    text = ""
    for member in members:
        text += comment(describe(description, member), indent)
        if union := member.get("union"):
            text += f"union {{\n{fields(description, list(map(Member, union)), indent + 4)}}} {member.name};\n"
        else:
            text += f"{member.c};\n"
    return text


def declare(description: Description, item: Declaration) -> str:
    if item.is_function:
        notes = [f"  - {m.name}: {describe(description, m)}" for m in item.members if m.help and not m.get("like")]
        return comment("\n".join([item.help, *notes])) + f"OOZE_API {item.signature};\n"
    if item.get("fields"):
        body = f"typedef struct {item.name} {{\n{fields(description, item.members, 4)}}} {item.name};"
    elif item.get("values"):
        values = ",\n".join(comment(value.help, 4) + value.c for value in item.members)
        body = f"typedef enum {item.name} {{\n{values}\n}} {item.name};"
    elif item.get("id"):
        body = f"typedef struct {item.name} {{\nuint32_t index;\nuint32_t generation;\n}} {item.name};"
    elif item.get("define"):
        body = f"#define {item.name} {item.get('define')}"
    else:
        body = item.table["declare"] + ";"
    return f"{comment(item.help)}{body}\n"


def write_header(description: Description, header: Header) -> str:
    guard = "OOZE_" + header.name.upper().replace(".", "_")
    parts = [
        f"{comment(header.help)}#ifndef {guard}\n#define {guard}\n",
        "/* NOLINTBEGIN(modernize-*): this header is C. */",
        f'#include "{header.includes}"\n' if header.includes else PRELUDE,
        '#ifdef __cplusplus\nextern "C" {\n#endif\n',
    ]
    for topic in header.topics:
        parts.append(comment(f"---- {topic.title} ----\n\n{topic.help}"))
        parts += [declare(description, item) for item in topic.declarations]
    parts.append("#ifdef __cplusplus\n}\n#endif\n/* NOLINTEND(modernize-*) */\n#endif\n")
    return "\n".join(parts)


def generate(description: Description) -> dict[str, str]:
    return {f"include/ooze/{header.name}": write_header(description, header) for header in description.headers}
