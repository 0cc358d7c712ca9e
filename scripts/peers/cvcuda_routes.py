"""CV-CUDA (the wheel cvcuda-cu13), on PyTorch's tensors and stream. It has no Sobel, Canny or SRAD."""

from collections.abc import Callable, Iterator
from typing import Any

import cvcuda
import torch
from contest import Case, Route

NAME = "CV-CUDA"
VERSION = cvcuda.__version__
LARGEST_TENSOR_BYTES = 2**31 - 1


def takes(case: Case) -> bool:
    return not case.gives_table and case.keywords.get("operation", "erode") == "erode"


def operator_for(case: Case, frames: int) -> tuple[str, Callable[..., object]] | None:
    given = case.keywords
    # Levels under the lowest become 0. Without a background, their regions would be labelled too.
    lowest, background = (
        cvcuda.as_tensor(torch.full((frames,), level, device="cuda").byte(), "N")
        for level in (given.get("threshold", 0) + 1, 0)
    )
    operators: dict[str, tuple[str, dict[str, Any]]] = {
        "histeq": ("histogrameq", {}),
        "downsample": ("hq_resize", {"antialias": True, "interpolation": cvcuda.Interp.GAUSSIAN}),
        "median": ("median_blur", {"ksize": (given.get("aperture"),) * 2}),
        "bilateral": (
            "bilateral_filter",
            {
                "diameter": 2 * given.get("radius", 0) + 1,
                "sigma_color": given.get("sigma_range"),
                "sigma_space": given.get("sigma_space"),
                "border": cvcuda.Border.REPLICATE,
            },
        ),
        "morphology": (
            "morphology",
            {
                "morphologyType": cvcuda.MorphologyType.ERODE,
                "maskSize": (given.get("aperture"),) * 2,
                "anchor": (-1, -1),
                "border": cvcuda.Border.REPLICATE,
            },
        ),
        # It can join only four neighbours, and is not charged for numbering the labels 1, 2, 3, ...
        "label": ("label", {"min_thresh": lowest, "bg_label": background}),
    }
    if case.function not in operators:
        return None
    name, keywords = operators[case.function]
    return name, lambda **tensors: getattr(cvcuda, name + "_into")(**tensors, **keywords)


def routes(case: Case, frames: Any, like: Any, threads: int) -> Iterator[Route]:
    out = torch.empty_like(like, dtype=torch.int32 if case.function == "label" else like.dtype)
    most_frames = LARGEST_TENSOR_BYTES // max(frames[0].nbytes, out[0].nbytes)
    stream = cvcuda.as_stream(torch.cuda.current_stream())
    calls = []
    for source, target in zip(frames.split(most_frames), out.split(most_frames), strict=True):
        if (found := operator_for(case, len(source))) is None:
            return
        name, operator = found
        calls.append((operator, *(cvcuda.as_tensor(part.unsqueeze(-1), "NHWC") for part in (source, target))))

    def run() -> Any:
        for operator, source, target in calls:
            operator(dst=target, src=source, stream=stream)
        return out

    yield Route(name, run)
