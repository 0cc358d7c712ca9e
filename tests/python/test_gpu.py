"""Streams, graphs, contexts and memory that are shared with a framework."""

import signal
import threading
from typing import Any

import amasia
import numpy as np
import pytest
from amasia import _native
from calls import CALLS, assert_agree, noise
from processes import run_script

every_call = pytest.mark.parametrize("name", CALLS)


@pytest.fixture
def cupy() -> Any:
    return pytest.importorskip("cupy")


@pytest.fixture
def driver(cuda: Any) -> Any:
    return pytest.importorskip("cuda.bindings.driver")


def succeeded(returned: tuple[Any, ...]) -> Any:
    assert returned[0] == 0
    return returned[1] if len(returned) > 1 else None


def test_a_call_queues_behind_the_streams_work_and_does_not_wait(torch: Any, cuda: Any) -> None:
    values = noise((4, 200, 300))
    later = torch.from_numpy(values).cuda()
    frames = torch.zeros_like(later)
    cuda.synchronize()
    with cuda.stream(cuda.Stream()):
        amasia.canny(frames)
        before = cuda.memory_allocated()
        cuda._sleep(2_000_000_000)
        frames.copy_(later)
        result = amasia.canny(frames)
        assert not cuda.current_stream().query()
        assert cuda.memory_allocated() >= before + values.size
        np.testing.assert_array_equal(result.cpu(), amasia.canny(values))


@every_call
def test_a_graph_keeps_its_plan_for_as_long_as_it_lives(torch: Any, cuda: Any, name: str) -> None:
    function, dtype = CALLS[name]
    frames = torch.from_numpy(noise((2, 300, 400), dtype)).cuda()
    graph = cuda.CUDAGraph()
    with cuda.graph(graph):
        result = function(frames)
    amasia.clear_cache()
    for seed in (2, 3):
        values = noise((2, 300, 400), dtype, seed)
        frames.copy_(torch.from_numpy(values))
        graph.replay()
        assert_agree(name, result.cpu().numpy(), function(values))
    amasia.clear_cache()
    assert _native.cached_bytes() > 0 or name not in ("canny", "downsample far")


@pytest.mark.parametrize("name", ["srad", "label"])
def test_scratch_comes_from_the_callers_framework(torch: Any, cuda: Any, name: str) -> None:
    function, dtype = CALLS[name]
    frames = torch.from_numpy(noise((8, 600, 800), dtype)).cuda()
    out = function(frames)
    amasia.clear_cache()
    kept = _native.cached_bytes()
    cuda.reset_peak_memory_stats()
    function(frames, out=out)
    assert cuda.max_memory_allocated() - cuda.memory_allocated() >= frames.nbytes
    assert _native.cached_bytes() - kept < frames.nbytes / 100


