"""Values for each frame, and tables."""

import amasia
import numpy as np
import pytest
from calls import assert_same_table, noise

COLUMNS = ["frame", "label", "area", "top", "left", "bottom", "right", "row", "col", "sum", "min", "max", "mean"]


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
def test_cells_is_its_five_steps(dtype: str) -> None:
    frames = noise((2, 3, 90, 111), dtype)
    labels = amasia.label(amasia.otsu(amasia.morphology(amasia.median(frames, 5), "tophat", 9)))
    table = amasia.cells(frames, aperture=5, background=9)
    assert list(table) == COLUMNS
    assert set(table["frame"]) == set(range(6))
    assert_same_table(table, amasia.measure(labels, frames))
    assert_same_table(amasia.measure(labels.swapaxes(2, 3)), amasia.measure(labels.swapaxes(2, 3).copy()))
    assert_same_table(amasia.cells(np.moveaxis(frames, 1, -1), 5, 9, channel_axis=-1), table)


def test_a_table_grows_until_it_has_every_row() -> None:
    chessboard = np.indices((3, 300, 301)).sum(0) % 2 == 0
    labels, counts = amasia.label(chessboard, connectivity=4, return_counts=True)
    assert counts.tolist() == [45150] * 3
    for frames in np.zeros_like(labels), labels, labels // 1000:
        table = amasia.measure(frames)
        assert list(table) == COLUMNS[:9]
        assert table["area"].sum() == np.count_nonzero(frames)
        assert np.bincount(table["frame"], minlength=3).tolist() == frames.max((1, 2)).tolist()


def test_no_frames_give_empty_columns() -> None:
    table = amasia.cells(np.zeros((0, 9, 9), np.uint16))
    assert [(name, len(column)) for name, column in table.items()] == [(name, 0) for name in COLUMNS]
    assert amasia.otsu(np.zeros((0, 9, 9), np.uint8), return_levels=True)[1].shape == (0,)


@pytest.mark.parametrize("axis", [-1, -2, -3])
def test_each_channel_has_its_own_value(axis: int) -> None:
    planes = noise((2, 3, 20, 30)) // np.uint8([1, 2, 5])[:, None, None]
    masks, levels = amasia.otsu(planes, return_levels=True)
    out = np.moveaxis(np.zeros_like(planes), 1, axis).copy()
    got = amasia.otsu(np.moveaxis(planes, 1, axis).copy(), return_levels=True, channel_axis=axis, out=out)
    assert got[0] is out
    np.testing.assert_array_equal(out, np.moveaxis(masks, 1, axis))
    np.testing.assert_array_equal(got[1], levels, strict=True)


def test_what_cannot_be_measured_is_refused() -> None:
    labels = np.ones((5, 6), np.int32)
    for error, words, call in [
        (ValueError, "one is -1", lambda: amasia.measure(-labels)),
        (ValueError, "one is 16777217", lambda: amasia.measure(labels + 2**24)),
        (TypeError, "uint32 or int32", lambda: amasia.measure(labels > 0)),
        (TypeError, "uint8 or uint16", lambda: amasia.measure(labels, labels.astype("float32"))),
        (ValueError, "shape", lambda: amasia.measure(labels, noise((6, 5)))),
        (ValueError, "two axes", lambda: amasia.measure(labels[0])),
        (ValueError, "channel_axis", lambda: amasia.cells(noise((9, 9, 3)))),
        (ValueError, "background must be an odd", lambda: amasia.cells(noise((9, 9)), background=30)),
        (ValueError, "tophat or blackhat, not 'top'", lambda: amasia.morphology(noise((9, 9)), "top")),
        (TypeError, "operation must be a name", lambda: amasia.morphology(noise((9, 9)), 3)),
    ]:
        with pytest.raises(error, match=words):
            call()
