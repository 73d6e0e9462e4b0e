"""The object model that the bindings share: which class gets each function, and what each parameter is."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from generator.description import Declaration, Description, Member
from generator.text import prose_default, prose_range

NUMBERS = ("float", "double", "int32_t", "uint32_t", "uint64_t", "size_t", "uint8_t", "uint16_t")


class Kind(Enum):
    NUMBER = auto()
    FLAG = auto()
    CHOICE = auto()
    ID = auto()
    BODY = auto()
    TEXT = auto()
    BYTES = auto()
    ARRAY = auto()
    STRUCT = auto()


def pointee(member: Member) -> str:
    return member.type.removeprefix("const ").rstrip("*")


def class_name(c_type: str) -> str:
    name = c_type.removeprefix("Ooze").removesuffix("Id")
    return {"Soft": "SoftBody", "Event": "WorldEvent"}.get(name, name)


def enum_of(member: Member) -> str | None:
    found = member.get("choices") or member.get("enum")
    return str(found) if found else None


def kind_of(member: Member) -> Kind:
    base = pointee(member)
    if member.get("shape"):
        return Kind.ARRAY
    if enum_of(member):
        return Kind.CHOICE
    if member.get("flag") or isinstance(member.get("default"), bool):
        return Kind.FLAG
    if base in NUMBERS:
        return Kind.NUMBER
    special = {"char": Kind.TEXT, "OozeBody": Kind.BODY, "OozeBytes": Kind.BYTES}
    return special.get(base, Kind.ID if base.endswith("Id") else Kind.STRUCT)


def named_sizes(member: Member) -> list[str]:
    """The members that give the lengths of an array's axes."""
    return [size for size in member.get("shape", []) if isinstance(size, str)]


def is_bound(member: Member) -> bool:
    return member.get("like") not in ("size", "reserved") and member.get("bound", True)


def bound_fields(struct: Declaration) -> list[Member]:
    return [member for member in struct.members if is_bound(member)]


@dataclass
class Method:
    """A function whose first parameter is the world."""

    function: Declaration
    owner: str
    name: str
    inputs: list[Member]
    outputs: list[Member]

    @property
    def is_property(self) -> bool:
        return not self.inputs and (self.function.get("flag") or "_get_" in self.function.name)

    @property
    def gives_list(self) -> bool:
        return len(self.outputs) == 2

    @property
    def takes_size(self) -> bool:
        return bool(self.function.members[-1].get("like") == "size")


def method_of(function: Declaration) -> Method:
    members = function.members[1:]
    _, subject, name = function.name.split("_", 2)
    owner = "World"
    if name == "create":
        name = "add_" + {"soft": "soft_body"}.get(subject, subject)
    elif subject != "world":
        owner = class_name(members.pop(0).type)
    inputs = [each for each in members if not each.get("out") and is_bound(each)]
    method = Method(function, owner, name, inputs, [each for each in members if each.get("out")])
    if method.is_property:
        method.name = name.removeprefix("get_")
    return method


class Model:
    """The part of the description that the bindings show."""

    def __init__(self, description: Description) -> None:
        self.description = description
        self.declarations = [item for topic in description.headers[0].topics for item in topic.declarations]
        self.ids = [item for item in self.declarations if item.get("id")]
        self.methods = [
            method_of(item)
            for item in self.declarations
            if item.get("parameters") and item.members[0].type == "OozeWorld*" and item.get("bound", True)
        ]
        created = description.find("ooze_world_create").members
        self.inputs = self.structs_in([*created, *(each for method in self.methods for each in method.inputs)])
        self.outputs = self.structs_in([each for method in self.methods for each in method.outputs[:1]])

    def structs_in(self, members: list[Member]) -> list[Declaration]:
        """The structs that some members are or hold, in the order of their declarations."""
        names = {pointee(member) for member in members if kind_of(member) in (Kind.STRUCT, Kind.ARRAY)}
        found = [item for item in self.declarations if item.name in names and item.get("fields")]
        inner = [each for item in found for each in self.structs_in(bound_fields(item))]
        return [item for item in self.declarations if item in found or item in inner]

    def structs(self) -> list[Declaration]:
        return [item for item in self.declarations if item.get("fields")]

    def enums(self) -> list[Declaration]:
        members = [member for item in self.declarations for member in item.members if is_bound(member)]
        names = {enum_of(member) for member in members} | {"OozeResult"}
        return [item for item in self.declarations if item.name in names]

    def values(self, enum: str) -> dict[str, int]:
        """An enum's values, by their names in lower case and without their prefix."""
        names = self.description.choices(Member({"choices": enum}))
        return {
            name: int(v.c.split("=")[1]) for name, v in zip(names, self.description.find(enum).members, strict=True)
        }

    def initializer(self, struct: str) -> str:
        return next(item.name for item in self.declarations if item.get("initializes") == struct)

    def shape_fields(self, struct: Declaration) -> list[str]:
        """The fields that select a `shape` of their own name, unless the shape is given."""
        shape = next((member for member in struct.members if member.name == "shape"), None)
        return [m.name for m in struct.members if shape and m.name in self.description.choices(shape)]

    def prose(self, text: str, spell: dict[str, str], null: str) -> str:
        """A help text with a binding's names in place of C's."""
        text = re.sub(r"`?(ooze_\w+)\(\)`?", lambda found: spell.get(found[1], found[0]), text)
        text = re.sub(
            r"\b(?:[Nn]ull|A zero id|a zero id)\b", lambda found: null if "ull" in found[0] else found[0], text
        )
        text = (
            re.sub(r"^Nonzero\b", "True", text)
            .replace("Returns nonzero", "True")
            .replace("and zero once", "and false once")
        )
        return re.sub(r"\s+", " ", text)


def facts(member: Member) -> str:
    """The help of a field or a parameter, with its unit, range and default."""
    default = prose_default(member)
    listed = "; ".join(
        filter(
            None, [member.get("unit"), "" if enum_of(member) else prose_range(member), default and f"default {default}"]
        )
    )
    return f"{member.help} ({listed})" if listed else member.help
