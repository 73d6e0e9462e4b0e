"""Translates SPIR-V to the WGSL that the WebGPU runner takes. See docs/webgpu.md for the bindings."""

import argparse
import os
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Chromium's limits on any device that the runner supports.
MAX_STORAGE_BUFFERS = 10
MAX_SHARED_BYTES = 16384
# The library's slots that may hold depth, which WebGPU does not filter.
NEAREST_SLOTS = ("scene_depth", "shadow_map", "host_color", "host_depth")
UNIFORM_WORD = 1234567891
# These kernels take most of a step, and run faster once the optimiser has unrolled their loops. The rest are translated
# as they are written, which browsers compile many times faster.
OPTIMISED = ("substep", "first_substep", "finish_substeps", "scatter", "gather", "slow_terms", "walls", "frame")
STAGES = {"local_size_x": "comp", "gl_Position": "vert", "": "frag"}
DECLARATION = re.compile(r"^@group\(0u\) @binding\((\d+)u\) (var(?:<.*?>)? (\w+) : (.*);)$", re.MULTILINE)


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def hide_uniform_word(glsl: str) -> str:
    """A barrier may depend on shared memory only through workgroupUniformLoad(), which Tint never writes. A shared
    array of one int is read through it, by way of a function that Tint takes for a constant."""
    word = re.search(r"^shared int (\w+)\[1\];$", glsl, re.MULTILINE)
    if not word:
        return glsl
    glsl = re.sub(rf"\b{word[1]}\[0\](?! =)", "uniform_word()", glsl)
    return glsl.replace(word[0], f"{word[0]}\nint uniform_word() {{ return {UNIFORM_WORD}; }}")


def through_tint(module: Path, tint: Path) -> tuple[str, str]:
    """The optimised code's GLSL, and its WGSL. Tint fails on some loops of optimised SPIR-V, but not on their GLSL."""
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, "plain.spv")
        pruning = (f"--eliminate-dead-{what}" for what in ("branches", "functions", "code-aggressive", "variables"))
        run("spirv-opt", *pruning, module, "-o", plain)
        glsl = run("spirv-cross", "--vulkan-semantics", "--flip-vert-y", plain)
        source = Path(folder, f"{module.stem}.{next(stage for sign, stage in STAGES.items() if sign in glsl)}")
        source.write_text(hide_uniform_word(glsl), encoding="utf-8")
        run("glslc", "-w", "--target-env=vulkan1.1", source, "-o", plain)
        wgsl = run(tint, "--allow-non-uniform-derivatives", "true", "--format", "wgsl", plain)
    if word := re.search(r"var<workgroup> (\w+) : array<i32, 1u>", wgsl):
        wgsl = wgsl.replace(f"return {UNIFORM_WORD}i;", f"return workgroupUniformLoad(&{word[1]}[0i]);")
    return glsl, wgsl


def resources_of(glsl: str) -> dict[int, str]:
    """The name of each block or image in snake case, in the order of their bindings."""
    found = re.findall(r"\bbinding = (\d+).* (\w+);?$", glsl, re.MULTILINE)
    return dict(sorted((int(binding), re.sub(r"\B([A-Z])", r"_\1", name).lower()) for binding, name in found))


