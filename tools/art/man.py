"""Builds a skinned humanoid of 50 bones, with the clips walk, wave and idle, as a binary glTF file."""

import json
import math
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

Vector = tuple[float, float, float]
Pose = dict[str, Vector]  # a bone's rotation in radians: about X, then Y, then Z
AROUND = 12
CAP_RINGS = 4
KEYS = 24


@dataclass
class Limb:
    """A chain of bones along a straight line, in a tube whose radius goes through `radii`."""

    name: str
    parent: str | None
    start: Vector
    end: Vector
    bones: int
    radii: Sequence[float]

    def point(self, t: float) -> Vector:
        x, y, z = (a + (b - a) * t for a, b in zip(self.start, self.end, strict=True))
        return x, y, z

    def radius(self, t: float) -> float:
        at = min(t, 0.9999) * (len(self.radii) - 1)
        return self.radii[int(at)] + (self.radii[int(at) + 1] - self.radii[int(at)]) * (at % 1)


LIMBS = [
    Limb("spine", None, (0, 0.72, 0), (0, 1.08, 0), 8, [0.19, 0.185, 0.2]),
    Limb("head", "spine7", (0, 1.15, 0), (0, 1.43, 0.02), 2, [0.1, 0.1, 0.17]),
]
for side, sign in (("left", 1), ("right", -1)):
    LIMBS += [
        Limb(f"{side}_arm", "spine7", (sign * 0.17, 1.14, 0), (sign * 0.78, 1.14, 0), 10, [0.1, 0.082, 0.078, 0.095]),
        Limb(f"{side}_leg", "spine0", (sign * 0.12, 0.68, 0), (sign * 0.19, 0.1, 0), 8, [0.125, 0.1, 0.095]),
        Limb(f"{side}_foot", f"{side}_leg7", (sign * 0.19, 0.1, 0), (sign * 0.2, 0.09, 0.14), 2, [0.1, 0.09]),
    ]


def bend(pose: Pose, limb: str, bones: range, angles: Vector) -> None:
    """Shares a rotation among some bones of a limb, so that it curves."""
    x, y, z = (angle / len(bones) for angle in angles)
    pose.update({f"{limb}{bone}": (x, y, z) for bone in bones})


def idle(t: float) -> Pose:
    pose: Pose = {}
    for side, sign in (("left", 1), ("right", -1)):
        bend(pose, f"{side}_arm", range(1, 4), (0, 0, -sign * (1.05 + 0.05 * math.sin(t))))
        bend(pose, f"{side}_arm", range(5, 8), (0, -sign * 0.3, 0))
    return pose


def walk(t: float) -> Pose:
    pose: Pose = {}
    bend(pose, "spine", range(1, 8), (0.1, 0.3 * math.sin(t), 0.07 * math.cos(t)))
    for side, sign in (("left", 1), ("right", -1)):
        swing, lift = sign * math.sin(t), max(sign * math.cos(t), 0)
        bend(pose, f"{side}_leg", range(1), (-0.55 * swing - 0.45 * lift, 0, 0))
        bend(pose, f"{side}_leg", range(3, 6), (0.1 + 1.1 * lift, 0, 0))
        bend(pose, f"{side}_arm", range(1), (0.6 * swing, 0, 0))
        bend(pose, f"{side}_arm", range(1, 4), (0, 0, -sign * 1.05))
        bend(pose, f"{side}_arm", range(5, 8), (0, -sign * (0.55 - 0.3 * swing), 0))
    return pose


def wave(t: float) -> Pose:
    pose = idle(t)
    bend(pose, "spine", range(1, 8), (0, 0, -0.12 + 0.05 * math.sin(t)))
    bend(pose, "right_arm", range(1, 4), (0, 0, -0.35))
    bend(pose, "right_arm", range(4, 9), (0, 0, -0.8 - 0.55 * math.sin(t)))
    return pose


def quaternion(angles: Vector) -> list[float]:
    (sx, cx), (sy, cy), (sz, cz) = ((math.sin(angle / 2), math.cos(angle / 2)) for angle in angles)
    return [
        sx * cy * cz - cx * sy * sz,
        cx * sy * cz + sx * cy * sz,
        cx * cy * sz - sx * sy * cz,
        cx * cy * cz + sx * sy * sz,
    ]


def cross(a: Sequence[float], b: Sequence[float]) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def unit(a: Sequence[float]) -> Vector:
    x, y, z = (value / math.hypot(*a) for value in a)
    return x, y, z


