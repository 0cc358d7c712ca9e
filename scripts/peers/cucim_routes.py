"""cuCIM (the wheel cucim-cu13) with CuPy, on PyTorch's tensors and stream. It takes one frame at a time."""

from collections.abc import Callable, Iterator
from typing import Any

import cucim
import cupy
import numpy as np
import torch
from contest import Case, Route
from cucim.skimage import filters, measure
from cupyx.scipy import ndimage

NAME = "cuCIM"
VERSION = cucim.__version__
PROPERTIES = ["label", "area", "bbox", "centroid", "intensity_mean", "intensity_min", "intensity_max"]


def takes(case: Case) -> bool:
    return case.function in ("median", "morphology", "otsu", "measure", "cells")


def median(image: Any, out: Any, aperture: int) -> Any:
    return filters.median(image, (aperture, aperture), out=out, mode="nearest")


def morphology(image: Any, out: Any, operation: str, aperture: int) -> Any:
    """CuPy's own filters are separable, and faster than cuCIM's."""
    function = {"erode": ndimage.grey_erosion, "tophat": ndimage.white_tophat}[operation]
    return function(image, size=aperture, output=out, mode="nearest")


def otsu(image: Any, out: Any) -> None:
    cupy.multiply(image > filters.threshold_otsu(image), cupy.uint8(255), out=out)


def areas_in(mask: Any, image: Any) -> Any:
    return measure.regionprops_table(measure.label(mask, connectivity=2), image, PROPERTIES)["area"]


def cells(image: Any, out: None, aperture: int, background: int) -> Any:
    flat = morphology(median(image, None, aperture), None, "tophat", background)
    return areas_in(flat > filters.threshold_otsu(flat), image)


def from_host(frames: Any, case: Case) -> Iterator[Route]:
    """Only the areas come back, where our table has every column."""
    yield Route("a frame at a time", lambda: [cells(cupy.asarray(one), None, **case.keywords).get() for one in frames])
    yield Route("one upload", lambda: [cells(one, None, **case.keywords).get() for one in cupy.asarray(frames)])


def routes(case: Case, frames: Any, like: Any, threads: int) -> Iterator[Route]:
    functions: dict[str, Callable[..., Any]] = {
        "median": median,
        "morphology": morphology,
        "otsu": otsu,
        "measure": lambda image, out, threshold: areas_in(image > threshold, image),
        "cells": cells,
    }
    if isinstance(frames, np.ndarray):
        yield from from_host(frames, case)
        return
    out = None if case.gives_table else torch.empty_like(like)
    pairs = list(
        zip(cupy.from_dlpack(frames), [None] * len(frames) if out is None else cupy.from_dlpack(out), strict=True)
    )
    stream = cupy.cuda.ExternalStream(torch.cuda.current_stream().cuda_stream)

    def run() -> Any:
        with stream:
            results = [functions[case.function](image, result, **case.keywords) for image, result in pairs]
        return results if out is None else out

    yield Route(case.function, run)
