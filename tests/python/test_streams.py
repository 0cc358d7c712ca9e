"""Chains, device=, arrays that are read in pieces, and Dask."""

import functools
from pathlib import Path
from typing import Any

import amasia
import numpy as np
import pytest
from amasia import _native
from calls import CALLS, assert_same_table, noise
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from processes import run_script


@functools.cache
def has_gpu() -> bool:
    try:
        return _native.current_gpu() >= 0
    except (RuntimeError, ValueError):
        return False


on_each_device = pytest.mark.parametrize(
    "device", ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not has_gpu(), reason="no GPU"))]
)


def edges(frames: Any) -> Any:
    return amasia.canny(amasia.convert(amasia.median(frames, 3), high=300), 100, 300)


def objects(frames: Any) -> Any:
    mask, levels = amasia.otsu(amasia.median(frames, 3), return_levels=True)
    return mask, amasia.measure(amasia.label(mask), frames), levels


def assert_same_objects(got: Any, expected: Any) -> None:
    assert_array_equal(np.asarray(got[0]), expected[0], strict=True)
    assert_same_table(got[1], expected[1])
    assert_array_equal(np.asarray(got[2]), expected[2], strict=True)


class OnDisk:
    """It has only what a stream needs, and notes the most that was asked of it at once."""

    def __init__(self, array: np.ndarray) -> None:
        self.array, self.shape, self.dtype, self.most = array, array.shape, array.dtype, 0

    def __getitem__(self, index: Any) -> np.ndarray:
        self.most = max(self.most, self.array[index].nbytes)
        return self.array[index].copy()

    def __setitem__(self, index: Any, block: np.ndarray) -> None:
        self.most = max(self.most, block.nbytes)
        self.array[index] = block


@on_each_device
@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize(
    ("shape", "axis"), [((2, 3, 21, 35), None), ((2, 21, 35, 3), -1), ((21, 5, 35), 1), ((9, 8, 6), 2)]
)
def test_a_device_gives_what_a_call_gives(device: str, name: str, shape: tuple[int, ...], axis: int | None) -> None:
    function, dtype = CALLS[name]
    frames = noise(shape, dtype)
    expected = function(frames, channel_axis=axis)
    rounding = 0 if device == "cpu" else 0.01 if expected.dtype == np.float32 else int(name == "bilateral")
    out = OnDisk(np.zeros_like(expected))
    assert function(OnDisk(frames), channel_axis=axis, device=device, out=out) is out
    for got in (out.array, function(frames, channel_axis=axis, device=device)):
        assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
        np.testing.assert_allclose(got.astype(float), expected.astype(float), rtol=0, atol=rounding)


@on_each_device
@given(st.lists(st.integers(1, 5), max_size=2), st.integers(5, 40), st.sampled_from([1, 2, -1]), st.sampled_from("<>"))
def test_a_chain_equals_its_calls(device: str, leading: list[int], side: int, step: int, order: str) -> None:
    frames = noise((*leading, side + 3, 2 * side), f"{order}u2")[..., 2:, ::step]
    assert_same_objects(amasia.chain(objects)(frames, device=device), objects(frames))
    out = np.zeros((*frames.shape[:-1], 2 * frames.shape[-1]), np.uint8)[..., ::2]
    assert amasia.chain(edges)(frames, out=out, variant="plain", device=device) is out
    assert_array_equal(out, edges(frames))


@on_each_device
def test_chains_take_colour_several_arrays_other_chains_and_no_frames(device: str) -> None:
    def colours(frames: Any) -> Any:
        smooth = amasia.downsample(amasia.median(frames, 3, channel_axis=-1), channel_axis=-1)
        return amasia.chain(amasia.sobel)(amasia.grey(smooth)), amasia.histogram(smooth, channel_axis=-1)

    rgb = noise((5, 30, 41, 3))
    for got, expected in zip(amasia.chain(colours)(rgb, device=device), colours(rgb), strict=True):
        assert_array_equal(got, expected, strict=True)
    labels, levels = noise((3, 9, 8), "int32"), noise((3, 9, 8), seed=2)
    assert_same_table(amasia.chain(amasia.measure)(labels, levels, device=device), amasia.measure(labels, levels))
    mask, table, _ = amasia.chain(objects)(np.zeros((0, 9, 8), np.uint16), device=device)
    assert (mask.shape, len(table["mean"])) == ((0, 9, 8), 0)


