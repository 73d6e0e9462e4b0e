"""Reads api/description. Its format is in api/README.md."""

import os
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Table = dict[str, Any]

PRESET = "preset"
COMMON_HELP = {
    "size": "The size in bytes of the caller's version of the struct.",
    "count": "Receives the number of items.",
    "reserved": "Reserved; zero.",
}


@dataclass
class Member:
    """A field, a parameter or an enum's value."""

    table: Table

    def get(self, key: str, otherwise: Any = None) -> Any:
        return self.table.get(key, otherwise)

    @property
    def c(self) -> str:
        return str(self.table["c"])

    @property
    def name(self) -> str:
        if "union" in self.table:
            return str(self.table["name"])
        found = re.search(r"\(\*(\w+)\)|^(\w+) =|(\w+)(?:\[\w+\])*$", self.c)
        if found is None:
            raise ValueError(f"'{self.c}' is not a C declaration")
        return next(group for group in found.groups() if group)

    @property
    def type(self) -> str:
        """The C type, without any array's length."""
        return self.c[: self.c.rindex(self.name)].strip()

    @property
    def count(self) -> int:
        """The array's length, or 1."""
        found = re.search(r"\[(\d+)\]$", self.c)
        return int(found[1]) if found else 1

    @property
    def help(self) -> str:
        return str(self.get("help", ""))


@dataclass
class Declaration:
    name: str
    table: Table

    def get(self, key: str, otherwise: Any = None) -> Any:
        return self.table.get(key, otherwise)

    @property
    def members(self) -> list[Member]:
        return [Member(row) for key in ("fields", "parameters", "values") for row in self.get(key, [])]

    @property
    def help(self) -> str:
        if "initializes" in self.table:
            return f"Fills an `{self.table['initializes']}` with its defaults."
        return str(self.table["help"]) + (" The call can wait for the GPU." if self.get("waits") else "")

    @property
    def signature(self) -> str:
        if "initializes" in self.table:
            return f"void {self.name}({self.table['initializes']}* def, size_t size)"
        parameters = ", ".join(member.c for member in self.members) or "void"
        return f"{self.get('returns', 'OozeResult')} {self.name}({parameters})"

    @property
    def is_function(self) -> bool:
        return "parameters" in self.table or "initializes" in self.table

    @property
    def settings(self) -> list[Member]:
        """A definition's settings, in the order of ooze_setting()."""
        order = self.get("order", [])
        found = [member for member in self.members if "default" in member.table]
        return sorted(found, key=lambda member: order.index(member.name) if member.name in order else len(order))

    @property
    def body_kind(self) -> str:
        """For a function whose second parameter is a body's id: "goo", "soft" and so on."""
        return self.members[1].type.removeprefix("Ooze").removesuffix("Id").lower()


@dataclass
class Topic:
    title: str
    guide: str
    help: str
    declarations: list[Declaration]


@dataclass
class Header:
    name: str
    help: str
    includes: str | None
    topics: list[Topic]


@dataclass
class Description:
    headers: list[Header]
    scene: dict[str, Table]

    def declarations(self) -> Iterator[Declaration]:
        for header in self.headers:
            for topic in header.topics:
                yield from topic.declarations

    def having(self, key: str) -> list[Declaration]:
        return [each for each in self.declarations() if each.get(key) is not None]

    def find(self, name: str) -> Declaration:
        for each in self.declarations():
            if each.name == name:
                return each
        raise ValueError(f"the description has no {name}")

    def field(self, path: str) -> Member:
        """The field that is named as Struct.field."""
        struct, name = path.split(".")
        return {member.name: member for member in self.find(struct).members}[name]

    def choices(self, member: Member) -> list[str]:
        """The names of a setting's choices, which are its enum's values in lower case, less their prefix."""
        names = [value.name for value in self.find(member.get("choices")).members]
        prefix = os.path.commonprefix(names).rindex("_") + 1
        return [name[prefix:].lower() for name in names]

    def defaults(self, member: Member) -> list[float | str]:
        """A setting's default, as one number or PRESET for each of its values."""
        default = member.get("default")
        if member.get("choices"):
            return [self.choices(member).index(default)]
        return list(default) if isinstance(default, list) else [default] * member.count


def read_toml(path: Path) -> Table:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def read_topic(path: Path) -> Topic:
    table = read_toml(path)
    declarations = [Declaration(name, value) for name, value in table.items() if isinstance(value, dict)]
    return Topic(table["title"], table["guide"], table["help"], declarations)


def load_description(folder: Path) -> Description:
    headers = [
        Header(name, table["help"], table.get("includes"), [read_topic(folder / f"{t}.toml") for t in table["topics"]])
        for name, table in read_toml(folder / "headers.toml").items()
    ]
    description = Description(headers, read_toml(folder / "scene.toml"))
    for declaration in description.declarations():
        for member in declaration.members:
            like = member.get("like")
            if like is not None:
                source = {"help": COMMON_HELP[like]} if like in COMMON_HELP else description.field(like).table
                member.table.update(
                    {key: value for key, value in source.items() if key not in {*member.table, "godot"}}
                )
    return description