class Builder:
    def __init__(self) -> None:
        self.data = bytearray()
        self.root: dict[str, Any] = {key: [] for key in ("accessors", "bufferViews", "nodes", "animations")}
        self.origins: dict[str, Vector] = {}
        self.positions: list[Sequence[float]] = []
        self.joints: list[Sequence[float]] = []
        self.weights: list[Sequence[float]] = []
        self.indices: list[Sequence[float]] = []

    def accessor(self, rows: Sequence[Sequence[float]], code: str = "f") -> int:
        width = len(rows[0])
        packed = b"".join(struct.pack(f"<{width}{code}", *row) for row in rows)
        self.root["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)})
        self.data += packed + bytes(-len(packed) % 4)
        columns = list(zip(*struct.iter_unpack(f"<{width}{code}", packed), strict=True))
        self.root["accessors"].append(
            {
                "bufferView": len(self.root["accessors"]),
                "componentType": {"f": 5126, "H": 5123, "B": 5121}[code],
                "count": len(rows),
                "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[width],
                "min": [min(column) for column in columns],
                "max": [max(column) for column in columns],
            }
        )
        return len(self.root["accessors"]) - 1

    def add_bones(self, limb: Limb) -> None:
        for bone in range(limb.bones):
            parent = f"{limb.name}{bone - 1}" if bone else limb.parent
            origin = limb.point(bone / limb.bones)
            if parent:
                self.root["nodes"][list(self.origins).index(parent)].setdefault("children", []).append(
                    len(self.origins)
                )
            offset = [a - b for a, b in zip(origin, self.origins[parent] if parent else (0, 0, 0), strict=True)]
            self.root["nodes"].append({"name": f"{limb.name}{bone}", "translation": offset})
            self.origins[f"{limb.name}{bone}"] = origin

    def add_tube(self, limb: Limb) -> None:
        axis = unit([b - a for a, b in zip(limb.start, limb.end, strict=True)])
        first = unit(cross(axis, (0, 1, 0) if abs(axis[1]) < 0.7 else (0, 0, 1)))
        second = cross(axis, first)
        cap = [math.pi / 2 * ring / CAP_RINGS for ring in range(1, CAP_RINGS + 1)]
        rings = [(0.0, -angle) for angle in reversed(cap)]
        rings += [(ring / (2 * limb.bones), 0.0) for ring in range(2 * limb.bones + 1)] + [
            (1.0, angle) for angle in cap
        ]
        root = list(self.origins).index(f"{limb.name}0")
        for ring, (t, latitude) in enumerate(rings):
            at = min(max(t * limb.bones - 0.5, 0), limb.bones - 1.0001)
            for i in range(AROUND):
                angle, here = 2 * math.pi * i / AROUND, len(self.positions)
                outward = [
                    (a * math.cos(angle) + b * math.sin(angle)) * math.cos(latitude) + c * math.sin(latitude)
                    for a, b, c in zip(first, second, axis, strict=True)
                ]
                self.positions.append([p + limb.radius(t) * o for p, o in zip(limb.point(t), outward, strict=True)])
                self.joints.append([root + int(at), root + int(at) + 1, 0, 0])
                self.weights.append([1 - at % 1, at % 1, 0, 0])
                beside = here - i + (i + 1) % AROUND
                if ring + 1 < len(rings):
                    self.indices += [[k] for k in (here, beside, beside + AROUND, here, beside + AROUND, here + AROUND)]

    def add_clip(self, clip: Callable[[float], Pose], seconds: float) -> None:
        poses = [clip(2 * math.pi * key / KEYS) for key in range(KEYS + 1)]
        times = self.accessor([[seconds * key / KEYS] for key in range(KEYS + 1)])
        samplers = [
            {"input": times, "output": self.accessor([quaternion(pose[bone]) for pose in poses])} for bone in poses[0]
        ]
        channels = [
            {"sampler": i, "target": {"node": list(self.origins).index(bone), "path": "rotation"}}
            for i, bone in enumerate(poses[0])
        ]
        self.root["animations"].append({"name": clip.__name__, "samplers": samplers, "channels": channels})


def man_glb() -> bytes:
    builder = Builder()
    for limb in LIMBS:
        builder.add_bones(limb)
        builder.add_tube(limb)
    for clip, seconds in ((walk, 1.1), (wave, 0.8), (idle, 3.0)):
        builder.add_clip(clip, seconds)
    root, bones = builder.root, len(builder.origins)
    attributes = {
        "POSITION": builder.accessor(builder.positions),
        "JOINTS_0": builder.accessor(builder.joints, "B"),
        "WEIGHTS_0": builder.accessor(builder.weights),
    }
    binds = [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1] for x, y, z in builder.origins.values()]
    root["meshes"] = [{"primitives": [{"attributes": attributes, "indices": builder.accessor(builder.indices, "H")}]}]
    root["skins"] = [{"joints": list(range(bones)), "inverseBindMatrices": builder.accessor(binds)}]
    root["nodes"].append({"name": "man", "mesh": 0, "skin": 0})
    root |= {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, bones]}],
        "buffers": [{"byteLength": len(builder.data)}],
    }
    text = json.dumps(root, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = (
        struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(builder.data), b"BIN") + builder.data
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
