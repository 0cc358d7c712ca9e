"""Things with a shape and a dtype that are no arrays in memory."""

from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from ._frameworks import is_instance

ONLY_AMASIA = "a chain's function may call only Amasia's functions on its arrays: do the rest before or after the chain"


@dataclass(frozen=True, eq=False)
class Traced:
    """What a chain's function gets for an array, and for each result of Amasia's."""

    tracer: Any
    number: int
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    kind: str = "image"  # or "row", "values" or "table"

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def refuse(self, *_arguments: Any, **_keywords: Any) -> NoReturn:
        raise TypeError(ONLY_AMASIA)

    # Without these, such code would go on with a wrong answer.
    __array__ = __bool__ = __eq__ = refuse

    def swapaxes(self, *_axes: int) -> NoReturn:
        raise ValueError(
            "in a chain, channels lie on the last axis, or in front of the rows for all but grey: move them first"
        )


class Sliced:
    """An array that can only be sliced, such as Zarr's or h5py's, whose axes can change places."""

    def __init__(self, array: Any, order: tuple[int, ...] | None = None) -> None:
        self.array = array
        self.order = order or tuple(range(len(array.shape)))
        self.shape = tuple(int(array.shape[axis]) for axis in self.order)
        self.dtype = np.dtype(array.dtype)
        chunks = getattr(array, "chunks", None)
        is_regular = isinstance(chunks, tuple) and all(isinstance(length, int) for length in chunks)
        self.chunks = tuple(array.chunks[axis] for axis in self.order) if is_regular else None

    def swapaxes(self, first: int, second: int) -> "Sliced":
        order = list(self.order)
        order[first], order[second] = order[second], order[first]
        return Sliced(self.array, tuple(order))

    def place_of(self, index: tuple[slice, ...]) -> tuple[slice, ...]:
        whole = index + (slice(None),) * (len(self.shape) - len(index))
        return tuple(whole[axis] for axis in np.argsort(self.order))

    def __getitem__(self, index: tuple[slice, ...]) -> Any:
        block = np.asanyarray(self.array[self.place_of(index)])
        if block.ndim != len(self.shape):
            raise TypeError(f"the slices of a {type(self.array).__name__} are no arrays: make it one first")
        return block.transpose(self.order)

    def __setitem__(self, index: tuple[slice, ...], block: Any) -> None:
        self.array[self.place_of(index)] = block.transpose(np.argsort(self.order))


def is_lazy(array: object) -> bool:
    return is_instance(array, "dask.array", "Array")


def is_sliced(array: object) -> bool:
    return not hasattr(array, "__dlpack__") and all(hasattr(array, name) for name in ("shape", "dtype", "__getitem__"))
