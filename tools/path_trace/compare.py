"""Draws scenes with Ooze and with a path tracer, and prints the mean FLIP error over the goo and its shadow."""

import argparse
from pathlib import Path

import flip_evaluator
import numpy as np
from cases import CASES, HEIGHT, WIDTH, Array, Case, draw
from PIL import Image, ImageFilter
from tracer import LIFT, SUN, Tracer

from geometry import Geometry


def displayed(radiance: Array) -> Array:
    """The stage's tone mapping, and then sRGB."""
    peak = np.maximum(radiance.max(2, keepdims=True), 0.75)
    new_peak = 1 - 0.25**2 / (peak - 0.5)
    saturation = 1 / (1 + 0.3 * (peak - new_peak))
    color = np.clip(new_peak * (1 - saturation * (1 - radiance / peak)), 0, 1)
    encoded = np.where(color < 0.0031308, 12.92 * color, 1.055 * color ** (1 / 2.4) - 0.055)
    return np.ascontiguousarray(encoded, np.float32)


def goo_and_shadow(tracer: Tracer) -> Array:
    geometry, rays = tracer.geometry, tracer.eye_rays(np.arange(WIDTH * HEIGHT), np.array(0.5))
    first = geometry.cast(rays.origin, rays.direction)
    points = rays.origin + rays.direction * np.minimum(first.distance, 1e3)[:, None] + LIFT * first.flat_normal
    above = geometry.cast(points, np.tile(SUN, (len(points), 1)))
    is_goo = [np.isfinite(hits.distance) & (geometry.body[hits.triangle] >= 0) for hits in (first, above)]
    result: Array = np.any(is_goo, axis=0).reshape(HEIGHT, WIDTH)
    return result


def compare(program: Path, case: Case, quality: str, samples: int, folder: Path) -> float:
    """Leaves the two pictures side by side in `folder`, with a map of the error."""
    bare = draw(program, case.without_goo(), quality, folder)
    drawn = draw(program, case, quality, folder)
    tracer = Tracer(case, Geometry(case, drawn.meshes), seed=1)
    tracer.shoot_photons(1400)
    counted = goo_and_shadow(tracer) | (drawn.depth < 0.999 * bare.depth)
    # FLIP looks about 10 pixels around each one.
    is_near = np.array(Image.fromarray(counted).convert("L").filter(ImageFilter.MaxFilter(21))).ravel() > 0
    reference = np.zeros((WIDTH * HEIGHT, 3))
    reference[is_near] = tracer.radiance(np.flatnonzero(is_near), samples // 16)
    reference[~is_near] = tracer.radiance(np.flatnonzero(~is_near), 2)
    pictures = [displayed(drawn.radiance), displayed(reference.reshape(HEIGHT, WIDTH, 3))]
    error = flip_evaluator.evaluate(pictures[1], pictures[0], "LDR", applyMagma=False)[0].reshape(HEIGHT, WIDTH)
    sides = np.hstack([*pictures, np.dstack([error] * 3)])
    Image.fromarray((255 * sides).round().astype(np.uint8)).save(folder / "sides.png")
    return float(error[counted].mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the ooze program")
    parser.add_argument("out", type=Path, help="the folder for each case's files")
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"of {', '.join(CASES)}; all by default")
    parser.add_argument("--quality", choices=["low", "medium", "high"], default="medium")
    parser.add_argument("--samples", type=int, default=256, help="paths in each pixel")
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(CASES):
        parser.error(f"there is no case named {', '.join(sorted(unknown))}")
    for name in arguments.cases or CASES:
        figure = compare(arguments.program, CASES[name], arguments.quality, arguments.samples, arguments.out / name)
        print(f"{name:8} {figure:.3f}", flush=True)


if __name__ == "__main__":
    main()