def test_too_little_memory_on_the_gpu_is_a_memory_error(torch: Any, cuda: Any) -> None:
    frames = torch.zeros((4096, 4096), device="cuda").expand(1 << 20, -1, -1)
    with pytest.raises(MemoryError, match="fewer frames"):
        amasia.srad(frames, roi="all")
    # The output fits, and then the scratch memory does not.
    with pytest.raises(MemoryError, match="fewer frames"):
        amasia.srad(frames[: int(0.6 * cuda.mem_get_info()[0]) // (4 << 24)], roi="all")
    cuda.empty_cache()


def test_scratch_memory_may_come_from_the_frameworks_idle_cache(torch: Any, cuda: Any) -> None:
    frames = torch.zeros((64, 4096, 4096), device="cuda")
    out = torch.empty_like(frames)
    torch.empty(cuda.mem_get_info()[0] - (1 << 30), dtype=torch.uint8, device="cuda")
    assert cuda.mem_get_info()[0] < frames.nbytes
    assert amasia.srad(frames, 1, roi="all", out=out).max() < 0.01
    cuda.empty_cache()


def test_a_capture_outlives_what_cannot_be_captured(torch: Any, cuda: Any) -> None:
    frames = torch.from_numpy(noise((2, 300, 400))).cuda()
    amasia.label(frames)
    graph = cuda.CUDAGraph()
    with cuda.graph(graph):
        with pytest.raises(ValueError, match="tuned"):
            amasia.canny(frames, variant="plain")
        amasia.clear_cache()
        result = amasia.canny(frames)
    graph.replay()
    np.testing.assert_array_equal(result.cpu(), amasia.canny(frames.cpu().numpy()))


def test_a_cupy_graph_keeps_the_arrays_that_a_call_made(cupy: Any) -> None:
    values = noise((300, 400))
    with cupy.cuda.Stream(non_blocking=True) as stream:
        frames, out = cupy.asarray(values), cupy.zeros((300, 400), np.uint8)
        amasia.sobel(amasia.median(frames.T), out=out.T)
        out.fill(0)
        pool = cupy.get_default_memory_pool()
        amasia.clear_cache()
        before = pool.used_bytes()
        stream.begin_capture()
        amasia.sobel(amasia.median(frames.T), out=out.T)
        graph = stream.end_capture()
        later = [cupy.full(values.shape, 7, np.uint8) for _ in range(8)]
        graph.launch()
        assert all((array == 7).all() for array in later)
        np.testing.assert_array_equal(out.get().T, amasia.sobel(amasia.median(values.T)))
        del graph, later
    # CUDA tells of a graph's end on a thread of its own.
    for _ in range(1000):
        amasia.clear_cache()
        if pool.used_bytes() <= before:
            return
        threading.Event().wait(0.01)
    pytest.fail("the arrays outlived the graph")


def test_numpys_view_of_managed_memory_runs_on_the_host(cupy: Any) -> None:
    values = noise((300, 400))
    managed = cupy.ndarray(values.shape, np.uint8, cupy.cuda.malloc_managed(values.size))
    view = np.from_dlpack(managed)
    managed.set(values)
    cupy.cuda.runtime.deviceSynchronize()
    np.testing.assert_array_equal(amasia.sobel(view), amasia.sobel(values))
    np.testing.assert_array_equal(amasia.sobel(managed).get(), amasia.sobel(values))


@every_call
@pytest.mark.parametrize("is_current", [False, True])
def test_a_green_context(torch: Any, cuda: Any, driver: Any, name: str, is_current: bool) -> None:
    function, dtype = CALLS[name]
    values = noise((2000, 3000), dtype)
    frames = torch.from_numpy(values).cuda()
    out = function(frames).zero_()
    cuda.synchronize()
    whole = succeeded(driver.cuDeviceGetDevResource(0, driver.CUdevResourceType.CU_DEV_RESOURCE_TYPE_SM))
    description = succeeded(
        driver.cuDevResourceGenerateDesc(succeeded(driver.cuDevSmResourceSplitByCount(1, whole, 0, 16)), 1)
    )
    green = succeeded(
        driver.cuGreenCtxCreate(description, 0, driver.CUgreenCtxCreate_flags.CU_GREEN_CTX_DEFAULT_STREAM)
    )
    if is_current:
        context = succeeded(driver.cuCtxFromGreenCtx(green))
        succeeded(driver.cuCtxPushCurrent(context))
        function(frames, out=out)
        succeeded(driver.cuCtxSynchronize())
        assert int(succeeded(driver.cuCtxPopCurrent())) == int(context)
    else:
        stream = succeeded(driver.cuGreenCtxStreamCreate(green, driver.CUstream_flags.CU_STREAM_NON_BLOCKING, 0))
        with cuda.stream(cuda.ExternalStream(int(stream))):
            function(frames, out=out)
        succeeded(driver.cuStreamSynchronize(stream))
        succeeded(driver.cuStreamDestroy(stream))
    assert_agree(name, out.cpu().numpy(), function(values))
    succeeded(driver.cuGreenCtxDestroy(green))
    amasia.clear_cache()


def test_a_thread_without_a_context_is_left_without_one(cupy: Any, driver: Any) -> None:
    """So a process that uses only GPU 1 gets none on GPU 0."""
    frames = cupy.asarray(noise((300, 400)))
    contexts = []

    def work() -> None:
        amasia.label(frames.T)
        amasia.clear_cache()
        contexts.append(int(succeeded(driver.cuCtxGetCurrent())))

    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    assert contexts == [0]


def test_clear_cache_lets_a_host_callback_run(cupy: Any) -> None:
    printed = run_script("""
        import amasia, cupy, signal, time
        signal.alarm(100)
        with cupy.cuda.Stream() as stream:
            amasia.label(cupy.ones((300, 400), bool))
            stream.launch_host_func(lambda _: (time.sleep(0.3), print("called")), None)
            amasia.clear_cache()
            stream.synchronize()
        """)
    assert printed == "called"


def test_a_signal_ends_the_wait_for_a_gpu(torch: Any, cuda: Any) -> None:
    frames = torch.zeros((9, 14), device="cuda")
    amasia.srad(frames, 1, roi="all")
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        cuda._sleep(4_000_000_000)
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            amasia.srad(frames, 1, roi="all")
    finally:
        signal.signal(signal.SIGALRM, before)
    assert not cuda.current_stream().query()
    assert amasia.srad(frames, 1, roi="all").abs().max() < 0.01


@pytest.mark.parametrize(
    ("name", "keywords"), [("srad", {"roi": "all"}), ("bilateral", {"radius": 6, "sigma_range": 30})]
)
def test_a_stream_of_several_blocks_has_the_bits_of_one_call(
    cuda: Any, cupy: Any, name: str, keywords: dict[str, Any]
) -> None:
    frames = np.random.default_rng(1).random((81, 502, 458), np.float32) * 255
    function = getattr(amasia, name)
    expected = function(cupy.asarray(frames), **keywords).get()
    assert np.array_equal(function(frames, **keywords, device="cuda"), expected)
