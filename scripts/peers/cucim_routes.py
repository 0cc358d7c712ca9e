"""cuCIM's median (the wheel cucim-cu13), on PyTorch's tensors and stream."""

from collections.abc import Iterator
from typing import Any

import cucim
import cucim.skimage.filters
import cupy
import torch
from contest import Case, Route

NAME = "cuCIM"
VERSION = cucim.__version__


def takes(case: Case) -> bool:
    return case.function == "median"


def routes(case: Case, frames: Any, like: Any, threads: int) -> Iterator[Route]:
    out = torch.empty_like(like)
    pairs = list(zip(cupy.from_dlpack(frames), cupy.from_dlpack(out), strict=True))
    stream = cupy.cuda.ExternalStream(torch.cuda.current_stream().cuda_stream)
    square = (case.keywords["aperture"],) * 2

    def run() -> Any:
        with stream:
            for image, result in pairs:
                cucim.skimage.filters.median(image, square, out=result, mode="nearest")
        return out

    yield Route("median", run)
