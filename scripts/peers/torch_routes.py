"""The definitions in PyTorch, which torch.compile turns into kernels for each shape."""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import product
from typing import Any

import torch
from contest import Case, Route, gaussian_weights

NAME = "torch.compile"
VERSION = torch.__version__
# Adding a border inside the kernel makes it many times slower, so these routes get a padded input for nothing.
BORDER_GIVEN = "not charged for the border"
# By default, a long expression is cut up, and its parts go through memory.
IN_ONE_KERNEL = {
    "max_fusion_size": 1000,
    "realize_reads_threshold": 1000,
    "realize_acc_reads_threshold": 1000,
    "realize_opcount_threshold": 10000,
}


def with_border(frames: Any, width: int) -> Any:
    rows, cols = (torch.arange(-width, n + width, device=frames.device).clamp(0, n - 1) for n in frames.shape[1:])
    return frames[:, rows[:, None], cols]


def sobel(frames: Any) -> Any:
    levels = frames.float()
    smooth, slope = levels[:, :-2] + 2 * levels[:, 1:-1] + levels[:, 2:], levels[:, 2:] - levels[:, :-2]
    gx, gy = smooth[..., 2:] - smooth[..., :-2], slope[..., :-2] + 2 * slope[..., 1:-1] + slope[..., 2:]
    return torch.nn.functional.pad((gx * gx + gy * gy + 0.5).sqrt().clamp(max=255).byte(), (1, 1, 1, 1))


def downsample(wide: Any, weights: list[float]) -> Any:
    rows, cols = (n - 12 for n in wide.shape[1:])
    down = sum(weight * wide[:, i : i + rows : 2].float() for i, weight in enumerate(weights))
    total: Any = sum(weight * down[..., i : i + cols : 2] for i, weight in enumerate(weights))  # type: ignore[index]
    return total if wide.is_floating_point() else (total / 65536 + 0.5).byte()


def middle(a: Any, b: Any, c: Any) -> Any:
    return a.minimum(b).maximum(a.maximum(b).minimum(c))


def median_3(wide: Any) -> Any:
    """With each column sorted, it is the middle of the largest low, the middle middle and the least high."""
    rows, cols = (n - 2 for n in wide.shape[1:])
    columns = [[wide[:, y : y + rows, x : x + cols] for y in range(3)] for x in range(3)]
    low = reduce(torch.maximum, [reduce(torch.minimum, column) for column in columns])
    high = reduce(torch.minimum, [reduce(torch.maximum, column) for column in columns])
    return middle(low, middle(*(middle(*column) for column in columns)), high)


def bilateral(wide: Any, radius: int, sigma_space: float, sigma_range: float) -> Any:
    rows, cols = (n - 2 * radius for n in wide.shape[1:])
    centre = wide[:, radius:-radius, radius:-radius].float()
    weights = total = torch.zeros_like(centre)
    for y, x in product(range(2 * radius + 1), repeat=2):
        if (square := (y - radius) ** 2 + (x - radius) ** 2) <= radius**2:
            other = wide[:, y : y + rows, x : x + cols].float()
            weight = ((other - centre).square() * (-0.5 / sigma_range**2) - square / 2 / sigma_space**2).exp()
            weights, total = weights + weight, total + weight * other
    return (total / weights + 0.5).byte()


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
    compiled = partial(torch.compile, dynamic=False)
    if case.function == "srad":
        yield Route("one iteration compiled", partial(srad, frames, compiled(srad_step), case.keywords["iterations"]))
    elif case.function == "sobel":
        yield Route("the definition", partial(compiled(sobel), frames))
    elif case.function == "downsample":
        weights = gaussian_weights(case.dtype)
        yield Route(BORDER_GIVEN, partial(compiled(downsample), with_border(frames, 6), weights))
    elif case.keywords == {"aperture": 3}:
        yield Route(BORDER_GIVEN, partial(compiled(median_3), with_border(frames, 1)))
    elif case.function == "bilateral":
        wide = with_border(frames, case.keywords["radius"])
        yield Route(BORDER_GIVEN, partial(compiled(bilateral, options=IN_ONE_KERNEL), wide, **case.keywords))
