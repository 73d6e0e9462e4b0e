"""Writes the JavaScript module's classes and types, and what its WebAssembly exports."""

import json
import math
import re
import textwrap

from generator.binding import (
    NUMBERS,
    Kind,
    Method,
    Model,
    bound_fields,
    class_name,
    enum_of,
    facts,
    kind_of,
    method_of,
    named_sizes,
    pointee,
)
from generator.description import Declaration, Description, Member

DRAWING = ("ooze_world_draw_ambient", "ooze_world_draw_shadows", "ooze_world_draw")
OTHER_EXPORTS = ("last_error", "version", "world_create", "world_destroy", "goo_get_def", "goo_write_mesh")
SIZES = {"double": 8, "uint64_t": 8, "OozeGpuId": 8, "uint8_t": 1, "uint16_t": 2}
TYPED_ARRAYS = {"float": "Float32Array", "double": "Float64Array", "uint32_t": "Uint32Array"}


def camel_case(name: str) -> str:
    return re.sub(r"_(\w)", lambda found: found[1].upper(), name)


def count_of(member: Member) -> int:
    return math.prod(int(length) for length in re.findall(r"\[(\d+)\]", member.c))


def hidden_sizes(members: list[Member]) -> set[str]:
    """The lengths that an array gives, since it has no other axis of unknown length."""
    return {sizes[0] for sizes in map(named_sizes, members) if len(sizes) == 1}


def shown(members: list[Member]) -> list[Member]:
    return [member for member in members if member.name not in hidden_sizes(members)]


class Layouts:
    """Where 32-bit WebAssembly puts each field."""

    def __init__(self, description: Description) -> None:
        self.description = description

    def of_member(self, member: Member) -> tuple[int, int]:
        """The size and the alignment."""
        if member.get("union") or (member.type.endswith("Id") and member.type not in SIZES):
            return 8, 4
        if "*" in member.c:
            return 4, 4
        if member.type in NUMBERS or member.type in SIZES:
            size = SIZES.get(member.type, 4)
            return size * count_of(member), size
        _, size, alignment = self.of_struct(self.description.find(member.type))
        return size, alignment

    def of_struct(self, struct: Declaration) -> tuple[dict[str, int], int, int]:
        """The offsets, the size and the alignment."""
        offsets, end, widest = {}, 0, 1
        for member in struct.members:
            size, alignment = self.of_member(member)
            offsets[member.name] = math.ceil(end / alignment) * alignment
            end, widest = offsets[member.name] + size, max(widest, alignment)
        return offsets, math.ceil(end / widest) * widest, widest


