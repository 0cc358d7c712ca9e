"""Finds the way for each kind of array that is processed whole, where it lives."""

import sys
from typing import Any

import numpy as np

from ._arguments import Options
from ._call import call, operation_of
from ._frameworks import framework_of, is_instance
from ._jax import call_in_xla
from ._stand_ins import Sliced, Traced, is_lazy, is_sliced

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
    if isinstance(model, np.ndarray) or not hasattr(model, "__dlpack__"):
        return array
    if hasattr(model, "__array_namespace__"):
        return model.__array_namespace__().from_dlpack(array)
    package = sys.modules[type(model).__module__.partition(".")[0]]
    return package.from_dlpack(array) if hasattr(package, "from_dlpack") else array


def known(frames: Any) -> Any:
    """The array, as one whose `shape` and `dtype` are those of a framework that we know."""
    is_known = is_instance(frames, "torch", "Tensor") or framework_of(frames) or is_instance(frames, "jax", "Array")
    if is_known or isinstance(frames, (Traced, Sliced)) or is_lazy(frames):
        return frames
    return Sliced(frames) if is_sliced(frames) else in_known_framework(frames)


def sample_type(frames: Any) -> str:
    dtype = known(frames).dtype
    # NumPy takes microseconds to give a dtype's name.
    name: str = dtype.type.__name__.rstrip("_") if isinstance(dtype, np.dtype) else str(dtype).removeprefix("torch.")
    return name


def is_traced(frames: Any) -> bool:
    """Whether PyTorch is recording or transforming the call, and so must see it as an operator."""
    torch = sys.modules.get("torch")
    return (
        torch is not None
        and isinstance(frames, torch.Tensor)
        and (
            torch.compiler.is_compiling()
            or type(frames) is not torch.Tensor
            or torch._C._is_tracing()
            or torch._C._len_torch_dispatch_stack() > 0
            or torch._C._are_functorch_transforms_active()
        )
    )


def dispatch(name: str, arguments: tuple[Any, ...], frames: Any, out: Any, options: Options) -> Any:
    """The result, or a tuple of it and its values."""
    if is_traced(frames):
        from .torch import call_operator

        result = call_operator(name, arguments, frames, out, options)
    elif framework := framework_of(frames):
        result = call(operation_of(name, arguments), framework, frames, out, options)
    elif is_instance(frames, "jax", "Array"):
        result = call_in_xla(operation_of(name, arguments), frames, out, options)
    else:
        lent_out = None if out is None else in_known_framework(out)
        lent = dispatch(name, arguments, in_known_framework(frames), lent_out, options)
        first, *values = lent if options.with_values else [lent]
        result = in_framework_of(frames, first) if out is None else out
        if values:
            return result, in_framework_of(frames, values[0])
    return result
