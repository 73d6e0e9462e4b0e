"""Writes the Python package's C declarations and its classes."""

import keyword
import textwrap

from generator.binding import (
    Kind,
    Method,
    Model,
    bound_fields,
    class_name,
    enum_of,
    facts,
    kind_of,
    named_sizes,
    pointee,
)
from generator.description import Declaration, Description, Member

C_TYPES = {
    "float": "c_float",
    "double": "c_double",
    "int32_t": "c_int32",
    "uint32_t": "c_uint32",
    "uint64_t": "c_uint64",
    "uint8_t": "c_uint8",
    "uint16_t": "c_uint16",
    "size_t": "c_size_t",
}


def name_of(member: Member) -> str:
    return member.name + "_" if keyword.iskeyword(member.name) else member.name


def c_type(c_name: str) -> str:
    if c_name in C_TYPES:
        return f"ct.{C_TYPES[c_name]}"
    return "Id" if c_name.endswith("Id") else c_name


def field_type(member: Member) -> str:
    if member.get("union"):
        return "Id"
    if "*" in member.c:
        return "ct.c_char_p" if member.type == "const char*" else "ct.c_void_p"
    single = "ct.c_int32" if member.type == "OozeSettingType" else c_type(member.type)
    return f"{single} * {member.count}" if member.count > 1 else single


def prototype(function: Declaration) -> str:
    if function.get("initializes"):
        return f'"{function.name}": (None, [ct.c_void_p, ct.c_size_t]),'
    returned = function.get("returns", "int32_t")
    result = {"void": "None", "const char*": "ct.c_char_p"}.get(
        returned, "ct.c_void_p" if "*" in returned else c_type(returned)
    )
    types = [
        "ct.c_void_p"
        if "*" in each.c or each.count > 1
        else "ct.c_int32"
        if each.type == "OozeDefKind"
        else c_type(each.type)
        for each in function.members
    ]
    return f'"{function.name}": ({result}, [{", ".join(types)}]),'


def native_module(model: Model) -> str:
    lines = ['"""The C API\'s structs and prototypes."""\n\nimport ctypes as ct\nfrom typing import Any\n']
    lines.append('class Id(ct.Structure):\n    _fields_ = [("index", ct.c_uint32), ("generation", ct.c_uint32)]\n')
    description = model.description
    scene = [item for topic in description.headers[-1].topics for item in topic.declarations]
    for struct in [*model.structs(), *(item for item in scene if item.get("fields"))]:
        fields = "".join(f'("{name_of(member)}", {field_type(member)}),' for member in struct.members)
        lines.append(f"class {struct.name}(ct.Structure):\n    _fields_ = [{fields}]\n")
    vulkan = [description.find(f"ooze_vulkan_{name}") for name in ("def_init", "create", "destroy", "runner")]
    for name, items in (("LIBRARY", [*model.declarations, *vulkan]), ("SCENE_LIBRARY", scene)):
        rows = "".join(prototype(item) for item in items if item.is_function)
        lines.append(f"{name}: dict[str, tuple[Any, list[Any]]] = {{{rows}}}\n")
    return "\n".join(lines)


def constant(enum: str) -> str:
    return "_" + "".join("_" * letter.isupper() + letter.upper() for letter in class_name(enum))[1:]


