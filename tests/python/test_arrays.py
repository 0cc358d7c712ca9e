"""Shapes, strides, `out` and errors, on NumPy's arrays."""

import tracemalloc

import amasia
import array_api_strict
import numpy as np
import pytest
from calls import CALLS, assert_agree, noise
from hypothesis import given
from hypothesis import strategies as st

every_call = pytest.mark.parametrize("name", CALLS)


@st.composite
def placed(draw: st.DrawFn, values: np.ndarray) -> np.ndarray:
    """The same values inside a larger array, with the axes in any order, at any step and in either direction."""
    order = draw(st.one_of(st.just(range(values.ndim)), st.permutations(range(values.ndim))))
    steps = [draw(st.sampled_from([1, 1, 1, 1, 2, -1])) for _ in order]
    margins = [draw(st.integers(0, 2)) for _ in order]
    whole = np.full([values.shape[axis] * abs(steps[axis]) + margins[axis] for axis in order], 77, values.dtype)
    view = whole.transpose(np.argsort(order))
    view = view[tuple(slice(margin, None) for margin in margins)][tuple(slice(None, None, step) for step in steps)]
    view[...] = values
    return view


@every_call
@given(st.data(), st.lists(st.integers(1, 3), max_size=3), st.integers(1, 20), st.integers(1, 70))
def test_any_strides_give_each_frames_own_result(
    name: str, data: st.DataObject, batch: list[int], rows: int, cols: int
) -> None:
    function, dtype = CALLS[name]
    values = noise((*batch, rows, cols), dtype)
    each = [function(frame) for frame in values.reshape(-1, rows, cols)]
    expected = np.stack(each).reshape(*batch, *each[0].shape)
    frames = data.draw(placed(values))
    frames.flags.writeable = False
    assert_agree(name, function(frames, channel_axis=None), expected)

    out = data.draw(placed(np.zeros_like(expected)))
    assert function(frames, channel_axis=None, out=out, threads=3) is out
    assert_agree(name, out, expected)
    out[...] = 77
    assert (out.base == 77).all(), "bytes outside out changed"


@every_call
def test_arrays_as_files_and_broadcasting_leave_them(name: str) -> None:
    function, dtype = CALLS[name]
    values = noise((9, 14), dtype)
    expected = function(values)
    assert_agree(name, function(values.astype(values.dtype.newbyteorder(">"))), expected)
    assert_agree(name, function(np.frombuffer(b"x" + values.tobytes(), dtype, offset=1).reshape(9, 14)), expected)
    assert_agree(name, function(np.broadcast_to(values, (2, 3, 9, 14)))[1, 2], expected)
    assert_agree(name, function(np.broadcast_to(values[0], (9, 14))), function(np.tile(values[0], (9, 1))))
    assert function(np.zeros((3, 0, 9, 14), dtype)).shape == (3, 0, *expected.shape)


def test_crops_and_strided_frames_are_not_copied() -> None:
    frames = noise((6, 2, 500, 500))[::2, 1, 3:-5, 7:-9]
    out = np.empty((3, 600, 600), np.uint8)[:, 1:493, 3:487]
    tracemalloc.start()
    amasia.sobel(frames, out=out)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10_000


def test_one_channel_may_go_into_another() -> None:
    image = noise((20, 30, 3))
    amasia.median(image[..., 0], out=image[..., 1])
    np.testing.assert_array_equal(image[..., 1], amasia.median(image[..., 0].copy()))


def test_any_array_with_dlpack_comes_back_as_its_own_kind() -> None:
    frames = array_api_strict.asarray(noise((2, 9, 14)))
    result = amasia.sobel(frames)
    assert type(result) is type(frames)
    np.testing.assert_array_equal(np.from_dlpack(result), amasia.sobel(noise((2, 9, 14))))


SQUARE = noise((8, 8))


@pytest.mark.parametrize(
    ("error", "advice", "frames", "keywords"),
    [
        (TypeError, "amasia.convert", SQUARE.astype(np.int16), {}),
        (TypeError, "not float64: cast it to float32", SQUARE.astype(float), {}),
        (TypeError, "cast it to float32", SQUARE.astype(object), {}),
        (TypeError, "cast it to float32", SQUARE.astype(np.longdouble), {}),
        (TypeError, "numpy.asarray", [[1, 2]], {}),
        (TypeError, "mask", np.ma.masked_equal(SQUARE, 1), {}),
        (ValueError, "two axes", SQUARE[0], {}),
        (ValueError, "two axes", np.zeros((), np.uint8), {}),
        (ValueError, "at least 1", SQUARE[:0], {}),
        (ValueError, "an odd number from 3 to 101", SQUARE, {"aperture": 4}),
        (ValueError, "'tuned' or 'plain'", SQUARE, {"variant": "fast"}),
        (ValueError, "from 1 to", SQUARE, {"threads": 0}),
        (ValueError, "overlaps", SQUARE, {"out": SQUARE}),
        (ValueError, "overlaps", SQUARE.T, {"out": SQUARE[::-1]}),
        (ValueError, "overlaps", SQUARE[:-1], {"out": SQUARE[1:]}),
        (ValueError, "read-only", SQUARE, {"out": np.frombuffer(bytes(64), np.uint8).reshape(8, 8)}),
        (ValueError, r"shape \(8, 8\)", SQUARE, {"out": np.empty((8, 9), np.uint8)}),
        (TypeError, "gives uint8", SQUARE, {"out": np.empty((8, 8), np.float32)}),
        (TypeError, "same kind", SQUARE, {"out": [0]}),
    ],
)
def test_errors_say_what_to_do(error: type[Exception], advice: str, frames: object, keywords: dict) -> None:
    with pytest.raises(error, match=advice):
        amasia.median(frames, **keywords)
    np.testing.assert_array_equal(SQUARE, noise((8, 8)))


@pytest.mark.parametrize("level", [np.nan, np.inf, 65535, -20000])
def test_srad_names_the_frame_with_a_level_out_of_range(level: float) -> None:
    frames = noise((4, 8, 9), "float32")
    frames[2, 5, 6] = level
    with pytest.raises(ValueError, match=r"frame 2 .*amasia\.convert"):
        amasia.srad(frames, roi="all")


def test_too_large_a_batch_is_a_memory_error() -> None:
    with pytest.raises(MemoryError):
        amasia.label(np.broadcast_to(np.zeros((8192, 8192), np.uint8), (1 << 20, 8192, 8192)))
