"""Records the calls that a function makes, as steps that suit any number of frames."""

import traceback
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._arguments import Options
from ._call import operation_of
from ._colour import result_of, route, values_shape
from ._stand_ins import ONLY_AMASIA, Traced


class Step(NamedTuple):
    """The inputs are a program's first values, and each step adds two: its result, and its value for each frame."""

    name: str
    arguments: tuple[Any, ...]
    taken: tuple[int, ...]
    dtype: str  # of the last that it takes
    channels: int | None  # on the last axis


class Output(NamedTuple):
    number: int
    kind: str
    shape: tuple[int, ...]  # for one frame
    dtype: str


class Program(NamedTuple):
    frame: tuple[int, ...]  # an input's rows and columns, and any channels
    dtypes: tuple[str, ...]
    steps: tuple[Step, ...]
    outputs: tuple[Output, ...]
    is_tuple: bool

    def leading(self, shape: Sequence[int]) -> tuple[int, ...]:
        return tuple(shape[: -len(self.frame)])

    def value_of(self, step: int) -> int:
        return len(self.dtypes) + 2 * step

    def packed(self, results: list[Any]) -> Any:
        return tuple(results) if self.is_tuple else results[0]


class Tracer:
    def __init__(self, shape: tuple[int, ...], dtypes: tuple[str, ...]) -> None:
        self.inputs = [Traced(self, number, shape, np.dtype(dtype)) for number, dtype in enumerate(dtypes)]
        self.steps: list[Step] = []
        self.leading: int | None = None  # how many axes count frames

    def check(self, name: str, arrays: Sequence[Any], out: Any, options: Options) -> None:
        if not all(isinstance(array, Traced) and array.tracer is self for array in arrays):
            raise TypeError(
                f"in a chain, {name} takes only the chain's inputs and what comes of them: pass the other array in"
            )
        if any(array.kind != "image" for array in arrays):
            raise TypeError(f"in a chain, {name} takes only images: levels, counts and tables can only be returned")
        if out is not None or (options.variant, options.threads, options.device) != ("tuned", None, None):
            raise TypeError(
                f"in a chain, {name} takes no out, variant, threads or device: pass them to the chain's call"
            )

    def add(self, name: str, arguments: tuple[Any, ...], arrays: Sequence[Any], out: Any, options: Options) -> Any:
        self.check(name, arrays, out, options)
        operation, shape, dtype = operation_of(name, arguments), arrays[0].shape, arrays[-1].dtype.name
        axes, axis = route(name, shape, options.channel_axis)
        is_table = _native.gives(name) == "table"
        if axis is not None or (is_table and axes == 3):
            raise ValueError(
                f"in a chain, {name} cannot take the channels on that axis: move them in front of the rows first"
            )
        channels = shape[-1] if axes == 3 else None
        pixels = shape if axes == 2 else (shape[-3], shape[-2] * (shape[-1] if operation.joins_channels else 1))
        operation.output_of(pixels, dtype)  # which checks the sizes and the parameters
        if self.leading not in (None, len(shape) - axes):
            raise ValueError(f"{name} has another channel_axis than the chain's earlier calls: give them all the same")
        self.leading = len(shape) - axes

        number = len(self.inputs) + 2 * len(self.steps)
        self.steps.append(Step(name, arguments, tuple(array.number for array in arrays), dtype, channels))
        if is_table:
            return Traced(self, number, (), np.dtype(object), "table")
        axis = None if axes == 2 else -1
        result_shape, result_type = result_of(operation, shape, dtype, axis)
        result = Traced(
            self, number, tuple(result_shape), np.dtype(result_type), "row" if operation.gives_one_row else "image"
        )
        if not options.with_values:
            return result
        return result, Traced(
            self, number + 1, tuple(values_shape(shape, axis)), np.dtype(operation.values_type(dtype)), "values"
        )

    def program(self, returned: Any) -> Program:
        is_tuple = isinstance(returned, (tuple, list))
        results = list(returned) if is_tuple else [returned]
        are_made = all(
            isinstance(one, Traced) and one.tracer is self and one.number >= len(self.inputs) for one in results
        )
        if not results or not are_made or len({one.number for one in results}) < len(results):
            raise TypeError("a chain's function must return a result of Amasia's, or a tuple of different ones")
        outputs = [Output(one.number, one.kind, one.shape[self.leading :], one.dtype.name) for one in results]
        dtypes = tuple(one.dtype.name for one in self.inputs)
        return Program(self.inputs[0].shape[self.leading :], dtypes, tuple(self.steps), tuple(outputs), is_tuple)


def is_our_own(error: Exception) -> bool:
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    return frame.f_globals.get("__package__") == __package__ and frame.f_code is not trace.__code__


def trace(function: Callable[..., Any], shape: tuple[int, ...], dtypes: tuple[str, ...]) -> Program:
    tracer = Tracer(shape, dtypes)
    try:
        returned = function(*tracer.inputs)
    except Exception as error:
        if is_our_own(error):
            raise
        raise TypeError(f"{ONLY_AMASIA}. This one met {type(error).__name__}: {error}") from error
    return tracer.program(returned)
