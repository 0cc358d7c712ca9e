"""Finds the way for each kind of array."""

import sys
from typing import Any, TypeVar

import numpy as np

from ._call import call
from ._frameworks import framework_of, is_instance
from ._jax import call_in_xla
from ._native import Operation

Array = TypeVar("Array")
HOST_DEVICES = (1, 3)  # DLPack's numbers for plain and for pinned memory


def in_known_framework(array: Any) -> Any:
    """The same memory. A CUDA array of another library needs the stream and the allocator of PyTorch or CuPy."""
    if not hasattr(array, "__dlpack__"):
        raise TypeError(f"amasia takes arrays with DLPack, not a {type(array).__name__}: use numpy.asarray")
    if array.__dlpack_device__()[0] in HOST_DEVICES:
        return np.from_dlpack(array)
    for name in ("cupy", "torch"):
        if name in sys.modules:
            return sys.modules[name].from_dlpack(array)
    raise TypeError(f"a {type(array).__name__} on a GPU needs a stream and an allocator: import cupy or torch first")


def in_framework_of(model: Any, array: Any) -> Any:
    if hasattr(model, "__array_namespace__"):
        return model.__array_namespace__().from_dlpack(array)
    package = sys.modules[type(model).__module__.partition(".")[0]]
    return package.from_dlpack(array) if hasattr(package, "from_dlpack") else array


def apply(operation: Operation, frames: Array, out: Array | None, variant: str, threads: int | None) -> Array:
    if variant not in ("tuned", "plain"):
        raise ValueError(f"variant is 'tuned' or 'plain', not {variant!r}")
    if threads is not None and not 1 <= threads <= 4096:
        raise ValueError(f"threads must be from 1 to 4096, not {threads}")
    result: Array
    if framework := framework_of(frames):
        result = call(operation, framework, frames, out, variant, threads)
    elif is_instance(frames, "jax", "Array"):
        result = call_in_xla(operation, frames, out, variant, threads)
    else:
        lent_out = None if out is None else in_known_framework(out)
        lent = apply(operation, in_known_framework(frames), lent_out, variant, threads)
        result = in_framework_of(frames, lent) if out is None else out
    return result
