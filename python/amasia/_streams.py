"""Feeds a program's stream from host arrays, a block of frames at a time."""

import itertools
import math
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._arguments import Options
from ._cache import clear_cache, idle_streams, keep
from ._call import check_out, operation_of, refuse_levels
from ._frameworks import NUMPY, framework_of
from ._native import Frames, Stream
from ._program import Output, Program, Step
from ._stand_ins import Sliced
from ._tables import readable

Index = tuple[slice, ...]
PIECES_IN_BLOCK = 4  # for a GPU. Python looks for Ctrl-C between blocks
CORNERS = (32, 0.0)  # the downsampling that keeps little more than a frame's first pixel


class Guard(NamedTuple):
    """A step that turns a frame with bad levels into NaN, which a later step could hide."""

    step: Step
    output: Output


def with_guards(program: Program) -> tuple[Program, list[Guard]]:
    steps, guards = list(program.steps), []
    sides = [program.frame[:2]] * len(program.dtypes)
    for index, step in enumerate(program.steps):
        operation = operation_of(step.name, step.arguments)
        sides += [tuple(-(-side // operation.step) for side in sides[step.taken[0]])] * 2
        if operation.safe_levels:
            shape = (*(-(-side // CORNERS[0]) for side in sides[-1]), *([step.channels] if step.channels else []))
            guards.append(Guard(step, Output(program.value_of(len(steps)), "image", shape, "float32")))
            steps.append(Step("downsample", CORNERS, (program.value_of(index),), "float32", step.channels))
    return program._replace(steps=tuple(steps), outputs=(*program.outputs, *(guard.output for guard in guards))), guards


def open_stream(program: Program, most_frames: int, variant: str, threads: int | None, gpu: int | None) -> Stream:
    steps = [
        (operation_of(step.name, step.arguments), step.dtype, step.channels or 1, step.taken) for step in program.steps
    ]
    outputs = [output.number for output in program.outputs]
    plan = (
        program.dtypes,
        steps,
        outputs,
        program.frame[0],
        math.prod(program.frame[1:]),
        most_frames,
        variant,
        threads,
        gpu,
    )
    try:
        return Stream(*plan)
    except MemoryError:
        clear_cache()
    return Stream(*plan)


def blocks_of(leading: tuple[int, ...], frames: int, chunks: Sequence[int] | None) -> Iterator[Index]:
    """In order, and of about that many frames. A compressed chunk is read once if that takes a block of bounded size."""
    if not leading:
        yield ()
    elif 0 not in leading:
        axis = next(axis for axis in range(len(leading)) if math.prod(leading[axis + 1 :]) <= frames)
        length = frames // math.prod(leading[axis + 1 :])
        if chunks and chunks[axis] <= 16 * length:
            length = max(length // chunks[axis], 1) * chunks[axis]
        for outer in itertools.product(*map(range, leading[:axis])):
            for start in range(0, leading[axis], length):
                yield (*(slice(at, at + 1) for at in outer), slice(start, min(start + length, leading[axis])))


def as_frames(array: Any, output: Output) -> Frames | None:
    axes = len(output.shape) if output.kind == "image" else 1
    exported = NUMPY.export(array[..., None] if output.kind == "values" else array)
    return None if exported is None else Frames(exported, axes, True)


def check_given(program: Program, name: str, arrays: list[Any], out: Any) -> None:
    first = program.outputs[0]
    if first.kind == "table":
        raise TypeError(f"{name} gives a table, which takes no out")
    check_out(name, (*program.leading(arrays[0].shape), *first.shape), first.dtype, tuple(out.shape), out.dtype.name)
    if isinstance(out, Sliced):
        if any(isinstance(array, Sliced) and array.array is out.array for array in arrays):
            raise ValueError("out overlaps the input: pass another array")
        return
    NUMPY.check_writable(out)
    for array in arrays:
        if isinstance(array, np.ndarray) and array.flags.aligned and out.flags.aligned:  # in any byte order
            target, source = (Frames(one.view(f"u{one.itemsize}"), 1, True) for one in (out, array))
            target.check_as_output_of(source)


class Feeder:
    """A block's results go straight into their arrays where they can. Others wait in a copy until they have arrived."""

    def __init__(self, program: Program, guards: list[Guard], stream: Stream, results: list[Any]) -> None:
        self.program, self.guards, self.stream, self.results = program, guards, stream, results
        self.pushed = 0
        self.waiting: deque[tuple[int, int, Index, list[tuple[int, Any]]]] = deque()

    def push(self, arrays: list[Any], index: Index) -> None:
        blocks = [array[index] for array in arrays]
        for block in blocks:
            framework_of(block)  # which refuses a masked one
        ports = [readable(NUMPY, block, len(self.program.frame)) for block in blocks]
        leading, copies = self.program.leading(blocks[0].shape), []
        for place, output in enumerate(self.program.outputs):
            if output.kind == "table":
                continue
            result = self.results[place] if place < len(self.results) else None
            piece: Any = (*index, ...)
            target = as_frames(result[piece], output) if isinstance(result, np.ndarray) else None
            if target is None or not target.is_writable_in_place:
                copies.append((place, np.empty((*leading, *output.shape), output.dtype)))
                target = as_frames(copies[-1][1], output)
            assert target is not None
            ports.append(target)
        first, self.pushed = self.pushed, self.pushed + math.prod(leading)
        self.waiting.append((first, self.pushed, index, copies))
        self.settle(self.stream.push(ports))

    def settle(self, delivered: int) -> None:
        while self.waiting and self.waiting[0][1] <= delivered:
            first, end, index, copies = self.waiting.popleft()
            for place, copy in reversed(copies):
                if place < len(self.results):
                    self.results[place][index] = copy
                elif (is_bad := np.isnan(copy).reshape(end - first, -1).any(axis=1)).any():
                    step = self.guards[place - len(self.results)].step
                    raise refuse_levels(operation_of(step.name, step.arguments), first + int(is_bad.argmax()))

    def finish(self) -> list[Any]:
        tables = self.stream.finish()
        self.settle(self.pushed)
        return [tables.pop(0) if result is None else result for result in self.results]


def run_in_pieces(program: Program, name: str, arrays: list[Any], out: Any, options: Options) -> list[Any]:
    """The arrays are NumPy's, or Sliced."""
    if out is not None:
        check_given(program, name, arrays, out)
    kind, _, number = (options.device or "cpu").partition(":")
    gpu = None if kind == "cpu" else int(number) if number else _native.current_gpu()
    leading = program.leading(arrays[0].shape)
    results = [
        out
        if out is not None and output is program.outputs[0]
        else None
        if output.kind == "table"
        else np.empty((*leading, *output.shape), output.dtype)
        for output in program.outputs
    ]
    program, guards = with_guards(program)
    # Stacks of about one length share a stream, and a short one does not pay for large pieces.
    most_frames = 1 << min(math.prod(leading) - 1, 1 << 19).bit_length()
    key = (program, most_frames, options.variant, options.threads, gpu)
    stream = idle_streams.pop(key, None) or open_stream(*key)
    feeder = Feeder(program, guards, stream, results)
    try:
        frames = stream.begin_call(math.prod(leading)) * (1 if gpu is None else PIECES_IN_BLOCK)
        chunked = next((one for one in (out, *arrays) if isinstance(one, Sliced) and one.chunks), None)
        for index in blocks_of(leading, frames, chunked.chunks if chunked else None):
            feeder.push(arrays, index)
        results = feeder.finish()
    except BaseException:
        stream.close()  # while the arrays that it writes are alive
        raise
    keep(key, stream)
    return results
