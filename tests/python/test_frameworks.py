"""PyTorch, CuPy and JAX. Each is skipped where it, or the GPU, is absent."""

import contextlib
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import amasia
import numpy as np
import pytest
from calls import CALLS, assert_agree, assert_same_table, noise

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
every_call = pytest.mark.parametrize("name", CALLS)


@dataclass
class Kind:
    take: Callable[[np.ndarray], Any]
    give: Callable[[Any], np.ndarray]
    is_writable: bool = True


@pytest.fixture(params=["torch cpu", "torch cuda", "torch stream", "cupy cuda", "cupy stream", "jax cpu", "jax cuda"])
def kind(request: pytest.FixtureRequest) -> Iterator[Kind]:
    name, place = request.param.split()
    module = pytest.importorskip(name)
    stream = contextlib.nullcontext()
    if name == "torch":
        if place != "cpu":
            cuda = request.getfixturevalue("cuda")
            stream = cuda.stream(cuda.Stream() if place == "stream" else None)
        found = Kind(lambda a: module.from_numpy(a).to("cpu" if place == "cpu" else "cuda"), lambda a: a.cpu().numpy())
    elif name == "cupy":
        stream = module.cuda.Stream(non_blocking=True) if place == "stream" else stream
        found = Kind(module.asarray, module.asnumpy)
    else:
        if place == "cuda" and module.default_backend() == "cpu":
            pytest.skip("no GPU")
        found = Kind(lambda a: module.device_put(a, module.devices(place)[0]), np.asarray, is_writable=False)
    with stream:
        yield found


@every_call
def test_every_framework_agrees_with_numpy(kind: Kind, name: str) -> None:
    function, dtype = CALLS[name]
    values = noise((2, 3, 67, 93), dtype)
    frames = kind.take(values)
    result = function(frames)
    assert (type(result), result.device) == (type(frames), frames.device)
    assert_agree(name, kind.give(result), function(values))
    assert_agree(name, kind.give(function(frames[:, 1, 3:, 5:-2])), function(values[:, 1, 3:, 5:-2]))
    assert_agree(name, kind.give(function(frames.swapaxes(2, 3))), function(values.swapaxes(2, 3)))
    colour = kind.take(noise((2, 19, 33, 3), dtype))
    assert_agree(name, kind.give(function(colour, channel_axis=-1)), function(kind.give(colour), channel_axis=-1))
    assert function(frames[:0]).shape == (0, *result.shape[1:])
    if kind.is_writable:
        out = kind.take(np.zeros_like(function(values)))
        assert function(frames, out=out) is out
        assert_agree(name, kind.give(out), function(values))


def test_every_framework_gives_values_and_tables(kind: Kind) -> None:
    values = noise((2, 3, 67, 93), "uint16")
    frames = kind.take(values)
    for function in partial(amasia.otsu, return_levels=True), partial(amasia.label, threshold=200, return_counts=True):
        for got, expected in zip(function(frames), function(values), strict=True):
            np.testing.assert_array_equal(kind.give(got), expected, strict=True)
    assert_same_table(amasia.cells(frames, background=5), amasia.cells(values, background=5))
    assert_same_table(
        amasia.measure(amasia.label(frames, 200), frames), amasia.measure(amasia.label(values, 200), values)
    )
    assert kind.give(amasia.morphology(kind.take(values > 9))).dtype == bool


def test_every_framework_gets_the_same_errors(kind: Kind) -> None:
    frames = kind.take(noise((9, 9)))
    with pytest.raises(TypeError, match=r"amasia\.convert"):
        amasia.srad(frames, roi="all")
    with pytest.raises(ValueError, match="overlaps" if kind.is_writable else "read-only"):
        amasia.sobel(frames, out=frames)
    with pytest.raises(ValueError, match="channel_axis"):
        amasia.sobel(kind.take(noise((9, 9, 3))))
    with pytest.raises(ValueError, match="sigma_range"):
        amasia.bilateral(kind.take(noise((9, 9), "float32")))
    with pytest.raises(ValueError, match="takes no threshold"):
        amasia.label(frames > 99, threshold=8)
    with pytest.raises(ValueError, match="frame 1 "):
        amasia.srad(kind.take(np.float32([[[1, 2]], [[3, 65535]]])), roi="all", channel_axis=None)


def test_tensors_that_are_special(torch: Any) -> None:
    levels = torch.from_numpy(noise((9, 9), "float32"))
    expected = amasia.convert(levels, torch.uint8)
    assert torch.equal(amasia.convert(levels.clone().requires_grad_()), expected)
    assert torch.equal(amasia.convert(torch.complex(levels, -levels).conj().imag), expected)
    with pytest.raises(ValueError, match="broadcast"):
        amasia.convert(levels, out=torch.zeros(1, dtype=torch.uint8).expand(9, 9))
    with pytest.raises(MemoryError):
        amasia.convert(levels.expand(1 << 45, 9, 9))


def test_reversed_cupy_arrays() -> None:
    cupy = pytest.importorskip("cupy")
    frames = cupy.asarray(noise((3, 20, 30)))
    out = cupy.zeros_like(frames)
    amasia.median(frames[::-1, :, ::-1], out=out[:, ::-1])
    np.testing.assert_array_equal(out.get()[:, ::-1], amasia.median(noise((3, 20, 30))[::-1, :, ::-1]))


def test_jax_can_trace_a_call() -> None:
    jax = pytest.importorskip("jax")
    values = noise((3, 20, 30))
    np.testing.assert_array_equal(jax.jit(lambda a: amasia.median(a // 2) + 1)(values), amasia.median(values // 2) + 1)
    np.testing.assert_array_equal(jax.vmap(amasia.histogram)(jax.numpy.asarray(values)), amasia.histogram(values))
    with pytest.raises(TypeError, match="outside jit"):
        jax.jit(amasia.cells)(values)