class Writer:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.spellings = {method.function.name: f"`{method.owner}.{method.name}`" for method in model.methods}
        self.spellings["ooze_goo_write_mesh"] = "`Goo.mesh`"

    def docstring(self, text: str, members: list[Member], heading: str, indent: int) -> str:
        def wrapped(paragraph: str, first: str, rest: str) -> list[str]:
            plain = self.model.prose(paragraph, self.spellings, "None").replace("\\", "\\\\")
            return textwrap.wrap(plain, 114 - indent, initial_indent=first, subsequent_indent=rest)

        lines = wrapped(text, "", "")
        if members:
            lines += ["", f"{heading}:"]
        for member in members:
            lines += wrapped(f"{name_of(member)}: {facts(member)}", " " * 4, " " * 8)
        return textwrap.indent('"""' + "\n".join(lines) + ('\n"""' if len(lines) > 1 else '"""'), " " * indent)

    def shown(self, members: list[Member]) -> list[Member]:
        """Leaves out the lengths, which come from the arrays."""
        sizes = {size.split("[")[0] for member in members for size in named_sizes(member)}
        return [member for member in members if member.name not in sizes]

    def input_type(self, member: Member) -> str:
        kind, base = kind_of(member), pointee(member)
        if kind == Kind.ARRAY:
            return "ArrayLike" if base in C_TYPES else f"Sequence[{class_name(base)}]"
        if member.count > 1:
            return "ArrayLike"
        if kind == Kind.CHOICE:
            return class_name(str(enum_of(member))) + ("" if member.get("choices") else " | int")
        if kind == Kind.NUMBER:
            return "float" if base in ("float", "double") else "int"
        return {Kind.FLAG: "bool", Kind.BYTES: "bytes"}.get(kind, class_name(base))

    def to_native(self, member: Member, value: str, label: str) -> str:
        """An expression in which `given` is the call's Arguments."""
        kind, base = kind_of(member), pointee(member)
        if kind == Kind.ARRAY and base in C_TYPES:
            return f"given.array({label}, {value}, {c_type(base)}, {member.get('shape')})"
        if kind == Kind.ARRAY:
            return f'given.structs({label}, {value}, {class_name(base)}, native.{base}, "{member.get("shape")[0]}")'
        if member.count > 1:
            return f"vector({label}, {value}, {c_type(base)} * {member.count})"
        if kind == Kind.CHOICE:
            return f"choice({label}, {value}, {constant(str(enum_of(member)))})"
        if kind == Kind.NUMBER:
            return (
                f"real({label}, {value})"
                if base in ("float", "double")
                else f"integer({label}, {value}, {c_type(base)})"
            )
        if kind == Kind.STRUCT:
            return f"instance({label}, {value}, {class_name(base)})._native({label}, given)"
        return {
            Kind.FLAG: f"flag({label}, {value})",
            Kind.ID: f"given.id({label}, {value}, {class_name(base)})",
            Kind.BODY: f"given.body({label}, {value})",
            Kind.BYTES: f"given.bytes({label}, {value})",
        }[kind]

    def fill(self, struct: Declaration, target: str, source: str, prefix: str) -> list[str]:
        """Statements that copy the fields that are not None into a C struct."""
        lines = []
        members = bound_fields(struct)
        for member in self.shown(members):
            name, label = name_of(member), f'{prefix}"{"." * bool(prefix)}{name_of(member)}"'
            lines += [
                f"if {source}{name} is not None:",
                f"    {target}.{name} = {self.to_native(member, source + name, label)}",
            ]
            own = [size for size in named_sizes(member) if size.split("[")[0] in {each.name for each in members}]
            lines += [f'    {target}.{size} = given.sizes["{size}"]' for size in own]
            if name in self.model.shape_fields(struct):
                shapes = constant(str(enum_of(self.model.description.field(f"{struct.name}.shape"))))
                lines += ["    if shape is None:", f'        {target}.shape = {shapes}["{name}"]']
        return lines

    def input_class(self, struct: Declaration) -> str:
        members = self.shown(bound_fields(struct))
        lines = [f"{name_of(member)}: {self.input_type(member)} | None = None" for member in members]
        lines += ["", f"def _native(self, name: str, given: Arguments) -> native.{struct.name}:"]
        # Each curve has a count of its own.
        body = [
            f"made = native.{struct.name}()",
            *(['given.sizes.pop("key_count", None)'] * (struct.name == "OozeCurve")),
        ]
        lines += ["    " + line for line in [*body, *self.fill(struct, "made", "self.", "name + "), "return made"]]
        docstring = self.docstring(struct.help, members, "Attributes", 4)
        head = f"@dataclass(eq=False)\nclass {class_name(struct.name)}:\n{docstring}\n\n"
        return head + textwrap.indent("\n".join(lines), " " * 4)

    def output_type(self, member: Member) -> str:
        kind, base = kind_of(member), pointee(member)
        if kind == Kind.ARRAY or member.count > 1:
            return "Array"
        if kind in (Kind.ID, Kind.BODY):
            return f"{class_name(base)} | None"
        return "str" if kind == Kind.TEXT else self.input_type(member).removesuffix(" | int")

    def from_native(self, member: Member, value: str) -> str:
        kind, base = kind_of(member), pointee(member)
        if kind == Kind.ARRAY:
            shape = ", ".join(f"made.{size}" if isinstance(size, str) else str(size) for size in member.get("shape"))
            return f"copy_of({value}, {c_type(base)}, [{shape}])"
        if member.count > 1:
            return f"np.array({value}{', bool' * (kind == Kind.FLAG)})"
        return {
            Kind.CHOICE: f"name_in({constant(str(enum_of(member)))}, {value})",
            Kind.FLAG: f"{value} != 0",
            Kind.ID: f"{class_name(base)}._find(world, {value})",
            Kind.BODY: f"Body._named(world, {value})",
            Kind.TEXT: f"{value}.decode()",
        }.get(kind, value)

    def is_tabular(self, struct: Declaration) -> bool:
        """Whether a list of the struct is a NumPy record array."""
        return all(kind_of(member) in (Kind.NUMBER, Kind.FLAG) for member in bound_fields(struct))

    def output_class(self, struct: Declaration) -> str:
        members = self.shown(bound_fields(struct))
        name = class_name(struct.name)
        fields = "".join(f"    {name_of(member)}: {self.output_type(member)}\n" for member in members)
        values = ", ".join(self.from_native(member, f"made.{name_of(member)}") for member in members)
        text = struct.help.split(" The arrays are valid")[0]
        return (
            f"@dataclass(frozen=True, eq=False)\nclass {name}:\n"
            f"{self.docstring(text, members, 'Attributes', 4)}\n\n{fields}\n"
            f"    @staticmethod\n    def _of(world: World, made: native.{struct.name}) -> {name}:\n"
            f"        return {name}({values})"
        )

    def result(self, method: Method, world: str) -> tuple[str, list[str], list[str], str]:
        """The return type, the statements before the call, its last arguments, and the returned expression."""
        if not method.outputs:
            return "None", [], [], ""
        output = method.outputs[0]
        base, kind = pointee(output), kind_of(output)
        name = class_name(base)
        if method.gives_list:
            before = ["first, count = ct.c_void_p(), ct.c_size_t()"]
            pointers, items = ["ct.byref(first)", "ct.byref(count)"], f"native.{base}, first, count"
            if self.is_tabular(self.model.description.find(base)):
                return "Records", before, pointers, f"records({items})"
            return f"list[{name}]", before, pointers, f"[{name}._of({world}, each) for each in lent({items})]"
        arguments = ["ct.byref(made)", *(["ct.sizeof(made)"] * method.takes_size)]
        before = [f"made = {'' if base in C_TYPES else 'native.'}{c_type(base)}()"]
        returned = {
            Kind.NUMBER: (self.input_type(output), "made.value"),
            Kind.FLAG: ("bool", "made.value != 0"),
            Kind.ID: (name, f"{name}({world}, made)"),
            Kind.BYTES: ("bytes", "ct.string_at(made.data, made.size)"),
        }.get(kind, (name, f"{name}._of({world}, made)"))
        return returned[0], before, arguments, returned[1]

    def definition(self, struct: Declaration, start: str) -> tuple[list[Member], list[str]]:
        """A definition's keyword arguments, and the statements that make it."""
        lines = [f"definition = native.{struct.name}()", start, *self.fill(struct, "definition", "", "")]
        return self.shown(bound_fields(struct)), lines

    def initialize(self, struct: str) -> str:
        return f"library.{self.model.initializer(struct)}(ct.byref(definition), ct.sizeof(definition))"

    def method(self, method: Method) -> str:
        world = "self" if method.owner == "World" else "self.world"
        subject = {"World": [], "Body": ["native.OozeBody(self._kind, self._id)"]}.get(method.owner, ["self._id"])
        arguments = ["handle", *subject]
        plain: list[Member] = []
        keywords: list[Member] = []
        body: list[str] = []
        for member in method.inputs:
            name, base = name_of(member), pointee(member)
            if member not in self.shown(method.inputs):
                arguments.append(f'given.sizes.get("{name}", 0)')
            elif base.endswith("Def"):
                start = self.initialize(base)
                if getter := member.get("starts_from"):
                    start = f"check(library.{getter}(handle, self._id, ct.byref(definition), ct.sizeof(definition)))"
                keywords, body = self.definition(self.model.description.find(base), start)
                arguments.append("ct.byref(definition)")
            else:
                plain.append(member)
                value = self.to_native(member, name, f'"{name}"')
                value = f"ct.byref({value})" if kind_of(member) in (Kind.STRUCT, Kind.BYTES) else value
                arguments.append(f"None if {name} is None else {value}" if member.get("optional") else value)
        parameters = ["self"]
        for index, member in enumerate(plain):
            has_default = all(each.get("optional") or each.get("usual") is not None for each in plain[index:])
            optional = " | None" * bool(member.get("optional"))
            parameters.append(
                f"{name_of(member)}: {self.input_type(member)}{optional}" + f" = {member.get('usual')}" * has_default
            )
        parameters += ["*"] * bool(keywords) + [f"{name_of(m)}: {self.input_type(m)} | None = None" for m in keywords]
        returned, before, last, value = self.result(method, world)
        call = f"library.{method.function.name}({', '.join([*arguments, *last])})"
        if method.function.get("flag"):
            returned, body = "bool", [f"return bool({call})"]
        else:
            body += [*before, f"check({call})", *([f"return {value}"] * bool(value))]
        if any("given." in line or "given)" in line for line in body):
            body.insert(0, f"given = Arguments({world})")
        text = method.function.help
        if returned == "Records":
            fields = bound_fields(self.model.description.find(pointee(method.outputs[0])))
            text += f" The records have the fields {', '.join(f'`{name_of(each)}`' for each in fields)}."
        if any(member.get("starts_from") for member in method.inputs):
            text += " A setting that is not given keeps its value, except for the gait's curves."
        return (
            "    @property\n" * bool(method.is_property)
            + f"    def {method.name}({', '.join(parameters)}) -> {returned}:\n"
            + f"{self.docstring(text, [*plain, *keywords], 'Args', 8)}\n        with {world}._access as handle:\n"
            + textwrap.indent("\n".join(body), " " * 12)
        )

    def world_constructor(self) -> str:
        struct = self.model.description.find("OozeWorldDef")
        keywords, body = self.definition(struct, self.initialize(struct.name))
        parameters = ", ".join(f"{name_of(m)}: {self.input_type(m)} | None = None" for m in keywords)
        return (
            f"    def __init__(self, *, {parameters}) -> None:\n"
            f"{self.docstring('Creates a world.', keywords, 'Args', 8)}\n"
            + (textwrap.indent("\n".join([*body, "self._open(definition)"]), " " * 8))
        )

    def owner_class(self, name: str, base: str, text: str, extra: list[str]) -> str:
        methods = [self.method(method) for method in self.model.methods if method.owner == name]
        return f"class {name}({base}):\n{self.docstring(text, [], '', 4)}\n\n" + "\n\n".join([*extra, *methods])

    def module(self) -> str:
        model = self.model
        parts = [HEAD]
        for enum in (each for each in model.enums() if each.name != "OozeResult"):
            values = model.values(enum.name)
            parts.append(f"{class_name(enum.name)} = Literal{list(values)}")
            parts.append(f"{constant(enum.name)}: dict[{class_name(enum.name)}, int] = {values}")
        parts += [self.input_class(struct) for struct in model.inputs if not struct.name.endswith("Def")]
        parts += [self.output_class(struct) for struct in model.outputs if self.has_class(struct)]
        text = "A world of slime. Use it in a `with` statement, or call `close`, to free it before it is collected."
        parts.append(self.owner_class("World", "WorldBase", text, [self.world_constructor()]))
        text = "Anything that can be hit or touched: a collider, a goo, a soft body, a crawler or a sprite."
        parts.append(self.owner_class("Body", "BodyBase", text, []))
        bodies = model.values("OozeBodyKind")
        for item in model.ids:
            name, kind = class_name(item.name), item.name.removeprefix("Ooze").removesuffix("Id").lower()
            base = (
                ("GooMeshes, Body" if name == "Goo" else "Body") + f", kind={bodies[kind]}"
                if kind in bodies
                else "Handle"
            )
            parts.append(
                self.owner_class(name, base, f"A reference to a world's {kind.replace('soft', 'soft body')}.", [])
            )
        names = [
            line.split()[1].split("(")[0].rstrip(":")
            for part in parts
            for line in part.split("\n")
            if line.startswith("class ")
        ]
        names += [class_name(enum.name) for enum in model.enums() if enum.name != "OozeResult"]
        return "\n\n".join([*parts, f"__all__ = {sorted(names)}\n"])

    def has_class(self, struct: Declaration) -> bool:
        is_single = any(
            not m.gives_list and pointee(m.outputs[0]) == struct.name for m in self.model.methods if m.outputs
        )
        return is_single or not self.is_tabular(struct)


HEAD = '''"""The classes of the `ooze` package."""

from __future__ import annotations

import ctypes as ct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ooze import _native as native
from ooze._arguments import Arguments, choice, flag, instance, integer, real, vector
from ooze._goo_mesh import GooMeshes
from ooze._handles import BodyBase, Handle, WorldBase
from ooze._library import check, library
from ooze._results import Array, Records, copy_of, lent, name_in, records'''


def generate(description: Description) -> dict[str, str]:
    model = Model(description)
    return {
        "bindings/python/ooze/_native.py": native_module(model),
        "bindings/python/ooze/_api.py": Writer(model).module(),
    }
