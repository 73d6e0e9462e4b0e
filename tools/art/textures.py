"""Tiling textures for the sample scenes. Each function gives the sRGB colour at a place from 0 to 1."""

import math
from functools import cache

Shade = tuple[float, float, float]


@cache
def chance(x: int, y: int, seed: int) -> float:
    """A repeatable number from 0 to 1."""
    value = (x * 374761393 + y * 668265263 + seed * 2246822519) % 2**32
    value = (value ^ value >> 13) * 1274126177 % 2**32
    return (value ^ value >> 16) / 2**32


def noise(u: float, v: float, across: int, down: int, seed: int) -> float:
    """Value noise from -0.5 to 0.5, with this many cells in one repeat."""
    x, y = math.floor(u * across), math.floor(v * down)
    s, t = (part * part * (3 - 2 * part) for part in (u * across - x, v * down - y))
    rows = [[chance((x + i) % across, (y + j) % down, seed) for i in (0, 1)] for j in (0, 1)]
    top, bottom = (left + (right - left) * s for left, right in rows)
    return top + (bottom - top) * t - 0.5


def grain(u: float, v: float, seed: int) -> float:
    return sum(noise(u, v, 6 << octave, 6 << octave, seed + octave) * 0.72**octave for octave in range(6))


def ramp(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0), 1)


def blend(a: Shade, b: Shade, amount: float, brightness: float = 1) -> Shade:
    red, green, blue = ((x + (y - x) * amount) * brightness for x, y in zip(a, b, strict=True))
    return red, green, blue


def flagstones(u: float, v: float) -> Shade:
    """Voronoi cells of warm stone, with moss between them."""
    count, rough = 7, grain(u, v, 1)
    x, y = u * count + 0.12 * noise(u, v, 16, 16, 20), v * count + 0.12 * noise(u, v, 16, 16, 21)
    sites = []
    for i in range(math.floor(x) - 1, math.floor(x) + 2):
        for j in range(math.floor(y) - 1, math.floor(y) + 2):
            key = (i % count, j % count)
            dx, dy = i + 0.15 + 0.7 * chance(*key, 30) - x, j + 0.15 + 0.7 * chance(*key, 31) - y
            sites.append((dx * dx + dy * dy, dx, dy, key))
    (near, ax, ay, stone), *others = sorted(sites)
    edge, lit = min(
        ((far - near) / (2 * math.hypot(bx - ax, by - ay)), (bx - ax + by - ay)) for far, bx, by, _ in others
    )
    bevel = 1 - ramp(edge, 0.02, 0.1)
    brightness = 0.9 + 0.18 * chance(*stone, 32) + 0.17 * rough - bevel**2 * (0.09 + 0.05 * lit)
    face = blend((196, 180, 156), (172, 168, 162), chance(*stone, 33), brightness)
    joint = blend((134, 120, 100), (118, 136, 84), ramp(noise(u, v, 5, 5, 34), -0.15, 0.2), 1 + 0.6 * rough)
    return blend(joint, face, ramp(edge + 0.02 * rough, 0.018, 0.032))


def bricks(u: float, v: float) -> Shade:
    rows, columns, rough = 10, 5, grain(u, v, 40)
    row = math.floor(v * rows)
    x = u * columns + 0.5 * (row % 2)
    key = (math.floor(x) % columns, row)
    edge = min(2 * (0.5 - abs(x % 1 - 0.5)), 0.5 - abs(v * rows % 1 - 0.5)) + 0.06 * rough
    shade = 0.88 + 0.22 * chance(*key, 50) + 0.22 * rough - 0.2 * ramp(v * rows % 1, 0.72, 0.95)
    face = blend((206, 190, 168), (176, 160, 146), chance(*key, 51), shade)
    return blend((112, 102, 92), face, ramp(edge, 0.04, 0.08))


def planks(u: float, v: float) -> Shade:
    count = 6
    plank = math.floor(v * count)
    streaks = noise(u + chance(plank, 0, 60), v, 3, 96, 61) + 0.6 * noise(u, v, 9, 192, 62)
    face = blend((198, 146, 92), (160, 108, 66), chance(plank, 0, 63), 1 + 0.24 * streaks)
    return blend((62, 40, 26), face, ramp(0.5 - abs(v * count % 1 - 0.5), 0.015, 0.05))


def leaves(u: float, v: float) -> Shade:
    speckle = noise(u, v, 48, 48, 70) + noise(u, v, 96, 96, 71)
    return blend((38, 78, 34), (122, 168, 62), ramp(speckle + 0.7 * grain(u, v, 72), -0.5, 0.6))
