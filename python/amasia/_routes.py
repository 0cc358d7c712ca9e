"""Decides how a call runs: whole where its arrays live, as a stream, lazily, or as a step of a chain."""

import math
from functools import lru_cache, partial
from typing import Any, Protocol, TypeVar

import numpy as np

from . import _native
from ._arguments import Options
from ._call import operation_of
from ._colour import PLANES, axis_among_pixels, moved, route
from ._dask import run_lazily
from ._dispatch import HOST_DEVICES, dispatch, in_framework_of, in_known_framework, is_traced, known, sample_type
from ._frameworks import framework_of, is_instance
from ._program import Program, trace
from ._stand_ins import Sliced, Traced, is_lazy
from ._streams import run_in_pieces
from ._tables import Table, table_of

Array = TypeVar("Array")


def is_in_memory(array: Any) -> bool:
    """What is no array at all goes that way too, to be refused."""
    if type(array) is np.ndarray:
        return True
    return not isinstance(array, np.memmap) if hasattr(array, "__dlpack__") else not hasattr(array, "dtype")


def is_compiled(array: Any) -> bool:
    return is_traced(array) or is_instance(array, "jax", "core.Tracer")


def stays(array: Any, device: str | None) -> bool:
    """Whether it can only be processed where it lives. `device` must then name that place."""
    if isinstance(array, (np.ndarray, Sliced)):
        return False
    if is_compiled(array):
        if device is not None:
            raise TypeError("an array that PyTorch or JAX is tracing stays where it is: leave device out")
        return True
    kind, index = (1, 0) if getattr(array, "is_cpu", False) else array.__dlpack_device__()
    if kind not in HOST_DEVICES and device not in (None, "cuda", f"cuda:{index}"):
        raise ValueError(
            f"the array is on cuda:{index}, and device={device!r} is for one on the host: leave it out, or move the array"
        )
    return kind not in HOST_DEVICES


def on_host(array: Any) -> Any:
    """The same memory as NumPy's, unless it is Sliced."""
    if is_instance(array, "torch", "Tensor"):
        return array.detach().resolve_neg().numpy()
    return array if isinstance(array, (np.ndarray, Sliced)) else in_known_framework(array)


def writable_on_host(out: Any) -> Any:
    if is_lazy(out := known(out)) or stays(out, None):
        raise ValueError("out is on another device than the input, or lazy: pass an array on the host")
    if framework := framework_of(out):
        framework.check_writable(out)
        framework.note_write(out)
    return on_host(out)


def replay(program: Program, arrays: list[Any], out: Any, options: Options) -> list[Any]:
    """One call after another. A value is dropped once no later step needs it."""
    values = dict(enumerate(arrays))
    wanted = [output.number for output in program.outputs]
    if out is not None and program.outputs[0].kind in ("table", "values"):
        raise TypeError("out is for a first result that is an image or a histogram")
    for index, step in enumerate(program.steps):
        number, taken = program.value_of(index), [values[one] for one in step.taken]
        own = Options(options.variant, options.threads, -1 if step.channels else None, number + 1 in wanted)
        if _native.gives(step.name) == "table":
            values[number] = find_table(step.name, step.arguments, taken, own)
        else:
            way = route_call if isinstance(taken[0], Traced) else dispatch
            made = way(step.name, step.arguments, taken[0], out if number == wanted[0] else None, own)
            values.update(enumerate(made if own.with_values else [made], number))
        needed = {*wanted, *(one for later in program.steps[index + 1 :] for one in later.taken)}
        values = {one: value for one, value in values.items() if one in needed}
    return [values[number] for number in wanted]


def run_program(program: Program, name: str, out: Any, options: Options, given: list[Any]) -> list[Any]:
    arrays = [known(array) for array in given]
    if any(map(is_lazy, arrays)):
        if out is not None:
            raise TypeError("a Dask array gives a lazy one, so it takes no out: write the result with dask.array.store")
        return run_lazily(program, arrays, partial(run_program, program, name, None, options))
    if any(stays(array, options.device) for array in arrays):
        return replay(program, given, out, options)
    target = None if out is None else writable_on_host(out)
    results = run_in_pieces(program, name, [on_host(array) for array in arrays], target, options)
    return [
        out if one is target else one if isinstance(one, dict) else in_framework_of(given[0], one) for one in results
    ]


def shape_and_types(arrays: list[Any]) -> tuple[tuple[int, ...], tuple[str, ...]]:
    shapes = {tuple(known(array).shape) for array in arrays}
    if len(shapes) != 1:
        raise ValueError(f"a chain takes one array, or several of one shape, not {sorted(shapes)}")
    if any(math.isnan(length) for length in min(shapes)):
        raise ValueError("the Dask array's shape is unknown: call its compute_chunk_sizes() first")
    return tuple(map(int, min(shapes))), tuple(map(sample_type, arrays))


@lru_cache(maxsize=256)
def one_step(
    name: str, arguments: tuple[Any, ...], options: Options, shape: tuple[int, ...], dtypes: tuple[str, ...]
) -> Program:
    return trace(lambda *arrays: arrays[0].tracer.add(name, arguments, arrays, None, options), shape, dtypes)


def call_as_program(name: str, arguments: tuple[Any, ...], given: list[Any], out: Any, options: Options) -> Any:
    for array in given:
        if isinstance(array, Traced):
            return array.tracer.add(name, arguments, given, out, options)
    arrays = [known(array) for array in given]
    is_table, has_planes = _native.gives(name) == "table", not operation_of(name, arguments).gives_one_row
    axes, axis = route(name, arrays[0].shape, options.channel_axis)
    axis = axis_among_pixels(name, arrays[0].shape, options.channel_axis) if is_table else axis
    target = out
    if axis is not None:
        given = [moved(array, axis, PLANES) for array in arrays]
        target = moved(known(out), axis, PLANES) if out is not None and has_planes else out
    own = Options("tuned", None, -1 if axes == 3 and axis is None else None, options.with_values)
    program = one_step(name, arguments, own, *shape_and_types(given))
    first, *values = run_program(program, name, target, options, given)
    if out is not None:
        first = out
    elif axis is not None and program.outputs[0].kind == "image":
        first = moved(first, PLANES, axis)
    return program.packed([first, *values])


def route_call(name: str, arguments: tuple[Any, ...], frames: Any, out: Any, options: Options) -> Any:
    """The result, or a tuple of it and its values."""
    if options.device is None and is_in_memory(frames) and (out is None or is_in_memory(out)):
        return dispatch(name, arguments, frames, out, options)
    return call_as_program(name, arguments, [frames], out, options)


def find_table(name: str, arguments: tuple[Any, ...], arrays: list[Any], options: Options) -> Table:
    if options.device is None and all(map(is_in_memory, arrays)):
        return table_of(name, arguments, arrays, options)
    table: Table = call_as_program(name, arguments, arrays, None, options)
    return table


class Apply(Protocol):
    def __call__(
        self, name: str, arguments: tuple[Any, ...], frames: Array, out: Array | None, options: Options
    ) -> Array: ...


# For a call that gives one array.
apply: Apply = route_call