def test_a_function_is_traced_once_for_each_shape_and_type() -> None:
    seen = []
    job = amasia.chain(lambda frames: seen.append((frames.shape, frames.dtype)) or amasia.median(frames))
    for frames in [noise((5, 6)), noise((5, 6), seed=2), noise((5, 6), "uint16"), noise((5, 7)), noise((5, 6))]:
        assert_array_equal(job(frames), amasia.median(frames))
    assert seen == [((5, 6), np.uint8), ((5, 6), np.uint16), ((5, 7), np.uint8)]


@pytest.mark.parametrize(
    "function",
    [
        np.flip,
        lambda x: amasia.sobel(x + 1),
        lambda x: amasia.sobel(x[1:]),
        lambda x: amasia.sobel(x.astype("uint8")),
        lambda x: amasia.label(x == 0),
        lambda x: amasia.sobel(x) if x else x,
        lambda x: amasia.sobel(noise((6, 7))),
        lambda x: amasia.measure(amasia.label(x), noise((2, 6, 7))),
        lambda x: amasia.measure(amasia.label(x))["area"],
        lambda x: amasia.median(x, variant="plain"),
        lambda x: amasia.label(amasia.histogram(x)),
        lambda x: amasia.median(x, channel_axis=1),
        lambda x: x,
    ],
)
def test_other_code_in_a_chain_is_refused(function: Any) -> None:
    with pytest.raises((TypeError, ValueError), match="chain"):
        amasia.chain(function)(noise((2, 6, 7)))


def test_a_streams_arguments_are_checked() -> None:
    frames = noise((3, 6, 7))
    with pytest.raises(ValueError, match="aperture must be"):
        amasia.chain(lambda x: amasia.median(x, 4))(frames)
    with pytest.raises(ValueError, match="device is 'cpu'"):
        amasia.sobel(frames, device="gpu")
    with pytest.raises(ValueError, match="overlaps"):
        amasia.sobel(frames[:2], out=frames[1:], device="cpu")
    with pytest.raises(ValueError, match="pass an array of the shape"):
        amasia.sobel(frames, out=OnDisk(frames[1:]))
    with pytest.raises(TypeError, match="takes no out"):
        amasia.chain(amasia.cells)(frames, out=frames.copy())


@on_each_device
def test_an_error_in_the_middle_names_its_frame(device: str) -> None:
    frames = np.ones((300, 200, 300), np.float32)
    frames[257, 5, 5] = np.inf
    job = amasia.chain(lambda x: amasia.convert(amasia.srad(x, 1, roi="all")))
    with pytest.raises(ValueError, match="frame 257 has others"):
        job(frames, device=device, threads=1)
    assert job(frames[:257], device=device, threads=1).min() == 1
    labels = np.ones(frames.shape, np.int32)
    labels[123, 4, 5] = -1
    with pytest.raises(ValueError, match="in frame 123, a label"):
        amasia.measure(labels, device=device, threads=1)


@on_each_device
def test_a_long_stack_is_read_and_written_in_pieces(device: str) -> None:
    frames = OnDisk(np.broadcast_to(noise((1000, 1000)), (2, 150, 1000, 1000)))
    out = OnDisk(np.zeros(frames.shape, np.uint8))
    amasia.sobel(frames, out=out, device=device, threads=1)
    assert (out.array == amasia.sobel(frames.array[0, 0])).all()
    assert 0 < max(frames.most, out.most) < 70e6


