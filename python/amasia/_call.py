"""Runs an operation on arrays that can be written in place."""

from functools import lru_cache
from typing import Any

from ._arguments import Options
from ._colour import PLANES, axis_among_pixels, moved, result_of
from ._frameworks import Framework, framework_of
from ._native import Frames, Operation, clear_cache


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


def described(framework: Framework, array: Any, is_one_row: bool = False) -> tuple[Frames, bool]:
    """The array and True, or else a copy that DLPack can describe and False."""
    exported = framework.export(array)
    is_itself = exported is not None
    if not is_itself:
        exported = framework.export(framework.packed_copy(array))
    return Frames(exported, is_one_row, framework.is_for_host), is_itself


def described_out(operation: Operation, framework: Framework, out: Any, shape: Any, dtype: str) -> tuple[Frames, bool]:
    if type(framework_of(out)) is not type(framework):
        raise TypeError(f"out is a {type(out).__name__}: pass the same kind of array as the input")
    framework.check_writable(out)
    target, is_itself = described(framework, out, operation.gives_one_row)
    check_out(operation.name, shape, dtype, target.shape, target.dtype)
    return target, is_itself


def call_on_planes(operation: Operation, framework: Framework, frames: Any, out: Any, options: Options) -> Any:
    source, _ = described(framework, frames)
    shape, dtype = operation.output_of(source)
    result, is_in_place = out, False
    if out is not None:
        target, is_itself = described_out(operation, framework, out, shape, dtype)
        target.check_as_output_of(source)
        is_in_place = is_itself and target.is_writable_in_place
        framework.note_write(out)
    if not is_in_place:
        result = framework.empty(frames, shape, dtype)
        target = Frames(framework.export_own(result), operation.gives_one_row, framework.is_for_host)
    if not source.is_readable_in_place:
        if source.is_empty:
            return result if out is None else out
        source, _ = described(framework, framework.packed_copy(frames))

    def scratch(count: int) -> object:
        return framework.export_own(framework.empty(frames, [count], "uint8"))

    variant, threads, _ = options
    bad_frame = operation.run(source, target, variant, threads, framework.stream(frames), scratch, True)
    if bad_frame is not None:
        raise refuse_levels(operation, bad_frame)
    if out is None:
        return result
    if not is_in_place:
        framework.copy_into(out, result)
    return out


def call_on_channels(operation: Operation, framework: Framework, frames: Any, out: Any, options: Options) -> Any:
    axis = axis_among_pixels(operation.name, frames.shape, options.channel_axis)
    if axis is None:
        return call_on_planes(operation, framework, frames, out, options)
    planes = moved(frames, axis, PLANES)
    if operation.gives_one_row:
        return call_on_planes(operation, framework, planes, out, options)
    shape, dtype = result_of(operation, frames.shape, described(framework, frames)[0].dtype, axis)
    if out is None:
        out = framework.empty(frames, shape, dtype)
    else:
        described_out(operation, framework, out, shape, dtype)
    call_on_planes(operation, framework, planes, moved(out, axis, PLANES), options)
    return out


def call(operation: Operation, framework: Framework, frames: Any, out: Any, options: Options) -> Any:
    try:
        return call_on_channels(operation, framework, frames, out, options)
    except MemoryError:
        pass  # until this block ends, the exception keeps the attempt's arrays alive
    # Our cache or the framework's may hold the memory that the other needs.
    clear_cache()
    framework.free_idle_memory(frames)
    return call_on_channels(operation, framework, frames, out, options)
