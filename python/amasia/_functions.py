"""The functions from image to image. docs/python.md has what they share."""

from collections.abc import Sequence
from typing import Literal

from ._arguments import MOST_CHANNELS, ChannelAxis, Variant, checked_options, dtype_name, flag, real, whole, word
from ._colour import moved
from ._dispatch import in_framework_of, known, sample_type
from ._regions import bounds_of
from ._routes import Array, apply

__all__ = [
    "bilateral",
    "canny",
    "convert",
    "downsample",
    "grey",
    "histeq",
    "histogram",
    "median",
    "morphology",
    "sobel",
    "srad",
]

MorphologyOperation = Literal["erode", "dilate", "open", "close", "tophat", "blackhat"]


def sobel(
    frames: Array,
    *,
    channel_axis: ChannelAxis = ...,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
    device: str | None = None,
) -> Array:
    """The strength of each pixel's edge, up to 255, from uint8. The outermost pixels are 0.

    >>> sobel(np.uint8([[0, 0, 10], [0, 0, 10], [0, 0, 10]]))[1].tolist()
    [0, 40, 0]
    """
    return apply("sobel", (), frames, out, checked_options(variant, threads, device, channel_axis))


def histeq(
    frames: Array,
    *,
    channel_axis: ChannelAxis = ...,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
    device: str | None = None,
) -> Array:
    """Histogram equalization of uint8. Each frame's lowest level becomes 0, and its highest 255.

    >>> histeq(np.uint8([[10, 11, 12, 13]])).tolist()
    [[0, 85, 170, 255]]
    """
    return apply("histeq", (), frames, out, checked_options(variant, threads, device, channel_axis))


def histogram(
    frames: Array,
    *,
    channel_axis: ChannelAxis = ...,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
    device: str | None = None,
) -> Array:
    """How many pixels of each frame have each level, as uint32 of the shape (..., 256), or (..., 65536) for uint16.

    >>> histogram(np.uint8([[0, 2], [2, 2]]))[:4].tolist()
    [1, 0, 3, 0]
    """
    return apply("histogram", (), frames, out, checked_options(variant, threads, device, channel_axis))


def downsample(
    frames: Array,
    factor: int = 2,
    sigma: float | None = None,
    *,
    channel_axis: ChannelAxis = ...,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
    device: str | None = None,
) -> Array:
    """A Gaussian blur of uint8, uint16 or float32, of which every `factor`-th row and column is kept.

    `factor` is 1 to 32. `sigma` is 0, for no blur, to 32, and is the factor by default.

    >>> downsample(np.zeros((100, 480, 640), np.uint8), factor=4).shape
    (100, 120, 160)
    """
    arguments = (whole("factor", factor), None if sigma is None else real("sigma", sigma))
    return apply("downsample", arguments, frames, out, checked_options(variant, threads, device, channel_axis))


def canny(
    frames: Array,
    low: float = 50,
    high: float = 150,
    aperture: int = 3,
    l2: bool = False,
    *,
    channel_axis: ChannelAxis = ...,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
    device: str | None = None,
) -> Array:
    """Canny's edges of uint8, as 255 on 0: the same bits as cv2.Canny.

    An edge is stronger than `low`, and is joined to one that is stronger than `high`. `aperture` is 3, 5 or 7. With `l2`,
    the strength is Euclidean.

    >>> canny(np.uint8([[0, 0, 0, 200, 200]] * 3), low=40, high=120)[1].tolist()
    [0, 0, 255, 0, 0]
    """
    arguments = (real("low", low), real("high", high), whole("aperture", aperture), flag("l2", l2))
    return apply("canny", arguments, frames, out, checked_options(variant, threads, device, channel_axis))


def srad(
    frames: Array,
    iterations: int = 100,
    lambda_: float = 0.5,
    roi: Sequence[int] | Sequence[slice] | Literal["all"] | None = None,
    *,
    channel_axis: ChannelAxis = ...,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
    device: str | None = None,
) -> Array:
    """Speckle-reducing anisotropic diffusion of float32, with levels near 0 to 255.

    `roi` is required. It is where the speckle is measured, and whatever varies more than that is kept as an edge. Choose a
    patch of some hundred pixels in even tissue or ground, with no edge and no black margin. Give two slices, or the first
    row, last row, first column and last column. "all" is the whole frame, as in Rodinia, and gives nearly a plain blur.

    The levels are taken as logarithms, as an ultrasound scanner shows them. Linear intensities, such as radar's, go in as
    255 * log(intensity), and come back as exp(result / 255).

    `lambda_` is the step, above 0 and at most 1. A level outside -9000 to 10900 is a ValueError, so the call waits for a GPU.

    >>> speckled = np.float32(np.random.default_rng(1).uniform(80, 120, (64, 64)))
    >>> bool(srad(speckled, iterations=20, roi=np.s_[:16, :16]).std() < speckled.std() / 2)
    True
    """
    options = checked_options(variant, threads, device, channel_axis)
    arguments = (
        whole("iterations", iterations),
        real("lambda_", lambda_),
        bounds_of(roi, frames, options.channel_axis),
    )
    return apply("srad", arguments, frames, out, options)


