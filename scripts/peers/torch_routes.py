"""The definitions in PyTorch, which torch.compile turns into kernels for each shape."""

from collections.abc import Callable, Iterator
from typing import Any

import torch
from contest import Case, Route, gaussian_weights

NAME = "torch.compile"
VERSION = torch.__version__


def with_border(frames: Any, width: int) -> Any:
    rows, cols = (torch.arange(-width, n + width, device=frames.device).clamp(0, n - 1) for n in frames.shape[1:])
    return frames[:, rows[:, None], cols]


def sobel(frames: Any) -> Any:
    levels = frames.float()
    smooth, slope = levels[:, :-2] + 2 * levels[:, 1:-1] + levels[:, 2:], levels[:, 2:] - levels[:, :-2]
    gx, gy = smooth[..., 2:] - smooth[..., :-2], slope[..., :-2] + 2 * slope[..., 1:-1] + slope[..., 2:]
    return torch.nn.functional.pad((gx * gx + gy * gy + 0.5).sqrt().clamp(max=255).byte(), (1, 1, 1, 1))


def downsample(frames: Any, weights: list[float]) -> Any:
    _, rows, cols = frames.shape
    wide = with_border(frames, 6).float()
    down = sum(weight * wide[:, i : i + rows : 2] for i, weight in enumerate(weights))
    total: Any = sum(weight * down[..., i : i + cols : 2] for i, weight in enumerate(weights))  # type: ignore[index]
    return total if frames.is_floating_point() else (total / 65536 + 0.5).byte()


def srad_step(j: Any) -> Any:
    variance, mean = torch.var_mean(j, (1, 2), correction=0, keepdim=True)
    speckle = variance / mean**2
    wide = with_border(j, 1)
    north, south, west, east = (
        part - j for part in (wide[:, :-2, 1:-1], wide[:, 2:, 1:-1], wide[:, 1:-1, :-2], wide[:, 1:-1, 2:])
    )
    laplacian = (north + south + west + east) / j
    own = ((north**2 + south**2 + west**2 + east**2) / j**2 / 2 - laplacian**2 / 16) / (1 + laplacian / 4) ** 2
    c = (1 / (1 + (own - speckle) / (speckle * (1 + speckle)))).clamp(0, 1)
    next_c = with_border(c, 1)
    return j + (c * (north + west) + next_c[:, 2:, 1:-1] * south + next_c[:, 1:-1, 2:] * east) / 8


def srad(frames: Any, step: Callable[[Any], Any], iterations: int) -> Any:
    j = (frames / 255).exp()
    for _ in range(iterations):
        j = step(j)
    return 255 * j.log()


def routes(case: Case, frames: Any, like: Any, threads: int) -> Iterator[Route]:
    torch.compiler.reset()
    definition = {"sobel": sobel, "downsample": downsample, "srad": srad_step}.get(case.function)
    if definition is None:
        return
    compiled = torch.compile(definition, dynamic=False)
    if case.function == "srad":
        yield Route("one iteration compiled", lambda: srad(frames, compiled, case.keywords["iterations"]))
    else:
        extras = [gaussian_weights(case.dtype)] if case.function == "downsample" else []
        yield Route("the definition", lambda: compiled(frames, *extras))
