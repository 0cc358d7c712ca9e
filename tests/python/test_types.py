"""16-bit, float and colour data."""

import amasia
import numpy as np
import pytest
from calls import CALLS, assert_agree, noise
from numpy.lib.stride_tricks import sliding_window_view

LEVELS = ["uint8", "uint16", "float32"]


@pytest.mark.parametrize("dtype", LEVELS)
@pytest.mark.parametrize("aperture", [3, 7, 9, 45])
def test_the_median_is_the_middle_of_numpys_sort(dtype: str, aperture: int) -> None:
    frame = np.random.default_rng(aperture).uniform(0, 65535, (30, 70)).astype("uint16").astype(dtype)
    if dtype == "float32":
        frame[frame > 40000], frame[frame < 2000], frame[::3, ::4] = np.nan, -np.nan, -np.inf
    squares = sliding_window_view(np.pad(frame, aperture // 2, "edge"), (aperture, aperture))
    middles = np.sort(squares.reshape(*frame.shape, -1))[..., aperture**2 // 2]
    np.testing.assert_array_equal(amasia.median(frame, aperture), middles)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("name", CALLS)
def test_interleaved_channels_come_out_as_they_would_alone(name: str, channels: int) -> None:
    function, dtype = CALLS[name]
    frames = noise((2, 21, 75, channels), dtype)
    planes = function(np.ascontiguousarray(np.moveaxis(frames, -1, 1)))
    assert_agree(name, function(frames, channel_axis=-1), planes if name == "histogram" else np.moveaxis(planes, 1, -1))


@pytest.mark.parametrize("dtype", LEVELS)
def test_grey_weighs_three_channels_on_any_axis(dtype: str) -> None:
    colours = noise((2, 9, 70, 4), dtype) * (257 if dtype == "uint16" else 1)
    weighed = colours[..., :3] @ np.array([299, 587, 114])
    expected = weighed / 1000 if dtype == "float32" else (weighed + 500) // 1000
    for got in amasia.grey(colours), amasia.grey(colours[..., :3]), amasia.grey(np.moveaxis(colours, -1, 1), 1):
        assert got.dtype == dtype
        np.testing.assert_allclose(got, expected, rtol=1e-6)
    np.testing.assert_array_equal(amasia.grey(colours[..., :2]), colours[..., 0])
    with pytest.raises(ValueError, match="1 to 4 channels"):
        amasia.grey(colours, channel_axis=2)


@pytest.mark.parametrize("dtype", LEVELS)
@pytest.mark.parametrize("threshold", [-np.inf, -1e300, -0.5, 0.1, 99.5, 255, 300, 65535, 1e300, np.inf])
def test_label_takes_any_real_threshold(dtype: str, threshold: float) -> None:
    levels = [0, 0.1, 99, 100, 255, 301, 65535, -3, np.inf, -np.inf, np.nan][: {"uint8": 5, "uint16": 7}.get(dtype)]
    frame = np.array([levels]).astype(dtype)
    np.testing.assert_array_equal(amasia.label(frame, threshold=threshold) > 0, frame.astype(float) > threshold)


def test_signed_samples_become_unsigned_ones() -> None:
    scan = np.int16([[-32768, -1000, 32767]])
    assert amasia.convert(scan, "uint16", -32768, 32767).tolist() == [[0, 31768, 65535]]
    with pytest.raises(ValueError, match="high"):
        amasia.convert(scan)
    with pytest.raises(TypeError, match="amasia.convert"):
        amasia.median(scan)


def test_a_histogram_of_16_bits_has_every_level() -> None:
    frame = np.random.default_rng(1).integers(0, 65536, (600, 700), np.uint16)
    np.testing.assert_array_equal(amasia.histogram(frame), np.bincount(frame.ravel(), minlength=65536))
