"""The functions that find objects and measure them. docs/python.md has what they share."""

import functools
import math
import sys
from collections.abc import Callable
from typing import Any, Literal, ParamSpec, TypeVar, overload

from ._arguments import ChannelAxis, Variant, checked_options, flag, real, whole
from ._dispatch import known, sample_type
from ._routes import Array, apply, find_table, route_call
from ._tables import Table

__all__ = ["cells", "label", "measure", "otsu"]

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


@overload
def otsu(
    frames: Array,
    *,
    return_levels: Literal[False] = False,
    channel_axis: ChannelAxis = ...,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
    device: str | None = None,
) -> Array: ...
@overload
def otsu(
    frames: Array,
    *,
    return_levels: Literal[True],
    channel_axis: ChannelAxis = ...,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
    device: str | None = None,
) -> tuple[Array, Array]: ...
def otsu(
    frames: Array,
    *,
    return_levels: bool = False,
    channel_axis: ChannelAxis = ...,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
    device: str | None = None,
) -> Any:
    """A mask of uint8 that is 255 where uint8 or uint16 is above its frame's own level, which Otsu's method finds.

    With `return_levels`, it gives the mask and each frame's level. A constant frame has no pixel above its level.

    >>> mask, level = otsu(np.uint16([[100, 120, 900, 950]]), return_levels=True)
    >>> mask.tolist(), int(level)
    ([[0, 0, 255, 255]], 120)
    """
    return route_call(
        "otsu",
        (),
        frames,
        out,
        checked_options(variant, threads, device, channel_axis, flag("return_levels", return_levels)),
    )


def refusing_a_bare_connectivity(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """OpenCV takes the connectivity where we take the threshold."""

    @functools.wraps(function)
    def checked(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        second: Any = arguments[1] if len(arguments) == 2 and "connectivity" not in keywords else None
        if type(second) is int and second in (4, 8):
            raise ValueError(
                f"the {second} in label(frames, {second}) could mean two things: call"
                f" label(frames, connectivity={second}) or label(frames, threshold={second})"
            )
        return function(*arguments, **keywords)

    return checked


@overload
def label(
    frames: Array,
    threshold: float = 0,
    connectivity: int = 8,
    *,
    return_counts: Literal[False] = False,
    channel_axis: ChannelAxis = ...,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
    device: str | None = None,
) -> Array: ...
@overload
def label(
    frames: Array,
    threshold: float = 0,
    connectivity: int = 8,
    *,
    return_counts: Literal[True],
    channel_axis: ChannelAxis = ...,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
    device: str | None = None,
) -> tuple[Array, Array]: ...
@refusing_a_bare_connectivity
def label(
    frames: Array,
    threshold: float = 0,
    connectivity: int = 8,
    *,
    return_counts: bool = False,
    channel_axis: ChannelAxis = ...,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
    device: str | None = None,
) -> Any:
    """Numbers the connected parts of each frame of uint8, uint16, float32 or bool 1, 2, 3, ..., as uint32.

    Pixels above `threshold`, which is any real number, are the foreground, and the others get 0. A mask of bool takes no
    threshold. `connectivity` is 4, or 8 to join pixels that touch at a corner.

    Parts are numbered in the order of their first pixels, as by scipy.ndimage.label. But SciPy's default has 4 neighbours,
    and it joins the slices of a volume. Here a volume is labelled slice by slice.

    With `return_counts`, it gives the labels and each frame's number of parts.

    >>> label(np.uint8([[9, 0, 9], [9, 0, 0]])).tolist()
    [[1, 0, 2], [1, 0, 0]]
    """
    threshold = real("threshold", threshold)
    if not threshold <= math.inf:  # torch.compile cannot trace isnan()
        raise ValueError("threshold must be a number, not nan")
    if threshold != 0 and sample_type(frames) == "bool":
        raise ValueError(
            f"a mask of bool takes no threshold, and this call gives it {threshold:g}: call label(mask), or"
            " label(mask, connectivity=4) for fewer neighbours"
        )
    if not 0 <= threshold <= 255:
        highest = {"uint8": 255.0, "uint16": 65535.0}.get(sample_type(frames))
        if threshold == math.inf or (highest is not None and threshold < 0):  # so no pixel is above it, or each is
            window = (-1.0, 0.0) if threshold < 0 else (0.0, 1.0)
            options = checked_options(variant, threads, device, channel_axis)
            frames, highest = apply("convert", ("uint8", *window), frames, None, options), 255.0
        lowest, highest = (-sys.float_info.max, sys.float_info.max) if highest is None else (0.0, highest)
        threshold = min(max(threshold, lowest), highest)
    arguments = (threshold, whole("connectivity", connectivity))
    return route_call(
        "label",
        arguments,
        frames,
        out,
        checked_options(variant, threads, device, channel_axis, flag("return_counts", return_counts)),
    )


def measure(
    labels: Array,
    intensities: Array | None = None,
    *,
    channel_axis: ChannelAxis = ...,
    variant: Variant = "tuned",
    threads: int | None = None,
    device: str | None = None,
) -> Table:
    """A row for each label other than 0 in each frame, as a dict of NumPy columns for pandas.DataFrame.

    `labels` is uint32 or int32, from any program. The columns are frame, label and area; the bounding box as top, left,
    bottom and right, of which the last two lie one past it; and the centroid as row and col. `intensities` is uint8 or
    uint16 of the same shape, and adds sum, min, max and mean. Frames are numbered through all the leading axes.

    >>> table = measure(np.int32([[7, 7, 0, 2]]), np.uint8([[10, 30, 0, 5]]))
    >>> table["label"].tolist(), table["area"].tolist(), table["mean"].tolist()
    ([2, 7], [1, 2], [5.0, 20.0])
    """
    if (dtype := sample_type(labels)) not in ("uint32", "int32"):
        raise TypeError(f"labels must be uint32 or int32, not {dtype}: cast them, or make them with amasia.label(mask)")
    arrays = [labels]
    if intensities is not None:
        if (dtype := sample_type(intensities)) not in ("uint8", "uint16"):
            raise TypeError(
                f"intensities must be uint8 or uint16, not {dtype}: use amasia.convert(frames, dtype='uint16', low=..., high=...)"
            )
        if (shape := tuple(known(intensities).shape)) != (wanted := tuple(known(labels).shape)):
            raise ValueError(f"intensities has the shape {shape}: pass an array of the labels' shape, {wanted}")
        arrays.append(intensities)
    return find_table("measure", (), arrays, checked_options(variant, threads, device, channel_axis))


def cells(
    frames: Array,
    aperture: int = 3,
    background: int = 31,
    *,
    channel_axis: ChannelAxis = ...,
    variant: Variant = "tuned",
    threads: int | None = None,
    device: str | None = None,
) -> Table:
    """Finds the bright objects in each frame of uint16 or uint8, and gives measure()'s table of them.

    A median of `aperture` takes away the noise, and a tophat of `background` the background. Choose that wider than the
    objects. Otsu's level then parts them from the rest. The intensities are those of `frames`.

    >>> frame = np.full((40, 60), 300, np.uint16)
    >>> frame[10:15, 20:25] = 2000
    >>> table = cells(frame)
    >>> table["row"].tolist(), table["col"].tolist(), table["max"].tolist()
    ([12.0], [22.0], [2000])
    """
    arguments = (whole("aperture", aperture), whole("background", background))
    return find_table("cells", arguments, [frames], checked_options(variant, threads, device, channel_axis))
