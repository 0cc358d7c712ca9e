#!/usr/bin/env python3
"""Times calls from Python beside a C++ loop over the same plan and arrays. PyTorch is timed if it has a GPU."""

import argparse
import importlib.util
import statistics
import time
from collections.abc import Callable
from typing import Any

import amasia
import numpy as np
from amasia import _native
from amasia._frameworks import framework_of

FRAMES_PRESET = [(256, 1080, 1920), (256, 768, 1366), (1024, 512, 512), (1024, 502, 458)]
CALLS: dict[str, tuple[Any, ...]] = {
    "sobel": (),
    "histeq": (),
    "downsample": (2, None),
    "canny": (50, 150, 3, False),
    "srad": (20, 0.5, "all"),
    "median": (5,),
    "bilateral": (4, 3, 30),
    "label": (128, 8),
}


def measure(name: str, frames: Any, wait: Callable[[], object], count: int, keeps_out: bool) -> tuple[float, float]:
    """The seconds that one call takes from Python, and from C++."""
    function, arguments = getattr(amasia, name), CALLS[name]
    out = function(frames, *arguments)
    given_out = out if keeps_out else None
    framework = framework_of(frames)
    assert framework is not None
    source, target = (_native.Frames(framework.export(array), 2, False) for array in (frames, out))

    operation = _native.Operation(name, tuple(None if argument == "all" else argument for argument in arguments))

    def from_python() -> None:
        for _ in range(count):
            function(frames, *arguments, out=given_out)

    def from_cpp() -> None:
        operation.repeat(source, target, framework.stream(frames), count)

    def seconds(work: Callable[[], None]) -> float:
        wait()
        start = time.perf_counter()
        work()
        wait()
        return (time.perf_counter() - start) / count

    python, cpp = zip(*[(seconds(from_python), seconds(from_cpp)) for _ in range(7)], strict=True)
    return statistics.median(python), statistics.median(cpp)


def report(place: str, take: Callable[[Any], Any], wait: Callable[[], object], names: list[str], count: int) -> None:
    random = np.random.default_rng(1)
    for keeps_out in (False, True):
        python, cpp = measure("sobel", take(np.zeros((8, 64), np.uint8)), wait, 5000, keeps_out)
        print(f"{place}, a tiny image{', with out' if keeps_out else ''}: {1e6 * (python - cpp):.1f} us more than C++")
    for shape in FRAMES_PRESET if names else []:
        levels = take(random.integers(0, 256, shape, np.uint8))
        for name in names:
            frames = amasia.convert(levels, "float32") if name == "srad" else levels
            python, cpp = measure(name, frames, wait, 1 if name == "srad" else count, True)
            print(f"{place}, {name} {'x'.join(map(str, shape))}: {1e3 * python:.3f} ms, {python / cpp:.3f} of C++")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--numpy", nargs="*", choices=CALLS, default=["sobel"], help="the batches' functions (sobel)")
    parser.add_argument("--torch", nargs="*", choices=CALLS, default=list(CALLS), help="the same (all)")
    options = parser.parse_args()
    report("NumPy", np.asarray, lambda: None, options.numpy, 1)
    if importlib.util.find_spec("torch") and (torch := importlib.import_module("torch")).cuda.is_available():
        report("PyTorch", lambda array: torch.from_numpy(array).cuda(), torch.cuda.synchronize, options.torch, 20)


if __name__ == "__main__":
    main()
