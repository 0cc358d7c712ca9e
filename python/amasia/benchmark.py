"""Makes a benchmark of a kernel that is written in Python. docs/own-kernels.md walks through it."""

import importlib
import os
import sys
from collections.abc import Callable
from typing import Any, NoReturn


def main(
    algorithm: str,
    variant: str,
    prepare: Callable[[dict[str, Any], tuple[int, int, int]], Any],
    *,
    backend: str = "openmp",
    type: str | None = None,
) -> NoReturn:
    """Verifies and times your kernel under the name `variant`, with the binaries' options, and exits.

    `prepare(parameters, shape)` is not timed. It returns `kernel(frames, out, stream)`, which gets two DLPack arrays of
    frames, rows and columns, and CUDA's stream as a number. `backend` is "openmp" for the host, or "cuda". `type` is
    "u8", "u16" or "f32", and by default the algorithm's own.
    """
    try:
        harness = importlib.import_module("._benchmark", __package__)
    except ModuleNotFoundError:
        sys.exit("this amasia has no harness: in its checkout, run AMASIA_HARNESS=ON pip install .")
    sys.exit(harness.main([os.fsencode(word) for word in sys.argv], algorithm, type or "", backend, variant, prepare))
