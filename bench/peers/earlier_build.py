"""Times goo in two builds of Ooze on one thread, with equal particles and materials, and prints the table."""

import argparse
import ctypes
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path
from typing import Any

from interfaces import cell

FRAMES = 180
SAMPLES = ("cave", "company", "course", "hunt", "knocks", "materials", "playground", "props", "shapes", "stairs")
MATERIALS = ("slime", "jelly", "honey", "water", "putty")
CLIMB = """
[[collider]]
mesh = "stairs.obj"
[[goo]]
name = "hero"
eyes = true
position = [1.6, 0.19, 0]
[[event]]
time = 0
body = "hero"
move = [-0.8, 0, 0]
"""


def dropped(material: str) -> str:
    return f'[[goo]]\nname = "goo"\nmaterial = "{material}"\nposition = [0, 0.5, 0]\n'


def crowd(side: int, spacing: float) -> str:
    """Slimes of 4,000 particles in a square, which walk toward its middle."""
    text = "[world]\ncell_size = 0.0464\n"
    for i in range(side * side):
        x, z = (spacing * (place - (side - 1) / 2) for place in divmod(i, side))
        text += f'[[goo]]\nname = "g{i}"\nposition = [{x}, 0.19, {z}]\n'
        text += f'[[event]]\ntime = 0\nbody = "g{i}"\nmove = [{-0.1 * x}, 0, {-0.1 * z}]\n'
    return text


def with_one_cell_size(text: str) -> str:
    """Gives the largest goo 16,000 particles, so that builds that choose cells differently do equal work."""
    scene = tomllib.loads(text)
    if "cell_size" in scene.get("world", {}):
        return text
    volume = max(goo.get("volume", 0.05) for goo in scene["goo"] if "cell_size" not in goo)
    world = f"[world]\ncell_size = {(volume / 2000) ** (1 / 3)}\n"
    return text.replace("[world]\n", world) if "world" in scene else f"{text}\n{world}"


def run(ooze: str, scene: Path) -> tuple[list[float], int]:
    """The times of the frames in which goo is awake, and the particles at the start."""
    with tempfile.TemporaryDirectory() as out:
        options = ["--frames", str(FRAMES), "--backend", "cpu", "--threads", "1", "--out", out]
        subprocess.run([ooze, "run", str(scene), *options], check=True, stdout=subprocess.DEVNULL)
        frames = [json.loads(line) for line in Path(out, "stats.jsonl").read_text().splitlines()]
    particles = sum(body.get("particles", 0) for body in frames[0]["bodies"].values())
    return [frame["sim_ms"] for frame in frames if frame["substeps"] > 0], particles


def bench_frame(ooze: str) -> Any:
    return json.loads(subprocess.check_output([ooze, "bench", "frame", "--json"]))["frame"]


def mesh_ms(ooze: str) -> list[float]:
    """The times of ooze_goo_read_surface() on a build's own default slime, while it walks on the floor."""
    library = ctypes.CDLL(str(Path(ooze).resolve().with_name("libooze.so")))
    struct, size = ctypes.create_string_buffer(4096), ctypes.c_size_t(4096)
    world, goo = ctypes.c_void_p(), ctypes.c_uint64()
    library.ooze_world_def_init(struct, size)
    library.ooze_world_create(struct, ctypes.byref(world))
    library.ooze_goo_def_init(struct, size)
    library.ooze_goo_create(world, struct, ctypes.byref(goo))
    library.ooze_goo_move(world, goo, (ctypes.c_float * 3)(0.8, 0, 0))
    times = []
    for _ in range(FRAMES):
        library.ooze_world_step(world, ctypes.c_double(1 / 60))
        start = time.perf_counter()
        if library.ooze_goo_read_surface(world, goo, struct, size) != 0:
            sys.exit(f"{ooze} gave no mesh")
        times.append(1000 * (time.perf_counter() - start))
    library.ooze_world_destroy(world)
    return times


def print_row(name: str, ms: list[float], earlier_ms: list[float]) -> None:
    cells = [cell(statistics.median(times), max(times)) for times in (ms, earlier_ms)]
    print(f"| {name} | {' | '.join(cells)} | {statistics.mean(earlier_ms) / statistics.mean(ms):.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ooze", help="the program")
    parser.add_argument("earlier", help="the program to compare with")
    parser.add_argument("rows", nargs="*", help="the rows to time; all by default")
    options = parser.parse_args()
    samples = Path(__file__).parents[2] / "scenes"
    scenes = {"climb": CLIMB, "apart": crowd(4, 2), "touching": crowd(4, 0.55)}
    scenes |= {material: dropped(material) for material in MATERIALS}
    # An earlier build may not know of textures, which cost a step nothing.
    scenes |= {
        f"{name}.toml": re.sub(r"(?m)^texture.*\n", "", (samples / f"{name}.toml").read_text()) for name in SAMPLES
    }
    print("| scene | median ms a frame (slowest) | the earlier build | ratio of the means |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(shutil.copytree(samples, Path(folder, "scenes")), "timed.toml")
        for name in options.rows or [*scenes, "character", "mesh"]:
            if name == "mesh":
                print_row(name, mesh_ms(options.ooze), mesh_ms(options.earlier))
                continue
            if name == "character":
                frames, earlier_frames = bench_frame(options.ooze), bench_frame(options.earlier)
                for key, row in frames.items():
                    print_row(f"character, {key}", [row["ms_per_frame"]], [earlier_frames[key]["ms_per_frame"]])
                continue
            path.write_text(with_one_cell_size(scenes[name]))
            (ms, particles), (earlier_ms, earlier_particles) = run(options.ooze, path), run(options.earlier, path)
            if particles != earlier_particles:
                sys.exit(f"{name} has {particles} particles, but {earlier_particles} in the earlier build")
            print_row(name, ms, earlier_ms)


if __name__ == "__main__":
    main()
