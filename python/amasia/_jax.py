"""JAX's arrays cannot be written, and its stream is its own. So the call runs inside XLA, which lends both."""

import importlib
import math
import sys
from functools import lru_cache
from typing import Any

from ._arguments import Options
from ._call import refuse_levels
from ._colour import PLANES, axis_among_pixels, is_interleaved, moved, output_axes, result_of
from ._native import Frames, Operation


@lru_cache(maxsize=64)
def compiled(
    operation: Operation, shape: tuple[int, ...], dtype: str, axes: int, options: Options, gpu: int | None
) -> Any:
    jax = sys.modules["jax"]
    variant, threads, _ = options
    result = jax.ShapeDtypeStruct(*result_of(operation, shape, dtype, None if axes == 2 else -1))
    rows, cols, channels = (*shape[-axes:], 1)[:3]
    count = math.prod(shape[:-axes])
    room = 0 if gpu is None else operation.scratch_bytes(count, rows, cols * channels, channels, dtype, variant, gpu)

    def run(context: Any, outputs: Any, frames: Any) -> None:
        out, *scratch = outputs
        is_on_host = frames.__dlpack_device__()[0] == 1
        source = Frames(frames.__dlpack__(), axes, is_on_host)
        target = Frames(out.__dlpack__(), output_axes(operation, axes), is_on_host)

        def lend(count: int) -> object:
            """Under vmap, or on another device than was foreseen, the room may be too small."""
            return scratch[0].__dlpack__() if scratch and math.prod(scratch[0].shape) >= count else None

        operation.run(source, target, variant, threads, 0 if is_on_host else context.stream, lend, False)

    # XLA lends scratch as a further output, which nothing reads.
    outputs = [result, jax.ShapeDtypeStruct([room], "uint8")] if room else [result]
    buffer_callback = importlib.import_module("jax.experimental.buffer_callback").buffer_callback
    with_scratch = buffer_callback(run, outputs, vmap_method="broadcast_all")
    return jax.jit(lambda frames: with_scratch(frames)[0])


def likely_gpu(frames: Any) -> int | None:
    """A tracer has no device yet."""
    jax = sys.modules["jax"]
    device = jax.local_devices()[0] if isinstance(frames, jax.core.Tracer) else next(iter(frames.devices()))
    return int(device.local_hardware_id) if device.platform == "gpu" else None


def call_in_xla(operation: Operation, frames: Any, out: Any, options: Options) -> Any:
    if out is not None:
        raise ValueError("JAX's arrays are read-only, so out cannot be used: take the returned array")
    axis = axis_among_pixels(operation.name, frames.shape, options.channel_axis)
    if axis is None or is_interleaved(frames.shape, axis):
        return call_on_frames(operation, frames, options, 2 if axis is None else 3)
    result = call_on_frames(operation, moved(frames, axis, PLANES), options, 2)
    return result if operation.gives_one_row else moved(result, PLANES, axis)


def call_on_frames(operation: Operation, frames: Any, options: Options, axes: int) -> Any:
    jax = sys.modules["jax"]
    planes = (
        frames.shape
        if axes == 2
        else (*frames.shape[:-2], frames.shape[-2] * (frames.shape[-1] if operation.joins_channels else 1))
    )
    operation.output_of(planes, frames.dtype.name)  # which checks the parameters
    shape, dtype = result_of(operation, frames.shape, frames.dtype.name, None if axes == 2 else -1)
    try:
        if frames.size == 0:
            return jax.numpy.zeros_like(frames, dtype, shape)
        result = compiled(operation, frames.shape, frames.dtype.name, axes, options, likely_gpu(frames))(frames)
    except jax.errors.JaxRuntimeError as error:
        if "RESOURCE_EXHAUSTED" not in str(error) and "MemoryError" not in str(error):
            raise
        raise MemoryError(f"{error} Pass fewer frames at a time") from error
    if operation.safe_levels and not isinstance(result, jax.core.Tracer):
        is_bad = jax.numpy.isnan(result[..., 0, 0] if axes == 2 else result[..., 0, 0, :])
        if is_bad.any():
            raise refuse_levels(operation, int(is_bad.argmax()))
    return result
