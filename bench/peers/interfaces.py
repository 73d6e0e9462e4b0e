"""Prints the times of the C API's calls beside an earlier build's, and of the commonest calls through each interface.

Each interface's program prints lines of "CALL name scale median slowest", in milliseconds.
"""

import argparse
import json
import os
import shlex
import subprocess
from pathlib import Path
from typing import Any

SCALES = {"default": 1, "ten_times": 10}
Times = dict[tuple[str, int], tuple[float, float]]


def bench(ooze: str, name: str, library: Path | None = None) -> Any:
    """Runs a benchmark on the CPU, with the library in another folder if one is given."""
    environment = os.environ | ({"LD_LIBRARY_PATH": str(library)} if library else {})
    return json.loads(subprocess.check_output([ooze, "bench", name, "--json"], env=environment))[name]["cpu"]


def cell(median: float, slowest: float) -> str:
    return f"{median:.2g} ({slowest:.2g})" if median < 10 else f"{median:.0f} ({slowest:.0f})"


def print_table(heads: list[str], rows: list[list[str]]) -> None:
    for row in [heads, ["---"] * len(heads), *rows]:
        print("| " + " | ".join(row) + " |")
    print(flush=True)


def print_calls(ooze: str, earlier_library: Path) -> None:
    ours, earlier = bench(ooze, "calls"), bench(ooze, "calls", earlier_library)
    for group, calls in ours["default"].items():
        rows = []
        for name in sorted(calls, key=lambda name: -calls[name]["ms"]):
            times = [build[scale][group].get(name) for scale in SCALES for build in (ours, earlier)]
            steps = [
                f"{each['slowest_step_ms']:.2g}" if each and "slowest_step_ms" in each else "" for each in times[:2]
            ]
            rows.append([name, *(cell(each["ms"], each["slowest_ms"]) if each else "" for each in times), *steps])
        heads = [group, "ms (slowest)", "earlier", "ten times", "earlier", "slowest step after", "earlier"]
        print_table(heads, rows)


def times_through(command: str) -> Times:
    said = subprocess.check_output(shlex.split(command), text=True)
    lines = [line.split() for line in said.splitlines() if line.startswith("CALL ")]
    return {(name, int(scale)): (float(median), float(slowest)) for _, name, scale, median, slowest in lines}


def print_interfaces(ooze: str, commands: list[list[str]]) -> None:
    in_c = bench(ooze, "common-calls")
    columns = {
        "C": {(name, SCALES[size]): (row["ms"], row["slowest_ms"]) for size in in_c for name, row in in_c[size].items()}
    }
    columns |= {name: times_through(command) for name, command in commands}
    rows = [
        [
            name,
            f"{16_000 * scale:,}",
            *(cell(*times[name, scale]) if (name, scale) in times else "" for times in columns.values()),
        ]
        for name, scale in columns["C"]
    ]
    print_table(["call", "particles", *columns], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ooze", help="the program")
    parser.add_argument("--earlier", type=Path, help="the folder of the library to compare with")
    parser.add_argument("--interface", nargs=2, action="append", metavar=("NAME", "COMMAND"))
    options = parser.parse_args()
    if options.earlier:
        print_calls(options.ooze, options.earlier)
    if options.interface:
        print_interfaces(options.ooze, options.interface)


if __name__ == "__main__":
    main()