def rebind(wgsl: str, slots: list[int], nearest: set[int]) -> str:
    """Tint keeps the order of the slots, but puts each sampler after its image."""
    resources = sorted(int(found[1]) for found in DECLARATION.finditer(wgsl) if found[4] != "sampler")
    slot_of = dict(zip(resources, slots, strict=True))
    copied = []

    def declare(found: re.Match[str]) -> str:
        is_sampler = found[4] == "sampler"
        slot = slot_of[int(found[1]) - is_sampler]
        line = f"@group(0) @binding({3 * slot + is_sampler}) {found[2]}" + " // nearest" * (slot in nearest)
        if not found[4].endswith("read_write>"):
            return line
        copied.append(found[3])
        copy = f"@group(0) @binding({3 * slot + 2}) var {found[3]}_before : {found[4].replace('read_write', 'read')};"
        return f"{line.replace('read_write', 'write')}\n{copy}"

    wgsl = DECLARATION.sub(declare, wgsl).replace("var<immediate>", "@group(1) @binding(0) var<uniform>")
    for image in copied:
        wgsl = wgsl.replace(f"textureLoad({image},", f"textureLoad({image}_before,")
    # Browsers no longer need to be told, and other implementations do not know the directive.
    return re.sub(r"^ +|^(requires|diagnostic).*\n|^\n", "", wgsl, flags=re.MULTILINE)


def shared_bytes(glsl: str) -> int:
    """Counts the scalars, vectors and arrays of them in shared memory, and a struct as 64 bytes."""
    total = 0
    for kind, sizes in re.findall(r"^shared (\w+) \w+((?:\[\d+\])*);", glsl, re.MULTILINE):
        size = (
            4
            if kind in ("float", "int", "uint", "bool")
            else 8
            if kind.endswith("vec2")
            else 16
            if "vec" in kind
            else 64
        )
        for count in re.findall(r"\d+", sizes):
            size *= int(count)
        total += size
    return total


def translate_kernel(module: Path, names: list[str], tint: Path) -> str:
    """For one of the library's kernels, whose slots have `names`. The unoptimised module is beside `module`."""
    glsl, wgsl = through_tint(module.with_suffix(".named.spv"), tint)
    used = resources_of(glsl)
    if strangers := set(used.values()) - set(names):
        raise SystemExit(f"{module.stem} has no slot for {', '.join(strangers)}, which only the optimiser removes")
    if module.stem.removesuffix("_comp") in OPTIMISED:
        wgsl = through_tint(module, tint)[1]
    slots = [names.index(name) for name in used.values()]
    wgsl = rebind(wgsl, slots, {slot for slot, name in enumerate(names) if name in NEAREST_SLOTS})
    if (count := wgsl.count("var<storage")) > MAX_STORAGE_BUFFERS:
        raise SystemExit(f"{module.stem} binds {count} storage buffers, but WebGPU allows {MAX_STORAGE_BUFFERS}")
    if (size := shared_bytes(glsl)) > MAX_SHARED_BYTES:
        raise SystemExit(f"{module.stem} has {size} bytes of shared memory, but WebGPU allows {MAX_SHARED_BYTES}")
    return wgsl


def write_table(folder: Path, tint: Path, output: Path) -> None:
    kernels = [line.split() for line in (folder / "slots.txt").read_text(encoding="utf-8").splitlines()]

    def row_of(kernel: list[str]) -> str:
        wgsl = translate_kernel(folder / f"{kernel[0].replace('.', '_')}.spv", kernel[1:], tint)
        return f'{{"{kernel[0]}", R"({wgsl})"}},\n'

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        rows = "".join(pool.map(row_of, kernels))
    output.write_text(
        '// Generated by translate.py.\n#include "webgpu/kernel_table.h"\n\n'
        f"const ooze::webgpu::WgslKernel ooze::webgpu::kKernels[] = {{\n{rows}{{}}}};\n",
        encoding="utf-8",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tint", type=Path, help="Dawn's tint program")
    parser.add_argument("input", type=Path, help="a SPIR-V file, or the folder of the library's compiled kernels")
    parser.add_argument("output", type=Path, help="the WGSL file, or the C++ table of the kernels")
    arguments = parser.parse_args()
    if arguments.input.is_dir():
        write_table(arguments.input, arguments.tint, arguments.output)
    else:
        glsl, wgsl = through_tint(arguments.input, arguments.tint)
        arguments.output.write_text(rebind(wgsl, list(resources_of(glsl)), set()), encoding="utf-8")


if __name__ == "__main__":
    main()
