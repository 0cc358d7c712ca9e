"""Sobel in NumPy: amasia run --algorithms sobel --with sobel_numpy.py"""

from typing import Any

import numpy as np
from amasia import benchmark


def sobel(frames: Any, out: Any, stream: int) -> None:
    levels, edges = np.from_dlpack(frames).astype(np.int32), np.from_dlpack(out)
    columns = levels[:, :-2] + 2 * levels[:, 1:-1] + levels[:, 2:]
    rows = levels[..., :-2] + 2 * levels[..., 1:-1] + levels[..., 2:]
    gx, gy = columns[..., 2:] - columns[..., :-2], rows[:, 2:] - rows[:, :-2]
    edges[...] = 0
    edges[:, 1:-1, 1:-1] = np.minimum(np.sqrt(gx * gx + gy * gy), 255)


benchmark.main("sobel", "numpy", lambda parameters, shape: sobel)
