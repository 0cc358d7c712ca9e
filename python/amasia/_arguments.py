"""Turns what a caller wrote into plain values, or says which argument is wrong. torch.compile can trace all of it."""

import operator
from types import EllipsisType
from typing import Any, Literal, NamedTuple

import numpy as np

Variant = Literal["tuned", "plain"]
# The ellipsis stands for a call that does not say.
ChannelAxis = int | None | EllipsisType
MOST_CHANNELS = 4


class Options(NamedTuple):
    variant: str
    threads: int | None
    channel_axis: ChannelAxis
    with_values: bool = False  # whether the result comes with a value for each frame
    device: str | None = None  # "cpu", "cuda", or that with a colon and a number


DEFAULTS = Options("tuned", None, ...)


def whole(name: str, value: Any) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r:.60}") from None
    if abs(number) >= 2**31:
        raise ValueError(f"{name} is far out of range")
    return number


def real(name: str, value: Any) -> float:
    try:
        if not isinstance(value, (str, bytes)):
            return float(value)
    except (TypeError, ValueError, OverflowError, RuntimeError):
        pass
    raise TypeError(f"{name} must be a real number, not {value!r:.60}")


def flag(name: str, value: Any) -> bool:
    return value is not None and real(name, value) != 0


def word(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a name, not {value!r:.60}")
    return value


def dtype_name(dtype: Any) -> str:
    name = dtype if isinstance(dtype, str) else str(dtype).removeprefix("torch.")
    try:
        return name if name.isidentifier() else str(np.dtype(dtype).name)
    except TypeError:
        raise TypeError(f"dtype must be a type or its name, not {dtype!r:.60}") from None


def device_name(device: Any) -> str:
    """PyTorch's device objects print as such names."""
    name = str(device)
    kind, colon, number = name.partition(":")
    if name != "cpu" and (kind != "cuda" or (colon and not (number.isdecimal() and len(number) < 5))):
        raise ValueError(f"device is 'cpu', 'cuda' or one like 'cuda:1', not {device!r:.60}")
    return name


def checked_options(variant: Any, threads: Any, device: Any, channel_axis: Any, with_values: bool = False) -> Options:
    if not isinstance(variant, str) or variant not in ("tuned", "plain"):
        raise ValueError(f"variant is 'tuned' or 'plain', not {variant!r:.60}")
    if threads is None and device is None and channel_axis is ... and variant == "tuned" and not with_values:
        return DEFAULTS
    if threads is not None and not 1 <= (threads := whole("threads", threads)) <= 4096:
        raise ValueError(f"threads must be from 1 to 4096, not {threads}")
    if channel_axis is not ... and channel_axis is not None:
        channel_axis = whole("channel_axis", channel_axis)
    return Options(variant, threads, channel_axis, with_values, None if device is None else device_name(device))
