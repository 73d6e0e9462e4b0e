"""Steps Ooze through a scene's frames."""

import math
from collections.abc import Generator
from typing import Any

import ooze

from .bodies import TO_OOZE, BoneColliders, Goo, MeshCollider, blaming
from .playback import Recording


def bake(context: Any) -> Generator[float, None, None]:
    """Yields the fraction done after each frame. The scene changes only at the end, so a bake can be dropped."""
    scene = context.scene
    sources = [each for each in context.view_layer.objects if each.type in ("MESH", "ARMATURE")]
    if not any(each.ooze.role == "GOO" for each in sources):
        raise ooze.BadArgumentError("No object is goo. Set an object's role in the Physics tab")
    seconds = scene.render.fps_base / scene.render.fps
    gravity = TO_OOZE @ scene.gravity if scene.use_gravity else (0, 0, 0)
    frames, shown_frame = range(scene.frame_start, scene.frame_end + 1), scene.frame_current
    has_colliders = any(each.ooze.role == "COLLIDER" for each in sources)
    try:
        with ooze.World(gravity=gravity, floor=not has_colliders, max_steps=math.ceil(60 * seconds) + 1) as world:
            scene.frame_set(frames[0])
            colliders = [
                BoneColliders(world, each) if each.type == "ARMATURE" else MeshCollider(world, each)
                for each in sources
                if each.ooze.role == "COLLIDER"
            ]
            goos: list[tuple[Goo, Recording]] = []
            for done, frame in enumerate(frames):
                scene.frame_set(frame)
                for collider in colliders:
                    with blaming(collider.source):
                        collider.follow(context.evaluated_depsgraph_get(), seconds)
                for source in (each for each in sources if each.ooze.role == "GOO" and done == 0):
                    with blaming(source):
                        goos.append((Goo(world, source, context), Recording()))
                for goo, _ in goos:
                    with blaming(goo.source):
                        goo.follow(context.evaluated_depsgraph_get(), seconds)
                if done > 0:
                    world.step(seconds)
                for goo, recording in goos:
                    recording.add(frame, goo.goo)
                yield (done + 1) / len(frames)
    finally:
        scene.frame_set(shown_frame)
    for goo, recording in goos:
        recording.show(goo.source, scene)
