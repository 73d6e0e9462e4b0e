"""Converts the C API's results. Arrays that a world only lends are copied, so no result outlives its memory."""

import ctypes as ct
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Records: TypeAlias = "np.recarray[Any, np.dtype[Any]]"
T = TypeVar("T")


def copy_of(address: int | None, c_type: Any, shape: Sequence[int]) -> Array:
    copy = np.zeros(shape, c_type)
    if address is not None:
        ct.memmove(copy.ctypes.data, address, copy.nbytes)
    return copy


def records(c_type: Any, first: ct.c_void_p, count: ct.c_size_t) -> Records:
    return copy_of(first.value, c_type, [count.value]).view(np.recarray)


def lent(c_type: Any, first: ct.c_void_p, count: ct.c_size_t) -> Any:
    return (c_type * count.value).from_address(first.value) if count.value > 0 else ()


def name_in(values: Mapping[T, int], value: int) -> T:
    return next(name for name, each in values.items() if each == value)
