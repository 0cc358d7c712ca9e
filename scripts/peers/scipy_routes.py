"""SciPy, for the medians that OpenCV lacks. It has one thread."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy.ndimage
from contest import Case, Route

NAME = "SciPy"
VERSION = scipy.__version__


def takes(case: Case) -> bool:
    return bool(case.function == "median" and case.dtype != "uint8" and case.keywords["aperture"] > 5)


def routes(case: Case, frames: Any, like: Any, threads: int) -> Iterator[Route]:
    out, side = np.empty_like(like), case.keywords["aperture"]
    yield Route("median_filter", lambda: scipy.ndimage.median_filter(frames, (1, side, side), None, out, "nearest"))
