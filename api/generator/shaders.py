"""Writes the HLSL twin of the shader for goo's mesh."""

import re
from pathlib import Path

from generator.description import Description

HLSL_NAMES = {"vec3": "float3", "mix": "lerp"}


def generate(_: Description) -> dict[str, str]:
    glsl = (Path(__file__).parents[2] / "shaders/ooze_goo.glsl").read_text(encoding="utf-8")
    return {"shaders/ooze_goo.hlsl": re.sub(r"\w+", lambda word: HLSL_NAMES.get(word[0], word[0]), glsl)}
