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
x, y, frame, strip, task, inner, tile, lane = (hl.Var() for _ in range(8))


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


def sobel(image: Any, keeps_rows: bool) -> Any:
    wide = define(hl.i16(replicated(image)[x, y, frame]))
    smooth = define(wide[x, y - 1, frame] + 2 * wide[x, y, frame] + wide[x, y + 1, frame])
    slope = define(wide[x, y + 1, frame] - wide[x, y - 1, frame])
    gx = hl.f32(smooth[x + 1, y, frame] - smooth[x - 1, y, frame])
    gy = hl.f32(slope[x - 1, y, frame] + 2 * slope[x, y, frame] + slope[x + 1, y, frame])
    level = hl.u8(hl.i32(hl.sqrt(hl.min(gx * gx + gy * gy, 255 * 255))))
    is_outer = (x == 0) | (y == 0) | (x == image.width() - 1) | (y == image.height() - 1)
    result = define(hl.select(is_outer, hl.u8(0), hl.likely(level)))
    in_strips(result, 32, BYTE_LANES)
    result.always_partition([x])
    if keeps_rows:
        for part in (smooth, slope):
            along_rows(part.compute_at(result, y), BYTE_LANES // 2)
    else:
        along_rows(wide.store_at(result, task).compute_at(result, y), BYTE_LANES // 2)
    return result


def downsample(image: Any, tile_cols: int) -> Any:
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
    in_strips(result, 16, lanes)
    result.split(x, tile, x, tile_cols // lanes, hl.TailStrategy.GuardWithIf)
    result.never_partition([tile])
    along_rows(down.compute_at(result, tile), lanes)
    phases.compute_at(result, tile).vectorize(x, lanes)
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


def median(image: Any, side: int, tile_cols: int) -> Any:
    """Sorted rows are merged in pairs, and two squares share all their rows but one each (Adams, 2021)."""
    reach = side // 2
    pixels = replicated(image)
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
    in_strips(result, 16, BYTE_LANES)
    result.split(x, tile, x, tile_cols // BYTE_LANES, hl.TailStrategy.GuardWithIf).reorder(inner, x, y, tile, task)
    result.never_partition([tile])
    along_rows(rows.compute_at(result, tile), BYTE_LANES)
    for part in (pairs, both):
        part.compute_at(result, tile).vectorize(x, BYTE_LANES)
    return result


def routes(case: Case, frames: Any, like: Any, threads: int) -> Iterator[Route]:
    os.environ["HL_NUM_THREADS"] = str(threads)
    side = case.keywords.get("aperture", 0)
    schedules: dict[str, dict[str, Any]] = {
        "sobel": {
            "from wide rows": partial(sobel, keeps_rows=False),
            "from sums of rows": partial(sobel, keeps_rows=True),
        },
        "downsample": {f"tiles of {cols}": partial(downsample, tile_cols=cols) for cols in (512, 4096)},
        "median": {f"tiles of {cols}": partial(median, side=side, tile_cols=cols) for cols in (128, 512, 2048)},
    }
    out = np.empty_like(like)
    for name, make in schedules.get(case.function, {}).items():
        # As a constant of the pipeline, the input's size is known to the compiler.
        compiled = make(hl.Buffer(frames)).compile_to_callable([], TARGET)
        yield Route(name, partial(run, compiled, out))


def run(compiled: Any, out: Any) -> Any:
    compiled(out)
    return out