@on_each_device
def test_memory_maps_and_zarr_arrays_go_in_and_out(device: str, tmp_path: Path) -> None:
    zarr = pytest.importorskip("zarr")
    frames = noise((11, 40, 50), "uint16")
    np.save(tmp_path / "in.npy", frames.astype(">u2"))
    stored = zarr.open(tmp_path / "out.zarr", mode="w", shape=frames.shape, chunks=(4, 16, 16), dtype="uint8")
    amasia.chain(edges)(np.load(tmp_path / "in.npy", mmap_mode="r"), out=stored, device=device)
    mapped = np.lib.format.open_memmap(tmp_path / "out.npy", "w+", np.uint32, frames.shape)
    amasia.label(stored, out=mapped, device=device)
    assert_array_equal(np.load(tmp_path / "out.npy"), amasia.label(edges(frames)))


@on_each_device
def test_ctrl_c_ends_a_stream(device: str) -> None:
    script = f"""
        import os, signal, threading, amasia, numpy as np
        frames = np.broadcast_to(np.zeros((1000, 1000), np.uint16), (10**7, 1000, 1000))
        amasia.cells(frames[:2], device="{device}")
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            amasia.cells(frames, device="{device}")
        except KeyboardInterrupt:
            print(len(amasia.cells(frames[:2], device="{device}")["area"]))
    """
    assert run_script(script) == "0"


def test_a_dask_array_gives_a_lazy_one_of_whole_frames() -> None:
    da = pytest.importorskip("dask.array")
    frames = noise((3, 5, 40, 50), "uint16")
    for chunks in [(2, 2, 16, 16), (2, 3, -1, -1)]:
        lazy = da.from_array(frames, chunks)
        levels = amasia.convert(lazy, "float32", high=300)
        smooth = amasia.srad(levels, 5, roi=np.s_[:9, :9])
        assert isinstance(smooth, da.Array)
        assert (smooth.dtype, smooth.numblocks[2:]) == (np.float32, (1, 1))
        assert_array_equal(
            smooth.compute(), amasia.srad(amasia.convert(frames, "float32", high=300), 5, roi=np.s_[:9, :9])
        )
        assert_array_equal(amasia.histogram(lazy).compute(), amasia.histogram(frames))
        assert_array_equal(amasia.grey(lazy, 0).compute(), amasia.grey(frames, 0))
        assert_same_objects(amasia.chain(objects)(lazy), objects(frames))
    assert_same_objects(amasia.chain(objects)(da.from_array(frames[0, 0], 16)), objects(frames[0, 0]))
    tiles = da.from_array(frames[0, 0], 16).map_overlap(amasia.median, depth=3, boundary="none", aperture=7)
    assert_array_equal(tiles.compute(), amasia.median(frames[0, 0], 7))


def test_cells_on_a_cluster_equal_one_call() -> None:
    distributed, da = pytest.importorskip("distributed"), pytest.importorskip("dask.array")
    frames = noise((9, 60, 70), "uint16")
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1"
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        assert_same_table(
            amasia.cells(da.from_array(frames, (2, 60, 70)), background=9), amasia.cells(frames, background=9)
        )
        assert len(client.nthreads()) == 2


@on_each_device
def test_a_host_tensor_comes_back_as_one(device: str, torch: Any) -> None:
    frames = noise((4, 30, 40))
    for tensor in [torch.from_numpy(frames), *([torch.from_numpy(frames).pin_memory()] if device == "cuda" else [])]:
        result = amasia.sobel(tensor, device=torch.device(device))
        assert result.device.type == "cpu"
        assert_array_equal(result.numpy(), amasia.sobel(frames))


def test_a_chain_runs_where_a_gpus_array_lives(torch: Any, cuda: Any) -> None:
    frames = noise((4, 30, 40))
    mask, table, levels = amasia.chain(objects)(torch.from_numpy(frames).cuda(), device="cuda")
    assert mask.is_cuda
    assert_same_objects((mask.cpu(), table, levels.cpu()), objects(frames))
    with pytest.raises(ValueError, match="is for one on the host"):
        amasia.sobel(mask, device="cpu")
