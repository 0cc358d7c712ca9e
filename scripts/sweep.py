"""Looks for cliffs: shapes, contents and parameters at which a pixel costs far more than usual.

Each operation starts from video frames of a scene, and one thing changes at a time. A shape or a content is compared
with that start, and a parameter with the value before it.
"""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

DTYPES = {"u8": "uint8", "u16": "uint16", "f32": "float32"}
FRAMES = [(2003, 2011), (299, 299), (100, 100), (64, 64), (28, 28), (8, 8), (4096, 16), (8, 4096)]
CONTENTS = ["noise", "constant", "chessboard"]
ONLY_IN_PYTHON = {"histogram", "convert", "measure", "chessboard"}
REQUIRED_IN_PYTHON: dict[str, dict[str, Any]] = {"srad": {"roi": "all"}, "bilateral": {"sigma_range": 30}}


@dataclass(frozen=True)
class Operation:
    types: list[str]  # the first is the usual one
    swept: dict[str, list[Any]] = field(default_factory=dict)
    fixed: dict[str, Any] = field(default_factory=dict)


OPERATIONS = {
    "sobel": Operation(["u8"]),
    "histeq": Operation(["u8"]),
    "histogram": Operation(["u8", "u16"]),
    "downsample": Operation(list(DTYPES), {"factor": [1, 2, 3, 4, 5, 8, 16]}),
    "canny": Operation(["u8"], {"aperture": [3, 5, 7]}),
    "srad": Operation(["f32"], fixed={"iterations": 10}),
    "median": Operation(list(DTYPES), {"aperture": [3, 5, 7, 9, 15, 31, 33, 55]}),
    "bilateral": Operation(list(DTYPES), {"radius": [1, 2, 3, 4, 5, 6, 8]}),
    "label": Operation(list(DTYPES), fixed={"threshold": 128}),
    "morphology": Operation(list(DTYPES), {"aperture": [3, 9, 17, 33, 65, 129, 255]}),
    "otsu": Operation(["u8", "u16"]),
    "convert": Operation(["u16", "f32"], fixed={"high": 255}),
    "measure": Operation(["u8"]),
    "cells": Operation(["u16"]),
}


