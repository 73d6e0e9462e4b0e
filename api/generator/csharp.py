"""Writes the C# package's declarations of the C API, and its types."""

import math
import re
import textwrap
from xml.sax.saxutils import escape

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
from generator.description import PRESET, Declaration, Description, Member

SCALARS = {
    "float": "float",
    "double": "double",
    "int32_t": "int",
    "uint32_t": "uint",
    "uint64_t": "ulong",
    "uint8_t": "byte",
    "uint16_t": "ushort",
    "size_t": "nuint",
}
VECTORS = {
    ("float", 2): "Vector2",
    ("float", 3): "Vector3",
    ("float", 4): "Vector4",
    ("float", 16): "Matrix4x4",
    ("double", 3): "Double3",
    ("double", 6): "Box",
}
# These would clash with the types of the same names in UnityEngine.
RENAMED = {"Mesh": "TriangleMesh", "Collider": "LevelCollider", "Sprite": "SlimeSprite", "Material": "GooMaterial"}


def type_name(c_type: str) -> str:
    return RENAMED.get(class_name(c_type), class_name(c_type))


def id_name(c_type: str) -> str:
    return class_name(c_type) + "Id"


def pascal(name: str) -> str:
    return name.title().replace("_", "")


def camel(name: str) -> str:
    return name[0] + pascal(name)[1:]


def element_type(member: Member) -> tuple[str, int]:
    """The type of an array's items, and the number of C values in each."""
    base, width = pointee(member), math.prod(size for size in member.get("shape") if isinstance(size, int))
    if (base, width) in VECTORS:
        return VECTORS[base, width], width
    # Engines' indices and bone numbers are signed.
    return {**SCALARS, "uint32_t": "int"}.get(base, type_name(base)), 1


def stored_type(member: Member) -> str:
    """A field's type in the struct that the library sees."""
    base = pointee(member)
    if "*" in member.c:
        return "IntPtr"
    if member.count > 1:
        if "orientation" in member.name:
            return "Quaternion"
        return VECTORS.get((base, member.count), f"Int{member.count}")
    if base in SCALARS:
        return SCALARS[base]
    return id_name(base) if base.endswith("Id") else "Body" if base == "OozeBody" else f"Native.{base}"


def public_type(member: Member) -> str:
    kind = kind_of(member)
    if kind == Kind.CHOICE:
        return type_name(str(enum_of(member)))
    if kind == Kind.FLAG:
        return "(bool X, bool Y)" if member.count == 2 else "bool"
    if kind == Kind.TEXT:
        return "string"
    stored = stored_type(Member({"c": member.c.replace("*", "").replace("const ", "")}))
    return (
        "int" if stored == "nuint" or stored == "uint" and not re.search("layers|mask|kinds", member.name) else stored
    )


def read(member: Member, value: str) -> str:
    """A stored value as its public type."""
    if kind_of(member) == Kind.FLAG:
        return f"({value}.X != 0, {value}.Y != 0)" if member.count == 2 else f"{value} != 0"
    if kind_of(member) == Kind.TEXT:
        return f'Marshal.PtrToStringAnsi({value}) ?? ""'
    return value if public_type(member) == stored_type(member) else f"({public_type(member)}){value}"


def write(member: Member, value: str, name: str) -> str:
    """A public value as its stored type."""
    if kind_of(member) == Kind.FLAG:
        return f"new Int2({value}.X ? 1 : 0, {value}.Y ? 1 : 0)" if member.count == 2 else f"{value} ? 1 : 0"
    if public_type(member) == "int" and stored_type(member) != "int":
        return f'Arguments.Count({value}, "{name}")'
    return f"(int){value}" if kind_of(member) == Kind.CHOICE else value


def block(head: str, lines: list[str]) -> str:
    return f"{head}\n{{\n" + textwrap.indent("\n".join(lines).strip("\n"), " " * 4) + "\n}\n"


