"""Ooze's add-on: the Physics tab makes an object goo or a collider, and bakes the goo to the timeline."""

from collections.abc import Generator
from typing import Any

import bpy
import ooze

from .bake import bake
from .settings import OozeSettings


class OOZE_OT_bake(bpy.types.Operator):
    """Simulate all goo over the scene's frames, and replace the last bake. Esc cancels"""

    bl_idname = "ooze.bake"
    bl_label = "Bake Goo"
    bl_options = {"UNDO"}

    _frames: Generator[float, None, None]
    _timer: Any

    def _advance(self, context: Any) -> set[str]:
        try:
            context.window_manager.progress_update(next(self._frames))
        except StopIteration:
            return {"FINISHED"}
        except ooze.OozeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"RUNNING_MODAL"}

    def execute(self, context: Any) -> set[str]:
        self._frames = bake(context)
        while (result := self._advance(context)) == {"RUNNING_MODAL"}:
            pass
        return result

    def invoke(self, context: Any, _event: Any) -> set[str]:
        if bpy.app.background:
            return self.execute(context)
        # The context of a modal operator's first call does not outlive that call.
        self._frames = bake(bpy.context)
        self._timer = context.window_manager.event_timer_add(0.001, window=context.window)
        context.window_manager.progress_begin(0, 1)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[str]:
        result = (
            {"CANCELLED"}
            if event.type == "ESC"
            else self._advance(context)
            if event.type == "TIMER"
            else {"RUNNING_MODAL"}
        )
        if result != {"RUNNING_MODAL"}:
            self.cancel(context)
        return result

    def cancel(self, context: Any) -> None:
        self._frames.close()
        context.window_manager.event_timer_remove(self._timer)
        context.window_manager.progress_end()


class OOZE_PT_physics(bpy.types.Panel):
    bl_label = "Ooze"
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "physics"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.object is not None and context.object.type in ("MESH", "ARMATURE")

    def draw(self, context: Any) -> None:
        settings = context.object.ooze
        self.layout.use_property_split = True
        for name in ("role", *settings.shown(context.object)):
            self.layout.prop(settings, name)
        self.layout.operator(OOZE_OT_bake.bl_idname)


_CLASSES = (OozeSettings, OOZE_OT_bake, OOZE_PT_physics)


def register() -> None:
    for each in _CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Object.ooze = bpy.props.PointerProperty(type=OozeSettings)


def unregister() -> None:
    del bpy.types.Object.ooze
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)