@dataclass(frozen=True)
class Case:
    name: str
    type: str
    parameters: tuple[tuple[str, Any], ...]
    frame: tuple[int, int] = (1080, 1920)
    content: str = "scene"

    def __str__(self) -> str:
        parameters = "".join(f", {name} {value}" for name, value in self.parameters)
        return f"{self.name} {self.type} {self.frame[0]}x{self.frame[1]} {self.content}{parameters}"

    def shape(self, pixels: int) -> tuple[int, int, int]:
        # A 16-bit histogram is 256 KiB, whatever its frame's size.
        most_frames = 4096 if (self.name, self.type) == ("histogram", "u16") else pixels
        return (min(most_frames, max(1, pixels // (self.frame[0] * self.frame[1]))), *self.frame)


def comparisons(name: str) -> Iterator[tuple[Case, Case]]:
    """Each case, and the one that it should be near."""
    operation = OPERATIONS[name]
    for sample in operation.types:
        usual = Case(name, sample, tuple(operation.fixed.items()))
        yield from ((replace(usual, frame=frame), usual) for frame in FRAMES)
        yield from ((replace(usual, content=content), usual) for content in CONTENTS)
        for parameter, values in operation.swept.items():
            cases = [replace(usual, parameters=(*usual.parameters, (parameter, value))) for value in values]
            yield from zip(cases[1:], cases, strict=False)


@cache
def levels_of(content: str) -> Any:
    """A square of levels from 0 to 255, from which the frames are cut."""
    side = 4096
    random = np.random.default_rng(1)
    if content == "scene":
        patches = sum(np.kron(random.uniform(0, 80, (side // n,) * 2), np.ones((n, n))) for n in (8, 32, 256))
        return (patches + random.uniform(0, 15, (side, side))).astype(np.float32)
    if content == "noise":
        return random.uniform(0, 255, (side, side)).astype(np.float32)
    checks = np.indices((side, side)).sum(axis=0) % 2
    return (255 * checks if content == "chessboard" else np.full_like(checks, 200)).astype(np.float32)


def frames_of(case: Case, pixels: int, xp: Any) -> Any:
    count, rows, cols = case.shape(pixels)
    levels = xp.asarray(levels_of(case.content)) * (256 if case.type == "u16" else 1)
    down, across = levels.shape[0] // rows, levels.shape[1] // cols
    cut = levels[: down * rows, : across * cols].reshape(down, rows, across, cols).swapaxes(1, 2)
    return cut.reshape(-1, rows, cols).astype(DTYPES[case.type])[xp.arange(count) % (down * across)]


def keywords_of(case: Case) -> dict[str, Any]:
    keywords = dict(case.parameters)
    if case.name == "label" and case.type == "u16":
        keywords["threshold"] *= 256
    return keywords


def time_in_python(case: Case, options: argparse.Namespace) -> float:
    import amasia

    xp: Any = __import__("cupy") if options.device == "cuda" else np
    frames = frames_of(case, options.pixels, xp)
    keywords = keywords_of(case) | REQUIRED_IN_PYTHON.get(case.name, {})
    inputs = (amasia.label(frames, 128), frames) if case.name == "measure" else (frames,)
    call = partial(getattr(amasia, case.name), *inputs, **keywords)
    result = call()
    if case.name not in ("measure", "cells"):
        call = partial(call, out=result)
    wait = xp.cuda.Device().synchronize if options.device == "cuda" else lambda: None
    seconds = []
    for _ in range(3):
        wait()
        start = time.perf_counter()
        call()
        wait()
        seconds.append(time.perf_counter() - start)
    amasia.clear_cache()
    return min(seconds)


def time_in_suite(case: Case, options: argparse.Namespace) -> float:
    """The suite also verifies it."""
    settings = keywords_of(case) | ({"type": case.type} if len(OPERATIONS[case.name].types) > 1 else {})
    size = "x".join(map(str, case.shape(options.pixels)))
    entry = {"algorithm": case.name, "options": settings, "pattern": case.content, "batches": size}
    with tempfile.TemporaryDirectory() as folder:
        preset, out = Path(folder, "preset.json"), Path(folder, "out")
        preset.write_text(json.dumps({"cases": [entry], "launches": 1, "budget_seconds": 0.05}))
        command: list[Any] = [
            "run",
            "--preset",
            preset,
            "--devices",
            options.device,
            "--variants",
            "tuned",
            "--out",
            out,
        ]
        subprocess.run([options.suite, *command], check=True, stdout=subprocess.DEVNULL)
        return float(json.loads((out / "results.json").read_text())["results"][0]["compute_seconds"]["median"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("operations", nargs="*", help=f"some of {', '.join(OPERATIONS)} (all)")
    parser.add_argument("--device", default="openmp", help="openmp or cuda; with --suite, any that it takes (openmp)")
    parser.add_argument("--suite", type=Path, help="the amasia program, to time the binaries in place of Python")
    parser.add_argument("--pixels", type=int, default=1 << 23, help="in each batch (%(default)s)")
    parser.add_argument("--worst", type=int, default=20, help="how many cliffs to list (%(default)s)")
    options = parser.parse_args()
    if unknown := set(options.operations) - set(OPERATIONS):
        parser.error(f"there is no operation {min(unknown)}")
    if not options.suite and options.device not in ("openmp", "cuda"):
        parser.error("Python runs on openmp or cuda. Other devices need --suite")

    @cache
    def cost_of(case: Case) -> float:
        seconds = (time_in_suite if options.suite else time_in_python)(case, options)
        picoseconds = 1e12 * seconds / float(np.prod(case.shape(options.pixels)))
        print(f"{case}: {picoseconds:.4g} ps a pixel", flush=True)
        return picoseconds

    cliffs = [
        (cost_of(case) / cost_of(usual), str(case))
        for name in options.operations or OPERATIONS
        for case, usual in comparisons(name)
        if not (options.suite and {name, case.content} & ONLY_IN_PYTHON)
    ]
    print("\nThe worst cliffs:")
    for ratio, name in sorted(cliffs, reverse=True)[: options.worst]:
        print(f"{ratio:8.1f}x  {name}")


if __name__ == "__main__":
    main()
