"""The ten functions. docs/python.md has what they share."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from . import _native
from ._dispatch import Array, apply

Variant = Literal["tuned", "plain"]


def dtype_name(dtype: Any) -> str:
    name = str(dtype).removeprefix("torch.")
    return name if name.isidentifier() else str(np.dtype(dtype).name)


def sobel(frames: Array, *, out: Array | None = None, variant: Variant = "tuned", threads: int | None = None) -> Array:
    """The strength of each pixel's edge, up to 255, from uint8. The outermost pixels are 0.

    >>> sobel(np.uint8([[0, 0, 10], [0, 0, 10], [0, 0, 10]]))[1].tolist()
    [0, 40, 0]
    """
    return apply(_native.sobel(), frames, out, variant, threads)


def histeq(frames: Array, *, out: Array | None = None, variant: Variant = "tuned", threads: int | None = None) -> Array:
    """Histogram equalization of uint8. Each frame's lowest level becomes 0, and its highest 255.

    >>> histeq(np.uint8([[10, 11, 12, 13]])).tolist()
    [[0, 85, 170, 255]]
    """
    return apply(_native.histeq(), frames, out, variant, threads)


def histogram(
    frames: Array, *, out: Array | None = None, variant: Variant = "tuned", threads: int | None = None
) -> Array:
    """How many pixels of each uint8 frame have each level, as uint32 of the shape (..., 256).

    >>> histogram(np.uint8([[0, 2], [2, 2]]))[:4].tolist()
    [1, 0, 3, 0]
    """
    return apply(_native.histogram(), frames, out, variant, threads)


def downsample(
    frames: Array,
    factor: int = 2,
    sigma: float | None = None,
    *,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
) -> Array:
    """A Gaussian blur of uint8 or float32, of which every `factor`-th row and column is kept.

    `factor` is 1 to 32. `sigma` is 0, for no blur, to 32, and is the factor by default.

    >>> downsample(np.zeros((100, 480, 640), np.uint8), factor=4).shape
    (100, 120, 160)
    """
    return apply(_native.downsample(factor, sigma), frames, out, variant, threads)


def canny(
    frames: Array,
    low: float = 50,
    high: float = 150,
    aperture: int = 3,
    l2: bool = False,
    *,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
) -> Array:
    """Canny's edges of uint8, as 255 on 0: the same bits as cv2.Canny.

    An edge is stronger than `low`, and is joined to one that is stronger than `high`. `aperture` is 3, 5 or 7. With `l2`,
    the strength is Euclidean.

    >>> canny(np.uint8([[0, 0, 0, 200, 200]] * 3), low=40, high=120)[1].tolist()
    [0, 0, 255, 0, 0]
    """
    return apply(_native.canny(low, high, aperture, bool(l2)), frames, out, variant, threads)


def srad(
    frames: Array,
    iterations: int = 100,
    lambda_: float = 0.5,
    roi: Sequence[int] | None = None,
    *,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
) -> Array:
    """Speckle-reducing anisotropic diffusion of float32, with levels near 0 to 255.

    `lambda_` is the step, above 0 and at most 1. `roi` is where the speckle is measured: the first row, last row, first
    column and last column. A level outside -9000 to 10900 is a ValueError, so the call waits for a GPU.

    >>> speckled = np.float32(np.random.default_rng(1).uniform(80, 120, (64, 64)))
    >>> bool(srad(speckled, iterations=20).std() < speckled.std() / 2)
    True
    """
    return apply(_native.srad(iterations, lambda_, roi), frames, out, variant, threads)


def median(
    frames: Array,
    aperture: int = 5,
    *,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
) -> Array:
    """The middle level of the square around each pixel of uint8. `aperture` is its side: 3, 5 or 7.

    >>> median(np.uint8([[5, 5, 5], [5, 200, 5], [5, 5, 5]]), aperture=3)[1].tolist()
    [5, 5, 5]
    """
    return apply(_native.median(aperture), frames, out, variant, threads)


def bilateral(
    frames: Array,
    radius: int = 4,
    sigma_space: float = 3,
    sigma_range: float = 30,
    *,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
) -> Array:
    """Smoothing of uint8 or float32 that keeps edges.

    Each pixel becomes a mean of the disc around it, whose `radius` is 1 to 15. A neighbour counts less the further away
    it is, by `sigma_space` in pixels, and the more it differs, by `sigma_range` in levels.

    >>> bilateral(np.uint8([[10, 10, 10, 200, 200]]), sigma_range=20).tolist()
    [[10, 10, 10, 200, 200]]
    """
    return apply(_native.bilateral(radius, sigma_space, sigma_range), frames, out, variant, threads)


def label(
    frames: Array,
    threshold: int = 0,
    connectivity: int = 8,
    *,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
) -> Array:
    """Numbers the connected parts of each frame of uint8 or bool 1, 2, 3, ..., as uint32.

    Pixels above `threshold` are the foreground, and the others get 0. `connectivity` is 4, or 8 to join pixels that touch
    at a corner. Parts are numbered in the order of their first pixels, as by scipy.ndimage.label.

    >>> label(np.uint8([[9, 0, 9], [9, 0, 0]])).tolist()
    [[1, 0, 2], [1, 0, 0]]
    """
    return apply(_native.label(threshold, connectivity), frames, out, variant, threads)


def convert(
    frames: Array,
    dtype: object = "uint8",
    low: float = 0,
    high: float = 255,
    *,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
) -> Array:
    """Changes uint8, uint16 or float32 to uint8 or float32, as 255 (level - low) / (high - low).

    `dtype` is a name, or a type of NumPy or PyTorch. A float32 result is not clamped. A uint8 one is rounded half up and
    clamped, and NaN gives 0.

    >>> convert(np.uint16([[0, 2048, 4095]]), dtype="uint8", high=4095).tolist()
    [[0, 128, 255]]
    """
    return apply(_native.convert(dtype_name(dtype), low, high), frames, out, variant, threads)
