"""JAX's arrays cannot be written, and its stream is its own. So the call runs inside XLA, which lends both."""

import importlib
import math
import sys
from functools import lru_cache
from typing import Any

from ._arguments import Options
from ._call import refuse_levels
from ._colour import PLANES, moved, output_axes, result_of, route, values_shape
from ._native import Frames, Operation


def results_of(operation: Operation, shape: Any, dtype: str, axes: int, with_values: bool) -> list[tuple[Any, str]]:
    axis = None if axes == 2 else -1
    values = [([*values_shape(shape, axis), 1], operation.values_type(dtype))] if with_values else []
    return [result_of(operation, shape, dtype, axis), *values]


@lru_cache(maxsize=64)
def compiled(
    operation: Operation, shape: tuple[int, ...], dtype: str, axes: int, options: Options, gpu: int | None
) -> Any:
    jax = sys.modules["jax"]
    variant, threads, _, with_values, _ = options
    results = [jax.ShapeDtypeStruct(*one) for one in results_of(operation, shape, dtype, axes, with_values)]
    rows, cols, channels = (*shape[-axes:], 1)[:3]
    count = math.prod(shape[:-axes])
    room = 0 if gpu is None else operation.scratch_bytes(count, rows, cols * channels, channels, dtype, variant, gpu)

    def run(context: Any, outputs: Any, frames: Any) -> None:
        out, scratch = outputs[0], outputs[len(results) :]
        is_on_host = frames.__dlpack_device__()[0] == 1
        source = Frames(frames.__dlpack__(), axes, is_on_host)
        target = Frames(out.__dlpack__(), output_axes(operation, axes), is_on_host)
        values = Frames(outputs[1].__dlpack__(), 1, is_on_host) if with_values else None

        def lend(count: int) -> object:
            """Under vmap, or on another device than was foreseen, the room may be too small."""
            return scratch[0].__dlpack__() if scratch and math.prod(scratch[0].shape) >= count else None

        operation.run(source, target, variant, threads, 0 if is_on_host else context.stream, lend, False, values)

    # XLA lends scratch as a further output, which nothing reads.
    outputs = [*results, jax.ShapeDtypeStruct([room], "uint8")] if room else results
    buffer_callback = importlib.import_module("jax.experimental.buffer_callback").buffer_callback
    with_scratch = buffer_callback(run, outputs, vmap_method="broadcast_all")
    return jax.jit(lambda frames: with_scratch(frames)[: len(results)])


def likely_gpu(frames: Any) -> int | None:
    """A tracer has no device yet."""
    jax = sys.modules["jax"]
    device = jax.local_devices()[0] if isinstance(frames, jax.core.Tracer) else next(iter(frames.devices()))
    return int(device.local_hardware_id) if device.platform == "gpu" else None


def call_in_xla(operation: Operation, frames: Any, out: Any, options: Options) -> Any:
    if out is not None:
        raise ValueError("JAX's arrays are read-only, so out cannot be used: take the returned array")
    axes, axis = route(operation.name, frames.shape, options.channel_axis)
    result, *values = call_on_frames(operation, frames if axis is None else moved(frames, axis, PLANES), options, axes)
    if axis is not None and not operation.gives_one_row:
        result = moved(result, PLANES, axis)
    return (result, values[0][..., 0]) if values else result


def call_on_frames(operation: Operation, frames: Any, options: Options, axes: int) -> Any:
    """The result, and the values if they are wanted."""
    jax = sys.modules["jax"]
    planes = (
        frames.shape
        if axes == 2
        else (*frames.shape[:-2], frames.shape[-2] * (frames.shape[-1] if operation.joins_channels else 1))
    )
    operation.output_of(planes, frames.dtype.name)  # which checks the parameters
    layouts = results_of(operation, frames.shape, frames.dtype.name, axes, options.with_values)
    try:
        if frames.size == 0:
            return [jax.numpy.zeros_like(frames, dtype, shape) for shape, dtype in layouts]
        results = compiled(operation, frames.shape, frames.dtype.name, axes, options, likely_gpu(frames))(frames)
    except jax.errors.JaxRuntimeError as error:
        if "RESOURCE_EXHAUSTED" not in str(error) and "MemoryError" not in str(error):
            raise
        raise MemoryError(f"{error} Pass fewer frames at a time") from error
    result = results[0]
    if operation.safe_levels and not isinstance(result, jax.core.Tracer):
        is_bad = jax.numpy.isnan(result[..., 0, 0] if axes == 2 else result[..., 0, 0, :])
        if is_bad.any():
            raise refuse_levels(operation, int(is_bad.argmax()))
    return results
