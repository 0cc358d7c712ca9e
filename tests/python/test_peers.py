"""Each function against OpenCV, SciPy or NumPy."""

import doctest
from fractions import Fraction
from types import ModuleType

import amasia
import cv2
import numpy as np
import pytest
from calls import noise
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

images = st.builds(noise, st.tuples(st.integers(1, 90), st.integers(1, 150)), seed=st.integers(0, 99))
variants = st.sampled_from(["plain", "tuned"])
apertures = st.sampled_from([3, 5, 7])


@given(images, variants)
def test_sobel(image: np.ndarray, variant: str) -> None:
    gx, gy = (ndimage.sobel(image.astype(float), axis) for axis in (1, 0))
    expected = np.zeros_like(image)
    expected[1:-1, 1:-1] = np.minimum(np.floor(np.sqrt(gx * gx + gy * gy)), 255)[1:-1, 1:-1]
    assert_array_equal(amasia.sobel(image, variant=variant), expected)


@given(images, variants)
def test_histeq_and_histogram(image: np.ndarray, variant: str) -> None:
    assert_array_equal(amasia.histogram(image, variant=variant), np.bincount(image.ravel(), minlength=256))
    # OpenCV rounds halves to even, in floats.
    assert_allclose(amasia.histeq(image, variant=variant).astype(int), cv2.equalizeHist(image), rtol=0, atol=1)


@given(images, variants, st.integers(1, 6), st.sampled_from([1.0, 2.0, 3.0]))
def test_downsample(image: np.ndarray, variant: str, factor: int, sigma: float) -> None:
    levels = image.astype(np.float32)
    expected = ndimage.gaussian_filter(levels, sigma, mode="nearest", truncate=3)[::factor, ::factor]
    assert_allclose(amasia.downsample(levels, factor, sigma, variant=variant), expected, rtol=0, atol=1e-3)
    in_bytes = cv2.GaussianBlur(image, (0, 0), sigma, borderType=cv2.BORDER_REPLICATE)[::factor, ::factor]
    assert_allclose(amasia.downsample(image, factor, sigma, variant=variant).astype(int), in_bytes, rtol=0, atol=1)


@given(images, variants, apertures, st.booleans())
def test_canny(image: np.ndarray, variant: str, aperture: int, l2: bool) -> None:
    low = 200 * 4 ** (aperture - 3)
    expected = cv2.Canny(image, low, 3 * low, apertureSize=aperture, L2gradient=l2)
    assert_array_equal(amasia.canny(image, low, 3 * low, aperture, l2, variant=variant), expected)


@given(variants, st.integers(0, 4), st.sampled_from([0.25, 1.0]))
def test_srad(variant: str, iterations: int, step: float) -> None:
    image = noise((30, 41), "float32")
    j = np.exp(image.astype(float) / 255)
    for _ in range(iterations):
        speckle = j[2:21, 5:31].var() / j[2:21, 5:31].mean() ** 2
        wide = np.pad(j, 1, "edge")
        north, south, west, east = wide[:-2, 1:-1] - j, wide[2:, 1:-1] - j, wide[1:-1, :-2] - j, wide[1:-1, 2:] - j
        laplacian = (north + south + west + east) / j
        own = ((north**2 + south**2 + west**2 + east**2) / j**2 / 2 - laplacian**2 / 16) / (1 + laplacian / 4) ** 2
        c = np.pad(np.clip(1 / (1 + (own - speckle) / (speckle * (1 + speckle))), 0, 1), (0, 1), "edge")
        j = j + step / 4 * (c[:-1, :-1] * (north + west) + c[1:, :-1] * south + c[:-1, 1:] * east)
    got = amasia.srad(image, iterations, step, roi=(2, 20, 5, 30), variant=variant)
    assert_allclose(got, 255 * np.log(j), rtol=0, atol=0.01)


@given(images, variants, apertures)
def test_median(image: np.ndarray, variant: str, aperture: int) -> None:
    expected = ndimage.median_filter(image, aperture, mode="nearest")
    assert_array_equal(amasia.median(image, aperture, variant=variant), expected)