class Writer:
    def __init__(self, description: Description) -> None:
        self.model = Model(description)
        self.layouts = Layouts(description)
        self.methods = [*self.model.methods, *(method_of(description.find(name)) for name in DRAWING)]
        self.spellings = {each.function.name: f"`{each.owner}.{camel_case(each.name)}`" for each in self.methods}
        self.spellings["ooze_goo_write_mesh"] = "`Goo.mesh`"
        drawing = [description.find(f"Ooze{name}") for name in ("Light", "ShadowView", "ViewDef")]
        self.inputs = [*self.model.inputs, *drawing]
        self.structs = [*self.inputs, *self.model.outputs, description.find("OozeGooMeshDef")]
        self.initializers = {item.get("initializes"): item.name for item in description.having("initializes")}

    def comment(self, text: str, indent: int, parameters: tuple[Member, ...] = ()) -> str:
        paragraphs = [text, *(f"@param {camel_case(each.name)} {facts(each)}" for each in parameters if each.help)]
        prose = [
            re.sub(
                r"`\w+`",
                lambda word: camel_case(word[0]) if word[0].islower() else word[0],
                self.model.prose(each, self.spellings, "null"),
            )
            for each in paragraphs
        ]
        lines = [line for each in prose for line in textwrap.wrap(each, 113 - indent)]
        whole = f"/** {lines[0]} */" if len(lines) == 1 else "/**\n" + "".join(f" * {line}\n" for line in lines) + " */"
        return textwrap.indent(whole, " " * indent) + "\n"

    def type_of(self, member: Member, is_input: bool) -> str:
        kind, base = kind_of(member), pointee(member)
        if base == "OozeGpuId":
            return "GPUTexture"
        if kind == Kind.ARRAY and base not in NUMBERS:
            return f"readonly {class_name(base)}[]"
        if kind == Kind.ARRAY:
            return "ArrayLike<number>" if is_input else TYPED_ARRAYS[base]
        single = {Kind.NUMBER: "number", Kind.FLAG: "boolean", Kind.TEXT: "string", Kind.BYTES: "Uint8Array"}.get(
            kind, class_name(enum_of(member) or base)
        )
        if kind == Kind.CHOICE and not member.get("choices"):
            return f"{single} | number"
        if (count := count_of(member)) > 1:
            return f"ArrayLike<{single}>" if is_input else f"[{', '.join([single] * count)}]"
        return f"{single} | null" if kind in (Kind.ID, Kind.BODY) and not is_input else single

    def codec_of(self, member: Member, siblings: list[Member]) -> str:
        kind, base = kind_of(member), pointee(member)
        if base == "OozeGpuId":
            return "c.texture"
        element = f"c.{base.removesuffix('_t')}" if base in NUMBERS else f"structs.{class_name(base)}"
        if member.name in hidden_sizes(siblings):
            return "c.length"
        if kind == Kind.ARRAY:
            return f"c.{'array' if base in NUMBERS else 'list'}({element}, {json.dumps(member.get('shape'))})"
        single = {
            Kind.FLAG: "c.flag",
            Kind.CHOICE: f"c.choice(names.{class_name(enum_of(member) or '')})",
            Kind.ID: f'c.id("{class_name(base)}")',
            Kind.BODY: "c.body",
            Kind.TEXT: "c.text",
            Kind.BYTES: "c.bytes",
        }.get(kind, element)
        return f"c.vector({single}, {count_of(member)})" if count_of(member) > 1 else single

    def interface(self, struct: Declaration) -> str:
        is_input = struct in self.inputs
        fields = "".join(
            self.comment(facts(member), 4)
            + f"    {camel_case(member.name)}{'?' * is_input}: {self.type_of(member, is_input)};\n"
            for member in shown(bound_fields(struct))
        )
        text = struct.help.split(" The arrays are valid")[0]
        return f"{self.comment(text, 0)}export interface {class_name(struct.name)} {{\n{fields}}}\n"

    def struct_codec(self, struct: Declaration) -> str:
        offsets, size, _ = self.layouts.of_struct(struct)
        members = bound_fields(struct)
        rows = "".join(f'    ["{m.name}", {offsets[m.name]}, {self.codec_of(m, members)}],\n' for m in members)
        options = {
            "initializer": self.initializers.get(struct.name),
            "shapes": struct in self.inputs and self.model.shape_fields(struct),
        }
        given = json.dumps({key: value for key, value in options.items() if value})
        return f"structs.{class_name(struct.name)} = c.struct({size}, [\n{rows}], {given});\n"

    def flat_fields(self, method: Method) -> list[Member]:
        """The fields of a list's struct, if all are vectors of one type. Such a list is one typed array."""
        fields = self.model.description.find(pointee(method.outputs[0])).members if method.gives_list else []
        return fields if all(field.count > 1 and field.type == fields[0].type for field in fields) else []

    def signature(self, method: Method) -> str:
        """The row that World.invoke() reads."""
        own = [] if method.owner == "World" else [method.function.members[1]]
        inputs = []
        for member in [*own, *method.inputs]:
            codec = self.codec_of(member, method.inputs)
            if getter := member.get("starts_from"):
                codec = f'c.changes({codec}, "{getter}")'
            inputs.append(f'["{member.name}", {f"c.optional({codec})" if member.get("optional") else codec}]')
        row = f'name: "{method.function.name}", inputs: [{", ".join(inputs)}]'
        if flat := self.flat_fields(method):
            element, count = flat[0].type, sum(field.count for field in flat)
            row += f', output: c.array(c.{element}, ["count", {count}])'
            return f'    {method.function.name}: {{ {row}, form: "flat" }},\n'
        if method.outputs:
            row += f", output: {self.codec_of(method.outputs[0], [])}"
        form = (
            "list"
            if method.gives_list
            else "sized"
            if method.takes_size
            else "flag" * bool(method.function.get("flag"))
        )
        return f"    {method.function.name}: {{ {row}" + f', form: "{form}"' * bool(form) + " },\n"

    def method(self, method: Method) -> str:
        inputs = shown(method.inputs)
        parameters = []
        for index, member in enumerate(inputs):
            may_omit = all(m.get("optional") or m.get("usual") is not None or "Def" in m.type for m in inputs[index:])
            default = "{}" if "Def" in member.type else "null" if member.get("optional") else member.get("usual")
            optional = " | null" * bool(member.get("optional"))
            parameters.append(
                f"{camel_case(member.name)}: {self.type_of(member, True)}{optional}" + f" = {default}" * may_omit
            )
        returned = "boolean" if method.function.get("flag") else "void"
        if method.outputs:
            returned = self.type_of(method.outputs[0], False).removesuffix(" | null") + "[]" * method.gives_list
        if flat := self.flat_fields(method):
            returned = "Float64Array" if flat[0].type == "double" else "Float32Array"
        values = ["this"] * (method.owner != "World") + [
            camel_case(m.name) if m in inputs else "0" for m in method.inputs
        ]
        world = "this" if method.owner == "World" else "this.world"
        call = f"{world}.invoke(signatures.{method.function.name}, [{', '.join(values)}])"
        text = method.function.help + " A setting that is not given keeps its value." * (
            "starts_from" in str(method.inputs)
        )
        if flat:
            text += f" The array holds each one's {' and '.join(f'`{field.name}`' for field in flat)} in turn."
        name = "get " * bool(method.is_property) + camel_case(method.name)
        return (
            self.comment(text, 4, tuple(inputs))
            + f"    {name}({', '.join(parameters)}): {returned} {{\n"
            + (f"        {call};" if returned == "void" else f"        return {call} as {returned};")
            + "\n    }\n"
        )

    def owner_class(self, name: str, base: str, text: str, head: str = "") -> str:
        methods = "\n".join([*[head] * bool(head), *(self.method(each) for each in self.methods if each.owner == name)])
        return f"{self.comment(text, 0)}export class {name} extends {base} {{\n{methods}}}\n"

    def enums(self) -> dict[str, dict[str, int]]:
        members = [m for item in [*self.structs, *(each.function for each in self.methods)] for m in item.members]
        found = {name: self.model.values(name) for name in sorted({enum_of(member) or "" for member in members} - {""})}
        return {class_name(name): values for name, values in found.items()}

    def tables(self) -> str:
        mesh = self.layouts.of_struct(self.model.description.find("OozeGooMeshDef"))
        world = self.layouts.of_struct(self.model.description.find("OozeWorldDef"))[0]
        kinds = {class_name(f"Ooze{name.title()}"): value for name, value in self.model.values("OozeBodyKind").items()}
        names = "".join(f"    {name}: {json.dumps(values)},\n" for name, values in self.enums().items())
        signatures = "".join(map(self.signature, self.methods))
        return "\n".join(
            [
                'import * as c from "./codecs.js";\nimport type { Signature } from "./world_base.js";\n',
                f"export const names = {{\n{names}}};\n",
                f"export const bodyKinds: Record<string, number> = {json.dumps(kinds)};",
                f"export const meshDef = {json.dumps({**mesh[0], 'size': mesh[1]})};",
                f"export const worldDef = {json.dumps({name: world[name] for name in ('gpu', 'log')})};\n",
                "export const structs: Record<string, c.Codec> = {};",
                *map(self.struct_codec, self.structs[:-1]),
                f"export const signatures = {{\n{signatures}}} satisfies Record<string, Signature>;\n",
            ]
        )

    def classes(self) -> str:
        parts = [HEAD]
        parts += [
            f"export type {name} = {' | '.join(map(json.dumps, values))};" for name, values in self.enums().items()
        ]
        parts += ["", *map(self.interface, self.structs[:-1])]
        parts.append(self.owner_class("World", "WorldBase", "A world of slime. Call `close` to free it.", WORLD))
        parts.append(self.owner_class("Body", "Handle", "Anything that can be hit or touched."))
        bodies = self.model.values("OozeBodyKind")
        for item in self.model.ids:
            kind = item.name.removeprefix("Ooze").removesuffix("Id").lower()
            text = f"A reference to a world's {kind.replace('soft', 'soft body')}. One object has one reference."
            parts.append(
                self.owner_class(
                    class_name(item.name), "Body" if kind in bodies else "Handle", text, GOO * (kind == "goo")
                )
            )
        return "\n".join(
            [*parts, f"const classes = {{ {', '.join(class_name(item.name) for item in self.model.ids)} }};\n"]
        )

    def exports(self, names: list[str]) -> str:
        return "".join(f"_{name}\n" for name in names)

    def layout_checks(self) -> str:
        lines = ["#include <ooze/gpu.h>\n\n#include <cstddef>\n\n#ifdef __wasm32__"]
        for struct in self.structs:
            offsets, size, _ = self.layouts.of_struct(struct)
            last = struct.members[-1].name
            lines.append(
                f"static_assert(sizeof({struct.name}) == {size} && offsetof({struct.name}, {last}) == {offsets[last]});"
            )
        return "\n".join([*lines, "#endif\n"])


