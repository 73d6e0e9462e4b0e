"""The scenes that are compared, and how Ooze draws them."""

import json
import subprocess
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Triple = tuple[float, float, float]

WIDTH, HEIGHT, FOV_DEGREES = 256, 192, 26.0
TARGET: Triple = (0.1, 0.12, 0.0)
SKY: Triple = (0.45, 0.55, 0.75)
TO_SUN: Triple = (-0.6, 0.768, -0.224)
SUN_IRRADIANCE, IOR, CELL_SIZE = 3.0, 1.33, 0.023


@dataclass(frozen=True)
class Box:
    center: Triple
    size: Triple
    color: Triple


@dataclass(frozen=True)
class Goo:
    absorption: Triple = (8, 0.8, 1.1)
    scattering: float = 0
    keys: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Case:
    goos: tuple[Goo, ...]
    eye: Triple = (0.1, 0.62, 1.15)
    frame: int = 60
    boxes: tuple[Box, ...] = ()

    def without_goo(self) -> "Case":
        return replace(self, goos=(), frame=1)


CASES = {
    "blob": Case((Goo(),)),
    "donut": Case((Goo(keys={"shape": "donut"}),), (0.1, 0.8, 1.2)),
    "objects": Case(
        (Goo((0.9, 0.25, 0.1)),),
        (0.1, 0.5, 1.25),
        boxes=(
            Box((-0.16, 0.15, -0.5), (0.2, 0.3, 0.2), (0.8, 0.1, 0.1)),
            Box((0.38, 0.1, -0.2), (0.2, 0.2, 0.2), (0.1, 0.2, 0.8)),
            Box((-0.6, 0.15, 0.3), (0.2, 0.3, 0.5), (0.8, 0.7, 0.1)),
            Box((0.3, 0.6, -0.8), (0.6, 0.4, 0.2), (0.1, 0.7, 0.1)),
        ),
    ),
    "pair": Case(
        (
            Goo(keys={"position": (-0.17, 0.13, -0.1), "velocity": (1.5, 0, 0.8)}),
            Goo((0.5, 3.2, 16), keys={"position": (0.19, 0.13, 0.1), "velocity": (-1.5, 0, -0.8)}),
        ),
        (0.1, 0.7, 1.4),
        frame=4,
    ),
    "milky": Case((Goo((0.5, 0.6, 1.2), 14),)),
    "splash": Case(
        (Goo(keys={"material": "water", "shape": "sphere", "position": (0, 0.52, 0), "velocity": (0, -3, 0)}),),
        (0.1, 1.2, 2.3),
        frame=7,
        boxes=(Box((0, 0.16, 0), (0.44, 0.32, 0.44), (0.5, 0.5, 0.5)),),
    ),
    "cube": Case((Goo((1, 6, 14), keys={"shape": "cube"}),), (0.7, 0.55, 1.0)),
    "star": Case((Goo((0.4, 9, 5), keys={"shape": "star"}),), (-0.5, 0.7, 1.1)),
    "cream": Case((Goo((4, 0.5, 3), 40),), (0.9, 0.5, 0.7)),
}


def scene_text(case: Case, quality: str) -> str:
    def table(heading: str, **keys: object) -> str:
        return "\n".join([heading, *(f"{key} = {json.dumps(value)}" for key, value in keys.items())])

    plain = {"volume": 0.0244, "position": (0, 0.2, 0), "ior": IOR, "dispersion": 0, "roughness": 0, "bubbles": 0}
    tables = [
        table("[world]", cell_size=CELL_SIZE),
        table("[camera]", position=case.eye, target=TARGET, fov=FOV_DEGREES),
        table("[sun]", direction=[-part for part in TO_SUN], intensity=SUN_IRRADIANCE),
        table("[sky]", color=SKY),
        table("[render]", samples=8, quality=quality),
    ]
    tables += [table("[[collider]]", box=box.size, position=box.center, color=box.color) for box in case.boxes]
    for number, goo in enumerate(case.goos):
        look = {"name": f"goo{number}", "absorption": goo.absorption, "scattering": goo.scattering}
        tables.append(table("[[goo]]", **(plain | look | goo.keys)))
    return "\n".join(tables)


def read_pfm(path: Path) -> Array:
    kind, _, _, data = path.read_bytes().split(b"\n", 3)
    return np.frombuffer(data, "<f4").reshape(HEIGHT, WIDTH, 3 if kind == b"PF" else 1)[::-1].squeeze()


def read_obj(path: Path) -> tuple[Array, Array]:
    lines = [line.split() for line in path.read_text().splitlines()]
    positions = np.array([line[1:] for line in lines if line[0] == "v"], float)
    return positions, np.array(
        [[int(word.partition("/")[0]) - 1 for word in line[1:]] for line in lines if line[0] == "f"]
    )


@dataclass(frozen=True)
class Drawn:
    radiance: Array
    depth: Array
    meshes: list[tuple[Array, Array]]


def draw(program: Path, case: Case, quality: str, folder: Path) -> Drawn:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "scene.toml").write_text(scene_text(case, quality))
    command = [str(program), "run", str(folder / "scene.toml"), "--out", str(folder), "--backend", "cpu"]
    command += ["--frames", str(case.frame), "--every", str(case.frame), "--size", f"{WIDTH}x{HEIGHT}"]
    subprocess.run([*command, "--export", "linear,depth,mesh"], check=True)
    frame = f"{case.frame:05d}"
    meshes = [read_obj(folder / f"goo{number}.mesh.{frame}.obj") for number in range(len(case.goos))]
    return Drawn(read_pfm(folder / f"linear.{frame}.pfm"), read_pfm(folder / f"depth.{frame}.pfm"), meshes)
