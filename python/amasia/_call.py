"""Runs an operation on arrays that can be written in place."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ._arguments import Options
from ._cache import clear_cache
from ._colour import PLANES, axis_among_pixels, moved, output_axes, result_of, route, values_shape
from ._frameworks import Framework, framework_of
from ._native import Frames, Operation

operation_of = lru_cache(maxsize=256)(Operation)


def refuse_levels(operation: Operation, frame: int) -> ValueError:
    return ValueError(
        f"{operation.name} needs {operation.safe_levels}, and frame {frame} has others:"
        " scale them with amasia.convert(frames, dtype='float32', low=..., high=...)"
    )


def check_out(name: str, shape: Any, dtype: str, out_shape: Any, out_dtype: str) -> None:
    if out_dtype != dtype:
        raise TypeError(f"out holds {out_dtype}, and {name} gives {dtype}: pass an array of that type")
    if out_shape != shape:
        raise ValueError(f"out has the shape {tuple(out_shape)}: pass an array of the shape {tuple(shape)}")


def described(framework: Framework, array: Any, frame_axes: int = 2) -> tuple[Frames, bool]:
    """The array and True, or else a copy that DLPack can describe and False."""
    exported = framework.export(array)
    is_itself = exported is not None
    if not is_itself:
        exported = framework.export(framework.packed_copy(array))
    return Frames(exported, frame_axes, framework.is_for_host), is_itself


def lender(framework: Framework, like: Any) -> Callable[[int], object]:
    """Gives scratch memory of so many bytes."""
    return lambda count: framework.export_own(framework.empty(like, [count], "uint8"))


def described_out(name: str, framework: Framework, out: Any, axes: int, shape: Any, dtype: str) -> tuple[Frames, bool]:
    if type(framework_of(out)) is not type(framework):
        raise TypeError(f"out is a {type(out).__name__}: pass the same kind of array as the input")
    framework.check_writable(out)
    target, is_itself = described(framework, out, axes)
    if target.dtype != dtype or target.shape != shape:
        check_out(name, shape, dtype, target.shape, target.dtype)
    return target, is_itself


def call_on_frames(
    operation: Operation, framework: Framework, frames: Any, out: Any, options: Options, axes: int = 2
) -> Any:
    """`axes` is 3 for interleaved channels."""
    variant, threads, channel_axis, with_values, _ = options
    source, _ = described(framework, frames, axes)
    if channel_axis is ... and source.may_be_colour:
        axis_among_pixels(operation.name, source.shape, ...)  # which asks
    shape, dtype = operation.output_of(source) if axes == 2 else result_of(operation, source.shape, source.dtype, -1)
    target_axes = output_axes(operation, axes)
    result, is_in_place = out, False
    if out is not None:
        target, is_itself = described_out(operation.name, framework, out, target_axes, shape, dtype)
        target.check_as_output_of(source)
        is_in_place = is_itself and target.is_writable_in_place
        framework.note_write(out)
    if not is_in_place:
        result = framework.empty(frames, shape, dtype)
        target = Frames(framework.export_own(result), target_axes, framework.is_for_host)
    values = value_target = None
    if with_values:
        each = [*values_shape(source.shape, None if axes == 2 else -1), 1]
        values = framework.empty(frames, each, operation.values_type(source.dtype))
        value_target = Frames(framework.export_own(values), 1, framework.is_for_host)
    if not source.is_empty:
        if not source.is_readable_in_place:
            source, _ = described(framework, framework.packed_copy(frames), axes)
        stream, scratch = framework.stream(frames), lender(framework, frames)
        bad_frame = operation.run(source, target, variant, threads, stream, scratch, True, value_target)
        if bad_frame is not None:
            raise refuse_levels(operation, bad_frame)
        if out is not None and not is_in_place:
            framework.copy_into(out, result)
    elif axes == 3 and not operation.joins_channels:
        operation.output_of(source.shape[:-1], source.dtype)  # which checks the sizes and the parameters
    if out is not None:
        result = out
    return result if values is None else (result, values[..., 0])


def call_on_channels(operation: Operation, framework: Framework, frames: Any, out: Any, options: Options) -> Any:
    axes, axis = route(operation.name, frames.shape, options.channel_axis)
    if axis is None:
        return call_on_frames(operation, framework, frames, out, options, axes)
    planes = moved(frames, axis, PLANES)
    if operation.gives_one_row:
        return call_on_frames(operation, framework, planes, out, options)
    shape, dtype = result_of(operation, frames.shape, described(framework, frames)[0].dtype, axis)
    if out is None:
        out = framework.empty(frames, shape, dtype)
    else:
        described_out(operation.name, framework, out, 2, shape, dtype)
    result = call_on_frames(operation, framework, planes, moved(out, axis, PLANES), options)
    return (out, result[1]) if options.with_values else out


def with_memory(way: Callable[..., Any], operation: Operation, framework: Framework, frames: Any, *others: Any) -> Any:
    try:
        return way(operation, framework, frames, *others)
    except MemoryError:
        pass  # until this block ends, the exception keeps the attempt's arrays alive
    # Our cache or the framework's may hold the memory that the other needs.
    clear_cache()
    framework.free_idle_memory(frames)
    try:
        return way(operation, framework, frames, *others)
    except MemoryError as error:
        raise MemoryError(f"{str(error).rstrip('.')}. Pass fewer frames at a time") from error


def call(operation: Operation, framework: Framework, frames: Any, out: Any, options: Options) -> Any:
    way = call_on_frames if options.channel_axis is ... else call_on_channels
    return with_memory(way, operation, framework, frames, out, options)