HEAD = """import { type GooMesh, readMesh } from "./goo_mesh.js";
import type { Ooze } from "./ooze.js";
import { signatures } from "./tables.js";
import { Handle, WorldBase } from "./world_base.js";
"""
WORLD = """    constructor(ooze: Ooze, def: WorldDef = {}) {
        super(ooze, def, classes);
    }
"""
GOO = """    /** The goo's closed surface, with its strings and drops, from `origin`. The caller owns the arrays. */
    mesh(detail: MeshDetail = "medium", origin: ArrayLike<number> = [0, 0, 0]): GooMesh {
        return readMesh(this, detail, origin);
    }
"""


def generate(description: Description) -> dict[str, str]:
    writer = Writer(description)
    drawing = [*DRAWING, "ooze_view_def_init"]
    names = [method.function.name for method in writer.model.methods] + [f"ooze_{name}" for name in OTHER_EXPORTS]
    names += [writer.initializers[each.name] for each in writer.model.inputs if each.name in writer.initializers]
    return {
        "bindings/web/src/api.ts": writer.classes(),
        "bindings/web/src/tables.ts": writer.tables(),
        "bindings/web/exports.txt": writer.exports([*names, "malloc", "free"]),
        "bindings/web/drawing_exports.txt": writer.exports(drawing),
        "bindings/web/layout_checks.cpp": writer.layout_checks(),
    }
