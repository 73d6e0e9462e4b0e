"""Converts arguments for the C API. Each check raises a BadArgumentError that names the argument."""

import ctypes as ct
import operator
import reprlib
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from ooze import _native as native
from ooze._handles import BodyBase, Handle, WorldBase
from ooze._library import BadArgumentError

T = TypeVar("T")


def refusal(name: str, value: object, wanted: str) -> BadArgumentError:
    return BadArgumentError(f"{name} is {reprlib.repr(value)} but must be {wanted}")


def real(name: str, value: Any) -> float:
    try:
        return ct.c_double(value).value
    except (TypeError, OverflowError):
        raise refusal(name, value, "a number") from None


def integer(name: str, value: Any, c_type: Any) -> int:
    try:
        whole = operator.index(value)
    except TypeError:
        raise refusal(name, value, "a whole number") from None
    if c_type(whole).value != whole:
        raise refusal(name, value, f"from {np.iinfo(c_type).min} to {np.iinfo(c_type).max}")
    return whole


def flag(name: str, value: object) -> int:
    if not isinstance(value, int | np.bool_ | np.integer) or value not in (0, 1):
        raise refusal(name, value, "True or False")
    return int(value)


def choice(name: str, value: object, values: Mapping[Any, int]) -> int:
    if isinstance(value, int | np.integer):
        return integer(name, value, ct.c_int32)
    if not isinstance(value, str) or value not in values:
        raise refusal(name, value, "one of " + ", ".join(map(repr, values)))
    return values[value]


def vector(name: str, value: Any, c_array: Any) -> Any:
    try:
        if len(value) == c_array._length_:
            return c_array(*value)
    except (TypeError, OverflowError):
        pass
    raise refusal(name, value, f"{c_array._length_} numbers")


def instance(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise refusal(name, value, f"an instance of ooze.{kind.__name__}")
    return value


class Arguments:
    """Keeps one call's arrays alive, and checks that their lengths agree."""

    def __init__(self, world: WorldBase) -> None:
        self.sizes: dict[str, int] = {}
        self._world = world
        self._kept: list[object] = []

    def array(self, name: str, value: Any, c_type: Any, shape: Sequence[int | str]) -> ct.c_void_p:
        """An array that is already contiguous and of the right type is not copied."""
        try:
            given = np.asarray(value)
        except ValueError:
            raise refusal(name, value, "an array whose rows have one length") from None
        is_whole = np.dtype(c_type).kind == "u"
        if given.dtype.kind not in ("iu" if is_whole else "iuf") and given.size > 0:
            raise refusal(name, value, "an array of whole numbers" if is_whole else "an array of numbers")
        if (
            is_whole
            and given.size > 0
            and given.dtype != c_type
            and (given.min() < 0 or given.max() > np.iinfo(c_type).max)
        ):
            raise refusal(name, value, f"an array of numbers from 0 to {np.iinfo(c_type).max}")
        wanted = [self.sizes.get(size, size) if isinstance(size, str) else size for size in shape]
        if given.ndim != len(wanted) or any(
            isinstance(a, int) and a != b for a, b in zip(wanted, given.shape, strict=True)
        ):
            raise BadArgumentError(f"{name} has the shape {given.shape} but must have ({', '.join(map(str, wanted))})")
        self.sizes |= {size: length for size, length in zip(shape, given.shape, strict=True) if isinstance(size, str)}
        # NumPy's matrices are stored by rows, and the library's by columns.
        contiguous = np.ascontiguousarray(given.swapaxes(1, 2) if list(shape[1:]) == [4, 4] else given, c_type)
        self._kept.append(contiguous)
        return ct.c_void_p(contiguous.ctypes.data)

    def structs(self, name: str, value: Any, kind: type[Any], c_type: Any, size: str) -> ct.c_void_p:
        if not isinstance(value, Sequence):
            raise refusal(name, value, f"a list of ooze.{kind.__name__}")
        items = [instance(f"{name}[{i}]", each, kind)._native(f"{name}[{i}]", self) for i, each in enumerate(value)]
        array = (c_type * len(items))(*items)
        self._kept.append(array)
        self.sizes[size] = len(items)
        return ct.cast(array, ct.c_void_p)

    def bytes(self, name: str, value: Any) -> native.OozeBytes:
        try:
            array = np.frombuffer(value, np.uint8)
        except (TypeError, ValueError, BufferError):
            raise refusal(name, value, "bytes") from None
        self._kept.append(array)
        return native.OozeBytes(array.ctypes.data, array.size)

    def id(self, name: str, value: object, kind: type[Handle]) -> native.Id:
        handle = instance(name, value, kind)
        if handle.world is not self._world:
            raise refusal(name, value, "in the same world")
        return handle._id

    def body(self, name: str, value: object) -> native.OozeBody:
        return native.OozeBody(instance(name, value, BodyBase)._kind, self.id(name, value, BodyBase))
