"""JAX's arrays cannot be written, and its stream is its own. So the call runs inside XLA, which lends both."""

import importlib
import sys
from functools import lru_cache
from typing import Any

from ._arguments import Options
from ._call import refuse_levels
from ._colour import PLANES, axis_among_pixels, moved
from ._native import Frames, Operation


@lru_cache(maxsize=64)
def compiled(operation: Operation, shape: tuple[int, ...], dtype: str, variant: str, threads: int | None) -> Any:
    jax = sys.modules["jax"]

    def run(context: Any, out: Any, frames: Any) -> None:
        is_on_host = frames.__dlpack_device__()[0] == 1
        target = Frames(out.__dlpack__(), operation.gives_one_row, is_on_host)
        stream = 0 if is_on_host else context.stream
        operation.run(Frames(frames.__dlpack__(), False, is_on_host), target, variant, threads, stream, False)

    buffer_callback = importlib.import_module("jax.experimental.buffer_callback").buffer_callback
    return jax.jit(buffer_callback(run, jax.ShapeDtypeStruct(shape, dtype), vmap_method="broadcast_all"))


def call_in_xla(operation: Operation, frames: Any, out: Any, options: Options) -> Any:
    if out is not None:
        raise ValueError("JAX's arrays are read-only, so out cannot be used: take the returned array")
    axis = axis_among_pixels(operation.name, frames.shape, options.channel_axis)
    if axis is None:
        return call_on_planes(operation, frames, options)
    result = call_on_planes(operation, moved(frames, axis, PLANES), options)
    return result if operation.gives_one_row else moved(result, PLANES, axis)


def call_on_planes(operation: Operation, frames: Any, options: Options) -> Any:
    jax = sys.modules["jax"]
    shape, dtype = operation.output_of(frames.shape, frames.dtype.name)
    try:
        if frames.size == 0:
            return jax.numpy.zeros_like(frames, dtype, shape)
        result = compiled(operation, tuple(shape), dtype, options.variant, options.threads)(frames)
    except jax.errors.JaxRuntimeError as error:
        if "RESOURCE_EXHAUSTED" not in str(error) and "MemoryError" not in str(error):
            raise
        raise MemoryError(f"{error} Pass fewer frames at a time") from error
    if operation.name == "srad" and not isinstance(result, jax.core.Tracer):
        is_bad = jax.numpy.isnan(result[..., 0, 0])
        if is_bad.any():
            raise refuse_levels(int(is_bad.argmax()))
    return result
