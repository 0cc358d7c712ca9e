"""A call that could mean two things is refused, and an error names its argument."""

import inspect

import amasia
import array_api_strict
import numpy as np
import pytest
from calls import CALLS, assert_agree, noise
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

every_call = pytest.mark.parametrize("name", CALLS)
GREY = noise((20, 30))
FLOATS = noise((20, 30), "float32")


@every_call
@pytest.mark.parametrize("shape", [(9, 14, 3), (9, 14, 1), (2, 9, 14, 4)])
def test_what_may_be_colour_needs_a_channel_axis(name: str, shape: tuple[int, ...]) -> None:
    function, dtype = CALLS[name]
    with pytest.raises(ValueError, match=r"channel_axis=-1\).*channel_axis=None\)"):
        function(noise(shape, dtype))


@every_call
@given(st.lists(st.integers(2, 7), min_size=3, max_size=5), st.data())
def test_each_channel_comes_out_as_it_would_alone(name: str, shape: list[int], data: st.DataObject) -> None:
    function, dtype = CALLS[name]
    axis = data.draw(st.integers(-len(shape), len(shape) - 1))
    frames = noise(tuple(shape), dtype)
    alone = [function(channel, channel_axis=None) for channel in np.moveaxis(frames, axis, 0)]
    place = min(axis % len(shape), len(shape) - 3) if name == "histogram" else axis
    expected = np.stack(alone, place)
    result = function(frames, channel_axis=axis)
    assert_agree(name, result, expected)
    assert result.flags.c_contiguous
    out = np.zeros_like(expected)
    assert function(frames, channel_axis=axis, out=out) is out
    assert_agree(name, out, expected)


def test_errors_in_colour_speak_of_the_callers_shapes() -> None:
    rgb = noise((9, 14, 3))
    with pytest.raises(ValueError, match=r"shape \(5, 7, 3\)"):
        amasia.downsample(rgb, channel_axis=-1, out=np.empty((3, 5, 7), np.uint8))
    with pytest.raises(ValueError, match="overlaps"):
        amasia.median(rgb, channel_axis=-1, out=rgb)
    for frames, axis in [(rgb, 3), (rgb, -4), (GREY, -1)]:
        with pytest.raises(ValueError, match="channel_axis"):
            amasia.median(frames, channel_axis=axis)


@pytest.mark.parametrize("take", [np.asarray, array_api_strict.asarray])
@pytest.mark.parametrize(
    ("advice", "function", "frames", "arguments"),
    [
        (r"srad\(frames, roi=", amasia.srad, FLOATS, ()),
        ("one pixel", amasia.srad, FLOATS, (5, 0.5, (5, 5, 9, 9))),
        ("one pixel", amasia.srad, FLOATS, (5, 0.5, np.s_[5:6, -1:])),
        ("roi's slice", amasia.srad, FLOATS, (5, 0.5, np.s_[40:80, :])),
        ("roi is two slices", amasia.srad, FLOATS, (5, 0.5, np.s_[::2, :])),
        (r"bilateral\(frames, sigma_range=", amasia.bilateral, FLOATS / 255, ()),
        (r"convert\(frames, high=4095", amasia.convert, np.uint16(GREY) * 16, ()),
        (r"convert\(frames, high=4095", amasia.convert, np.uint16(GREY) * 16, ("uint8", 100)),
        ("connectivity=8", amasia.label, GREY > 99, (8,)),
        ("connectivity=4", amasia.label, np.uint8(GREY > 99), (4,)),
        ("takes no threshold", amasia.label, GREY > 99, (0.5,)),
        ("threshold must be a number", amasia.label, GREY, (np.nan,)),
    ],
)
def test_defaults_never_guess(take: object, advice: str, function: object, frames: object, arguments: tuple) -> None:
    with pytest.raises(ValueError, match=advice):
        function(take(frames), *arguments)


@pytest.mark.parametrize(
    ("slices", "bounds"),
    [(np.s_[2:9, 4:20], (2, 8, 4, 19)), (np.s_[-5:, :-3], (15, 19, 0, 26)), (np.s_[:99, :], "all")],
)
def test_a_region_may_be_slices(slices: tuple[slice, slice], bounds: object) -> None:
    expected = amasia.srad(FLOATS, 5, roi=bounds)
    assert_array_equal(amasia.srad(FLOATS, 5, roi=slices), expected)
    in_colour = amasia.srad(np.dstack([FLOATS] * 3), 5, roi=slices, channel_axis=-1)
    assert_allclose(in_colour[..., 1], expected, rtol=0, atol=0.01)


@given(st.one_of(st.floats(-3, 260), st.floats(allow_nan=False), st.sampled_from([np.median(GREY), GREY[0, 0], 8, -1])))
def test_a_threshold_is_any_real_number(threshold: float) -> None:
    expected, _ = ndimage.label(GREY.astype(float) > threshold, np.ones((3, 3)))
    assert_array_equal(amasia.label(GREY, threshold=threshold), expected)


@every_call
@pytest.mark.parametrize(
    "wrong", ["x", 3.5, 2.0, [1, 2], np.ones(2), 10**400, -(2**31), 1j, np.nan], ids=lambda a: f"{a!s:.9}"
)
def test_an_error_names_its_argument(name: str, wrong: object) -> None:
    function, dtype = CALLS[name]
    for argument in list(inspect.signature(function).parameters)[1:]:
        try:
            function(noise((9, 14), dtype), **{argument: wrong})
        except (TypeError, ValueError) as error:
            assert argument.rstrip("_") in str(error)
            assert "_native" not in str(error)
            assert len(str(error)) < 300
        else:
            assert isinstance(wrong, float) or wrong == -(2**31), f"{argument} took it"
            assert argument not in ("aperture", "radius", "factor", "iterations", "threads", "channel_axis")


@pytest.mark.parametrize("variant", ["plain", "tuned"])
def test_the_bilateral_filter_takes_any_unit_and_no_data(variant: str) -> None:
    right = amasia.bilateral(FLOATS, sigma_range=30, variant=variant)
    small = amasia.bilateral(FLOATS * np.float32(1e-12), sigma_range=30e-12, variant=variant)
    assert_allclose(small * 1e12, right, rtol=0, atol=0.01)
    holed = np.full((21, 40), 100, np.float32)
    holed[10, 20] = -3.4e38
    assert_array_equal(amasia.bilateral(holed, sigma_range=30, variant=variant), holed)
