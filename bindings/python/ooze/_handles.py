"""The lifetimes of a world and of its objects."""

from __future__ import annotations

import ctypes as ct
import threading
import warnings
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar, TypeVar, cast

from ooze import _native as native
from ooze._library import FreedError, check, library

if TYPE_CHECKING:
    from ooze._api import Body, World

AnyWorld = TypeVar("AnyWorld", bound="WorldBase")
AnyHandle = TypeVar("AnyHandle", bound="Handle")


class Access:
    """Gives one thread at a time the pointer to a world, until the world is closed."""

    def __init__(self, pointer: int | None, free: Callable[[], None]) -> None:
        self._pointer = pointer
        self._free = free
        self._lock = threading.RLock()

    def __enter__(self) -> int:
        self._lock.acquire()
        if self._pointer is None:
            self._lock.release()
            raise FreedError("the world has been closed")
        return self._pointer

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def close(self) -> None:
        with self._lock:
            if self._pointer is not None:
                self._pointer = None
                self._free()


@ct.CFUNCTYPE(None, ct.c_void_p, ct.c_char_p)  # type: ignore[untyped-decorator]
def _warn(_: int, warning: bytes) -> None:
    warnings.warn(warning.decode(), RuntimeWarning, stacklevel=3)


class WorldBase:
    _access: Access

    def _open(self, definition: native.OozeWorldDef) -> None:
        vulkan, world = ct.c_void_p(), ct.c_void_p()

        def free() -> None:
            library.ooze_world_destroy(world)
            if vulkan:
                library.ooze_vulkan_destroy(vulkan)

        try:
            if definition.backend != 0:
                # A definition may be longer than the library's.
                vulkan_definition = (ct.c_size_t * 64)()
                library.ooze_vulkan_def_init(vulkan_definition, ct.sizeof(vulkan_definition))
                check(library.ooze_vulkan_create(vulkan_definition, ct.byref(vulkan)))
                definition.gpu = library.ooze_vulkan_runner(vulkan)
            definition.log = ct.cast(_warn, ct.c_void_p)
            check(library.ooze_world_create(ct.byref(definition), ct.byref(world)))
        except BaseException:
            free()
            raise
        self._own(Access(world.value, free))

    def _own(self, access: Access) -> None:
        self._access = access
        weakref.finalize(self, access.close)

    def close(self) -> None:
        """Frees the world and everything in it. Any later use of them raises `FreedError`."""
        self._access.close()

    def __enter__(self: AnyWorld) -> AnyWorld:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError("a world cannot be copied or pickled; use save() and load()")


class Handle:
    """A reference to an object of a world. References to one object are equal, so they can be a dictionary's keys."""

    def __init__(self, world: World, id_: native.Id) -> None:
        self.world = world
        self._id = native.Id(id_.index, id_.generation)

    @classmethod
    def _find(cls: type[AnyHandle], world: World, id_: native.Id) -> AnyHandle | None:
        return cls(world, id_) if id_.generation != 0 else None

    def _key(self) -> tuple[object, ...]:
        return type(self), self.world, self._id.index, self._id.generation

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Handle) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._id.index}.{self._id.generation}>"


class BodyBase(Handle):
    _kind: ClassVar[int]
    _classes: ClassVar[dict[int, type[Body]]] = {}

    def __init_subclass__(cls, kind: int | None = None) -> None:
        if kind is not None:
            cls._kind = kind
            BodyBase._classes[kind] = cast("type[Body]", cls)

    @staticmethod
    def _named(world: WorldBase, body: native.OozeBody) -> Body | None:
        return BodyBase._classes[body.kind]._find(cast("World", world), body.as_) if body.kind != 0 else None
