"""The frames that all routes get."""

from typing import Any

import cv2
import numpy as np
from contest import Case


def frames_from(photograph: Any, shape: str) -> Any:
    """As the suite makes them: frame i is rolled up and left by i pixels, and repeated to the size."""
    count, rows, cols = map(int, shape.split("x"))
    wide = np.pad(photograph, ((0, rows + count), (0, cols + count)), "wrap")
    return np.stack([wide[i : i + rows, i : i + cols] for i in range(count)])


def samples_from(levels: Any, dtype: str) -> Any:
    """As in the suite, 16 bits have the level in their high byte and noise in the low one."""
    if dtype != "uint16":
        return levels.astype(dtype)
    return levels.astype(dtype) * 256 + np.random.default_rng(1).integers(0, 256, levels.shape, np.uint16)


def spots(shape: str) -> Any:
    """Fluorescent cells in 12 bits: about 3500 blurred spots in 2048 by 2048, on a slope, with noise."""
    count, rows, cols = map(int, shape.split("x"))
    random = np.random.default_rng(1)
    stars = (random.random((rows + count, cols + count)) < 0.001).astype(np.float32)
    glow = cv2.GaussianBlur(stars, (0, 0), 2.5) * 7e4 + random.normal(0, 25, stars.shape)
    slope = np.linspace(300, 700, cols)
    return np.stack([(glow[i : i + rows, i : i + cols] + slope).clip(0, 4095).astype(np.uint16) for i in range(count)])


def input_of(case: Case, photograph: Any, shape: str) -> Any:
    return spots(shape) if case.is_on_spots else samples_from(frames_from(photograph, shape), case.dtype)
