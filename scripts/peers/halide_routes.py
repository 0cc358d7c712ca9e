"""Halide, with the same output as ours. Each filter has several schedules, and the fastest counts."""

import os
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from typing import Any

import halide as hl
import numpy as np
from contest import Case, Route, gaussian_weights

NAME = "Halide"
VERSION = version("halide")
TARGET = hl.get_host_target().with_feature(hl.TargetFeature.NoAsserts)
BYTE_LANES = TARGET.natural_vector_size(hl.UInt(8))
x, y, frame, strip, task, inner, lane = (hl.Var() for _ in range(7))


def define(value: Any) -> Any:
    function = hl.Func()
    function[x, y, frame] = value
    return function


def in_strips(result: Any, rows: int, lanes: int) -> None:
    """Threads share the strips of all the frames."""
    result.split(y, strip, y, rows, hl.TailStrategy.GuardWithIf).fuse(strip, frame, task).parallel(task)
    result.vectorize(x, lanes).never_partition([y, task])


def along_rows(function: Any, lanes: int) -> None:
    """Only a row's two ends then test for the border. By itself, Halide would leave whole tiles there on a slow path."""
    function.split(x, x, lane, lanes).vectorize(lane).always_partition([x])


def replicated(image: Any) -> Any:
    return hl.BoundaryConditions.repeat_edge(image, [(0, image.width()), (0, image.height())])


