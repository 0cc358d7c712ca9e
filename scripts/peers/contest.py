"""What is timed, and the ways to do it."""

import importlib
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

TYPES = {"uint8": "u8", "uint16": "u16", "float32": "f32"}
USUAL_TYPES = {"srad": "f32", "cells": "u16"}
DEFAULTS_OF_SUITE_ALONE = {"roi": "all", "sigma_range": 30}


@dataclass(frozen=True)
class Case:
    """A function of the package with its keywords. Peers know only the default downsampling."""

    function: str
    keywords: dict[str, Any] = field(default_factory=dict)
    dtype: str = "uint8"
    tolerance: float = 0  # between two right results
    is_on_spots: bool = False  # in place of the photograph

    @property
    def gives_table(self) -> bool:
        return self.function in ("measure", "cells")

    @property
    def label(self) -> str:
        """As the suite names it, with only what differs from its defaults."""
        parameters = inspect.signature(getattr(importlib.import_module("amasia"), self.function)).parameters
        usual = {name: parameter.default for name, parameter in parameters.items()}
        usual |= DEFAULTS_OF_SUITE_ALONE | {"type": USUAL_TYPES.get(self.function, "u8")}
        given = self.keywords | {"type": TYPES[self.dtype]}
        named = [f"{name.replace('_', '-')} {value}" for name, value in given.items() if usual.get(name) != value]
        return ", ".join([self.function, *named])


CASES = {
    "sobel": Case("sobel"),
    "histeq": Case("histeq"),
    "downsample": Case("downsample"),
    "downsample-f32": Case("downsample", dtype="float32", tolerance=0.004),
    "canny": Case("canny", {"low": 50, "high": 150}),
    "srad": Case("srad", {"iterations": 20, "roi": "all"}, "float32", 0.02),
    "median-3": Case("median", {"aperture": 3}),
    "median-5": Case("median", {"aperture": 5}),
    "median-7": Case("median", {"aperture": 7}),
    "bilateral": Case("bilateral", {"radius": 4, "sigma_space": 3, "sigma_range": 30}, tolerance=1),
    "label": Case("label", {"threshold": 128}),
    "downsample-u16": Case("downsample", dtype="uint16", tolerance=1),
    "bilateral-u16": Case("bilateral", {"radius": 4, "sigma_space": 3, "sigma_range": 30 * 256}, "uint16", 6),
}
USUAL_CASES = list(CASES)
# The peers take seconds for these, so they run only on request.
CASES |= {
    f"median-{aperture}{suffix}": Case("median", {"aperture": aperture}, dtype)
    for suffix, dtype in [("", "uint8"), ("-u16", "uint16"), ("-f32", "float32")]
    for aperture in (3, 5, 7, 9, 15, 31, 101)
}
CASES |= {
    f"erode-{side}-u16": Case("morphology", {"operation": "erode", "aperture": side}, "uint16")
    for side in (3, 15, 31, 101)
}
CASES |= {
    "tophat-31-u16": Case("morphology", {"operation": "tophat", "aperture": 31}, "uint16"),
    "otsu-u16": Case("otsu", dtype="uint16"),
    # This one labels the pixels above the threshold first.
    "measure-u16": Case("measure", {"threshold": 1400}, "uint16", is_on_spots=True),
    "cells": Case("cells", {"aperture": 3, "background": 31}, "uint16", is_on_spots=True),
}


@dataclass(frozen=True)
class Route:
    """One way for a library to do a case. `run` returns its result, and allocates as little as the library lets it.

    For a table, a peer's result is a list with the areas of each frame's objects.
    """

    name: str
    run: Callable[[], Any]


def gaussian_weights(dtype: str) -> list[float]:
    """For sigma 2. Those for bytes sum to 256."""
    weights = np.exp(-(np.arange(-6, 7) ** 2) / 8)
    weights /= weights.sum()
    return list(map(float, np.diff(np.round(256 * np.cumsum([0, *weights]))) if dtype == "uint8" else weights))