@given(images, variants, st.integers(1, 7))
def test_bilateral(image: np.ndarray, variant: str, radius: int) -> None:
    expected = cv2.bilateralFilter(image, 2 * radius + 1, 40, 2.5, borderType=cv2.BORDER_REPLICATE)
    assert_allclose(amasia.bilateral(image, radius, 2.5, 40, variant=variant).astype(int), expected, rtol=0, atol=1)


@given(images, variants, st.integers(0, 255), st.sampled_from([4, 8]))
def test_label(image: np.ndarray, variant: str, threshold: int, connectivity: int) -> None:
    expected, _ = ndimage.label(image > threshold, ndimage.generate_binary_structure(2, connectivity // 4))
    assert_array_equal(amasia.label(image, threshold, connectivity, variant=variant), expected)
    assert_array_equal(amasia.label(image > threshold, connectivity=connectivity, variant=variant), expected)


@given(images, variants, st.sampled_from(["uint8", "uint16", "float32"]))
def test_convert(image: np.ndarray, variant: str, dtype: str) -> None:
    exact = 255 * (image.astype(float) - 20) / 180
    levels = image.astype(dtype)
    assert_allclose(amasia.convert(levels, np.float32, 20, 200, variant=variant), exact, rtol=0, atol=1e-3)
    assert_allclose(amasia.convert(levels, "uint8", 20, 200, variant=variant), exact.clip(0, 255), rtol=0, atol=0.501)
    assert_array_equal(amasia.convert(levels, high=255, variant=variant), image)


@given(
    images, variants, st.sampled_from(["erode", "dilate", "open", "close", "tophat", "blackhat"]), st.integers(0, 40)
)
def test_morphology(image: np.ndarray, variant: str, operation: str, reach: int) -> None:
    code, square = getattr(cv2, f"MORPH_{operation.upper()}"), np.ones((2 * reach + 1,) * 2, np.uint8)
    for levels in image, image * np.uint16(257), image / np.float32(7), image > 30:
        expected = cv2.morphologyEx(
            levels.view(np.uint8) if levels.dtype == bool else levels, code, square, borderType=cv2.BORDER_REPLICATE
        )
        assert_array_equal(
            amasia.morphology(levels, operation, 2 * reach + 1, variant=variant),
            expected.view(levels.dtype),
            strict=True,
        )


@given(images, variants, st.sampled_from([np.uint8(1), np.uint16(257)]))
def test_otsu(image: np.ndarray, variant: str, scale: np.integer) -> None:
    levels = image * scale

    def merit(level: int) -> Fraction:
        dark, bright = levels[levels <= level], levels[levels > level]
        return Fraction((int(dark.sum()) * bright.size - int(bright.sum()) * dark.size) ** 2, dark.size * bright.size)

    expected = max(np.unique(levels)[:-1], key=merit, default=levels[0, 0])
    mask, level = amasia.otsu(levels, return_levels=True, variant=variant)
    assert (level.shape, level.dtype, level) == ((), levels.dtype, expected)
    assert_array_equal(mask, 255 * (levels > expected))


@given(images, variants)
def test_measure(image: np.ndarray, variant: str) -> None:
    labels = np.int32(image // 40) * 701
    table = amasia.measure(labels, image, variant=variant)
    present = np.unique(labels[labels > 0])
    assert_array_equal(table["label"], present)
    for i, label in enumerate(present):
        (ys, xs), own = np.nonzero(labels == label), image[labels == label]
        box = [ys.min(), xs.min(), ys.max() + 1, xs.max() + 1]
        expected = [0, label, own.size, *box, ys.mean(), xs.mean(), own.sum(), own.min(), own.max(), own.mean()]
        assert [column[i] for column in table.values()] == expected


@pytest.mark.parametrize("module", [amasia._functions, amasia._objects])
def test_the_docstrings_examples(module: ModuleType) -> None:
    failed, attempted = doctest.testmod(module, extraglobs={"np": np})
    assert failed == 0
    assert attempted >= 8
