"""Runs an operation on arrays that can be written in place."""

from typing import Any

from ._frameworks import Framework, framework_of
from ._native import Frames, Operation


def refuse_levels(frame: int) -> ValueError:
    return ValueError(
        f"srad needs finite levels from -9000 to 10900, and frame {frame} has others:"
        " scale them with amasia.convert(frames, dtype='float32', low=..., high=...)"
    )


def checked_target(operation: Operation, source: Frames, framework: Framework, out: Any) -> Frames | None:
    """The caller's own output, or None if the result must be copied into it."""
    if type(framework_of(out)) is not type(framework):
        raise TypeError(f"out is a {type(out).__name__}: pass the same kind of array as the input")
    if reason := framework.why_read_only(out):
        raise ValueError(reason)
    exported = framework.export(out)
    target = Frames(
        framework.export(framework.packed_copy(out)) if exported is None else exported, operation.gives_one_row
    )
    shape, dtype = operation.output_of(source)
    if target.dtype != dtype:
        raise TypeError(f"out holds {target.dtype}, and {operation.name} gives {dtype}: pass an array of that type")
    if target.shape != shape:
        raise ValueError(f"out has the shape {tuple(target.shape)}: pass an array of the shape {tuple(shape)}")
    target.check_as_output_of(source)
    return target if exported is not None and target.is_writable_in_place else None


def call(operation: Operation, framework: Framework, frames: Any, out: Any, variant: str, threads: int | None) -> Any:
    exported = framework.export(frames)
    if exported is None:
        exported = framework.export(framework.packed_copy(frames))
    source = Frames(exported, False)
    result = out
    target = None if out is None else checked_target(operation, source, framework, out)
    if target is None:
        result = framework.empty(frames, *operation.output_of(source))
        target = Frames(framework.export(result), operation.gives_one_row)
    if not source.is_readable_in_place:
        if source.is_empty:
            return result if out is None else out
        source = Frames(framework.export(framework.packed_copy(frames)), False)

    bad_frame = operation.run(source, target, variant, threads, framework.stream(frames), operation.name == "srad")
    if bad_frame is not None:
        raise refuse_levels(bad_frame)
    if out is None:
        return result
    if result is not out:
        out[...] = result
    return out
