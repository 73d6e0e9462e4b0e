"""Times `ooze run` from start to exit in two builds, on the CPU, and prints the table."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

from interfaces import print_table

FRAMES = 300


def slime(particles: int) -> str:
    return (
        f"[world]\ncell_size = {(0.4 / particles) ** (1 / 3)}\n[[goo]]\nname = 'goo'\nposition = [0, 0.19, 0]\n"
        "[[event]]\ntime = 0\nbody = 'goo'\nmove = [0.8, 0, 0]\n"
    )


def crawlers(count: int) -> str:
    places = [(1.2 * (i % 32), 1.2 * (i // 32)) for i in range(count)]
    return "".join(
        f"[[crawler]]\nname = 'c{i}'\nposition = [{x}, 0, {z}]\ntarget = [{x + 9}, 0, {z}]\n"
        for i, (x, z) in enumerate(places)
    )


def cubes(layers: int) -> str:
    return f"[world]\nsleep = false\n[[soft]]\nname = 'cube'\ncopies = [10, 1, {10 * layers}]\nspacing = [1, 1, 1]\n"


RUNS = {
    "The default slime": (slime(16_000), []),
    "A slime of 160,000 particles": (slime(160_000), ["--frames", "30"]),
    "100 crawlers": (crawlers(100), []),
    "1,000 crawlers": (crawlers(1000), ["--frames", "100"]),
    "100 soft cubes": (cubes(1), []),
    "1,000 soft cubes": (cubes(10), []),
    "The slime, with `--export mesh`": (slime(16_000), ["--export", "mesh", "--every", "1"]),
    "The slime, with `--export particles`": (slime(16_000), ["--export", "particles", "--every", "1"]),
    "The slime, with `--gltf`": (slime(16_000), ["--gltf", "out.glb", "--every", "1"]),
    "The slime, with `--usd`": (slime(16_000), ["--usd", "out.usda", "--every", "1"]),
    "The slime, with `--vat`": (slime(16_000), ["--vat", "out.glb", "--every", "1"]),
}


def run(ooze: Path, scene: str, options: list[str]) -> tuple[float, float, float] | None:
    """The run's seconds, its steps' seconds and the megabytes that it wrote, unless the build lacks an option."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "scene.toml").write_text(scene)
        frames = [] if "--frames" in options else ["--frames", str(FRAMES)]
        command = [str(ooze.resolve()), "run", "scene.toml", "--backend", "cpu", "--out", "out", *frames, *options]
        start = time.perf_counter()
        result = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        seconds = time.perf_counter() - start
        if result.returncode == 2:
            return None
        result.check_returncode()
        with Path(folder, "out/stats.jsonl").open() as stats:
            steps = sum(json.loads(line)["sim_ms"] for line in stats) / 1000
        return seconds, steps, sum(file.stat().st_size for file in Path(folder).rglob("*")) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ooze", type=Path, help="the program")
    parser.add_argument("earlier", type=Path, help="the program to compare with")
    options = parser.parse_args()
    rows = []
    for name, (scene, flags) in RUNS.items():
        ours, earlier = run(options.ooze, scene, flags), run(options.earlier, scene, flags)
        if ours is None:
            raise SystemExit(f"{name}: the run was refused")
        seconds, steps, megabytes = ours
        rows.append(
            [name, f"{seconds:.2f}", f"{steps:.2f}", f"{megabytes:.1f}", f"{earlier[0]:.2f}" if earlier else ""]
        )
    print_table(["run", "seconds", "in steps", "MB written", "the earlier build's seconds"], rows)


if __name__ == "__main__":
    main()
