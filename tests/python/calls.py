"""One call of each function, for the tests that apply to them all."""

from functools import partial

import amasia
import numpy as np

CALLS = {
    "sobel": (amasia.sobel, "uint8"),
    "histeq": (amasia.histeq, "uint8"),
    "histogram": (amasia.histogram, "uint8"),
    "downsample": (partial(amasia.downsample, factor=3), "uint8"),
    "downsample far": (partial(amasia.downsample, factor=8), "uint8"),
    "downsample floats": (amasia.downsample, "float32"),
    "canny": (partial(amasia.canny, low=300, high=900), "uint8"),
    "srad": (partial(amasia.srad, iterations=3, roi="all"), "float32"),
    "median": (amasia.median, "uint8"),
    "median wide": (partial(amasia.median, aperture=11), "uint16"),
    "bilateral": (partial(amasia.bilateral, radius=2), "uint8"),
    "bilateral floats": (partial(amasia.bilateral, sigma_range=30), "float32"),
    "label": (partial(amasia.label, threshold=150), "uint8"),
    "morphology": (partial(amasia.morphology, operation="tophat", aperture=9), "uint16"),
    "otsu": (amasia.otsu, "uint16"),
    "convert": (partial(amasia.convert, dtype="float32", low=3, high=700), "uint16"),
}


def noise(shape: tuple[int, ...], dtype: str = "uint8", seed: int = 1) -> np.ndarray:
    return np.random.default_rng(seed).integers(0, 256, shape).astype(dtype)


def assert_agree(name: str, got: np.ndarray, expected: np.ndarray) -> None:
    """Integers are exact, apart from the bilateral filter's rounding."""
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    tolerance = 0.01 if got.dtype == np.float32 else 1 if name == "bilateral" else 0
    np.testing.assert_allclose(got.astype(float), expected.astype(float), rtol=0, atol=tolerance)


def assert_same_table(got: dict[str, np.ndarray], expected: dict[str, np.ndarray]) -> None:
    assert list(got) == list(expected)
    assert len(expected["label"]) > 0
    for name, column in expected.items():
        np.testing.assert_array_equal(got[name], column, strict=True)