def median(
    frames: Array,
    aperture: int = 5,
    *,
    channel_axis: ChannelAxis = ...,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
    device: str | None = None,
) -> Array:
    """The middle level of the square around each pixel of uint8, uint16 or float32.

    `aperture` is its side: an odd number from 3 to 101. NaN sorts above infinity.

    >>> median(np.uint8([[5, 5, 5], [5, 200, 5], [5, 5, 5]]), aperture=3)[1].tolist()
    [5, 5, 5]
    """
    return apply(
        "median", (whole("aperture", aperture),), frames, out, checked_options(variant, threads, device, channel_axis)
    )


def bilateral(
    frames: Array,
    radius: int = 4,
    sigma_space: float = 3,
    sigma_range: float | None = None,
    *,
    channel_axis: ChannelAxis = ...,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
    device: str | None = None,
) -> Array:
    """Smoothing of uint8, uint16 or float32 that keeps edges.

    Each pixel becomes a mean of the disc around it, whose `radius` is 1 to 15. A neighbour counts less the further away
    it is, by `sigma_space` in pixels, and the more it differs, by `sigma_range` in the samples' own unit. That is 30 by
    default for uint8, and the other types need it.

    >>> bilateral(np.uint8([[10, 10, 10, 200, 200]]), sigma_range=20).tolist()
    [[10, 10, 10, 200, 200]]
    """
    if sigma_range is None:
        if (dtype := sample_type(frames)) in ("uint16", "float32"):
            raise ValueError(
                f"bilateral needs sigma_range, since {dtype} can be in any unit: pass the largest difference that is"
                " still noise, as in bilateral(frames, sigma_range=0.1) for levels from 0 to 1"
            )
        sigma_range = 30
    arguments = (whole("radius", radius), real("sigma_space", sigma_space), real("sigma_range", sigma_range))
    return apply("bilateral", arguments, frames, out, checked_options(variant, threads, device, channel_axis))


def morphology(
    frames: Array,
    operation: MorphologyOperation = "erode",
    aperture: int = 15,
    *,
    channel_axis: ChannelAxis = ...,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
    device: str | None = None,
) -> Array:
    """Erosion, dilation and what is made of them, for uint8, uint16, float32 or bool. The result has the same type.

    "erode" takes the least level of the square around each pixel, and "dilate" the greatest. "open" erodes and then
    dilates, and "close" does the reverse. "tophat" is the input less its opening, which takes away a background, and
    "blackhat" is the closing less the input. `aperture` is the square's side: an odd number from 1 to 255.

    >>> morphology(np.uint8([[5, 5, 90, 5, 5]]), "tophat", aperture=3).tolist()
    [[0, 0, 85, 0, 0]]
    """
    arguments = (word("operation", operation), whole("aperture", aperture))
    return apply("morphology", arguments, frames, out, checked_options(variant, threads, device, channel_axis))


def convert(
    frames: Array,
    dtype: object = "uint8",
    low: float = 0,
    high: float | None = None,
    *,
    channel_axis: ChannelAxis = ...,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
    device: str | None = None,
) -> Array:
    """Changes uint8, uint16, int16 or float32 to uint8, uint16 or float32, as white * (level - low) / (high - low).

    `dtype` is a name, or a type of NumPy or PyTorch. A float32 result is not clamped. An integer one is rounded half up and
    clamped, and NaN gives 0. White is 65535 for uint16, and otherwise 255. So is `high` by default, which keeps the levels,
    but 16 bits to uint8 need it.

    >>> convert(np.uint16([[0, 2048, 4095]]), dtype="uint8", high=4095).tolist()
    [[0, 128, 255]]
    """
    dtype = dtype_name(dtype)
    if high is None:
        if dtype == "uint8" and (given := sample_type(frames)) in ("uint16", "int16"):
            raise ValueError(
                f"convert needs high, the level that becomes white, to make uint8 of {given}: call"
                " convert(frames, high=4095) for 12 bits, or convert(frames, high=65535) for 16"
            )
        high = 65535 if dtype == "uint16" else 255
    arguments = (dtype, real("low", low), real("high", high))
    return apply("convert", arguments, frames, out, checked_options(variant, threads, device, channel_axis))


def grey(
    frames: Array,
    channel_axis: int = -1,
    *,
    out: Array | None = None,
    variant: Variant = "tuned",
    threads: int | None = None,
    device: str | None = None,
) -> Array:
    """0.299 R + 0.587 G + 0.114 B of uint8, uint16 or float32, in the same type. Integers are exact.

    The channels come in that order, so reverse OpenCV's. A fourth is ignored, and so is the second of two.

    >>> grey(np.uint8([[[255, 0, 0], [0, 255, 0]]])).tolist()
    [[76, 150]]
    """
    colours = known(frames)
    axes, axis = len(colours.shape), whole("channel_axis", channel_axis)
    if axes < 3 or not -axes <= axis < axes or not 1 <= colours.shape[axis] <= MOST_CHANNELS:
        raise ValueError(
            f"grey needs rows, columns and 1 to 4 channels, and channel_axis={axis} does not give them in the shape"
            f" {tuple(colours.shape)}"
        )
    last = moved(colours, axis % axes - axes, -1)
    given_out = out if out is None or colours is frames else known(out)
    result: Array = apply(
        "grey", (int(last.shape[-1]),), last, given_out, checked_options(variant, threads, device, -1)
    )
    if out is not None:
        return out
    return result if colours is frames else in_framework_of(frames, result)