def sobel(image: Any, rows_at_once: int) -> Any:
    """The inner pixels alone. It is not charged for clearing the border."""
    wide = define(hl.i16(image[x + 1, y + 1, frame]))
    smooth = define(wide[x - 1, y, frame] + 2 * wide[x, y, frame] + wide[x + 1, y, frame])
    slope = define(wide[x + 1, y, frame] - wide[x - 1, y, frame])
    gx = hl.i32(slope[x, y - 1, frame] + 2 * slope[x, y, frame] + slope[x, y + 1, frame])
    gy = hl.i32(smooth[x, y + 1, frame] - smooth[x, y - 1, frame])
    result = define(hl.u8(hl.i32(hl.sqrt(hl.f32(hl.min(gx * gx + gy * gy, 255 * 255))))))
    result.split(y, y, inner, rows_at_once).unroll(inner)
    in_strips(result, 32, BYTE_LANES // 2)
    result.reorder(inner, x, y, task)
    return result


def downsample(image: Any, rows_at_once: int) -> Any:
    """Downwards first, at the kept rows alone. The weights are symmetric, so two taps share a product."""
    in_bytes = image.type() == hl.UInt(8)
    weights = [int(w) if in_bytes else hl.f32(w) for w in gaussian_weights("uint8" if in_bytes else "float32")]
    narrow, wide = (hl.u16, hl.u32) if in_bytes else (hl.f32, hl.f32)
    pixels = replicated(image)

    def blurred(tap: Any) -> Any:
        return sum((weights[6 + i] * (tap(-i) + tap(i)) for i in range(1, 7)), weights[6] * tap(0))

    down = define(blurred(lambda i: narrow(pixels[x, 2 * y + i, frame])))
    # With even and odd columns apart, every tap is a plain vector load.
    phases = define((down[2 * x, y, frame], down[2 * x + 1, y, frame]))
    total = blurred(lambda i: wide(phases[x + i // 2, y, frame][i % 2]))
    result = define(hl.u8((total + 32768) >> 16) if in_bytes else total)
    lanes = BYTE_LANES // (2 if in_bytes else 4)
    in_strips(result, 64, lanes)
    result.split(y, y, inner, rows_at_once, hl.TailStrategy.GuardWithIf)
    along_rows(down.compute_at(result, y), lanes)
    down.bound_extent(y, rows_at_once).reorder(lane, y, x).unroll(y)
    phases.compute_at(result, inner).vectorize(x, lanes)
    return result


def merged(a: list[Any], b: list[Any]) -> list[Any]:
    """Batcher's odd-even merge of two sorted lists."""
    if not a or not b:
        return a + b
    if len(a) == len(b) == 1:
        return [hl.min(a[0], b[0]), hl.max(a[0], b[0])]
    evens, odds = merged(a[::2], b[::2]), merged(a[1::2], b[1::2])
    pairs = min(len(odds), len(evens) - 1)
    middle = [value for i in range(pairs) for value in merged([odds[i]], [evens[i + 1]])]
    return [evens[0], *middle, *odds[pairs:], *evens[pairs + 1 :]]


def in_order(values: list[Any]) -> list[Any]:
    half = len(values) // 2
    return merged(in_order(values[:half]), in_order(values[half:])) if half else values


def median(image: Any, side: int, keeps: str) -> Any:
    """Sorted rows are merged in pairs, and two squares share all their rows but one each (Adams, 2021)."""
    reach = side // 2
    pixels = define(replicated(image)[x, y, frame])
    rows = define(tuple(in_order([pixels[x + i, y, frame] for i in range(-reach, reach + 1)])))

    def row(at: Any) -> list[Any]:
        return [rows[x, at, frame][i] for i in range(side)]

    pairs = define(tuple(merged(row(2 * y - reach + 1), row(2 * y - reach + 2))))
    core: list[Any] = []
    for i in range(reach):
        core = merged(core, [pairs[x, y + i, frame][j] for j in range(2 * side)])
    middle = core[(len(core) - side - 1) // 2 :][: side + 1]

    def with_row(own: list[Any]) -> Any:
        return hl.min(middle[side], *(hl.max(middle[i], own[side - 1 - i]) for i in range(side)))

    both = define((with_row(row(2 * y - reach)), with_row(row(2 * y + reach + 1))))
    result = define(hl.select(y % 2 == 0, both[x, y // 2, frame][0], both[x, y // 2, frame][1]))
    # Fixed bounds let the compiler see which row of each two is the even one.
    result.bound(x, 0, image.width()).bound(y, 0, image.height())
    result.split(y, y, inner, 2, hl.TailStrategy.GuardWithIf).unroll(inner)
    in_strips(result, 64, BYTE_LANES)
    result.reorder(inner, x, y, task)
    both.compute_at(result, x).vectorize(x)
    if keeps == "sorted rows":
        along_rows(rows.store_at(result, task).compute_at(result, y), BYTE_LANES)
        pairs.store_at(result, task).compute_at(result, y).vectorize(x, BYTE_LANES)
        return result
    for part in (rows, pairs):
        part.compute_at(result, x).vectorize(x).unroll(y)
    if keeps == "padded rows":
        along_rows(pixels.store_at(result, task).compute_at(result, y), BYTE_LANES)
    else:
        result.always_partition([x])
    return result


def routes(case: Case, frames: Any, like: Any, threads: int) -> Iterator[Route]:
    os.environ["HL_NUM_THREADS"] = str(threads)
    side = case.keywords.get("aperture", 0)
    schedules: dict[str, dict[str, Any]] = {
        "sobel": {f"rows in {n}s": partial(sobel, rows_at_once=n) for n in (1, 2, 4)},
        "downsample": {f"rows in {n}s": partial(downsample, rows_at_once=n) for n in (1, 2, 4)},
        "median": {
            f"keeps {what}": partial(median, side=side, keeps=what)
            for what in ("nothing", "padded rows", "sorted rows")
        },
    }
    out = np.zeros_like(like)
    written = out[:, 1:-1, 1:-1] if case.function == "sobel" else out
    for name, make in schedules.get(case.function, {}).items():
        # As a constant of the pipeline, the input's size is known to the compiler.
        compiled = make(hl.Buffer(frames)).compile_to_callable([], TARGET)
        yield Route(name, partial(run, compiled, written, out))


def run(compiled: Any, written: Any, out: Any) -> Any:
    compiled(written)
    return out
