"""Writes the sample scenes' art into scenes/art: a humanoid, a hat, faces, a pattern and a courtyard."""

import math
import struct
import subprocess
import zlib
from collections.abc import Callable
from pathlib import Path

from courtyard import courtyard_mtl, courtyard_obj
from man import man_glb
from textures import Shade, bricks, flagstones, leaves, planks

Color = tuple[int, int, int]
Layers = list[tuple[float, Color]]  # signed distances in pixels and colours, from the back to the front
INK, WHITE, TONGUE, BLUSH = (24, 14, 30), (255, 255, 255), (240, 80, 100), (255, 130, 150)
SIDE = 256


def png(width: int, height: int, layers_at: Callable[[int, int], Layers]) -> bytes:
    rows = bytearray()
    for y in range(height):
        rows.append(0)
        for x in range(width):
            total = [0.0] * 4
            for distance, color in layers_at(x, y):
                cover = min(max(0.5 - distance, 0), 1)
                total = [old + (new - old) * cover for old, new in zip(total, (*color, 255), strict=True)]
            rows += bytes([round(value * 255 / total[3]) if total[3] else 0 for value in total[:3]] + [round(total[3])])
    chunks = [
        (b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)),
        (b"IDAT", zlib.compress(rows, 9)),
        (b"IEND", b""),
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data)) for kind, data in chunks
    )


def oval(x: float, y: float, width: float, height: float) -> float:
    return (math.hypot(x / width, y / height) - 1) * min(width, height)


def arc(x: float, y: float, radius: float, half_angle: float) -> float:
    """The distance to an arc that lies under its centre."""
    angle = min(math.atan2(abs(x), y), half_angle)
    return math.hypot(abs(x) - radius * math.sin(angle), y - radius * math.cos(angle))


def face(pixel_x: int, pixel_y: int) -> Layers:
    """Four expressions: content, laughing, startled and cross."""
    expression = pixel_x // SIDE + 2 * (pixel_y // SIDE)
    x, y = pixel_x % SIDE - SIDE / 2 + 0.5, pixel_y % SIDE - SIDE / 2
    eye_x, eye_y = abs(x) - 54, y + 26
    glint = oval(x - math.copysign(54, x) + 7, eye_y + 11, 8, 9)
    cheeks = [(oval(abs(x) - 92, y - 20, 22, 13), BLUSH)]
    if expression == 0:
        return [*cheeks, (oval(eye_x, eye_y, 22, 29), INK), (glint, WHITE), (arc(x, y - 2, 34, 0.95) - 6, INK)]
    if expression == 1:
        mouth = max(oval(x, y - 12, 42, 56), 14 - y)
        tongue = max(oval(x, y - 62, 28, 22), mouth + 5)
        return [*cheeks, (arc(eye_x, 12 - eye_y, 23, 1.3) - 7, INK), (mouth, INK), (tongue, TONGUE)]
    if expression == 2:
        white = oval(eye_x, eye_y + 4, 32, 38)
        return [(white - 5, INK), (white, WHITE), (oval(eye_x + 4, eye_y, 9, 11), INK), (oval(x, y - 50, 18, 25), INK)]
    brow = (-eye_y - 0.55 * eye_x - 6) / 1.14
    eye = max(oval(eye_x, eye_y, 26, 28), brow)
    return [(eye, INK), (max(abs(brow - 2) - 6, abs(eye_x) - 36), INK), (arc(x, 74 - y, 36, 0.85) - 6, INK)]


def spots(x: int, y: int) -> Layers:
    centers = [
        (50, 60, 30),
        (170, 40, 19),
        (205, 150, 34),
        (100, 165, 22),
        (30, 215, 15),
        (150, 232, 13),
        (125, 100, 10),
    ]
    return [(min(math.hypot(x - cx, y - cy) - radius for cx, cy, radius in centers), (255, 244, 214))]


def hat_obj() -> str:
    around = 32
    profile = [(0, 0), (0.13, 0), (0.14, 0.012), (0.13, 0.016), (0.075, 0.012), (0.088, 0.15), (0, 0.155)]
    lines = [
        f"v {radius * math.cos(math.tau * i / around):.4f} {height} {radius * math.sin(math.tau * i / around):.4f}"
        for radius, height in profile
        for i in range(around)
    ]
    for here in range((len(profile) - 1) * around):
        beside = here - here % around + (here + 1) % around
        lines.append(f"f {here + 1} {here + around + 1} {beside + around + 1} {beside + 1}")
    return "\n".join(lines) + "\n"


def write_texture(path: Path, side: int, shade_at: Callable[[float, float], Shade]) -> None:
    def layers_at(x: int, y: int) -> Layers:
        red, green, blue = (min(max(round(value), 0), 255) for value in shade_at((x + 0.5) / side, (y + 0.5) / side))
        return [(-1, (red, green, blue))]

    subprocess.run(["cwebp", "-quiet", "-q", "85", "-o", path, "--", "-"], input=png(side, side, layers_at), check=True)


if __name__ == "__main__":
    folder = Path(__file__).parents[2] / "scenes" / "art"
    (folder / "man.glb").write_bytes(man_glb())
    (folder / "faces.png").write_bytes(png(2 * SIDE, 2 * SIDE, face))
    (folder / "spots.png").write_bytes(png(SIDE, SIDE, spots))
    (folder / "hat.obj").write_text(hat_obj())
    (folder / "courtyard.obj").write_text(courtyard_obj())
    (folder / "courtyard.mtl").write_text(courtyard_mtl())
    for texture, side in ((flagstones, 1024), (bricks, 512), (planks, 384), (leaves, 256)):
        write_texture(folder / f"{texture.__name__}.webp", side, texture)
