"""The ways to write SRAD's region."""

from typing import Any

from ._arguments import ChannelAxis, whole
from ._colour import axis_among_pixels
from ._dispatch import known

ROI_ADVICE = (
    "pass the rows and columns of a patch that holds nothing but speckle, as in srad(frames, roi=np.s_[40:80, 100:160])."
    ' roi="all" takes the whole frame, as Rodinia does, and blurs edges too'
)


def bounds_of(roi: Any, frames: Any, channel_axis: ChannelAxis) -> tuple[int, ...] | None:
    """The first and last row and column, or None for the whole frame."""
    if roi is None:
        raise ValueError(f"srad needs roi, where it measures the speckle: {ROI_ADVICE}")
    if isinstance(roi, str) and roi == "all":
        return None
    parts = () if isinstance(roi, str) or not hasattr(roi, "__iter__") else tuple(roi)
    if len(parts) == 4:
        bounds = tuple(whole("each bound of roi", part) for part in parts)
    elif len(parts) == 2 and all(isinstance(part, slice) and part.step in (None, 1) for part in parts):
        rows, cols = frame_shape(known(frames).shape, channel_axis)
        bounds = (*ends_of(parts[0], rows), *ends_of(parts[1], cols))
    else:
        raise ValueError(f'roi is two slices without steps, four bounds or "all", not {roi!r:.60}')
    if bounds[0] == bounds[1] and bounds[2] == bounds[3]:
        raise ValueError(f"the roi is one pixel, which has no speckle: {ROI_ADVICE}")
    return bounds


def ends_of(part: slice, length: int) -> tuple[int, int]:
    def place(end: Any, otherwise: int) -> int:
        """As slice.indices() would, which torch.compile cannot trace."""
        index = otherwise if end is None else whole("each bound of roi", end)
        return max(index + length, 0) if index < 0 else min(index, length)

    start, stop = place(part.start, 0), place(part.stop, length)
    if start >= stop:
        raise ValueError(f"the roi's slice {part.start}:{part.stop} takes none of the frame's {length} pixels that way")
    return start, stop - 1


def frame_shape(shape: Any, channel_axis: ChannelAxis) -> list[int]:
    lengths = list(shape)
    if (axis := axis_among_pixels("srad", shape, channel_axis)) is not None:
        del lengths[axis]
    if len(lengths) < 2:
        raise ValueError("srad needs at least two axes, for rows and columns: reshape the array")
    return [int(length) for length in lengths[-2:]]