class Writer:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.spellings = {m.function.name: f"`{type_name(m.owner)}.{pascal(m.name)}`" for m in model.methods}
        self.spellings["ooze_goo_write_mesh"] = "`Goo.WriteMesh`"

    def doc(self, text: str, tag: str = "summary", name: str = "") -> str:
        plain = re.sub(r"`([^`]*)`", r"<c>\1</c>", escape(self.model.prose(text, self.spellings, "null")))
        opening = f'<{tag} name="{name}">' if name else f"<{tag}>"
        return "\n".join(
            "/// " + line for line in textwrap.wrap(f"{opening}{plain}</{tag}>", 104, break_long_words=False)
        )

    def stored_fields(self, struct: Declaration, access: str) -> list[str]:
        return [
            f"{access} int {', '.join(f'reserved{i}' for i in range(member.count))};"
            if member.name == "reserved"
            else f"{access} {stored_type(member)} @{member.name};"
            for member in struct.members
        ]

    def enum(self, enum: Declaration) -> str:
        values = zip(self.model.values(enum.name).items(), enum.members, strict=True)
        lines = [f"{self.doc(member.help)}\n{pascal(name)} = {value}," for (name, value), member in values]
        return f"{self.doc(enum.help)}\n" + block(f"public enum {type_name(enum.name)}", lines)

    def is_plain(self, struct: Declaration) -> bool:
        """Whether the struct's public type is the one that the library sees."""
        is_shown = struct in self.model.outputs or self.is_item(struct)
        return is_shown and not any(member.get("shape") for member in struct.members)

    def is_item(self, struct: Declaration) -> bool:
        members = [member for item in self.model.declarations for member in item.members if member.get("shape")]
        return any(pointee(member) == struct.name for member in members)

    def plain_struct(self, struct: Declaration) -> str:
        lines = self.stored_fields(struct, "private")
        for member in bound_fields(struct):
            name, stored = pascal(member.name), f"this.@{member.name}"
            access = f"=> {read(member, stored)};"
            if self.is_item(struct):
                access = f"{{ get {access} set => {stored} = {write(member, 'value', name)}; }}"
            lines.append(f"\n{self.doc(facts(member))}\npublic {public_type(member)} {name} {access}")
        return f"{self.doc(struct.help)}\n" + block(f"public struct {type_name(struct.name)}", lines)

    def spans_struct(self, struct: Declaration) -> str:
        """An output whose arrays are copied into arrays that the world keeps."""
        name = type_name(struct.name)
        lines, body = [], []
        for member in bound_fields(struct):
            kind, value = public_type(member), read(member, f"made.@{member.name}")
            if member.get("shape"):
                item, width = element_type(member)
                count = " * ".join(
                    f"(int)made.@{size}" if isinstance(size, str) else str(size // width or 1)
                    for size in member.get("shape")
                )
                kind, value = (
                    f"ReadOnlySpan<{item}>",
                    f'world.Keep<{item}>("{name}.{member.name}", made.@{member.name}, {count})',
                )
            body.append(f"{pascal(member.name)} = {value};")
            lines.append(f"\n{self.doc(facts(member))}\npublic {kind} {pascal(member.name)} {{ get; }}")
        made = block(f"internal {name}(World world, in Native.{struct.name} made)", body).rstrip()
        return f"{self.doc(struct.help)}\n" + block(f"public readonly ref struct {name}", [made, *lines])

    def input_class(self, struct: Declaration) -> str:
        name, native = type_name(struct.name), f"Native.{struct.name}"
        members = bound_fields(struct)
        lines, pins, hidden = [f"private {native} settings;"], [], set()
        if struct.name.endswith("Def"):
            initializer = self.model.initializer(struct.name)
            start = f"fixed ({native}* def = &settings) Native.{initializer}(def, (nuint)sizeof({native}));"
            lines += [
                "",
                self.doc("Creates a definition with the default settings."),
                block(f"public {name}()", [start]).rstrip(),
            ]
            lines += ["", f"internal {name}({native} made) => settings = made;"]
        shaping = self.model.shape_fields(struct)
        lines += ["", "private bool hasShape;"] * bool(shaping)
        for member in (each for each in members if each.name not in hidden):
            field, kind, stored = pascal(member.name), kind_of(member), f"settings.@{member.name}"
            selects = (
                f" if (!hasShape) settings.@shape = {self.shape_value(struct, member.name)};"
                if member.name in shaping
                else ""
            )
            if member.name == "shape" and shaping:
                selects = " hasShape = true;"
            if kind == Kind.ARRAY:
                item, width = element_type(member)
                declared = f"{item}[]? {field} {{ get; set; }}"
                sizes = named_sizes(member)
                fixed = math.prod(size for size in member.get("shape") if isinstance(size, int)) // width
                if len(sizes) == 1 and sizes[0] not in hidden and any(each.name == sizes[0] for each in members):
                    hidden.add(sizes[0])
                    is_vertices = str(sizes[0] == "vertex_count").lower()
                    pins.append(f'made.@{sizes[0]} = pins.Rows({field}, {fixed}, "{field}", {is_vertices});')
                lengths = [
                    "pins.Vertices"
                    if size == "vertex_count"
                    else "(long)made.@" + re.sub(r"\[(\d)\]", lambda i: "." + "XYZ"[int(i[1])], size)
                    for size in sizes
                ]
                pins.append(f'made.@{member.name} = pins.Pin({field}, {" * ".join(lengths)} * {fixed}, "{field}");')
            elif kind == Kind.STRUCT:
                lines += ["", f"private {type_name(pointee(member))}? {camel(member.name)};"]
                accessors = f"get => {camel(member.name)}; set {{ {camel(member.name)} = value;{selects} }}"
                declared = f"{type_name(pointee(member))}? {field} {{ {accessors} }}"
                pins.append(f"made.@{member.name} = {field}?.Pin(ref pins) ?? default;")
            elif member.get("default") == PRESET:
                accessors = f"get => Presets.Read({stored}); set => {stored} = Presets.Write(value);"
                declared = f"{public_type(member)}? {field} {{ {accessors} }}"
            else:
                setter = f"set {{ {stored} = {write(member, 'value', field)};{selects} }}"
                declared = f"{public_type(member)} {field} {{ get => {read(member, stored)}; {setter} }}"
            lines += ["", self.doc(facts(member)), f"public {declared}"]
        lines += ["", block(f"internal {native} Pin(ref Pins pins)", ["var made = settings;", *pins, "return made;"])]
        return f"{self.doc(struct.help)}\n" + block(f"public sealed unsafe class {name}", lines)

    def shape_value(self, struct: Declaration, name: str) -> str:
        return f"(int){type_name(str(enum_of(self.model.description.field(f'{struct.name}.shape'))))}.{pascal(name)}"

    def argument(self, member: Member, method: Method, body: list[str], scopes: list[str]) -> tuple[str, str]:
        """A parameter's type, and what the C function gets. Adds the statements and `fixed` clauses that it needs."""
        name, kind, base = "@" + camel(member.name), kind_of(member), pointee(member)
        quoted, is_optional = f'"{name[1:]}"', bool(member.get("optional"))
        if kind == Kind.ARRAY:
            item, width = element_type(member)
            sizes = named_sizes(member)
            first = next(each for each in method.inputs if each.get("shape"))
            fixed = math.prod(size for size in member.get("shape") if isinstance(size, int)) // width
            if len(sizes) > 1 or member != first:
                wanted = (
                    " * ".join([*(f"(long)@{size}" for size in sizes), str(fixed)])
                    if member == first
                    else f"@{first.name}.Length"
                )
                body.append(
                    f"{f'if (!{name}.IsEmpty) ' * is_optional}Arguments.CheckLength({name}.Length, {wanted}, {quoted});"
                )
            scopes.append(f"fixed ({item}* {name}Pointer = &Spans.First({name}))")
            return f"ReadOnlySpan<{item}>", f"{name}Pointer"
        if kind == Kind.BYTES:
            scopes.append(f"fixed (byte* {name}Pointer = &Spans.First({name}))")
            scopes.append(
                f"var {name}Bytes = new Native.OozeBytes "
                f"{{ data = (IntPtr){name}Pointer, size = (nuint){name}.Length }};"
            )
            return "ReadOnlySpan<byte>", f"&{name}Bytes"
        if kind == Kind.STRUCT:
            if is_optional:
                body.append(f"var {name}Pinned = {name}?.Pin(ref pins) ?? default;")
                return type_name(base) + "?", f"{name} != null ? &{name}Pinned : null"
            body.append(f"var {name}Pinned = Arguments.NotNull({name}, {quoted}).Pin(ref pins);")
            return type_name(base), f"&{name}Pinned"
        if kind == Kind.ID:
            return type_name(base), f"{name}.IdIn(World, {quoted})"
        if member.count > 1 and is_optional:
            body.append(f"var {name}Value = {name}.GetValueOrDefault();")
            return public_type(member) + "?", f"{name}.HasValue ? &{name}Value : null"
        return public_type(member), f"&{name}" if member.count > 1 else write(member, name, name[1:])

    def result(self, method: Method, world: str) -> tuple[str, str, list[str], str]:
        """The return type, the declaration before the call, its last arguments, and the returned expression."""
        if not method.outputs:
            return "void", "", [], ""
        output = method.outputs[0]
        base, kind = pointee(output), kind_of(output)
        name = type_name(base)
        if method.gives_list:
            kept = f'{world}.Keep<{name}>("{method.function.name}", first, (int)count)'
            return f"ReadOnlySpan<{name}>", "IntPtr first;\nnuint count;", ["&first", "&count"], kept
        stored, returned, value = {
            Kind.NUMBER: (SCALARS.get(base, ""), SCALARS.get(base, ""), "made"),
            Kind.FLAG: ("int", "bool", "made != 0"),
            Kind.ID: (id_name(base), name, f"new {name}({world}, made)"),
            Kind.BYTES: (
                "Native.OozeBytes",
                "byte[]",
                "new ReadOnlySpan<byte>((void*)made.data, checked((int)made.size)).ToArray()",
            ),
        }.get(kind, (name, name, "made"))
        if kind == Kind.STRUCT and not self.is_plain(self.model.description.find(base)):
            stored, value = f"Native.{base}", f"new {name}({world}, made)"
        return returned, f"{stored} made;", ["&made", *([f"(nuint)sizeof({stored})"] * method.takes_size)], value

    def method(self, method: Method) -> str:
        gives_bytes = any(kind_of(output) == Kind.BYTES for output in method.outputs)
        return self.overload(method, False) + ("\n" + self.overload(method, True) if gives_bytes else "")

    def overload(self, method: Method, fills_buffer: bool) -> str:
        world = "this" if method.owner == "World" else "World"
        arguments = {"World": ["Handle"], "Body": ["World.Handle", "this"]}.get(method.owner, ["World.Handle", "Id"])
        body: list[str] = []
        scopes: list[str] = []
        parameters, docs = [], [self.doc(method.function.help)]
        counted = {sizes[0]: each for each in reversed(method.inputs) if len(sizes := named_sizes(each)) == 1}
        shown = [each for each in method.inputs if each.name not in counted]
        for member in method.inputs:
            if member.name in counted:
                arguments.append(f"(nuint)@{counted[member.name].name}.Length")
                continue
            kind, argument = self.argument(member, method, body, scopes)
            has_default = all(
                each.get("optional") or each.get("usual") is not None for each in shown[shown.index(member) :]
            )
            parameters.append(f"{kind} @{camel(member.name)}" + f" = {member.get('usual', 'default')}" * has_default)
            arguments.append(argument)
            docs.append(self.doc(facts(member), "param", camel(member.name)))
        returned, declaration, last, value = self.result(method, world)
        if fills_buffer:
            returned, value = "int", "Spans.CopyInto(ref buffer, made)"
            parameters.insert(0, "ref byte[] buffer")
            docs.insert(1, self.doc("Receives the bytes, and is replaced if it is too short.", "param", "buffer"))
            docs.append(self.doc("The number of bytes.", "returns"))
        call = f"Native.{method.function.name}({', '.join([*arguments, *last])})"
        inner = [*declaration.split("\n"), f"OozeException.Check({call});", f"return {value};" * bool(value)]
        if method.function.get("flag"):
            returned, inner = "bool", [f"return {call} != 0;"]
        inner = [line for line in inner if line]
        for scope in reversed(scopes):
            inner = [block(scope, inner).rstrip()] if scope.startswith("fixed") else [scope, *inner]
        body += inner
        if any("ref pins" in line for line in body):
            body = ["var pins = default(Pins);", block("try", body) + block("finally", ["pins.Free();"]).rstrip()]
        if method.is_property:
            return "\n".join(docs) + "\n" + block(f"public {returned} {pascal(method.name)}", [block("get", body)])
        return "\n".join(docs) + "\n" + block(f"public {returned} {pascal(method.name)}({', '.join(parameters)})", body)

    def handle(self, item: Declaration) -> list[str]:
        name, id_type = type_name(item.name), id_name(item.name)
        noun = item.name.removeprefix("Ooze").removesuffix("Id").lower()
        kinds = self.model.values("OozeBodyKind")
        owners = [class_name(item.name), *(["Body"] * (noun in ("goo", "soft", "crawler")))]
        methods = [self.method(method) for method in self.model.methods if method.owner in owners]
        parts = [HANDLE.format(name=name, id=id_type, noun=noun.replace("soft", "soft body"))]
        if noun in kinds:
            parts.append(
                BODY.format(
                    name=name,
                    id=id_type,
                    kind=pascal(noun),
                    noun=noun.replace("soft", "soft body"),
                    short=class_name(item.name),
                )
            )
        return [*parts, block(f"public readonly unsafe partial struct {name}", methods)]

    def native(self) -> str:
        lines = []
        for struct in self.model.structs():
            if not self.is_plain(struct) and (
                struct in self.model.inputs + self.model.outputs or struct.name in ("OozeBytes", "OozeGooMeshDef")
            ):
                lines.append(block(f"internal struct {struct.name}", self.stored_fields(struct, "public")))
        extra = (
            "ooze_world_create",
            "ooze_world_destroy",
            "ooze_goo_write_mesh",
            "ooze_goo_get_def",
            "ooze_last_error",
            "ooze_last_error_setting",
        )
        for item in self.model.declarations:
            if item.get("initializes"):
                returned, parameters = "void", ["void* def", "nuint size"]
            elif item.name in extra or any(method.function is item for method in self.model.methods):
                returned = {"void": "void", "const char*": "IntPtr", "int32_t": "int"}.get(
                    item.get("returns"), "Result"
                )
                parameters = [f"{self.parameter_type(item, each)} @{each.name}" for each in item.members]
            else:
                continue
            lines.append(
                '[DllImport("ooze", CallingConvention = CallingConvention.Cdecl)]\n'
                f"internal static extern {returned} {item.name}({', '.join(parameters)});\n"
            )
        return block("internal static unsafe class Native", lines)

    def parameter_type(self, function: Declaration, member: Member) -> str:
        if member.type == "OozeWorld*":
            return "IntPtr" if function.name == "ooze_world_destroy" else "WorldHandle"
        if member.type == "OozeWorld**":
            return "out WorldHandle"
        return "void*" if "*" in member.c or member.count > 1 else stored_type(member)

    def file(self) -> str:
        model = self.model
        parts = [self.enum(enum) for enum in model.enums()]
        for struct in model.structs():
            if self.is_plain(struct):
                parts.append(self.plain_struct(struct))
            elif struct in model.outputs:
                parts.append(self.spans_struct(struct))
            elif struct in model.inputs:
                parts.append(self.input_class(struct))
        methods = [self.method(method) for method in model.methods if method.owner == "World"]
        parts.append(block("public sealed unsafe partial class World", methods))
        parts += [part for item in model.ids for part in self.handle(item)]
        return USINGS + block("namespace Ooze", [*parts, self.native()])


USINGS = """// <auto-generated/>
#nullable enable
#pragma warning disable CS0169, CS0649 // The library reads and writes the structs' fields.
using System;
using System.Numerics;
using System.Runtime.InteropServices;

"""

HANDLE = """/// <summary>Names a {noun} within its world. The default value names none.</summary>
public readonly struct {id} : IEquatable<{id}>
{{
    internal readonly uint Index, Generation;

    internal {id}(uint index, uint generation) => (Index, Generation) = (index, generation);

    /// <summary>Whether the id names no {noun}.</summary>
    public bool IsNone => Generation == 0;

    /// <inheritdoc/>
    public bool Equals({id} other) => Index == other.Index && Generation == other.Generation;

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is {id} other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => (int)(Index ^ Generation << 20);

    /// <summary>Whether two ids are the same.</summary>
    public static bool operator ==({id} left, {id} right) => left.Equals(right);

    /// <summary>Whether two ids differ.</summary>
    public static bool operator !=({id} left, {id} right) => !left.Equals(right);
}}

/// <summary>A reference to a world's {noun}. Using it once it has been destroyed throws an exception.</summary>
public readonly partial struct {name} : IEquatable<{name}>
{{
    private readonly World? world;

    /// <summary>Refers to a {noun} by its id, such as one from an event.</summary>
    public {name}(World world, {id} id) => (this.world, Id) = (world, id);

    /// <summary>The world that holds the {noun}.</summary>
    public World World => world ?? throw new InvalidOperationException("The {name} was never created.");

    /// <summary>The {noun}'s id in its world.</summary>
    public {id} Id {{ get; }}

    /// <summary>Gives the id.</summary>
    public static implicit operator {id}({name} reference) => reference.Id;

    /// <inheritdoc/>
    public bool Equals({name} other) => world == other.world && Id == other.Id;

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is {name} other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => Id.GetHashCode();

    internal {id} IdIn(World owner, string name) =>
        world == owner ? Id : throw new ArgumentException("The {noun} is not in the same world.", name);
}}
"""

BODY = """public readonly partial struct Body
{{
    /// <summary>The body's id if it is a {noun}, and otherwise none.</summary>
    public {id} {short} => Kind == BodyKind.{kind} ? new {id}(index, generation) : default;

    /// <summary>Names a {noun} as a body.</summary>
    public static implicit operator Body({name} body) => new Body(BodyKind.{kind}, body.Id.Index, body.Id.Generation);
}}
"""


def generate(description: Description) -> dict[str, str]:
    return {"bindings/csharp/Ooze/Api.g.cs": Writer(Model(description)).file()}
