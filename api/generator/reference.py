"""Writes the reference pages of the C API and of the scene keys."""

from generator.description import Declaration, Description, Member
from generator.scene import Key, keys_of
from generator.text import c_default, prose_default, prose_range, prose_value

BODY_NAMES = {"soft": "soft body", "emitter": "particles"}


def table(headings: list[str], rows: list[list[str]]) -> str:
    """Leaves out the columns that are empty."""
    kept = [column for column in range(len(headings)) if any(row[column] for row in rows)]
    lines = [headings, ["---"] * len(headings), *rows]
    return (
        "".join("| " + " | ".join(line[i].replace("|", "\\|") for i in kept) + " |\n" for line in lines) if rows else ""
    )


def code(text: str) -> str:
    return f"`{text}`" if text else ""


def meaning(member: Member) -> str:
    return " ".join(filter(None, [member.help, member.get("more")])).replace("\n", " ")


def member_row(description: Description, member: Member) -> list[str]:
    declared = (
        member.get("c") or "union {" + " ".join(row["c"] + ";" for row in member.get("union")) + "} " + member.name
    )
    allowed = (
        prose_range(member) or code(member.get("choices", "")) or ("may be null" if member.get("optional") else "")
    )
    default = c_default(description, member) if "default" in member.table else ""
    return [code(declared), member.get("unit", ""), allowed, code(default), meaning(member)]


def declaration_entry(description: Description, item: Declaration) -> str:
    parts = [f"### `{item.name}`\n"]
    if item.is_function:
        parts.append(f"```c\n{item.signature};\n```\n")
    elif item.get("define"):
        parts.append(f"```c\n#define {item.name} {item.get('define')}\n```\n")
    parts.append(" ".join(filter(None, [item.help, item.get("more")])) + "\n")
    heading = "parameter" if item.is_function else "value" if item.get("values") else "field"
    members = [each for each in item.members if each.help and each.get("like") not in ("size", "reserved")]
    rows = [member_row(description, member) for member in members]
    parts.append(table([heading, "unit", "range", "default", "meaning"], rows))
    return "\n".join(filter(None, parts))


def api_page(description: Description) -> str:
    parts = ["# API reference\n", "[Embedding](embedding.md#rules) has the rules that hold for every function.\n"]
    topics = [(header, topic) for header in description.headers for topic in header.topics]
    rows = []
    for header, topic in topics:
        anchor = "".join(
            letter for letter in topic.title.lower().replace(" ", "-") if letter.isalnum() or letter == "-"
        )
        rows.append([f"[{topic.title}](#{anchor})", code(f"ooze/{header.name}"), f"[{topic.guide}]({topic.guide})"])
    parts.append(table(["topic", "header", "guide"], rows))
    for _, topic in topics:
        parts.append(f"## {topic.title}\n\n{topic.help}".strip() + "\n")
        parts += [declaration_entry(description, item) for item in topic.declarations]
    return "\n".join(parts)


def key_row(key: Key) -> list[str]:
    source = key.source
    default = "" if source.get("optional") or key.bodies else prose_default(source)
    if key.choices and not key.bodies:
        default = prose_value(key.choices[int(key.values[0])])
    allowed = ", ".join(map(code, key.choices)) or prose_range(source)
    text = meaning(source)
    if key.details:
        text += f" The event may also have {' and '.join(map(code, key.details))}."
    bodies = ", ".join(BODY_NAMES.get(body, body) for body in key.bodies)
    default = default if default in ("automatic", "all layers") else code(default)
    return [code(key.name), bodies, source.get("unit", ""), allowed, default, text]


def scene_page(description: Description) -> str:
    parts = [
        "# Scene keys\n",
        "This page lists every table and key of a scene file. [Scenes](scenes.md) explains the format.\n",
    ]
    headings = ["key", "bodies that take it", "unit", "range", "default", "meaning"]
    for name, section in description.scene.items():
        title = name if section.get("nested") else f"[[{name}]]" if section.get("repeats") else f"[{name}]"
        parts.append(f"## {title}\n\n{section['help']}\n")
        for group in section.get("exclusive", []):
            parts.append(f"A table takes only one of {', '.join(map(code, group))}.\n")
        keys = keys_of(description, name)
        parts.append(table(headings, [key_row(key) for key in keys if not key.bodies]))
        if actions := [key_row(key) for key in keys if key.bodies]:
            parts.append(table(["action", *headings[1:]], actions))
    return "\n".join(parts)


def generate(description: Description) -> dict[str, str]:
    return {"docs/api.md": api_page(description), "docs/scene-keys.md": scene_page(description)}
