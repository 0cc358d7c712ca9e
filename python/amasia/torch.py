"""Registers the functions as PyTorch operators, such as torch.ops.amasia.median.

A call that PyTorch compiles, traces or exports imports this by itself. Import it before loading a saved program.
"""

from typing import Any

import torch

from . import _native
from ._arguments import Options, dtype_name
from ._call import call, check_out
from ._colour import axis_among_pixels, result_of
from ._frameworks import PyTorch

PARAMETERS = {
    "sobel": "",
    "histeq": "",
    "histogram": "",
    "downsample": "int factor, float? sigma, ",
    "canny": "float low, float high, int aperture, bool l2, ",
    "srad": "int iterations, float lambda_, int[]? roi, ",
    "median": "int aperture, ",
    "bilateral": "int radius, float sigma_space, float sigma_range, ",
    "label": "int threshold, int connectivity, ",
    "convert": "str dtype, float low, float high, ",
}
# `channel_axes` holds the channel axis, or is empty for None, or is None where the call does not say.
OPTIONS = "str variant, int? threads, int[]? channel_axes"
FRAMEWORK = PyTorch()


def register(name: str) -> None:
    def understood(arguments: tuple[Any, ...]) -> tuple[_native.Operation, Options]:
        *parameters, variant, threads, axes = arguments
        channel_axis = ... if axes is None else axes[0] if axes else None
        return getattr(_native, name)(*parameters), Options(variant, threads, channel_axis)

    def run(frames: Any, *arguments: Any) -> Any:
        operation, options = understood(arguments)
        return call(operation, FRAMEWORK, frames, None, options)

    def describe(frames: Any, *arguments: Any) -> Any:
        operation, options = understood(arguments)
        axis = axis_among_pixels(name, frames.shape, options.channel_axis)
        shape, dtype = result_of(operation, frames.shape, dtype_name(frames.dtype), axis)
        return frames.new_empty(shape, dtype=getattr(torch, dtype))

    def run_batch(_info: Any, places: tuple[Any, ...], frames: Any, *arguments: Any) -> tuple[Any, int]:
        frames = frames.movedim(places[0], 0)
        # Each member must be a fit input by itself, and its axes are counted from the end.
        describe(torch.empty(frames.shape[1:], dtype=frames.dtype, device="meta"), *arguments)
        axes = [axis % (frames.dim() - 1) + 1 for axis in arguments[-1] or []]
        return getattr(torch.ops.amasia, name)(frames, *arguments[:-1], axes), 0

    operator = f"amasia::{name}"
    torch.library.define(operator, f"(Tensor frames, {PARAMETERS[name]}{OPTIONS}) -> Tensor")
    torch.library.impl(operator, ("cpu", "cuda"), run)
    torch.library.register_fake(operator, describe)
    torch.library.register_vmap(operator, run_batch)


def call_operator(name: str, arguments: tuple[Any, ...], frames: Any, out: Any, options: Options) -> Any:
    variant, threads, axis = options
    axes = None if axis is ... else [] if axis is None else [axis]
    result = getattr(torch.ops.amasia, name)(frames.detach(), *arguments, variant, threads, axes)
    if out is None:
        return result
    if not isinstance(out, torch.Tensor) or out.device != frames.device:
        raise TypeError("out must be a tensor on the same device as the input")
    FRAMEWORK.check_writable(out)
    if not torch.jit.is_tracing():  # where lengths are tensors, and the copy checks them at each run
        check_out(name, result.shape, dtype_name(result.dtype), out.shape, dtype_name(out.dtype))
    return out.copy_(result)


for function in PARAMETERS:
    register(function)
