"""Registers the functions as PyTorch operators, such as torch.ops.amasia.median.

A call that PyTorch compiles, traces or exports imports this by itself. Import it before loading a saved program.
"""

from keyword import iskeyword
from typing import Any

import torch

from . import _native
from ._arguments import Options, dtype_name
from ._call import call, check_out, operation_of
from ._colour import axis_among_pixels, result_of, values_shape
from ._frameworks import PyTorch

# `channel_axes` holds the channel axis, or is empty for None, or is None where the call does not say.
OPTIONS = "str variant, int? threads, int[]? channel_axes"
FRAMEWORK = PyTorch()


def operator_name(name: str, with_values: bool) -> str:
    return f"{name}_with_values" if with_values else name


def register(name: str, declared: list[tuple[str, str, object]], with_values: bool) -> None:
    def understood(arguments: tuple[Any, ...]) -> tuple[_native.Operation, Options]:
        *parameters, variant, threads, axes = arguments
        channel_axis = ... if axes is None else axes[0] if axes else None
        hashable = tuple(tuple(value) if isinstance(value, list) else value for value in parameters)
        return operation_of(name, hashable), Options(variant, threads, channel_axis, with_values)

    def run(frames: Any, *arguments: Any) -> Any:
        operation, options = understood(arguments)
        return call(operation, FRAMEWORK, frames, None, options)

    def describe(frames: Any, *arguments: Any) -> Any:
        operation, options = understood(arguments)
        axis = axis_among_pixels(name, frames.shape, options.channel_axis)
        shape, dtype = result_of(operation, frames.shape, dtype_name(frames.dtype), axis)
        result = frames.new_empty(shape, dtype=getattr(torch, dtype))
        if not with_values:
            return result
        values_type = getattr(torch, operation.values_type(dtype_name(frames.dtype)))
        return result, frames.new_empty(values_shape(frames.shape, axis), dtype=values_type)

    def run_batch(_info: Any, places: tuple[Any, ...], frames: Any, *arguments: Any) -> tuple[Any, int]:
        frames = frames.movedim(places[0], 0)
        # Each member must be a fit input by itself, and its axes are counted from the end.
        describe(torch.empty(frames.shape[1:], dtype=frames.dtype, device="meta"), *arguments)
        axes = [axis % (frames.dim() - 1) + 1 for axis in arguments[-1] or []]
        return getattr(torch.ops.amasia, operator_name(name, with_values))(frames, *arguments[:-1], axes), 0

    operator = f"amasia::{operator_name(name, with_values)}"
    schema = "".join(f"{kind} {word}{'_' * iskeyword(word)}, " for word, kind, _ in declared)
    torch.library.define(
        operator, f"(Tensor frames, {schema}{OPTIONS}) -> {'(Tensor, Tensor)' if with_values else 'Tensor'}"
    )
    torch.library.impl(operator, ("cpu", "cuda"), run)
    torch.library.register_fake(operator, describe)
    torch.library.register_vmap(operator, run_batch)


def call_operator(name: str, arguments: tuple[Any, ...], frames: Any, out: Any, options: Options) -> Any:
    variant, threads, axis, with_values, _ = options
    axes = None if axis is ... else [] if axis is None else [axis]
    result = getattr(torch.ops.amasia, operator_name(name, with_values))(
        frames.detach(), *arguments, variant, threads, axes
    )
    if out is None:
        return result
    result, *values = result if with_values else [result]
    if not isinstance(out, torch.Tensor) or out.device != frames.device:
        raise TypeError("out must be a tensor on the same device as the input")
    FRAMEWORK.check_writable(out)
    if not torch.jit.is_tracing():  # where lengths are tensors, and the copy checks them at each run
        check_out(name, result.shape, dtype_name(result.dtype), out.shape, dtype_name(out.dtype))
    out.copy_(result)
    return (out, *values) if with_values else out


# A table goes to the host, so it is no tensor.
for signature in _native.signatures().items():
    for has_values in {"array": [False], "values": [False, True], "table": []}[_native.gives(signature[0])]:
        register(*signature, has_values)
