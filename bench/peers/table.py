"""Times goo beside Taichi's, prints the table, and plots cost against particle count."""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

CELL, CHARACTER = 1 / 64, "51200"
FRAMES = {"cpu": 15, "gpu": 31}  # as `ooze bench sizes` takes


def last_json(*command: str) -> Any:
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()[-1])


def time_taichi(backend: str, particles: str, ooze_height: float) -> float:
    peer = last_json(
        sys.executable, str(Path(__file__).with_name("mpm_taichi.py")), backend, particles, str(FRAMES[backend])
    )
    if abs(peer["center_height_m"] - ooze_height) > CELL:
        sys.exit(
            f"{particles} particles end at {peer['center_height_m']:.4f} m in Taichi, but at {ooze_height:.4f} in Ooze"
        )
    return float(peer["ms_per_frame"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ooze", help="the program")
    parser.add_argument("plot", help="a picture to write")
    options = parser.parse_args()
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots(subplot_kw={"xlabel": "particles", "ylabel": "ms a frame, at 54 substeps"})
    frames = last_json(options.ooze, "bench", "frame", "--json")["frame"]
    print("| back end | scene | Ooze, ms a frame | Taichi | ratio |\n| --- | --- | --- | --- | --- |")
    for backend, sizes in last_json(options.ooze, "bench", "sizes", "--json")["sizes"].items():
        label = "one thread" if backend == "cpu" else "GPU"
        own = {count: row["ms_per_frame"] for count, row in sizes.items()}
        peer = {count: time_taichi(backend, count, row["center_height_m"]) for count, row in sizes.items()}
        rows = [(f"ball of {int(count):,}", own[count], peer[count]) for count in sizes]
        for scene, ms, peer_ms in [*rows, ("character frame", frames[backend]["ms_per_frame"], peer[CHARACTER])]:
            print(f"| {label} | {scene} | {ms:.4g} | {peer_ms:.4g} | {peer_ms / ms:.1f} |")
        for name, times in {"Ooze": own, "Taichi": peer}.items():
            axes.loglog([int(count) for count in times], list(times.values()), marker="o", label=f"{name}, {label}")
    axes.legend()
    axes.grid(alpha=0.3)
    figure.savefig(options.plot)


if __name__ == "__main__":
    main()
