"""Up to four channels on the last axis go to the kernels as they are. Others become frames, in front of the rows."""

from collections.abc import Sequence
from typing import Any

from ._arguments import MOST_CHANNELS, ChannelAxis
from ._native import Operation

PLANES = -3


def axis_among_pixels(name: str, shape: Sequence[int], channel_axis: ChannelAxis) -> int | None:
    """-1 or -2 if the channels lie there. Anywhere else they already count as frames."""
    axes = len(shape)
    if channel_axis is ...:
        if axes >= 3 and shape[-1] <= MOST_CHANNELS:
            raise ValueError(
                f"the last axis of the shape {tuple(shape)} may be colour: call {name}(frames, channel_axis=-1) if it"
                f" is, or {name}(frames, channel_axis=None) if the frames are so narrow"
            )
        return None
    if channel_axis is None:
        return None
    if axes < 3 or not -axes <= channel_axis < axes:
        raise ValueError(f"channel_axis={channel_axis} is no axis beside the rows and columns of {tuple(shape)}")
    axis = channel_axis % axes - axes
    return axis if axis > PLANES else None


def route(name: str, shape: Sequence[int], channel_axis: ChannelAxis) -> tuple[int, int | None]:
    """How many of the last axes make a frame, once the channels have moved from the axis that comes second, if any."""
    axis = axis_among_pixels(name, shape, channel_axis)
    if axis == -1 and 1 <= shape[-1] <= MOST_CHANNELS:
        return 3, None
    return 2, axis


def values_shape(shape: Sequence[int], axis: int | None) -> list[int]:
    """One for each frame, and for each of its channels."""
    lengths = list(shape)
    channels = [] if axis is None else [lengths.pop(axis)]
    return [*lengths[:-2], *channels]


def output_axes(operation: Operation, input_axes: int) -> int:
    """How many of the last axes make a frame."""
    return 1 if operation.gives_one_row else 2 if operation.joins_channels else input_axes


def moved(array: Any, source: int, target: int) -> Any:
    """Every framework has swapaxes."""
    step = 1 if target > source else -1
    for axis in range(source, target, step):
        array = array.swapaxes(axis, axis + step)
    return array


def result_of(operation: Operation, shape: Sequence[int], dtype: str, axis: int | None) -> tuple[list[int], str]:
    """The shape and the sample type. The lengths may be symbols of torch.compile."""
    lengths = list(shape)
    channels = [] if axis is None else [lengths.pop(axis)]
    if len(lengths) < 2:
        return operation.output_of(lengths, dtype)  # which says what is wrong
    channels = [] if operation.joins_channels else channels
    output_type = operation.output_type(dtype)
    if operation.gives_one_row:
        return [*values_shape(shape, axis), *operation.output_of((1, 1), dtype)[0]], output_type
    lengths[-2:] = [(side + operation.step - 1) // operation.step for side in lengths[-2:]]
    place = 0 if axis is None else len(shape) + axis
    return [*lengths[:place], *channels, *lengths[place:]], output_type
